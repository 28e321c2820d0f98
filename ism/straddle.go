package ism

import (
	"math"
	"math/big"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// straddles narrows each change of a condition between neighbours in a list of points to
// values of one variable that lie next to each other. The solver's grid does not reach
// the neighbours of a float, and a hard search may stop short of those of an integer.
func straddles(c *spec.Condition, context exact.Goal, points []spec.Assignment) []spec.Assignment {
	return straddlesWhere(c, func(values spec.Lookup) bool { return isUsable(c, context, values) }, points)
}

// isUsable reports whether some values are in the context of a condition, and rounding decides neither.
func isUsable(c *spec.Condition, context exact.Goal, values spec.Lookup) bool {
	return context.Holds(values) && !context.Doubtful(values) && !c.Doubtful(values)
}

// straddlesWhere is straddles among the values that pass a test.
func straddlesWhere(c *spec.Condition, usable func(spec.Lookup) bool, points []spec.Assignment) []spec.Assignment {
	var found []spec.Assignment
	side := func(point spec.Assignment, holds bool) bool {
		return c.Holds(point.Lookup) == holds && usable(point.Lookup)
	}
	for i := 1; i < len(points); i++ {
		from, to := points[i-1], points[i]
		holds := c.Holds(from.Lookup)
		for _, v := range c.Variables() {
			next := with(from, v, to[v])
			if c.Holds(next.Lookup) == holds {
				from = next
				continue
			}
			if listedValues(v) == nil && v.Type.Numeric() && side(from, holds) && side(next, !holds) {
				found = append(found,
					lastBefore(from, v, to[v], func(point spec.Assignment) bool { return side(point, holds) }),
					lastBefore(next, v, from[v], func(point spec.Assignment) bool { return side(point, !holds) }))
			}
			break
		}
	}
	return found
}

// lastBefore moves one variable of a point towards a limit for as long as a test passes, by halving.
func lastBefore(
	point spec.Assignment, v *spec.Variable, limit expr.Value, test func(spec.Assignment) bool,
) spec.Assignment {
	for {
		middle := between(v.Type, point[v], limit)
		if !middle.Known() {
			return point
		}
		if moved := with(point, v, middle); test(moved) {
			point = moved
		} else {
			limit = middle
		}
	}
}

// between gives a value of the type about half-way between two, or the zero Value if there is none.
func between(t *expr.Type, a, b expr.Value) expr.Value {
	if a.Compare(b) > 0 {
		a, b = b, a
	}
	var middle expr.Value
	if t.Bits > 0 {
		middle = t.Nearest(expr.Float(floatAt(placeOf(a.Float64(), t.Bits)/2+placeOf(b.Float64(), t.Bits)/2, t.Bits)))
	} else {
		middle = t.Below(t.Above(expr.Number(new(big.Rat).Mul(a.Add(b).Rat(), big.NewRat(1, 2)))))
	}
	if middle.Compare(a) <= 0 || middle.Compare(b) >= 0 {
		middle = t.Above(a)
	}
	if middle.Compare(b) >= 0 {
		return expr.Value{}
	}
	return middle
}

// placeOf counts the floats of some bits from 0 to f, and floatAt undoes that.
func placeOf(f float64, bits int) int64 {
	switch {
	case f < 0:
		return -placeOf(-f, bits)
	case bits == 32:
		return int64(math.Float32bits(float32(f)))
	}
	return int64(math.Float64bits(f))
}

func floatAt(place int64, bits int) float64 {
	switch {
	case place < 0:
		return -floatAt(-place, bits)
	case bits == 32:
		return float64(math.Float32frombits(uint32(place)))
	}
	return math.Float64frombits(uint64(place))
}
