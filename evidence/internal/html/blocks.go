package html

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

const (
	// pageRows is how many rows of a table are shown at a time. The script has the
	// same number.
	pageRows = 100
	// firstRows is how many of them a compressed page leaves as markup.
	firstRows = 10
)

// blocks writes no line feed within inert text, where one ends an entry.
func (p *page) blocks(blocks []report.Block) {
	for block := range report.In(report.HTML, blocks) {
		switch b := block.(type) {
		case report.Heading:
			p.element("<h3>", b.Text, " ")
			p.cell(b.Status)
			p.WriteString("</h3>")
		case report.Paragraph:
			if b.Tone == report.NoTone {
				p.WriteString("<p>")
			} else {
				p.join(`<p class="callout `, b.Tone.String(), `"><i>`, b.Tone.Symbol(), "</i>")
			}
			p.cell(b.Text)
			p.WriteString("</p>")
		case report.Facts:
			p.WriteString("<dl>")
			for _, fact := range b {
				p.element("<dt>", fact.Name, "<dd>")
				p.cell(fact.Value)
			}
			p.WriteString("</dl>")
		case report.Tiles:
			p.WriteString(`<div class="tiles">`)
			for _, tile := range b {
				p.printf(`<a class="%s" href="#%s"><i>%s</i><b>%d</b> %s</a>`, tile.Tone, address(tile.Link), tile.Tone.Symbol(), tile.Count, escape(tile.Label))
			}
			p.WriteString("</div>")
		case report.Figures:
			p.figures(b)
		case report.Picture:
			p.picture(b)
		case report.Excerpt:
			p.excerpt(b)
		case *report.Table:
			p.table(b.In(report.HTML))
		}
	}
}

func (p *page) picture(picture report.Picture) {
	p.hasPicture = true
	p.WriteString("<figure>" + picture.Drawing.SVG())
	if picture.Plot != nil {
		plot := picture.Plot()
		p.WriteString(plot.Narrow.SVG())
		// Only a step that is no number has no JSON, and then there are no times to read values at.
		values, err := json.Marshal(plot)
		if err == nil {
			p.printf(`<output data-plot="%s"></output>`, escape(string(values)))
		}
	}
	p.printf("<figcaption>%s</figcaption></figure>", escape(picture.Caption))
}

// excerpt leaves it to the script to fetch the listing.
func (p *page) excerpt(e report.Excerpt) {
	numbers := func(lines []int) string { return strings.Trim(fmt.Sprint(lines), "[]") }
	p.printf(`<details data-of="%s" data-by="%s" data-ran="%s" data-skipped="%s"`,
		address(e.Of.Link), escape(e.By), numbers(e.Ran), numbers(e.Skipped))
	if e.Open {
		p.WriteString(" open")
	}
	p.WriteString("><summary>")
	p.cell(report.Text{e.Of, {Text: " " + e.Note, Style: report.Muted}})
	p.WriteString("</summary></details>")
}

func (p *page) figures(figures report.Figures) {
	p.WriteString(`<table class="figures">`)
	for _, figure := range figures {
		p.WriteString(`<tr><th scope="row">`)
		p.cell(report.Link(figure.Label, figure.Link))
		p.WriteString("<td>")
		p.bar(figure.Share, figure.Bar())
		p.printf(`<td>%s<td class="%s">%s`, figure.Share.Ratio(), figure.Tone(), figure.Percent())
	}
	p.WriteString("</table>")
}

func (p *page) bar(share report.Share, colour drawing.Colour) {
	p.printf(`<span class="bar"><span style="width:%d.%d%%;background:%s"></span></span>`,
		share.Permille()/10, share.Permille()%10, colour)
}

func (p *page) cell(value report.Cell) {
	switch v := value.(type) {
	case report.Status:
		if v.Word != "" {
			p.join(`<mark class="`, v.Tone.String(), `">`, v.Tone.Symbol())
			p.element(" ", v.Word, "</mark>")
		}
		return
	case report.Share:
		if v.Whole > 0 {
			p.bar(v, v.Bar())
		}
	}
	p.spans = report.AppendSpans(p.spans[:0], value)
	for _, span := range p.spans {
		p.Write(appendSpan(p.AvailableBuffer(), span))
	}
}

func numeric(value report.Cell) string {
	if report.IsNumber(value) {
		return ` class="n"`
	}
	return ""
}

func (p *page) table(table *report.Table) {
	count, more, shown := 0, false, pageRows
	if p.compressed {
		shown = firstRows
	}
	for row := range table.Rows {
		if count == 0 {
			p.head(table, row)
		}
		if more = count == shown && !p.isInert; more {
			break
		}
		p.row(row)
		count++
	}
	if count == 0 {
		if table.Empty != "" {
			p.printf(`<p class="empty">%s</p>`, prose(table.Empty))
		}
		return
	}
	p.WriteString("</tbody></table></div>")
	if more {
		p.inert(func(endLine func()) {
			for row := range table.Rows {
				if count--; p.stopped() {
					return
				} else if count < 0 {
					p.row(row)
					endLine()
				}
			}
		})
	}
	p.WriteString("</div>")
}

func (p *page) row(row report.Row) {
	if row.Total {
		p.WriteString(`<tr class="total">`)
	} else {
		p.WriteString("<tr>")
	}
	for _, value := range row.Cells {
		p.join("<td", numeric(value), ">")
		p.cell(value)
	}
	p.WriteString("</tr>")
}

func (p *page) head(table *report.Table, first report.Row) {
	if table.Note != "" {
		p.printf(`<p class="note">%s</p>`, prose(table.Note))
	}
	class := "grid"
	if table.Listing {
		class = "grid listing"
	}
	p.join(`<div class="`, class, `"><div class="scroll"><table><thead><tr>`)
	for i, column := range table.Columns {
		p.join(`<th scope="col"`, numeric(first.Cells[i]))
		if column.Filter {
			p.WriteString(" data-filter")
		}
		p.element(">", column.Title, "")
	}
	p.WriteString("</thead><tbody>")
}
