// Package monitor checks operational requirements against the signals of a
// run, and notes the states in which it saw their conditions.
package monitor

import (
	"math"
	"slices"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/internal/spec"
)

// A Monitor is a requirement with its words tied to signals, which are known by
// their place in a run's list.
type Monitor struct {
	Behaviour *spec.Behaviour
	// Variables holds every one that the requirement reads or sets.
	Variables map[*spec.Variable]int
	// Results holds, for each action, the signal that it sets or, for a phrase,
	// the boolean signal that is true when it is carried out.
	Results []int
}

// A Run is what the monitors look at. Its signals have one length.
type Run struct {
	Clock   signal.Clock
	Signals []*signal.Signal
}

// Check returns a finding for each action of each monitor, and the observations
// for condition coverage.
func Check(monitors []*Monitor, run Run) ([]signal.Finding, []record.Observation) {
	var findings []signal.Finding
	watches := make([]*watch, len(monitors))
	demands := map[int][]*action{}
	for i, m := range monitors {
		w := newWatch(m, run)
		w.evaluate()
		for _, a := range w.actions {
			findings = append(findings, a.judge())
			demands[a.result] = append(demands[a.result], a)
		}
		watches[i] = w
	}
	var observations []record.Observation
	for _, w := range watches {
		observations = append(observations, w.observe(demands)...)
	}
	return findings, observations
}

// A watch is a monitor on one run.
type watch struct {
	*Monitor
	Run
	samples int
	actions []*action
	// edged is set for a requirement with a When: it is triggered at single
	// samples, and not for as long as its conditions hold.
	edged bool
	// phases cuts the run wherever the truth of a condition changes.
	phases []phase
}

type phase struct {
	from int
	// truth has a '1' or a '0' for each numbered condition.
	truth string
	// applies: all the conditions hold. lasts: those under While do.
	applies, lasts bool
}

func newWatch(m *Monitor, run Run) *watch {
	w := &watch{Monitor: m, Run: run, samples: len(run.Signals[m.Results[0]].Values)}
	w.edged = slices.ContainsFunc(m.Behaviour.Conditions, func(c *spec.Condition) bool { return c.Clause == spec.When })
	for i, a := range m.Behaviour.Actions {
		w.actions = append(w.actions, &action{Action: a, watch: w, result: m.Results[i], signal: run.Signals[m.Results[i]]})
	}
	return w
}

// end returns the sample after the last of a phase.
func (w *watch) end(phase int) int {
	if phase+1 < len(w.phases) {
		return w.phases[phase+1].from
	}
	return w.samples
}

// value reads a variable. Before the first sample it has its default, if any,
// and an event has not happened.
func (w *watch) value(v *spec.Variable, sample int) spec.Value {
	i, tied := w.Variables[v]
	switch {
	case !tied:
		return v.Fixed
	case sample >= 0:
		return signal.Value(w.Signals[i].Type, w.Signals[i].Values[sample])
	case v.Role == spec.Event:
		return spec.Bool(false)
	}
	return v.Default
}

// before reads what the requirement itself sets as it was before the step.
// Otherwise "if X is on, X shall stay on" could not fail.
func (w *watch) before(v *spec.Variable, sample int) spec.Value {
	if i, tied := w.Variables[v]; tied && slices.Contains(w.Results, i) {
		sample--
	}
	return w.value(v, sample)
}

// evaluate finds the phases. It asks the conditions only near a change of the
// signals that they read.
func (w *watch) evaluate() {
	k := -1
	now := func(v *spec.Variable) spec.Value { return w.value(v, k) }
	before := func(v *spec.Variable) spec.Value { return w.before(v, k) }
	var read [][]float64
	// had says whether the conditions under When held at the last sample. What has
	// no default is not known to have been false before the run.
	had := true
	for _, c := range w.Behaviour.Conditions {
		known := true
		for _, v := range c.Variables() {
			if i, tied := w.Variables[v]; tied {
				read = append(read, w.Signals[i].Values)
			}
			known = known && now(v).Known()
		}
		had = had && (c.Clause != spec.When || !known || c.Holds(now))
	}
	leaves := w.Behaviour.Numbered()
	truth := make([]byte, len(leaves))
	truths := map[string]string{}
	changed := 0
	for k = range w.samples {
		for _, values := range read {
			if k > 0 && values[k] != values[k-1] {
				changed = k
			}
		}
		if k > changed+1 {
			continue
		}
		has, p := true, phase{from: k, applies: true, lasts: true}
		for _, c := range w.Behaviour.Conditions {
			if c.Clause == spec.When {
				has = has && c.Holds(now)
			} else if !c.Holds(before) {
				p.applies, p.lasts = false, p.lasts && c.Clause != spec.While
			}
		}
		p.applies = p.applies && (!w.edged || has && !had)
		for i, c := range leaves {
			if truth[i] = '0'; c.Clause == spec.When && !had && c.Holds(now) || c.Clause != spec.When && c.Holds(before) {
				truth[i] = '1'
			}
		}
		had = has
		if p.truth = truths[string(truth)]; p.truth == "" {
			p.truth = string(truth)
			truths[p.truth] = p.truth
		}
		if n := len(w.phases); n == 0 || w.phases[n-1].truth != p.truth || w.phases[n-1].applies != p.applies || w.phases[n-1].lasts != p.lasts {
			w.phases = append(w.phases, p)
		}
	}
}

// accepts compares a result with the expected one, leaving to exact arithmetic
// only what lies at the edge of the tolerance.
func accepts(t *spec.Type, expected, actual float64) bool {
	gap, tolerance := math.Abs(expected-actual), signal.Tolerance(t)
	if tolerance == 0 || math.IsNaN(gap) || math.Abs(gap-tolerance) > 1e-9*(tolerance+math.Abs(actual)) {
		return gap <= tolerance
	}
	return t.Accepts(spec.Float(expected), spec.Float(actual))
}
