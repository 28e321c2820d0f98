// Package expr is the expression core that templates, testlets and dialogues share:
// values, types, one tree, one type checker and one reference evaluator.
//
// A front end parses its own notation into Nodes. Call Check to resolve the names and
// give each node its type, and then Evaluate. Faster evaluators are tested against that one.
package expr

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/model/diag"
)

// An Op is what a node does with its arguments.
type Op uint8

// The operations. Integers are those of mathematics: they never wrap, and the bits of a
// negative one are those of its two's complement, with endless ones to the left.
const (
	// Constant is its Value.
	Constant Op = iota
	// Name reads its Symbol.
	Name
	// Call is a function that only its front end knows.
	Call

	Negate
	Add
	Subtract
	Multiply
	// Divide is exact: 7 / 2 is 3.5.
	Divide
	// Quotient is cut towards zero: 7 / 2 is 3, and -7 / 2 is -3.
	Quotient
	// Modulo has the sign of the divisor, and Remainder that of the dividend.
	Modulo
	Remainder
	Abs
	Min
	Max

	BitNot
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight

	// LengthOf counts the characters of a string.
	LengthOf
	// NumberOf gives the number that an enumeration states for a literal.
	NumberOf
	// LiteralOf gives the literal for which the node's own type states a number.
	LiteralOf
	// Select takes an index from 0, and then the elements to choose from.
	Select

	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	IsNaN
	IsFinite

	Not
	And
	Or
	Implies
	// If takes a condition, and the values for true and for false.
	If
)

var symbols = map[Op]string{
	Negate: "-", Add: "+", Subtract: "-", Multiply: "*", Divide: "/", Quotient: "/",
	Modulo: "mod", Remainder: "rem", Abs: "abs", Min: "min", Max: "max",
	BitNot: "~", BitAnd: "&", BitOr: "|", BitXor: "^", ShiftLeft: "<<", ShiftRight: ">>",
	Equal: "==", NotEqual: "!=", Less: "<", LessOrEqual: "<=", Greater: ">", GreaterOrEqual: ">=",
	IsNaN: "isnan", IsFinite: "isfinite", Not: "not", And: "and", Or: "or", Implies: "implies", If: "if",
}

func (op Op) String() string { return symbols[op] }

// Compares reports whether the operation is one of the six comparisons.
func (op Op) Compares() bool { return Equal <= op && op <= GreaterOrEqual }

// OnBits reports whether the operation works on the bits of integers.
func (op Op) OnBits() bool { return BitNot <= op && op <= ShiftRight }

// Divides reports whether the operation has no result for a second argument of zero.
func (op Op) Divides() bool { return Divide <= op && op <= Remainder }

// A Symbol is what a name stands for: a parameter of the requirements, or a channel.
type Symbol interface {
	// Declared gives the type of the symbol's values.
	Declared() *Type
}

// A Range says where and how a node is written.
type Range struct {
	// At is its first character, and End the place behind its last.
	At, End diag.Position
	// Source is its text, on one line.
	Source string
}

// A Node is an expression. It is not changed once it is made, so trees may share parts.
type Node struct {
	Op    Op
	Args  []*Node
	Value Value
	// Text is the name of a Name or of a Call's function, and a Select as it is written.
	// A Constant may have its spelling here.
	Text   string
	Symbol Symbol
	// Type is set by Check, unless the front end knows it already.
	Type *Type
	// Converts marks the last step of a conversion between physical units. No requirement spells out those
	// steps, so software may take others, and round them in its own way.
	Converts bool
	Range
}

// Literal makes a checked node of a value.
func Literal(v Value) *Node { return &Node{Op: Constant, Value: v, Type: typeOf(v)} }

// Apply makes a checked node of arguments that are checked, and that suit the operation.
func Apply(op Op, args ...*Node) *Node {
	return &Node{Op: op, Args: args, Type: resultType(op, args)}
}

// Walk visits every node of the tree, arguments first.
func (n *Node) Walk(visit func(*Node)) {
	for _, arg := range n.Args {
		arg.Walk(visit)
	}
	visit(n)
}

// Contains reports whether some node of the tree passes a test.
func (n *Node) Contains(test func(*Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Contains(test) })
}

// Replace returns a tree that has another node in place of one.
func (n *Node) Replace(old, replacement *Node) *Node {
	if n == old {
		return replacement
	}
	changed := n
	for i, arg := range n.Args {
		other := arg.Replace(old, replacement)
		if other == arg {
			continue
		}
		if changed == n {
			changed = new(*n)
			changed.Args = slices.Clone(n.Args)
		}
		changed.Args[i] = other
	}
	return changed
}

// String writes the tree with every operation in brackets.
func (n *Node) String() string {
	switch n.Op {
	case Constant:
		if n.Text == "" {
			return n.Value.String()
		}
		return n.Text
	case Name, Select:
		return n.Text
	case Call:
		return n.Text + n.arguments()
	case Abs, Min, Max, IsNaN, IsFinite, If:
		return n.Op.String() + n.arguments()
	case LengthOf:
		return "the length of " + n.Args[0].String()
	case NumberOf, LiteralOf:
		return n.Args[0].String()
	case Negate, BitNot:
		return n.Op.String() + n.Args[0].String()
	case Not:
		return "(not " + n.Args[0].String() + ")"
	}
	return "(" + n.Args[0].String() + " " + n.Op.String() + " " + n.Args[1].String() + ")"
}

func (n *Node) arguments() string {
	texts := make([]string, len(n.Args))
	for i, arg := range n.Args {
		texts[i] = arg.String()
	}
	return "(" + strings.Join(texts, ", ") + ")"
}
