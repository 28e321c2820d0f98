package fretish

import (
	"fmt"

	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// A parser reads one text into trees that are not yet checked. It keeps its first problem,
// and from then on sees the end.
type parser struct {
	tokens []token
	line   string
	next   int
	depth  int
	// lustre is set for the assignments of FRET's variables, which are in that language.
	lustre  bool
	problem error
}

func newParser(t text) *parser {
	tokens, line, err := scan(t)
	if err != nil {
		tokens = []token{{}}
	}
	return &parser{tokens: tokens, line: line, problem: err}
}

func (p *parser) ahead(n int) token {
	if p.problem != nil {
		return token{}
	}
	return p.tokens[min(p.next+n, len(p.tokens)-1)]
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) take() token {
	t := p.peek()
	if t.kind != end {
		p.next++
	}
	return t
}

// accept takes the next token if it is one of some texts.
func (p *parser) accept(texts ...string) bool {
	found := p.peek().is(texts...)
	if found {
		p.next++
	}
	return found
}

// phrase takes some words if they all come next.
func (p *parser) phrase(words ...string) bool {
	for i, w := range words {
		if !p.ahead(i).is(w) {
			return false
		}
	}
	p.next += len(words)
	return true
}

func (p *parser) fail(message, remedy string) {
	if p.problem == nil {
		p.problem = diag.Problem{Position: p.peek().at, Message: message, Remedy: remedy}
	}
}

// expected reports that something else stands where the grammar has a part.
func (p *parser) expected(part, remedy string) {
	found := "nothing"
	if t := p.peek(); t.kind != end {
		found = fmt.Sprintf("%q", t.text)
	}
	p.fail("FRETish has "+part+" here, and the text has "+found, remedy)
}

func (p *parser) expect(text, remedy string) {
	if !p.accept(text) {
		p.expected(fmt.Sprintf("%q", text), remedy)
	}
}

func (p *parser) finish() {
	if p.peek().kind != end {
		p.expected("an operator or the end", "join formulas with & or |, and put remarks in the attribute Rationale")
	}
}

// node makes a node of the tokens from start on.
func (p *parser) node(start int, op expr.Op, args ...*expr.Node) *expr.Node {
	first, last := p.tokens[start], p.tokens[max(p.next-1, start)]
	place := expr.Range{At: first.at, End: p.tokens[p.next].at, Source: p.line[first.from:last.to]}
	return &expr.Node{Op: op, Args: args, Range: place}
}

func (p *parser) call(start int, function string, args ...*expr.Node) *expr.Node {
	n := p.node(start, expr.Call, args...)
	n.Text = function
	return n
}

// nest counts a level of nesting, until the function that it returns is called.
func (p *parser) nest() func() {
	p.depth++
	if p.depth > maxNesting {
		p.fail(fmt.Sprintf("the formula nests deeper than %d levels", maxNesting), "split it")
	}
	return func() { p.depth-- }
}

// formula follows the order in which FRET's own formulas bind: ! & | xor => <=>.
func (p *parser) formula() *expr.Node {
	start := p.next
	left := p.implication()
	for p.accept("<=>", "<->") {
		left = p.call(start, equivalence, left, p.implication())
	}
	return left
}

func (p *parser) implication() *expr.Node {
	defer p.nest()()
	start := p.next
	if !p.lustre && p.accept("if") {
		premise := p.exclusion()
		p.expect("then", "write if A then B, with brackets round an A that has =>")
		return p.node(start, expr.Implies, premise, p.implication())
	}
	left := p.exclusion()
	switch {
	case p.lustre && p.accept("->"):
		return p.node(start, expr.If, &expr.Node{Op: expr.Name, Text: firstSample}, left, p.implication())
	case p.accept("=>", "->"):
		return p.node(start, expr.Implies, left, p.implication())
	}
	return left
}

func (p *parser) exclusion() *expr.Node {
	start := p.next
	left := p.disjunction()
	for p.accept("xor") {
		left = p.call(start, difference, left, p.disjunction())
	}
	return left
}

func (p *parser) disjunction() *expr.Node {
	start := p.next
	left := p.conjunction()
	for p.accept("|") || p.lustre && p.accept("or") {
		left = p.node(start, expr.Or, left, p.conjunction())
	}
	return left
}

func (p *parser) conjunction() *expr.Node {
	start := p.next
	left := p.negation()
	for p.accept("&") || p.lustre && p.accept("and") {
		left = p.node(start, expr.And, left, p.negation())
	}
	return left
}

func (p *parser) negation() *expr.Node {
	defer p.nest()()
	start := p.next
	if p.accept("!", "~") || p.lustre && p.accept("not") {
		return p.node(start, expr.Not, p.negation())
	}
	for _, o := range [][2]string{{"previous", "prevOcc"}, {"next", "nextOcc"}} {
		if p.phrase("at", "the", o[0], "occurrence", "of") {
			event := p.formula()
			p.expect(",", "write at the "+o[0]+" occurrence of A, B")
			// In FRET's grammar this binds least of all.
			return p.call(start, o[1], event, p.formula())
		}
	}
	left := p.sum()
	if op, compares := comparisons[p.peek().text]; compares && p.peek().kind == sign {
		p.take()
		return p.node(start, op, left, p.sum())
	}
	return left
}

var comparisons = map[string]expr.Op{
	"=": expr.Equal, "!=": expr.NotEqual, "<>": expr.NotEqual,
	"<": expr.Less, "<=": expr.LessOrEqual, ">": expr.Greater, ">=": expr.GreaterOrEqual,
}

func (p *parser) sum() *expr.Node {
	start := p.next
	left := p.product()
	for {
		switch {
		case p.accept("+"):
			left = p.node(start, expr.Add, left, p.product())
		case p.accept("-"):
			left = p.node(start, expr.Subtract, left, p.product())
		default:
			return left
		}
	}
}

func (p *parser) product() *expr.Node {
	start := p.next
	left := p.signed()
	for {
		switch {
		case p.accept("*"):
			left = p.node(start, expr.Multiply, left, p.signed())
		case p.accept("/"):
			left = p.node(start, expr.Divide, left, p.signed())
		case p.accept("mod"):
			left = p.node(start, expr.Modulo, left, p.signed())
		default:
			return left
		}
	}
}

func (p *parser) signed() *expr.Node {
	defer p.nest()()
	start := p.next
	switch {
	case p.accept("-"):
		return p.node(start, expr.Negate, p.signed())
	case p.lustre && p.accept("pre"):
		return p.call(start, earlier, p.signed())
	}
	base := p.operand()
	if p.accept("^") {
		return p.call(start, power, base, p.signed())
	}
	return base
}

// reserved holds the words that would let a sentence with a part missing pass for another.
var reserved = []string{"shall", "satisfy", "the", "then", "when", "whenever", "upon", "unless", "where", "xor", "mod"}

func (p *parser) operand() *expr.Node {
	start, t := p.next, p.peek()
	switch {
	case p.accept("("):
		inner := p.formula()
		p.expect(")", "close the bracket, and join what is in it with & or |")
		return inner
	case p.lustre && p.accept("if"):
		by := p.formula()
		p.expect("then", "write if A then B else C")
		first := p.formula()
		p.expect("else", "write if A then B else C")
		return p.node(start, expr.If, by, first, p.formula())
	case t.is("if"):
		p.fail(`FRET reads an "if" here as if it began the formula`, "put if A then B in brackets")
	case t.kind == number || t.is("true", "false"):
		return p.quantity()
	case isName(t):
		return p.named()
	default:
		p.expected("a name, a number or a bracket", "complete the formula")
	}
	return &expr.Node{Op: expr.Constant, Value: expr.Bool(true)}
}

func isName(t token) bool { return t.kind == quoted || t.kind == word && !t.is(reserved...) }

func (p *parser) constant() *expr.Node {
	start, t := p.next, p.peek()
	value, isNumber := expr.ParseNumber(t.text)
	if t.kind == word {
		value = expr.Bool(t.is("true"))
	} else if !isNumber || !expr.Float(value.Float64()).Known() {
		p.fail("the number is too great", "write one that a 64-bit float holds")
	}
	p.take()
	n := p.node(start, expr.Constant)
	n.Value = value
	return n
}

// quantity reads a constant of a formula, which may have a physical unit.
func (p *parser) quantity() *expr.Node {
	start := p.next
	plain := p.constant()
	unit := p.peek().unit
	// In "if x > 5 A shall …" the word is the component.
	if unit == nil || p.ahead(1).is("shall") {
		return plain
	}
	p.take()
	n := p.node(start, expr.Constant)
	n.Value, n.Type = plain.Value, measure.Number(expr.Literal(plain.Value).Type, unit)
	return n
}

func (p *parser) named() *expr.Node {
	start := p.next
	name := p.take().text
	if !p.accept("(") {
		n := p.node(start, expr.Name)
		n.Text = name
		return n
	}
	var args []*expr.Node
	for more := !p.peek().is(")"); more; more = p.accept(",") {
		args = append(args, p.formula())
	}
	p.expect(")", "part the arguments with commas, and close the bracket")
	return p.call(start, name, args...)
}
