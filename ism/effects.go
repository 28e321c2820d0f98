package ism

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/spec"
	"github.com/dossier/dossier/ism/internal/solver"
)

// maxPairTries bounds the pairs tried whose actions differ as written but whose
// arithmetic happens to give the same results.
const maxPairTries = 50

// demand words an action so that equal demands read alike. With values, it
// works out as much of the result as they allow.
func demand(a *spec.Action, values spec.Lookup) string {
	text := spec.PhraseKey(a.Text)
	if a.Target != nil {
		text = a.Target.Name + " = " + a.Value.String()
		if values != nil {
			if result, err := a.Expected(values); err == nil {
				text = a.Target.Name + " = " + result.String()
			}
		}
	}
	return fmt.Sprint(text, " ", a.Within, a.For)
}

// expected lists what the tested requirements demand for a row.
func (d *designer) expected(row []int) []string {
	values := d.space.lookup(row, len(d.Parameters))
	var demands []string
	for _, b := range d.tested {
		if b.Applies(values) {
			for _, a := range b.Actions {
				demands = append(demands, demand(a, values))
			}
		}
	}
	return sortedSet(demands)
}

// effect finds two cases that show that a condition matters by itself: in one
// it holds and its requirement applies; in the other it does not, the other
// conditions are as before, and the expected results differ.
func (d *designer) effect(b *spec.Behaviour, c *spec.Condition) Effect {
	e := Effect{Requirement: b.Requirement, Condition: c.ID}
	// Change one input if that will do, and else those tied to it too.
	changes := [][]*spec.Variable{{c.Subject}}
	if tied := d.tiedTo(b, c); len(tied) > 1 {
		changes = append(changes, tied)
	}
	var p *pairing
	for _, changing := range changes {
		p = d.newPairing(b, c, changing)
		if holding, failing := p.solve(); holding != nil {
			purpose := "the effect of " + c.ID
			e.True, e.False = d.add(holding, purpose).ID, d.add(failing, purpose).ID
			return e
		}
	}
	e.Impossible = p.obstacle(b)
	return e
}

// tiedTo lists the variables that may have to change with a condition's: those
// that share a data interaction or another condition of the requirement with
// them, and for an event the other events.
func (d *designer) tiedTo(b *spec.Behaviour, c *spec.Condition) []*spec.Variable {
	ties := [][]*spec.Variable{slices.DeleteFunc(slices.Clone(d.space.variables), func(v *spec.Variable) bool { return v.Role != spec.Event })}
	for _, other := range b.Numbered() {
		ties = append(ties, other.Variables())
	}
	for _, constraint := range d.constraints {
		ties = append(ties, variablesOf(constraint.Numbered()))
	}
	tied := []*spec.Variable{c.Subject}
	for i := 0; i < len(tied); i++ {
		for _, tie := range ties {
			for _, v := range tie {
				if slices.Contains(tie, tied[i]) && !slices.Contains(tied, v) {
					tied = append(tied, v)
				}
			}
		}
	}
	return tied
}

// A pairing searches for two rows at once. They share all variables but the
// changing ones, of which the second row has copies.
type pairing struct {
	*designer
	second  []int
	choices [][]solver.Set
	// stages are what a pair must meet, from the most basic on.
	stages [4]*solver.Formula
}

func (d *designer) newPairing(b *spec.Behaviour, c *spec.Condition, changing []*spec.Variable) *pairing {
	s := d.space
	p := &pairing{designer: d, second: make([]int, len(s.variables))}
	own := s.domains(b)
	narrow, wide, widest := d.testValues(own), slices.Clone(own), slices.Clone(s.whole)
	for i, v := range s.variables {
		if p.second[i] = i; slices.Contains(changing, v) {
			p.second[i] = len(wide)
			narrow, wide, widest = append(narrow, narrow[i]), append(wide, own[i]), append(widest, s.whole[i])
		}
	}
	p.choices = [][]solver.Set{narrow, wide, widest}
	second := func(f *solver.Formula) *solver.Formula { return solver.Rename(f, p.second) }

	flipped := []*solver.Formula{second(s.valid), solver.Not(second(s.condition(c)))}
	for _, other := range b.Numbered() {
		if other != c && slices.ContainsFunc(other.Variables(), func(v *spec.Variable) bool { return slices.Contains(changing, v) }) {
			flipped = append(flipped, solver.Not(solver.Differ(s.condition(other), second(s.condition(other)))))
		}
	}
	var differences []*solver.Formula
	for _, action := range d.actions {
		differences = append(differences, solver.Differ(d.demands[action], second(d.demands[action])))
	}
	p.stages = [...]*solver.Formula{
		solver.And(s.condition(c), s.decides(b, c), d.creditable),
		solver.And(flipped...),
		second(d.creditable),
		solver.Or(differences...),
	}
	return p
}

func (p *pairing) solve() (holding, failing []int) {
	goal := solver.And(p.stages[:]...)
	for range maxPairTries {
		row := p.find(goal, p.choices...)
		if row == nil {
			break
		}
		holding, failing = row[:len(p.second)], make([]int, len(p.second))
		var same []*solver.Formula
		for i, j := range p.second {
			failing[i] = row[j]
		}
		if !slices.Equal(p.expected(holding), p.expected(failing)) {
			return holding, failing
		}
		for _, v := range p.operands() {
			i := p.space.column[v]
			is := func(row []int) *solver.Formula { return p.space.is(v, p.space.values[i][row[i]]) }
			same = append(same, is(holding), solver.Rename(is(failing), p.second))
		}
		goal = solver.And(goal, solver.Not(solver.And(same...)))
	}
	return nil, nil
}

// obstacle words the first stage that no pair meets.
func (p *pairing) obstacle(b *spec.Behaviour) string {
	reasons := []string{
		"it never decides by itself that " + b.Requirement + " applies",
		"the types and data interactions do not let it be false while the other conditions stay as they are",
		"no tested requirement says what happens when it alone is false",
	}
	if p.find(p.space.applies(b), p.space.whole) == nil {
		return b.Requirement + " can never apply"
	}
	if p.overlapsFreely() {
		reasons[0] += ", and no other requirement"
		reasons[2] = "when it alone is false, either no tested requirement applies or several do, in an order left open"
	}
	for i, reason := range reasons {
		if p.find(solver.And(p.stages[:i+1]...), p.choices[len(p.choices)-1]) == nil {
			return reason
		}
	}
	return "the expected results are the same when it alone is false"
}
