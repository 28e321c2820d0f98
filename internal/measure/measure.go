// Package measure checks the physical units in an expression, and puts in the conversions that it needs.
// Templates, FRETish and testlets all use it. docs/domain.md has the rules.
//
// It takes trees before or after expr.Check, and leaves alone every part that needs no conversion.
package measure

// @relation(TOR-DOMAIN-5, TOR-DOMAIN-6, scope=file)

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// A Notation tells of the names and the functions of a front end. The zero Notation serves
// checked trees that call nothing.
type Notation struct {
	// Leaf tells of a name, a constant or a call. Where it is nil or gives false, the node's own type does.
	Leaf func(n *expr.Node) (Leaf, bool)
	// Alike lists those parts of a call that have the unit of its result. The result of a
	// call with none is a plain number.
	Alike func(call *expr.Node) []*expr.Node
	// With gives the call in which others stand for those parts. If it is nil, they are arguments.
	With func(call *expr.Node, parts, converted []*expr.Node) *expr.Node
}

// A Leaf says what a name or a number is measured in.
type Leaf struct {
	Unit *expr.Unit
	// Written is set for a number with the unit behind it. Any other unit is that of a declared type.
	Written bool
	// Clock is set for the times of a testlet. Beside what has no unit, they are numbers of seconds.
	Clock bool
	// Fixed is the value of a name that is a constant.
	Fixed expr.Value

	// of is set for a name that stands for a tree.
	of *quantity
}

// A Conversion brings a value to the unit of a target, which has a name and a type.
type Conversion func(value *expr.Node, name string, target *expr.Type) (*expr.Node, error)

// Number gives the type of a number that is written with a unit.
func Number(plain *expr.Type, unit *expr.Unit) *expr.Type {
	return &expr.Type{Name: plain.Name, Kind: plain.Kind, Unit: unit}
}

// HasUnit reports whether some part of a checked tree has a physical unit.
func HasUnit(tree *expr.Node) bool {
	return tree.Contains(func(n *expr.Node) bool { return n.Type != nil && n.Type.Unit != nil })
}

// A quantity is a tree with what is known of its unit.
type quantity struct {
	node *expr.Node
	// unit is nil for a plain number, and for what is no number.
	unit   *expr.Unit
	origin origin
	kind   temperatureKind
	clock  clockUse
	// varies is set if the tree reads a variable, and cuts if it cuts a division.
	varies, cuts bool
	// mixed is set if it joins variables of several units, so that none is plainly its own.
	mixed bool
	// bare is a parameter with no unit that the plain number is made of, or nil.
	bare *expr.Node
	// gain is the product of the plain numbers by which it is multiplied, or nil for none.
	gain *big.Rat
}

// An origin says where a unit comes from. Of two units, the one of the later origin is kept.
type origin uint8

const (
	written origin = iota
	fixed
	derived
	declared
)

// A clockUse says how a quantity comes from the times of a testlet, if from nothing else.
type clockUse uint8

const (
	noClock clockUse = iota
	clockTime
	// clockScaled is a time with a plain factor, as in 2 * t. That may be a rate of any unit.
	clockScaled
)

// Formula checks a tree whose value goes to nothing that has a unit.
func (t Notation) Formula(tree *expr.Node) (*expr.Node, error) {
	q, err := t.measure(tree)
	return q.node, err
}

// LeafOf tells of a name that stands for a tree.
func (t Notation) LeafOf(tree *expr.Node) Leaf {
	q, _ := t.measure(tree)
	return Leaf{Unit: q.unit, Clock: q.clock != noClock, of: &q}
}

// Together brings trees that are compared with each other to one unit. It prefers that of the first.
func (t Notation) Together(trees ...*expr.Node) ([]*expr.Node, error) {
	all, err := t.measureAll(trees)
	if err != nil {
		return nil, err
	}
	_, converted, err := unite(all, leaderOf(all))
	return converted, err
}

// Into converts a value to the unit of a target, which has a name and a type.
func (t Notation) Into(value *expr.Node, name string, target *expr.Type) (*expr.Node, error) {
	return t.into(value, name, target, kindOf(target.Unit, false))
}

// Difference is Into for an amount by which the target may differ from something, such as a tolerance.
func (t Notation) Difference(value *expr.Node, name string, target *expr.Type) (*expr.Node, error) {
	return t.into(value, name, target, difference)
}

func (t Notation) into(value *expr.Node, name string, target *expr.Type, kind temperatureKind) (*expr.Node, error) {
	q, err := t.measure(value)
	if err != nil {
		return nil, err
	}
	place := expr.Range{At: value.At, End: value.End, Source: name}
	to := quantity{
		node: &expr.Node{Op: expr.Name, Type: target, Range: place},
		unit: target.Unit, origin: declared, kind: kind, varies: true,
	}
	if t.Leaf == nil && isBare(to.node) {
		to.bare = to.node
	}
	_, converted, err := unite([]quantity{to, q}, 0)
	if err != nil {
		return nil, err
	}
	return converted[1], nil
}

