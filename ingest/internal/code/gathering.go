package code

import (
	"crypto/sha256"
	"hash"
	"slices"

	"github.com/dossier/dossier/model/project"
)

// A gathering is a part that is being read.
type gathering struct {
	digest hash.Hash
	// pending is text that the digest has yet to take in, which is slow token by token.
	pending       []byte
	defines, uses nameSet
	// assigns are the names that it may give a value.
	assigns nameSet
}

func newGathering() *gathering { return &gathering{digest: sha256.New()} }

const mostPending = 256

func (g *gathering) write(text string) {
	if len(g.pending)+len(text) <= mostPending {
		g.pending = append(g.pending, text...)
		return
	}
	g.digest.Write(g.pending)
	g.digest.Write([]byte(text))
	g.pending = g.pending[:0]
}

// endToken keeps "a b" from having the digest of "ab".
const endToken = "\x00"

func (g *gathering) part(name string) project.Part {
	g.digest.Write(g.pending)
	g.pending = nil
	digest := string(g.digest.Sum(nil))
	return project.Part{Name: name, Digest: digest, Defines: g.defines.sorted(), Uses: g.uses.sorted()}
}

// A nameSet is a list that drops its repeats whenever it would have to grow. Most are too small to be worth a map.
type nameSet struct{ names []string }

func (s *nameSet) add(name string) {
	if len(s.names) == cap(s.names) {
		s.dropRepeats()
		s.names = slices.Grow(s.names, len(s.names)+1)
	}
	s.names = append(s.names, name)
}

// sorted gives each name once. The list serves until the next is added.
func (s *nameSet) sorted() []string {
	s.dropRepeats()
	return slices.Clip(s.names)
}

func (s *nameSet) dropRepeats() {
	slices.Sort(s.names)
	s.names = slices.Compact(s.names)
}
