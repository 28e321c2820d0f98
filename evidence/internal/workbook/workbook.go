// Package workbook renders a report as a spreadsheet: a summary, a table of
// contents, and a sheet for each long table. No cell is ever a formula.
package workbook

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// SheetRows is the number of rows that a sheet holds.
const SheetRows = excelize.TotalRows

// A book is a workbook being written.
type book struct {
	ctx     context.Context
	file    *excelize.File
	cover   *report.Cover
	limit   int
	sheets  []*sheet
	anchors map[report.Anchor]place
	styles  map[style]int
	// listed has a row of the table of contents for each sheet or section.
	listed []report.Row
	err    error
}

// A place is a row of a sheet.
type place struct {
	sheet *sheet
	row   int
}

// Render returns the workbook. A table of more than sheetRows rows continues
// on further sheets.
func Render(ctx context.Context, document *report.Document, sheetRows int) ([]byte, error) {
	b := &book{
		ctx: ctx, file: excelize.NewFile(), cover: &document.Cover, limit: sheetRows,
		anchors: map[report.Anchor]place{}, styles: map[style]int{},
	}
	defer b.file.Close()
	// Columns are measured in digits of the default font. Where Calibri is not
	// installed, its stand-in makes them too wide for a screen.
	b.check(b.file.SetDefaultFont(fontFamily))

	var contents *sheet
	for i, section := range document.Sections {
		var prose *sheet
		if i == 0 {
			prose = b.front(section.Title)
			contents = b.addSheet("Contents")
		}
		b.section(section, prose)
	}
	b.grid(contents, "Contents", &report.Table{
		Columns: report.Columns("Section", "Title", "Sheet"),
		Rows:    report.Each(b.listed, func(row report.Row) report.Row { return row }),
	})

	stamp := document.Time.UTC().Format(time.RFC3339)
	b.check(b.file.SetDocProps(&excelize.DocProperties{
		Title: drawing.Visible(document.Project + ": " + document.Title), Subject: drawing.Visible(document.Source),
		Creator: document.Tool, Created: stamp, Modified: stamp,
	}))
	if b.err != nil {
		return nil, fmt.Errorf("cannot write the workbook: %w", b.err)
	}
	return b.archive()
}

// check keeps the first error, after which the sheets take no more rows.
func (b *book) check(err error) {
	if b.err == nil {
		b.err = err
	}
}

// section writes a chapter: its long tables on sheets of their own, and all
// else on the sheet prose, which is made when first needed.
func (b *book) section(chapter *report.Section, prose *sheet) {
	for _, section := range append([]*report.Section{chapter}, chapter.Parts...) {
		listed, headed := len(b.listed), false
		enter := func(at place) {
			b.anchor(chapter.Anchor, at)
			b.anchor(section.Anchor, at)
			anchor := report.Anchor(fmt.Sprintf("sheet/%d", len(b.listed)))
			b.anchor(anchor, at)
			b.listed = append(b.listed, listing(section, chapter, report.Link(at.sheet.name, anchor)))
		}
		for block := range report.In(report.Workbook, section.Blocks) {
			if table, ok := block.(*report.Table); ok && table.Sheet != "" {
				for _, s := range b.grid(b.addSheet(table.Sheet), section.Heading(), table.In(report.Workbook)) {
					enter(place{s, 1})
				}
				continue
			}
			if _, ok := block.(report.Picture); ok {
				continue
			}
			if prose == nil {
				name := chapter.Title
				if b.hasSheet(name) {
					// A number would make it look like the rest of a long table.
					name += " notes"
				}
				prose = b.addSheet(name)
				prose.begin(proseWidths, 0)
			}
			if !headed {
				enter(place{prose, prose.row + 1})
				prose.title(section.Heading())
				headed = true
			}
			prose.block(block)
		}
		if len(b.listed) == listed {
			b.listed = append(b.listed, listing(section, chapter, report.Text(nil)))
		}
	}
	if prose != nil {
		prose.end()
	}
}

func listing(section, chapter *report.Section, sheet report.Text) report.Row {
	return report.Row{Cells: []report.Cell{report.Plain(section.Number), report.Plain(section.Title), sheet}, Total: section == chapter}
}

// anchor makes a row the target of links, unless one came first.
func (b *book) anchor(name report.Anchor, at place) {
	if _, taken := b.anchors[name]; name != "" && !taken {
		b.anchors[name] = at
	}
}

// front opens the first sheet with the cover.
func (b *book) front(name string) *sheet {
	s := b.addSheet(name)
	if b.cover.Logo != nil {
		s.logo(b.cover.Logo)
	}
	s.begin(proseWidths, 0)
	if b.cover.Logo != nil {
		s.write(nil, logoHeight+8)
	}
	s.across(report.Plain(b.cover.Project), style{role: bannerRole, size: 20})
	s.across(report.Plain(b.cover.Title), style{role: bannerRole, size: 13})
	s.write(nil, 8)
	s.block(b.cover.Facts)
	s.across(report.Plain(b.cover.Notice), style{role: noteRole})
	s.write(nil, 0)
	return s
}

// addSheet adds a sheet with the name, or with a number after it if it is taken.
func (b *book) addSheet(wanted string) *sheet {
	stem := []rune(wanted)
	name := strings.TrimSpace(string(stem[:min(len(stem), excelize.MaxSheetNameLength)]))
	for n := 2; b.hasSheet(name); n++ {
		name = fmt.Sprintf("%s %d", strings.TrimSpace(string(stem[:min(len(stem), 27)])), n)
	}
	if len(b.sheets) == 0 {
		b.check(b.file.SetSheetName(b.file.GetSheetName(0), name))
	} else {
		_, err := b.file.NewSheet(name)
		b.check(err)
	}
	s := &sheet{book: b, name: name}
	b.sheets = append(b.sheets, s)
	return s
}

func (b *book) hasSheet(name string) bool {
	for _, s := range b.sheets {
		if strings.EqualFold(s.name, name) {
			return true
		}
	}
	return false
}
