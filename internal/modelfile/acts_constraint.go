package modelfile

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/lazy"
)

var actsLexicon = lexicon{
	number: lazy.Regexp(`^[0-9]+(\.[0-9]+)?\b`),
	word:   lazy.Regexp(`^[\pL\pN_][\pL\pN_.]*`),
	// Within a line, -- is two minus signs.
	comment: "\n",
}

// An operand is a part of an ACTS constraint. Which of its readings applies is
// known only from the operator beside it.
type operand struct {
	span
	formula *covering.Formula
	// parameter is set for a parameter by itself, and literal for a value.
	parameter *int
	literal   bool
	sum       *sum
}

// A sum is whole-number arithmetic on parameters. Its value is nil after a
// division by zero.
type sum struct {
	parameters []int
	steps      int
	value      func(row map[int]int) *big.Int
}

func (r *reader) actsConstraint(line span) {
	p := &parser{reader: r, tokens: actsLexicon.tokens(nil, line), last: token{span: line}}
	f := p.condition(p.actsImplication())
	if p.peek().kind != end {
		p.unexpected("join conditions with &&, || or =>, and write one constraint to a line")
	}
	r.model.Constraints = append(r.model.Constraints, Constraint{Then: f, Position: line.at})
}

func (o operand) holding(f covering.Formula) operand { return operand{span: o.span, formula: &f} }

func (o operand) reported() bool {
	return o.formula == nil && o.parameter == nil && !o.literal && o.sum == nil
}

// condition reads an operand as true or false.
func (p *parser) condition(o operand) covering.Formula {
	switch {
	case o.formula != nil:
		return *o.formula
	case o.parameter != nil && !slices.ContainsFunc(p.model.Parameters[*o.parameter].Values, func(v Value) bool { return !isBoolean(v.Text) }):
		values := p.model.Parameters[*o.parameter].Values
		return p.test(o.at, *o.parameter, func(v int) bool { return strings.EqualFold(values[v].Text, "true") })
	case o.literal && strings.EqualFold(o.text, "false"):
		return covering.Or()
	case !o.reported() && !p.broken && (!o.literal || !isBoolean(o.text)):
		p.fail(o.at, fmt.Sprintf("%q is not true or false", o.text), "compare it with something")
	}
	return covering.And()
}

func (p *parser) actsImplication() operand {
	left := p.actsOr()
	if !p.accept("=>") {
		return left
	}
	right := p.actsOr()
	if p.peek().text == "=>" {
		p.unexpected("tools differ on a chain of =>, so add parentheses")
	}
	return left.holding(implies(p.condition(left), p.condition(right)))
}

func (p *parser) actsOr() operand {
	return p.actsChain("||", covering.Or, func() operand { return p.actsChain("&&", covering.And, p.actsComparison) })
}

func (p *parser) actsChain(operator string, join func(...covering.Formula) covering.Formula, part func() operand) operand {
	first := part()
	if !p.accept(operator) {
		return first
	}
	all := []covering.Formula{p.condition(first)}
	for more := true; more; more = p.accept(operator) {
		all = append(all, p.condition(part()))
	}
	return first.holding(join(all...))
}

func (p *parser) actsComparison() operand {
	defer p.descend()()
	if p.accept("!") {
		negated := p.actsComparison()
		return negated.holding(covering.Not(p.condition(negated)))
	}
	left := p.actsSum()
	if !p.accept("=", "==", "!=", "<", "<=", ">", ">=") {
		return left
	}
	relation := p.last.span
	return left.holding(p.compare(left, relation, p.actsSum()))
}

