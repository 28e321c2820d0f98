package template

import (
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// eventPhrase gives the variable of an event, which is tied to the declared state that it enters.
func (r *reading) eventPhrase(w words) (*spec.Variable, error) {
	state, err := r.enteredState(w)
	if err != nil {
		return nil, err
	}
	event := r.phrase(spec.Variable{Role: spec.Event, Type: truthType, Name: w.String()})
	if state == nil || event.Entering != nil {
		return event, nil
	}
	set := state.Exclusive
	isTrue := func(v *spec.Variable) []*spec.Condition {
		return []*spec.Condition{{
			Text: v.Name, Clause: spec.If, Position: set.Position,
			Subject: v, Relation: spec.Equal, Operands: []spec.Operand{{Value: expr.Bool(true)}},
		}}
	}
	event.Entering = &spec.Constraint{
		Requirement: set.Requirement, If: isTrue(event), Then: isTrue(state), Position: set.Position,
	}
	return event, nil
}

// enteredState reads "the door is open" and "the door becomes open". It gives nil unless a declared state is named.
func (r *reading) enteredState(w words) (*spec.Variable, error) {
	subject, v, predicate := cutAtVerb(w)
	e := r.spec.Entity(subject.String())
	if v == nil || e == nil || v.means != "" || !v.moment && v.wording != "is" && v.wording != "are" {
		return nil, nil
	}
	predicate, denied := predicate.cutPrefix("not")
	state := stateNamed(e, predicate)
	switch {
	case state == nil || denied == v.negated:
		return state, nil
	case state.Opposite() != nil:
		return state.Opposite(), nil
	}
	r.defined = true
	const remedy = `write "While" in place of "When", or a requirement for each state that it can enter`
	return nil, r.errorf(w, remedy, "the event %q does not say which state the %s enters", w, e.Name)
}
