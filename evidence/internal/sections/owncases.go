package sections

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
	"github.com/dossier/dossier/trace"
)

// listedLines is how many checks, or steps, of a case stand on the page of a requirement.
const listedLines = 12

// requirementCases shows on a requirement's page what each of its cases did, the worst first.
func (x *index) requirementCases(n *trace.Node) []report.Block {
	if len(n.Tests) == 0 {
		return nil
	}
	class := func(robustness bool) report.Cell {
		own := where(n.Tests, func(t *trace.Test) bool { return t.Robustness == robustness })
		return plain(cmp.Or(tallyOf(own).String(), "none"))
	}
	rank := func(t *trace.Test) int {
		if t.Standing() == record.Passed {
			return len(trace.Standings)
		}
		return slices.Index(trace.Standings, t.Standing())
	}
	tests := slices.Clone(n.Tests)
	slices.SortStableFunc(tests, func(a, b *trace.Test) int { return rank(a) - rank(b) })
	return []report.Block{
		report.Heading{Text: "Its cases"},
		report.Facts{fact("Normal range", class(false)), fact("Robustness", class(true))},
		&report.Table{
			Columns: []report.Column{
				column("Case"), filter("Class"), column("Inputs"), column("Expected and actual results"), filter("Verdict"),
			},
			Rows: report.Each(tests, func(t *trace.Test) report.Row {
				name := report.Text{x.test(t.ID), {Text: prefixed("\n", t.Purpose), Style: report.Muted}}
				return report.Cells(name, plain(className(t.Robustness)), stimuli(t), x.outcome(t, n.ID), testStatus(t))
			}),
		},
	}
}

// stimuli gives the inputs of a case, or its steps if it names none.
func stimuli(t *trace.Test) report.Text {
	if len(t.Inputs) > 0 {
		return report.Styled(report.Code, inputs(t))
	}
	steps := recordOf(t).Steps
	var lines []string
	for _, step := range steps[:min(len(steps), listedLines)] {
		lines = append(lines, step.Text)
	}
	text := report.Styled(report.Code, strings.Join(lines, "\n"))
	return append(text, onItsPage(len(steps)-len(lines), "more step")...)
}

func onItsPage(n int, thing string) report.Text {
	if n == 0 {
		return nil
	}
	return report.Styled(report.Muted, "\nThe case's page has "+count(n, thing)+".")
}

// outcome gives the checks of a case that bear on a requirement, after all that did not hold.
func (x *index) outcome(t *trace.Test, id string) report.Text {
	all := recordOf(t).Checks
	checks := slices.Concat(
		where(all, func(c record.Check) bool { return c.Verdict != record.Passed }),
		where(all, func(c record.Check) bool { return c.Verdict == record.Passed && cmp.Or(c.Requirement, id) == id }))
	checks = checks[:min(len(checks), listedLines)]
	var text report.Text
	switch {
	case t.Verdict == record.Failed && len(checks) > 0 && checks[0].Verdict == record.Failed:
		// The reason would repeat that check.
	case reason(t) != "":
		text = x.cause(reason(t))
	case isImported(t):
		text = report.Styled(report.Muted, "An imported result does not say what was checked.")
	case len(checks) == 0:
		text = report.Styled(report.Muted, "No check names this requirement.")
	}
	for _, c := range checks {
		if len(text) > 0 {
			text = append(text, report.Span{Text: "\n"})
		}
		subject := verdictStatus(c.Verdict).Tone.Symbol() + " " + c.Subject
		if cmp.Or(c.Requirement, id) != id {
			subject += " (for " + c.Requirement + ")"
		}
		text = append(text, report.Span{Text: subject + ": expected "}, report.Span{Text: c.Expected, Style: report.Code},
			report.Span{Text: ", actual "}, report.Span{Text: c.Actual, Style: report.Code})
	}
	return append(text, onItsPage(len(all)-len(checks), "more check")...)
}

// requirementValues shows the test values of the parameters that a requirement's conditions
// speak of, and whether cases tried them. Those past a boundary belong to other requirements.
func (x *index) requirementValues(n *trace.Node) []report.Block {
	m := x.modelOf[n.ID]
	if m == nil || x.procedureOf[m.Name] == nil || n.Twin != nil {
		return nil
	}
	isOwn := func(id string) bool { return strings.HasPrefix(id, n.ID+".") }
	var rows []report.Row
	for _, p := range m.Parameters {
		if !slices.ContainsFunc(p.Conditions, isOwn) {
			continue
		}
		own, others := x.casesByValue(m, p, n.ID)
		for _, v := range p.Tried() {
			cells := x.valueCells(v)
			holds := orNone(listOf(where(v.Satisfies, isOwn), x.condition), "none")
			rows = append(rows, report.Cells(plain(p.Name), cells[0], holds, cells[3],
				plain(cmp.Or(own[v.Text].String(), "none")), plain(cmp.Or(others[v.Text].String(), "none"))))
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return []report.Block{report.Heading{Text: "Boundaries and other test values"}, &report.Table{
		Note: fmt.Sprintf("The values that the model %s has for the parameters in its conditions, "+
			"and the generated cases that give each.", m.Name),
		Columns: []report.Column{
			filter("Parameter"), column("Value"), column("Satisfies"), column("Rules"), column("Its cases"),
			column("Other cases"),
		},
		Rows: slices.Values(rows),
	}}
}

// casesByValue counts the cases of a model by the value that they give a parameter.
func (x *index) casesByValue(m *ism.Model, p *ism.Parameter, id string) (own, others map[string]tally) {
	name := p.Name
	if p.Variable != nil && p.Variable.Role != spec.Object {
		name = p.Variable.Name
	}
	isState := p.Variable != nil && p.Variable.Exclusive != nil
	if isState {
		name = p.Variable.Exclusive.Label()
	}
	own, others = map[string]tally{}, map[string]tally{}
	for _, t := range x.procedureOf[m.Name].tests {
		i := slices.IndexFunc(t.Inputs, func(input record.Input) bool { return input.Name == name })
		if i < 0 {
			continue
		}
		counts, value := others, t.Inputs[i].Value
		if isState && value != p.Variable.State {
			value = "not " + p.Variable.State
		}
		if slices.Contains(t.Requirements, id) {
			counts = own
		}
		if counts[value] == nil {
			counts[value] = tally{}
		}
		counts[value][t.Standing()]++
	}
	return own, others
}
