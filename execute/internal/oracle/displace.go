package oracle

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/internal/spec"
)

// displaceable lists, by parameter, the "Set P to V" whose P may start at any
// value as far as the requirements go. What a binding has established may rest
// on any state, so a case that has one gets none.
func (r *run) displaceable() (groups [][]*spec.Action) {
	for _, parameter := range r.Model.Parameters {
		v := parameter.Variable
		if _, bound := r.parameters[v]; bound || v.Role == spec.Object || v.Role == spec.Collection {
			return nil
		}
	}
	if r.Overlap {
		return nil
	}
	var actions []*spec.Action
	var operands []*spec.Variable
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			if a.Target != nil && !a.Timed() {
				actions, operands = append(actions, a), append(operands, a.Value.Variables()...)
			}
		}
	}
	for _, a := range actions {
		v := a.Target
		if v.IsOutput() || !changeable(v) || r.Values[v].Known() || r.tied[v] || slices.Contains(operands, v) ||
			r.library.Parameter(v.Name) != nil || r.library.Parameter(v.Parameter.Name) != nil {
			continue
		}
		if i := slices.IndexFunc(groups, func(g []*spec.Action) bool { return g[0].Target.Parameter == v.Parameter }); i >= 0 {
			groups[i] = append(groups[i], a)
		} else {
			groups = append(groups, []*spec.Action{a})
		}
	}
	return groups
}

// displace moves state off the value that an action is about to give it, or else
// software that does nothing would pass. A target may refuse: the record then
// says that the value was there before.
func (r *run) displace() {
	for _, actions := range r.displaceable() {
		r.readOperands()
		name := actions[0].Target.Parameter.Name
		var state target.Values
		r.add(target.Request{Op: target.Get, Names: []string{name}}, func() error {
			state, _ = r.trial.Session.Get(name)
			return r.trial.Session.Err()
		})
		r.add(target.Request{}, func() error {
			var already []string
			for _, a := range actions {
				actual := state.At(a.Target)
				if expected, err := a.Expected(r.valueBefore); err == nil && a.Target.Type.Accepts(expected, actual.Value) {
					if other := another(a.Target, expected); other.Known() {
						already = append(already, a.Target.Name+" is "+actual.String()+" already")
						state.Put(a.Target, target.Datum{Value: other})
					}
				}
			}
			if len(already) > 0 {
				values := target.Values{name: state[name]}
				r.trial.Note(strings.Join(already, ", ") + ", so set " + values.String() + language.Outcome(nil, r.trial.Session.Set(values)))
			}
			return r.trial.Session.Err()
		})
	}
}

// another returns a normal value of the variable that cannot pass for the given
// one, or the zero Value if there is none.
func another(v *spec.Variable, value spec.Value) spec.Value {
	t, candidates := v.Type, slices.Clone(v.Expected)
	switch {
	case t.Kind == spec.Boolean:
		candidates = append(candidates, spec.Bool(false), spec.Bool(true))
	case t.Kind == spec.String:
		length := max(1, int(t.Min.Float64()))
		candidates = append(candidates, spec.Text(strings.Repeat("A", length)), spec.Text(strings.Repeat("B", length)))
	case t.Numeric() && value.IsNumber():
		candidates = append(candidates, t.Above(value), t.Below(value), t.Min, t.Max)
	}
	for _, literal := range t.Literals {
		candidates = append(candidates, spec.Text(literal))
	}
	for _, c := range candidates {
		if v.Allows(c) && !t.Accepts(value, c) {
			return c
		}
	}
	return spec.Value{}
}
