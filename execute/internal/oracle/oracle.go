// Package oracle runs generated cases, with the requirements that apply to a
// case as its expected results.
package oracle

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// A Plan is the generated cases, and how the scripts' bindings meet their needs.
type Plan struct {
	Cases []language.Case
	// Unbound lists the phrases that cases need and no script binds, in order of
	// their first place in the requirements.
	Unbound []*Need
	// Unused lists the bindings of phrases that no requirement has.
	Unused []*script.Binding

	library *script.Library
	needs   map[phrase]*Need
	// parameters holds the Given of each Data variable that has one.
	parameters map[*spec.Variable]given
	// interactions finds the data interactions that name a variable.
	interactions map[*spec.Variable][]*spec.Constraint
	keeping      map[*spec.Action]bool
	// monitored holds the requirements that have a monitor too.
	monitored map[*spec.Behaviour]language.Drive
	// driving finds the operational requirements that set a variable. A testlet's
	// output has an entry even if there are none.
	driving map[*spec.Variable][]*spec.Behaviour
	// setOverTime marks what a requirement sets that no single case can judge.
	setOverTime map[*spec.Variable]bool
	leadIns     map[*spec.Variable][]leadIn
	// arrays holds the elements of each array in the state.
	arrays [][]*spec.Variable
	// lengthy holds the IDs of the cases that are held for many cycles.
	lengthy map[string]bool
	// resting has, for each input of the operational requirements, a value that asks for little.
	resting spec.Assignment
	// operational has the cases of each operational requirement.
	operational map[*spec.Behaviour][]*ism.Case
}

// A given is a binding and what it establishes: a variable, or a stand-in for a
// whole composite parameter.
type given struct {
	binding  *script.Binding
	variable *spec.Variable
}

// Prepare makes the cases of a design runnable.
func Prepare(
	s *spec.Specification, d *ism.Design, library *script.Library, monitored map[*spec.Behaviour]language.Drive,
) *Plan {
	p := &Plan{library: library, keeping: d.Keeping, monitored: monitored, needs: map[phrase]*Need{}}
	p.bindParameters(s)
	p.indexVariables(s)
	seen := map[sighting]bool{}
	p.operational = map[*spec.Behaviour][]*ism.Case{}
	for _, c := range d.Cases {
		p.noteNeeds(c, seen)
		for _, b := range c.Applies {
			if b.Service == nil {
				p.operational[b] = append(p.operational[b], c)
			}
		}
		run := func(t *language.Trial) error { return p.run(t, c) }
		p.Cases = append(p.Cases, language.Case{Case: describe(c), Run: run})
	}
	p.findLeadIns(d.Cases)
	p.chooseLengthy(d.Cases)
	p.listUnbound()
	p.listUnused(s)
	return p
}

func (p *Plan) bindParameters(s *spec.Specification) {
	p.parameters = map[*spec.Variable]given{}
	parameters := slices.Clone(s.Parameters)
	for _, service := range s.Services {
		parameters = append(parameters, service.Parameters...)
	}
	for _, parameter := range parameters {
		whole := given{p.library.Parameter(parameter.Name), &spec.Variable{Name: parameter.Name, Parameter: parameter}}
		for _, v := range parameter.Variables {
			b := p.library.Parameter(v.Name)
			if b != nil {
				p.parameters[v] = given{b, v}
			} else if whole.binding != nil {
				p.parameters[v] = whole
			}
		}
	}
}

func (p *Plan) indexVariables(s *spec.Specification) {
	p.interactions = map[*spec.Variable][]*spec.Constraint{}
	for _, constraint := range s.Constraints {
		for _, v := range variablesOf(constraint.Numbered()) {
			p.interactions[v] = append(p.interactions[v], constraint)
		}
	}
	p.arrays = arraysOf(s)
	p.driving = s.Driving()
	p.setOverTime = map[*spec.Variable]bool{}
	for _, b := range s.Temporal {
		for _, v := range b.Results() {
			p.setOverTime[v] = v.Parameter.Flow != spec.Input
			if p.setOverTime[v] && !p.driven(v) {
				p.driving[v] = nil
			}
		}
	}
	for _, drive := range p.monitored {
		for _, v := range drive.Outputs {
			if !p.driven(v) {
				p.driving[v] = nil
			}
		}
	}
}

