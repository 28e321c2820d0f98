package gitrepo

import (
	"bufio"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

const (
	// Past largeObject bytes, go-git's growing, copying and hashing of buffers costs
	// more than a second look at the pack. Past maxPresized, a size is not trusted.
	largeObject, maxPresized = 1 << 20, 1 << 30
	// maxDeltas is the longest chain of deltas that git writes.
	maxDeltas = 4095
	// maxKept is how many bytes of large objects a pack keeps.
	maxKept = 32 << 20
)

type pack struct {
	path string // without its extension
	mu   sync.Mutex
	file *packfile.Packfile
	// kept holds large objects by offset, since each version of a file is the
	// base of the one before it.
	kept     map[int64]inflated
	keptSize int
}

type inflated struct {
	kind plumbing.ObjectType
	data []byte
}

// A bufferedFile spares the decoder of an index a thousand short reads, and still tells it the size to check against.
type bufferedFile struct {
	fs.File
	buffer *bufio.Reader
}

func (f bufferedFile) Read(p []byte) (int, error) { return f.buffer.Read(p) }

func openPack(path string, objects cache.Object) (*pack, error) {
	indexFile, err := os.Open(path + ".idx")
	if err != nil {
		return nil, err
	}
	defer indexFile.Close()
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(bufferedFile{indexFile, bufio.NewReader(indexFile)}).Decode(index); err != nil {
		return nil, err
	}
	file, err := osfs.Default.Open(path + ".pack")
	if err != nil {
		return nil, err
	}
	return &pack{path: path, file: packfile.NewPackfileWithCache(index, nil, file, objects, 0)}, nil
}

func fromPacks(packs []*pack, id plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	for _, p := range packs {
		if object, err := p.object(id, limit); !errors.Is(err, errMissing) {
			return object, err
		}
	}
	return nil, errMissing
}

func (p *pack) object(id plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	offset, err := p.file.FindOffset(id)
	if err != nil {
		return nil, err
	}
	if limit == noLimit {
		return p.file.Get(id)
	}
	switch size, err := p.file.GetSizeByOffset(offset); {
	case err != nil:
		return nil, err
	case size > limit:
		return nil, errTooLarge
	case size <= largeObject || size > maxPresized:
		return p.file.Get(id)
	}
	object, err := p.inflate(offset, 0)
	if _, shared := p.kept[offset]; shared {
		object.data = slices.Clone(object.data)
	}
	return newLooseObject(object.kind, object.data), err
}

// inflate reads a large object, which lies under so many deltas.
func (p *pack) inflate(offset int64, depth int) (inflated, error) {
	if object, kept := p.kept[offset]; kept {
		return object, nil
	}
	header, err := p.file.Scanner().SeekObjectHeader(offset)
	if err != nil {
		return inflated{}, err
	}
	if depth > maxDeltas || header.Length > maxPresized {
		return inflated{}, packfile.ErrInvalidDelta
	}
	buffer := bytes.NewBuffer(make([]byte, 0, header.Length+bytes.MinRead))
	if _, _, err := p.file.Scanner().NextObject(buffer); err != nil {
		return inflated{}, err
	}
	if !header.Type.IsDelta() {
		return p.keep(offset, inflated{header.Type, buffer.Bytes()}), nil
	}
	base := header.OffsetReference
	if header.Type == plumbing.REFDeltaObject {
		if base, err = p.file.FindOffset(header.Reference); err != nil {
			return inflated{}, err
		}
	}
	object, err := p.inflate(base, depth+1)
	if err == nil {
		object.data, err = packfile.PatchDelta(object.data, buffer.Bytes())
	}
	if err == nil && depth == 0 {
		p.keep(offset, object)
	}
	return object, err
}

func (p *pack) keep(offset int64, object inflated) inflated {
	if len(object.data) > maxKept {
		return object
	}
	if p.keptSize += len(object.data); p.kept == nil || p.keptSize > maxKept {
		p.kept, p.keptSize = map[int64]inflated{}, len(object.data)
	}
	p.kept[offset] = object
	return object
}
