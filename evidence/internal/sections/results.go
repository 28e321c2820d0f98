package sections

// @relation(TOR-SHOWN-4, scope=file)

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// A tally counts cases by their standing.
type tally map[record.Verdict]int

func tallyOf(tests []*trace.Test) tally {
	t := tally{}
	for _, test := range tests {
		t[test.Standing()]++
	}
	return t
}

// notPassed leaves out the cases that are set aside.
func (t tally) notPassed() (n int) {
	for verdict, cases := range t {
		if verdict != record.Passed && verdict != trace.SetAside {
			n += cases
		}
	}
	return n
}

// worst is Passed only if every case that is not set aside passed, and there is one.
func (t tally) worst() record.Verdict {
	for _, verdict := range trace.Standings[1:] {
		if t[verdict] > 0 && (verdict != trace.SetAside || t[record.Passed] == 0) {
			return verdict
		}
	}
	return record.Passed
}

// tone is none if every case passed.
func (t tally) tone() report.Tone { return toneIf(t.notPassed(), verdictStatus(t.worst()).Tone) }

func (t tally) String() string {
	var words []string
	for _, verdict := range trace.Standings {
		if t[verdict] > 0 {
			words = append(words, fmt.Sprintf("%d %s", t[verdict], verdict))
		}
	}
	return strings.Join(words, ", ")
}

func isImported(t *trace.Test) bool { return t.Result != nil }

func (x *index) results() *report.Section {
	own := where(x.Graph.Tests, func(t *trace.Test) bool { return !isImported(t) })
	return chapter("results", "Results",
		part("verdicts", "Verdicts", x.verdictTable()),
		part("not-passed", "Cases that did not pass", slices.Concat(x.notPassed(own), x.setAside(own))...),
		part("records", "Records", x.records(own)...),
		part("signals", "Signals", x.signals()...),
		part("imported", "Imported results", x.importedResults()...))
}

func (x *index) verdictTable() *report.Table {
	table := &report.Table{Sheet: "Verdicts", Note: "Cases by their origin and verdict.", Empty: "There are no test cases.", Columns: report.Columns("Origin", "Cases")}
	anyAside := slices.ContainsFunc(x.Graph.Tests, (*trace.Test).IsAside)
	verdicts := where(trace.Standings, func(v record.Verdict) bool { return v != trace.SetAside || anyAside })
	for _, verdict := range verdicts {
		table.Columns = append(table.Columns, column(verdictStatus(verdict).String()))
	}
	row := func(name string, tests []*trace.Test) report.Row {
		cells, tally := []report.Cell{plain(name), report.Count(len(tests))}, tallyOf(tests)
		for _, verdict := range verdicts {
			cells = append(cells, report.Count(tally[verdict]))
		}
		return report.Cells(cells...)
	}
	byKind := map[record.Kind][]*trace.Test{}
	for _, t := range x.Graph.Tests {
		byKind[t.Kind] = append(byKind[t.Kind], t)
	}
	var rows []report.Row
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		rows = append(rows, row(kind.Word(), byKind[kind]))
	}
	if len(rows) > 0 {
		rows = append(rows, row("Total", x.Graph.Tests))
		rows[len(rows)-1].Total = true
	}
	table.Rows = slices.Values(rows)
	return table
}

// notPassed lists the cases that did not pass, the worst first. The PDF prints
// in full those that ran.
func (x *index) notPassed(own []*trace.Test) []report.Block {
	tests := where(own, func(t *trace.Test) bool { return t.Verdict != record.Passed && !t.IsAside() })
	slices.SortStableFunc(tests, func(a, b *trace.Test) int {
		return slices.Index(trace.Standings, a.Verdict) - slices.Index(trace.Standings, b.Verdict)
	})
	empty := "Every case of the project's own passed."
	if len(own) == 0 {
		empty = "The project has no cases but those imported."
	} else if slices.ContainsFunc(own, (*trace.Test).IsAside) {
		empty = "Every case of the project's own passed, but for those that are set aside."
	}
	list := &report.Table{
		Sheet: "Not passed", Note: "The cases that did not pass, the worst first. Imported results are listed apart.",
		Empty:   empty,
		Columns: []report.Column{column("Case"), column("Requirements"), unless(x.oneUnit(), filter("Unit")), filter("Verdict"), column("Why")},
		Rows: report.Each(tests, func(t *trace.Test) report.Row {
			return report.Cells(one(x.test(t.ID)), x.verifies(t), one(x.unit(t.Unit)), testStatus(t), x.cause(t.Reason))
		}),
	}
	if len(tests) == 0 {
		return []report.Block{list}
	}
	return []report.Block{report.For(report.Workbook|report.HTML, list), report.Only{Media: report.PDF, Blocks: func(yield func(report.Block) bool) {
		for _, t := range where(tests, printedInFull) {
			if !yield(report.Heading{Text: t.ID, Anchor: x.test(t.ID).Link, Status: testStatus(t), Keep: 200}) || !yield(report.For(report.PDF, x.recordBlocks(t)...)) {
				return
			}
		}
		if rest := where(tests, func(t *trace.Test) bool { return !printedInFull(t) }); len(rest) > 0 {
			_ = yield(report.Heading{Text: "Cases that were blocked or not run"}) && yield(x.byReason(rest))
		}
	}}}
}

