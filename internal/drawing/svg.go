package drawing

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
)

// SVG returns the drawing as one line of SVG, fit for a file of its own or for
// a place in an HTML page.
func (d *Drawing) SVG() string {
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%spt" height="%spt" viewBox="0 0 %[1]s %[2]s"`+
		` font-family="'DejaVu Sans Condensed',Arial,Helvetica,sans-serif" stroke-linejoin="round"><title>%s</title>`,
		number(d.Width), number(d.Height), escape(d.Description))
	for _, shape := range d.Shapes {
		switch s := shape.(type) {
		case Path:
			element := "polyline"
			if s.Closed {
				element = "polygon"
			}
			points := make([]string, len(s.Points))
			for i, p := range s.Points {
				points[i] = number(p.X) + "," + number(p.Y)
			}
			fmt.Fprintf(&b, `<%s points="%s"%s/>`, element, strings.Join(points, " "), s.attributes())
		case Box:
			fmt.Fprintf(&b, `<rect x="%s" y="%s" width="%s" height="%s" rx="%s"%s/>`,
				number(s.X), number(s.Y), number(s.Width), number(s.Height), number(s.Radius), s.Style.attributes())
		case Circle:
			fmt.Fprintf(&b, `<circle cx="%s" cy="%s" r="%s"%s/>`, number(s.Centre.X), number(s.Centre.Y), number(s.Radius), s.attributes())
		case Text:
			fmt.Fprintf(&b, `<text x="%s" y="%s" font-size="%s" fill="%s"`, number(s.At.X), number(s.At.Y), number(s.Points()), cmp.Or(s.Colour, Ink))
			b.WriteString([...]string{Start: "", Middle: ` text-anchor="middle"`, End: ` text-anchor="end"`}[s.Align])
			if s.Bold {
				b.WriteString(` font-weight="bold"`)
			}
			if s.Upward {
				fmt.Fprintf(&b, ` transform="rotate(-90 %s %s)"`, number(s.At.X), number(s.At.Y))
			}
			b.WriteString(">" + escape(s.Text) + "</text>")
		}
	}
	b.WriteString("</svg>")
	return b.String()
}

func (s Style) attributes() string {
	text := fmt.Sprintf(` fill="%s"`, s.Fill)
	if s.Stroke != 0 {
		text += fmt.Sprintf(` stroke="%s" stroke-width="%s"`, s.Stroke, number(s.StrokeWidth()))
	}
	if s.Dashed {
		text += ` stroke-dasharray="3 2"`
	}
	return text
}

func number(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64) }

var oneLine = strings.NewReplacer("\n", " ", "\t", " ")

func escape(text string) string { return html.EscapeString(oneLine.Replace(Visible(text))) }
