package workbook

import (
	"bytes"
	"hash/crc32"

	"github.com/klauspost/compress/flate"
)

// A deflated is text that is compressed as it comes, since a sheet's XML may be very large. It ends between two
// blocks, so that another can be joined to it.
type deflated struct {
	// blocks is in pieces, which spares copying it as it grows.
	blocks [][]byte
	size   uint64
	crc    uint32
}

// A compressor serves one deflated after another.
type compressor struct {
	writer *flate.Writer
	out    bytes.Buffer
}

// lastBlock is an empty block that ends a deflate stream.
var lastBlock = []byte{0x03, 0x00}

// add compresses text by itself, and appends it. The level is valid, and writing to memory cannot fail.
func (d *deflated) add(c *compressor, text []byte) {
	if c.writer == nil {
		c.writer, _ = flate.NewWriter(nil, 5)
	}
	c.out.Reset()
	c.writer.Reset(&c.out)
	_, _ = c.writer.Write(text)
	_ = c.writer.Flush()
	d.blocks = append(d.blocks, bytes.Clone(c.out.Bytes()))
	d.size += uint64(len(text))
	d.crc = crc32.Update(d.crc, crc32.IEEETable, text)
}

// join appends another without inflating it. A CRC is linear: that of both is the second's, plus what the first's
// makes of as many zeros, less what nothing makes of them.
func (d *deflated) join(next *deflated) {
	zeros := make([]byte, min(next.size, 64<<10))
	shifted, blank := d.crc, uint32(0)
	for rest := next.size; rest > 0; {
		n := min(rest, uint64(len(zeros)))
		shifted = crc32.Update(shifted, crc32.IEEETable, zeros[:n])
		blank = crc32.Update(blank, crc32.IEEETable, zeros[:n])
		rest -= n
	}
	d.crc = next.crc ^ shifted ^ blank
	d.size += next.size
	d.blocks = append(d.blocks, next.blocks...)
}

func (d *deflated) compressedSize() (size uint64) {
	for _, block := range d.blocks {
		size += uint64(len(block))
	}
	return size
}
