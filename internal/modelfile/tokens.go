package modelfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/lazy"
)

// maxDepth bounds the nesting of a constraint. Translators that put
// parentheses round every operation nest as deep as a constraint is long.
const maxDepth = 2000

type tokenKind uint8

const (
	end tokenKind = iota
	symbol
	word
	number
	quoted
	bracketed
)

// A token's text lacks its quotes or brackets.
type token struct {
	kind tokenKind
	span
}

// A lexicon holds the patterns in which the constraint languages differ.
type lexicon struct {
	number, word *lazy.Pattern
	comment      string
}

var symbols = []string{"<=>", "<=", ">=", "<>", "!=", "==", "=>", "&&", "||"}

// tokens appends those of a line. What cannot be read becomes a symbol, for
// the parser to report.
func (l lexicon) tokens(all []token, line span) []token {
	for line = line.trim(); line.text != "" && !strings.HasPrefix(line.text, l.comment); {
		t, length := l.first(line.text)
		t.at = line.at
		all, line = append(all, t), line.from(length).trim()
	}
	return all
}

func (l lexicon) first(text string) (t token, length int) {
	if text[0] == '"' || text[0] == '[' {
		t.kind = quoted
		closer := byte('"')
		if text[0] == '[' {
			t.kind, closer = bracketed, ']'
		}
		var content []byte
		for i := 1; i < len(text); i++ {
			if text[i] == closer {
				t.text = string(content)
				return t, i + 1
			}
			if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(`\"]`, text[i+1]) >= 0 {
				i++
			}
			content = append(content, text[i])
		}
		return token{symbol, span{text: text[:1]}}, len(text)
	}
	if t.text = l.number.FindString(text); t.text != "" {
		t.kind = number
	} else if t.text = l.word.FindString(text); t.text != "" {
		t.kind = word
	} else if i := slices.IndexFunc(symbols, func(s string) bool { return strings.HasPrefix(text, s) }); i >= 0 {
		t.kind, t.text = symbol, symbols[i]
	} else {
		_, length = utf8.DecodeRuneInString(text)
		t.kind, t.text = symbol, text[:length]
	}
	return t, len(t.text)
}

// A parser walks the tokens of one constraint. After a syntax error it sees
// only the end, so that the error is reported once.
type parser struct {
	*reader
	tokens []token
	last   token
	depth  int
	broken bool
}

func (p *parser) peek() token {
	if p.broken || len(p.tokens) == 0 {
		return token{end, p.last.from(len(p.last.text))}
	}
	return p.tokens[0]
}

func (p *parser) next() token {
	t := p.peek()
	if t.kind != end {
		p.last, p.tokens = t, p.tokens[1:]
	}
	return t
}

// accept takes the next token if it is one of the symbols or keywords.
func (p *parser) accept(texts ...string) bool {
	t := p.peek()
	if t.kind != symbol && t.kind != word || !slices.ContainsFunc(texts, func(s string) bool { return strings.EqualFold(s, t.text) }) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("write " + text + " here")
	}
}

func (p *parser) unexpected(remedy string) {
	switch t := p.peek(); {
	case p.broken:
	case t.kind == end:
		p.fail(t.at, "the constraint ends too early", remedy)
	case t.kind == symbol && (t.text == `"` || t.text == "["):
		p.fail(t.at, "this "+t.text+" is not closed", "close it on the same line")
	default:
		p.fail(t.at, fmt.Sprintf("the constraint cannot go on with %q", t.text), remedy)
	}
	p.broken = true
}

// descend enters a level of nesting, and returns the way back out.
func (p *parser) descend() func() {
	if p.depth++; p.depth > maxDepth && !p.broken {
		p.fail(p.peek().at, fmt.Sprintf("the constraint is nested more than %d deep", maxDepth), "split it into several")
		p.broken = true
	}
	return func() { p.depth-- }
}

// ordered applies a comparison to the result of a Compare function.
func ordered(relation string, order int) bool {
	switch relation {
	case "=", "==":
		return order == 0
	case "<>", "!=":
		return order != 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	}
	return order >= 0
}

// isEquality tells = and its negation from the comparisons that need an order.
func isEquality(relation string) bool { return ordered(relation, -1) == ordered(relation, 1) }

// equality compares a parameter with a value that it must have.
func (p *parser) equality(parameter int, relation string, value span) covering.Formula {
	wanted, _ := p.value(parameter, value)
	numbers := p.domains[parameter].numbers
	return p.test(value.at, parameter, func(v int) bool {
		return (v == wanted || numbers != nil && wanted >= 0 && numbers[v] == numbers[wanted]) == ordered(relation, 0)
	})
}

// between compares two parameters, as numbers if both are and else as text.
func (p *parser) between(a int, relation span, b int) covering.Formula {
	if a == b {
		return p.test(relation.at, a, func(int) bool { return ordered(relation.text, 0) })
	}
	x, y := p.domains[a].numbers, p.domains[b].numbers
	first, second := p.model.Parameters[a], p.model.Parameters[b]
	if (x == nil) != (y == nil) && !isEquality(relation.text) {
		p.fail(relation.at, fmt.Sprintf("%s and %s have no order, as only one of them is all numbers", first.Name, second.Name), "list the values that go together")
	}
	if !p.afford(relation.at, 1, a, b) {
		return covering.And()
	}
	return p.model.Tabulate([]int{a, b}, func(v []int) bool {
		if x != nil && y != nil {
			return ordered(relation.text, x[v[0]].Compare(y[v[1]]))
		}
		return ordered(relation.text, compareText(first.Values[v[0]].Text, second.Values[v[1]].Text))
	})
}

func compareText(a, b string) int { return strings.Compare(strings.ToUpper(a), strings.ToUpper(b)) }
