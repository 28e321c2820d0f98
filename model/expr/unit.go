package expr

import (
	"math/big"
	"strings"
)

// A Unit is a physical unit, such as kt or 0.1 m/s. It is not changed once it is made.
type Unit struct {
	symbol    string
	dimension dimension
	// size is in base units, once it is divided by pi to the power overPi.
	size   *big.Rat
	overPi int
	// percent is the power of % in the unit, which its size has taken in already.
	percent int
	// zero is absolute zero on a scale of temperature, and nil for any other unit.
	zero *big.Rat
}

// pi has more digits than the numbers of any program.
var pi, _ = new(big.Rat).SetString("3.1415926535897932384626433832795028841971693993751")

// String gives the symbol. That of no unit is empty.
func (u *Unit) String() string {
	if u == nil {
		return ""
	}
	return u.symbol
}

// Quantity names what the unit measures, such as "speed". It is empty for a rare one.
func (u *Unit) Quantity() string { return quantities[u.dimension] }

// Measures reports whether two units have one dimension.
func (u *Unit) Measures(other *Unit) bool { return u.dimension == other.dimension }

// Cancels reports whether nothing is left of the unit but a factor, as of ft/m. A percentage is left.
func (u *Unit) Cancels() bool { return u.dimension == dimension{} && u.percent == 0 }

// Equal reports whether a number means the same in both units. Either may be nil.
func (u *Unit) Equal(other *Unit) bool {
	if u == nil || other == nil {
		return u == other
	}
	sameSize := u.Measures(other) && u.overPi == other.overPi && u.size.Cmp(other.size) == 0
	return sameSize && u.AbsoluteZero() == other.AbsoluteZero()
}

// AbsoluteZero gives that temperature on the unit's scale. It is not Known for a unit that is
// no such scale, as that of a difference of temperatures is not.
func (u *Unit) AbsoluteZero() Value {
	if u == nil || u.zero == nil {
		return Value{}
	}
	return Number(u.zero)
}

// Factor gives how many of another unit of the same dimension make this one, or of plain 1 if
// that is nil. It is not exact where pi is in it, and then has over 40 right digits.
func (u *Unit) Factor(to *Unit) (factor *big.Rat, exact bool) {
	ratio := u
	if to != nil {
		ratio = u.Times(to, -1)
	}
	return new(big.Rat).Mul(ratio.size, power(pi, -ratio.overPi)), ratio.overPi == 0
}

// Times gives the unit of a product with a power of another unit. A nil receiver stands for 1.
func (u *Unit) Times(other *Unit, exponent int) *Unit {
	if u == nil {
		u = &Unit{symbol: "1", size: big.NewRat(1, 1)}
	}
	a, b := u.dimension, other.dimension
	return &Unit{
		symbol:  productSymbol(u.symbol, other.symbol, exponent),
		size:    new(big.Rat).Mul(u.size, power(other.size, exponent)),
		overPi:  u.overPi + exponent*other.overPi,
		percent: u.percent + exponent*other.percent,
		dimension: dimension{
			length:      a.length + exponent*b.length,
			mass:        a.mass + exponent*b.mass,
			time:        a.time + exponent*b.time,
			current:     a.current + exponent*b.current,
			temperature: a.temperature + exponent*b.temperature,
			angle:       a.angle + exponent*b.angle,
			light:       a.light + exponent*b.light,
			information: a.information + exponent*b.information,
		},
	}
}

// Root gives the unit whose square this one is, or nil if no fraction is its size.
func (u *Unit) Root() *Unit {
	d := u.dimension
	root := &Unit{
		symbol: "sqrt(" + u.symbol + ")",
		size:   new(big.Rat).SetFrac(new(big.Int).Sqrt(u.size.Num()), new(big.Int).Sqrt(u.size.Denom())),
		overPi: u.overPi / 2,
		dimension: dimension{
			length: d.length / 2, mass: d.mass / 2, time: d.time / 2, current: d.current / 2,
			temperature: d.temperature / 2, angle: d.angle / 2, light: d.light / 2, information: d.information / 2,
		},
	}
	if !root.Times(root, 1).Equal(u) {
		return nil
	}
	return root
}

func productSymbol(left, right string, exponent int) string {
	joint := "*"
	if exponent < 0 {
		joint, exponent = "/", -exponent
	}
	if strings.ContainsAny(right, "*/^ ") {
		right = "(" + right + ")"
	}
	if exponent != 1 {
		right += "^" + Int(int64(exponent)).String()
	}
	return strings.TrimPrefix(left+joint+right, "1*")
}

func power(base *big.Rat, exponent int) *big.Rat {
	result := big.NewRat(1, 1)
	for range max(exponent, -exponent) {
		result.Mul(result, base)
	}
	if exponent < 0 {
		result.Inv(result)
	}
	return result
}

// Show words a number that is measured in the unit: "250 kt", "1286 × 0.1 m/s". With no unit it
// is the number alone, and so is NaN.
func (u *Unit) Show(number string) string { return WithUnit(number, u.String()) }

// WithUnit is Unit.Show for a unit of which only the symbol is at hand.
func WithUnit(number, symbol string) string {
	switch {
	case symbol == "" || !strings.ContainsAny(number, "0123456789"):
		return number
	case isDigit(symbol[0]):
		return number + " × " + symbol
	}
	return number + " " + symbol
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
