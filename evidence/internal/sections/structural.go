package sections

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/project"
)

var measureNames = map[project.Measure]string{project.StatementCoverage: "Statement", project.DecisionCoverage: "Decision", project.MCDCCoverage: "MC/DC"}

func tallyShare(t *project.Tally) report.Share { return report.Share{Part: t.Covered, Whole: t.Total} }

// toolFigures returns a figure for each measure that a tool reports.
func toolFigures(tool *project.Structural) report.Figures {
	var figures report.Figures
	total := tool.Total()
	for _, m := range project.Measures {
		if tool.Criteria[m] != "" {
			label := fmt.Sprintf("%s coverage of the code, by %s", measureNames[m], tool.Tool)
			figures = append(figures, report.Figure{Label: label, Share: tallyShare(total.Of(m)), Link: "structural-coverage"})
		}
	}
	return figures
}

func (x *index) structuralFigures() report.Figures {
	var figures report.Figures
	for _, tool := range x.Project.Imported.Structural {
		figures = append(figures, toolFigures(tool)...)
	}
	return figures
}

func (x *index) structuralCoverage() *report.Section {
	section := part("structural-coverage", "Structural coverage")
	if len(x.Project.Imported.Structural) == 0 {
		section.Blocks = absent("No report of a coverage tool was given, so the structural coverage of the code is unknown.")
		return section
	}
	section.Blocks = []report.Block{prose("These figures are imported from the project's own coverage tools. Tools differ in what they count, so the figures of two are never added.")}
	for _, tool := range x.Project.Imported.Structural {
		var about report.Facts
		for _, m := range project.Measures {
			about = append(about, fact(measureNames[m], plain(cmp.Or(tool.Criteria[m], "not measured"))))
		}
		for _, path := range tool.Reports {
			about = append(about, fact("Imported from", x.imported(path)))
		}
		section.Blocks = append(section.Blocks, report.Heading{Text: "Measured by " + tool.Tool}, toolFigures(tool), about, x.functionCoverage(tool), x.codeGaps(tool))
	}
	return section
}

// imported names a file of another tool, with its digest.
func (x *index) imported(path string) report.Text {
	if x.digests[path] == "" {
		return report.Plain(path)
	}
	return report.Text{{Text: path + "\n"}, {Text: "SHA-256 " + x.digests[path], Style: report.Code}}
}

// measures words what a tool counted in a function, a cell for each measure.
func measures(tool *project.Structural, f *project.Function) []report.Cell {
	rollup, found := tool.Function(f)
	cells := make([]report.Cell, len(project.Measures))
	for i, m := range project.Measures {
		switch s := tallyShare(rollup.Of(m)); {
		case !found || tool.Criteria[m] == "":
			cells[i] = status(report.Neutral, "not measured")
		case s.Whole == 0:
			cells[i] = report.Styled(report.Muted, "none")
		default:
			cells[i] = status(s.Tone(), s.Ratio())
		}
	}
	return cells
}

func measureColumns(tool *project.Structural) []report.Column {
	var columns []report.Column
	for _, m := range project.Measures {
		columns = append(columns, unless(tool != nil && tool.Criteria[m] == "", column(measureNames[m])))
	}
	return columns
}

func (x *index) functionCoverage(tool *project.Structural) *report.Table {
	return &report.Table{
		Sheet: "Code coverage", Note: "Each function, as measured by " + tool.Tool + ".", Empty: "The settings name no source code, so there is no figure for each function.",
		Columns: append(report.Columns("Function", "Implements"), measureColumns(tool)...),
		Rows: report.Each(where(x.Graph.Functions, func(f *project.Function) bool { return !f.FileLevel }), func(f *project.Function) report.Row {
			return report.Cells(append([]report.Cell{one(x.function(f.Subject())), orNone(x.tags(f), "nothing")}, measures(tool, f)...)...)
		}),
	}
}

func (x *index) codeGaps(tool *project.Structural) *report.Table {
	total := tool.Total()
	type line struct {
		file   string
		number int
	}
	// Functions are in order of line, so a nested one replaces that around it.
	owners := map[line]string{}
	for _, f := range x.Graph.Functions {
		rollup, _ := tool.Function(f)
		for _, gap := range rollup.Gaps {
			owners[line{gap.File, gap.Line}] = f.Subject()
		}
	}
	note := "Each line on which a measure by " + tool.Tool + " falls short."
	if n := len(total.Partial); n > 0 {
		note += fmt.Sprintf(" The tool counts as covered a further %s that ran only in part.", count(n, "line"))
	}
	return &report.Table{
		Sheet: "Code gaps", Note: note, Empty: "No line that " + tool.Tool + " measured falls short.",
		Columns: []report.Column{column("Line"), column("Function"), filter("Measure"), column("Covered"), column("Of"), column("Missing")},
		Rows: report.Each(total.Gaps, func(gap project.CodeGap) report.Row {
			owner := x.function(owners[line{gap.File, gap.Line}])
			owner.Text = strings.TrimPrefix(owner.Text, gap.File+":")
			return report.Cells(place(gap.Position), one(owner), plain(measureNames[gap.Measure]), report.Count(gap.Covered), report.Count(gap.Total), joined(gap.Missing))
		}),
	}
}
