package gitrepo

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// sharing is the setting core.sharedRepository. With the zero value the umask alone decides.
type sharing struct {
	grant fs.FileMode
	// exact says that the grant takes the place of what the umask allows, and is not added to it.
	exact bool
}

func sharingOf(setting string) sharing {
	switch strings.ToLower(setting) {
	case "group", "true", "yes", "on", "1":
		return sharing{grant: 0o660}
	case "all", "world", "everybody", "2":
		return sharing{grant: 0o664}
	}
	mode, err := strconv.ParseUint(setting, 8, 12)
	if err != nil || mode&0o600 != 0o600 {
		return sharing{}
	}
	return sharing{grant: fs.FileMode(mode) & 0o666, exact: true}
}

// mode is what git makes of the mode of a new file or folder.
func (s sharing) mode(made fs.FileMode) fs.FileMode {
	mode := s.grant
	if made&0o200 == 0 {
		mode &^= 0o222
	}
	if !s.exact {
		mode |= made.Perm()
	}
	if made.IsDir() {
		mode |= mode & 0o444 >> 2
	}
	if made.IsDir() && mode&0o060 != 0 {
		mode |= fs.ModeSetgid
	}
	return mode
}

// apply gives a path its shared mode. That fails only for another member's file, which has the mode already, and
// on a file system that has no modes.
func (s sharing) apply(path string) {
	if s.grant == 0 {
		return
	}
	info, err := os.Stat(path)
	if err == nil {
		_ = os.Chmod(path, s.mode(info.Mode()))
	}
}

// mkdirAll is os.MkdirAll, and shares each folder that it makes.
func (s sharing) mkdirAll(dir string) error {
	if isDir(dir) {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := s.mkdirAll(parent); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	s.apply(dir)
	return nil
}

// create opens a file to write, and shares it and the folders that it needs.
func (s sharing) create(path string, flags int, mode fs.FileMode) (*os.File, error) {
	if err := s.mkdirAll(filepath.Dir(path)); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, mode)
	if err == nil {
		s.apply(path)
	}
	return file, err
}

// WriteCache replaces a file under Repo.GitDir, whole or not at all, for all who share the repository.
func WriteCache(r *Repo, path string, data []byte) error {
	if r.leavesCache {
		return nil
	}
	file, err := r.objects.sharing.create(filepath.Join(filepath.Dir(path), "new-"+rand.Text()), os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// LeaveCache is for a reader that takes what others have cached, and must write nothing.
func LeaveCache(r *Repo) { r.leavesCache = true }
