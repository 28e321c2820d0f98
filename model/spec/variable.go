package spec

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
)

// A Role says what a variable stands for, and so how a case establishes it.
type Role uint8

// The roles of a variable.
const (
	// Data is a parameter of a simple type, or a simple field or element of another.
	Data Role = iota
	// Event is true when the phrase after "When" happens.
	Event
	// Object is true when "OBJECT is STATE".
	Object
	// Collection tells of how many members a state holds: None, Some or All.
	Collection
)

// The values of a Collection variable. Some means at least one, and not all.
var (
	None = expr.Text("none")
	Some = expr.Text("some")
	All  = expr.Text("all")
)

// A Variable is something that a condition can ask about. There is one
// Variable for each such thing, so pointers can be compared.
type Variable struct {
	Role Role
	// Name is unique within a model: "LENGTH", "STATUS.LENGTH", "ENTITY.P", an
	// event's phrase, "the buffer is full" or "any process is waiting".
	Name string
	// Type is a boolean for an event or an object, and an enumeration of none,
	// some and all for a collection.
	Type *expr.Type

	// Parameter is what a Data variable is, or is a part of. Fields is the way
	// from there through nested objects and arrays on the wire: "STATUS", "[2]".
	Parameter *Parameter
	Fields    []string
	// PreviousOf is P for "previous(P)". Such a variable has the value that P had
	// one cycle before. It has no place on the wire.
	PreviousOf *Variable
	// PointerTo is P for the boolean that says whether P is NULL.
	PointerTo *Parameter
	// OfCalls is set for the target of an action on the calls of stubs.
	OfCalls *CallResult
	// Default is the value after a reset, and Fixed that of a constant. Either
	// may be unknown.
	Default, Fixed expr.Value
	// Expected, if not empty, narrows the type to these values.
	Expected []expr.Value

	// Subject, Verb and State are the words of an Object ("the buffer", "is",
	// "full") or of a Collection ("process", "is", "waiting").
	Subject, Verb, State string
	// Exclusive is set for an Object that is a declared state of an entity.
	Exclusive *StateSet
	// Entering is set for an Event such as "the door becomes open". It says that the state then holds.
	Entering *Constraint
}

// IsInput reports whether the variable travels in a service call.
func (v *Variable) IsInput() bool { return v.Parameter != nil && v.Parameter.In }

// IsOutput reports whether the variable comes back from a service call.
func (v *Variable) IsOutput() bool { return v.Parameter != nil && v.Parameter.Out }

// Allows reports whether the value lies in the variable's normal range.
func (v *Variable) Allows(value expr.Value) bool {
	switch {
	case v.Fixed.Known():
		return value == v.Fixed
	case len(v.Expected) > 0:
		return slices.Contains(v.Expected, value)
	}
	return v.Type.Contains(value)
}

// Phrase words a value of an Event, an Object or a Collection as a script
// binds it: "the buffer is not full", "some process is waiting".
func (v *Variable) Phrase(value expr.Value) string {
	switch {
	case v.Role == Collection:
		quantifier := map[expr.Value]string{None: "no", Some: "some", All: "every"}[value]
		return quantifier + " " + v.Subject + " " + v.Verb + " " + v.State
	case v.Role == Object && value == expr.Bool(false):
		return v.Subject + " " + v.Verb + " not " + v.State
	}
	return v.Name
}

// Show words a value for a table: "full" or "not full" for an object, a string
// in quotation marks, and any other value as it is.
func (v *Variable) Show(value expr.Value) string {
	switch {
	case v.Role == Object && value == expr.Bool(true):
		return v.State
	case v.Role == Object:
		return "not " + v.State
	case v.PointerTo != nil && value == expr.Bool(true):
		return "NULL"
	case v.PointerTo != nil:
		return "not NULL"
	case v.Type.Kind == expr.String && value.IsText():
		return `"` + value.String() + `"`
	}
	return value.String()
}

// PhraseKey reduces a phrase to what matters in matching it with a binding:
// letter case, spacing, a leading article and a closing full stop do not.
func PhraseKey(phrase string) string {
	words := strings.Fields(strings.ToLower(strings.TrimRight(phrase, ". \t\n")))
	if len(words) > 1 && slices.Contains([]string{"the", "a", "an"}, words[0]) {
		words = words[1:]
	}
	return strings.Join(words, " ")
}

// A Lookup gives the value of a variable, or the zero Value if it has none.
type Lookup func(*Variable) expr.Value

// With returns a Lookup that differs in one variable.
func (values Lookup) With(changed *Variable, value expr.Value) Lookup {
	return func(v *Variable) expr.Value {
		if v == changed {
			return value
		}
		return values(v)
	}
}

// An Assignment gives values to variables.
type Assignment map[*Variable]expr.Value

// Lookup returns the variable's value. As a method value it is a Lookup.
func (a Assignment) Lookup(v *Variable) expr.Value { return a[v] }
