package gitrepo

// @relation(TOR-READ-20, scope=file)

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/source"
)

// A tree is the files of a commit or a folder.
type tree struct {
	paths   []string
	readers map[string]func() ([]byte, error)
	// closed maps each folder whose files cannot be listed to the reason.
	closed map[string]diag.Problem
	// lent names a file that can be read and is not among the paths.
	lent string
}

func newTree() *tree {
	return &tree{readers: map[string]func() ([]byte, error){}, closed: map[string]diag.Problem{}}
}

func (t *tree) sorted() *tree {
	t.paths = slices.Sorted(maps.Keys(t.readers))
	return t
}

func (t *tree) Paths() []string { return t.paths }

func (t *tree) Read(name string) ([]byte, error) {
	name = path.Clean(name)
	if read, ok := t.readers[name]; ok {
		return read()
	}
	for dir := name; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if problem, ok := t.closed[dir]; ok {
			return nil, problem
		}
	}
	return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
}

// Hidden reports the folders in which a glob might match files that Paths
// cannot list: submodules that are not in this clone, and folders that may not
// be read. Whoever expands a glob over a tree from Folder or Repo.Tree must
// call it, or those files drop out unnoticed.
func Hidden(files source.Tree, glob string) error {
	t, ok := files.(*tree)
	if !ok {
		return nil
	}
	var problems diag.List
	for dir, problem := range t.closed {
		if reaches(path.Clean(glob), dir) {
			problems = append(problems, problem)
		}
	}
	return problems.Err()
}

// reaches reports whether a glob can match a path under dir: whether the part
// before one of its slashes matches dir.
func reaches(glob, dir string) bool {
	if open := strings.IndexByte(glob, '{'); open >= 0 {
		if choices, rest, ok := strings.Cut(glob[open+1:], "}"); ok {
			return slices.ContainsFunc(strings.Split(choices, ","), func(choice string) bool {
				return reaches(glob[:open]+choice+rest, dir)
			})
		}
	}
	for i, c := range glob {
		if c == '/' && doublestar.MatchUnvalidated(glob[:i], dir) {
			return true
		}
	}
	return strings.HasSuffix(glob, "**") && doublestar.MatchUnvalidated(glob, dir)
}

