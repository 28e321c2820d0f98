package coverage

// @relation(TOR-DIFF-5, scope=file)

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// A Withdrawal is a shortfall that left the evidence without being mended. Nothing
// that follows from it is a gain.
type Withdrawal struct {
	// Subject is a requirement's ID, a test that verifies none, or a function.
	Subject string `json:"subject"`
	What    string `json:"what"`
	// Lost makes it a regression: a failure, or a gap in the code's coverage, is hidden.
	Lost bool `json:"lost"`

	// measure is set for a function.
	measure project.Measure
}

// A Result is as much of a test as a comparison needs.
type Result struct {
	ID        string
	Kind      record.Kind
	Procedure string
	// Standing is its verdict, or trace.SetAside.
	Standing     record.Verdict
	Requirements []string
	// Parameter is what it was run with, where its ID does not tell.
	Parameter string
}

func (r *Result) failing() bool { return r.Standing == record.Failed || r.Standing == record.Error }
func (r *Result) judged() bool  { return r.failing() || r.Standing == record.Passed }
func (r *Result) own() bool     { return r.Kind != trace.Imported && r.Kind != trace.TestFunction }

// A suite is the tests of one release.
type suite struct {
	byID map[string]*Result
	// byRequirement has those that verify nothing under "".
	byRequirement map[string][]*Result
}

func newSuite(results []Result) suite {
	s := suite{make(map[string]*Result, len(results)), map[string][]*Result{}}
	for i := range results {
		r := &results[i]
		s.byID[r.ID] = r
		for _, id := range r.Requirements {
			s.byRequirement[id] = append(s.byRequirement[id], r)
		}
		if len(r.Requirements) == 0 {
			s.byRequirement[""] = append(s.byRequirement[""], r)
		}
	}
	return s
}

// A comparison finds the withdrawals between two releases.
type comparison struct {
	before, after *Release
	was, is       suite
	// weakened holds the requirements whose inputs are now combined at a lower strength.
	weakened map[string]bool
	// toStandIn is set if the cases ran on the executable, and no longer do.
	toStandIn bool
	// sameCode is set if no source has changed, and instances gives the newer IDs by parameter.
	sameCode  bool
	instances map[instance]string
}

func findWithdrawals(before, after *Release) []Withdrawal {
	c := comparison{
		before: before, after: after, was: newSuite(before.Results), is: newSuite(after.Results),
		weakened:  weakened(before.Coverage.Inputs, after.Coverage.Inputs),
		toStandIn: before.Coverage.Summary.StandIn == "" && after.Coverage.Summary.StandIn != "",
		sameCode:  sameCode(before, after),
	}
	c.instances = c.indexInstances()
	all := []Withdrawal{}
	for _, old := range before.Coverage.Requirements {
		if before.Coverage.Requirement(old.ID) == old {
			all = append(all, c.ofRequirement(old)...)
		}
	}
	all = slices.Concat(all, c.ofUntraced(), c.ofCode())
	slices.SortStableFunc(all, func(a, b Withdrawal) int { return cmp.Compare(a.Subject, b.Subject) })
	return append([]Withdrawal{}, all...)
}

func weakened(before, after []*Region) map[string]bool {
	strengths, weaker := map[string]int{}, map[string]bool{}
	for _, region := range before {
		strengths[region.Requirement] = region.Strength
	}
	for _, region := range after {
		weaker[region.Requirement] = region.Strength < strengths[region.Requirement]
	}
	return weaker
}

// ofRequirement gives at most one withdrawal, the worst.
func (c *comparison) ofRequirement(old *Requirement) []Withdrawal {
	if old.Status == Verified {
		return nil
	}
	now := c.after.Coverage.Requirement(old.ID)
	failed := old.Status == Failed || old.Status == Error
	if now == nil {
		return c.ofRemoved(old, failed)
	}
	what, lost := c.ofTests(old.ID, failed)
	if !failed && now.Status == old.Status {
		what = "" // nothing came of it
	}
	if what == "" && old.Counted && !now.Counted {
		what = fmt.Sprintf("it was %s, and is no longer to be verified by test", old.Status)
	}
	if what == "" && now.Step.Rank() > old.Step.Rank() {
		what = c.gainByLoss(old.ID)
	}
	if what == "" {
		return nil
	}
	return []Withdrawal{{Subject: old.ID, What: what, Lost: lost}}
}

// ofRemoved lets a failure follow its requirement to a new ID.
func (c *comparison) ofRemoved(old *Requirement, failed bool) []Withdrawal {
	nothingRan := old.Status == NotRun && c.before.Coverage.Summary.Requirements.Executed.Covered == 0
	if !old.Counted && !failed || nothingRan {
		return nil
	}
	hidden := slices.ContainsFunc(c.was.byRequirement[old.ID], func(r *Result) bool {
		now := c.successor(r, c.is.byID)
		return r.failing() && (now == nil || !now.judged())
	})
	what := fmt.Sprintf("it was %s, and is removed", old.Status)
	return []Withdrawal{{Subject: old.ID, What: what, Lost: failed && hidden}}
}

