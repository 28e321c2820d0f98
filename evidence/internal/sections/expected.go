package sections

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/spec"
	"github.com/dossier/dossier/trace"
)

// expectations words the expected results of cases.
type expectations struct {
	*index
	planned map[string]*ism.Case
}

func (x *index) expectations() expectations {
	planned := map[string]*ism.Case{}
	for _, c := range x.Design.Cases {
		t := x.tests[c.ID]
		if t != nil && (t.Record == nil || len(t.Record.Checks) == 0) {
			planned[c.ID] = c
		}
	}
	return expectations{x, planned}
}

// of gives them as they were checked or, for a case that checked nothing, as its requirements have them.
func (e expectations) of(t *trace.Test, separator string) report.Text {
	if t.Record != nil && len(t.Record.Checks) > 0 {
		return report.Verbatim(strings.Join(checkedResults(t), separator))
	}
	lead, lines := "not checked; by the requirements: ", e.demanded(t)
	switch {
	case len(lines) == 0:
		return report.Styled(report.Muted, "not checked; the procedure has them, at "+place(t.Position).Spans().String())
	case e.planned[t.ID] != nil && e.planned[t.ID].Overlap:
		lead = "not checked; by any one of the requirements: "
	}
	return append(report.Styled(report.Muted, lead), report.Verbatim(strings.Join(lines, separator))...)
}

func checkedResults(t *trace.Test) []string {
	var lines []string
	demandedBy := map[string]string{}
	for _, c := range t.Record.Checks {
		line := c.Subject + ": " + c.Expected
		// What two requirements demand of one call stands once.
		first, seen := demandedBy[line]
		if seen && first != c.Requirement && len(t.Inputs) > 0 {
			continue
		}
		demandedBy[line] = cmp.Or(first, c.Requirement)
		lines = append(lines, line)
	}
	return lines
}

// demanded has each result of a generated case. Of any other it has the
// text of its requirements that follow a template, which says when they are due.
func (e expectations) demanded(t *trace.Test) (lines []string) {
	c := e.planned[t.ID]
	if c == nil {
		for _, id := range t.Requirements {
			n := e.Graph.Requirement(id)
			if n != nil && n.Behaviour != nil {
				lines = append(lines, quoted(n))
			}
		}
		return lines
	}
	for _, b := range c.Applies {
		if b.Pattern != nil || slices.ContainsFunc(b.Actions, isOverTime) {
			lines = append(lines, quoted(e.Graph.Requirement(b.Requirement)))
			continue
		}
		for _, a := range b.Actions {
			line := plannedResult(c, b, a)
			if c.Overlap {
				line = b.Requirement + ": " + line
			}
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func quoted(n *trace.Node) string { return n.ID + ": " + strings.Join(strings.Fields(n.Text), " ") }

func isOverTime(a *spec.Action) bool {
	return a.Timed() || a.After != spec.Span{} || a.AtMost != spec.Span{} || a.Stop != nil
}

// plannedResult works a result out if the case fixes all that it depends on, and else gives its formula.
func plannedResult(c *ism.Case, b *spec.Behaviour, a *spec.Action) string {
	switch {
	case a.Target == nil && a.Negated:
		return "not: " + a.Text
	case a.Target == nil || a.Sequence != nil:
		return a.Text
	}
	// A set-up may leave other values than those of the case's Start, and cycles change them.
	isOpen := func(v *spec.Variable) bool {
		return !v.Fixed.Known() && (!c.Values[v].Known() || b.Service == nil || v.PreviousOf != nil)
	}
	if !slices.ContainsFunc(a.Operands(), isOpen) {
		result, err := a.Result(c.Planned)
		if err == nil {
			return a.Target.Name + ": " + result.Word(a.Target.Show)
		}
	}
	if a.Leaves() {
		return a.Target.Name + ": unchanged"
	}
	return a.Target.Name + ": " + a.Wording()
}
