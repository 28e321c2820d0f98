// Package ism derives input space models from templated requirements, checks
// the requirements against each other, and designs test cases.
//
// Call Models for the models alone, and Derive for the cases too. Both are
// deterministic and run nothing.
package ism

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// An Abstraction says what a parameter of a model stands for.
type Abstraction string

// The abstractions of a parameter.
const (
	DataInput Abstraction = "data input"
	Event     Abstraction = "event"
	Object    Abstraction = "object"
)

// A ValueLevel says how concrete a test value is.
type ValueLevel string

// The levels of a test value.
const (
	Concrete       ValueLevel = "value"
	Partition      ValueLevel = "partition"
	Characteristic ValueLevel = "characteristic"
)

// A Model is the input space of one service, or of the operational
// requirements of one section.
type Model struct {
	Name string `json:"name"`
	// Section holds the headings above the model's first requirement.
	Section      []string     `json:"section"`
	Requirements []string     `json:"requirements"`
	Constraints  []string     `json:"constraints"`
	Parameters   []*Parameter `json:"parameters"`

	// Service is nil for operational requirements.
	Service    *spec.Service     `json:"-"`
	Behaviours []*spec.Behaviour `json:"-"`
	// Unspecified is the witness of "unspecified-input", once Derive has found one: a value for
	// each variable that the conditions read.
	Unspecified spec.Assignment `json:"-"`

	// stubbed holds what the project's stubs return and write.
	stubbed     []*spec.Parameter
	constraints []*spec.Constraint
	written     map[*spec.Behaviour]*project.Requirement
	byVariable  map[*spec.Variable]*Parameter
	space       *space
	// section is set for a model that is designed in parts, and whole for each of those.
	section *section
	whole   *Model
}

// A Parameter is one dimension of a model.
type Parameter struct {
	Name        string      `json:"name"`
	Abstraction Abstraction `json:"abstraction"`
	// DataType is the name of a data input's type, and Kind its family.
	DataType string    `json:"data_type"`
	Kind     expr.Kind `json:"kind,omitempty"`
	// Unit is the physical unit of its values, if its type has one.
	Unit         string   `json:"physical_unit,omitempty"`
	Requirements []string `json:"requirements"`
	Conditions   []string `json:"conditions"`
	Rules        []string `json:"rules"`
	// Values are those of the mapping rules. Added are those that cases try too,
	// whatever the conditions say, such as the ends of the type.
	Values []TestValue `json:"values"`
	Added  []TestValue `json:"added_values,omitempty"`

	Variable *spec.Variable `json:"-"`

	tried []TestValue
	index map[expr.Value]int
}

// TypeText words the type for a table: "SPEED_TYPE", or "SPEED_TYPE in kt".
func (p *Parameter) TypeText() string {
	if p.Unit == "" {
		return p.DataType
	}
	return p.DataType + " in " + p.Unit
}

// Tried lists Values and Added together, in order.
func (p *Parameter) Tried() []TestValue {
	if p.tried == nil { // it was read from a package
		return slices.Concat(p.Values, p.Added)
	}
	return p.tried
}

// A TestValue is a value that cases give to a parameter.
type TestValue struct {
	Text  string     `json:"value"`
	Level ValueLevel `json:"level"`
	// Satisfies lists the conditions that hold for the value. Where a condition
	// compares two parameters, it holds for some test value of the other.
	Satisfies []string `json:"satisfies"`
	// Origins says which rule gave the value for which condition.
	Origins []Origin `json:"origins"`
	// Invalid marks a value outside the parameter's type.
	Invalid bool `json:"invalid,omitempty"`

	Value expr.Value `json:"-"`

	added bool
}

// An Origin is a mapping rule applied to a condition. Where the value comes
// from a type or a data interaction, Source is that requirement's ID.
type Origin struct {
	Rule   string `json:"rule"`
	Source string `json:"source"`
}

// A Design is a project's models with the cases derived from them.
type Design struct {
	Models []*Model
	// Cases are in order of model, then of ID.
	Cases []*Case
	// Effects has an entry for each condition of a requirement that is not left
	// to monitors.
	Effects []Effect
	// Regions has an entry for each requirement that has cases.
	Regions []Region
	// Notices holds the conflicts, unspecified inputs, unreachable requirements
	// and results that leave their type, each with its witness.
	Notices []project.Notice
	// Keeping holds the actions that demand only the value which is there already,
	// such as "Leave P unchanged". For these, doing nothing is right.
	Keeping map[*spec.Action]bool
}

// A Case gives a value to every parameter of its model, which may be a part of one: see Model.Whole.
type Case struct {
	// ID depends on the model's name and the values alone, and in a part on its requirement.
	ID     string
	Model  *Model
	Values spec.Assignment
	// Start has values for state that is no parameter of the model, but that the
	// actions read or set. Without it, that state is as the set-up leaves it.
	Start spec.Assignment
	// Before has the values that some parameters have until the trigger, so that the
	// comparisons after "When" become true. Where the case gives previous(P) a value, P has
	// that here, and previous(P) may have the one of the cycle before that.
	Before spec.Assignment
	// left is the state from which its event enters another, unless that is the first other one.
	left *spec.Variable
	// Applies holds the requirements whose conditions hold, and whose trigger the case
	// brings about: at least one.
	Applies    []*spec.Behaviour
	Purpose    string
	Robustness bool
	// Overlap is set where several requirements of an "Overlap: any" service
	// apply. The response of any one is right, and the case earns no coverage.
	Overlap bool

	// row is nil for a case that was not drawn from the model's space.
	row []int
}

// Planned gives the value that a variable is to have before the stimulus, or the
// zero Value if the case leaves that open.
func (c *Case) Planned(v *spec.Variable) expr.Value { return cmp.Or(c.Values[v], c.Start[v], v.Fixed) }

// An Effect is the plan for showing that a condition matters by itself.
type Effect struct {
	Requirement string `json:"requirement"`
	Condition   string `json:"condition"`
	// True and False name two cases that differ in this condition and in no
	// other of its requirement, and that have different expected results.
	True  string `json:"true,omitempty"`
	False string `json:"false,omitempty"`
	// Impossible says why there is no such pair.
	Impossible string `json:"impossible,omitempty"`
}

// A Region is the part of a model's input space where one requirement applies.
// Its cases hold every valid combination of Strength test values in it.
type Region struct {
	Requirement string
	Strength    int
	Cases       []*Case
}