// setAside lists the cases that weigh nothing. The PDF counts them by their reason.
func (x *index) setAside(own []*trace.Test) []report.Block {
	tests := where(own, (*trace.Test).IsAside)
	if len(tests) == 0 {
		return nil
	}
	const note = "These could not be carried out, and count neither for nor against their requirements."
	counted := x.byReason(tests)
	counted.Note = note
	return []report.Block{
		report.For(report.PDF|report.HTML, report.Heading{Text: "Cases set aside"}),
		report.For(report.PDF, counted),
		report.For(report.Workbook|report.HTML, &report.Table{
			Sheet: "Set aside", Note: note, Columns: report.Columns("Case", "Requirements", "Why"),
			Rows: report.Each(tests, func(t *trace.Test) report.Row {
				return report.Cells(one(x.test(t.ID)), x.verifies(t), plain(t.Aside))
			}),
		}),
	}
}

// byReason puts in one row the cases of a procedure that share their fate.
func (x *index) byReason(tests []*trace.Test) *report.Table {
	type fate struct {
		procedure, reason string
		verdict           record.Verdict
	}
	var fates []fate
	cases := map[fate]int{}
	for _, t := range tests {
		f := fate{t.Procedure, reason(t), t.Standing()}
		cases[f]++
		if cases[f] == 1 {
			fates = append(fates, f)
		}
	}
	return &report.Table{Columns: report.Columns("Procedure", "Cases", "Verdict", "Why"), Rows: report.Each(fates, func(f fate) report.Row {
		return report.Cells(one(x.procedure(f.procedure)), report.Count(cases[f]), verdictStatus(f.verdict), stated(f.reason))
	})}
}

func (x *index) records(own []*trace.Test) []report.Block {
	if len(own) == 0 {
		return absent("The project has no cases but those imported.")
	}
	const done, remarks = "What was done", "Remarks"
	checks := func(yield func(report.Row) bool) {
		for _, t := range own {
			for _, c := range recordOf(t).Checks {
				if !yield(report.Cells(append([]report.Cell{one(x.test(t.ID))}, x.checkCells(c)...)...)) {
					return
				}
			}
		}
	}
	return []report.Block{
		report.For(report.PDF, report.Paragraph{Text: report.Text{
			{Text: "Every case stands with its inputs, its expected results and its verdict in cases.pdf. "},
			{Text: "The workbook and the HTML hold every record in full: set-up, steps, expected and actual results, services relied on and the target's log."},
		}}),
		report.For(report.Workbook|report.HTML, &report.Table{
			Sheet: "Results", Apart: "Results", Note: "The record of each case.",
			Columns: []report.Column{
				column("Case"), filter("Verdict"), column("Requirements"), unless(x.oneUnit(), filter("Unit")),
				under(remarks, column("Why")),
				under(done, sheetOnly("Inputs")), under(done, sheetOnly("Set-up")), under(done, sheetOnly("Steps")),
				under(remarks, sheetOnly("Services relied on")), under(remarks, sheetOnly("Target's log")),
				under(remarks, sheetOnly("Target")), under(remarks, sheetOnly("Its SHA-256")),
				under(remarks, sheetOnly("Demands")),
			},
			Rows: report.Each(own, func(t *trace.Test) report.Row {
				r := recordOf(t)
				return report.Row{Anchor: x.test(t.ID).Link, Cells: []report.Cell{one(x.test(t.ID)), testStatus(t), x.verifies(t), one(x.unit(t.Unit)), x.cause(reason(t)),
					plain(inputsInLine(t)), plain(outline(r.Setup)), plain(outline(r.Steps)), joined(r.Relied), plain(strings.Join(r.Log, "\n")), plain(identity(r.Target)), plain(r.Target.SHA256),
					plain(caseDemands(t))}}
			}),
		}),
		report.For(report.Workbook, &report.Table{
			Sheet: "Checks", Apart: "Checks",
			Note: "Each expected result beside the actual one.", Empty: "Nothing was checked.",
			Columns: report.Columns(append([]string{"Case"}, checkTitles...)...), Rows: checks,
		}),
	}
}

func (x *index) importedResults() []report.Block {
	tests := where(x.Graph.Tests, isImported)
	if len(tests) == 0 {
		return absent("No results of other test runners were imported.")
	}
	byFile := map[string][]*trace.Test{}
	for _, t := range tests {
		byFile[t.Result.File] = append(byFile[t.Result.File], t)
	}
	passed := func(t *trace.Test) bool { return t.Verdict == record.Passed }
	others := where(tests, func(t *trace.Test) bool { return !passed(t) })
	return []report.Block{
		&report.Table{
			Sheet:   "Imported files",
			Note:    "Other test runners wrote these files. Their results are taken as they stand: nothing here shows which software they were run on.",
			Columns: report.Columns("File", "Results", "SHA-256"),
			Rows: report.Each(slices.Sorted(maps.Keys(byFile)), func(file string) report.Row {
				return report.Cells(plain(file), plain(tallyOf(byFile[file]).String()), code(x.digests[file]))
			}),
		},
		&report.Table{
			Sheet: "Imported results", Apart: "Imported results",
			Note:    "Each imported result. Those that did not pass come first.",
			Columns: []report.Column{column("Imported result"), filter("Verdict"), column("Requirements"), column("Procedure"), unprinted(column("Imported from")), unless(len(others) == 0, column("Why"))},
			Rows: report.Each(slices.Concat(others, where(tests, passed)), func(t *trace.Test) report.Row {
				return report.Row{Anchor: x.test(t.ID).Link, Cells: []report.Cell{one(x.test(t.ID)), testStatus(t), x.verifies(t), one(x.procedure(t.Procedure)), place(t.Result.Position), plain(t.Reason)}}
			}),
		},
	}
}
