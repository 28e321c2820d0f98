package sections

// @relation(TOR-SHOWN-5, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

var measureNames = map[project.Measure]string{project.StatementCoverage: "Statement", project.DecisionCoverage: "Decision", project.MCDCCoverage: "MC/DC"}

func tallyShare(t project.Tally) report.Share { return report.Share{Part: t.Covered, Whole: t.Total} }

// toolName says whose figures these are, and whether they are of this run.
func toolName(tool *coverage.Code) string {
	if tool.Imported {
		return tool.Tool + ", imported"
	}
	return tool.Tool
}

// toolFigures returns a figure for each measure that a tool reports.
func toolFigures(tool *coverage.Code) report.Figures {
	var figures report.Figures
	for _, m := range project.Measures {
		if tool.Criteria[m] != "" {
			label := fmt.Sprintf("%s coverage of the code (%s)", measureNames[m], toolName(tool))
			figures = append(figures, report.Figure{
				Label: label, Share: tallyShare(*tool.Total.Of(m)), Link: "structural-coverage",
				Caveats: tool.Notes[m] != "",
			})
		}
	}
	return figures
}

func (x *index) structuralFigures() report.Figures {
	var figures report.Figures
	for _, tool := range x.Coverage.Code {
		figures = append(figures, toolFigures(tool)...)
	}
	return figures
}

// measureObjectives are the objectives that ask for each measure.
var measureObjectives = map[project.Measure]string{project.StatementCoverage: "A-7.7", project.DecisionCoverage: "A-7.6", project.MCDCCoverage: "A-7.5"}

// notMeasured says what the figures on the code leave out, if anything: measures
// that the software level asks for, and functions. Bars at 100% do not show it.
func (x *index) notMeasured() []report.Block {
	var missing, sentences []string
	level := ""
	for _, m := range project.Measures {
		asked := x.Audit != nil && slices.ContainsFunc(x.Audit.Objectives, func(o rules.Objective) bool { return o.ID == measureObjectives[m] })
		if asked && !slices.ContainsFunc(x.Coverage.Code, func(tool *coverage.Code) bool { return tool.Criteria[m] != "" }) {
			missing = append(missing, measureNames[m])
			level = cmp.Or(level, rules.LevelAsking(x.Project.Settings, m))
		}
	}
	if len(missing) > 0 {
		sentences = append(sentences, fmt.Sprintf("Coverage of the code that level %s asks for and no tool measured: %s.", level, strings.Join(missing, ", ")))
	}
	if n := len(x.unmeasured(x.Coverage.Code...)); n > 0 && len(x.Coverage.Code) > 0 {
		sentences = append(sentences, "The figures on the code leave out "+count(n, "function")+" that no tool measured.")
	}
	var blocks []report.Block
	if len(sentences) > 0 {
		blocks = append(blocks, doubt(strings.Join(sentences, " ")))
	}
	for _, tool := range x.Coverage.Code {
		blocks = append(blocks, toolNotes(tool)...)
	}
	return blocks
}

func doubt(text string) report.Block {
	return report.Paragraph{Text: report.Plain(report.Doubtful.Symbol() + " " + text)}
}

// toolNotes says what each figure of a tool does not show, once for the figures
// with the same note.
func toolNotes(tool *coverage.Code) (blocks []report.Block) {
	for i, m := range project.Measures {
		alike := func(other project.Measure) bool { return tool.Notes[other] == tool.Notes[m] }
		if tool.Notes[m] == "" || slices.ContainsFunc(project.Measures[:i], alike) {
			continue
		}
		names := namesOf(where(project.Measures, alike))
		text := fmt.Sprintf("%s coverage (%s) is not the whole account – %s.", names, toolName(tool), tool.Notes[m])
		blocks = append(blocks, doubt(text))
	}
	return blocks
}

func namesOf(measures []project.Measure) string {
	names := make([]string, len(measures))
	for i, m := range measures {
		names[i] = measureNames[m]
	}
	return strings.Join(names, ", ")
}

