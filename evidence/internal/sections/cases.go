package sections

import (
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

func (x *index) cases() *report.Section {
	own := where(x.Graph.Tests, func(t *trace.Test) bool { return !isImported(t) })
	cases := absent("The project has no cases but those imported.")
	if len(own) > 0 {
		cases = []report.Block{report.Only{Media: report.PDF, Blocks: x.printedCases}, report.For(report.Workbook|report.HTML, x.caseTable(own))}
	}
	return chapter("cases", "Cases and procedures",
		part("procedures", "Test procedures", x.procedureTable()),
		part("testlets", "Testlets", x.testlets()...),
		part("test-cases", "Test cases", cases...))
}

// written returns where a procedure is written, which for an imported result is
// known only from its test function.
func (p *procedure) written() diag.Position {
	if first := p.tests[0]; len(first.Functions) > 0 {
		return first.Functions[0].Position
	}
	return p.tests[0].Position
}

func (x *index) procedureTable() *report.Table {
	return &report.Table{
		Sheet: "Procedures", Note: "A procedure is what carries cases out. Its result is the worst verdict among them.", Empty: "There are no test procedures.",
		Columns: []report.Column{column("Procedure"), filter("Origin"), unless(x.oneUnit(), unprinted(filter("Unit"))), column("Source"), column("Cases"), column("Passed"), filter("Result")},
		Rows: report.Each(x.procedures, func(p *procedure) report.Row {
			tally, link := tallyOf(p.tests), x.procedure(p.name)
			return report.Row{Anchor: link.Link, Cells: []report.Cell{one(link), plain(p.tests[0].Kind.Word()), one(x.unit(p.tests[0].Unit)), place(p.written()),
				report.Count(len(p.tests)), report.Count(tally[record.Passed]), verdictStatus(tally.worst())}}
		}),
	}
}

const passCriteria = "A case passes when every expected result was checked and held."

func (x *index) caseTable(tests []*trace.Test) *report.Table {
	expected := x.expectations()
	return &report.Table{
		Sheet: "Cases", Apart: "Cases", Note: "Each case with its inputs and expected results. " + passCriteria,
		Columns: []report.Column{
			column("Case"), filter("Procedure"), filter("Class"), column("Requirements"),
			under("Purpose and inputs", column("Purpose")), under("Purpose and inputs", sheetOnly("Inputs")),
			sheetOnly("Expected results"), filter("Verdict"),
		},
		Rows: report.Each(tests, func(t *trace.Test) report.Row {
			return report.Cells(one(x.test(t.ID)), one(x.procedure(t.Procedure)), plain(className(t.Robustness)), x.verifies(t),
				plain(t.Purpose), plain(inputsInLine(t)), expected.of(t, "\n"), testStatus(t))
		}),
	}
}

func (x *index) procedureEntry(p *procedure) report.Entry {
	tally := tallyOf(p.tests)
	var model, diagrams report.Cell
	if p.tests[0].Kind == record.Testlet {
		diagrams = report.Link("Machines and classification trees", "testlets")
	}
	if x.modelNamed[p.name] != nil {
		model = one(x.model(p.name))
	}
	return report.Entry{
		Anchor: x.procedure(p.name).Link, Kind: "Test procedure", Name: p.name, Status: verdictStatus(tally.worst()), Unit: p.tests[0].Unit,
		Down: anchors(listOf(p.tests, func(t *trace.Test) report.Span { return x.test(t.ID) })),
		Blocks: []report.Block{facts(
			fact("Origin", plain(p.tests[0].Kind.Word())), fact("Source", place(p.written())), fact("Model", model), fact("Diagrams", diagrams), fact("Cases", plain(tally.String())),
		)},
	}
}
