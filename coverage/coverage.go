// Package coverage says how far testing has taken each requirement, condition
// and combination of inputs.
//
// Call Measure. Only a passed case earns coverage, and nothing leaves a
// denominator: what could not be shown is listed with its reason. The JSON form
// of a Report is stored in packages, so keys are added and never changed.
package coverage

// @relation(TOR-COV-1, scope=file)

import (
	"fmt"
	"slices"
	"sync"

	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// A Report is the coverage of one state of a project.
type Report struct {
	Summary Summary `json:"summary"`
	// Requirements has an entry for each of Graph.Requirements, in that order.
	Requirements []*Requirement `json:"requirements"`
	Conditions   []*Condition   `json:"conditions"`
	Inputs       []*Region      `json:"inputs"`
	// Code has an entry for each tool that measured structural coverage.
	Code []*Code `json:"code"`
	// Coupling is nil for a project with no C sources, and until it is asked for.
	Coupling *Coupling `json:"coupling,omitempty"`

	// byID is indexed on first use, since many commands never ask.
	byID func() map[string]*Requirement
}

// A Summary holds the figures for the whole project.
type Summary struct {
	// Modelled is the paper's RC: the software requirements on behaviour that
	// are in an input space model.
	Modelled Figure `json:"modelled"`
	// Requirements counts the software requirements that are to be verified by
	// test. Normal and Robustness count the same with one class of cases only.
	Requirements Steps `json:"requirements"`
	Normal       Steps `json:"normal_range"`
	Robustness   Steps `json:"robustness"`
	// Levels and Units break Requirements down.
	Levels []Part `json:"levels"`
	Units  []Part `json:"units"`
	// Statuses counts all requirements, of every level and method.
	Statuses map[Status]int `json:"statuses"`

	// ConditionsModelled is the paper's CC.
	ConditionsModelled Figure `json:"conditions_modelled"`
	ConditionsSeen     Figure `json:"conditions_seen"`
	ConditionsShown    Figure `json:"conditions_shown"`
	// Inputs counts combinations. It lists as missing the requirements in whose
	// region some were not executed.
	Inputs Figure `json:"inputs"`

	// Records is nil for a project that has none, and requires no review.
	Records *Records `json:"records,omitempty"`

	// StandIn is set where dossier's own cases did not run on the executable.
	StandIn trace.StandIn `json:"stand_in,omitempty"`
}

// Steps are the figures by which requirements climb to verified.
type Steps struct {
	HasCases Figure `json:"has_cases"`
	Executed Figure `json:"executed"`
	Verified Figure `json:"verified"`
}

// A Part is the steps of one level or unit.
type Part struct {
	Name     string `json:"name"`
	Modelled Figure `json:"modelled"`
	Steps
}

// A Figure is a numerator, a denominator and the items that make the difference.
type Figure struct {
	Covered int      `json:"covered"`
	Total   int      `json:"total"`
	Missing []string `json:"missing"`
}

func newFigure() Figure { return Figure{Missing: []string{}} }

func (f *Figure) count(id string, covered bool) {
	f.Total++
	if covered {
		f.Covered++
		return
	}
	if n := len(f.Missing); n == cap(f.Missing) {
		// append lengthens a long list by only a quarter, and so copies it far more often.
		f.Missing = slices.Grow(f.Missing, n+1)
	}
	f.Missing = append(f.Missing, id)
}

// Percent rounds down, so that only a complete figure reads 100%. With nothing
// to count it is "n/a".
//
// @implements TOR-COV-3
func (f Figure) Percent() string {
	if f.Total == 0 {
		return "n/a"
	}
	tenths := f.Covered * 1000 / f.Total
	if tenths%10 == 0 {
		return fmt.Sprintf("%d%%", tenths/10)
	}
	return fmt.Sprintf("%d.%d%%", tenths/10, tenths%10)
}

func (f Figure) String() string { return fmt.Sprintf("%d of %d (%s)", f.Covered, f.Total, f.Percent()) }

// Requirement returns the coverage of the first requirement with an ID, or nil.
func (r *Report) Requirement(id string) *Requirement {
	if r.byID == nil { // it was read from a package
		r.byID = sync.OnceValue(r.index)
	}
	return r.byID()[id]
}

// FirstUnknown names a requirement of a unit whose status is unknown, if there is
// one. A unit can pass although its cases leave a demand unshown.
func (r *Report) FirstUnknown(u *record.Unit) string {
	for _, id := range u.Requirements {
		if item := r.Requirement(id); item != nil && item.Status == Unknown {
			return id
		}
	}
	return ""
}

func (r *Report) index() map[string]*Requirement {
	byID := make(map[string]*Requirement, len(r.Requirements))
	for _, item := range slices.Backward(r.Requirements) {
		byID[item.ID] = item
	}
	return byID
}

// Measure computes the coverage of a graph. The units carry their verdicts if
// the cases have run.
func Measure(g *trace.Graph, design *ism.Design, units []record.Unit) *Report {
	r := &Report{Conditions: []*Condition{}, Inputs: []*Region{}, Code: []*Code{}}
	r.byID = sync.OnceValue(r.index)
	r.measureRequirements(g, units)
	r.Summary.StandIn = g.StandIn
	records := map[string]*record.Record{}
	for _, t := range g.Tests {
		if t.Record != nil {
			records[t.ID] = t.Record
		}
	}
	r.measureConditions(g, design, records)
	r.measureInputs(design, records)
	return r
}

// isSoftware reports whether a level is one that tests are to verify: high and
// low, or the system level where there is no other.
func isSoftware(g *trace.Graph, level project.Level) bool {
	return level != project.System || len(g.Levels) == 1
}
