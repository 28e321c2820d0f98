package template

import (
	"slices"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// comparisons lists the wordings of each relation, the longer ones first.
var comparisons = []struct {
	wording  string
	relation spec.Relation
}{
	{"less than or equal to", spec.LessOrEqual},
	{"greater than or equal to", spec.GreaterOrEqual},
	{"inferior or equal to", spec.LessOrEqual},
	{"superior or equal to", spec.GreaterOrEqual},
	{"equal to", spec.Equal},
	{"less than", spec.Less},
	{"inferior to", spec.Less},
	{"greater than", spec.Greater},
	{"superior to", spec.Greater},
	{"within", spec.Within},
	{"out of", spec.Outside},
}

var opposite = map[spec.Relation]spec.Relation{
	spec.Equal: spec.NotEqual, spec.Within: spec.Outside, spec.Outside: spec.Within,
	spec.Less: spec.GreaterOrEqual, spec.GreaterOrEqual: spec.Less,
	spec.Greater: spec.LessOrEqual, spec.LessOrEqual: spec.Greater,
	spec.IsNaN: spec.NotNaN, spec.IsFinite: spec.NotFinite,
}

// A claim is what the words after "is" or "shall be" say of a subject.
type claim struct {
	relation spec.Relation
	operands words
}

// comparison reads the relation at the front of a predicate. "Within reach" and
// "out of order" are states, not comparisons.
func comparison(predicate words) (spec.Relation, words) {
	for _, c := range comparisons {
		rest, ok := predicate.cutPrefix(c.wording)
		if ok && (!isRange(c.relation) || rest.index("[", "(") >= 0 || isOwnRange(rest)) {
			return c.relation, rest
		}
	}
	return "", nil
}

func isRange(relation spec.Relation) bool { return relation == spec.Within || relation == spec.Outside }

func isOwnRange(w words) bool {
	w = w.skip("its")
	return len(w) == 1 && w[0].is("range")
}

// claimOn reads a predicate on a subject of a type. The relation is empty if it is none.
func claimOn(t *expr.Type, negated bool, predicate words) claim {
	var c claim
	c.relation, c.operands = comparison(predicate)
	switch {
	case c.relation != "":
	case t.Bits > 0 && len(predicate) == 1 && predicate[0].is("nan"):
		c.relation = spec.IsNaN
	case t.Bits > 0 && len(predicate) == 1 && predicate[0].is("finite"):
		c.relation = spec.IsFinite
	case literal(predicate, t).Known(), t.Numeric() && isQuantity(predicate):
		// "P is ON" says "equal to", but only with a value that leaves no doubt.
		c = claim{spec.Equal, predicate}
	}
	if negated {
		c.relation = opposite[c.relation]
	}
	return c
}

// leftSide reads the subject of a comparison. It gives errNotFound for words that are
// neither a parameter nor meant as an expression.
func (r *reading) leftSide(w words, d division) (*expr.Node, error) {
	ref, err := r.readable(w)
	if err == nil {
		return r.simple(w, ref)
	}
	if text, ok := w.skip("the").cutPrefix("length of"); ok {
		ref, found := r.lookup(text, read)
		if found && ref.typ.Kind != expr.String {
			return nil, r.errorf(text, "compare the parameter itself", "%s is not a string, so it has no length", text)
		} else if found {
			return expr.Apply(expr.LengthOf, ref.leaves...), nil
		}
	}
	if looksComputed(w) || len(w) > 0 && (w[0].is("-", "(") || w[0].kind == number) {
		return r.expression(w, expr.AnyReal, d)
	}
	return nil, errNotFound
}

// compare completes a condition that makes a claim on a subject.
func (r *reading) compare(c *spec.Condition, w words, subject *expr.Node, claimed claim) error {
	c.Relation = claimed.relation
	if isRange(c.Relation) && isOwnRange(claimed.operands) && subject.Type.Kind != expr.Boolean {
		return r.ownRange(c, w, subject)
	}
	operands, err := r.operands(w, subject.Type, claimed, cut)
	if err != nil {
		return err
	}
	// Division is cut only where all that is compared is whole.
	if slices.ContainsFunc(append(operands, subject), hasReal) {
		subject, _ = r.leftSide(w, exact)
		operands, _ = r.operands(w, subject.Type, claimed, exact)
	}
	if anyHasUnit(append(operands, subject)...) {
		return r.measuredComparison(c, w, claimed.operands, subject, operands)
	}
	left := spec.NewExpression(subject)
	if left.Variable != nil && !slices.ContainsFunc(operands, isComputed) {
		c.Subject, c.OfLength = left.Variable, left.OfLength
		for _, operand := range operands {
			r.warnUndefined(claimed.operands, c.Subject, operand.Value)
			c.Operands = append(c.Operands, spec.NewExpression(operand).Operand)
		}
		return nil
	}
	return r.computed(c, w, c.Relation.Between(folded(subject), operands...))
}

func hasReal(tree *expr.Node) bool {
	return tree.Contains(func(n *expr.Node) bool { return n.Type.Kind == expr.Real })
}

func isComputed(n *expr.Node) bool { return n.Op != expr.Name && n.Op != expr.Constant }

func (r *reading) computed(c *spec.Condition, w words, formula *expr.Node) (err error) {
	c.Formula, err = expr.Check(formula, expr.Truth, nil)
	if err != nil {
		return err
	}
	variables := spec.VariablesOf(c.Formula)
	if len(variables) == 0 {
		return r.errorf(w, "compare a parameter", "the condition %q reads no parameter", c.Text)
	}
	c.Subject = variables[0]
	return nil
}

// ownRange completes "P is out of range". A string is so by its length.
func (r *reading) ownRange(c *spec.Condition, w words, subject *expr.Node) error {
	c.Subject = spec.NewExpression(subject).Variable
	if c.Subject == nil {
		return r.errorf(w, `write "[a, b] range"`, "%s has no range of its own", w)
	}
	return nil
}

// operands reads what a subject of a type is compared with.
func (r *reading) operands(subject words, t *expr.Type, claimed claim, d division) ([]*expr.Node, error) {
	w := claimed.operands
	if claimed.relation.Classifies() {
		return nil, nil
	}
	parts := []words{w}
	if isRange(claimed.relation) {
		low, high, err := r.brackets(w)
		if err != nil {
			return nil, err
		}
		parts = []words{low, high}
	}
	ordered := claimed.relation != spec.Equal && claimed.relation != spec.NotEqual
	if ordered && (t.Kind == expr.Boolean || t.Kind == expr.String) {
		remedy := `use "equal to" or "not equal to", or compare "the length of" a string`
		return nil, r.errorf(w, remedy, "%s is a %s, which has no order", subject, t.Kind)
	}
	var operands []*expr.Node
	for _, part := range parts {
		operand, err := r.expression(part, t, d)
		if err != nil {
			return nil, err
		}
		if operand.Value == expr.NaN {
			return nil, r.errorf(part, `write "is NaN" or "is not NaN"`, "nothing can be compared with NaN")
		}
		operands = append(operands, constantOf(operand, t))
	}
	low, high := operands[0].Value, operands[len(parts)-1].Value
	if low.IsNumber() && high.IsNumber() && !anyHasUnit(operands...) && low.Compare(high) > 0 {
		return nil, r.errorf(w, "write the lower bound first", "the range [%s, %s] is empty", low, high)
	}
	return operands, nil
}

// constantOf works out an operand that reads nothing, such as LIMIT - 1, so that the
// mapping rules apply to it as to a number.
func constantOf(operand *expr.Node, t *expr.Type) *expr.Node {
	if operand.Op != expr.Constant && len(spec.VariablesOf(operand)) > 0 || anyHasUnit(operand) {
		return operand
	}
	value, err := operand.Evaluate(nil, expr.Exact)
	if err != nil || value.IsNumber() && !isDecimal(t.Nearest(value)) {
		return operand
	}
	return &expr.Node{Op: expr.Constant, Value: t.Nearest(value), Type: operand.Type, Range: operand.Range}
}

func isDecimal(v expr.Value) bool {
	if !v.IsNumber() {
		return false
	}
	_, finite := v.Rat().FloatPrec()
	return finite
}
