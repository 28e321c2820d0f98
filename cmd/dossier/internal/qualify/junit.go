package qualify

import (
	"encoding/xml"
	"strings"

	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/record"
)

type junitSuite struct {
	XMLName xml.Name    `xml:"testsuite"`
	Name    string      `xml:"name,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name         string        `xml:"name,attr"`
	Requirements junitProperty `xml:"properties>property"`
	Failure      *junitOutcome `xml:"failure"`
	Skipped      *junitOutcome `xml:"skipped"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
}

// asJUnit words the results as any test runner's, which is how they reach the requirements.
func asJUnit(results []kit.Result) ([]byte, error) {
	suite := junitSuite{Name: "qualification kit"}
	for _, r := range results {
		c := junitCase{
			Name:         r.Name,
			Requirements: junitProperty{Name: "requirements", Value: strings.Join(r.Requirements, ", ")},
		}
		switch r.Verdict {
		case record.Passed:
		case record.Failed:
			c.Failure = &junitOutcome{Message: r.Reason}
		default:
			c.Skipped = &junitOutcome{Message: r.Reason}
		}
		suite.Cases = append(suite.Cases, c)
	}
	return xml.MarshalIndent(suite, "", "  ")
}
