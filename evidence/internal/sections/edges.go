package sections

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

const edgesTitle = "Boundaries and timing edges"

// An edge is one that the sequences of a case set out to reach.
type edge struct {
	record.Edge
	test *trace.Test
}

// edgesOf finds those of a requirement. Its case lists it no more if another requirement failed in it.
func (x *index) edgesOf(n *trace.Node) (edges []edge) {
	t := x.tests[record.SequencesOf(n.ID)]
	if t == nil || t.Record == nil {
		return nil
	}
	for _, e := range t.Record.Edges {
		edges = append(edges, edge{e, t})
	}
	return edges
}

func reachedStatus(reached bool) report.Status {
	if reached {
		return status(report.Good, "reached")
	}
	return status(report.Doubtful, "not reached")
}

func isMissed(e edge) bool { return !e.Reached }

// tallyEdges words how many edges of a kind were reached.
func tallyEdges(edges []edge, kind record.EdgeKind) report.Cell {
	own := where(edges, func(e edge) bool { return e.Kind == kind })
	if len(own) == 0 {
		return plain("none")
	}
	return plain(fmt.Sprintf("%d of %d", len(own)-len(where(own, isMissed)), len(own)))
}

// edgeCoverage has no section for a run without generated sequences.
func (x *index) edgeCoverage() []*report.Section {
	driven := where(x.Graph.Requirements, func(n *trace.Node) bool { return len(x.edgesOf(n)) > 0 })
	if len(driven) == 0 {
		return nil
	}
	var all []edge
	for _, n := range driven {
		all = append(all, x.edgesOf(n)...)
	}
	summary := &report.Table{
		Note: "What the generated sequences of each requirement reached by the inputs alone. " +
			"An edge that was not reached does not count against a requirement: right software rules out many.",
		Columns: report.Columns("Requirement", "Situation", "Boundaries", "Timing edges", "Repetitions"),
		Rows: report.Each(driven, func(n *trace.Node) report.Row {
			edges := x.edgesOf(n)
			return report.Cells(one(x.node(n)), tallyEdges(edges, record.Situation), tallyEdges(edges, record.Boundary),
				tallyEdges(edges, record.TimeLimit), tallyEdges(edges, record.Repetition))
		}),
	}
	listed := &report.Table{
		Itemised: true,
		Sheet:    "Edges",
		Note:     "Each situation, boundary, timing edge and repetition that the sequences set out to reach.",
		Columns: []report.Column{
			column("Requirement"), filter("Kind"), column("Edge"), filter("Status"), column("Case, or why not"),
		},
		Rows: report.Each(all, func(e edge) report.Row {
			why := stated(e.Reason)
			if e.Reached {
				why = report.Text{x.test(e.test.ID)}
			}
			id := one(x.requirement(e.Requirement))
			row := report.Cells(id, plain(string(e.Kind)), plain(e.Name), reachedStatus(e.Reached), why)
			row.Open = !e.Reached
			return row
		}),
	}
	return []*report.Section{part("edges", edgesTitle, report.For(report.PDF|report.HTML, summary), listed)}
}

// requirementEdges is for the page of one requirement.
func (x *index) requirementEdges(n *trace.Node) []report.Block {
	edges := x.edgesOf(n)
	if len(edges) == 0 {
		return nil
	}
	var reached, missed []string
	for _, e := range edges {
		if e.Reached {
			reached = append(reached, e.Name)
		} else {
			missed = append(missed, e.Name+" ("+e.Reason+")")
		}
	}
	return []report.Block{report.Heading{Text: edgesTitle}, facts(
		fact("reached", plain(strings.Join(reached, "\n"))),
		fact("not reached", plain(strings.Join(missed, "\n"))),
	)}
}
