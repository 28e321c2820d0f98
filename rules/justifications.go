package rules

// @relation(TOR-COV-17, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// JustificationsFolder, beside dossier.toml, has a file for each justification, so that none can clash in a merge.
const JustificationsFolder = "justifications"

var justifications = decisionFile{table: "justification", folder: JustificationsFolder, suffix: ".justification.toml"}

// analysable are the resolutions that an analysis can have. A missing test or requirement is a waiver's matter.
var analysable = []Resolution{"defensive code", "deactivated code", "dead code", "compiler artefact"}

// A Justification says why no test need cover a line, or some of its branches or conditions. What it accounts
// for is never added to what was measured.
type Justification struct {
	// Subject is "file:function", and Digest identifies all the code of that function,
	// and the definitions that it uses.
	Subject string `json:"subject" toml:"subject"`
	Digest  string `json:"digest" toml:"digest"`
	// Code is the line, and Offset the length of the function's code before it, without comments and spaces.
	Code   string `json:"code" toml:"code"`
	Offset int    `json:"offset" toml:"offset"`
	// Measure is StatementCoverage for a line that never runs, with all its branches and conditions.
	Measure project.Measure `json:"measure" toml:"measure"`
	// Outcomes are the branches or conditions, as Tool numbers the Total that the line has.
	Outcomes   []string   `json:"outcomes,omitempty" toml:"outcomes,omitempty"`
	Total      int        `json:"total,omitempty" toml:"total,omitempty"`
	Tool       string     `json:"tool,omitempty" toml:"tool,omitempty"`
	Reason     string     `json:"reason" toml:"reason"`
	Resolution Resolution `json:"resolution,omitempty" toml:"resolution,omitempty"`

	// Position is where it is written, and Source where its line is now, if it has not lapsed.
	Position diag.Position `json:"position" toml:"-"`
	Source   diag.Position `json:"source,omitzero" toml:"-"`
	State    WaiverState   `json:"state" toml:"-"`
	Grant    `toml:"-"`
}

// What words what is justified: "the line", or its branches or conditions.
func (j *Justification) What() string {
	if j.Measure == project.StatementCoverage {
		return "the line"
	}
	return strings.Join(j.Outcomes, "; ")
}

// An Analysed is what justifications account for of one measure of one tool, beside what that tool measured.
type Analysed struct {
	Tool     string          `json:"tool"`
	Imported bool            `json:"imported"`
	Measure  project.Measure `json:"measure"`
	Measured project.Tally   `json:"measured"`
	// ByAnalysis and Left add up to what was not covered.
	ByAnalysis int `json:"by_analysis"`
	Left       int `json:"left"`
}

type justificationFile struct {
	Version       int              `toml:"version"`
	Justification []*Justification `toml:"justification"`
}

func readJustifications(tree source.Tree, problems *diag.List) (all []*Justification) {
	for _, d := range justifications.apart(tree) {
		var file justificationFile
		before := len(*problems)
		lines := d.read(tree, &file, &file.Version, problems)
		if len(*problems) > before {
			continue
		}
		if len(file.Justification) == 0 {
			problems.Add(diag.Position{File: d.name, Line: 1}, "the file holds no justification", "remove it")
		}
		for i, j := range file.Justification {
			j.Position = d.position(lines, i)
			j.check(problems)
			all = append(all, j)
		}
	}
	return all
}

// @implements TOR-INPUT-7
func (j *Justification) check(problems *diag.List) {
	const again = `remove the file, and run "dossier justify"`
	j.Resolution = j.Resolution.plain()
	whole := j.Measure == project.StatementCoverage
	switch {
	case !strings.Contains(j.Subject, ":") || j.Digest == "" || j.Code == "" || j.Offset < 0:
		problems.Add(j.Position, "the justification lacks its subject, digest, code or offset", again)
	case !slices.Contains(project.Measures, j.Measure):
		problems.Add(j.Position, fmt.Sprintf("%q is not a measure", j.Measure),
			fmt.Sprintf("write one of %q", project.Measures))
	case whole && len(j.Outcomes) > 0:
		problems.Add(j.Position, "the justification of a whole line has no outcomes", again)
	case !whole && (len(j.Outcomes) == 0 || j.Total < 1 || j.Tool == ""):
		problems.Add(j.Position, "the justification lacks its outcomes, total or tool", again)
	default:
		j.checkGrounds(problems)
	}
}

