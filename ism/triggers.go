package ism

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// comparisons lists what stands after a requirement's "When", other than events.
func comparisons(b *spec.Behaviour) []*spec.Condition {
	return slices.DeleteFunc(b.Numbered(), func(c *spec.Condition) bool {
		return c.Clause != spec.When || c.Subject.Role != spec.Data
	})
}

// needsEdge reports whether a requirement applies to some values only at the moment
// at which a comparison becomes true.
func needsEdge(b *spec.Behaviour, values spec.Assignment) bool {
	return slices.ContainsFunc(comparisons(b), func(c *spec.Condition) bool { return c.Holds(values.Lookup) })
}

// triggered leaves out the requirements whose comparison held before already.
func triggered(applies []*spec.Behaviour, before spec.Assignment) []*spec.Behaviour {
	return slices.DeleteFunc(slices.Clone(applies), func(b *spec.Behaviour) bool { return needsEdge(b, before) })
}

// applying lists the tested requirements whose conditions hold.
func (d *designer) applying(values spec.Assignment) []*spec.Behaviour {
	return slices.DeleteFunc(slices.Clone(d.tested), func(b *spec.Behaviour) bool { return !b.Applies(values.Lookup) })
}

// coverTriggers says what comes before each case's stimulus: from where its comparisons
// after "When" become true, and what previous(P) recalls. It adds the cases that this
// calls for, and takes out those that no cycle can lead up to.
func (d *designer) coverTriggers() {
	for _, c := range slices.Concat(d.cases, d.further) {
		d.trigger(c)
	}
	unreachable := func(c *Case) bool { return len(c.Applies) == 0 }
	d.cases = slices.DeleteFunc(d.cases, unreachable)
	d.further = slices.DeleteFunc(d.further, unreachable)
	d.regions = slices.DeleteFunc(d.regions, func(r Region) bool { return len(r.Cases) == 0 })
	for _, region := range d.regions {
		i := slices.IndexFunc(d.tested, func(b *spec.Behaviour) bool { return b.Requirement == region.Requirement })
		d.coverApproaches(d.tested[i], region.Cases)
		d.coverTransitions(d.tested[i], region.Cases)
	}
	d.coverDelays()
}

func (d *designer) trigger(c *Case) {
	applies := c.Applies
	var edged, lasting []*spec.Behaviour
	for _, b := range applies {
		switch {
		case needsEdge(b, c.Values):
			edged = append(edged, b)
		case !readsPrevious(b):
			lasting = append(lasting, b)
		}
	}
	recalls := len(previousIn(pointOf(c))) > 0
	if len(edged) == 0 && !recalls {
		return
	}
	// The cycle before the trigger would give the other requirements a head start.
	var untriggered *Case
	if len(lasting) > 0 {
		untriggered = d.addVariant(withoutPrevious(c), nil, lasting, c.Purpose+", with no trigger")
	}

	d.planPresent(c)
	before := d.cycleBefore(pointOf(c))
	var falsified []*spec.Condition
	for _, b := range edged {
		values := d.falsify(before, comparisons(b), falsified)
		if values != nil {
			before = values
			falsified = append(falsified, comparisons(b)...)
		}
	}
	c.Before = leadingUp(c, before)
	switch {
	case c.Before != nil:
		c.Applies = triggered(applies, before)
	case recalls:
		c.Applies = nil
	default:
		return // it cannot be made to become true, as its run will say
	}
	for _, b := range applies {
		switch {
		case slices.Contains(c.Applies, b):
		case slices.Contains(lasting, b):
			d.replace(c, untriggered, b)
		default:
			d.replace(c, d.ownCase(c, b, applies), b)
		}
	}
}

// ownCase serves a requirement that a case does not trigger: two comparisons that hold
// together may have no state in which both are false. It gives nil if no cycle can lead up to it.
func (d *designer) ownCase(c *Case, b *spec.Behaviour, applies []*spec.Behaviour) *Case {
	before := d.falsify(d.cycleBefore(pointOf(c)), comparisons(b), nil)
	switch {
	case before != nil:
		return d.addVariant(c, leadingUp(c, before), triggered(applies, before), c.Purpose)
	case len(previousIn(pointOf(c))) == 0:
		return d.addVariant(c, nil, []*spec.Behaviour{b}, c.Purpose)
	}
	for _, other := range d.otherPasts(c, b) {
		before = d.falsify(d.cycleBefore(pointOf(other)), comparisons(b), nil)
		if before != nil {
			applies = triggered(d.applying(other.Values), before)
			return d.addVariant(other, leadingUp(other, before), applies, c.Purpose)
		}
	}
	return nil
}

