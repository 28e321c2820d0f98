package sections

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

func (x *index) coverage() *report.Section {
	section := chapter("coverage", "Coverage", x.requirementCoverage(), x.requirementGaps(),
		x.conditionCoverage(), x.inputCoverage(), x.structuralCoverage(), x.demandCoverage(), x.coupling())
	section.Parts = append(section.Parts, x.edgeCoverage()...)
	section.Parts = append(section.Parts, x.coverageByAnalysis()...)
	return section
}

func stepFigures(subject string, steps coverage.Steps) report.Figures {
	return report.Figures{
		{Label: subject + " with cases", Share: share(steps.HasCases), Link: "requirement-coverage"},
		{Label: subject + " executed", Share: share(steps.Executed), Link: "requirement-coverage"},
		{Label: subject + " verified", Share: share(steps.Verified), Link: "requirement-coverage"},
	}
}

func (x *index) requirementCoverage() *report.Section {
	s := &x.Coverage.Summary
	byLevel := report.Figures{}
	for _, level := range s.Levels {
		subject := levelNames[project.Level(level.Name)] + " requirements"
		byLevel = append(byLevel, report.Figures{{Label: subject + " modelled", Share: share(level.Modelled), Link: "models"}}...)
		byLevel = append(byLevel, stepFigures(subject, level.Steps)...)
	}
	classes := func(name string, steps coverage.Steps) report.Figures {
		figures := stepFigures("", steps)
		figures[0].Label, figures[1].Label, figures[2].Label = "Requirements with "+name+" cases", "Of those, executed in a "+name+" case", "Of those, all "+name+" cases passed"
		return figures
	}
	passed := func(c coverage.Cases) report.Cell {
		if c.Total == 0 {
			return report.Styled(report.Muted, "no case")
		}
		return plain(report.Share{Part: c.Passed, Whole: c.Total}.Ratio())
	}
	return part("requirement-coverage", "Requirement coverage",
		prose("The first figure counts the software requirements on behaviour, of which those in prose are in no model. The others count the software requirements that are to be verified by test. "+
			"One is verified when all its cases passed, one of them earns coverage, and each of its demands is shown."),
		append(report.Figures{{Label: "Requirements modelled (RC)", Share: share(s.Modelled), Link: "models"}}, stepFigures("Requirements", s.Requirements)...),
		report.Heading{Text: "By level"}, byLevel,
		report.Heading{Text: "By class of case"}, slices.Concat(classes("normal-range", s.Normal), classes("robustness", s.Robustness)),
		&report.Table{
			Itemised: true,
			Sheet:    "Requirement coverage", Apart: "Requirement coverage",
			Note:  "Each requirement that is to be verified by test, with the step that it has reached and its passed cases of each class.",
			Empty: "No requirement is to be verified by test.",
			Columns: []report.Column{column("Requirement"), filter("Level"), unless(x.oneUnit(), filter("Unit")), filter("Modelled"),
				column("Normal range"), column("Robustness"), filter("Step"), filter("Status")},
			Rows: report.Each(where(x.Graph.Requirements, func(n *trace.Node) bool { return x.covered[n].Counted }), func(n *trace.Node) report.Row {
				c := x.covered[n]
				return report.Cells(one(x.node(n)), plain(string(n.Level)), one(x.unit(c.Unit)), yesNo(n.Behaviour != nil),
					passed(c.Normal), passed(c.Robustness), plain(string(c.Step)), x.status(n))
			}),
		})
}

func yesNo(yes bool) report.Cell {
	if yes {
		return plain("yes")
	}
	return plain("no")
}

// fallingShort returns the requirements on which work remains, the worst first.
func (x *index) fallingShort() []*trace.Node {
	short := where(x.Graph.Requirements, func(n *trace.Node) bool { return x.covered[n].Status.FallsShort() })
	slices.SortStableFunc(short, func(a, b *trace.Node) int {
		return slices.Index(coverage.Statuses, x.covered[a].Status) - slices.Index(coverage.Statuses, x.covered[b].Status)
	})
	return short
}

func (x *index) requirementGaps() *report.Section {
	return part("requirement-gaps", "Requirements that fall short", &report.Table{
		Sheet: "Requirement gaps", Note: "The requirements of every level on which work remains, the worst first.", Empty: "No requirement falls short.",
		Columns: []report.Column{column("Requirement"), filter("Level"), unless(x.oneUnit(), unprinted(filter("Unit"))), filter("Status"), column("Why")},
		Rows: report.Each(x.fallingShort(), func(n *trace.Node) report.Row {
			return report.Cells(one(x.node(n)), plain(string(n.Level)), one(x.unit(x.covered[n].Unit)), x.status(n), x.cause(x.covered[n].Reason))
		}),
	})
}

func (x *index) conditionFigures() report.Figures {
	s := &x.Coverage.Summary
	return report.Figures{
		{Label: "Conditions modelled (CC)", Share: share(s.ConditionsModelled), Link: "models"},
		{Label: "Conditions seen true and false", Share: share(s.ConditionsSeen), Link: "condition-coverage"},
		{Label: "Conditions with their effect shown", Share: share(s.ConditionsShown), Link: "condition-coverage"},
	}
}

func conditionStatus(c *coverage.Condition) report.Status {
	switch {
	case c.Shown():
		return status(report.Good, "effect shown")
	case c.Impossible:
		return status(report.Neutral, "cannot be shown")
	}
	return status(report.Doubtful, "not shown")
}