// driven reports whether a variable is an output of the software's own cycle.
func (p *Plan) driven(v *spec.Variable) bool {
	_, is := p.driving[v]
	return is
}

func (p *Plan) bound(v *spec.Variable) bool { return p.parameters[v].binding != nil }

func (p *Plan) isMonitored(b *spec.Behaviour) bool {
	_, is := p.monitored[b]
	return is
}

func variablesOf(conditions []*spec.Condition) []*spec.Variable {
	return (&spec.Condition{Relation: spec.AnyOf, Members: conditions}).Variables()
}

func isObject(v *spec.Variable) bool { return v.Role == spec.Object || v.Role == spec.Collection }

// changeable reports whether a variable is state that a case could disturb.
func changeable(v *spec.Variable) bool {
	return v.Role == spec.Data && !v.IsInput() && !v.Fixed.Known() && v.PreviousOf == nil
}

// byName lists the variables that have a value.
func byName(values spec.Assignment) []*spec.Variable {
	variables := make([]*spec.Variable, 0, len(values))
	for v := range values {
		variables = append(variables, v)
	}
	slices.SortFunc(variables, func(a, b *spec.Variable) int { return strings.Compare(a.Name, b.Name) })
	return variables
}

// lasting lists the While conditions of a requirement that must still hold after
// the case: those about nothing that an action of the case sets.
func lasting(c *ism.Case, b *spec.Behaviour) []*spec.Condition {
	var conditions []*spec.Condition
	isSet := func(v *spec.Variable) bool { return sets(c, v) }
	for _, condition := range b.Conditions {
		if condition.Clause == spec.While && !slices.ContainsFunc(condition.Variables(), isSet) {
			conditions = append(conditions, condition)
		}
	}
	return conditions
}

// sets reports whether an action of the case is about a variable.
func sets(c *ism.Case, v *spec.Variable) bool {
	return slices.ContainsFunc(c.Applies, func(b *spec.Behaviour) bool { return setBy(b, v) })
}

func setBy(b *spec.Behaviour, v *spec.Variable) bool {
	return slices.ContainsFunc(b.Actions, func(a *spec.Action) bool { return a.Target == v })
}

func requirementsOf(behaviours []*spec.Behaviour) []string {
	var ids []string
	for _, b := range behaviours {
		ids = append(ids, b.Requirement)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func describe(c *ism.Case) record.Case {
	described := record.Case{ID: c.ID, Kind: record.Generated, Procedure: c.Model.Name, Position: c.Applies[0].Position,
		Purpose: c.Purpose, Robustness: c.Robustness, Inputs: make([]record.Input, 0, len(c.Model.Parameters))}
	described.Requirements = requirementsOf(c.Applies)
	if c.Overlap {
		described.NoCredit = "several requirements apply, and the response of any one is accepted"
	}
	for _, parameter := range c.Model.Parameters {
		v := parameter.Variable
		if c.Values[v].Known() && !behindNull(c, v) && !isOtherState(v, c.Values[v]) {
			// An object's value is its state, which its name need not repeat.
			name := v.Name
			if v.Role == spec.Object {
				name = parameter.Name
			}
			if v.Exclusive != nil {
				name = v.Exclusive.Label()
			}
			described.Inputs = append(described.Inputs, inputOf(name, v, c.Values[v]))
		}
	}
	left, _ := c.Transition()
	if left != nil {
		name := left.Exclusive.Label() + " before the trigger"
		described.Inputs = append(described.Inputs, inputOf(name, left, expr.Bool(true)))
	}
	for _, v := range byName(c.Before) {
		name := v.Name + " before the trigger"
		if v.PreviousOf != nil {
			name = v.PreviousOf.Name + " two cycles before"
		}
		recalled := func(w *spec.Variable) bool { return w.PreviousOf == v }
		if !slices.ContainsFunc(plannedPrevious(c), recalled) {
			described.Inputs = append(described.Inputs, inputOf(name, v, c.Before[v]))
		}
	}
	for _, v := range byName(c.Start) {
		described.Inputs = append(described.Inputs, inputOf(v.Name, v, c.Start[v]))
	}
	return described
}

func inputOf(name string, v *spec.Variable, value expr.Value) record.Input {
	return record.Input{Name: name, Value: v.Show(value), Unit: v.Type.Unit.String()}
}
