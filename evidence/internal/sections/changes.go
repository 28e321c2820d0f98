package sections

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
)

func (x *index) changes() *report.Section {
	section := chapter("changes", "Changes")
	since := part("baseline", "Since the baseline", absent("This package was built without a baseline, so it is compared with no earlier release.")...)
	section.Parts = []*report.Section{since}
	if d := x.Changes; d != nil {
		since.Blocks = x.overview(d)
		section.Parts = append(section.Parts,
			part("changed-requirements", "Requirements and links that changed", x.changedRequirements(d)),
			part("changed-coverage", "Coverage gained and lost", slices.Concat(x.moves(d), x.withdrawals(d))...),
			part("changed-findings", "Findings opened and closed", x.changedFindings(d)),
			part("impact", "To review again", x.impact(d)))
		section.Parts = append(section.Parts, x.changeImpact(d.Affected)...)
		section.Parts = append(section.Parts, x.changedProblems(d.ProblemChanges)...)
	}
	section.Parts = append(section.Parts, part("history", "History", x.history()...))
	return section
}

// changeCounts words a comparison in a few sentences.
func changeCounts(d *coverage.Diff) string {
	words := fmt.Sprintf("Since %s: %s added, %d removed and %d reworded; %d gained coverage and %d lost it.",
		d.Old.Name, count(len(d.Added), "requirement"), len(d.Removed), len(d.Changed), len(d.Improved), len(d.Regressed))
	if n := len(d.Withdrawn); n > 0 {
		words += " " + count(n, "shortfall") + agree(n, " was", " were") + " withdrawn, not mended."
	}
	if problems := d.ProblemChanges.Headline(); problems != "" {
		words += " " + problems + "."
	}
	return words
}

func (x *index) withdrawals(d *coverage.Diff) []report.Block {
	if len(d.Withdrawn) == 0 {
		return nil
	}
	heading := report.For(report.PDF|report.HTML, report.Heading{Text: "Withdrawn, not mended"})
	return []report.Block{heading, &report.Table{
		Sheet:   "Withdrawn",
		Note:    "These fell short in the baseline, and have left the evidence. Nothing that follows is a gain.",
		Columns: []report.Column{column("Item"), filter("Change"), column("What happened")},
		Rows: report.Each(d.Withdrawn, func(w coverage.Withdrawal) report.Row {
			change := status(report.Doubtful, "withdrawn")
			if w.Lost {
				change = status(report.Bad, "regressed")
			}
			return report.Cells(one(x.subject(w.Subject)), change, plain(w.What))
		}),
	}}
}

func (x *index) overview(d *coverage.Diff) []report.Block {
	note := "The baseline is the stored package of commit " + d.Old.Commit + ". "
	if !d.Old.Stored {
		note = "The baseline is commit " + d.Old.Commit + ". It has no stored package, so its figures rest on committed results alone. "
	}
	remarked := slices.ContainsFunc(d.Figures, func(f coverage.FigureChange) bool { return f.Remark() != "" })
	var blocks []report.Block
	for _, caveat := range d.Notes {
		blocks = append(blocks, report.Paragraph{Text: report.Plain(caveat), Tone: report.Doubtful})
	}
	return append(blocks, &report.Table{
		Sheet: "Baseline", Note: note + changeCounts(d),
		Columns: append(report.Columns("Figure", "Baseline", "This package"), unless(!remarked, column("Remark"))),
		Rows: report.Each(d.Figures, func(f coverage.FigureChange) report.Row {
			return report.Cells(plain(capital(f.Name)), report.Ratio(tallyShare(f.Old)), report.Ratio(tallyShare(f.New)),
				plain(f.Remark()))
		}),
	})
}

var editStyles = map[coverage.Edit]report.Style{coverage.Inserted: report.Added, coverage.Deleted: report.Removed}

// spaced puts a space between spans, and leaves out the empty ones.
func spaced(spans ...report.Span) report.Text {
	var text report.Text
	for _, span := range where(spans, func(s report.Span) bool { return s.Text != "" }) {
		if len(text) > 0 {
			text = append(text, report.Span{Text: " "})
		}
		text = append(text, span)
	}
	return text
}

func (x *index) changedRequirements(d *coverage.Diff) *report.Table {
	rows := func(yield func(report.Row) bool) {
		row := func(id, change string, detail report.Text) report.Row {
			return report.Cells(one(x.subject(id)), plain(change), detail)
		}
		_ = each(d.Rewordings, func(r coverage.Rewording) report.Row {
			return row(r.ID, "reworded", spaced(listOf(r.Words, func(s coverage.Span) report.Span { return report.Span{Text: s.Text, Style: editStyles[s.Edit]} })...))
		}, yield) && each(d.Added, func(id string) report.Row {
			return row(id, "added", report.Styled(report.Added, x.Graph.Requirement(id).Text))
		}, yield) && each(d.Removed, func(id string) report.Row {
			return row(id, "removed", nil)
		}, yield) && each(d.Attributes, func(a coverage.AttributeChange) report.Row {
			return row(a.ID, a.Name, spaced(report.Span{Text: a.Old, Style: report.Removed}, report.Span{Text: a.New, Style: report.Added}))
		}, yield) && each(d.Links, func(l coverage.LinkChange) report.Row {
			return row(l.ID, "links to a "+string(l.Kind), spaced(
				report.Span{Text: strings.Join(l.Removed, ", "), Style: report.Removed}, report.Span{Text: strings.Join(l.Added, ", "), Style: report.Added}))
		}, yield)
	}
	return &report.Table{
		Sheet: "Changed requirements", Note: "What was taken out is struck through, and what was put in is underlined.", Empty: "No requirement or link has changed.",
		Columns: []report.Column{column("Requirement"), filter("Change"), column("Detail")}, Rows: rows,
	}
}

