package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// A setup sorts what a case must establish by the means that do it.
type setup struct {
	// variables are the model's parameters that have a value, and the starts that
	// have a binding. State is those of the former that can be read back.
	variables, state []*spec.Variable
	// events raise those that happen, and holds confirm the objects.
	events, holds []*script.Binding
	rivals        []rival
}

func (r *run) sortOut() (s setup, err error) {
	var unbound []string
	for _, parameter := range r.Model.Parameters {
		v := parameter.Variable
		if !r.Values[v].Known() || v.Fixed.Known() && !v.IsInput() || v.PreviousOf != nil || behindNull(r.Case, v) {
			continue
		}
		s.variables = append(s.variables, v)
		if changeable(v) {
			s.state = append(s.state, v)
		}
	}
	for _, v := range byName(r.start) {
		if r.bound(v) || isObject(v) {
			s.variables = append(s.variables, v)
		}
	}
	for _, v := range s.variables {
		value := r.Planned(v)
		v = establishedFor(r.Case, v)
		wanted, ok := establishing(v, value)
		if !ok {
			continue
		}
		b := r.library.Phrase(wanted.binder, wanted.text)
		switch {
		case b == nil:
			unbound = append(unbound, fmt.Sprintf("%s(%q)", wanted.binder, wanted.text))
		case v.Role == spec.Event:
			s.events = append(s.events, b)
		case b.Holds != nil:
			s.holds = append(s.holds, b.Holds)
		case v.Exclusive != nil:
			s.rivals = append(s.rivals, r.rivalsOf(v)...)
		}
	}
	if len(unbound) > 0 {
		return s, language.Unknown("no script binds " + strings.Join(unbound, ", "))
	}
	slices.SortFunc(s.events, func(a, b *script.Binding) int { return cmp.Compare(a.Order, b.Order) })
	return s, nil
}

// inputsOf gives what a case's service is called with.
func inputsOf(c *ism.Case) target.Values {
	in := target.Values{}
	for _, parameter := range c.Model.Service.Parameters {
		for _, v := range parameter.Variables {
			value := cmp.Or(c.Values[v], v.Fixed, v.Default)
			if parameter.In && value.Known() {
				in.Put(v, target.Datum{Value: value})
			}
		}
	}
	for _, pointer := range nullsIn(c) {
		in[pointer.Name] = target.Datum{}
	}
	return in
}

// undoPhrases lays out the bindings that make the actions' phrases false beforehand.
func (r *run) undoPhrases() {
	for _, b := range r.thensOfActions() {
		if b.Before != nil {
			r.perform(b.Before, r.add)
		}
	}
}

func (r *run) perform(b *script.Binding, add adder) {
	add(target.Request{}, func() error {
		r.out = nil
		_, err := r.library.Perform(r.trial, b)
		return err
	})
}

// bind lays out the givens of the variables, and returns the state that is left
// for a plain set.
func (r *run) bind(variables []*spec.Variable, values spec.Lookup, add adder) spec.Assignment {
	var givens []given
	plain, bound := spec.Assignment{}, target.Values{}
	for _, v := range variables {
		g, ok := r.parameters[v]
		switch {
		case ok:
			if !v.IsInput() {
				bound.Put(v, target.Datum{Value: values(v)})
			}
			if !slices.Contains(givens, g) {
				givens = append(givens, g)
			}
		case isOtherState(v, values(v)):
		case v.Exclusive != nil:
			givens = append(givens, given{binding: stateBinding(r.library, establishedFor(r.Case, v))})
		case isObject(v):
			givens = append(givens, given{binding: r.library.Phrase(script.Given, v.Phrase(values(v)))})
		case v.Role == spec.Data && !v.IsInput():
			plain[v] = values(v)
		}
	}
	slices.SortStableFunc(givens, func(a, b given) int { return cmp.Compare(a.binding.Order, b.binding.Order) })
	for _, g := range givens {
		add(target.Request{}, func() (err error) {
			r.out = nil
			switch {
			case g.variable == nil:
				_, err = r.library.Perform(r.trial, g.binding)
			case g.variable.IsInput():
				var sent target.Datum
				sent, err = r.library.Perform(r.trial, g.binding, r.scene.In.At(g.variable))
				if !sent.Null() {
					r.scene.In.Put(g.variable, sent)
				}
			default:
				_, err = r.library.Perform(r.trial, g.binding, r.whole(bound).At(g.variable))
			}
			return err
		})
	}
	return plain
}

