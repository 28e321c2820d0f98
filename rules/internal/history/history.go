// Package history finds the links whose parent has been reworded since the child
// was written.
//
// For each link it finds, as git blame would for a line, the commit in which the
// child took its present form, and compares the parent's wording in that commit
// with today's. So a move changes nothing, nor does a rewording that was undone,
// and a child written on a branch that had not seen the rewording is found.
package history

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/trace"
)

// A Query names a project and its place in history.
type Query struct {
	Project *project.Project
	Graph   *trace.Graph
	Repo    *gitrepo.Repo
	Commit  gitrepo.Commit
	// Uncommitted lists the files in which the project differs from the commit.
	Uncommitted []string
	Cache       bool
	Progress    func(done, total int)
}

// A Kind is what the child of a link is.
type Kind uint8

// The kinds of child. A script or a testlet counts as a whole file.
const (
	Requirement Kind = iota
	Function
	TestFunction
	TestFile
)

// A Link is a link that is out of date.
type Link struct {
	Kind  Kind
	Child string
	diag.Position
	Parent *trace.Node
	// Commit is where the child took its present form.
	Commit string
}

// A Result holds the links that are out of date, and says what was not checked.
type Result struct {
	Links []Link
	Notes []string
}

// A version is one form of a child, with a parent that it names.
type version struct {
	Kind         Kind
	Name, Digest string
	Parent       string
}

// An origin is where a version comes from, and how its parent was worded there.
type origin struct{ Commit, Seen string }

// A survey is what is known of one commit: the versions in it whose parent was
// then worded otherwise.
type survey struct {
	Stale map[version]origin
	Notes []string
}

// Stale finds the links that are out of date.
func Stale(ctx context.Context, q Query) (*Result, error) {
	if len(q.Commit.Parents) == 0 && len(q.Uncommitted) == 0 {
		return &Result{}, nil
	}
	r, err := newReader(q)
	if err != nil {
		return nil, err
	}
	kept := openCache(q)
	s := kept.surveys[q.Commit.Hash]
	if s == nil {
		if s, err = r.survey(ctx, kept.surveys); err != nil {
			return nil, err
		}
		// A survey follows the links that the project has, so it is whole only if
		// those are the commit's. One that lacked objects may do better after a fetch.
		if len(r.dirty) == 0 && !r.incomplete {
			kept.save(q.Commit.Hash, s)
		}
	}
	// The work tree is one step on from the commit.
	doubted := map[string]bool{}
	for v := range s.Stale {
		doubted[v.Parent] = true
	}
	for id := range r.atCommit {
		doubted[id] = true
	}
	result := &Result{Notes: s.Notes}
	for _, l := range r.linksTo(doubted) {
		from, stale := s.Stale[l.version]
		if !stale && r.committed(l) {
			from = origin{q.Commit.Hash, r.wording(l.Parent)}
		}
		parent := q.Graph.Requirement(l.Parent)
		if from.Seen != "" && from.Seen != r.digest(parent) {
			result.Links = append(result.Links, Link{l.Kind, l.subject, l.Position, parent, from.Commit})
		}
	}
	return result, nil
}

// A step is a commit with, for each of its parents, what differs from it.
type step struct {
	hash    string
	parents []string
	changes [][]gitrepo.Change
}

// survey walks history back from the commit, until it ends or all its lines meet
// in a commit that has been surveyed before.
func (r *reader) survey(ctx context.Context, known map[string]*survey) (*survey, error) {
	s := &survey{Stale: map[version]origin{}}
	var steps []step
	var base *survey
	open := map[string]bool{r.Commit.Hash: true}
	for c, err := range r.Repo.History(ctx, gitrepo.Walk{From: r.Commit, Keep: r.matters}) {
		if err != nil {
			return nil, err
		}
		if delete(open, c.Hash); len(open) == 0 && known[c.Hash] != nil {
			base, steps = known[c.Hash], append(steps, step{hash: c.Hash})
			break
		}
		next := step{hash: c.Hash}
		if c.Cut {
			s.Notes = append(s.Notes, fmt.Sprintf(`This clone is shallow, so links are not checked against rewordings in or before commit %.12s; run "git fetch --unshallow".`, c.Hash))
		} else if len(c.Parents) > 0 {
			next.parents, next.changes = c.Parents, append([][]gitrepo.Change{c.Changes}, c.Merged...)
		}
		for _, path := range c.Unseen {
			r.incomplete = true
			s.Notes = append(s.Notes, "This clone lacks some history of the submodule "+path+", so links are not checked against rewordings in it.")
		}
		for _, parent := range next.parents {
			open[parent] = true
		}
		steps = append(steps, next)
	}
	reworded, err := r.reworded(ctx, steps)
	if err != nil {
		return nil, err
	}
	if base != nil {
		s.Notes = append(s.Notes, base.Notes...)
		for v := range base.Stale {
			reworded[v.Parent] = true
		}
	}
	if err := r.blame(ctx, steps, reworded, base, s); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(r.unreadable)) {
		s.Notes = append(s.Notes, "Some earlier version of "+path+" could not be read in full, so a rewording in it may be missed.")
	}
	slices.Sort(s.Notes)
	s.Notes = slices.Compact(s.Notes)
	return s, nil
}

