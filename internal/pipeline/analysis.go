package pipeline

import (
	"context"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/trace"
)

// Options steers Analyse. The zero value follows the project's settings.
type Options struct {
	// Outside holds results and coverage files that are not in the source.
	Outside  ingest.Options
	Strength int
	Effort   covering.Effort
	Progress func(done, total int)
}

// An Analysis is what the stages yield for one source.
type Analysis struct {
	*Source
	Project *project.Project
	Design  *ism.Design
	// Run is nil until the cases have records.
	Run      *record.Run
	Graph    *trace.Graph
	Coverage *coverage.Report
}

// Analyse reads a project and derives its cases, trace and coverage. It runs
// nothing.
func Analyse(ctx context.Context, s *Source, o Options) (*Analysis, error) {
	p, err := s.Load(ctx, o.Outside)
	if err != nil {
		return nil, err
	}
	a := &Analysis{Source: s, Project: p}
	a.Design, err = ism.Derive(ctx, p, ism.Options{Strength: o.Strength, Effort: o.Effort, Progress: o.Progress})
	if err != nil {
		return nil, err
	}
	a.Graph = trace.Build(p, nil, nil)
	a.Coverage = coverage.Measure(a.Graph, a.Design, nil)
	return a, nil
}
