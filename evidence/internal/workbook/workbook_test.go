package workbook

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/dossier/dossier/evidence/internal/report"
)

func open(t *testing.T, sheetRows int, tables ...report.Block) *excelize.File {
	t.Helper()
	d := &report.Document{
		Cover:    report.Cover{Title: "Report", Project: "Pump", Unsigned: true, Marking: "R&D"},
		Sections: []*report.Section{{Anchor: "summary", Title: "Summary"}, {Anchor: "body", Title: "Body", Blocks: tables}},
	}
	d.Number("")
	data, err := Render(t.Context(), d, sheetRows)
	if err != nil {
		t.Fatal(err)
	}
	file, err := excelize.OpenReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

// body returns the rows below a sheet's header.
func body(t *testing.T, file *excelize.File, sheet string) [][]string {
	t.Helper()
	rows, err := file.GetRows(sheet)
	if err != nil || !strings.Contains(rows[0][0], "UNSIGNED") {
		t.Fatalf("sheet %s: %v, title %q", sheet, err, rows[0])
	}
	return rows[3:]
}

func TestRowsContinueOnFurtherSheetsAndLinksFollowThem(t *testing.T) {
	var ids report.List
	for i := range 50 {
		id := fmt.Sprintf("R-%d", i)
		ids = append(ids, report.Span{Text: id, Link: report.Anchor(id)})
	}
	file := open(t, 23,
		&report.Table{Apart: "Links", Columns: []report.Column{{Title: "Parent"}, {Title: "Child", Spread: true}},
			Rows: slices.Values([]report.Row{report.Cells(report.Plain("P"), ids[30:])})},
		&report.Table{Apart: "Items", Columns: report.Columns("ID"), Rows: report.Each(ids, func(id report.Span) report.Row {
			return report.Row{Anchor: id.Link, Cells: []report.Cell{report.Text{id}}}
		})})
	if got := strings.Join(file.GetSheetList(), ","); got != "Index,Links,Items,Items 2,Items 3" {
		t.Fatalf("sheets: %s", got)
	}
	if rows := slices.Concat(body(t, file, "Items"), body(t, file, "Items 2"), body(t, file, "Items 3")); len(rows) != 50 {
		t.Errorf("%d rows of 50", len(rows))
	}
	links := body(t, file, "Links")
	if len(links) != 20 {
		t.Fatalf("%d rows for 20 links", len(links))
	}
	for i, row := range links {
		_, location, _ := file.GetCellHyperLink("Links", cellName(2, i+4))
		sheet, cell, _ := strings.Cut(location, "!")
		if target, _ := file.GetCellValue(strings.Trim(sheet, "'"), cell); target != row[1] {
			t.Errorf("%s leads to %q at %s", row[1], target, location)
		}
	}
	if panes, _ := file.GetPanes("Items 3"); !panes.Freeze || panes.YSplit != 3 {
		t.Errorf("panes: %+v", panes)
	}
}

func numbered(name string, rows int) *report.Table {
	return &report.Table{Sheet: name, Columns: report.Columns(name+" item", "Number"), Rows: func(yield func(report.Row) bool) {
		for i := 0; i < rows && yield(report.Cells(report.Plain(name), report.Count(i))); i++ {
		}
	}}
}

// filled returns the rows of a sheet without their empty cells.
func filled(t *testing.T, file *excelize.File, sheet string) []string {
	t.Helper()
	rows, err := file.GetRows(sheet)
	if err != nil {
		t.Fatal(err)
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(slices.DeleteFunc(row, func(cell string) bool { return cell == "" }), "|")
		lines[i] = strings.TrimSpace(strings.ReplaceAll(lines[i], "  |", "|"))
	}
	return lines
}

func TestShortTablesAreStackedAndTheIndexCountsAll(t *testing.T) {
	file := open(t, SheetRows, numbered("Few", 2), numbered("Most", stackedRows), numbered("Long", stackedRows+1))
	if got := strings.Join(file.GetSheetList(), ","); got != "Index,Body,Long" {
		t.Fatalf("sheets: %s", got)
	}
	index := filled(t, file, "Index")
	for _, want := range []string{"Body|Body.|302", "Long|Body|301", "2|Few|Body|2", "2|Most|Body|300", "2|Long|Long|301"} {
		if !slices.Contains(index, want) {
			t.Errorf("the index lacks %q: %q", want, index)
		}
	}
	// No page of a stack is overfull, and each starts with its table's header.
	page, pages, rows := 0.0, 0, 0
	for i, line := range filled(t, file, "Body") {
		if line == "Most item|Number" && rows > 0 {
			page, pages = 0, pages+1
		}
		if strings.HasPrefix(line, "Most|") {
			rows++
		}
		points, _ := file.GetRowHeight("Body", i+1)
		page += points
		if page > pageHeight+gap {
			t.Fatalf("row %d is %v points below a header", i+1, page)
		}
	}
	if rows != stackedRows || pages < 5 {
		t.Errorf("%d rows on %d pages", rows, pages)
	}
}

func TestLikeTablesShareAGridAndWideOnesFold(t *testing.T) {
	text := func(cells ...string) (row report.Row) {
		for _, cell := range cells {
			row.Cells = append(row.Cells, report.Plain(cell))
		}
		return row
	}
	file := open(t, SheetRows,
		&report.Table{Sheet: "Up", Apart: "Links", Rows: slices.Values([]report.Row{text("L-1", "H-1")}),
			Columns: []report.Column{{Title: "Low", Under: "From"}, {Title: "To"}}},
		&report.Table{Sheet: "Down", Apart: "Links", Rows: slices.Values([]report.Row{text("H-1", "a", "", "c\nd", "L-1")}),
			Columns: []report.Column{{Title: "High", Under: "From"},
				{Title: "A", Under: "More"}, {Title: "B", Under: "More"}, {Title: "C", Under: "More"}, {Title: "To"}}})
	want := []string{"Table|From|More|To", "Up|L-1|H-1", "Down|H-1|A: a\nC:\nc\nd|L-1"}
	if got := filled(t, file, "Links")[2:]; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got, _ := file.GetCellValue("Links", "D4"); got != "H-1" {
		t.Errorf("the first table's last cell is not under its title: %q", got)
	}
}

func TestColumnsFillThePageAndNoMore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var row report.Row
		titles := rapid.SliceOfN(rapid.StringMatching(`[aW ]{0,300}`), 1, 20).Draw(t, "cells")
		for _, title := range titles {
			row.Cells = append(row.Cells, report.Plain(title))
		}
		unit := rapid.SampledFrom([]int{1, strip}).Draw(t, "unit")
		widths := columnWidths(report.Columns(titles...), []report.Row{row}, unit, true)
		if sum(widths) != pageWidth || slices.Min(widths) < unit {
			t.Fatalf("widths %v", widths)
		}
	})
}