// reworded finds the requirements that have ever had another wording. Only links
// to these can be out of date, which spares reading the history of most code.
func (r *reader) reworded(ctx context.Context, steps []step) (map[string]bool, error) {
	ids := map[string]bool{}
	for i, s := range steps {
		for parent := range s.changes {
			for id := range r.earlier(s, parent) {
				ids[id] = true
			}
		}
		if r.Progress != nil {
			r.Progress(i+1, len(steps))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// A frontier holds the versions that have been followed back to one commit, by
// the file that they are in there, and the wordings there that are not today's.
type frontier struct {
	versions map[string][]version
	wordings map[string]string
}

func (r *reader) blame(ctx context.Context, steps []step, reworded map[string]bool, base, s *survey) error {
	start := &frontier{r.committedVersions(reworded), map[string]string{}}
	frontiers := map[string]*frontier{r.Commit.Hash: start}
	for _, c := range steps {
		f := frontiers[c.hash]
		if delete(frontiers, c.hash); f == nil || len(f.versions) == 0 {
			continue
		}
		born := f.versions
		var onward []*frontier
		for i := range c.parents {
			var same map[string][]version
			same, born = r.follow(born, c.changes[i])
			onward = append(onward, &frontier{same, f.wordings})
		}
		for _, versions := range born {
			for _, v := range versions {
				from := origin{c.hash, f.wordings[v.Parent]}
				if before, stale := base.lookup(v); stale && c.parents == nil {
					from = before
				}
				if from.Seen != "" && from.Seen != r.wording(v.Parent) {
					s.Stale[v] = from
				}
			}
		}
		// The first parent takes over the wordings, so it comes last.
		for i, next := range slices.Backward(onward) {
			if met := frontiers[c.parents[i]]; met != nil {
				met.join(next)
			} else if len(next.versions) > 0 {
				if i > 0 {
					next.wordings = maps.Clone(next.wordings)
				}
				maps.Copy(next.wordings, r.earlier(c, i))
				frontiers[c.parents[i]] = next
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) lookup(v version) (origin, bool) {
	if s == nil {
		return origin{}, false
	}
	from, stale := s.Stale[v]
	return from, stale
}

func (f *frontier) join(other *frontier) {
	if len(other.versions) > len(f.versions) {
		f.versions, other.versions = other.versions, f.versions
	}
	for path, versions := range other.versions {
		f.versions[path] = append(f.versions[path], versions...)
	}
}

// follow splits versions into those that the parent commit has too, under the
// files that they are in there, and those that it has not. It consumes its input.
func (r *reader) follow(versions map[string][]version, changes []gitrepo.Change) (same, different map[string][]version) {
	touched := map[string][]version{}
	for _, c := range changes {
		if list := versions[c.Path]; list != nil {
			touched[c.Path] = list
			delete(versions, c.Path)
		}
	}
	different = map[string][]version{}
	for i, c := range changes {
		for _, v := range touched[c.Path] {
			from := i
			if !r.holds(c.Path, c.Old, v) {
				from = slices.IndexFunc(changes, func(other gitrepo.Change) bool {
					return r.mayHold(other.Path, v.Kind) && r.holds(other.Path, other.Old, v)
				})
			}
			if from < 0 {
				different[c.Path] = append(different[c.Path], v)
			} else {
				versions[changes[from].Path] = append(versions[changes[from].Path], v)
			}
		}
	}
	return versions, different
}

func (r *reader) isDocument(path string) bool {
	is, known := r.documents[path]
	if !known {
		is = ingest.IsDocument(r.Project, path)
		r.documents[path] = is
	}
	return is
}
