package gitrepo

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/dossier/dossier/model/source"
)

// Folder returns the files under a work tree or a plain folder: all but .git,
// those that git ignores too. What a sparse checkout leaves out is read from
// git, and so is the whole of a bare repository. A link to a file reads as
// that file, and a link to a folder is not entered. See also Hidden.
func Folder(dir string) (source.Tree, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	// The files on disk can be read whatever is wrong with the repository, if they are all there.
	r, err := Open(dir)
	if _, incomplete := errors.AsType[unreadableSparse](err); incomplete {
		return nil, err
	}
	if r != nil && r.Bare() {
		head, err := r.Resolve("HEAD")
		if err != nil {
			return nil, err
		}
		return r.Tree(head)
	}
	t := newTree()
	if err := t.list(dir, ""); err != nil {
		return nil, err
	}
	if r != nil {
		if err := r.addNotCheckedOut(t, dir); err != nil {
			return nil, err
		}
	}
	return t.sorted(), nil
}

func (t *tree) list(dir, prefix string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name, file := join(prefix, entry.Name()), filepath.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git":
		case entry.IsDir():
			if err := t.list(file, name); err != nil && !absent(err) {
				t.closed[name] = fileProblem(name, "the folder cannot be read: "+cause(err), "change its permissions, or narrow the globs that reach into it")
			}
		case entry.Type().IsRegular() || !isDir(file):
			t.readers[name] = func() ([]byte, error) { return readFile(file, name) }
		}
	}
	return err
}

func readFile(file, name string) ([]byte, error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		if _, notLink := os.Readlink(file); notLink == nil {
			return nil, danglingLink(name)
		} else if absent(err) {
			return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
		}
		return nil, unreadable(name, err)
	case !info.Mode().IsRegular():
		return nil, fileProblem(name, "this is a pipe, socket or device, not a file", "narrow the glob that matches it")
	case info.Size() > source.MaxFileSize:
		return nil, tooLarge(name)
	}
	// The flag means nothing to a regular file, but without it Go sets and clears it, in four more system calls.
	f, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer f.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(f, source.MaxFileSize+1)); err != nil {
		return nil, unreadable(name, err)
	}
	if data.Len() > source.MaxFileSize {
		return nil, tooLarge(name)
	} else if isLFSPointer(data.Bytes()) {
		return nil, fileProblem(name, "this is a Git LFS pointer, not the file itself", "run `git lfs pull`")
	}
	if err := CheckLines(name, data.Bytes()); err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

func unreadable(name string, err error) error {
	return fileProblem(name, "the file cannot be read: "+cause(err), "check its permissions")
}

// cause drops the absolute path from an error of the file system.
func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return err.Error()
}

// addNotCheckedOut accounts for what belongs to the project and is not on
// disk: submodules that were never initialised, and the rest of a sparse
// checkout.
func (r *Repo) addNotCheckedOut(t *tree, dir string) error {
	t.closeEmptySubmodules(r.workTree, dir)
	return r.addLeftOut(t, func(full string) (string, bool) { return strings.CutPrefix(full, join(r.prefix, "")) })
}

// addLeftOut adds the files that the index holds, and that git does not expect on
// disk. Its submodules have indexes of their own. inProject turns a path from the
// repository's top into one of the tree, if it is in the project.
func (r *repository) addLeftOut(t *tree, inProject func(full string) (string, bool)) error {
	index, err := r.readIndex()
	if err != nil {
		return err
	}
	head := sync.OnceValue(func() (top node) {
		if c, err := (&Repo{r, ""}).Resolve("HEAD"); err == nil {
			top, _ = r.topNode(plumbing.NewHash(c.Hash)) // without it, only links cannot be read
		}
		return top
	})
	add := func(full string, n node) error {
		if name, inside := inProject(full); inside && t.readers[name] == nil {
			t.add(name, n, head(), full)
		}
		return nil
	}
	for _, full := range slices.Sorted(maps.Keys(index)) {
		e := index[full]
		_, inside := inProject(full)
		dir := ""
		if e.mode == filemode.Submodule {
			dir = filepath.Join(r.workTree, filepath.FromSlash(full))
		}
		switch {
		case !inside || !fs.ValidPath(full):
		case dir != "" && exists(filepath.Join(dir, ".git")):
			inModule := func(below string) (string, bool) { return inProject(join(full, below)) }
			err = r.addLeftOutOfModule(t, dir, inModule)
		case e.unwatched:
			parent := node{repo: r, top: head().top}
			n := parent.child(entry{full, e.mode, e.id})
			if n.isDir() {
				err = n.walk(full, add)
			} else {
				err = add(full, n)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *repository) addLeftOutOfModule(t *tree, dir string, inProject func(full string) (string, bool)) error {
	module, err := Open(dir)
	if _, incomplete := errors.AsType[unreadableSparse](err); incomplete {
		return err
	}
	if err != nil || module.prefix != "" || len(module.workTree) <= len(r.workTree) {
		return nil // its files on disk are all that is known of it
	}
	return module.addLeftOut(t, inProject)
}

func (t *tree) closeEmptySubmodules(workTree, project string) {
	data, _ := os.ReadFile(filepath.Join(workTree, ".gitmodules"))
	for _, module := range parseConfig(data).Section("submodule").Subsections {
		dir := filepath.Join(workTree, filepath.FromSlash(module.Option("path")))
		name, err := filepath.Rel(project, dir)
		if err != nil || !filepath.IsLocal(name) || len(dir) <= len(workTree) {
			continue
		}
		if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
			t.closed[filepath.ToSlash(name)] = absentSubmodule(filepath.ToSlash(name))
		} else {
			t.closeEmptySubmodules(dir, project)
		}
	}
}
