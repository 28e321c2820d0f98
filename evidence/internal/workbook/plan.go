package workbook

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dossier/dossier/evidence/internal/report"
)

// stackedRows is the most rows of a table that shares its sheet with other blocks.
const stackedRows = 300

// A plan says what goes on one sheet: blocks one below the other, or tables as one grid.
type plan struct {
	name    string
	stacked []*item
	tables  []*item
}

// An item is a block in its section.
type item struct {
	chapter, section *report.Section
	block            report.Block
	// table is the block if that is one, and sample its first rows.
	table  *report.Table
	sample []report.Row
	// apart is set for a table that goes in a grid.
	apart bool
	// anchor leads to a table. at and rows are known once it is written.
	anchor report.Anchor
	at     place
	rows   int
}

// name is what the index calls a table.
func (i *item) name() string { return cmp.Or(i.table.Sheet, i.section.Title) }

// gridName returns the sheet that a table goes on by itself or with its like, or nothing if it is stacked.
func (i *item) gridName() string {
	switch {
	case len(i.sample) == 0:
		return ""
	case i.table.Apart != "":
		return i.table.Apart
	case len(i.sample) > stackedRows:
		return i.name()
	}
	return ""
}

func itemsOf(chapter, section *report.Section) []*item {
	var items []*item
	for block := range report.In(report.Workbook, section.Blocks) {
		each := &item{chapter: chapter, section: section, block: block}
		switch b := block.(type) {
		case report.Picture:
			continue
		case *report.Table:
			each.table = folded(b.In(report.Workbook))
			each.sample = each.table.Sample()
			each.apart = each.gridName() != ""
		}
		items = append(items, each)
	}
	return items
}

// layOut returns the sheets, the stacked ones first, and all items in the order of the document.
func layOut(document *report.Document) (plans []*plan, all []*item) {
	var stacks, grids []*plan
	for _, chapter := range document.Sections {
		var items []*item
		for _, section := range append([]*report.Section{chapter}, chapter.Parts...) {
			items = append(items, itemsOf(chapter, section)...)
		}
		// Among other blocks, a table in a grid leaves a line that leads to it.
		if slices.ContainsFunc(items, func(i *item) bool { return !i.apart }) {
			stack := named(&stacks, cmp.Or(chapter.Sheet, chapter.Title))
			stack.stacked = append(stack.stacked, items...)
		}
		for _, each := range items {
			each.anchor = report.Anchor("item/" + strconv.Itoa(len(all)))
			all = append(all, each)
			switch {
			case !each.apart:
			case each.table.Apart == "":
				grids = append(grids, &plan{name: each.gridName(), tables: []*item{each}})
			default:
				grid := named(&grids, each.gridName())
				grid.tables = append(grid.tables, each)
			}
		}
	}
	return slices.Concat(stacks, grids), all
}

// named returns the plan of a name, which it adds if there is none.
func named(plans *[]*plan, name string) *plan {
	at := slices.IndexFunc(*plans, func(p *plan) bool { return p.name == name })
	if at < 0 {
		at = len(*plans)
		*plans = append(*plans, &plan{name: name})
	}
	return (*plans)[at]
}
