package gitrepo

// @relation(TOR-READ-21, scope=file)

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// A staged is one entry of the index. go-git reads neither a split index nor a
// sparse one, and hides the mark "assume unchanged".
type staged struct {
	name     string
	mode     filemode.FileMode
	id       plumbing.Hash
	size     uint32
	modified time.Time
	// unwatched is set where git does not mind the file's absence from the disk:
	// it is marked "skip work tree", as in a sparse checkout, or "assume unchanged".
	unwatched bool
}

// staging is the index by path. A sparse index names whole folders.
type staging map[string]staged

// leavesOut reports whether git takes a path for unchanged even if it is not on disk.
func (s staging) leavesOut(name string) bool {
	for at := name; at != "."; at = path.Dir(at) {
		if e, found := s[at]; found {
			return e.unwatched && (at == name || e.mode == filemode.Dir || e.mode == filemode.Submodule)
		}
	}
	return false
}

// readIndex returns the whole index, or an error that is a diag.Problem. Only in a
// sparse checkout is it one that the index cannot be read: elsewhere the files on
// disk are all there is.
func (r *repository) readIndex() (staging, error) {
	entries, err := readIndexEntries(r.gitDir)
	unborn := errors.Is(err, errNoIndex) && !r.hasHead()
	if err != nil && r.sparse() && !unborn {
		return nil, refusal("run `git reset` to make it anew, or name a commit with --rev",
			"git's index cannot be read, so what the sparse checkout leaves out is not known: %s", cause(err))
	}
	all := make(staging, len(entries))
	for _, e := range entries {
		all[strings.TrimSuffix(e.name, "/")] = e
	}
	return all, nil
}

func (r *repository) hasHead() bool {
	_, err := (&Repo{r, ""}).Resolve("HEAD")
	return !errors.Is(err, ErrUnknownRevision)
}

// sparse reports whether the work tree may be a sparse checkout. Where no setting
// says so, one in an included file may.
func (r *repository) sparse() bool {
	if r.setting("core", "sparseCheckout") != "" {
		return r.enabled("core", "sparseCheckout")
	}
	return exists(filepath.Join(r.gitDir, "info", "sparse-checkout"))
}

var (
	errNoIndex      = errors.New("there is none")
	errDamagedIndex = errors.New("it is damaged")
)

func readIndexEntries(gitDir string) ([]staged, error) {
	data, err := os.ReadFile(filepath.Join(gitDir, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoIndex
	} else if err != nil {
		return nil, err
	}
	own, link, err := parseIndex(data)
	if err != nil || link == nil {
		return own, err
	}
	split := &cursor{rest: link}
	base := split.hash()
	if base.IsZero() {
		return own, split.err
	}
	data, err = os.ReadFile(filepath.Join(gitDir, "sharedindex."+base.String()))
	if err != nil {
		return nil, fmt.Errorf("its shared part is missing: %s", cause(err))
	}
	shared, _, err := parseIndex(data)
	if err != nil {
		return nil, err
	}
	return joinSplit(shared, own, split)
}

// joinSplit applies a split index to its shared part. Two bitmaps say which shared
// entries are deleted, and which are replaced by the first of its own.
func joinSplit(shared, own []staged, bitmaps *cursor) ([]staged, error) {
	if len(bitmaps.rest) == 0 {
		return append(shared, own...), nil
	}
	deleted := bitmaps.bitmap(len(shared))
	replaced := bitmaps.bitmap(len(shared))
	if bitmaps.err != nil {
		return nil, bitmaps.err
	}
	var all []staged
	for i, e := range shared {
		if replaced[i] {
			if len(own) == 0 {
				return nil, errDamagedIndex
			}
			name := e.name
			e, own = own[0], own[1:]
			e.name = name
		}
		if !deleted[i] {
			all = append(all, e)
		}
	}
	return append(all, own...), nil
}

const hashSize = len(plumbing.ZeroHash)

// parseIndex reads the versions 2 to 4 of gitformat-index(5). Link is the extension
// of a split index, or nil.
func parseIndex(data []byte) (entries []staged, link []byte, err error) {
	c := &cursor{rest: data[:max(0, len(data)-hashSize)]}
	if string(c.take(4)) != "DIRC" {
		return nil, nil, errDamagedIndex
	}
	version, count := c.uint32(), c.uint32()
	if version < 2 || version > 4 {
		return nil, nil, fmt.Errorf("it has version %d", version)
	}
	previous := ""
	for i := uint32(0); i < count && c.err == nil; i++ {
		e := c.entry(version, previous)
		entries, previous = append(entries, e), e.name
	}
	for len(c.rest) > 0 && c.err == nil {
		name := string(c.take(4))
		content := c.take(int(c.uint32()))
		switch {
		case c.err != nil:
		case name == "link":
			link = content
		case name != "sdir" && (name[0] < 'A' || name[0] > 'Z'): // a capital marks one that may be passed over
			return nil, nil, fmt.Errorf("it has the unknown extension %q", name)
		}
	}
	if c.err != nil {
		return nil, nil, c.err
	}
	return entries, link, nil
}

// A cursor reads the fields of an index. After an error they are all empty or zero.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) take(n int) []byte {
	if c.err != nil || n < 0 || n > len(c.rest) {
		c.err = errDamagedIndex
		return nil
	}
	field := c.rest[:n]
	c.rest = c.rest[n:]
	return field
}

