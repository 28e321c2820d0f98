package drawing

import (
	"encoding/xml"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSVGKeepsTextAsText(t *testing.T) {
	d := New(100, 50, "a <plot>")
	d.Arrow(Style{Stroke: Blue}, Curve(Point{0, 0}, Point{10, 0}, Point{10, 20}, Point{20, 20})...)
	d.Add(Text{At: Point{1, 2}, Text: "</text><script>\a&"})
	var parsed struct {
		Title    string     `xml:"title"`
		Text     []string   `xml:"text"`
		Polygons []struct{} `xml:"polygon"`
	}
	if err := xml.Unmarshal([]byte(d.SVG()), &parsed); err != nil {
		t.Fatal(err)
	}
	if parsed.Title != "a <plot>" || len(parsed.Polygons) != 1 || len(parsed.Text) != 1 || parsed.Text[0] != "</text><script><U+0007>&" {
		t.Errorf("read back %+v", parsed)
	}
}

func TestWrapFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-zW_é語 \n]{0,80}`).Draw(t, "text")
		width := rapid.Float64Range(1, 120).Draw(t, "width")
		lines := Font{}.Wrap(text, width)
		for _, line := range lines {
			if (Font{}).Width(line) > width+8 && utf8.RuneCountInString(line) > 1 {
				t.Fatalf("%q is wider than %v", line, width)
			}
		}
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if squeeze(strings.Join(lines, "")) != squeeze(text) {
			t.Fatalf("%q became %q", text, lines)
		}
	})
}
