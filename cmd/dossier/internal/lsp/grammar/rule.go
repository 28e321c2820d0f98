package grammar

import (
	"maps"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/lazy"
)

// A table gives each rule its wording:
//
//	'fixed words'   a line break in front, written \n, starts a line
//	name            another rule, a slot or a guard
//	a b   a | b     one after the other, and one or the other
//	a?  a*  (a)     optional, repeated, grouped
//	~a              understood, but not offered
type table map[string]string

type form uint8

const (
	sequence form = iota
	choice
	optional
	repeated
	unoffered
	named
	fixed
)

// A node is a part of a rule.
type node struct {
	form  form
	text  string
	parts []*node
}

var rules = sync.OnceValue(func() map[string]*node {
	all := table{}
	for _, t := range []table{dataRules, behaviourRules, fretishRules, testletRules, traceRules} {
		maps.Copy(all, t)
	}
	compiled := map[string]*node{}
	for name, wording := range all {
		compiled[name] = (&compiler{ruleToken.FindAllString(wording, -1)}).choice()
	}
	return compiled
})

var ruleToken = lazy.Regexp(`'[^']*'|\w+|\S`)

type compiler struct{ tokens []string }

func (c *compiler) accept(token string) bool {
	found := len(c.tokens) > 0 && c.tokens[0] == token
	if found {
		c.tokens = c.tokens[1:]
	}
	return found
}

func (c *compiler) choice() *node {
	n := &node{form: choice, parts: []*node{c.sequence()}}
	for c.accept("|") {
		n.parts = append(n.parts, c.sequence())
	}
	return n
}

func (c *compiler) sequence() *node {
	n := &node{form: sequence}
	for len(c.tokens) > 0 && c.tokens[0] != "|" && c.tokens[0] != ")" {
		part := c.part()
		if c.accept("?") {
			part = &node{form: optional, parts: []*node{part}}
		} else if c.accept("*") {
			part = &node{form: repeated, parts: []*node{part}}
		}
		n.parts = append(n.parts, part)
	}
	return n
}

func (c *compiler) part() *node {
	token := c.tokens[0]
	c.tokens = c.tokens[1:]
	switch token[0] {
	case '~':
		return &node{form: unoffered, parts: []*node{c.part()}}
	case '(':
		group := c.choice()
		c.accept(")")
		return group
	case '\'':
		return &node{form: fixed, text: strings.ReplaceAll(strings.Trim(token, "'"), `\n`, "\n")}
	}
	return &node{form: named, text: token}
}
