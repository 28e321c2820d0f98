package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// testCoverage is the objective for the test coverage of a level.
//
// @implements TOR-TRACE-9
func testCoverage(level project.Level) string {
	if level == project.Low {
		return "A-7.4"
	}
	return "A-7.3"
}

// @implements TOR-TRACE-8
func (a *auditor) untested() {
	for i, n := range a.Graph.Requirements {
		c := a.Coverage.Requirements[i]
		switch {
		case n.Spared(trace.TestCases):
		case len(n.Unmet(trace.TestCases)) > 0 && c.Status != coverage.Verified:
			a.raiseUnmet(n, trace.TestCases, testCoverage(n.Level))
		case c.Counted && n.Level != project.System && c.Status == coverage.Untested:
			a.raiseOn(n, testCoverage(n.Level), "is to be verified by test, and %s", c.Reason)
		}
	}
}

// testSubject names a test by its function, where it has one.
//
// @implements TOR-TRACE-8
func testSubject(t *trace.Test) (string, diag.Position) {
	if len(t.Functions) > 0 {
		return t.Functions[0].Subject(), t.Functions[0].Position
	}
	return t.ID, t.Position
}

// @implements TOR-TRACE-8
func (a *auditor) untracedTests() {
	reported := map[string]bool{}
	for _, t := range a.Graph.Tests {
		// Which monitors a testlet's case triggers is not known before it runs.
		if len(t.Requirements) > 0 || t.Kind == record.Testlet && t.Record == nil {
			continue
		}
		if len(t.Functions) > 0 && t.Functions[0].Excluded != "" {
			continue
		}
		if subject, at := testSubject(t); !reported[subject] {
			reported[subject] = true
			a.raise(Finding{
				Subject: subject, Position: at, Objective: "A-7.1",
				Message: t.ID + " verifies no requirement",
			})
		}
	}
}

// @implements TOR-RESULT-1
func withVerdict(tests []*trace.Test, verdicts ...record.Verdict) (found []*trace.Test) {
	for _, t := range tests {
		if slices.Contains(verdicts, t.Verdict) {
			found = append(found, t)
		}
	}
	return found
}

// casesOf picks a requirement's cases by their verdict on it.
//
// @implements TOR-RESULT-1
func casesOf(n *trace.Node, verdicts ...record.Verdict) (found []*trace.Test) {
	for _, t := range n.Tests {
		if slices.Contains(verdicts, t.VerdictFor(n.ID)) {
			found = append(found, t)
		}
	}
	return found
}

// @implements TOR-RESULT-1
func firstOf(tests []*trace.Test, all int) string {
	t := tests[0]
	reason, _, _ := strings.Cut(strings.TrimSpace(t.Reason), "\n")
	if all == 1 {
		return "its case " + t.ID + ": " + string(t.Verdict) + ": " + reason
	}
	return fmt.Sprintf("%d of its %d cases, first %s: %s: %s", len(tests), all, t.ID, t.Verdict, reason)
}

// @implements TOR-TRACE-16, TOR-TRACE-17
func extentOf(tests []*trace.Test) string {
	ids := make([]string, len(tests))
	for i, t := range tests {
		ids[i] = t.ID
	}
	return strings.Join(ids, "\n")
}

// @implements TOR-RESULT-1, TOR-RESULT-3
func (a *auditor) failedTests() {
	for _, n := range a.Graph.Requirements {
		if failed := casesOf(n, record.Failed, record.Error); failed != nil {
			a.raise(Finding{
				Subject: n.ID, Position: n.Position, Objective: project.Compliance(n.Level, failed[0].Robustness),
				Message: n.ID + " fails in " + firstOf(failed, len(n.Tests)), extent: extentOf(failed),
			})
		}
	}
	for _, t := range withVerdict(a.Graph.Tests, record.Failed, record.Error) {
		if !slices.ContainsFunc(t.Requirements, func(id string) bool { return a.Graph.Requirement(id) != nil }) {
			subject, at := testSubject(t)
			a.raise(Finding{
				Subject: subject, Position: at, Objective: "A-7.2",
				Message: fmt.Sprintf("%s, which verifies no requirement: %s: %s", t.ID, t.Verdict, t.Reason),
			})
		}
	}
}

const unblock = "get the unit that blocks it to pass"

