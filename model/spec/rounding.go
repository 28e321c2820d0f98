package spec

import (
	"math"
	"slices"

	"github.com/dossier/dossier/model/expr"
)

// dependsOnOrder reports whether a comparison of floats that is right as written may come out otherwise once it is
// rearranged, as A + B > C is into A > C - B, or A > 3 * C into A / 3 > C.
func dependsOnOrder(n *expr.Node, values Lookup, narrow bool) bool {
	if !n.Op.Compares() || !n.Args[0].Type.Numeric() || !n.Contains(mayRound) {
		return false
	}
	arithmetic, bits := expr.Double, 64
	if narrow {
		arithmetic, bits = expr.Single, 32
	}
	left, right := workOut(n.Args[0], values, arithmetic), workOut(n.Args[1], values, arithmetic)
	if !left.exact.IsNumber() || !right.exact.IsNumber() {
		return false
	}
	if left.overflows() && right.overflows() {
		return true
	}
	gap := left.exact.Sub(right.exact)
	fused := func(step *expr.Node) bool { return changesOnceFused(step, values, arithmetic) }
	rounded := left.isRounded() || right.isRounded() || n.Contains(fused)
	// Where no side is rounded, a sum stays exact in another order, and so does an equality.
	if !rounded && (gap.IsZero() || !n.Contains(scalesInexactly)) {
		return false
	}
	rounding := expr.Apply(expr.Subtract, n.Args...).RoundingError(values.Symbols, bits)
	return math.Abs(gap.Float64()) <= rounding && !math.IsInf(rounding, 0)
}

// changesOnceFused reports whether a sum has another value where a product in it is not rounded by itself. Compilers
// fuse the two unasked on a processor that can.
func changesOnceFused(sum *expr.Node, values Lookup, arithmetic expr.Arithmetic) bool {
	if sum.Op != expr.Add && sum.Op != expr.Subtract || sum.Type.Kind != expr.Real {
		return false
	}
	round := func(f float64) float64 {
		if arithmetic == expr.Single {
			return float64(float32(f))
		}
		return f
	}
	float := func(n *expr.Node) float64 { return round(workOut(n, values, arithmetic).worked.Float64()) }
	for i, product := range sum.Args {
		if product.Op != expr.Multiply {
			continue
		}
		x, y, term := float(product.Args[0]), float(product.Args[1]), float(sum.Args[1-i])
		if sum.Op == expr.Subtract {
			term = -term
		}
		// The conversion keeps Go itself from fusing.
		apart := round(float64(x*y)) + term
		if round(math.FMA(x, y, term)) != round(apart) {
			return true
		}
	}
	return false
}

func mayRound(n *expr.Node) bool {
	return n.Op == expr.Add || n.Op == expr.Subtract || scalesInexactly(n)
}

// scalesInexactly tells a product or a quotient that cannot be undone without rounding.
func scalesInexactly(n *expr.Node) bool {
	isPowerOfTwo := func(factor *expr.Node) bool {
		if factor.Op != expr.Constant {
			return false
		}
		fraction, _ := math.Frexp(factor.Value.Float64())
		return math.Abs(fraction) == 0.5
	}
	return (n.Op == expr.Multiply || n.Op == expr.Divide) && !slices.ContainsFunc(n.Args, isPowerOfTwo)
}

// A side is one of a comparison, as it is meant and as floats give it.
type side struct{ exact, worked expr.Value }

func workOut(n *expr.Node, values Lookup, arithmetic expr.Arithmetic) side {
	exact, _ := n.Evaluate(values.Symbols, expr.Exact)
	if len(n.Args) == 0 {
		return side{exact, exact}
	}
	worked, _ := n.Evaluate(values.Symbols, arithmetic)
	return side{exact, worked}
}

func (s side) overflows() bool { return !s.worked.IsNumber() }

func (s side) isRounded() bool { return s.overflows() || s.worked.Compare(s.exact) != 0 }
