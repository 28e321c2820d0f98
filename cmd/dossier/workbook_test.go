package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"
)

func init() {
	scriptCommands["sheet"] = printSheet
	scriptCommands["prints-legibly"] = printsLegibly
}

// A listedTable is a table that the index of a workbook leads to. Its rows count from 0.
type listedTable struct {
	name, sheet string
	row         int
}

// openWorkbook returns a workbook that the caller closes.
func openWorkbook(ts *testscript.TestScript, path string) *excelize.File {
	book, err := excelize.OpenFile(ts.MkAbs(path))
	ts.Check(err)
	return book
}

// sheetRows returns a sheet's cells as they are displayed, and merged ones once.
func sheetRows(ts *testscript.TestScript, book *excelize.File, sheet string) [][]string {
	rows, err := book.GetRows(sheet)
	ts.Check(err)
	merged, err := book.GetMergeCells(sheet, true)
	ts.Check(err)
	const hidden = "\x00"
	for _, m := range merged {
		first, row, _ := excelize.CellNameToCoordinates(m.GetStartAxis())
		last, _, _ := excelize.CellNameToCoordinates(m.GetEndAxis())
		for i := first; row <= len(rows) && i < min(last, len(rows[row-1])); i++ {
			rows[row-1][i] = hidden
		}
	}
	for i := range rows {
		for j, cell := range rows[i] {
			rows[i][j] = strings.TrimRight(cell, " ")
		}
		rows[i] = slices.DeleteFunc(rows[i], func(cell string) bool { return cell == hidden })
	}
	return rows
}

// listedTables follows the links in the index's list of tables.
func listedTables(ts *testscript.TestScript, book *excelize.File) (tables []listedTable) {
	rows, err := book.GetRows("Index")
	ts.Check(err)
	column := -1
	for i, row := range rows {
		if slices.Contains(row, "Section") {
			column = slices.Index(row, "Table")
		}
		cell, _ := excelize.CoordinatesToCellName(column+1, i+1)
		linked, to, _ := book.GetCellHyperLink("Index", cell)
		if linked {
			sheet, at, _ := strings.Cut(to, "!A")
			n, _ := strconv.Atoi(at)
			tables = append(tables, listedTable{row[column], strings.Trim(sheet, "'"), n - 1})
		}
	}
	return tables
}

// tableRows returns the rows of the tables of a name. In a stack, a table ends at an empty row.
func tableRows(ts *testscript.TestScript, book *excelize.File, name string) (found [][]string) {
	for _, table := range listedTables(ts, book) {
		if table.name != name {
			continue
		}
		rows := sheetRows(ts, book, table.sheet)
		shared := len(rows) > 2 && len(rows[2]) > 0 && rows[2][0] == "Table"
		for _, row := range rows[table.row:] {
			if len(row) == 0 || shared && row[0] != name {
				break
			}
			if shared {
				// The empty cells are those of the other tables' columns.
				row = slices.DeleteFunc(row[1:], func(cell string) bool { return cell == "" })
			}
			found = append(found, row)
		}
	}
	if found == nil {
		ts.Fatalf("the workbook has no sheet or table %q", name)
	}
	return found
}

// sheetText returns sheets or tables, a row to a line.
func sheetText(ts *testscript.TestScript, path string, names ...string) string {
	book := openWorkbook(ts, path)
	defer book.Close()
	var text strings.Builder
	for _, name := range names {
		read := tableRows
		if slices.Contains(book.GetSheetList(), name) {
			read = sheetRows
		}
		for _, row := range read(ts, book, name) {
			text.WriteString(strings.ReplaceAll(strings.Join(row, " | "), "\n", " / ") + "\n")
		}
	}
	return text.String()
}

// printSheet prints sheets of a workbook, or tables that its index lists: "sheet FILE NAME...".
func printSheet(ts *testscript.TestScript, _ bool, args []string) {
	_, _ = fmt.Fprint(ts.Stdout(), sheetText(ts, args[0], args[1:]...))
}

// printsLegibly checks that a workbook has at most so many sheets, and that each,
// fitted to the width of Letter paper, has text of 8 points or more: "prints-legibly FILE SHEETS".
func printsLegibly(ts *testscript.TestScript, _ bool, args []string) {
	const (
		paper = 11 * 72.0
		// A digit of Arial is 0.556 of its size wide.
		digit = 0.556
	)
	book := openWorkbook(ts, args[0])
	defer book.Close()
	most, err := strconv.Atoi(args[1])
	ts.Check(err)
	sheets := book.GetSheetList()
	if len(sheets) > most || sheets[0] != "Index" {
		ts.Fatalf("%d sheets: %q", len(sheets), sheets)
	}
	for _, sheet := range sheets {
		used, err := book.GetSheetDimension(sheet)
		ts.Check(err)
		_, corner, _ := strings.Cut(used, ":")
		columns, _, err := excelize.CellNameToCoordinates(corner)
		ts.Check(err)
		digits := 0.0
		for i := range columns {
			name, _ := excelize.ColumnNumberToName(i + 1)
			width, err := book.GetColWidth(sheet, name)
			ts.Check(err)
			digits += width
		}
		margins, err := book.GetPageMargins(sheet)
		ts.Check(err)
		base, err := book.GetStyle(0)
		ts.Check(err)
		id, err := book.GetCellStyle(sheet, corner)
		ts.Check(err)
		last, err := book.GetStyle(id)
		ts.Check(err)
		points := last.Font.Size * (paper - 72*(*margins.Left+*margins.Right)) / (digits * digit * base.Font.Size)
		if points < 8 {
			ts.Fatalf("the sheet %s prints at %.1f points", sheet, points)
		}
	}
}