func (t Notation) measureAll(trees []*expr.Node) ([]quantity, error) {
	all := make([]quantity, len(trees))
	for i, tree := range trees {
		var err error
		all[i], err = t.measure(tree)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (t Notation) measure(n *expr.Node) (quantity, error) {
	switch {
	case n.Op == expr.Call:
		return t.call(n)
	case len(n.Args) == 0 || n.Op == expr.Select:
		return t.leaf(n), nil
	}
	args, err := t.measureAll(n.Args)
	if err != nil {
		return quantity{}, err
	}
	switch n.Op {
	case expr.Negate, expr.Abs, expr.BitNot, expr.ShiftLeft, expr.ShiftRight, expr.BitAnd, expr.BitOr, expr.BitXor:
		return keeping(n, args)
	case expr.Add, expr.Subtract:
		return sum(n, args[0], args[1])
	case expr.Multiply, expr.Divide, expr.Quotient:
		return product(n, args[0], args[1])
	case expr.Min, expr.Max, expr.Modulo, expr.Remainder:
		q, converted, err := unite(args, leaderOf(args))
		q.node = withArgs(n, converted)
		return q, err
	case expr.If:
		q, converted, err := unite(args[1:], leaderOf(args[1:]))
		q.node = withArgs(n, append(nodesOf(args[:1]), converted...))
		return q, err
	}
	converted := nodesOf(args)
	if n.Op.Compares() {
		_, converted, err = unite(args, leaderOf(args))
	}
	return quantity{node: withArgs(n, converted), varies: true}, err
}

func (t Notation) leaf(n *expr.Node) quantity {
	var l Leaf
	told := false
	if t.Leaf != nil {
		l, told = t.Leaf(n)
	}
	if l.of != nil {
		q := *l.of
		q.node, q.cuts = n, false
		return q
	}
	typed := n
	for typed.Op == expr.Select {
		typed = typed.Args[1]
	}
	if !told {
		l = Leaf{}
	}
	if !told && typed.Type != nil && n.Op != expr.Call {
		l = Leaf{Unit: typed.Type.Unit, Written: n.Op == expr.Constant && typed.Type.Requirement == ""}
	}
	if n.Op == expr.Constant {
		l.Fixed = n.Value
	}
	q := quantity{node: n, unit: l.Unit, origin: declared, kind: kindOf(l.Unit, l.Written), varies: !l.Fixed.Known()}
	switch {
	case l.Written || l.Clock:
		q.origin = written
	case l.Fixed.Known():
		q.origin = fixed
	}
	if l.Clock {
		q.clock = clockTime
	}
	if !told && isBare(typed) {
		q.bare = n
	}
	if q.unit == nil && l.Fixed.IsNumber() {
		q.gain = l.Fixed.Rat()
	}
	return q
}

// isBare reports whether a node is a numeric parameter whose type has no unit. A constant is one if it has a name.
func isBare(n *expr.Node) bool {
	if n.Type == nil || !n.Type.Numeric() || n.Type.Unit != nil {
		return false
	}
	_, isNumeral := expr.ParseNumber(n.Source)
	return n.Op == expr.Name || n.Op == expr.Constant && n.Type.Requirement != "" && !isNumeral
}

func (t Notation) call(n *expr.Node) (quantity, error) {
	var parts []*expr.Node
	if t.Alike != nil {
		parts = t.Alike(n)
	}
	with := t.With
	if with == nil {
		with = withParts
	}
	if len(parts) == 0 {
		args, err := t.measureAll(n.Args)
		if err != nil {
			return quantity{}, err
		}
		q := t.leaf(n)
		q.node = with(n, n.Args, nodesOf(args))
		if n.Text == "pow" || n.Text == "sqrt" {
			return raised(q, args)
		}
		return q, nil
	}
	all, err := t.measureAll(parts)
	if err != nil {
		return quantity{}, err
	}
	q, converted, err := unite(all, leaderOf(all))
	if err != nil {
		return quantity{}, err
	}
	q.node = with(n, parts, converted)
	return q, nil
}

func withParts(call *expr.Node, parts, converted []*expr.Node) *expr.Node {
	args := slices.Clone(call.Args)
	for i, part := range parts {
		args[slices.Index(call.Args, part)] = converted[i]
	}
	return withArgs(call, args)
}

// withArgs gives the node itself if the arguments are its own, or if a mistake has left none.
func withArgs(n *expr.Node, args []*expr.Node) *expr.Node {
	if len(args) != len(n.Args) || slices.Equal(n.Args, args) {
		return n
	}
	changed := *n
	changed.Args = args
	switch {
	case n.Type == nil || n.Op == expr.LiteralOf:
	case n.Op != expr.Call:
		changed.Type = expr.Apply(n.Op, args...).Type
	case n.Type.Kind == expr.Integer:
		changed.Type = expr.AnyReal
	}
	return &changed
}

func nodesOf(all []quantity) []*expr.Node {
	nodes := make([]*expr.Node, len(all))
	for i, q := range all {
		nodes[i] = q.node
	}
	return nodes
}

// String is the quantity as it is written.
func (q quantity) String() string { return cmp.Or(q.node.Source, q.node.String()) }

// described words the unit: "in kt (speed)".
func (q quantity) described() string {
	if q.unit.Quantity() == "" {
		return "in " + q.unit.String()
	}
	return "in " + q.unit.String() + " (" + q.unit.Quantity() + ")"
}

// An Error is a mistake in the units of a part of an expression.
type Error struct {
	expr.Range
	Message, Remedy string
}

func (e *Error) Error() string { return e.Unwrap().Error() }

// Unwrap gives the mistake as a diag.Problem.
func (e *Error) Unwrap() error {
	return diag.Problem{Position: e.At, Message: e.Message, Remedy: e.Remedy}
}

func (q quantity) errorf(remedy, format string, args ...any) error {
	return &Error{Range: q.node.Range, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}
