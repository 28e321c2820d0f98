package measure

// @relation(TOR-DOMAIN-6, TOR-DOMAIN-7, scope=file)

import (
	"cmp"
	"math/big"

	"github.com/dossier/dossier/model/expr"
)

// keeping serves a sign, abs and the operations on bits, whose result has the unit of the first
// argument that has one. Words that are packed of several have none.
func keeping(n *expr.Node, args []quantity) (quantity, error) {
	result := args[0]
	for _, q := range args {
		if n.Op.OnBits() && q.unit != nil && q.origin == written {
			return quantity{}, q.errorf("leave the unit out", "%s has a unit, and %s works on bits", q, n.Op)
		}
		isShift := n.Op == expr.ShiftLeft || n.Op == expr.ShiftRight
		switch {
		case isShift || q.unit == nil:
		case result.unit == nil:
			result = q
		case !result.unit.Equal(q.unit):
			result = quantity{varies: true}
		}
		result.varies = result.varies || q.varies
	}
	if n.Op == expr.Negate && result.kind == level {
		result.kind = unclear
	}
	result.node = withArgs(n, nodesOf(args))
	if n.Op == expr.Negate && result.unit != nil && args[0].node.Op == expr.Constant && args[0].node.Value.IsNumber() {
		negative := *args[0].node
		negative.Value, negative.Text, negative.Range = expr.Int(0).Sub(negative.Value), "", n.Range
		result.node = &negative
	}
	return result, nil
}

func sum(n *expr.Node, a, b quantity) (quantity, error) {
	terms := []quantity{a, b}
	left, right, kind := termKinds(n.Op, a, b)
	leader := leaderOf(terms)
	if left != difference && right == difference && a.unit != nil && !isScale(b.unit) {
		leader = 0 // only the scale has a zero
	}
	if left == difference && right != difference && b.unit != nil && !isScale(a.unit) {
		leader = 1
	}
	q, converted, err := convertAll(terms, leader, []temperatureKind{left, right})
	if err != nil {
		return quantity{}, err
	}
	q.node, q.kind = withArgs(n, converted), kind
	if q.clock != noClock {
		q.clock = max(a.clock, b.clock)
	}
	return q, nil
}

// product serves quotients too.
func product(n *expr.Node, a, b quantity) (quantity, error) {
	exponent := 1
	if n.Op != expr.Multiply {
		exponent = -1
	}
	q := quantity{
		node:   withArgs(n, []*expr.Node{a.node, b.node}),
		varies: a.varies || b.varies,
		cuts:   a.cuts || b.cuts || n.Op == expr.Quotient,
		mixed:  a.mixed || b.mixed,
		gain:   gainOf(a.gain, b.gain, exponent),
	}
	switch {
	case a.unit == nil && b.unit == nil:
		q.bare = cmp.Or(a.bare, b.bare)
		return q, nil
	case b.unit == nil:
		return q.multiple(a), nil
	case a.unit == nil && exponent == 1:
		return q.multiple(b), nil
	}
	for _, factor := range []quantity{a, b} {
		if factor.kind == level && !factor.unit.AbsoluteZero().IsZero() {
			const format = "%s is in %s, whose zero is arbitrary, so its product with another unit has no meaning"
			const remedy = "take a difference of two temperatures, or measure it in K or ΔK"
			return quantity{}, factor.errorf(remedy, format, factor, factor.unit)
		}
	}
	q.unit = a.unit.Times(b.unit, exponent)
	if a.unit != nil && a.origin >= derived || b.origin >= derived {
		q.origin = derived
	}
	if b.clock != noClock && (a.unit == nil || a.clock != noClock) {
		q.clock = clockScaled
	}
	if q.unit.Cancels() {
		return q.plain()
	}
	return q, nil
}

// multiple gives the product the unit of its one factor that has any.
func (q quantity) multiple(of quantity) quantity {
	q.unit, q.origin, q.kind = of.unit, of.origin, of.kind
	if of.kind == level {
		q.kind = unclear
	}
	if of.clock != noClock {
		q.clock = clockScaled
	}
	return q
}

// plain makes a plain number of a product whose dimensions cancel.
func (q quantity) plain() (quantity, error) {
	factor, exact := q.unit.Factor(nil)
	switch {
	case !exact && q.origin >= derived:
		return quantity{}, q.errorf("write both angles in one unit", "%s is in %s, which is no exact number", q, q.unit)
	case isByHand(q, quantity{}, factor):
		return quantity{}, q.errorf("leave the factor out, since units are converted",
			"%s has a factor that seems to convert %s", q, q.unit)
	}
	tree, err := scaled(q, line{factor: factor, offset: new(big.Rat), exact: exact}, nil)
	return quantity{node: tree, varies: q.varies, cuts: q.cuts}, err
}

func gainOf(a, b *big.Rat, exponent int) *big.Rat {
	switch {
	case b == nil || b.Sign() == 0:
		return a
	case exponent < 0:
		b = new(big.Rat).Inv(b)
	}
	return new(big.Rat).Mul(cmp.Or(a, big.NewRat(1, 1)), b)
}

// maxPower is the greatest to which a unit is raised.
const maxPower = 4

// raised gives pow(X, N) and sqrt(X) their units.
func raised(q quantity, args []quantity) (quantity, error) {
	if len(args) == 0 || args[0].unit == nil || args[0].clock != noClock {
		return q, nil
	}
	base := args[0]
	q.origin, q.mixed = min(base.origin, derived), base.mixed
	if len(args) == 1 {
		q.unit = base.unit.Root()
	} else if n := args[1].node.Value; n.IsInteger() && n.Float64() >= 1 && n.Float64() <= maxPower {
		q.unit = (*expr.Unit)(nil).Times(base.unit, int(n.Float64()))
	}
	if q.unit == nil {
		return quantity{}, q.errorf("divide it by 1 "+base.unit.String()+" first, to have a plain number",
			"%s is in %s, so %s has no unit that can be worked out", base, base.unit, q)
	}
	return q, nil
}
