package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/harness"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
)

func init() { commands = append(commands, harnessCommand) }

// A fileStatus says what the command did with a file or, for --check, found.
type fileStatus string

const (
	fileWritten   fileStatus = "written"
	fileDrafted   fileStatus = "drafted"
	fileUnchanged fileStatus = "unchanged"
	fileKept      fileStatus = "kept"
	fileMissing   fileStatus = "missing"
	fileOutdated  fileStatus = "outdated"
	fileObsolete  fileStatus = "obsolete"
	fileRemoved   fileStatus = "removed"
)

type harnessFile struct {
	Path   string     `json:"path"`
	Status fileStatus `json:"status"`
	data   []byte
}

func harnessCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "harness [DIR]",
		Short: "Write a C harness that puts your code behind the target protocol",
		Long: `Harness writes C99 source to DIR (by default "harness") from the types, data
definitions and service interfaces of the requirements. Link it with your code,
and fill in reset, set and get in adapter.c, and step for control software.
It also drafts a script for the phrases that no script binds yet.

With [c] in dossier.toml it writes the whole adapter and the stubs, and there
is nothing to fill in.

Run it again when the requirements change. It replaces its own files, and never
adapter.c, adapter.h or a script.`,
		Example: "  dossier harness\n  cc -o sut harness/*.c src/*.c",
		Args:    cobra.MaximumNArgs(1),
	}
	from, form := revFlag(cmd, ""), formatFlag(cmd)
	check := cmd.Flags().Bool("check", false, "write nothing, and exit 1 if a file would be written")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a, err := from.analyse(cmd.Context(), t)
		if err != nil {
			return err
		}
		dir := cmp.Or(append(args, a.Project.Settings.C.Harness, "harness")...)
		wanted, notes, err := generateHarness(cmd.Context(), t, a.Project, dir)
		if err != nil {
			return err
		}
		files, err := planHarness(t, a, dir, wanted)
		if err != nil {
			return err
		}
		stale := slices.ContainsFunc(files, harnessFile.isStale)
		if !*check {
			err = writeHarness(t, files)
		}
		if err == nil {
			err = printHarness(t, form, a, files, dir, notes)
		}
		if err == nil && *check && stale {
			return errFound
		}
		return err
	}
	return cmd
}

func (f harnessFile) isStale() bool {
	return f.Status == fileMissing || f.Status == fileOutdated || f.Status == fileObsolete
}