// pair links to the cases that show a condition's effect, or says why none do.
func (x *index) pair(c *coverage.Condition) report.Text {
	if !c.Shown() {
		return x.cause(c.Reason)
	}
	if c.Pair[0] == c.Pair[1] {
		return report.Text{{Text: "two moments of "}, x.test(c.Pair[0])}
	}
	return report.Text{x.test(c.Pair[0]), {Text: "\n"}, x.test(c.Pair[1])}
}

// conditionFacts shows the conditions of one requirement on its own page.
func (x *index) conditionFacts(conditions []*coverage.Condition) (all report.Facts) {
	for _, c := range conditions {
		all = append(all, fact(c.ID, append(report.Text{{Text: c.Text + "\n"}, {Text: conditionStatus(c).String() + "\n", Style: report.Strong}}, x.pair(c)...)))
	}
	return all
}

func (x *index) conditionTable(conditions []*coverage.Condition) *report.Table {
	seen := func(c *coverage.Condition) report.Cell {
		switch {
		case c.Seen():
			return plain("both")
		case c.SeenTrue != "":
			return plain("true")
		case c.SeenFalse != "":
			return plain("false")
		}
		return plain("neither")
	}
	return &report.Table{
		Columns: []report.Column{
			under("Item", column("Condition")), column("Text"),
			filter("Seen"), under("Seen", sheetOnly("True in")), under("Seen", sheetOnly("False in")),
			filter("Status"), under(shownByTitle, column("Pair of cases, or why there is none")),
		},
		Rows: report.Each(conditions, func(c *coverage.Condition) report.Row {
			row := report.Cells(report.Link(c.ID, x.requirement(c.Requirement).Link), plain(c.Text), seen(c),
				one(x.test(c.SeenTrue)), one(x.test(c.SeenFalse)), conditionStatus(c), x.pair(c))
			row.Open = !c.Shown()
			return row
		}),
	}
}

func (x *index) conditionCoverage() *report.Section {
	section := part("condition-coverage", "Condition coverage")
	all := x.Coverage.Conditions
	if len(all) == 0 {
		section.Blocks = absent("No requirement follows a template that has conditions, so there are none to cover.")
		return section
	}
	table := x.conditionTable(slices.Concat(
		where(all, func(c *coverage.Condition) bool { return !c.Shown() }), where(all, (*coverage.Condition).Shown)))
	table.Itemised, table.Apart = true, conditionsAndDemands
	table.Sheet, table.Note = "Conditions", "The gaps come first. In a pair, the condition holds in the first case and not in the second."
	section.Blocks = []report.Block{
		prose("These are the conditions written in the requirements. One has its effect shown by two passed cases that differ in it alone and expect different results. " +
			"This is not structural MC/DC (objective A-7.5), which is about the decisions in the code."),
		x.conditionFigures(), table,
	}
	return section
}

func (x *index) inputFigures() report.Figures {
	return report.Figures{{Label: "Input combinations executed", Share: share(x.Coverage.Summary.Inputs), Link: "input-coverage"}}
}

func (x *index) inputCoverage() *report.Section {
	section := part("input-coverage", "Input coverage")
	all := x.Coverage.Inputs
	if len(all) == 0 {
		section.Blocks = absent("No case was generated from an input space model, so there are no combinations to count.")
		return section
	}
	complete := func(r *coverage.Region) bool { return r.Covered == r.Total }
	gaps := where(all, func(r *coverage.Region) bool { return !complete(r) })
	missing := x.inputGaps(gaps, math.MaxInt)
	missing.Brief = x.inputGaps(gaps, briefCombinations)
	section.Blocks = []report.Block{
		prose("For each requirement, the valid combinations of test values within the region where it applies. A combination counts once a case that holds it has run and was checked, even if it failed."),
		x.inputFigures(),
		missing,
		&report.Table{
			Itemised: true,
			Sheet:    "Input coverage", Note: "The figures of each requirement. The gaps come first.",
			Columns: []report.Column{column("Requirement"), filter("Model"), column("Strength"), column("Executed"), column("Valid"), column("Share")},
			Rows: report.Each(slices.Concat(gaps, where(all, complete)), func(r *coverage.Region) report.Row {
				return report.Cells(one(x.requirement(r.Requirement)), one(x.model(r.Model)), report.Count(r.Strength),
					report.Count(r.Covered), report.Count(r.Total), share(r.Figure))
			}),
		},
	}
	return section
}

// briefCombinations is how many of a requirement's missing combinations the report that is read through names.
const briefCombinations = 3

func (x *index) inputGaps(gaps []*coverage.Region, most int) *report.Table {
	return &report.Table{
		Sheet: "Input gaps", Note: "The combinations that were not executed.",
		Empty:   "Every valid combination was executed.",
		Columns: report.Columns("Requirement", "Count", "Not executed"),
		Rows: report.Each(gaps, func(r *coverage.Region) report.Row {
			named := r.Missing[:min(len(r.Missing), most)]
			missing := strings.Join(named, "\n")
			more := r.Total - r.Covered - len(named)
			if more > 0 {
				missing += fmt.Sprintf("\nand %d more", more)
			}
			return report.Cells(one(x.requirement(r.Requirement)), report.Count(r.Total-r.Covered), plain(missing))
		}),
	}
}
