package sections

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/trace"
)

// printedTests is the number of cases up to which the PDF has the matrices that
// take a row or an entry for each. Past it, one listing serves for them all.
const printedTests = 200

// sheetWords are short enough for the name of a sheet.
var sheetWords = map[trace.Item]string{
	trace.SystemRequirements: "system", trace.HighRequirements: "high-level", trace.LowRequirements: "low-level",
	trace.AllRequirements: "requirements", trace.SourceCode: "code",
	trace.TestCases: "cases", trace.TestProcedures: "procedures", trace.TestResults: "results",
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (x *index) traces() *report.Section {
	section := chapter("trace", "Trace data")
	for _, m := range x.Graph.Matrices() {
		section.Parts = append(section.Parts, part(
			report.Anchor("trace/"+sheetWords[m.From]+"-to-"+sheetWords[m.To]), capital(string(m.From))+" to "+string(m.To), x.matrix(m)...))
	}
	return section
}

func (x *index) linker(item trace.Item) func(string) report.Span {
	switch item {
	case trace.SourceCode:
		return x.function
	case trace.TestCases:
		return x.test
	case trace.TestProcedures:
		return x.procedure
	case trace.TestResults:
		return func(id string) report.Span {
			span := x.test(id)
			span.Text += " (" + testStatus(x.tests[id]).String() + ")"
			return span
		}
	}
	return x.requirement
}

func isOfTests(item trace.Item) bool {
	return item == trace.TestCases || item == trace.TestProcedures || item == trace.TestResults
}

func (x *index) matrix(m trace.Matrix) []report.Block {
	if (m.From == trace.SourceCode || m.To == trace.SourceCode) && len(x.Project.Settings.Code.Sources) == 0 {
		return absent("The settings name no source code, so there is no trace to it.")
	}
	from, to := x.linker(m.From), x.linker(m.To)
	ofRequirements := !isOfTests(m.From) && m.From != trace.SourceCode
	unlinked := len(where(m.Rows, func(row trace.Row) bool { return len(row.Linked) == 0 }))
	table := &report.Table{
		Sheet: capital(sheetWords[m.From]) + " to " + sheetWords[m.To], Empty: "There are no " + string(m.From) + ".",
		Note: fmt.Sprintf("%s, of which %d %s no link.", count(len(m.Rows), "item"), unlinked, agree(unlinked, "has", "have")),
		Columns: []report.Column{column(capital(string(m.From))), unless(!ofRequirements, unprinted(column("Title"))), unless(!ofRequirements, filter("Status")),
			{Title: capital(string(m.To)), Spread: true}},
		Rows: report.Each(m.Rows, func(row trace.Row) report.Row {
			item, none := from(row.Item), "none"
			cells := []report.Cell{one(item), nil, nil, nil}
			if n := x.Graph.Requirement(row.Item); ofRequirements {
				if cells[1], cells[2] = plain(title(n)), x.status(n); n.Derived && isAbove(m.To, m.From) {
					none = "none: derived"
				}
			}
			cells[3] = orNone(listOf(row.Linked, to), none)
			if m.From == trace.SourceCode {
				return report.Row{Anchor: item.Link, Cells: cells}
			}
			return report.Cells(cells...)
		}),
	}
	if m.From == trace.SourceCode {
		table.Empty = "The source code has no functions."
	}
	if !isOfTests(m.From) || len(x.Graph.Tests) <= printedTests {
		return []report.Block{table}
	}
	return []report.Block{report.For(report.Workbook|report.HTML, table), report.For(report.PDF, report.Paragraph{Text: report.Text{
		{Text: table.Note + " Each case stands with its procedure, requirements and result under "}, {Text: "Test cases", Link: "test-cases"},
		{Text: " or "}, {Text: "Imported results", Link: "imported"}, {Text: ". The workbook and the HTML also have this matrix by itself."},
	}})}
}

func isAbove(a, b trace.Item) bool {
	return a == trace.SystemRequirements || a == trace.HighRequirements && b == trace.LowRequirements
}

func (x *index) tags(f *project.Function) report.List {
	return slices.Compact(listOf(f.Tags, func(tag project.Tag) report.Span { return x.requirement(tag.ID) }))
}

func (x *index) functionEntry(subject string) report.Entry {
	entry := report.Entry{Anchor: x.function(subject).Link, Kind: "Function", Name: subject}
	for _, f := range x.functions[subject] {
		entry.Up = append(entry.Up, anchors(x.tags(f))...)
		entry.Blocks = append(entry.Blocks, report.Facts{fact("Source", place(f.Position)), fact("Implements", orNone(x.tags(f), "nothing"))}, &report.Table{
			Columns: append(report.Columns("Measured by"), measureColumns(nil)...),
			Rows: report.Each(x.Project.Imported.Structural, func(tool *project.Structural) report.Row {
				return report.Cells(append([]report.Cell{plain(tool.Tool)}, measures(tool, f)...)...)
			}),
		})
	}
	return entry
}