// writeHarness brings each file up to date, and its status with it.
func writeHarness(t *terminal, files []harnessFile) (err error) {
	for i, f := range files {
		name := t.path(f.Path)
		switch {
		case !f.isStale():
			continue
		case f.Status == fileObsolete:
			files[i].Status, err = fileRemoved, os.Remove(name)
		default:
			err = placeFile(name, f.data)
			files[i].Status = fileDrafted
			if harness.Replaceable(f.data) {
				files[i].Status = fileWritten
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// generateHarness gives the files for dir, and sentences on what they cannot do.
func generateHarness(ctx context.Context, t *terminal, p *project.Project, dir string) ([]harness.File, []string, error) {
	s := p.Spec
	if len(s.Services)+len(s.Parameters)+len(s.Behaviours) == 0 {
		remedy := `write "The S service shall have the following parameters:" or "The P parameter shall be of type T"`
		if p.Settings.C.Stated() {
			remedy = `run "dossier interface", and see that [[documents]] with templates = true include what it writes`
		}
		return nil, nil, diag.Problem{Message: "the requirements define no service and no parameter", Remedy: remedy}
	}
	_, err := os.Stat(t.path(filepath.Join(dir, "adapter.c")))
	if err == nil || !p.Settings.C.Stated() {
		return harness.Generate(s, p.Settings.Project.Name), nil, nil
	}
	if filepath.ToSlash(filepath.Clean(dir)) != p.Settings.C.Harness {
		return nil, nil, diag.Problem{
			Position: p.Settings.At("c.harness"),
			Message:  "the harness of [c] belongs in " + p.Settings.C.Harness,
			Remedy:   fmt.Sprintf("name no folder, or write harness = %q under [c]", filepath.ToSlash(dir)),
		}
	}
	return harness.GenerateUnit(ctx, p, t.path("."))
}

// obsoleteFiles lists what dossier once wrote into dir and no longer would, such as
// the file for a source that has left the unit.
func obsoleteFiles(t *terminal, dir string, wanted []harness.File) (files []harnessFile) {
	entries, _ := os.ReadDir(t.path(dir)) // a folder that cannot be read is reported for its files
	for _, entry := range entries {
		name := entry.Name()
		isWanted := slices.ContainsFunc(wanted, func(w harness.File) bool { return w.Name == name })
		if isWanted || name != "fit.txt" && !strings.HasPrefix(name, "unit_") {
			continue
		}
		f := harnessFile{Path: filepath.ToSlash(filepath.Join(dir, name)), Status: fileObsolete}
		if old, _ := os.ReadFile(t.path(f.Path)); harness.Replaceable(old) {
			files = append(files, f)
		}
	}
	return files
}

// planHarness compares the harness with what is on disk, and writes nothing.
func planHarness(t *terminal, a *pipeline.Analysis, dir string, wanted []harness.File) ([]harnessFile, error) {
	if unbound := a.Campaign.Unbound(); len(unbound) > 0 {
		// An earlier draft that is in use by now does not bind these phrases.
		name := "bindings.star"
		for n := 2; isScript(t, a.Project, filepath.Join(dir, name)); n++ {
			name = fmt.Sprintf("bindings%d.star", n)
		}
		wanted = slices.Insert(wanted, 2, harness.File{Name: name, Data: harness.Script(unbound), Draft: true})
	}
	var files []harnessFile
	var problems diag.List
	for _, w := range wanted {
		f := harnessFile{Path: filepath.ToSlash(filepath.Join(dir, w.Name)), Status: fileOutdated, data: w.Data}
		switch old, err := os.ReadFile(t.path(f.Path)); {
		case errors.Is(err, fs.ErrNotExist):
			f.Status = fileMissing
		case err != nil:
			problems.Add(diag.Position{File: f.Path}, "this cannot be read: "+errors.Unwrap(err).Error(), "name a folder for the harness")
		case w.Draft:
			f.Status = fileKept
		case bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), w.Data):
			f.Status = fileUnchanged
		case !harness.Replaceable(old):
			problems.Add(diag.Position{File: f.Path}, "dossier did not write this file, and will not replace it", "move it, or name another folder for the harness")
		}
		files = append(files, f)
	}
	return append(files, obsoleteFiles(t, dir, wanted)...), problems.Err()
}

func isScript(t *terminal, p *project.Project, path string) bool {
	file, err := os.Stat(t.path(path))
	return err == nil && slices.ContainsFunc(p.Scripts, func(script project.File) bool {
		other, err := os.Stat(t.path(script.Path))
		return err == nil && os.SameFile(file, other)
	})
}

// replaceFile leaves either the old file or the whole new one.
func replaceFile(name string, data []byte) error {
	fresh := fmt.Sprintf("%s.%d.new", name, os.Getpid())
	if err := createFile(fresh, data); err != nil {
		return err
	}
	defer os.Remove(fresh)
	return os.Rename(fresh, name)
}

func printHarness(t *terminal, form *format, a *pipeline.Analysis, files []harnessFile, dir string, notes []string) error {
	if form.name == "json" {
		return t.json(struct {
			Schema int           `json:"schema"`
			Files  []harnessFile `json:"files"`
			Notes  []string      `json:"notes,omitempty"`
		}{schema, files, notes})
	}
	var rows [][]string
	next := notes
	for _, f := range files {
		rows = append(rows, []string{string(f.Status), f.Path})
		switch {
		case f.Status == fileDrafted && filepath.Base(f.Path) == "adapter.c":
			next = append(next, fmt.Sprintf("Fill in %s, and link the C files of %s with your code.", f.Path, dir))
		case f.Status != fileMissing && filepath.Ext(f.Path) == ".star":
			next = append(next, fmt.Sprintf("Bind %s in %s, and see that the scripts of [tests] include it.", count(len(a.Campaign.Unbound()), "phrase"), f.Path))
		}
	}
	t.table(rows)
	if len(next) > 0 {
		t.printf("")
	}
	for _, sentence := range next {
		t.printf("%s", sentence)
	}
	return nil
}

// placeFile writes a file, and makes the folders on its way.
func placeFile(name string, data []byte) error {
	if err := gitrepo.MakeOutside(filepath.Dir(name)); err != nil {
		return err
	}
	return replaceFile(name, data)
}
