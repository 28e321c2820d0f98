package results

// @relation(TOR-RESULT-1, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// maxMessage is how many bytes of a failure's text are kept.
const maxMessage = 4000

// JUnit returns one result for each test case, in the order of the files, with
// the test functions and requirements that it reaches. ids are those of
// the requirements. Cases of one name stay apart. The notices tell of
// reports that break off or count more than they list, and of passes that cannot be
// credited to one function.
//
// @implements TOR-RESULT-3
func JUnit(files []File, code project.Code, ids []string) ([]*project.Result, []project.Notice, error) {
	index, requirements := indexTests(code.Tests), indexIDs(ids)
	index.support = indexSupport(code.Support)
	readers, errs := make([]junitReader, len(files)), make([]error, len(files))
	together.Each(len(files), func(i int) { errs[i] = readers[i].read(files[i], index, requirements) })

	var results []*project.Result
	var notices []project.Notice
	var problems diag.List
	for i, reader := range readers {
		if problems.Take(diag.Position{File: reader.path}, errs[i]); errs[i] != nil {
			continue
		}
		notices = append(notices, reader.notices...)
		for _, c := range reader.cases {
			results = append(results, &c.Result)
		}
	}
	return results, notices, problems.Err()
}

// @implements TOR-INPUT-4
func (r *junitReader) read(file File, index testIndex, requirements idIndex) error {
	r.path = file.Path
	text, err := decodeOutput(file)
	if err == nil {
		err = readXML(file.Path, text, r)
	}
	if err != nil {
		return err
	}
	if len(r.cases)+len(r.notices) == 0 {
		r.notices = append(r.notices, notice(incompleteReport, diag.Position{File: file.Path, Line: 1}, "the report lists no test case", "check that the tests ran"))
	}
	for _, c := range r.cases {
		r.notices = append(r.notices, index.link(c)...)
		r.notices = append(r.notices, requirements.link(c)...)
		slices.Sort(c.Requirements)
		c.Requirements = slices.Compact(c.Requirements)
	}
	return nil
}

// lostBlock is what a crash or a full disk leaves in a file, and no test prints.
var lostBlock = strings.Repeat("\x00", 512)

// decodeOutput bears with the bytes that a runner copies from a test's buffers into its report.
//
// @implements TOR-RESULT-12
func decodeOutput(file File) (string, error) {
	text, err := xmlscan.Decode(file.Path, file.Data, "")
	const head = 8 // bytes, in which UTF-16 without its mark shows
	isXML := strings.HasPrefix(strings.TrimSpace(text), "<") && !strings.Contains(text[:min(len(text), head)], "\x00")
	if err != nil && isXML && !strings.Contains(text, lostBlock) {
		return strings.ToValidUTF8(text, "\ufffd"), nil
	}
	return text, err
}

// A testCase is a result with the runner's hints at where its code is.
type testCase struct {
	project.Result
	class, suite, sourceFile string
	// in is the suite that lists it.
	in *suite
	// explained says that the message is the runner's own.
	explained bool
	// nameless says that the runner gave it no name.
	nameless bool
	// wrapper says that it stands for a whole program, as a case of CTest does.
	wrapper bool
}

func (c *testCase) failed() bool { return c.Outcome == project.Failed || c.Outcome == project.Errored }

// worsen records an outcome unless a worse one is known. A runner may report
// one case as skipped, failed and in error.
func (c *testCase) worsen(outcome project.Outcome, message string) bool {
	order := []project.Outcome{project.Passed, project.NotRun, project.Failed, project.Errored}
	if slices.Index(order, outcome) <= slices.Index(order, c.Outcome) {
		return false
	}
	c.Outcome, c.Message = outcome, message
	return true
}

type junitReader struct {
	path    string
	cases   []*testCase
	notices []project.Notice

	suites  []*suite
	current *testCase
	// started is when the latest suite that says so was run.
	started time.Time
	// finish, if set, takes the text of the open element.
	finish func(text string)
	text   []byte
}