func (r *run) set(state spec.Assignment) {
	if len(state) == 0 {
		return
	}
	values := onTheWire(state)
	request := target.Request{Op: target.Set, Values: values}
	if len(r.gaps(values)) > 0 {
		request = target.Request{} // the rest depends on what the target has by then
	}
	r.add(request, func() error {
		err := r.setWhole(values)
		r.setRefused = err != nil
		return err
	})
}

// reach is set for a target that has refused one. Nothing is then taken on trust.
func (r *run) reach(state spec.Assignment) error {
	err := r.moveTo(state)
	if err != nil {
		return err
	}
	for _, v := range byName(state) {
		actual := r.peek(v)
		if !v.Type.Accepts(state[v], actual) && (actual.Known() || !r.maySet(v, state[v])) {
			return cmp.Or(r.trial.Session.Err(), error(language.Unknown(r.unreached(v, state[v]))))
		}
	}
	return nil
}

func (r *run) unreached(v *spec.Variable, value expr.Value) string {
	why := "the target does not let " + v.Name + " be set"
	refusal := r.refusals[v.Parameter.Name]
	if refusal.err != nil {
		why = refusal.err.Error()
	}
	return fmt.Sprintf("%s, and no requirement led to %s = %s; %s", why, v.Name, v.Show(value), r.howToMove(v))
}

func notTaken(v *spec.Variable, want expr.Value, actual target.Datum) error {
	return fmt.Errorf("the set-up did not take: %s should be %s, but is %s", v.Name, show(want), actual)
}

func onTheWire(state spec.Assignment) target.Values {
	values := target.Values{}
	for v, value := range state {
		values.Put(v, target.Datum{Value: value})
	}
	return values
}

func (r *run) confirmAll(s setup) {
	for _, b := range s.holds {
		r.add(target.Request{}, func() error { return r.confirm(b) })
	}
	for _, other := range s.rivals {
		r.add(target.Request{}, func() error { return r.refute(other) })
	}
}

// confirm asks a given's own test whether its phrase holds after the set-up.
func (r *run) confirm(holds *script.Binding) error {
	checks, err := r.library.Judge(r.trial, holds)
	c, ok := first(checks, record.Failed)
	if ok && err == nil {
		return fmt.Errorf("the set-up did not take: %s: expected %s, got %s", c.Subject, c.Expected, c.Actual)
	}
	c, ok = first(checks, record.Unknown)
	if ok && err == nil {
		return language.Unknown("the set-up cannot be confirmed: " + c.Subject + ": " + c.Actual)
	}
	return err
}

// readBack checks the state where the target lets it be read. Each parameter
// has a get of its own, lest one that cannot be read hide the others.
func (r *run) readBack(state []*spec.Variable, values spec.Lookup, into readings) {
	for i, v := range state {
		if slices.ContainsFunc(state[:i], func(w *spec.Variable) bool { return w.Parameter == v.Parameter }) {
			continue
		}
		name := v.Parameter.Name
		// What a unit does not reach it may establish, but no check may rest on it.
		kept := into != nil && r.trial.Units.OfSignal(name) == nil
		if kept {
			into[name] = reading{}
		}
		r.add(target.Request{Op: target.Get, Names: []string{name}}, func() error {
			got, err := r.trial.Session.Get(name)
			if kept {
				into[name] = reading{got, err}
			}
			outcome := language.Outcome(got, err)
			if got[name].Null() && r.trial.Session.Err() == nil {
				outcome += " (no value, so it is taken on trust)"
			}
			r.trial.Note("read back " + name + outcome)
			for _, w := range state[i:] {
				if w.Parameter != v.Parameter {
					continue
				}
				// A target has its own way to show a literal that its type lacks.
				want, actual := values(w), got.At(w)
				alien := w.Type.Kind == expr.Enumeration && !w.Type.Contains(want) && !w.Type.Contains(actual.Value)
				if !actual.Null() && !alien && !w.Type.Accepts(want, actual.Value) {
					return notTaken(w, want, actual)
				}
			}
			return r.trial.Session.Err()
		})
	}
}
