package coverage

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/trace"
)

// A Status is where a requirement stands, in a word.
type Status string

// The statuses. Only Verified says that tests have shown anything.
const (
	// Verified: it has a case that earns coverage, and all its cases passed.
	Verified Status = "verified"
	Failed   Status = "failed"
	Error    Status = "error"
	Blocked  Status = "blocked"
	Unknown  Status = "unknown"
	NotRun   Status = "not run"
	Untested Status = "untested"
	// ByReview and ByAnalysis name a method whose evidence lies elsewhere.
	ByReview   Status = "by review"
	ByAnalysis Status = "by analysis"
	// A system requirement with no cases of its own is Refined if it has children
	// and none below it falls short, and else Open.
	Refined Status = "refined"
	Open    Status = "open"
)

// Statuses lists the statuses from the worst to the best.
var Statuses = []Status{Failed, Error, Blocked, Unknown, NotRun, Untested, Open, ByAnalysis, ByReview, Refined, Verified}

// FallsShort reports whether work remains to be done.
func (s Status) FallsShort() bool { return slices.Index(Statuses, s) <= slices.Index(Statuses, Open) }

// A Step is how far a requirement has come.
type Step string

// The steps. Prose goes from Written straight to HasCases.
const (
	Written      Step = "written"
	Modelled     Step = "modelled"
	HasCases     Step = "has cases"
	Executed     Step = "executed"
	StepVerified Step = "verified"
)

// Rank orders steps: a higher one is further on.
func (s Step) Rank() int {
	return slices.Index([]Step{Written, Modelled, HasCases, Executed, StepVerified}, s)
}

// A Requirement is the coverage of one requirement.
type Requirement struct {
	ID     string        `json:"id"`
	Level  project.Level `json:"level"`
	Unit   string        `json:"unit,omitempty"`
	Status Status        `json:"status"`
	Step   Step          `json:"step"`
	// Reason says why the status falls short.
	Reason string `json:"reason,omitempty"`
	// Counted is set for those in the denominator of Summary.Requirements.
	Counted    bool  `json:"counted"`
	Normal     Cases `json:"normal_range"`
	Robustness Cases `json:"robustness"`
}

// Cases counts a requirement's cases of one class. A passed case that earns no
// coverage is left out.
type Cases struct {
	Total    int `json:"total"`
	Executed int `json:"executed"`
	Passed   int `json:"passed"`
}

func (s *Steps) count(r *Requirement) {
	s.HasCases.count(r.ID, r.Step.Rank() >= HasCases.Rank())
	s.Executed.count(r.ID, r.Step.Rank() >= Executed.Rank())
	s.Verified.count(r.ID, r.Step == StepVerified)
}

// countClass measures the later steps against the requirements that have such
// cases: one about an error has no normal range, and most have no other.
func (s *Steps) countClass(r *Requirement, c Cases, sound bool) {
	if s.HasCases.count(r.ID, c.Total > 0); c.Total > 0 {
		s.Executed.count(r.ID, c.Executed > 0)
		s.Verified.count(r.ID, c.Passed == c.Total && sound)
	}
}

func (r *Report) measureRequirements(g *trace.Graph, units []record.Unit) {
	s := &r.Summary
	*s = Summary{
		Modelled: newFigure(), Requirements: newSteps(), Normal: newSteps(), Robustness: newSteps(),
		Levels: []Part{}, Units: []Part{}, Statuses: map[Status]int{},
	}
	for _, level := range g.Levels {
		if isSoftware(g, level) {
			s.Levels = append(s.Levels, Part{string(level), newFigure(), newSteps()})
		}
	}
	for _, u := range units {
		s.Units = append(s.Units, Part{u.Name, newFigure(), newSteps()})
	}
	unitOf, none := unitsOf(g, units), &record.Unit{}
	r.Requirements = slices.Grow(r.Requirements, len(g.Requirements))
	for _, n := range g.Requirements {
		unit, i := none, unitOf[n.Index]
		if i >= 0 {
			unit = &units[i]
		}
		item := judge(n, unit)
		r.Requirements = append(r.Requirements, item)
		if !isSoftware(g, n.Level) {
			continue
		}
		parts := []*Part{&s.Levels[slices.IndexFunc(s.Levels, func(p Part) bool { return p.Name == string(n.Level) })]}
		if i >= 0 {
			parts = append(parts, &s.Units[i])
		}
		if !n.Template.IsData() {
			s.Modelled.count(n.ID, n.Behaviour != nil)
			for _, part := range parts {
				part.Modelled.count(n.ID, n.Behaviour != nil)
			}
		}
		if item.Counted = n.Verification == project.ByTest; !item.Counted {
			continue
		}
		sound := n.Twin == nil && unit.Verdict != record.Blocked
		s.Requirements.count(item)
		s.Normal.countClass(item, item.Normal, sound)
		s.Robustness.countClass(item, item.Robustness, sound)
		for _, part := range parts {
			part.count(item)
		}
	}
	rollUp(g, r.Requirements)
	for _, item := range r.Requirements {
		s.Statuses[item.Status]++
	}
}

