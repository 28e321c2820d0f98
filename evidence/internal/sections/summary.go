package sections

// @relation(TOR-SHOWN-1, scope=file)

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// problemsListed is the most open problems that the summary lists.
const problemsListed = 8

func (x *index) summary() *report.Section {
	s, tally := &x.Coverage.Summary, tallyOf(x.Graph.Tests)
	short := x.fallingShort()
	tiles := report.Tiles{
		{Label: "Requirements", Count: len(x.Graph.Requirements), Link: "requirements"},
		{Label: "Falling short", Count: len(short), Tone: toneIf(len(short), report.Doubtful), Link: "requirement-gaps"},
		{Label: "Test cases", Count: len(x.Graph.Tests), Link: "cases"},
		{Label: "Not passed", Count: tally.notPassed(), Tone: tally.tone(), Link: "results"},
	}
	if x.Audit != nil {
		errors, warnings := x.Audit.Count(project.Error), x.Audit.Count(project.Warning)
		tiles = append(tiles,
			report.Tile{Label: "Audit errors", Count: errors, Tone: toneIf(errors, report.Bad), Link: "findings"},
			report.Tile{Label: "Audit warnings", Count: warnings, Tone: toneIf(warnings, report.Doubtful), Link: "findings"})
	}
	return part("summary", "Summary",
		x.verdict(len(short), tally), tiles,
		report.Heading{Text: "Coverage"},
		slices.Concat(stepFigures("Requirements", s.Requirements), measured(x.conditionFigures()[1:], x.inputFigures()), x.structuralFigures(), x.couplingFigures(), x.recordFigures()),
		report.For(report.PDF|report.Workbook|report.HTML, slices.Concat(x.notMeasured(), x.analysedNote(), x.couplingNote(), x.untouched(), x.citationNote())...),
		report.For(report.PDF|report.HTML, report.Heading{Text: "Requirements by status"}, report.Picture{Drawing: x.statusChart()}),
		report.Heading{Text: "Open problems"},
		x.problems(short),
	)
}

// untouched says what the figures on requirements say nothing of, even at 100%.
func (x *index) untouched() []report.Block {
	phrases := rules.Unmeasured(x.Graph, x.Coverage)
	if len(phrases) == 0 {
		return nil
	}
	return []report.Block{prose(report.Doubtful.Symbol() + " Not measured: " + strings.Join(phrases, "; ") + ".")}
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
	if slices.ContainsFunc(x.Graph.Requirements, func(n *trace.Node) bool { return n.AlsoBy != nil }) {
		lead = strings.TrimSuffix(lead, ".") + " by test."
	}
	if x.Graph.StandIn != "" {
		lead += " " + x.standInNote()
	}
	if verified.Total == 0 {
		lead = "No requirement is to be verified by test."
	}
	rest := " There are no test cases."
	if len(x.Graph.Tests) > 0 {
		rest = " Of " + count(len(x.Graph.Tests), "case") + ": " + tally.String() + "."
	}
	if stubs := len(x.Project.Spec.Stubs); stubs > 0 {
		rest += " Stubs stand in for " + count(stubs, "function") + "."
	}
	if idle := len(where(x.Graph.Tests, passedWithoutCredit)); idle > 0 {
		rest += fmt.Sprintf(" %d of the passed cases %s no coverage.", idle, agree(idle, "earns", "earn"))
	}
	if imported := len(where(x.Graph.Tests, isImported)); imported > 0 {
		rest += fmt.Sprintf(" %d of these results %s imported from other test runners.", imported, agree(imported, "is", "are"))
	}
	rest += x.recordedNote()
	others := s.Statuses[coverage.ByReview] + s.Statuses[coverage.ByAnalysis]
	if others > 0 {
		rest += fmt.Sprintf(" %s %s left to review or analysis, of which this package holds no evidence.", count(others, "requirement"), agree(others, "is", "are"))
	}
	errors, warnings, waived := 0, 0, 0
	if x.Audit != nil {
		errors = x.Audit.Count(project.Error)
		warnings = x.Audit.Count(project.Warning)
		for _, w := range x.Audit.Waivers {
			waived += len(w.Findings)
		}
	}
	rest += auditNote(errors, warnings)
	if waived > 0 {
		rest += " " + count(waived, "finding") + agree(waived, " is", " are") + " waived."
	}
	rest += x.problemCounts()
	if x.Changes != nil {
		rest += " " + changeCounts(x.Changes)
	}
	if d := x.Changes; d != nil && d.Old.Rules != d.New.Rules {
		rest += " The baseline was judged by " + d.Old.Rules.String() + "."
	}
	regressed := x.Changes != nil && x.Changes.Regression()
	var tone report.Tone
	switch {
	case tally.tone() == report.Bad, errors > 0:
		tone = report.Bad
	case short > 0, others > 0, tally.notPassed() > 0, verified.Total == 0, x.Graph.StandIn != "",
		warnings > 0, regressed, x.problemCounts() != "":
		tone = report.Doubtful
	case waived > 0, x.hasCaveats():
		tone = report.Noted
	default:
		tone = report.Good
	}
	return report.Paragraph{Tone: tone, Text: report.Text{{Text: lead, Style: report.Strong}, {Text: rest}}}
}

