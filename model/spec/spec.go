// Package spec holds what templated requirements mean: types, variables,
// services, conditions and actions, with every name resolved.
//
// Start at a project's Specification. Condition.Holds says whether a condition is met, and
// Action.Result what is then due. The case generator, the oracle, the monitors and
// coverage all call these two, so they cannot disagree.
package spec

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// A Specification is the meaning of all the templated requirements of a
// project. Every list is in order of writing.
type Specification struct {
	Types []*expr.Type
	// Parameters are those of the data definitions, and then what the stubs return and write.
	Parameters []*Parameter
	Services   []*Service
	// Stubs stand in for the functions that the software calls and does not define.
	// The directions of their parameters are as the stub sees them.
	Stubs       []*Service
	Behaviours  []*Behaviour
	Constraints []*Constraint
	// Temporal holds the operational requirements that only a run over time can judge. They
	// are not among the Behaviours.
	Temporal []*Behaviour
	Entities []*Entity
}

// Driving finds, for each variable that operational requirements set, those that do.
func (s *Specification) Driving() map[*Variable][]*Behaviour {
	driving := map[*Variable][]*Behaviour{}
	for _, b := range s.Behaviours {
		for _, a := range b.Actions {
			if b.Service == nil && a.Target != nil {
				driving[a.Target] = append(driving[a.Target], b)
			}
		}
	}
	return driving
}

// A Parameter is a named datum of a service or of the target's state.
type Parameter struct {
	// Name is the key on the wire: "P", or "ENTITY.P" for "P of ENTITY".
	Name string
	Type *expr.Type
	// In and Out give the direction of a service's parameter. State has neither.
	In, Out bool
	// Nullable is set by "which may be NULL". The parameter stands for what a pointer points to.
	Nullable bool
	// Pointer is then true where the pointer is NULL. It is none of the Variables.
	Pointer *Variable
	// Stub is set for the state "F.A", which the stub of F returns or writes as its output A.
	Stub *Service
	// Variables holds one variable for a simple type, and one for each simple
	// field or element, at any depth, of any other.
	Variables     []*Variable
	Configuration bool
	Denotes       string
	Requirement   string
	// Flow is set by "It is an input." or "It is an output."
	Flow Flow
	// Inferred is set where no data definition gives the type. Requirement is then the
	// FRETish sentence that first uses the name.
	Inferred bool
}

// A Service is an operation that the target offers, or a stub that it calls.
type Service struct {
	Name       string
	Parameters []*Parameter
	// AnyOverlap is set by "Overlap: any": where several requirements apply,
	// the response of any one of them is right.
	AnyOverlap  bool
	Requirement string
	Position    diag.Position
}

// A Behaviour is a functional requirement: when its conditions all hold, its
// actions are due.
type Behaviour struct {
	Requirement string
	// Service is nil for an operational requirement.
	Service *Service
	// Conditions must all hold. An alternative is one entry with members.
	Conditions []*Condition
	Actions    []*Action
	Position   diag.Position
	// Pattern is the whole meaning of a FRETish sentence. Conditions then only number the atoms
	// that say when it applies, and the one action, which has no Target, only words its response.
	Pattern *Pattern
	// Cycle is the project's step, or 0 if it states none.
	Cycle time.Duration
}

// Numbered lists the conditions that have an ID, in order: the members of an
// alternative stand in its place.
func (b *Behaviour) Numbered() []*Condition { return numbered(b.Conditions) }

// Variables lists what the conditions read, and then what each action sets and reads.
// One may come more than once.
func (b *Behaviour) Variables() []*Variable {
	if b.Pattern != nil {
		return VariablesOf(b.Pattern.Formulas()...)
	}
	var all []*Variable
	for _, c := range b.Conditions {
		all = append(all, c.Variables()...)
	}
	for _, a := range b.Actions {
		if a.Target != nil {
			all = append(append(all, a.Target), a.Operands()...)
		}
		for _, c := range a.Until() {
			all = append(all, c.Variables()...)
		}
	}
	return all
}

// Demand names the action at an index, alike for every kind of case that checks it.
func (b *Behaviour) Demand(index int) string {
	a := b.Actions[index]
	name := fmt.Sprintf("action %d (%s)", cmp.Or(a.Number, index+1), a.Text)
	isSibling := func(other *Action) bool { return other != a && other.Number == a.Number }
	if a.Number > 0 && a.Target != nil && slices.ContainsFunc(b.Actions, isSibling) {
		name += " for " + a.Target.Name
	}
	return name
}

// Applies reports whether every condition holds.
func (b *Behaviour) Applies(values Lookup) bool { return allHold(b.Conditions, values) }

// A Constraint is a data interaction: where If holds, so does Then.
type Constraint struct {
	Requirement string
	// Service is set where the constraint speaks of that service's inputs. It
	// then stands in for the general reading of the same requirement.
	Service  *Service
	If, Then []*Condition
	Position diag.Position
}

// Holds reports whether the values keep to the constraint.
func (c *Constraint) Holds(values Lookup) bool {
	return !allHold(c.If, values) || allHold(c.Then, values)
}

// Numbered lists the conditions of both sides, without their alternatives.
func (c *Constraint) Numbered() []*Condition {
	return append(numbered(c.If), numbered(c.Then)...)
}
