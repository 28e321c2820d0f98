package oracle

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

const ownTrigger = "a cyclic target must change an output by itself for that to be a trigger; drive it with a testlet"

// An opening sorts what the set-up of an operational case establishes.
type opening struct {
	// inputs are those that conditions speak of, and optional those of the start.
	inputs, optional spec.Assignment
	// outputs are set where the target lets them be. Required are those that conditions speak of.
	outputs, required spec.Assignment
}

func (r *run) sortOpening(first spec.Assignment) opening {
	var o opening
	o.inputs, o.optional = spec.Assignment{}, spec.Assignment{}
	o.outputs, o.required = spec.Assignment{}, spec.Assignment{}
	inputs := r.inputsIn(r.Case)
	maps.Copy(inputs, r.runUp.inputs[twoBefore])
	for v, value := range overlaid(inputs, first) {
		switch {
		case r.bound(v):
		case r.Values[v].Known():
			o.inputs[v] = value
		default:
			o.optional[v] = value
		}
	}
	maps.Copy(o.inputs, r.upstream())
	for v, value := range first {
		if !changeable(v) || !r.driven(v) || r.bound(v) {
			continue
		}
		o.outputs[v] = value
		if r.Values[v].Known() {
			o.required[v] = value
		}
	}
	return o
}

// layOutOperation orders the moves of a case that calls no service. Its stimulus is
// an event, a comparison that becomes true, or else the state itself. The target
// may answer at once, or in its next cycle.
func (r *run) layOutOperation(s setup) error {
	conditions := rising(r.Case, r.Applies)
	if len(conditions) > 0 && len(r.Before) == 0 {
		why := "no test value makes %q false first, so it cannot be made to become true"
		return language.Unknown(fmt.Sprintf(why, conditions[0].Text))
	}
	r.planRunUp()
	first := r.valuesIn(twoBefore)
	o := r.sortOpening(first)
	spontaneous := len(s.events) == 0 && len(r.Before) == 0 && !r.hasRunUp()

	if spontaneous && !r.control && r.trial.Session.OwnTime() && !r.startsElsewhere() {
		r.layOutInitialisation(o.inputs, o.optional)
	}
	// The state that conditions speak of comes after the bindings, as in a call.
	ahead, behind := o.outputs, spec.Assignment{}
	if r.startsLate {
		ahead, behind = behind, ahead
	} else if r.restsOnBindings() {
		ahead = except(o.outputs, func(v *spec.Variable) bool { return o.required[v].Known() })
		behind, o.outputs = o.required, o.required
	}
	r.layOutMove(ahead)
	r.add(target.Request{}, func() error { return r.offer(o.optional, len(o.inputs) == 0) })
	r.undoPhrases()
	if spontaneous && r.control {
		r.askThens()
		return nil
	}
	if spontaneous {
		r.readBefore(r.early)
	}
	r.bind(s.variables, first.Lookup, r.add)
	r.layOutMove(behind)
	if spontaneous {
		r.layOutState(s, o.inputs, o.required)
	} else {
		r.layOutPriming(s, o)
	}
	if r.control {
		r.add(target.Request{}, r.idleCycles)
		r.askThens()
		return nil
	}
	r.layOutTrigger(s)
	r.readResults()
	r.stimulate(target.Request{}, r.firstCycle)
	r.askThens()
	r.stimulate(target.Request{}, r.laterCycles)
	return nil
}

// except gives the values of the variables that a test does not pick.
func except(values spec.Assignment, picks func(*spec.Variable) bool) spec.Assignment {
	rest := maps.Clone(values)
	maps.DeleteFunc(rest, func(v *spec.Variable, _ expr.Value) bool { return picks(v) })
	return rest
}

// startsElsewhere reports whether the case first moves an output.
func (r *run) startsElsewhere() bool { return slices.ContainsFunc(byName(r.start), r.driven) }

// layOutState establishes state that is itself the stimulus.
func (r *run) layOutState(s setup, inputs, required spec.Assignment) {
	r.add(target.Request{}, func() error {
		// A target that only steps gives no output before its first step.
		if slices.ContainsFunc(r.drivenOperands(), func(v *spec.Variable) bool { return !r.peek(v).Known() }) {
			return r.drive(inputs, nil, 1)
		}
		return nil
	})
	r.readBefore(r.before)
	r.add(target.Request{}, func() error {
		err := r.confirmOutputs(required, true)
		if err != nil {
			return err
		}
		return r.deliver(inputs, required)
	})
	r.confirmAll(s)
	// The target may have acted on it already.
	r.readBackDelivered(slices.DeleteFunc(s.state, func(v *spec.Variable) bool { return sets(r.Case, v) }), r.Planned)
	r.confirmStart()
}

// drivenOperands lists the outputs that the actions read, and the case leaves open.
func (r *run) drivenOperands() (operands []*spec.Variable) {
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			if a.Target != nil {
				operands = append(operands, a.Operands()...)
			}
		}
	}
	return slices.DeleteFunc(operands, func(v *spec.Variable) bool { return !r.driven(v) || r.Values[v].Known() })
}

