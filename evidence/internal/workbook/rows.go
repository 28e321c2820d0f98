package workbook

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// The rows of a sheet are written here, and put into what excelize makes of the rest. Its own stream of rows is
// slow, and keeps them uncompressed.

// A cell is a value that is ready for its row.
type cell struct {
	style int
	// text holds nothing that XML cannot, and is the digits of a number if isNumber is set.
	text     string
	isNumber bool
	// runs stand in for the text where words are marked as changed.
	runs report.Text
	// lines is how many it takes in its column.
	lines int
}

// appendName writes the place of a cell, such as "B7". Both count from 1.
func appendName(xml []byte, column, row int) []byte {
	return strconv.AppendInt(appendColumn(xml, column), int64(row), 10)
}

func appendColumn(xml []byte, column int) []byte {
	if column > 26 {
		xml = appendColumn(xml, (column-1)/26)
	}
	return append(xml, 'A'+byte((column-1)%26))
}

func cellName(column, row int) string { return string(appendName(nil, column, row)) }

// appendRow takes the height in points.
func appendRow(xml []byte, row int, cells []cell, height float64) []byte {
	xml = strconv.AppendInt(append(xml, `<row r="`...), int64(row), 10)
	xml = strconv.AppendFloat(append(xml, `" ht="`...), min(height, excelize.MaxRowHeight), 'f', -1, 32)
	xml = append(xml, `" customHeight="1">`...)
	for i := range cells {
		c := &cells[i]
		xml = appendName(append(xml, `<c r="`...), i+1, row)
		xml = strconv.AppendInt(append(xml, `" s="`...), int64(c.style), 10)
		switch {
		case c.runs != nil:
			xml = append(appendRuns(append(xml, `" t="inlineStr"><is>`...), c.runs), "</is></c>"...)
		case c.text == "":
			xml = append(xml, `"/>`...)
		case c.isNumber:
			xml = append(append(append(xml, `"><v>`...), c.text...), "</v></c>"...)
		default:
			xml = append(appendText(append(xml, `" t="inlineStr"><is>`...), c.text), "</is></c>"...)
		}
	}
	return append(xml, "</row>"...)
}

func appendRuns(xml []byte, runs report.Text) []byte {
	for _, span := range runs {
		colour, strike, underline := drawing.Ink, "", ""
		switch span.Style {
		case report.Added:
			colour, underline = drawing.Green, `<u val="single"/>`
		case report.Removed:
			colour, strike = drawing.Red, "<strike/>"
		}
		xml = fmt.Appendf(xml, `<r><rPr><rFont val="%s"/><family val="2"/>%s<color rgb="%08X"/><sz val="%v"/>%s</rPr>`,
			fontFamily, strike, uint32(colour), fontSize, underline)
		xml = append(appendText(xml, drawing.Visible(span.Text)), "</r>"...)
	}
	return xml
}

// escapes has the underscore for where it starts what a reader would take for the code of a character.
var escapes = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\t': "&#x9;", '_': "_x005F_"}

// appendText writes the element that holds text, which must have been made visible.
func appendText(xml []byte, text string) []byte {
	if text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ') {
		xml = append(xml, `<t xml:space="preserve">`...)
	} else {
		xml = append(xml, "<t>"...)
	}
	done := 0
	for i := range len(text) {
		if escapes[text[i]] == "" || text[i] == '_' && !startsWithCode(text[i:]) {
			continue
		}
		xml = append(append(xml, text[done:i]...), escapes[text[i]]...)
		done = i + 1
	}
	return append(append(xml, text[done:]...), "</t>"...)
}

// startsWithCode looks for the likes of "_x000D_".
func startsWithCode(text string) bool {
	return len(text) >= 7 && text[1] == 'x' && text[6] == '_' && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == ""
}
