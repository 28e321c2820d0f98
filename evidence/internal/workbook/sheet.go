package workbook

import (
	"bytes"
	"fmt"
	"image/png"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// A sheet is written from top to bottom, as a stream.
type sheet struct {
	*book
	name   string
	stream *excelize.StreamWriter
	// widths are those of the columns, in characters.
	widths []int
	// row is the last that was written.
	row   int
	rows  deflated
	links []link
	// top is how far down the sheet the next row starts, in points.
	top float64
	// holds and tableRows are what the index says of it.
	holds     string
	tableRows int
}

// A link is a cell that leads to an anchor.
type link struct {
	column, row int
	to          report.Anchor
}

// logoHeight is in points.
const logoHeight = 48

// reference names the sheet in a link or a defined name.
func (s *sheet) reference() string { return "'" + strings.ReplaceAll(s.name, "'", "''") + "'!" }

// next is the place of the row that is written next.
func (s *sheet) next() place { return place{s, s.row + 1} }

// begin sets up the view and the printed page. The first rows, if frozen is
// not 0, stay in sight.
func (s *sheet) begin(widths []int, frozen int) {
	s.widths = widths
	escaped := strings.NewReplacer("&", "&&").Replace
	header := "&L&A"
	if s.cover.Unsigned {
		header += "&C&B" + report.UnsignedMark
	}
	s.check(s.file.SetHeaderFooter(s.name, &excelize.HeaderFooterOptions{
		OddHeader: header + "&R" + escaped(drawing.Visible(s.cover.Marking)),
		OddFooter: "&L" + escaped(drawing.Visible(s.cover.Footer())) + "&RPage &P of &N",
	}))
	s.check(s.file.SetSheetProps(s.name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	s.check(s.file.SetSheetView(s.name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	s.check(s.file.SetPageMargins(s.name, &excelize.PageLayoutMarginsOptions{
		Left: new(0.4), Right: new(0.4), Top: new(0.6), Bottom: new(0.6), Header: new(0.3), Footer: new(0.3),
	}))
	s.check(s.file.SetPageLayout(s.name, &excelize.PageLayoutOptions{
		Size: new([...]int{report.A4: 9, report.Letter: 1}[s.cover.Paper]), Orientation: new("landscape"),
		FitToWidth: new(1), FitToHeight: new(0),
	}))
	var err error
	if s.stream, err = s.file.NewStreamWriter(s.name); err != nil {
		s.check(err)
		return
	}
	// excelize writes the columns in the reverse of the order that it is given them in.
	for i, width := range slices.Backward(widths) {
		s.check(s.stream.SetColWidth(i+1, i+1, float64(width)))
	}
	if frozen > 0 {
		s.check(s.stream.SetPanes(&excelize.Panes{
			Freeze: true, YSplit: frozen, TopLeftCell: cellName(1, frozen+1), ActivePane: "bottomLeft",
		}))
	}
}

func (s *sheet) end() {
	s.compress()
	if s.err == nil {
		s.check(s.stream.Flush())
	}
}

// write adds a row. Its height is in points.
func (s *sheet) write(cells []cell, height float64) {
	s.row++
	s.top += height
	if s.row > excelize.TotalRows {
		s.check(excelize.ErrMaxRows)
	}
	if s.err != nil {
		return
	}
	s.pending = appendRow(s.pending, s.row, cells, height)
	if len(s.pending) >= 1<<20 {
		s.compress()
	}
}

func (s *sheet) compress() {
	s.rows.add(&s.compressor, s.pending)
	s.pending = s.pending[:0]
	s.check(s.ctx.Err())
}

// title writes a sheet's first heading, with the document's markings.
func (s *sheet) title(heading string) {
	s.across(report.Plain(s.marked(heading)), style{role: titleRole, size: 13})
}

func (s *sheet) marked(heading string) string {
	if s.cover.Marking != "" {
		heading += "  ·  " + s.cover.Marking
	}
	if s.cover.Unsigned {
		heading += "  ·  " + report.UnsignedMark
	}
	return heading
}

// across writes text over all the columns.
func (s *sheet) across(text report.Text, look style) {
	width := int(pageWidth * fontSize / look.points())
	for _, piece := range split(text, width) {
		s.write([]cell{s.cell(0, width, piece, look)}, rowHeight(height(piece.String(), width), look))
		s.merge(0, len(s.widths))
	}
}

// merge joins some cells of the last row.
func (s *sheet) merge(first, count int) {
	if s.err == nil && count > 1 {
		s.check(s.stream.MergeCell(cellName(first+1, s.row), cellName(first+count, s.row)))
	}
}

// cell makes a value ready for a column of the next row, in which it has a width.
func (s *sheet) cell(column, width int, value report.Cell, look style) cell {
	s.spans = report.AppendSpans(s.spans[:0], value)
	text := s.spans.String()
	c := cell{text: drawing.Visible(text), lines: height(text, width)}
	look.right = look.right || report.IsNumber(value)
	switch v := value.(type) {
	case report.Count:
		c.isNumber, look.format = true, "0"
	case report.Share:
		if v.Whole > 0 {
			c.text = strconv.FormatFloat(float64(v.Permille())/1000, 'f', -1, 64)
			c.isNumber, look.format = true, "0.0%"
		}
	case report.Status:
		if v.Word != "" {
			look.tone, look.bold = v.Tone, true
		}
	default:
		to := onlyLink(s.spans)
		// A row has no use for a link to itself, and LibreOffice cuts off a link that should wrap.
		if to != "" && c.lines == 1 && len(s.links) < excelize.TotalSheetHyperlinks && s.anchors[to] != s.next() {
			s.links, look.link = append(s.links, link{column + 1, s.row + 1, to}), true
		}
		if slices.ContainsFunc(s.spans, isChange) {
			c.runs = slices.Clone(s.spans)
		}
	}
	above := &s.lastStyles[column%len(s.lastStyles)]
	if above.number == 0 || above.style != look {
		*above = numberedStyle{look, s.style(look)}
	}
	c.style = above.number
	return c
}

// A numberedStyle is a look with the workbook's number for it, which is never 0.
type numberedStyle struct {
	style
	number int
}

func isChange(span report.Span) bool {
	return span.Style == report.Added || span.Style == report.Removed
}

// onlyLink returns the anchor of a text that has one link, and no more.
func onlyLink(text report.Text) (to report.Anchor) {
	for _, span := range text {
		if span.Link != "" && to != "" {
			return ""
		} else if span.Link != "" {
			to = span.Link
		}
	}
	return to
}

// bars draws a bar behind the percentages in some rows of a column.
func (s *sheet) bars(column, first, last int) {
	s.check(s.file.SetConditionalFormat(s.name, cellName(column+1, first)+":"+cellName(column+1, last), []excelize.ConditionalFormatOptions{{
		Type: "data_bar", Criteria: "=", MinType: "num", MinValue: "0", MaxType: "num", MaxValue: "1", BarColor: "#7FB2E5",
	}}))
}

// logo puts an image in the first row. It must come before begin.
func (s *sheet) logo(image []byte) {
	size, err := png.DecodeConfig(bytes.NewReader(image))
	if err != nil {
		s.check(fmt.Errorf("the logo: %w", err))
		return
	}
	const pixels = logoHeight * 96.0 / 72
	scale := min(pixels/float64(size.Height), 4*pixels/float64(size.Width))
	s.check(s.file.AddPictureFromBytes(s.name, "A1", &excelize.Picture{Extension: ".png", File: image,
		Format: &excelize.GraphicOptions{AltText: "Logo", ScaleX: scale, ScaleY: scale, OffsetX: 2, OffsetY: 2, Positioning: "oneCell"}}))
}
