// Package oracle runs generated cases, with the requirements that apply to a
// case as its expected results.
package oracle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/internal/spec"
	"github.com/dossier/dossier/ism"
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
	// tied holds the variables that a data interaction names.
	tied map[*spec.Variable]bool
}

type phrase struct {
	binder script.Binder
	text   string
}

// A Need is a phrase that cases must have bound.
type Need struct {
	Binder script.Binder
	Phrase string
	// Places holds where each requirement has the phrase.
	Places map[string]diag.Position

	binding *script.Binding
}

// A given is a binding and what it establishes: a variable, or a stand-in for a
// whole composite parameter.
type given struct {
	binding  *script.Binding
	variable *spec.Variable
}

// Prepare makes the cases of a design runnable.
func Prepare(s *spec.Specification, d *ism.Design, library *script.Library) *Plan {
	p := &Plan{library: library, needs: map[phrase]*Need{}, parameters: map[*spec.Variable]given{}, tied: map[*spec.Variable]bool{}}
	for _, constraint := range s.Constraints {
		for _, c := range constraint.Numbered() {
			for _, v := range c.Variables() {
				p.tied[v] = true
			}
		}
	}
	for _, m := range d.Models {
		p.bindParameters(m)
	}
	type sighting struct {
		model *ism.Model
		need  *Need
	}
	seen := map[sighting]bool{}
	for _, c := range d.Cases {
		for _, parameter := range c.Model.Parameters {
			v := parameter.Variable
			if wanted, ok := establishing(v, c.Values[v]); ok {
				if n := p.need(wanted); n.binding == nil && !seen[sighting{c.Model, n}] {
					seen[sighting{c.Model, n}] = true
					n.notePlaces(c, v)
				}
			}
		}
		for _, b := range c.Applies {
			for _, a := range b.Actions {
				if a.Target == nil && !a.Timed() {
					p.need(phrase{script.Then, a.Text}).Places[b.Requirement] = a.Position
				}
			}
			for _, condition := range lasting(c, b) {
				for _, v := range condition.Variables() {
					if v.Role == spec.Object || v.Role == spec.Collection {
						p.need(phrase{script.Then, v.Phrase(c.Values[v])}).Places[b.Requirement] = condition.Position
					}
				}
			}
		}
		p.Cases = append(p.Cases, language.Case{Case: describe(c), Run: func(t *language.Trial) error { return p.run(t, c) }})
	}
	p.listUnbound()
	p.listUnused(s)
	return p
}

func (p *Plan) bindParameters(m *ism.Model) {
	wholes := map[*spec.Parameter]*spec.Variable{}
	for _, parameter := range m.Parameters {
		v := parameter.Variable
		if v.Role != spec.Data {
			continue
		}
		if b := p.library.Parameter(v.Name); b != nil {
			p.parameters[v] = given{b, v}
		} else if b := p.library.Parameter(v.Parameter.Name); b != nil {
			if known, ok := p.parameters[v]; ok {
				wholes[v.Parameter] = known.variable
			} else if wholes[v.Parameter] == nil {
				wholes[v.Parameter] = &spec.Variable{Name: v.Parameter.Name, Parameter: v.Parameter}
			}
			p.parameters[v] = given{b, wholes[v.Parameter]}
		}
	}
}

// establishing names the binding that gives a variable a value, if it takes one.
func establishing(v *spec.Variable, value spec.Value) (phrase, bool) {
	switch {
	case v.Role == spec.Data || !value.Known():
		return phrase{}, false
	case v.Role == spec.Event:
		return phrase{script.When, v.Name}, value == spec.Bool(true)
	}
	return phrase{script.Given, v.Phrase(value)}, true
}

// lasting lists the While conditions of a requirement that must still hold after
// the case: those about nothing that an action of the case sets.
func lasting(c *ism.Case, b *spec.Behaviour) []*spec.Condition {
	var conditions []*spec.Condition
	for _, condition := range b.Conditions {
		if condition.Clause == spec.While && !slices.ContainsFunc(condition.Variables(), func(v *spec.Variable) bool { return sets(c, v) }) {
			conditions = append(conditions, condition)
		}
	}
	return conditions
}

// sets reports whether an action of the case is about a variable.
func sets(c *ism.Case, v *spec.Variable) bool {
	return slices.ContainsFunc(c.Applies, func(b *spec.Behaviour) bool {
		return slices.ContainsFunc(b.Actions, func(a *spec.Action) bool { return a.Target == v })
	})
}