// remedyFor is empty for a case that has yet to run, for which the rule has the remedy.
// binding is that for a phrase of its requirement which no script binds.
//
// @implements TOR-RESULT-4
func remedyFor(t *trace.Test, binding string) string {
	switch {
	case t.Verdict == trace.NotRun:
		return ""
	case t.Verdict == record.Blocked:
		return unblock
	case t.Verdict == record.Failed:
		return "mend what fails in this case, which is another requirement's check"
	case binding != "":
		return binding
	}
	return "the case ran: remove the cause that the message gives"
}

// notRun makes a missing result an error only where results of its origin were
// given. An audit before any run, as on a merge request, warns.
//
// @implements TOR-RESULT-4
func (a *auditor) notRun() {
	ran := slices.ContainsFunc(a.Graph.Tests, func(t *trace.Test) bool { return t.Record != nil })
	imported := len(a.Project.Imported.Results) > 0
	due := func(t *trace.Test) bool {
		if t.Kind == trace.TestFunction || t.Kind == trace.Imported {
			return imported
		}
		return ran
	}
	bindings := map[string]string{}
	for _, notice := range slices.Backward(a.Notices) {
		if notice.Rule == unboundPhrase {
			bindings[notice.Subject] = "bind the phrase: " + notice.Remedy
		}
	}
	for i, n := range a.Graph.Requirements {
		f := Finding{Subject: n.ID, Position: n.Position, Objective: testCoverage(n.Level)}
		open := slices.DeleteFunc(casesOf(n, record.Blocked, record.Unknown, trace.NotRun), (*trace.Test).IsAside)
		c := a.Coverage.Requirements[i]
		switch {
		case len(open) > 0:
			f.Message = n.ID + " has no result in " + firstOf(open, len(n.Tests))
			f.Remedy = remedyFor(open[0], bindings[n.ID])
			f.extent = extentOf(slices.DeleteFunc(open, func(t *trace.Test) bool { return !due(t) }))
			if f.extent == "" {
				f.Severity = project.Warning
			}
		case c.Status == coverage.Blocked:
			f.Message = n.ID + " has no result that counts: " + c.Reason
			f.Remedy = unblock
		case c.Status == coverage.Unknown && n.Twin == nil:
			f.Message = n.ID + " has no result that counts: " + c.Reason
			f.Remedy = "do as the message says, so that wrong software would fail a case"
		default:
			continue
		}
		a.raise(f)
	}
}

// noRobustnessCase looks at services, not requirements: the one on a normal call
// has no abnormal side, and of an imported test nothing tells.
//
// @implements TOR-TRACE-20
func (a *auditor) noRobustnessCase() {
	for _, m := range a.Design.Models {
		hasRange := func(p *ism.Parameter) bool { return p.Variable.IsInput() && p.Kind != expr.Boolean }
		if m.Service == nil || len(m.Behaviours) == 0 || !slices.ContainsFunc(m.Parameters, hasRange) {
			continue
		}
		hasRobustnessCase := func(id string) bool { return a.Coverage.Requirement(id).Robustness.Total > 0 }
		if !slices.ContainsFunc(m.Requirements, hasRobustnessCase) {
			n := a.Graph.Requirement(m.Service.Requirement)
			a.raiseOn(n, project.Compliance(n.Level, true), "defines %s, which has no robustness case", m.Name)
		}
	}
	for i, n := range a.Graph.Requirements {
		if c := a.Coverage.Requirements[i]; n.Robustness && c.Counted && c.Robustness.Total == 0 {
			a.raiseOn(n, project.Compliance(n.Level, true), "is a robustness requirement with no case")
		}
	}
}

// uncoveredConditions leaves a requirement that has not run to the rule not-run,
// unless no run could help. Only level A makes a gap an error.
//
// @implements TOR-COV-4
func (a *auditor) uncoveredConditions() {
	for _, c := range a.Coverage.Conditions {
		n, r := a.Graph.Requirement(c.Requirement), a.Coverage.Requirement(c.Requirement)
		if c.Shown() || n.Verification != project.ByTest || !c.Impossible && r.Step.Rank() < coverage.Executed.Rank() {
			continue
		}
		f := Finding{
			Subject: c.ID, Position: n.Position, Objective: testCoverage(n.Level),
			Message: fmt.Sprintf("%s (%s): %s", c.ID, c.Text, c.Reason),
		}
		if n.Behaviour != nil {
			for _, written := range n.Behaviour.Numbered() {
				if written.ID == c.ID {
					f.Position = written.Position
				}
			}
		}
		if c.Impossible || a.levelOf(n.ID, n.File) != "A" {
			f.Severity = project.Warning
		}
		a.raise(f)
	}
}
