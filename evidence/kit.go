package evidence

import (
	"context"
	"math"

	"github.com/dossier/dossier/evidence/internal/html"
	"github.com/dossier/dossier/evidence/internal/junit"
	"github.com/dossier/dossier/evidence/internal/pdf"
	"github.com/dossier/dossier/evidence/internal/sections"
	"github.com/dossier/dossier/evidence/internal/workbook"
)

// renderKit draws a run of the qualification kit, which needs one PDF only.
func renderKit(ctx context.Context, source *sections.Source) (files Files, err error) {
	document := sections.KitReport(source)
	files = Files{}
	files["trace.xlsx"], err = workbook.Render(ctx, document, workbook.SheetRows)
	if err != nil {
		return nil, err
	}
	files["index.html"], err = html.Render(ctx, document, html.PlainSize)
	if err != nil {
		return nil, err
	}
	files["junit.xml"], err = junit.Render(document.Project, source.Graph.Tests, source.Inputs)
	if err != nil {
		return nil, err
	}
	printed, err := pdf.Render(ctx, document, math.MaxInt)
	if err != nil {
		return nil, err
	}
	files["report.pdf"] = printed.Volumes[0]
	return files, nil
}
