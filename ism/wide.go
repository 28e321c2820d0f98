package ism

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

const (
	// maxPartners is how many requirements outside a part are tried for the pair of a condition.
	maxPartners = 16
	// maxConflicts is how many conflicts of a requirement are reported with others that are
	// known to be in one.
	maxConflicts = 3
	// sweeps is the number of cases that vary all the inputs of a wide section.
	sweeps = 16
)

// designWide is design for a model in parts.
func (d *designer) designWide() {
	s := d.section
	parts := make([]*designer, len(s.parts))
	resting := s.applyingAtRest()
	_ = inParallel(len(parts), func(i int) error {
		parts[i] = d.designPart(i)
		parts[i].quietTwins(s, i, resting)
		return nil
	})
	for _, part := range parts {
		d.absorb(part)
	}
	d.checkWideConflicts(s, func(_, _ *spec.Behaviour) bool { return true }, true)
	whole := d.within(d.Model, "")
	whole.sweep(parts)
	d.absorb(whole)
	slices.SortFunc(d.cases, byID)
}

// within makes the designer of a part. The mark keeps the IDs of its cases from those of other parts.
func (d *designer) within(part *Model, mark string) *designer {
	return &designer{
		Model: part, mark: mark, ctx: d.ctx, options: d.options, interactionsOf: d.interactionsOf,
		known: map[string]*Case{}, starts: map[string]*starts{}, reachable: map[*spec.Behaviour]exact.Answer{},
	}
}

func (d *designer) absorb(part *designer) {
	d.err = cmp.Or(d.err, part.err)
	d.cases = append(d.cases, part.cases...)
	d.keeping = append(d.keeping, part.keeping...)
	d.effects = append(d.effects, part.effects...)
	d.regions = append(d.regions, part.regions...)
	d.notices = append(d.notices, part.notices...)
}

// designPart designs the cases of one requirement. Where its neighbours give a condition no
// pair, the part takes in a requirement that does.
func (d *designer) designPart(i int) *designer {
	s, b := d.section, d.Behaviours[i]
	design := func(m *Model) *designer {
		part := d.within(m, b.Requirement)
		part.focus = b
		part.design()
		return part
	}
	part := design(s.parts[i])
	if part.reachable[b] != exact.Possible || part.err != nil {
		return part
	}
	members := s.neighbourhood(i)
	own := len(members)
	reasons := map[string]string{}
	for n, effect := range part.effects {
		if effect.Impossible == "" {
			continue
		}
		partner, reason := d.findPartner(i, b.Numbered()[n], members[:own])
		if partner >= 0 && !slices.Contains(members, partner) {
			members = append(members, partner)
		}
		reasons[effect.Condition] = reason
	}
	if len(members) > own {
		part = design(s.partOf(members...))
	}
	for n, effect := range part.effects {
		if effect.Impossible != "" {
			part.effects[n].Impossible = cmp.Or(reasons[effect.Condition], effect.Impossible)
		}
	}
	return part
}

// findPartner looks outside a part for a requirement that says what happens when one condition
// alone is false. Without one it gives -1, and a reason if that of the part does not hold for the whole.
func (d *designer) findPartner(i int, c *spec.Condition, members []int) (partner int, reason string) {
	s, b := d.section, d.Behaviours[i]
	tries := 0
	for _, other := range s.byDistance(i) {
		unfit := slices.Contains(members, other) || s.excludes(i, other, c)
		if unfit || !d.isTested(d.Behaviours[other]) || d.leftToMonitors(d.Behaviours[other]) {
			continue
		}
		if slices.Equal(s.demands[i], s.demands[other]) {
			reason = "no other requirement demands anything else when it alone is false"
			continue
		}
		tries++
		if tries > maxPartners {
			return -1, undecidedPair
		}
		pair := d.within(s.partOf(i, other), "")
		pair.reachable[b] = exact.Possible
		pair.chooseTested()
		if pair.effect(b, c).Impossible == "" {
			return other, ""
		}
	}
	return -1, reason
}

