package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// A Walk says which history to read.
type Walk struct {
	// From is the newest commit.
	From Commit
	// FirstParent follows only the first parent of a merge. The steps then form
	// one line, in which a merge brings all the changes of its side at once.
	FirstParent bool
	// Keep, if set, picks the paths whose changes are wanted.
	Keep func(path string) bool
}

// A Step is one commit of a history, with what it did to the project.
type Step struct {
	Commit
	// Changes are against the first parent, sorted by path. A first commit adds
	// every file. A renamed file is one removed and one added.
	Changes []Change
	// Merged holds the changes against each further parent of a merge, unless the
	// walk is FirstParent.
	Merged [][]Change
	// Cut says that a shallow clone lacks this commit's parents. Changes then
	// adds every file, though the files may be much older than the commit.
	Cut bool
	// Unseen lists the submodules that changed, and of which this clone lacks the
	// old or the new commit. Their files are not among the changes.
	Unseen []string
}

// A Change is a file whose content differs between two commits. Old does not
// exist for an added file, nor New for a removed one.
type Change struct {
	Path     string
	Old, New Blob
}

// History yields every commit that leads to walk.From, each before its
// parents, whatever their clocks said. It reads only the folders that differ,
// and no file. An error ends it.
func (r *Repo) History(ctx context.Context, walk Walk) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		from := plumbing.NewHash(walk.From.Hash)
		graph, err := r.ancestors(ctx, from, walk.FirstParent)
		if err != nil {
			yield(Step{}, err)
			return
		}
		tags, _ := r.tagsByCommit()
		for ready := []*vertex{graph[from]}; len(ready) > 0; {
			v := ready[len(ready)-1]
			ready = ready[:len(ready)-1]
			step, err := r.step(v, walk.Keep)
			step.Commit = describe(v.commit, tags)
			if err == nil {
				err = ctx.Err()
			}
			if !yield(step, err) || err != nil {
				return
			}
			for _, parent := range v.parents {
				if parent.children--; parent.children == 0 {
					ready = append(ready, parent)
				}
			}
		}
	}
}

type vertex struct {
	commit   *object.Commit
	parents  []*vertex
	children int // those not yet yielded
	cut      bool
}

func (r *repository) ancestors(ctx context.Context, from plumbing.Hash, firstParent bool) (map[plumbing.Hash]*vertex, error) {
	shallow := map[plumbing.Hash]bool{}
	for _, line := range r.shallowCommits() {
		shallow[plumbing.NewHash(line)] = true
	}
	graph := map[plumbing.Hash]*vertex{from: {}}
	for queue := []plumbing.Hash{from}; len(queue) > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c, err := r.commit(queue[0])
		if errors.Is(err, errMissing) {
			return nil, r.missing("commit " + queue[0].String())
		} else if err != nil {
			return nil, err
		}
		v, parents := graph[queue[0]], c.ParentHashes
		v.commit = c
		if v.cut = shallow[c.Hash] && len(parents) > 0; v.cut {
			continue
		} else if firstParent {
			parents = parents[:min(1, len(parents))]
		}
		for _, id := range parents {
			if graph[id] == nil {
				graph[id] = &vertex{}
				queue = append(queue, id)
			}
			graph[id].children++
			v.parents = append(v.parents, graph[id])
		}
	}
	return graph, nil
}

func (r *Repo) step(v *vertex, keep func(string) bool) (Step, error) {
	project := func(v *vertex) (node, error) {
		return node{mode: filemode.Dir, id: v.commit.TreeHash, repo: r.repository, top: v.commit.TreeHash}.find(r.prefix)
	}
	step := Step{Cut: v.cut}
	after, err := project(v)
	for i := 0; i < max(1, len(v.parents)) && err == nil; i++ {
		var before node
		if len(v.parents) > 0 {
			if before, err = project(v.parents[i]); err != nil {
				break
			}
		}
		d := difference{keep: keep}
		err = d.compare("", before, after)
		slices.SortFunc(d.changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
		if i == 0 {
			step.Changes, step.Unseen = d.changes, d.unseen
		} else {
			step.Merged = append(step.Merged, d.changes)
		}
	}
	return step, err
}

type difference struct {
	keep    func(string) bool
	changes []Change
	unseen  []string
}

func (d *difference) compare(path string, before, after node) error {
	switch {
	case before.id == after.id:
		return nil
	case before.mode == filemode.Submodule || after.mode == filemode.Submodule:
		d.unseen = append(d.unseen, path)
		return nil
	case strings.Count(path, "/") >= maxDepth:
		return tooDeep(path)
	}
	if (before.isFile() || after.isFile()) && path != "" && (d.keep == nil || d.keep(path)) {
		d.changes = append(d.changes, Change{path, before.blob(path), after.blob(path)})
	}
	oldTree, err := before.raw()
	if err != nil {
		return err
	}
	newTree, err := after.raw()
	for err == nil && len(oldTree)+len(newTree) > 0 {
		oldRaw, oldRest := cutEntry(oldTree)
		newRaw, newRest := cutEntry(newTree)
		if bytes.Equal(oldRaw, newRaw) {
			oldTree, newTree = oldRest, newRest
			continue
		}
		oldEntry, oldErr := parseEntry(oldRaw)
		newEntry, newErr := parseEntry(newRaw)
		switch order := compareEntries(oldEntry, newEntry); {
		case oldErr != nil && len(oldRaw) > 0:
			err = oldErr
		case newErr != nil && len(newRaw) > 0:
			err = newErr
		case len(newRaw) == 0 || len(oldRaw) > 0 && order < 0:
			oldTree, err = oldRest, d.compare(join(path, oldEntry.name), before.child(oldEntry), node{})
		case len(oldRaw) == 0 || order > 0:
			newTree, err = newRest, d.compare(join(path, newEntry.name), node{}, after.child(newEntry))
		default:
			oldTree, newTree = oldRest, newRest
			err = d.compare(join(path, oldEntry.name), before.child(oldEntry), after.child(newEntry))
		}
	}
	return err
}

func (n node) blob(path string) Blob {
	if !n.isFile() {
		return Blob{}
	}
	return Blob{n.repo, n.id, path}
}
