package ism

// @relation(TOR-DESIGN-11, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// checkConflicts reports each pair of requirements that can demand different
// values of one parameter, and returns a witness of each conflict. Only pairs
// that the filter lets through are tried.
func (d *designer) checkConflicts(filter func(a, b *spec.Behaviour) bool) (witnesses []witness) {
	if d.overlapsFreely() {
		filter = func(a, b *spec.Behaviour) bool { return a == b }
	}
	for i, a := range d.Behaviours {
		for _, b := range d.Behaviours[i:] {
			if !filter(a, b) {
				continue
			}
			if w := d.conflict(a, b); w.answer == exact.Possible {
				witnesses = append(witnesses, w)
			}
		}
	}
	return witnesses
}

func (d *designer) conflict(a, b *spec.Behaviour) witness {
	var undecided *spec.Variable
	for _, x := range a.Actions {
		for _, y := range b.Actions {
			// With a deadline, one value may follow the other in time.
			if !compete(x, y) || x.Within > 0 || y.Within > 0 || x.Wording() == y.Wording() {
				continue
			}
			w := d.clash(a, b, x, y)
			switch w.answer {
			case exact.Possible:
				d.reportConflict(a, b, x, y, w.values)
				return w
			case exact.Undecided:
				undecided = x.Target
			}
		}
	}
	if undecided != nil {
		question := fmt.Sprintf("%s and %s conflict on %s", a.Requirement, b.Requirement, undecided.Name)
		d.undecided(a.Requirement, a.Position, question)
	}
	return d.stateConflict(a, b)
}

// clash looks for an input to which two requirements apply, and for which no value meets both actions.
func (d *designer) clash(a, b *spec.Behaviour, x, y *spec.Action) witness {
	s := d.space
	both, fresh, recalls := d.together(a, b)
	clashes := incompatible(x, y)
	goal := exact.And(applies(a), applies(b), fresh, clashes)
	operands := distinct(slices.Concat(x.Operands(), y.Operands()))
	reckons := x.Value.Operator != 0 || y.Value.Operator != 0 || len(operands) > 0 || !x.Pins() || !y.Pins()
	if reckons && !s.computed && d.find(both, s.whole) == nil {
		return witness{answer: exact.Impossible}
	}
	differ := solver.False
	if len(operands) <= maxOperands {
		differ = solver.Test(s.columnsOf(operands), func(row []int) bool { return clashes.Holds(s.lookup(row, nil)) })
	}
	w := d.witness(solver.And(both, differ), goal, reckons || s.computed || recalls)
	w.operands = operands
	return w
}

func (s *space) columnsOf(variables []*spec.Variable) []int {
	var columns []int
	for _, v := range variables {
		columns = append(columns, s.column[v])
	}
	return columns
}

// incompatible holds where two actions have results, and no value meets both.
func incompatible(x, y *spec.Action) exact.Goal {
	if x.Pins() && y.Pins() {
		differ := compared(expr.NotEqual, x.Value.Tree, y.Value.Tree)
		if x.Target.Type.Bits == 0 {
			return differ
		}
		isNaN := func(a *spec.Action) exact.Goal { return exact.True(expr.Apply(expr.IsNaN, a.Value.Tree)) }
		return exact.And(differ, exact.Not(exact.And(isNaN(x), isNaN(y))))
	}
	var all []exact.Goal
	for _, e := range slices.Concat(x.Expressions(), y.Expressions()) {
		all = append(all, exact.Defined(e.Tree))
	}
	for _, value := range trials(x, y) {
		all = append(all, exact.Not(exact.And(allows(x, value), allows(y, value))))
	}
	return exact.And(all...)
}

// allows holds where a value meets an action.
func allows(a *spec.Action, value *expr.Node) exact.Goal {
	relation := a.Bound
	if a.Tolerance != nil {
		relation = spec.Within
	} else if relation == "" {
		relation = spec.Equal
	}
	tree, _ := expr.Check(relation.Between(value, ends(a)...), nil, nil)
	return exact.True(tree)
}

