package workbook

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"html"
	"io"
	"io/fs"
	"maps"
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
	// name and content are those of the part being received.
	name    string
	content bytes.Buffer
	parts   map[string]part
}

type part struct {
	header   *zip.FileHeader
	deflated []byte
}

func (b *book) archive() ([]byte, error) {
	a := &archive{sheets: map[string]*sheet{}, parts: map[string]part{}}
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

func (a *archive) Create(name string) (io.Writer, error) {
	err := a.keep()
	a.name = name
	a.content.Reset()
	return &a.content, err
}

// keep compresses the part that has been received.
func (a *archive) keep() error {
	if a.name == "" {
		return nil
	}
	pieces := [][]byte{a.content.Bytes()}
	if s := a.sheets[a.name]; s != nil {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		pieces = s.completed(a.content.Bytes())
	}
	var deflated bytes.Buffer
	compressor, err := flate.NewWriter(&deflated, 3)
	if err != nil {
		return err
	}
	// The date is the first that the format can hold, 1 January 1980.
	header := &zip.FileHeader{Name: a.name, Method: zip.Deflate, CreatorVersion: 20, ReaderVersion: 20, ModifiedDate: 1<<5 | 1} //nolint:staticcheck // CreateRaw does not read Modified
	for _, piece := range pieces {
		header.CRC32 = crc32.Update(header.CRC32, crc32.IEEETable, piece)
		header.UncompressedSize64 += uint64(len(piece))
		if _, err := compressor.Write(piece); err != nil {
			return err
		}
	}
	err = compressor.Close()
	header.CompressedSize64 = uint64(deflated.Len())
	a.parts[a.name] = part{header, deflated.Bytes()}
	return err
}

func (a *archive) Close() error {
	if err := a.keep(); err != nil {
		return err
	}
	zipped := zip.NewWriter(a.out)
	for _, name := range slices.Sorted(maps.Keys(a.parts)) {
		w, err := zipped.CreateRaw(a.parts[name].header)
		if err == nil {
			_, err = w.Write(a.parts[name].deflated)
		}
		if err != nil {
			return err
		}
	}
	return zipped.Close()
}

// completed returns a sheet's XML, in pieces, with its extent and its links.
// Text in cells is escaped, so it cannot be taken for the tags looked for.
func (s *sheet) completed(xml []byte) [][]byte {
	var links bytes.Buffer
	for _, l := range s.links {
		if to, ok := s.anchors[l.to]; ok {
			fmt.Fprintf(&links, `<hyperlink ref="%s" location="%sA%d"/>`, l.cell, html.EscapeString(to.sheet.reference()), to.row)
		}
	}
	rows, margins := bytes.Index(xml, []byte("<sheetData>")), bytes.LastIndex(xml, []byte("<pageMargins"))
	extent := fmt.Appendf(nil, `<dimension ref="A1:%s"`, cellName(len(s.widths), s.row))
	pieces := [][]byte{bytes.Replace(xml[:rows], []byte(`<dimension ref="A1"`), extent, 1), xml[rows:margins]}
	if links.Len() > 0 {
		pieces = append(pieces, []byte("<hyperlinks>"), links.Bytes(), []byte("</hyperlinks>"))
	}
	return append(pieces, xml[margins:])
}
