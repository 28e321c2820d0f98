package workbook

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/evidence/internal/report"
)

// whichTable is the column that tells apart the tables of one grid.
var whichTable = report.Column{Title: "Table", Filter: true}

// A grid is one table, or several of a kind, under a frozen header with filters.
// When its sheet is full it goes on in another.
type grid struct {
	*sheet
	plan        *plan
	title, note string
	columns     []report.Column
	sample      []report.Row
	// header is the row of the columns' titles.
	header int
	// cells are those of the row being written.
	cells []cell
}

func (b *book) grid(p *plan) {
	first := p.tables[0]
	g := &grid{plan: p, title: gridTitle(first.section, p.name), note: first.table.Note, columns: first.table.Columns}
	if len(p.tables) > 1 {
		g.title, g.columns = gridTitle(first.chapter, p.name), sharedColumns(p.tables)
		g.note = "Choose a table with the filter of the first column. The index has the note of each."
	}
	for _, each := range p.tables {
		align := g.aligner(each)
		for _, row := range each.sample {
			g.sample = append(g.sample, align(row))
		}
	}
	g.open(b.addSheet(p.name), columnWidths(g.columns, g.sample, 1, true))
	for _, each := range p.tables {
		g.table(each)
	}
	g.close()
}

// gridTitle puts no other title after a section's number than the other forms do.
func gridTitle(section *report.Section, sheet string) string {
	if sheet == section.Title {
		return section.Heading()
	}
	return sheet + " (" + section.Heading() + ")"
}

// sharedColumns has each title of some tables once.
func sharedColumns(tables []*item) []report.Column {
	columns := []report.Column{whichTable}
	for _, each := range tables {
		next := 1
		for _, column := range each.table.Columns {
			at := columnAt(columns, column.Title)
			if at < 0 {
				at, columns = next, slices.Insert(columns, next, column)
			}
			next = at + 1
		}
	}
	return columns
}

// aligner returns what puts the cells of a table's row in the grid's columns.
func (g *grid) aligner(of *item) func(report.Row) report.Row {
	if len(g.plan.tables) == 1 {
		return func(row report.Row) report.Row { return row }
	}
	blank := slices.Repeat([]report.Cell{report.Text(nil)}, len(g.columns))
	blank[0] = report.Plain(of.name())
	places := make([]int, len(of.table.Columns))
	for i, column := range of.table.Columns {
		places[i] = columnAt(g.columns, column.Title)
	}
	return func(row report.Row) report.Row {
		cells := slices.Clone(blank)
		for i, cell := range row.Cells {
			cells[places[i]] = cell
		}
		row.Cells = cells
		return row
	}
}

func (g *grid) open(s *sheet, widths []int) {
	g.sheet = s
	s.holds = cmp.Or(g.plan.tables[0].table.Note, g.plan.tables[0].section.Title)
	if len(g.plan.tables) > 1 {
		s.holds = strings.Join(tableNames(g.plan.tables), "; ") + "."
	}
	note := report.Plain(g.note)
	// The title and the note stand above the header.
	g.header = 2 + len(split(note, pageWidth))
	s.begin(widths, g.header)
	s.title(g.title)
	s.across(note, style{role: noteRole})
	cells, lines := make([]cell, len(g.columns)), 1
	for i, column := range g.columns {
		// A title stands on the side of its values, or a number is nearer to the next one.
		look := style{role: headerRole, right: report.IsNumber(g.sample[0].Cells[i]), filter: true}
		cells[i] = s.cell(i, widths[i], report.Plain(column.Title), look)
		lines = max(lines, height(column.Title, widths[i]-button+padding))
	}
	s.write(cells, rowHeight(lines, style{})+3)
}

func tableNames(tables []*item) []string {
	names := make([]string, len(tables))
	for i, each := range tables {
		names[i] = each.name()
	}
	return names
}

