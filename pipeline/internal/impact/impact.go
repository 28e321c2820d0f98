// Package impact follows the changes between two states of a project to the requirements, cases
// and reviews that they affect. It goes by names, runs nothing, and errs on the side of too much.
//
// A case can come out otherwise only if it is another case, is judged otherwise, or runs code that
// has changed. So a change that cannot be placed affects every case.
package impact

// @relation(TOR-DIFF-9, scope=file)

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// A State is one side of a comparison.
type State struct {
	Project *project.Project
	Graph   *trace.Graph
	// Cases are dossier's own, as planned.
	Cases []record.Case
	Units []record.Unit
}

// A Query is two states, and the paths of the files that differ between them.
type Query struct {
	Old, New State
	Paths    []string
	// Earlier, if not nil, is a run of the old state, which tells what each case called.
	Earlier *record.Run
}

// An Outcome is what a query finds.
type Outcome struct {
	coverage.Affected
	// Own says why each of dossier's own cases is affected, by its ID. It lacks those that are not.
	Own map[string]string
}

type follower struct {
	Query
	Outcome
	code    *codeChanges
	scripts *scriptChanges
	texts   *textChanges
	// reasons says why each requirement is affected.
	reasons map[string]string
	// implementation holds those that are affected by more than a change of their tests.
	implementation map[string]bool
}

// Follow answers a query.
func Follow(q Query) Outcome {
	f := &follower{Query: q, reasons: map[string]string{}, implementation: map[string]bool{}}
	f.Own = map[string]string{}
	f.Affected = coverage.Affected{
		Changes: []coverage.Change{}, Requirements: []coverage.Effect{}, Cases: []coverage.AffectedCases{},
		Reviews: []coverage.Effect{},
	}
	f.code = compareCode(q)
	f.scripts = compareScripts(q.Old.Project, q.New.Project)
	f.texts = compareTexts(q.Old.Project, q.New.Project)
	f.Changes = slices.Concat(f.Changes, f.code.changes, f.scripts.changes, f.texts.changes)
	f.followFiles()
	f.followToCases()
	f.followToRequirements()
	f.followToImported()
	f.followToReviews()
	return f.Outcome
}

// affectsAll keeps the first reason for which every case is affected.
func (f *follower) affectsAll(why string) {
	if len(f.New.Cases) > 0 {
		f.Everything = cmp.Or(f.Everything, why)
	}
}

// followFiles accounts for each file that nothing else has taken apart.
func (f *follower) followFiles() {
	kinds := map[string]project.InputKind{}
	for _, input := range slices.Concat(f.Old.Project.Inputs, f.New.Project.Inputs) {
		kinds[input.Path] = input.Kind
	}
	outside := false
	for _, name := range f.Paths {
		change := coverage.Change{Kind: "file", File: name, How: f.how(name)}
		switch kind := kinds[name]; {
		case strings.HasPrefix(name, "../"):
			outside = outside || !isProse(name)
		case kind == project.SettingsInput:
			f.Changes = append(f.Changes, change)
			f.affectsAll(change.String() + ", and it says how the cases are built and run")
		case f.code.has(name) || kind == project.ScriptInput:
		case kind == project.TestletInput:
			f.Changes = append(f.Changes, change)
			f.scripts.testlets = cmp.Or(f.scripts.testlets, change.String())
		case kind == project.ResultsInput && len(f.New.Units) > 1:
			f.affectsAll(change.String() + ", and a failure in it blocks the units above")
		case slices.Contains(readByNoCase, kind) || isAboutEvidence(name):
		// A table that the software reads may be the evidence of its analysis too, but is not new with that.
		case kind == project.EvidenceInput && change.How == coverage.WasAdded:
		default:
			f.Changes = append(f.Changes, change)
			f.affectsAll(change.String() + ", and the build or a case may read it")
		}
	}
	if outside {
		f.affectsAll("files outside the project's folder have changed, and the build may read them")
	}
}

// readByNoCase are the inputs that bear on the cases only through the requirements, or not at all.
var readByNoCase = []project.InputKind{
	project.DocumentInput, project.MappingInput, project.ResultsInput, project.CoverageInput,
	project.ProblemInput, project.RecordInput, project.ChecklistInput,
}

