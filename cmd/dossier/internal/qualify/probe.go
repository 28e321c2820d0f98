package qualify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/toolchain"
	"github.com/dossier/dossier/model/kit"
)

// probeLimit is how long a tool has for a trivial task.
const probeLimit = time.Minute

// A probe tries tools in a folder of its own.
type probe struct {
	ctx context.Context
	dir string
	env []string
}

// run returns the first line that a program prints.
func (p probe) run(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(p.ctx, probeLimit)
	defer cancel()
	ended, err := start(ctx, p.dir, p.env, program, args...)
	if err == nil && ended.status != 0 {
		err = errors.New(cmp.Or(firstLine(ended.stderr), fmt.Sprintf("exit status %d", ended.status)))
	}
	return firstLine(ended.stdout), err
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

func (p probe) git() kit.Tool {
	git, err := identify(kit.Git, "git")
	if err != nil {
		git.Missing = "there is no git on the PATH; install it"
		return git
	}
	git.Version, _ = p.run(git.Path, "--version")
	_, initErr := p.run(git.Path, "init", "-q", "-b", "main")
	_, commitErr := p.run(git.Path, "commit", "-q", "--allow-empty", "-m", "probe")
	_, headErr := os.Stat(filepath.Join(p.dir, ".git", "HEAD"))
	if err := cmp.Or(initErr, commitErr, headErr); err != nil {
		git.Missing = fmt.Sprintf("%s cannot make a commit (%s); install git 2.28 or later", git.Path, err)
	}
	return git
}

func (p probe) compiler() kit.Tool {
	const remedy = "install gcc or clang, or name one in CC, without arguments"
	name := cmp.Or(os.Getenv("CC"), "cc")
	compiler, err := identify(kit.Compiler, name)
	if err != nil {
		compiler.Missing = fmt.Sprintf("there is no C compiler %q; %s", name, remedy)
		return compiler
	}
	compiler.Version, _ = p.run(compiler.Path, "--version")
	if err := p.buildAndRun(compiler.Path, "plain"); err != nil {
		compiler.Missing = fmt.Sprintf("%s cannot build and run a trivial program (%s); %s", compiler.Path, err, remedy)
	}
	return compiler
}

func (p probe) coverage(compiler kit.Tool) kit.Tool {
	if compiler.Missing != "" {
		return kit.Tool{Name: kit.Coverage, Missing: "coverage is measured with the C compiler, which is missing"}
	}
	ctx, cancel := context.WithTimeout(p.ctx, probeLimit)
	defer cancel()
	tools, err := toolchain.Find(ctx, compiler.Path)
	if err != nil {
		return kit.Tool{Name: kit.Coverage, Missing: err.Error()}
	}
	reader, err := identify(kit.Coverage, cmp.Or(tools.Gcov, tools.Cov))
	if err == nil {
		reader.Version, _ = p.run(reader.Path, "--version")
		err = p.buildAndRun(compiler.Path, "counted", tools.Flags...)
	}
	if err != nil {
		reader.Missing = fmt.Sprintf("%s cannot measure coverage (%s); install its library for profiles", compiler.Path, err)
	}
	return reader
}

const trivialProgram = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", 6 * 7); return 0; }\n"

func (p probe) buildAndRun(compiler, name string, flags ...string) error {
	if err := os.WriteFile(filepath.Join(p.dir, name+".c"), []byte(trivialProgram), 0o666); err != nil {
		return err
	}
	if _, err := p.run(compiler, slices.Concat(flags, []string{"-o", name, name + ".c"})...); err != nil {
		return err
	}
	said, err := p.run(filepath.Join(p.dir, name))
	if err != nil || said != "42" {
		return errors.New("what it built does not run here")
	}
	return nil
}
