package pdf

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os/exec"
	"testing"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// Poppler draws the page at a pixel to the point.
func TestShapesStandWhereTheyAreDrawn(t *testing.T) {
	if _, err := exec.LookPath("pdftoppm"); err != nil {
		t.Skip("pdftoppm is not installed")
	}
	const red, green, blue drawing.Colour = 0xFFCC0000, 0xFF00CC00, 0xFF0000CC
	var logo bytes.Buffer
	plain := image.NewPaletted(image.Rect(0, 0, 4, 2), color.Palette{color.RGBA{G: 0xCC, A: 0xFF}})
	if err := png.Encode(&logo, plain); err != nil {
		t.Fatal(err)
	}
	set := newTypesetter(nil)
	v := newVolume(1, &report.Cover{Logo: logo.Bytes()}, set, drawing.Point{X: 300, Y: 200})
	v.addPage("")
	v.logo(10, 10, 40, 40)
	v.paint(drawing.Circle{Centre: drawing.Point{X: 100, Y: 30}, Radius: 20, Style: drawing.Style{Fill: red}})
	v.paint(drawing.Box{X: 150, Y: 10, Width: 40, Height: 40, Style: drawing.Style{Stroke: blue, Fill: red, Width: 6}})
	across := func(y float64, dashed bool) {
		ends := []drawing.Point{{X: 10, Y: y}, {X: 90, Y: y}}
		v.paint(drawing.Path{Points: ends, Style: drawing.Style{Stroke: blue, Width: 4, Dashed: dashed}})
	}
	across(70, true)
	across(90, false)
	bar := set.label("████", look{size: 20, colour: green})
	v.upward(drawing.Point{X: 250, Y: 150}, func() { v.write(bar, 250, 150) })
	v.write(bar, 10, 150)
	v.write(bar, 10, 190)
	file, err := v.close()
	if err != nil {
		t.Fatal(err)
	}

	poppler := exec.Command("pdftoppm", "-r", "72", "-png", "-")
	poppler.Stdin = bytes.NewReader(file)
	drawn, err := poppler.Output()
	if err != nil {
		t.Fatal(err)
	}
	page, err := png.Decode(bytes.NewReader(drawn))
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[image.Point]drawing.Colour{
		{45, 25}: green, {45, 35}: drawing.White, // the logo keeps its proportions
		{112, 42}: red, {117, 47}: drawing.White, // the circle
		{150, 30}: blue, {170, 30}: red, // the box
		{11, 70}: blue, {14, 70}: drawing.White, {14, 90}: blue, // the lines
		{244, 143}: green, {244, 115}: green, {270, 144}: drawing.White, // upward text
		{16, 144}: green, {16, 184}: green, // text after it
	} {
		r, g, b, _ := page.At(at.X, at.Y).RGBA()
		if got := drawing.Colour(0xFF<<24 | r>>8<<16 | g>>8<<8 | b>>8); got != want {
			t.Errorf("the page is %s at %v, not %s", got, at, want)
		}
	}
}
