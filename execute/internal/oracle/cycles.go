package oracle

// @relation(TOR-VERDICT-11, scope=file)

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// maxLines bounds the steps that a record shows.
const maxLines = 20

// cycling is what a run knows of a target that may work in cycles.
type cycling struct {
	// held are the inputs that go with each step. Released has the values that
	// take the trigger back.
	held, released spec.Assignment
	// offered are inputs of the start that the target would not set. They go with the
	// steps if the others do, or if alone is set because there are no others.
	offered spec.Assignment
	alone   bool
	// sent is what went with the last step.
	sent target.Values
	// borrowed has the former values of the inputs that only a lead-in needed.
	borrowed spec.Assignment
	// overdue has the lead-ins whose result had not come by its deadline.
	overdue []leadIn
	// pending has the results that were on their way when their output was set.
	pending []pending
	// stepsOfSetUp counts the steps before the stimulus.
	stepsOfSetUp int
	// undelivered is why the target would not set the inputs.
	undelivered error
	// settable names the parameters that the target has let be set, and refusals has the
	// last value of each that it has not.
	settable []string
	refusals readings
	// out is the reply to the last step, until something else changes the target.
	out target.Values
	// steps counts the run's own. Acyclic is set once the target has refused the first,
	// and bare if it takes them only without inputs.
	steps         int
	acyclic, bare bool
	// stepFailed is set if the target met a step with an error.
	stepFailed bool
	// lines counts the steps in the record, and lastLine words the last that was taken.
	lines    int
	lastLine string
	// stepsBefore is how often scripts had stepped the target before the stimulus.
	stepsBefore int
	// forced lists the triggers that are outputs, and were changed from outside.
	forced []*spec.Variable
	// atOnce is set if the target answered the stimulus without a cycle of ours.
	atOnce  bool
	history *history
}

func (r *run) testletDrive() language.Drive {
	for _, b := range r.Applies {
		drive, monitored := r.monitored[b]
		if monitored {
			return drive
		}
	}
	return language.Drive{}
}

// cycle takes one step, if the target steps at all. The record gets a line for the
// first, and for each whose reply is new.
func (r *run) cycle() error {
	if r.acyclic {
		return r.undelivered
	}
	step, in := r.pace().step, r.stepInputs()
	out, err := r.trial.Session.Step(step.Seconds(), in)
	_, unsupported := errors.AsType[*target.Unsupported](err)
	switch {
	case unsupported && r.steps == 0 && r.undelivered == nil && len(in) > 0:
		r.bare = true
		return r.cycle()
	case unsupported && r.steps == 0:
		r.acyclic = true
		return r.undelivered
	}
	r.steps++
	r.stepFailed = r.stepFailed || err != nil && !unsupported
	if r.trial.RealTime {
		time.Sleep(step)
	}
	line := fmt.Sprintf("(%s)%s", in, language.Outcome(out, err))
	if line != r.lastLine && r.lines < maxLines || err != nil {
		r.trial.Note(fmt.Sprintf("step %d of %s %s", r.steps, step, line))
		r.lines++
	}
	r.lastLine = line
	r.sent, r.out = in, out
	return err
}

func (r *run) wait(cycles int) error {
	for range cycles {
		err := cmp.Or(r.trial.Context.Err(), r.cycle())
		if err != nil || r.acyclic {
			return err
		}
	}
	return nil
}

// drive delivers inputs, and steps until a variable changes or the cycles are spent.
func (r *run) drive(inputs spec.Assignment, until *spec.Variable, cycles int) error {
	var former expr.Value
	if until != nil {
		former = r.peek(until)
	}
	err := r.deliver(inputs, nil)
	if err != nil {
		return err
	}
	for range min(cycles, maxCycles) {
		err := r.cycle()
		if err != nil || r.acyclic {
			return err
		}
		if until == nil {
			continue
		}
		now := r.output(until)
		if former.Known() && now != former {
			break
		}
		former = now
	}
	return nil
}

// output gives a variable as the last step left it.
func (r *run) output(v *spec.Variable) expr.Value {
	value := r.out.At(v).Value
	if !value.Known() {
		return r.peek(v)
	}
	return value
}

