package monitor

// @relation(TOR-MONITOR-18, scope=file)

import (
	"maps"
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// deriveLasting gives each condition that must last a signal of its own, which is true once it
// has. The watch then has a requirement whose conditions ask about one sample, as all others do.
func (w *watch) deriveLasting() {
	b := *w.Behaviour
	w.Monitor = &Monitor{Behaviour: &b, Variables: maps.Clone(w.Variables), Results: w.Results}
	w.Signals, w.Answers = slices.Clip(w.Signals), slices.Clip(w.Answers)
	b.Conditions = w.derive(b.Conditions, "")
}

// derive reads the conditions as those of a clause, or each as that of its own.
func (w *watch) derive(conditions []*spec.Condition, clause spec.Clause) []*spec.Condition {
	derived := slices.Clone(conditions)
	for i, c := range conditions {
		now := *c
		if clause != "" {
			now.Clause = clause
		}
		now.Members = w.derive(c.Members, now.Clause)
		derived[i] = &now
		if c.For.Stated() {
			derived[i] = w.lasted(&now)
		}
	}
	return derived
}

// lasted makes the condition which says that another has lasted. An alternative keeps its members,
// each of which then counts only once the whole has lasted.
func (w *watch) lasted(c *spec.Condition) *spec.Condition {
	unprimed := func(v *spec.Variable) bool { return w.isGiven(v) && w.unprimed(v) }
	far := c.Lasting().AtLeast(time.Duration(w.Clock))
	lasted := persisted(w.truthsOf(c), 0, far, slices.ContainsFunc(c.Variables(), unprimed))
	return w.gated(c, lasted, slices.ContainsFunc(c.Variables(), w.isAnswer))
}

func (w *watch) gated(c *spec.Condition, gate []float64, answered bool) *spec.Condition {
	result := &spec.Condition{ID: c.ID, Text: c.Text, Clause: c.Clause, Position: c.Position, Relation: spec.AnyOf}
	for _, member := range c.Members {
		result.Members = append(result.Members, w.gated(member, gate, answered))
	}
	if c.Relation == spec.AnyOf {
		return result
	}
	values := w.truthsOf(c)
	for k := range values {
		values[k] = signal.And(values[k], gate[k])
	}
	result.Subject = &spec.Variable{Name: c.Text, Type: signal.Boolean, Default: expr.Bool(false)}
	result.Relation, result.Operands = spec.Equal, []spec.Operand{{Value: expr.Bool(true)}}
	w.Variables[result.Subject] = len(w.Signals)
	if answered {
		w.Answers = append(w.Answers, len(w.Signals))
	}
	w.Signals = append(w.Signals, &signal.Signal{Name: c.Text, Type: signal.Boolean, Values: values})
	return result
}

// truthsOf gives the truth of a condition at each sample. It asks only near a change of what that reads.
func (w *watch) truthsOf(c *spec.Condition) []float64 {
	read := w.signalsOf(c)
	truths := make([]float64, w.samples)
	changed := w.Lag
	for k := range truths {
		if k > 0 && slices.ContainsFunc(read, func(x []float64) bool { return x[k] != x[k-1] }) {
			changed = max(changed, k)
		}
		switch {
		case k > changed+1:
			truths[k] = truths[k-1]
		case c.Clause == spec.When:
			truths[k] = w.truthOf(c, w.at(k), k)
		default:
			truths[k] = w.truthOf(c, w.beforeStep(k), k)
		}
	}
	return truths
}

// stopOf gives where the conditions that end an action hold together. They read each sample as it is.
func (w *watch) stopOf(a *spec.Action) truths {
	stop := slices.Repeat([]float64{1}, w.samples)
	for _, c := range w.derive(a.Until(), spec.When) {
		for k, truth := range w.truthsOf(c) {
			stop[k] = signal.And(stop[k], truth)
		}
	}
	return newTruths(stop)
}
