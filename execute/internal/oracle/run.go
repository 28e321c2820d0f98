package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/internal/spec"
	"github.com/dossier/dossier/ism"
)

// A run is one generated case under way. Its moves are laid out before the first
// is made, so that requests with no script between them can be sent together.
type run struct {
	*Plan
	*ism.Case
	trial *language.Trial
	scene script.Scene

	moves []func() error
	// requests has the request of each move, or no Op where a script decides.
	requests []target.Request

	// before and after hold what get gave, by name, around the stimulus.
	before, after map[string]reading
	judged        map[*script.Binding][]record.Check
	// stumble is the first error of a then, which must not hide a failed check.
	stumble error
}

// A reading is the reply to a get, or the refusal.
type reading struct {
	values target.Values
	err    error
}

func (p *Plan) run(t *language.Trial, c *ism.Case) error {
	r := &run{Plan: p, Case: c, trial: t, scene: script.Scene{Values: c.Values}}
	if err := r.layOut(); err != nil {
		return err
	}
	if len(p.library.Bindings) > 0 || p.library.Operation(r.scene.Service) != nil {
		p.library.Stage(t, &r.scene)
	}
	// The reset that closes every case can go with the last requests.
	r.requests = append(r.requests, target.Request{Op: target.Reset})
	t.SettingUp(true)
	for i, move := range r.moves {
		end := i
		for end < len(r.requests) && r.requests[end].Op != "" {
			end++
		}
		if end > i+1 {
			t.Session.SendAhead(r.requests[i:end]...)
		}
		if err := move(); err != nil {
			return err
		}
	}
	return r.judge()
}

func (r *run) add(request target.Request, move func() error) {
	r.requests, r.moves = append(r.requests, request), append(r.moves, move)
}

// stimulate is add for a move that is past the set-up.
func (r *run) stimulate(request target.Request, move func() error) {
	r.add(request, func() error {
		r.trial.SettingUp(false)
		return move()
	})
}

// layOut orders the moves: bindings as declared, the plain set, a look at
// whether it all took, the stimulus, and the reading of results.
func (r *run) layOut() error {
	var variables, state []*spec.Variable
	var events, holds []*script.Binding
	var unbound []string
	for _, parameter := range r.Model.Parameters {
		v := parameter.Variable
		if !r.Values[v].Known() || v.Fixed.Known() && !v.IsInput() {
			continue
		}
		if variables = append(variables, v); v.Role == spec.Data && !v.IsInput() {
			state = append(state, v)
		}
		if wanted, ok := establishing(v, r.Values[v]); ok {
			switch b := r.needs[wanted].binding; {
			case b == nil:
				unbound = append(unbound, fmt.Sprintf("%s(%q)", wanted.binder, wanted.text))
			case v.Role == spec.Event:
				events = append(events, b)
			case b.Holds != nil:
				holds = append(holds, b.Holds)
			}
		}
	}
	if len(unbound) > 0 {
		return language.Unknown("no script binds " + strings.Join(unbound, ", "))
	}
	edges, start, err := r.prime()
	if err != nil {
		return err
	}
	r.prepareInputs()

	// With no call, event or edge, the state itself is the stimulus, and the
	// target may act on it at once.
	spontaneous := r.Model.Service == nil && len(events) == 0 && len(edges) == 0
	plain := r.bind(variables, start, r.add)
	if spontaneous {
		r.readOperands()
		r.displace()
		state = slices.DeleteFunc(state, func(v *spec.Variable) bool { return sets(r.Case, v) })
	}
	r.set(plain, r.add)
	if !spontaneous {
		r.displace()
	}
	for _, b := range holds {
		r.add(target.Request{}, func() error { return r.confirm(b) })
	}
	r.readBack(state, start)
	if !spontaneous {
		r.readOperands()
	}

	r.set(r.bind(edges, r.Values, r.stimulate), r.stimulate)
	slices.SortFunc(events, func(a, b *script.Binding) int { return cmp.Compare(a.Order, b.Order) })
	for _, b := range events {
		r.stimulate(target.Request{}, func() error {
			_, err := r.library.Perform(r.trial, b)
			return err
		})
	}
	r.call()
	r.readResults()
	return nil
}

