package sections

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/evidence/internal/signalfigures"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

func passedWithoutCredit(t *trace.Test) bool { return t.Verdict == record.Passed && t.NoCredit != "" }

func testStatus(t *trace.Test) report.Status {
	if passedWithoutCredit(t) {
		return status(report.Noted, "passed, no credit")
	}
	return verdictStatus(t.Standing())
}

// reason says why a case did not pass, or earns nothing by passing.
func reason(t *trace.Test) string {
	if t.IsAside() {
		return t.Aside
	}
	return cmp.Or(t.Reason, t.NoCredit)
}

// printedInFull reports whether the PDF shows the whole record. A case that is
// blocked or set aside has nothing to show but its reason.
func printedInFull(t *trace.Test) bool {
	return t.Record != nil && t.Verdict != record.Passed && t.Verdict != record.Blocked && !t.IsAside()
}

// recordOf returns an empty record for a case that has none.
func recordOf(t *trace.Test) *record.Record {
	if t.Record == nil {
		return &record.Record{}
	}
	return t.Record
}

func inputs(t *trace.Test) string {
	var lines []string
	for _, input := range record.FoldArrays(t.Inputs) {
		lines = append(lines, input.Name+" = "+input.Shown())
	}
	return strings.Join(lines, "\n")
}

// inputsInLine is for a cell of a table, which a line for each input would make too tall.
func inputsInLine(t *trace.Test) string { return strings.ReplaceAll(inputs(t), "\n", " · ") }

// outline words steps one to a line, with those that they expand to set in.
func outline(steps []record.Step) string {
	var lines []string
	var add func(steps []record.Step, depth int)
	add = func(steps []record.Step, depth int) {
		for _, step := range steps {
			// The rule keeps the depth in sight where a long line wraps.
			lines = append(lines, strings.Repeat("│ ", depth)+step.Text)
			add(step.Steps, depth+1)
		}
	}
	add(steps, 0)
	return strings.Join(lines, "\n")
}

func identity(target record.Identity) string {
	return strings.TrimSpace(target.Name + " " + target.Version)
}

func (x *index) verifies(t *trace.Test) report.List {
	return orNone(listOf(t.Requirements, x.requirement), "none")
}

// recordBlocks shows a case and its record in full.
func (x *index) recordBlocks(t *trace.Test) []report.Block {
	return append(x.recordText(t), signalfigures.Case(recordOf(t))...)
}

// recordText is a record without its signals.
func (x *index) recordText(t *trace.Test) []report.Block {
	var blocks []report.Block
	if why := reason(t); why != "" {
		blocks = append(blocks, report.Paragraph{Text: x.cause(why), Tone: testStatus(t).Tone})
	}
	r := recordOf(t)
	var origin report.Cell
	if t.Result != nil {
		origin = x.imported(t.Result.File)
	}
	return append(blocks, facts(
		fact("Purpose", plain(t.Purpose)),
		fact("Requirements", x.verifies(t)),
		fact("Procedure", report.Text{x.procedure(t.Procedure), {Text: " (" + t.Kind.Word() + ", " + className(t.Robustness) + ")"}}),
		fact("Imported from", origin),
		fact("Unit", x.unitCell(t.Unit)),
		fact("Inputs", code(inputs(t))),
		fact("Set-up", code(outline(r.Setup))),
		fact("Steps", code(outline(r.Steps))),
		fact("Demands", plain(caseDemands(t))),
		fact("Services relied on", joined(r.Relied)),
		fact("Target's log", code(strings.Join(r.Log, "\n"))),
		fact("Target", report.Text{{Text: identity(r.Target)}, {Text: prefixed("  SHA-256 ", r.Target.SHA256), Style: report.Code}}),
	), &report.Table{
		Columns: report.Columns(checkTitles...),
		Rows:    report.Each(r.Checks, func(c record.Check) report.Row { return report.Cells(x.checkCells(c)...) }),
	})
}

// prefixed returns nothing for an empty text.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func (x *index) unitCell(name string) report.Cell {
	if x.oneUnit() {
		return nil
	}
	return one(x.unit(name))
}

var checkTitles = []string{"Requirement", "Checked", "Expected", "Actual", "Verdict"}

func (x *index) checkCells(c record.Check) []report.Cell {
	return []report.Cell{
		one(x.requirement(c.Requirement)), plain(c.Subject), report.Verbatim(c.Expected), report.Verbatim(c.Actual),
		verdictStatus(c.Verdict),
	}
}

func (x *index) testEntry(t *trace.Test) report.Entry {
	kind := "Test case"
	if t.Result != nil {
		kind = "Imported result"
	}
	return report.Entry{
		Anchor: x.test(t.ID).Link, Kind: kind, Name: t.ID, Title: shortened(t.Purpose, 100), Status: testStatus(t), Unit: t.Unit,
		Up: anchors(x.verifies(t)), Blocks: x.recordText(t), Details: signalfigures.Case(recordOf(t)),
	}
}
