package spec

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// An Entity is a thing of the domain that data requirements declare, such as "door".
type Entity struct {
	// Name has no article.
	Name string
	// Attributes are the parameters "P of the ENTITY".
	Attributes []*Parameter
	// States are independent sets: the entity is in one state of each.
	States []*StateSet
	// Requirement is the first that declares it.
	Requirement string
	Position    diag.Position
}

// A StateSet holds Object variables of which exactly one is true at any time. Constraints
// of the same requirement say so to all that keeps to data interactions.
type StateSet struct {
	Entity      *Entity
	States      []*Variable
	Requirement string
	Position    diag.Position
}

// Entity finds the entity that some words name, or gives nil. They match as a phrase does.
func (s *Specification) Entity(name string) *Entity {
	key := PhraseKey(name)
	for _, e := range s.Entities {
		if strings.EqualFold(e.Name, key) {
			return e
		}
	}
	return nil
}

// HasUnits reports whether some type is measured in a physical unit.
func (s *Specification) HasUnits() bool {
	return slices.ContainsFunc(s.Types, func(t *expr.Type) bool { return t.Unit != nil })
}

// State finds the variable of a state by its words, or gives nil.
func (e *Entity) State(name string) *Variable {
	for _, set := range e.States {
		for _, v := range set.States {
			if strings.EqualFold(v.State, name) {
				return v
			}
		}
	}
	return nil
}

// Current gives the state that is true for some values, or nil.
func (set *StateSet) Current(values Lookup) *Variable {
	for _, v := range set.States {
		if values(v) == expr.Bool(true) {
			return v
		}
	}
	return nil
}

// String words the set: "the door is exactly one of open, ajar, closed".
func (set *StateSet) String() string {
	first := set.States[0]
	return first.Subject + " " + first.Verb + " exactly one of " + set.joined(", ")
}

// Label names the set in a case: "door", or "door (locked/unlocked)" where the entity has several.
func (set *StateSet) Label() string {
	if len(set.Entity.States) == 1 {
		return set.Entity.Name
	}
	return set.Entity.Name + " (" + set.joined("/") + ")"
}

func (set *StateSet) joined(separator string) string {
	names := make([]string, len(set.States))
	for i, v := range set.States {
		names[i] = v.State
	}
	return strings.Join(names, separator)
}

// Opposite gives the other state where the variable is one of just two, and else nil.
func (v *Variable) Opposite() *Variable {
	if v.Exclusive == nil || len(v.Exclusive.States) != 2 {
		return nil
	}
	return v.Exclusive.States[1-slices.Index(v.Exclusive.States, v)]
}

// Enters gives the declared state to which an event takes its entity, or nil.
func (v *Variable) Enters() *Variable {
	if v.Entering == nil {
		return nil
	}
	return v.Entering.Then[0].Subject
}

// A StateDemand is what "the door shall [not] be open" asks of a declared state. The zero one asks nothing.
type StateDemand struct {
	State *Variable
	// Denied is set by "not".
	Denied bool
}

// String words the demand: "the door is not open".
func (d StateDemand) String() string {
	if d.State == nil {
		return ""
	}
	return d.State.Phrase(expr.Bool(!d.Denied))
}

// Excludes reports whether no state meets both demands.
func (d StateDemand) Excludes(other StateDemand) bool {
	if d.State == nil || other.State == nil || d.State.Exclusive != other.State.Exclusive {
		return false
	}
	meetsBoth := func(v *Variable) bool { return (v == d.State) != d.Denied && (v == other.State) != other.Denied }
	return !slices.ContainsFunc(d.State.Exclusive.States, meetsBoth)
}
