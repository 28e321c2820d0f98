// Package junit writes the results of a package in the form that CI systems show.
package junit

// @relation(TOR-PACKAGE-1, scope=file)

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/dossier/dossier/internal/drawing"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type suites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	counts
	Suites []*suite `xml:"testsuite"`
}

type suite struct {
	Name string `xml:"name,attr"`
	counts
	Cases []testCase `xml:"testcase"`
}

type testCase struct {
	Name       string     `xml:"name,attr"`
	Class      string     `xml:"classname,attr"`
	File       string     `xml:"file,attr,omitempty"`
	Line       int        `xml:"line,attr,omitempty"`
	Properties []property `xml:"properties>property"`
	Failure    *outcome   `xml:"failure"`
	Error      *outcome   `xml:"error"`
	Skipped    *outcome   `xml:"skipped"`
	Log        string     `xml:"system-out,omitempty"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type outcome struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

func (c *counts) add(t *testCase) {
	c.Tests++
	switch {
	case t.Failure != nil:
		c.Failures++
	case t.Error != nil:
		c.Errors++
	case t.Skipped != nil:
		c.Skipped++
	}
}

// Render returns a suite for each procedure of the project's own, and one for
// each file of imported results. JUnit has no word for unknown, blocked or not
// run, so those are skipped, with the verdict in the message.
func Render(name string, tests []*trace.Test, inputs []project.Input) ([]byte, error) {
	digests := map[string]string{}
	for _, input := range inputs {
		digests[input.Path] = input.SHA256
	}
	all, named := suites{Name: drawing.Visible(name)}, map[string]*suite{}
	for _, t := range tests {
		name, c := t.Procedure, newCase(t)
		if t.Result != nil {
			name = "imported from " + t.Result.File
			c.Properties = append(c.Properties, property{"imported_sha256", digests[t.Result.File]})
		}
		s := named[name]
		if s == nil {
			s = &suite{Name: drawing.Visible(name)}
			named[name], all.Suites = s, append(all.Suites, s)
		}
		s.Cases = append(s.Cases, c)
		s.add(&c)
		all.add(&c)
	}
	out := bytes.NewBufferString(xml.Header)
	encoder := xml.NewEncoder(out)
	encoder.Indent("", " ")
	if err := encoder.Encode(all); err != nil {
		return nil, err
	}
	return append(out.Bytes(), '\n'), nil
}

func newCase(t *trace.Test) testCase {
	c := testCase{
		Name: drawing.Visible(t.ID), Class: drawing.Visible(t.Procedure), File: t.File, Line: t.Line,
		Properties: []property{{"verdict", string(t.Verdict)}},
	}
	// A reader of this file would count a passed case for the requirements that it names.
	if t.IsAside() {
		c.Properties = append(c.Properties, property{"set_aside", drawing.Visible(t.Aside)})
		c.Skipped = &outcome{Message: drawing.Visible(string(trace.SetAside) + ": " + t.Aside)}
		return c
	}
	if t.NoCredit != "" {
		c.Properties = append(c.Properties, property{"no_credit", drawing.Visible(t.NoCredit)})
	} else if len(t.Requirements) > 0 {
		c.Properties = append(c.Properties, property{"requirements", drawing.Visible(strings.Join(t.Requirements, ", "))})
	}
	if t.Verdict == record.Passed {
		return c
	}
	why := &outcome{Message: drawing.Visible(string(t.Verdict) + ": " + t.Reason)}
	if t.Record != nil {
		var detail strings.Builder
		for _, input := range t.Inputs {
			fmt.Fprintf(&detail, "%s = %s\n", input.Name, input.Shown())
		}
		for _, check := range t.Record.Checks {
			fmt.Fprintf(&detail, "%s: %s %s: expected %s, got %s\n", check.Verdict, check.Requirement, check.Subject, check.Expected, check.Actual)
		}
		why.Detail, c.Log = drawing.Visible(detail.String()), drawing.Visible(strings.Join(t.Record.Log, "\n"))
	}
	switch t.Verdict {
	case record.Failed:
		c.Failure = why
	case record.Error:
		c.Error = why
	default:
		c.Skipped = why
	}
	return c
}
