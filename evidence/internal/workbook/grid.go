package workbook

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/evidence/internal/report"
)

// grid writes a table with a frozen header and filters, from the sheet first
// on, and returns the sheets that it took.
func (b *book) grid(first *sheet, title string, table *report.Table) []*sheet {
	sample := table.Sample()
	widths, note := columnWidths(table.Columns, sample), table.Note
	if len(sample) == 0 {
		note = table.Empty
	}
	// The title and the note stand above the header, a row each.
	const header = 3
	open := func(s *sheet) {
		s.begin(widths, header)
		s.title(title)
		s.across(report.Plain(note), style{role: noteRole, size: 9})
		s.header(table.Columns, sample)
	}
	finish := func(s *sheet) {
		for i := range table.Columns {
			if len(sample) > 0 && s.row > header {
				if _, ok := sample[0].Cells[i].(report.Share); ok {
					s.bars(i, header+1, s.row)
				}
			}
		}
		b.check(b.file.AutoFilter(s.name, cellName(1, header)+":"+cellName(len(widths), s.row), nil))
		b.check(b.file.SetDefinedName(&excelize.DefinedName{
			Name: "_xlnm.Print_Titles", RefersTo: fmt.Sprintf("%s$%d:$%[2]d", s.reference(), header), Scope: s.name,
		}))
		s.end()
	}

	s, sheets := first, []*sheet{first}
	open(s)
	for row := range table.Rows {
		if b.err != nil {
			break
		}
		for _, each := range spread(row, table.Columns) {
			for _, part := range continued(each, table.Columns, widths) {
				if s.row >= b.limit {
					finish(s)
					s = b.addSheet(first.name)
					sheets = append(sheets, s)
					open(s)
				}
				s.data(part)
			}
		}
	}
	finish(s)
	return sheets
}

// header puts each title on the side of its values. Else a number stands nearer
// to the next column's title than to its own.
func (s *sheet) header(columns []report.Column, sample []report.Row) {
	cells := make([]any, len(columns))
	for i, column := range columns {
		cells[i] = s.cell(i, report.Plain(column.Title), style{role: headerRole, right: len(sample) > 0 && report.IsNumber(sample[0].Cells[i])})
	}
	s.write(cells, 20)
}

func (s *sheet) data(row report.Row) {
	s.anchor(row.Anchor, place{s, s.row + 1})
	cells, lines := make([]any, len(row.Cells)), 1
	for i, value := range row.Cells {
		// A row has no use for a link to itself.
		if text, ok := value.(report.Text); ok && len(text) == 1 && text[0].Link == row.Anchor && s.anchors[row.Anchor] == (place{s, s.row + 1}) {
			value = report.Plain(text[0].Text)
		}
		cells[i] = s.cell(i, value, style{total: row.Total})
		lines = max(lines, height(value.Spans().String(), s.widths[i]))
	}
	s.write(cells, rowHeight(lines, style{}))
}

func columnWidths(columns []report.Column, sample []report.Row) []int {
	widths := make([]int, len(columns))
	for i, column := range columns {
		widest := 0
		for _, row := range sample {
			cell := row.Cells[i]
			if list, ok := cell.(report.List); ok && column.Spread && len(list) > 0 {
				cell = report.Text{slices.MaxFunc(list, func(a, b report.Span) int { return len(a.Text) - len(b.Text) })}
			}
			for line := range strings.SplitSeq(cell.Spans().String(), "\n") {
				widest = max(widest, breadth(line))
			}
		}
		widths[i] = max(breadth(column.Title)+6, min(widest+3, 80), 12)
	}
	return widths
}

// spread returns a row for each item of the row's list to be spread.
func spread(row report.Row, columns []report.Column) []report.Row {
	for i, column := range columns {
		if list, ok := row.Cells[i].(report.List); ok && column.Spread && len(list) > 1 {
			rows := make([]report.Row, len(list))
			for j, item := range list {
				rows[j] = row
				rows[j].Cells = slices.Clone(row.Cells)
				rows[j].Cells[i] = report.Text{item}
			}
			return rows
		}
	}
	return []report.Row{row}
}

// continued returns the row, with further rows for text that is too long to be
// seen in one. They repeat what the row is found and filtered by.
func continued(row report.Row, columns []report.Column, widths []int) []report.Row {
	var rows []report.Row
	for i, cell := range row.Cells {
		text := cell.Spans()
		pieces := split(text, widths[i])
		for j := 0; j < len(pieces) && len(pieces) > 1; j++ {
			if j == len(rows) {
				rows = append(rows, sequel(row, columns, j))
			}
			rows[j].Cells[i] = pieces[j]
		}
	}
	if rows == nil {
		return []report.Row{row}
	}
	return rows
}

func sequel(row report.Row, columns []report.Column, n int) report.Row {
	row.Cells = slices.Clone(row.Cells)
	for i, cell := range row.Cells {
		short := utf8.RuneCountInString(cell.Spans().String()) < 100
		switch {
		case n == 0, columns[i].Filter && short && i > 0:
		case i == 0 && short:
			row.Cells[i] = report.Plain(cell.Spans().String() + " (continued)")
		default:
			row.Cells[i] = report.Text(nil)
		}
	}
	return row
}
