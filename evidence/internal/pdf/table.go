package pdf

import (
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

const (
	cellPadding = 4.0
	pillPadding = 3.5
	// shareBar is the room for the bar before a percentage.
	shareBar = 26.0
	// keptLines is the height up to which a row is not split between pages.
	keptLines = 14
)

// A cell is a table's cell, set in lines of a width.
type cell struct {
	value report.Cell
	lines []line
	style look
	width float64
	right bool
}

// A grid is the measures of a table.
type grid struct {
	widths           []float64
	padding, leading float64
	background       drawing.Colour
	// header, if set, is drawn at the top of each further page.
	header func()
}

func (w *writer) setCell(value report.Cell, style look, width float64) cell {
	room := width
	if status, ok := value.(report.Status); ok {
		style, room = strong(style.size, status.Tone.Ink()), width-2*pillPadding
	}
	w.spans = report.AppendSpans(w.spans[:0], value)
	return cell{value, w.wrap(w.spans, style, room), style, width, report.IsNumber(value)}
}

// cell draws the lines of a cell from first up to end.
func (w *writer) cell(c cell, x, y float64, first, end int) {
	for _, l := range c.lines[min(first, len(c.lines)):min(end, len(c.lines))] {
		at := x
		if c.right {
			at += c.width - l.width()
		}
		switch value := c.value.(type) {
		case report.Status:
			if value.Word != "" {
				w.fill(x, y, l.width()+2*pillPadding, c.style.leading()+0.3, value.Tone.Tint())
			}
			at += pillPadding
		case report.Share:
			if room := min(c.width-34, 60); value.Whole > 0 && room > 8 {
				w.bar(value, value.Bar(), x+c.width-34-room, y+3, room, 4.5)
			}
		}
		w.write(l, at, y+c.style.size)
		y += c.style.leading()
	}
}

// tallest returns the lines that a row takes.
func tallest(cells []cell) int {
	count := 1
	for _, c := range cells {
		count = max(count, len(c.lines))
	}
	return count
}

// row draws one row, over several pages if it is tall.
func (w *writer) row(g grid, anchor report.Anchor, cells []cell) {
	count := tallest(cells)
	room := func() int { return int((w.bottom - w.y - 2*g.padding) / g.leading) }
	for first := 0; first < count && w.err == nil; {
		if rest := count - first; first > 0 || room() < rest && (rest <= keptLines || room() < 3) {
			w.newPage()
			if g.header != nil {
				g.header()
			}
		}
		w.anchor(anchor, w.y)
		end := min(count, first+max(room(), 1))
		height := float64(end-first)*g.leading + 2*g.padding
		if g.background != 0 {
			w.fill(left, w.y, w.width, height, g.background)
		}
		x := left
		for i, c := range cells {
			if i == 0 && first > 0 && len(c.lines) == 1 {
				// The rest of a row says again what it is about.
				w.cell(w.setCell(report.Styled(report.Muted, c.value.Spans().String()), look{size: c.style.size}, c.width), x+cellPadding, w.y+g.padding, 0, 1)
			}
			w.cell(c, x+cellPadding, w.y+g.padding, first, end)
			x += g.widths[i]
		}
		w.y += height
		w.fill(left, w.y-0.4, w.width, 0.4, drawing.Rule)
		first = end
	}
}

func (w *writer) table(table *report.Table) {
	sample := table.Sample()
	if len(sample) == 0 {
		w.begin(0)
		if table.Empty != "" {
			w.text(report.Paragraph{Text: report.Styled(report.Muted, table.Empty)})
		}
		return
	}
	g := grid{widths: w.columnWidths(table.Columns, sample), padding: 2.2, leading: small.leading()}
	// Each row is set in the room of the one before.
	cells := make([]cell, len(table.Columns))
	set := func(row report.Row) []cell {
		style := small
		if row.Total {
			style.face = bold
		}
		for i, value := range row.Cells {
			cells[i] = w.setCell(value, style, g.widths[i]-2*cellPadding)
		}
		return cells
	}
	titles := make([]cell, len(table.Columns))
	for i, column := range table.Columns {
		titles[i] = w.setCell(report.Plain(column.Title), strong(small.size, drawing.White), g.widths[i]-2*cellPadding)
		titles[i].right = report.IsNumber(sample[0].Cells[i])
	}
	head := grid{widths: g.widths, padding: 3.2, leading: g.leading, background: drawing.Navy}
	g.header = func() { w.row(head, "", titles) }

	// A heading, a note or a header is never left alone at the foot of a page.
	lines, headLines := min(tallest(set(sample[0])), keptLines), tallest(titles)
	opening := float64(headLines+lines+2)*g.leading + 12
	if table.Note == "" {
		w.begin(opening)
	} else {
		remark := w.wrap(report.Plain(table.Note), note, w.width)
		w.begin(float64(len(remark))*note.leading() + 5 + opening)
		w.lines(remark, left, note)
		w.y += 5
		w.need(opening)
	}
	if g.header(); headLines > keptLines {
		g.header = nil
	}
	held := w.mark()
	for row := range table.Rows {
		if w.err != nil {
			return
		}
		w.release(held)
		if g.background = 0; row.Total {
			g.background = drawing.GreyTint
		}
		cells := set(row)
		if table.Rest != "" && w.y+float64(tallest(cells))*g.leading+2*g.padding+3+note.leading() > w.bottom {
			w.y += 3
			w.lines(w.wrap(report.Plain(table.Rest), note, w.width), left, note)
			break
		}
		w.row(g, row.Anchor, cells)
	}
	w.y += 10
}

// columnWidths shares the page out as a browser does: each column gets its
// longest word, and the rest goes to those with most to gain by it.
func (w *writer) columnWidths(columns []report.Column, sample []report.Row) []float64 {
	least, most := make([]float64, len(columns)), make([]float64, len(columns))
	var sumLeast, sumMost float64
	for i, column := range columns {
		least[i], most[i] = w.extent(report.Plain(column.Title), strong(small.size, 0))
		most[i] = min(most[i], w.width/4)
		// A very long word that only a few rows have is broken, and does not widen its column.
		var long struct {
			rows        int
			word, whole float64
		}
		for _, row := range sample {
			style := small
			if _, isStatus := row.Cells[i].(report.Status); isStatus || row.Total {
				style.face = bold
			}
			word, whole := w.extent(row.Cells[i].Spans(), style)
			switch row.Cells[i].(type) {
			case report.Status:
				word, whole = whole+2*pillPadding, whole+2*pillPadding
			case report.Share:
				whole = 34 + shareBar
			case report.Ratio:
				word = whole
			}
			if word > w.width*0.3 {
				long.rows++
				long.word, long.whole = max(long.word, word), max(long.whole, whole)
				word, whole = w.width*0.2, w.width*0.2
			}
			least[i], most[i] = max(least[i], word), max(most[i], whole)
		}
		if long.rows*5 >= len(sample) {
			least[i], most[i] = max(least[i], long.word), max(most[i], long.whole)
		}
		least[i] = min(least[i], w.width*0.36) + 2*cellPadding + 0.5
		most[i] = max(least[i], min(most[i], w.width*0.8)+2*cellPadding+0.5)
		sumLeast, sumMost = sumLeast+least[i], sumMost+most[i]
	}
	switch {
	case sumMost <= w.width:
		for i := range most {
			most[i] *= w.width / sumMost
		}
		return most
	case sumLeast <= w.width*0.9:
		for i := range least {
			least[i] += (most[i] - least[i]) * (w.width - sumLeast) / (sumMost - sumLeast)
		}
		return least
	}
	return squeezed(least, most, w.width)
}

// squeezed narrows the widest columns alike, so that long names break and
// numbers and statuses do not.
func squeezed(least, most []float64, width float64) []float64 {
	widths := make([]float64, len(least))
	low, high := 0.0, width
	for range 30 {
		ceiling, sum := (low+high)/2, 0.0
		for i := range widths {
			widths[i] = min(max(least[i], most[i]*0.6), ceiling)
			sum += widths[i]
		}
		if sum > width {
			high = ceiling
		} else {
			low = ceiling
		}
	}
	sum := 0.0
	for _, each := range widths {
		sum += each
	}
	for i := range widths {
		widths[i] *= width / sum
	}
	return widths
}
