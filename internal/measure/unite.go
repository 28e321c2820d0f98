package measure

// @relation(TOR-DOMAIN-5, TOR-DOMAIN-6, TOR-DOMAIN-7, scope=file)

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/dossier/dossier/model/expr"
)

// leaderOf picks the quantity to whose unit the others are converted: a variable before a number.
func leaderOf(all []quantity) int {
	rank := func(q quantity) int {
		switch {
		case q.unit == nil:
			return -3
		case q.clock != noClock:
			return -2
		case q.origin == derived && q.cuts:
			return -1 // a quotient is cut in the unit that stands beside it
		}
		return int(q.origin)
	}
	leader := 0
	for i, q := range all {
		if rank(q) > rank(all[leader]) {
			leader = i
		}
	}
	return leader
}

// unite brings quantities that are compared, or chosen among, to the unit of one of them.
// It gives what they have in common, and their trees.
func unite(all []quantity, leader int) (quantity, []*expr.Node, error) {
	kind := commonKind(all)
	kinds := make([]temperatureKind, len(all))
	for i, q := range all {
		kinds[i] = kind
		if q.kind == unclear {
			kinds[i] = unclear
		}
	}
	joint, converted, err := convertAll(all, leader, kinds)
	joint.kind = kind
	return joint, converted, err
}

// convertAll takes each quantity for a kind of temperature, if it is one.
func convertAll(all []quantity, leader int, kinds []temperatureKind) (quantity, []*expr.Node, error) {
	lead := all[leader]
	joint := lead
	converted := nodesOf(all)
	for i, q := range all {
		joint.varies, joint.cuts = joint.varies || q.varies, joint.cuts || q.cuts
		joint.bare = cmp.Or(joint.bare, q.bare)
		if i == leader {
			continue
		}
		var err error
		switch {
		case q.unit == nil:
			err = checkPlain(q, lead)
		case lead.unit == nil:
			err = checkPlain(lead, q)
		case q.clock == clockScaled && !q.unit.Measures(lead.unit):
		default:
			converted[i], err = convert(q, lead, kinds[i])
			joint.mixed = joint.mixed || q.mixed || q.origin >= derived && converted[i] != q.node
		}
		if err != nil {
			return quantity{}, nil, err
		}
		if joint.gain == nil && q.unit != nil {
			joint.gain = q.gain
		}
	}
	if joint.unit == nil {
		joint.gain = nil
	}
	return joint, converted, nil
}

// checkPlain says whether what has no unit can be taken to have that of its neighbour.
func checkPlain(plain, q quantity) error {
	switch {
	case q.unit == nil || q.clock != noClock || plain.node.Value.IsZero():
	case q.mixed:
		return plain.errorf("give it a unit", "%s has no unit, and %s joins several", plain, q)
	case q.origin == written && plain.varies:
		remedy := `add ", measured in ` + q.unit.String() + `" or another unit to its type, or leave the unit out here`
		return q.errorf(remedy, "%s has a unit, and %s has none", q, plain)
	case plain.bare != nil:
		// Taken to be in its neighbour's unit, it would let software pass that lacks a conversion.
		name := quantity{node: plain.bare}
		remedy := `add ", measured in ` + q.unit.String() + `" or another unit to its type, ` +
			`or multiply or divide by a number with a unit, such as 1 ` + q.unit.String()
		return name.errorf(remedy, "%s has no unit, and %s is %s", name, q, q.described())
	}
	return nil
}

// convert gives the tree of a quantity in the unit of another.
func convert(q, to quantity, kind temperatureKind) (*expr.Node, error) {
	if !q.unit.Measures(to.unit) {
		remedy := "write a value in " + to.unit.String() + ", or in another unit of that dimension"
		return nil, q.errorf(remedy, "%s is %s, and %s is %s", q, q.described(), to, to.described())
	}
	factor, exact := q.unit.Factor(to.unit)
	if isByHand(q, to, factor) {
		remedy := "leave the factor out, since units are converted; or give it its unit, as in 0.3048 m/ft"
		return nil, q.errorf(remedy, "between %s and %s stands a factor that seems to convert %s to %s",
			q, to, q.unit, to.unit)
	}
	if !exact && q.origin >= derived {
		rounded := new(big.Float).SetRat(factor).Text('g', 9)
		remedy := "multiply it by the factor that the software is to use, such as " + rounded + " " +
			to.unit.Times(q.unit, -1).String()
		return nil, q.errorf(remedy, "%s is in %s and %s in %s, and no exact factor converts them", q, q.unit, to, to.unit)
	}
	offset, err := offsetBetween(q, to, kind, factor)
	if err != nil {
		return nil, err
	}
	return scaled(q, line{factor: factor, offset: offset, exact: exact}, to.node.Type)
}

// handTolerance is how near to the factor between two units a number must come to be taken for it.
const handTolerance = 0.02

