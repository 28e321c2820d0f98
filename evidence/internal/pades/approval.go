package pades

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dossier/dossier/evidence/internal/keys"
)

// RowHeight is that of a row of the approval block, in points.
const RowHeight = 15

// Columns says where the role, the signer, the time and the certificate start
// in a row, in points from its left edge, and where the last ends.
var Columns = [...]int{4, 104, 304, 404, 495}

// A Block is the room that a document's first page keeps for sign-offs. Top is
// in points from the foot of the page.
type Block struct{ Left, Top, Rows int }

// Keywords returns what a document states as its keywords, to have each
// signature after the first drawn in the block.
func (b Block) Keywords() string { return fmt.Sprintf("approvals %d %d %d", b.Left, b.Top, b.Rows) }

// A parenthesis within a string is escaped, so no title can hold this.
var blockPattern = regexp.MustCompile(`\n/Keywords \(approvals (\d{1,3}) (\d{1,3}) ([1-9]\d?)\)`)

// findBlock returns the zero value for a document that has none.
func findBlock(info string) (b Block) {
	if match := blockPattern.FindStringSubmatch(info); match != nil {
		// The pattern admits only small numbers.
		b.Left, _ = strconv.Atoi(match[1])
		b.Top, _ = strconv.Atoi(match[2])
		b.Rows, _ = strconv.Atoi(match[3])
	}
	return b
}

// rectangle is the place of the nth sign-off, for n from 1. Those for which
// there is no row share the last.
func (b Block) rectangle(n int) string {
	bottom := b.Top - RowHeight*min(n, b.Rows)
	return fmt.Sprintf("[%d %d %d %d]", b.Left, bottom+1, b.Left+Columns[len(Columns)-1], bottom+RowHeight-1)
}

// A manner is a way to show a sign-off. Each is part of the stored format.
type manner int

const (
	invisible manner = iota
	// spelt has the code of each character past Latin-1.
	spelt
	// outlined draws the shapes of those that the built-in font has.
	outlined
	// addressed follows a name that still has codes with the signer's mail address, on two lines if need be.
	addressed
)

// appearance is the object that draws the nth sign-off.
func (b Block) appearance(n int, mark keys.Mark, how manner) string {
	cells := []string{
		mark.Role, keys.Name(mark.Chain[0]), mark.Time.UTC().Format("2006-01-02 15:04 UTC"),
		keys.Fingerprint(mark.Chain[0])[:16],
	}
	width, height := Columns[len(Columns)-1], RowHeight-2
	var drawn strings.Builder
	if n > b.Rows {
		cells = []string{fmt.Sprintf("%d more sign-offs", n-b.Rows+1), `"dossier verify" lists them`}
		fmt.Fprintf(&drawn, "1 g 0 0 %d %d re f\n", width, height)
	}
	for i, cell := range cells {
		x, room := Columns[i], Columns[i+1]-Columns[i]-4
		switch {
		case how < addressed || PrintedAs(cell) == cell:
			drawn.WriteString(lettering(cell, x, room, how))
		case i == signerColumn:
			drawn.WriteString(codes(cell, readableAddress(mark.Chain[0]), x, room))
		default:
			drawn.WriteString(codes(cell, "", x, room))
		}
	}
	return fmt.Sprintf("<</Type /XObject /Subtype /Form /BBox [0 0 %d %d] /Resources <</Font <</F "+
		"<</Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>>>>>> /Length %d>>\n"+
		"stream\n%s\nendstream", width, height, drawn.Len(), drawn.String())
}

const (
	signerColumn = 1
	fontSize     = 8
)

// lettering draws one line of text from x, within a width.
func lettering(text string, x, width int, how manner) string {
	if how >= outlined && needsOutlines(text) {
		return outlines(text, x, width)
	}
	encoded, breadth := latin(text)
	// A long text is narrowed, in whole percent so that every machine writes the same.
	scale := max(1, min(100, 100*1000*width/max(breadth*fontSize, 1)))
	return fmt.Sprintf("BT 0.1 g /F %d Tf %d Tz %d 4 Td <%X> Tj ET\n", fontSize, scale, x, encoded)
}

func isLatin(r rune) bool { return r >= ' ' && r <= '~' || r >= '¡' && r <= 'ÿ' }

// latin encodes text for Helvetica, which every reader has, with the code of
// each character past Latin-1. The breadth is in thousandths of the font's size,
// and errs on the wide side.
func latin(text string) (encoded []byte, breadth int) {
	for _, r := range text {
		if isLatin(r) {
			encoded = append(encoded, byte(r))
		} else {
			encoded = fmt.Appendf(encoded, "<U+%04X>", r)
		}
	}
	for _, c := range encoded {
		switch {
		case c > '~' || strings.IndexByte("MWm@%", c) >= 0:
			breadth += 1015
		case c >= 'A' && c <= 'Z' || c == 'w' || c == '&':
			breadth += 780
		case strings.IndexByte(" .,:-", c) >= 0:
			breadth += 335
		default:
			breadth += 585
		}
	}
	return encoded, breadth
}
