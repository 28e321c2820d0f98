package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/dossier/dossier/model/project"
)

// Not every editor tells of changes on disk, so a workspace looks for itself: once a second, or so seldom that
// looking takes a hundredth of the time.
const (
	shortestRest = time.Second
	restPerLook  = 100
)

// A stamp changes when its file does.
type stamp struct{ size, modified int64 }

// A disk knows the files of a folder as they were when the last audit began.
type disk struct {
	mu     sync.Mutex
	stamps map[string]stamp
	// read holds the files whose content matters. Of the others it only matters that they exist.
	read map[string]bool
}

// commits stands among the stamps for the repository's log of HEAD.
const commits = ".git"

func look(root string) map[string]stamp {
	stamps := map[string]stamp{}
	note := func(name, file string) {
		info, err := os.Stat(file)
		if err == nil {
			stamps[name] = stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
		}
	}
	// The audit reports a folder that cannot be read.
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case !entry.IsDir():
			note(path, filepath.Join(root, path))
		}
		return nil
	})
	top, inRepository := Above(root, ".git")
	if inRepository {
		note(commits, filepath.Join(top, ".git", "logs", "HEAD"))
	}
	return stamps
}

// Above finds the nearest folder, from one upwards, that has an entry of some name.
func Above(dir, name string) (string, bool) {
	for {
		_, err := os.Stat(filepath.Join(dir, name))
		if err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
}

func (d *disk) remember(root string) {
	stamps := look(root)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stamps = stamps
}

func (d *disk) follow(inputs []project.Input, unread []string) {
	read := map[string]bool{commits: true, project.SettingsFile: true}
	for _, input := range inputs {
		read[input.Path] = true
	}
	for _, path := range unread {
		read[path] = true
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.read = read
}

// changed tells of each change once.
func (d *disk) changed(root string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.stamps
	if before == nil {
		return false
	}
	now := look(root)
	changed := len(now) != len(before)
	for path, s := range now {
		earlier, existed := before[path]
		changed = changed || !existed || s != earlier && (d.read == nil || d.read[path])
	}
	if changed {
		d.stamps = now
	}
	return changed
}

// Look audits anew if the files on disk have changed.
func (w *Workspace) Look() {
	if w.disk.changed(w.root) {
		w.Refresh()
	}
}

func (w *Workspace) watch() {
	for rest := shortestRest; ; {
		select {
		case <-w.ctx.Done():
			return
		case <-time.After(rest):
		}
		started := time.Now()
		w.Look()
		rest = max(shortestRest, restPerLook*time.Since(started))
	}
}
