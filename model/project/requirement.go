package project

import (
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/spec"
)

// A Level is the kind of a requirement, which decides the objectives that bear on it.
type Level string

// The levels of requirements.
const (
	System Level = "system"
	High   Level = "high"
	Low    Level = "low"
)

// Levels lists the levels from the top down.
var Levels = []Level{System, High, Low}

// A Method is the way in which a requirement is to be verified.
type Method string

// The methods of verification.
const (
	ByTest     Method = "test"
	ByReview   Method = "review"
	ByAnalysis Method = "analysis"
)

// A Template is the controlled wording that a requirement follows.
type Template string

// The templates, and prose.
const (
	FreeText             Template = ""
	ServiceBehaviour     Template = "service behaviour"
	OperationalBehaviour Template = "operational behaviour"
	SimpleType           Template = "simple type"
	CompositeType        Template = "composite type"
	DataDefinition       Template = "data definition"
	ServiceInterface     Template = "service interface"
	DataInteraction      Template = "data interaction"
	EntityDefinition     Template = "entity definition"
)

// IsData reports whether the template defines data rather than behaviour.
func (t Template) IsData() bool {
	return t != FreeText && t != ServiceBehaviour && t != OperationalBehaviour
}

// A Requirement is one item of a requirements document.
type Requirement struct {
	ID    string `json:"id"`
	Level Level  `json:"level"`
	// TierName is set where the settings split the level into tiers.
	TierName string `json:"tier,omitempty"`
	Title    string `json:"title"`
	// Text is the wording without the attributes, with its line breaks and lists.
	Text string `json:"text"`
	// Parents are sorted, each once, and never nil.
	Parents []string `json:"parents"`
	diag.Position
	// Section holds the headings above the requirement, outermost first.
	Section      []string `json:"section,omitempty"`
	Derived      bool     `json:"derived,omitempty"`
	Rationale    string   `json:"rationale,omitempty"`
	Verification Method   `json:"verification"`
	// AlsoBy holds the further methods of a requirement that names several. It needs them all.
	AlsoBy     []Method `json:"also_by,omitempty"`
	Robustness bool     `json:"robustness,omitempty"`
	// Unit is the attribute as written. It is empty where the service decides.
	Unit     string   `json:"unit,omitempty"`
	Template Template `json:"template,omitempty"`
	// Attributes are the user's own, in order of writing.
	Attributes []Attribute `json:"attributes,omitempty"`
	// Artifact is set for an item of OpenFastTrace. Attributes hold the same as text.
	Artifact *Artifact `json:"-"`
	// Files are the relations to code that its document states.
	Files []FileRelation `json:"-"`
	// Behaviour is set for the two behaviour templates.
	Behaviour *spec.Behaviour `json:"-"`
	// Recorded are the entries of the Verification records about it, in any state.
	Recorded []*Entry `json:"-"`
}

// Methods lists all by which the requirement is to be verified, the most demanding first.
func (r *Requirement) Methods() []Method { return append([]Method{r.Verification}, r.AlsoBy...) }

// MethodNames words the methods: "test and analysis".
func (r *Requirement) MethodNames() string {
	names := string(r.Verification)
	for _, method := range r.AlsoBy {
		names += " and " + string(method)
	}
	return names
}

// An Attribute is a key and value that the user gave a requirement.
type Attribute struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}