// unitsOf gives for each requirement the index of its unit, or -1.
func unitsOf(g *trace.Graph, units []record.Unit) []int {
	unitOf := slices.Repeat([]int{-1}, len(g.Requirements))
	for i, u := range units {
		next := 0
		for _, id := range u.Requirements {
			// A unit lists them in order of writing, which spares most look-ups.
			if next < len(unitOf) && g.Requirements[next].ID == id && g.Requirements[next].Twin == nil {
				unitOf[next], next = i, next+1
			} else if n := g.Requirement(id); n != nil {
				unitOf[n.Index], next = i, n.Index+1
			}
		}
	}
	for _, n := range g.Requirements {
		if n.Twin != nil {
			unitOf[n.Index] = unitOf[g.Requirement(n.ID).Index]
		}
	}
	return unitOf
}

// judge gives a requirement the worst verdict among its cases.
func judge(n *trace.Node, unit *record.Unit) *Requirement {
	r := &Requirement{ID: n.ID, Level: n.Level, Unit: unit.Name, Status: Verified, Step: Written}
	if n.Behaviour != nil {
		r.Step = Modelled
	}
	var worst *trace.Test
	alike := 0
	for _, t := range n.Tests {
		if t.NoCredit == "" || t.Verdict != record.Passed && t.Verdict != trace.NotRun {
			r.tally(t)
			// A verdict other than Passed is spelt as the status that it causes.
			if status := Status(t.VerdictFor(n.ID)); status == r.Status {
				alike++
			} else if t.Verdict != record.Passed && slices.Index(Statuses, status) < slices.Index(Statuses, r.Status) {
				r.Status, worst, alike = status, t, 1
			}
		}
	}
	switch total := r.Normal.Total + r.Robustness.Total; {
	case worst != nil:
		r.Reason = string(r.Status) + " in " + strconv.Itoa(alike) + " of " + strconv.Itoa(total) + " cases, first " + worst.ID + ": " + worst.Reason
	case n.Twin != nil:
		r.Status, r.Reason = Unknown, fmt.Sprintf("the requirement at %s has the same ID", n.Twin.Position)
	case n.Verification == project.ByReview:
		r.Status = ByReview
	case n.Verification == project.ByAnalysis:
		r.Status = ByAnalysis
	case total == 0 && len(n.Tests) > 0:
		r.Status, r.Reason = Untested, "none of its cases earns coverage: "+n.Tests[0].NoCredit
	case total == 0:
		r.Status, r.Reason = Untested, "it has no case"
	case unit.Verdict == record.Blocked:
		r.Status, r.Reason = Blocked, "its unit "+unit.Name+" is blocked: "+unit.Reason
	default:
		r.Step = StepVerified
	}
	return r
}

func (r *Requirement) tally(t *trace.Test) {
	class, step := &r.Normal, HasCases
	if t.Robustness {
		class = &r.Robustness
	}
	if class.Total++; t.Executed() && t.NoCredit == "" {
		class.Executed++
		step = Executed
	}
	if t.Verdict == record.Passed {
		class.Passed++
	}
	if step.Rank() > r.Step.Rank() {
		r.Step = step
	}
}

// rollUp gives the system requirements that have no cases a status from those
// below them.
func rollUp(g *trace.Graph, items []*Requirement) {
	derives := func(n *trace.Node) bool { return !isSoftware(g, n.Level) && items[n.Index].Status == Untested }
	cause := make([]*trace.Node, len(items))
	queue := make([]*trace.Node, 0, len(items))
	for _, n := range g.Requirements {
		if items[n.Index].Status.FallsShort() && (!derives(n) || len(n.Down) == 0) {
			cause[n.Index], queue = n, append(queue, n)
		}
	}
	// A system requirement is refined only by way of one that has a status of its own.
	grounded := make([]bool, len(items))
	var ground func(n *trace.Node)
	ground = func(n *trace.Node) {
		for _, parent := range n.Up {
			if derives(parent) && !grounded[parent.Index] {
				grounded[parent.Index] = true
				ground(parent)
			}
		}
	}
	for _, n := range g.Requirements {
		if !derives(n) {
			ground(n)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, parent := range queue[i].Up {
			if cause[parent.Index] == nil {
				cause[parent.Index], queue = cause[queue[i].Index], append(queue, parent)
			}
		}
	}
	for _, n := range g.Requirements {
		switch item, c := items[n.Index], cause[n.Index]; {
		case !derives(n):
		case !grounded[n.Index]:
			item.Status, item.Reason = Open, "no software requirement refines it"
		case c != nil:
			item.Status, item.Reason = Open, c.ID+" below it is not verified"
		default:
			item.Status, item.Reason = Refined, ""
		}
	}
}
