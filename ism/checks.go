package ism

// @relation(TOR-DESIGN-12, scope=file)

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// The rules by which the requirements themselves are checked.
const (
	conflictRule    project.Rule = "conflict"
	unspecifiedRule project.Rule = "unspecified-input"
	unreachableRule project.Rule = "unreachable-requirement"
	undecidedRule   project.Rule = "undecided"
)

func notice(rule project.Rule, subject string, at diag.Position, message, remedy string) project.Notice {
	problem := diag.Problem{Position: at, Message: message, Remedy: remedy}
	return project.Notice{Rule: rule, Subject: subject, Problem: problem}
}

// A witness is the answer to a check, with values that show it where it is Possible.
type witness struct {
	answer exact.Answer
	values spec.Lookup
	// row is set if the values are a row of the space.
	row []int
	// operands are what the actions of a conflict read.
	operands []*spec.Variable
}

// witness looks for an input that can occur, within range if there is one. The formula and
// the goal say the same. Where there is arithmetic, only the exact solver can tell that there is none.
func (d *designer) witness(f *solver.Formula, goal exact.Goal, reckons bool) witness {
	s := d.space
	if row := d.find(f, s.normal, s.whole); row != nil {
		return witness{answer: exact.Possible, values: s.lookup(row, nil), row: row}
	}
	if !reckons || d.err != nil {
		return witness{answer: exact.Impossible}
	}
	goal = exact.And(goal, d.canOccur())
	point, answer := s.search(s.outside).Decide(goal)
	if answer == exact.Possible && len(s.outside) > 0 {
		if within := s.search(nil).Find(goal); within != nil {
			point = within
		}
	}
	return witness{answer: answer, values: point.Lookup}
}

// undecided says that a question about the requirements is left open.
func (d *designer) undecided(subject string, at diag.Position, question string) {
	d.notices = append(d.notices, notice(undecidedRule, subject, at, "it is undecided whether "+question,
		"narrow the types or simplify the arithmetic; or settle it by analysis, and waive this finding"))
}

// checkReachable reports the requirements that can never apply. The witness is
// a smallest set of conditions that rule each other out.
func (d *designer) checkReachable() {
	for _, b := range d.own(d.Behaviours) {
		d.reachable[b] = d.canHold(b.Conditions)
		switch d.reachable[b] {
		case exact.Undecided:
			d.undecided(b.Requirement, b.Position, b.Requirement+" can ever apply")
		case exact.Impossible:
			message := b.Requirement + " can never apply: " + d.whyNever(b)
			remedy := `correct the conditions or the types; for a value past its type write "is out of range"`
			d.notices = append(d.notices, notice(unreachableRule, b.Requirement, b.Position, message, remedy))
		}
	}
}

func (d *designer) canHold(conditions []*spec.Condition) exact.Answer {
	return d.witness(d.space.all(conditions, nil), exact.Meets(conditions...), d.space.computed).answer
}

func (d *designer) whyNever(b *spec.Behaviour) string {
	core := slices.Clone(b.Conditions)
	for i := len(core) - 1; i >= 0; i-- {
		rest := slices.Delete(slices.Clone(core), i, i+1)
		if d.canHold(rest) == exact.Impossible {
			core = rest
		}
	}
	if len(core) == 0 {
		return "the data interactions " + d.interactions() + " rule out every input"
	}
	why := "no input satisfies " + quoteAll(core)
	if len(d.constraints) > 0 && !d.contradict(core) {
		why += " and the data interactions " + d.interactions()
	}
	return why
}

// contradict reports whether conditions rule each other out even without the data interactions.
func (d *designer) contradict(conditions []*spec.Condition) bool {
	if d.space.computed {
		_, answer := d.space.search(d.space.outside).Decide(exact.Meets(conditions...))
		return answer == exact.Impossible
	}
	row, _ := solver.Solve(d.space.all(conditions, nil), d.space.whole)
	return row == nil
}

func quoteAll(conditions []*spec.Condition) (text string) {
	for i, c := range conditions {
		if i > 0 {
			text += " together with "
		}
		text += `"` + c.Text + `"`
	}
	return text
}

func (m *Model) interactions() string {
	var ids []string
	for _, c := range m.constraints {
		ids = append(ids, c.Requirement)
	}
	return strings.Join(slices.Compact(ids), ", ")
}

// staticFunctions gives the IDs of the interfaces that were drafted from a static function of C.
func staticFunctions(p *project.Project) map[string]bool {
	ids := map[string]bool{}
	for _, r := range p.Requirements {
		for _, a := range r.Attributes {
			if a.Key == "Declaration" && strings.HasPrefix(strings.TrimPrefix(a.Value, "`"), "static ") {
				ids[r.ID] = true
			}
		}
	}
	return ids
}

// cyclicFunctions gives the names of the functions that implement an operational requirement.
func cyclicFunctions(p *project.Project) map[string]bool {
	operational := map[string]bool{}
	for _, b := range p.Spec.Behaviours {
		if b.Service == nil {
			operational[b.Requirement] = true
		}
	}
	names := map[string]bool{}
	for _, f := range p.Code.Functions {
		if slices.ContainsFunc(f.Tags, func(t project.Tag) bool { return operational[t.ID] }) {
			names[f.Name] = true
		}
	}
	return names
}

// specifiedOtherwise reports whether a service needs no behaviour of its own: it may be specified
// in prose, by its callers' requirements, or as the function that runs a cycle.
func (d *designer) specifiedOtherwise() bool {
	return d.hasProse || d.static[d.Service.Requirement] || d.cyclic[d.Service.Name]
}

// checkSpecified reports a call for which no requirement says what happens.
// Operational requirements are exempt: doing nothing is their normal case.
func (d *designer) checkSpecified() {
	if d.Service == nil || len(d.Behaviours) == 0 && d.specifiedOtherwise() {
		return
	}
	var formulas []*solver.Formula
	var goals []exact.Goal
	for _, b := range d.Behaviours {
		formulas = append(formulas, d.space.applies(b))
		goals = append(goals, applies(b))
	}
	w := d.witness(solver.Not(solver.Or(formulas...)), exact.Not(exact.Or(goals...)), d.space.computed)
	switch w.answer {
	case exact.Undecided:
		d.undecided(d.Service.Requirement, d.Service.Position, "some requirement applies to every call of "+d.Name)
	case exact.Possible:
		read := variablesOf(d.conditions())
		d.Unspecified = spec.Assignment{}
		for _, v := range read {
			d.Unspecified[v] = w.values(v)
		}
		input := d.space.show(w.values, read)
		message := fmt.Sprintf("no requirement says what %s does for %s", d.Name, input)
		d.notices = append(d.notices, notice(unspecifiedRule, d.Service.Requirement, d.Service.Position, message,
			"add a requirement for that input, or a data interaction if it cannot occur"))
	}
}
