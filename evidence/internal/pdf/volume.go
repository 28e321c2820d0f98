package pdf

import (
	"bytes"
	"fmt"
	"image/png"
	"strconv"

	"github.com/klauspost/compress/zlib"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// A volume is one PDF file being written.
type volume struct {
	// page is the one that is drawn on.
	*page
	binding
	number  int
	all     []*page
	anchors map[report.Anchor]place
}

// A page is what is drawn on it, and its links.
type page struct {
	canvas
	folio int
	// heading is the section that its header names.
	heading string
	links   []link
}

// A place is a height on a page of a volume.
type place struct {
	volume, page int
	y            float64
}

// A link is an area of a page that leads to an anchor.
type link struct {
	area [4]length
	to   report.Anchor
}

func newVolume(number int, cover *report.Cover, set *typesetter, size drawing.Point) *volume {
	return &volume{
		binding: binding{cover: cover, size: size, faces: set.faces},
		number:  number,
		anchors: map[report.Anchor]place{},
	}
}

func (v *volume) pages() int { return len(v.all) }

func (v *volume) addPage(heading string) {
	// A page is most often like the one before, and gets its header and footer later.
	const frame = 1500
	next := &page{folio: v.pages() + 1, heading: heading}
	if v.page == nil {
		next.canvas = newCanvas(v.size.Y, frame)
	} else {
		next.canvas = newCanvas(v.size.Y, len(v.stream)+frame)
		next.links = make([]link, 0, len(v.links))
	}
	v.page = next
	v.all = append(v.all, next)
}

func (v *volume) turnTo(folio int) { v.page = v.all[folio-1] }

func (v *volume) at(y float64) place { return place{v.number, v.folio, y} }

// anchor makes a height on this page the target of links, unless one came first.
func (v *volume) anchor(name report.Anchor, y float64) {
	if name == "" {
		return
	}
	_, taken := v.anchors[name]
	if !taken {
		v.anchors[name] = v.at(y)
	}
}

func (v *volume) link(x, y, width, height float64, to report.Anchor) {
	if to != "" {
		area := [...]length{lengthOf(x), lengthOf(v.size.Y - y - height), lengthOf(x + width), lengthOf(v.size.Y - y)}
		v.links = append(v.links, link{area, to})
	}
}

func (v *volume) bookmark(title string, level int, y float64) {
	v.bookmarks = append(v.bookmarks, bookmark{title, level, v.at(y)})
}

// write draws a line of text from x on a baseline.
func (v *volume) write(text line, x, baseline float64) {
	for i := range text {
		r := &text[i]
		left := x + r.x
		v.use(r)
		v.show(r, left, baseline)
		v.link(left, baseline-r.size*0.9, r.width, r.size*1.2, r.link)
		switch r.style {
		case report.Added:
			v.fill(left, baseline+1, r.width, 0.5, r.colour)
		case report.Removed:
			v.fill(left, baseline-r.size*0.3, r.width, 0.5, r.colour)
		}
	}
}

// logo draws the cover's logo as large as fits a box, in its top left corner.
func (v *volume) logo(x, y, width, height float64) {
	pixels, err := png.DecodeConfig(bytes.NewReader(v.cover.Logo))
	if err != nil {
		return // binding the volume reports it
	}
	scale := min(width/float64(pixels.Width), height/float64(pixels.Height))
	v.image(logoName, x, y, float64(pixels.Width)*scale, float64(pixels.Height)*scale)
}

// close returns the file.
func (v *volume) close() ([]byte, error) {
	file, err := v.bind(v.pages())
	if err != nil {
		return nil, fmt.Errorf("cannot write the PDF: %w", err)
	}
	var (
		deflated bytes.Buffer
		text     []byte
	)
	// The level is valid, and writing to memory cannot fail.
	compressor, _ := zlib.NewWriterLevel(&deflated, 2)
	for _, p := range v.all {
		text = v.appendDictionary(text[:0], p)
		file.objects[pageObject(p.folio)] = bytes.Clone(text)

		p.endText()
		deflated.Reset()
		compressor.Reset(&deflated)
		_, _ = compressor.Write(p.stream)
		_ = compressor.Close()
		text = fmt.Appendf(text[:0], "<</Filter /FlateDecode /Length %d>>\nstream\n", deflated.Len())
		text = append(append(text, deflated.Bytes()...), "\nendstream"...)
		file.objects[streamObject(p.folio)] = bytes.Clone(text)
	}
	return file.bytes(), nil
}

// appendDictionary describes a page. A link whose anchor lies in another volume stays text.
func (v *volume) appendDictionary(text []byte, p *page) []byte {
	text = fmt.Appendf(text, "<</Type /Page /Parent %d 0 R /Resources %d 0 R /Contents %d 0 R\n/Annots [",
		pagesObject, resourcesObject, streamObject(p.folio))
	for _, l := range p.links {
		to, ok := v.anchors[l.to]
		if !ok {
			continue
		}
		text = appendLengths(append(text, "<</Type/Annot/Subtype/Link/Border[0 0 0]/Rect["...), l.area[:]...)
		text = strconv.AppendInt(append(text, "]/Dest["...), int64(pageObject(to.page)), 10)
		text = appendLengths(append(text, " 0 R/XYZ 0 "...), lengthOf(v.size.Y-max(to.y-6, 0)))
		text = append(text, "null]>>\n"...)
	}
	return append(text, "]>>"...)
}

// CanEmbed reports whether a typeface can be put in a PDF. gofpdf reads only
// TrueType outlines, and panics on some fonts that other readers accept.
func CanEmbed(typeface *drawing.Typeface) (ok bool) {
	if !bytes.HasPrefix(typeface.TTF, []byte{0, 1, 0, 0}) && !bytes.HasPrefix(typeface.TTF, []byte("true")) {
		return false
	}
	defer func() { ok = recover() == nil && ok }()
	v := newVolume(1, &report.Cover{}, newTypesetter(typeface), papers[report.A4])
	v.addPage("")
	v.write(line{{look: look{face: fallback, size: 8}, glyphs: []glyph{{r: 'a'}}}}, 0, 0)
	_, err := v.close()
	return err == nil
}
