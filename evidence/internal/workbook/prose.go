package workbook

import (
	"github.com/dossier/dossier/evidence/internal/report"
)

// proseWidths are the columns of a sheet of paragraphs, figures and short tables.
var proseWidths = []int{56, 16, 16, 56}

func (s *sheet) block(block report.Block) {
	switch b := block.(type) {
	case report.Heading:
		s.anchor(b.Anchor, place{s, s.row + 1})
		s.across(report.Plain(b.Text), style{role: titleRole, size: 11})
		return
	case report.Paragraph:
		text := b.Text
		if b.Tone != report.NoTone {
			text = append(report.Plain(b.Tone.Symbol()+" "), text...)
		}
		s.across(text, style{role: proseRole, tone: b.Tone})
	case report.Facts:
		for _, fact := range b {
			s.merged([]any{s.cell(0, report.Plain(fact.Name), style{role: nameRole})}, fact.Value, style{})
		}
	case report.Tiles:
		for _, tile := range b {
			s.write([]any{s.cell(0, report.Link(tile.Label, tile.Link), style{}), s.cell(1, report.Count(tile.Count), style{bold: true, tone: tile.Tone})}, 0)
		}
	case report.Figures:
		first := s.row + 2
		s.short(&report.Table{
			Columns: report.Columns("Figure", "Reached", "Of", "Share"),
			Rows: report.Each(b, func(f report.Figure) report.Row {
				return report.Cells(report.Link(f.Label, f.Link), report.Count(f.Share.Part), report.Count(f.Share.Whole), f.Share)
			}),
		})
		if len(b) > 0 {
			s.bars(3, first, s.row)
		}
	case *report.Table:
		s.short(b.In(report.Workbook))
	}
	s.write(nil, 8)
}

// title writes the heading of a section, the first with the document's markings.
func (s *sheet) title(heading string) {
	if s.cover.Marking != "" && !s.titled {
		heading += "  ·  " + s.cover.Marking
	}
	if s.cover.Unsigned && !s.titled {
		heading += "  ·  " + report.UnsignedMark
	}
	s.titled = true
	s.across(report.Plain(heading), style{role: titleRole, size: 13})
}

// across writes text over all the columns.
func (s *sheet) across(text report.Text, look style) { s.merged(nil, text, look) }

// merged writes a row whose last value takes all the remaining columns.
func (s *sheet) merged(before []any, value report.Cell, look style) {
	first, last, width := len(before), len(before), 0
	for ; last < len(s.widths) && width < 130; last++ {
		width += s.widths[last]
	}
	width = int(float64(width) * fontSize / look.points())
	if list, ok := value.(report.List); ok {
		value = list.Spans()
	}
	for _, piece := range split(value.Spans(), width) {
		content := value
		if _, isText := value.(report.Text); isText {
			content = piece
		}
		cells := append(before[:first:first], s.cell(first, content, look))
		for len(cells) < last {
			cells = append(cells, s.cell(0, report.Text(nil), look))
		}
		s.write(cells, rowHeight(height(piece.String(), width), look))
		if s.err == nil && last > first+1 {
			s.check(s.stream.MergeCell(cellName(first+1, s.row), cellName(last, s.row)))
		}
	}
}

// short writes a table among other blocks. Only its last column may hold long text.
func (s *sheet) short(table *report.Table) {
	sample := table.Sample()
	if len(sample) == 0 {
		s.across(report.Plain(table.Empty), style{role: noteRole})
		return
	}
	if table.Note != "" {
		s.across(report.Plain(table.Note), style{role: noteRole})
	}
	write := func(cells []report.Cell, look style, right func(int) bool) {
		last := len(cells) - 1
		before := make([]any, last)
		for i := range before {
			look.right = right(i)
			before[i] = s.cell(i, cells[i], look)
		}
		look.right = right(last)
		s.merged(before, cells[last], look)
	}
	right := func(column int) bool { return report.IsNumber(sample[0].Cells[column]) }
	titles := make([]report.Cell, len(table.Columns))
	for i, column := range table.Columns {
		titles[i] = report.Plain(column.Title)
	}
	write(titles, style{role: headerRole}, right)
	for row := range table.Rows {
		write(row.Cells, style{total: row.Total}, right)
	}
}
