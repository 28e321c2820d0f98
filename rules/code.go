package rules

// @relation(TOR-COV-6, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

var structuralObjectives = map[project.Measure]string{
	project.StatementCoverage: "A-7.7", project.DecisionCoverage: "A-7.6", project.MCDCCoverage: "A-7.5",
}

// uncoveredCode reports a function that falls short in a measure, unless another
// tool or run covers it in full or justifications account for the rest. It reports
// statements at every level, and the other measures where its level demands them.
//
// @implements TOR-COV-7, TOR-COV-10
func (a *auditor) uncoveredCode() {
	type key struct {
		name    string
		line    int
		measure project.Measure
	}
	var order []key
	doubted := a.doubted()
	gaps, complete := map[key]Finding{}, map[key]bool{}
	for _, tool := range a.Coverage.Code {
		for _, part := range tool.Functions {
			for _, m := range project.Measures {
				k, tally := key{name: part.Name, measure: m}, part.Of(m)
				if part.Function != nil {
					k.line = part.Function.Line
				}
				if tally.Total > 0 && tally.Covered+a.byAnalysis(tool, part, m) == tally.Total {
					// A tool that left some of it out cannot answer for what another found.
					complete[k] = complete[k] || !doubted[codeMeasure{tool, part.Name, m}]
				} else if _, known := gaps[k]; !known && tally.Total > 0 && a.reports(m, part.Name) {
					gaps[k] = a.codeGap(tool, part, m)
					order = append(order, k)
				}
			}
		}
	}
	for _, k := range order {
		if !complete[k] {
			a.raise(gaps[k])
		}
	}
	isUnmapped := func(n project.Notice) bool { return n.Rule == unmappedCoverage }
	if len(a.Coverage.Code) == 0 && !slices.ContainsFunc(a.Notices, isUnmapped) {
		return // no coverage was given
	}
	for _, f := range a.unmeasured() {
		a.raise(Finding{
			Subject: f.Subject(), Related: string(project.StatementCoverage), Position: f.Position, Objective: "A-7.7",
			Message: f.Name + " is in no coverage report", extent: "all",
		})
	}
}

