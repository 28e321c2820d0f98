package results

// @relation(TOR-RESULT-8, scope=file)

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// Runners report the failure of a set-up or tear-down that several cases share as
// one more case, or on the last of them. This file finds the cases that it concerns.

// outsideAnySuite is the suite in which GoogleTest reports its global environment.
const outsideAnySuite = "NonTestSuiteFailure"

// A sharedFailure is a failure that concerns other cases.
type sharedFailure struct {
	// class is the class or module of those cases, with all within it, or "" for the whole suite.
	class string
	// standsIn says that the failed case is no test, but only tells of the failure.
	standsIn bool
}

var (
	// classHook matches what Gradle, unittest and TestNG call the set-up and tear-down of a class.
	classHook = lazy.Regexp(`^(?:classMethod|executionError|initializationError` +
		`|(?:setUp|tearDown|before|after)Class|(?:setUp|tearDown)Module)(?: \((.+)\))?$`)
	// suiteHook matches the same for a whole suite, of Mocha, Ginkgo and TestNG.
	suiteHook = lazy.Regexp(`"(?:before|after) all" hook|^\[?(?:Synchronized)?(?i:before|after)Suite\b`)
	// fixtureScope finds the scope in the traceback of a tear-down of pytest.
	fixtureScope = lazy.Regexp(`fixture\([^)]*scope ?= ?["'](\w+)` +
		`|\b(?:def tearDown|def teardown_|in tearDown|in teardown_|tearing down <)` +
		`((?i:class|module|package|session))\b`)
)

// sharedBy reports whether the failure of a case is that of others too.
func sharedBy(c *testCase) (sharedFailure, bool) {
	boostSuite, isBoostFixture := strings.CutSuffix(c.Name, "-setup-teardown")
	hook := classHook.FindStringSubmatch(c.Name)
	switch {
	case c.nameless: // GoogleTest, Surefire
		return sharedFailure{class: c.class, standsIn: true}, true
	case !c.failed():
		return sharedFailure{}, false
	case c.Name == c.class && c.Name == c.suite && !c.wrapper: // Surefire with JUnit 4
		return sharedFailure{class: c.class, standsIn: true}, true
	case hook != nil:
		return sharedFailure{class: cmp.Or(hook[1], c.class), standsIn: true}, true
	case isBoostFixture && boostSuite != c.suite && boostSuite != "boost_test":
		return sharedFailure{class: strings.TrimPrefix(c.class+"."+boostSuite, "."), standsIn: true}, true
	case isBoostFixture, suiteHook.MatchString(c.Name), c.class == "" && c.Name == "TestMain",
		c.class == "pytest" && c.Name == "internal":
		return sharedFailure{standsIn: true}, true
	case strings.HasPrefix(c.Message, "failed on teardown"):
		return sharedFixture(c)
	}
	return sharedFailure{}, false
}

// sharedFixture reads the tear-down that pytest blames on the last case to run before it.
func sharedFixture(c *testCase) (sharedFailure, bool) {
	scopes := map[string]bool{}
	for _, match := range fixtureScope.FindAllStringSubmatch(c.Message, -1) {
		scopes[strings.ToLower(match[1]+match[2])] = true
	}
	switch {
	case scopes["session"] || scopes["package"]:
		return sharedFailure{}, true
	case scopes["module"] || strings.Contains(c.Message, "errors during test teardown"):
		return sharedFailure{class: moduleOf(c.class)}, true
	case scopes["class"]:
		return sharedFailure{class: c.class}, true
	}
	return sharedFailure{}, false
}

// moduleOf takes the classes, which have capitals, off "tests.test_valve.TestLimit".
func moduleOf(class string) string {
	parts := strings.Split(class, ".")
	for len(parts) > 1 && strings.IndexFunc(parts[len(parts)-1], unicode.IsUpper) == 0 {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, ".")
}

// spreadSharedFailures gives each shared failure to the passed cases that it
// concerns. It returns the cases without the stand-ins whose failure they now
// carry. Those of a suite within another have had their turn.
func spreadSharedFailures(cases []*testCase, s *suite) []*testCase {
	byClass, standIns := map[string]*testCase{}, map[*testCase]bool{}
	for _, c := range cases {
		if c.Outcome == project.Passed || c.in != s {
			continue
		}
		shared, is := sharedBy(c)
		if is && (byClass[shared.class] == nil || !byClass[shared.class].failed()) {
			byClass[shared.class], standIns[c] = c, shared.standsIn
		}
	}
	parents := failedByThemselves(cases)
	if len(byClass)+len(parents) == 0 {
		return cases
	}
	carried := map[*testCase]bool{}
	for _, c := range cases {
		if c.Outcome != project.Passed {
			continue
		}
		for class := range prefixes(c.class, ".$") {
			if cause := byClass[class]; cause != nil {
				worsened := c.worsen(cause.Outcome, suiteDidNotPass+cause.Message)
				carried[cause] = carried[cause] || worsened
			}
		}
		for name := range prefixes(c.Name, "/") {
			if parent := parents[caseName{c.class, name}]; parent != nil && name != c.Name && parent.in == c.in {
				c.worsen(parent.Outcome, "the test that it is part of did not pass: "+parent.Message)
			}
		}
	}
	return slices.DeleteFunc(cases, func(c *testCase) bool {
		return standIns[c] && carried[c] && len(c.Requirements) == 0
	})
}

// failedByThemselves finds the failed cases, such as TestOpen, whose failure is not
// merely that of a part, such as TestOpen/empty.
func failedByThemselves(cases []*testCase) map[caseName]*testCase {
	failed := map[caseName]*testCase{}
	for _, c := range cases {
		if c.failed() && !c.wrapper {
			failed[caseName{c.class, c.Name}] = c
		}
	}
	for _, c := range cases {
		if !c.failed() {
			continue
		}
		for name := range prefixes(c.Name, "/") {
			if name != c.Name {
				delete(failed, caseName{c.class, name})
			}
		}
	}
	return failed
}

// prefixes yields "", and a name up to each of its separators and to its end.
func prefixes(name, separators string) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := yield("")
		for i, depth := 1, 0; more && i <= len(name) && depth < maxNesting; i++ {
			if i == len(name) || strings.IndexByte(separators, name[i]) >= 0 {
				more, depth = yield(name[:i]), depth+1
			}
		}
	}
}
