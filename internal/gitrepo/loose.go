package gitrepo

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxInflation is more than the ratio that deflate can reach.
const maxInflation = 1100

// A looseObject is read with one copy and hashed once. go-git's reader takes
// three and two, and the files of a package are large.
type looseObject struct {
	plumbing.MemoryObject
	id   func() plumbing.Hash
	data []byte
}

func newLooseObject(kind plumbing.ObjectType, data []byte) *looseObject {
	o := &looseObject{id: sync.OnceValue(func() plumbing.Hash { return plumbing.ComputeHash(kind, data) }), data: data}
	o.SetType(kind)
	o.SetSize(int64(len(data)))
	return o
}

func (o *looseObject) Hash() plumbing.Hash { return o.id() }

func (o *looseObject) Reader() (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(o.data)), nil
}

func loosePath(dir string, id plumbing.Hash) string {
	name := id.String()
	return filepath.Join(dir, name[:2], name[2:])
}

func (s *store) loose(id plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	for _, dir := range s.dirs {
		if object, err := readLoose(loosePath(dir, id), limit); !errors.Is(err, fs.ErrNotExist) {
			return object, err
		}
	}
	return nil, errMissing
}

func readLoose(path string, limit int64) (plumbing.EncodedObject, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	inflated, err := zlib.NewReader(file)
	if err != nil {
		return nil, err
	}
	reader := bufio.NewReader(inflated)
	kind, size, err := looseHeader(reader)
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, errTooLarge
	}
	if size/maxInflation > info.Size() {
		return nil, io.ErrUnexpectedEOF
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(reader, data); err != nil {
		return nil, err
	}
	return newLooseObject(kind, data), nil
}

func looseHeader(r *bufio.Reader) (plumbing.ObjectType, int64, error) {
	header, err := r.ReadSlice(0)
	name, digits, _ := strings.Cut(strings.TrimSuffix(string(header), "\x00"), " ")
	kind, badKind := plumbing.ParseObjectType(name)
	size, badSize := strconv.ParseUint(digits, 10, 63)
	return kind, int64(size), cmp.Or(err, badKind, badSize)
}
