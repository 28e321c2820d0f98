package pdf

import (
	"math"
	"strconv"

	"github.com/dossier/dossier/internal/drawing"
)

// A length is in hundredths of a point, which is as fine as the file states it.
type length int32

// lengthOf rounds points. What lies far off any page is brought within the numbers that readers take.
func lengthOf(points float64) length {
	const farthest = 1e6
	if math.IsNaN(points) {
		return 0
	}
	return length(math.Round(min(max(points, -farthest), farthest) * 100))
}

// appendLengths writes each as a number of points, with a space after it.
func appendLengths(text []byte, lengths ...length) []byte {
	for _, l := range lengths {
		if l < 0 {
			text = append(text, '-')
			l = -l
		}
		text = strconv.AppendInt(text, int64(l/100), 10)
		if l%100 != 0 {
			text = append(text, '.', '0'+byte(l/10%10), '0'+byte(l%10))
		}
		text = append(text, ' ')
	}
	return text
}

// A canvas is the content stream of a page. Its callers measure from the top of the page, and the stream from the foot.
type canvas struct {
	stream []byte
	height float64
	// face, size and ink are what the stream has last set. The zero size and ink stand for none.
	face face
	size length
	ink  drawing.Colour
	// inText is set within a text object, where each run is placed from the start of the one before, at x and y.
	inText bool
	x, y   length
}

func newCanvas(height float64, capacity int) canvas {
	const roundJoins = "1 j\n"
	return canvas{stream: append(make([]byte, 0, capacity), roundJoins...), height: height}
}

func (c *canvas) put(operator string, operands ...length) {
	c.stream = append(appendLengths(c.stream, operands...), operator...)
	c.stream = append(c.stream, '\n')
}

// through writes an operator that takes points.
func (c *canvas) through(operator string, points ...drawing.Point) {
	for _, p := range points {
		c.stream = appendLengths(c.stream, lengthOf(p.X), lengthOf(c.height-p.Y))
	}
	c.put(operator)
}

func (c *canvas) colour(operator string, colour drawing.Colour) {
	red, green, blue := colour.RGB()
	for _, part := range [...]int{red, green, blue} {
		n := (part*1000 + 127) / 255
		c.stream = append(c.stream, '0'+byte(n/1000), '.', '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10), ' ')
	}
	c.put(operator)
}

// setInk chooses the colour of text and of filled shapes.
func (c *canvas) setInk(colour drawing.Colour) {
	if colour != c.ink || colour == 0 {
		c.ink = colour
		c.colour("rg", colour)
	}
}

// show draws a run from x on a baseline.
func (c *canvas) show(r *run, x, baseline float64) {
	if !c.inText {
		c.inText, c.x, c.y = true, 0, 0
		c.put("BT")
	}
	size := max(lengthOf(r.size), 1)
	if r.face != c.face || size != c.size {
		c.face, c.size = r.face, size
		c.stream = append(append(append(c.stream, '/'), faceNames[r.face]...), ' ')
		c.put("Tf", size)
	}
	c.setInk(r.colour)
	toX, toY := lengthOf(x), lengthOf(c.height-baseline)
	stream := append(appendLengths(c.stream, toX-c.x, toY-c.y), "Td("...)
	c.x, c.y = toX, toY
	// The fonts take each character as its code in two bytes.
	for _, g := range r.glyphs {
		stream = appendEscaped(appendEscaped(stream, byte(g.r>>8)), byte(g.r))
	}
	c.stream = append(stream, ")Tj\n"...)
}

func appendEscaped(text []byte, b byte) []byte {
	switch b {
	case '(', ')', '\\':
		return append(text, '\\', b)
	case '\r':
		return append(text, '\\', 'r')
	}
	return append(text, b)
}

func (c *canvas) endText() {
	if c.inText {
		c.inText = false
		c.put("ET")
	}
}

// upward runs draw with the page turned a quarter about a point.
func (c *canvas) upward(about drawing.Point, draw func()) {
	x, y := lengthOf(about.X), lengthOf(c.height-about.Y)
	c.endText()
	c.put("q 0 1 -1 0")
	c.put("cm", x+y, y-x)
	draw()
	c.endText()
	c.put("Q")
	c.size, c.ink = 0, 0
}

func (c *canvas) rectangle(x, y, width, height float64) {
	c.put("re", lengthOf(x), lengthOf(c.height-y), lengthOf(width), lengthOf(-height))
}

func (c *canvas) fill(x, y, width, height float64, colour drawing.Colour) {
	c.endText()
	c.setInk(colour)
	c.rectangle(x, y, width, height)
	c.put("f")
}

// image draws the image of that name in a box.
func (c *canvas) image(name string, x, y, width, height float64) {
	c.endText()
	c.put("q")
	c.put("cm", lengthOf(width), 0, 0, lengthOf(height), lengthOf(x), lengthOf(c.height-y-height))
	c.put("/" + name + " Do Q")
}

// paint draws a shape that is not text.
func (c *canvas) paint(shape drawing.Shape) {
	switch s := shape.(type) {
	case drawing.Box:
		c.styled(s.Style, func() { c.box(s) })
	case drawing.Circle:
		across := 2 * s.Radius
		around := drawing.Box{X: s.Centre.X - s.Radius, Y: s.Centre.Y - s.Radius, Width: across, Height: across}
		around.Radius = s.Radius
		c.styled(s.Style, func() { c.box(around) })
	case drawing.Path:
		if len(s.Points) >= 2 {
			c.styled(s.Style, func() { c.path(s) })
		}
	}
}

func (c *canvas) path(path drawing.Path) {
	c.through("m", path.Points[0])
	for _, p := range path.Points[1:] {
		c.through("l", p)
	}
	if path.Closed {
		c.put("h")
	}
}

func (c *canvas) box(box drawing.Box) {
	r := min(box.Radius, box.Width/2, box.Height/2)
	if r <= 0 {
		c.rectangle(box.X, box.Y, box.Width, box.Height)
		return
	}
	left, top, right, bottom := box.X, box.Y, box.X+box.Width, box.Y+box.Height
	at := func(x, y float64) drawing.Point { return drawing.Point{X: x, Y: y} }
	// With its control points this far from the corner, a curve is nearest to a quarter of a circle.
	k := r * 0.4477
	c.through("m", at(left+r, top))
	c.through("l", at(right-r, top))
	c.through("c", at(right-k, top), at(right, top+k), at(right, top+r))
	c.through("l", at(right, bottom-r))
	c.through("c", at(right, bottom-k), at(right-k, bottom), at(right-r, bottom))
	c.through("l", at(left+r, bottom))
	c.through("c", at(left+k, bottom), at(left, bottom-k), at(left, bottom-r))
	c.through("l", at(left, top+r))
	c.through("c", at(left, top+k), at(left+k, top), at(left+r, top))
	c.put("h")
}

// styled fills and strokes the path that outline writes.
func (c *canvas) styled(style drawing.Style, outline func()) {
	if style.Fill == 0 && style.Stroke == 0 {
		return
	}
	c.endText()
	if style.Fill != 0 {
		c.setInk(style.Fill)
	}
	if style.Stroke == 0 {
		outline()
		c.put("f")
		return
	}
	c.colour("RG", style.Stroke)
	c.put("w", lengthOf(style.StrokeWidth()))
	if style.Dashed {
		c.put("[3 2] 0 d")
		defer c.put("[] 0 d")
	}
	outline()
	if style.Fill == 0 {
		c.put("S")
	} else {
		c.put("B")
	}
}
