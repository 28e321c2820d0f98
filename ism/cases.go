package ism

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/spec"
	"github.com/dossier/dossier/ism/internal/solver"
)

// wideModel is in requirements times the square of parameters.
const wideModel = 20_000

// add makes a case of a row, unless there is one. A row to which no tested
// requirement applies has no expected result, and makes no case.
func (d *designer) add(row []int, purpose string) *Case {
	row = slices.Clone(row)
	clear(row[len(d.Parameters):])
	key := fmt.Sprint(row)
	if c := d.known[key]; c != nil {
		return c
	}
	c := &Case{Model: d.Model, Values: spec.Assignment{}, Purpose: purpose, row: row}
	var settings []string
	for i, p := range d.Parameters {
		value := d.space.values[i][row[i]]
		c.Values[p.Variable] = value
		c.Robustness = c.Robustness || !d.space.normal[i].Has(row[i])
		settings = append(settings, fmt.Sprintf("%q=%q", p.Variable.Name, value))
	}
	oracle := d.tested
	if d.overlapsFreely() {
		oracle = d.Behaviours
	}
	for _, b := range oracle {
		if b.Applies(c.Values.Lookup) {
			c.Applies = append(c.Applies, b)
			c.Robustness = c.Robustness || d.written[b].Robustness
		}
	}
	if !slices.ContainsFunc(c.Applies, func(b *spec.Behaviour) bool { return slices.Contains(d.tested, b) }) {
		return nil
	}
	c.Overlap = d.overlapsFreely() && len(c.Applies) > 1
	slices.Sort(settings)
	digest := sha256.Sum256(fmt.Append(nil, d.Name, settings))
	c.ID = fmt.Sprintf("%s-%x", slug(d.Name), digest[:5])
	d.known[key], d.cases = c, append(d.cases, c)
	return c
}

func slug(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	text := []rune(strings.Join(words, "_"))
	if len(text) == 0 {
		return "case"
	}
	return string(text[:min(len(text), 40)])
}

// inRegion lists the cases that verify a requirement with test values alone.
func (d *designer) inRegion(b *spec.Behaviour) []*Case {
	domains := d.testValues(d.space.domains(b))
	var cases []*Case
next:
	for _, c := range d.cases {
		if c.Overlap || !slices.Contains(c.Applies, b) {
			continue
		}
		for i, value := range c.row {
			if !domains[i].Has(value) {
				continue next
			}
		}
		cases = append(cases, c)
	}
	return cases
}

// coverRegion adds a covering array within the region where a requirement
// applies. One array over the whole model would spend combinations on rows in
// which an error path hides them.
func (d *designer) coverRegion(b *spec.Behaviour) {
	if d.err != nil {
		return
	}
	var seeds [][]int
	for _, c := range d.inRegion(b) {
		seeds = append(seeds, c.row)
	}
	// In a wide model the regions share most of their rows, and a search for fewer
	// in each would take minutes to save little.
	effort := d.options.Effort
	if n := len(d.Parameters); effort == covering.Default && len(d.tested)*n*n > wideModel {
		effort = covering.Lowest
	}
	var rows [][]int
	region, domains := solver.And(d.region(b), d.space.valid), d.testValues(d.space.domains(b))
	rows, d.err = solver.Cover(d.ctx, region, domains, seeds, d.options.Strength, effort)
	for _, row := range rows {
		d.add(row, fmt.Sprintf("%d-way combinations where %s applies", d.options.Strength, b.Requirement))
	}
}

// coverBoundaries sees to it that each boundary of a condition is met, on either
// side, in a case where nothing else decides the result.
func (d *designer) coverBoundaries(b *spec.Behaviour, c *spec.Condition) {
	s := d.space
	decides, holds := solver.And(s.decides(b, c), d.creditable), s.condition(c)
	// The sharpest cases are those in which no other requirement would give the
	// same response: only they notice a boundary that is off by one.
	var twins []*solver.Formula
	for _, other := range d.tested {
		if other != b && demandsAll(other, b) {
			twins = append(twins, s.applies(other))
		}
	}
	alone := solver.Not(solver.Or(twins...))
	own, wide := s.domains(b), s.domains(b)
	wide[s.column[c.Subject]] = s.whole[s.column[c.Subject]]
	choices := [][]solver.Set{d.testValues(own), d.testValues(wide), wide}
	for _, boundary := range d.boundaries(c) {
		for _, side := range []*solver.Formula{holds, solver.Not(holds)} {
			goal := solver.And(boundary, side, decides)
			if !d.reach(solver.And(goal, alone), choices, "a boundary of "+c.ID) && len(twins) > 0 {
				d.reach(goal, choices, "a boundary of "+c.ID)
			}
		}
	}
}

func demandsAll(other, b *spec.Behaviour) bool {
	return !slices.ContainsFunc(b.Actions, func(a *spec.Action) bool {
		return !slices.ContainsFunc(other.Actions, func(o *spec.Action) bool { return wording(o) == wording(a) })
	})
}

// boundaries gives a formula for each test value that a condition yields, and
// for its subject just below, at and just above each parameter that it names.
func (d *designer) boundaries(c *spec.Condition) []*solver.Formula {
	var all []*solver.Formula
	for _, t := range d.byVariable[c.Subject].Values {
		if t.comesFrom(c) {
			all = append(all, d.space.is(c.Subject, t.Value))
		}
	}
	for _, o := range c.Operands {
		if o.Variable == nil || o.Variable == c.Subject || !o.Variable.Type.Numeric() {
			continue
		}
		near := map[spec.Value][]spec.Value{}
		for _, value := range d.space.values[d.space.column[o.Variable]] {
			near[value] = around(c.Subject.Type, value)
		}
		for i := range 3 {
			all = append(all, d.space.relate(c.Subject, o.Variable, func(a, b spec.Value) bool { return measure(a) == near[b][i] }))
		}
	}
	return all
}

// reach makes sure of a case for which the goal holds, if there can be one.
func (d *designer) reach(goal *solver.Formula, choices [][]solver.Set, purpose string) bool {
	if slices.ContainsFunc(d.cases, func(c *Case) bool { return goal.Holds(c.row) }) {
		return true
	}
	// Most goals that no case meets cannot be met, which the widest choice shows.
	if d.find(goal, choices[len(choices)-1]) == nil {
		return false
	}
	row := d.find(goal, choices...)
	return row != nil && d.add(row, purpose) != nil
}

// coverOverlaps tries each pair of requirements whose order is left open: the
// response must still be that of one of them.
func (d *designer) coverOverlaps() {
	if !d.overlapsFreely() {
		return
	}
	for i, a := range d.tested {
		for _, b := range d.tested[i+1:] {
			both := solver.And(d.space.applies(a), d.space.applies(b))
			choices := [][]solver.Set{d.testValues(d.space.normal), d.space.normal, d.space.whole}
			d.reach(both, choices, "the overlap of "+a.Requirement+" and "+b.Requirement)
		}
	}
}