func (g *grid) close() {
	for i, cell := range g.sample[0].Cells {
		_, isShare := cell.(report.Share)
		if isShare {
			g.bars(i, g.header+1, g.row)
		}
	}
	g.check(g.file.AutoFilter(g.name, cellName(1, g.header)+":"+cellName(len(g.widths), g.row), nil))
	g.check(g.file.SetDefinedName(&excelize.DefinedName{
		Name: "_xlnm.Print_Titles", RefersTo: fmt.Sprintf("%s$%d:$%[2]d", g.reference(), g.header), Scope: g.name,
	}))
	g.end()
}

func (g *grid) table(of *item) {
	of.at = place{g.sheet, 1}
	align := g.aligner(of)
	for row := range of.table.Rows {
		if g.err != nil {
			return
		}
		for each := range spread(align(row), g.columns) {
			for i, part := range continued(each, g.columns, g.widths) {
				if g.row >= g.limit {
					g.close()
					g.open(g.addSheet(g.plan.name), g.widths)
				}
				g.data(part)
				if of.rows == 0 && len(g.plan.tables) > 1 {
					of.at = place{g.sheet, g.row}
				}
				if i == 0 {
					of.rows++
					g.tableRows++
				}
			}
		}
	}
}

func (g *grid) data(row report.Row) {
	g.anchor(row.Anchor, g.next())
	g.cells = g.cells[:0]
	lines := 1
	for i, value := range row.Cells {
		g.cells = append(g.cells, g.cell(i, g.widths[i], value, style{total: row.Total}))
		lines = max(lines, g.cells[i].lines)
	}
	g.write(g.cells, rowHeight(lines, style{}))
}

// spread yields a row for each item of the row's list to be spread. Its cells are good until the next.
func spread(row report.Row, columns []report.Column) iter.Seq[report.Row] {
	return func(yield func(report.Row) bool) {
		at, list := listToSpread(row, columns)
		if list == nil {
			yield(row)
			return
		}
		each := row
		each.Cells = slices.Clone(row.Cells)
		for i := range list {
			each.Cells[at] = report.Text(list[i : i+1])
			if !yield(each) {
				return
			}
		}
	}
}

func listToSpread(row report.Row, columns []report.Column) (at int, list report.List) {
	for i := range columns {
		list, ok := row.Cells[i].(report.List)
		if ok && columns[i].Spread && len(list) > 1 {
			return i, list
		}
	}
	return 0, nil
}

// continued returns the row, with further rows for text that is too long to be
// seen in one. They repeat what the row is found and filtered by.
func continued(row report.Row, columns []report.Column, widths []int) []report.Row {
	rows := sequels(row, columns, widths)
	if rows == nil {
		return []report.Row{row}
	}
	return rows
}

// sequels returns nothing for a row that is seen whole.
func sequels(row report.Row, columns []report.Column, widths []int) (rows []report.Row) {
	var room [8]report.Span
	for i, cell := range row.Cells {
		if fitsOneRow(report.AppendSpans(room[:0], cell), widths[i]) {
			continue
		}
		pieces := split(cell.Spans(), widths[i])
		for j := 0; j < len(pieces) && len(pieces) > 1; j++ {
			if j == len(rows) {
				rows = append(rows, sequel(row, columns, j))
			}
			rows[j].Cells[i] = pieces[j]
		}
	}
	return rows
}

func sequel(row report.Row, columns []report.Column, n int) report.Row {
	row.Cells = slices.Clone(row.Cells)
	key := slices.IndexFunc(columns, func(c report.Column) bool { return c != whichTable })
	for i, cell := range row.Cells {
		short := utf8.RuneCountInString(cell.Spans().String()) < 100
		switch {
		case n == 0, columns[i].Filter && short && i != key:
		case i == key && short:
			row.Cells[i] = report.Plain(cell.Spans().String() + " (continued)")
		default:
			row.Cells[i] = report.Text(nil)
		}
	}
	return row
}
