package template

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// maxExpression is the most tokens that an expression may have.
const maxExpression = 200

// A division is what "/" stands for: expr.Quotient or expr.Divide.
type division expr.Op

const (
	cut   = division(expr.Quotient)
	exact = division(expr.Divide)
)

// operators lists those between two operands, from the loosest to the tightest, as in C.
var operators = []map[string]expr.Op{
	{"|": expr.BitOr},
	{"^": expr.BitXor},
	{"&": expr.BitAnd},
	{"<<": expr.ShiftLeft, ">>": expr.ShiftRight},
	{"+": expr.Add, "-": expr.Subtract},
	{"*": expr.Multiply, "/": expr.Divide, "mod": expr.Modulo, "rem": expr.Remainder},
}

// functions gives the operation of each, and the number of its arguments.
var functions = map[string]struct {
	op        expr.Op
	arguments int
}{"abs": {expr.Abs, 1}, "min": {expr.Min, 2}, "max": {expr.Max, 2}}

const expressionWordings = "+ - * / mod rem & | ^ ~ << >>, abs(x), min(x, y), max(x, y), P[i] and previous(P)"

// expression reads a value of a type: an operand or, for a number, arithmetic.
func (r *reading) expression(w words, t *expr.Type, d division) (*expr.Node, error) {
	if len(w) > maxExpression {
		remedy := "describe it as a phrase that a script checks"
		return nil, r.errorf(w, remedy, "the expression is longer than %d words", maxExpression)
	}
	if !t.Numeric() || literal(w, t).Known() {
		return r.operand(w, t)
	}
	if stray := r.strayUnit(w); stray != nil && t.Unit != nil {
		return nil, r.refuseUnits(r.unknownUnit(stray, t.Unit))
	}
	return r.checked(r.formula(w, d))
}

func (r *reading) checked(tree *expr.Node, err error) (*expr.Node, error) {
	if err != nil {
		return nil, err
	}
	return expr.Check(tree, nil, nil)
}

// formula parses arithmetic. Its operands have their types, and the rest is still to be checked.
func (r *reading) formula(w words, d division) (*expr.Node, error) {
	if number := r.quantity(w); number != nil {
		return number, nil
	}
	if i, op := loosestOperator(w); i > 0 {
		return r.applied(w, op, d, w[:i], w[i+1:])
	}
	last := len(w) - 1
	switch {
	case last > 1 && w[0].is("(") && w.closing() == last:
		return r.formula(w[1:last], d)
	case last > 0 && w[0].is("-") && !literal(w, expr.AnyReal).Known():
		zero := words{{kind: number, text: "0"}}
		return r.applied(w, expr.Subtract, d, zero, w[1:])
	case last > 0 && w[0].is("~") && w[1].is("~"):
		return nil, r.errorf(w, "remove the text that is struck out", "%q is not an expression", w)
	case last > 0 && w[0].is("~"):
		return r.applied(w, expr.BitNot, d, w[1:])
	}
	name, arguments := w.call()
	if f, known := functions[name]; known && len(arguments) == f.arguments {
		return r.applied(w, f.op, d, arguments...)
	} else if known {
		return nil, r.errorf(w, "write abs(x), min(x, y) or max(x, y)", "%s is given the wrong number of values", name)
	} else if name != "" && name != "previous" {
		return nil, r.errorf(w, "use "+expressionWordings, "there is no function %s", w[0].text)
	}
	if text, ok := w.skip("the").cutPrefix("length of"); ok {
		if ref, found := r.lookup(text, read); found && ref.typ.Kind == expr.String {
			return &expr.Node{Op: expr.LengthOf, Args: ref.leaves, Range: r.rangeOf(w)}, nil
		}
	}
	return r.operand(w, expr.AnyReal)
}

func (r *reading) applied(w words, op expr.Op, d division, operands ...words) (*expr.Node, error) {
	n := &expr.Node{Op: op, Range: r.rangeOf(w)}
	if op == expr.Divide {
		n.Op = expr.Op(d)
	}
	if op.OnBits() {
		d = cut
	}
	for _, operand := range operands {
		arg, err := r.formula(operand, d)
		if err != nil {
			return nil, err
		}
		if op.OnBits() && len(operand) == 1 && operand[0].kind == number {
			arg.Text = operand[0].text // a mask is easier to read as it was written
		}
		n.Args = append(n.Args, arg)
	}
	return n, nil
}

// loosestOperator finds the operator that binds least, or gives -1. A sign and a
// hyphen inside a word are not operators.
func loosestOperator(w words) (place int, op expr.Op) {
	place, loosest := -1, len(operators)
	for i := range w.outside() {
		level, candidate := operatorAt(w, i)
		if level >= 0 && level <= loosest {
			place, loosest, op = i, level, candidate
		}
	}
	return place, op
}

func operatorAt(w words, i int) (level int, op expr.Op) {
	if i == 0 || i == len(w)-1 || w[i].kind == quoted || w[i].ofUnit || w[i-1].is("~") {
		return -1, 0
	}
	if i > 1 && w[i-1].is("of") && (w[i-2].kind != mark || w[i-2].is("]")) {
		return -1, 0
	}
	if before, _ := levelOf(w[i-1]); before >= 0 && (w[i-1].kind == mark || w[i-1].text == strings.ToLower(w[i-1].text)) {
		return -1, 0
	}
	next := w[i+1]
	hyphenates := w[i].is("-") && w[i].before == glued && next.before == glued && next.kind == word
	if hyphenates && !w[i].subtracts && !isCode(next.text) && !startsCall(w[i+1:]) {
		return -1, 0
	}
	return levelOf(w[i])
}

