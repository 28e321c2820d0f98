package sections

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
	"github.com/dossier/dossier/trace"
)

// problemsListed is how many open problems the summary's one page has room for.
const problemsListed = 8

func (x *index) summary() *report.Section {
	s, tally := &x.Coverage.Summary, tallyOf(x.Graph.Tests)
	short := len(x.fallingShort())
	return part("summary", "Summary",
		x.verdict(short, tally),
		report.Tiles{
			{Label: "Requirements", Count: len(x.Graph.Requirements), Link: "requirements"},
			{Label: "Of them falling short", Count: short, Tone: toneIf(short, report.Doubtful), Link: "requirement-gaps"},
			{Label: "Test cases", Count: len(x.Graph.Tests), Link: "cases"},
			{Label: "Cases not passed", Count: tally.notPassed(), Tone: tally.tone(), Link: "results"},
		},
		report.Heading{Text: "Coverage"},
		slices.Concat(stepFigures("Requirements", s.Requirements), measured(x.conditionFigures()[1:], x.inputFigures()), x.structuralFigures()),
		report.For(report.PDF|report.HTML, report.Heading{Text: "Requirements by status"}, report.Picture{Drawing: x.statusChart()}),
		report.Heading{Text: "Open problems"},
		x.problems(),
	)
}

// measured leaves out the figures that have nothing to count, as those on
// conditions have in a project of prose. Their sections say so.
func measured(groups ...report.Figures) report.Figures {
	return where(slices.Concat(groups...), func(f report.Figure) bool { return f.Share.Whole > 0 })
}

// toneIf returns the tone for a number of bad things, and none for none.
func toneIf(n int, tone report.Tone) report.Tone {
	if n == 0 {
		return report.NoTone
	}
	return tone
}

// verdict says in a few sentences where the project stands.
func (x *index) verdict(short int, tally tally) report.Paragraph {
	s := &x.Coverage.Summary
	verified := s.Requirements.Verified
	lead := fmt.Sprintf("%d of %s to be tested %s verified.", verified.Covered, count(verified.Total, "software requirement"), agree(verified.Covered, "is", "are"))
	if verified.Total == 0 {
		lead = "No requirement is to be verified by test."
	}
	rest := " There are no test cases."
	if len(x.Graph.Tests) > 0 {
		rest = " Of " + count(len(x.Graph.Tests), "case") + ": " + tally.String() + "."
	}
	if others := s.Statuses[coverage.ByReview] + s.Statuses[coverage.ByAnalysis]; others > 0 {
		rest += fmt.Sprintf(" %s %s left to review or analysis, of which this package holds no evidence.", count(others, "requirement"), agree(others, "is", "are"))
	}
	tone := report.Good
	if tally.tone() == report.Bad {
		tone = report.Bad
	} else if short > 0 || tally.notPassed() > 0 || verified.Total == 0 {
		tone = report.Doubtful
	}
	return report.Paragraph{Tone: tone, Text: report.Text{{Text: lead, Style: report.Strong}, {Text: rest}}}
}

func agree(n int, singular, plural string) string {
	if n == 1 {
		return singular
	}
	return plural
}

func (x *index) problems() *report.Table {
	short := x.fallingShort()
	table := &report.Table{
		Empty: "No requirement falls short.", Columns: report.Columns("Item", "Status", "Problem"),
		Rows: report.Each(short[:min(len(short), problemsListed)], func(n *trace.Node) report.Row {
			return report.Cells(one(x.node(n)), x.status(n), plain(shortened(x.covered[n].Reason, 150)))
		}),
	}
	if len(short) > problemsListed {
		table.Note = fmt.Sprintf("The first %d of %d, the worst first.", problemsListed, len(short))
	}
	return table
}

// statusChart draws a bar for each level, divided by status.
func (x *index) statusChart() *drawing.Drawing {
	const barAt, barWidth, row = 62.0, drawing.PageWidth - 62.0, 31.0
	d := drawing.New(drawing.PageWidth, row*float64(len(x.Graph.Levels))-4, "")
	for i, level := range x.Graph.Levels {
		counts, total := map[coverage.Status]int{}, 0
		for _, r := range x.Coverage.Requirements {
			if r.Level == level {
				counts[r.Status]++
				total++
			}
		}
		present := where(coverage.Statuses, func(s coverage.Status) bool { return counts[s] > 0 })
		slices.Reverse(present)
		labels := make([]string, len(present))
		for j, s := range present {
			labels[j] = fmt.Sprintf("%s %d %s", requirementStatus(s).Tone.Symbol(), counts[s], s)
		}
		d.Description += levelNames[level] + " requirements: " + strings.Join(labels, ", ") + ". "

		y, font := row*float64(i), drawing.Font{Size: 7.5}
		font.Size *= min(1, barWidth/(font.Width(strings.Join(labels, ""))+10*float64(len(labels))))
		d.Add(drawing.Text{At: drawing.Point{Y: y + 9}, Text: levelNames[level]})
		// Every part gets a sliver, so that one failure among thousands is seen.
		at, labelAt, spare := barAt, barAt, barWidth-4*float64(len(present))
		for j, s := range present {
			tone, width := requirementStatus(s).Tone, 4+spare*float64(counts[s])/float64(total)
			d.Add(drawing.Box{X: at, Y: y, Width: width - 1, Height: 11, Style: drawing.Style{Fill: tone.Fill()}},
				drawing.Text{At: drawing.Point{X: labelAt, Y: y + 21}, Text: labels[j], Font: font, Colour: tone.Ink()})
			at, labelAt = at+width, labelAt+font.Width(labels[j])+10
		}
	}
	return d
}
