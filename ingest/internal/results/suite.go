package results

// @relation(TOR-RESULT-1, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// A suite is an open <testsuite>, or the *xmlscan.Node around all of them.
type suite struct {
	*xmlscan.Node
	firstCase    int
	requirements []string
	// broken is a failure of the suite itself, such as in its tear-down.
	broken *testCase
	// dry says that the runner was told to run nothing.
	dry bool
	// nests says that it holds other suites, and doubted that a notice tells of one of them.
	nests, doubted bool
	// accounted says that a suite within it counts a failure, listed or not.
	accounted bool
}

func (s *suite) name() string { return cmp.Or(s.Attribute("name"), "(unnamed)") }

// stated is a count among the suite's attributes, or 0.
func (s *suite) stated(attribute string) int {
	n, _ := strconv.Atoi(s.Attribute(attribute))
	return n
}

// own returns the verdict on the suite itself.
func (s *suite) own() *testCase {
	if s.broken == nil {
		s.broken = &testCase{Result: project.Result{Outcome: project.Passed}}
	}
	return s.broken
}

// withdraw gives another outcome to each case that passed.
func withdraw(cases []*testCase, outcome project.Outcome, reason string) {
	for _, c := range cases {
		if c.Outcome == project.Passed {
			c.worsen(outcome, reason)
		}
	}
}

const suiteDidNotPass = "its suite as a whole did not pass: "

// endSuite applies to its cases what only the whole of a suite shows. The suite
// has been taken off r.suites.
func (r *junitReader) endSuite(s *suite) {
	at := diag.Position{File: r.path, Line: s.LineNumber}
	outer := &suite{}
	if len(r.suites) > 0 {
		outer = r.suite()
	}
	if !s.nests {
		r.checkRun(s, at)
	}
	if s.name() == outsideAnySuite && len(r.suites) > 0 {
		for _, c := range r.cases[s.firstCase:] {
			outer.own().worsen(c.Outcome, c.Message)
		}
		r.cases, s.accounted = r.cases[:s.firstCase], true
	}
	if s.broken != nil {
		cases := r.cases[s.firstCase:]
		withdraw(cases, s.broken.Outcome, suiteDidNotPass+s.broken.Message)
		if len(cases) == 0 || s.broken.failed() && !slices.ContainsFunc(cases, (*testCase).failed) {
			// No case carries the failure, so it stands by itself.
			s.broken.Name, s.broken.Suite, s.broken.Position = s.name(), s.name(), at
			r.cases = append(r.cases, s.broken)
		}
	}
	r.cases = append(r.cases[:s.firstCase], spreadSharedFailures(r.cases[s.firstCase:], s)...)
	for _, c := range r.cases[s.firstCase:] {
		c.Requirements = append(c.Requirements, s.requirements...)
	}
	r.checkCounts(s, at)
	outer.nests = true
	outer.doubted = outer.doubted || s.doubted
	outer.accounted = outer.accounted || s.accounted
}

// checkRun takes the passes from a suite that was not run, or not to its end, and
// from the cases that were tried again.
//
// @implements TOR-RESULT-9, TOR-RESULT-10
func (r *junitReader) checkRun(s *suite, at diag.Position) {
	if i := slices.IndexFunc(r.cases[s.firstCase:], isCutShort); i >= 0 {
		at.Line = r.cases[s.firstCase+i].Line
		r.notices = append(r.notices, notice(incompleteReport, at,
			"the run of the suite "+s.name()+" was interrupted in a case that the report does not name",
			"run the tests again, and let them finish"))
		r.cases = append(r.cases[:s.firstCase], slices.DeleteFunc(r.cases[s.firstCase:], isCutShort)...)
		withdraw(r.cases[s.firstCase:], project.NotRun,
			"the run was interrupted; run the tests again, and let them finish")
		s.doubted = true
		return
	}
	cases := r.cases[s.firstCase:]
	if s.dry || r.countsNoPass(s, cases) {
		withdraw(cases, project.NotRun, "the report is of a dry run, which lists it and does not run it; run the tests")
		return
	}
	if r.mayListTries(s, len(cases)) {
		failRetries(cases)
	}
}

// checkCounts holds the suite's own counts against its cases. Runners differ in
// how they count, so only a suite that lists no failure at all is in doubt.
//
// @implements TOR-RESULT-6
func (r *junitReader) checkCounts(s *suite, at diag.Position) {
	cases := r.cases[s.firstCase:]
	if s.accounted || slices.ContainsFunc(cases, (*testCase).failed) {
		return
	}
	if failures := s.stated("failures") + s.stated("errors"); failures > 0 {
		message := fmt.Sprintf("the suite %s counts %d failed, but lists no failed case", s.name(), failures)
		r.notices = append(r.notices, notice(incompleteReport, at, message, "look in the runner's log for what failed"))
		withdraw(cases, project.Errored, message)
		s.accounted = true
		return
	}
	// This is only a doubt, since some runners count sub-tests that they do not list.
	message := ""
	left := s.stated("skipped") + s.stated("disabled")
	switch {
	case s.doubted:
	case s.stated("tests") > len(cases) && len(cases) > 0:
		message = fmt.Sprintf("the suite %s counts %d cases, but lists %d", s.name(), s.stated("tests"), len(cases))
	case left > 0 && !slices.ContainsFunc(cases, func(c *testCase) bool { return c.Outcome == project.NotRun }):
		message = fmt.Sprintf("the suite %s counts %d skipped or disabled, but lists no such case", s.name(), left)
	}
	if message != "" {
		r.notices = append(r.notices, notice(miscountedReport, at, message, "look in the runner's log for the others"))
		s.doubted = true
	}
}
