package gitrepo

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/klauspost/compress/zlib"
)

const noLimit = math.MaxInt64

var (
	errMissing  = plumbing.ErrObjectNotFound
	errTooLarge = errors.New("object too large")
)

// A store is an object directory with its alternates. It uses go-git's codecs
// but not its storage, which is unsafe for concurrent use, does not see the
// packs of `git maintenance`, and indexes an alternate anew for every object.
type store struct {
	dirs  []string // the repository's own first
	cache cache.Object
	// sharing holds for all that is written in the git directory.
	sharing sharing

	mu    sync.Mutex
	packs []*pack
}

func newStore(dir string) *store {
	s := &store{dirs: []string{dir}, cache: cache.NewObjectLRU(32 * cache.MiByte)}
	for i := 0; i < len(s.dirs); i++ {
		for _, line := range lines(filepath.Join(s.dirs[i], "info", "alternates")) {
			if other, err := realPath(relativeTo(s.dirs[i], line)); err == nil && !slices.Contains(s.dirs, other) {
				s.dirs = append(s.dirs, other)
			}
		}
	}
	return s
}

// object returns an object whose content has been checked against its name.
func (s *store) object(id plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	object, cached := s.cache.Get(id)
	if cached {
		if object.Size() > limit {
			return nil, errTooLarge
		}
		return object, nil
	}
	s.mu.Lock()
	packs := s.packs
	s.mu.Unlock()
	object, err := fromPacks(packs, id, limit)
	if errors.Is(err, errMissing) {
		object, err = s.loose(id, limit)
	}
	if errors.Is(err, errMissing) {
		// git may have packed it in the meantime.
		if packs, err = s.findPacks(); err == nil {
			object, err = fromPacks(packs, id, limit)
		}
	}
	switch {
	case errors.Is(err, errMissing), errors.Is(err, errTooLarge):
		return nil, err
	case err != nil:
		return nil, refusal("run `git fsck`", "git object %s cannot be read: %v", id, err)
	case object.Hash() != id:
		return nil, refusal("run `git fsck`", "git object %s is damaged", id)
	}
	if object.Type() != plumbing.BlobObject {
		s.cache.Put(object)
	}
	return object, nil
}

// content returns a copy of an object's bytes.
func (s *store) content(id plumbing.Hash, kind plumbing.ObjectType, limit int64) ([]byte, error) {
	object, err := s.object(id, limit)
	if err != nil {
		return nil, err
	}
	if object.Type() != kind {
		return nil, refusal("run `git fsck`", "git object %s is a %s, not a %s", id, object.Type(), kind)
	}
	// A blob is not cached, so nobody else has these bytes.
	if loose, ok := object.(*looseObject); ok && kind == plumbing.BlobObject {
		return loose.data, nil
	}
	return contentOf(object)
}

func contentOf(object plumbing.EncodedObject) ([]byte, error) {
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := make([]byte, object.Size())
	_, err = io.ReadFull(reader, data)
	return data, err
}

// findPacks opens the packs that have appeared since the last call, and
// returns all.
func (s *store) findPacks() ([]*pack, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := map[string]bool{}
	for _, p := range s.packs {
		known[p.path] = true
	}
	for _, dir := range s.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, "pack"))
		for _, entry := range entries {
			name, isIndex := strings.CutSuffix(entry.Name(), ".idx")
			path := filepath.Join(dir, "pack", name)
			if !isIndex || known[path] || strings.HasPrefix(name, ".tmp") {
				continue
			}
			p, err := openPack(path, s.cache)
			if errors.Is(err, fs.ErrNotExist) {
				continue // git is repacking
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", entry.Name(), err)
			}
			s.packs = append(s.packs, p)
		}
	}
	return s.packs, nil
}

func (s *store) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.packs {
		p.file.Close()
	}
	s.packs = nil
}

// startingWith lists the objects whose names start with at least four
// lower-case hexadecimal digits.
func (s *store) startingWith(prefix string) ([]plumbing.Hash, error) {
	var found []plumbing.Hash
	add := func(id plumbing.Hash) {
		if strings.HasPrefix(id.String(), prefix) && !slices.Contains(found, id) {
			found = append(found, id)
		}
	}
	for _, dir := range s.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, prefix[:2]))
		for _, entry := range entries {
			if name := prefix[:2] + entry.Name(); plumbing.IsHash(name) {
				add(plumbing.NewHash(name))
			}
		}
	}
	packs, err := s.findPacks()
	if err != nil {
		return nil, err
	}
	start := plumbing.NewHash(prefix[:4])
	for _, p := range packs {
		entries, err := p.file.Entries()
		if err != nil {
			return nil, err
		}
		for entry, err := entries.Next(); err == nil; entry, err = entries.Next() {
			if bytes.Equal(entry.Hash[:2], start[:2]) {
				add(entry.Hash)
			}
		}
	}
	return found, nil
}

// write stores an object so that it survives a loss of power. A kill leaves at
// most a temporary file, under a name that `git fsck` accepts and `git gc`
// removes.
func (s *store) write(kind plumbing.ObjectType, data []byte) (plumbing.Hash, error) {
	id := plumbing.ComputeHash(kind, data)
	path := loosePath(s.dirs[0], id)
	dir := filepath.Dir(path)
	file, err := s.sharing.create(filepath.Join(dir, "tmp_obj_"+rand.Text()), os.O_EXCL, 0o444)
	if err != nil {
		return id, err
	}
	defer os.Remove(file.Name())
	buffer := bufio.NewWriterSize(file, min(len(data), 1<<20))
	// The level is git's own for loose objects, and a valid one gives no error.
	writer, _ := zlib.NewWriterLevel(buffer, zlib.BestSpeed)
	if _, err = fmt.Fprintf(writer, "%s %d\x00", kind, len(data)); err == nil {
		_, err = writer.Write(data)
	}
	if err := errors.Join(err, writer.Close(), buffer.Flush(), file.Sync(), file.Close()); err != nil {
		return id, err
	}
	// Replacing a copy that is there makes it young again, out of the reach of
	// `git prune`. Windows refuses that, and then the copy serves.
	if err := os.Rename(file.Name(), path); err != nil && !exists(path) {
		return id, err
	}
	syncDir(dir)
	return id, nil
}

// syncDir makes a new name durable, on the systems that can.
func syncDir(dir string) {
	if file, err := os.Open(dir); err == nil {
		_ = file.Sync()
		file.Close()
	}
}