// unmeasured returns the functions of the sources that none of some tools measured.
func (x *index) unmeasured(tools ...*coverage.Code) []*project.Function {
	return where(x.Graph.Functions, func(f *project.Function) bool {
		return !f.FileLevel && !slices.ContainsFunc(tools, func(tool *coverage.Code) bool { return x.measured[measuredFunction{tool, f}] != nil })
	})
}

func (x *index) structuralCoverage() *report.Section {
	section := part("structural-coverage", "Structural coverage")
	if len(x.Coverage.Code) == 0 {
		section.Blocks = absent("No report of a coverage tool was given, so the structural coverage of the code is unknown.")
		return section
	}
	section.Blocks = []report.Block{prose("The coverage tools named below measured these figures. Tools differ in what they count, so the figures of two are never added.")}
	section.Blocks = append(section.Blocks, x.analysedNote()...)
	for _, tool := range x.Coverage.Code {
		var about report.Facts
		for _, m := range project.Measures {
			about = append(about, fact(measureNames[m], plain(cmp.Or(tool.Criteria[m], "not measured"))))
		}
		if n := len(x.unmeasured(tool)); n > 0 {
			about = append(about, fact("Left out", plain(count(n, "function")+" of the sources, which this tool did not measure")))
		}
		if !tool.Imported {
			about = append(about, fact("Measured during", plain("the run of this package's cases")))
		}
		if tool.StimulusOnly {
			about = append(about, fact("Counted", plain("only cases that passed and earn coverage, without their set-ups")))
		}
		for _, path := range where(tool.Reports, func(string) bool { return tool.Imported }) {
			about = append(about, fact("Imported from", x.imported(path)))
		}
		for _, path := range tool.Outdated {
			about = append(about, fact("Out of date", plain(path+" is older than the code or the tests")))
		}
		section.Blocks = append(section.Blocks, report.Heading{Text: "Measured by " + toolName(tool)}, toolFigures(tool))
		section.Blocks = append(section.Blocks, toolNotes(tool)...)
		section.Blocks = append(section.Blocks, about, x.codeGaps(tool))
		if len(tool.Caveats) > 0 {
			section.Blocks = append(section.Blocks, x.codeCaveats(tool))
		}
		section.Blocks = append(section.Blocks, x.functionCoverage(tool), x.requirementCode(tool))
		if len(tool.Reach) > 0 {
			section.Blocks = append(section.Blocks, report.Heading{Text: "Code that each requirement's cases ran"},
				report.For(report.PDF, x.printedReach(tool)), report.For(report.Workbook|report.HTML, x.reachTable(tool)))
		}
	}
	return section
}

// imported names a file of another tool, with its digest.
func (x *index) imported(path string) report.Text {
	return report.Text{{Text: path}, {Text: prefixed("\nSHA-256 ", x.digests[path]), Style: report.Code}}
}

// measures words what a tool counted, a cell for each measure. The part is nil
// for code that the tool did not measure.
func measures(tool *coverage.Code, part *coverage.CodePart) []report.Cell {
	cells := make([]report.Cell, len(project.Measures))
	for i, m := range project.Measures {
		if part == nil || tool.Criteria[m] == "" {
			cells[i] = status(report.Neutral, "not measured")
		} else if s := tallyShare(*part.Of(m)); part.Notes[m] != "" {
			cells[i] = noted(s)
		} else if s.Whole == 0 {
			cells[i] = report.Styled(report.Muted, "none to cover")
		} else {
			cells[i] = status(s.Tone(), s.Ratio())
		}
	}
	return cells
}

// noted words a share that is not the whole account, and so never shows it as good.
// The table of caveats has the lines.
func noted(s report.Share) report.Cell {
	if s.Whole == 0 {
		return status(report.Doubtful, "left out")
	}
	tone := s.Tone()
	if s.Part == s.Whole {
		tone = report.Doubtful
	}
	return status(tone, s.Ratio()+", with caveats")
}