// isByHand reports whether the writer has multiplied by the factor already, as in ALT * 0.3048.
func isByHand(q, to quantity, factor *big.Rat) bool {
	gain := big.NewRat(1, 1)
	if q.gain != nil && q.varies {
		gain.Mul(gain, q.gain)
	}
	if to.gain != nil && to.gain.Sign() != 0 && to.varies {
		gain.Quo(gain, to.gain)
	}
	if isOne(gain) || isOne(factor) {
		return false
	}
	ratio, _ := gain.Quo(gain, factor).Float64()
	return math.Abs(math.Abs(ratio)-1) < handTolerance
}

func isOne(r *big.Rat) bool { return r.IsInt() && r.Num().IsInt64() && r.Num().Int64() == 1 }

// A line converts x to factor * x + offset.
type line struct {
	factor, offset *big.Rat
	// exact is not set if pi is in the factor.
	exact bool
}

// irrationalDigits is how many are kept of a number that has pi in it. That is far finer than a float.
const irrationalDigits = 25

func (l line) rounded(r *big.Rat) expr.Value {
	if l.exact {
		return expr.Number(r)
	}
	v, _ := expr.ParseNumber(new(big.Float).SetPrec(200).SetRat(r).Text('e', irrationalDigits-1))
	return v
}

// scaled gives the tree that converts a quantity for a place of some type, which may be nil.
func scaled(q quantity, l line, place *expr.Type) (*expr.Node, error) {
	x := q.node
	var tree *expr.Node
	switch {
	case isOne(l.factor) && l.offset.Sign() == 0:
		return x, nil
	case x.Op == expr.Quotient && l.offset.Sign() == 0:
		numerator := times(x.Args[0], expr.Literal(expr.Whole(l.factor.Num())))
		tree = apply(expr.Quotient, numerator, times(x.Args[1], expr.Literal(expr.Whole(l.factor.Denom()))))
	case q.cuts:
		return nil, q.errorf("make the division its last step", "%s would be cut before it is converted from %s", q, q.unit)
	case x.Op == expr.Constant && x.Value.IsNumber():
		tree = convertedNumber(q, l, place)
	default:
		tree = l.applied(x)
	}
	tree.Range = x.Range
	tree.Converts = len(tree.Args) > 0 && !q.cuts
	return tree, nil
}

// convertedNumber works the conversion out, unless a float would have to round it. Its steps then
// stay in the tree, so that software may round each of them.
func convertedNumber(q quantity, l line, place *expr.Type) *expr.Node {
	r := q.node.Value.Rat()
	value := l.rounded(r.Add(r.Mul(r, l.factor), l.offset))
	if place != nil && place.Bits > 0 && !IsFloatOf(value, place.Bits) {
		return l.inFloats(q.node)
	}
	number := expr.Literal(value)
	number.Text = q.node.Source
	return number
}

// applied divides last, so that floats work out exactly what is a whole number.
func (l line) applied(x *expr.Node) *expr.Node {
	if !l.exact || x.Type != nil && x.Type.Bits > 0 {
		return l.inFloats(x)
	}
	if l.factor.IsInt() && l.offset.IsInt() {
		return plus(times(x, expr.Literal(expr.Number(l.factor))), expr.Literal(expr.Number(l.offset)))
	}
	divisor := new(big.Rat).SetInt(l.factor.Denom())
	tree := times(x, asReal(expr.Whole(l.factor.Num())))
	tree = plus(tree, asReal(expr.Number(new(big.Rat).Mul(l.offset, divisor))))
	if isOne(divisor) {
		return tree
	}
	return apply(expr.Divide, tree, expr.Literal(expr.Number(divisor)))
}

// inFloats multiplies once, so that nothing overflows on the way.
func (l line) inFloats(x *expr.Node) *expr.Node {
	return plus(times(x, asReal(l.rounded(l.factor))), asReal(expr.Number(l.offset)))
}

func asReal(v expr.Value) *expr.Node {
	n := &expr.Node{Op: expr.Constant, Value: v, Type: expr.AnyReal}
	if _, finite := v.Rat().FloatPrec(); !finite {
		n.Text = "(" + v.Rat().String() + ")"
	}
	return n
}

func times(x, factor *expr.Node) *expr.Node {
	if factor.Value == expr.Int(1) {
		return x
	}
	return apply(expr.Multiply, x, factor)
}

func plus(x, offset *expr.Node) *expr.Node {
	if offset.Value.IsZero() {
		return x
	}
	return apply(expr.Add, x, offset)
}

// apply leaves the type to expr.Check, where an argument has none yet.
func apply(op expr.Op, args ...*expr.Node) *expr.Node {
	if slices.ContainsFunc(args, func(arg *expr.Node) bool { return arg.Type == nil }) {
		return &expr.Node{Op: op, Args: args}
	}
	return expr.Apply(op, args...)
}
