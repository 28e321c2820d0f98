package sections

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/evidence/internal/signalfigures"
	"github.com/dossier/dossier/trace"
)

// printedPlots is the number of a testlet's passed cases whose signals the PDF draws.
const printedPlots = 100

func hasSignals(t *trace.Test) bool {
	return t.Record != nil && t.Record.Signals != nil && t.Record.Signals.Samples > 0
}

func (x *index) signals() []report.Block {
	tests := where(x.Graph.Tests, hasSignals)
	if len(tests) == 0 {
		return absent("No case recorded signals over time.")
	}
	return []report.Block{
		report.Only{Media: report.PDF, Blocks: x.printedSignals},
		report.For(report.HTML, &report.Table{
			Note:    "Each case's page has its plots.",
			Columns: []report.Column{column("Case"), filter("Testlet"), filter("Verdict"), column("Requirements"), column("Samples"), column("Violated checks")},
			Rows: report.Each(tests, func(t *trace.Test) report.Row {
				s := t.Record.Signals
				return report.Cells(one(x.test(t.ID)), one(x.procedure(t.Procedure)), testStatus(t), x.verifies(t), report.Count(s.Samples), report.Count(len(s.Violations)))
			}),
		}),
		report.For(report.Workbook, &report.Table{
			Sheet: "Signals", Note: "What was found in the signals of each case. The PDF and the HTML draw them.",
			Columns: report.Columns("Case", "What", "Found"),
			Rows: func(yield func(report.Row) bool) {
				for _, t := range tests {
					if !each(inWords(signalfigures.Case(t.Record)), func(line [2]string) report.Row {
						return report.Cells(one(x.test(t.ID)), plain(line[0]), plain(line[1]))
					}, yield) {
						return
					}
				}
			},
		}),
	}
}

// inWords gives a heading and a text for each caption, paragraph and row of
// some blocks, so that tables of any shape can share a sheet.
func inWords(blocks []report.Block) (lines [][2]string) {
	for _, block := range blocks {
		switch b := block.(type) {
		case report.Picture:
			lines = append(lines, [2]string{"Plot", b.Caption})
		case report.Paragraph:
			lines = append(lines, [2]string{"Comment", b.Text.String()})
		case *report.Table:
			for row := range b.In(report.Workbook).Rows {
				var cells []string
				for i, cell := range row.Cells {
					if cell.Spans().String() != "" {
						cells = append(cells, b.Columns[i].Title+": "+cell.Spans().String())
					}
				}
				lines = append(lines, [2]string{b.Note, strings.Join(cells, " · ")})
			}
		}
	}
	return lines
}

func (x *index) printedSignals(yield func(report.Block) bool) {
	if !yield(prose("These are the signals of the cases that passed. Those of the others stand with their records above.")) {
		return
	}
	for _, p := range x.procedures {
		tests := where(p.tests, func(t *trace.Test) bool { return hasSignals(t) && !printedInFull(t) })
		for _, t := range tests[:min(len(tests), printedPlots)] {
			about := facts(fact("Requirements", x.verifies(t)), fact("Inputs", plain(strings.ReplaceAll(inputs(t), "\n", ", "))))
			plots := signalfigures.Case(t.Record)
			heading := report.Heading{Text: t.ID, Anchor: x.test(t.ID).Link, Status: testStatus(t), Keep: firstPicture(plots) + 50}
			if !yield(heading) || !yield(about) || !yield(report.For(report.PDF, plots...)) {
				return
			}
		}
		if more := len(tests) - printedPlots; more > 0 && !yield(prose(fmt.Sprintf("The HTML has the plots of the other %s of %s.", count(more, "passed case"), p.name))) {
			return
		}
	}
}

// firstPicture returns the room for the picture, with its caption, that opens some blocks.
func firstPicture(blocks []report.Block) float64 {
	if len(blocks) > 0 {
		if p, ok := blocks[0].(report.Picture); ok {
			return p.Drawing.Height + 25
		}
	}
	return 0
}

// testlets draws the machines and the classification tree of each testlet.
func (x *index) testlets() []report.Block {
	var blocks []report.Block
	if x.Run != nil {
		for _, t := range signalfigures.Testlets(x.Run.Records) {
			blocks = append(append(blocks, report.Heading{Text: t.Name + prefixed(": ", t.Title), Keep: firstPicture(t.Blocks)}), t.Blocks...)
		}
	}
	if blocks == nil {
		return absent("No testlet was run.")
	}
	return []report.Block{
		report.For(report.PDF|report.HTML, blocks...),
		report.For(report.Workbook, prose("The PDF and the HTML draw the machines and the classification tree of each testlet.")),
	}
}
