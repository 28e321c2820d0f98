package template

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// maxChoices is the most elements among which the target of an action may be chosen.
const maxChoices = 256

// set reads "Set TARGET to VALUE". It stays a phrase where either is put in words.
func (r *reading) set(action spec.Action, target, value words) ([]*spec.Action, error) {
	if r.returnsNull(target, value) {
		return r.setPointer(action, target, parameterNamed(r.service, target), true)
	}
	ref, err := r.resolve(target, written)
	name, _, _ := target.cut("of")
	switch {
	case err != nil && (name.isName() && isCode(name.String()) || r.speaksOfStub(target)):
		return nil, r.undefined(target)
	case err != nil:
		r.warnIfComputed(target, err)
		r.warnIfMisspelt(target, true)
		return []*spec.Action{&action}, nil
	case !ref.typ.Simple():
		return r.copyParts(action, target, ref, value)
	}
	err = r.setValue(&action, target, ref.typ, value)
	if err != nil && r.mismatch == nil && isPhrase(value) && !r.isSlip(value) {
		r.warnIfComputed(value, err)
		r.warnIfQuantity(value, ref.typ)
		r.warnIfMisspelt(value, false)
		return []*spec.Action{{Text: action.Text, Within: action.Within, For: action.For, Position: action.Position}}, nil
	}
	if err != nil {
		return nil, err
	}
	if v := ref.variable(); v != nil {
		r.warnUndefined(value, v, action.Value.Value)
	}
	return r.aimAt(action, target, ref.leaves[0])
}

func (r *reading) setValue(action *spec.Action, target words, t *expr.Type, w words) error {
	value, tolerance, tolerant := w.cut("plus or minus")
	if !tolerant {
		value, tolerance, tolerant = w.cut("±")
	}
	tree, err := r.expression(value.trim(), t, divisionFor(t))
	if err != nil && t.Numbers != nil {
		tree, err = r.literalByNumber(value.trim(), t, err)
	}
	if err != nil {
		return err
	}
	converted, err := r.converted(tree, target, t, asValue)
	if err != nil {
		return err
	}
	action.Value = spec.NewExpression(converted)
	if !tolerant {
		return r.checkWhole(value, target, t, tree, converted)
	}
	if !t.Numeric() {
		return r.errorf(tolerance, "remove it", "only a number can have a tolerance")
	}
	tree, err = r.expression(tolerance, measure.Number(expr.AnyReal, t.Unit), exact)
	if err != nil {
		return err
	}
	if tree.Value.Float64() < 0 {
		return r.errorf(tolerance, "leave out the sign", "the tolerance is negative")
	}
	tree, err = r.converted(tree, target, t, asDifference)
	if err != nil {
		return err
	}
	action.Tolerance = spec.NewExpression(tree)
	return nil
}

// literalByNumber reads an integer expression as the literal that has its number. Any other words keep the refusal
// that they got as a value of the enumeration, and so does a parameter of another one.
func (r *reading) literalByNumber(w words, t *expr.Type, refusal error) (*expr.Node, error) {
	number, err := r.expression(w, expr.AnyInteger, cut)
	switch {
	case err != nil && looksComputed(w):
		return nil, err
	case err != nil || number.Op == expr.NumberOf || number.Type.Kind != expr.Integer || number.Type.Unit != nil:
		return nil, refusal
	case number.Op != expr.Constant:
		return &expr.Node{Op: expr.LiteralOf, Args: []*expr.Node{number}, Type: t, Range: number.Range}, nil
	}
	i := slices.Index(t.Numbers, number.Value)
	if i < 0 {
		return nil, refusal
	}
	return &expr.Node{Op: expr.Constant, Value: expr.Text(t.Literals[i]), Type: t, Range: number.Range}, nil
}

func divisionFor(target *expr.Type) division {
	if target.Kind == expr.Integer {
		return cut
	}
	return exact
}

// isCode reports whether a word is written as names in code are.
func isCode(name string) bool { return strings.Contains(name, "_") || name == strings.ToUpper(name) }

// isPhrase reports whether a value is put in words: "the first message".
func isPhrase(value words) bool {
	for _, t := range value {
		if t.kind == word && !isCode(t.text) {
			return len(value) > 1
		}
	}
	return false
}

