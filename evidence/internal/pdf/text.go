package pdf

import (
	"slices"
	"strings"

	"github.com/go-fonts/dejavu/dejavusansmono"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// A face is one of the typefaces of a document.
type face int

const (
	regular face = iota
	bold
	mono
	fallback
)

var monospaced = drawing.BuiltIn(dejavusansmono.TTF)

// A look is how a piece of text is drawn.
type look struct {
	face   face
	size   float64
	colour drawing.Colour
	style  report.Style
	link   report.Anchor
}

// leading is the height of a line.
func (l look) leading() float64 { return l.size * 1.36 }

// A run is text in one look, placed within its line.
type run struct {
	look
	glyphs   []glyph
	x, width float64
}

// A line is the runs that share a baseline.
type line []run

func (l line) width() float64 {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1].x + l[len(l)-1].width
}

// A typesetter breaks text into lines, and notes what its typefaces lack.
type typesetter struct {
	faces   [fallback + 1]*drawing.Typeface
	missing map[rune]bool
	// holds, if set, says which links lead somewhere.
	holds func(report.Anchor) bool
	// plain has the advances of printable ASCII, and 0 for any other byte.
	plain [fallback + 1][256]float64
	// spans and looks are those of the text being set.
	spans report.Text
	looks []look
	// The lines that are handed out lie in these, until their room is released.
	glyphs   []glyph
	runs     []run
	setLines []line
}

// A mark is how much a typesetter holds at some time.
type mark struct{ glyphs, runs, lines int }

func (t *typesetter) mark() mark { return mark{len(t.glyphs), len(t.runs), len(t.setLines)} }

// release gives up the lines that were set since a mark, so that the next are set in their room.
func (t *typesetter) release(m mark) {
	t.glyphs = t.glyphs[:m.glyphs]
	t.runs = t.runs[:m.runs]
	t.setLines = t.setLines[:m.lines]
}

// A glyph is a character with its width, and the index of its look.
type glyph struct {
	r     rune
	look  int32
	width float64
}

func newTypesetter(extra *drawing.Typeface) *typesetter {
	t := &typesetter{
		faces:   [...]*drawing.Typeface{drawing.Regular(), drawing.Bold(), monospaced(), extra},
		missing: map[rune]bool{},
	}
	for f := range fallback {
		for r := ' '; r <= '~'; r++ {
			t.plain[f][r], _ = t.faces[f].Advance(r)
		}
	}
	return t
}

// styled returns the look of a span within text of the base look.
func styled(base look, span report.Span) look {
	base.style, base.link = span.Style, span.Link
	switch span.Style {
	case report.Strong:
		base.face = bold
	case report.Code:
		base.face, base.size = mono, base.size*0.88
	case report.Muted:
		base.colour = drawing.Grey
	case report.Added:
		base.colour = drawing.Green
	case report.Removed:
		base.colour = drawing.Red
	}
	if span.Link != "" {
		base.colour = drawing.Blue
	}
	return base
}

// shape turns text into glyphs, whose looks are in t.looks.
func (t *typesetter) shape(text report.Text, base look) []glyph {
	start := len(t.glyphs)
	t.looks = t.looks[:0]
	for _, span := range text {
		if span.Remedy {
			continue
		}
		if span.Link != "" && t.holds != nil && !t.holds(span.Link) {
			span.Link = ""
		}
		wanted := styled(base, span)
		rest := t.addPlain(span.Text, wanted)
		if rest == "" {
			continue
		}
		for _, r := range strings.ReplaceAll(drawing.Visible(rest), "\t", "    ") {
			if !t.add(r, wanted) {
				t.missing[r] = true
				for _, spelt := range drawing.CodePoint(r) {
					t.add(spelt, wanted)
				}
			}
		}
	}
	return t.glyphs[start:]
}

// addPlain appends the printable ASCII with which text starts, and returns the rest.
func (t *typesetter) addPlain(text string, wanted look) (rest string) {
	if text == "" {
		return ""
	}
	index, advances, glyphs := t.lookIndex(wanted), &t.plain[wanted.face], t.glyphs
	n := 0
	for ; n < len(text) && advances[text[n]] > 0; n++ {
		glyphs = append(glyphs, glyph{rune(text[n]), index, advances[text[n]] * wanted.size})
	}
	t.glyphs = glyphs
	return text[n:]
}

