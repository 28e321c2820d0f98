package monitor

import (
	"fmt"
	"math"
	"slices"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/internal/spec"
)

// An action is one demand of a requirement, on one run.
type action struct {
	*spec.Action
	watch  *watch
	result int
	signal *signal.Signal

	outcome signal.Outcome
	// shown holds, in order, where the result was demanded and found.
	shown []shown

	// The scanners are good for as long as the expected value stays.
	expected        float64
	coming, lasting signal.Scanner
	// lapse is the next sample at which a condition under While does not hold.
	lapse, lapsePhase int
}

type shown struct {
	record.Interval
	value float64
	// trigger is the sample at which the demand arose.
	trigger int
}

// judge goes through the triggers. Without a When, a demand arises as the
// conditions come to hold, and again whenever the expected value changes.
func (a *action) judge() signal.Finding {
	w := a.watch
	var violated []record.Interval
	for i := 0; i < len(w.phases); i++ {
		if !w.phases[i].applies {
			continue
		}
		from := w.phases[i].from
		for i+1 < len(w.phases) && w.phases[i+1].applies {
			i++
		}
		to := w.end(i)
		if a.lapse <= from {
			for a.lapsePhase = i; a.lapsePhase+1 < len(w.phases) && w.phases[a.lapsePhase+1].lasts; {
				a.lapsePhase++
			}
			a.lapse = w.end(a.lapsePhase)
		}
		for from < to {
			expected, until := a.expectation(from, to)
			violated = a.demand(violated, expected, from, until)
			from = until
		}
	}
	slices.SortStableFunc(violated, func(x, y record.Interval) int { return x.From - y.From })
	for _, in := range violated {
		a.outcome.Violated.Add(in.From, in.To)
	}
	slices.SortStableFunc(a.shown, func(x, y shown) int { return x.From - y.From })

	f := signal.Finding{Outcome: a.outcome, Requirements: []string{w.Behaviour.Requirement},
		Subject: a.signal.Name, Expected: a.wording(), Curves: []string{a.signal.Name}}
	if f.Resolve(w.Clock, a.Within); len(violated) > 0 {
		f.Seen = signal.Show(a.signal.Type, a.signal.Values[violated[0].From])
	}
	return f
}

func (a *action) wording() string {
	text := "true"
	if a.Target != nil {
		text = a.Value.String()
	}
	if a.Within > 0 {
		text += " within " + signal.Clock(a.Within).Show(1)
	}
	if a.For > 0 {
		text += fmt.Sprintf(" for at least %s", signal.Clock(a.For).Show(1))
	}
	return text
}

// expectation returns the value that is due at a sample, or NaN if the
// requirement gives none, and the sample up to which it stays the same.
func (a *action) expectation(from, to int) (expected float64, until int) {
	if a.Target == nil {
		return 1, to
	}
	at := func(k int) float64 {
		v, err := a.Expected(func(v *spec.Variable) spec.Value { return a.watch.before(v, k) })
		if sample, ok := signal.Sample(a.signal.Type, v); ok && err == nil {
			return sample
		}
		return math.NaN()
	}
	variables := a.Value.Variables()
	if expected, until = at(from), from+1; len(variables) == 0 {
		return expected, to
	}
	for ; until < to; until++ {
		moved := slices.ContainsFunc(variables, func(v *spec.Variable) bool { return a.watch.before(v, until) != a.watch.before(v, until-1) })
		if moved && at(until) != expected {
			break
		}
	}
	return expected, until
}

// demand judges the demand that arises at from, and whose conditions and value
// stay up to until. It adds what is violated to the list.
func (a *action) demand(violated []record.Interval, expected float64, from, until int) []record.Interval {
	w, x := a.watch, a.signal.Values
	if math.IsNaN(expected) {
		a.outcome.Leave(from)
		return violated
	}
	if expected != a.expected {
		a.expected, a.coming, a.lasting = expected, signal.Scanner{}, signal.Scanner{}
	}
	right := func(k int) bool { return accepts(a.signal.Type, expected, x[k]) }
	deadline, hold := from+w.Clock.Within(a.Within), max(w.Clock.AtLeast(a.For), 1)
	// A demand that its While outlives is void. One that the run outlives is open.
	cut := func() {
		if a.lapse == w.samples {
			a.outcome.Leave(from)
		}
	}
	wrong := func(from, to int) {
		if math.IsNaN(x[from]) {
			a.outcome.Leave(from)
		} else if n := len(violated); n > 0 && violated[n-1].From <= from && from <= violated[n-1].To {
			violated[n-1].To = max(violated[n-1].To, to)
		} else {
			violated = append(violated, record.Interval{From: from, To: to})
		}
	}

	came := a.coming.Skip(from, min(deadline+1, a.lapse), func(k int) bool { return !right(k) })
	switch {
	case came > deadline:
		wrong(deadline, deadline+1)
	case came == a.lapse:
		cut()
	default:
		ended := a.lasting.Skip(came, min(max(came+hold, until), a.lapse), right)
		a.show(shown{record.Interval{From: came, To: ended}, expected, from})
		switch {
		case ended >= came+hold:
			a.outcome.Met++
		case ended == a.lapse:
			cut()
		default:
			// Marking stops at the next demand, lest a long hold be read many times.
			to := ended + 1
			for ; to < min(came+hold, a.lapse) && !right(to) && (len(violated) == 0 || to >= violated[len(violated)-1].To); to++ {
			}
			wrong(ended, to)
		}
	}
	// From the deadline on, the result is due for as long as the conditions hold.
	for k := deadline; k < until; k++ {
		if !right(k) {
			wrong(k, k+1)
		}
	}
	return violated
}

// maxShown bounds what is kept for coverage, for a result that changes all the
// time. Less can only lower the figures.
const maxShown = 100_000

func (a *action) show(s shown) {
	if len(a.shown) < maxShown && !a.watch.Clock.TooCoarse(a.Within) {
		a.shown = append(a.shown, s)
	}
}