// byDistance lists the other requirements, the nearest in the document first.
func (s *section) byDistance(i int) []int {
	others := make([]int, 0, len(s.Behaviours))
	for distance := 1; len(others) < len(s.Behaviours)-1; distance++ {
		if i+distance < len(s.Behaviours) {
			others = append(others, i+distance)
		}
		if i-distance >= 0 {
			others = append(others, i-distance)
		}
	}
	return others
}

// atRest gives the value that a case leaves a variable which it does not name.
func atRest(v *spec.Variable) expr.Value {
	switch listed := listedValues(v); {
	case v.Default.Known():
		return v.Default
	case listed != nil:
		return listed[0]
	case v.Type.Numeric():
		return ordinary(v, []expr.Value{v.Type.Min})
	}
	return expr.Value{}
}

func (s *section) applyingAtRest() (resting []int) {
	for i, b := range s.Behaviours {
		if b.Applies(atRest) {
			resting = append(resting, i)
		}
	}
	return resting
}

// quietTwins serves a requirement whose result another one outside its part demands too. Were
// that to apply in its cases, software could pass them without it. So they start from values at
// which the other does not.
func (d *designer) quietTwins(s *section, i int, resting []int) {
	near := slices.Clone(resting)
	for _, p := range d.Parameters {
		near = append(near, s.readers[p.Variable]...)
	}
	isOwn := func(demand string) bool { return slices.Contains(s.demands[i], demand) }
	twins := slices.DeleteFunc(near, func(other int) bool {
		shares := slices.ContainsFunc(s.demands[other], isOwn)
		return !shares || s.excludes(i, other, nil) || slices.Contains(d.Behaviours, s.Behaviours[other])
	})
	twins = distinct(twins)
	for _, c := range d.cases {
		if len(twins) == 0 || !slices.Contains(c.Applies, d.focus) {
			continue
		}
		start := spec.Assignment{}
		maps.Copy(start, c.Start)
		for _, other := range twins {
			s.quiet(other, c.Values, start)
		}
		if len(start) > len(c.Start) {
			c.Start = start
		}
	}
}

// quiet adds to a start one value that keeps a requirement from applying, if it does and there is one.
func (s *section) quiet(i int, values, start spec.Assignment) {
	b := s.Behaviours[i]
	planned := spec.Lookup(func(v *spec.Variable) expr.Value {
		if value := cmp.Or(values[v], start[v]); value.Known() {
			return value
		}
		return atRest(v)
	})
	if !b.Applies(planned) {
		return
	}
	for _, v := range s.inputs[i] {
		if values[v].Known() || start[v].Known() || !s.isFree(v) {
			continue
		}
		for _, value := range s.byVariable[v].preferred() {
			if s.quietsAll(i, v, planned, value) {
				start[v] = value
				return
			}
		}
	}
}

// quietsAll reports whether a value keeps one requirement from applying, and makes no other apply.
func (s *section) quietsAll(i int, v *spec.Variable, planned spec.Lookup, value expr.Value) bool {
	changed := planned.With(v, value)
	return !s.Behaviours[i].Applies(changed) && !slices.ContainsFunc(s.readers[v], func(other int) bool {
		return s.Behaviours[other].Applies(changed) && !s.Behaviours[other].Applies(planned)
	})
}

// isFree reports whether a variable is an input that may have any value, whatever the others have.
func (s *section) isFree(v *spec.Variable) bool {
	x := s.interactions
	return v.Role == spec.Data && !isPrevious(v) && !v.Fixed.Known() && len(x.results[v]) == 0 && len(x.naming[v]) == 0
}

// checkWideConflicts is checkConflicts for a model in parts. All pairs may conflict, so it spares a
// requirement further findings once it has a few. Each that is in a conflict is named by one.
func (d *designer) checkWideConflicts(s *section, filter func(a, b *spec.Behaviour) bool, withCases bool) {
	involved := make([]bool, len(s.Behaviours))
	rivals := newRivalry(s.Behaviours)
	for i, a := range s.Behaviours {
		found := 0
		for j := i; j < len(s.Behaviours) && d.err == nil; j++ {
			b := s.Behaviours[j]
			if found >= maxConflicts && involved[j] || !rivals.mayClash(a, b) || s.excludes(i, j, nil) || !filter(a, b) {
				continue
			}
			pair := d.within(s.partOf(distinct([]int{i, j})...), a.Requirement+" "+b.Requirement)
			w := pair.conflict(a, b)
			if w.answer == exact.Possible {
				found++
				involved[i], involved[j] = true, true
			}
			if w.answer == exact.Possible && withCases {
				pair.chooseTested()
				pair.coverConflict(w)
				pair.finish()
			}
			d.absorb(pair)
		}
	}
}

