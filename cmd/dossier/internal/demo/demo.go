// Package demo writes an example out as a git repository with tagged releases
// and a trial key, ready to be built.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/examples"
	"github.com/dossier/dossier/internal/clock"
	"github.com/dossier/dossier/internal/gitrepo"
)

// The folders of a demo that its repository ignores.
const (
	PackageFolder = "package"
	KeyFolder     = ".demo-key"
)

// markFile tells a demo from any other folder. It holds the demo's last commit,
// and is empty until there is one.
const markFile = KeyFolder + "/made-by-dossier-demo"

// A Demo is an example that has been written out.
type Demo struct {
	Repo *gitrepo.Repo
	// Tags name the releases, the oldest first.
	Tags []string
	Key  evidence.SignerOptions
	// Target is the one to run, where the example has several.
	Target string
	// Notes say what had to be left out on this machine.
	Notes []string
}

// Make writes an example to dir, which must be new, empty or an unchanged demo.
// If the example cannot be built on this machine, it leaves dir as it is.
func Make(ctx context.Context, dir, example string) (*Demo, error) {
	releases, err := examples.Releases(example)
	if err != nil {
		return nil, err
	}
	if err := gitrepo.CheckOutside(dir); err != nil {
		return nil, err
	}
	now, err := clock.Now()
	if err != nil {
		return nil, err
	}
	d := &Demo{}
	if err := d.fitToMachine(ctx, releases); err != nil {
		return nil, err
	}
	if err := claim(dir); err != nil {
		return nil, err
	}
	if d.Repo, err = gitrepo.Init(dir); err != nil {
		return nil, err
	}
	var head gitrepo.Commit
	for _, release := range releases {
		release.Files[".gitignore"] = fmt.Appendf(nil, "%s/%s/\n/%s/\n", release.Files[".gitignore"], PackageFolder, KeyFolder)
		head, err = story{repo: d.Repo, dir: dir, now: now}.tell(ctx, release)
		if err != nil {
			return nil, err
		}
		d.Tags = append(d.Tags, release.Tag)
	}
	if err := write(filepath.Join(dir, markFile), []byte(head.Hash)); err != nil {
		return nil, err
	}
	d.Key, err = evidence.GenerateKey(filepath.Join(dir, KeyFolder), evidence.KeyOptions{Name: "dossier demo key"})
	return d, err
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// claim leaves dir with nothing in it but an empty mark.
func claim(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be used as a folder (%w); name a new one", dir, errors.Unwrap(err))
	}
	if len(entries) > 0 {
		head, err := os.ReadFile(filepath.Join(dir, markFile))
		if err != nil {
			return fmt.Errorf("%s is not empty, and is not an earlier demo; name a new or an empty folder", dir)
		}
		if len(head) > 0 && !gitrepo.IsAt(dir, string(head)) {
			return fmt.Errorf("%s holds an earlier demo with changes of yours, which would be lost; remove it, or name another folder", dir)
		}
	}
	for _, entry := range entries {
		if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return write(filepath.Join(dir, markFile), nil)
}
