package gitrepo

// @relation(TOR-VERDICT-15, scope=file)

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/dossier/dossier/model/diag"
)

// Export writes the whole of a commit into dir, which must be new or empty,
// with its modes, links and submodules, and returns the project's folder in
// it. As in a plain clone, an absent submodule is an empty folder and a file
// in Git LFS is its pointer. Line ends are as committed.
func (r *Repo) Export(ctx context.Context, c Commit, dir string) (projectDir string, err error) {
	top, _, err := r.projectNode(c)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	var problems diag.List
	made := "."
	err = top.walk("", func(name string, n node) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if slices.ContainsFunc(strings.Split(name, "/"), isDotGit) {
			problems.Add(diag.Position{File: name}, "the commit holds a path that git itself refuses to check out", "remove it")
			return nil
		}
		if n.mode == filemode.Submodule {
			return root.MkdirAll(name, 0o777)
		}
		if parent := path.Dir(name); parent != made {
			if err := root.MkdirAll(parent, 0o777); err != nil {
				return err
			}
			made = parent
		}
		data, err := Blob{n.repo, n.id, name}.raw(noLimit)
		if err != nil {
			problems.Take(diag.Position{File: name}, err)
			return nil
		}
		return exportFile(root, name, n.mode, data)
	})
	if err == nil {
		err = problems.Err()
	}
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, filepath.FromSlash(r.prefix)), nil
}

func exportFile(root *os.Root, name string, mode filemode.FileMode, data []byte) error {
	permissions := os.FileMode(0o666)
	switch mode {
	case filemode.Symlink:
		return root.Symlink(string(data), name)
	case filemode.Executable:
		permissions = 0o777
	}
	// Exclusive, so that two names that differ only in case cannot become one file.
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// isDotGit reports whether some file system takes the name for .git.
func isDotGit(name string) bool {
	name = strings.ToLower(strings.TrimRight(name, ". "))
	return name == ".git" || name == "git~1"
}
