package gitrepo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gitFolders are those that git reads in a repository with no work tree, where a user's own may stand beside them.
var gitFolders = []string{"branches", "hooks", "info", "lfs", "logs", "modules", "objects", "refs", "worktrees"}

// CheckOutside refuses a folder for output that lies among git's own files, of whichever repository. The folder
// need not exist, and links on the way to it are followed.
func CheckOutside(dir string) error {
	at, err := resolveExisting(dir)
	if err != nil {
		return err
	}
	for below := ""; at != filepath.Dir(at); at, below = filepath.Dir(at), filepath.Base(at) {
		gitsOwn := below == "" || slices.Contains(gitFolders, strings.ToLower(below))
		if isDotGit(filepath.Base(at)) || gitsOwn && isGitDir(at) {
			return refusal("name a folder outside it", "%s lies in %s, which is git's own", dir, at)
		}
		if !isDotGit(below) && exists(filepath.Join(at, ".git")) {
			break // a work tree, wherever that lies
		}
	}
	return nil
}

// MakeOutside makes a folder for output, and those on its way, unless CheckOutside refuses it.
func MakeOutside(dir string) error {
	if err := CheckOutside(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o777)
}

// resolveExisting makes a path absolute, and follows the links in as much of it as exists.
func resolveExisting(path string) (string, error) {
	at, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	for rest := ""; ; at, rest = filepath.Dir(at), filepath.Join(filepath.Base(at), rest) {
		resolved, err := filepath.EvalSymlinks(at)
		if err == nil || at == filepath.Dir(at) {
			return filepath.Join(resolved, rest), err
		}
	}
}
