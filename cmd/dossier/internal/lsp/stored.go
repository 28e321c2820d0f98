package lsp

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
)

// A build tells one stored package from another.
type build struct {
	root, name, commit string
	time               int64
}

// lastRead keeps one package's statuses, since opening it checks the digests of all its files.
var lastRead struct {
	sync.Mutex
	build     build
	standings map[string]pipeline.Standing
}

// storedStatus words what the package that was built last says of a requirement.
func storedStatus(root string, r *project.Requirement) string {
	const none = "No package is stored yet."
	repo, err := evidence.OpenRepo(root)
	if err != nil {
		return none
	}
	defer repo.Close()
	entries, err := evidence.Stored(repo)
	if err != nil {
		return "The stored packages cannot be read: " + err.Error()
	}
	damaged := slices.IndexFunc(entries, func(e evidence.Entry) bool { return e.Err != nil })
	switch {
	case len(entries) == 0:
		return none
	case damaged >= 0:
		// It has no time, and may be the last.
		return fmt.Sprintf("The package %s cannot be read: %s", entries[damaged].Name, entries[damaged].Err)
	}
	last := entries[len(entries)-1]
	standings, err := standingsIn(repo, root, last)
	if err != nil {
		return fmt.Sprintf("The package %s cannot be read: %s", last.Name, err)
	}
	return wordStanding(standings[r.ID], r, last)
}

func standingsIn(repo *evidence.Repo, root string, e evidence.Entry) (map[string]pipeline.Standing, error) {
	lastRead.Lock()
	defer lastRead.Unlock()
	wanted := build{root: root, name: e.Name, commit: e.Provenance.Commit, time: e.Provenance.Time.UnixNano()}
	if lastRead.build == wanted {
		return lastRead.standings, nil
	}
	p, err := evidence.Open(repo, e.Name)
	if err != nil {
		return nil, err
	}
	standings, err := pipeline.Standings(p)
	if err == nil {
		lastRead.build, lastRead.standings = wanted, standings
	}
	return standings, err
}

func wordStanding(s pipeline.Standing, r *project.Requirement, e evidence.Entry) string {
	in := fmt.Sprintf("the last package, %s of %s", e.Name, e.Provenance.Time.Format(time.DateOnly))
	if s.Status == "" {
		return "It is not in " + in + "."
	}
	status := string(s.Status)
	if s.Reason != "" {
		status += " (" + s.Reason + ")"
	}
	if s.Edition != coverage.CurrentEdition {
		status += ", under the rules of another release"
	}
	if project.Wording(s.Text) != project.Wording(r.Text) {
		return fmt.Sprintf("**Its text has changed** since %s. The status of the earlier text: %s.", in, status)
	}
	return fmt.Sprintf("Status in %s: %s.", in, status)
}
