package monitor

// @relation(TOR-MONITOR-10, scope=file)

import (
	"math"
	"slices"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A span is the values that a real may have had before it was rounded.
type span struct{ low, high float64 }

func around(centre, radius float64) span { return span{centre - radius, centre + radius} }

func (s span) centre() float64 { return s.low + (s.high-s.low)/2 }

// An estimate follows the exact value of a result from sample to sample.
type estimate struct {
	signal *signal.Signal
	span
	// rounding is how far from a sample the exact value may be, where nothing else is
	// known of it. It is 0 unless the target rounds every sample to the resolution.
	rounding float64
	// setters are the actions that give it a value which owes nothing to the last.
	setters []*action
	// next is the span after the sample in hand, if an action has given one.
	next  span
	given bool
	// tolerant is the action that gave the span, if that has a tolerance of its own. The
	// span may then be further from the samples than any other action allows.
	tolerant *chain
}

// A chain is an action whose value is computed from the results before the step.
type chain struct {
	*action
	estimates map[int]*estimate
	// awaited is the span that the demand made at since calls for, while waiting. The
	// result may be off it by reach.
	awaited span
	reach   float64
	since   int
	waiting bool
}

// carry gives each action that computes an inexact value from earlier results the values
// that are due. They come from the exact value that was due before, and not from
// the target's, which would allow the tolerance anew at each step.
func carry(actions []*action) {
	estimates := map[int]*estimate{}
	var chains []*chain
	for _, a := range actions {
		if !a.chained() {
			continue
		}
		a.due = slices.Repeat([]expectation{noExpectation}, a.watch.samples)
		chains = append(chains, &chain{action: a, estimates: estimates})
		if estimates[a.result] == nil {
			estimates[a.result] = newEstimate(a)
		}
	}
	if len(chains) == 0 {
		return
	}
	for _, a := range actions {
		if e := estimates[a.result]; e != nil && a.due == nil {
			e.setters = append(e.setters, a)
		}
	}
	for k := range chains[0].watch.samples {
		for _, c := range chains {
			c.follow(k)
		}
		for _, e := range estimates {
			e.advance(k)
		}
	}
}

func (a *action) chained() bool {
	if a.Target == nil || a.Bound != "" || a.hasCourse() || !a.watch.readsResult(a.Value.Variables()) {
		return false
	}
	return a.Tolerance != nil || signal.Tolerance(a.signal.Type) > 0
}

func newEstimate(a *action) *estimate {
	t := a.signal.Type
	e := &estimate{signal: a.signal, span: around(signal.Unknown, 0)}
	if first, known := signal.Sample(t, a.Target.Default); known && !a.watch.unprimed(a.Target) {
		e.span = around(first, 0)
	}
	step := t.Step.Float64()
	offGrid := func(v float64) bool { return math.Abs(math.Remainder(v-t.Min.Float64(), step)) > step/1000 }
	if signal.Tolerance(t) > 0 && !slices.ContainsFunc(a.signal.Values, offGrid) {
		// Short of a half, so that the next value of the grid is never within reach.
		e.rounding = 0.4999 * step
	}
	return e
}

// advance takes in a sample. What a chain gave holds for as long as the result
// stays and no other action sets it.
func (e *estimate) advance(k int) {
	x := e.signal.Values
	stays := k > 0 && x[k] == x[k-1] || e.low == x[k] && e.high == x[k]
	switch {
	case e.given:
		e.span, e.given = e.next, false
	case !stays || slices.ContainsFunc(e.setters, func(a *action) bool { return a.applies(k) }):
		e.span, e.tolerant = around(x[k], e.rounding), nil
	}
}

// before gives the span from which a chain computes a sample.
func (e *estimate) before(sample int, c *chain) span {
	if e.tolerant != nil && e.tolerant != c && sample > 0 {
		return around(e.signal.Values[sample-1], e.rounding)
	}
	return e.span
}

func (a *action) applies(sample int) bool { return a.watch.phases[a.watch.phaseAt(sample)].applies }

// follow works out what is due at a sample.
func (c *chain) follow(k int) {
	w := c.watch
	if k < w.Lag {
		return
	}
	// A demand made before a model's first step is met by that step.
	arises := c.applies(k) || k == w.Lag && c.applies(0)
	if arises && c.waiting && w.edged {
		c.settle(k - 1)
	}
	if arises && !c.waiting {
		c.awaited, c.reach = c.predict(k), c.toleranceAt(k)
		c.since, c.waiting = k, true
	}
	if !c.waiting {
		return
	}
	_, agrees := c.narrow(k)
	if agrees || k >= c.deadline(c.since) || k+1 == w.samples {
		c.settle(k)
	}
}

// toleranceAt gives how far from the exact value a right result may be.
func (c *chain) toleranceAt(k int) float64 {
	if c.Tolerance == nil {
		return signal.Tolerance(c.signal.Type)
	}
	allowed := c.enclosure(c.evaluate(c.watch.beforeStep(k)))
	return (allowed.high - allowed.low) / 2
}

// predict evaluates the action on the estimates, and on how far each may be off.
func (c *chain) predict(k int) span {
	if c.Leaves() {
		return c.estimates[c.result].before(k, c)
	}
	// valueWith takes each estimate at its centre, but one at its upper end.
	valueWith := func(raised *estimate) float64 {
		value, err := c.Expected(func(v *spec.Variable) expr.Value {
			e := c.estimateOf(v)
			switch e {
			case nil:
				return c.watch.before(v, k)
			case raised:
				return expr.Float(e.before(k, c).high)
			default:
				return expr.Float(e.before(k, c).centre())
			}
		})
		if err != nil || !value.IsNumber() {
			return signal.Unknown
		}
		return value.Float64()
	}
	centre, radius := valueWith(nil), 0.0
	var counted []*estimate
	for _, v := range c.operands {
		e := c.estimateOf(v)
		if e == nil || slices.Contains(counted, e) {
			continue
		}
		counted = append(counted, e)
		if s := e.before(k, c); s.low < s.high {
			radius += math.Abs(valueWith(e) - centre)
		}
	}
	return around(centre, radius)
}

func (c *chain) estimateOf(v *spec.Variable) *estimate {
	if !c.watch.isResult(v) {
		return nil
	}
	return c.estimates[c.watch.Variables[v]]
}

// narrow returns the part of what is awaited that a sample agrees with.
func (c *chain) narrow(k int) (span, bool) {
	// The margin is for sums that the target rounds in another order.
	seen := around(c.signal.Values[k], c.reach*(1+1e-6))
	both := span{max(seen.low, c.awaited.low), min(seen.high, c.awaited.high)}
	return both, both.low <= both.high
}

// settle ends the wait at a sample. The value that was due is the one of those
// awaited that comes nearest to it.
func (c *chain) settle(k int) {
	actual, e := c.signal.Values[k], c.estimates[c.result]
	due := min(max(actual, c.awaited.low), c.awaited.high)
	both, agrees := c.narrow(k)
	if agrees {
		reach := c.reach * (1 - 1e-6)
		due = min(max(due, actual-reach), actual+reach)
		e.next = both
	} else {
		// One fault is reported once, and the chain starts again from the sample.
		e.next = around(actual, e.rounding)
	}
	e.given, e.tolerant = true, nil
	if c.Tolerance != nil {
		e.tolerant = c
	}
	expected := c.expectationOf(due)
	for j := c.since; j <= k; j++ {
		c.due[j] = expected
	}
	c.waiting = false
}

// expectationOf demands the value that is due. A stated tolerance holds for the single step too.
func (c *chain) expectationOf(due float64) expectation {
	if c.Tolerance == nil && signal.Finite(due) {
		return expectation{value: due}
	}
	step := c.evaluate(c.watch.beforeStep(c.since))
	if c.Tolerance != nil && step.known() && signal.Finite(due) {
		step.value, step.drift = due, c.reach
	}
	return step
}
