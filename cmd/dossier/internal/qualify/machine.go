package qualify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/dossier/dossier/internal/installed"
	"github.com/dossier/dossier/internal/scratch"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/pipeline"
)

// toolNames are those that a case may need.
var toolNames = []kit.ToolName{kit.Git, kit.Compiler, kit.Coverage}

// Survey identifies the program under test, and tries each tool in the environment that the cases will have.
func Survey(ctx context.Context, program string) (*kit.Machine, error) {
	folder, err := scratch.New("qualify")
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	env, err := isolate(folder.Path)
	if err != nil {
		return nil, err
	}
	p := probe{ctx: ctx, dir: folder.Path, env: env}
	tested, err := identify("dossier", program)
	if err != nil {
		return nil, fmt.Errorf("cannot test %s: %w; name a dossier program with --program", program, err)
	}
	said, _ := p.run(tested.Path, "version")
	if strings.HasPrefix(said, "dossier ") {
		tested.Version = said
	}
	self, _ := os.Executable()
	runner, err := identify("dossier", self)
	if err != nil {
		return nil, fmt.Errorf("cannot read this program: %w", err)
	}
	runner.Version = "dossier " + pipeline.Version()
	compiler := p.compiler()
	tools := []kit.Tool{p.git(), compiler, p.coverage(compiler), fmuHost(tested)}
	return &kit.Machine{Program: tested, Runner: runner, System: installed.System(), Tools: tools}, ctx.Err()
}

// checkUnchanged fails if a program is no longer the one that Survey saw.
func checkUnchanged(m *kit.Machine) error {
	for _, tool := range []kit.Tool{m.Program, m.Tool(kit.FMUHost)} {
		digest, _ := installed.Digest(tool.Path)
		if digest != tool.SHA256 {
			return fmt.Errorf("%s changed while it was being tested; run the kit again", tool.Path)
		}
	}
	return nil
}

func identify(name kit.ToolName, program string) (kit.Tool, error) {
	tool := kit.Tool{Name: name}
	path, err := exec.LookPath(program)
	if lookup, failed := errors.AsType[*exec.Error](err); failed {
		inPath, isPath := errors.AsType[*fs.PathError](lookup.Err)
		if isPath {
			return tool, inPath.Err
		}
		return tool, lookup.Err
	}
	tool.Path, err = filepath.Abs(path)
	if err != nil {
		return tool, err
	}
	tool.SHA256, err = installed.Digest(tool.Path)
	return tool, err
}

func fmuHost(program kit.Tool) kit.Tool {
	path, _ := installed.FMUHost(program.Path)
	host, err := identify(kit.FMUHost, path)
	if err != nil {
		host.Missing = "there is no dossier-fmu beside the program or on the PATH; no case needs it"
	}
	return host
}
