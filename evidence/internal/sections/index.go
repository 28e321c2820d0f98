package sections

import (
	"fmt"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// An index finds the items of a source by name, and links to them. A name that
// is no item's gets no link.
type index struct {
	*Source
	covered    map[*trace.Node]*coverage.Requirement
	conditions map[string][]*coverage.Condition
	regions    map[string]*coverage.Region
	tests      map[string]*trace.Test
	// functions has more than one entry for a subject that is overloaded.
	functions   map[string][]*project.Function
	subjects    []string
	measured    map[measuredFunction]*coverage.CodePart
	reach       map[string][]coverage.ReachedFunction
	procedures  []*procedure
	procedureOf map[string]*procedure
	modelNamed  map[string]*ism.Model
	modelOf     map[string]*ism.Model
	unitNamed   map[string]*record.Unit
	digests     map[string]string
	// stems counts the cases with each stem, and unitCases those of each unit.
	stems     map[string]int
	unitCases map[string]tally
	// open has the pages of the items with an open finding, and waived of those on which one is waived.
	open, waived map[report.Anchor]bool
	// pages has the anchor of each ID, and shown how a requirement stands in a row. Most rows need one or both.
	pages map[string]report.Anchor
	shown map[*trace.Node]shownRequirement
}

type shownRequirement struct {
	page   report.Anchor
	status report.Status
}

// A procedure is what carries out some cases.
type procedure struct {
	name  string
	tests []*trace.Test
}

func newIndex(source *Source) *index {
	x := &index{
		Source: source, covered: map[*trace.Node]*coverage.Requirement{}, conditions: map[string][]*coverage.Condition{},
		regions: map[string]*coverage.Region{}, tests: map[string]*trace.Test{}, functions: map[string][]*project.Function{},
		procedureOf: map[string]*procedure{}, modelNamed: map[string]*ism.Model{}, modelOf: map[string]*ism.Model{},
		unitNamed: map[string]*record.Unit{}, digests: map[string]string{}, measured: map[measuredFunction]*coverage.CodePart{},
		stems: map[string]int{}, unitCases: map[string]tally{}, reach: map[string][]coverage.ReachedFunction{},
	}
	x.pages = make(map[string]report.Anchor, len(x.Graph.Requirements))
	for i, n := range x.Graph.Requirements {
		x.covered[n] = x.Coverage.Requirements[i]
		x.pages[n.ID] = linkIf(n.ID != "", "requirement", n.ID).Link
	}
	for _, c := range x.Coverage.Conditions {
		x.conditions[c.Requirement] = append(x.conditions[c.Requirement], c)
	}
	for _, region := range x.Coverage.Inputs {
		x.regions[region.Requirement] = region
	}
	for _, t := range x.Graph.Tests {
		p := x.procedureOf[t.Procedure]
		if p == nil {
			p = &procedure{name: t.Procedure}
			x.procedureOf[p.name], x.procedures = p, append(x.procedures, p)
		}
		x.tests[t.ID], p.tests = t, append(p.tests, t)
		x.stems[stem(t.ID)]++
		if x.unitCases[t.Unit] == nil {
			x.unitCases[t.Unit] = tally{}
		}
		x.unitCases[t.Unit][t.Standing()]++
	}
	for _, f := range x.Graph.Functions {
		subject := f.Subject()
		if x.functions[subject] == nil {
			x.subjects = append(x.subjects, subject)
		}
		x.functions[subject] = append(x.functions[subject], f)
	}
	for _, tool := range x.Coverage.Code {
		for i, part := range tool.Functions {
			x.measured[measuredFunction{tool, part.Function}] = &tool.Functions[i]
		}
		for _, reach := range tool.Reach {
			x.reach[reach.Requirement] = reach.Functions
		}
	}
	for _, m := range x.Design.Models {
		x.modelNamed[m.Name] = m
		for _, b := range m.Behaviours {
			x.modelOf[b.Requirement] = m
		}
	}
	for i := range x.Units {
		x.unitNamed[x.Units[i].Name] = &x.Units[i]
	}
	for _, input := range x.Inputs {
		x.digests[input.Path] = input.SHA256
	}
	x.open = x.openPages()
	x.waived = x.waivedPages()
	x.shown = make(map[*trace.Node]shownRequirement, len(x.Graph.Requirements))
	for _, n := range x.Graph.Requirements {
		x.shown[n] = x.show(n)
	}
	return x
}

func linkIf(exists bool, kind, name string) report.Span {
	if !exists {
		return report.Span{Text: name}
	}
	return report.Span{Text: name, Link: report.Anchor(kind + "/" + name)}
}

func (x *index) requirement(id string) report.Span {
	page, exists := x.pages[id]
	if id != "" && !exists {
		return report.Span{Text: id + " (no such requirement)"}
	}
	return report.Span{Text: id, Link: page}
}

// node tells apart the requirements that share an ID.
func (x *index) node(n *trace.Node) report.Span {
	return report.Span{Text: n.ID, Link: x.shown[n].page}
}

func (x *index) test(id string) report.Span { return linkIf(x.tests[id] != nil, "case", id) }

func (x *index) function(subject string) report.Span {
	return linkIf(x.functions[subject] != nil, "function", subject)
}

func (x *index) procedure(name string) report.Span {
	return linkIf(x.procedureOf[name] != nil, "procedure", name)
}

func (x *index) model(name string) report.Span {
	return linkIf(x.modelNamed[name] != nil, "model", name)
}
func (x *index) unit(name string) report.Span { return linkIf(x.unitNamed[name] != nil, "unit", name) }

// oneUnit reports whether naming the unit would tell the reader nothing.
func (x *index) oneUnit() bool { return len(x.Units) < 2 }

var (
	verifiedWithWaiver  = status(report.Noted, "verified, with a waiver")
	verifiedWithFinding = status(report.Doubtful, "verified, with a finding")
)

func (x *index) status(n *trace.Node) report.Status { return x.shown[n].status }

// show gives no tick to a requirement with a finding, be that open or waived.
func (x *index) show(n *trace.Node) shownRequirement {
	shown := shownRequirement{page: x.pages[n.ID], status: requirementStatus(x.covered[n].Status)}
	switch {
	case shown.status.Tone != report.Good:
	case x.open[shown.page]:
		shown.status = verifiedWithFinding
	case x.waived[shown.page]:
		shown.status = verifiedWithWaiver
	}
	if x.Graph.Requirement(n.ID) != n {
		shown.page += report.Anchor(fmt.Sprint("@", n.Position))
	}
	return shown
}

func one(span report.Span) report.Cell { return report.Text{span} }

func anchors(list report.List) []report.Anchor {
	var all []report.Anchor
	for _, span := range list {
		if span.Link != "" {
			all = append(all, span.Link)
		}
	}
	return all
}