func (p *Plan) need(wanted phrase) *Need {
	n := p.needs[wanted]
	if n == nil {
		n = &Need{Binder: wanted.binder, Phrase: wanted.text, Places: map[string]diag.Position{}, binding: p.library.Phrase(wanted.binder, wanted.text)}
		if g := p.library.Phrase(script.Given, wanted.text); n.binding == nil && n.Binder == script.Then && g != nil {
			n.binding = g.Holds
		}
		p.needs[wanted] = n
	}
	return n
}

// notePlaces finds the conditions on a variable. One that only a data
// interaction speaks of is charged to a requirement of the case.
func (n *Need) notePlaces(c *ism.Case, v *spec.Variable) {
	found := false
	for _, b := range c.Model.Behaviours {
		for _, condition := range b.Numbered() {
			if condition.Subject == v {
				n.Places[b.Requirement], found = condition.Position, true
			}
		}
	}
	if !found {
		n.Places[c.Applies[0].Requirement] = c.Applies[0].Position
	}
}

// First returns the earliest place of the phrase.
func (n *Need) First() diag.Position {
	return slices.MinFunc(slices.Collect(maps.Values(n.Places)), diag.Position.Compare)
}

// listUnbound joins the spellings that one binding would serve.
func (p *Plan) listUnbound() {
	firsts := map[*Need]diag.Position{}
	for _, n := range p.needs {
		if n.binding == nil {
			firsts[n] = n.First()
		}
	}
	joined := map[phrase]*Need{}
	for _, n := range slices.SortedFunc(maps.Keys(firsts), func(a, b *Need) int {
		return cmp.Or(firsts[a].Compare(firsts[b]), cmp.Compare(a.Binder, b.Binder), cmp.Compare(a.Phrase, b.Phrase))
	}) {
		key := phrase{n.Binder, spec.PhraseKey(n.Phrase)}
		if first := joined[key]; first != nil {
			maps.Copy(first.Places, n.Places)
		} else {
			joined[key], p.Unbound = n, append(p.Unbound, n)
		}
	}
}

// listUnused goes by the requirements, not the cases: a binding that no case
// happens to need is no mistake.
func (p *Plan) listUnused(s *spec.Specification) {
	used := map[*script.Binding]bool{}
	conditions := func(conditions []*spec.Condition) {
		for _, c := range conditions {
			if c.Subject.Role == spec.Data {
				continue
			}
			values := []spec.Value{spec.Bool(true), spec.Bool(false)}
			if c.Subject.Role == spec.Collection {
				values = []spec.Value{spec.None, spec.Some, spec.All}
			}
			for _, value := range values {
				if wanted, ok := establishing(c.Subject, value); ok {
					used[p.library.Phrase(wanted.binder, wanted.text)], used[p.library.Phrase(script.Then, wanted.text)] = true, true
				}
			}
		}
	}
	for _, b := range s.Behaviours {
		conditions(b.Numbered())
		for _, a := range b.Actions {
			if a.Target == nil {
				used[p.library.Phrase(script.Then, a.Text)] = true
			}
		}
	}
	for _, c := range s.Constraints {
		conditions(c.Numbered())
	}
	for _, b := range p.library.Bindings {
		if !used[b] && !b.OfParameter {
			p.Unused = append(p.Unused, b)
		}
	}
}

func describe(c *ism.Case) record.Case {
	described := record.Case{ID: c.ID, Kind: record.Generated, Procedure: c.Model.Name, Position: c.Applies[0].Position,
		Purpose: c.Purpose, Robustness: c.Robustness, Inputs: make([]record.Input, 0, len(c.Model.Parameters))}
	for _, b := range c.Applies {
		described.Requirements = append(described.Requirements, b.Requirement)
	}
	slices.Sort(described.Requirements)
	described.Requirements = slices.Compact(described.Requirements)
	if c.Overlap {
		described.NoCredit = "several requirements apply, and the response of any one is accepted"
	}
	for _, parameter := range c.Model.Parameters {
		if v := parameter.Variable; c.Values[v].Known() {
			// An object's value is its state, which its name need not repeat.
			name := v.Name
			if v.Role == spec.Object {
				name = parameter.Name
			}
			described.Inputs = append(described.Inputs, record.Input{Name: name, Value: v.Show(c.Values[v])})
		}
	}
	return described
}
