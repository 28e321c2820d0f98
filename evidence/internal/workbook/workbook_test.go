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
	d.Number()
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
		&report.Table{Sheet: "Links", Columns: []report.Column{{Title: "Parent"}, {Title: "Child", Spread: true}},
			Rows: slices.Values([]report.Row{report.Cells(report.Plain("P"), ids[30:])})},
		&report.Table{Sheet: "Items", Columns: report.Columns("ID"), Rows: report.Each(ids, func(id report.Span) report.Row {
			return report.Row{Anchor: id.Link, Cells: []report.Cell{report.Text{id}}}
		})})
	if got := strings.Join(file.GetSheetList(), ","); got != "Summary,Contents,Links,Items,Items 2,Items 3" {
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

func TestSheetsReadWellOnAScreen(t *testing.T) {
	file := open(t, SheetRows, &report.Table{Sheet: "Body", Columns: report.Columns("Origin", "Passed"),
		Rows: slices.Values([]report.Row{report.Cells(report.Plain("imported"), report.Count(3))})},
		report.Paragraph{Text: report.Plain("No signals.")})
	for cell, want := range map[string]string{"A3": "left", "A4": "left", "B3": "right", "B4": "right"} {
		id, _ := file.GetCellStyle("Body", cell)
		if look, err := file.GetStyle(id); err != nil || look.Alignment.Horizontal != want {
			t.Errorf("%s is not set to the %s (%v)", cell, want, err)
		}
	}
	if font, _ := file.GetDefaultFont(); font != fontFamily {
		t.Errorf("columns are measured in %s, and written in %s", font, fontFamily)
	}
	if got := strings.Join(file.GetSheetList(), ","); got != "Summary,Contents,Body,Body notes" {
		t.Errorf("sheets: %s", got)
	}
}

func TestTextStaysWholeAndStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1":                                "",
		"_x0041_ <pageMargins> 語 😀":           "",
		"bell\a":                              "bell<U+0007>",
		strings.Repeat("😀", 40_000):           "",
		strings.Repeat("many words\n", 4_000): "",
	} {
		file := open(t, SheetRows, &report.Table{Sheet: "Items", Columns: report.Columns("ID", "Text"),
			Rows: slices.Values([]report.Row{report.Cells(report.Plain("R-1"), report.Plain(text))})})
		var got strings.Builder
		for _, row := range body(t, file, "Items") {
			got.WriteString(row[1])
		}
		if height, _ := file.GetRowHeight("Items", 4); len(text) > 1000 && height < 200 {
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
