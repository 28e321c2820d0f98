package workbook

import (
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// rowLines is how many lines of text are given to one row. The tallest row
// shows 32, and breaking at words wastes some. Even in the widest column they
// hold far fewer than the 32,767 characters past which excelize cuts a cell.
const rowLines = 24

// tenths estimates the width of a character, in tenths of a digit's.
func tenths(r rune) int {
	switch {
	case r >= 0x2E80:
		return 20
	case r >= 'A' && r <= 'Z':
		return 13
	}
	return 10
}

// breadth estimates the width of a line, in digits.
func breadth(line string) int {
	sum := 0
	for _, r := range line {
		sum += tenths(r)
	}
	return (sum + 9) / 10
}

// height estimates the lines that text takes in a column.
func height(text string, width int) int {
	lines := 0
	for line := range strings.SplitSeq(text, "\n") {
		lines++
		used := 0
		for word := range strings.SplitAfterSeq(line, " ") {
			size := breadth(word)
			if used > 0 && used+size > width {
				lines, used = lines+1, 0
			}
			for used += size; used > width+1; used -= width {
				lines++
			}
		}
	}
	return lines
}

// rowHeight returns the points that some lines take. LibreOffice does not fit a
// row to its text when it opens a file, and no program fits one with merged cells.
func rowHeight(lines int, look style) float64 { return (float64(lines)*1.25 + 0.4) * look.points() }

// split cuts text into pieces that each fit one row. Put together, they are the
// text again.
func split(text report.Text, width int) []report.Text {
	if length(text) < rowLines {
		return []report.Text{text}
	}
	pieces := []report.Text{nil}
	lines, used := 1, 0
	for _, span := range text {
		whole, start := drawing.Visible(span.Text), 0
		add := func(end int) {
			if span.Text, start = whole[start:end], end; span.Text != "" {
				pieces[len(pieces)-1] = append(pieces[len(pieces)-1], span)
			}
		}
		for i, r := range whole {
			// A piece ends after a space if its last line has one.
			if lines > rowLines || lines == rowLines && i > 0 && whole[i-1] == ' ' && used > width*5 {
				add(i)
				pieces, lines, used = append(pieces, nil), 1, 0
			}
			if used += tenths(r); r == '\n' || used > width*10 {
				lines, used = lines+1, 0
			}
		}
		add(len(whole))
	}
	return pieces
}

func length(text report.Text) int {
	sum := 0
	for _, span := range text {
		sum += len(span.Text)
	}
	return sum
}
