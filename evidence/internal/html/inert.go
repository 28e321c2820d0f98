package html

import (
	"encoding/base64"

	"github.com/klauspost/compress/gzip"
)

const (
	// chunkSize is the length at which a block of inert text is closed.
	chunkSize = 1 << 20
	// PlainSize is the size of page up to which nothing is compressed, so that the
	// file can be searched with any tool.
	PlainSize = 4 << 20
)

// inert writes what fill does as text that the browser keeps and does not parse.
// The function that fill is given ends a line.
func (p *page) inert(fill func(endLine func())) {
	p.isInert = true
	start := p.Len()
	flush := func() {
		if p.Len() == start {
			return
		}
		p.chunk.Reset()
		if p.compressed {
			p.compress(p.Bytes()[start:])
			p.Truncate(start)
			p.WriteString(`<script type="text/plain" data-gzip>`)
			p.Write(base64.StdEncoding.AppendEncode(p.AvailableBuffer(), p.chunk.Bytes()))
		} else {
			p.chunk.Write(p.Bytes()[start:])
			p.Truncate(start)
			p.WriteString(`<script type="text/plain">`)
			p.Write(p.chunk.Bytes())
		}
		p.WriteString("</script>")
		p.chunks++
		start = p.Len()
	}
	fill(func() {
		if p.WriteByte('\n'); p.Len()-start >= chunkSize {
			flush()
		}
	})
	flush()
	p.isInert = false
}

// compress writes to p.chunk, more thoroughly while the page is small enough for its size to be noticed.
// The levels are valid, and writing to memory cannot fail.
func (p *page) compress(text []byte) {
	level := 6
	if p.start+p.Len()-len(text) < PlainSize {
		level = 8
	}
	if level != p.level {
		p.level = level
		p.compressor, _ = gzip.NewWriterLevel(nil, level)
	}
	p.compressor.Reset(&p.chunk)
	_, _ = p.compressor.Write(text)
	_ = p.compressor.Close()
}
