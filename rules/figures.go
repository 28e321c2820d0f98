package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// This file words the figures that are the evidence for each objective.

func traced(level, above project.Level) func(*auditor) string {
	return func(a *auditor) string {
		if !slices.Contains(a.Graph.Levels, level) || !slices.Contains(a.Graph.Levels, above) {
			return ""
		}
		var total, linked, derived int
		for _, n := range a.Graph.Requirements {
			if n.Level != level {
				continue
			}
			total++
			if len(n.Up) > 0 {
				linked++
			} else if n.Derived {
				derived++
			}
		}
		return fmt.Sprintf("%d of %d have a parent; %d more are derived", linked, total, derived)
	}
}

func (a *auditor) codeTraced() string {
	if len(a.Graph.Functions) == 0 || !slices.Contains(a.Graph.Levels, project.Low) {
		return ""
	}
	isLow := func(t project.Tag) bool {
		n := a.Graph.Requirement(t.ID)
		return n != nil && n.Level == project.Low
	}
	var total, linked, excluded int
	for _, f := range a.Graph.Functions {
		if f.FileLevel {
			continue
		}
		total++
		if slices.ContainsFunc(f.Tags, isLow) {
			linked++
		} else if f.Excluded != "" {
			excluded++
		}
	}
	figure := fmt.Sprintf("%d of %d functions implement a low-level requirement", linked, total)
	if excluded > 0 {
		figure += fmt.Sprintf("; a comment excludes %d more", excluded)
	}
	return figure
}

// onExecutable keeps the tests whose results, if they have any, are not of a stand-in.
func (a *auditor) onExecutable(tests []*trace.Test) []*trace.Test {
	if a.Graph.StandIn == "" {
		return tests
	}
	return slices.DeleteFunc(slices.Clone(tests), a.Graph.OnStandIn)
}

// shownOnExecutable reports whether a requirement owes nothing to a stand-in.
func (a *auditor) shownOnExecutable(n *trace.Node) bool {
	return !slices.ContainsFunc(n.Tests, a.Graph.OnStandIn)
}

// passedCases counts the requirements that the figures of coverage count for a
// class of cases, at one level.
func passedCases(level project.Level, robust bool) func(*auditor) string {
	return func(a *auditor) string {
		class, steps := "normal-range", a.Coverage.Summary.Normal
		if robust {
			class = "robustness"
			steps = a.Coverage.Summary.Robustness
		}
		ranInClass := func(t *trace.Test) bool { return t.Robustness == robust && t.Executed() && t.NoCredit == "" }
		if !slices.ContainsFunc(a.Graph.Tests, ranInClass) {
			return ""
		}
		short := make(map[string]bool, len(steps.Verified.Missing))
		for _, id := range steps.Verified.Missing {
			short[id] = true
		}
		var total, passed, idle, untested int
		executed := false
		for i, n := range a.Graph.Requirements {
			r := a.Coverage.Requirements[i]
			cases := r.Normal
			if robust {
				cases = r.Robustness
			}
			switch {
			case r.Level != level || !r.Counted:
			case r.Normal.Total+r.Robustness.Total == 0:
				untested++
			case cases.Total > 0:
				total++
				executed = executed || slices.ContainsFunc(a.onExecutable(n.Tests), ranInClass)
				if !short[r.ID] && a.shownOnExecutable(n) {
					passed++
				} else if cases.Passed == cases.Total {
					idle++
				}
			}
		}
		if !executed {
			return ""
		}
		figure := fmt.Sprintf("%d of the %d requirements with %s cases pass them all", passed, total, class)
		if idle > 0 {
			figure += fmt.Sprintf(", not counting %d whose passes do not verify the executable", idle)
		}
		if untested > 0 {
			figure += fmt.Sprintf("; no case counts for %s", counted(untested, "other requirement"))
		}
		return figure
	}
}

func standings(tests []*trace.Test) map[record.Verdict]int {
	counts := map[record.Verdict]int{}
	for _, t := range tests {
		counts[t.Standing()]++
	}
	return counts
}

// results accounts for every case, so that its numbers add up to the records'.
func (a *auditor) results() string {
	all, tests := len(a.Graph.Tests), a.onExecutable(a.Graph.Tests)
	counts := standings(tests)
	if counts[trace.NotRun] == len(tests) {
		return ""
	}
	some := func(verdicts ...record.Verdict) (words []string) {
		for _, v := range verdicts {
			if counts[v] > 0 {
				words = append(words, fmt.Sprintf("%d %s", counts[v], v))
			}
		}
		return words
	}
	judged := counts[record.Passed] + counts[record.Failed] + counts[record.Error]
	missing := len(tests) - judged - counts[trace.SetAside]
	without := fmt.Sprintf("%d without a result", missing)
	if causes := some(record.Blocked, record.Unknown, trace.NotRun); causes != nil {
		without += " (" + strings.Join(causes, ", ") + ")"
	}
	parts := []string{fmt.Sprintf("%d of %d cases passed", counts[record.Passed], all)}
	parts = slices.Concat(parts, some(record.Failed, record.Error), []string{without}, some(trace.SetAside))
	if len(tests) < all {
		parts = append(parts, fmt.Sprintf("%d ran on %s", all-len(tests), a.Graph.StandIn))
	}
	return strings.Join(parts, "; ") + ". That the results are correct needs a review"
}

func verified(level project.Level) func(*auditor) string {
	return func(a *auditor) string {
		levels := a.Coverage.Summary.Levels
		at := slices.IndexFunc(levels, func(part coverage.Part) bool { return part.Name == string(level) })
		if at < 0 || levels[at].HasCases.Covered == 0 {
			return ""
		}
		shown := levels[at].Verified
		for i, n := range a.Graph.Requirements {
			item := a.Coverage.Requirements[i]
			if n.Level == level && item.Counted && item.Step == coverage.StepVerified && !a.shownOnExecutable(n) {
				shown.Covered--
			}
		}
		figure := fmt.Sprintf("%s have cases; %s are verified", levels[at].HasCases, shown)
		if others := levels[at].Verified.Covered - shown.Covered; others > 0 {
			figure += fmt.Sprintf(" on the executable, and %d on %s", others, a.Graph.StandIn)
		}
		return figure
	}
}

func structural(m project.Measure) func(*auditor) string {
	return func(a *auditor) string {
		var figures []string
		for _, tool := range a.Coverage.Code {
			if figure := tool.Figure(m); figure != "" && (tool.Imported || a.Graph.StandIn == "") {
				figures = append(figures, figure+a.besideFigure(tool, m))
			}
		}
		return strings.Join(figures, "; ")
	}
}

// besideFigure words the share of the code whose level asks for a measure, where that is not all of it, and
// what justifications account for.
func (a *auditor) besideFigure(tool *coverage.Code, m project.Measure) (words string) {
	var asked coverage.Figure
	partial := false
	for _, part := range tool.Functions {
		if a.demandsAt(structuralObjectives[m], a.levelOf(part.Name, "")) {
			asked.Covered += part.Of(m).Covered
			asked.Total += part.Of(m).Total
		} else {
			partial = true
		}
	}
	if partial {
		words = fmt.Sprintf("; %s in the code whose level asks for it", asked)
	}
	for _, analysed := range a.report.Analysed {
		if analysed.Tool == tool.Tool && analysed.Imported == tool.Imported && analysed.Measure == m {
			words += fmt.Sprintf("; apart from that, %d by analysis", analysed.ByAnalysis)
		}
	}
	return words
}
