package coverage

// @relation(TOR-COV-1, scope=file)

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// judge gives a requirement its status. It is the one place that says Verified,
// and does so last, when nothing is left that speaks against it.
//
// Sound is false where passed cases of either class would not verify it.
//
// @implements TOR-TRACE-2, TOR-REC-7, TOR-REC-10
func judge(n *trace.Node, unit *record.Unit) (r *Requirement, sound bool) {
	r = &Requirement{ID: n.ID, Level: n.Level, Unit: unit.Name, Step: Written}
	if n.Behaviour != nil {
		r.Step = Modelled
	}
	var worst shortfall
	for _, t := range n.Tests {
		if counts(t) {
			r.tally(t)
			worst.consider(t, n.ID)
		}
	}
	total := r.Normal.Total + r.Robustness.Total
	unshown := firstUnshown(n)
	blocked := unit.Verdict == record.Blocked
	failure := recordedFailure(n)
	tested := n.Verification == project.ByTest
	// A person's test is of the whole requirement, but makes up for no case that has not passed.
	needsCases := tested && !recordedPass(n, project.ByTest)
	waiting := firstUnrecorded(n)
	unmet := n.Unmet(trace.TestCases)
	outdated := n.OutdatedCover(trace.TestCases)

	switch {
	case failure != nil && worst.status != Failed:
		r.Status, r.Reason = Failed, fmt.Sprintf("it failed its %s, in %s", failure.Record.Method, failure.Record.File)
	case worst.first != nil:
		r.Status, r.Reason = worst.status, worst.reason(total)
	case n.Twin != nil:
		r.Status, r.Reason = Unknown, fmt.Sprintf("the requirement at %s has the same ID", n.Twin.Position)
	case needsCases && total == 0 && unshown == nil:
		r.Status, r.Reason = withoutCases(n)
	case tested && blocked:
		r.Status, r.Reason = Blocked, "its unit "+unit.Name+" is blocked: "+unit.Reason
	case needsCases && unshown != nil:
		r.Status, r.Reason = Unknown, "no passed case shows "+unshown.Name+": "+unshown.Lack
	case needsCases && len(unmet) > 0:
		r.Status, r.Reason = Untested, "no test of the type "+strings.Join(unmet, " or ")+" covers it, which it needs"
	case needsCases && outdated != nil:
		r.Status = Unknown
		r.Reason = fmt.Sprintf("%s was written for its revision %d", outdated.From, outdated.Revision)
	case waiting != "" && tested:
		r.Status, r.Step = waiting, StepVerified
		r.Reason = "it has passed its tests, and is to be verified " + string(waiting) + " too"
	case waiting != "":
		r.Status = waiting
	default:
		r.Status, r.Step = Verified, StepVerified
	}
	return r, n.Twin == nil && failure == nil && !blocked && unshown == nil && len(unmet) == 0 && outdated == nil
}

// counts reports whether a case bears on the status of its requirements. One that
// earns no credit can only count against them.
func counts(t *trace.Test) bool {
	switch {
	case t.IsAside():
		return false
	case t.NoCredit != "":
		return t.Verdict != record.Passed && t.Verdict != trace.NotRun
	}
	return true
}

// withoutCases is the status of a requirement none of whose cases counts.
func withoutCases(n *trace.Node) (Status, string) {
	if len(n.Tests) == 0 && n.Spared(trace.TestCases) {
		return Untested, "it has no case, and its Needs ask for none"
	}
	if len(n.Tests) == 0 {
		return Untested, "it has no case"
	}
	for _, t := range n.Tests {
		if t.IsAside() {
			return Unknown, "none of its cases could be carried out, first " + t.ID + ": " + t.Aside
		}
	}
	return Untested, "none of its cases earns coverage: " + n.Tests[0].NoCredit
}

// A shortfall is the worst verdict among a requirement's cases, if any is not a pass.
type shortfall struct {
	status Status
	first  *trace.Test
	cases  int
}

// @implements TOR-RESULT-3, TOR-RESULT-4, TOR-VERDICT-14
func (s *shortfall) consider(t *trace.Test, id string) {
	verdict := t.VerdictFor(id)
	if verdict == record.Passed {
		return
	}
	status := statusOf(verdict)
	switch {
	case s.first == nil || slices.Index(Statuses, status) < slices.Index(Statuses, s.status):
		*s = shortfall{status: status, first: t, cases: 1}
	case status == s.status:
		s.cases++
	}
}

func (s *shortfall) reason(total int) string {
	share := strconv.Itoa(s.cases) + " of " + strconv.Itoa(total)
	return string(s.status) + " in " + share + " cases, first " + s.first.ID + ": " + s.first.Reason
}

// statusOf is the status that a case which did not pass gives its requirement.
//
// @implements TOR-RESULT-1
func statusOf(verdict record.Verdict) Status {
	switch verdict {
	case record.Failed:
		return Failed
	case record.Error:
		return Error
	case record.Blocked:
		return Blocked
	case trace.NotRun:
		return NotRun
	default:
		return Unknown
	}
}

// firstUnshown finds a demand that some record lists for the requirement, and that
// no case with credit shows.
//
// @implements TOR-VERDICT-10
func firstUnshown(n *trace.Node) *trace.Demand {
	for _, demand := range n.Demands() {
		if demand.Cases == 0 {
			return &demand
		}
	}
	return nil
}

func (r *Requirement) tally(t *trace.Test) {
	class, step := &r.Normal, HasCases
	if t.Robustness {
		class = &r.Robustness
	}
	class.Total++
	if t.Executed() && t.NoCredit == "" {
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
