package ism

// @relation(TOR-DESIGN-3, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/spec"
)

const undecidedPair = "the search found no pair, and it is undecided whether there is one"

// A demand is an action, however many requirements have it, with where it is due.
type demand struct {
	*spec.Action
	due *solver.Formula
}

// wording is the same for actions that demand the same.
func wording(a *spec.Action) string {
	text := spec.PhraseKey(a.Text)
	if a.Target != nil {
		text = a.Target.Name + " = " + a.Wording()
	}
	return fmt.Sprint(text, " ", a.Within, a.For)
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
	e.Impossible = p.obstacle(b, c)
	return e
}

// tiedTo lists the variables that may have to change with a condition's: those
// that share a data interaction or another condition of the requirement with
// them, and for an event the other events.
func (d *designer) tiedTo(b *spec.Behaviour, c *spec.Condition) []*spec.Variable {
	events := slices.DeleteFunc(slices.Clone(d.space.variables), func(v *spec.Variable) bool {
		return v.Role != spec.Event
	})
	ties := [][]*spec.Variable{events}
	for _, other := range b.Numbered() {
		ties = append(ties, other.Variables())
	}
	ties = append(ties, d.space.groups...)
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
	first := make([]int, len(s.variables))
	for i, v := range s.variables {
		first[i], p.second[i] = i, i
		if slices.Contains(changing, v) {
			p.second[i] = len(wide)
			narrow, wide, widest = append(narrow, narrow[i]), append(wide, own[i]), append(widest, s.whole[i])
		}
	}
	p.choices = [][]solver.Set{narrow, wide, widest}
	second := func(f *solver.Formula) *solver.Formula { return solver.Rename(f, p.second) }

	flipped := []*solver.Formula{second(s.valid), solver.Not(second(s.condition(c)))}
	for _, other := range b.Numbered() {
		changes := func(v *spec.Variable) bool { return slices.Contains(changing, v) }
		if other != c && slices.ContainsFunc(other.Variables(), changes) {
			flipped = append(flipped, solver.Not(solver.Differ(s.condition(other), second(s.condition(other)))))
		}
	}
	p.stages = [...]*solver.Formula{
		solver.And(s.condition(c), s.decides(b, c), d.creditable),
		solver.And(flipped...),
		second(d.creditable),
		solver.Or(p.unmatched(first, p.second), p.unmatched(p.second, first)),
	}
	return p
}

// unmatched holds where one row demands something that the other does not. The
// same action on other values is no new demand, nor is another action that works
// out the same.
func (p *pairing) unmatched(one, other []int) *solver.Formula {
	var cases []*solver.Formula
	for _, a := range p.demands {
		parts := []*solver.Formula{solver.Rename(a.due, one), solver.Not(solver.Rename(a.due, other))}
		for _, b := range p.demands {
			if a.Action == b.Action || a.Target == nil || a.Target != b.Target {
				continue
			}
			if differ := p.resultsDiffer(a.Action, b.Action, one, other); differ != solver.True {
				parts = append(parts, solver.Or(solver.Not(solver.Rename(b.due, other)), differ))
			}
		}
		cases = append(cases, solver.And(parts...))
	}
	return solver.Or(cases...)
}

// resultsDiffer compares one action in one row with another in the other row.
// What is read from the target only the run can tell, and counts as different.
func (p *pairing) resultsDiffer(a, b *spec.Action, one, other []int) *solver.Formula {
	var columns []int
	for i, action := range []*spec.Action{a, b} {
		for _, v := range action.Operands() {
			if p.byVariable[v] == nil {
				return solver.True
			}
			columns = append(columns, [][]int{one, other}[i][p.space.column[v]])
		}
	}
	differ := func(row []int) bool {
		x, _ := a.Result(p.space.lookup(row, one))
		y, _ := b.Result(p.space.lookup(row, other))
		return !x.Same(y)
	}
	if columns == nil && differ(nil) || len(distinct(columns)) > 2*maxOperands {
		return solver.True
	}
	return solver.Test(columns, differ)
}

func (p *pairing) solve() (holding, failing []int) {
	goal := solver.And(p.stages[:]...)
	var row []int
	if passable := p.space.passable; passable != solver.True {
		row = p.find(solver.And(goal, passable, solver.Rename(passable, p.second)), p.choices...)
	}
	if row == nil {
		row = p.find(goal, p.choices...)
	}
	if row == nil {
		return nil, nil
	}
	for _, column := range p.second {
		failing = append(failing, row[column])
	}
	return row[:len(p.second)], failing
}

// obstacle words the first stage that no pair meets.
func (p *pairing) obstacle(b *spec.Behaviour, c *spec.Condition) string {
	reasons := []string{
		"it never decides by itself that " + b.Requirement + " applies",
		"the types and data interactions do not let it be false while the other conditions stay as they are",
		"no tested requirement says what happens when it alone is false",
	}
	switch p.reachable[b] {
	case exact.Impossible:
		return b.Requirement + " can never apply"
	case exact.Undecided:
		return "it is undecided whether " + b.Requirement + " can ever apply"
	}
	if p.overlapsFreely() {
		reasons[0] += ", and no other requirement"
		reasons[2] = "when it alone is false, either no tested requirement applies or several do, in an order left open"
	}
	const sameResults = "the expected results are the same when it alone is false"
	if p.space.computed {
		return p.provenObstacle(b, c, append(reasons, sameResults))
	}
	for i, reason := range reasons {
		if p.find(solver.And(p.stages[:i+1]...), p.choices[len(p.choices)-1]) == nil {
			return reason
		}
	}
	return sameResults
}

// provenObstacle gives only a reason that holds for the whole ranges.
func (p *pairing) provenObstacle(b *spec.Behaviour, c *spec.Condition, reasons []string) string {
	fails := exact.And(decides(b, c), exact.Not(exact.Meets(c)), p.canOccur())
	stages := []exact.Goal{
		exact.And(decides(b, c), exact.Meets(c), p.verifies(b)),
		fails,
		exact.And(fails, p.answered(p.isTested)),
		exact.And(fails, p.contrasts(b)),
	}
	for i, stage := range stages {
		_, answer := p.space.search(p.space.outside).Decide(stage)
		if answer == exact.Impossible {
			return reasons[i]
		}
	}
	return undecidedPair
}
