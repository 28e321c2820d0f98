package workbook

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
)

const (
	// strip is the width of a stack's columns. Each table merges them into columns of its own.
	strip = 4
	// pageHeight is how many points of rows fit a page of either paper, whatever the program scales it by.
	pageHeight = 530
	// keep is the room that a heading wants below it on its page, in points.
	keep = 130
	gap  = 8
)

// A stack is a sheet of blocks, one below the other. It breaks its own pages,
// since a spreadsheet can repeat only one header on those of a sheet.
type stack struct {
	*sheet
	// page is the top of the page that is being filled, and headed the foot of the last heading.
	page, headed float64
}

func newStack(s *sheet) *stack {
	s.begin(slices.Repeat([]int{strip}, pageWidth/strip), 0)
	return &stack{sheet: s}
}

func (b *book) stack(p *plan) {
	s := newStack(b.addSheet(p.name))
	var (
		chapter, section *report.Section
		titles           []string
	)
	for _, each := range p.stacked {
		if each.chapter != chapter {
			chapter = each.chapter
			titles = append(titles, chapter.Title)
			s.heading(chapter.Heading(), chapter.Anchor, 15)
		}
		if each.section != section && each.section != chapter {
			anchor := each.section.Anchor
			if each.apart {
				// Links to the section lead to its table.
				anchor = ""
			}
			s.heading(each.section.Heading(), anchor, 12)
		}
		section = each.section
		s.item(each)
	}
	s.holds = strings.Join(titles, "; ") + "."
	s.end()
}

// room starts a page unless this one has some points left, and reports whether it did.
func (s *stack) room(points float64) bool {
	if s.top+points <= s.page+pageHeight || s.top == s.page {
		return false
	}
	if s.err == nil {
		s.check(s.stream.InsertPageBreak(cellName(1, s.row+1)))
	}
	s.page = s.top
	return true
}

// opening makes room for the start of a block, unless the heading above it has.
func (s *stack) opening() {
	if s.top != s.headed {
		s.room(keep)
	}
}

func (s *stack) heading(text string, anchor report.Anchor, size float64) {
	s.opening()
	if s.row == 0 {
		text = s.marked(text)
	}
	s.anchor(anchor, s.next())
	s.across(report.Plain(text), style{role: titleRole, size: size})
	s.headed = s.top
}

func (s *stack) text(text report.Text, look style) {
	for _, piece := range split(text, pageWidth) {
		s.room(rowHeight(height(piece.String(), pageWidth), look))
		s.across(piece, look)
	}
}

func (s *stack) item(i *item) {
	if i.table == nil {
		i.at = s.next()
		s.block(i.block)
		return
	}
	if i.apart {
		s.text(report.Link("See the sheet “"+i.gridName()+"”.", i.anchor), style{role: proseRole})
		s.write(nil, gap)
		return
	}
	if s.top != s.headed && i.table.Sheet != "" && i.table.Sheet != i.section.Title {
		s.heading(i.table.Sheet, "", fontSize)
	}
	s.opening()
	i.at = s.next()
	i.rows = s.table(i.table, i.sample)
	s.tableRows += i.rows
	s.write(nil, gap)
}

func (s *stack) block(block report.Block) {
	switch b := block.(type) {
	case report.Heading:
		s.heading(b.Text, b.Anchor, fontSize)
		return
	case report.Paragraph:
		text := b.Text
		if b.Tone != report.NoTone {
			text = append(report.Plain(b.Tone.Symbol()+" "), text...)
		}
		s.text(text, style{role: proseRole, tone: b.Tone})
	case report.Facts:
		for _, fact := range b {
			s.fact(fact)
		}
	case report.Tiles:
		s.tiles(b)
	case report.Figures:
		s.figures(b)
	}
	s.write(nil, gap)
}

func (s *stack) fact(fact report.Fact) {
	widths := []int{32, pageWidth - 32}
	if report.IsNumber(fact.Value) {
		widths[1] = 16
	}
	row := report.Cells(report.Plain(fact.Name), fact.Value)
	for _, part := range continued(row, report.Columns("", ""), widths) {
		s.room(lineHeight(part.Cells, widths))
		s.line(part.Cells, widths, []style{{role: nameRole}, {}})
	}
}

func (s *stack) tiles(tiles report.Tiles) {
	for _, tile := range tiles {
		s.room(rowHeight(1, style{}))
		cells := []report.Cell{report.Link(tile.Label, tile.Link), report.Count(tile.Count)}
		s.line(cells, []int{32, 12}, []style{{}, {bold: true, tone: tile.Tone}})
	}
}

func (s *stack) figures(figures report.Figures) {
	if len(figures) == 0 {
		return
	}
	s.opening()
	first := s.row + 2
	s.body(&report.Table{
		Columns: report.Columns("Figure", "Reached", "Of", "Share"),
		Rows: report.Each(figures, func(f report.Figure) report.Row {
			return report.Cells(report.Link(f.Label, f.Link), report.Count(f.Share.Part), report.Count(f.Share.Whole), f.Share)
		}),
	}, []int{96, 16, 16, 32})
	s.bars((pageWidth-32)/strip, first, s.row)
}

// table writes a table with its note, and returns the number of its rows.
func (s *stack) table(table *report.Table, sample []report.Row) int {
	if len(sample) == 0 {
		s.text(report.Plain(table.Empty), style{role: noteRole})
		return 0
	}
	if table.Note != "" {
		s.text(report.Plain(table.Note), style{role: noteRole})
	}
	return s.body(table, columnWidths(table.Columns, sample, strip, false))
}

// body writes the rows of a table, under its header on each page, and returns their number.
func (s *stack) body(table *report.Table, widths []int) (rows int) {
	titles, heads := make([]report.Cell, len(widths)), make([]style, len(widths))
	for i, column := range table.Columns {
		titles[i] = report.Plain(column.Title)
	}
	headed := false
	for row := range table.Rows {
		for each := range spread(row, table.Columns) {
			rows++
			for _, part := range continued(each, table.Columns, widths) {
				points := lineHeight(part.Cells, widths)
				if !headed {
					points += lineHeight(titles, widths)
					for i, cell := range part.Cells {
						heads[i] = style{role: headerRole, right: report.IsNumber(cell)}
					}
				}
				if s.room(points) || !headed {
					s.line(titles, widths, heads)
					headed = true
				}
				s.anchor(part.Anchor, s.next())
				s.line(part.Cells, widths, slices.Repeat([]style{{total: part.Total}}, len(widths)))
			}
		}
	}
	return rows
}

func lineHeight(values []report.Cell, widths []int) float64 {
	lines := 1
	for i, value := range values {
		lines = max(lines, height(value.Spans().String(), widths[i]))
	}
	return rowHeight(lines, style{})
}

// line writes a row whose values each take some strips.
func (s *stack) line(values []report.Cell, widths []int, looks []style) {
	var cells []cell
	for i, value := range values {
		first := s.cell(len(cells), widths[i], value, looks[i])
		// The rule below a merged cell is drawn by each of its parts.
		cells = append(cells, first)
		cells = append(cells, slices.Repeat([]cell{{style: first.style}}, widths[i]/strip-1)...)
	}
	s.write(cells, lineHeight(values, widths))
	first := 0
	for _, width := range widths {
		s.merge(first, width/strip)
		first += width / strip
	}
}
