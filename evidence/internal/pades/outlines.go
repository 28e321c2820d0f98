package pades

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"github.com/go-fonts/dejavu/dejavusanscondensed"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// em is the size of the font's grid. Shapes are written on it, in whole numbers.
const em = 2048

// shapes is the font of names past Latin-1. A signature is checked by drawing it
// again, so another edition of the font would need another manner.
var shapes = sync.OnceValue(func() *sfnt.Font {
	parsed, err := sfnt.Parse(dejavusanscondensed.TTF)
	if err != nil {
		panic(err)
	}
	return parsed
})

// glyphOf returns 0 for a character that is not drawn: one that the font lacks,
// that has no shape, or whose script runs from right to left.
func glyphOf(r rune) sfnt.GlyphIndex {
	if !unicode.IsPrint(r) || unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Nko) {
		return 0
	}
	glyph, _ := shapes().GlyphIndex(nil, r)
	return glyph
}

func needsOutlines(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return !isLatin(r) && glyphOf(r) != 0 })
}

// outlines draws text as filled shapes from x, narrowed to fit a width, so that no font need be embedded.
func outlines(text string, x, width int) string {
	var glyphs []sfnt.GlyphIndex
	for _, r := range text {
		if glyphOf(r) != 0 {
			glyphs = append(glyphs, glyphOf(r))
			continue
		}
		for _, letter := range fmt.Sprintf("<U+%04X>", r) {
			glyphs = append(glyphs, glyphOf(letter))
		}
	}
	var path strings.Builder
	pen := 0
	for _, glyph := range glyphs {
		// The font is built in, and has each of these glyphs.
		segments, _ := shapes().LoadGlyph(nil, glyph, em, nil)
		advance, _ := shapes().GlyphAdvance(nil, glyph, em, font.HintingNone)
		writeShape(&path, segments, pen)
		pen += int(advance)
	}
	// The scales are in millionths.
	const full = 1_000_000 * fontSize / em
	narrowed := max(1, min(full, 1_000_000*width/max(pen, 1)))
	return fmt.Sprintf("q 0.1 g 0.%06d 0 0 -0.%06d %d 4 cm\n%sf Q\n", narrowed, full, x, path.String())
}

func writeShape(path *strings.Builder, segments sfnt.Segments, pen int) {
	var at fixed.Point26_6
	point := func(p fixed.Point26_6) { fmt.Fprintf(path, "%d %d ", pen+int(p.X), int(p.Y)) }
	for _, s := range segments {
		end, operator := s.Args[0], "l\n"
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			operator = "m\n"
		case sfnt.SegmentOpQuadTo:
			// PDF has only cubic curves, and TrueType only quadratic ones.
			control := s.Args[0]
			end, operator = s.Args[1], "c\n"
			point(fixed.Point26_6{X: (at.X + 2*control.X) / 3, Y: (at.Y + 2*control.Y) / 3})
			point(fixed.Point26_6{X: (end.X + 2*control.X) / 3, Y: (end.Y + 2*control.Y) / 3})
		}
		point(end)
		path.WriteString(operator)
		at = end
	}
}
