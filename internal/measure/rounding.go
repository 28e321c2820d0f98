package measure

// @relation(TOR-DOMAIN-5, scope=file)

import "github.com/dossier/dossier/model/expr"

// IsFloatOf reports whether a float of some bits holds a number with no rounding.
func IsFloatOf(number expr.Value, bits int) bool {
	_, exact := number.Rat().Float64()
	if bits == 32 {
		_, exact = number.Rat().Float32()
	}
	return exact
}

// Margin bounds how far right software may be from a number that it converts to the unit of a
// type. That is 0 for a type that is no float.
func Margin(t *expr.Type, number expr.Value) expr.Value {
	return expr.Float(t.ConversionError(number.Float64()))
}

// A Limit is a converted number with which a float is compared, and which is no float itself.
type Limit struct {
	// Side is the argument of the comparison that names the float.
	Side           int
	Number, Margin expr.Value
}

// LimitOf finds that of a checked comparison, if it has one.
func LimitOf(comparison *expr.Node) (Limit, bool) {
	for side, float := range comparison.Args {
		other := comparison.Args[len(comparison.Args)-1-side]
		if float.Op != expr.Name || float.Type.Bits == 0 || len(other.Args) == 0 || !HasUnit(other) {
			continue
		}
		number, _ := other.Evaluate(func(expr.Symbol) expr.Value { return expr.Value{} }, expr.Exact)
		if float.Type.Nearest(number).IsNumber() && !IsFloatOf(number, float.Type.Bits) {
			return Limit{Side: side, Number: number, Margin: Margin(float.Type, number)}, true
		}
	}
	return Limit{}, false
}