func auditNote(errors, warnings int) string {
	var open []string
	if errors > 0 {
		open = append(open, count(errors, "open error"))
	}
	if warnings > 0 {
		open = append(open, count(warnings, "open warning"))
	}
	if len(open) == 0 {
		return ""
	}
	return " The audit has " + strings.Join(open, " and ") + "."
}

// hasCaveats reports whether the summary names a gap in the coverage of the code, or in the cited run of the kit.
func (x *index) hasCaveats() bool {
	return len(x.notMeasured()) > 0 || len(x.couplingNote()) > 0 || x.Citation != nil && len(x.Citation.Caveats) > 0
}

func (x *index) standInNote() string {
	return "The cases ran on " + string(x.Graph.StandIn) + ", which is no evidence about the executable."
}

func agree(n int, singular, plural string) string {
	if n == 1 {
		return singular
	}
	return plural
}

// problems lists the findings or, if they are many, the first of each rule. Any
// room left goes to the requirements that fall short with no finding to say so.
func (x *index) problems(short []*trace.Node) *report.Table {
	var findings []rules.Finding
	if x.Audit != nil {
		findings = x.Audit.Findings
	}
	runs := byRule(findings)
	if len(findings) <= problemsListed {
		runs = slices.Collect(slices.Chunk(findings, 1))
	}
	var rows []report.Row
	for _, run := range runs {
		first := run[0]
		message, _ := cutRemedy(first.Message)
		problem := report.Text{{Text: string(first.Rule) + ": ", Style: report.Strong}, {Text: shortened(message, 140)}}
		if len(run) > 1 {
			problem = append(problem, report.Span{Text: " "}, report.Span{Text: fmt.Sprintf("(first of %d)", len(run)), Link: "open-findings"})
		}
		subject := x.subject(first.Subject)
		subject.Text = shortened(subject.Text, 40)
		rows = append(rows, report.Cells(one(subject), severityStatus(first.Severity), problem))
	}
	named := map[string]bool{}
	for _, f := range findings {
		named[f.Subject] = true
	}
	// A system requirement is open only because of one below it.
	unnamed := where(short, func(n *trace.Node) bool {
		return !named[n.ID] && (x.covered[n].Status != coverage.Open || len(findings) == 0)
	})
	for _, n := range unnamed[:min(len(unnamed), problemsListed+1)] {
		rows = append(rows, report.Cells(one(x.node(n)), x.status(n), x.shortCause(x.covered[n].Reason, 150)))
	}
	table := &report.Table{
		Sheet: "Open problems", Empty: "No finding is open, and no requirement falls short.",
		Columns: report.Columns("Item", "Status", "Problem"),
		Rows:    slices.Values(rows[:min(len(rows), problemsListed)]), Rest: "More follow in the sections on findings and on coverage.",
	}
	if len(rows) > problemsListed {
		table.Note = "These are the worst. The sections on findings and on coverage list them all."
	}
	return table
}

// bestFirst lists the statuses that a requirement is shown with.
func bestFirst() (all []report.Status) {
	for _, s := range slices.Backward(coverage.Statuses) {
		all = append(all, requirementStatus(s))
	}
	return slices.Insert(all, 1, verifiedWithWaiver, verifiedWithFinding)
}

// statusChart draws a bar for each tier, divided by status.
func (x *index) statusChart() *drawing.Drawing {
	const barAt, barWidth, row = 62.0, drawing.PageWidth - 62.0, 31.0
	d := drawing.New(drawing.PageWidth, row*float64(len(x.Graph.Tiers))-4, "")
	for i, tier := range x.Graph.Tiers {
		name, counts, total := capital(tier.Adjective()), map[report.Status]int{}, 0
		for _, n := range x.Graph.Requirements {
			if n.Tier() == tier {
				counts[x.status(n)]++
				total++
			}
		}
		present := where(bestFirst(), func(s report.Status) bool { return counts[s] > 0 })
		labels := make([]string, len(present))
		for j, s := range present {
			labels[j] = fmt.Sprintf("%s %d %s", s.Tone.Symbol(), counts[s], s.Word)
		}
		d.Description += name + " requirements: " + strings.Join(labels, ", ") + ". "

		y, font := row*float64(i), drawing.Font{Size: 7.5}
		font.Size *= min(1, barWidth/(font.Width(strings.Join(labels, ""))+10*float64(len(labels))))
		d.Add(drawing.Text{At: drawing.Point{Y: y + 9}, Text: name})
		// Every part gets a sliver, so that one failure among thousands is seen.
		at, labelAt, spare := barAt, barAt, barWidth-4*float64(len(present))
		for j, s := range present {
			tone, width := s.Tone, 4+spare*float64(counts[s])/float64(total)
			d.Add(drawing.Box{X: at, Y: y, Width: width - 1, Height: 11, Style: drawing.Style{Fill: tone.Fill()}},
				drawing.Text{At: drawing.Point{X: labelAt, Y: y + 21}, Text: labels[j], Font: font, Colour: tone.Ink()})
			at, labelAt = at+width, labelAt+font.Width(labels[j])+10
		}
	}
	return d
}
