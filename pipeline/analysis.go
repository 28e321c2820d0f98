package pipeline

import (
	"context"
	"slices"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/execute"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/scratch"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// An Analysis is what the stages yield for one source.
type Analysis struct {
	*Source
	Project  *project.Project
	Design   *ism.Design
	Campaign *execute.Campaign
	// Run is nil until the cases have records.
	Run *record.Run
	// Units are in the order of testing, with what is known of their verdicts.
	Units    []record.Unit
	Graph    *trace.Graph
	Coverage *coverage.Report
	// Findings is nil until the analysis has been audited.
	Findings *rules.Report

	// Recalled names the stored package whose records and results were taken, and PassedOver one that was not
	// used because the work tree differs from it.
	Recalled, PassedOver string
	// ForeignRules is the edition of the rules under which the recalled records were made, or 0 if it is this
	// release's. What such records verify may not be verified under today's rules.
	ForeignRules coverage.Edition
	// Warnings are sentences for the user.
	Warnings []string
	// SkipCoupling spares Audit a second reading of the C sources. The findings are the same, but
	// objective then lacks its evidence, so set it only where no objective is shown.
	SkipCoupling bool
	// SkipObjectives has Audit leave out the list of objectives altogether. The findings are the same.
	SkipObjectives bool

	options  Options
	measured measured
}

// measured is the structural coverage of dossier's own run.
type measured struct {
	Structural []*project.Structural `json:"structural"`
	Notices    []project.Notice      `json:"notices"`
}

// Analyse reads a project and derives its cases, trace and coverage. It runs nothing and takes no stored records,
// so only imported results can verify a requirement.
func Analyse(ctx context.Context, s *Source, o Options) (*Analysis, error) {
	var input reader = strictReader{}
	if s.inspector != nil {
		input = s.inspector
	}
	p, err := input.load(ctx, s.Tree, o.Imports)
	if err != nil {
		return nil, err
	}
	draft := trace.Start(p)
	procedures, err := input.loadProcedures(ctx, p)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var problems diag.List
	problems.Take(diag.Position{}, err)
	problems.Take(diag.Position{}, s.checkBorrowed(p))
	problems.Take(diag.Position{}, input.passOver(rules.CheckInput(p), nothingLost))
	problems.Take(diag.Position{}, input.passOver(s.judgeRecords(ctx, p, o), recordsLost))
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	a := &Analysis{Source: s, Project: p, options: o}
	err = a.planCases(ctx, procedures)
	if a.Design == nil || input.passOver(err, casesLost) != nil {
		return nil, err
	}
	if a.Campaign == nil {
		a.Campaign = &execute.Campaign{}
		a.finish(draft, &record.Run{})
	} else {
		a.finish(draft, a.Campaign.NotRun())
	}
	return a, nil
}

// planCases sets the design, and then the campaign, as far as errors allow. Without procedures there is no campaign.
func (a *Analysis) planCases(ctx context.Context, procedures *execute.Procedures) (err error) {
	choices := ism.Options{Strength: a.options.Strength, Effort: a.options.Effort, Progress: a.options.Progress}
	if procedures != nil {
		choices.Monitored = procedures.Monitored
	}
	a.Design, err = ism.Derive(ctx, a.Project, choices)
	if err != nil || procedures == nil {
		return err
	}
	a.Campaign, err = procedures.Plan(a.Design)
	return err
}

// A reader decides what an error of the input does to an analysis.
type reader interface {
	load(ctx context.Context, tree source.Tree, imports ingest.Options) (*project.Project, error)
	loadProcedures(ctx context.Context, p *project.Project) (*execute.Procedures, error)
	// passOver returns the error if it is to end the analysis. Otherwise that goes on without what is lost.
	passOver(err error, lost loss) error
}

// A loss is the part of an analysis that an error takes away.
type loss int

const (
	nothingLost loss = iota
	recordsLost
	casesLost
)

// strictReader passes over no error. Every verdict rests on it.
type strictReader struct{}

func (strictReader) passOver(err error, _ loss) error { return err }

func (strictReader) load(ctx context.Context, tree source.Tree, imports ingest.Options) (*project.Project, error) {
	return ingest.Load(ctx, tree, imports)
}

// loadProcedures does not wait for the scripts once ctx has ended. They can reach nothing outside themselves.
func (strictReader) loadProcedures(ctx context.Context, p *project.Project) (*execute.Procedures, error) {
	var procedures *execute.Procedures
	var err error
	var catch together.Catch
	loaded := make(chan struct{})
	go func() {
		defer close(loaded)
		defer catch.Keep()
		procedures, err = execute.Load(p)
	}()
	select {
	case <-loaded:
		catch.Raise()
		return procedures, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// link builds the trace and measures the coverage.
func (a *Analysis) link(run *record.Run) { a.finish(trace.Start(a.Project), run) }

// finish is link for a trace that has been started.
func (a *Analysis) finish(draft *trace.Draft, run *record.Run) {
	a.Units = run.Units
	a.Graph = draft.Finish(a.Campaign.Cases(), run)
	a.Coverage = coverage.Measure(a.Graph, a.Design, run.Units)
	a.Coverage.AddRecords(a.Graph, a.Project)
	if len(a.measured.Structural)+len(a.Project.Imported.Structural) == 0 {
		return
	}
	kinds := map[string]project.InputKind{}
	for _, input := range a.Project.Inputs {
		kinds[input.Path] = input.Kind
	}
	for _, f := range a.Graph.Functions {
		kinds[f.File] = project.SourceInput // though it may hold its tests too
	}
	isSource := func(path string) bool {
		if len(a.Project.Settings.Code.Sources) == 0 {
			return kinds[path] != project.TestInput
		}
		return kinds[path] == project.SourceInput
	}
	a.Coverage.AddCode(a.Graph, a.measured.Structural, false, isSource)
	a.Coverage.AddReach(a.Graph, a.measured.Structural, run)
	a.Coverage.AddCode(a.Graph, a.Project.Imported.Structural, true, isSource)
}

// notices gathers what the stages saw that an audit should report.
func (a *Analysis) notices() []project.Notice {
	return slices.Concat(
		a.Project.Notices,
		a.Design.Notices,
		a.Campaign.Notices(),
		a.Campaign.RunNotices(a.Run),
		a.measured.Notices,
		a.missingCoverage(),
	)
}

// missingCoverage keeps coverage that was asked for and is missing from passing for no gaps.
func (a *Analysis) missingCoverage() []project.Notice {
	if a.Run == nil || len(a.measured.Structural) > 0 {
		return nil
	}
	target := a.Run.Target
	settings := a.Project.Settings.Targets[target]
	if len(settings.Coverage.Command) == 0 && !settings.Instrumented() {
		return nil
	}
	return []project.Notice{{Rule: "incomplete-report", Subject: target, Problem: diag.Problem{
		Position: a.Project.Settings.At("targets." + target + ".coverage"),
		Message:  "the run on " + target + " yielded no structural coverage",
		Remedy:   "mend the cause, which the notes on the run give, and run again",
	}}}
}

// Execute runs the cases, and brings the trace and the coverage up to date. The records take the place of any
// earlier ones, and Findings is nil again. It sets o.Dir, o.Pairs and o.Commit: a commit's target is built and run in a
// temporary export.
func (a *Analysis) Execute(ctx context.Context, o execute.Options) error {
	o.Dir, o.Pairs = a.dir, a.dataPairs
	if a.Commit != nil {
		o.Commit = a.Commit.Hash
	}
	top := ""
	if a.Commit != nil && len(a.Project.Settings.Targets) > 0 {
		// Compilers write their folder's path into the executable, so it has the same name each time.
		export, err := scratch.Named(a.Commit.Hash[:12])
		if err != nil {
			return err
		}
		defer export.Remove()
		top = export.Path
		o.Dir, err = a.Repo.Export(ctx, *a.Commit, top)
		if err != nil {
			return err
		}
	}
	outside, err := a.checkHarness(ctx, o, top)
	if err != nil {
		return err
	}
	run, err := a.Campaign.Run(ctx, o)
	if err != nil {
		return err
	}
	run.Files = append(run.Files, outside...)
	*a = Analysis{Source: a.Source, Project: a.Project, Design: a.Design, Campaign: a.Campaign, options: a.options}
	a.use(run)
	return nil
}

// use takes the records of a run. A coverage report that cannot be read does not cost the records: it becomes a
// note on the run.
func (a *Analysis) use(run *record.Run) {
	a.Run = run
	if len(run.Coverage) > 0 {
		var reports []ingest.File
		for _, f := range run.Coverage {
			reports = append(reports, ingest.File{Path: f.Name, Data: f.Data})
		}
		structural, notices, err := ingest.Structural(a.Project, reports)
		a.measured = measured{Structural: structural, Notices: notices}
		if err != nil {
			a.measured = measured{}
			run.Notes = append(run.Notes, "structural coverage could not be read: "+err.Error())
		}
	}
	a.link(run)
}

// Failing counts the tests, imported ones too, that failed, errored or were blocked.
func (a *Analysis) Failing() (n int) {
	for _, t := range a.Graph.Tests {
		if t.Verdict == record.Failed || t.Verdict == record.Error || t.Verdict == record.Blocked {
			n++
		}
	}
	return n
}