// firstCycle steps a target that has not answered the stimulus yet.
func (r *run) firstCycle() error {
	r.stepsOfSetUp = r.steps
	scripted := r.trial.Stepped > r.stepsBefore
	r.atOnce = scripted || slices.ContainsFunc(r.resultVariables(), func(v *spec.Variable) bool {
		before, after := r.stateBefore(v), r.after.at(v).Value
		return r.driven(v) && before.Known() && after.Known() && !v.Type.Accepts(before, after)
	})
	r.history = &history{pace: r.pace(), driving: r.driving, start: r.snapshot(r.stateBefore), exact: r.exactly}
	r.history.hasPrevious = r.hasRunUp()
	if r.trial.RealTime {
		r.history.clockless = "a generated case does not measure real time"
	}
	if r.atOnce {
		r.history.answered = r.snapshot(func(v *spec.Variable) expr.Value {
			return cmp.Or(r.after.at(v).Value, r.stateBefore(v))
		})
		if scripted {
			r.history.clockless = "a binding has stepped the target, so the time since the stimulus is not known"
		}
		return nil
	}
	err := r.observeCycle()
	if err != nil || r.acyclic {
		return err
	}
	for _, v := range r.forced {
		triggered := func(b *spec.Behaviour) bool { return triggeredBy(b, v) }
		err = r.leaveOut(triggered, v, ownTrigger)
		if err != nil {
			return err
		}
	}
	for _, v := range r.resultVariables() {
		got, err := r.lookAfterStep(v)
		if err != nil {
			return err
		}
		r.after[v.Parameter.Name] = got
	}
	return r.confirmSent()
}

// stateBefore is valueBefore for a variable that may be no data.
func (r *run) stateBefore(v *spec.Variable) expr.Value {
	if v.Role != spec.Data {
		return r.Planned(v)
	}
	return r.valueBefore(v)
}

// exactly reports whether a variable started at a value that the case gave it,
// rather than at one that was read and may be rounded.
func (r *run) exactly(v *spec.Variable) bool {
	return slices.Contains(r.settable, v.Parameter.Name) && r.Planned(v) == r.valueBefore(v)
}

// watched lists all that the case's requirements speak of.
func (r *run) watched() []*spec.Variable {
	var variables []*spec.Variable
	for _, b := range r.Applies {
		variables = append(variables, b.Variables()...)
		for _, v := range previousIn(b) {
			variables = append(variables, v.PreviousOf)
		}
	}
	return variables
}

func (r *run) snapshot(value spec.Lookup) spec.Assignment {
	state := spec.Assignment{}
	for _, v := range r.watched() {
		state[v] = value(v)
	}
	return state
}

// observeCycle takes a step, and adds to the history its inputs and what it left.
func (r *run) observeCycle() error {
	err := r.cycle()
	if err != nil || r.acyclic {
		return err
	}
	if !r.atOnce && len(r.history.cycles) == 0 {
		r.history.start = r.snapshot(r.stateBefore) // with the inputs that the step has brought
	}
	state := maps.Clone(r.history.start)
	for _, v := range byName(state) {
		switch {
		case changeable(v) && r.driven(v):
			state[v] = r.output(v)
		case changeable(v):
			state[v] = cmp.Or(r.sent.At(v).Value, r.held[v], state[v])
		}
	}
	r.history.add(state)
	return r.trial.Session.Err()
}

// laterCycles goes on for as long as the actions' times and the lasting conditions
// ask. A trigger is taken back once every deadline is past, or a result that merely
// follows it would seem to be held.
func (r *run) laterCycles() error {
	release := 0
	held := false
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			release = max(release, r.history.deadline(a)+1)
			held = held || a.For > 0
		}
	}
	for n, needed := len(r.history.cycles), r.cyclesNeeded(); n < needed && !r.acyclic; n++ {
		err := r.trial.Context.Err()
		if err != nil {
			return err
		}
		if n == release && held && len(r.released) > 0 {
			err := r.deliver(r.released, nil)
			if err != nil {
				return err
			}
		}
		err = r.observeCycle()
		if language.Inconclusive(err) {
			break // what the cycles so far have shown stands
		}
		if err != nil {
			return err
		}
		if n >= max(release, fewCycles) && !held && !slices.ContainsFunc(r.Applies, r.stillDemands) {
			break
		}
	}
	return nil
}

func (r *run) stillDemands(b *spec.Behaviour) bool {
	return lasts(b) && r.history.applies(len(r.history.cycles)-1, b)
}
