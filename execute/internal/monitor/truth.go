package monitor

// @relation(TOR-MONITOR-13, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

const noResultRemedy = "add a condition that rules this out, or keep the case from those values"

// truthOf gives the truth of a condition for values that are read at or before a sample.
// It is signal.Unknown where right software may take the condition either way. What
// has no default value is no such doubt: a condition on it does not hold before the run.
func (w *watch) truthOf(c *spec.Condition, values spec.Lookup, sample int) float64 {
	switch {
	case c.Relation == spec.AnyOf:
		truth := 0.0
		for _, member := range c.Members {
			truth = signal.Or(truth, w.truthOf(member, values, sample))
		}
		return truth
	case c.Doubtful(values):
		return signal.Unknown
	case c.Holds(values):
		return 1
	case c.Formula != nil && whyNoResult(c, values) != nil:
		return signal.Unknown
	case c.Formula == nil && w.hasNoSample(c.Subject, sample):
		return signal.Unknown
	case w.gapped && w.readsGap(c, values, sample):
		return signal.Unknown
	}
	return 0
}

// readsGap reports whether a condition lacks a value because a sample is missing.
func (w *watch) readsGap(c *spec.Condition, values spec.Lookup, sample int) bool {
	return slices.ContainsFunc(c.Variables(), func(v *spec.Variable) bool {
		return !values(v).Known() && (w.hasNoSample(v, sample) || w.hasNoSample(v, max(sample-1, 0)))
	})
}

// hasNoSample reports whether the variable is a phrase whose formula has no value.
func (w *watch) hasNoSample(v *spec.Variable, sample int) bool {
	i, tied := w.Variables[v]
	return tied && !signal.Known(w.Signals[i].Values[sample])
}

// whyNoResult says why a side of a computed condition has no result, though all that it
// reads has a value.
func whyNoResult(c *spec.Condition, values spec.Lookup) error {
	_, err := c.Formula.Evaluate(values.Symbols, expr.Exact)
	if err == nil || !allKnown(c.Variables(), values) {
		return nil
	}
	return err
}

func allKnown(variables []*spec.Variable, values spec.Lookup) bool {
	return !slices.ContainsFunc(variables, func(v *spec.Variable) bool { return !values(v).Known() })
}

func (w *watch) lacksValue(variables []*spec.Variable, sample int) bool {
	return !allKnown(variables, w.beforeStep(sample))
}

// undefined says why it is not known whether the requirement applies at a sample. An event
// rests on the sample before too.
func (w *watch) undefined(sample int) string {
	for k := sample; k >= max(sample-1, 0); k-- {
		for _, c := range w.Behaviour.Numbered() {
			if why := w.doubtOf(c, k); why != "" {
				return why
			}
		}
	}
	return w.phraseUndefined(sample)
}

// doubtOf says why a condition is neither true nor false, if it is.
func (w *watch) doubtOf(c *spec.Condition, sample int) string {
	values := w.beforeStep(sample)
	if c.Clause == spec.When {
		values = w.at(sample)
	}
	when := w.Clock.Show(sample)
	if c.Doubtful(values) {
		return fmt.Sprintf("the rounding of floats decides %q at %s, so right software may take it either way; "+
			"give values that are further from its limit", c.Text, when)
	}
	if c.Formula == nil {
		return ""
	}
	if err := whyNoResult(c, values); err != nil {
		return fmt.Sprintf("%q is neither true nor false at %s: %v; %s", c.Text, when, err, noResultRemedy)
	}
	return ""
}

func (w *watch) phraseUndefined(sample int) string {
	return "a phrase of the requirement has no value at " + w.Clock.Show(sample) + "; " + signal.NoValueRemedy
}
