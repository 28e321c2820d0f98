package timeline

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/drawing"
)

// The measures of the picture, in points.
const (
	roleWidth   = 44
	labelWidth  = 150
	chartLeft   = roleWidth + labelWidth + 8
	chartWidth  = drawing.PageWidth - chartLeft - 4
	headroom    = 12
	rowHeight   = 14
	rowGap      = 7
	lineHeight  = 9
	measureStep = 11
	// maxLines bounds a label. The words beside the picture have it whole.
	maxLines = 2
)

var (
	labelFont = drawing.Font{Size: 7.5}
	smallFont = drawing.Font{Size: 6.5}
)

// A shade is how one kind of demand is shown.
type shade struct {
	value, once bool
	fill, edge  drawing.Colour
	meaning     string
}

// shades are painted in this order.
var shades = []shade{
	{value: true, once: true, fill: drawing.AmberTint, edge: drawing.Amber, meaning: "must be true at least once"},
	{value: false, once: true, fill: drawing.PurpleTint, edge: drawing.Purple, meaning: "must be false at least once"},
	{value: true, fill: drawing.GreenTint, edge: drawing.Green, meaning: "must be true"},
	{value: false, fill: drawing.RedTint, edge: drawing.Red, meaning: "must be false"},
}

func (s shade) style() drawing.Style {
	return drawing.Style{Fill: s.fill, Stroke: s.edge, Width: 0.4, Dashed: s.once}
}

// Caption says how the picture is to be read.
func (e *Example) Caption() string {
	const caption = "A sketch of what meets the requirement. A line is high where its part is true. "
	if e.ToScale {
		return caption + "Each column is one sample."
	}
	return caption + "Times are not to scale."
}

// A chart is an example on its way into a drawing.
type chart struct {
	*Example
	*drawing.Drawing
	// y is the top of what comes next.
	y    float64
	used []shade
}

// Draw gives the timing picture of the example.
func (e *Example) Draw(description string) *drawing.Drawing {
	c := &chart{Example: e, Drawing: drawing.New(drawing.PageWidth, 0, description), y: headroom}
	for _, row := range e.Rows {
		c.row(row)
	}
	c.triggers()
	c.legend()
	c.Height = c.y
	return c.Drawing
}

func (c *chart) x(sample int) float64 {
	return chartLeft + chartWidth*float64(sample)/float64(c.Samples)
}

func (c *chart) text(x, y float64, text string, font drawing.Font, colour drawing.Colour, align drawing.Alignment) {
	c.Add(drawing.Text{At: drawing.Point{X: x, Y: y}, Text: text, Font: font, Colour: colour, Align: align})
}

func (c *chart) row(row *Row) {
	c.label(row)
	for k := range c.Samples + 1 {
		ends := []drawing.Point{{X: c.x(k), Y: c.y}, {X: c.x(k), Y: c.y + rowHeight}}
		c.Line(drawing.Style{Stroke: drawing.Rule, Width: 0.4}, ends...)
	}
	for _, s := range shades {
		c.shade(row, s)
	}
	var points []drawing.Point
	for k, value := range row.Values {
		y := c.y + rowHeight - 2.5
		if value {
			y = c.y + 2.5
		}
		points = append(points, drawing.Point{X: c.x(k), Y: y}, drawing.Point{X: c.x(k + 1), Y: y})
	}
	style := drawing.Style{Stroke: drawing.Blue, Width: 1.1}
	if row.Role == Result {
		style = drawing.Style{Stroke: drawing.Ink, Width: 1.4}
	}
	c.Line(style, points...)
	c.y += rowHeight
	for _, m := range row.Measures {
		c.measure(m)
	}
	c.y += rowGap
}

func (c *chart) label(row *Row) {
	lines := labelFont.Wrap(strings.Join(strings.Fields(row.Label), " "), labelWidth-labelFont.Width("…"))
	if len(lines) > maxLines {
		lines = lines[:maxLines]
		lines[maxLines-1] += "…"
	}
	middle := c.y + rowHeight/2 + 2.5
	c.text(0, middle, string(row.Role), smallFont, drawing.Grey, drawing.Start)
	for i, line := range lines {
		y := middle + lineHeight*(float64(i)-float64(len(lines)-1)/2)
		c.text(roleWidth, y, line, labelFont, drawing.Ink, drawing.Start)
	}
}

// shade paints the demands of one kind. Those on all samples that touch become one.
func (c *chart) shade(row *Row, s shade) {
	var boxes []Demand
	for _, d := range row.Demands {
		last := len(boxes) - 1
		switch {
		case d.Value != s.value || d.Once != s.once:
		case last >= 0 && !d.Once && d.From <= boxes[last].To:
			boxes[last].To = max(boxes[last].To, d.To)
		default:
			boxes = append(boxes, d)
		}
	}
	for _, d := range boxes {
		c.Add(drawing.Box{X: c.x(d.From), Y: c.y, Width: c.x(d.To) - c.x(d.From), Height: rowHeight, Style: s.style()})
	}
	if boxes != nil && !slices.Contains(c.used, s) {
		c.used = append(c.used, s)
	}
}

// measure draws a bar below a row, with its text beside it where there is room, and else on it.
func (c *chart) measure(m Measure) {
	style := drawing.Style{Stroke: drawing.Grey, Width: 0.6}
	left, right, y := c.x(m.From), c.x(m.To), c.y+measureStep/2+1
	c.Line(style, drawing.Point{X: left, Y: y}, drawing.Point{X: right, Y: y})
	for _, x := range []float64{left, right} {
		c.Line(style, drawing.Point{X: x, Y: y - 2.5}, drawing.Point{X: x, Y: y + 2.5})
	}
	width := smallFont.Width(m.Text) + 6
	switch {
	case right-left > width+20:
		middle := (left + right) / 2
		c.Add(drawing.Box{X: middle - width/2, Y: y - 3, Width: width, Height: 6, Style: drawing.Style{Fill: drawing.White}})
		c.text(middle, y+2.3, m.Text, smallFont, drawing.Grey, drawing.Middle)
	case right+width < drawing.PageWidth:
		c.text(right+4, y+2.3, m.Text, smallFont, drawing.Grey, drawing.Start)
	default:
		c.text(left-4, y+2.3, m.Text, smallFont, drawing.Grey, drawing.End)
	}
	c.y += measureStep
}

// triggers draws their lines behind all else.
func (c *chart) triggers() {
	var lines []drawing.Shape
	for _, k := range c.Triggers {
		points := []drawing.Point{{X: c.x(k), Y: 2}, {X: c.x(k), Y: c.y - rowGap + 2}}
		lines = append(lines, drawing.Path{Points: points, Style: drawing.Style{Stroke: drawing.Navy, Width: 0.6, Dashed: true}})
	}
	c.Shapes = append(lines, c.Shapes...)
	text := "a demand arises"
	if len(c.Triggers) > 1 {
		text = "demands arise"
	}
	c.text(c.x(c.Triggers[len(c.Triggers)-1])+3, 7.5, text, smallFont, drawing.Navy, drawing.Start)
}

func (c *chart) legend() {
	x := float64(chartLeft)
	for _, s := range c.used {
		c.Add(drawing.Box{X: x, Y: c.y, Width: 10, Height: 7, Style: s.style()})
		c.text(x+13, c.y+6, s.meaning, smallFont, drawing.Grey, drawing.Start)
		x += 23 + smallFont.Width(s.meaning)
	}
	c.y += measureStep
}
