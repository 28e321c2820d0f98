// Package pdf lays a report out on pages. It keeps gofpdf, which is no longer
// maintained, from the rest of the program.
package pdf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// VolumePages is the number of pages at which a new volume begins. It bounds
// the memory that writing takes, and keeps each file quick to open.
const VolumePages = 2000

// A Result is a document as PDF files.
type Result struct {
	// Volumes has one file unless the document passes the limit of pages.
	Volumes [][]byte
	// Missing lists, in order, the characters that no typeface has. Each stands
	// on the page as its code point.
	Missing []rune
}

var papers = [...]drawing.Point{report.A4: {X: 595.28, Y: 841.89}, report.Letter: {X: 612, Y: 792}}

// The margins of a page.
const (
	left   = 48.0
	top    = 66.0
	footer = 58.0
)

var (
	body  = look{size: 9, colour: drawing.Ink}
	small = look{size: 7.5, colour: drawing.Ink}
	note  = look{size: 8, colour: drawing.Grey}
)

func strong(size float64, colour drawing.Colour) look {
	return look{face: bold, size: size, colour: colour}
}

// A writer is a document being laid out, from top to bottom.
type writer struct {
	*typesetter
	*volume
	ctx      context.Context
	document *report.Document
	limit    int
	paper    drawing.Point
	// width and bottom bound the text, and y is the top of the free space.
	width, bottom, y float64

	// first stays open to the end, when the table of contents is known.
	first *volume
	// files has a place for each volume, and closing fills the latest.
	files   []*[]byte
	closing errgroup.Group
	// chapter is being written, and within it current, which may be a part.
	chapter, current *report.Section
	starts           map[*report.Section]place
	// waiting is a heading that is drawn once it is known how its block starts.
	waiting *report.Heading
	err     error
}

// Render lays a document out in volumes of at most volumePages pages.
func Render(ctx context.Context, document *report.Document, volumePages int) (*Result, error) {
	w := &writer{
		typesetter: newTypesetter(document.Fallback), ctx: ctx, document: document, limit: volumePages,
		paper: papers[document.Paper], starts: map[*report.Section]place{},
	}
	w.holds = document.Holds
	w.width, w.bottom = w.paper.X-2*left, w.paper.Y-footer
	w.closing.SetLimit(1)
	w.openVolume(1)
	w.first = w.volume

	var contents *contents
	for i, section := range document.Sections {
		w.section(section, i < 2)
		if i == 0 {
			contents = w.reserveContents()
		}
	}
	if w.volume != w.first {
		w.closeVolume()
		w.volume = w.first
	}
	w.writeContents(contents)
	w.closeVolume()
	if err := cmp.Or(w.err, w.closing.Wait()); err != nil {
		return nil, err
	}
	result := &Result{Missing: slices.Sorted(maps.Keys(w.missing))}
	for _, file := range w.files {
		result.Volumes = append(result.Volumes, *file)
	}
	return result, nil
}

func (w *writer) openVolume(number int) {
	w.volume = newVolume(number, &w.document.Cover, w.typesetter, w.paper)
	w.files = append(w.files, new([]byte))
	w.cover()
}

// closeVolume leaves a volume to be compressed while the next is laid out.
func (w *writer) closeVolume() {
	if w.err != nil {
		return
	}
	for page := 1; page <= w.pages(); page++ {
		w.turnTo(page)
		held := w.mark()
		w.frame(page)
		w.release(held)
	}
	full, file := w.volume, w.files[w.number-1]
	w.closing.Go(func() (err error) {
		*file, err = full.close()
		return err
	})
}

// newPage turns the page, and begins a new volume if this one is full.
func (w *writer) newPage() {
	if w.err == nil {
		w.err = w.ctx.Err()
	}
	full := w.pages() >= w.limit && len(w.starts) > 0 && w.chapter != w.document.Sections[0]
	if full {
		if w.volume != w.first {
			w.closeVolume()
		}
		w.openVolume(w.number + 1)
	}
	w.addPage(w.current.Heading())
	w.y = top
	if _, begun := w.starts[w.chapter]; full && begun {
		w.bookmark(w.chapter.Heading()+" (continued)", 0, 0)
	}
}