// prime finds the state from which the comparisons after "When" become true. It
// returns the variables that then change, and the case's values before they do.
func (r *run) prime() (edges []*spec.Variable, start spec.Assignment, err error) {
	var rising []*spec.Condition
	for _, b := range r.Applies {
		for _, c := range b.Numbered() {
			if c.Clause == spec.When && c.Subject.Role == spec.Data && c.Holds(r.Values.Lookup) {
				rising = append(rising, c)
			}
		}
	}
	if len(rising) == 0 {
		return nil, r.Values, nil
	}
	start = maps.Clone(r.Values)
	holds := func(c *spec.Condition) bool { return c.Holds(start.Lookup) }
	for _, parameter := range r.Model.Parameters {
		v := parameter.Variable
		own := slices.DeleteFunc(slices.Clone(rising), func(c *spec.Condition) bool { return c.Subject != v })
		if len(own) == 0 || v.Fixed.Known() || v.IsInput() {
			continue
		}
		edges = append(edges, v)
		for _, candidate := range parameter.Values {
			if !candidate.Invalid && slices.ContainsFunc(own, holds) {
				start[v] = candidate.Value
			}
		}
	}
	if i := slices.IndexFunc(rising, holds); i >= 0 {
		return nil, nil, language.Unknown(fmt.Sprintf("no test value makes %q false first, so it cannot be made to become true", rising[i].Text))
	}
	return edges, start, nil
}

func (r *run) prepareInputs() {
	if r.Model.Service == nil {
		return
	}
	r.scene.Service, r.scene.In = r.Model.Service.Name, target.Values{}
	for _, parameter := range r.Model.Service.Parameters {
		for _, v := range parameter.Variables {
			if value := cmp.Or(r.Values[v], v.Fixed, v.Default); parameter.In && value.Known() {
				r.scene.In.Put(v, target.Datum{Value: value})
			}
		}
	}
}

// An adder is run.add or run.stimulate.
type adder func(target.Request, func() error)

// bind lays out the givens of the variables, and returns the state that is left
// for a plain set.
func (r *run) bind(variables []*spec.Variable, values spec.Assignment, add adder) target.Values {
	var givens []given
	plain, bound := target.Values{}, target.Values{}
	for _, v := range variables {
		switch g, ok := r.parameters[v]; {
		case ok:
			if !v.IsInput() {
				bound.Put(v, target.Datum{Value: values[v]})
			}
			if !slices.Contains(givens, g) {
				givens = append(givens, g)
			}
		case v.Role == spec.Object || v.Role == spec.Collection:
			givens = append(givens, given{binding: r.needs[phrase{script.Given, v.Phrase(values[v])}].binding})
		case v.Role == spec.Data && !v.IsInput():
			plain.Put(v, target.Datum{Value: values[v]})
		}
	}
	slices.SortStableFunc(givens, func(a, b given) int { return cmp.Compare(a.binding.Order, b.binding.Order) })
	for _, g := range givens {
		add(target.Request{}, func() (err error) {
			switch {
			case g.variable == nil:
				_, err = r.library.Perform(r.trial, g.binding)
			case g.variable.IsInput():
				var sent target.Datum
				if sent, err = r.library.Perform(r.trial, g.binding, r.scene.In.At(g.variable)); !sent.Null() {
					r.scene.In.Put(g.variable, sent)
				}
			default:
				_, err = r.library.Perform(r.trial, g.binding, bound.At(g.variable))
			}
			return err
		})
	}
	return plain
}

func (r *run) set(values target.Values, add adder) {
	if len(values) > 0 {
		add(target.Request{Op: target.Set, Values: values}, func() error { return r.trial.Set(values) })
	}
}

// confirm asks a given's own test whether its phrase holds after the set-up.
func (r *run) confirm(holds *script.Binding) error {
	checks, err := r.library.Judge(r.trial, holds)
	if c, ok := first(checks, record.Failed); ok && err == nil {
		return fmt.Errorf("the set-up did not take: %s: expected %s, got %s", c.Subject, c.Expected, c.Actual)
	}
	if c, ok := first(checks, record.Unknown); ok && err == nil {
		return language.Unknown("the set-up cannot be confirmed: " + c.Subject + ": " + c.Actual)
	}
	return err
}

