package pipeline

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/gitrepo"
)

// A build reads little of the earlier packages, and must still tell the history that reading them whole does.
func TestBuildTellsTheHistoryThatHistoryDoes(t *testing.T) {
	s, built := builtPump(t)
	if err := os.WriteFile(filepath.Join(s.dir, "notes.txt"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	next := must(s.Repo.CommitAll(gitrepo.Release{Message: "Go on"}))
	stored := must(s.Repo.Branch(evidence.Branch))
	if !gitrepo.Untouched(s.Repo, stored, "Package-Tree", []string{built.Name})[built.Name] {
		t.Error("the package is not known to be as it was stored")
	}
	for _, test := range []struct {
		name   string
		change func(evidence.Files)
		note   string
	}{
		{"as built", func(evidence.Files) {}, ""},
		{"a changed document", func(f evidence.Files) { f["report.pdf"] = []byte("other") }, "report.pdf"},
		{"a missing file", func(f evidence.Files) { delete(f, traceFile) }, traceFile},
		{"an added file", func(f evidence.Files) { f["more"] = nil }, "more"},
		{"a changed line of history", func(f evidence.Files) {
			f[historyFile] = bytes.Replace(f[historyFile], []byte(`"covered":0`), []byte(`"covered":1`), 1)
		}, historyFile},
		{"put back", func(evidence.Files) {}, ""},
	} {
		files := maps.Clone(built.Files)
		test.change(files)
		update := gitrepo.Update{Branch: evidence.Branch, Folder: built.Name, Files: files, Message: "Edit"}
		must(s.Repo.UpdateBranch(t.Context(), update))
		want, wantNotes, _ := History(s.Repo)
		got, notes, err := historyBefore(s.Repo, next)
		if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(notes, wantNotes) {
			t.Errorf("%s: got %v, %q and %v, want %v and %q", test.name, got, notes, err, want, wantNotes)
		}
		says(t, strings.Join(notes, ""), test.note)
		if len(got)+len(notes) != 1 {
			t.Errorf("%s: %d releases and %d notes", test.name, len(got), len(notes))
		}
	}

	// Nor is a line taken that the manifest does not vouch for, whoever stored it.
	forged := maps.Clone(built.Files)
	forged[historyFile] = append(bytes.Clone(forged[historyFile]), ' ')
	must(evidence.Store(t.Context(), s.Repo, forged, evidence.StoreOptions{Name: built.Name}))
	_, notes, _ := historyBefore(s.Repo, next)
	says(t, strings.Join(notes, ""), historyFile)
}