func TestNumbersStandUnderTheirTitles(t *testing.T) {
	table := numbered("Items", 1)
	table.Apart = "Items"
	file := open(t, SheetRows, table)
	for cell, want := range map[string]string{"A3": "left", "A4": "left", "B3": "right", "B4": "right"} {
		id, _ := file.GetCellStyle("Items", cell)
		if look, err := file.GetStyle(id); err != nil || look.Alignment.Horizontal != want {
			t.Errorf("%s is not set to the %s (%v)", cell, want, err)
		}
	}
	if font, _ := file.GetDefaultFont(); font != fontFamily {
		t.Errorf("columns are measured in %s, and written in %s", font, fontFamily)
	}
}

func TestTextStaysWholeAndStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1":                      "",
		"_x0041_ <pageMargins> 語 😀": "",
		"_x0041_x0042_ _x005F_ _x00G1_ ]]> &amp;": "",
		"\ttab, and a space ":                     "",
		"a" + strings.Repeat(" ", 40_000) + "b":   "",
		"bell\a":                                  "bell<U+0007>",
		strings.Repeat("😀", 40_000):               "",
		strings.Repeat("many words\n", 4_000):     "",
	} {
		file := open(t, SheetRows, &report.Table{Apart: "Items", Columns: report.Columns("ID", "Text"),
			Rows: slices.Values([]report.Row{report.Cells(report.Plain("R-1"), report.Plain(text))})})
		var got strings.Builder
		for _, row := range body(t, file, "Items") {
			got.WriteString(row[1])
		}
		if height, _ := file.GetRowHeight("Items", 4); len(strings.Join(strings.Fields(text), "")) > 1000 && height < 200 {
			t.Errorf("%.40q has a row of %v points", text, height)
		}
		if want == "" {
			want = text
		}
		if formula, _ := file.GetCellFormula("Items", "B4"); got.String() != want || formula != "" {
			t.Errorf("%.40q came back as %.40q (%d bytes), formula %q", text, got.String(), got.Len(), formula)
		}
	}
}

func TestSplitLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text report.Text
		for _, s := range rapid.SliceOf(rapid.StringMatching(`[aW語 \n]{0,200}`)).Draw(t, "spans") {
			text = append(text, report.Span{Text: s})
		}
		joined := ""
		for _, piece := range split(text, rapid.IntRange(1, 30).Draw(t, "width")) {
			if joined += piece.String(); strings.Count(piece.String(), "\n") > rowLines {
				t.Fatalf("%q is too tall", piece)
			}
		}
		if joined != text.String() {
			t.Fatalf("%q became %q", text, joined)
		}
	})
}
