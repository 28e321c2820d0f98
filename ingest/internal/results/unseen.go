package results

// @relation(TOR-COV-15, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/model/project"
)

// This file finds the code that a compiler took away before it counted.

// findFolded finds the decisions within expressions that have no branches. Even
// without optimising, gcc makes "a > 100 ? 100 : a" a minimum.
func (a *account) findFolded() {
	if a.criteria[project.DecisionCoverage] == "" {
		return
	}
	absent := a.absentLines(a.variantSpans())
	for rest := a.survey.Statements; len(rest) > 0; {
		// Statements that share a line share its branches.
		span := rest[0].Span
		var first, heads, inner, ofConstants int
		for ; len(rest) > 0 && rest[0].Line <= span.EndLine; rest = rest[1:] {
			span.EndLine = max(span.EndLine, rest[0].EndLine)
			if rest[0].Decides {
				heads++
			}
			if inner == 0 {
				first = rest[0].Line
			}
			all, constant := a.library.Decisions(rest[0])
			inner += all
			ofConstants += constant
		}
		compiled := a.total(project.StatementCoverage, span) > 0 &&
			!slices.Contains(absent[span.Line:span.EndLine+1], true)
		lacking := heads + inner - a.total(project.DecisionCoverage, span)/2
		if inner > 0 && compiled && lacking > 0 {
			a.add(project.Caveat{Line: first, Kind: project.Uninstrumented, Measures: branchMeasures,
				Minor:  lacking <= ofConstants,
				Reason: "the report has no branches for a ?:, && or || in this statement or its macros"})
		}
	}
}

// findUncompiled finds the statements of measured functions that #if kept from the
// compiler. Whether the target's build has them is not known, so they are minor.
func (a *account) findUncompiled() {
	unmeasured := a.absentLines(a.functionSpans())
	// The variants are in the order of their ends, so an outer one comes after those in it.
	leftOutBy := map[int]code.Variant{}
	for _, v := range slices.Backward(a.survey.Variants) {
		_, isInner := leftOutBy[v.Line]
		if isInner || a.total(project.StatementCoverage, v.Span) > 0 {
			continue
		}
		for number := v.Line; number <= v.EndLine; number++ {
			leftOutBy[number] = v
		}
	}
	for _, s := range a.survey.Statements {
		v, isLeftOut := leftOutBy[s.Line]
		if !isLeftOut || v.ForTests || unmeasured[s.Line] || a.total(project.StatementCoverage, s.Span) > 0 {
			continue
		}
		caveat := project.Caveat{Line: s.Line, Kind: project.Uncompiled, Minor: true,
			Reason: "the measured build lacks what stands under " + v.Directive}
		decisions, _ := a.library.Decisions(s)
		if s.Decides || decisions > 0 {
			caveat.Measures = project.Measures
		} else if a.library.Acts(s) {
			caveat.Measures = statementOnly
		}
		a.add(caveat)
	}
}

func (a *account) variantSpans() (spans []code.Span) {
	for _, v := range a.survey.Variants {
		spans = append(spans, v.Span)
	}
	return spans
}

func (a *account) functionSpans() (spans []code.Span) {
	for _, f := range a.survey.Functions {
		spans = append(spans, f.Span)
	}
	return spans
}

// absentLines says of each line whether it lies in one of some stretches of which the
// reports have no line.
func (a *account) absentLines(stretches []code.Span) []bool {
	// opened counts, for each line, the absent stretches that start there less those that have ended.
	opened := make([]int, len(a.survey.Lines)+2)
	for _, span := range stretches {
		if a.total(project.StatementCoverage, span) == 0 {
			opened[span.Line]++
			opened[span.EndLine+1]--
		}
	}
	absent, open := make([]bool, len(opened)), 0
	for line := range opened {
		open += opened[line]
		absent[line] = open > 0
	}
	return absent
}
