package oracle

import (
	"maps"
	"slices"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// bindableStart gives a case's starting state, or nothing if a data interaction ties
// it to an object that no script can establish. No previous(P) is part of it.
func (p *Plan) bindableStart(c *ism.Case) spec.Assignment {
	for v, value := range c.Start {
		if isObject(v) && !isOtherState(v, value) && p.library.Phrase(script.Given, v.Phrase(value)) == nil {
			return nil
		}
	}
	start := maps.Clone(c.Start)
	maps.DeleteFunc(start, func(v *spec.Variable, _ expr.Value) bool { return v.PreviousOf != nil })
	return start
}

// plainStart is the part of the starting state that no binding establishes.
func (r *run) plainStart() spec.Assignment {
	plain := spec.Assignment{}
	for v, value := range r.start {
		if v.Role == spec.Data && !r.bound(v) {
			plain[v] = value
		}
	}
	return plain
}

func (r *run) layOutMove(state spec.Assignment) {
	if len(state) > 0 {
		r.add(target.Request{}, func() error { return r.moveTo(state) })
	}
}

// moveTo brings state as near to some values as the target allows: by a set, or
// else by what other requirements do. What it achieved is read afterwards.
func (r *run) moveTo(state spec.Assignment) error {
	left, err := r.trySet(state)
	if err != nil || len(left) == 0 || r.restsOnBindings() {
		return err
	}
	for _, v := range left {
		err := r.leadTo(v, state[v], 0)
		if err != nil {
			return err
		}
	}
	if len(r.borrowed) > 0 {
		err := r.deliver(r.borrowed, nil)
		if err != nil {
			return err
		}
	}
	others := spec.Assignment{}
	for v, value := range state {
		if !slices.Contains(left, v) {
			others[v] = value
		}
	}
	_, err = r.trySet(others)
	return err
}

// restsOnBindings reports whether scripts establish some of the case's state. They
// may count on a target that has just been reset.
func (r *run) restsOnBindings() bool {
	return slices.ContainsFunc(byName(r.scene.Values), func(v *spec.Variable) bool {
		return isObject(v) || r.bound(v) && !v.IsInput()
	})
}

// trySet sets what the target lets it, and lists the variables that are not seen to
// have their values afterwards.
func (r *run) trySet(state spec.Assignment) (left []*spec.Variable, err error) {
	if len(state) == 0 {
		return nil, nil
	}
	r.notePending(state)
	values := onTheWire(state)
	err = r.setValues(values)
	if declined(err) && len(values) > 1 {
		for _, name := range values.Names() {
			err = r.setValues(target.Values{name: values[name]})
			if !declined(err) && err != nil {
				break
			}
		}
	}
	if !declined(err) && err != nil {
		return nil, err
	}
	for _, v := range byName(state) {
		if !v.Type.Accepts(state[v], r.peek(v)) {
			left = append(left, v)
		}
	}
	return left, r.trial.Session.Err()
}

func (r *run) setValues(values target.Values) error {
	err := r.setWhole(values)
	if err == nil {
		r.settable = append(r.settable, values.Names()...)
	} else if len(values) == 1 {
		r.refusals[values.Names()[0]] = reading{values, err}
	}
	return err
}

// peek reads a variable to steer the set-up, and leaves no line in the record.
func (r *run) peek(v *spec.Variable) expr.Value {
	values, _ := r.trial.Session.Get(v.Parameter.Name)
	if values.At(v).Null() {
		return r.out.At(v).Value
	}
	// The target's own word is newer than its last step.
	if r.out != nil {
		r.out.Put(v, values.At(v))
	}
	return values.At(v).Value
}

// confirmStart gives up a starting state that, as far as it could be established,
// breaks a data interaction.
func (r *run) confirmStart() {
	tied := slices.DeleteFunc(byName(r.start), func(v *spec.Variable) bool { return len(r.interactions[v]) == 0 })
	if len(tied) == 0 {
		return
	}
	r.add(target.Request{}, func() error {
		for _, v := range tied {
			broken := r.brokenBy(v, r.stateBefore)
			if broken != nil {
				return language.Unknown("what could be established breaks the data interaction " + broken.Requirement)
			}
		}
		return nil
	})
}

// brokenBy finds a data interaction of a variable that some values are known to break.
func (p *Plan) brokenBy(v *spec.Variable, values spec.Lookup) *spec.Constraint {
	unknown := func(w *spec.Variable) bool { return !values(w).Known() }
	for _, c := range p.interactions[v] {
		if !slices.ContainsFunc(variablesOf(c.Numbered()), unknown) && !c.Holds(values) {
			return c
		}
	}
	return nil
}

// recordStart corrects the record where the target did not start as planned.
func (r *run) recordStart() {
	if len(r.Start) == 0 || !r.stimulated {
		return
	}
	inputs := slices.Clone(r.trial.Record.Inputs)
	starts := inputs[len(inputs)-len(r.Start):]
	for i, v := range byName(r.Start) {
		actual := r.start[v]
		if v.Role == spec.Data {
			actual = r.startingValue(v)
		}
		switch {
		case !actual.Known():
			starts[i].Value = "not known, in place of " + starts[i].Value
		case !v.Type.Accepts(r.Start[v], actual):
			starts[i].Value = v.Show(actual) + ", in place of " + starts[i].Value
		}
	}
	r.trial.Record.Inputs = inputs
}

func (r *run) startingValue(v *spec.Variable) expr.Value {
	early := r.early.at(v).Value
	if r.driven(v) && v.Type.Accepts(r.Start[v], early) {
		return early
	}
	return r.valueBefore(v)
}

// objectRestingOnStart is asked when a case has failed from another starting state.
// It looks for an object whose bindings change that state, and that no holds
// confirms: the start may have made its phrase false. It restarts the target.
func (r *run) objectRestingOnStart() (object, state *spec.Variable, err error) {
	for _, object := range byName(r.Values) {
		if !isObject(object) || isOtherState(object, r.Values[object]) {
			continue
		}
		established := r.library.Phrase(script.Given, establishedFor(r.Case, object).Phrase(r.Values[object]))
		if established.Holds != nil {
			continue
		}
		for _, value := range phraseValues(object) {
			state, err = r.changedBy(r.library.Phrase(script.Given, object.Phrase(value)))
			if state != nil || err != nil {
				return object, state, err
			}
		}
	}
	return nil, nil, nil
}

// changedBy finds a variable of the starting state that a binding changes in a
// target that has just been reset.
func (r *run) changedBy(b *script.Binding) (changed *spec.Variable, err error) {
	if b == nil {
		return nil, nil
	}
	err = r.trial.Apart(func() {
		fresh := r.newRun(r.trial, r.Case)
		rest := spec.Assignment{}
		for _, v := range byName(r.start) {
			if v.Role == spec.Data {
				rest[v] = fresh.peek(v)
			}
		}
		_, _ = r.library.Perform(r.trial, b) // one that fails halfway tells as much
		for _, v := range byName(rest) {
			if fresh.peek(v) != rest[v] {
				changed = v
			}
		}
	})
	return changed, err
}

func anyHas(checks []record.Check, verdict record.Verdict) bool {
	_, found := first(checks, verdict)
	return found
}
