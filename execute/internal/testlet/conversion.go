package testlet

import (
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/expr"
)

// Physical units are converted in a formula as it is written, before it is checked. A call stays
// the node that it was, since much is kept by that. Its arguments are converted when it checks them.

// alikeArguments says of each function whose result has a unit how many of its first arguments have that too.
var alikeArguments = map[string]int{
	"ramp": 2, "sine": 1, "sawtooth": 2, "triangle": 2, "square": 2, "noise": 1, "between": 2,
	"prev": 1, "past": 1, "abs": 1, "min": 2, "max": 2, "clamp": 3, "round": 1, "floor": 1, "ceil": 1,
}

// clockNames give times, as the function held does.
var clockNames = []string{"t", "time", "dt"}

// inSeconds is the type of a length of time.
var inSeconds = sync.OnceValue(func() *expr.Type {
	second, _ := expr.ParseUnit("s")
	return measure.Number(expr.AnyReal, second)
})

func (c *compiler) units() measure.Notation {
	return measure.Notation{Leaf: c.measuredIn, Alike: alikeParts, With: c.keepConverted}
}

func alikeParts(call *expr.Node) (parts []*expr.Node) {
	if call.Text != "table" && call.Text != "steps" {
		return call.Args[:min(alikeArguments[call.Text], len(call.Args))]
	}
	for _, point := range call.Args {
		if notation.IsPair(point) {
			parts = append(parts, point.Args[1])
		}
	}
	return parts
}

func (c *compiler) keepConverted(call *expr.Node, parts, converted []*expr.Node) *expr.Node {
	for i, part := range parts {
		c.converted[part] = converted[i]
	}
	return call
}

func (c *compiler) measuredIn(n *expr.Node) (measure.Leaf, bool) {
	clock := measure.Leaf{Unit: inSeconds().Unit, Clock: true}
	switch {
	case n.Op == expr.Constant:
		return clock, n.Type == notation.Seconds
	case n.Op == expr.Call:
		return clock, n.Text == "held"
	case c.named[n.Text] != nil && c.named[n.Text].typ != nil:
		return measure.Leaf{Unit: c.named[n.Text].typ.Unit}, true
	case c.constants[n.Text] != nil:
		return c.constantLeaf(c.constants[n.Text]), true
	case c.variables[n.Text] != nil:
		v := c.variables[n.Text]
		return measure.Leaf{Unit: v.Type.Unit, Fixed: v.Fixed}, true
	}
	return clock, slices.Contains(clockNames, n.Text)
}

// constantLeaf gives no unit to a const that is defined by itself, which valueOf reports.
func (c *compiler) constantLeaf(definition *notation.Equation) measure.Leaf {
	leaf, begun := c.leaves[definition]
	if !begun {
		c.leaves[definition] = leaf
		leaf = c.units().LeafOf(definition.Value)
		c.leaves[definition] = leaf
	}
	return leaf
}

// hasUnits reports whether there may be anything to convert or to refuse in some formulas.
func (c *compiler) hasUnits(formulas ...*expr.Node) bool {
	isWritten := func(n *expr.Node) bool { return n.Type != nil && n.Type.Unit != nil }
	if c.typesHaveUnits || slices.ContainsFunc(formulas, func(f *expr.Node) bool { return f.Contains(isWritten) }) {
		return true
	}
	for _, definition := range c.constants {
		if definition.Value.Contains(isWritten) {
			return true
		}
	}
	return false
}

// inUnits gives a formula with its conversions. After a mistake it gives the formula as it is.
func (c *compiler) inUnits(written *expr.Node) *expr.Node {
	if known := c.converted[written]; known != nil {
		return known
	}
	if !c.hasUnits(written) {
		return written
	}
	tree, err := c.units().Formula(written)
	return c.orWritten(written, tree, err)
}

// inOneUnit is inUnits for two formulas that are compared.
func (c *compiler) inOneUnit(a, b *expr.Node) []*expr.Node {
	if c.converted[a] != nil || !c.hasUnits(a, b) {
		return []*expr.Node{c.inUnits(a), c.inUnits(b)}
	}
	trees, err := c.units().Together(a, b)
	if err != nil {
		c.take(a.At, err)
		return []*expr.Node{a, b}
	}
	return trees
}

// inUnitOf converts a value of a channel or of a time. The result is for check.
func (c *compiler) inUnitOf(written *expr.Node, name string, t *expr.Type, convert measure.Conversion) *expr.Node {
	if !c.hasUnits(written) {
		return written
	}
	tree, err := convert(written, name, t)
	tree = c.orWritten(written, tree, err)
	c.converted[tree] = tree
	return tree
}

func (c *compiler) orWritten(written, tree *expr.Node, err error) *expr.Node {
	if err != nil {
		c.take(written.At, err)
		return written
	}
	return tree
}

// Quantity writes a number with a physical unit, as a formula has it.
func Quantity(number string, unit *expr.Unit) string {
	symbol := strings.ReplaceAll(unit.String(), "%", "percent")
	if scale, named, isScaled := strings.Cut(symbol, " "); isScaled {
		return "(" + number + " * 1 " + named + " * " + scale + ")"
	}
	return number + " " + symbol
}
