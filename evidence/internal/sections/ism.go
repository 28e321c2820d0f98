package sections

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/trace"
)

// modelsPrefix keeps the numbers of ism.pdf, whose chapters no other form has, apart from the report's.
const modelsPrefix = "M"

// Models returns the document behind ism.pdf: for each section of the
// requirements, each model's requirements and then its tables.
func Models(source *Source) *report.Document {
	x := newIndex(source)
	summary := part("summary", "Summary", absent(noModels)...)
	cover := ownCover(x.cover("Input space models"), x.Project.Settings.Report, "ism")
	document := &report.Document{Cover: cover, Sections: []*report.Section{summary}}
	if len(x.Design.Models) > 0 {
		summary.Blocks = []report.Block{
			prose("An input space model lists the parameters on which some requirements depend, the values with which each is to be tested, and the constraints between them. " +
				"Each value names the conditions that it satisfies, and the rules that gave it. HM-12.C2 is the second condition of the requirement HM-12."),
			x.statistics(false),
			report.Heading{Text: "Mapping rules"},
			&report.Table{Columns: report.Columns("Rule", "Gives"), Rows: report.Each(mappingRules, func(rule [2]string) report.Row {
				return report.Cells(plain(rule[0]), plain(rule[1]))
			})},
		}
		document.Sections = append(document.Sections, x.modelChapters()...)
	}
	document.Number(modelsPrefix)
	document.Holds = holding(document, "requirement", "model")
	return document
}

var mappingRules = [][2]string{
	{"R1, R2", "A parameter for the subject of a comparison, named with its entity if it has one"},
	{"R3", "That parameter's data type"},
	{"R4, R5", "The values at the edges of a range that a parameter is within, or out of"},
	{"R6, R7", "The level of a value: concrete if its type has it, and else a partition"},
	{"R8", "The value that a parameter is equal to"},
	{"R9", "A partition, for a comparison with a value that the enumeration lacks"},
	{"R10, R11", "The other values of an enumeration, or the neighbours and bounds of a number, for “not equal to”"},
	{"R12, R13", "The values about the threshold and at the type's bound, for “greater than” and “less than”"},
	{"R14", "A parameter for an event, which happens or does not"},
	{"R15", "A parameter for an object, with its states"},
	{"type", "The values at both ends of a type, its zeros, or all its literals"},
	{"expression", "The values at which the sides of a computed condition are equal, or as near as they get"},
	{"float", "NaN and the infinities, where a requirement speaks of them or asks for robustness"},
}

func (x *index) modelChapters() []*report.Section {
	printed := map[*trace.Node]bool{}
	// table lists those of the requirements that no earlier table has.
	table := func(nodes []*trace.Node) []report.Block {
		nodes = where(nodes, func(n *trace.Node) bool { return n != nil && !printed[n] })
		if len(nodes) == 0 {
			return nil
		}
		for _, n := range nodes {
			printed[n] = true
		}
		return []report.Block{&report.Table{Columns: report.Columns("ID", "Requirement", "Conditions"), Rows: report.Each(nodes, func(n *trace.Node) report.Row {
			var conditions report.Text
			if n.Behaviour == nil {
				conditions = report.Styled(report.Muted, cmp.Or(string(n.Template), "prose: in no model"))
			} else {
				for i, c := range n.Behaviour.Numbered() {
					conditions = append(conditions, report.Span{Text: strings.Repeat("\n", min(i, 1)) + strings.TrimPrefix(c.ID, n.ID+".") + " ", Style: report.Strong}, report.Span{Text: c.Text})
				}
			}
			return report.Row{Anchor: x.node(n).Link, Cells: []report.Cell{report.Styled(report.Strong, n.ID), wording(n), conditions}}
		})}}
	}
	var chapters []*report.Section
	groups := x.groups()
	for i, g := range groups {
		c := chapter(report.Anchor("section/"+itoa(i)), g.title)
		for _, m := range g.models {
			var nodes []*trace.Node
			for _, id := range x.specifiedBy(m) {
				nodes = append(nodes, x.Graph.Requirement(id))
			}
			if last := len(nodes) - 1; m.Service != nil {
				nodes = append(nodes[last:], nodes[:last]...)
			}
			c.Parts = append(c.Parts, part(x.model(m.Name).Link, m.Name, append(table(nodes), x.modelBlocks(m)...)...))
		}
		chapters = append(chapters, c)
	}
	for i, g := range groups {
		chapters[i].Blocks = table(g.requirements)
	}
	if data := table(where(x.Graph.Requirements, func(n *trace.Node) bool { return n.Template.IsData() })); data != nil {
		chapters = append(chapters, part("data", "Other data requirements", data...))
	}
	return chapters
}