func (p *parser) compare(a operand, relation span, b operand) covering.Formula {
	equality := isEquality(relation.text)
	switch {
	case a.reported() || b.reported():
	case equality && a.parameter != nil && b.literal:
		return p.equality(*a.parameter, relation.text, b.span)
	case equality && b.parameter != nil && a.literal:
		return p.equality(*b.parameter, relation.text, a.span)
	case a.parameter != nil && b.parameter != nil && (equality || a.sum != nil && b.sum != nil):
		return p.between(*a.parameter, relation, *b.parameter)
	case a.sum != nil && b.sum != nil:
		parameters, row := union(a.sum.parameters, b.sum.parameters), map[int]int{}
		if !p.afford(relation.at, 1+(a.sum.steps+b.sum.steps)/2, parameters...) {
			break
		}
		return p.model.Tabulate(parameters, func(values []int) bool {
			for i, parameter := range parameters {
				row[parameter] = values[i]
			}
			x, y := a.sum.value(row), b.sum.value(row)
			return x != nil && y != nil && ordered(relation.text, x.Cmp(y))
		})
	default:
		p.fail(relation.at, "the two sides of "+relation.text+" cannot be compared", "compare whole numbers, or a parameter with a value by = or !=")
	}
	return covering.And()
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (p *parser) actsSum() operand {
	return p.actsArithmetic([]string{"+", "-"}, func() operand { return p.actsArithmetic([]string{"*", "/", "%"}, p.actsAtom) })
}

func (p *parser) actsArithmetic(operators []string, part func() operand) operand {
	left := part()
	for p.accept(operators...) {
		defer p.descend()()
		operator := p.last.span
		left = p.calculate(left, operator, part())
	}
	return left
}

var operations = map[string]func(z, x, y *big.Int) *big.Int{
	"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "/": (*big.Int).Quo, "%": (*big.Int).Rem,
}

func (p *parser) calculate(a operand, operator span, b operand) operand {
	if a.sum == nil || b.sum == nil {
		if !a.reported() && !b.reported() {
			p.fail(operator.at, operator.text+" needs a whole number on each side", "use parameters of the type int")
		}
		return operand{span: a.span}
	}
	operation, divides := operations[operator.text], operator.text == "/" || operator.text == "%"
	return operand{span: a.span, sum: &sum{union(a.sum.parameters, b.sum.parameters), a.sum.steps + b.sum.steps + 1, func(row map[int]int) *big.Int {
		x, y := a.sum.value(row), b.sum.value(row)
		if x == nil || y == nil || divides && y.Sign() == 0 {
			return nil
		}
		return operation(new(big.Int), x, y)
	}}}
}

func numeral(s span) operand {
	o := operand{span: s, literal: true}
	if len(s.text) > 100 {
		return o
	}
	if n, ok := new(big.Int).SetString(s.text, 10); ok {
		o.sum = &sum{value: func(map[int]int) *big.Int { return n }}
	}
	return o
}

func (p *parser) actsAtom() operand {
	switch t := p.peek(); {
	case p.accept("("):
		defer p.expect(")")
		return p.actsImplication()
	case p.accept("-"):
		if p.peek().kind == number {
			return numeral(span{"-" + p.next().text, t.at})
		}
		defer p.descend()()
		return p.calculate(numeral(span{"0", t.at}), t.span, p.actsAtom())
	case t.kind == number:
		return numeral(p.next().span)
	case t.kind == quoted || t.kind == word && isBoolean(t.text):
		return operand{span: p.next().span, literal: true}
	case t.kind == word:
		return p.actsName(p.next().span)
	default:
		p.unexpected("write a parameter, a value or ( here")
		return operand{span: t.span}
	}
}

func (p *parser) actsName(name span) operand {
	parameter, ok := p.parameters.find(name.text)
	if !ok {
		p.fail(name.at, fmt.Sprintf("the model has no parameter %q", name.text), p.suggest(name.text, p.parameters, `declare it, or put a value in "double quotes"`))
		return operand{span: name}
	}
	if !p.afford(name.at, 1, parameter) {
		return operand{span: name}
	}
	o := operand{span: name, parameter: &parameter}
	if p.domains[parameter].numbers == nil {
		return o
	}
	var integers []*big.Int
	for _, n := range p.domains[parameter].numbers {
		exact := n.Rat()
		if !exact.IsInt() {
			return o
		}
		integers = append(integers, exact.Num())
	}
	o.sum = &sum{parameters: []int{parameter}, value: func(row map[int]int) *big.Int { return integers[row[parameter]] }}
	return o
}
