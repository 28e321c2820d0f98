package notation

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/expr"
)

// Seconds is the type of a number with a unit of time.
var Seconds = &expr.Type{Name: "time", Kind: expr.Real}

// pairing is the function of the Call that `A: B` becomes.
const pairing = ":"

// IsNumber reports whether a node is a number with no unit.
func IsNumber(n *expr.Node) bool {
	return n.Op == expr.Constant && n.Type != Seconds && n.Type.Unit == nil
}

// IsQuotation reports whether a node is a name in quotation marks.
func IsQuotation(n *expr.Node) bool { return n.Op == expr.Name && strings.HasPrefix(n.Source, `"`) }

// IsWord reports whether a node is a name without them.
func IsWord(n *expr.Node) bool { return n.Op == expr.Name && !IsQuotation(n) }

// IsPair reports whether a node is an argument like `2 s: 100`. Its two Args are the sides.
func IsPair(n *expr.Node) bool { return n.Op == expr.Call && n.Text == pairing }

// precedence lists the binary operators from the loosest to the tightest.
var precedence = []map[string]expr.Op{
	{"implies": expr.Implies},
	{"or": expr.Or},
	{"and": expr.And},
	{
		"==": expr.Equal, "!=": expr.NotEqual,
		"<": expr.Less, "<=": expr.LessOrEqual, ">": expr.Greater, ">=": expr.GreaterOrEqual,
	},
	{"+": expr.Add, "-": expr.Subtract},
	{"*": expr.Multiply, "/": expr.Divide, "%": expr.Modulo},
}

// The levels of precedence whose operators cannot be chained. "not" applies to a comparison.
const (
	implications = 0
	comparisons  = 3
)

// reserved words cannot stand for a value, so that a formula left out is
// reported as that.
var reserved = []string{"and", "or", "not", "implies", "then", "else", "after", "when", "do", "within", "verifies"}

func (p *parser) expression() *expr.Node {
	p.descend()
	defer func() { p.depth-- }()
	first := p.peek()
	if !p.accept("if") {
		return p.binary(0)
	}
	const form = "write if CONDITION then VALUE else VALUE"
	condition := p.expression()
	p.expect("then", form)
	yes := p.expression()
	p.expect("else", form)
	no := p.expression()
	return p.node(first, expr.If, condition, yes, no)
}

// node makes one that is written from a token up to the last one taken.
func (p *parser) node(first token, op expr.Op, args ...*expr.Node) *expr.Node {
	return &expr.Node{Op: op, Args: args, Range: expr.Range(p.since(first))}
}

func (p *parser) binary(level int) *expr.Node {
	depth, first := p.depth, p.peek()
	defer func() { p.depth = depth }()
	switch {
	case level == comparisons && first.is("not"):
		return p.unary(expr.Not, level)
	case level == len(precedence) && first.is("-"):
		return p.unary(expr.Negate, level)
	case level == len(precedence):
		return p.primary()
	}
	left := p.binary(level + 1)
	if level == comparisons && p.peek().is("=") {
		p.fail(p.peek().at, "= gives a value and does not compare", "write == to compare")
	}
	for chained := false; ; chained = true {
		next := p.peek()
		op, known := precedence[level][strings.ToLower(next.text)]
		if !known || next.kind == quoted {
			return left
		}
		if chained && (level == comparisons || level == implications) {
			p.fail(next.at, next.String()+" cannot be chained", "write a < b and b < c, or add brackets")
		}
		p.descend()
		p.take()
		p.skipLineEnds()
		right := p.binary(level + 1)
		left = p.node(first, op, left, right)
	}
}

func (p *parser) unary(op expr.Op, level int) *expr.Node {
	first := p.take()
	p.descend()
	operand := p.binary(level)
	return p.node(first, op, operand)
}

func (p *parser) primary() (n *expr.Node) {
	first := p.peek()
	switch {
	case first.kind == numeral:
		return p.number()
	case first.is("("):
		p.bracketed(func() { n = p.expression() })
		return n
	case first.kind == quoted:
	case first.kind != word || slices.Contains(reserved, first.text):
		p.unexpected("a value", "write a number, a name or a formula")
	case p.second().is("("):
		return p.call()
	case p.second().is("["):
		remedy := "write it like " + first.text + "[2], with no spaces"
		p.fail(p.second().at, "the index of an element is a plain number", remedy)
	}
	p.take()
	n = p.node(first, expr.Name)
	n.Text = first.text
	return n
}

// number gives a constant with its type. It is an integer only if it is written with
// digits alone.
func (p *parser) number() *expr.Node {
	first := p.take()
	digits := strings.ReplaceAll(first.text, "_", "")
	nearest, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		p.fail(first.at, first.String()+" is not a number", "write it like 1000, 0.5 or 1e-3")
	}
	value, exact := expr.ParseNumber(digits)
	if !exact {
		value = expr.Float(nearest)
	}
	t := expr.AnyInteger
	if strings.ContainsAny(digits, ".eE") {
		t = expr.AnyReal
	}
	if unit := p.tokens[p.next]; unit.kind == word && expr.TimeUnit(unit.text) > 0 {
		p.take()
		t, value = Seconds, expr.IEEE(nearest*float64(expr.TimeUnit(unit.text))/1e9)
	} else if physical := p.physicalUnit(); physical != nil {
		t = measure.Number(t, physical)
	}
	n := p.node(first, expr.Constant)
	n.Text, n.Value, n.Type = first.text, value, t
	return n
}

// physicalUnit takes the unit after a number, if there is one. The sign % is the remainder here.
func (p *parser) physicalUnit() *expr.Unit {
	first := p.tokens[p.next]
	if first.kind != word && !first.is("°") {
		return nil
	}
	unit, length := expr.CutUnit(p.text[first.start:])
	for i := p.next; unit != nil && p.tokens[i].start < first.start+length; i++ {
		if p.tokens[i].end == first.start+length {
			p.next = i + 1
			return unit
		}
	}
	meant := expr.UnitMeant(first.text)
	if unit == nil && meant != "" {
		p.fail(first.at, first.String()+" is not a physical unit", "did you mean "+meant+"? If not, leave it out")
	}
	return nil
}

func (p *parser) call() *expr.Node {
	name := p.take()
	var args []*expr.Node
	p.bracketed(func() {
		for more := true; more && !p.peek().is(")"); more = p.accept(",") {
			args = append(args, p.argument())
		}
	})
	n := p.node(name, expr.Call, args...)
	n.Text = name.text
	return n
}

func (p *parser) argument() *expr.Node {
	first := p.peek()
	left := p.expression()
	if !p.accept(pairing) {
		return left
	}
	right := p.expression()
	n := p.node(first, expr.Call, left, right)
	n.Text = pairing
	return n
}

func (p *parser) bracketed(inside func()) {
	open := p.take()
	p.brackets++
	inside()
	if t := p.peek(); !t.is(")") {
		p.fail(open.at, "this ( is not closed before "+t.String(), "add the ), or a comma between two values")
	}
	p.next++
	p.brackets--
}
