// Package workbook renders a report as a spreadsheet: an index, a few sheets
// on which short tables are stacked, and a grid with filters for each long table
// or kind of table. Every sheet fits the width of a page.
// No cell is ever a formula.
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
	err     error
	// pending is the XML of the rows that are not compressed yet.
	pending    []byte
	compressor compressor
	// spans are those of the cell being written, and lastStyles the looks of the cells above.
	spans      report.Text
	lastStyles [pageWidth]numberedStyle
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
	// excelize has no call for its size.
	b.file.Styles.Fonts.Font[0].Sz.Val = new(fontSize)

	// The index comes first and is written last, when the rows are counted.
	index := b.addSheet("Index")
	plans, items := layOut(document)
	for _, p := range plans {
		if p.tables != nil {
			b.grid(p)
		} else {
			b.stack(p)
		}
	}
	for _, each := range items {
		b.anchor(each.section.Anchor, each.at)
		b.anchor(each.chapter.Anchor, each.at)
		b.anchor(each.anchor, each.at)
	}
	b.index(index, items)

	stamp := document.Time.UTC().Format(time.RFC3339)
	b.check(b.file.SetDocProps(&excelize.DocProperties{
		Title: drawing.Visible(document.Project + ": " + document.Title), Subject: drawing.Visible(document.Source),
		Creator: document.Tool, Created: stamp, Modified: stamp,
	}))
	var file []byte
	err := b.err
	if err == nil {
		file, err = b.archive()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the workbook: %w", err)
	}
	return file, nil
}

// check keeps the first error, after which the sheets take no more rows.
func (b *book) check(err error) {
	if b.err == nil {
		b.err = err
	}
}

// anchor makes a row the target of links, unless one came first.
func (b *book) anchor(name report.Anchor, at place) {
	if _, taken := b.anchors[name]; name != "" && !taken {
		b.anchors[name] = at
	}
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
