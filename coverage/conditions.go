package coverage

// @relation(TOR-COV-4, scope=file)

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
	"github.com/dossier/dossier/trace"
)

// A Condition is the coverage of one condition of a requirement. It is not
// structural MC/DC, which is about the decisions in the code.
type Condition struct {
	ID          string `json:"id"`
	Requirement string `json:"requirement"`
	Text        string `json:"text"`
	// Model names the input space model that holds it.
	Model string `json:"model"`
	// SeenTrue and SeenFalse name a passed case in which it was so.
	SeenTrue  string `json:"seen_true,omitempty"`
	SeenFalse string `json:"seen_false,omitempty"`
	// Pair names the passed cases that show its independent effect, the one in
	// which it holds first. Two moments of one testlet's case may make a pair.
	Pair []string `json:"pair,omitempty"`
	// Reason says why there is no pair. Impossible is set if the requirements as
	// written allow none, whatever the software does.
	Reason     string `json:"reason,omitempty"`
	Impossible bool   `json:"impossible,omitempty"`
}

// Seen reports whether the condition was both true and false in passed cases.
func (c *Condition) Seen() bool { return c.SeenTrue != "" && c.SeenFalse != "" }

// Shown reports whether its independent effect was shown.
func (c *Condition) Shown() bool { return c.Pair != nil }

// A sighting is an observation in a passed case.
type sighting struct {
	record.Observation
	caseID string
}

// An input is a variable in the cases of one model.
type input struct {
	model    *ism.Model
	variable *spec.Variable
}

// conditionEvidence is what passed cases have to show.
type conditionEvidence struct {
	records   map[string]*record.Record
	passed    map[input][]*ism.Case
	effects   map[string]ism.Effect
	sightings map[string][]sighting
}

func (r *Report) measureConditions(g *trace.Graph, design *ism.Design, records map[string]*record.Record) {
	e := conditionEvidence{
		records:   records,
		passed:    map[input][]*ism.Case{},
		effects:   map[string]ism.Effect{},
		sightings: map[string][]sighting{},
	}
	for _, c := range design.Cases {
		if !e.credited(c.ID) {
			continue
		}
		for v := range c.Values {
			key := input{c.Model.Whole(), v}
			e.passed[key] = append(e.passed[key], c)
		}
	}
	for _, effect := range design.Effects {
		e.effects[effect.Condition] = effect
	}
	for _, t := range g.Tests {
		if e.credited(t.ID) {
			for _, o := range t.Record.Observations {
				e.sightings[o.Requirement] = append(e.sightings[o.Requirement], sighting{o, t.ID})
			}
		}
	}
	models := map[string]*ism.Model{}
	for _, m := range design.Models {
		for _, p := range m.Parameters {
			for _, id := range p.Conditions {
				models[id] = m
			}
		}
	}
	s := &r.Summary
	s.ConditionsModelled, s.ConditionsSeen, s.ConditionsShown = newFigure(), newFigure(), newFigure()
	for _, n := range g.Requirements {
		if n.Behaviour == nil {
			continue
		}
		for i, c := range n.Behaviour.Numbered() {
			item := &Condition{ID: c.ID, Requirement: n.ID, Text: c.Text}
			if m := models[c.ID]; m != nil {
				item.Model = m.Name
			}
			e.judge(item, n, i, c, models[c.ID])
			r.Conditions = append(r.Conditions, item)
			s.ConditionsModelled.count(c.ID, item.Model != "" || n.Behaviour.Temporal())
			s.ConditionsSeen.count(c.ID, item.Seen())
			s.ConditionsShown.count(c.ID, item.Shown())
		}
	}
}

func (e conditionEvidence) credited(id string) bool {
	return e.records[id] != nil && e.records[id].Credited()
}

// showsEffect reports whether both cases of a planned pair earn credit, and the one
// in which the condition holds is a case of the requirement.
func (e conditionEvidence) showsEffect(effect ism.Effect, requirement string) bool {
	return e.credited(effect.True) && e.credited(effect.False) &&
		slices.Contains(e.records[effect.True].Requirements, requirement)
}

func (e conditionEvidence) judge(item *Condition, n *trace.Node, index int, c *spec.Condition, m *ism.Model) {
	effect, planned := e.effects[c.ID]
	switch {
	case n.Twin != nil:
		item.Reason = "two requirements have the ID " + n.ID
		return
	case !planned && n.Verification != project.ByTest:
		item.Reason = fmt.Sprintf("%s is to be verified by %s", n.ID, n.Verification)
		return
	case !planned:
		item.observe(e.sightings[n.ID], index)
		return
	case e.showsEffect(effect, n.ID):
		item.Pair = []string{effect.True, effect.False}
		item.SeenTrue, item.SeenFalse = effect.True, effect.False
	case len(e.sightings[n.ID]) > 0:
		item.observe(e.sightings[n.ID], index)
	case effect.Impossible != "":
		item.Reason, item.Impossible = effect.Impossible, true
	default:
		item.Reason = fmt.Sprintf("its pair is %s (%s) and %s (%s)",
			effect.True, e.verdict(effect.True), effect.False, e.verdict(effect.False))
	}
	for _, passed := range e.passed[input{m, c.Subject}] {
		if item.Seen() {
			break
		}
		isOpen := func(v *spec.Variable) bool { return !passed.Values[v].Known() }
		if !slices.ContainsFunc(c.Variables(), isOpen) {
			item.see(c.Holds(passed.Values.Lookup), passed.ID)
		}
	}
}

func (e conditionEvidence) verdict(id string) string {
	r := e.records[id]
	switch {
	case r == nil:
		return string(trace.NotRun)
	case r.Verdict == record.Passed && !r.Credited():
		return "no credit"
	}
	return string(r.Verdict)
}

func (c *Condition) see(holds bool, caseID string) {
	if holds {
		c.SeenTrue = cmp.Or(c.SeenTrue, caseID)
	} else {
		c.SeenFalse = cmp.Or(c.SeenFalse, caseID)
	}
}

// observe looks among what monitors saw for two moments that differ in this
// condition alone, and in the results that were demanded and found.
func (c *Condition) observe(sightings []sighting, index int) {
	failing := map[string][]sighting{}
	others := func(s sighting) string { return fmt.Sprint(slices.Delete(slices.Clone(s.Truth), index, index+1)) }
	sightings = slices.DeleteFunc(slices.Clone(sightings), func(s sighting) bool { return index >= len(s.Truth) })
	for _, s := range sightings {
		c.see(s.Truth[index], s.caseID)
		if !s.Truth[index] && !s.Applied && s.Expected != "" {
			failing[others(s)] = append(failing[others(s)], s)
		}
	}
	for _, a := range sightings {
		for _, b := range failing[others(a)] {
			if a.Truth[index] && a.Applied && a.Expected != "" && a.Expected != b.Expected {
				c.Pair = []string{a.caseID, b.caseID}
				return
			}
		}
	}
	c.Reason = "no passed case of a testlet has it alone change the results that are demanded"
}
