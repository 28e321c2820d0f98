package qualify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/clock"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
)

// A Destination is the folder for a run. Of what is there, only its two folders are ever replaced.
type Destination struct {
	Dir string
	// Signer is nil for an unsigned package.
	Signer *evidence.Signer
	// Replace lets the package take the place of one whose evidence it does not repeat.
	Replace bool
}

// Package is the folder of the package.
func (d Destination) Package() string { return filepath.Join(d.Dir, "package") }

// repository holds the one commit that the package is of: the kit, the results and the logs.
func (d Destination) repository() string { return filepath.Join(d.Dir, "kit") }

const commitMessage = "Record a run of the qualification kit"

// markFile tells the repository of a run from any other. It holds the hash of its commit.
const markFile = ".git/made-by-dossier-qualify"

// Check reports why Deliver would refuse, so that nobody waits for the cases to learn of it.
func (d Destination) Check() error {
	_, badClock := clock.Now()
	if err := cmp.Or(badClock, evidence.CanWriteFolder(d.Package(), d.Replace)); err != nil {
		return err
	}
	earlier, _ := os.ReadDir(d.Package())
	if len(earlier) > 0 && !pipeline.IsOfKit(d.Package()) {
		return fmt.Errorf("%s is the package of a project, and would be lost; name another folder", d.Package())
	}
	_, err := os.Lstat(d.repository())
	if errors.Is(err, fs.ErrNotExist) || isAsDelivered(d.repository()) {
		return nil
	}
	return fmt.Errorf("%s is not as an earlier run left it, and would be lost; move it, or name another folder",
		d.repository())
}

func isAsDelivered(dir string) bool {
	head, err := os.ReadFile(filepath.Join(dir, markFile))
	return err == nil && gitrepo.IsAt(dir, string(head))
}

// Deliver commits the kit with its results as a project, and builds that project's package.
func (d Destination) Deliver(ctx context.Context, b *Bench, results []Result) (*pipeline.Built, error) {
	if err := cmp.Or(checkUnchanged(b.Machine), d.Check(), d.checkRepeated(b.Machine, results)); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(d.Dir, 0o777); err != nil {
		return nil, err
	}
	staged, err := os.MkdirTemp(d.Dir, ".kit-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staged)
	repository := filepath.Join(staged, "kit")
	if err := writeProject(repository, b, results); err != nil {
		return nil, err
	}
	if err := commitProject(repository); err != nil {
		return nil, err
	}
	source, err := pipeline.Open(repository, "HEAD")
	if err != nil {
		return nil, err
	}
	options := pipeline.BuildOptions{Signer: d.Signer, Out: d.Package(), NoCommit: true, Replace: d.Replace}
	built, err := pipeline.BuildKit(ctx, source, options)
	source.Close()
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(d.repository()); err != nil {
		return nil, err
	}
	return built, os.Rename(repository, d.repository())
}

const settings = `[project]
name = "dossier"
# A tool has no software level. The key is required, and the package makes no use of it.
software_level = "D"

[[documents]]
level = "high"
paths = ["requirements/*.md"]

[results]
junit = ["results.xml"]
`

func writeProject(dir string, b *Bench, results []Result) error {
	if err := os.CopyFS(dir, b.Kit); err != nil {
		return err
	}
	run := kit.Run{Machine: *b.Machine}
	files := map[string][]byte{project.SettingsFile: []byte(settings)}
	for _, r := range results {
		run.Cases = append(run.Cases, r.Result)
		if r.Log != "" {
			files[r.LogFile()] = []byte(r.Log)
		}
	}
	var runErr, resultsErr error
	files[kit.RunFile], runErr = json.MarshalIndent(run, "", "  ")
	files["results.xml"], resultsErr = asJUnit(run.Cases)
	err := cmp.Or(runErr, resultsErr)
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
	}
	return err
}

func commitProject(dir string) error {
	now, err := clock.Now()
	if err != nil {
		return err
	}
	repo, err := gitrepo.Init(dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	author := gitrepo.Identity{Name: "dossier qualify", Email: "qualify@example.com"}
	commit, err := repo.CommitAll(gitrepo.Release{Message: commitMessage, Author: author, Time: now})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, markFile), []byte(commit.Hash), 0o666)
}