// isSlip reports whether words that look like a phrase are rather a value with a
// mistake: one of another type, or "COUNT of the bufer".
func (r *reading) isSlip(value words) bool {
	if len(value) > maxExpression {
		return false
	}
	_, found := r.lookup(value, read)
	_, err := r.formula(value, cut)
	name, _, qualified := value.cut("of")
	return found || err == nil || r.speaksOfStub(value) || qualified && name.isName() && isCode(name.String())
}

// copyParts gives an action for each simple part of a composite or an array.
func (r *reading) copyParts(action spec.Action, target words, to reference, value words) ([]*spec.Action, error) {
	from, found := r.lookup(value, read)
	fits := found && holdsAlike(from.typ, to.typ) && len(from.leaves) == len(to.leaves)
	switch {
	case !found && isPhrase(value) && !r.isSlip(value):
		r.warnIfMisspelt(value, false)
		return []*spec.Action{&action}, nil
	case !fits && to.typ.Kind == expr.Array:
		remedy := `set each element, as in "Set P[0] to V"`
		return nil, r.errorf(value, remedy, "%q is not an array of the type %s", value, to.typ.Name)
	case !fits:
		remedy := `set each field, as in "Set FIELD of P to V"`
		return nil, r.errorf(value, remedy, "%q is not a parameter of the composite type %s", value, to.typ.Name)
	}
	var all []*spec.Action
	for i, leaf := range to.leaves {
		action.Value = spec.NewExpression(from.leaves[i])
		actions, err := r.aimAt(action, target, leaf)
		if err != nil {
			return nil, err
		}
		all = append(all, actions...)
	}
	return all, nil
}

// holdsAlike reports whether two types are one, or arrays of one type of element. Each buffer
// of a C unit has a type of its own, and C has several names for a byte.
func holdsAlike(a, b *expr.Type) bool {
	if a.Kind != expr.Array || b.Kind != expr.Array {
		return a == b
	}
	x, y := a.Fields[0].Type, b.Fields[0].Type
	sameIntegers := x.Kind == expr.Integer && y.Kind == expr.Integer && x.Min == y.Min && x.Max == y.Max
	return x == y || sameIntegers && x.Unit.Equal(y.Unit)
}

// aimAt gives an action its target. Where an index chooses that, each element gets an
// action: the chosen one takes the value, and the others stay as they are.
func (r *reading) aimAt(action spec.Action, target words, leaf *expr.Node) ([]*spec.Action, error) {
	choices := choicesOf(leaf, nil)
	if stub := spec.VariableOf(choices[0].element).Parameter.Stub; stub != nil {
		remedy := `for what the software passes, write "Call ` + stub.Name + ` with A equal to V"`
		return nil, r.errorf(target, remedy, "%s is what the stub gives, so the software cannot set it", target)
	}
	action.Target = spec.VariableOf(leaf)
	if action.Target != nil {
		return []*spec.Action{&action}, nil
	}
	_, readable := r.lookup(target, read)
	switch {
	case !readable:
		remedy := `declare the array "in out"`
		return nil, r.errorf(target, remedy, "%s leaves the other elements of an output without a value", target)
	case len(choices) > maxChoices:
		remedy := "describe it as a phrase that a script checks"
		return nil, r.errorf(target, remedy, "%s chooses among more than %d elements", target, maxChoices)
	case action.Bound != "" || action.Tolerance != nil:
		remedy := "name one element, as in P[0]"
		return nil, r.errorf(target, remedy, "a bound or a tolerance on %s needs a constant index", target)
	}
	var all []*spec.Action
	for _, choice := range choices {
		each := action
		each.Target = spec.VariableOf(choice.element)
		each.Value = spec.NewExpression(expr.Apply(expr.If, choice.where, action.Value.Tree, choice.element))
		if value := action.Value.Tree; value.Op == expr.Select && value.Text == leaf.Text {
			each.Value = spec.NewExpression(choice.element) // "Leave P[I] unchanged"
		}
		all = append(all, &each)
	}
	return all, nil
}

// A choice is an element, and the condition under which an index chooses it.
type choice struct{ element, where *expr.Node }

