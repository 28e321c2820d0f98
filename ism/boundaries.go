package ism

// @relation(TOR-DESIGN-1, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// maxOperands bounds the variables on which two results are compared, since the
// solver can only try their values one by one.
const maxOperands = 3

// coverBoundaries sees to it that each boundary of a condition is met, on either
// side, in a case where nothing else decides the result.
func (d *designer) coverBoundaries(b *spec.Behaviour, c *spec.Condition) {
	s := d.space
	decides, holds := solver.And(s.decides(b, c), d.creditable), s.condition(c)
	// The sharpest cases are those in which no other requirement would give the
	// same response: only they notice a boundary that is off by one.
	var twins []*solver.Formula
	for _, other := range d.tested {
		if other != b && demandsAll(other, b) {
			twins = append(twins, s.applies(other))
		}
	}
	alone := solver.Not(solver.Or(twins...))
	apart := d.toldApart(b)
	own, wide := s.domains(b), s.domains(b)
	wide[s.column[c.Subject]] = s.whole[s.column[c.Subject]]
	choices := [][]solver.Set{d.testValues(own), d.testValues(wide), wide}
	for _, boundary := range d.boundaries(c) {
		for _, side := range []*solver.Formula{holds, solver.Not(holds)} {
			goal := solver.And(boundary, side, decides)
			if apart != solver.True {
				d.sharpen(solver.And(goal, alone, apart), choices[0], "a boundary of "+c.ID)
			}
			if !d.reach(solver.And(goal, alone), choices, "a boundary of "+c.ID) && len(twins) > 0 {
				d.reach(goal, choices, "a boundary of "+c.ID)
			}
		}
	}
}

func demandsAll(other, b *spec.Behaviour) bool {
	return !slices.ContainsFunc(b.Actions, func(a *spec.Action) bool {
		return !slices.ContainsFunc(other.Actions, func(o *spec.Action) bool { return wording(o) == wording(a) })
	})
}

// boundaries gives a formula for each test value that a condition yields, for the
// ends of its subject's type, and for its subject just below, at and just above each
// parameter that it names.
func (d *designer) boundaries(c *spec.Condition) []*solver.Formula {
	var all []*solver.Formula
	for _, t := range d.byVariable[c.Subject].tried {
		atEnd := c.Subject.Type.Numeric() && (t.Value == c.Subject.Type.Min || t.Value == c.Subject.Type.Max)
		if t.comesFrom(c) || atEnd && !t.Invalid {
			all = append(all, d.space.is(c.Subject, t.Value))
		}
	}
	for _, o := range c.Operands {
		if o.Variable == nil || o.Variable == c.Subject {
			continue
		}
		if o.Variable.Type.Kind == expr.String {
			all = append(all, d.nearTextBoundaries(c.Subject, o.Variable)...)
		}
		if !o.Variable.Type.Numeric() {
			continue
		}
		near := map[expr.Value][]expr.Value{}
		for _, value := range d.space.values[d.space.column[o.Variable]] {
			near[value] = around(c.Subject.Type, value)
		}
		for i := range 3 {
			isNear := func(a, b expr.Value) bool { return measure(a) == near[b][i] }
			all = append(all, d.space.relate(c.Subject, o.Variable, isNear))
		}
	}
	return all
}

// toldApart holds where a requirement's results differ from those of each other one,
// as far as that depends on the values: "Set A to B" is no "Leave A unchanged" only
// where A is not B.
func (d *designer) toldApart(b *spec.Behaviour) *solver.Formula {
	var all []*solver.Formula
	for _, other := range d.tested {
		var ways []*solver.Formula
		for _, x := range b.Actions {
			for _, y := range other.Actions {
				if other != b && x.Pins() && y.Pins() && x.Target == y.Target && wording(x) != wording(y) {
					ways = append(ways, d.differ(x, y))
				}
			}
		}
		if way := solver.Or(ways...); way != solver.False {
			all = append(all, way)
		}
	}
	return solver.And(all...)
}

// changesState holds where each of a requirement's results on the model's parameters
// is not there already, but for those that it is to leave alone.
func (d *designer) changesState(b *spec.Behaviour) *solver.Formula {
	var all []*solver.Formula
	for _, a := range b.Actions {
		if a.Pins() && !a.Leaves() {
			leave := &spec.Action{Target: a.Target, Value: spec.NewExpression(a.Target.Node())}
			all = append(all, d.differ(a, leave))
		}
	}
	return solver.And(all...)
}

// differ holds where two actions have different results. It is True if the model's
// values do not decide that.
func (d *designer) differ(x, y *spec.Action) *solver.Formula {
	var columns []int
	for _, v := range slices.Concat(x.Value.Variables(), y.Value.Variables()) {
		if d.byVariable[v] == nil {
			return solver.True
		}
		columns = append(columns, d.space.column[v])
	}
	slices.Sort(columns)
	columns = slices.Compact(columns)
	if len(columns) == 0 || len(columns) > maxOperands {
		return solver.True
	}
	return solver.Test(columns, func(row []int) bool {
		first, _ := x.Expected(d.space.lookup(row, nil))
		second, _ := y.Expected(d.space.lookup(row, nil))
		return !x.Target.Type.Accepts(first, second)
	})
}

// sharpen adds a case for a goal that is only worth having, if one is easily found.
func (d *designer) sharpen(goal *solver.Formula, domains []solver.Set, purpose string) {
	goal = solver.And(goal, d.space.passable)
	if slices.ContainsFunc(d.cases, func(c *Case) bool { return goal.Holds(c.row) }) {
		return
	}
	if row, _ := d.space.find(goal, domains); row != nil {
		d.add(row, purpose)
	}
}
