package report

import (
	"iter"
	"slices"
)

// A Table is rows under a header.
type Table struct {
	// Sheet names the table in the workbook, and its sheet if it is too long to
	// share one. It holds at most 27 characters, to leave room for a number.
	Sheet string
	// Apart, if set, names a sheet with filters that the table goes on however
	// short it is. Tables that name the same one share their columns by title.
	Apart string
	// Note explains the table, and Empty stands in its place if it has no rows.
	Note, Empty string
	// Rest, if set, ends the table at the foot of a printed page, and stands
	// for the rows that are left out. They must be given elsewhere.
	Rest string
	// Listing makes it lines of source code, whose numbers are in the first
	// column and whose text is in the last. HTML shows it whole.
	Listing bool
	// Itemised marks a table with a row for every item, however well it stands.
	// The report that is read through keeps only its open rows.
	Itemised bool
	// Brief, if set, takes the table's place in the report that is read through.
	Brief   *Table
	Columns []Column
	Rows    iter.Seq[Row]
}

// A Column is the head of a column.
type Column struct {
	Title string
	// Omit names the media that leave the column out.
	Omit Medium
	// Filter offers the column's values to choose from, in HTML.
	Filter bool
	// Spread gives each item of a List a row of its own in the workbook, where
	// a cell can hold one link only.
	Spread bool
	// Under, if set, is the column's title in the workbook. Columns under one
	// title share a cell there, so that a wide table fits a page.
	Under string
}

// A Row has a cell for each column. A nil or missing cell is empty.
type Row struct {
	// Anchor, if set, makes the row the place that links to it lead to in the
	// PDF and the workbook. The first such place counts.
	Anchor Anchor
	Cells  []Cell
	// Total sets the row off as the sum of those above.
	Total bool
	// Open marks, in an itemised table, a gap that no other table lists.
	Open bool
}

// Columns returns plain columns with the titles given.
func Columns(titles ...string) []Column {
	columns := make([]Column, len(titles))
	for i, title := range titles {
		columns[i].Title = title
	}
	return columns
}

// Cells returns a row that is no anchor.
func Cells(cells ...Cell) Row { return Row{Cells: cells} }

// Each returns a row for each item.
func Each[T any](items []T, row func(T) Row) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, item := range items {
			if !yield(row(item)) {
				return
			}
		}
	}
}

// In returns the table as a medium shows it: without the columns that it
// omits, and with no nil cell.
func (t *Table) In(medium Medium) *Table {
	shown := *t
	shown.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return c.Omit&medium != 0 })
	shown.Rows = func(yield func(Row) bool) {
		whole := len(shown.Columns) == len(t.Columns)
		for row := range t.Rows {
			if !whole || len(row.Cells) != len(t.Columns) || slices.Contains(row.Cells, nil) {
				row.Cells = t.cellsIn(medium, row)
			}
			if !yield(row) {
				return
			}
		}
	}
	return &shown
}

func (t *Table) cellsIn(medium Medium, row Row) []Cell {
	cells := make([]Cell, 0, len(t.Columns))
	for i, column := range t.Columns {
		switch {
		case column.Omit&medium != 0:
		case i >= len(row.Cells) || row.Cells[i] == nil:
			cells = append(cells, Text(nil))
		default:
			cells = append(cells, row.Cells[i])
		}
	}
	return cells
}

// Sample returns the rows that decide the widths of the columns: the first few
// hundred. It is empty only if the table is.
func (t *Table) Sample() []Row {
	var rows []Row
	for row := range t.Rows {
		if rows = append(rows, row); len(rows) == 500 {
			break
		}
	}
	return rows
}
