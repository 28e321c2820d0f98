package ism

import (
	"slices"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A number that is converted from another physical unit may equal no value of its subject's type.
// Right software rounds it in a way of its own, so cases take the nearest values beyond that.

func hasMargin(o spec.Operand) bool { return o.Margin.Known() }

// besideMargin gives the nearest values on both sides of such a number that rounding cannot reach.
func besideMargin(t *expr.Type, o spec.Operand) []expr.Value {
	return []expr.Value{t.Below(o.Value.Sub(o.Margin)), t.Above(o.Value.Add(o.Margin))}
}

// sharpened puts those values in the place of any that a condition's margins blur.
func sharpened(c *spec.Condition, numbers []expr.Value) []expr.Value {
	for _, o := range c.Operands {
		if hasMargin(o) {
			numbers = append(slices.DeleteFunc(slices.Clone(numbers), o.Blurs), besideMargin(c.Subject.Type, o)...)
		}
	}
	return numbers
}

// beyondMargins holds for the rows at which no margin blurs a condition.
func (s *space) beyondMargins() *solver.Formula {
	var parts []*solver.Formula
	for _, c := range s.blurred {
		for _, o := range c.Operands {
			if hasMargin(o) {
				parts = append(parts, solver.Not(solver.In(s.column[c.Subject], s.where(c.Subject, o.Blurs))))
			}
		}
	}
	return solver.And(parts...)
}

// crossings finds the values on both sides of a boundary between converted floats, at the two ends of its course.
// The solver meets such a boundary at zero if at all, where a wrong factor does not show.
func crossings(c *spec.Condition, context exact.Goal, points []spec.Assignment) []spec.Assignment {
	floats := slices.DeleteFunc(c.Variables(), func(v *spec.Variable) bool { return !isFreeFloat(v) })
	starts := slices.Clone(points)
	for _, point := range points {
		for _, v := range c.Variables() {
			// Right software may overflow at the ends of a float with no range.
			if !v.Type.Unbounded() {
				starts = append(starts, atEnds(point, v)...)
			}
		}
	}
	var pairs [][]spec.Assignment
	for _, start := range starts {
		for _, v := range floats {
			for _, end := range atEnds(start, v) {
				pair := straddles(c, context, []spec.Assignment{start, end})
				if len(pair) > 0 {
					pairs = append(pairs, pair)
				}
			}
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	byFirst := func(a, b []spec.Assignment) int { return a[0][floats[0]].Compare(b[0][floats[0]]) }
	return slices.Concat(slices.MinFunc(pairs, byFirst), slices.MaxFunc(pairs, byFirst))
}

// atEnds moves a variable of a point to each end of its type. It gives nil for one that is not a free number.
func atEnds(point spec.Assignment, v *spec.Variable) []spec.Assignment {
	if listedValues(v) != nil || !point[v].IsNumber() || !v.Type.Min.IsNumber() || !v.Type.Max.IsNumber() {
		return nil
	}
	return []spec.Assignment{with(point, v, v.Type.Min), with(point, v, v.Type.Max)}
}

// nearestValue gives a result as a target can carry it, though it may be converted from another unit.
func nearestValue(t *expr.Type, result expr.Value) expr.Value {
	if t.Unit == nil || !result.IsNumber() {
		return result
	}
	result = t.Nearest(result)
	if !result.IsNumber() {
		return result
	}
	if _, finite := result.Rat().FloatPrec(); finite {
		return result
	}
	below, above := t.Below(result), t.Above(result)
	if t.Accepts(result, below) {
		return below
	}
	return above
}
