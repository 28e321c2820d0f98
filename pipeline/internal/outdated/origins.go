package outdated

// @relation(TOR-RESULT-14, scope=file)

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
)

// grace is how long after a run its code may be committed. It also covers the time
// zone, which few reports state.
const grace = 24 * time.Hour

// An origin is a commit whose code some reports are taken to be of.
type origin struct {
	commit  string
	reports []report
	// earlier reads, as they were in that commit, the files that have changed since and may be code.
	earlier map[string]version
}

// A version reads a file as it was. It is nil for one that did not exist.
type version func() ([]byte, error)

func versionOf(blob gitrepo.Blob) version {
	if !blob.Exists() {
		return nil
	}
	return blob.Read
}

// starts sorts the reports into those that are committed and those that state a
// time. The others may have been made a moment ago.
func (q Query) starts(mayBeCode func(string) bool) (committed, dated *origin, err error) {
	tree, err := q.Repo.Tree(q.Commit)
	if err != nil {
		return nil, nil, err
	}
	paths := tree.Paths()
	committed = &origin{commit: q.Commit.Hash, earlier: map[string]version{}}
	dated = &origin{commit: q.Commit.Hash, earlier: map[string]version{}}
	dirty := map[string]bool{}
	for _, file := range q.Uncommitted {
		dirty[file] = true
		_, existed := slices.BinarySearch(paths, file)
		if mayBeCode(file) && existed {
			committed.earlier[file] = func() ([]byte, error) { return tree.Read(file) }
		} else if mayBeCode(file) {
			committed.earlier[file] = nil
		}
	}
	made := q.times()
	for _, input := range q.Project.Inputs {
		if input.Kind != project.ResultsInput && input.Kind != project.CoverageInput {
			continue
		}
		_, exists := slices.BinarySearch(paths, input.Path)
		r := committedReport(input.Path, made[input.Path], q.Project.Tree)
		readCommitted := func() ([]byte, error) { return tree.Read(input.Path) }
		if exists && q.isOwn(input) && (!dirty[input.Path] || r.saysTheSame(readCommitted)) {
			committed.reports = append(committed.reports, r)
		} else if !made[input.Path].IsZero() {
			dated.reports = append(dated.reports, report{name: input.Path, made: made[input.Path]})
		}
	}
	return committed, dated, nil
}

// isOwn tells the project's file from one of the same name that was given from outside.
func (q Query) isOwn(input project.Input) bool {
	data, err := q.Project.Tree.Read(input.Path)
	sum := sha256.Sum256(data)
	return err == nil && hex.EncodeToString(sum[:]) == input.SHA256
}

// times gives the earliest time that each report states.
func (q Query) times() map[string]time.Time {
	made := map[string]time.Time{}
	for _, r := range q.Project.Imported.Results {
		if known := made[r.File]; known.IsZero() || !r.Made.IsZero() && r.Made.Before(known) {
			made[r.File] = r.Made
		}
	}
	for _, tool := range q.Project.Imported.Structural {
		maps.Copy(made, tool.Made)
	}
	return made
}

// origins follows each report back, a committed one as git blame would, and one
// with a time along the first parents.
func (q Query) origins(ctx context.Context) (found []*origin, notes []string, err error) {
	// Code may include a file of any name, though hardly a document or a report.
	isOther := map[string]bool{}
	for _, input := range q.Project.Inputs {
		switch input.Kind {
		case project.SettingsInput, project.DocumentInput, project.MappingInput, project.ResultsInput, project.CoverageInput:
			isOther[input.Path] = true
		}
	}
	mayBeCode := func(file string) bool { return ingest.IsCode(file) || !isOther[file] }
	committed, dated, err := q.starts(mayBeCode)
	if err != nil {
		return nil, nil, err
	}
	waiting := map[string][]*origin{}
	for _, o := range []*origin{committed, dated} {
		if len(o.reports) > 0 {
			waiting[o.commit] = append(waiting[o.commit], o)
		}
	}
	if len(waiting) == 0 {
		return nil, nil, nil
	}
	for step, err := range q.Repo.History(ctx, gitrepo.Walk{From: q.Commit}) {
		if err != nil {
			return nil, nil, err
		}
		for _, o := range waiting[step.Hash] {
			for _, onward := range o.pass(step, mayBeCode) {
				waiting[onward.commit] = append(waiting[onward.commit], onward)
			}
			o.reports = slices.DeleteFunc(o.reports, report.isAbsent)
			if len(o.reports) > 0 {
				found = settle(found, o)
			}
			if step.Cut && len(o.reports) > 0 && o.reports[0].path != "" {
				notes = append(notes, fmt.Sprintf(`This clone is shallow, so committed reports are not checked against`+
					` changes in or before commit %.12s; run "git fetch --unshallow".`, step.Hash))
			}
		}
		delete(waiting, step.Hash)
		if len(waiting) == 0 {
			break
		}
	}
	return found, slices.Compact(notes), nil
}

// settle adds an origin. Its reports leave the later ones, which had only copies of them.
func settle(found []*origin, o *origin) []*origin {
	names := map[string]bool{}
	for _, r := range o.reports {
		names[r.name] = true
	}
	for _, later := range found {
		later.reports = slices.DeleteFunc(later.reports, func(r report) bool { return names[r.name] })
	}
	found = slices.DeleteFunc(found, func(later *origin) bool { return len(later.reports) == 0 })
	return append(found, o)
}

// pass hands the reports that are older than a commit on to its parents, and keeps
// the others. Of those, an earlier copy is looked for along the first parents.
func (o *origin) pass(step gitrepo.Step, mayBeCode func(string) bool) (onward []*origin) {
	if step.Cut || len(step.Parents) == 0 {
		return nil
	}
	changes := slices.Concat([][]gitrepo.Change{step.Changes}, step.Merged)
	handed := make([][]report, len(changes))
	for i := range changes {
		o.reports = slices.DeleteFunc(o.reports, func(r report) bool {
			earlier, isOlder := r.before(step, changes[i])
			if isOlder {
				handed[i] = append(handed[i], earlier)
			}
			return isOlder
		})
	}
	for _, r := range o.reports {
		if r.mayReturn(step) {
			r.absence++
			handed[0] = append(handed[0], r)
		}
	}
	o.reports = slices.DeleteFunc(o.reports, report.isAbsent)
	for i, reports := range handed {
		if len(reports) == 0 {
			continue
		}
		next := &origin{commit: step.Parents[i], reports: reports, earlier: o.earlier}
		if len(o.reports) > 0 || len(changes) > 1 {
			next.earlier = maps.Clone(o.earlier)
		}
		for _, change := range changes[i] {
			if mayBeCode(change.Path) {
				next.earlier[change.Path] = versionOf(change.Old)
			}
		}
		onward = append(onward, next)
	}
	return onward
}

func changeOf(file string, changes []gitrepo.Change) (gitrepo.Change, bool) {
	i, changed := slices.BinarySearchFunc(changes, file, func(c gitrepo.Change, file string) int {
		return strings.Compare(c.Path, file)
	})
	if !changed {
		return gitrepo.Change{}, false
	}
	return changes[i], true
}
