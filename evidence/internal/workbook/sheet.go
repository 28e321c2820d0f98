package workbook

import (
	"bytes"
	"fmt"
	"image/png"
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
	row    int
	links  []link
	titled bool
}

// A link is a cell that leads to an anchor.
type link struct {
	cell string
	to   report.Anchor
}

// logoHeight is in points.
const logoHeight = 48

func cellName(column, row int) string {
	// The only error is for a place outside a sheet, and then SetRow reports it too.
	name, _ := excelize.CoordinatesToCellName(column, row)
	return name
}

// reference names the sheet in a link or a defined name.
func (s *sheet) reference() string { return "'" + strings.ReplaceAll(s.name, "'", "''") + "'!" }

// begin sets up the view and the printed page. The first rows, if frozen is
// not 0, stay in sight with the first column.
func (s *sheet) begin(widths []int, frozen int) {
	s.widths = widths
	escaped := strings.NewReplacer("&", "&&").Replace
	header := "&L&A"
	if s.cover.Unsigned {
		header += "&C&B" + report.UnsignedMark
	}
	s.check(s.file.SetHeaderFooter(s.name, &excelize.HeaderFooterOptions{
		OddHeader: header + "&R" + escaped(drawing.Visible(s.cover.Marking)),
		OddFooter: "&L" + escaped(drawing.Visible(s.cover.Reference)) + "&RPage &P of &N",
	}))
	s.check(s.file.SetSheetProps(s.name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	s.check(s.file.SetSheetView(s.name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	s.check(s.file.SetPageMargins(s.name, &excelize.PageLayoutMarginsOptions{
		Left: new(0.5), Right: new(0.5), Top: new(0.75), Bottom: new(0.75), Header: new(0.3), Footer: new(0.3),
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
	for i, width := range widths {
		s.check(s.stream.SetColWidth(i+1, i+1, float64(width)))
	}
	if frozen > 0 {
		s.check(s.stream.SetPanes(&excelize.Panes{
			Freeze: true, XSplit: 1, YSplit: frozen, TopLeftCell: cellName(2, frozen+1), ActivePane: "bottomRight",
		}))
	}
}

func (s *sheet) end() {
	if s.err == nil {
		s.check(s.stream.Flush())
	}
}

// write adds a row. A height of 0 is that of one line.
func (s *sheet) write(cells []any, height float64) {
	if s.row++; s.row%1024 == 0 {
		s.check(s.ctx.Err())
	}
	if s.err == nil {
		s.check(s.stream.SetRow(cellName(1, s.row), cells, excelize.RowOpts{Height: min(height, excelize.MaxRowHeight)}))
	}
}

// cell makes a value ready for a column of the next row.
func (s *sheet) cell(column int, value report.Cell, look style) excelize.Cell {
	var content any
	look.right = look.right || report.IsNumber(value)
	switch v := value.(type) {
	case report.Count:
		content = int(v)
	case report.Share:
		if content = v.Percent(); v.Whole > 0 {
			content, look.percent = float64(v.Permille())/1000, true
		}
	case report.Status:
		if v.Word != "" {
			content, look.tone, look.bold = drawing.Visible(v.String()), v.Tone, true
		}
	default:
		text := value.Spans()
		if to := onlyLink(text); to != "" && len(s.links) < excelize.TotalSheetHyperlinks {
			s.links, look.link = append(s.links, link{cellName(column+1, s.row+1), to}), true
		}
		content = textValue(text)
	}
	return excelize.Cell{StyleID: s.style(look), Value: content}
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

// textValue returns a string, or runs of text where words are marked as changed.
func textValue(text report.Text) any {
	marked := false
	for _, span := range text {
		marked = marked || span.Style == report.Added || span.Style == report.Removed
	}
	if !marked {
		if plain := text.String(); plain != "" {
			return drawing.Visible(plain)
		}
		return nil
	}
	runs := make([]excelize.RichTextRun, len(text))
	for i, span := range text {
		font := &excelize.Font{Family: fontFamily, Size: fontSize, Color: drawing.Ink.String()}
		switch span.Style {
		case report.Added:
			font.Color, font.Underline = drawing.Green.String(), "single"
		case report.Removed:
			font.Color, font.Strike = drawing.Red.String(), true
		}
		runs[i] = excelize.RichTextRun{Text: drawing.Visible(span.Text), Font: font}
	}
	return runs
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