// ofTests looks for a test that held a requirement back and has left it. A failure
// that goes on under another name is no loss.
func (c *comparison) ofTests(id string, failed bool) (what string, lost bool) {
	old, now := c.linked(c.was.byRequirement[id]), c.linked(c.is.byRequirement[id])
	var failures, others []string
	for _, r := range old.all {
		fate, suspect := c.fate(id, r, old, now)
		switch {
		case fate == "":
		case failed && r.failing() && suspect:
			failures = append(failures, fmt.Sprintf("the test %s, which did not pass, %s", r.ID, fate))
		default:
			others = append(others, fmt.Sprintf("the test %s, which was %s, %s", r.ID, r.Standing, fate))
		}
	}
	all := slices.Concat(failures, others)
	if len(all) == 0 {
		return "", false
	}
	if len(all) > 1 {
		all[0] += fmt.Sprintf("; likewise %d more", len(all)-1)
	}
	renamed := 0
	for _, r := range now.all {
		if r.failing() && (old.byID[r.ID] == nil || c.hasOtherParameter(old.byID[r.ID])) {
			renamed++
		}
	}
	return all[0], len(failures) > renamed
}

// linked indexes the tests of one requirement.
type linked struct {
	all  []*Result
	byID map[string]*Result
	// tests and judged count by procedure those that there are, and those with a verdict.
	tests, judged map[string]int
	// Of all, generated are derived by dossier, failing do not pass, and mended pass
	// where they failed in the older release.
	generated, failing, mended int
}

func (c *comparison) linked(results []*Result) linked {
	l := linked{all: results, byID: map[string]*Result{}, tests: map[string]int{}, judged: map[string]int{}}
	for _, r := range results {
		l.byID[r.ID] = r
		l.tests[r.Procedure]++
		if r.judged() {
			l.judged[r.Procedure]++
		}
		if r.Kind == record.Generated {
			l.generated++
		}
		if r.failing() {
			l.failing++
		}
		if old := c.was.byID[r.ID]; old != nil && old.failing() && r.Standing == record.Passed {
			l.mended++
		}
	}
	return l
}

// fate says how a test that did not pass has left a requirement, or nothing if it
// has not. Suspect is false where that was dossier's doing, and not the project's.
func (c *comparison) fate(id string, r *Result, old, now linked) (fate string, suspect bool) {
	same := c.successor(r, now.byID)
	switch {
	case r.Standing == record.Passed || r.Standing == trace.SetAside:
		return "", false
	case r.failing() && r.own() && c.toStandIn:
		return "now runs on " + string(c.after.Coverage.Summary.StandIn) + ", not on the executable", true
	case same == nil && r.Kind == record.Generated:
		return c.rederived(id, r, now)
	case same == nil && !r.failing() && now.tests[r.Procedure] >= old.tests[r.Procedure]:
		return "", false // a test function takes the name of its result, once it has one
	case same == nil && c.hasOtherParameter(r):
		return "is no longer run with the parameter " + r.Parameter, true
	case same == nil && c.successor(r, c.is.byID) != nil:
		return "no longer verifies it", true
	case same == nil && now.tests[r.Procedure] > 0 && now.judged[r.Procedure] == 0:
		return "has no result now", true
	case same == nil:
		return "is gone, or has another name", true
	case !r.failing() || same.failing() || same.Standing == record.Blocked:
		return "", false
	case same.Standing != record.Passed:
		return "is now " + string(same.Standing), same.Standing != trace.SetAside || c.before.Rules == c.after.Rules
	case r.Kind != record.Generated && !c.isKnownByParameter(r) && now.judged[r.Procedure] < old.judged[r.Procedure]:
		// Namesakes and parameters are numbered, so another may have taken its name.
		return "is one of several of its kind, of which fewer ran", true
	}
	return "", false
}

// rederived is the fate of a generated case that is derived no more. Any change to
// a model may bring other cases, so one failed case that passes now speaks for the rest.
func (c *comparison) rederived(id string, r *Result, now linked) (fate string, suspect bool) {
	switch {
	case now.generated == 0:
		return "is no longer derived, nor is any other", true
	case !r.failing():
		return "", false
	case c.weakened[id]:
		return "is not derived at the lower strength", true
	case now.failing > 0 || now.mended > 0:
		return "", false
	}
	return "is no longer derived, and none that failed was seen to pass", false
}

// gainByLoss explains a step up in which a test left and none was newly passed: the
// one that left had passed, but with a demand that it did not show.
func (c *comparison) gainByLoss(id string) string {
	old, now := c.linked(c.was.byRequirement[id]), c.linked(c.is.byRequirement[id])
	advanced := slices.ContainsFunc(now.all, func(r *Result) bool {
		return old.byID[r.ID] == nil || old.byID[r.ID].Standing != r.Standing
	})
	mended := slices.ContainsFunc(old.all, func(r *Result) bool {
		same := c.successor(r, now.byID)
		return same != nil && same.Standing != r.Standing
	})
	gone := slices.IndexFunc(old.all, func(r *Result) bool { return now.byID[r.ID] == nil })
	if advanced || mended || gone < 0 {
		return ""
	}
	return "the test " + old.all[gone].ID + " is gone, and no other is new or has another result"
}

// ofUntraced is for the failures of tests that verify no requirement.
func (c *comparison) ofUntraced() (all []Withdrawal) {
	for _, r := range c.was.byRequirement[""] {
		now := c.successor(r, c.is.byID)
		if r.failing() && r.Kind != record.Generated && (now == nil || !now.judged()) {
			what := "this test verified no requirement and did not pass, and now has no result"
			all = append(all, Withdrawal{Subject: r.ID, What: what, Lost: true})
		}
	}
	return all
}
