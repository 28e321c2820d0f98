package sections

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
)

const namesProveNothing = "Who made a record is the author of its commit, as git states it. A name alone proves " +
	"nothing, since anybody can commit under any name. “Signed” says that the commit carries a signature; " +
	"whose it is, and whether it is valid, “git verify-commit” tells."

// reviews is the chapter on the records that people make. A project that has no use for them has none.
func (x *index) reviews() *report.Section {
	if x.Coverage.Summary.Records == nil {
		return nil
	}
	return chapter("reviews", "Reviews and analyses",
		part("makers", "Who made the records", x.recordFigures(), x.recordTable()),
		part("reviewed", "Reviews", x.entryTable(project.Review, "Reviews",
			"Each subject was itself reviewed. A review counts only while it is in force.", "No review is recorded.")...),
		part("recorded", "Analyses, inspections and manual tests", x.entryTable(project.Verification, "Analyses",
			"A person held the software against each requirement. The record lapses when the requirement, "+
				"its code or the evidence changes.", "No analysis, inspection or manual test is recorded.")...),
		part("checklists", "Checklists", x.checklistTable()),
	)
}

func (x *index) recordFigures() report.Figures {
	figures := x.Coverage.Summary.Records
	if figures == nil {
		return nil
	}
	return measured(report.Figures{
		{Label: "Verified by review or analysis", Share: share(figures.Verified), Link: "recorded"},
		{Label: "Required reviews in force", Share: share(figures.Reviewed), Link: "reviewed"},
	})
}

// recordedNote is the summary's words on what rests on people's records.
func (x *index) recordedNote() (note string) {
	figures := x.Coverage.Summary.Records
	if figures == nil {
		return ""
	}
	if n := figures.TestedByHand; n > 0 {
		note += fmt.Sprintf(" %d of those verified %s a manual or rig test.", n, agree(n, "has", "have"))
	}
	if n := figures.Verified.Covered; n > 0 {
		note += fmt.Sprintf(" %s %s a passed review or analysis on record.", count(n, "requirement"), agree(n, "has", "have"))
	}
	return note
}

func (x *index) recordTable() *report.Table {
	return &report.Table{
		Sheet: "Who made the records", Note: namesProveNothing, Empty: "The project has no record.",
		Columns: []report.Column{
			column("Record"), filter("Result"), column("Made by"), filter("Commit"), column("In force"), column("Says"),
		},
		Rows: report.Each(x.Project.Records, func(r *project.Record) report.Row {
			inForce := where(r.Entries, func(e *project.Entry) bool { return e.State == project.InForce })
			return report.Row{Cells: []report.Cell{
				report.Text{{Text: shortID(r), Style: report.Strong}, {Text: "\n" + recordKind(r)}},
				resultStatus(r), maker(r), signature(r),
				plain(fmt.Sprintf("%d\u00a0of\u00a0%d", len(inForce), len(r.Entries))), statement(r),
			}}
		}),
	}
}

// shortID is the part of a record's ID that the name of its file ends in.
func shortID(r *project.Record) string { return fmt.Sprintf("%.8s", r.ID) }

func recordKind(r *project.Record) string {
	if r.Kind == project.Review {
		return "review"
	}
	return "by " + string(r.Method)
}

func resultStatus(r *project.Record) report.Status {
	if r.Passed {
		return status(report.Noted, r.Result())
	}
	return status(report.Bad, r.Result())
}

func maker(r *project.Record) report.Text {
	if r.Made == nil {
		return report.Styled(report.Muted, "not known")
	}
	about := "\n" + r.Made.Email + "\n" + r.Made.Time.Format("2006-01-02") + prefixed("\ncommitted by ", r.Made.Committer)
	return report.Text{{Text: r.Made.Name}, {Text: about, Style: report.Muted}}
}

func signature(r *project.Record) report.Text {
	switch {
	case r.Made == nil:
		return nil
	case r.Made.Signed:
		return report.Plain(fmt.Sprintf("%.12s\nsigned", r.Made.Commit))
	}
	return report.Plain(fmt.Sprintf("%.12s\nnot signed", r.Made.Commit))
}

// statement gives a record's comment, and where to find all that it rests on.
func statement(r *project.Record) report.Text {
	lines := []string{"File: " + path.Base(r.File)}
	if r.Removed {
		lines[0] += ", since removed"
	}
	if r.Checklist != "" {
		lines = append(lines, "Checklist: "+r.Checklist)
	}
	for _, file := range r.Evidence {
		kept := ", missing or changed"
		if file.Stored != "" {
			kept = ", in this package as " + file.Stored
		}
		lines = append(lines, "Evidence: "+file.Path+kept)
	}
	details := report.Styled(report.Muted, strings.Join(lines, "\n"))
	if r.Comment == "" {
		return details
	}
	return slices.Concat(report.Plain(r.Comment+"\n"), details)
}