// need turns the page unless there is room for height.
func (w *writer) need(height float64) {
	if w.y+height > w.bottom && w.y > top {
		w.newPage()
	}
}

// gap leaves space, except at the top of a page.
func (w *writer) gap(height float64) {
	if w.y > top {
		w.y += height
	}
}

func (w *writer) section(section *report.Section, ownPage bool) {
	w.chapter, w.current = section, section
	if ownPage || w.y > w.bottom-260 {
		w.newPage()
	}
	w.gap(24)
	w.title(section, 0, strong(16, drawing.Navy))
	w.fill(left, w.y+1, w.width, 1.2, drawing.Navy)
	w.y += 11
	w.blocks(section.Blocks)
	for _, part := range section.Parts {
		w.current = part
		w.gap(10)
		w.need(110 + keptWith(part))
		w.title(part, 1, strong(11.5, drawing.Navy))
		w.y += 4
		w.blocks(part.Blocks)
	}
}

// keptWith is the room that a part's first heading wants, so that the part's
// title is not left behind at the foot of a page.
func keptWith(part *report.Section) float64 {
	for block := range report.In(report.PDF, part.Blocks) {
		if heading, ok := block.(report.Heading); ok {
			return min(heading.Keep, 400)
		}
		if picture, ok := block.(report.Picture); ok {
			return min(picture.Drawing.Height, 400)
		}
		if _, ok := block.(report.Paragraph); !ok {
			break
		}
	}
	return 0
}

func (w *writer) title(section *report.Section, level int, style look) {
	w.starts[section] = w.at(w.y)
	w.anchor(section.Anchor, w.y)
	w.bookmark(section.Heading(), level, w.y-6)
	number := w.label(section.Number, strong(style.size, drawing.Blue))
	w.write(number, left, w.y+style.size)
	indent := 0.0
	if section.Number != "" {
		indent = number.width() + style.size*0.6
	}
	w.lines(w.wrap(report.Plain(section.Title), style, w.width-indent), left+indent, style)
}

// lines writes lines one below the other, over as many pages as they take.
func (w *writer) lines(lines []line, x float64, style look) {
	for _, l := range lines {
		w.need(style.leading())
		w.write(l, x, w.y+style.size)
		w.y += style.leading()
	}
}

// frame draws a page's header and footer.
func (w *writer) frame(page int) {
	cover, plain := &w.document.Cover, look{size: 7, colour: drawing.Grey}
	across := func(baseline float64, first, last string) {
		w.write(w.fitted(first, plain, w.width*0.58), left, baseline)
		right := w.fitted(last, plain, w.width*0.4)
		w.write(right, left+w.width-right.width(), baseline)
	}
	if page > 1 {
		across(43, cover.Project+" · "+cover.Title, w.page.heading)
		w.fill(left, 48, w.width, 0.5, drawing.Rule)
	}
	count := fmt.Sprintf("Page %d of %d", page, w.pages())
	if len(w.files) > 1 {
		count = fmt.Sprintf("Volume %d · %s", w.number, count)
	}
	w.fill(left, w.paper.Y-46, w.width, 0.5, drawing.Rule)
	across(w.paper.Y-35, cover.Footer(), count)

	if cover.Marking != "" {
		marking := w.fitted(cover.Marking, strong(7.5, drawing.Ink), w.width)
		w.write(marking, (w.paper.X-marking.width())/2, w.paper.Y-22)
	}
	if cover.Unsigned {
		mark := w.label(report.UnsignedMark, strong(8, drawing.Red))
		x := (w.paper.X - mark.width()) / 2
		w.paint(drawing.Box{X: x - 8, Y: 17, Width: mark.width() + 16, Height: 14, Radius: 2,
			Style: drawing.Style{Stroke: drawing.Red, Fill: drawing.White, Width: 0.8}})
		w.write(mark, x, 27)
	}
}
