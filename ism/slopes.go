package ism

// @relation(TOR-DESIGN-15, scope=file)

import (
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A slope is the boundary of a condition that scales one number against another, such as A > 0.9 * B. The solver
// meets it near zero, where a factor that is slightly wrong does not show. At the ends of its course it does.
type slope struct {
	condition *spec.Condition
	context   exact.Goal
	numbers   []*spec.Variable
	floatBits int
}

// testedSlopeEnds keeps those ends of a slope that have an expected result. One side may have none, or have one along
// a part of the course only. The ends of that part are then tried as well.
func (sc *scout) testedSlopeEnds(b *spec.Behaviour, c *spec.Condition, near []spec.Assignment) []spec.Assignment {
	tested := sc.decidesTested(b, c)
	all := slopeEnds(c, exact.And(decides(b, c), sc.canOccur()), near)
	kept := slices.DeleteFunc(slices.Clone(all), func(point spec.Assignment) bool {
		return !isUsable(c, tested, point.Lookup)
	})
	if len(kept) == len(all) {
		return kept
	}
	return append(kept, slopeEnds(c, tested, near)...)
}

// slopeEnds finds the points on both sides of such a boundary, where each number is least and where it is greatest.
// It starts from points that lie on or next to the boundary.
func slopeEnds(c *spec.Condition, context exact.Goal, near []spec.Assignment) (found []spec.Assignment) {
	numbers := slices.DeleteFunc(c.Variables(), isNoFreeNumber)
	scales := func(n *expr.Node) bool {
		return n.Converts || n.Op == expr.Multiply || n.Op == expr.Divide || n.Op == expr.Quotient
	}
	if len(near) == 0 || len(numbers) == 0 || !c.Formula.Contains(scales) {
		return nil
	}
	if len(numbers) == 1 && !c.Formula.ConvertsFloats() {
		return nil
	}
	s := slope{condition: c, context: context, numbers: numbers, floatBits: narrowestFloat(c)}
	var pairs [][]spec.Assignment
	for _, start := range s.starts(near[0]) {
		pairs = append(pairs, s.crossings(start)...)
	}
	pairs = append(pairs, s.follow(near[0])...)
	if len(pairs) == 0 {
		return nil
	}
	for _, v := range s.numbers {
		byValue := func(a, b []spec.Assignment) int { return a[0][v].Compare(b[0][v]) }
		for _, point := range slices.Concat(slices.MinFunc(pairs, byValue), slices.MaxFunc(pairs, byValue)) {
			if !slices.ContainsFunc(found, func(other spec.Assignment) bool { return maps.Equal(other, point) }) {
				found = append(found, point)
			}
		}
	}
	return found
}

func isNoFreeNumber(v *spec.Variable) bool {
	return listedValues(v) != nil || !v.Type.Numeric() || !v.Type.Min.IsNumber() || !v.Type.Max.IsNumber()
}

// Right software may overflow at the ends of a float with no range, and a wrong factor shows at any size. So such a
// float starts at farFloat, and another goes up to fartherFloat to meet it.
const farFloat, fartherFloat = 1e3, 1e15

// starts gives a point with each number in turn at its ends, if there is another to meet it.
func (s slope) starts(point spec.Assignment) []spec.Assignment {
	if len(s.numbers) == 1 {
		return []spec.Assignment{point}
	}
	var starts []spec.Assignment
	for _, v := range s.numbers {
		starts = append(starts, s.ends(point, v, farFloat)...)
	}
	return starts
}

// halvings bounds how often follow comes back from an end.
const halvings = 4

// follow finds crossings part of the way to each end. At the end itself another condition, such as A + B < 100, may
// leave the other numbers no room to meet it.
func (s slope) follow(point spec.Assignment) (pairs [][]spec.Assignment) {
	for _, v := range s.numbers {
		for _, end := range s.ends(point, v, farFloat) {
			if !s.isHemmedIn(end) {
				continue
			}
			for range halvings {
				end = with(end, v, halfWay(v.Type, point[v], end[v]))
				pairs = append(pairs, s.crossings(end)...)
			}
		}
	}
	return pairs
}

// isHemmedIn reports whether another condition keeps some number of a point from an end of its type.
func (s slope) isHemmedIn(point spec.Assignment) bool {
	for _, v := range s.numbers {
		for _, limit := range limitsOf(v, farFloat) {
			if !s.context.Holds(with(point, v, limit).Lookup) {
				return true
			}
		}
	}
	return false
}

// halfWay halves a distance, whereas between halves a count of floats.
func halfWay(t *expr.Type, a, b expr.Value) expr.Value {
	if t.Bits > 0 {
		return t.Nearest(expr.Float(a.Float64()/2 + b.Float64()/2))
	}
	if middle := between(t, a, b); middle.Known() {
		return middle
	}
	return a
}

// crossings gives the pairs of points between which the condition turns, as one number moves away from a start.
func (s slope) crossings(start spec.Assignment) (pairs [][]spec.Assignment) {
	for _, v := range s.numbers {
		ends := s.ends(start, v, fartherFloat)
		// A start that rounding blurs is on neither side, but the ends are.
		ways := [][]spec.Assignment{ends}
		if len(ends) > 0 && s.isClear(start.Lookup) {
			ways = [][]spec.Assignment{{start, ends[0]}, {start, ends[1]}}
		}
		for _, way := range ways {
			pair := straddlesWhere(s.condition, s.isClear, way)
			if len(pair) > 0 {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// ends moves one number of a point down and up, as far as its type and the other conditions allow.
func (s slope) ends(point spec.Assignment, v *spec.Variable, far float64) (ends []spec.Assignment) {
	if !point[v].IsNumber() {
		return nil
	}
	decides := func(point spec.Assignment) bool { return s.context.Holds(point.Lookup) }
	for _, limit := range limitsOf(v, far) {
		end := with(point, v, limit)
		if !decides(end) {
			end = lastBefore(point, v, limit, decides)
		}
		ends = append(ends, end)
	}
	return ends
}

func limitsOf(v *spec.Variable, far float64) []expr.Value {
	if v.Type.Unbounded() {
		return []expr.Value{v.Type.Nearest(expr.Float(-far)), v.Type.Nearest(expr.Float(far))}
	}
	return []expr.Value{v.Type.Min, v.Type.Max}
}

// isClear reports whether right software has only one answer.
func (s slope) isClear(values spec.Lookup) bool {
	blurred := func(n *expr.Node) bool {
		if !n.Op.Compares() || !n.Args[0].Type.Numeric() {
			return false
		}
		difference := expr.Apply(expr.Subtract, n.Args...)
		gap, _ := difference.Evaluate(values.Symbols, expr.Exact)
		rounding := difference.RoundingError(values.Symbols, s.floatBits)
		return rounding > 0 && math.Abs(gap.Float64()) <= rounding
	}
	if !slices.ContainsFunc(s.numbers, isFreeFloat) && s.condition.Formula.Contains(blurred) {
		return false
	}
	return isUsable(s.condition, s.context, values)
}

// narrowestFloat gives the bits of the narrowest float in which right software can work a condition out. That is 32
// for a real of any resolution, and for a factor between units. Whole numbers must not lose their last digits.
func narrowestFloat(c *spec.Condition) int {
	isReal := func(v *spec.Variable) bool { return v.Type.Kind == expr.Real }
	if slices.ContainsFunc(c.Variables(), isReal) || c.Formula.HasConversion() {
		return 32
	}
	return 64
}
