package template

import (
	"errors"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// undefined reports a name that lookup did not find.
func (r *reading) undefined(w words) error {
	if slices.ContainsFunc(w, func(t token) bool { return r.broken[t.text] }) {
		return errReported
	}
	if _, err := r.resolve(w, read); err != nil && !errors.Is(err, errNotFound) {
		return err
	}
	if err := r.checkAttributes(w); err != nil {
		return err
	}
	var known []string
	parameters := r.spec.Parameters
	if r.service != nil {
		for _, p := range r.service.Parameters {
			name, _, _ := w.skip("the").cut("[")
			if slices.ContainsFunc(name, func(t token) bool { return t.text == p.Name }) && p.In != p.Out && name.isName() {
				return r.errorf(w, `declare it "in out" in `+r.service.Requirement+` if it is both`,
					"%s cannot be used here: only an input of %s has a value before the call, "+
						"and only an output is set by it", p.Name, r.service.Name)
			}
		}
		parameters = slices.Concat(r.service.Parameters, parameters)
	}
	for _, p := range parameters {
		for _, v := range p.Variables {
			parts := strings.Split(v.Name, ".")
			slices.Reverse(parts)
			known = append(known, strings.Join(parts, " of "))
		}
	}
	remedy := diag.Suggest(w.String(), slices.Values(known), `define it with "The P parameter shall be of type T"`)
	return r.errorf(w, remedy, "the parameter %q is not defined", w)
}

// literal reads a value of the type's kind, or gives the zero Value.
func literal(w words, t *expr.Type) (v expr.Value) {
	text := w.String()
	if len(w) == 1 && w[0].kind == quoted {
		text = w[0].text
	}
	n, isNumber := expr.ParseNumber(w.String())
	switch {
	case t.Bits > 0 && !isNumber:
		v = expr.Special(w.String())
	case t.Numeric():
		v = t.Nearest(n)
	case isNumber && slices.Contains(t.Numbers, n):
		v = expr.Text(t.Literals[slices.Index(t.Numbers, n)])
	case t.Kind == expr.Boolean && len(w) == 1 && w[0].is("true", "false"):
		v = expr.Bool(w[0].is("true"))
	case t.Kind == expr.String && len(w) == 1 && w[0].kind == quoted,
		t.Kind == expr.Enumeration && slices.Contains(t.Literals, text):
		v = expr.Text(text)
	}
	return v
}

// readable resolves a parameter that is read, or "previous(P)".
func (r *reading) readable(w words) (reference, error) {
	if name, arguments := w.call(); name == "previous" {
		return r.previous(w, arguments)
	}
	if name, earlier := w.skip("the").cutPrefix("previous value of"); earlier && r.plain {
		return r.previous(w, []words{name})
	}
	return r.resolve(w, read)
}

// operand reads a value or a parameter that can be compared with the type. A
// constant stands for its value.
func (r *reading) operand(w words, t *expr.Type) (*expr.Node, error) {
	constant := &expr.Node{Op: expr.Constant, Value: literal(w, t), Type: t, Range: r.rangeOf(w)}
	if constant.Value.Known() {
		if t.Numeric() {
			constant.Type = numeralType(w, constant.Value)
		}
		return constant, nil
	}
	ref, err := r.readable(w)
	if err == nil {
		return r.parameterOperand(w, ref, t)
	}
	if !errors.Is(err, errNotFound) {
		return nil, err
	}
	if n := r.numberNamed(w.String()); n.Known() && t.Numeric() {
		return &expr.Node{Op: expr.Constant, Value: n, Text: w.String(), Type: expr.AnyInteger, Range: constant.Range}, nil
	}
	isWord := len(w) > 0 && w[0].kind == word
	switch {
	case w.index("or") > 0:
		return nil, r.errorf(w, `write "any of:" and a nested list of conditions`, "%q names several values", w)
	case t.Kind == expr.Enumeration && w.isName() && isWord && !r.broken[w.String()]:
		constant.Value = expr.Text(w.String())
		return constant, nil
	case t.Numeric() && isWord && w.indexOutside("%", "<", ">", "=", "!", "&", "|", "^", "<<", ">>", "+", "*", "/") >= 0:
		return nil, r.errorf(w, "write it with "+expressionWordings, "%q is not an expression", w)
	case isWord && (t.Kind != expr.Enumeration || r.broken[w.String()]) && w.indexOutside("+", "*", "/") < 0:
		return nil, r.undefined(w)
	case t.Numeric() && r.strayUnit(w) != nil:
		return nil, r.unknownUnit(r.strayUnit(w), nil)
	case t.Numeric() && r.hasUnits:
		return nil, r.errorf(w, "write a number and perhaps its unit, or the name of a parameter", "%q is not a number", w)
	case t.Numeric():
		return nil, r.errorf(w, "write a plain number with no unit, or the name of a parameter", "%q is not a number", w)
	}
	form := map[expr.Kind]string{
		expr.Boolean: "true or false", expr.String: "text in quotation marks", expr.Enumeration: "one of its literals",
	}[t.Kind]
	return nil, r.errorf(w, "write "+form+", or the name of a parameter", "%q is not a value of the type %s", w, t.Name)
}

// numeralType takes 2.0 for a real, as its writer does.
func numeralType(w words, value expr.Value) *expr.Type {
	if value.IsInteger() && !strings.Contains(w.String(), ".") {
		return expr.AnyInteger
	}
	return expr.AnyReal
}

func (r *reading) parameterOperand(w words, ref reference, t *expr.Type) (*expr.Node, error) {
	leaf, err := r.simple(w, ref)
	if err != nil {
		return nil, err
	}
	operand := new(*folded(leaf))
	operand.Range = r.rangeOf(w)
	own := ref.typ
	switch {
	case t.Numeric() && own.Numbers != nil:
		return expr.Apply(expr.NumberOf, operand), nil
	case t.Numeric() && !own.Numeric():
		remedy := "use a value or a parameter that is a number"
		return nil, r.errorf(w, remedy, "%s is of type %s, where a number is needed", leaf, own.Name)
	case !t.Numeric() && own != t && (own.Kind != t.Kind || t.Kind == expr.Enumeration):
		remedy := "use a value or a parameter of that type"
		return nil, r.errorf(w, remedy, "%s is of type %s, where %s is needed", leaf, own.Name, t.Name)
	}
	return operand, nil
}

// folded puts the value of each constant in place of its name.
func folded(tree *expr.Node) *expr.Node {
	if v := spec.VariableOf(tree); v != nil && v.Fixed.Known() {
		return &expr.Node{Op: expr.Constant, Value: v.Fixed, Type: v.Type, Range: tree.Range}
	}
	if tree.Op != expr.Select {
		return tree
	}
	choice := *tree
	choice.Args = make([]*expr.Node, len(tree.Args))
	for i, arg := range tree.Args {
		choice.Args[i] = folded(arg)
	}
	return &choice
}

// numberNamed gives the number of a literal, if all enumerations that state one agree on it.
func (p *parser) numberNamed(name string) (number expr.Value) {
	for _, t := range p.spec.Types {
		i := slices.Index(t.Literals, name)
		switch {
		case i < 0 || t.Numbers == nil:
		case number.Known() && number != t.Numbers[i]:
			return expr.Value{}
		default:
			number = t.Numbers[i]
		}
	}
	return number
}

// warnUndefined notes a value that lies outside the variable's enumeration or
// its expected values (rules R7 and R9).
func (r *reading) warnUndefined(w words, v *spec.Variable, value expr.Value) {
	if !value.IsText() || v.Type.Kind != expr.Enumeration || v.Allows(value) || v.Fixed.Known() {
		return
	}
	remedy := "add it to the expected values in " + v.Parameter.Requirement
	if !v.Type.Contains(value) {
		remedy = diag.Suggest(value.String(), slices.Values(v.Type.Literals), "add it to the type in "+v.Type.Requirement)
	}
	r.warnings = append(r.warnings, project.Notice{Rule: undefinedValue, Subject: r.Requirement.ID, Problem: diag.Problem{
		Position: r.at(w), Message: value.String() + " is not a defined value of " + v.Name, Remedy: remedy}})
}

type phraseKey struct {
	role   spec.Role
	phrase string
}

var (
	truthType = &expr.Type{Name: "boolean", Kind: expr.Boolean}
	shareType = &expr.Type{
		Name: "collection", Kind: expr.Enumeration,
		Literals: []string{spec.None.String(), spec.Some.String(), spec.All.String()},
	}
)

// phrase returns the one variable for an event, an object or a collection.
func (r *reading) phrase(v spec.Variable) *spec.Variable {
	key := phraseKey{v.Role, spec.PhraseKey(v.Name)}
	known := r.phrases
	if known[key] == nil && r.newPhrases != nil {
		known = r.newPhrases
	}
	if known[key] == nil {
		known[key] = &v
	}
	return known[key]
}
