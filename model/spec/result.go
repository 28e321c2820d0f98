package spec

// @relation(TOR-VERDICT-1, scope=file)

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/dossier/dossier/model/expr"
)

// A Result is what an action demands of its target, for some values before it.
type Result struct {
	// Value is the one that is set, or the first end of a bound.
	Value expr.Value
	// Low and High enclose the right numbers. An end that is open or absent is not Known,
	// and both are so where the result is no number.
	Low, High expr.Value

	action *Action
	// other is the tolerance or the upper end.
	other expr.Value
	// overflows holds NaN or an infinity, where floats come to that on the way.
	overflows []expr.Value
}

// boundSlack is the share of a real's resolution by which it may pass a bound or a
// tolerance, since few decimals are exact in binary.
var boundSlack = big.NewRat(1, 100)

// Result works out what an action with a Target demands. Its error says why the
// requirement has no result for the values.
func (a *Action) Result(before Lookup) (Result, error) {
	r := Result{action: a}
	var err error
	r.Value, err = a.Expected(before)
	if all := a.Expressions(); err == nil && len(all) > 1 {
		r.other, err = all[1].Evaluate(before)
	}
	if err != nil {
		return Result{}, err
	}
	if a.Tolerance != nil && (!r.other.IsNumber() || r.other.Float64() < 0) {
		return Result{}, fmt.Errorf("the tolerance %s is %s, and so %w", a.Tolerance, r.other, expr.ErrNoValue)
	}
	if a.Target.Type.Numeric() {
		r.enclose(before)
	}
	return r, nil
}

func (r *Result) enclose(before Lookup) {
	a := r.action
	margin := r.margin(a.Value, before)
	switch a.Bound {
	case "":
		if a.Tolerance != nil {
			margin = margin.Add(r.other)
		}
		r.Low, r.High = r.moved(r.Value, margin, -1), r.moved(r.Value, margin, 1)
	case GreaterOrEqual:
		r.Low = r.moved(r.Value, margin, -1)
	case LessOrEqual:
		r.High = r.moved(r.Value, margin, 1)
	case Within:
		r.Low, r.High = r.moved(r.Value, margin, -1), r.moved(r.other, r.margin(a.Upper, before), 1)
	}
}

// margin is how far past the exact value of an expression a right result may lie.
//
// @implements TOR-VERDICT-4
func (r *Result) margin(e *Expression, before Lookup) expr.Value {
	t := r.action.Target.Type
	margin := expr.Int(0)
	switch {
	case t.Kind != expr.Real:
		return r.marginOfInteger(e, before)
	case t.Bits == 0 && r.action.Pins():
		margin = expr.Number(new(big.Rat).Mul(t.Step.Rat(), big.NewRat(1, 2)))
	case t.Bits == 0:
		margin = expr.Number(new(big.Rat).Mul(t.Step.Rat(), boundSlack))
	}
	bits := e.Tree.Type.Bits
	if bits == 0 || t.Bits > 0 && t.Bits < bits {
		bits = t.Bits
	}
	if bits == 0 {
		return margin
	}
	r.noteOverflows(e, before, bits)
	if rounding := expr.Float(e.Tree.RoundingError(before.Symbols, bits)); rounding.Known() {
		margin = margin.Add(rounding)
	}
	if e.Tree.HasConversion() {
		// Software may convert a temperature by way of absolute zero. For any other unit this is 0.
		narrowest := expr.Type{Bits: bits, Unit: t.Unit}
		margin = margin.Add(expr.Float(narrowest.ConversionError(0)))
	}
	if e.Tree.Op == expr.Name && bits < t.Bits {
		// A narrow float that is widened shows the digits that its shortest decimal left out.
		margin = margin.Add(widening(before(e.Variable)))
	}
	return margin
}

// marginOfInteger is 0 unless the integer comes from floats. Those may round before it is
// cut, and a great one has digits that its shortest decimal leaves out.
func (r *Result) marginOfInteger(e *Expression, before Lookup) expr.Value {
	margin := 0.0
	exact, _ := e.Evaluate(before)
	for bits, arithmetic := range map[int]expr.Arithmetic{32: expr.Single, 64: expr.Double} {
		if !e.Tree.Contains(func(n *expr.Node) bool { return n.Type.Bits > 0 && n.Type.Bits <= bits }) {
			continue
		}
		rounded, _ := e.Tree.Evaluate(before.Symbols, arithmetic)
		if exact.IsNumber() && rounded.IsNumber() {
			lastPlace := math.Abs(exact.Float64()) * map[int]float64{32: 0x1p-23, 64: 0x1p-52}[bits]
			margin = max(margin, math.Abs(rounded.Float64()-exact.Float64())+lastPlace)
		}
	}
	return cmp.Or(expr.Float(margin), expr.Int(0))
}

func widening(v expr.Value) expr.Value {
	if !v.IsNumber() {
		return expr.Int(0)
	}
	gap := expr.Float(float64(float32(v.Float64()))).Sub(v).Rat()
	return expr.Number(gap.Abs(gap))
}

func (r *Result) noteOverflows(e *Expression, before Lookup, bits int) {
	arithmetic := expr.Double
	if bits == 32 {
		arithmetic = expr.Single
	}
	rounded, err := e.Tree.Evaluate(before.Symbols, arithmetic)
	if err == nil && !rounded.IsNumber() && r.action.Bound == "" && r.action.Target.Type.Unbounded() {
		r.overflows = append(r.overflows, rounded)
	}
}

func (r *Result) moved(end, margin expr.Value, direction int) expr.Value {
	switch {
	case !end.IsNumber():
		return end
	case direction < 0:
		end = end.Sub(margin)
	default:
		end = end.Add(margin)
	}
	return r.action.Target.Type.Nearest(end)
}

// Accepts reports whether an actual value meets the demand. The zero Result accepts none.
//
// @implements TOR-VERDICT-4, TOR-VERDICT-17
func (r Result) Accepts(actual expr.Value) bool {
	if r.action == nil || !actual.Known() {
		return false
	}
	a, t := r.action, r.action.Target.Type
	if t.Numeric() && !actual.IsFloat() || t.Kind == expr.Integer && !actual.IsInteger() && a.Bound != "" {
		return false
	}
	actual = t.Nearest(actual)
	switch {
	case slices.Contains(r.overflows, actual):
		return true
	case a.Bound == IsFinite:
		return actual.IsNumber()
	case a.Bound == NotNaN:
		return actual != expr.NaN
	case a.Bound == "" && !r.Value.IsNumber():
		return actual == r.Value
	case r.Low.Known() || r.High.Known():
		above := !r.Low.Known() || t.Relates(actual, expr.GreaterOrEqual, r.Low)
		below := !r.High.Known() || t.Relates(actual, expr.LessOrEqual, r.High)
		return above && below
	}
	// What is no value of its kind meets no bound, not even "not equal to".
	valid := actual != expr.NaN && (t.Numeric() || t.Contains(actual))
	return valid && relate(t, actual, a.Bound, r.Value, r.other)
}

// Same reports whether two results are those of the same demand.
func (r Result) Same(other Result) bool {
	if r.action == nil || other.action == nil {
		return r.action == other.action
	}
	return r.Value == other.Value && r.other == other.other && r.action.Bound == other.action.Bound
}

// Word words the demand, with each value as show gives it: "5", "within [0, 10]".
func (r Result) Word(show func(expr.Value) string) string {
	return r.action.word([]string{show(r.action.Target.Type.Nearest(r.Value)), show(r.other)})
}
