package testlet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/execute/internal/monitor"
	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/execute/internal/unit"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// A catalogue is the requirements' names, indexed once for all cases.
type catalogue struct {
	types     map[string]*expr.Type
	variables map[string]*spec.Variable
	// parts finds the variables of an array or a composite, at any depth: of LOG and of LOG[1].
	parts map[string][]*spec.Variable
	// setting and doing find the operational requirements by their first action:
	// by what it sets, or by the key of its phrase.
	setting map[*spec.Variable][]*spec.Behaviour
	doing   map[string][]*spec.Behaviour
	// phrases holds the keys of their events, objects and actions.
	phrases map[string]bool
	// stateSets are those of all entities.
	stateSets      []*spec.StateSet
	typesHaveUnits bool
}

func newCatalogue(s *spec.Specification) catalogue {
	c := catalogue{
		types:     map[string]*expr.Type{"real": signal.Real, "integer": signal.Integer, "boolean": signal.Boolean},
		variables: map[string]*spec.Variable{},
		parts:     map[string][]*spec.Variable{},
		setting:   map[*spec.Variable][]*spec.Behaviour{},
		doing:     map[string][]*spec.Behaviour{},
		phrases:   map[string]bool{},
	}
	for _, t := range s.Types {
		c.types[t.Name] = t
	}
	for _, p := range s.Parameters {
		for _, v := range p.Variables {
			c.variables[v.Name] = v
			for i, r := range v.Name {
				if i >= len(p.Name) && (r == '.' || r == '[') {
					c.parts[v.Name[:i]] = append(c.parts[v.Name[:i]], v)
				}
			}
		}
	}
	c.typesHaveUnits = s.HasUnits()
	for _, e := range s.Entities {
		for _, set := range e.States {
			c.stateSets = append(c.stateSets, set)
			for _, v := range set.States {
				c.phrases[spec.PhraseKey(v.Name)] = true
			}
		}
	}
	for _, b := range s.Operational() {
		if b.Pattern != nil {
			for _, v := range b.Results() {
				c.setting[v] = append(c.setting[v], b)
			}
		}
		if b.Pattern != nil || len(b.Actions) == 0 {
			continue
		}
		if first := b.Actions[0]; first.Target != nil {
			c.setting[first.Target] = append(c.setting[first.Target], b)
		} else {
			c.doing[spec.PhraseKey(first.Text)] = append(c.doing[spec.PhraseKey(first.Text)], b)
		}
		for _, a := range b.Actions {
			if a.Target == nil {
				c.phrases[spec.PhraseKey(a.Text)] = true
			}
		}
		for _, v := range b.Variables() {
			if v.Role == spec.Event || v.Role == spec.Object {
				c.phrases[spec.PhraseKey(v.Name)] = true
			}
		}
	}
	return c
}

// compilePhrases gives each phrase a boolean channel, and returns them by key.
func (c *compiler) compilePhrases() map[string]*channel {
	phrases := map[string]*channel{}
	for _, s := range c.declarations {
		e, ok := s.(*notation.Equation)
		if !ok || e.Key != "phrase" {
			continue
		}
		key := spec.PhraseKey(e.Name.Text)
		if earlier := phrases[key]; earlier != nil {
			c.problem(e.At, fmt.Sprintf("the phrase already has a meaning at %s", earlier.At), "keep one")
		} else if !c.phrases[key] {
			c.problem(e.Name.At, fmt.Sprintf("no operational requirement has the phrase %q", e.Name.Text),
				diag.Suggest(key, maps.Keys(c.phrases), "word it as the requirement does, an object's without not"))
		}
		ch := &channel{Name: e.Name, role: record.DerivedCurve, typ: signal.Boolean}
		c.addChannel(ch, 0)
		sc := &scope{compiler: c, code: &c.observe, stream: key, readsOutput: &ch.readsOutput, mentions: &ch.reads}
		sc.store(ch.register, sc.check(e.Value, signal.Boolean))
		phrases[key] = ch
	}
	for _, set := range c.stateSets {
		c.compileStates(set, phrases)
	}
	return phrases
}

// findMonitors ties to the channels every operational requirement, of the case's
// unit or below, that speaks of nothing else and demands only outputs.
func (c *compiler) findMonitors(phrases map[string]*channel, u *unit.Unit) {
	c.unheard = map[string]*channel{}
	var candidates []*spec.Behaviour
	for _, ch := range c.channels {
		if ch.role == record.DerivedCurve {
			candidates = append(candidates, c.doing[spec.PhraseKey(ch.Text)]...)
		} else if ch.variable != nil {
			candidates = append(candidates, c.setting[ch.variable]...)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *spec.Behaviour) int { return a.Position.Compare(b.Position) })
	seen := map[*spec.Behaviour]bool{}
	for _, b := range candidates {
		if seen[b] {
			continue
		}
		seen[b] = true
		if owner := c.Units.OfRequirement(b.Requirement); owner != nil && owner != c.Units.Top && !u.Reaches(owner) {
			continue
		}
		m := c.tie(b, phrases)
		if m == nil {
			continue
		}
		if local := c.unheardIn(m); local != nil {
			c.unheard[b.Requirement] = local
		} else {
			c.monitors = append(c.monitors, m)
		}
	}
}

// unheardIn finds a local that a monitor would read, and the target never learns of.
func (c *compiler) unheardIn(m *monitor.Monitor) *channel {
	for _, v := range m.Behaviour.Variables() {
		i, tied := m.Variables[v]
		if !tied || v.Fixed.Known() {
			continue
		}
		for _, ch := range append([]*channel{c.channels[i]}, c.channels[i].reads...) {
			if ch.unheard() && (ch.variable != nil || !c.channels[i].answers()) {
				return ch
			}
		}
	}
	return nil
}

// tie gives no monitor for a result that the testlet makes itself, which would say nothing of the target.
func (c *compiler) tie(b *spec.Behaviour, phrases map[string]*channel) *monitor.Monitor {
	data := map[string]bool{}
	for _, v := range b.Variables() {
		data[cmp.Or(v.PreviousOf, v).Name] = v.Role == spec.Data
	}
	m, _ := monitor.Tie(b, func(name string) (int, bool) {
		ch := phrases[name]
		if data[name] {
			ch = c.named[name]
		}
		if ch == nil {
			return 0, false
		}
		return ch.index, true
	})
	if m == nil {
		return nil
	}
	// FRETish does not say which names it sets, so any output among its results will do.
	for _, v := range b.Results() {
		if i, tied := m.Variables[v]; b.Pattern != nil && tied && c.channels[i].answers() {
			m.Results[0] = i
			break
		}
	}
	if slices.ContainsFunc(m.Results, func(i int) bool { return !c.channels[i].answers() }) {
		return nil
	}
	return m
}
