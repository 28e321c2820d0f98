package coverage

// @relation(TOR-COV-1, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// A Status is where a requirement stands, in a word.
type Status string

// The statuses. Only Verified says that anything has been shown.
const (
	// Verified: all its cases passed, and each of its methods has passing evidence. For
	// test that is a person's record, or cases that wrong software would have failed
	// and that show each of its demands.
	Verified Status = "verified"
	Failed   Status = "failed"
	Error    Status = "error"
	Blocked  Status = "blocked"
	Unknown  Status = "unknown"
	NotRun   Status = "not run"
	Untested Status = "untested"
	// ByReview and ByAnalysis name a method of which no record is in force.
	ByReview   Status = "by review"
	ByAnalysis Status = "by analysis"
	// A system requirement with no cases of its own is Refined if it has children
	// and none below it falls short, and else Open.
	Refined Status = "refined"
	Open    Status = "open"
)

// Statuses lists the statuses from the worst to the best.
var Statuses = []Status{
	Failed, Error, Blocked, Unknown, NotRun, Untested, Open, ByAnalysis, ByReview, Refined, Verified,
}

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

func (r *Report) measureRequirements(g *trace.Graph, units []record.Unit) {
	levels, unitOf, none := softwareLevels(g), unitsOf(g, units), &record.Unit{}
	all := make([]judgement, len(g.Requirements))
	r.Requirements = slices.Grow(r.Requirements, len(all))[:len(all)]
	together.EachShort(len(all), func(i int) {
		n, unit := g.Requirements[i], none
		if unitOf[i] >= 0 {
			unit = &units[unitOf[i]]
		}
		item, sound := judge(n, unit)
		item.Counted = isSoftware(g, n.Level) && n.Verification == project.ByTest
		r.Requirements[i] = item
		all[i] = judgement{
			id:         n.ID,
			level:      slices.Index(levels, string(n.Level)),
			unit:       unitOf[i],
			isData:     n.Template.IsData(),
			modelled:   n.Behaviour != nil,
			counted:    item.Counted,
			all:        progressOf(item.Step),
			normal:     item.Normal.progress(sound),
			robustness: item.Robustness.progress(sound),
		}
	})
	// Rolling up changes only statuses and their reasons, which no figure reads.
	var counting together.Group
	counting.Go(func() { r.Summary.countRequirements(all, levels, units) })
	rollUp(g, r.Requirements)
	r.Summary.Statuses = map[Status]int{}
	for _, item := range r.Requirements {
		r.Summary.Statuses[item.Status]++
	}
	counting.Wait()
}

// unitsOf gives for each requirement the index of its unit, or -1.
func unitsOf(g *trace.Graph, units []record.Unit) []int {
	unitOf := slices.Repeat([]int{-1}, len(g.Requirements))
	for i, u := range units {
		next := 0
		for _, id := range u.Requirements {
			// A unit lists them mostly in order of writing, which spares most look-ups.
			if next < len(unitOf) && g.Requirements[next].ID == id && g.Requirements[next].Twin == nil {
				unitOf[next] = i
				next++
			} else if n := g.Requirement(id); n != nil {
				unitOf[n.Index] = i
				next = n.Index + 1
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
