package unit

// @relation(TOR-VERDICT-13, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
)

// Results gathers the results of each unit's own cases, and gives the verdicts
// that follow from them.
type Results struct {
	// partial is set where only some of the cases are run, so that a unit can be
	// seen to fail but never to pass.
	partial bool
	tallies map[*Unit]*tally
	graph   *Graph
}

type tally struct {
	passed int
	// failed and errored name the cases.
	failed, errored []string
}

// NewResults starts with no results.
func (g *Graph) NewResults(partial bool) *Results {
	rs := &Results{partial: partial, tallies: map[*Unit]*tally{}, graph: g}
	for _, u := range g.Units {
		rs.tallies[u] = &tally{}
	}
	return rs
}

// Add counts one result of a unit.
func (rs *Results) Add(u *Unit, id string, verdict record.Verdict) {
	t := rs.tallies[u]
	switch verdict {
	case record.Passed:
		t.passed++
	case record.Failed:
		t.failed = append(t.failed, id)
	case record.Error:
		t.errored = append(t.errored, id)
	}
}

// Import counts each result of another test runner for its requirements' units.
// A pass counts only for the highest of them: a test that stands on a unit
// cannot be what shows that unit to be sound.
func (rs *Results) Import(results []*project.Result) {
	verdicts := map[project.Outcome]record.Verdict{project.Passed: record.Passed, project.Failed: record.Failed, project.Errored: record.Error}
	for _, result := range results {
		var units []*Unit
		for _, id := range result.Requirements {
			if u := rs.graph.OfRequirement(id); u != nil && !slices.Contains(units, u) {
				units = append(units, u)
			}
		}
		for _, u := range units {
			if result.Outcome != project.Passed || !slices.ContainsFunc(units, func(other *Unit) bool { return other.below[u] }) {
				rs.Add(u, result.Name, cmp.Or(verdicts[result.Outcome], record.Unknown))
			}
		}
	}
}

// own is a unit's verdict by its own cases alone, and words for it.
func (rs *Results) own(u *Unit) (record.Verdict, string) {
	some := func(ids []string) string {
		if len(ids) == 1 {
			return ids[0]
		}
		return fmt.Sprintf("%s and %d more", slices.Min(ids), len(ids)-1)
	}
	switch t := rs.tallies[u]; {
	case len(t.failed) > 0:
		return record.Failed, "failed " + some(t.failed)
	case len(t.errored) > 0:
		return record.Error, "had an error in " + some(t.errored)
	case rs.partial:
		return record.Unknown, "was not run in full"
	case t.passed == 0:
		return record.Unknown, "has no passed case"
	}
	return record.Passed, ""
}

func (rs *Results) stops(u *Unit) bool {
	t := rs.tallies[u]
	return len(t.failed) > 0 || len(t.errored) > 0 || t.passed == 0 && !rs.partial
}

// Verdict judges a unit by the results so far, which must include all those of
// the units below it. The reason for Blocked names the lowest causes.
func (rs *Results) Verdict(u *Unit) (verdict record.Verdict, reason string) {
	var causes []*Unit
	var words []string
	for _, lower := range rs.graph.Units {
		if u.below[lower] && rs.stops(lower) && !slices.ContainsFunc(causes, lower.Reaches) {
			_, why := rs.own(lower)
			causes, words = append(causes, lower), append(words, lower.Name+", which "+why)
		}
	}
	if len(causes) > 0 {
		const shown = 5
		if len(words) > shown {
			words = append(words[:shown], fmt.Sprintf("%d more units", len(words)-shown))
		}
		return record.Blocked, "unit " + u.Name + " stands on " + strings.Join(words, ", and on ")
	}
	if verdict, reason = rs.own(u); reason != "" {
		reason = "unit " + u.Name + " " + reason
	}
	return verdict, reason
}
