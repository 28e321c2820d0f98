package results

// @relation(TOR-RESULT-1, scope=file)

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/project"
)

// JUnit XML has no word for a pass: it is the absence of a failure. This file
// holds the signs by which runners show that such a case is no pass.

const passedOnRetry = "passed only when it was run again"

// neverStarted says why a case of GoogleTest cannot have run, or returns "".
//
// @implements TOR-RESULT-7
func (r *junitReader) neverStarted(e *xmlscan.Node) string {
	if r.isListed(e) {
		return "the report only lists it, as with --gtest_list_tests; give the report of a run in its place"
	}
	// The time of a case that never started is 0, in the local zone.
	started := e.Attribute("timestamp")
	atZero := strings.HasPrefix(started, "1970-01-01T") || strings.HasPrefix(started, "1969-12-31T")
	if atZero && !r.started.IsZero() && e.Attribute("result") == "completed" && e.Attribute("name") != "" {
		return "the runner never started it, as when the global set-up skips; mend the set-up, and run the tests again"
	}
	return ""
}

// isListed recognises GoogleTest's listing, in which nothing has an outcome or a duration.
//
// @implements TOR-RESULT-7
func (r *junitReader) isListed(e *xmlscan.Node) bool {
	s := r.suite()
	counted := s.Attribute("tests") != "" && s.Attribute("failures")+s.Attribute("errors")+s.Attribute("time") == ""
	bare := e.Attribute("classname")+e.Attribute("status")+e.Attribute("result")+e.Attribute("time") == ""
	located := e.Attribute("file") != "" && e.Attribute("line") != ""
	return counted && bare && (located || r.suites[0].Attribute("name") == "AllTests")
}

// ranNothing matches the last words of a program of GoogleTest, Unity, Catch2,
// doctest, CppUTest or Go that ran no test.
var ranNothing = lazy.Regexp(`(?m)^(?:\[  PASSED  \] 0 tests\.|0 Tests 0 Failures 0 Ignored|No tests ran` +
	`|\[doctest\] test cases: +0 \||OK \(\d+ tests, 0 ran|testing: warning: no tests to run)`)

// testListing matches all that a program of GoogleTest prints to list its tests.
var testListing = lazy.Regexp(`\A(?:Running main\(\) from .*\n)?` +
	`(?:[\w/]+\.(?:  # .*)?\n(?:  [\w/]+(?:  # .*)?\n)+)+\s*\z`)

// checkOutput reads what a whole program printed, since it exits with 0 also when
// its filter matched no test.
func (c *testCase) checkOutput(text string) {
	words := ranNothing.FindString(text)
	_, afterSetUp, _ := strings.Cut(text, "] Global test environment set-up.")
	run, _, ended := strings.Cut(afterSetUp, "] Global test environment tear-down")
	switch {
	case words != "":
		c.worsen(project.NotRun, fmt.Sprintf("its program ran no test, and says %q; correct its filter", words))
	case testListing.MatchString(text):
		c.worsen(project.NotRun, "its program only listed its tests; take --gtest_list_tests off its command")
	case ended && strings.Contains(run, ": Skipped") && !strings.Contains(run, "[ RUN "):
		c.worsen(project.NotRun, "its program skipped all tests in its global set-up; mend that, and run it again")
	}
}

// isCutShort recognises what pytest leaves of the case in which it was interrupted.
//
// @implements TOR-RESULT-10
func isCutShort(c *testCase) bool { return c.nameless && c.class == "" && c.Outcome == project.Passed }

func (r *junitReader) isPytest(s *suite) bool {
	return s.Attribute("name") == "pytest" || len(r.suites) > 0 && r.suites[0].Attribute("name") == "pytest tests"
}

// countsItsCases is false for Surefire, which leaves nested classes and namesakes
// out of its count, and marks its retries.
func (s *suite) countsItsCases() bool {
	return isNumber(s.Attribute("tests")) && s.Attribute("tests") != "" &&
		!strings.Contains(s.Attribute("noNamespaceSchemaLocation"), "surefire")
}

type caseName struct{ class, name string }

// countsNoPass recognises a dry run, such as pytest's --setup-only and
// --setup-plan: the cases are listed, and only those skipped or broken are counted.
func (r *junitReader) countsNoPass(s *suite, cases []*testCase) bool {
	if !s.countsItsCases() {
		return false
	}
	others := map[caseName]bool{}
	for _, c := range cases {
		if c.Outcome != project.Passed && r.isPytest(s) {
			others[caseName{c.class, c.Name}] = true
		}
	}
	passes := func(c *testCase) bool { return c.Outcome == project.Passed && !others[caseName{c.class, c.Name}] }
	return s.stated("tests") <= len(others) && slices.ContainsFunc(cases, passes)
}

// mayListTries reports whether namesakes in a suite are tries of one case. The
// plugins of pytest list a failed try as a bare case, and do not count it; pytest
// also counts sub-tests, which it does not list.
//
// @implements TOR-RESULT-9
func (r *junitReader) mayListTries(s *suite, listed int) bool {
	return s.countsItsCases() && (listed > s.stated("tests") || r.isPytest(s) && listed != s.stated("tests"))
}

// @implements TOR-RESULT-9
func failRetries(cases []*testCase) {
	tries, last := map[caseName]int{}, map[caseName]*testCase{}
	for _, c := range cases {
		tries[caseName{c.class, c.Name}]++
		last[caseName{c.class, c.Name}] = c
	}
	for _, c := range cases {
		name := caseName{c.class, c.Name}
		switch {
		case tries[name] == 1 || c.Outcome != project.Passed:
		case last[name].failed() && last[name] != c:
			c.worsen(project.Failed, last[name].Message)
		default:
			c.worsen(project.Failed, fmt.Sprintf("%s: the report lists %d tries of it", passedOnRetry, tries[name]))
		}
	}
}

// parseTime reads the start of a suite, to the second and whatever its zone. It
// is zero for a machine without a clock.
//
// @implements TOR-RESULT-14
func parseTime(text string) time.Time {
	const layout = "2006-01-02T15:04:05"
	parsed, err := time.Parse(layout, strings.Replace(text[:min(len(text), len(layout))], " ", "T", 1))
	if err != nil {
		return time.Time{}
	}
	return plausible(parsed)
}

func plausible(t time.Time) time.Time {
	if t.Year() <= 2000 {
		return time.Time{}
	}
	return t
}