// readBack checks the state where the target lets it be read. Each parameter
// has a get of its own, lest one that cannot be read hide the others.
func (r *run) readBack(state []*spec.Variable, values spec.Assignment) {
	for i, v := range state {
		if slices.ContainsFunc(state[:i], func(w *spec.Variable) bool { return w.Parameter == v.Parameter }) {
			continue
		}
		name := v.Parameter.Name
		r.add(target.Request{Op: target.Get, Names: []string{name}}, func() error {
			got, err := r.trial.Session.Get(name)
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
				want, actual := values[w], got.At(w)
				alien := w.Type.Kind == spec.Enumeration && !w.Type.Contains(want) && !w.Type.Contains(actual.Value)
				if !actual.Null() && !alien && !w.Type.Accepts(want, actual.Value) {
					return fmt.Errorf("the set-up did not take: %s should be %s, but is %s", w.Name, target.Datum{Value: want}, actual)
				}
			}
			return r.trial.Session.Err()
		})
	}
}

// read lays out one get, unless the readings already have a place for it. A
// target that cannot give the value leaves a check unknown, not the case undone.
func (r *run) read(readings *map[string]reading, v *spec.Variable, add adder) {
	name := v.Parameter.Name
	if _, planned := (*readings)[name]; planned {
		return
	}
	if *readings == nil {
		*readings = map[string]reading{}
	}
	(*readings)[name] = reading{}
	add(target.Request{Op: target.Get, Names: []string{name}}, func() error {
		values, err := r.trial.Get(name)
		(*readings)[name] = reading{values, err}
		if _, refused := errors.AsType[*target.Refused](err); refused || language.Inconclusive(err) {
			return nil
		}
		return err
	})
}

// readOperands gets what the actions' expressions need and the case lacks.
func (r *run) readOperands() {
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			if a.Target == nil || a.Timed() {
				continue
			}
			for _, v := range a.Value.Variables() {
				if !r.Values[v].Known() && !v.Fixed.Known() && !v.IsInput() {
					r.read(&r.before, v, r.add)
				}
			}
		}
	}
}

func (r *run) call() {
	if r.Model.Service == nil {
		return
	}
	request := target.Request{Op: target.Call, Service: r.scene.Service, Values: r.scene.In}
	if r.library.Operation(request.Service) != nil {
		request.Op = ""
	}
	r.stimulate(request, func() (err error) {
		r.scene.Out, err = r.trial.Call(request.Service, request.Values)
		return err
	})
}

// readResults puts every get before the first then, which may disturb the state.
func (r *run) readResults() {
	var thens []*script.Binding
	then := func(text string) {
		if b := r.needs[phrase{script.Then, text}].binding; b != nil && !slices.Contains(thens, b) {
			thens = append(thens, b)
		}
	}
	for _, b := range r.Applies {
		for _, c := range lasting(r.Case, b) {
			for _, v := range c.Variables() {
				if v.Role == spec.Object || v.Role == spec.Collection {
					then(v.Phrase(r.Values[v]))
				} else if changeable(v) {
					r.read(&r.after, v, r.stimulate)
				}
			}
		}
	}
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			switch {
			case a.Timed():
			case a.Target == nil:
				then(a.Text)
			case !a.Target.IsOutput():
				r.read(&r.after, a.Target, r.stimulate)
			}
		}
	}
	for _, b := range thens {
		r.stimulate(target.Request{}, func() error {
			checks, err := r.library.Judge(r.trial, b)
			if r.judged == nil {
				r.judged = map[*script.Binding][]record.Check{}
			}
			if r.judged[b] = checks; r.stumble == nil {
				r.stumble = err
			}
			if r.trial.Session.Err() != nil {
				return err
			}
			return nil
		})
	}
}

// changeable reports whether a variable is state that a case could disturb.
func changeable(v *spec.Variable) bool {
	return v.Role == spec.Data && !v.IsInput() && !v.Fixed.Known()
}
