package pdf

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/jung-kurt/gofpdf"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// A binding is all of a file but what is on its pages: the fonts, the logo, the bookmarks and the properties.
// It alone talks to gofpdf, which makes a file of blank pages. Drawing through it is slow.
type binding struct {
	cover *report.Cover
	size  drawing.Point
	faces [fallback + 1]*drawing.Typeface
	// used marks the characters that are drawn, and is nil for a face in which none is.
	used      [fallback + 1]*[0x10000]bool
	bookmarks []bookmark
	// keywords are in ASCII.
	keywords string
}

type bookmark struct {
	title string
	level int
	place
}

// The names by which pages ask for the fonts and the logo.
var faceNames = [...]string{regular: "regular", bold: "bold", mono: "mono", fallback: "fallback"}

const logoName = "logo"

// The numbers that gofpdf gives its objects.
const (
	pagesObject     = 1
	resourcesObject = 2
)

func pageObject(folio int) int   { return 2*folio + 1 }
func streamObject(folio int) int { return 2*folio + 2 }

// use has the file's fonts hold the characters of a run.
func (b *binding) use(r *run) {
	if b.used[r.face] == nil {
		b.used[r.face] = new([0x10000]bool)
	}
	used := b.used[r.face]
	for _, g := range r.glyphs {
		used[g.r] = true
	}
}

// bind returns a file whose pages are yet to be replaced.
func (b *binding) bind(pages int) (*file, error) {
	blank := b.blank(pages)
	b.addFonts(blank)
	if b.cover.Logo != nil {
		blank.RegisterImageOptionsReader(logoName, gofpdf.ImageOptions{ImageType: "PNG"}, bytes.NewReader(b.cover.Logo))
	}
	// gofpdf encodes a bookmark for the current font, which is by now a Unicode one.
	for _, mark := range b.bookmarks {
		blank.SetPage(mark.page)
		blank.Bookmark(basicPlane(mark.title), mark.level, mark.y)
	}
	blank.SetPage(pages)
	var out bytes.Buffer
	err := blank.Output(&out)
	if err != nil {
		return nil, err
	}
	f, err := parseFile(out.Bytes())
	if err != nil {
		return nil, err
	}
	return f, b.nameResources(f)
}

func (b *binding) blank(pages int) *gofpdf.Fpdf {
	blank := gofpdf.NewCustom(&gofpdf.InitType{UnitStr: "pt", Size: gofpdf.SizeType{Wd: b.size.X, Ht: b.size.Y}})
	// This holds for the pages only.
	blank.SetCompression(false)
	blank.SetCatalogSort(true)
	blank.SetCreationDate(b.cover.Time.UTC())
	blank.SetModificationDate(b.cover.Time.UTC())
	blank.SetTitle(basicPlane(b.cover.Project+": "+b.cover.Title), true)
	blank.SetSubject(basicPlane(b.cover.Source), true)
	blank.SetCreator(basicPlane(b.cover.Tool), true)
	blank.SetKeywords(b.keywords, false)
	for range pages {
		blank.AddPage()
	}
	return blank
}

// addFonts writes each character once, since gofpdf embeds those that it has seen.
func (b *binding) addFonts(blank *gofpdf.Fpdf) {
	for f, used := range b.used {
		if used == nil {
			continue
		}
		var characters strings.Builder
		for r, drawn := range used {
			if drawn {
				characters.WriteRune(rune(r))
			}
		}
		// gofpdf writes into the font's bytes as it makes a subset.
		blank.AddUTF8FontFromBytes(faceNames[f], "", bytes.Clone(b.faces[f].TTF))
		blank.SetFont(faceNames[f], "", 8)
		blank.Text(0, 0, characters.String())
	}
}

// nameResources gives the fonts and the logo the names by which the pages know them.
func (b *binding) nameResources(f *file) error {
	var missing error
	entry := func(name, start string) string {
		number := slices.IndexFunc(f.objects, func(body []byte) bool { return bytes.HasPrefix(body, []byte(start)) })
		if number < 0 {
			missing = fmt.Errorf("%w: it has no %s", errLayout, name)
		}
		return fmt.Sprintf("/%s %d 0 R", name, number)
	}
	var fonts, images string
	for i, name := range faceNames {
		if b.used[i] != nil {
			fonts += entry(name, "<</Type /Font\n/Subtype /Type0\n/BaseFont /utf8"+name+"\n")
		}
	}
	if b.cover.Logo != nil {
		images = entry(logoName, "<</Type /XObject\n/Subtype /Image\n")
	}
	f.objects[resourcesObject] = fmt.Appendf(nil, "<</Font <<%s>> /XObject <<%s>>>>", fonts, images)
	return missing
}

// basicPlane spells out the characters that gofpdf cannot encode.
func basicPlane(text string) string {
	var b bytes.Buffer
	for _, r := range drawing.Visible(text) {
		if r > 0xFFFF {
			b.WriteString(drawing.CodePoint(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