// lookIndex gives neighbours in one look the same index.
func (t *typesetter) lookIndex(wanted look) int32 {
	if len(t.looks) == 0 || t.looks[len(t.looks)-1] != wanted {
		t.looks = append(t.looks, wanted)
	}
	return int32(len(t.looks) - 1)
}

// add appends a character in the first typeface that has it.
func (t *typesetter) add(r rune, wanted look) bool {
	for _, f := range [...]face{wanted.face, regular, fallback} {
		if t.faces[f] == nil {
			continue
		}
		if advance, ok := t.faces[f].Advance(r); ok || r == '\n' {
			wanted.face = f
			t.glyphs = append(t.glyphs, glyph{r, t.lookIndex(wanted), advance * wanted.size})
			return true
		}
	}
	return false
}

// extent returns the widths of the widest word and of the widest unbroken line.
func (t *typesetter) extent(text report.Text, base look) (widestWord, widestLine float64) {
	defer t.release(t.mark())
	var word, whole float64
	for _, g := range t.shape(text, base) {
		word, whole = word+g.width, whole+g.width
		switch g.r {
		case '\n':
			word, whole = 0, 0
		case ' ':
			word = 0
		}
		widestWord, widestLine = max(widestWord, word), max(widestLine, whole)
	}
	return widestWord, widestLine
}

// wrap sets text in lines no wider than width. There is always one.
func (t *typesetter) wrap(text report.Text, base look, width float64) []line {
	start := len(t.setLines)
	for rest := t.shape(text, base); ; {
		end := 0
		for end < len(rest) && rest[end].r != '\n' {
			end++
		}
		t.paragraph(rest[:end], width)
		if end == len(rest) {
			return slices.Clip(t.setLines[start:])
		}
		rest = rest[end+1:]
	}
}

func (t *typesetter) paragraph(glyphs []glyph, width float64) {
	indent := min(hanging(glyphs), width/2)
	for x := 0.0; ; x = indent {
		end := fit(glyphs, width-x)
		t.setLines = append(t.setLines, t.line(glyphs[:end], x))
		for end < len(glyphs) && glyphs[end].r == ' ' {
			end++
		}
		if glyphs = glyphs[end:]; len(glyphs) == 0 {
			return
		}
	}
}

// hanging returns the width of a list item's indent and bullet.
func hanging(glyphs []glyph) float64 {
	var indent, width float64
	previous := ' '
	for _, g := range glyphs {
		width += g.width
		if g.r == ' ' && strings.ContainsRune(" -*•.", previous) {
			indent = width
		} else if !strings.ContainsRune("-*•.0123456789", g.r) {
			break
		}
		previous = g.r
	}
	return indent
}

// fit returns how many glyphs go on a line: up to a space, failing that up to
// a joint in a name or path, and failing that all there is room for. What then
// takes two lines, as a digest may, is halved.
func fit(glyphs []glyph, width float64) int {
	space, joint, inked := 0, 0, false
	for i, g := range glyphs {
		if g.r == ' ' && inked {
			space = i
		}
		inked = inked || g.r != ' '
		if width -= g.width; width < -0.01 {
			switch {
			case space > 0:
				return space
			case joint > 0:
				return joint
			case 2*i >= len(glyphs):
				return (len(glyphs) + 1) / 2
			}
			return max(i, 1)
		}
		if g.r == '_' || g.r == '/' || g.r == '-' || g.r == '.' || g.r == ':' {
			joint = i + 1
		}
	}
	return len(glyphs)
}

func (t *typesetter) line(glyphs []glyph, x float64) line {
	start := len(t.runs)
	for len(glyphs) > 0 {
		n, width := 0, 0.0
		for ; n < len(glyphs) && glyphs[n].look == glyphs[0].look; n++ {
			width += glyphs[n].width
		}
		t.runs = append(t.runs, run{look: t.looks[glyphs[0].look], glyphs: glyphs[:n], x: x, width: width})
		glyphs, x = glyphs[n:], x+width
	}
	return slices.Clip(t.runs[start:])
}

// label sets text as one line, however long.
func (t *typesetter) label(text string, base look) line {
	return t.line(t.shape(report.Plain(strings.ReplaceAll(text, "\n", " ")), base), 0)
}

// fitted sets text as one line, made smaller if it is wider than width.
func (t *typesetter) fitted(text string, base look, width float64) line {
	set := t.label(text, base)
	if set.width() > width {
		base.size *= width / set.width()
		return t.label(text, base)
	}
	return set
}