// unmeasured lists the functions that are in no coverage report.
//
// @implements TOR-COV-9
func (a *auditor) unmeasured() []*project.Function {
	measured := map[*project.Function]bool{}
	for _, tool := range a.Coverage.Code {
		for _, part := range tool.Functions {
			measured[part.Function] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(a.Graph.Functions), func(f *project.Function) bool {
		return measured[f] || f.FileLevel
	})
}

func (a *auditor) codeGap(tool *coverage.Code, part coverage.CodePart, m project.Measure) Finding {
	f := Finding{Subject: part.Name, Related: string(m), Objective: structuralObjectives[m]}
	var lines []string
	for _, gap := range part.Gaps {
		if open := a.unaccounted(tool, gap); gap.Measure == m && open > 0 {
			// A line is known by its text, which stays when the function moves.
			f.extent += strings.Repeat(a.subjects.line(gap.File, gap.Line)+"\n", min(open, 1000))
			lines = append(lines, strconv.Itoa(gap.Line))
			if len(lines) == 1 {
				f.Position = diag.Position{File: gap.File, Line: gap.Line}
			}
		}
	}
	name, where := "the code outside functions", "line"
	if part.Function != nil {
		name = part.Function.Name
	}
	if len(lines) > 1 {
		where = "lines"
	}
	f.Message = fmt.Sprintf("%s has %s coverage of %d in %d by %s", name, m, part.Of(m).Covered, part.Of(m).Total,
		tool.Tool)
	if n := a.byAnalysis(tool, part, m); n > 0 {
		f.Message += fmt.Sprintf(", and %d by analysis", n)
	}
	f.Message += fmt.Sprintf("; see %s %s", where, listSome(lines))
	return f
}

// A codeMeasure is one measure of one function by one tool, or by any if that is nil.
type codeMeasure struct {
	tool    *coverage.Code
	subject string
	measure project.Measure
}

// doubted holds the figures that have a caveat of any weight, and those of outdated reports.
func (a *auditor) doubted() map[codeMeasure]bool {
	doubted := map[codeMeasure]bool{}
	for _, tool := range a.Coverage.Code {
		for _, caveat := range tool.Caveats {
			for _, m := range caveat.Measures {
				doubted[codeMeasure{tool, caveat.Subject, m}] = true
			}
		}
		for _, part := range tool.Functions {
			for _, m := range project.Measures {
				if len(tool.Outdated) > 0 {
					doubted[codeMeasure{tool, part.Name, m}] = true
				}
			}
		}
	}
	return doubted
}

// unmeasuredCode reports the lines that a figure leaves out or flatters, unless
// another tool covers their function in full. It keeps to the measures of
// uncoveredCode, and leaves to that rule a function that is in no report.
//
// @implements TOR-COV-14, TOR-COV-15
func (a *auditor) unmeasuredCode() {
	if !slices.ContainsFunc(a.Coverage.Code, func(tool *coverage.Code) bool { return len(tool.Caveats) > 0 }) {
		return
	}
	doubted, settled := a.doubted(), map[codeMeasure]bool{}
	for _, f := range a.unmeasured() {
		for _, m := range project.Measures {
			settled[codeMeasure{nil, f.Subject(), m}] = true
		}
	}
	for _, tool := range a.Coverage.Code {
		for _, part := range tool.Functions {
			for _, m := range project.Measures {
				tally := part.Of(m)
				if tally.Total > 0 && tally.Covered == tally.Total && !doubted[codeMeasure{tool, part.Name, m}] {
					settled[codeMeasure{nil, part.Name, m}] = true
				}
			}
		}
	}
	var order []codeMeasure
	caveats := map[codeMeasure][]coverage.Caveat{}
	for _, tool := range a.Coverage.Code {
		for _, caveat := range tool.Caveats {
			for _, m := range caveat.Measures {
				key := codeMeasure{tool, caveat.Subject, m}
				if caveat.Minor || settled[codeMeasure{nil, caveat.Subject, m}] || !a.reports(m, caveat.Subject) {
					continue
				}
				if caveats[key] == nil {
					order = append(order, key)
				}
				caveats[key] = append(caveats[key], caveat)
			}
		}
	}
	for _, key := range order {
		a.raise(a.caveatFinding(key, caveats[key]))
	}
}

// reports says whether shortfalls in a measure are findings at the level of a function.
//
// @implements TOR-COV-8
func (a *auditor) reports(m project.Measure, subject string) bool {
	return m == project.StatementCoverage || a.demandsAt(structuralObjectives[m], a.levelOf(subject, ""))
}

var caveatRemedies = map[project.CaveatKind]string{
	project.Excluded: "remove the exclusion and test the code, or waive it with the reason",
	project.Uninstrumented: "measure an unoptimised build with branches and no filter, " +
		"and write as an if what the compiler folds; if the code can never run, remove or waive it",
	project.Uncalled:   "add a test that calls it, remove it, or waive it with the reason",
	project.Uncounted:  "add the header to sources in [code] and test it, or waive it if it is not the project's",
	project.PartlyRun:  "add a test that runs the rest of the line, or waive it with the reason",
	project.SharedLine: "add a test for the other branches, or give the statement a line of its own",
}

func (a *auditor) caveatFinding(key codeMeasure, caveats []coverage.Caveat) Finding {
	first := caveats[0]
	f := Finding{
		Subject: key.subject, Related: string(key.measure), Objective: structuralObjectives[key.measure],
		Position: diag.Position{File: first.File, Line: first.Line}, Remedy: caveatRemedies[first.Kind],
	}
	var texts, kinds []string
	for _, kind := range project.CaveatKinds {
		var lines, callees []string
		reason := ""
		for _, caveat := range caveats {
			if caveat.Kind == kind {
				lines = append(lines, strconv.Itoa(caveat.Line))
				reason = cmp.Or(reason, caveat.Reason)
				texts = append(texts, a.subjects.line(caveat.File, caveat.Line)+caveat.Callee)
				callees = append(callees, fmt.Sprintf("%s (line %d)", caveat.Callee, caveat.Line))
			}
		}
		switch {
		case len(lines) == 0:
		case kind == project.Uncalled:
			kinds = append(kinds, "no run called "+listSome(callees))
		case len(lines) == 1:
			kinds = append(kinds, fmt.Sprintf("line %s is %s (%s)", lines[0], kind, reason))
		default:
			kinds = append(kinds, fmt.Sprintf("lines %s are %s (the first: %s)", listSome(lines), kind, reason))
		}
	}
	name := first.File
	if first.Function != nil {
		name = first.Function.Name
	}
	f.Message = fmt.Sprintf("in the %s coverage of %s by %s, %s", key.measure, name, key.tool.Tool,
		strings.Join(kinds, "; "))
	f.extent = strings.Join(texts, "\n")
	return f
}
