package ism

// @relation(TOR-DOMAIN-1, TOR-DOMAIN-2, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// The declared states of an entity are objects, which data interactions keep apart. This file
// has the little that is particular to them.

// stateSetOf gives the set that a data interaction was made of, or nil if it is written as one.
func stateSetOf(c *spec.Constraint) *spec.StateSet {
	if len(c.If) == 0 || c.If[0].Subject == nil {
		return nil
	}
	if set := c.If[0].Subject.Exclusive; set != nil && set.Requirement == c.Requirement {
		return set
	}
	return nil
}

// isEntering reports whether a constraint ties an event to the state that it enters.
func isEntering(c *spec.Constraint) bool {
	return len(c.If) > 0 && c.If[0].Subject != nil && c.If[0].Subject.Entering == c
}

// asksSet reports whether some variables have a state of a set.
func asksSet(variables []*spec.Variable, set *spec.StateSet) bool {
	return slices.ContainsFunc(variables, func(v *spec.Variable) bool { return v.Exclusive == set })
}

// withOtherStates adds to some variables the whole set of each that is a state.
func withOtherStates(variables []*spec.Variable) []*spec.Variable {
	all := slices.Clone(variables)
	for _, v := range variables {
		if v.Exclusive != nil {
			all = append(all, v.Exclusive.States...)
		}
	}
	return all
}

// restOf picks among its values the one for a variable that cases leave out. An entity rests in its first state.
func restOf(v *spec.Variable, values []expr.Value) expr.Value {
	if v.Exclusive != nil {
		return expr.Bool(v == v.Exclusive.States[0])
	}
	return values[0]
}

// demandsOtherStates reports whether two actions leave an entity no state to be in at once.
func demandsOtherStates(x, y *spec.Action) bool {
	return x.Within == 0 && y.Within == 0 && x.Demanded.Excludes(y.Demanded)
}

// demandOf gives what an action is about, and words what it demands of that. The first state
// stands for its set. Any other phrase is about nothing.
func demandOf(a *spec.Action) (*spec.Variable, string) {
	switch {
	case a.Target != nil:
		return a.Target, a.Wording()
	case a.Demanded.State != nil:
		return a.Demanded.State.Exclusive.States[0], a.Demanded.String()
	}
	return nil, ""
}

// stateConflict reports an input for which two requirements demand states that exclude each other.
func (d *designer) stateConflict(a, b *spec.Behaviour) witness {
	for _, x := range a.Actions {
		i := slices.IndexFunc(b.Actions, func(y *spec.Action) bool { return demandsOtherStates(x, y) })
		if i < 0 {
			continue
		}
		both, fresh, recalled := d.together(a, b)
		w := d.witness(both, exact.And(applies(a), applies(b), fresh), d.space.computed || recalled)
		switch w.answer {
		case exact.Possible:
			input := d.space.show(w.values, slices.Concat(variablesOf(a.Conditions), variablesOf(b.Conditions)))
			message := fmt.Sprintf("%s demands that %s and %s that %s, for %s",
				a.Requirement, x.Demanded, b.Requirement, b.Actions[i].Demanded, input)
			remedy := "add a condition that keeps them apart"
			d.notices = append(d.notices, notice(conflictRule, a.Requirement, a.Position, message, remedy))
		case exact.Undecided:
			question := fmt.Sprintf("%s and %s conflict on %s", a.Requirement, b.Requirement, x.Demanded.State.Subject)
			d.undecided(a.Requirement, a.Position, question)
		}
		return w
	}
	return witness{answer: exact.Impossible}
}

// together holds where two requirements apply at once. Fresh is the part that speaks of their
// triggers, and recalls is set if that reads the cycle before.
func (d *designer) together(a, b *spec.Behaviour) (both *solver.Formula, fresh exact.Goal, recalls bool) {
	s := d.space
	both = solver.And(s.applies(a), s.applies(b))
	fresh, recalled := d.freshTriggers(a, b)
	if len(recalled) > 0 {
		isFresh := func(row []int) bool { return fresh.Holds(s.lookup(row, nil)) }
		both = solver.And(both, solver.Test(s.columnsOf(recalled), isFresh))
	}
	return both, fresh, len(recalled) > 0
}
