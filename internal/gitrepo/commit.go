package gitrepo

// @relation(TOR-READ-20, scope=file)

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// ErrUnknownRevision is what Resolve and Branch return for a name that stands
// for nothing.
var ErrUnknownRevision = errors.New("no such commit, tag or branch")

// A Commit is one commit of a repository.
type Commit struct {
	Hash string
	// Tags are the names of the tags on the commit, sorted.
	Tags []string
	// Time is when it was committed, in UTC.
	Time time.Time
	// Author is the author's name, and Subject the message's first line.
	Author, Subject string
	// Parents are hashes. A shallow clone may not hold these commits.
	Parents []string
}

var (
	abbreviation = lazy.Regexp(`^(?:.+-\d+-g)?([0-9a-fA-F]{4,40})$`)
	ancestry     = lazy.Regexp(`^(?:\^\{(?:commit)?\}|([~^])(\d{0,9}))`)
)

// Resolve finds a commit as git does: by HEAD, a tag, a branch, a remote's
// branch or a hash of at least four digits, followed by any of ~N and ^N.
//
// @implements TOR-INPUT-8
func (r *Repo) Resolve(rev string) (Commit, error) {
	c, err := ResolveUntagged(r, rev)
	if err != nil {
		return c, err
	}
	tags, err := r.tagsByCommit()
	c.Tags = tags[plumbing.NewHash(c.Hash)]
	return c, err
}

// ResolveUntagged is Resolve without the Tags, to find which it must read every tag of the repository.
func ResolveUntagged(r *Repo, rev string) (Commit, error) {
	end := strings.IndexAny(rev+"~", "~^")
	id, err := r.named(rev[:end])
	if err != nil {
		return Commit{}, err
	}
	c, err := r.commit(id)
	for rest := rev[end:]; rest != "" && err == nil; {
		match := ancestry.FindStringSubmatch(rest)
		if match == nil {
			return Commit{}, unknownRevision(rev, "name a tag, a branch or a hash, with ~N or ^N if need be")
		}
		rest = rest[len(match[0]):]
		steps, parent := 1, 1
		if match[2] != "" {
			steps, _ = strconv.Atoi(match[2])
		}
		if match[1] == "" || steps == 0 {
			continue
		} else if match[1] == "^" {
			steps, parent = 1, steps
		}
		for ; steps > 0 && err == nil; steps-- {
			if parent > len(c.ParentHashes) {
				return Commit{}, unknownRevision(rev, "the history does not go back that far")
			}
			c, err = r.commit(c.ParentHashes[parent-1])
		}
	}
	if errors.Is(err, errMissing) {
		return Commit{}, unknownRevision(rev, r.fetchRemedy())
	} else if err != nil {
		return Commit{}, err
	}
	return describe(c, nil), nil
}

// Branch returns the tip of a branch. Where there is no local branch of that
// name, as in a fresh clone, a remote's copy serves.
func (r *Repo) Branch(name string) (Commit, error) {
	id, err := r.ref(headsPrefix + name)
	if err == nil && id.IsZero() {
		id, err = r.fetchedBranch(name)
	}
	if err != nil {
		return Commit{}, err
	} else if id.IsZero() {
		return Commit{}, unknownRevision(name, fmt.Sprintf("if a remote has it, run `git fetch origin %s:%[1]s`", name))
	}
	return r.Resolve(id.String())
}

// @implements TOR-INPUT-8
func unknownRevision(rev, remedy string) error {
	return fmt.Errorf("%q: %w; %s", rev, ErrUnknownRevision, remedy)
}

// Shallow reports whether the clone lacks the older part of its history.
func (r *repository) Shallow() bool { return len(r.shallowCommits()) > 0 }

func (r *repository) shallowCommits() []string { return lines(filepath.Join(r.commonDir, "shallow")) }

func (r *repository) fetchRemedy() string {
	if r.Shallow() {
		return "this clone is shallow: run `git fetch --unshallow --tags`"
	}
	return "check the name, or run `git fetch --tags`"
}

func (r *repository) named(name string) (plumbing.Hash, error) {
	if name == "@" {
		name = "HEAD"
	}
	if len(name) == 40 && plumbing.IsHash(name) {
		return plumbing.NewHash(name), nil
	}
	for _, rule := range plumbing.RefRevParseRules {
		if id, err := r.ref(fmt.Sprintf(rule, name)); err != nil || !id.IsZero() {
			return id, err
		}
	}
	if name == "HEAD" {
		return plumbing.ZeroHash, unknownRevision(name, "the current branch has no commit yet: commit the project first")
	}
	if match := abbreviation.FindStringSubmatch(name); match != nil {
		ids, err := r.objects.startingWith(strings.ToLower(match[1]))
		if err != nil {
			return plumbing.ZeroHash, err
		}
		ids = slices.DeleteFunc(ids, func(id plumbing.Hash) bool { _, err := r.commit(id); return err != nil })
		if len(ids) == 1 {
			return ids[0], nil
		} else if len(ids) > 1 {
			return plumbing.ZeroHash, refusal("give more digits", "%d commits start with %s", len(ids), match[1])
		}
	}
	tags, _ := r.refsUnder(tagsPrefix)
	return plumbing.ZeroHash, unknownRevision(name, diag.Suggest(name, maps.Keys(tags), r.fetchRemedy()))
}

// commit reads a commit, through any annotated tags.
func (r *repository) commit(id plumbing.Hash) (*object.Commit, error) {
	for {
		encoded, err := r.objects.object(id, noLimit)
		if err != nil {
			return nil, err
		}
		switch encoded.Type() {
		case plumbing.CommitObject:
			return object.DecodeCommit(nil, encoded)
		case plumbing.TagObject:
			tag, err := object.DecodeTag(nil, encoded)
			if err != nil {
				return nil, err
			}
			id = tag.Target
		default:
			return nil, refusal("name a commit", "%s is a %s, not a commit", id, encoded.Type())
		}
	}
}

func (r *repository) tagsByCommit() (map[plumbing.Hash][]string, error) {
	refs, err := r.refsUnder(tagsPrefix)
	tags := map[plumbing.Hash][]string{}
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if c, err := r.commit(refs[name]); err == nil {
			tags[c.Hash] = append(tags[c.Hash], name)
		}
	}
	return tags, err
}

func describe(c *object.Commit, tags map[plumbing.Hash][]string) Commit {
	subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	commit := Commit{Hash: c.Hash.String(), Tags: tags[c.Hash], Time: c.Committer.When.UTC(), Author: c.Author.Name, Subject: strings.TrimSpace(subject)}
	for _, parent := range c.ParentHashes {
		commit.Parents = append(commit.Parents, parent.String())
	}
	return commit
}
