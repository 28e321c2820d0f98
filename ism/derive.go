package ism

// @relation(TOR-DESIGN-14, scope=file)

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// Options steers Derive. The zero value follows the project's settings.
type Options struct {
	// Strength, if not 0, replaces the strength of the settings.
	Strength int
	Effort   covering.Effort
	// Monitored, if set, picks the requirements that only monitors can check. They
	// are modelled and checked against the others, but get no cases.
	Monitored func(*spec.Behaviour) bool
	// Progress, if set, is told of each model that is done.
	Progress func(done, total int)
}

// Derive builds the models, checks the requirements against each other, and
// designs the cases.
func Derive(ctx context.Context, p *project.Project, o Options) (*Design, error) {
	o.Strength = cmp.Or(o.Strength, p.Settings.Tests.Strength)
	design := &Design{Models: Models(p), Keeping: map[*spec.Action]bool{}}
	joint, home := acrossSections(design.Models)
	interactions := indexConstraints(p.Spec)
	models := slices.Concat(design.Models, joint)
	designers := make([]*designer, len(models))
	hasProse := slices.ContainsFunc(p.Requirements, func(r *project.Requirement) bool {
		return r.Template == project.FreeText && r.Level != project.System
	})
	static, cyclic := staticFunctions(p), cyclicFunctions(p)
	var mu sync.Mutex
	done := 0
	err := inParallel(len(models), func(i int) error {
		d := &designer{Model: models[i], ctx: ctx, options: o, hasProse: hasProse, interactionsOf: interactions}
		d.known, d.starts = map[string]*Case{}, map[string]*starts{}
		d.reachable = map[*spec.Behaviour]exact.Answer{}
		d.static, d.cyclic = static, cyclic
		designers[i] = d
		apart := func(a, b *spec.Behaviour) bool { return home[a] != home[b] }
		switch {
		case d.section != nil:
			d.designWide()
		case i < len(design.Models):
			d.design()
		case d.isWide():
			d.checkWideConflicts(newSection(d.Model, interactions), apart, false)
		default:
			d.fill(interactions)
			d.checkConflicts(apart)
		}
		mu.Lock()
		defer mu.Unlock()
		done++
		if o.Progress != nil {
			o.Progress(done, len(models))
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	var problems diag.List
	for _, d := range designers {
		if d.err != nil {
			message := "the model " + d.Name + " is too large: " + d.err.Error()
			problems.Add(d.position(), message, "lower the strength, or split its requirements")
		}
		design.Cases = append(design.Cases, d.cases...)
		design.Effects = append(design.Effects, d.effects...)
		design.Regions = append(design.Regions, d.regions...)
		design.Notices = append(design.Notices, d.notices...)
		for _, a := range d.keeping {
			design.Keeping[a] = true
		}
	}
	return design, problems.Err()
}

func inParallel(n int, job func(i int) error) error {
	errs := make([]error, n)
	together.Each(n, func(i int) { errs[i] = job(i) })
	return cmp.Or(errs...)
}

func (m *Model) position() diag.Position {
	if m.Service != nil {
		return m.Service.Position
	}
	return m.Behaviours[0].Position
}

// A designer works on one model. After an error it finds nothing more, and its
// results are void.
type designer struct {
	*Model
	ctx     context.Context
	options Options
	// hasProse is set if some software requirement follows no template.
	hasProse       bool
	static         map[string]bool // see staticFunctions
	cyclic         map[string]bool // see cyclicFunctions
	interactionsOf constraintIndex
	err            error
	// focus is the one requirement for which the designer of a part works. The others only say
	// what is expected where it does not apply. mark goes into the IDs of a part's cases.
	focus *spec.Behaviour
	mark  string

	// reachable says whether each requirement can apply.
	reachable map[*spec.Behaviour]exact.Answer
	// tested are the requirements that generated cases verify.
	tested []*spec.Behaviour
	// creditable holds for the rows that make a case which can earn coverage.
	creditable *solver.Formula
	demands    []*demand
	// idle holds the events and objects of which only monitors know the meaning.
	// Cases leave them out, and resting gives them one value in every row.
	idle    map[*spec.Variable]bool
	resting *solver.Formula
	starts  map[string]*starts

	// cases are drawn from the space, and further are those that build on them.
	cases, further []*Case
	// known holds both, by their values.
	known   map[string]*Case
	keeping []*spec.Action
	effects []Effect
	regions []Region
	notices []project.Notice
}

func (d *designer) find(f *solver.Formula, choices ...[]solver.Set) (row []int) {
	d.err = cmp.Or(d.err, d.ctx.Err())
	if d.err == nil {
		row, d.err = d.space.find(f, choices...)
	}
	return row
}

func (d *designer) design() {
	d.checkReachable()
	d.checkSpecified()
	d.checkPointers()
	conflicts := d.checkConflicts(func(_, _ *spec.Behaviour) bool { return d.focus == nil })

	d.chooseTested()
	tested := d.own(d.tested)
	// The pairs have the least freedom, so the arrays are built around them.
	for _, b := range tested {
		for _, c := range b.Numbered() {
			d.effects = append(d.effects, d.effect(b, c))
		}
	}
	for _, b := range tested {
		d.coverRegion(b)
	}
	for _, b := range tested {
		for _, c := range b.Numbered() {
			d.coverBoundaries(b, c)
		}
	}
	for _, w := range conflicts {
		d.coverConflict(w)
	}
	d.coverOverlaps()
	slices.SortFunc(d.cases, byID)
	for _, b := range d.own(d.Behaviours) {
		var cases []*Case
		if slices.Contains(d.tested, b) {
			cases = d.inRegion(b)
		}
		if len(cases) > 0 {
			d.regions = append(d.regions, Region{Requirement: b.Requirement, Strength: d.options.Strength, Cases: cases})
			d.coverStarts(b, cases, d.coverChains(b, cases))
		}
		d.coverResults(b, cases)
	}
	for _, b := range tested {
		for _, c := range b.Numbered() {
			if c.Formula != nil && d.err == nil {
				d.coverFormula(b, c)
			}
		}
	}
	d.coverOverlapStarts()
	d.finish()
}

// finish leads up to each case, and puts them all in order.
func (d *designer) finish() {
	d.coverTriggers()
	d.cases = append(d.cases, d.further...)
	slices.SortFunc(d.cases, byID)
}

func byID(a, b *Case) int { return cmp.Compare(a.ID, b.ID) }

// own picks the requirements for which the designer works.
func (d *designer) own(behaviours []*spec.Behaviour) []*spec.Behaviour {
	isOther := func(b *spec.Behaviour) bool { return d.focus != nil && b != d.focus }
	return slices.DeleteFunc(slices.Clone(behaviours), isOther)
}

func (d *designer) chooseTested() {
	var tested, all []*solver.Formula
	byWording := map[string]*demand{}
	for _, b := range d.Behaviours {
		applies := d.space.applies(b)
		all = append(all, applies)
		if !d.isTested(b) || d.leftToMonitors(b) {
			continue
		}
		d.tested, tested = append(d.tested, b), append(tested, applies)
		for _, a := range b.Actions {
			key := wording(a)
			if byWording[key] == nil {
				byWording[key] = &demand{a, solver.False}
				d.demands = append(d.demands, byWording[key])
			}
			byWording[key].due = solver.Or(byWording[key].due, applies)
		}
	}
	d.findIdle()
	d.creditable = solver.And(solver.Or(tested...), d.resting, d.nullAskedFor())
	if d.overlapsFreely() {
		d.creditable = solver.And(d.creditable, solver.AtMostOne(all...))
	}
}

func (d *designer) leftToMonitors(b *spec.Behaviour) bool {
	return d.options.Monitored != nil && d.options.Monitored(b)
}

func (d *designer) findIdle() {
	d.idle = map[*spec.Variable]bool{}
	for _, b := range d.Behaviours {
		for _, v := range withOtherStates(variablesOf(b.Conditions)) {
			if v.Role != spec.Data && d.leftToMonitors(b) {
				d.idle[v] = true
			}
		}
	}
	for _, b := range d.tested {
		for _, v := range withOtherStates(variablesOf(b.Conditions)) {
			delete(d.idle, v)
		}
	}
	for _, c := range d.constraints {
		if stateSetOf(c) != nil || isEntering(c) && d.idle[c.If[0].Subject] {
			continue
		}
		for _, v := range withOtherStates(variablesOf(c.Numbered())) {
			delete(d.idle, v)
		}
	}
	var rests []*solver.Formula
	for i, v := range d.space.variables {
		if d.idle[v] {
			rests = append(rests, d.space.is(v, restOf(v, d.space.values[i])))
		}
	}
	d.resting = solver.And(rests...)
}
