// Package trace links a project's items into one graph, from system requirement
// down to test result.
//
// Call Build. It judges nothing: a link to an ID that does not exist is kept in
// Graph.Dangling, and a loop of parents stays a loop.
package trace

// @relation(TOR-TRACE-1, scope=file)

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
)

// A Graph is the trace of one state of a project.
type Graph struct {
	// Requirements are in order of writing.
	Requirements []*Node
	// Levels are those that have requirements, from the top down.
	Levels []project.Level
	// Tiers are the same, with each level in the parts into which the settings split it.
	Tiers []project.Tier
	// Functions are all those of the source code, tagged or not.
	Functions []*project.Function
	// Tests holds dossier's own cases, then the imported results, then the test
	// functions of which no result is known.
	Tests    []*Test
	Dangling []Link
	// Covers are the links to requirements that have a revision and Needs.
	Covers []Cover
	// StandIn is empty unless dossier's own cases ran on something else than the executable.
	StandIn StandIn

	byID map[string]*Node
	// latest is the index of the requirement that follow found last.
	latest int
}

// A Node is a requirement with its links.
type Node struct {
	*project.Requirement
	// Index is its place in Graph.Requirements.
	Index int
	// Up holds the parents that exist, and Down the children.
	Up, Down  []*Node
	Functions []*project.Function
	Tests     []*Test
	// Support holds the helpers and set-ups of tests that name it. They verify nothing.
	Support []*project.Function
	// Twin is another requirement with the same ID. Links lead to the first.
	Twin *Node
	// Needs and Covers are set for an item of OpenFastTrace: what must cover it, and what does.
	Needs  []Need
	Covers []Cover

	// leftOutOf holds the cases that had to do without it, and list a demand of it.
	leftOutOf []*Test
}

// The kinds of test that other runners carry out.
const (
	Imported     record.Kind = "imported"
	TestFunction record.Kind = "test function"
)

// NotRun is the verdict of a test that was skipped or has no result.
const NotRun record.Verdict = "not run"

// A Test is a test case of any origin, with its result. Its ID is unique.
type Test struct {
	record.Case
	Verdict record.Verdict
	// Reason says why the verdict is not Passed.
	Reason string
	// Record is set for a case of dossier's own that ran, and Result for an
	// imported one. Functions are the test code behind it.
	Record    *record.Record
	Result    *project.Result
	Functions []*project.Function
}

// Executed reports whether the software ran and was checked.
func (t *Test) Executed() bool { return t.Verdict == record.Passed || t.Verdict == record.Failed }

// VerdictFor is the test's verdict on one of its requirements. Where only the
// checks of others failed it is Unknown: nothing is known against this one, and
// a failed case earns nothing.
func (t *Test) VerdictFor(id string) record.Verdict {
	if t.Verdict != record.Failed || t.Record == nil {
		return t.Verdict
	}
	verdict := record.Failed
	for _, c := range t.Record.Checks {
		if c.Verdict != record.Failed {
			continue
		}
		if c.Requirement == id || !slices.Contains(t.Requirements, c.Requirement) {
			return record.Failed
		}
		verdict = record.Unknown
	}
	return verdict
}

// A Link is a mention of an ID.
type Link struct {
	// From is a requirement's ID, a function's subject or a test's procedure.
	From, To string
	diag.Position
}

// Requirement returns the first requirement with an ID, or nil.
func (g *Graph) Requirement(id string) *Node { return g.byID[id] }

// follow is Requirement for one who builds the graph. Links mostly lead to the same requirement as the one before, or
// to the next, and to look there is far quicker than a large map.
func (g *Graph) follow(id string) *Node {
	for _, n := range g.Requirements[g.latest:min(g.latest+2, len(g.Requirements))] {
		if n.ID == id && n.Twin == nil {
			g.latest = n.Index
			return n
		}
	}
	n := g.byID[id]
	if n != nil {
		g.latest = n.Index
	}
	return n
}

// Build links a project with its cases and, if run is not nil, their records.
func Build(p *project.Project, cases []record.Case, run *record.Run) *Graph {
	return Start(p).Finish(cases, run)
}

// A Draft is a graph that still lacks its tests.
type Draft struct {
	project *project.Project
	graph   *Graph
	linking together.Group
}

// Start is the first half of Build, for a caller that has yet to work out the cases. It links the requirements and
// the code meanwhile, so their IDs, levels, parents and tags must stay as they are. A draft may be dropped.
func Start(p *project.Project) *Draft {
	d := &Draft{project: p, graph: &Graph{Functions: p.Code.Functions}}
	d.linking.Go(func() {
		d.graph.addRequirements(p.Requirements)
		d.graph.linkCode(p.Code)
	})
	return d
}

// Finish is the second half of Build. Call it once.
func (d *Draft) Finish(cases []record.Case, run *record.Run) *Graph {
	g, p := d.graph, d.project
	g.StandIn = standInOf(p, run)
	// Listing the tests touches only g.Tests, and linking the rest never does.
	g.addCases(cases, run)
	g.addTests(otherTests(p))
	g.blockImported(run)
	d.linking.Wait()
	g.linkTests()
	g.linkCovers(p.Code)
	return g
}

func (g *Graph) linkCode(code project.Code) {
	for _, f := range code.Functions {
		for _, tag := range f.Tags {
			n := g.tagged(f, tag)
			if n != nil && (n.Functions == nil || n.Functions[len(n.Functions)-1] != f) {
				n.Functions = append(n.Functions, f)
			}
		}
	}
	for _, f := range code.Tests {
		for _, tag := range f.Tags {
			g.tagged(f, tag)
		}
	}
	g.linkSupport(code)
}

// @implements TOR-TRACE-2
func (g *Graph) addRequirements(requirements []*project.Requirement) {
	nodes := make([]Node, len(requirements))
	g.byID = make(map[string]*Node, len(nodes))
	g.Requirements = slices.Grow(g.Requirements, len(nodes))
	for i, r := range requirements {
		n := &nodes[i]
		n.Requirement, n.Index = r, i
		g.Requirements = append(g.Requirements, n)
		if first := g.byID[r.ID]; first == nil {
			g.byID[r.ID] = n
		} else {
			n.Twin = first
			first.Twin = cmp.Or(first.Twin, n)
		}
	}
	g.Tiers = project.Tiers(requirements)
	g.Levels = slices.DeleteFunc(slices.Clone(project.Levels), func(l project.Level) bool {
		return !slices.ContainsFunc(g.Tiers, func(t project.Tier) bool { return t.Level == l })
	})
	for _, n := range g.Requirements {
		for _, id := range n.Parents {
			if parent := g.follow(id); parent != nil {
				n.Up = append(n.Up, parent)
				parent.Down = append(parent.Down, n)
			} else {
				g.Dangling = append(g.Dangling, Link{From: n.ID, To: id, Position: n.Position})
			}
		}
	}
}

// tagged returns the requirement that a function's tag names, or notes that the
// tag dangles.
func (g *Graph) tagged(f *project.Function, tag project.Tag) *Node {
	n := g.follow(tag.ID)
	if n == nil {
		at := diag.Position{File: cmp.Or(tag.File, f.File), Line: tag.Line}
		g.Dangling = append(g.Dangling, Link{From: f.Subject(), To: tag.ID, Position: at})
	}
	return n
}
