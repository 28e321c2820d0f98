package gitrepo

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	headsPrefix   = "refs/heads/"
	tagsPrefix    = "refs/tags/"
	remotesPrefix = "refs/remotes/"
	symbolic      = "ref: "
)

func (r *repository) refPath(name string) string {
	if strings.HasPrefix(name, "refs/") {
		return filepath.Join(r.commonDir, filepath.FromSlash(name))
	}
	return filepath.Join(r.gitDir, name)
}

// ref returns the object that a full name stands for, or the zero hash. The
// loose file is read first: `git pack-refs` removes it only after packing it.
func (r *repository) ref(name string) (plumbing.Hash, error) {
	for range 5 {
		if !validRef(name) {
			return plumbing.ZeroHash, nil
		}
		data, err := os.ReadFile(r.refPath(name))
		if err != nil {
			if !absent(err) && !isDir(r.refPath(name)) {
				return plumbing.ZeroHash, err
			}
			packed, err := r.packedRefs()
			return packed[name], err
		}
		if target, ok := strings.CutPrefix(string(data), symbolic); ok {
			name = strings.TrimSpace(target)
			continue
		}
		if words := strings.Fields(string(data)); len(words) > 0 && plumbing.IsHash(words[0]) {
			return plumbing.NewHash(words[0]), nil
		}
		break
	}
	return plumbing.ZeroHash, refusal("run `git fsck`", "the git reference %s is damaged", name)
}

func validRef(name string) bool {
	if !strings.HasPrefix(name, "refs/") {
		return strings.HasSuffix(name, "HEAD") && !strings.ContainsAny(name, `/\:`)
	}
	return plumbing.ReferenceName(name).Validate() == nil
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r *repository) packedRefs() (map[string]plumbing.Hash, error) {
	data, err := os.ReadFile(filepath.Join(r.commonDir, "packed-refs"))
	if err != nil && !absent(err) {
		return nil, err
	}
	refs := map[string]plumbing.Hash{}
	for line := range strings.Lines(string(data)) {
		if id, name, ok := strings.Cut(strings.TrimSpace(line), " "); ok && plumbing.IsHash(id) {
			refs[name] = plumbing.NewHash(id)
		}
	}
	return refs, nil
}

// refsUnder maps the rest of each name that starts with prefix, which ends in a
// slash, to its object. Like git, it passes over damaged references.
func (r *repository) refsUnder(prefix string) (map[string]plumbing.Hash, error) {
	refs := map[string]plumbing.Hash{}
	_ = fs.WalkDir(os.DirFS(r.refPath(prefix)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if id, _ := r.ref(prefix + name); !id.IsZero() {
				refs[name] = id
			}
		}
		return nil
	})
	packed, err := r.packedRefs()
	for full, id := range packed {
		if name, ok := strings.CutPrefix(full, prefix); ok && refs[name].IsZero() {
			refs[name] = id
		}
	}
	return refs, err
}

// fetchedBranch returns a remote's copy of a branch: that of origin, or else
// of the first remote by name that has one.
func (r *repository) fetchedBranch(branch string) (plumbing.Hash, error) {
	refs, err := r.refsUnder(remotesPrefix)
	if id, ok := refs["origin/"+branch]; ok || err != nil {
		return id, err
	}
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if _, rest, _ := strings.Cut(name, "/"); rest == branch {
			return refs[name], nil
		}
	}
	return plumbing.ZeroHash, nil
}
