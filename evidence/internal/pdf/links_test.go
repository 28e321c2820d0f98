package pdf

import (
	"testing"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

func TestOnlyLinksThatLeadSomewhereLookLikeLinksAndRemediesAreLeftOut(t *testing.T) {
	set := newTypesetter(nil)
	set.holds = func(anchor report.Anchor) bool { return anchor == "here" }
	text := report.Text{{Text: "a", Link: "here"}, {Text: "b", Link: "elsewhere"}, {Text: "; run it", Remedy: true}}
	runs := set.wrap(text, body, 100)[0]
	if len(runs) != 2 || runs[0].colour != drawing.Blue || runs[0].link != "here" {
		t.Fatalf("runs: %+v", runs)
	}
	if runs[1].colour != body.colour || runs[1].link != "" || len(runs[1].glyphs) != 1 {
		t.Errorf("the second run: %+v", runs[1])
	}
}