// ends lists the values at which what an action allows begins and ends.
func ends(a *spec.Action) []*expr.Node {
	switch {
	case a.Bound.Classifies():
		return nil
	case a.Tolerance != nil:
		value, tolerance := a.Value.Tree, a.Tolerance.Tree
		return []*expr.Node{expr.Apply(expr.Subtract, value, tolerance), expr.Apply(expr.Add, value, tolerance)}
	case a.Upper != nil:
		return []*expr.Node{a.Value.Tree, a.Upper.Tree}
	}
	return []*expr.Node{a.Value.Tree}
}

// trials lists some values such that, if any meets two actions, one of these does.
func trials(x, y *spec.Action) []*expr.Node {
	t := x.Target.Type
	edges := slices.Concat(ends(x), ends(y))
	all := slices.Clone(edges)
	for _, value := range listedValues(&spec.Variable{Type: t}) {
		all = append(all, &expr.Node{Op: expr.Constant, Value: value, Type: t})
	}
	if t.Kind == expr.String {
		return append(all, expr.Literal(sampleText(1, 0)), expr.Literal(sampleText(1, 1)), expr.Literal(sampleText(1, 2)))
	}
	if !t.Numeric() {
		return all
	}
	all = append(all, integer(0))
	for i, edge := range edges {
		for _, distance := range []int{-2, -1, 1, 2} {
			all = append(all, expr.Apply(expr.Add, edge, integer(distance)))
		}
		for _, other := range edges[:i] {
			if t.Kind == expr.Real {
				all = append(all, expr.Apply(expr.Divide, expr.Apply(expr.Add, edge, other), integer(2)))
			}
		}
	}
	return all
}

func (d *designer) reportConflict(a, b *spec.Behaviour, x, y *spec.Action, values spec.Lookup) {
	demand := func(action *spec.Action) string {
		result, _ := action.Result(values)
		return result.Word(action.Target.Show)
	}
	shown := slices.Concat(variablesOf(a.Conditions), variablesOf(b.Conditions), x.Operands(), y.Operands())
	format := "%s sets %s to %s and %s sets it to %s, for %s"
	if x.Bound != "" || y.Bound != "" || x.OnCalls() {
		format = "%s demands that %s be %s and %s that it be %s, for %s"
	}
	input := d.space.show(values, shown)
	message := fmt.Sprintf(format, a.Requirement, x.Target.Name, demand(x), b.Requirement, demand(y), input)
	remedy := "add a condition that keeps them apart"
	if d.Service != nil && a != b {
		remedy += `, or put "Overlap: any" on ` + d.Service.Requirement + " if either response is right"
	}
	d.notices = append(d.notices, notice(conflictRule, a.Requirement, a.Position, message, remedy))
}

// coverConflict adds the case of a witness. No software passes it, so the two
// requirements cannot both look verified.
func (d *designer) coverConflict(w witness) {
	const purpose = "an input for which requirements conflict"
	if w.row != nil {
		d.add(w.row, purpose)
	}
	values, start := spec.Assignment{}, spec.Assignment{}
	for _, v := range d.space.variables {
		if d.byVariable[v] != nil {
			values[v] = w.values(v)
		} else if slices.Contains(w.operands, v) {
			start[v] = w.values(v)
		}
	}
	d.addFurther(d.parametersOf(values), start, purpose)
}

// acrossSections returns, for each parameter that the operational requirements
// of several sections set in different ways, a model of those requirements.
func acrossSections(models []*Model) (joint []*Model, home map[*spec.Behaviour]*Model) {
	home = map[*spec.Behaviour]*Model{}
	byTarget := map[*spec.Variable]*Model{}
	demands := map[*Model][]string{}
	for _, m := range models {
		for _, b := range m.Behaviours {
			home[b] = m
			for _, a := range b.Actions {
				target, demand := demandOf(a)
				if m.Service != nil || target == nil {
					continue
				}
				j := byTarget[target]
				if j == nil {
					j = &Model{Name: target.Name, written: map[*spec.Behaviour]*project.Requirement{}}
					byTarget[target] = j
					joint = append(joint, j)
				}
				demands[j] = append(demands[j], demand)
				if j.written[b] == nil {
					j.Behaviours = append(j.Behaviours, b)
					j.written[b] = m.written[b]
				}
			}
		}
	}
	return slices.DeleteFunc(joint, func(j *Model) bool {
		return len(slices.Compact(demands[j])) == 1 || home[j.Behaviours[0]] == home[j.Behaviours[len(j.Behaviours)-1]]
	}), home
}
