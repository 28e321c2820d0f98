package modelfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
)

var (
	pictLexicon = lexicon{
		number:  lazy.Regexp(`^[-+]?(0[xX][0-9a-fA-F]+|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)`),
		word:    lazy.Regexp(`^[\pL_][\pL\pN_]*`),
		comment: "#",
	}
	pictConstraint = lazy.Regexp(`(?i)^(IF|NOT|[\s(])*($|\[|Is(Negative|Positive)\s*\()`)
	pictWeight     = lazy.Regexp(`\s*\(\s*0*[1-9][0-9]*\s*\)$`)
	pictPlainName  = lazy.Regexp(`^[\pL_][^=<>"]*$`)
	pictRemark     = lazy.Regexp(`\s(#|//)\s`)
	pictOwnOrder   = lazy.Regexp(`@\s*[0-9]+$`)
)

// pict reads parameters and sub-models up to the first constraint, and
// constraints from there on.
func (r *reader) pict(text string) {
	var tokens []token
	var groups []span
	for _, line := range lines(r.path, text) {
		switch line = line.trim(); {
		case line.text == "" || line.text[0] == '#':
		case tokens != nil || pictConstraint.MatchString(line.text):
			tokens = pictLexicon.tokens(tokens, line)
		case line.text[0] == '{':
			groups = append(groups, line)
		default:
			r.pictParameter(line)
		}
	}
	for _, line := range groups {
		r.pictGroup(line)
	}
	for len(tokens) > 0 {
		n := 1 + slices.IndexFunc(tokens, func(t token) bool { return t.kind == symbol && t.text == ";" })
		if n == 0 {
			n = len(tokens)
		}
		(&parser{reader: r, tokens: tokens[:n]}).pictConstraint()
		tokens = tokens[n:]
	}
}

func (r *reader) pictParameter(line span) {
	name, list, ok := line.cut(":")
	// PICT also takes a comma after the name, but so could a wrapped list, a
	// comment, or a mistyped constraint or sub-model pass for a parameter.
	if !ok && !strings.ContainsAny(line.text, "[{};") {
		name, list, ok = line.cut(",")
		if ok = ok && pictPlainName.MatchString(name.text); ok {
			r.model.Notes.Add(line.at, "the line has no colon, and is read as a parameter named "+name.text, "")
		}
	}
	if at := pictRemark.FindStringIndex(list.text); at != nil {
		r.model.Notes.Add(list.from(at[0]).trim().at, "this is part of a value, since a comment is a line of its own that starts with #", "")
	}
	switch {
	case !ok:
		r.fail(line.at, "the line is not a parameter, a sub-model or a constraint", `write "Name: value, value" on one line, and in a constraint put names in [brackets]`)
		return
	case strings.HasPrefix(name.text, "$"):
		r.fail(line.at, "result parameters are not supported", "remove "+name.text+", or its $ to make it an input")
	case pictOwnOrder.MatchString(name.text):
		r.fail(line.at, "a parameter cannot have a strength of its own", `use a sub-model such as "{ A, B, C } @ 3"`)
	}
	var values []Value
	weighted := false
	for _, item := range r.list(list) {
		if strings.HasPrefix(item.text, "<") && strings.HasSuffix(item.text, ">") {
			// As in PICT, what names no earlier parameter is a value.
			if p, ok := r.parameters.find(item.text[1 : len(item.text)-1]); ok && len(values) <= maxValues {
				values = append(values, r.model.Parameters[p].Values...)
				continue
			}
		}
		if strings.HasPrefix(item.text, `"`) && strings.Count(item.text, `"`) == 1 {
			r.model.Notes.Add(item.at, "quotation marks are part of a value, and a comma between them still ends it", "")
		}
		bare := pictWeight.ReplaceAllString(item.text, "")
		weighted = weighted || bare != item.text
		bare, invalid := strings.CutPrefix(bare, "~")
		var texts []string
		for _, alias := range (span{text: bare}).split("|") {
			texts = append(texts, alias.text)
		}
		if slices.Contains(texts, "") {
			r.fail(item.at, fmt.Sprintf("the value %q lacks a name", item.text), "~ marks an invalid value, | separates aliases and (n) is a weight: write a name beside them")
		}
		values = append(values, Value{texts[0], texts[1:], invalid})
	}
	if weighted {
		r.model.Notes.Add(line.at, "a number in parentheses is a weight, which has no effect on the suite", "")
	}
	if len(values) == 1 && strings.Contains(list.text, ";") {
		r.fail(list.at, "the values of "+name.text+" are separated by semicolons", "use commas")
	}
	r.declare(name, values)
}

func (r *reader) pictGroup(line span) {
	members, rest, closed := line.from(1).cut("}")
	before, strength, stated := rest.cut("@")
	if !closed || before.text != "" {
		r.fail(line.at, "the sub-model cannot be read", `write "{ A, B, C } @ 3" on one line`)
	} else if parameters := r.members(members.split(",")); stated {
		r.group(line.at, parameters, strength)
	}
}

func (p *parser) pictConstraint() {
	c := Constraint{Position: p.peek().at}
	if len(p.tokens) > 1 && (p.tokens[0].kind == symbol && p.tokens[0].text == "{" || p.tokens[1].kind == symbol && p.tokens[1].text == ":") {
		p.fail(c.Position, "a declaration follows a constraint", "move it above the first constraint")
		return
	}
	if p.accept("IF") {
		c.If = p.pictOr()
		p.expect("THEN")
	}
	conditional := p.last.kind != end
	c.Then = p.pictOr()
	if conditional && p.accept("ELSE") {
		c.If, c.Then = covering.And(), covering.And(implies(c.If, c.Then), covering.Or(c.If, p.pictOr()))
	}
	if !p.accept(";") {
		p.unexpected("end it with ; or go on with AND or OR")
	}
	p.model.Constraints = append(p.model.Constraints, c)
}

