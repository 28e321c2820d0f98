package execute

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/scratch"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// hostProgram is the name of the executable that is built from [c].
const hostProgram = "sut.exe"

// unitPrefix opens the name of each file of a harness that includes a source of the unit.
const unitPrefix = "unit_"

// unitFlags is the line in which such a file has the flags of a compilation database.
var unitFlags = lazy.Regexp(`(?m)^/\* Compile with (\[.*\]) \*/`)

// A hostFile is a C file to compile, and the flags that come before those of [c].
type hostFile struct {
	path, object string
	flags        []string
	// own is set for a file of the user's, which gets the flags of the first source.
	own bool
}

// hostCommands gives the commands that build a C unit behind its harness. They run in
// the project's folder, and write only into out. Warnings are the business of the user's own build.
func hostCommands(c project.CSettings, files []hostFile, out string) [][]string {
	var commands [][]string
	link := []string{c.Compiler, "-o", filepath.Join(out, hostProgram)}
	for _, file := range files {
		object := filepath.Join(out, file.object)
		compile := []string{"-w", "-c", file.path, "-o", object}
		commands = append(commands, slices.Concat([]string{c.Compiler}, file.flags, c.Flags, compile))
		link = append(link, object)
	}
	return append(commands, slices.Concat(link, c.Flags, []string{"-lm"}))
}

// harnessSources lists the C files of the harness in dir, with any that the user has added.
// An adapter that was filled in by hand includes no source, so the sources come with it.
func harnessSources(p *project.Project, dir string) ([]hostFile, error) {
	c := p.Settings.C
	names, _ := fs.Glob(os.DirFS(filepath.Join(dir, c.Harness)), "*.c") // the pattern is valid
	if len(names) == 0 {
		message := "the folder " + c.Harness + " holds no harness of this unit"
		return nil, diag.Problem{Position: p.Settings.At("c"), Message: message, Remedy: renewHarness}
	}
	var files []hostFile
	var firstFlags []string
	var runtime []byte
	for _, name := range names {
		file := hostFile{path: path.Join(c.Harness, name), object: strings.TrimSuffix(name, ".c") + ".o"}
		text, err := os.ReadFile(filepath.Join(dir, file.path))
		if line := unitFlags.FindSubmatch(text); line != nil {
			err = json.Unmarshal(line[1], &file.flags)
		}
		if err != nil {
			return nil, diag.Problem{Position: diag.Position{File: file.path}, Message: err.Error(), Remedy: renewHarness}
		}
		if bytes.Contains(text, []byte("../"+c.Sources[0]+`"`)) {
			firstFlags = file.flags
		}
		if name == "protocol.c" {
			runtime = text
		}
		file.own = !bytes.HasPrefix(text, harnessOpening)
		files = append(files, file)
	}
	for i := range files {
		if files[i].own {
			files[i].flags = firstFlags
		}
	}
	checkBounds(c, files, runtime)
	if slices.Contains(names, "adapter.c") {
		for i, source := range c.Sources {
			files = append(files, hostFile{path: source, object: fmt.Sprintf("%s%d.o", unitPrefix, i+1)})
		}
	}
	return files, nil
}

// buildHost builds the target of [c] in a temporary folder, which release removes.
func (r *rig) buildHost(ctx context.Context, p *project.Project, dir string, export bool) error {
	files, err := harnessSources(p, dir)
	if err != nil {
		return err
	}
	r.out, err = scratch.New("host")
	if err != nil {
		return err
	}
	for _, command := range r.instrumentHost(hostCommands(p.Settings.C, files, r.out.Path)) {
		err := r.build(ctx, dir, command, export)
		if err != nil {
			return err
		}
	}
	r.Command = []string{filepath.Join(r.out.Path, hostProgram)}
	r.statedBuild = joinCommands(r.instrumentHost(hostCommands(p.Settings.C, files, statedOut)))
	r.statedCommand = []string{path.Join(statedOut, hostProgram)}
	return nil
}

// statedOut stands for the temporary folder in the records, which must not differ from run to run.
const statedOut = "$TMP"

func joinCommands(commands [][]string) (words []string) {
	for i, command := range commands {
		if i > 0 {
			words = append(words, "&&")
		}
		words = append(words, command...)
	}
	return words
}

// release removes the temporary folders of a rig, which may be nil.
func (r *rig) release() {
	if r != nil {
		r.out.Remove()
		r.profiles.Remove()
	}
}
