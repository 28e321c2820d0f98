package covering

import (
	"slices"
	"strings"
)

type operator uint8

const (
	and operator = iota
	or
	not
	is
)

// A Formula is a condition on a row. Its zero value is true.
type Formula struct {
	operator  operator
	parameter int
	values    []int
	operands  []Formula
}

// Is holds where the parameter has one of the values.
func Is(parameter int, values ...int) Formula {
	return Formula{operator: is, parameter: parameter, values: slices.Clone(values)}
}

// Not holds where f does not.
func Not(f Formula) Formula { return Formula{operator: not, operands: []Formula{f}} }

// And holds where all of fs do. And() is true.
func And(fs ...Formula) Formula { return Formula{operator: and, operands: slices.Clone(fs)} }

// Or holds where any of fs does. Or() is false.
func Or(fs ...Formula) Formula { return Formula{operator: or, operands: slices.Clone(fs)} }

// Holds evaluates the formula on a complete row.
func (f Formula) Holds(row []int) bool {
	switch f.operator {
	case is:
		return slices.Contains(f.values, row[f.parameter])
	case not:
		return !f.operands[0].Holds(row)
	}
	decisive := f.operator == or
	for i := range f.operands {
		if f.operands[i].Holds(row) == decisive {
			return decisive
		}
	}
	return !decisive
}

func (f Formula) everyTerm(ok func(parameter int, values ...int) bool) bool {
	if f.operator == is {
		return ok(f.parameter, f.values...)
	}
	return !slices.ContainsFunc(f.operands, func(g Formula) bool { return !g.everyTerm(ok) })
}

// A node is a formula without negation, in which and and or alternate and no
// operand is constant.
type node struct {
	operator  operator
	parameter int
	allows    []bool
	operands  []node
}

func (n *node) constant() bool { return n.operator != is && len(n.operands) == 0 }

// normalise returns the node for f, or for its negation.
func normalise(f Formula, negated bool, sizes []int) node {
	switch f.operator {
	case not:
		return normalise(f.operands[0], !negated, sizes)
	case is:
		allows := slices.Repeat([]bool{negated}, sizes[f.parameter])
		for _, v := range f.values {
			allows[v] = !negated
		}
		switch {
		case !slices.Contains(allows, false):
			return node{operator: and}
		case !slices.Contains(allows, true):
			return node{operator: or}
		}
		return node{operator: is, parameter: f.parameter, allows: allows}
	}
	n := node{operator: and}
	if (f.operator == or) != negated {
		n.operator = or
	}
	for _, operand := range f.operands {
		switch o := normalise(operand, negated, sizes); {
		case o.operator == n.operator:
			n.operands = append(n.operands, o.operands...)
		case o.constant():
			return o
		case !n.absorb(o):
			n.operands = append(n.operands, o)
		case !slices.Contains(n.operands[len(n.operands)-1].allows, n.operator == and):
			// The merged term allows every value of an or, or none of an and.
			return normalise(Formula{operator: n.operator}, true, sizes)
		}
	}
	if len(n.operands) == 1 {
		return n.operands[0]
	}
	return n
}

// absorb merges a term into the last operand, if that is a term on the same
// parameter, so that a list of values is one term however it was written.
func (n *node) absorb(term node) bool {
	if len(n.operands) == 0 {
		return false
	}
	last := &n.operands[len(n.operands)-1]
	if term.operator != is || last.operator != is || last.parameter != term.parameter {
		return false
	}
	for v, allowed := range term.allows {
		if allowed == (n.operator == or) {
			last.allows[v] = allowed
		}
	}
	return true
}

func (n *node) holds(row []int) bool {
	if n.operator == is {
		return n.allows[row[n.parameter]]
	}
	decisive := n.operator == or
	for i := range n.operands {
		if o := &n.operands[i]; o.operator == is {
			if o.allows[row[o.parameter]] == decisive {
				return decisive
			}
		} else if o.holds(row) == decisive {
			return decisive
		}
	}
	return !decisive
}

func (n *node) eachTerm(visit func(*node)) {
	if n.operator == is {
		visit(n)
	}
	for i := range n.operands {
		n.operands[i].eachTerm(visit)
	}
}

// A Notation spells formulas in some language.
type Notation struct {
	And, Or string
	// Term spells that a parameter has one of the marked values: some, not all.
	Term func(parameter int, allows []bool) string
}

// Spell writes a formula without negations, with parentheses wherever And and
// Or meet. For one that reduces to a constant it returns "" and that constant.
func (n Notation) Spell(f Formula, sizes []int) (text string, constant bool) {
	root := normalise(f, false, sizes)
	return n.spell(&root), root.operator == and
}

func (n Notation) spell(f *node) string {
	if f.operator == is {
		return n.Term(f.parameter, f.allows)
	}
	texts := make([]string, len(f.operands))
	for i := range f.operands {
		if texts[i] = n.spell(&f.operands[i]); f.operands[i].operator != is {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	if f.operator == and {
		return strings.Join(texts, n.And)
	}
	return strings.Join(texts, n.Or)
}
