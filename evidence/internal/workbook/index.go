package workbook

import (
	"slices"

	"github.com/dossier/dossier/evidence/internal/report"
)

// index writes the first sheet: the cover, what each sheet holds, and where each table is.
func (b *book) index(first *sheet, items []*item) {
	if b.cover.Logo != nil {
		first.logo(b.cover.Logo)
	}
	s := newStack(first)
	if b.cover.Logo != nil {
		s.write(nil, logoHeight+gap)
	}
	s.across(report.Plain(b.cover.Project), style{role: bannerRole, size: 20})
	s.across(report.Plain(s.marked(b.cover.Title)), style{role: bannerRole, size: 13})
	s.write(nil, gap)
	s.block(b.cover.Facts)
	s.list("Sheets", b.sheetList())
	s.text(report.Plain(b.cover.Notice), style{role: noteRole})
	s.write(nil, gap)
	s.list("Tables", tableList(items))
	s.end()
}

func (s *stack) list(title string, table *report.Table) {
	s.heading(title, "", 12)
	s.table(table, table.Sample())
	s.write(nil, gap)
}

func (b *book) sheetList() *report.Table {
	return &report.Table{
		Columns: report.Columns("Sheet", "Holds", "Rows"),
		Rows: report.Each(b.sheets[1:], func(s *sheet) report.Row {
			anchor := report.Anchor("sheet/" + s.name)
			b.anchor(anchor, place{s, 1})
			return report.Cells(report.Link(s.name, anchor), report.Plain(s.holds), report.Count(s.tableRows))
		}),
	}
}

func tableList(items []*item) *report.Table {
	tables := slices.DeleteFunc(slices.Clone(items), func(i *item) bool { return i.table == nil })
	return &report.Table{
		Columns: report.Columns("Section", "Table", "Sheet", "Rows", "Note"),
		Rows: report.Each(tables, func(i *item) report.Row {
			note := i.table.Note
			if i.rows == 0 {
				note = i.table.Empty
			}
			return report.Cells(report.Plain(i.section.Number), report.Link(i.name(), i.anchor),
				report.Plain(i.at.sheet.name), report.Count(i.rows), report.Plain(note))
		}),
	}
}
