package spec

import (
	"time"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// An Action is one thing that a requirement demands.
type Action struct {
	// Text is the action as written, without its timing. Where Target is nil
	// it is the phrase that a script must know how to check.
	Text string
	// Number counts the actions of a requirement as they are written, from 1. One that
	// sets a whole array or composite arrives as several, which share it.
	Number int
	// Target and Value stand for "Set P to V".
	Target *Variable
	Value  *Expression
	// Tolerance is set for "plus or minus T".
	Tolerance *Expression
	// Bound is set for "P shall not be greater than V" and the like. It says how the result
	// must stand to Value or, if it is Within or Outside, to the range from Value to Upper.
	Bound Relation
	Upper *Expression
	// Sequence is set for the action on the order of calls. Value only words it.
	Sequence *CallSequence
	// Within is the deadline and For the least duration, or 0 if not stated.
	Within, For time.Duration
	Position    diag.Position
	// WithinCycles and ForCycles are set if that time was stated in cycles.
	WithinCycles, ForCycles bool
	// After delays the demand: the result must not come before that time, and Within runs from it.
	After Span
	// AtMost limits how long the result may last. It must come only if Within, For or After says so.
	AtMost Span
	// Stop is set for "until C". The result must last up to then. Call Until for its conditions.
	Stop *Stop
	// Negated is set for a phrase that must not be carried out.
	Negated bool
	// Demanded is set for a phrase that says in which declared state an entity shall be.
	Demanded StateDemand
}

// A Stop holds the conditions that together end a demand. An action points to it, and so can be compared.
type Stop struct{ Conditions []*Condition }

// NewStop gives nil for no conditions.
func NewStop(conditions ...*Condition) *Stop {
	if len(conditions) == 0 {
		return nil
	}
	return &Stop{Conditions: conditions}
}

// Until lists the conditions of the action's Stop, if it has one.
func (a *Action) Until() []*Condition {
	if a.Stop == nil {
		return nil
	}
	return a.Stop.Conditions
}

// Timed reports whether the action has a deadline or a duration.
func (a *Action) Timed() bool { return a.Within > 0 || a.For > 0 }

// Pins reports whether the action demands one value, and not any within a tolerance or a bound.
func (a *Action) Pins() bool { return a.Target != nil && a.Bound == "" && a.Tolerance == nil }

// Leaves reports whether the action is "Leave P unchanged".
func (a *Action) Leaves() bool {
	return a.Target != nil && a.Bound == "" && a.Value.Tree.Op == expr.Name && a.Value.Variable == a.Target
}

// Expressions lists the value, and the tolerance or the upper end if there is one.
func (a *Action) Expressions() []*Expression {
	var all []*Expression
	for _, e := range []*Expression{a.Value, a.Tolerance, a.Upper} {
		if e != nil {
			all = append(all, e)
		}
	}
	return all
}

// Operands lists what the action reads, in order of writing. One may come more than once.
func (a *Action) Operands() []*Variable {
	var all []*Variable
	for _, e := range a.Expressions() {
		all = append(all, e.Variables()...)
	}
	return all
}

// Wording words what an action with a Target demands of it: "(A + 1)", "less than 5".
func (a *Action) Wording() string {
	var texts []string
	for _, e := range a.Expressions() {
		texts = append(texts, e.String())
	}
	return a.word(texts)
}

func (a *Action) word(texts []string) string {
	switch {
	case a.Tolerance != nil:
		return texts[0] + " plus or minus " + texts[1]
	case a.Upper != nil:
		return string(a.Bound) + " [" + texts[0] + ", " + texts[1] + "]"
	case a.Bound.Classifies():
		return string(a.Bound)
	case a.Bound != "":
		return string(a.Bound) + " " + texts[0]
	}
	return texts[0]
}

// Expected evaluates the Value of an action on the values before the call. Its error
// says why the requirement has no result for them. To judge a result, call Result.
func (a *Action) Expected(before Lookup) (expr.Value, error) { return a.Value.Evaluate(before) }

// Constant gives the result of a "Set" that reads nothing but constants, and else the
// zero Value.
func (a *Action) Constant() expr.Value {
	if a.Target == nil || a.Bound != "" {
		return expr.Value{}
	}
	value, _ := a.Expected(func(v *Variable) expr.Value { return v.Fixed })
	return value
}

// Aim finds a value within an operand's range for which a "Set" has a wanted result.
// It gives the zero Value if it finds none.
func (a *Action) Aim(operand *Variable, wanted expr.Value, values Lookup) expr.Value {
	if a.Bound != "" || !values(operand).Known() {
		return expr.Value{}
	}
	for _, value := range []expr.Value{wanted, a.Value.Solve(operand, wanted, values)} {
		result, err := a.Expected(values.With(operand, value))
		if err == nil && operand.Allows(value) && a.Target.Type.Accepts(wanted, result) {
			return value
		}
	}
	return expr.Value{}
}
