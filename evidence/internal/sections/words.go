package sections

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

var itoa = strconv.Itoa

// count words a number of things: "1 case", "2 cases".
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func prose(text string) report.Paragraph { return report.Paragraph{Text: report.Plain(text)} }

// absent says that a section has no data, and why.
func absent(why string) []report.Block {
	return []report.Block{report.Paragraph{Text: report.Styled(report.Muted, why)}}
}

func plain(text string) report.Cell { return report.Plain(text) }
func code(text string) report.Cell  { return report.Styled(report.Code, text) }
func joined(items []string) report.Cell {
	return report.Plain(strings.Join(items, ", "))
}

func place(at diag.Position) report.Cell {
	at.Column = 0
	return report.Plain(at.String())
}

// listOf returns a span for each item.
func listOf[T any](items []T, span func(T) report.Span) report.List {
	list := make(report.List, len(items))
	for i, item := range items {
		list[i] = span(item)
	}
	return list
}

// orNone stands a word in for an empty list, which is the gap that a reader looks for.
func orNone(list report.List, none string) report.List {
	if len(list) == 0 {
		return report.List{{Text: none, Style: report.Muted}}
	}
	return list
}

// facts returns those of the facts that have a value.
func facts(all ...report.Fact) report.Facts {
	var kept report.Facts
	for _, f := range all {
		if f.Value != nil && f.Value.Spans().String() != "" {
			kept = append(kept, f)
		}
	}
	return kept
}

func fact(name string, value report.Cell) report.Fact { return report.Fact{Name: name, Value: value} }

func status(tone report.Tone, word string) report.Status {
	return report.Status{Tone: tone, Word: word}
}

func share(f coverage.Figure) report.Share { return report.Share{Part: f.Covered, Whole: f.Total} }

// statusTones keeps green for what tests have shown.
var statusTones = map[coverage.Status]report.Tone{
	coverage.Verified: report.Good,
	coverage.Failed:   report.Bad, coverage.Error: report.Bad,
	coverage.Blocked: report.Held,
	coverage.Unknown: report.Doubtful, coverage.Untested: report.Doubtful, coverage.Open: report.Doubtful,
	coverage.ByReview: report.Noted, coverage.ByAnalysis: report.Noted, coverage.Refined: report.Noted,
}

func requirementStatus(s coverage.Status) report.Status {
	return status(cmp.Or(statusTones[s], report.Neutral), string(s))
}

func verdictStatus(v record.Verdict) report.Status {
	switch v {
	case "", trace.NotRun:
		return status(report.Neutral, string(trace.NotRun))
	case record.Passed:
		return status(report.Good, string(v))
	case record.Failed, record.Error:
		return status(report.Bad, string(v))
	case record.Blocked:
		return status(report.Held, string(v))
	case trace.SetAside:
		return status(report.Neutral, string(v))
	}
	return status(report.Doubtful, string(v))
}

var levelNames = map[project.Level]string{project.System: "System", project.High: "High-level", project.Low: "Low-level"}

func className(robustness bool) string {
	if robustness {
		return "robustness"
	}
	return "normal range"
}

// where returns the items for which keep holds.
func where[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// shortened cuts a text that is given whole elsewhere down to one short line.
func shortened(text string, length int) string {
	words := []rune(strings.Join(strings.Fields(text), " "))
	if len(words) <= length {
		return string(words)
	}
	return string(words[:length-1]) + "…"
}

func column(title string) report.Column { return report.Column{Title: title} }
func filter(title string) report.Column { return report.Column{Title: title, Filter: true} }

// unprinted leaves a column out of the PDF, where a page has no room for it.
func unprinted(c report.Column) report.Column {
	c.Omit |= report.PDF
	return c
}

// sheetOnly keeps a column to the workbook. HTML has it on the item's own page.
func sheetOnly(title string) report.Column {
	return report.Column{Title: title, Omit: report.PDF | report.HTML}
}

// under gives a column another title in the workbook, where those under one title share a cell.
func under(title string, c report.Column) report.Column {
	c.Under = title
	return c
}

// unless leaves a column out altogether if it would say nothing.
func unless(empty bool, c report.Column) report.Column {
	if empty {
		c.Omit = report.PDF | report.Workbook | report.HTML
	}
	return c
}

func part(anchor report.Anchor, title string, blocks ...report.Block) *report.Section {
	return &report.Section{Anchor: anchor, Title: title, Blocks: blocks}
}

func chapter(anchor report.Anchor, title string, parts ...*report.Section) *report.Section {
	return &report.Section{Anchor: anchor, Title: title, Parts: parts}
}
