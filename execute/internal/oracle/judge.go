package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/internal/spec"
)

// judge compares what was read with what each requirement demands.
func (r *run) judge() error {
	responses := make([][]record.Check, len(r.Applies))
	for i, b := range r.Applies {
		responses[i] = r.response(b)
	}
	if r.Overlap {
		// The best response stands for the case: one that held in full, or else
		// one that may have.
		held := func(checks []record.Check) bool {
			return !slices.ContainsFunc(checks, func(c record.Check) bool { return c.Verdict != record.Passed })
		}
		possible := func(checks []record.Check) bool { _, failed := first(checks, record.Failed); return !failed }
		if i := slices.IndexFunc(responses, held); i >= 0 {
			responses, r.stumble = responses[i:i+1], nil
		} else if i := slices.IndexFunc(responses, possible); i >= 0 {
			responses = responses[i : i+1]
		}
	}
	for _, checks := range responses {
		for _, c := range checks {
			r.trial.Check(c)
		}
	}
	return r.stumble
}

func first(checks []record.Check, verdict record.Verdict) (record.Check, bool) {
	if i := slices.IndexFunc(checks, func(c record.Check) bool { return c.Verdict == verdict }); i >= 0 {
		return checks[i], true
	}
	return record.Check{}, false
}

// response checks one requirement.
func (r *run) response(b *spec.Behaviour) []record.Check {
	var checks []record.Check
	lapsed := false
	for _, c := range lasting(r.Case, b) {
		check, broke := r.stillHolds(c)
		checks, lapsed = append(checks, check), lapsed || broke
	}
	for _, a := range b.Actions {
		open := record.Check{Subject: a.Text, Expected: "True", Verdict: record.Unknown}
		switch {
		case a.Timed():
			open.Expected, open.Actual = timing(a), "a generated case cannot check time; drive it with a testlet"
			checks = append(checks, open)
		case a.Target != nil:
			checks = append(checks, r.compare(a))
		case r.needs[phrase{script.Then, a.Text}].binding == nil:
			open.Actual = fmt.Sprintf("no script binds then(%q)", a.Text)
			checks = append(checks, open)
		default:
			checks = append(checks, r.judged[r.needs[phrase{script.Then, a.Text}].binding]...)
		}
	}
	for i := range checks {
		// A requirement whose While lapsed demands nothing, so it cannot fail.
		if checks[i].Requirement = b.Requirement; lapsed && checks[i].Verdict == record.Failed {
			checks[i].Verdict = record.Unknown
		}
	}
	return checks
}

func timing(a *spec.Action) string {
	var words []string
	if a.Within > 0 {
		words = append(words, "within "+a.Within.String())
	}
	if a.For > 0 {
		words = append(words, "for at least "+a.For.String())
	}
	return strings.Join(words, ", ")
}

// compare checks a "Set P to V".
func (r *run) compare(a *spec.Action) record.Check {
	c := record.Check{Subject: a.Target.Name, Expected: a.Value.String(), Verdict: record.Unknown}
	expected, err := a.Expected(r.valueBefore)
	if err == nil {
		err = r.soundOperands(a)
	}
	if err != nil {
		c.Actual = "the expected value cannot be worked out: " + err.Error()
		return c
	}
	c.Expected = target.Datum{Value: expected}.String()
	actual := r.scene.Out.At(a.Target)
	if !a.Target.IsOutput() {
		got := r.after[a.Target.Parameter.Name]
		if _, refused := errors.AsType[*target.Refused](got.err); refused && r.stumble == nil {
			r.stumble = got.err
		}
		if actual = got.values.At(a.Target); actual.Null() {
			c.Actual = got.lack(a.Target)
			return c
		}
	}
	switch c.Actual, c.Verdict = actual.String(), record.Failed; {
	case actual.Null():
		c.Actual = "nothing (the reply lacks it)"
	case a.Target.Type.Accepts(expected, actual.Value):
		c.Verdict = record.Passed
	}
	return c
}

// soundOperands refuses what the target gave for an operand if it is no value of
// that kind, such as "(not written)": the same nonsense afterwards would pass.
func (r *run) soundOperands(a *spec.Action) error {
	for _, v := range a.Value.Variables() {
		got, t := r.before[v.Parameter.Name].values.At(v), v.Type
		sound := t.Contains(got.Value) || t.Numeric() && got.Value.IsNumber() || t.Kind == spec.String && got.Value.IsText()
		if !sound && !got.Null() && !v.IsInput() && !r.Values[v].Known() {
			return fmt.Errorf("%s was %s beforehand, which is not of the type %s", v.Name, got, t.Name)
		}
	}
	return nil
}

// lack words why a reading has no value for a variable.
func (got reading) lack(v *spec.Variable) string {
	if got.err != nil {
		return got.err.Error()
	}
	return "the target gave no value for " + v.Name
}

// valueBefore gives an input as it was sent, which a binding may have translated.
func (r *run) valueBefore(v *spec.Variable) spec.Value {
	if v.IsInput() {
		return cmp.Or(r.scene.In.At(v).Value, r.Values[v])
	}
	return cmp.Or(r.Values[v], v.Fixed, r.before[v.Parameter.Name].values.At(v).Value)
}

// stillHolds checks a While condition after the stimulus. It has lapsed if it
// is known not to hold, rather than not known to.
func (r *run) stillHolds(c *spec.Condition) (check record.Check, lapsed bool) {
	var doubts, changes []string
	after := spec.Assignment{}
	for _, v := range c.Variables() {
		switch {
		case changeable(v):
			got := r.after[v.Parameter.Name]
			switch actual := got.values.At(v); {
			case actual.Null():
				doubts = append(doubts, got.lack(v))
			case v.Type.Accepts(r.Values[v], actual.Value):
				after[v] = r.Values[v]
			default:
				after[v], changes = actual.Value, append(changes, v.Name+" is "+actual.String())
			}
		case v.Role == spec.Object || v.Role == spec.Collection:
			text := v.Phrase(r.Values[v])
			checks := r.judged[r.needs[phrase{script.Then, text}].binding]
			if _, failed := first(checks, record.Failed); failed {
				changes = append(changes, fmt.Sprintf("%q is false", text))
			} else if open, unknown := first(checks, record.Unknown); unknown {
				doubts = append(doubts, open.Actual)
			} else if len(checks) == 0 {
				doubts = append(doubts, fmt.Sprintf("no script binds then(%q)", text))
			} else {
				after[v] = r.Values[v]
			}
		default:
			after[v] = cmp.Or(r.Values[v], v.Fixed)
		}
	}
	check = record.Check{Subject: "while " + c.Text, Expected: "holds afterwards", Actual: "holds", Verdict: record.Passed}
	switch {
	case c.Holds(after.Lookup):
	case len(doubts) > 0:
		check.Actual, check.Verdict = "it cannot be checked: "+strings.Join(doubts, "; "), record.Unknown
	default:
		check.Actual, check.Verdict, lapsed = "it no longer holds: "+strings.Join(changes, ", "), record.Unknown, true
	}
	return check, lapsed
}
