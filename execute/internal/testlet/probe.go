package testlet

import (
	"math"
	"time"

	"github.com/dossier/dossier/execute/internal/machine"
	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/execute/internal/signal"
)

// A probe is an on-line check: the machine computes its condition at every
// sample, and it is judged while its state is active.
type probe struct {
	*notation.Check
	state *state
	// value must be true wherever guard is. The guard of `always A implies B` is A,
	// so that a check which never applied is not taken for one that held.
	value, guard machine.Register
	// time is that of after or within, in samples.
	time int
	// deadline is the time of within, as written.
	deadline time.Duration
	finding  signal.Finding
	// readsOutput is set if the check can say something of the target.
	readsOutput bool
}

func (c *compiler) compileChecks(st *state) {
	for _, check := range st.checks {
		var mentioned []*channel
		p := &probe{Check: check, state: st, guard: c.number(1)}
		sc := &scope{region: st.region, code: &c.observe, stream: "check", mentions: &mentioned, readsOutput: &p.readsOutput}
		condition := check.Condition
		if check.Key == "always" && condition.Kind == notation.Operator && condition.Text == "implies" {
			p.guard, condition = c.registerOf(c.typed(sc, condition.Args[0], signal.Boolean)), condition.Args[1]
		}
		v := c.typed(sc, condition, signal.Boolean)
		if check.Key == "never" {
			v = c.not(sc, v)
		}
		p.value = c.registerOf(v)
		expected := check.Key + " " + check.Condition.Source()
		if check.Time != nil && check.Key == "expect" {
			p.deadline = c.duration(check.Time, 0)
			p.time, expected = c.clock.Within(p.deadline), check.Condition.Source()+" within "+check.Time.Source()
		} else if check.Time != nil {
			p.time, expected = c.clock.AtLeast(c.duration(check.Time, 0)), expected+" after "+check.Time.Source()
		}
		p.finding = signal.Finding{Requirements: c.claim(check.Verifies), Subject: "in state " + st.Text, Expected: expected}
		if st == c.root {
			p.finding.Subject = "throughout the case"
		}
		for _, ch := range mentioned {
			p.finding.Curves = append(p.finding.Curves, ch.Text)
		}
		c.probes = append(c.probes, p)
	}
}

// A tally is a probe in one run.
type tally struct {
	*probe
	outcome signal.Outcome
	// since is the sample at which the state was entered.
	since int
	// waiting is set until the time has passed or, for expect, the condition came.
	waiting, undefined bool
}

// take judges one sample.
func (t *tally) take(sample int, registers []float64) {
	active, entered := true, sample == 0
	if g := t.state.region; g != nil {
		active, entered = registers[g.current] == float64(t.state.index), registers[g.entered] == registers[machine.Now]
	}
	if !active || entered {
		t.close()
	}
	if !active {
		return
	}
	if entered {
		t.since, t.waiting, t.undefined = sample, true, false
	}
	truth, due := registers[t.value], sample-t.since >= t.time
	switch {
	case t.Key != "expect":
		if t.waiting = !due; due && registers[t.guard] != 0 {
			t.outcome.Judge(sample, signal.Or(1-registers[t.guard], truth))
		}
	case !t.waiting:
	case truth == 1:
		if t.waiting = false; sample-t.since <= t.time {
			t.outcome.Met++
		}
	case math.IsNaN(truth) || t.undefined:
		if t.undefined = true; due {
			t.close()
		}
	case due:
		t.outcome.Violated.Add(sample, sample+1)
	}
}

// close ends a stay in the state. What was still awaited is not decided.
func (t *tally) close() {
	n := len(t.outcome.Violated)
	if t.waiting && (n == 0 || t.outcome.Violated[n-1].To <= t.since) {
		t.outcome.Leave(t.since)
	}
	t.waiting = false
}
