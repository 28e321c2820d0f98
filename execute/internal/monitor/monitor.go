// Package monitor checks operational requirements against the signals of a
// run, and notes the states in which it saw their conditions.
package monitor

import (
	"slices"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// A Monitor is a requirement with its words tied to signals, which are known by
// their place in a run's list.
type Monitor struct {
	Behaviour *spec.Behaviour
	// Variables holds every one that the requirement reads or sets. For previous(P)
	// it has the signal of P.
	Variables map[*spec.Variable]int
	// Results holds, for each action, the signal that it sets or, for a phrase,
	// the boolean signal that is true when it is carried out.
	Results []int
}

// A Run is what the monitors look at. Its signals have one length.
type Run struct {
	Clock signal.Clock
	signal.Sampling
	Signals []*signal.Signal
	// Inputs lists the signals that the target is given, and Answers those that
	// depend on what it gives back.
	Inputs, Answers []int
	// Rest gives the value that a result has before the target does anything, or
	// signal.Unknown. It is asked only if the run has not settled the matter, and may be nil.
	Rest func(result int) float64
	// Unfinished leaves open what a FRETish sentence would violate only because the run ends.
	Unfinished bool
	// Sparse is set if the values of some cycles were not seen, and are held from earlier ones.
	Sparse bool
	// EachCycle is set if each sample is one cycle, so that a time in cycles has no slack.
	EachCycle bool
	// Unprimed lists the signals that may not have had their default values before the run.
	Unprimed []int
	// Unobserved spares the observations, where the findings are enough.
	Unobserved bool
}

// Check returns a finding for each action of each monitor, and the observations
// for condition coverage.
func Check(monitors []*Monitor, run Run) ([]signal.Finding, []record.Observation) {
	watches := make([]*watch, len(monitors))
	demands := map[int][]*action{}
	var actions []*action
	for i, m := range monitors {
		if m.Behaviour.Pattern == nil && m.obstacle(run) == "" {
			watches[i] = newWatch(m, run, demands)
			actions = append(actions, watches[i].actions...)
		}
	}
	carry(actions)
	var findings []signal.Finding
	var hearings []*hearing
	var found []demandedOf
	for i, m := range monitors {
		switch why := m.obstacle(run); {
		case why != "":
			findings = append(findings, m.unjudged(run, why)...)
		case watches[i] != nil:
			for _, a := range watches[i].actions {
				findings = append(findings, a.judge())
			}
		default:
			h := judgePattern(m, run)
			found = append(found, h.conclude()...)
			findings = append(findings, h.finding)
			if !run.Unobserved {
				hearings = append(hearings, h)
			}
		}
	}
	if run.Unobserved {
		return findings, nil
	}
	var observations []record.Observation
	for _, w := range watches {
		if w != nil {
			observations = append(observations, w.observe()...)
		}
	}
	for _, a := range actions {
		if len(hearings) > 0 {
			found = append(found, a.found())
		}
	}
	for _, h := range hearings {
		observations = append(observations, h.observe(found)...)
	}
	return findings, observations
}

// Stepwise reports whether the requirement says how a result goes on from one
// step to the next, and so has no meaning between two steps.
func (m *Monitor) Stepwise() bool {
	goesOn := func(a *spec.Action) bool {
		switch {
		case a.Target == nil || a.Leaves():
			return false
		case m.readsResult(a.Operands()):
			return true
		}
		return a.Within == 0 && m.readsResult(m.standing()) && !m.keeps(a)
	}
	return m.LooksBack() || m.CountsCycles() || slices.ContainsFunc(m.Behaviour.Actions, goesOn)
}

// LooksBack reports whether the requirement reads previous(P).
func (m *Monitor) LooksBack() bool { return slices.ContainsFunc(m.Behaviour.Variables(), isPrevious) }

func isPrevious(v *spec.Variable) bool { return v.PreviousOf != nil }

// keeps reports whether an action demands the value that a condition has found.
func (m *Monitor) keeps(a *spec.Action) bool {
	if !a.Pins() || a.Value.Operator != 0 {
		return false
	}
	return slices.ContainsFunc(m.Behaviour.Conditions, func(c *spec.Condition) bool {
		plain := c.Formula == nil && c.Relation == spec.Equal
		return plain && c.Subject == a.Target && c.Operands[0] == a.Value.Operand
	})
}

// standing lists what the conditions under If and While read.
func (m *Monitor) standing() (all []*spec.Variable) {
	for _, c := range m.Behaviour.Conditions {
		if c.Clause != spec.When {
			all = append(all, c.Variables()...)
		}
	}
	return all
}

func (m *Monitor) isResult(v *spec.Variable) bool {
	i, tied := m.Variables[v]
	return tied && !isPrevious(v) && slices.Contains(m.Results, i)
}

func (m *Monitor) readsResult(variables []*spec.Variable) bool {
	return slices.ContainsFunc(variables, m.isResult)
}

// A watch is a monitor on one run.
type watch struct {
	*Monitor
	Run
	samples int
	actions []*action
	// demands lists the actions of all the run's monitors, by their result.
	demands map[int][]*action
	// edged is set for a requirement with a When: it is triggered at single
	// samples, and not for as long as its conditions hold.
	edged bool
	// stimulated is set if a condition reads something that the case gives.
	stimulated bool
	// gapped is set if a signal of the requirement lacks a sample.
	gapped bool
	// phases cuts the run wherever the truth of a condition changes.
	phases []phase
}

func newWatch(m *Monitor, run Run, demands map[int][]*action) *watch {
	w := &watch{Monitor: m, Run: run, samples: len(run.Signals[m.Results[0]].Values), demands: demands}
	for _, c := range m.Behaviour.Conditions {
		w.edged = w.edged || c.Clause == spec.When
		w.stimulated = w.stimulated || slices.ContainsFunc(c.Variables(), w.isGiven)
	}
	for _, i := range m.Variables {
		w.gapped = w.gapped || slices.ContainsFunc(run.Signals[i].Values, isUnknown)
	}
	if m.Behaviour.Temporal() {
		w.deriveLasting()
	}
	for i, written := range m.Behaviour.Actions {
		a := &action{Action: written, watch: w, name: m.Behaviour.Demand(i), result: m.Results[i]}
		a.signal = run.Signals[a.result]
		a.operands = written.Operands()
		w.actions = append(w.actions, a)
		demands[a.result] = append(demands[a.result], a)
	}
	w.findPhases()
	return w
}

func isUnknown(sample float64) bool { return !signal.Known(sample) }

// isAnswer reports whether the target decides a variable's value.
func (w *watch) isAnswer(v *spec.Variable) bool {
	i, tied := w.Variables[v]
	return tied && (slices.Contains(w.Answers, i) || slices.Contains(w.Results, i))
}

// isSignal reports whether a variable is read from the run, and is no constant.
func (w *watch) isSignal(v *spec.Variable) bool {
	_, tied := w.Variables[v]
	return tied && !v.Fixed.Known()
}

// isGiven reports whether the case decides a variable's value.
func (w *watch) isGiven(v *spec.Variable) bool {
	_, tied := w.Variables[v]
	return tied && !w.isAnswer(v)
}

// value reads a variable. Before the first sample it has its default, if any,
// and an event has not happened.
func (w *watch) value(v *spec.Variable, sample int) expr.Value {
	i, tied := w.Variables[v]
	switch {
	case !tied:
		return v.Fixed
	case isPrevious(v):
		return w.previous(v, sample)
	case sample >= 0:
		return w.Signals[i].At(sample)
	case v.Role == spec.Event:
		return expr.Bool(false)
	case w.unprimed(v):
		return expr.Value{}
	}
	return v.Default
}

// previous reads previous(P). At its first step, a model may remember the default value
// or the one with which it was initialised, so those must agree.
func (w *watch) previous(v *spec.Variable, sample int) expr.Value {
	s := w.Signals[w.Variables[v]]
	switch {
	case sample > w.Lag:
		return s.At(sample - 1)
	case w.Lag > 0 && s.At(0) != v.Default, w.unprimed(v):
		return expr.Value{}
	}
	return v.Default
}

func (w *watch) unprimed(v *spec.Variable) bool {
	i, tied := w.Variables[v]
	return tied && slices.Contains(w.Unprimed, i)
}

// before reads what the requirement itself sets as it was before the step.
// Otherwise "if X is on, X shall stay on" could not fail.
func (w *watch) before(v *spec.Variable, sample int) expr.Value {
	if w.isResult(v) {
		sample--
	}
	return w.value(v, sample)
}

// at reads every variable as it is at a sample.
func (w *watch) at(sample int) spec.Lookup {
	return func(v *spec.Variable) expr.Value { return w.value(v, sample) }
}

// beforeStep reads every variable as If, While and the actions do.
func (w *watch) beforeStep(sample int) spec.Lookup {
	return func(v *spec.Variable) expr.Value { return w.before(v, sample) }
}
