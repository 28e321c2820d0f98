package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/drawing"
)

// A Cell is a Text, List, Count, Share, Ratio or Status.
type Cell interface {
	// Spans words the cell.
	Spans() Text
}

// A Text is a run of spans. It may hold line feeds.
type Text []Span

// A Span is text in one style, which may be a link.
type Span struct {
	Text  string
	Style Style
	Link  Anchor
	// Verbatim marks a value, in which a backtick is a character like any other.
	// Elsewhere HTML shows what stands between two as code.
	Verbatim bool
	// Remedy marks what the team is to type, which a PDF leaves out.
	Remedy bool
}

// A Style is the look of a span.
type Style int

// The styles. Added and Removed mark the words of a difference, by underlining
// and striking out as well as by colour.
const (
	Normal Style = iota
	Strong
	Muted
	Code
	Added
	Removed
)

// Plain returns text in the normal style.
func Plain(text string) Text { return Text{{Text: text}} }

// Verbatim returns a value in the normal style.
func Verbatim(text string) Text { return Text{{Text: text, Verbatim: true}} }

// Styled returns text in one style.
func Styled(style Style, text string) Text { return Text{{Text: text, Style: style}} }

// Link returns text that leads to an anchor.
func Link(text string, to Anchor) Text { return Text{{Text: text, Link: to}} }

// Spans returns the text itself.
func (t Text) Spans() Text { return t }

func (t Text) String() string {
	if len(t) == 1 {
		return t[0].Text
	}
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}

// A List is items of one kind, such as IDs.
type List []Span

// Spans puts commas between the items.
func (l List) Spans() Text { return l.appendTo(make(Text, 0, 2*len(l))) }

func (l List) appendTo(text Text) Text {
	for i, item := range l {
		if i > 0 {
			text = append(text, Span{Text: ", "})
		}
		text = append(text, item)
	}
	return text
}

// AppendSpans words a cell as Spans does, in room that the caller has.
func AppendSpans(text Text, cell Cell) Text {
	switch c := cell.(type) {
	case List:
		return c.appendTo(text)
	case Count:
		return append(text, c.Spans()...)
	case Status:
		return append(text, c.Spans()...)
	}
	return append(text, cell.Spans()...)
}

// A Count is a whole number, which stays a number in the workbook.
type Count int

// Spans words the number.
func (c Count) Spans() Text { return Plain(strconv.Itoa(int(c))) }

// A Share is a part of a whole. As a cell it shows the percentage.
type Share struct{ Part, Whole int }

// Permille returns the share in thousandths, rounded down so that only the
// whole reads as 100%. A share of nothing is 0.
func (s Share) Permille() int {
	if s.Whole == 0 {
		return 0
	}
	return int(int64(s.Part) * 1000 / int64(s.Whole))
}

// Percent returns "94.6%", or "n/a" for a share of nothing.
func (s Share) Percent() string {
	if s.Whole == 0 {
		return "n/a"
	}
	return strconv.FormatFloat(float64(s.Permille())/10, 'f', -1, 64) + "%"
}

// Ratio returns "123 of 130".
func (s Share) Ratio() string { return fmt.Sprintf("%d of %d", s.Part, s.Whole) }

// Tone is Good for the whole, and for nothing less.
func (s Share) Tone() Tone {
	switch s.Whole {
	case 0:
		return Neutral
	case s.Part:
		return Good
	}
	return Doubtful
}

// Bar is the colour of the share's bar.
func (s Share) Bar() drawing.Colour {
	if s.Tone() == Good {
		return Good.Fill()
	}
	return NoTone.Fill()
}

// Spans words the percentage.
func (s Share) Spans() Text { return Plain(s.Percent()) }

// A Ratio is a share that shows its numerator and denominator too.
type Ratio Share

// Spans words the percentage above the numbers.
func (r Ratio) Spans() Text {
	return Text{{Text: Share(r).Percent()}, {Text: "\n" + Share(r).Ratio(), Style: Muted}}
}

// IsNumber reports whether a cell belongs at the right of its column.
func IsNumber(cell Cell) bool {
	switch cell.(type) {
	case Count, Share, Ratio:
		return true
	}
	return false
}

// A Status is a verdict or a state: a word, a symbol and a colour together.
type Status struct {
	Tone Tone
	Word string
}

func (s Status) String() string {
	if s.Word == "" {
		return ""
	}
	return s.Tone.Symbol() + " " + s.Word
}

// Spans words the status with its symbol.
func (s Status) Spans() Text { return Plain(s.String()) }

// A Tone is what a status means to the reader.
type Tone int

// The tones. Good is kept for what was executed and passed, or is complete.
const (
	NoTone Tone = iota
	Good
	Bad
	Doubtful
	Held
	Noted
	Neutral
)

var tones = [...]struct {
	name, symbol    string
	ink, tint, fill drawing.Colour
}{
	NoTone:   {"plain", "", drawing.Navy, drawing.GreyTint, 0xFF3F83C9},
	Good:     {"good", "✓", drawing.Green, drawing.GreenTint, 0xFF2E9458},
	Bad:      {"bad", "✗", drawing.Red, drawing.RedTint, 0xFFD23B31},
	Doubtful: {"doubtful", "▲", drawing.Amber, drawing.AmberTint, 0xFFF0AC2B},
	Held:     {"held", "■", drawing.Purple, drawing.PurpleTint, 0xFF8A5CC4},
	Noted:    {"noted", "◆", drawing.Blue, drawing.BlueTint, 0xFF7FB2E5},
	Neutral:  {"neutral", "○", drawing.Grey, drawing.GreyTint, 0xFFA3ACB8},
}

func (t Tone) String() string { return tones[t].name }

// Symbol tells the tone where colour cannot.
func (t Tone) Symbol() string { return tones[t].symbol }

// Ink is the tone's strong colour.
func (t Tone) Ink() drawing.Colour { return tones[t].ink }

// Fill is the tone's colour in a chart.
func (t Tone) Fill() drawing.Colour { return tones[t].fill }

// Tint is the tone's background.
func (t Tone) Tint() drawing.Colour { return tones[t].tint }