// measureColumns leaves out what the tool, if there is one, does not measure.
func measureColumns(tool *coverage.Code) []report.Column {
	var columns []report.Column
	for _, m := range project.Measures {
		columns = append(columns, unless(tool != nil && tool.Criteria[m] == "", column(measureNames[m])))
	}
	return columns
}

// A measuredFunction is the key to what one tool counted in one function.
type measuredFunction struct {
	tool     *coverage.Code
	function *project.Function
}

func (x *index) functionCoverage(tool *coverage.Code) *report.Table {
	return &report.Table{
		Itemised: true,
		Sheet:    "Code coverage", Note: "Each function, as measured by " + toolName(tool) + ".", Empty: "The settings name no source code, so there is no figure for each function.",
		Columns: append(report.Columns("Function", "Implements"), measureColumns(tool)...),
		Rows: report.Each(where(x.Graph.Functions, func(f *project.Function) bool { return !f.FileLevel }), func(f *project.Function) report.Row {
			return report.Cells(append([]report.Cell{one(x.function(f.Subject())), orNone(x.tags(f), "nothing")}, measures(tool, x.measured[measuredFunction{tool, f}])...)...)
		}),
	}
}

func (x *index) requirementCode(tool *coverage.Code) *report.Table {
	return &report.Table{
		Itemised: true,
		Sheet:    "Code by requirement", Note: "The functions that implement each requirement, added up, as measured by " + toolName(tool) + ". Any test may have covered them.",
		Empty:   "No function that " + tool.Tool + " measured implements a requirement.",
		Columns: slices.Concat(report.Columns("Requirement"), measureColumns(tool), report.Columns("Functions not measured")),
		Rows: report.Each(tool.Requirements, func(p coverage.CodePart) report.Row {
			return report.Cells(slices.Concat([]report.Cell{one(x.requirement(p.Name))}, measures(tool, &p), []report.Cell{report.Count(p.Unmeasured)})...)
		}),
	}
}

func (x *index) codeGaps(tool *coverage.Code) *report.Table {
	return &report.Table{
		Sheet: "Code gaps", Note: "Each line on which a measure by " + toolName(tool) + " falls short.", Empty: "No line that " + tool.Tool + " measured falls short.",
		Columns: []report.Column{
			column("Line"), column("Function"), filter("Measure"), column("Covered"), column("Of"),
			sheetOnly("Missing"), sheetOnly("Source"), {Title: "Source", Omit: report.Workbook},
		},
		Rows: func(yield func(report.Row) bool) {
			for _, p := range tool.Functions {
				if !each(p.Gaps, func(gap coverage.Gap) report.Row {
					owner := x.function(p.Name)
					owner.Text = strings.TrimPrefix(owner.Text, gap.File+":")
					return report.Cells(place(diag.Position{File: gap.File, Line: gap.Line}), one(owner), plain(measureNames[gap.Measure]),
						report.Count(gap.Covered), report.Count(gap.Total), gapMissing(gap), gapSource(gap), gapAccount(gap))
				}, yield) {
					return
				}
			}
		},
	}
}

func (x *index) codeCaveats(tool *coverage.Code) *report.Table {
	return &report.Table{
		Sheet: "Code caveats",
		Note: "Each line that the figures of " + toolName(tool) +
			" leave out, or count as covered though not all of it is known to have run.",
		Columns: []report.Column{
			column("Line"), column("Function"), filter("It is"), column("Measures"), column("Why"),
		},
		Rows: report.Each(tool.Caveats, func(c coverage.Caveat) report.Row {
			owner := x.function(c.Subject)
			owner.Text = strings.TrimPrefix(owner.Text, c.File+":")
			return report.Cells(place(diag.Position{File: c.File, Line: c.Line}), one(owner), plain(string(c.Kind)),
				plain(namesOf(c.Measures)), plain(c.Reason))
		}),
	}
}
