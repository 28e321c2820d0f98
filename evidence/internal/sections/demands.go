package sections

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

func shownStatus(shown bool) report.Status {
	if shown {
		return status(report.Good, "shown")
	}
	return status(report.Doubtful, "not shown")
}

// demandStatus gives no tick in a requirement that fails, since it may be this demand that another case found unmet.
func (x *index) demandStatus(n *trace.Node, d trace.Demand) report.Status {
	if d.Cases > 0 && x.covered[n].Status == coverage.Failed {
		return status(report.Noted, "shown; requirement failed")
	}
	return shownStatus(d.Cases > 0)
}

// shownBy links to a case that shows a demand, or says why none does.
func (x *index) shownBy(d trace.Demand) report.Text {
	switch d.Cases {
	case 0:
		return x.cause(d.Lack)
	case 1:
		return report.Text{x.test(d.ShownBy)}
	}
	return report.Text{x.test(d.ShownBy), {Text: fmt.Sprintf(" and %d more", d.Cases-1), Style: report.Muted}}
}

// demandsOf adds to those that the records list each action of the template on which
// they are silent, as they are where no case passed.
func (x *index) demandsOf(n *trace.Node) []trace.Demand {
	demands := n.Demands()
	if n.Behaviour == nil {
		return demands
	}
	lack := "no record lists it"
	switch c := x.covered[n]; {
	case c.Reason != "":
		lack = c.Reason
	case c.Status == coverage.Verified:
		lack += "; scripts and imported results do not say which actions they check"
	}
	for i := range n.Behaviour.Actions {
		name := n.Behaviour.Demand(i)
		if !slices.ContainsFunc(demands, func(d trace.Demand) bool { return d.Name == name }) {
			demands = append(demands, trace.Demand{Name: name, Lack: lack})
		}
	}
	return demands
}

// Conditions and demands share a sheet of the workbook, and a column of it.
const (
	conditionsAndDemands = "Conditions and demands"
	shownByTitle         = "Shown by, or why not"
)

func (x *index) demandCoverage() *report.Section {
	return part("demands", "Demands shown", &report.Table{
		Itemised: true,
		Sheet:    "Demands", Apart: conditionsAndDemands,
		Note: "Each action of a template, and each check of a testlet, with a passed case " +
			"that software which ignores it would have failed.",
		Empty: "No record says which demands it shows. Scripts and imported results cannot.",
		Columns: []report.Column{
			under("Item", column("Requirement")), under("Text", column("Demand")), filter("Status"), column(shownByTitle),
		},
		Rows: func(yield func(report.Row) bool) {
			for _, n := range x.Graph.Requirements {
				row := func(d trace.Demand) report.Row {
					cells := []report.Cell{one(x.node(n)), plain(d.Name), x.demandStatus(n, d), x.shownBy(d)}
					return report.Row{Cells: cells, Open: d.Cases == 0}
				}
				if !each(x.demandsOf(n), row, yield) {
					return
				}
			}
		},
	})
}

// requirementDemands is for the page of one requirement.
func (x *index) requirementDemands(n *trace.Node) []report.Block {
	demands := x.demandsOf(n)
	if len(demands) == 0 {
		return nil
	}
	var all report.Facts
	for _, d := range demands {
		text := slices.Concat(report.Plain(d.Name+"\n"), x.shownBy(d))
		all = append(all, fact(x.demandStatus(n, d).String(), text))
	}
	return append([]report.Block{report.Heading{Text: "Demands"}, all}, x.requirementEdges(n)...)
}

// caseDemands words, a line for each, the demands that a case's record lists.
func caseDemands(t *trace.Test) string {
	line := func(d record.Demand) string {
		return d.Requirement + ", " + d.Name + ": " + shownStatus(t.Shows(d)).Word + prefixed(": ", t.WhyNotShown(d))
	}
	var lines []string
	for _, d := range recordOf(t).Demands {
		lines = append(lines, line(d))
	}
	return strings.Join(lines, "\n")
}