// markSubtractions tells a hyphen that subtracts from one inside a word, by the names around it.
func (w words) markSubtractions(isParameter map[string]bool) {
	names := func(t token) bool {
		first, _, _ := strings.Cut(t.text, ".")
		return t.kind == word && isParameter[first]
	}
	for i := 1; i < len(w)-1; i++ {
		left, right := w[i-1], w[i+1]
		endsOperand := names(left) || left.kind == number || left.is(")", "]") || i > 1 && w[i-2].is(".")
		w[i].subtracts = w[i].is("-") && endsOperand && names(right) && !isParameter[left.text+"-"+right.text]
	}
}

// parameterNames holds those of the state and of all services.
func (p *parser) parameterNames() map[string]bool {
	names := map[string]bool{}
	for key := range p.globals {
		names[key.name] = true
	}
	for _, s := range p.spec.Services {
		for _, parameter := range s.Parameters {
			names[parameter.Name] = true
		}
	}
	return names
}

func levelOf(t token) (level int, op expr.Op) {
	for level, named := range operators {
		if op, known := named[strings.ToLower(t.text)]; known && t.kind != bullet {
			return level, op
		}
	}
	return -1, 0
}

func startsCall(w words) bool { return len(w) > 1 && w[0].kind == word && w[1].is("(") }

// call reads words that are "name(a, b)". It gives no name for any others.
func (w words) call() (name string, arguments []words) {
	if !startsCall(w) || w[1:].closing() != len(w)-2 {
		return "", nil
	}
	return strings.ToLower(w[0].text), w[2 : len(w)-1].split(",")
}

func (r *reading) rangeOf(w words) expr.Range {
	if len(w) == 0 {
		return expr.Range{At: r.at(w), End: r.at(w)}
	}
	last := w[len(w)-1:]
	end := r.at(last)
	if r.Item.Verbatim {
		end.Column += utf8.RuneCountInString(last.String())
	}
	return expr.Range{At: r.at(w), End: end, Source: w.String()}
}

// previous reads what stands in "previous(P)". Where P is read before the step anyway, that is P.
func (r *reading) previous(w words, arguments []words) (reference, error) {
	if len(arguments) != 1 {
		return reference{}, r.errorf(w, "write previous(P)", "previous takes one parameter")
	}
	ref, found := r.lookup(arguments[0], read)
	if !found {
		return reference{}, r.undefined(arguments[0])
	}
	v := ref.variable()
	switch {
	case v == nil:
		remedy := "name a parameter of a simple type, or a constant element"
		return reference{}, r.errorf(w, remedy, "%s names no single value", w)
	case r.template == project.DataInteraction || v.IsInput() && !v.Parameter.Out:
		remedy := "use it in an operational requirement, or on state"
		return reference{}, r.errorf(w, remedy, "%s has no meaning here, since there is no cycle before", w)
	case r.service != nil || v.Fixed.Known() || slices.Contains(r.results, v):
		return ref, nil
	}
	if r.earlier[v] == nil {
		r.earlier[v] = &spec.Variable{
			Name: "previous(" + v.Name + ")", Type: v.Type, Parameter: v.Parameter, Fields: v.Fields,
			Default: v.Default, Expected: v.Expected, PreviousOf: v,
		}
	}
	return reference{v.Type, []*expr.Node{r.earlier[v].Node()}}, nil
}

// looksComputed reports whether words have a sign or a function of an expression.
func looksComputed(w words) bool {
	for i, t := range w {
		level, _ := operatorAt(w, i)
		hugs := i+1 < len(w) && w[i+1].before == glued
		switch {
		case t.ofUnit:
		case level >= 0, t.is("~", "%", "&", "|", "^", "<<", ">>", "±", "modulo", "xor"):
			return true
		case t.kind == word && hugs && w[i+1].is("(", "["):
			return true
		}
	}
	_, _, tolerant := w.cut("plus or minus")
	return tolerant
}

// warnIfComputed reports words that stay a phrase, though they look like an expression
// on names that are defined. Nobody should think that dossier checks them.
func (r *reading) warnIfComputed(w words, why error) {
	names := func(t token) bool {
		_, isFunction := functions[t.text]
		first, _, _ := strings.Cut(t.text, ".")
		key := parameterKey{name: first}
		isParameter := r.parameter(key, read) != nil || r.parameter(key, written) != nil
		return t.kind == word && (isFunction && r.defined || isParameter)
	}
	if looksComputed(w) && slices.ContainsFunc(w, names) {
		r.warnPhrase(w, why)
	}
}

func (r *reading) warnPhrase(w words, why error) {
	problem := diag.Problem{
		Position: r.at(w),
		Message:  fmt.Sprintf("%q is read as a phrase that a script must check, though it looks like an expression", w),
		Remedy:   "write it with " + expressionWordings + ", or put it in words",
	}
	var reasons diag.List
	reasons.Take(r.at(w), why)
	if len(reasons) > 0 && reasons[0].Remedy != "" {
		problem.Message += ": " + reasons[0].Message
		problem.Remedy = reasons[0].Remedy
	}
	r.warnings = append(r.warnings, project.Notice{Rule: nearlyTemplate, Subject: r.Requirement.ID, Problem: problem})
}
