package ism

// @relation(TOR-DESIGN-10, scope=file)

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// starts are the values from which to try state that actions read or set, and that
// is no parameter of the model. No data interaction ties such state to the model,
// or it would be a parameter, so any start goes with any case.
type starts struct {
	// Model has that state as its parameters, with whatever is tied to it.
	*Model
	// rows hold every valid pair of test values.
	rows []spec.Assignment
}

// startsOf returns nil if the requirements' actions touch no such state.
func (d *designer) startsOf(behaviours ...*spec.Behaviour) *starts {
	var state, reckoned []*spec.Variable
	for _, b := range behaviours {
		for _, a := range b.Actions {
			if a.Target == nil {
				continue
			}
			state = append(append(state, a.Target), a.Operands()...)
			if a.Value.Operator != 0 {
				reckoned = append(reckoned, a.Operands()...)
			}
		}
	}
	state = slices.DeleteFunc(state, func(v *spec.Variable) bool {
		return d.byVariable[v] != nil || v.IsOutput() || v.Fixed.Known()
	})
	if len(state) == 0 || d.err != nil {
		return nil
	}
	slices.SortFunc(state, func(a, b *spec.Variable) int { return cmp.Compare(a.Name, b.Name) })
	state = slices.Compact(state)
	key := ""
	for _, v := range state {
		key += fmt.Sprintf("%q %v", v.Name, slices.Contains(reckoned, v))
	}
	if d.starts[key] == nil {
		d.starts[key] = d.newStarts(state, reckoned)
	}
	return d.starts[key]
}

// newStarts tries the values next to a type's ends only where arithmetic reads them.
func (d *designer) newStarts(state, reckoned []*spec.Variable) *starts {
	m := &Model{Service: d.Service, byVariable: map[*spec.Variable]*Parameter{}}
	for _, v := range state {
		m.parameter(v)
	}
	m.constrain(d.interactionsOf)
	m.widen(func(v *spec.Variable) bool { return slices.Contains(reckoned, v) }, nil)
	m.space = newSpace(m)

	var rows [][]int
	rows, d.err = solver.Cover(d.ctx, m.space.valid, m.testValues(m.space.normal), nil, 2, covering.Lowest)
	s := &starts{Model: m}
	for _, row := range rows {
		start := spec.Assignment{}
		for i, v := range m.space.variables {
			if !v.Fixed.Known() && v.Role != spec.Event {
				start[v] = m.space.values[i][row[i]]
			}
		}
		s.rows = append(s.rows, start)
	}
	return s
}

// coverStarts repeats some of a requirement's cases from other starting states. It
// prefers those with the values of chained.
func (d *designer) coverStarts(b *spec.Behaviour, cases []*Case, chained []spec.Assignment) {
	// What only other operational requirements read has no bearing on this one.
	inputs := d.space.variables[:len(d.Parameters)]
	if d.Service == nil {
		inputs = b.Variables()
	}
	// Those that any target can take come first, and so are preferred.
	var passable, doubtful []spec.Assignment
	for _, c := range cases {
		if d.space.passable.Holds(c.row) {
			passable = append(passable, c.Values)
		} else {
			doubtful = append(doubtful, c.Values)
		}
	}
	var bases []spec.Assignment
	for _, group := range d.byOutputs(b, slices.Concat(chained, passable, doubtful)) {
		few, _ := eachValue(group, inputs)
		bases = append(bases, few...)
	}
	d.combine(bases, d.startsOf(b), "other starting states for "+b.Requirement)
}

// byOutputs groups rows by the outputs that an operational requirement's conditions
// name. The software may never give one such a value, and the inputs that go with
// that value must still meet each start.
func (d *designer) byOutputs(b *spec.Behaviour, rows []spec.Assignment) (groups [][]spec.Assignment) {
	outputs := slices.DeleteFunc(variablesOf(b.Conditions), func(v *spec.Variable) bool {
		return d.Service != nil || len(d.interactionsOf.results[v]) == 0
	})
	places := map[string]int{}
	for _, row := range rows {
		key := ""
		for _, v := range outputs {
			key += fmt.Sprintf("%q", row[v])
		}
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], row)
	}
	return groups
}

// coverOverlapStarts does the same where the order of requirements is left open.
// One case serves each set of requirements.
func (d *designer) coverOverlapStarts() {
	var served [][]*spec.Behaviour
	for _, c := range d.cases {
		same := func(other []*spec.Behaviour) bool { return slices.Equal(other, c.Applies) }
		if !c.Overlap || !d.space.passable.Holds(c.row) || slices.ContainsFunc(served, same) {
			continue
		}
		served = append(served, c.Applies)
		if s := d.startsOf(c.Applies...); s != nil {
			few, _ := eachValue(s.rows, s.space.variables)
			for _, start := range few {
				d.addFurther(c.Values, start, "other starting states where requirements overlap")
			}
		}
	}
}

// combine makes cases with every pair of a base's value and a start's, and with
// every start.
func (d *designer) combine(bases []spec.Assignment, s *starts, purpose string) {
	if s == nil {
		return
	}
	few, others := eachValue(s.rows, s.space.variables)
	for _, start := range few {
		for _, base := range bases {
			d.addFurther(base, start, purpose)
		}
	}
	for i, start := range others {
		d.addFurther(bases[i%len(bases)], start, purpose)
	}
}

// eachValue picks a few rows that have every value which the rows give to the
// variables, and at least one.
func eachValue(rows []spec.Assignment, variables []*spec.Variable) (few, others []spec.Assignment) {
	type setting struct {
		variable *spec.Variable
		value    expr.Value
	}
	seen := map[setting]bool{}
	news := func(row spec.Assignment) (n int) {
		for _, v := range variables {
			if !seen[setting{v, row[v]}] {
				n++
			}
		}
		return n
	}
	others = slices.Clone(rows)
	for len(others) > 0 {
		best, most := 0, 0
		for i, row := range others {
			if n := news(row); n > most {
				best, most = i, n
			}
		}
		if most == 0 && few != nil {
			break
		}
		for _, v := range variables {
			seen[setting{v, others[best][v]}] = true
		}
		few = append(few, others[best])
		others = slices.Delete(others, best, best+1)
	}
	return few, others
}
