package results

// @relation(TOR-COV-6, scope=file)

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// An account is what one tool says of one file, beside what the file holds.
type account struct {
	path string
	traits
	lines     lines
	functions functions
	// criteria has the measures that the tool took of any file.
	criteria map[project.Measure]string
	included bool

	library *code.Library
	// survey is empty for a file that counts for nothing, or that the reports do not fit.
	survey *code.Survey
	// sums holds for each measure the running total of the lines' denominators.
	sums    map[project.Measure][]int
	caveats map[int][]project.Caveat
}

// total adds up the denominators of a measure over some lines.
func (a *account) total(m project.Measure, span code.Span) int {
	if a.sums[m] == nil {
		sums := make([]int, len(a.survey.Lines)+2)
		for number := range len(sums) - 1 {
			sums[number+1] = sums[number] + a.lines[number].tally(m).Total
		}
		if a.sums == nil {
			a.sums = map[project.Measure][]int{}
		}
		a.sums[m] = sums
	}
	return a.sums[m][span.EndLine+1] - a.sums[m][span.Line]
}

// compiledSteps leaves out the steps of functions that the reports lack altogether,
// which the audit tells of, and those in a branch of #if that was not compiled.
func (a *account) compiledSteps() []code.Step {
	absent := a.absentLines(slices.Concat(a.variantSpans(), a.functionSpans()))
	return slices.DeleteFunc(slices.Clone(a.survey.Steps), func(step code.Step) bool { return absent[step.Line] })
}

// checkMCDC keeps in the denominator the conditions that have branches and no MC/DC.
// clang gives none for a decision with another nested in it, or with too many conditions.
//
// @implements TOR-COV-12
func (c *combiner) checkMCDC(a *account, tool string) {
	if a.criteria[project.MCDCCoverage] == "" {
		return
	}
	first, branches, obligations := 0, 0, 0
	for number, line := range a.lines {
		first = min(cmp.Or(first, number), number)
		branches += line.tally(project.DecisionCoverage).Total
		obligations += line.tally(project.MCDCCoverage).Total
	}
	added := a.addUnmeasuredConditions(tool)
	// gcc measures a decision of one condition too, so it needs no source to tell.
	lacks := added || a.criteria[project.MCDCCoverage] == maskingMCDC && branches > 0 && a.mayHaveCondition()
	if lacks && obligations == 0 {
		c.notices = append(c.notices, notice(incompleteReport, diag.Position{File: a.path, Line: first},
			tool+" gives branches for this file but no MC/DC, as it does for others",
			"compile it with gcc's -fcondition-coverage or clang's -fcoverage-mcdc, and heed the compiler's warnings"))
	}
}

// mayHaveCondition is false for a file whose branches are all those of a switch, or
// of exceptions.
func (a *account) mayHaveCondition() bool {
	if len(a.survey.Steps) == 0 {
		return true
	}
	return slices.ContainsFunc(a.compiledSteps(), func(step code.Step) bool {
		return step.Decides && !step.Selects || step.Chooses || a.library.Operators(step) > 0
	})
}

// @implements TOR-COV-12
func (a *account) addUnmeasuredConditions(tool string) (added bool) {
	steps := slices.DeleteFunc(a.compiledSteps(), func(step code.Step) bool { return step.Selects })
	for len(steps) > 0 {
		// Steps that share a line share its outcomes.
		span, operators := steps[0].Span, 0
		for ; len(steps) > 0 && steps[0].Line <= span.EndLine; steps = steps[1:] {
			span.EndLine = max(span.EndLine, steps[0].EndLine)
			operators += a.library.Operators(steps[0])
		}
		conditions := min(operators+1, a.total(project.DecisionCoverage, span)/2)
		measured := a.total(project.MCDCCoverage, span) / a.perCondition
		// Only clang is known to list every condition as it is written.
		exact := a.ofCompiler && a.perCondition == 1
		if conditions < 2 || measured >= conditions || measured > 0 && !exact {
			continue
		}
		unmeasured := outcome{measure: project.MCDCCoverage, owner: "unmeasured",
			label: "conditions that " + tool + " did not measure"}
		a.lines.at(span.Line).count(unmeasured, 0, max(conditions-measured, 2)*a.perCondition)
		added = true
	}
	return added
}

