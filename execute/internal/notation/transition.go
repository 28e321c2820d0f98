package notation

import (
	"maps"
	"slices"
	"strings"
)

// clauses gives, for each word that may follow `A -> B`, the parser of the rest.
var clauses = map[string]func(*parser, *Transition){
	"after": func(p *parser, t *Transition) { t.After = p.expression() },
	"when":  func(p *parser, t *Transition) { t.When = p.expression() },
	"else":  func(_ *parser, t *Transition) { t.Else = true },
	"do": func(p *parser, t *Transition) {
		p.commas(func() { t.Actions = append(t.Actions, p.equation()) })
	},
}

// dialogueClauses take the place of clauses in a file that starts with dialogue.
var dialogueClauses = map[string]func(*parser, *Transition){
	"when":     clauses["when"],
	"expect":   func(p *parser, t *Transition) { t.Expect = p.expression() },
	"verifies": func(p *parser, t *Transition) { t.Verifies = p.labels("a requirement") },
}

// transition reads `A -> B CLAUSES`. Where the clauses vary, it returns a
// variation point with a whole transition in each variant.
func (p *parser) transition() Statement {
	from := p.name("a state")
	p.next++
	to := p.name("a state")
	if p.accept("vary") {
		return p.vary(func() Statement { return p.clauses(from, to) })
	}
	t := p.clauses(from, to)
	t.At = from.At
	return t
}

func (p *parser) clauses(from, to Name) *Transition {
	first := p.peek()
	t := &Transition{From: from, To: to}
	clauses := clauses
	if p.language == "dialogue" {
		clauses = dialogueClauses
	}
	var seen []string
	for !p.atEndOfStatement() {
		key := strings.ToLower(p.peek().text)
		parse, known := clauses[key]
		if !known || p.peek().kind != word {
			p.unexpected("a part of a transition", "go on with one of "+strings.Join(slices.Sorted(maps.Keys(clauses)), ", "))
		}
		if slices.Contains(seen, key) {
			p.fail(p.peek().at, "the transition has "+key+" twice", "join the two, or write two transitions")
		}
		seen = append(seen, key)
		p.next++
		parse(p, t)
	}
	t.Written = p.since(first)
	return t
}
