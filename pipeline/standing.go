package pipeline

import (
	"cmp"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/pipeline/jsondoc"
)

// A Standing is what a package states of one requirement.
type Standing struct {
	// Text is the wording that the status is about.
	Text   string
	Status coverage.Status
	Reason string
	// Edition is that of the rules under which the status was given.
	Edition coverage.Edition
}

// Standings reads what a package states of its requirements, by ID. It recomputes nothing.
func Standings(p *evidence.Package) (map[string]Standing, error) {
	traced, errTrace := readData[jsondoc.Trace](p.Files, traceFile)
	covered, errCoverage := readData[jsondoc.Coverage](p.Files, coverageFile)
	edition, errEdition := editionOf(p)
	err := cmp.Or(errTrace, errCoverage, errEdition)
	if err != nil || covered.Report == nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, r := range traced.Requirements {
		if r.Requirement == nil {
			continue
		}
		_, isTwin := texts[r.ID]
		if !isTwin {
			texts[r.ID] = r.Text
		}
	}
	standings := map[string]Standing{}
	for _, r := range covered.Requirements {
		if r != nil && standings[r.ID].Status == "" {
			standings[r.ID] = Standing{Text: texts[r.ID], Status: r.Status, Reason: r.Reason, Edition: edition}
		}
	}
	return standings, nil
}