func (j *Justification) checkGrounds(problems *diag.List) {
	if strings.TrimSpace(j.Reason) == "" {
		problems.Add(j.Position, "the justification has no reason", "say why no test can cover it, and why that is safe")
	} else if j.Resolution != "" && !slices.Contains(analysable, j.Resolution) {
		problems.Add(j.Position, fmt.Sprintf("%q is no outcome of an analysis", j.Resolution),
			fmt.Sprintf("give one of %q; a missing test or requirement is added, or waived", analysable))
	}
}

// toolFamily leaves out a tool's version. Total tells if another version counts otherwise.
func toolFamily(tool *coverage.Code) string {
	name, _, _ := strings.Cut(tool.Tool, " ")
	return name
}

// outcomesOf names what a line lacks of decision coverage or MC/DC.
func outcomesOf(gap coverage.Gap) (names []string) {
	for _, number := range gap.MissingBranches {
		names = append(names, fmt.Sprintf("branch %d", number))
	}
	if gap.Measure == project.MCDCCoverage && len(gap.Missing) == 0 {
		// The report only counts them, and the last stand for those that are missing.
		for number := gap.Covered + 1; number <= gap.Total; number++ {
			names = append(names, fmt.Sprintf("condition %d", number))
		}
	}
	for _, label := range gap.Missing {
		names = append(names, withoutColumn(label, gap))
	}
	return names
}

// withoutColumn tells a decision by the code before it, since its column moves with the spacing.
func withoutColumn(label string, gap coverage.Gap) string {
	head, number, _ := strings.Cut(label, " at column ")
	column, err := strconv.Atoi(number)
	for _, line := range gap.Source {
		if err == nil && line.Line == gap.Line && 0 < column && column <= len(line.Text) {
			return fmt.Sprintf("%s after %q", head, squeezed(line.Text[:column-1]))
		}
	}
	return label
}

// A gapKey is a gap of one tool.
type gapKey struct {
	tool    *coverage.Code
	file    string
	line    int
	measure project.Measure
}

func keyOf(tool *coverage.Code, gap coverage.Gap) gapKey {
	return gapKey{tool: tool, file: gap.File, line: gap.Line, measure: gap.Measure}
}

// gapsByLine holds a tool's gaps. Nested functions list the same gap, which is taken once.
func gapsByLine(tool *coverage.Code) map[diag.Position][]coverage.Gap {
	gaps, taken := map[diag.Position][]coverage.Gap{}, map[gapKey]bool{}
	for _, part := range tool.Functions {
		for _, gap := range part.Gaps {
			if at := (diag.Position{File: gap.File, Line: gap.Line}); !taken[keyOf(tool, gap)] {
				taken[keyOf(tool, gap)] = true
				gaps[at] = append(gaps[at], gap)
			}
		}
	}
	return gaps
}

// accounted counts how much of a gap some justifications of its line account for, and returns those that have a
// part in it. neverRan says that the line's statement is not covered either.
func accounted(tool *coverage.Code, gap coverage.Gap, neverRan bool, written []*Justification) (int, []*Justification) {
	outcomes := outcomesOf(gap)
	left := slices.Clone(outcomes)
	whole := false
	var used []*Justification
	for _, j := range written {
		names := func(outcome string) bool { return slices.Contains(j.Outcomes, outcome) }
		numberedAlike := j.Measure == gap.Measure && j.Tool == toolFamily(tool) && j.Total == gap.Total
		if j.Measure == project.StatementCoverage && neverRan {
			whole = true
			used = append(used, j)
		} else if numberedAlike && slices.ContainsFunc(outcomes, names) {
			left = slices.DeleteFunc(left, names)
			used = append(used, j)
		}
	}
	missing := gap.Total - gap.Covered
	if whole || len(outcomes) > 0 && len(left) == 0 {
		return missing, used
	}
	return min(len(outcomes)-len(left), missing-1), used
}

