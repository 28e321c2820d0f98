package expr

import (
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/dossier/dossier/model/diag"
)

// A Kind is the family of a type.
type Kind string

// The kinds of type.
const (
	Enumeration Kind = "enumeration"
	Integer     Kind = "integer"
	Real        Kind = "real"
	Boolean     Kind = "boolean"
	String      Kind = "string"
	Composite   Kind = "composite"
	Array       Kind = "array"
)

// A Type is a set of values.
type Type struct {
	Name string
	Kind Kind
	// Literals are an enumeration's names, in order.
	Literals []string
	// Numbers has a number for each literal, if the enumeration states them. The
	// literals are then in the order of their numbers.
	Numbers []Value
	// Min and Max bound a number, or the length of a string in characters.
	Min, Max Value
	// Step is the resolution of a real, and 1 for an integer or a length. The
	// test values of a type are Min plus a multiple of Step, and Max.
	Step Value
	// Bits is 32 or 64 for a real that is a float. That has no Step: its test values
	// are the floats of that width.
	Bits int
	// Fields are the parts of a composite type, or the elements of an array, which are
	// named "[0]", "[1]" and so on.
	Fields      []Field
	Requirement string
	Position    diag.Position
	// Unit is the physical unit in which a number is measured, or nil.
	Unit *Unit
}

// A Field is a part of a composite type.
type Field struct {
	Name string
	Type *Type
}

// Simple reports whether the type has no parts.
func (t *Type) Simple() bool { return t.Kind != Composite && t.Kind != Array }

// Numeric reports whether the type is an integer or a real.
func (t *Type) Numeric() bool { return t.Kind == Integer || t.Kind == Real }

// OutOfRange returns the name sent for an enumeration that "is out of range",
// which is none of its literals.
func (t *Type) OutOfRange() Value {
	name := "OUT_OF_RANGE"
	for slices.Contains(t.Literals, name) {
		name += "_"
	}
	return Text(name)
}

// Contains reports whether v is a value of the type.
func (t *Type) Contains(v Value) bool {
	switch t.Kind {
	case Enumeration:
		return v.IsText() && slices.Contains(t.Literals, v.text)
	case Boolean:
		return v.IsBool()
	case String:
		return v.IsText() && t.spans(Length(v))
	case Integer:
		return v.IsInteger() && t.spans(v)
	case Real:
		return v.IsNumber() && t.spans(v)
	default:
		return false
	}
}

func (t *Type) spans(v Value) bool { return t.Min.Compare(v) <= 0 && v.Compare(t.Max) <= 0 }

// MayBeUnpassable reports whether a value lies outside the type where a program's
// own type may end too: a name that is no literal, a string that is too long, or
// an integer just past what some number of bits can hold.
func (t *Type) MayBeUnpassable(v Value) bool {
	switch {
	case t.Contains(v):
		return false
	case t.Kind == Enumeration:
		return true
	case t.Kind == String:
		return Length(v).Compare(t.Max) > 0
	case t.Kind != Integer || !v.IsNumber():
		return false
	}
	n := v.Rat().Num()
	if n.Sign() < 0 {
		n.Not(n) // -1 becomes 0, and -129 becomes 128
	} else if v.Compare(t.Min) < 0 {
		return false
	}
	return n.Sign() == 0 || int(n.TrailingZeroBits()) == n.BitLen()-1
}

// Below returns the greatest multiple of the step, counted from Min, that is
// less than the number v. It may lie outside the type.
func (t *Type) Below(v Value) Value {
	if t.Bits > 0 {
		return t.nextFloat(v, -1)
	}
	floor := t.floor(v)
	if floor == v {
		return v.Sub(t.Step)
	}
	return floor
}

// Above returns the least multiple of the step, counted from Min, that is
// greater than the number v. It may lie outside the type.
func (t *Type) Above(v Value) Value {
	if t.Bits > 0 {
		return t.nextFloat(v, 1)
	}
	return t.floor(v).Add(t.Step)
}

func (t *Type) floor(v Value) Value {
	if t.Kind != Real && v.small() {
		return v
	}
	steps := new(big.Rat).Quo(v.Sub(t.Min).Rat(), t.Step.Rat())
	steps.SetInt(new(big.Int).Div(steps.Num(), steps.Denom()))
	return t.Min.Add(Number(steps.Mul(steps, t.Step.Rat())))
}

// Accepts reports whether an actual result agrees with the expected one. Reals
// agree within half their resolution, and floats if they round to the same. All
// else must be equal.
func (t *Type) Accepts(expected, actual Value) bool {
	if t.Bits > 0 && expected.IsFloat() && actual.IsFloat() {
		return t.Nearest(expected).Compare(t.Nearest(actual)) == 0
	}
	if expected == actual || t.Kind != Real || !expected.IsNumber() || !actual.IsNumber() {
		return expected == actual && actual.Known()
	}
	gap := expected.Sub(actual).Rat()
	return gap.Abs(gap.Add(gap, gap)).Cmp(t.Step.Rat()) <= 0
}

// Length returns the number of characters of a string.
func Length(v Value) Value { return Float(float64(utf8.RuneCountInString(v.text))) }