func (p *parser) pictOr() covering.Formula {
	var ways []covering.Formula
	for more := true; more; more = p.accept("OR") {
		var all []covering.Formula
		for more := true; more; more = p.accept("AND") {
			all = append(all, p.pictFactor())
		}
		ways = append(ways, covering.And(all...))
	}
	return covering.Or(ways...)
}

func (p *parser) pictFactor() covering.Formula {
	defer p.descend()()
	switch {
	case p.accept("NOT"):
		return covering.Not(p.pictFactor())
	case p.accept("("):
		defer p.expect(")")
		return p.pictOr()
	case p.accept("IsNegative"):
		return p.pictNegative()
	case p.accept("IsPositive"):
		return covering.Not(p.pictNegative())
	}
	parameter := p.pictName()
	if p.accept("=", "<>", "<", "<=", ">", ">=") {
		return p.pictComparison(parameter, p.last.span)
	}
	negated := p.accept("NOT")
	var f covering.Formula
	switch {
	case p.accept("IN"):
		f = p.pictIn(parameter)
	case p.accept("LIKE"):
		f = p.pictLike(parameter)
	default:
		p.unexpected("write =, <>, <, <=, >, >=, IN or LIKE here")
	}
	if negated {
		return covering.Not(f)
	}
	return f
}

// pictName reads a parameter, and returns -1 for one that it has reported.
func (p *parser) pictName() int {
	if p.peek().kind != bracketed {
		p.unexpected("write a parameter in [brackets] here")
	} else if parameter, ok := p.parameter(p.next().trim()); ok {
		return parameter
	}
	return -1
}

func (p *parser) pictLiteral() (token, bool) {
	if kind := p.peek().kind; kind != number && kind != quoted {
		p.unexpected(`write a number or a value in "double quotes" here`)
		return token{}, false
	}
	return p.next(), true
}

// pictNegative reads the argument of IsNegative: one parameter, or none for any.
func (p *parser) pictNegative() covering.Formula {
	p.expect("(")
	name := span{at: p.peek().at}
	// The name has no brackets, so it is put together again from its tokens.
	for column := name.at.Column; p.peek().kind != end && p.peek().text != ")"; {
		t := p.next()
		name.text += strings.Repeat(" ", min(max(t.at.Column-column, 0), 1)) + t.text
		if column = t.from(len(t.text)).at.Column; len(name.text) > 1000 {
			break
		}
	}
	p.expect(")")
	parameters := make([]int, 0, len(p.domains))
	if name.text != "" {
		parameters = p.members([]span{name})
	} else if p.trials <= maxTrials {
		for parameter := range p.domains {
			parameters = append(parameters, parameter)
		}
	}
	var ways []covering.Formula
	for _, parameter := range parameters {
		ways = append(ways, p.test(name.at, parameter, func(v int) bool { return p.model.Parameters[parameter].Values[v].Invalid }))
	}
	return covering.Or(ways...)
}

func (p *parser) pictComparison(parameter int, relation span) covering.Formula {
	if p.peek().kind == bracketed {
		if other := p.pictName(); parameter >= 0 && other >= 0 {
			return p.between(parameter, relation, other)
		}
		return covering.And()
	}
	literal, ok := p.pictLiteral()
	if !ok || parameter < 0 {
		return covering.And()
	}
	if isEquality(relation.text) {
		return p.equality(parameter, relation.text, literal.span)
	}
	declared, numbers := p.model.Parameters[parameter], p.domains[parameter].numbers
	bound, isNumber := expr.ParseNumber(literal.text)
	switch {
	case numbers != nil && !isNumber:
		p.fail(literal.at, fmt.Sprintf("the values of %s are numbers, and %q is not", declared.Name, literal.text), "compare it with a number")
	case numbers == nil && literal.kind == number:
		p.fail(literal.at, fmt.Sprintf("not all values of %s are numbers", declared.Name), "list the values meant with IN")
	}
	return p.test(literal.at, parameter, func(v int) bool {
		if numbers != nil {
			return ordered(relation.text, numbers[v].Compare(bound))
		}
		return ordered(relation.text, compareText(declared.Values[v].Text, literal.text))
	})
}

func (p *parser) pictIn(parameter int) covering.Formula {
	p.expect("{")
	var ways []covering.Formula
	for more := true; more; more = p.accept(",") {
		if literal, ok := p.pictLiteral(); ok && parameter >= 0 {
			ways = append(ways, p.equality(parameter, "=", literal.span))
		}
	}
	p.expect("}")
	return covering.Or(ways...)
}

func (p *parser) pictLike(parameter int) covering.Formula {
	literal, ok := p.pictLiteral()
	if !ok || parameter < 0 {
		return covering.And()
	}
	declared := p.model.Parameters[parameter]
	pattern, err := regexp.Compile(`(?is)^` + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(literal.text)) + `$`)
	matched := false
	f := p.test(literal.at, parameter, func(v int) bool {
		matches := err == nil && pattern.MatchString(declared.Values[v].Text)
		matched = matched || matches
		return matches
	})
	if !matched && p.trials <= maxTrials {
		p.fail(literal.at, fmt.Sprintf("no value of %s is like %q", declared.Name, literal.text), "correct the pattern, in which * is any text and ? any character")
	}
	return f
}
