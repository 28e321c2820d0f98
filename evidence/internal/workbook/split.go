package workbook

import (
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// rowLines is how many lines of text are given to one row, so that two such rows
// fit a page.
const rowLines = 20

// cellBytes keeps a cell well within its 32,767 characters. Only spaces, which never wrap, come so far.
const cellBytes = 16 << 10

// tenths estimates the width of a character, in tenths of a digit's.
func tenths(r rune) int {
	switch {
	case r < utf8.RuneSelf:
		return int(asciiTenths[r])
	case r >= 0x2E80:
		return 20
	}
	return 14
}

// asciiTenths errs on the wide side of Arial and of the fonts that stand in for it.
var asciiTenths = func() (widths [utf8.RuneSelf]uint8) {
	for r := range rune(utf8.RuneSelf) {
		switch {
		case strings.ContainsRune("ijl.,:;' ", r):
			widths[r] = 6
		case strings.ContainsRune("Ifrt-()[]/!", r):
			widths[r] = 7
		case strings.ContainsRune("MWm@%", r):
			widths[r] = 17
		case r >= 'A' && r <= 'Z' || strings.ContainsRune("w=<>+&#~^", r):
			widths[r] = 13
		default:
			widths[r] = 10
		}
	}
	return widths
}()

// breadth estimates the width of a line, in digits.
func breadth(line string) int {
	sum := 0
	for _, r := range line {
		sum += tenths(r)
	}
	return (sum + 9) / 10
}

// A ruler follows text as it wraps in a column. Its measures are in tenths of a digit.
type ruler struct{ room, used, word int }

// newRuler leaves a digit for the cell's margins.
func newRuler(width int) ruler { return ruler{room: max(width-1, 2) * 10} }

// add reports whether a character starts a line, or takes its word to one.
func (u *ruler) add(r rune) bool {
	size := tenths(r)
	switch {
	case r == '\n':
		u.used, u.word = 0, 0
	case r == ' ':
		u.used, u.word = u.used+size, 0
		return false
	case u.used+size <= u.room:
		u.used, u.word = u.used+size, u.word+size
		return false
	case u.word+size <= u.room:
		u.used, u.word = u.word+size, u.word+size
	default:
		u.used, u.word = size, size
	}
	return true
}

// breaks adds text, and counts the lines that it starts.
func (u *ruler) breaks(text string) (count int) {
	for _, r := range text {
		// Most characters are letters that fit.
		if r > ' ' && r < utf8.RuneSelf && u.used+int(asciiTenths[r]) <= u.room {
			u.used += int(asciiTenths[r])
			u.word += int(asciiTenths[r])
		} else if u.add(r) {
			count++
		}
	}
	return count
}

// height estimates the lines that text takes in a column.
func height(text string, width int) int {
	u := newRuler(width)
	return 1 + u.breaks(text)
}

// rowHeight returns the points that some lines take. LibreOffice does not fit a
// row to its text when it opens a file, and no program fits one with merged cells.
func rowHeight(lines int, look style) float64 { return (float64(lines)*1.25 + 0.4) * look.points() }

// split cuts text into pieces that each fit one row. Put together, they are the
// text again.
func split(text report.Text, width int) []report.Text {
	if fitsOneRow(text, width) {
		return []report.Text{text}
	}
	pieces := []report.Text{nil}
	lines, size, u, previous := 1, 0, newRuler(width), rune(0)
	for _, span := range text {
		whole, start := drawing.Visible(span.Text), 0
		add := func(end int) {
			span.Text, start = whole[start:end], end
			if span.Text != "" {
				pieces[len(pieces)-1] = append(pieces[len(pieces)-1], span)
			}
		}
		for i, r := range whole {
			// A piece ends with one of its last lines if it can, and else with a word.
			full := lines > rowLines || size >= cellBytes
			if full || lines == rowLines && previous == ' ' || lines > rowLines-3 && previous == '\n' {
				add(i)
				pieces, lines, size, u = append(pieces, nil), 1, 0, newRuler(width)
			}
			if u.add(r) {
				lines++
			}
			size += utf8.RuneLen(r)
			previous = r
		}
		add(len(whole))
	}
	return pieces
}

// fitsOneRow reports whether text is far from being split.
func fitsOneRow(text report.Text, width int) bool {
	if length(text) < rowLines {
		return true
	}
	lines, size, u := 1, 0, newRuler(width)
	for _, span := range text {
		visible := drawing.Visible(span.Text)
		lines += u.breaks(visible)
		size += len(visible)
	}
	return lines <= rowLines-3 && size < cellBytes
}

func length(text report.Text) int {
	sum := 0
	for _, span := range text {
		sum += len(span.Text)
	}
	return sum
}
