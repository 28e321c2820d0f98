package oracle

// @relation(TOR-VERDICT-1, scope=file)

import (
	"errors"
	"maps"
	"slices"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// A run is one generated case under way. Its moves are laid out before the first
// is made, so that requests with no script between them can be sent together.
type run struct {
	*Plan
	*ism.Case
	trial *language.Trial
	scene script.Scene
	// start is as much of the case's Start as there are bindings for.
	start spec.Assignment
	way
	// control is set for a run that leaves the stimulus out.
	control bool

	moves []func() error
	// requests has the request of each move, or no Op where it is decided later.
	requests []target.Request
	// stimulated is set once the set-up is done, and setRefused if the target would not
	// take the model's state.
	stimulated, setRefused bool

	// before and after hold the state around the stimulus. Where the set-up is
	// itself the stimulus, early holds it from before that.
	early, before, after readings
	// initial holds a model's outputs at 0 s.
	initial readings
	// given holds the arrays as the target last took them.
	given target.Values
	cycling
	runUp  runUp
	judged map[*script.Binding][]record.Check
	// thenError is the first error of a then, which must not hide a failed check.
	thenError error
}

// A reading is the reply to a get, or the refusal.
type reading struct {
	values target.Values
	err    error
}

// readings are by the name of their parameter.
type readings map[string]reading

func (rs readings) at(v *spec.Variable) target.Datum {
	if v.Role != spec.Data || v.PreviousOf != nil {
		return target.Datum{}
	}
	return rs[v.Parameter.Name].values.At(v)
}

func (p *Plan) newRun(t *language.Trial, c *ism.Case) *run {
	r := &run{Plan: p, Case: c, trial: t, start: p.bindableStart(c)}
	r.initial, r.early = readings{}, readings{}
	r.before, r.after = readings{}, readings{}
	r.refusals, r.given = readings{}, target.Values{}
	r.scene.Values = c.Values
	if len(r.start) > 0 {
		r.scene.Values = maps.Clone(r.start)
		maps.Copy(r.scene.Values, c.Values)
	}
	if c.Model.Service != nil {
		r.scene.Service, r.scene.In = c.Model.Service.Name, inputsOf(c)
	}
	if len(p.library.Bindings) > 0 || p.library.Operation(r.scene.Service) != nil {
		p.library.Stage(t, &r.scene)
	}
	return r
}

func (p *Plan) run(t *language.Trial, c *ism.Case) error {
	r := p.newRun(t, c)
	err := r.carryOut()
	for err != nil {
		next, another := r.anotherWay(err)
		if !another {
			break
		}
		err = t.StartOver()
		if err != nil {
			return err
		}
		r = p.newRun(t, c)
		r.way = next
		err = r.carryOut()
	}
	r.recordStart()
	if err != nil {
		return r.interrupted(err)
	}
	return r.judge()
}

// A way says how a run departs from the plain order of a set-up.
type way struct {
	// startsLate establishes the start after the bindings, which may need the state of
	// a reset, as when objects are created in one mode only.
	startsLate bool
	// leads reaches the model's state by lead-ins, where the target will not set it.
	leads bool
}

// anotherWay finds a way that is not yet tried, for a set-up that did not work.
func (r *run) anotherWay(err error) (next way, another bool) {
	next = r.way
	_, unsupported := errors.AsType[*target.Unsupported](err)
	switch {
	case r.stimulated || r.stepFailed || r.trial.Session.Err() != nil || r.trial.Record.Aside != "":
	case unsupported && r.setRefused && r.unpassable() == nil:
		next.leads = true
	case len(r.plainStart()) > 0 && len(r.library.Bindings) > 0:
		next.startsLate = true
	}
	return next, next != r.way
}

// carryOut makes every move of the case. After it, the session takes no request
// but a reset.
func (r *run) carryOut() error {
	s, err := r.sortOut()
	if err != nil {
		return err
	}
	if r.Model.Service != nil {
		r.layOutCall(s)
	} else {
		err = r.layOutOperation(s)
	}
	if err != nil {
		return err
	}
	// The reset that closes every case can go with the last requests.
	r.requests = append(r.requests, target.Request{Op: target.Reset})
	r.trial.SettingUp(true)
	for i, move := range r.moves {
		end := i
		for end < len(r.requests) && r.requests[end].Op != "" {
			end++
		}
		if end > i+1 {
			r.trial.Session.SendAhead(r.requests[i:end]...)
		}
		err := move()
		if err != nil {
			return err
		}
	}
	return nil
}

// An adder is run.add or run.stimulate.
type adder func(target.Request, func() error)

func (r *run) add(request target.Request, move func() error) {
	if r.Model.Service == nil {
		request = target.Request{} // each move depends on how the target took the last
	}
	r.requests = append(r.requests, request)
	r.moves = append(r.moves, move)
}

// stimulate is add for a move that is past the set-up.
func (r *run) stimulate(request target.Request, move func() error) {
	r.add(request, func() error {
		r.stimulated = true
		r.trial.SettingUp(false)
		return move()
	})
}

// layOutCall orders the moves: the starting state, over which the bindings so have
// the last word; the bindings as declared; the plain set; a look at whether it all
// took; the call; and the reading of results.
func (r *run) layOutCall(s setup) {
	if !r.startsLate {
		r.layOutMove(r.plainStart())
	}
	r.undoPhrases()
	plain := r.bind(s.variables, r.Planned, r.add)
	if r.startsLate {
		r.layOutMove(r.plainStart())
	}
	if r.leads {
		r.add(target.Request{}, func() error { return r.reach(plain) })
	} else {
		r.set(plain)
	}
	r.confirmAll(s)
	r.readBack(s.state, r.Planned, r.before)
	r.readBefore(r.before)
	r.confirmStart()
	if !r.control {
		for _, b := range s.events {
			r.perform(b, r.stimulate)
		}
		r.call()
		r.readResults()
	}
	r.askThens()
}

func (r *run) call() {
	request := target.Request{Op: target.Call, Service: r.scene.Service, Values: r.scene.In}
	if r.library.Operation(request.Service) != nil {
		request.Op = ""
	}
	r.stimulate(request, func() (err error) {
		r.scene.Out, err = r.trial.Call(request.Service, request.Values)
		r.scene.Calls = r.trial.Called
		return err
	})
}

// read lays out one get, unless the readings already have a place for it.
func (r *run) read(into readings, v *spec.Variable, add adder) {
	name := v.Parameter.Name
	_, planned := into[name]
	if planned {
		return
	}
	into[name] = reading{}
	add(target.Request{Op: target.Get, Names: []string{name}}, func() (err error) {
		into[name], err = r.look(name)
		return err
	})
}

// look reads a parameter, from the reply to the last step if that has it. A target
// that cannot give the value leaves a check unknown, not the case undone.
func (r *run) look(name string) (reading, error) {
	if !r.out[name].Null() {
		return reading{values: r.out}, r.trial.Observe(name)
	}
	values, err := r.trial.Get(name)
	if declined(err) {
		return reading{values, err}, nil
	}
	return reading{values, err}, err
}

// declined reports whether the target would not serve a request, and is still sound.
func declined(err error) bool {
	_, refused := errors.AsType[*target.Refused](err)
	return refused || language.Inconclusive(err)
}

// readBefore gets what the actions set, what their expressions need and the model
// lacks, and the starting state.
func (r *run) readBefore(into readings) {
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			if a.Target == nil {
				continue
			}
			for _, v := range a.Operands() {
				if changeable(v) && !r.Values[v].Known() {
					r.read(into, v, r.add)
				}
			}
			if changeable(a.Target) && !a.Target.IsOutput() {
				r.read(into, a.Target, r.add)
			}
		}
	}
	for _, v := range byName(r.start) {
		if v.Role == spec.Data && r.trial.Units.OfSignal(v.Parameter.Name) == nil {
			r.read(into, v, r.add)
		}
	}
}