func (c *cursor) number(size int) uint64 {
	var padded [8]byte
	copy(padded[8-size:], c.take(size))
	return binary.BigEndian.Uint64(padded[:])
}

func (c *cursor) uint32() uint32 { return uint32(c.number(4)) }

func (c *cursor) hash() (id plumbing.Hash) {
	copy(id[:], c.take(hashSize))
	return id
}

// maxStagedName is far above what a file system allows. It keeps the names of
// version 4, which build on each other, from taking memory without bound.
const maxStagedName = 1 << 15

func (c *cursor) entry(version uint32, previous string) (e staged) {
	const assumeUnchanged, extended, skipWorkTree = 0x8000, 0x4000, 0x4000
	start := len(c.rest)
	c.take(8) // when its status changed
	seconds, nanoseconds := c.uint32(), c.uint32()
	e.modified = time.Unix(int64(seconds), int64(nanoseconds))
	c.take(8) // device and inode
	e.mode = filemode.FileMode(c.uint32())
	c.take(8) // user and group
	e.size = c.uint32()
	e.id = c.hash()
	flags := c.number(2)
	e.unwatched = flags&assumeUnchanged != 0
	if flags&extended != 0 && c.number(2)&skipWorkTree != 0 {
		e.unwatched = true
	}

	if version == 4 {
		cut := c.offset()
		if cut > len(previous) || len(previous) > maxStagedName {
			c.err = errDamagedIndex
			return e
		}
		e.name = previous[:len(previous)-cut]
	}
	e.name += string(c.take(bytes.IndexByte(c.rest, 0)))
	if version == 4 {
		c.take(1)
	} else {
		c.take(8 - (start-len(c.rest))%8)
	}
	return e
}

// offset reads git's number of variable width.
func (c *cursor) offset() int {
	n := 0
	for n <= maxStagedName {
		b := c.number(1)
		n |= int(b & 0x7f)
		if b&0x80 == 0 {
			break
		}
		n = (n + 1) << 7
	}
	return n
}

// bitmap reads an EWAH bitmap of at most size bits: each marker word gives a run
// of equal words, and the number of literal words that follow it.
func (c *cursor) bitmap(size int) []bool {
	bits := make([]bool, size)
	at := uint64(0)
	set := func(bit uint64) {
		if bit >= uint64(size) {
			c.err = errDamagedIndex
			return
		}
		bits[bit] = true
	}
	c.take(4) // the number of bits
	literals := uint64(0)
	for words := c.uint32(); words > 0 && c.err == nil; words-- {
		word := c.number(8)
		if literals > 0 {
			for i := range uint64(64) {
				if word>>i&1 == 1 {
					set(at + i)
				}
			}
			at, literals = at+64, literals-1
			continue
		}
		run := 64 * (word >> 1 & 0xffffffff)
		for i := uint64(0); word&1 == 1 && i < run && c.err == nil; i++ {
			set(at + i)
		}
		at, literals = at+run, word>>33
	}
	c.take(4) // where the last marker is
	return bits
}