// moves gives each item a row. In a PDF, those that moved alike share one.
func (x *index) moves(d *coverage.Diff) []report.Block {
	all := slices.Concat(d.Moves, d.ConditionMoves)
	lost := where(all, func(m coverage.Move) bool { return m.Lost })
	gained := where(all, func(m coverage.Move) bool { return !m.Lost })
	all = slices.Concat(lost, gained)
	row := func(items report.Cell, m coverage.Move) report.Row {
		change := status(report.Noted, "improved")
		if m.Lost {
			change = status(report.Bad, "regressed")
		}
		return report.Cells(items, change, plain(m.From), plain(m.To), stated(m.Why))
	}
	itemised := report.Table{
		Sheet:   "Changed coverage",
		Note:    "The requirements and conditions that stand on another step than before. Losses come first.",
		Empty:   "No requirement or condition stands on another step than before.",
		Columns: []report.Column{column("Item"), filter("Change"), column("From"), column("To"), column("Why")},
		Rows:    report.Each(all, func(m coverage.Move) report.Row { return row(one(x.subject(m.ID)), m) }),
	}
	var kinds []coverage.Move
	alike := map[coverage.Move]report.List{}
	for _, m := range all {
		kind := m
		kind.ID = ""
		if alike[kind] == nil {
			kinds = append(kinds, kind)
		}
		alike[kind] = append(alike[kind], x.subject(m.ID))
	}
	grouped := itemised
	grouped.Rows = report.Each(kinds, func(kind coverage.Move) report.Row { return row(alike[kind], kind) })
	return []report.Block{report.For(report.PDF, &grouped), report.For(report.Workbook|report.HTML, &itemised)}
}

// waivedFindings has the findings that waivers cover, without severity and message.
func (x *index) waivedFindings() map[coverage.Finding]bool {
	waived := map[coverage.Finding]bool{}
	if x.Audit != nil {
		for _, w := range x.Audit.Waivers {
			for _, f := range w.Findings {
				waived[coverage.Finding{Rule: f.Rule, Subject: f.Subject, Related: f.Related}] = true
			}
		}
	}
	return waived
}

func (x *index) changedFindings(d *coverage.Diff) *report.Table {
	waived, justified := x.waivedFindings(), x.justifiedFunctions()
	row := func(f coverage.Finding, change report.Status) report.Row {
		return report.Cells(one(x.subject(f.Subject)), change, plain(string(f.Rule)), plain(string(f.Severity)),
			plain(f.Account()))
	}
	opened := func(f coverage.Finding) report.Row { return row(f, status(report.Doubtful, "opened")) }
	closed := func(f coverage.Finding) report.Row {
		if waived[coverage.Finding{Rule: f.Rule, Subject: f.Subject, Related: f.Related}] {
			return row(f, status(report.Noted, "waived"))
		}
		if f.Rule == "uncovered-code" && justified[f.Subject] {
			return row(f, status(report.Noted, "justified"))
		}
		return row(f, status(report.Noted, "closed"))
	}
	dropped := func(f coverage.Finding) report.Row { return row(f, status(report.Doubtful, "dropped")) }
	return &report.Table{
		Note: "A closed finding is no longer raised. A waived one still is, and a waiver now covers it. " +
			"A justified one is of code that has coverage by analysis. " +
			"A dropped one left with the evidence that it was about, or by a change of the settings.",
		Sheet: "Changed findings", Empty: "No finding was opened or closed.",
		Columns: []report.Column{column("Subject"), filter("Change"), filter("Rule"), filter("Severity"), column("Finding")},
		Rows: func(yield func(report.Row) bool) {
			_ = each(d.Opened, opened, yield) && each(d.Dropped, dropped, yield) && each(d.Closed, closed, yield)
		},
	}
}

func (x *index) impact(d *coverage.Diff) *report.Table {
	return &report.Table{
		Sheet: "To review again", Note: "What stands below each requirement that was reworded or removed.", Empty: "No requirement was reworded or removed.",
		Columns: report.Columns("Requirement", "Requirements below it", "Functions", "Procedures"),
		Rows: report.Each(d.Impact, func(i coverage.Impact) report.Row {
			return report.Cells(one(x.subject(i.ID)), listOf(i.Children, x.subject), listOf(i.Functions, x.function), listOf(i.Procedures, x.procedure))
		}),
	}
}
