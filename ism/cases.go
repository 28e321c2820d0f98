package ism

// @relation(TOR-DESIGN-4, scope=file)

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// wideModel is in requirements times the square of parameters.
const wideModel = 20_000

// add makes a case of a row, unless there is one. A row to which no tested
// requirement applies has no expected result, and makes no case.
func (d *designer) add(row []int, purpose string) *Case {
	c, fresh := d.caseAt(d.valuesOf(row), nil, purpose)
	if fresh {
		c.row = slices.Clone(row)
		clear(c.row[len(d.Parameters):])
		d.cases = append(d.cases, c)
	}
	return c
}

// addFurther is add for values that need not be a row of the space.
func (d *designer) addFurther(values, start spec.Assignment, purpose string) *Case {
	c, fresh := d.caseAt(values, start, purpose)
	if fresh {
		d.further = append(d.further, c)
	}
	return c
}

func (d *designer) valuesOf(row []int) spec.Assignment {
	values := spec.Assignment{}
	for i, p := range d.Parameters {
		if !d.idle[p.Variable] {
			values[p.Variable] = d.space.values[i][row[i]]
		}
	}
	return values
}

func (d *designer) caseAt(values, start spec.Assignment, purpose string) (c *Case, fresh bool) {
	c = &Case{Model: d.Model, Values: values, Start: start, Purpose: purpose}
	var settings []string
	for v, value := range values {
		c.Robustness = c.Robustness || !v.Allows(value)
		settings = append(settings, fmt.Sprintf("%q=%q", v.Name, value))
	}
	for v, value := range start {
		settings = append(settings, fmt.Sprintf("from %q=%q", v.Name, value))
	}
	slices.Sort(settings)
	key := fmt.Sprint(settings)
	if known := d.known[key]; known != nil {
		return known, false
	}
	doubtful := func(c *spec.Condition) bool { return c.Doubtful(values.Lookup) }
	if d.space.computed && slices.ContainsFunc(d.formulas(), doubtful) {
		return nil, false
	}
	if slices.ContainsFunc(d.space.blurred, doubtful) {
		return nil, false
	}
	oracle := d.tested
	if d.overlapsFreely() {
		oracle = d.Behaviours
	}
	for _, b := range oracle {
		if b.Applies(values.Lookup) {
			c.Applies = append(c.Applies, b)
			c.Robustness = c.Robustness || d.written[b].Robustness
		}
	}
	if !slices.ContainsFunc(c.Applies, func(b *spec.Behaviour) bool { return slices.Contains(d.tested, b) }) {
		return nil, false
	}
	if d.sendsNullUnasked(c) {
		return nil, false
	}
	c.Overlap = d.overlapsFreely() && len(c.Applies) > 1
	answering := slices.DeleteFunc(slices.Clone(c.Applies), func(b *spec.Behaviour) bool { return d.isSilent(b, c) })
	if !c.Overlap && len(answering) > 0 {
		c.Applies = answering
	}
	c.ID = d.caseID(settings)
	d.known[key] = c
	return c, true
}

// isSilent reports whether a requirement has no result for a value outside its range, which
// only another one asks for. That is no gap in it, and must not keep either from its verdict.
func (d *designer) isSilent(b *spec.Behaviour, c *Case) bool {
	foreign := func(v *spec.Variable) bool {
		value := c.Values[v]
		return value.Known() && !v.Allows(value) && !slices.Contains(d.space.beyond[b][v], value)
	}
	return slices.ContainsFunc(b.Actions, func(a *spec.Action) bool {
		if !slices.ContainsFunc(a.Operands(), foreign) {
			return false
		}
		_, err := a.Result(c.Planned)
		return expr.IsUndefined(err)
	})
}

func (d *designer) caseID(settings []string) string {
	digest := sha256.Sum256(fmt.Append(nil, d.Name+d.mark, settings))
	return fmt.Sprintf("%s-%x", slug(d.Name), digest[:5])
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
	unvaried := d.unvariedBehindNull(b)
	// A case that the target may be unable to take must not be the only one with
	// some combination of the other values.
	if d.space.passable != solver.True && len(d.space.beyond[b]) > 0 {
		d.coverWithin(b, solver.And(unvaried, d.space.passable))
	}
	d.coverWithin(b, unvaried)
}

func (d *designer) coverWithin(b *spec.Behaviour, part *solver.Formula) {
	if d.err != nil {
		return
	}
	var seeds [][]int
	for _, c := range d.inRegion(b) {
		if part.Holds(c.row) && d.resting.Holds(c.row) {
			seeds = append(seeds, c.row)
		}
	}
	// In a wide model the regions share most of their rows, and a search for fewer
	// in each would take minutes to save little.
	effort := d.options.Effort
	if n := len(d.Parameters); effort == covering.Default && len(d.tested)*n*n > wideModel {
		effort = covering.Lowest
	}
	var rows [][]int
	region, domains := solver.And(d.region(b), d.space.valid, d.resting, part), d.testValues(d.space.domains(b))
	rows, d.err = solver.Cover(d.ctx, region, domains, seeds, d.options.Strength, effort)
	for _, row := range rows {
		d.add(row, fmt.Sprintf("%d-way combinations where %s applies", d.options.Strength, b.Requirement))
	}
}

// reach makes sure of a case for which the goal holds, if there can be one. It
// prefers one that any target can take.
func (d *designer) reach(goal *solver.Formula, choices [][]solver.Set, purpose string) bool {
	if d.space.passable != solver.True && d.meet(solver.And(goal, d.space.passable), choices, purpose) {
		return true
	}
	return d.meet(goal, choices, purpose)
}

func (d *designer) meet(goal *solver.Formula, choices [][]solver.Set, purpose string) bool {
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
			purpose := "the overlap of " + a.Requirement + " and " + b.Requirement
			if changing := solver.And(d.changesState(a), d.changesState(b)); changing != solver.True {
				d.sharpen(solver.And(both, changing), choices[0], purpose)
			}
			d.reach(both, choices, purpose)
		}
	}
}