// pointOf gives a case's values together with its start.
func pointOf(c *Case) spec.Assignment {
	point := maps.Clone(c.Values)
	maps.Copy(point, c.Start)
	return point
}

func with(values spec.Assignment, v *spec.Variable, value expr.Value) spec.Assignment {
	changed := maps.Clone(values)
	changed[v] = value
	return changed
}

// leadingUp gives the Before of a case, from all the values of the cycle before: those that
// differ, and those that previous(P) recalls. It gives nil if there are none.
func leadingUp(c *Case, before spec.Assignment) spec.Assignment {
	kept := recalledIn(before)
	differing := maps.Clone(before)
	maps.DeleteFunc(differing, func(v *spec.Variable, value expr.Value) bool {
		return c.Planned(v) == value && !slices.Contains(kept, v)
	})
	if len(differing) == 0 {
		return nil
	}
	return differing
}

// draftMark starts the ID of a case that is not in the design.
const draftMark = "draft "

func isDraft(c *Case) bool { return strings.HasPrefix(c.ID, draftMark) }

// altered drafts a case like another, for addVariant, with other values or another start.
func altered(c *Case, values, start spec.Assignment) *Case {
	draft := *c
	draft.Values, draft.Start = values, start
	var settings []string
	for v, value := range pointOf(&draft) {
		settings = append(settings, fmt.Sprintf("%q=%q", v.Name, value))
	}
	slices.Sort(settings)
	draft.ID = draftMark + fmt.Sprint(settings)
	if !maps.Equal(values, c.Values) {
		draft.Robustness = c.Robustness && draft.isRobust()
	}
	return &draft
}

// isRobust reports whether a case has a value outside its range, or a requirement on robustness.
func (c *Case) isRobust() bool {
	for v, value := range c.Values {
		if !v.Allows(value) {
			return true
		}
	}
	return slices.ContainsFunc(c.Applies, func(b *spec.Behaviour) bool { return c.Model.written[b].Robustness })
}

// addVariant adds a case with another's values, that comes to them in another way.
func (d *designer) addVariant(of *Case, before spec.Assignment, applies []*spec.Behaviour, purpose string) *Case {
	settings := []string{of.ID}
	for v, value := range before {
		settings = append(settings, fmt.Sprintf("before %q=%q", v.Name, value))
	}
	for _, b := range applies {
		settings = append(settings, b.Requirement)
	}
	slices.Sort(settings)
	key := fmt.Sprint(settings)
	if d.known[key] == nil {
		variant := *of
		variant.ID = d.caseID(settings)
		variant.Before = before
		variant.Applies = applies
		variant.Purpose = purpose
		d.known[key] = &variant
		d.further = append(d.further, &variant)
	}
	return d.known[key]
}

// replace lets a variant stand for a case in a requirement's pairs and region. If the case
// is left with no requirement, that goes for all pairs. A nil variant takes the case out of them.
func (d *designer) replace(c, variant *Case, b *spec.Behaviour) {
	for i := range d.effects {
		e := &d.effects[i]
		var id *string
		switch {
		case e.True == c.ID && e.Requirement == b.Requirement:
			id = &e.True
		case e.False == c.ID && len(c.Applies) == 0:
			id = &e.False
		default:
			continue
		}
		if variant != nil {
			*id = variant.ID
			continue
		}
		e.True, e.False = "", ""
		e.Impossible = "no cycle was found that can lead up to its pair"
	}
	for r := range d.regions {
		region := &d.regions[r]
		i := slices.Index(region.Cases, c)
		switch {
		case i < 0 || region.Requirement != b.Requirement:
		case variant == nil:
			region.Cases = slices.Delete(region.Cases, i, i+1)
		default:
			region.Cases[i] = variant
		}
	}
}
