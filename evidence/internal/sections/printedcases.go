package sections

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// stepsPrinted is the most lines of a case's steps that a PDF lists.
const stepsPrinted = 40

// printedCases yields a table for each procedure whose cases have inputs, and
// one for all the others.
func (x *index) printedCases(yield func(report.Block) bool) {
	opening := prose("Pass criteria: " + passCriteria + " The workbook and the HTML have its set-up and actual results. " +
		"Inputs stand in the order of their table's header, and expected results follow the arrow.")
	if !yield(opening) {
		return
	}
	expected := x.expectations()
	row := func(t *trace.Test, stimuli report.Text, separator string) report.Row {
		about := report.Text{{Text: t.ID}, {Text: "\n" + className(t.Robustness) + " · ", Style: report.Muted}}
		what := slices.Concat(stimuli, report.Styled(report.Strong, "\n⇒ "), expected.of(t, separator))
		cells := []report.Cell{append(about, x.verifies(t).Spans()...), what, testStatus(t)}
		return report.Row{Anchor: x.test(t.ID).Link, Cells: cells}
	}
	var others []*trace.Test
	for _, p := range x.procedures {
		tests := where(p.tests, func(t *trace.Test) bool { return !isImported(t) })
		if len(tests) == 0 || len(tests[0].Inputs) == 0 {
			others = append(others, tests...)
			continue
		}
		slices.SortStableFunc(tests, func(a, b *trace.Test) int {
			return cmp.Compare(x.firstRequirement(a), x.firstRequirement(b))
		})
		names := sharedInputs(tests)
		table := &report.Table{
			Columns: report.Columns("Case", "Inputs"+prefixed(": ", strings.Join(names, " · ")), "Verdict"),
			Rows: report.Each(tests, func(t *trace.Test) report.Row {
				return row(t, report.Plain(inputValues(t, len(names))), "; ")
			}),
		}
		if !yield(report.Heading{Text: p.name, Status: verdictStatus(tallyOf(tests).worst())}) || !yield(table) {
			return
		}
	}
	_ = len(others) > 0 && yield(report.Heading{Text: "Cases without named inputs"}) && yield(&report.Table{
		Columns: report.Columns("Case", "Procedure, purpose, steps and expected results", "Verdict"),
		Rows: report.Each(others, func(t *trace.Test) report.Row {
			return row(t, report.Text{x.procedure(t.Procedure), {Text: prefixed("\n", t.Purpose)}, printedSteps(t)}, "\n⇒ ")
		}),
	})
}

// firstRequirement returns the line of the first requirement that a case verifies.
func (x *index) firstRequirement(t *trace.Test) int {
	if len(t.Requirements) == 0 || x.Graph.Requirement(t.Requirements[0]) == nil {
		return 0
	}
	return x.Graph.Requirement(t.Requirements[0]).Line
}

// sharedInputs names the inputs that all of some cases begin with.
func sharedInputs(tests []*trace.Test) (names []string) {
	for _, input := range record.FoldArrays(tests[0].Inputs) {
		names = append(names, input.Name)
	}
	for _, t := range tests[1:] {
		inputs := record.FoldArrays(t.Inputs)
		n := 0
		for n < min(len(names), len(inputs)) && inputs[n].Name == names[n] {
			n++
		}
		names = names[:n]
	}
	return names
}

// inputValues names only the inputs past those that are shared.
func inputValues(t *trace.Test, shared int) string {
	inputs := record.FoldArrays(t.Inputs)
	values := make([]string, len(inputs))
	for i, input := range inputs {
		values[i] = input.Shown()
		if i >= shared {
			values[i] = input.Name + " = " + input.Shown()
		}
	}
	return strings.Join(values, " · ")
}

func printedSteps(t *trace.Test) report.Span {
	lines := strings.Split(outline(recordOf(t).Steps), "\n")
	more := len(lines) - stepsPrinted
	if more > 0 {
		lines = append(lines[:stepsPrinted], "and "+itoa(more)+" more in the workbook and the HTML")
	}
	return report.Span{Text: prefixed("\n", strings.Join(lines, "\n")), Style: report.Code}
}
