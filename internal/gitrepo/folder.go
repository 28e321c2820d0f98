package gitrepo

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/dossier/dossier/internal/source"
)

// Folder returns the files under a work tree or a plain folder: all but .git,
// those that git ignores too. What a sparse checkout leaves out is read from
// HEAD, and so is the whole of a bare repository. A link to a file reads as
// that file, and a link to a folder is not entered. See also Hidden.
func Folder(dir string) (source.Tree, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	// The files on disk can be read whatever is wrong with the repository.
	r, _ := Open(dir)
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
	f, err := os.Open(file)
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
	if !r.enabled("core", "sparseCheckout") {
		return nil
	}
	head, err := r.Resolve("HEAD")
	if errors.Is(err, ErrUnknownRevision) {
		return nil
	} else if err != nil {
		return err
	}
	top, project, err := r.projectNode(head)
	if err != nil && !project.isDir() && top.isDir() {
		return nil // a project that is not committed yet
	} else if err != nil {
		return err
	}
	staged := r.readIndex()
	return project.walk("", func(name string, n node) error {
		if t.readers[name] == nil && staged.leavesOut(join(r.prefix, name)) {
			t.add(name, n, top, r.prefix)
		}
		return nil
	})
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

// staging is the index by path. A sparse index names whole folders, with a
// closing slash.
type staging map[string]*index.Entry

// readIndex returns what it can: go-git refuses the extensions of a sparse or
// split index, but only after it has read the entries.
func (r *repository) readIndex() staging {
	entries := staging{}
	file, err := os.Open(filepath.Join(r.gitDir, "index"))
	if err != nil {
		return entries
	}
	defer file.Close()
	var decoded index.Index
	_ = index.NewDecoder(bufio.NewReader(file)).Decode(&decoded)
	for _, e := range decoded.Entries {
		entries[strings.TrimSuffix(e.Name, "/")] = e
	}
	return entries
}

// leavesOut reports whether a sparse checkout keeps a path off the disk.
func (s staging) leavesOut(name string) bool {
	for at := name; at != "."; at = path.Dir(at) {
		if e := s[at]; e != nil {
			return e.SkipWorktree && (at == name || e.Mode == filemode.Dir || e.Mode == filemode.Submodule)
		}
	}
	return false
}
