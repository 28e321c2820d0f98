package ism

import (
	"slices"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// Transition gives the declared state that the case's event enters, and the one in which the entity is until
// then. Both are nil if it enters none. Values has the former.
func (c *Case) Transition() (left, entered *spec.Variable) {
	for v, value := range c.Values {
		if v.Entering != nil && value == expr.Bool(true) {
			entered = v.Enters()
		}
	}
	switch {
	case entered == nil:
		return nil, nil
	case c.left != nil:
		return c.left, entered
	}
	return otherStates(entered)[0], entered
}

func otherStates(state *spec.Variable) []*spec.Variable {
	return without(state.Exclusive.States, []*spec.Variable{state})
}

// coverTransitions has a requirement's event enter its state from each other one. Software that takes one
// of these for the new state misses that change alone.
func (d *designer) coverTransitions(b *spec.Behaviour, region []*Case) {
	c := region[0]
	_, entered := c.Transition()
	isEvent := func(v *spec.Variable) bool { return v.Enters() == entered }
	if entered == nil || !slices.ContainsFunc(variablesOf(b.Conditions), isEvent) {
		return
	}
	start := changingStart(b, c, d.startsTried(b))
	if start != nil {
		c = altered(c, c.Values, start)
	}
	for i, left := range otherStates(entered) {
		if i == 0 && start == nil {
			continue
		}
		draft := *c
		draft.ID = draftMark + c.ID + " from " + left.Name
		draft.left = left
		d.addVariant(&draft, c.Before, c.Applies, "the change from "+left.State+" to "+entered.State)
	}
}
