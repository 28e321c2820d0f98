package workbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
)

// pageWidth is the most digits that a sheet is wide. Fitted to Letter paper on
// its side, which is shorter than A4, its text prints at more than 8 points.
const pageWidth = 160

const (
	// padding is what a column needs beside its text, and button what a filter takes of a header.
	padding = 1
	button  = 3
	// wholeWord is the longest word that a column is widened for before others get their share.
	wholeWord = 32
	// numberWidth is the least for a column of numbers.
	numberWidth = 8
)

// folded returns the table with one column for all that go under one title.
func folded(table *report.Table) *report.Table {
	var (
		columns []report.Column
		sources [][]int
	)
	for i, column := range table.Columns {
		column.Title = cmp.Or(column.Under, column.Title)
		at := columnAt(columns, column.Title)
		if at < 0 || column.Under == "" {
			columns, sources = append(columns, column), append(sources, []int{i})
			continue
		}
		sources[at] = append(sources[at], i)
	}
	shown := *table
	shown.Columns = columns
	if len(columns) == len(table.Columns) {
		return &shown
	}
	shown.Rows = func(yield func(report.Row) bool) {
		for row := range table.Rows {
			cells := make([]report.Cell, len(sources))
			for i, from := range sources {
				cells[i] = fold(row, table.Columns, from)
			}
			row.Cells = cells
			if !yield(row) {
				return
			}
		}
	}
	return &shown
}

// fold puts some cells of a row one below the other, each after its column's title.
func fold(row report.Row, columns []report.Column, from []int) report.Cell {
	if len(from) == 1 {
		return row.Cells[from[0]]
	}
	var text report.Text
	for _, i := range from {
		value := row.Cells[i].Spans()
		if length(value) == 0 {
			continue
		}
		if len(text) > 0 {
			text = append(text, report.Span{Text: "\n"})
		}
		label := columns[i].Title + ": "
		if strings.Contains(value.String(), "\n") {
			label = columns[i].Title + ":\n"
		}
		if columns[i].Under != "" {
			text = append(text, report.Span{Text: label})
		}
		for _, span := range value {
			// A link would underline the whole cell.
			span.Link = ""
			text = append(text, span)
		}
	}
	return text
}

func columnAt(columns []report.Column, title string) int {
	return slices.IndexFunc(columns, func(c report.Column) bool { return c.Title == title })
}

// A need is what a column asks for, in digits.
type need struct {
	// least keeps its words whole, and most its lines.
	least, most int
	// text is how much it holds in all.
	text int
}

// measure returns the widths of a text's longest word, of its longest line and of all of it.
func measure(text string) (n need) {
	for line := range strings.SplitSeq(text, "\n") {
		n.most = max(n.most, breadth(line))
		n.text += breadth(line)
		for word := range strings.FieldsSeq(line) {
			n.least = max(n.least, breadth(word))
		}
	}
	return n
}

func needOf(column report.Column, at int, sample []report.Row, filtered bool) need {
	n := measure(column.Title)
	if filtered {
		n.least, n.most = n.least+button, n.most+button
	}
	words := []int{0}
	add := func(text string) {
		each := measure(text)
		n.most, n.text, words = max(n.most, each.most), n.text+each.text, append(words, each.least)
	}
	for _, row := range sample {
		cell := row.Cells[at]
		list, isList := cell.(report.List)
		_, isStatus := cell.(report.Status)
		switch {
		case report.IsNumber(cell):
			// A number that does not fit is not shown at all, and later rows may have longer ones.
			n.least = max(n.least, numberWidth, measure(cell.Spans().String()).most+padding)
		case isStatus || column == whichTable:
			n.least = max(n.least, breadth(cell.Spans().String())+1)
		case isList && column.Spread:
			for _, each := range list {
				add(each.Text)
			}
		default:
			add(cell.Spans().String())
		}
	}
	// A few long words may break, to leave the room to others.
	slices.Sort(words)
	n.least = min(max(n.least, words[len(words)*4/5]), wholeWord) + padding
	n.most += padding
	return n
}

// columnWidths shares the page's width among columns, in steps of unit digits.
// What is left once the words are whole goes where it saves the most lines.
func columnWidths(columns []report.Column, sample []report.Row, unit int, filtered bool) []int {
	needs, widths := make([]need, len(columns)), make([]int, len(columns))
	for i, column := range columns {
		needs[i] = needOf(column, i, sample, filtered)
		widths[i] = max((needs[i].least+unit-1)/unit, 1) * unit
	}
	for sum(widths) > pageWidth && slices.Max(widths) > unit {
		widths[slices.Index(widths, slices.Max(widths))] -= unit
	}
	for sum(widths)+unit <= pageWidth {
		best, gain := -1, -1.0
		for i, n := range needs {
			saved := float64(n.text) / float64(widths[i]*widths[i])
			if widths[i] < n.most && saved > gain {
				best, gain = i, saved
			}
		}
		if best < 0 {
			break
		}
		widths[best] += unit
	}
	return stretched(widths, unit)
}

// stretched widens columns in proportion, until they fill the page.
func stretched(widths []int, unit int) []int {
	wider := slices.Clone(widths)
	for sum(wider)+unit <= pageWidth {
		least := 0
		for i := range wider {
			if wider[i]*widths[least] < wider[least]*widths[i] {
				least = i
			}
		}
		wider[least] += unit
	}
	return wider
}

func sum(numbers []int) int {
	total := 0
	for _, n := range numbers {
		total += n
	}
	return total
}
