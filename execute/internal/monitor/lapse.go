package monitor

// @relation(TOR-MONITOR-12, scope=file)

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/spec"
)

// limit settles what the end of its conditions does to a demand. The case may void
// a demand. The target may do so only for a reason that the run shows, since its
// change could be the very fault that the requirement forbids.
func (a *action) limit(d demand) demand {
	w := a.watch
	if d.lapse < w.samples && !w.phases[w.phaseAt(d.lapse)].lapsed {
		d.open = w.undefined(d.lapse)
	}
	// A demand with no times is decided in its own sample.
	horizon := a.deadline(d.from+a.delay()) + w.Clock.AtLeast(a.For) + w.Slack
	if a.AtMost.Stated() || len(a.Until()) > 0 {
		horizon = w.samples
	}
	if d.withdrawal >= d.lapse || d.withdrawal > horizon {
		d.withdrawal = math.MaxInt
		return d
	}
	own, others := a.culprits(d)
	uncalled := func(c change) bool { return !w.called(c.signal, c.sample, d.from) }
	var void bool
	if own >= 0 {
		void = !d.expected.accepts(a.signal.Type, a.signal.Values[own]) && !uncalled(change{a.result, own})
	} else {
		// Where the target's outputs are all the trigger, they are free to end it.
		free := !w.edged && !w.stimulated
		called := len(others) > 0 && !slices.ContainsFunc(others, uncalled)
		void = free || called || w.prompted(d)
	}
	switch {
	case void:
		d.lapse, d.open = max(d.withdrawal, d.from), ""
	case own >= 0 && !w.prompted(d):
		// Unasked, the result itself has changed: the demand stands.
		d.withdrawal = math.MaxInt
	}
	return d
}

// A change is a signal's taking a new value at a sample.
type change struct{ signal, sample int }

// culprits finds the changes by which the target ended the conditions: the sample
// at which the action's own result changed, or -1, and those of other signals.
func (a *action) culprits(d demand) (own int, other []change) {
	w := a.watch
	own = -1
	for _, v := range w.standing() {
		if !w.isAnswer(v) || w.before(v, d.withdrawal) == w.before(v, d.withdrawal-1) {
			continue
		}
		sample := d.withdrawal
		if w.isResult(v) || isPrevious(v) {
			sample--
		}
		switch {
		case sample < 0:
		case w.Variables[v] == a.result:
			own = sample
		default:
			other = append(other, change{w.Variables[v], sample})
		}
	}
	return own, other
}

// called reports whether another requirement called for the value that a signal
// takes at a sample. One that the same stimulus set off is no reason: both are due.
func (w *watch) called(result, sample, trigger int) bool {
	return w.calledBy(func(*action) bool { return true }, change{result, sample}, trigger)
}

// calledBy is called for the actions that pass a test. A bound allows a change, but is no reason for it.
func (w *watch) calledBy(counts func(*action) bool, c change, trigger int) bool {
	sample := c.sample
	for _, b := range w.demands[c.signal] {
		if b.watch == w || !b.mustCome() || !counts(b) {
			continue
		}
		alike := !b.watch.readsMoreThan(w)
		earliest := sample - w.Clock.Within(b.Within) - b.delay()
		for i := b.watch.phaseAt(sample); i >= 0 && b.watch.end(i) > earliest; i-- {
			p := b.watch.phases[i]
			if !p.applies || p.from == trigger && alike {
				continue
			}
			expected := b.expectedAt(min(sample, b.watch.end(i)-1))
			if expected.accepts(b.signal.Type, b.signal.Values[sample]) {
				return true
			}
		}
	}
	return false
}

// readsMoreThan reports whether the conditions read a stimulus that another's do not.
func (w *watch) readsMoreThan(other *watch) bool {
	theirs := other.signals()
	own := func(v *spec.Variable) bool { return w.isGiven(v) && !slices.Contains(theirs, w.Variables[v]) }
	return slices.ContainsFunc(w.Behaviour.Conditions, func(c *spec.Condition) bool {
		return slices.ContainsFunc(c.Variables(), own)
	})
}

// signals lists those that the requirement reads or sets.
func (w *watch) signals() []int { return slices.Collect(maps.Values(w.Variables)) }

// prompted reports whether the target ended the conditions in answer to the case:
// just then, a steady input that the requirement does not read took a new value.
func (w *watch) prompted(d demand) bool {
	read := w.signals()
	for _, i := range w.Inputs {
		if slices.Contains(read, i) {
			continue
		}
		x := w.Signals[i].Values
		for k := max(d.withdrawal-1, d.from+1, 2); k <= d.withdrawal; k++ {
			if signal.Differ(x[k], x[k-1]) && signal.Same(x[k-1], x[k-2]) {
				return true
			}
		}
	}
	return false
}

func (a *action) withdrawn(d demand) string {
	w := a.watch
	var ended *spec.Condition
	for _, c := range w.Behaviour.Conditions {
		if c.Clause != spec.When && !c.Holds(w.beforeStep(d.withdrawal)) {
			ended = c
		}
	}
	return fmt.Sprintf("the target itself ended %q at %s, and did not meet the demand made at %s; "+
		"mend it, or monitor the requirement that calls for that change",
		ended.Text, w.Clock.Show(d.withdrawal), w.Clock.Show(d.from))
}
