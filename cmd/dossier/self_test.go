package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

// ownProject copies what the repository's dossier.toml may read, without its history.
func ownProject(t *testing.T) workspace {
	w := workspace{t, t.TempDir()}
	repository := os.DirFS("../..")
	err := fs.WalkDir(repository, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		isCode := filepath.Ext(path) == ".go" || filepath.Ext(path) == ".c"
		if entry.IsDir() || !isCode && path != project.SettingsFile && !strings.HasPrefix(path, "qualification/") {
			return nil
		}
		data, err := fs.ReadFile(repository, path)
		if err != nil {
			return err
		}
		to := filepath.Join(w.dir, path)
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		return os.WriteFile(to, data, 0o666)
	})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// expectGaps demands exactly these findings, beside the warnings that no results were given.
func (w workspace) expectGaps(want ...string) {
	w.Helper()
	findings, status := w.audit()
	findings = slices.DeleteFunc(findings, func(f rules.Finding) bool {
		return f.Rule == "not-run" && f.Severity == project.Warning
	})
	got := each(findings, func(f rules.Finding) string { return string(f.Rule) + " " + f.Subject })
	if !slices.Equal(got, want) || (status == 1) != (len(want) > 0) {
		w.Fatalf("the audit exits %d with %q, want %q; run \"dossier audit\" in the repository", status, got, want)
	}
}

func TestTheRepositoryPassesItsOwnAuditUntilALinkIsLost(t *testing.T) {
	t.Parallel()
	w := ownProject(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w.expectGaps()

	must(edit(filepath.Join(w.dir, "coverage/coverage.go"), "// @implements TOR-COV-3\n", ""))
	w.expectGaps("unimplemented TOR-COV-3")

	must(os.Remove(filepath.Join(w.dir, "qualification/cases/tracing/both-directions.txtar")))
	w.expectGaps("unimplemented TOR-COV-3", "untested TOR-TRACE-1")
}