// Tree returns the project's files in a commit, with those of its submodules.
// A link to a file reads as that file, and a link to a folder is not entered.
// See also Hidden.
func (r *Repo) Tree(c Commit) (source.Tree, error) {
	top, project, err := r.projectNode(c)
	if err != nil {
		return nil, err
	}
	t := newTree()
	err = project.walk("", func(name string, n node) error {
		t.add(name, n, top, join(r.prefix, name))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t.sorted(), nil
}

// add lists a node under a name. Full is its path under top, from which a link is followed.
func (t *tree) add(name string, n, top node, full string) {
	var err error
	if n.mode == filemode.Symlink {
		n, err = top.follow(full, name)
	}
	switch {
	case err != nil:
		t.readers[name] = func() ([]byte, error) { return nil, err }
	case n.mode == filemode.Submodule:
		t.closed[name] = absentSubmodule(name)
	case n.isFile():
		t.readers[name] = Blob{n.repo, n.id, name}.Read
	}
}

func (r *Repo) projectNode(c Commit) (top, project node, err error) {
	if top, err = r.topNode(plumbing.NewHash(c.Hash)); err != nil {
		return top, project, fmt.Errorf("commit %s: %w", c.Hash, err)
	}
	if project, err = top.find(r.prefix); err == nil && !project.isDir() {
		err = refusal("commit the project, or name a commit that holds it", "commit %.12s has no folder %s", c.Hash, r.prefix)
	}
	return top, project, err
}

// follow resolves every link in a path under the top of a commit.
func (n node) follow(full, name string) (node, error) {
	done, rest := "", strings.Split(full, "/")
	at, links := n, 0
	for len(rest) > 0 {
		next := path.Join(done, rest[0])
		rest = rest[1:]
		switch next {
		case "..":
			return node{}, linkLeaves(name)
		case ".":
			next = ""
		}
		var err error
		if at, err = n.find(next); err != nil || at.mode == filemode.Submodule {
			return at, err
		}
		if at.mode == filemode.Empty || links > maxLinks {
			return node{}, danglingLink(name)
		}
		if at.mode != filemode.Symlink {
			done = next
			continue
		}
		target, err := Blob{at.repo, at.id, name}.Read()
		if err != nil {
			return node{}, err
		} else if path.IsAbs(string(target)) {
			return node{}, linkLeaves(name)
		}
		rest = append(strings.Split(string(target), "/"), rest...)
		links++
	}
	return at, nil
}

// A Blob is one version of a file. The zero Blob stands for no file.
type Blob struct {
	repo *repository
	id   plumbing.Hash
	path string
}

// Exists reports whether there is such a file.
func (b Blob) Exists() bool { return b.repo != nil }

// Hash is git's name for the content, and "" for the zero Blob.
func (b Blob) Hash() string {
	if !b.Exists() {
		return ""
	}
	return b.id.String()
}

// Read returns the content. One that is too large, left out of a partial
// clone or kept in Git LFS gives a diag.Problem.
func (b Blob) Read() ([]byte, error) {
	if !b.Exists() {
		return nil, fs.ErrNotExist
	}
	data, err := b.raw(source.MaxFileSize)
	if isLFSPointer(data) {
		return nil, fileProblem(b.path, "the commit holds a Git LFS pointer in place of this file",
			"take the file out of LFS with `git lfs untrack` and `git add --renormalize`, and commit")
	}
	if err := CheckLines(b.path, data); err != nil {
		return nil, err
	}
	return data, err
}

func (b Blob) raw(limit int64) ([]byte, error) {
	data, err := b.repo.objects.content(b.id, plumbing.BlobObject, limit)
	if errors.Is(err, errTooLarge) {
		return nil, tooLarge(b.path)
	} else if errors.Is(err, errMissing) {
		err = b.repo.missing("the content of this file")
	}
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		problem.File = b.path
		return nil, problem
	}
	return data, err
}

// @implements TOR-INPUT-3
func isLFSPointer(data []byte) bool {
	return len(data) < 1024 && bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) && bytes.Contains(data, []byte("\noid sha256:"))
}

// missing explains an object that a commit names and the repository lacks.
func (r *repository) missing(what string) diag.Problem {
	packs, _ := r.objects.findPacks()
	if slices.ContainsFunc(packs, func(p *pack) bool { return exists(p.path + ".promisor") }) {
		return refusal("fetch it with `git fetch --refetch --no-filter`, or clone without --filter", "%s was left out of this partial clone", what)
	}
	for _, line := range lines(filepath.Join(r.objects.dirs[0], "info", "alternates")) {
		if !exists(relativeTo(r.objects.dirs[0], line)) {
			return refusal("put it back, or clone without --shared", "%s is missing, because this clone borrows from %s, which is gone", what, line)
		}
	}
	return refusal("run `git fsck`, and fetch or clone again", "%s is missing from the repository", what)
}

func tooLarge(name string) error {
	return fileProblem(name, fmt.Sprintf("the file is larger than %d MiB", source.MaxFileSize>>20), "split it")
}

func absentSubmodule(name string) diag.Problem {
	return fileProblem(name, "this clone does not hold the files of the submodule", "run `git submodule update --init --recursive`, or narrow the globs that reach into it")
}

func danglingLink(name string) error {
	return fileProblem(name, "the symbolic link leads to no file", "mend or remove the link")
}

func linkLeaves(name string) diag.Problem {
	return fileProblem(name, "the symbolic link leads out of the repository, so the commit does not hold the file", "commit the file itself")
}