func isProse(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// isAboutEvidence recognises the files that people write for people, or for the audit.
func isAboutEvidence(name string) bool {
	return isProse(name) || rules.IsDecision(name) || project.IsRecord(name)
}

func (f *follower) how(name string) coverage.How {
	_, was := slices.BinarySearch(f.Old.Project.Tree.Paths(), name)
	_, is := slices.BinarySearch(f.New.Project.Tree.Paths(), name)
	return howOf(was, is)
}

func howOf(was, is bool) coverage.How {
	switch {
	case is && !was:
		return coverage.WasAdded
	case was && !is:
		return coverage.WasRemoved
	}
	return coverage.HasChanged
}

// affects keeps the first reason for which a requirement is affected.
func (f *follower) affects(id, why string) {
	if why != "" && f.reasons[id] == "" && f.New.Graph.Requirement(id) != nil {
		f.reasons[id] = why
	}
}

func (f *follower) followToRequirements() {
	// A function that is gone has its links only in the old state.
	for _, n := range slices.Concat(f.New.Graph.Requirements, f.Old.Graph.Requirements) {
		f.affects(n.ID, f.code.nearest(n.Functions))
		if service := identifier(serviceOf(n.Behaviour)); f.code.isOwn[service] {
			f.affects(n.ID, f.code.services[service])
		}
	}
	for id, why := range f.texts.resting {
		f.affects(id, why)
	}
	f.raiseToParents()
	for id := range f.reasons {
		f.implementation[id] = true
	}
	for _, t := range slices.Concat(f.New.Graph.Tests, f.Old.Graph.Tests) {
		why := f.code.nearest(t.Functions)
		for _, id := range t.Requirements {
			f.affects(id, why)
		}
	}
	for _, c := range f.New.Cases {
		for _, id := range c.Requirements {
			f.affects(id, f.scripts.why(c))
		}
	}
	for _, c := range f.Old.Cases {
		_, stays := findCase(f.New.Cases, c.ID)
		for _, id := range c.Requirements {
			if !stays && c.Kind != record.Generated {
				f.affects(id, "its procedure "+c.Procedure+" was removed or has other cases")
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(f.reasons)) {
		f.Requirements = append(f.Requirements, coverage.Effect{Subject: id, Why: f.reasons[id]})
	}
}

func findCase(sorted []record.Case, id string) (record.Case, bool) {
	i, found := slices.BinarySearchFunc(sorted, id, func(c record.Case, id string) int { return cmp.Compare(c.ID, id) })
	if !found {
		return record.Case{}, false
	}
	return sorted[i], true
}

// raiseToParents goes upwards, since what implements a requirement implements its parents.
func (f *follower) raiseToParents() {
	for queue := slices.Sorted(maps.Keys(f.reasons)); len(queue) > 0; queue = queue[1:] {
		for _, parent := range f.New.Graph.Requirement(queue[0]).Up {
			if f.reasons[parent.ID] == "" {
				f.affects(parent.ID, "its child "+queue[0]+" is affected")
				queue = append(queue, parent.ID)
			}
		}
	}
}

// followToImported lists the tests that other runners carry out.
func (f *follower) followToImported() {
	var affected []affectedCase
	for _, t := range f.New.Graph.Tests {
		if t.Kind != trace.Imported && t.Kind != trace.TestFunction {
			continue
		}
		why := f.code.nearest(t.Functions)
		for _, id := range t.Requirements {
			why = cmp.Or(why, f.whyVerifyAgain(id))
		}
		if why != "" {
			affected = append(affected, affectedCase{t.ID, t.Procedure, why})
		}
	}
	f.Cases = append(f.Cases, byProcedure(affected)...)
}

// whyVerifyAgain says why the tests of a requirement are affected, which that of another test is no reason for.
func (f *follower) whyVerifyAgain(id string) string {
	switch {
	case f.texts.reworded[id] != "":
		return f.texts.reworded[id]
	case f.implementation[id]:
		return "it verifies " + id + ", which is affected"
	}
	return ""
}

type affectedCase struct{ id, procedure, why string }

func byProcedure(cases []affectedCase) (groups []coverage.AffectedCases) {
	slices.SortFunc(cases, func(a, b affectedCase) int {
		return cmp.Or(cmp.Compare(a.procedure, b.procedure), cmp.Compare(a.why, b.why), cmp.Compare(a.id, b.id))
	})
	for i, c := range cases {
		if i == 0 || c.procedure != cases[i-1].procedure || c.why != cases[i-1].why {
			groups = append(groups, coverage.AffectedCases{Procedure: c.procedure, Why: c.why})
		}
		last := &groups[len(groups)-1]
		last.Cases = append(last.Cases, c.id)
	}
	return groups
}
