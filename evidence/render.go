package evidence

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/html"
	"github.com/dossier/dossier/evidence/internal/junit"
	"github.com/dossier/dossier/evidence/internal/pdf"
	"github.com/dossier/dossier/evidence/internal/sections"
	"github.com/dossier/dossier/evidence/internal/workbook"
	"github.com/dossier/dossier/internal/drawing"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

// formsAtOnce bounds the files that are drawn side by side, and so the memory that drawing takes.
const formsAtOnce = 4

// Render returns the files that people read, not yet signed: report.pdf and the
// PDFs that it lists, trace.xlsx, index.html and junit.xml. A PDF of more than 2,000 pages
// goes on in report-2.pdf and so on. The same contents give the same bytes.
// A run of the qualification kit has no PDF but report.pdf.
//
// The warnings are for the user, and say what a PDF could not draw.
func Render(ctx context.Context, c *Contents) (files Files, warnings []diag.Problem, err error) {
	source, err := c.source()
	if err != nil {
		return nil, nil, err
	}
	if c.Kit != nil {
		return renderKit(ctx, source)
	}
	document := sections.Report(source)
	files = Files{}
	var (
		forms   errgroup.Group
		adding  sync.Mutex
		missing []rune
	)
	forms.SetLimit(min(runtime.GOMAXPROCS(0), formsAtOnce))
	add := func(name string, render func() ([]byte, error)) {
		forms.Go(func() error {
			data, err := render()
			adding.Lock()
			defer adding.Unlock()
			files[name] = data
			return err
		})
	}
	// With the longest first, the threads end together.
	add("trace.xlsx", func() ([]byte, error) { return workbook.Render(ctx, document, workbook.SheetRows) })
	add("index.html", func() ([]byte, error) { return html.Render(ctx, document, html.PlainSize) })
	models := sections.Printed{Name: "ism", Document: sections.Models(source)}
	for _, each := range append(sections.Print(source, document), models) {
		forms.Go(func() error {
			printed, err := pdf.Render(ctx, each.Document, pdf.VolumePages)
			if err != nil {
				return err
			}
			adding.Lock()
			defer adding.Unlock()
			addVolumes(files, each.Name, printed.Volumes)
			missing = append(missing, printed.Missing...)
			return nil
		})
	}
	add("junit.xml", func() ([]byte, error) { return junit.Render(document.Project, c.Graph.Tests, source.Inputs) })
	if err := forms.Wait(); err != nil {
		return nil, nil, err
	}
	return files, undrawnOf(c.Project, missing), nil
}

func addVolumes(files Files, name string, volumes [][]byte) {
	files[name+".pdf"] = volumes[0]
	for i, volume := range volumes[1:] {
		files[fmt.Sprintf("%s-%d.pdf", name, i+2)] = volume
	}
}

// ModelsPDF returns a project's input space models as one unsigned PDF: for each
// section the requirements, then the tables. Of the provenance it prints the
// commit, tags, version and time; an empty commit stands for the work tree.
func ModelsPDF(ctx context.Context, p *project.Project, models []*ism.Model, from Provenance) (file []byte, warnings []diag.Problem, err error) {
	c := &Contents{Provenance: from, Project: p, Design: &ism.Design{Models: models}, Graph: trace.Build(p, nil, nil)}
	c.Coverage = coverage.Measure(c.Graph, c.Design, nil)
	source, err := c.source()
	if err != nil {
		return nil, nil, err
	}
	printed, err := pdf.Render(ctx, sections.Models(source), math.MaxInt)
	if err != nil {
		return nil, nil, err
	}
	return printed.Volumes[0], undrawnOf(p, printed.Missing), nil
}

func undrawnOf(p *project.Project, missing []rune) []diag.Problem {
	const remedy = `name a TrueType font that has them, with font = "FILE" under [report]`
	return undrawn(missing, p.Settings.At("report.font"), remedy)
}

// undrawn warns of the characters that stand in a PDF as their code points.
func undrawn(missing []rune, at diag.Position, remedy string) []diag.Problem {
	slices.Sort(missing)
	if missing = slices.Compact(missing); len(missing) == 0 {
		return nil
	}
	const named = 5
	var list []string
	for _, r := range missing[:min(len(missing), named)] {
		list = append(list, fmt.Sprintf("%#U", r))
	}
	if len(missing) > named {
		list = append(list, fmt.Sprintf("and %d more", len(missing)-named))
	}
	if missing[0] > 0xFFFF {
		remedy = "no font can help with characters past U+FFFF, but the workbook and the HTML show them"
	}
	return []diag.Problem{{
		Position: at,
		Message:  fmt.Sprintf("the PDF's fonts lack %s, so each is printed as its code, such as %s", strings.Join(list, ", "), drawing.CodePoint(missing[0])),
		Remedy:   remedy,
	}}
}