// resultVariables lists the state that must be read after the stimulus.
func (r *run) resultVariables() []*spec.Variable {
	var variables []*spec.Variable
	for _, b := range r.Applies {
		variables = append(variables, variablesOf(lasting(r.Case, b))...)
	}
	variables = slices.DeleteFunc(variables, func(v *spec.Variable) bool { return !changeable(v) })
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			if a.Target != nil && !a.Target.IsOutput() {
				variables = append(variables, a.Target)
			}
		}
	}
	return variables
}

// @implements TOR-VERDICT-3
func (r *run) readResults() {
	for _, v := range r.resultVariables() {
		r.read(r.after, v, r.stimulate)
	}
}

func (r *run) then(text string) *script.Binding { return r.needs[phrase{script.Then, text}].binding }

// thensOfActions lists the bindings that check the actions' phrases.
func (r *run) thensOfActions() []*script.Binding {
	var thens []*script.Binding
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			if a.Target == nil && !a.Timed() && r.then(a.Text) != nil && !slices.Contains(thens, r.then(a.Text)) {
				thens = append(thens, r.then(a.Text))
			}
		}
	}
	return thens
}

// thens lists the bindings that check objects under While, and then the actions.
func (r *run) thens() []*script.Binding {
	var all, thens []*script.Binding
	for _, b := range r.Applies {
		for _, v := range variablesOf(lasting(r.Case, b)) {
			if isObject(v) && !r.control {
				all = append(all, r.then(r.lastingPhrase(v, r.Values)))
			}
		}
	}
	for _, b := range append(all, r.thensOfActions()...) {
		if b != nil && !slices.Contains(thens, b) {
			thens = append(thens, b)
		}
	}
	return thens
}

// askThens comes after every get, since a then may disturb the state.
//
// @implements TOR-VERDICT-9
func (r *run) askThens() {
	for _, b := range r.thens() {
		r.stimulate(target.Request{}, func() error {
			checks, err := r.library.Judge(r.trial, b)
			if r.judged == nil {
				r.judged = map[*script.Binding][]record.Check{}
			}
			r.judged[b] = checks
			if r.thenError == nil {
				r.thenError = err
			}
			if r.trial.Session.Err() != nil {
				return err
			}
			return nil
		})
	}
}
