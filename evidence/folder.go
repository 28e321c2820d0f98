package evidence

// @relation(TOR-SIGN-11, scope=file)

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dossier/dossier/evidence/internal/swap"
	"github.com/dossier/dossier/internal/gitrepo"
)

// ErrSignedOff is in the error of a write that would lose a sign-off.
var ErrSignedOff = errors.New("has been signed off")

// OpenFolder reads the package in a folder and checks its digests.
func OpenFolder(dir string) (*Package, error) {
	s, err := folderShelf(dir)
	if err != nil {
		return nil, err
	}
	return openShelf(dir, s)
}

// WriteFolder makes dir hold a sealed package and nothing else. At any moment
// the folder is as it was or complete. It refuses to delete a file that is not
// part of a package, and to lose a sign-off.
func WriteFolder(dir string, files Files) error {
	return swap.Folder(dir, files, func(old string) error { return folderMayGo(dir, old, files, false) })
}

// ReplaceFolder is WriteFolder, but replaces a signed-off package too.
func ReplaceFolder(dir string, files Files) error {
	return swap.Folder(dir, files, func(old string) error { return folderMayGo(dir, old, files, true) })
}

// CanWriteFolder reports why WriteFolder, or with replace ReplaceFolder, would
// refuse a newly built package.
func CanWriteFolder(dir string, replace bool) error {
	return cmp.Or(gitrepo.CheckOutside(dir), folderMayGo(dir, dir, nil, replace), swap.Probe(dir))
}

// CanWriteSignOff reports why WriteFolder would refuse the result of SignOff.
func CanWriteSignOff(dir string, files Files) error {
	return cmp.Or(folderMayGo(dir, dir, files, false), swap.Probe(dir))
}

func folderMayGo(shown, dir string, files Files, replace bool) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s cannot serve as a folder (%w); name a new or empty one", shown, errors.Unwrap(err))
	}
	s, err := folderShelf(dir)
	if err != nil {
		return err
	}
	old, err := s.manifest()
	if err != nil {
		return fmt.Errorf("%s is neither empty nor a package (%s: %w), and would be deleted; name a new or empty folder", shown, ManifestFile, err)
	}
	for _, name := range s.names {
		if _, listed := old.digests[name]; !listed && name != ManifestFile {
			return fmt.Errorf("%s holds %s, which is not part of its package and would be deleted; move it, or name another folder", shown, name)
		}
	}
	if replace {
		return nil
	}
	return mayFollow("the package in "+shown, s, old, files)
}

// mayFollow reports whether files, or a new build if they are nil, can take the
// place of a package with no sign-off lost and no newer build undone.
func mayFollow(what string, s shelf, old *manifest, files Files) error {
	data, err := s.read(ManifestFile)
	if err != nil {
		return err
	}
	_, isSignOff := files[earlierFile(1)]
	switch {
	case slices.Equal(files[ManifestFile], data), slices.Equal(files[earlierFile(old.Sequence)], data):
		return nil
	case isSignOff:
		if signed, err := filesShelf(files).manifest(); err == nil && signed.Build.Commit != old.Build.Commit {
			return fmt.Errorf("%s is of commit %.12s, and the one that was signed of %.12s; put each release in a place of its own", what, old.Build.Commit, signed.Build.Commit)
		}
		return fmt.Errorf("%s is not the one that was signed: another build or sign-off came between; look at it and sign again", what)
	case old.Sequence > 1:
		return fmt.Errorf("%s %w; keep it, or pass --replace to put a new one in its place and gather the signatures again", what, ErrSignedOff)
	}
	return nil
}

func folderShelf(dir string) (shelf, error) {
	s := shelf{read: func(name string) ([]byte, error) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		info, err := os.Lstat(path)
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return nil, gitrepo.ErrNotPlain
		case info.Size() > maxFileSize:
			return nil, fmt.Errorf("%s is larger than 1 GiB, so it is no file of a package; take a fresh copy", path)
		}
		return os.ReadFile(path)
	}}
	if _, err := os.Stat(dir); err != nil {
		return s, err
	}
	// A folder without a manifest may be anything, of any size: it is not walked.
	if _, err := os.Lstat(filepath.Join(dir, ManifestFile)); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			s.names = append(s.names, name)
		}
		return err
	})
	if err != nil {
		return s, fmt.Errorf("cannot read the folder %s: %w", dir, err)
	}
	slices.Sort(s.names)
	return s, nil
}
