package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/internal/pipeline"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/trace"
)

var allVerdicts = []record.Verdict{record.Passed, record.Failed, record.Error, record.Blocked, record.Unknown, trace.NotRun}

func verdictCounts(g *trace.Graph) map[record.Verdict]int {
	counts := map[record.Verdict]int{}
	for _, test := range g.Tests {
		counts[test.Verdict]++
	}
	return counts
}

// wordCounts words the counts that are not 0, in the order of the keys.
func wordCounts[K ~string](counts map[K]int, keys []K) string {
	var parts []string
	for _, key := range keys {
		if counts[key] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
		}
	}
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// printSummary prints the headline figures of a run or a build.
func printSummary(t *terminal, a *pipeline.Analysis) {
	s := a.Coverage.Summary
	statuses := slices.Clone(coverage.Statuses)
	slices.Reverse(statuses)
	cases, uncredited := wordCounts(verdictCounts(a.Graph), allVerdicts), 0
	for _, test := range a.Graph.Tests {
		if test.Verdict == record.Passed && test.NoCredit != "" {
			uncredited++
		}
	}
	if uncredited > 0 {
		cases += fmt.Sprintf("; %d of those passed earn no coverage", uncredited)
	}
	rows := [][]string{
		{"cases", cases},
		{"requirements", wordCounts(s.Statuses, statuses)},
		{"verified by test", s.Requirements.Verified.String()},
	}
	if s.ConditionsShown.Total > 0 {
		rows = append(rows, []string{"conditions shown", s.ConditionsShown.String()})
	}
	if s.Inputs.Total > 0 {
		rows = append(rows, []string{"input combinations", s.Inputs.String()})
	}
	if a.Findings != nil {
		rows = append(rows, []string{"audit", findingsHeadline(a.Findings.Findings)})
	}
	t.table(rows)
}
