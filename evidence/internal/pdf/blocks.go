package pdf

import (
	"cmp"
	"strconv"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

func (w *writer) blocks(blocks []report.Block) {
	defer w.begin(0)
	for block := range report.In(report.PDF, blocks) {
		if w.err != nil {
			return
		}
		held := w.mark()
		if _, isTable := block.(*report.Table); !isTable {
			w.begin(0)
		}
		switch b := block.(type) {
		case report.Heading:
			w.waiting = &b
		case report.Paragraph:
			w.text(b)
		case report.Facts:
			w.facts(b, small, 2)
		case report.Tiles:
			w.tiles(b)
		case report.Figures:
			w.figures(b)
		case report.Picture:
			w.picture(b)
		case *report.Table:
			w.table(b.In(report.PDF))
		}
		w.release(held)
	}
}

// begin makes room for the start of a block, and draws the heading that waits for it on the same page.
func (w *writer) begin(height float64) {
	heading := w.waiting
	w.waiting = nil
	if heading != nil {
		w.heading(*heading, height)
	}
	if height > 0 {
		w.need(height)
	}
}

// heading keeps at least some height of what follows on its page.
func (w *writer) heading(heading report.Heading, below float64) {
	style := strong(9.5, drawing.Navy)
	w.gap(6)
	w.need(max(75, below+2*style.leading()+3))
	// A page that holds little more than a section's title is not left for it.
	if w.y > top+75 {
		w.need(heading.Keep + 25)
	}
	w.anchor(heading.Anchor, w.y)
	room := w.width
	if heading.Status.Word != "" {
		width := w.label(heading.Status.String(), strong(small.size, 0)).width() + 2*pillPadding
		w.cell(w.setCell(heading.Status, small, width+1), left+w.width-width, w.y+1.5, 0, 1)
		room -= width + 8
	}
	w.lines(w.wrap(report.Plain(heading.Text), style, room), left, style)
	w.y += 3
}

func (w *writer) text(paragraph report.Paragraph) {
	if paragraph.Tone == report.NoTone {
		w.lines(w.wrap(paragraph.Text, body, w.width), left, body)
		w.y += 6
		return
	}
	band := func(height float64) {
		// The bands overlap a little, or viewers show a hairline between them.
		w.fill(left, w.y, w.width, height+0.3, paragraph.Tone.Tint())
		w.fill(left, w.y, 3, height+0.3, paragraph.Tone.Ink())
	}
	w.need(3*body.leading() + 12)
	band(6)
	w.y += 6
	for i, l := range w.wrap(paragraph.Text, body, w.width-36) {
		w.need(body.leading())
		band(body.leading())
		if i == 0 {
			w.write(w.label(paragraph.Tone.Symbol(), strong(body.size, paragraph.Tone.Ink())), left+11, w.y+body.size)
		}
		w.write(l, left+26, w.y+body.size)
		w.y += body.leading()
	}
	band(6)
	w.y += 14
}

func (w *writer) facts(facts report.Facts, style look, padding float64) {
	name := look{size: style.size, colour: drawing.Grey}
	widths := []float64{style.size * 13, w.width - style.size*13}
	for _, fact := range facts {
		w.row(grid{widths: widths, padding: padding, leading: style.leading()}, "", []cell{
			w.setCell(report.Plain(fact.Name), name, widths[0]-2*cellPadding),
			w.setCell(fact.Value, style, widths[1]-2*cellPadding),
		})
	}
	w.y += 8
}

func (w *writer) tiles(tiles report.Tiles) {
	const height, between = 48, 7
	w.need(height)
	width := (w.width - between*float64(len(tiles)-1)) / float64(len(tiles))
	for i, tile := range tiles {
		x := left + float64(i)*(width+between)
		w.paint(drawing.Box{X: x, Y: w.y, Width: width, Height: height, Radius: 4, Style: drawing.Style{Fill: tile.Tone.Tint()}})
		w.write(w.fitted(strconv.Itoa(tile.Count), strong(19, tile.Tone.Ink()), width-30), x+9, w.y+25)
		w.write(w.label(tile.Tone.Symbol(), strong(9, tile.Tone.Ink())), x+width-16, w.y+15)
		w.write(w.fitted(tile.Label, small, width-14), x+9, w.y+39)
		w.link(x, w.y, width, height, tile.Link)
	}
	w.y += height + 9
}

func (w *writer) figures(figures report.Figures) {
	const height = 14.5
	style := look{size: 8, colour: drawing.Ink}
	barAt, right := left+w.width*0.47, left+w.width
	for _, figure := range figures {
		w.need(height)
		baseline := w.y + 9.5
		w.write(w.fitted(figure.Label, style, barAt-left-8), left, baseline)
		w.bar(figure.Share, figure.Bar(), barAt, w.y+3, right-barAt-122, 7.5)
		ratio := w.fitted(figure.Share.Ratio(), style, 72)
		w.write(ratio, right-44-ratio.width(), baseline)
		percent := w.label(figure.Percent(), strong(8, figure.Tone().Ink()))
		w.write(percent, right-percent.width(), baseline)
		w.link(left, w.y, w.width, height, figure.Link)
		w.y += height
	}
	w.y += 8
}

func (w *writer) bar(share report.Share, colour drawing.Colour, x, y, width, height float64) {
	w.fill(x, y, width, height, drawing.Rule)
	if share.Permille() > 0 {
		w.fill(x, y, width*float64(share.Permille())/1000, height, colour)
	}
}

func (w *writer) picture(picture report.Picture) {
	d := picture.Drawing
	var caption []line
	if picture.Caption != "" {
		caption = w.wrap(report.Plain(picture.Caption), note, w.width)
	}
	captionHeight := float64(min(len(caption), 4))*note.leading() + 3
	scale := min(1, w.width/d.Width, (w.bottom-top-captionHeight)/d.Height)
	w.need(d.Height*scale + captionHeight)
	x, y := left+(w.width-d.Width*scale)/2, w.y
	moved := func(p drawing.Point) drawing.Point { return drawing.Point{X: x + p.X*scale, Y: y + p.Y*scale} }
	for _, shape := range d.Shapes {
		switch s := shape.(type) {
		case drawing.Text:
			w.drawnText(s, moved(s.At), scale)
		case drawing.Box:
			s.X, s.Y, s.Width, s.Height, s.Radius = x+s.X*scale, y+s.Y*scale, s.Width*scale, s.Height*scale, s.Radius*scale
			s.Style.Width = s.Style.StrokeWidth() * scale
			w.paint(s)
		case drawing.Circle:
			s.Centre, s.Radius, s.Width = moved(s.Centre), s.Radius*scale, s.StrokeWidth()*scale
			w.paint(s)
		case drawing.Path:
			points := make([]drawing.Point, len(s.Points))
			for i, p := range s.Points {
				points[i] = moved(p)
			}
			s.Points, s.Width = points, s.StrokeWidth()*scale
			w.paint(s)
		}
	}
	w.y += d.Height*scale + 3
	w.lines(caption, left, note)
	w.y += 8
}

func (w *writer) drawnText(text drawing.Text, at drawing.Point, scale float64) {
	style := look{size: text.Points() * scale, colour: cmp.Or(text.Colour, drawing.Ink)}
	if text.Bold {
		style.face = bold
	}
	// Characters that are spelt out take more room than the drawing left for them.
	set := w.fitted(text.Text, style, text.Width(text.Text)*scale*1.05)
	draw := func() { w.write(set, at.X-set.width()*float64(text.Align)/2, at.Y) }
	if text.Upward {
		w.upward(at, draw)
	} else {
		draw()
	}
}
