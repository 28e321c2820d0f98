package gitrepo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// maxDepth bounds the nesting of folders, and maxLinks a chain of links.
const (
	maxDepth = 256
	maxLinks = 40
)

// An entry is one line of a tree object.
type entry struct {
	name string
	mode filemode.FileMode
	id   plumbing.Hash
}

// cutEntry splits the first entry off a tree object. A walk of history passes
// over millions of entries, so it only finds the entry's end.
func cutEntry(tree []byte) (first, rest []byte) {
	end := bytes.IndexByte(tree, 0) + 1 + len(plumbing.ZeroHash)
	if end == len(plumbing.ZeroHash) || end > len(tree) {
		return tree, nil
	}
	return tree[:end], tree[end:]
}

func parseEntry(raw []byte) (entry, error) {
	head, id, _ := bytes.Cut(raw, []byte{0})
	octal, name, _ := strings.Cut(string(head), " ")
	mode, err := filemode.New(octal)
	if err != nil || len(id) != len(plumbing.ZeroHash) || name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
		return entry{}, refusal("run `git fsck`", "the commit holds a malformed entry, %q", name)
	}
	return entry{name, mode, plumbing.Hash(id)}, nil
}

// compareEntries is git's order, in which a folder's name ends in a slash.
func compareEntries(a, b entry) int {
	key := func(e entry) string {
		if e.mode == filemode.Dir {
			return e.name + "/"
		}
		return e.name
	}
	return cmp.Compare(key(a), key(b))
}

// A node is a file or folder of a commit, or of one of its submodules. The
// zero node is nothing.
type node struct {
	// mode is filemode.Submodule only for one that this clone does not hold.
	mode filemode.FileMode
	id   plumbing.Hash
	// repo holds the object, at path under the tree top.
	repo *repository
	top  plumbing.Hash
	path string
}

func (r *repository) topNode(commit plumbing.Hash) (node, error) {
	c, err := r.commit(commit)
	if err != nil {
		return node{}, err
	}
	return node{mode: filemode.Dir, id: c.TreeHash, repo: r, top: c.TreeHash}, nil
}

func (n node) isDir() bool  { return n.mode == filemode.Dir }
func (n node) isFile() bool { return n.mode.IsFile() }

// raw returns the tree object of a folder, and nothing for any other node.
func (n node) raw() ([]byte, error) {
	if !n.isDir() {
		return nil, nil
	}
	data, err := n.repo.objects.content(n.id, plumbing.TreeObject, noLimit)
	if errors.Is(err, errMissing) {
		return nil, n.repo.missing(fmt.Sprintf("the folder %q", cmp.Or(n.path, ".")))
	}
	return data, err
}

func (n node) entries() ([]entry, error) {
	tree, err := n.raw()
	var entries []entry
	for len(tree) > 0 && err == nil {
		var raw []byte
		var e entry
		raw, tree = cutEntry(tree)
		e, err = parseEntry(raw)
		entries = append(entries, e)
	}
	return entries, err
}

// child turns an entry of the folder into a node, entering a submodule.
func (n node) child(e entry) node {
	child := node{e.mode, e.id, n.repo, n.top, join(n.path, e.name)}
	if e.mode == filemode.Submodule {
		for _, module := range n.repo.submodules(n.top, child.path) {
			if top, err := module.topNode(e.id); err == nil {
				return top
			}
		}
	}
	return child
}

// find returns what lies at a path under the folder, without following links.
// It stops at an absent submodule.
func (n node) find(path string) (node, error) {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || n.mode == filemode.Submodule {
			break
		}
		entries, err := n.entries()
		if err != nil {
			return node{}, err
		}
		parent := n
		n = node{}
		for _, e := range entries {
			if e.name == name {
				n = parent.child(e)
			}
		}
	}
	return n, nil
}

// walk visits everything under the folder that is not itself a folder.
func (n node) walk(path string, visit func(path string, n node) error) error {
	if strings.Count(path, "/") >= maxDepth {
		return tooDeep(path)
	}
	entries, err := n.entries()
	if err != nil {
		return err
	}
	for _, e := range entries {
		if child := n.child(e); child.isDir() {
			err = child.walk(join(path, e.name), visit)
		} else {
			err = visit(join(path, e.name), child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func tooDeep(path string) error {
	return fileProblem(path, fmt.Sprintf("folders are nested more than %d deep", maxDepth), "flatten them")
}

func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}

// submodules returns the repositories that may hold the submodule at a path:
// the one checked out there, and those that git keeps under its name.
func (r *repository) submodules(top plumbing.Hash, path string) []*repository {
	var found []*repository
	add := func(gitDir, workTree string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.modules[gitDir] == nil && gitDir != "" && isGitDir(gitDir) {
			if module, err := openGitDir(gitDir, workTree); err == nil {
				r.modules[gitDir] = module
			}
		}
		if module := r.modules[gitDir]; module != nil {
			found = append(found, module)
		}
	}
	if r.workTree != "" {
		dir := filepath.Join(r.workTree, filepath.FromSlash(path))
		gitDir, _ := gitDirOf(dir)
		add(gitDir, dir)
	}
	entries, _ := node{mode: filemode.Dir, id: top, repo: r}.entries()
	for _, e := range entries {
		if e.name != ".gitmodules" {
			continue
		}
		data, _ := r.objects.content(e.id, plumbing.BlobObject, 1<<20)
		for _, module := range parseConfig(data).Section("submodule").Subsections {
			if module.Option("path") == path && filepath.IsLocal(module.Name) {
				add(filepath.Join(r.gitDir, "modules", module.Name), "")
				add(filepath.Join(r.commonDir, "modules", module.Name), "")
			}
		}
	}
	return found
}