// entryTable has a row for each entry. The PDF gives one row to those of a record that stand alike.
func (x *index) entryTable(kind project.RecordKind, sheet, note, empty string) []report.Block {
	var single, alike [][]*project.Entry
	for _, r := range where(x.Project.Records, func(r *project.Record) bool { return r.Kind == kind }) {
		places := map[string]int{}
		for i, e := range r.Entries {
			single = append(single, r.Entries[i:i+1])
			key := fmt.Sprint(e.State, e.Reason, e.Independence, e.Objectives)
			if _, known := places[key]; !known {
				places[key] = len(alike)
				alike = append(alike, nil)
			}
			alike[places[key]] = append(alike[places[key]], e)
		}
	}
	table := func(groups [][]*project.Entry) *report.Table {
		return &report.Table{
			Sheet: sheet, Apart: "Reviews and analyses", Note: note, Empty: empty, Rows: report.Each(groups, x.entryRow),
			Columns: []report.Column{
				column("Subject"), column("Record"), filter("State"), filter("Independence"), column("Objectives"),
				unprinted(column("Why")),
			},
		}
	}
	return []report.Block{report.For(report.PDF, table(alike)), report.For(report.Workbook|report.HTML, table(single))}
}

func (x *index) entryRow(entries []*project.Entry) report.Row {
	e := entries[0]
	subjects := listOf(entries, func(e *project.Entry) report.Span { return x.subject(e.Subject) })
	record := report.Text{{Text: shortID(e.Record), Link: "makers"}, {Text: " " + recordKind(e.Record)}}
	return report.Cells(subjects, record, entryStatus(e), plain(string(e.Independence)), joined(e.Objectives),
		plain(e.Reason+e.Dependence))
}

func entryStatus(e *project.Entry) report.Status {
	switch {
	case e.Credits():
		return status(report.Good, e.Record.Result())
	case e.Objects():
		return status(report.Bad, e.Record.Result())
	}
	return status(report.Neutral, string(e.State))
}

func (x *index) checklistTable() *report.Table {
	checklists := x.Project.Settings.Reviews.Checklists
	return &report.Table{
		Sheet: "Checklists", Empty: "The project has no checklist.",
		Columns: report.Columns("Checklist", "For", "Objectives", "Questions"),
		Rows: report.Each(slices.Sorted(maps.Keys(checklists)), func(name string) report.Row {
			c := checklists[name]
			questions := strings.TrimSpace(strings.Join(c.Items, "\n") + prefixed("\nSee ", c.File))
			return report.Cells(plain(name), joined(c.For), joined(c.Objectives), plain(questions))
		}),
	}
}

// recordsAbout gives, for the page of each item, the entries about it.
func (x *index) recordsAbout() map[report.Anchor][]*project.Entry {
	about := map[report.Anchor][]*project.Entry{}
	for _, r := range x.Project.Records {
		for _, e := range r.Entries {
			page := x.subject(e.Subject).Link
			about[page] = append(about[page], e)
		}
	}
	return about
}

func recordBlocks(entries []*project.Entry) []report.Block {
	if len(entries) == 0 {
		return nil
	}
	var lines report.Facts
	for _, e := range entries {
		r := e.Record
		words := entryStatus(e).String() + prefixed(", ", string(e.Independence)) + prefixed(": ", e.Reason+e.Dependence)
		if r.Made != nil {
			words += ". Made by " + r.Made.Name + " on " + r.Made.Time.Format("2006-01-02")
		}
		text := report.Text{{Text: words + ", in "}, {Text: shortID(r), Link: "makers"}, {Text: prefixed(". ", r.Comment)}}
		name := "Review"
		if r.Kind == project.Verification {
			name = "Verification by " + string(r.Method)
		}
		lines = append(lines, fact(name, text))
	}
	return []report.Block{report.Heading{Text: "Records"}, lines}
}

// unreviewed says so on the page of a requirement that no review is about.
func unreviewed(page report.Anchor, entries []*project.Entry) []report.Block {
	isReview := func(e *project.Entry) bool { return e.Record.Kind == project.Review }
	if !strings.HasPrefix(string(page), "requirement/") || slices.ContainsFunc(entries, isReview) {
		return nil
	}
	return absent("No review of this requirement is recorded.")
}
