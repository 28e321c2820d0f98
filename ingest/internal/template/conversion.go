package template

import (
	"slices"
	"strconv"

	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

var (
	asValue      measure.Conversion = measure.Notation{}.Into
	asDifference measure.Conversion = measure.Notation{}.Difference
)

// refuseUnits keeps a mistake in units for the end of the reading. Other mistakes in an
// action make it a phrase, and this one must not.
func (r *reading) refuseUnits(err error) error {
	if r.mismatch == nil {
		r.mismatch = err
	}
	return err
}

// converted gives a value in the unit of its target.
func (r *reading) converted(
	value *expr.Node, target words, t *expr.Type, convert measure.Conversion,
) (*expr.Node, error) {
	if !r.hasUnits {
		return value, nil
	}
	tree, err := convert(value, target.String(), t)
	return tree, r.refuseUnits(err)
}

// checkWhole refuses a conversion that gives an integer a value with a fraction.
func (r *reading) checkWhole(w, target words, t *expr.Type, written, converted *expr.Node) error {
	if t.Kind != expr.Integer || converted == written || converted.Type.Kind == expr.Integer {
		return nil
	}
	const remedy = `say how it is rounded: "plus or minus 0.5" takes the nearest`
	return r.refuseUnits(r.errorf(w, remedy, "%s is an integer, and %s need not be whole once it is converted", target, w))
}

// checkOrder refuses a range whose ends turn out to be exchanged, now that they are in one unit.
func (r *reading) checkOrder(w words, ends []*expr.Node) error {
	if len(ends) < 2 || !r.hasUnits {
		return nil
	}
	low, _ := ends[0].Evaluate(noValues, expr.Exact)
	high, _ := ends[1].Evaluate(noValues, expr.Exact)
	if low.IsNumber() && high.IsNumber() && low.Compare(high) > 0 {
		const format = "the range [%s, %s] is empty"
		return r.refuseUnits(r.errorf(w, "write the lower bound first", format, ends[0].Source, ends[1].Source))
	}
	return nil
}

func noValues(expr.Symbol) expr.Value { return expr.Value{} }

// inOneUnit converts the sides of a comparison.
func (r *reading) inOneUnit(w words, subject *expr.Node, written []*expr.Node) (*expr.Node, []*expr.Node, error) {
	named := *subject
	named.Range = r.rangeOf(w)
	all, err := measure.Notation{}.Together(append([]*expr.Node{&named}, written...)...)
	if err != nil {
		return nil, nil, r.refuseUnits(err)
	}
	return all[0], all[1:], nil
}

// measuredComparison is the end of compare where a side has a unit.
func (r *reading) measuredComparison(c *spec.Condition, w, said words, subject *expr.Node, written []*expr.Node) error {
	subject, trees, err := r.inOneUnit(w, subject, written)
	if err == nil {
		err = r.checkOrder(said, trees)
	}
	if err != nil {
		return err
	}
	v := spec.VariableOf(subject)
	var operands []spec.Operand
	for i, tree := range trees {
		o, plain := operandOf(tree, written[i], subject.Type)
		if plain && v != nil {
			operands = append(operands, o)
		}
	}
	if len(operands) < len(trees) || v == nil {
		return r.computed(c, w, c.Relation.Between(folded(subject), trees...))
	}
	c.Subject, c.Operands = v, operands
	if (c.Relation == spec.Equal || c.Relation == spec.NotEqual) && operands[0].Margin.Known() {
		o := operands[0]
		remedy := `write "within [a, b] range", or a value in ` + v.Type.Unit.String()
		const format = "%s is about %s, which no value of %s equals"
		return r.refuseUnits(r.errorf(said, remedy, format, o, roughly(o.Value, v.Type), v.Name))
	}
	return nil
}

// operandOf gives the operand for a tree that is a variable or reads none. It has come from a written one.
func operandOf(tree, written *expr.Node, t *expr.Type) (o spec.Operand, plain bool) {
	if tree.Op == expr.Name {
		return spec.Operand{Variable: spec.VariableOf(tree)}, true
	}
	value, err := tree.Evaluate(noValues, expr.Exact)
	if err != nil || len(spec.VariablesOf(tree)) > 0 {
		return o, false
	}
	o.Value = t.Nearest(value)
	if tree == written {
		return o, !value.IsNumber() || isDecimal(o.Value)
	}
	o.Written = written.Source
	if !o.Value.IsNumber() {
		return o, false
	}
	if !isValueOf(t, value) {
		o.Margin = measure.Margin(t, value)
	}
	return o, true
}

// isValueOf reports whether a number is one of the steps of a type, were that to go on past its ends.
func isValueOf(t *expr.Type, number expr.Value) bool {
	switch {
	case t.Bits > 0:
		return measure.IsFloatOf(number, t.Bits) && t.Nearest(number) == number
	case !t.Step.Known():
		return true
	}
	return t.Above(t.Below(number)) == number
}

// roughly words a number in the unit of a type, for a message.
func roughly(number expr.Value, t *expr.Type) string {
	return t.Unit.Show(strconv.FormatFloat(number.Float64(), 'g', 7, 64))
}

func anyHasUnit(trees ...*expr.Node) bool { return slices.ContainsFunc(trees, measure.HasUnit) }
