package journal

import (
	"bytes"
	"crypto/sha256"
	"fmt"
)

// A chain is the digest of the lines so far.
type chain [sha256.Size]byte

// ending takes the place of the closing brace of a line's JSON object.
func (c chain) ending() []byte { return fmt.Appendf(nil, `,"sha256":"%x"}`, c[:]) }

func (c chain) next(body []byte) chain {
	hash := sha256.New()
	hash.Write(c[:])
	hash.Write(body)
	return chain(hash.Sum(nil))
}

// seal turns a JSON object into the next line.
func (c chain) seal(object []byte) (chain, []byte) {
	body := object[:len(object)-1]
	c = c.next(body)
	return c, append(body, c.ending()...)
}

// check reports whether a line was sealed as the next.
func (c chain) check(line []byte) (chain, bool) {
	end := max(0, len(line)-len(c.ending()))
	c = c.next(line[:end])
	return c, bytes.Equal(line[end:], c.ending())
}
