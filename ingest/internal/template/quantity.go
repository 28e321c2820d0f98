package template

import (
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/expr"
)

// This file reads physical units, on types and after numbers. conversion.go applies them.

// maxUnitTokens is more than the longest unit has.
const maxUnitTokens = 32

// markUnits marks the words and signs of each unit after a number, so that the stroke of "m/s" divides nothing.
func (w words) markUnits() {
	for i := 0; i < len(w)-1; i++ {
		if w[i].kind != number {
			continue
		}
		rest := w[i+1 : min(len(w), i+1+maxUnitTokens)]
		_, length := expr.CutUnit(rest.String())
		for n := 1; n <= len(rest) && len(rest[:n].String()) <= length; n++ {
			rest[n-1].ofUnit = true
		}
	}
}

// cutNumber splits "-40 °C" behind its number. The value is not Known if words start otherwise.
func cutNumber(w words) (numeral words, value expr.Value, rest words) {
	end := len(w) - len(w.skip("-", "+")) + 1
	if end > len(w) || w[end-1].kind != number {
		return nil, value, nil
	}
	value, _ = expr.ParseNumber(w[:end].String())
	return w[:end], value, w[end:]
}

// quantity reads a number with a unit. It gives nil for other words, and in a project that has no units.
func (r *reading) quantity(w words) *expr.Node {
	if !r.hasUnits {
		return nil
	}
	numeral, value, rest := cutNumber(w)
	if !value.Known() || len(rest) == 0 || len(rest) > maxUnitTokens {
		return nil
	}
	unit, length := expr.CutUnit(rest.String())
	if length < len(rest.String()) {
		return nil
	}
	t := measure.Number(numeralType(numeral, value), unit)
	return &expr.Node{Op: expr.Constant, Value: value, Type: t, Range: r.rangeOf(w)}
}

// isQuantity reports whether words are a number and the marked words of a unit.
func isQuantity(w words) bool {
	_, value, rest := cutNumber(w)
	return value.Known() && len(rest) > 0 && !slices.ContainsFunc(rest, func(t token) bool { return !t.ofUnit })
}

// strayUnit gives the one word, or the signs without a space, that follow a number and are no unit.
func (r *reading) strayUnit(w words) words {
	_, value, rest := cutNumber(w)
	if !r.hasUnits || !value.Known() || len(rest) == 0 || r.quantity(w) != nil {
		return nil
	}
	startsUnit := rest[0].is("°") || rest[0].kind == word
	spaced := slices.ContainsFunc(rest[1:], func(t token) bool { return t.before != glued })
	if !startsUnit || spaced || r.computesWithName(rest[1:]) {
		return nil
	}
	return rest
}

// computesWithName reports whether what clings to a unit has a parameter or a number, as in "5 m/s*T".
func (r *reading) computesWithName(w words) bool {
	for i, t := range w {
		if t.kind == number && !t.ofUnit || r.namesParameter(w[i:i+1]) {
			return true
		}
	}
	return false
}

// unknownUnit lists the symbols of the dimension of a unit, if that is not nil.
func (r *reading) unknownUnit(w words, like *expr.Unit) error {
	symbols := map[string]bool{}
	for _, symbol := range expr.UnitSymbols() {
		unit, _ := expr.ParseUnit(symbol)
		if like != nil && unit.Measures(like) {
			symbols[symbol] = true
		}
	}
	remedy := "write one from the manual's page on domain knowledge, or a product such as m/s^2"
	if like != nil {
		symbols[like.String()] = true
		remedy = "write one such as " + strings.Join(slices.Sorted(maps.Keys(symbols)), ", ")
	}
	if meant := expr.UnitMeant(w.String()); meant != "" {
		remedy = "did you mean " + meant + "? If not, " + remedy
	}
	return r.errorf(w, remedy, "%q is not a physical unit", w)
}

// warnIfQuantity reports a value that starts with a number and stays a phrase, though its target has a unit.
func (r *reading) warnIfQuantity(w words, t *expr.Type) {
	_, value, _ := cutNumber(w.skip("."))
	if t.Unit != nil && value.Known() {
		const remedy = `write a number and a unit alone, as in "1500 ft/min"; or, if it is meant as words, start with a word`
		r.warnOfPhrase(w, "it is no number with a physical unit", remedy)
	}
}

// measuredIn takes ", measured in U" off the definition of a type, and gives the type that unit.
func (r *reading) measuredIn(t *expr.Type, w words) (rest, unit words, err error) {
	rest, unit, found := w.cut("measured in")
	if !found {
		return w, nil, nil
	}
	unit = unit.skip("units of")
	t.Unit, found = expr.ParseUnit(unit.String())
	if !found {
		return nil, nil, r.unknownUnit(unit, nil)
	}
	return rest.trimData(), unit, nil
}

// declaredNumber reads a number of a data requirement, which may have a unit if its type has. It
// gives the zero Value for other words.
func (r *reading) declaredNumber(w words, t *expr.Type, convert measure.Conversion) (expr.Value, error) {
	plain, isPlain := expr.ParseNumber(w.String())
	written := r.quantity(w)
	if isPlain || written == nil || t.Unit == nil {
		return plain, nil
	}
	tree, err := convert(written, "the type "+t.Name, t)
	if err != nil {
		return expr.Value{}, err
	}
	value, _ := tree.Evaluate(nil, expr.Exact)
	_, exact := written.Type.Unit.Factor(t.Unit)
	if t.Bits == 0 && (!isDecimal(value) || !exact && !value.IsZero()) {
		remedy := "write it in " + t.Unit.String()
		return expr.Value{}, r.errorf(w, remedy, "%s is about %s, which no decimal is exactly", w, roughly(value, t))
	}
	return t.Nearest(value), nil
}
