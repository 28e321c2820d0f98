package measure

// @relation(TOR-DOMAIN-6, scope=file)

import (
	"math/big"

	"github.com/dossier/dossier/model/expr"
)

// A temperatureKind says whether the zero of a scale counts: 10 °C is 50 °F as a level, and
// 18 °F as a difference. What is no temperature counts as a difference.
type temperatureKind uint8

const (
	difference temperatureKind = iota
	level
	// either is a number, which takes its kind from its place.
	either
	// unclear is a result such as T * 2 or T - 5. It cannot go to a scale with another zero.
	unclear
	// clashing is a level that is held against a difference.
	clashing
)

func isScale(u *expr.Unit) bool { return u.AbsoluteZero().Known() }

func kindOf(u *expr.Unit, isWritten bool) temperatureKind {
	switch {
	case !isScale(u):
		return difference
	case isWritten:
		return either
	}
	return level
}

// commonKind is that of quantities which are compared.
func commonKind(all []quantity) temperatureKind {
	has := map[temperatureKind]bool{}
	for _, q := range all {
		has[q.kind] = has[q.kind] || q.unit != nil && q.clock == noClock
	}
	switch {
	case has[clashing] || has[level] && has[difference]:
		return clashing
	case has[unclear]:
		return unclear
	case has[level]:
		return level
	case has[either] && !has[difference]:
		return either
	}
	return difference
}

// termKinds gives the kinds of the two terms of a sum or a difference, and that of the result.
func termKinds(op expr.Op, a, b quantity) (left, right, result temperatureKind) {
	left, right = a.kind, b.kind
	if a.unit == nil && isScale(b.unit) {
		left = either
	}
	if b.unit == nil && isScale(a.unit) {
		right = either
	}
	switch {
	case right == either && op == expr.Add && left != difference:
		right = difference
	case right == either && op == expr.Subtract && left == difference:
		right = difference
	case right == either:
		right = unclear // T - 5 °C may be a lower level, or the distance from one
	case left == either && right == level && op == expr.Add:
		left = difference
	case left == either && right == level:
		left = level
	}
	switch {
	case right == difference:
		return left, right, left
	case op == expr.Add && left == difference:
		return left, right, right
	case op == expr.Subtract && left == level && right == level:
		return left, right, difference
	}
	return left, right, unclear
}

// offsetBetween gives what is added to a quantity, once it is multiplied by the factor to another's unit.
func offsetBetween(q, to quantity, kind temperatureKind, factor *big.Rat) (*big.Rat, error) {
	offset := new(big.Rat)
	bothScales := isScale(q.unit) && isScale(to.unit)
	if bothScales {
		offset.Sub(to.unit.AbsoluteZero().Rat(), offset.Mul(q.unit.AbsoluteZero().Rat(), factor))
	}
	switch {
	case kind == difference:
		return new(big.Rat), nil
	case bothScales && (offset.Sign() == 0 || kind == level || kind == either):
		return offset, nil
	case !bothScales && isOne(factor):
		return offset, nil
	}
	remedy := "write both in one unit, and measure a difference of temperatures in ΔK or Δ°F"
	const format = "%s is in %s and %s in %s, and it is not clear whether they are temperatures or differences"
	return nil, q.errorf(remedy, format, q, q.unit, to, to.unit)
}