// file completes the account.
func (a *account) file() *project.MeasuredFile {
	a.caveats = map[int][]project.Caveat{}
	a.findExcluded()
	a.findUncalled()
	a.findUninstrumented()
	a.findFolded()
	a.findUncompiled()
	a.findPartlyRun()
	a.findSharingFunctions()
	file := &project.MeasuredFile{Path: a.path, Included: a.included}
	for _, number := range slices.Sorted(maps.Keys(a.lines)) {
		if line := a.lines[number]; line.code || len(line.outcomes) > 0 {
			measured := line.measure(number)
			a.quote(&measured)
			file.Lines = append(file.Lines, measured)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(a.caveats)) {
		file.Caveats = append(file.Caveats, a.caveats[number]...)
	}
	return file
}

// add notes a caveat on those of its measures that the tool took, and on which the
// line has none yet.
func (a *account) add(c project.Caveat) {
	c.Measures = slices.DeleteFunc(slices.Clone(c.Measures), func(m project.Measure) bool {
		has := func(other project.Caveat) bool { return slices.Contains(other.Measures, m) }
		return a.criteria[m] == "" || slices.ContainsFunc(a.caveats[c.Line], has)
	})
	if len(c.Measures) > 0 {
		a.caveats[c.Line] = append(a.caveats[c.Line], c)
	}
}

var (
	statementOnly  = []project.Measure{project.StatementCoverage}
	branchMeasures = []project.Measure{project.DecisionCoverage, project.MCDCCoverage}
)

// lacking returns the measures of branches of which some lines have nothing.
func (a *account) lacking(span code.Span) []project.Measure {
	return slices.DeleteFunc(slices.Clone(branchMeasures), func(m project.Measure) bool { return a.total(m, span) > 0 })
}

// @implements TOR-COV-14
func (a *account) findExcluded() {
	for _, e := range a.survey.Exclusions {
		if e.ByCompiler || !a.ofCompiler {
			a.checkExclusion(e)
		}
	}
	for number, line := range a.lines {
		measures := slices.DeleteFunc(slices.Clone(project.Measures), func(m project.Measure) bool {
			ofWholeLine := slices.Contains(line.excluded, project.StatementCoverage) && a.survey.MayBranch(number)
			return !slices.Contains(line.excluded, m) && !ofWholeLine
		})
		a.add(project.Caveat{Line: number, Kind: project.Excluded, Measures: measures,
			Reason: "the report marks it as excluded"})
	}
}

// checkExclusion notes the lines of an exclusion, if the tool obeyed it.
//
// @implements TOR-COV-14
func (a *account) checkExclusion(e code.Exclusion) {
	hasLines := a.total(project.StatementCoverage, e.Span) > 0
	hasBranches := a.total(project.DecisionCoverage, e.Span) > 0
	if e.Scope == code.AllCode && hasLines || e.Scope == code.AllBranches && hasBranches {
		return
	}
	for number := e.Line; number <= e.EndLine; number++ {
		var measures []project.Measure
		switch {
		case !a.survey.HoldsCode(number):
		case e.Scope == code.SomeBranches:
			measures = []project.Measure{project.DecisionCoverage}
		case e.Scope == code.AllBranches && (a.survey.MayBranch(number) || e.Line == e.EndLine):
			measures = a.lacking(code.Span{Line: number, EndLine: number})
		case e.Scope == code.AllCode && a.survey.MayBranch(number):
			measures = project.Measures
		case e.Scope == code.AllCode:
			measures = statementOnly
		}
		a.add(project.Caveat{Line: number, Kind: project.Excluded, Measures: measures, Reason: "by " + e.Marker})
	}
}

// findUninstrumented finds what is missing for no reason that the source gives: a
// tool's options, an optimiser, or code that can never run.
func (a *account) findUninstrumented() {
	// A compiler may turn && and || into no branch, but hardly all those of a file.
	noBranches := a.total(project.DecisionCoverage, code.Span{EndLine: len(a.survey.Lines)}) == 0
	for _, step := range a.compiledSteps() {
		caveat := project.Caveat{Line: step.Line, Kind: project.Uninstrumented}
		switch {
		case !a.library.YieldsCode(step):
		case a.total(project.StatementCoverage, step.Span) == 0 && !step.Decides:
			caveat.Measures, caveat.Reason = statementOnly, "the report has no line for this statement"
		case a.total(project.StatementCoverage, step.Span) == 0:
			caveat.Measures, caveat.Reason = project.Measures, "the report has no line for this decision"
		case step.Decides && a.total(project.DecisionCoverage, step.Span) == 0, noBranches &&
			a.library.Operators(step) > 0:
			caveat.Measures, caveat.Reason = a.lacking(step.Span), "the report has no branches for this decision"
		case step.Decides && !step.Selects && a.criteria[project.MCDCCoverage] == maskingMCDC:
			caveat.Measures, caveat.Reason = a.lacking(step.Span), "the report has no conditions for this decision"
		}
		a.add(caveat)
	}
}

// @implements TOR-COV-15
func (a *account) findPartlyRun() {
	const sharesLine = "a statement shares the line of its condition"
	for number, line := range a.lines {
		if line.ran && !line.whole {
			// An operand that is never evaluated is no statement.
			minor := len(a.survey.Lines) > 0 && !a.survey.MayHoldSeveral(number)
			a.add(project.Caveat{Line: number, Kind: project.PartlyRun, Measures: statementOnly, Minor: minor,
				Reason: "some of its code never ran"})
		}
	}
	for _, step := range a.survey.Steps {
		line := a.lines[step.Line]
		if a.ofCompiler || !step.Guarded || line == nil || !line.ran {
			continue
		}
		caveat := project.Caveat{Line: step.Line, Kind: project.SharedLine, Measures: statementOnly}
		branches := line.tally(project.DecisionCoverage)
		switch {
		case branches.Total == 0:
			caveat.Reason = sharesLine + ", and the report has no branches"
			caveat.Minor = true
		case branches.Covered < branches.Total:
			caveat.Reason = fmt.Sprintf("%s, and %d of its %d branches were taken",
				sharesLine, branches.Covered, branches.Total)
		default:
			continue
		}
		a.add(caveat)
	}
}
