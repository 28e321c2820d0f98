package ism

import (
	"slices"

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
