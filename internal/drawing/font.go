package drawing

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/go-fonts/dejavu/dejavusanscondensed"
	"github.com/go-fonts/dejavu/dejavusanscondensedbold"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// A Font is a size and weight of the package's typeface.
type Font struct {
	// Size is in points. Zero means 8.
	Size float64
	Bold bool
}

// Points returns the size with its default filled in.
func (f Font) Points() float64 {
	if f.Size == 0 {
		return 8
	}
	return f.Size
}

// Width returns the room that one line of text takes.
func (f Font) Width(text string) float64 {
	face, width := Regular(), 0.0
	if f.Bold {
		face = Bold()
	}
	for _, r := range Visible(text) {
		advance, ok := face.Advance(r)
		if !ok {
			// A browser has other fonts to fall back on, and their widest glyphs are square.
			advance = 1
		}
		width += advance
	}
	return width * f.Points()
}

// Wrap breaks text into lines no wider than width: at spaces, and within a word
// only where the word is too wide by itself.
func (f Font) Wrap(text string, width float64) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		start, space, used := 0, -1, 0.0
		for i, r := range paragraph {
			if r == ' ' {
				space = i
			}
			used += f.Width(string(r))
			if used <= width || i == start {
				continue
			}
			end, next := i, i
			if space > start {
				end, next = space, space+1
			}
			lines = append(lines, paragraph[start:end])
			_, size := utf8.DecodeRuneInString(paragraph[i:])
			start, used = next, f.Width(paragraph[next:i+size])
		}
		lines = append(lines, paragraph[start:])
	}
	return lines
}

// A Typeface is a TrueType font with its measures. It is safe for concurrent use.
type Typeface struct {
	TTF  []byte
	font *sfnt.Font
	// advances caches, for the basic plane, 0 for not yet looked up, 1 for no
	// glyph, or 2 plus the advance in thousandths of the size.
	advances [0x10000]atomic.Int32
}

// Regular and Bold return the typefaces that drawings are measured in.
var (
	Regular = BuiltIn(dejavusanscondensed.TTF)
	Bold    = BuiltIn(dejavusanscondensedbold.TTF)
)

// BuiltIn returns a function that parses, once, a font that is part of the program.
func BuiltIn(ttf []byte) func() *Typeface {
	return sync.OnceValue(func() *Typeface {
		face, err := ParseTypeface(ttf)
		if err != nil {
			panic(err)
		}
		return face
	})
}

// ParseTypeface reads a font file.
func ParseTypeface(ttf []byte) (*Typeface, error) {
	parsed, err := sfnt.Parse(ttf)
	if err != nil {
		return nil, err
	}
	return &Typeface{TTF: ttf, font: parsed}, nil
}

// Advance returns the width of a character at size 1, and whether the typeface
// has it. Characters past the basic plane count as missing, since the PDF
// writer cannot encode them.
func (t *Typeface) Advance(r rune) (float64, bool) {
	if r < 0 || int(r) >= len(t.advances) {
		return 0, false
	}
	cached := t.advances[r].Load()
	if cached == 0 {
		cached = 1
		if glyph, err := t.font.GlyphIndex(nil, r); err == nil && glyph != 0 {
			if advance, err := t.font.GlyphAdvance(nil, glyph, fixed.I(1000), font.HintingNone); err == nil {
				cached = 2 + int32(max(advance.Round(), 0))
			}
		}
		t.advances[r].Store(cached)
	}
	return float64(max(cached-2, 0)) / 1000, cached > 1
}

// Visible spells out, as <U+0007>, the characters that a document cannot hold
// or that would reorder the text around them. Tabs and line feeds stay.
func Visible(text string) string {
	if printableASCII(text) {
		return text
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if hidden(r) {
			b.WriteString(CodePoint(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func printableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// CodePoint is the visible form of a character that cannot be drawn.
func CodePoint(r rune) string { return fmt.Sprintf("<%U>", r) }

func hidden(r rune) bool {
	if r < 0x7F {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.IsControl(r) || r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069 || r == 0xFFFE || r == 0xFFFF
}