func choicesOf(leaf, outer *expr.Node) []choice {
	if leaf.Op != expr.Select {
		return []choice{{leaf, outer}}
	}
	// The index goes through a choice of its own, so that it has no value outside the array.
	index := &expr.Node{Op: expr.Select, Args: leaf.Args[:1:1], Text: leaf.Args[0].String(), Type: expr.AnyInteger}
	for i := range leaf.Args[1:] {
		index.Args = append(index.Args, expr.Literal(expr.Int(int64(i))))
	}
	var all []choice
	for i, element := range leaf.Args[1:] {
		where := expr.Apply(expr.Equal, index, index.Args[1+i])
		if outer != nil {
			where = expr.Apply(expr.And, outer, where)
		}
		all = append(all, choicesOf(element, where)...)
	}
	return all
}

// mergeChoices serves a requirement that sets an array several times. The later action wins,
// and an element that it does not choose has what the earlier one gave it.
func mergeChoices(actions []*spec.Action) []*spec.Action {
	chooses := func(a *spec.Action) bool { return a.Value.Tree.Op == expr.If }
	var merged []*spec.Action
	for _, a := range actions {
		i := slices.IndexFunc(merged, func(earlier *spec.Action) bool {
			return a.Pins() && earlier.Pins() && earlier.Target == a.Target && (chooses(a) || chooses(earlier))
		})
		if i < 0 {
			merged = append(merged, a)
			continue
		}
		if args := a.Value.Tree.Args; chooses(a) {
			a.Value = spec.NewExpression(expr.Apply(expr.If, args[0], args[1], merged[i].Value.Tree))
		}
		merged[i] = a
	}
	return merged
}

// bound reads "P shall [not] be RELATION". It gives errNotFound for any other words.
func (r *reading) bound(action spec.Action, w words) ([]*spec.Action, error) {
	target, predicate, _ := w.cut("shall")
	predicate, negated := predicate.cutPrefix("not")
	predicate, passive := predicate.cutPrefix("be")
	predicate, denied := predicate.cutPrefix("not")
	if passive && r.returnsNull(target, predicate) {
		return r.setPointer(action, target, parameterNamed(r.service, target), negated == denied)
	}
	ref, found := r.lookup(target, written)
	if !passive || !found || !ref.typ.Simple() {
		return nil, errNotFound
	}
	claimed := claimOn(ref.typ, negated != denied, predicate)
	switch claimed.relation {
	case "", spec.NotFinite:
		return nil, errNotFound
	case spec.Equal:
		return r.set(action, target, claimed.operands)
	case spec.IsNaN:
		return r.set(action, target, predicate)
	}
	if err := r.setBound(&action, target, ref.typ, claimed); err != nil {
		return nil, err
	}
	return r.aimAt(action, target, ref.leaves[0])
}

func (r *reading) setBound(action *spec.Action, target words, t *expr.Type, claimed claim) error {
	if isRange(claimed.relation) && isOwnRange(claimed.operands) && t.Numeric() {
		claimed.operands = scan("["+t.Min.String()+", "+t.Max.String()+"]", nil)
	}
	operands, err := r.operands(target, t, claimed, divisionFor(t))
	if err != nil {
		return err
	}
	for i, operand := range operands {
		operands[i], err = r.converted(operand, target, t, asValue)
		if err != nil {
			return err
		}
	}
	if err := r.checkOrder(claimed.operands, operands); err != nil {
		return err
	}
	action.Bound = claimed.relation
	action.Value = spec.NewExpression(append(operands, expr.Literal(expr.Int(0)))[0])
	if len(operands) == 2 {
		action.Upper = spec.NewExpression(operands[1])
	}
	return nil
}

// boundOrPhrase keeps a bound that cannot be read as the phrase that it was, and says so.
func (r *reading) boundOrPhrase(action spec.Action, w words) []*spec.Action {
	actions, err := r.bound(action, w)
	switch {
	case err == nil:
		return actions
	case errors.Is(err, errNotFound):
		r.warnIfComputed(w, nil)
		target, _, bounds := w.cut("shall")
		if _, defined := r.lookup(target, written); bounds && !defined {
			r.warnIfMisspelt(target, false)
		}
	default:
		r.warnPhrase(w, err)
	}
	return []*spec.Action{&action}
}

func elementName(i int) string { return "[" + strconv.Itoa(i) + "]" }