// A rivalry knows which actions may leave no value that meets both.
type rivalry struct {
	actions map[*spec.Behaviour][]worded
	// meet holds for two wordings that read nothing whether some value meets both.
	meet map[[2]string]bool
}

type worded struct {
	*spec.Action
	wording string
	// bounds is set for a bound that reads nothing.
	bounds bool
}

func newRivalry(behaviours []*spec.Behaviour) rivalry {
	r := rivalry{actions: map[*spec.Behaviour][]worded{}, meet: map[[2]string]bool{}}
	for _, b := range behaviours {
		for _, a := range b.Actions {
			if a.Demanded.State != nil {
				r.actions[b] = append(r.actions[b], worded{Action: a})
			}
			if a.Target != nil && a.Within == 0 {
				r.actions[b] = append(r.actions[b], worded{a, a.Target.Name + a.Wording(), !a.Pins() && a.Operands() == nil})
			}
		}
	}
	return r
}

func (r rivalry) mayClash(a, b *spec.Behaviour) bool {
	for _, x := range r.actions[a] {
		for _, y := range r.actions[b] {
			differs := compete(x.Action, y.Action) && x.wording != y.wording && !r.agree(x, y)
			if differs || demandsOtherStates(x.Action, y.Action) {
				return true
			}
		}
	}
	return false
}

// agree reports whether two bounds can be met together, whatever the inputs.
func (r rivalry) agree(x, y worded) bool {
	if !x.bounds || !y.bounds {
		return false
	}
	key := [2]string{x.wording, y.wording}
	if _, known := r.meet[key]; !known {
		r.meet[key] = !incompatible(x.Action, y.Action).Holds(atRest)
	}
	return r.meet[key]
}

// sweep adds a few cases that give a value to every free input of the section. The parts leave
// all others at rest, and would miss software in which an input moves a result that it should not.
func (d *designer) sweep(parts []*designer) {
	s := d.section
	var regions []Region
	for i, part := range parts {
		b := d.Behaviours[i]
		computedEdge := slices.ContainsFunc(comparisons(b), func(c *spec.Condition) bool { return c.Formula != nil })
		tied := slices.ContainsFunc(s.inputs[i], func(v *spec.Variable) bool { return !s.isFree(v) })
		if len(part.regions) > 0 && !computedEdge && !tied && !readsPrevious(b) {
			d.tested, regions = append(d.tested, b), append(regions, part.regions[0])
		}
	}
	for n := 0; n < sweeps && len(regions) > 0 && d.err == nil; n++ {
		values := spec.Assignment{}
		// Half of the requirements are made to apply, as far as those before them leave room.
		for i, b := range d.tested {
			cases := regions[i].Cases
			turn := scatter(n, b.Requirement, 2*len(cases))
			if turn < len(cases) {
				fillOpen(values, variablesOf(b.Conditions), cases[turn].Values.Lookup)
			}
		}
		for _, p := range d.Parameters {
			choices := p.preferred()
			if s.isFree(p.Variable) && !values[p.Variable].Known() && len(choices) > 0 {
				values[p.Variable] = choices[scatter(n, p.Name, len(choices))]
			}
		}
		d.addFurther(values, nil, "all the inputs of the section varied together")
	}
	d.finish()
}

// fillOpen gives variables that have no value the one of another case, if it is within range.
func fillOpen(values spec.Assignment, variables []*spec.Variable, other spec.Lookup) {
	for _, v := range variables {
		if !values[v].Known() && v.Allows(other(v)) {
			values[v] = other(v)
		}
	}
}

// scatter picks a number below a limit, which looks random and depends on a round and a name alone.
func scatter(round int, name string, limit int) int {
	digest := sha256.Sum256(fmt.Append(nil, round, " ", name))
	return int(binary.BigEndian.Uint32(digest[:]) % uint32(limit))
}
