package sections

// @relation(TOR-SHOWN-6, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// printedTests is the number of cases up to which the PDF's matrices name each
// in full. Past it they are abridged and grouped.
const printedTests = 200

const (
	abridgedNote   = "A name that starts with … begins like the one before it."
	nothingToTrace = "There is nothing to trace from."
)

// sheetWords are short enough for the name of a sheet.
var sheetWords = map[trace.Item]string{
	trace.AllRequirements: "requirements", trace.SourceCode: "code",
	trace.TestCases: "cases", trace.TestProcedures: "procedures", trace.TestResults: "results",
}

func sheetWord(item trace.Item) string {
	return cmp.Or(sheetWords[item], strings.TrimSuffix(string(item), " requirements"))
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (x *index) traces() *report.Section {
	section := chapter("trace", "Trace data")
	for _, m := range x.Graph.Matrices() {
		section.Parts = append(section.Parts, part(
			report.Anchor("trace/"+sheetWord(m.From)+"-to-"+sheetWord(m.To)), capital(string(m.From))+" to "+string(m.To), x.matrix(m)...))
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
	table := x.matrixTable(m, false)
	var printed report.Block
	switch {
	case len(x.Graph.Tests) <= printedTests || !isOfTests(m.To) && !isOfTests(m.From):
		return []report.Block{table}
	case isOfTests(m.From):
		printed = x.groupedMatrix(m, table.Note)
	default:
		printed = x.matrixTable(m, true)
	}
	return []report.Block{report.For(report.Workbook|report.HTML, table), report.For(report.PDF, printed)}
}

// casesOf is the row of a requirement in the matrix that leads to the cases.
func casesOf(id string) report.Anchor { return report.Anchor("cases-of/" + id) }

func (x *index) matrixTable(m trace.Matrix, abridged bool) *report.Table {
	from, to := x.linker(m.From), x.linker(m.To)
	ofRequirements := !isOfTests(m.From) && m.From != trace.SourceCode
	note := count(len(m.Rows), "item") + ", each with a link."
	if unlinked := len(where(m.Rows, func(row trace.Row) bool { return len(row.Linked) == 0 })); unlinked > 0 {
		note = fmt.Sprintf("%s, of which %d %s no link.", count(len(m.Rows), "item"), unlinked, agree(unlinked, "has", "have"))
	}
	if abridged {
		note += " " + abridgedNote
	}
	return &report.Table{
		Sheet: capital(sheetWord(m.From)) + " to " + sheetWord(m.To), Apart: "Traces", Note: note, Empty: nothingToTrace,
		Columns: []report.Column{
			under("From", column(capital(string(m.From)))),
			unless(!ofRequirements || abridged, column("Title")), unless(!ofRequirements, filter("Status")),
			{Title: capital(string(m.To)), Under: "To", Spread: true},
		},
		Rows: report.Each(m.Rows, func(r trace.Row) report.Row {
			item, none := from(r.Item), "none"
			row := report.Cells(one(item), nil, nil, nil)
			if ofRequirements {
				n := x.Graph.Requirement(r.Item)
				if row.Cells[1], row.Cells[2] = plain(title(n)), x.status(n); n.Derived && x.isAbove(m.To, m.From) {
					none = "none: derived"
				}
			}
			if m.From == trace.SourceCode {
				none = withExclusion(none, x.functions[r.Item])
			} else if m.From == trace.TestCases && m.To == trace.AllRequirements {
				none = withExclusion(none, x.tests[r.Item].Functions)
			}
			linked := orNone(listOf(r.Linked, to), none)
			if row.Cells[3] = linked; abridged {
				x.abridge(linked, r.Linked)
			}
			switch m.From {
			case trace.SourceCode:
				row.Anchor = item.Link
			case trace.AllRequirements:
				row.Anchor = casesOf(r.Item)
			}
			return row
		}),
	}
}

// abridge leaves out the name of the model, which opens the ID of a generated
// case, where it is that of the case before.
func (x *index) abridge(list report.List, ids []string) {
	before := ""
	for i, id := range ids {
		if before != "" && stem(id) == before {
			list[i].Text = "…" + id[len(before):]
		} else if before = ""; x.tests[id].Kind == record.Generated {
			before = stem(id)
		}
	}
}

func (x *index) isAbove(a, b trace.Item) bool {
	depth := func(item trace.Item) int {
		return slices.IndexFunc(x.Graph.Tiers, func(t project.Tier) bool { return trace.ItemOf(t) == item })
	}
	return depth(a) >= 0 && depth(a) < depth(b)
}

// withExclusion words the lack of a link, with the reason that one of the functions gives for it.
func withExclusion(none string, functions []*project.Function) string {
	for _, f := range functions {
		if f.Excluded != "" {
			return none + ", excluded: " + f.Excluded
		}
	}
	return none
}

func (x *index) tags(f *project.Function) report.List {
	return slices.Compact(listOf(f.Tags, func(tag project.Tag) report.Span { return x.requirement(tag.ID) }))
}

func (x *index) functionEntry(subject string) report.Entry {
	entry := report.Entry{Anchor: x.function(subject).Link, Kind: "Function", Name: subject}
	for _, f := range x.functions[subject] {
		entry.Up = append(entry.Up, anchors(x.tags(f))...)
		none := withExclusion("nothing", []*project.Function{f})
		entry.Blocks = append(entry.Blocks, report.Facts{fact("Source", place(f.Position)), fact("Implements", orNone(x.tags(f), none))}, &report.Table{
			Columns: append(report.Columns("Measured by"), measureColumns(nil)...),
			Rows: report.Each(x.Coverage.Code, func(tool *coverage.Code) report.Row {
				return report.Cells(append([]report.Cell{plain(toolName(tool))}, measures(tool, x.measured[measuredFunction{tool, f}])...)...)
			}),
		})
		for _, tool := range x.Coverage.Code {
			entry.Blocks = append(entry.Blocks, functionGaps(tool, x.measured[measuredFunction{tool, f}])...)
		}
	}
	return entry
}
