package evidence

import (
	"context"
	"math"

	"github.com/dossier/dossier/evidence/internal/html"
	"github.com/dossier/dossier/evidence/internal/junit"
	"github.com/dossier/dossier/evidence/internal/pdf"
	"github.com/dossier/dossier/evidence/internal/sections"
	"github.com/dossier/dossier/evidence/internal/workbook"
	"github.com/dossier/dossier/model/diag"
)

// renderKit draws a run of the qualification kit, which needs one PDF only.
func renderKit(ctx context.Context, source *sections.Source) (files Files, warnings []diag.Problem, err error) {
	document := sections.KitReport(source)
	files = Files{}
	files["trace.xlsx"], err = workbook.Render(ctx, document, workbook.SheetRows)
	if err != nil {
		return nil, nil, err
	}
	files["index.html"], err = html.Render(ctx, document, html.PlainSize)
	if err != nil {
		return nil, nil, err
	}
	files["junit.xml"], err = junit.Render(document.Project, source.Graph.Tests, source.Inputs)
	if err != nil {
		return nil, nil, err
	}
	printed, err := pdf.Render(ctx, document, math.MaxInt)
	if err != nil {
		return nil, nil, err
	}
	files["report.pdf"] = printed.Volumes[0]
	// The kit has no settings in which to name a font.
	return files, undrawn(printed.Missing, diag.Position{}, "read them in the workbook or the HTML"), nil
}
