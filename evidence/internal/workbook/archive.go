package workbook

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/xuri/excelize/v2"
)

// parts takes those of the workbook by name from excelize, which hands them over in no fixed order.
type parts map[string]*bytes.Buffer

func (p parts) AddFS(fs.FS) error { return errors.ErrUnsupported }
func (p parts) Close() error      { return nil }

func (p parts) Create(name string) (io.Writer, error) {
	p[name] = &bytes.Buffer{}
	return p[name], nil
}

// archive puts the rows and links into each sheet, and zips the parts by name.
func (b *book) archive() ([]byte, error) {
	written := parts{}
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return written })
	_, err := b.file.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	sheets := map[string]*sheet{}
	for i, s := range b.sheets {
		sheets[fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)] = s
	}
	contents := map[string]*deflated{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		content, xml := &deflated{}, written[name].Bytes()
		if sheets[name] == nil {
			content.add(&b.compressor, xml)
		} else {
			b.check(sheets[name].fill(content, xml))
		}
		contents[name] = content
	}
	if b.err != nil {
		return nil, b.err
	}
	return zipped(contents)
}

// fill adds to content the XML of a sheet, which excelize wrote with no rows. It adds the links too:
// excelize takes quadratic time over them, and wants them before their targets are known.
func (s *sheet) fill(content *deflated, xml []byte) error {
	head, tail, hasRows := bytes.Cut(xml, []byte("</sheetData>"))
	middle, tail, hasMargins := bytes.Cut(tail, []byte("<pageMargins"))
	if !hasRows || !hasMargins {
		return fmt.Errorf("excelize's sheet %s is not laid out as expected", s.name)
	}
	// A streamed sheet says that it has one cell, which some readers believe.
	dimension := fmt.Appendf(nil, `<dimension ref="A1:%s"`, cellName(len(s.widths), s.row))
	content.add(&s.compressor, bytes.Replace(head, []byte(`<dimension ref="A1"`), dimension, 1))
	content.join(&s.rows)
	// Unless it is told otherwise, which excelize cannot do, a bar fills a tenth of its cell at 0%.
	middle = bytes.ReplaceAll(middle, []byte("<dataBar "), []byte(`<dataBar minLength="0" maxLength="100" `))
	s.pending = s.appendLinks(append(append(s.pending[:0], "</sheetData>"...), middle...))
	content.add(&s.compressor, append(append(s.pending, "<pageMargins"...), tail...))
	return s.ctx.Err()
}

// appendLinks writes the links whose anchors are in the workbook.
func (s *sheet) appendLinks(xml []byte) []byte {
	references := map[*sheet]string{}
	for _, each := range s.sheets {
		references[each] = html.EscapeString(each.reference())
	}
	opened := append(xml, "<hyperlinks>"...)
	links := opened
	for _, l := range s.links {
		to, ok := s.anchors[l.to]
		if ok {
			links = appendName(append(links, `<hyperlink ref="`...), l.column, l.row)
			links = append(append(links, `" location="`...), references[to.sheet]...)
			links = append(appendName(links, 1, to.row), `"/>`...)
		}
	}
	if len(links) == len(opened) {
		return xml
	}
	return append(links, "</hyperlinks>"...)
}

func zipped(contents map[string]*deflated) ([]byte, error) {
	const headers = 256
	size := uint64(0)
	for _, content := range contents {
		content.blocks = append(content.blocks, lastBlock)
		size += content.compressedSize() + headers
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	archive := zip.NewWriter(out)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		content := contents[name]
		w, err := archive.CreateRaw(&zip.FileHeader{
			Name: name, Method: zip.Deflate, CreatorVersion: 20, ReaderVersion: 20,
			CRC32: content.crc, UncompressedSize64: content.size, CompressedSize64: content.compressedSize(),
			// The date is the first that the format can hold, 1 January 1980. CreateRaw does not read Modified.
			ModifiedDate: 1<<5 | 1,
		})
		if err != nil {
			return nil, err
		}
		for _, block := range content.blocks {
			_, _ = w.Write(block) // to memory
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
