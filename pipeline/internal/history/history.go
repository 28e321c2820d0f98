// Package history finds the links whose parent has been reworded since the child
// was written.
//
// For each link it finds, as git blame would for a line, the commit in which the
// child took its present form, and compares the parent's wording in that commit
// with today's. So a move changes nothing, nor does a rewording that was undone,
// and a child written on a branch that had not seen the rewording is found.
package history

// @relation(TOR-TRACE-12, scope=file)

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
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
	// Entry is no child, but the row or attribute that links a function from outside the code.
	Entry
)

// childKinds gives the kinds as the rules know them.
var childKinds = [...]rules.ChildKind{
	Requirement:  rules.ChildRequirement,
	Function:     rules.ChildFunction,
	TestFunction: rules.ChildTest,
	TestFile:     rules.ChildTest,
}

// A version is one form of a child, with a parent that it names.
type version struct {
	Kind         Kind
	Name, Digest string
	Parent       string
}

// An origin is where a version comes from, and how its parent was worded there.
type origin struct{ Commit, Seen string }

// A survey is what is known of one commit. Only a link to a requirement that has
// had another wording can be out of date, which spares reading the history of
// most code.
type survey struct {
	Reworded map[string]bool
	// Origins holds the commit's links to those of them that exist.
	Origins map[version]origin
	Notes   []string
}

// RewordedLinks finds the links that are out of date, and says what was not checked.
func (q Query) RewordedLinks(ctx context.Context) (links []rules.RewordedLink, notes []string, err error) {
	if len(q.Commit.Parents) == 0 && len(q.Uncommitted) == 0 {
		return nil, nil, nil
	}
	r, err := newReader(q)
	if err != nil {
		return nil, nil, err
	}
	kept := openCache(q)
	s := kept.surveys[q.Commit.Hash]
	if s == nil || len(r.dirty) > 0 {
		s, err = r.survey(ctx, kept.surveys)
		if err != nil {
			return nil, nil, err
		}
		// A survey follows the links that the project has, so it is whole only if
		// those are the commit's. One that lacked objects may do better after a fetch.
		if len(r.dirty) == 0 && !r.incomplete {
			kept.save(q.Commit.Hash, s)
		}
	}
	stale := func(v version) (from origin, is bool) {
		from, parent := s.Origins[v], q.Graph.Requirement(v.Parent)
		return from, from.Seen != "" && parent != nil && from.Seen != r.digest(parent)
	}
	doubted := map[string]bool{}
	for v := range s.Origins {
		if _, is := stale(v); is {
			doubted[v.Parent] = true
		}
	}
	for _, l := range r.linksTo(doubted) {
		from, is := stale(l.version)
		if is && l.entry != nil {
			// A link that was made after the rewording is as fresh as a new tag.
			_, is = stale(l.entry.version)
		}
		// The declarations of a file are one child.
		repeated := l.Name == project.FileLevelName && len(links) > 0 &&
			links[len(links)-1].Child == l.subject && links[len(links)-1].Parent.ID == l.Parent
		if is && !repeated {
			links = append(links, rules.RewordedLink{
				Kind: childKinds[l.Kind], Child: l.subject, Position: l.Position,
				Parent: q.Graph.Requirement(l.Parent), Commit: from.Commit,
			})
		}
	}
	return links, s.Notes, nil
}

// A step is a commit with, for each of its parents, what differs from it.
type step struct {
	hash    string
	parents []string
	changes [][]gitrepo.Change
}

// survey walks history back from the commit until all its lines meet in a commit
// that has been surveyed before. Past that it goes only as far as it must for the
// links that were not followed then.
func (r *reader) survey(ctx context.Context, known map[string]*survey) (*survey, error) {
	s := &survey{Reworded: map[string]bool{}, Origins: map[version]origin{}}
	var steps []step
	var b *blame
	open := map[string]bool{r.Commit.Hash: true}
	for c, err := range r.Repo.History(ctx, gitrepo.Walk{From: r.Commit, Keep: r.matters}) {
		if err != nil {
			return nil, err
		}
		next := r.step(c, s)
		delete(open, c.Hash)
		if b == nil && len(open) == 0 && known[c.Hash] != nil {
			base := known[c.Hash]
			maps.Copy(s.Reworded, base.Reworded)
			b, err = r.blame(ctx, steps, s)
			if err != nil {
				return nil, err
			}
			b.adopt(c.Hash, base)
		}
		if b == nil {
			for _, parent := range next.parents {
				open[parent] = true
			}
			steps = append(steps, next)
			continue
		}
		b.pass(next)
		if len(b.frontiers) == 0 {
			break
		}
	}
	if b == nil {
		if _, err := r.blame(ctx, steps, s); err != nil {
			return nil, err
		}
	}
	for path := range r.unreadable {
		s.Notes = append(s.Notes,
			"Some earlier version of "+path+" could not be read in full, so a rewording in it may be missed.")
	}
	slices.Sort(s.Notes)
	s.Notes = slices.Compact(s.Notes)
	return s, nil
}

// step also notes in the survey what the clone lacks.
//
// @implements TOR-TRACE-14
func (r *reader) step(c gitrepo.Step, s *survey) step {
	next := step{hash: c.Hash}
	if c.Cut {
		s.Notes = append(s.Notes, fmt.Sprintf(`This clone is shallow, so links are not checked against`+
			` rewordings in or before commit %.12s; run "git fetch --unshallow".`, c.Hash))
	} else if len(c.Parents) > 0 {
		next.parents = c.Parents
		next.changes = append([][]gitrepo.Change{c.Changes}, c.Merged...)
	}
	for _, path := range c.Unseen {
		r.incomplete = true
		s.Notes = append(s.Notes, "This clone lacks some history of the submodule "+path+
			", so links are not checked against rewordings in it.")
	}
	return next
}

func (r *reader) isDocument(path string) bool {
	is, known := r.documents[path]
	if !known {
		is = ingest.IsDocument(r.Project, path)
		r.documents[path] = is
	}
	return is
}