// layOutPriming establishes the state in which the trigger is to come. A cyclic
// target must see a comparison false before it can see it become true, and likewise a state.
func (r *run) layOutPriming(s setup, o opening) {
	left, _ := r.Transition()
	r.add(target.Request{}, func() error {
		err := r.deliver(o.inputs, nil)
		if err == nil && (len(r.Before) > 0 || left != nil || r.hasRunUp() || r.undelivered != nil) {
			err = r.wait(r.settling(r.pace().span))
		}
		return err
	})
	if r.hasRunUp() {
		r.layOutRunUp()
		o.outputs = except(o.outputs, r.recallsOutput)
		o.required = except(o.required, r.recallsOutput)
	}
	r.add(target.Request{}, func() error {
		// The target may have acted on those inputs.
		if len(o.inputs) > 0 || r.steps > 0 {
			_, err := r.trySet(r.onlySettable(o.outputs))
			if err != nil {
				return err
			}
		}
		return r.confirmOutputs(o.required, false)
	})
	r.confirmAll(s)
	last := oneBefore
	if r.control {
		last = twoBefore
	}
	r.readBackDelivered(slices.DeleteFunc(s.state, r.recallsOutput), r.valuesIn(last).Lookup)
	r.readBefore(r.before)
	r.confirmStart()
}

// readBackDelivered reads back what bindings and sets have established. Inputs
// that can only travel with a step are not there yet.
func (r *run) readBackDelivered(state []*spec.Variable, values spec.Lookup) {
	state = slices.DeleteFunc(slices.Clone(state), func(v *spec.Variable) bool { return r.driven(v) && !r.bound(v) })
	from := len(r.moves)
	r.readBack(state, values, nil)
	for i, move := range r.moves[from:] {
		r.moves[from+i] = func() error {
			if r.undelivered != nil {
				return nil
			}
			return move()
		}
	}
}

func (r *run) layOutTrigger(s setup) {
	r.stimulate(target.Request{}, func() error {
		r.stepsBefore = r.trial.Stepped
		if r.hasRunUp() {
			return r.enter(atStimulus)
		}
		return nil
	})
	events := s.events
	if r.needsEventFirst() {
		r.raise(events)
		events = nil
	}
	plain := r.bind(r.edges(), r.Planned, r.stimulate)
	if len(plain) > 0 {
		r.stimulate(target.Request{}, func() error { return r.trigger(plain) })
	}
	r.raise(events)
}

func (r *run) raise(events []*script.Binding) {
	for _, b := range events {
		r.perform(b, r.stimulate)
	}
}

// trigger gives the target the values that make the comparisons true.
func (r *run) trigger(values spec.Assignment) error {
	inputs := except(values, r.driven)
	r.released = overlaid(inputs, r.held)
	outputs := except(r.onlySettable(values), func(v *spec.Variable) bool { return !r.driven(v) })
	r.forced = byName(outputs)
	for _, v := range byName(values) {
		if !r.driven(v) || outputs[v].Known() {
			continue
		}
		err := r.doWithout(v, ownTrigger)
		if err != nil {
			return err
		}
	}
	if len(outputs) > 0 {
		r.out = nil
	}
	return r.deliver(inputs, outputs)
}

func (r *run) onlySettable(values spec.Assignment) spec.Assignment {
	return except(values, func(v *spec.Variable) bool { return !r.maySet(v, values[v]) })
}

// maySet reports whether the target has let a variable be set, and not refused this value.
func (r *run) maySet(v *spec.Variable, value expr.Value) bool {
	return slices.Contains(r.settable, v.Parameter.Name) && r.refusals.at(v).Value != value
}

// confirmOutputs makes sure of the outputs that conditions speak of. A set that
// cannot be read back is trusted, unless the target is known to be a cyclic one.
// With again, the outputs are yet to be set once more, together with the inputs.
func (r *run) confirmOutputs(required spec.Assignment, again bool) error {
	for _, v := range byName(required) {
		actual := r.peek(v)
		taken := r.maySet(v, required[v])
		switch {
		case r.trial.Session.Err() != nil:
			return r.trial.Session.Err()
		case v.Type.Accepts(required[v], actual):
		case taken && again && actual.Known() && r.steps == 0:
		case taken && actual.Known():
			return notTaken(v, required[v], target.Datum{Value: actual})
		case taken && !actual.Known() && !slices.ContainsFunc(r.Applies, r.isMonitored):
		default:
			err := r.doWithout(v, r.unreached(v, required[v]))
			if err != nil {
				return err
			}
			delete(required, v)
		}
	}
	return nil
}

// rising lists the comparisons after "When" that become true in a case.
func rising(c *ism.Case, behaviours []*spec.Behaviour) []*spec.Condition {
	var conditions []*spec.Condition
	for _, b := range behaviours {
		for _, condition := range b.Numbered() {
			compares := condition.Clause == spec.When && condition.Subject.Role == spec.Data
			if compares && condition.Holds(c.Values.Lookup) {
				conditions = append(conditions, condition)
			}
		}
	}
	return conditions
}
