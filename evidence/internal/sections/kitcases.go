package sections

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/trace"
)

var kindWords = map[kit.Kind]string{kit.Pass: "must pass", kit.Defect: "seeded defect"}

func kitCase(r kit.Result) report.Span { return linkIf(true, "case", r.Name) }

func (x *index) kitCasesOf(n *trace.Node) []kit.Result {
	return where(x.Kit.Cases, func(r kit.Result) bool { return slices.Contains(r.Requirements, n.ID) })
}

func (x *index) kitRequirements() *report.Section {
	section := chapter("requirements", "Tool operational requirements")
	section.Blocks = []report.Block{
		prose("A requirement is verified if it has cases and each of them passed. One case that failed fails it. " +
			"One that did not run, or did not end, leaves it unknown."),
		report.For(report.Workbook, &report.Table{
			Sheet: "Requirements",
			Columns: []report.Column{
				column("ID"), filter("Status"), column("Title"), column("Text"), column("Cases"),
			},
			Rows: report.Each(x.Graph.Requirements, func(n *trace.Node) report.Row {
				cases := listOf(x.kitCasesOf(n), kitCase)
				cells := []report.Cell{plain(n.ID), x.status(n), plain(n.Title), plain(unwrapped(n.Text)), cases}
				return report.Row{Anchor: x.node(n).Link, Cells: cells}
			}),
		}),
	}
	for _, area := range x.kitAreas() {
		table := &report.Table{
			Columns: report.Columns("ID", "Requirement and its cases", "Status"),
			Rows:    report.Each(area.requirements, x.kitRequirementRow),
		}
		section.Parts = append(section.Parts, part(area.anchor(), area.title, report.For(report.PDF|report.HTML, table)))
	}
	return section
}

func (x *index) kitRequirementRow(n *trace.Node) report.Row {
	text := append(report.Styled(report.Strong, n.Title+"\n"), inline(unwrapped(n.Text))...)
	for _, r := range x.kitCasesOf(n) {
		mark := report.Span{Text: "\n" + verdictStatus(r.Verdict).Tone.Symbol() + " "}
		text = append(text, mark, kitCase(r), report.Span{Text: " (" + kindWords[r.Kind] + ")", Style: report.Muted})
	}
	return report.Row{Anchor: x.node(n).Link, Cells: []report.Cell{one(x.node(n)), text, x.status(n)}}
}

func (x *index) kitCases() *report.Section {
	return part("cases", "Cases and results", &report.Table{
		Sheet: "Cases",
		Note: "A case is a script that drives the program through its command line. One with a seeded defect passes if " +
			"the program catches the defect. The package holds each script under cases/, the files that they share under " +
			"fixtures/, and each log under logs/.",
		Columns: []report.Column{
			column("Case"), unprinted(filter("Kind")), column("What it shows"), column("Requirements"), filter("Verdict"),
		},
		Rows: report.Each(x.Kit.Cases, func(r kit.Result) report.Row {
			shows := append(inline(r.Title), report.Span{Text: prefixed("\n", r.Reason), Style: report.Strong, Verbatim: true})
			return report.Row{Anchor: kitCase(r).Link, Cells: []report.Cell{
				one(kitCase(r)), plain(kindWords[r.Kind]), shows, listOf(r.Requirements, x.requirement), verdictStatus(r.Verdict),
			}}
		}),
	})
}

func (x *index) kitEntries(yield func(report.Entry) bool) {
	_ = each(x.Graph.Requirements, x.kitRequirementEntry, yield) && each(x.Kit.Cases, x.kitCaseEntry, yield)
}

func (x *index) kitRequirementEntry(n *trace.Node) report.Entry {
	return report.Entry{
		Anchor: x.node(n).Link,
		Kind:   "Tool operational requirement",
		Name:   n.ID,
		Title:  n.Title,
		Status: x.status(n),
		Down:   anchors(listOf(x.kitCasesOf(n), kitCase)),
		Blocks: []report.Block{prose(unwrapped(n.Text)), facts(fact("Source", place(n.Position)))},
	}
}

func (x *index) kitCaseEntry(r kit.Result) report.Entry {
	verdict := verdictStatus(r.Verdict)
	var blocks []report.Block
	if r.Reason != "" {
		blocks = append(blocks, report.Paragraph{Text: report.Verbatim(r.Reason), Tone: verdict.Tone})
	}
	needs := listOf(r.Needs, func(tool kit.ToolName) report.Span { return report.Span{Text: string(tool)} })
	blocks = append(blocks, facts(fact("Kind", plain(kindWords[r.Kind])), fact("Needs", orNone(needs, "nothing"))))
	return report.Entry{
		Anchor:  kitCase(r).Link,
		Kind:    "Case",
		Name:    r.Name,
		Title:   r.Title,
		Status:  verdict,
		Up:      anchors(listOf(r.Requirements, x.requirement)),
		Blocks:  blocks,
		Details: slices.Concat(x.kitFile("Script", r.ScriptFile()), x.kitFile("Log", r.LogFile())),
	}
}

func (x *index) kitFile(heading, path string) []report.Block {
	var rows []report.Row
	for line := range strings.Lines(string(x.Kit.Files[path])) {
		rows = append(rows, report.Cells(report.Count(len(rows)+1), listedLine(strings.TrimSuffix(line, "\n"))))
	}
	return []report.Block{
		report.Heading{Text: heading},
		&report.Table{
			Listing: true,
			Empty:   "The case did not start.",
			Columns: report.Columns("Line", path),
			Rows:    slices.Values(rows),
		},
	}
}