func neverRan(gaps []coverage.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap coverage.Gap) bool { return gap.Measure == project.StatementCoverage })
}

// applyJustifications sets the state of each justification, and notes what those in force account for.
//
// @implements TOR-COV-18
func (a *auditor) applyJustifications() {
	if len(a.report.Justifications) == 0 {
		return
	}
	code := newCodeFiles(a.Project)
	onLine := map[diag.Position][]*Justification{}
	for _, j := range a.report.Justifications {
		j.State = Lapsed
		if at, found := code.find(j); found {
			j.State = Unused
			j.Source = at
			onLine[at] = append(onLine[at], j)
		}
	}
	a.analysed = map[gapKey]int{}
	for _, tool := range a.Coverage.Code {
		sums := map[project.Measure]int{}
		for at, gaps := range gapsByLine(tool) {
			for _, gap := range gaps {
				n, used := accounted(tool, gap, neverRan(gaps), onLine[at])
				a.analysed[keyOf(tool, gap)] = n
				sums[gap.Measure] += n
				for _, j := range used {
					j.State = InForce
				}
			}
		}
		a.reportAnalysed(tool, sums)
	}
	slices.SortStableFunc(a.report.Justifications, func(j, k *Justification) int {
		return cmp.Or(j.Source.Compare(k.Source), j.Position.Compare(k.Position))
	})
}

func (a *auditor) reportAnalysed(tool *coverage.Code, sums map[project.Measure]int) {
	for _, m := range project.Measures {
		if measured := *tool.Total.Of(m); sums[m] > 0 {
			a.report.Analysed = append(a.report.Analysed, Analysed{
				Tool: tool.Tool, Imported: tool.Imported, Measure: m, Measured: measured, ByAnalysis: sums[m],
				Left: measured.Total - measured.Covered - sums[m],
			})
		}
	}
}

// unaccounted counts what a gap lacks that no justification accounts for.
func (a *auditor) unaccounted(tool *coverage.Code, gap coverage.Gap) int {
	return gap.Total - gap.Covered - a.analysed[keyOf(tool, gap)]
}

// byAnalysis counts what justifications account for in one measure of a function.
func (a *auditor) byAnalysis(tool *coverage.Code, part coverage.CodePart, m project.Measure) (n int) {
	for _, gap := range part.Gaps {
		if gap.Measure == m {
			n += a.analysed[keyOf(tool, gap)]
		}
	}
	return n
}

func (j *Justification) finding(message string) Finding {
	return Finding{
		Subject: j.Subject, Related: j.Position.File, Position: j.Position, Objective: structuralObjectives[j.Measure],
		Message: fmt.Sprintf("%s of %q in %s is justified, but %s", strings.Replace(j.What(), "the line", "all", 1),
			j.Code, j.Subject, message),
	}
}

// @implements TOR-COV-18
func (a *auditor) lapsedJustifications() {
	for _, j := range a.justifications {
		if j.State != Lapsed {
			continue
		}
		cause := "that code has changed, or a macro, type or variable that it uses"
		if file, _, _ := strings.Cut(j.Subject, ":"); a.subjects.named(file) == "" {
			cause = "there is no such file"
		}
		a.raise(j.finding(cause))
	}
}

// unusedJustifications says nothing where the measure was not taken, since nothing is then known of the line.
func (a *auditor) unusedJustifications() {
	for _, j := range a.justifications {
		measures := func(tool *coverage.Code) bool { return tool.Criteria[j.Measure] != "" }
		if j.State == Unused && slices.ContainsFunc(a.Coverage.Code, measures) {
			a.raise(j.finding(fmt.Sprintf("no report has that gap in line %d", j.Source.Line)))
		}
	}
}
