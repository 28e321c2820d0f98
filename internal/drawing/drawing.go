// Package drawing is a small model of vector pictures: plots, charts and
// graphs are drawn once, and shown alike in PDF and in HTML.
//
// Lengths are in points. The origin is the top left corner, and y grows
// downwards. A drawing up to PageWidth wide is printed at its own size, and a
// larger one is scaled down to fit the page.
package drawing

import (
	"fmt"
	"math"
)

// PageWidth is the width that every paper size has room for.
const PageWidth = 490

// A Drawing is a list of shapes, each painted over those before it.
type Drawing struct {
	Width, Height float64
	// Description stands in for the picture where it cannot be seen.
	Description string
	Shapes      []Shape
}

// New returns an empty drawing.
func New(width, height float64, description string) *Drawing {
	return &Drawing{Width: width, Height: height, Description: description}
}

// A Shape is a Path, a Box, a Circle or a Text.
type Shape interface{ shape() }

func (Path) shape()   {}
func (Box) shape()    {}
func (Circle) shape() {}
func (Text) shape()   {}

// A Point is a place in a drawing.
type Point struct{ X, Y float64 }

// A Style says how a shape is painted. A colour left out is not painted.
type Style struct {
	Stroke, Fill Colour
	// Width is that of the stroke. Zero means 1.
	Width  float64
	Dashed bool
}

// StrokeWidth returns the width with its default filled in.
func (s Style) StrokeWidth() float64 {
	if s.Width == 0 {
		return 1
	}
	return s.Width
}

// A Path joins points by straight lines.
type Path struct {
	Points []Point
	Closed bool
	Style
}

// A Box is a rectangle, with round corners if Radius is set.
type Box struct {
	X, Y, Width, Height, Radius float64
	Style                       Style
}

// A Circle is a disc or a ring.
type Circle struct {
	Centre Point
	Radius float64
	Style
}

// An Alignment says which part of a text lies at its point.
type Alignment int

// The alignments.
const (
	Start Alignment = iota
	Middle
	End
)

// A Text is one line of text. Its point lies on the baseline.
type Text struct {
	At   Point
	Text string
	Font
	Align Alignment
	// Colour defaults to Ink.
	Colour Colour
	// Upward turns the text about its point, to be read from bottom to top.
	Upward bool
}

// Add paints shapes over the drawing.
func (d *Drawing) Add(shapes ...Shape) { d.Shapes = append(d.Shapes, shapes...) }

// Line adds straight lines through the points.
func (d *Drawing) Line(style Style, points ...Point) { d.Add(Path{Points: points, Style: style}) }

// Arrow adds lines through two or more points, with a head at the last.
func (d *Drawing) Arrow(style Style, points ...Point) {
	d.Line(style, points...)
	from, tip := points[len(points)-2], points[len(points)-1]
	angle := math.Atan2(tip.Y-from.Y, tip.X-from.X)
	length := 4.5 + 1.5*style.StrokeWidth()
	barb := func(turn float64) Point {
		return Point{tip.X - length*math.Cos(angle+turn), tip.Y - length*math.Sin(angle+turn)}
	}
	d.Add(Path{Points: []Point{tip, barb(0.4), barb(-0.4)}, Closed: true, Style: Style{Fill: style.Stroke}})
}

// Curve returns points along a cubic Bézier curve, for Line or Arrow.
func Curve(from, control1, control2, to Point) []Point {
	const steps = 24
	points := make([]Point, steps+1)
	for i := range points {
		t := float64(i) / steps
		a, b, c, d := (1-t)*(1-t)*(1-t), 3*(1-t)*(1-t)*t, 3*(1-t)*t*t, t*t*t
		points[i] = Point{a*from.X + b*control1.X + c*control2.X + d*to.X, a*from.Y + b*control1.Y + c*control2.Y + d*to.Y}
	}
	return points
}

// A Colour is 0xFFRRGGBB. The zero Colour is no colour at all.
type Colour uint32

// The palette of the review package. Each strong colour can be read as text on
// white and on its own tint.
const (
	White      Colour = 0xFFFFFFFF
	Ink        Colour = 0xFF1B2430
	Navy       Colour = 0xFF16324F
	Grey       Colour = 0xFF566170
	Rule       Colour = 0xFFD3D9E0
	GreyTint   Colour = 0xFFF1F3F6
	Blue       Colour = 0xFF1A5FA8
	BlueTint   Colour = 0xFFE4EEF9
	Green      Colour = 0xFF17703C
	GreenTint  Colour = 0xFFE1F3E7
	Red        Colour = 0xFFB3261E
	RedTint    Colour = 0xFFFCE6E4
	Amber      Colour = 0xFF8F5A00
	AmberTint  Colour = 0xFFFDF0D2
	Purple     Colour = 0xFF6B3FA0
	PurpleTint Colour = 0xFFEFE8F8
)

// RGB returns the components, from 0 to 255.
func (c Colour) RGB() (r, g, b int) { return int(c >> 16 & 0xFF), int(c >> 8 & 0xFF), int(c & 0xFF) }

// String returns "#rrggbb", or "none".
func (c Colour) String() string {
	if c == 0 {
		return "none"
	}
	return fmt.Sprintf("#%06x", uint32(c)&0xFFFFFF)
}
