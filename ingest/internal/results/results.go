// Package results reads what other tools measured: the verdicts of a test
// runner, from JUnit XML, and structural coverage.
package results

import (
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// A File is a report and the path that messages call it by.
type File struct {
	Path string
	Data []byte
}

// The rules of this package's notices.
const (
	// ambiguousResult is a passed case that could be a run of several functions.
	ambiguousResult project.Rule = "ambiguous-result"
	// incompleteReport is a report that lacks some of what it should hold.
	incompleteReport project.Rule = "incomplete-report"
	// miscountedReport is a suite that counts more cases than it lists.
	miscountedReport project.Rule = "miscounted-report"
	// unmappedCoverage is coverage of files that are not the project's.
	unmappedCoverage project.Rule = "unmapped-coverage"
	// unmergedCoverage is reports whose branches cannot be matched.
	unmergedCoverage project.Rule = "unmerged-coverage"
	// staleResult is a report of another version of the code.
	staleResult project.Rule = "stale-result"
)

const maxNesting = 200

func notice(rule project.Rule, at diag.Position, message, remedy string) project.Notice {
	return project.Notice{Rule: rule, Subject: at.File, Problem: diag.Problem{Position: at, Message: message, Remedy: remedy}}
}

func problem(file string, line int, message, remedy string) error {
	return diag.Problem{Position: diag.Position{File: file, Line: line}, Message: message, Remedy: remedy}
}

const writeAgain = "have the tool write the report again, and let it finish"

// controlReference matches the characters that XML forbids and that runners
// copy from a test's output all the same, such as those of colour codes.
var controlReference = lazy.Regexp(`&#(?:0*(?:[0-8]|1[124-9]|2[0-9]|3[01])|x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F]));`)

// readXML streams a report, in which such characters count as spaces.
func readXML(path, text string, reader xmlscan.Visitor) error {
	text = strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, text)
	if strings.Contains(text, "&#") {
		text = controlReference.ReplaceAllString(text, " ")
	}
	return xmlscan.Walk(diag.Position{File: path}, text, reader)
}
