package pdf

import (
	"fmt"
	"strconv"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// cover draws the first page of a volume.
func (w *writer) cover() {
	cover := &w.document.Cover
	w.addPage("")
	w.bookmark("Cover", 0, 0)
	if cover.Logo != nil {
		w.logo(left, 52, 200, 56)
	}

	project, title := strong(28, drawing.White), look{size: 17, colour: drawing.BlueTint}
	subtitle := cover.Title
	if w.number > 1 {
		subtitle += fmt.Sprintf(", volume %d", w.number)
	}
	// The band has a fixed height, so long names are set smaller.
	var above, below []line
	height := func() float64 { return float64(len(above))*project.leading() + float64(len(below))*title.leading() }
	for {
		above, below = w.wrap(report.Plain(cover.Project), project, w.width), w.wrap(report.Plain(subtitle), title, w.width)
		if height() <= 140 || project.size < 1 {
			break
		}
		project.size, title.size = project.size*0.85, title.size*0.85
	}
	w.fill(0, 120, w.paper.X, 156, drawing.Navy)
	w.fill(0, 276, w.paper.X, 5, drawing.Blue)
	w.y = 120 + (156-height()-6)/2
	w.lines(above, left, project)
	w.y += 6
	w.lines(below, left, title)

	w.y = 298
	w.facts(cover.Facts, body, 3)
	notice := w.wrap(report.Plain(cover.Notice), note, w.width)
	noticeAt := w.bottom - float64(len(notice)+1)*note.leading()
	if cover.Builder != nil {
		w.approvals(cover.Builder, noticeAt-8)
	}
	w.y = max(w.y, noticeAt)
	w.lines(notice, left, note)
}

// contents is the table of contents, laid out before its page numbers are known.
type contents []contentsLine

type contentsLine struct {
	section *report.Section
	title   []line
	style   look
	indent  float64
	at      place
}

// reserveContents takes the pages of the table of contents.
func (w *writer) reserveContents() *contents {
	turn := func() {
		w.addPage("Contents")
		w.y = top
	}
	turn()
	w.bookmark("Contents", 0, 0)
	w.lines([]line{w.label("Contents", strong(16, drawing.Navy))}, left, strong(16, drawing.Navy))
	w.fill(left, w.y+1, w.width, 1.2, drawing.Navy)
	w.y += 8

	var all contents
	add := func(section *report.Section, style look, indent, before float64) {
		title := w.wrap(report.Plain(section.Title), style, w.width-130)
		height := float64(len(title)) * style.leading()
		if w.y += before; w.y+height > w.bottom {
			turn()
		}
		all = append(all, contentsLine{section, title, style, indent, w.at(w.y)})
		w.y += height
	}
	for _, section := range w.document.Sections {
		add(section, strong(9, drawing.Navy), 0, 3.2)
		for _, part := range section.Parts {
			add(part, look{size: 8, colour: drawing.Ink}, 22, 0)
		}
	}
	return &all
}

func (w *writer) writeContents(all *contents) {
	numberWidth := 0.0
	for _, entry := range *all {
		numberWidth = max(numberWidth, w.label(entry.section.Number, entry.style).width())
	}
	for _, entry := range *all {
		w.turnTo(entry.at.page)
		start := w.starts[entry.section]
		page := strconv.Itoa(start.page)
		if len(w.files) > 1 {
			page = fmt.Sprintf("vol. %d, %d", start.volume, start.page)
		}
		x, baseline := left+entry.indent+max(numberWidth+8, 22), entry.at.y+entry.style.size
		w.write(w.label(entry.section.Number, entry.style), left+entry.indent, baseline)
		for i, l := range entry.title {
			if i > 0 {
				baseline += entry.style.leading()
			}
			w.write(l, x, baseline)
		}
		number := w.label(page, entry.style)
		from, to := x+entry.title[len(entry.title)-1].width()+5, left+w.width-number.width()
		w.fill(from, baseline-0.4, to-from-5, 0.4, drawing.Rule)
		w.write(number, to, baseline)
		w.link(left, entry.at.y, w.width, baseline+2-entry.at.y, entry.section.Anchor)
	}
}
