package workbook

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"html"
	"io"
	"io/fs"
	"slices"

	"github.com/xuri/excelize/v2"
)

// An archive takes the parts from excelize, which hands them over in no fixed
// order, and zips them by name. On the way it adds the links to each sheet:
// excelize takes quadratic time over them, and wants them before their targets
// are known.
type archive struct {
	out    io.Writer
	sheets map[string]*sheet
	parts  []*part
}

// A part is compressed as it comes, since a sheet's XML may be very large.
type part struct {
	header     zip.FileHeader
	sheet      *sheet
	compressor *flate.Writer
	deflated   bytes.Buffer
	// held is what has not been compressed yet.
	held []byte
}

// tail is more than a sheet's XML has after the place for its links.
const tail = 16 << 10

func (b *book) archive() ([]byte, error) {
	a := &archive{sheets: map[string]*sheet{}}
	for i, s := range b.sheets {
		a.sheets[fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)] = s
	}
	b.file.SetZipWriter(func(out io.Writer) excelize.ZipWriter {
		a.out = out
		return a
	})
	file, err := b.file.WriteToBuffer()
	if err != nil {
		return nil, fmt.Errorf("cannot write the workbook: %w", err)
	}
	return file.Bytes(), nil
}

func (a *archive) AddFS(fs.FS) error { return errors.ErrUnsupported }

func (a *archive) Create(name string) (w io.Writer, err error) {
	a.endPart()
	// The date is the first that the format can hold, 1 January 1980.
	p := &part{sheet: a.sheets[name], header: zip.FileHeader{
		Name: name, Method: zip.Deflate, CreatorVersion: 20, ReaderVersion: 20,
		ModifiedDate: 1<<5 | 1, // CreateRaw does not read Modified
	}}
	a.parts = append(a.parts, p)
	p.compressor, err = flate.NewWriter(&p.deflated, 3)
	return p, err
}

func (p *part) Write(data []byte) (int, error) {
	if p.held = append(p.held, data...); len(p.held) > 4*tail {
		p.compress(p.held[:len(p.held)-tail])
		p.held = append(p.held[:0], p.held[len(p.held)-tail:]...)
	}
	if p.sheet != nil {
		return len(data), p.sheet.ctx.Err()
	}
	return len(data), nil
}

func (p *part) compress(data []byte) {
	if s := p.sheet; s != nil && p.header.UncompressedSize64 == 0 {
		// A streamed sheet says that it has one cell, which some readers believe.
		data = bytes.Replace(data, []byte(`<dimension ref="A1"`), fmt.Appendf(nil, `<dimension ref="A1:%s"`, cellName(len(s.widths), s.row)), 1)
	}
	p.header.CRC32 = crc32.Update(p.header.CRC32, crc32.IEEETable, data)
	p.header.UncompressedSize64 += uint64(len(data))
	// It writes to memory, which cannot fail.
	_, _ = p.compressor.Write(data)
}

func (a *archive) endPart() {
	if len(a.parts) == 0 {
		return
	}
	p := a.parts[len(a.parts)-1]
	// Text in cells is escaped, so it cannot be taken for this tag.
	if at := bytes.LastIndex(p.held, []byte("<pageMargins")); p.sheet != nil && at >= 0 {
		p.held = slices.Insert(p.held, at, p.sheet.hyperlinks()...)
	}
	p.compress(p.held)
	_ = p.compressor.Close()
	p.header.CompressedSize64, p.compressor, p.held = uint64(p.deflated.Len()), nil, nil
}

func (a *archive) Close() error {
	a.endPart()
	slices.SortFunc(a.parts, func(p, q *part) int { return cmp.Compare(p.header.Name, q.header.Name) })
	zipped := zip.NewWriter(a.out)
	for _, p := range a.parts {
		w, err := zipped.CreateRaw(&p.header)
		if err == nil {
			_, err = p.deflated.WriteTo(w)
		}
		if err != nil {
			return err
		}
	}
	return zipped.Close()
}

// hyperlinks returns the XML of the links whose anchors are in the workbook.
func (s *sheet) hyperlinks() []byte {
	var links []byte
	for _, l := range s.links {
		if to, ok := s.anchors[l.to]; ok {
			links = fmt.Appendf(links, `<hyperlink ref="%s" location="%sA%d"/>`, l.cell, html.EscapeString(to.sheet.reference()), to.row)
		}
	}
	if links == nil {
		return nil
	}
	return slices.Concat([]byte("<hyperlinks>"), links, []byte("</hyperlinks>"))
}