// @implements TOR-RESULT-9
func (r *junitReader) Start(e *xmlscan.Node, depth int) error {
	name := e.Name()
	if depth == 0 && name != "testsuites" && name != "testsuite" && name != "testrun" {
		return problem(r.path, e.LineNumber, "this is not JUnit XML: its root is <"+name+">, not <testsuites> or <testsuite>", "have the runner write JUnit XML, or narrow the glob")
	}
	switch name {
	case "testsuites", "testsuite", "testrun":
		r.suites = append(r.suites, &suite{Node: e, firstCase: len(r.cases)})
		if started := parseTime(e.Attribute("timestamp")); !started.IsZero() {
			r.started = started
		}
	case "testcase":
		if r.current != nil {
			return problem(r.path, e.LineNumber, "a test case stands inside another", writeAgain)
		}
		r.current = r.newCase(e)
	case "failure", "rerun", "rerunFailure", "flakyFailure":
		r.verdict(e, project.Failed)
	case "error", "rerunError", "flakyError":
		r.verdict(e, project.Errored)
	case "skipped", "skip", "disabled", "ignored", "pending":
		r.verdict(e, project.NotRun)
	case "system-out":
		if c := r.current; c != nil && c.wrapper {
			r.text, r.finish = nil, c.checkOutput
		}
	case "property":
		if r.current == nil && e.Attribute("name") == "DryRun" && e.Attribute("value") == "true" {
			r.suite().dry = true
		}
		if isRequirementsKey(e.Attribute("name")) {
			list := &r.suite().requirements
			if r.current != nil {
				list = &r.current.Requirements
			}
			r.text, r.finish = nil, func(text string) { *list = append(*list, splitIDs(e.Attribute("value")+" "+text)...) }
		}
	}
	return nil
}

func (r *junitReader) suite() *suite { return r.suites[len(r.suites)-1] }

func isRequirementsKey(name string) bool {
	switch strings.ToLower(name) {
	case "requirements", "requirement", "verifies":
		return true
	}
	return false
}

// splitIDs also takes a list as Python prints it: ['A-1', 'A-2'].
func splitIDs(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;[]()'"`, r) })
}

func (r *junitReader) newCase(e *xmlscan.Node) *testCase {
	c := &testCase{class: e.Attribute("classname"), suite: r.suite().Attribute("name"), sourceFile: e.Attribute("file")}
	c.Result = project.Result{Name: cmp.Or(e.Attribute("name"), c.class, "(unnamed)"), Suite: cmp.Or(c.class, c.suite), Outcome: project.Passed,
		Position: diag.Position{File: r.path, Line: e.LineNumber}, Made: r.started}
	c.in = r.suite()
	c.Parameter = strings.TrimSpace(e.Attribute("type_param") + " " + e.Attribute("value_param"))
	c.nameless = e.Attribute("name") == ""
	c.wrapper = e.Attribute("status") != "" && (c.class == c.Name || c.class == "" && c.suite == c.Name)
	for _, a := range e.Attr {
		switch key, value := a.Name.Local, strings.ToLower(a.Value); {
		case isRequirementsKey(key):
			c.Requirements = append(c.Requirements, splitIDs(a.Value)...)
		case key == "status" || key == "result":
			c.worsen(outcomeOf(value), fmt.Sprintf("the runner gave the %s %q", key, a.Value))
		case (key == "ignored" || key == "skipped" || key == "disabled" || key == "incomplete") && value == "true":
			c.worsen(project.NotRun, "the runner marked it as "+key)
		case key == "flaky" && value == "true":
			c.worsen(project.Failed, passedOnRetry+": the runner marked it as flaky")
		}
	}
	if reason := r.neverStarted(e); reason != "" {
		c.worsen(project.NotRun, reason)
	}
	return c
}

// outcomeOf reads a status. Only a word that is known to mean a pass is one.
func outcomeOf(status string) project.Outcome {
	switch status {
	case "", "run", "completed", "pass", "passed", "success", "successful", "ok":
		return project.Passed
	case "fail", "failed", "failure":
		return project.Failed
	case "error", "errored", "timeout", "aborted", "crashed":
		return project.Errored
	}
	return project.NotRun
}

func (r *junitReader) verdict(e *xmlscan.Node, outcome project.Outcome) {
	c := r.current
	if c == nil {
		c = r.suite().own()
	}
	if !c.worsen(outcome, "") && (c.Outcome != outcome || c.explained) {
		return
	}
	c.explained = true
	r.text, r.finish = nil, func(text string) {
		message := strings.TrimSpace(e.Attribute("message"))
		if text = strings.TrimSpace(text); strings.Contains(text, message) {
			message = text
		} else if text != "" {
			message += "\n" + text
		}
		if strings.HasPrefix(e.Name(), "flaky") {
			message = passedOnRetry + ": " + message
		}
		if len(message) > maxMessage {
			message = strings.ToValidUTF8(message[:maxMessage], "") + " … (the report has the rest)"
		}
		c.Message = cmp.Or(message, c.Message)
	}
}

func (r *junitReader) Characters(text []byte) {
	if r.finish != nil {
		r.text = append(r.text, text...)
	}
}

func (r *junitReader) End(name string) {
	if r.finish != nil {
		r.finish(string(r.text))
		r.finish = nil
	}
	switch name {
	case "testcase":
		r.cases, r.current = append(r.cases, r.current), nil
	case "testsuites", "testsuite", "testrun":
		s := r.suite()
		r.suites = r.suites[:len(r.suites)-1]
		r.endSuite(s)
	}
}
