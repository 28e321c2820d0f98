package pipeline

import (
	"context"
	"slices"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline/internal/sequel"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// A Revision is what can be told at once of a passage that was edited since an inspection.
type Revision struct {
	// Requirements, Problems and Findings are those in the passage. The findings are those that it Decides.
	Requirements []*project.Requirement
	Problems     diag.List
	Findings     []rules.Finding

	passage ingest.Passage
	of      *Inspection
	// read is nil for a testlet.
	read    *ingest.Draft
	decided []project.Rule
	// prose holds the requirements whose code and tests do not depend on their text.
	prose map[string]bool
}

// These rules need no more than a passage and the requirements that it is linked with.
var (
	rulesOfDocuments = []project.Rule{
		"duplicate-id", "dangling-link", "cycle", "level-skip", "orphan", "derived-without-rationale", "childless",
		"undefined-value", "nearly-template", "misspelt-attribute", "misplaced-attribute", "malformed-id",
		"unselected-requirement", "unread-content", "struck-out", "stray-shall",
		"no-shall", "several-shall", "placeholder", "vague-word",
	}
	rulesOfProse = []project.Rule{"unimplemented", "untested"}
	rulesOfCode  = []project.Rule{"dangling-link", "malformed-tag", "unread-code"}
)

// Decides reports whether the revision has checked the passage for a kind of finding. Only Inspect finds the others.
func (r *Revision) Decides(rule project.Rule, subject string) bool {
	return slices.Contains(r.decided, rule) || r.prose[subject] && slices.Contains(rulesOfProse, rule)
}

// Revise checks a passage of a Markdown document, a file of code or a testlet against the rest of the inspection, which
// does not change. It must have a Graph.
func (d *Inspection) Revise(ctx context.Context, passage ingest.Passage, kind project.InputKind) (*Revision, error) {
	if kind == project.TestletInput {
		return d.reviseTestlet(ctx, passage)
	}
	read := d.Read.Reread(passage, kind)
	p := read.Project
	r := &Revision{Problems: within(passage, read.Problems), decided: rulesOfCode, prose: map[string]bool{}}
	var cases []record.Case
	if kind == project.DocumentInput {
		r.takeRequirements(passage, read)
		p.Code.Functions, cases = d.linkedTo(r.prose)
	}
	r.passage, r.of, r.read = passage, d, read
	read.Unread = slices.DeleteFunc(slices.Clone(d.Read.Unread), func(file string) bool { return file == passage.Path })
	findings, err := r.audit(ctx, cases, p.Notices, &ism.Design{})
	r.Findings = slices.DeleteFunc(findings, func(f rules.Finding) bool {
		return !r.Decides(f.Rule, f.Subject) || !passage.Holds(f.Position)
	})
	return r, err
}

// audit applies the rules, the settings and the waivers to the small project of the revision.
func (r *Revision) audit(
	ctx context.Context, cases []record.Case, notices []project.Notice, checked *ism.Design,
) ([]rules.Finding, error) {
	p := r.read.Project
	graph, none := trace.Build(p, cases, nil), &ism.Design{}
	report, err := rules.Audit(ctx, rules.Input{
		Project: p, Design: none, Graph: graph, Coverage: coverage.Measure(graph, none, nil),
		Notices: notices, Tolerant: true,
	})
	if err != nil {
		return nil, err
	}
	return sequel.Losses{Draft: r.read}.Findings(report.Findings, checked), nil
}

func within(passage ingest.Passage, problems diag.List) diag.List {
	return slices.DeleteFunc(slices.Clone(problems), func(p diag.Problem) bool { return !passage.Holds(p.Position) })
}

func (r *Revision) takeRequirements(passage ingest.Passage, read *ingest.Draft) {
	r.decided = rulesOfDocuments
	namesCode := read.Project.Settings.Code.Attribute != ""
	for _, q := range read.Project.Requirements {
		if !passage.Holds(q.Position) {
			continue
		}
		r.Requirements = append(r.Requirements, q)
		r.prose[q.ID] = q.Template == project.FreeText && q.Artifact == nil && len(q.Files) == 0 && !namesCode
	}
}

// linkedTo finds the functions and the tests that name some requirements, with no other links.
func (d *Inspection) linkedTo(ids map[string]bool) (functions []*project.Function, cases []record.Case) {
	for _, f := range d.Graph.Functions {
		for i, tag := range f.Tags {
			if ids[tag.ID] {
				narrowed := &project.Function{Name: f.Name, Position: f.Position, Tags: f.Tags[i : i+1]}
				functions = append(functions, narrowed)
			}
		}
	}
	for _, t := range d.Graph.Tests {
		for i, id := range t.Requirements {
			if ids[id] {
				cases = append(cases, record.Case{ID: t.ID, Kind: t.Kind, Requirements: t.Requirements[i : i+1]})
			}
		}
	}
	return functions, cases
}

// reviseTestlet finds the errors of one testlet.
func (d *Inspection) reviseTestlet(ctx context.Context, passage ingest.Passage) (*Revision, error) {
	p := *d.Read.Project
	p.Scripts, p.Testlets = nil, []project.File{{Path: passage.Path, Text: passage.Text}}
	_, err := strictReader{}.loadProcedures(ctx, &p)
	var problems diag.List
	problems.Take(diag.Position{}, err)
	problems = slices.DeleteFunc(problems, func(problem diag.Problem) bool { return problem.File != passage.Path })
	return &Revision{Problems: sequel.Losses{Draft: d.Read}.Problems(problems)}, ctx.Err()
}
