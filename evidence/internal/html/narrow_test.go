package html

import (
	"context"
	"math"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// fitsANarrowWindow looks for a verdict in the last column, and for all of a drawing, without scrolling sideways.
func fitsANarrowWindow(ctx context.Context, t *testing.T) {
	d := &report.Document{
		Sections: []*report.Section{{Anchor: "results", Title: "Results", Blocks: []report.Block{
			&report.Table{
				Columns: report.Columns("Requirement", "Procedure", "Description", "Expected", "Actual", "Verdict"),
				Rows: report.Each([]int{1, 2}, func(n int) report.Row {
					cell := report.Count(n)
					return report.Cells(cell, cell, cell, cell, cell, report.Status{Tone: report.Bad, Word: "failed"})
				}),
			},
			report.Picture{Caption: "Machine", Drawing: drawing.New(490, 100, "a machine")},
		}}},
		Entries: func(func(report.Entry) bool) {},
	}
	d.Number("")
	const (
		title  = `getComputedStyle(shown.querySelector("td:last-child"), "::before").content`
		fits   = `[...shown.querySelectorAll("mark, svg")].every((each) => each.getBoundingClientRect().right <= 400)`
		figure = `document.querySelector("figure")`
	)
	step := stepper(ctx, t)
	step(open(t, d, math.MaxInt), title+` === "none"`)
	step(chromedp.EmulateViewport(400, 800), title+` === '"Verdict"' && `+fits)
	step(run(figure+".click()"), figure+".scrollWidth > 500")
	step(chromedp.EmulateViewport(1400, 900), title+` === "none"`)
}
