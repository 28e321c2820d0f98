package oracle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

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

// A sighting is a need that a model has.
type sighting struct {
	model *ism.Model
	need  *Need
}

// noteNeeds lists the phrases that a case must have bound.
func (p *Plan) noteNeeds(c *ism.Case, seen map[sighting]bool) {
	for _, parameter := range c.Model.Parameters {
		v := parameter.Variable
		wanted, ok := establishing(establishedFor(c, v), c.Values[v])
		if !ok {
			continue
		}
		n := p.need(wanted)
		if n.binding == nil && !seen[sighting{c.Model, n}] {
			seen[sighting{c.Model, n}] = true
			n.notePlaces(c, v)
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
				if isObject(v) {
					p.need(phrase{script.Then, p.lastingPhrase(v, c.Values)}).Places[b.Requirement] = condition.Position
				}
			}
		}
	}
}

// establishing names the binding that gives a variable a value, if it takes one.
func establishing(v *spec.Variable, value expr.Value) (phrase, bool) {
	switch {
	case v.Role == spec.Data || !value.Known() || isOtherState(v, value):
		return phrase{}, false
	case v.Role == spec.Event:
		return phrase{script.When, v.Name}, value == expr.Bool(true)
	}
	return phrase{script.Given, v.Phrase(value)}, true
}

func (p *Plan) need(wanted phrase) *Need {
	n := p.needs[wanted]
	if n == nil {
		n = &Need{Binder: wanted.binder, Phrase: wanted.text, Places: map[string]diag.Position{}}
		n.binding = p.library.Phrase(wanted.binder, wanted.text)
		if n.Binder == script.Then {
			n.binding = p.checking(wanted.text)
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
			if condition.Subject == v || v.Exclusive != nil && condition.Subject.Exclusive == v.Exclusive {
				n.Places[b.Requirement] = condition.Position
				found = true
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
		for b := range p.monitored {
			delete(n.Places, b.Requirement) // a testlet gives the phrase its meaning
		}
		if n.binding == nil && len(n.Places) > 0 {
			firsts[n] = n.First()
		}
	}
	joined := map[phrase]*Need{}
	for _, n := range slices.SortedFunc(maps.Keys(firsts), func(a, b *Need) int {
		return cmp.Or(firsts[a].Compare(firsts[b]), cmp.Compare(a.Binder, b.Binder), cmp.Compare(a.Phrase, b.Phrase))
	}) {
		key := phrase{n.Binder, spec.PhraseKey(n.Phrase)}
		first := joined[key]
		if first != nil {
			maps.Copy(first.Places, n.Places)
		} else {
			joined[key] = n
			p.Unbound = append(p.Unbound, n)
		}
	}
}

// listUnused goes by the requirements, not the cases: a binding that no case
// happens to need is no mistake.
func (p *Plan) listUnused(s *spec.Specification) {
	used := map[*script.Binding]bool{}
	conditions := func(conditions []*spec.Condition) {
		for _, c := range conditions {
			for _, value := range phraseValues(c.Subject) {
				wanted, ok := establishing(c.Subject, value)
				if ok {
					used[p.library.Phrase(wanted.binder, wanted.text)] = true
					used[p.library.Phrase(script.Then, wanted.text)] = true
				}
				if isOtherState(c.Subject, value) {
					used[p.library.Phrase(script.Then, c.Subject.Phrase(value))] = true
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

// Binds reports whether scripts give enough of a requirement's phrases a meaning for
// a generated case to make it apply, and to check one of its actions.
func Binds(library *script.Library, b *spec.Behaviour) bool {
	canHold := func(c *spec.Condition) bool {
		return c.Subject.Role == spec.Data || slices.ContainsFunc(phraseValues(c.Subject), func(value expr.Value) bool {
			wanted, needed := establishing(c.Subject, value)
			holds := c.Holds(func(*spec.Variable) expr.Value { return value })
			if isOtherState(c.Subject, value) {
				return holds && canLeave(library, c.Subject)
			}
			return holds && (!needed || library.Phrase(wanted.binder, wanted.text) != nil)
		})
	}
	var possible func(c *spec.Condition) bool
	possible = func(c *spec.Condition) bool {
		if c.Relation == spec.AnyOf {
			return slices.ContainsFunc(c.Members, possible)
		}
		return canHold(c)
	}
	for _, c := range b.Conditions {
		if !possible(c) {
			return false
		}
	}
	return slices.ContainsFunc(b.Actions, func(a *spec.Action) bool {
		return a.Target != nil || !a.Timed() && library.Phrase(script.Then, a.Text) != nil
	})
}

// phraseValues lists the values of an event, an object or a collection.
func phraseValues(v *spec.Variable) []expr.Value {
	switch v.Role {
	case spec.Data:
		return nil
	case spec.Collection:
		return []expr.Value{spec.None, spec.Some, spec.All}
	}
	return []expr.Value{expr.Bool(true), expr.Bool(false)}
}
