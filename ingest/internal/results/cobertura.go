package results

// @relation(TOR-COV-6, scope=file)

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

type coberturaReader struct {
	*report
	sources  []string
	inSource bool
	class    *measured
	method   string
	// uncounted are the branching lines whose outcomes the report does not give.
	uncounted []diag.Position
	allowance *allowance
}

func readCobertura(path, text string) ([]*report, error) {
	r := coberturaReader{report: &report{path: path, tool: "Cobertura", criteria: map[project.Measure]string{
		project.StatementCoverage: linesExecuted,
		project.DecisionCoverage:  "branch outcomes taken",
		project.MCDCCoverage:      "MC/DC, counting the conditions for which an independence pair ran",
	}}}
	r.allowance = allowanceOf(text)
	r.traits = traits{counted: true, perCondition: 1}
	if err := readXML(path, text, &r); err != nil {
		return nil, err
	}
	for _, file := range r.files {
		file.names = within(r.sources, file.names[0])
	}
	if len(r.uncounted) > 0 {
		r.notices = append(r.notices, notice(incompleteReport, r.uncounted[0],
			fmt.Sprintf("branching lines lack condition-coverage (%d of them), so each counts as two outcomes not taken", len(r.uncounted)),
			"have the tool write branch counts, or use its lcov output"))
	}
	return []*report{r.report}, nil
}

// fraction matches "50% (1/2)", also as locales and VectorCAST write it.
var fraction = lazy.Regexp(`\(\s*(\d+)\s*/\s*(\d+)\s*\)`)

func (r *coberturaReader) Start(e *xmlscan.Node, depth int) error {
	switch name := e.Name(); {
	case depth == 0 && (name != "coverage" || e.Attribute("clover") != ""):
		return problem(r.path, e.LineNumber, "this XML is not a Cobertura report", formats)
	case depth == 0:
		if version := e.Attribute("version"); strings.HasPrefix(version, "VectorCAST") {
			r.tool = version
		}
		r.made = parseEpoch(e.Attribute("timestamp"))
	case name == "source":
		r.sources, r.inSource = append(r.sources, ""), true
	case name == "class" && e.Attribute("filename") != "":
		r.class = r.file(e.Attribute("filename"))
	case name == "method":
		r.method = e.Attribute("name") + strings.TrimSuffix(e.Attribute("signature"), "()")
	case name == "line":
		return r.line(e)
	}
	return nil
}

func (r *coberturaReader) line(e *xmlscan.Node) error {
	number, badNumber := strconv.Atoi(e.Attribute("number"))
	hits, badHits := strconv.ParseFloat(e.Attribute("hits"), 64)
	if r.class == nil || badNumber != nil || badHits != nil || number < 0 || number > maxLine {
		return problem(r.path, e.LineNumber, fmt.Sprintf("a <line> needs hits, a number up to %d and a <class> with a filename around it", maxLine), formats)
	}
	line := r.class.lines.at(number)
	line.executed(hits > 0, false)
	if r.method != "" {
		r.class.functions.add(r.method, function{number, hits > 0})
	}
	for _, a := range e.Attr {
		var measure project.Measure
		switch a.Name.Local {
		case "condition-coverage":
			measure = project.DecisionCoverage
		case "mcdcpair-coverage":
			measure, r.apart = project.MCDCCoverage, r.tool == "Cobertura"
		default:
			continue
		}
		if match := fraction.FindStringSubmatch(a.Value); match != nil {
			covered, _ := strconv.Atoi(match[1])
			total, _ := strconv.Atoi(match[2])
			if covered > total || total > maxOutcomes {
				return problem(r.path, e.LineNumber, fmt.Sprintf("%s is %q, which is more than all, or more than %d outcomes", a.Name.Local, a.Value, maxOutcomes), writeAgain)
			}
			if err := r.allowance.spend(total); err != nil {
				return problem(r.path, e.LineNumber, err.Error(), writeAgain)
			}
			line.count(outcome{measure: measure}, covered, total)
		} else if measure == project.MCDCCoverage {
			return problem(r.path, e.LineNumber, fmt.Sprintf("mcdcpair-coverage is %q, which has no count such as (1/2)", a.Value), writeAgain)
		}
	}
	if strings.EqualFold(e.Attribute("branch"), "true") && !fraction.MatchString(e.Attribute("condition-coverage")) {
		line.count(outcome{measure: project.DecisionCoverage}, 0, 2)
		r.uncounted = append(r.uncounted, diag.Position{File: r.path, Line: e.LineNumber})
	}
	return nil
}

func (r *coberturaReader) Characters(text []byte) {
	if r.inSource {
		r.sources[len(r.sources)-1] += string(text)
	}
}

func (r *coberturaReader) End(name string) {
	if name == "method" {
		r.method = ""
	}
	if r.inSource = false; name == "class" {
		r.class = nil
	}
}

// parseEpoch reads a time that some tools give in seconds, and others in milliseconds.
func parseEpoch(text string) time.Time {
	const secondsUpTo = 1e11 // the year 5138
	n, _ := strconv.ParseInt(text, 10, 64)
	if n > secondsUpTo {
		n /= 1000
	}
	return plausible(time.Unix(n, 0).UTC())
}
