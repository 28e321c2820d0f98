package sections

// @relation(TOR-SHOWN-3, scope=file)

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

func severityStatus(s project.Severity) report.Status {
	if s == project.Error {
		return status(report.Bad, string(s))
	}
	return status(report.Doubtful, string(s))
}

// subject links to whatever a finding is about.
func (x *index) subject(name string) report.Span {
	if x.Graph.Requirement(name) != nil {
		return x.requirement(name)
	}
	for _, link := range []func(string) report.Span{x.function, x.test, x.procedure, x.model} {
		if span := link(name); span.Link != "" {
			return span
		}
	}
	if condition := x.condition(name); condition.Link != "" {
		return condition
	}
	return report.Span{Text: name}
}

// byRule cuts findings, which are in order of severity and rule, where either changes.
func byRule(findings []rules.Finding) [][]rules.Finding {
	var runs [][]rules.Finding
	for start, i := 0, 1; i <= len(findings); i++ {
		if i == len(findings) || findings[i].Rule != findings[start].Rule || findings[i].Severity != findings[start].Severity {
			runs, start = append(runs, findings[start:i]), i
		}
	}
	return runs
}

func (x *index) findings() *report.Section {
	section := chapter("findings", "Findings and waivers")
	if x.Audit == nil {
		section.Blocks = absent(noAudit)
		return section
	}
	for _, note := range x.Audit.Notes {
		section.Blocks = append(section.Blocks, report.Paragraph{Text: stated(note), Tone: report.Neutral})
	}
	open := absent("The audit has no open finding.")
	if len(x.Audit.Findings) > 0 {
		open = x.openFindings()
	}
	section.Parts = []*report.Section{part("open-findings", "Open findings", open...), part("waivers", "Waivers", x.waivers())}
	section.Parts = slices.Concat(section.Parts, x.confirmations(), x.problemReports())
	return section
}

func (x *index) openFindings() []report.Block {
	runs := byRule(x.Audit.Findings)
	var printed []report.Block
	for _, run := range runs {
		first := run[0]
		// Remedies are for the team, who have the workbook and the HTML.
		table := &report.Table{
			Columns: report.Columns("Subject", "Finding"),
			Rows: report.Each(run, func(f rules.Finding) report.Row {
				source := report.Span{Text: prefixed("\n", place(f.Position).Spans().String()), Style: report.Muted}
				return report.Cells(one(x.subject(f.Subject)), append(stated(f.Message), source))
			}),
		}
		printed = append(printed, report.Heading{Text: string(first.Rule) + ": " + rules.Cause(first.Rule), Status: severityStatus(first.Severity)}, table)
	}
	return []report.Block{
		&report.Table{
			Sheet: "Findings by rule", Note: "The findings that no waiver covers.", Columns: report.Columns("Rule", "Severity", "Raised when", "Findings"),
			Rows: report.Each(runs, func(run []rules.Finding) report.Row {
				return report.Cells(plain(string(run[0].Rule)), severityStatus(run[0].Severity), plain(rules.Cause(run[0].Rule)), report.Count(len(run)))
			}),
		},
		report.For(report.PDF, printed...),
		report.For(report.Workbook|report.HTML, &report.Table{
			Sheet: "Findings", Apart: "Findings", Note: "Each finding, the errors first.",
			Columns: []report.Column{column("Subject"), filter("Severity"), filter("Rule"), column("Finding"), sheetOnly("Remedy"), filter("Objective"), column("Source")},
			Rows: report.Each(x.Audit.Findings, func(f rules.Finding) report.Row {
				return report.Cells(one(x.subject(f.Subject)), severityStatus(f.Severity), plain(string(f.Rule)), x.cause(f.Message), plain(f.Remedy), plain(f.Objective), place(f.Position))
			}),
		}),
	}
}

var waiverTones = map[rules.WaiverState]report.Tone{rules.InForce: report.Noted, rules.Lapsed: report.Bad, rules.Unused: report.Neutral}

func grounds(w *rules.Waiver) string {
	return w.Reason + prefixed("\nResolution: ", string(w.Resolution)) + prefixed("\nProblem report: ", w.ProblemReport)
}

func (x *index) waivers() *report.Table {
	return &report.Table{
		Sheet: "Waivers", Note: "A waiver accepts a finding for a reason. It changes no coverage: what is waived is not verified." + grantNote, Empty: "The project has no waivers.",
		Columns: []report.Column{
			column("Subject"), filter("Rule"), filter("State"),
			unprinted(column("Reason")), unprinted(column("Covers")),
			// A page has room for one wide column.
			{Title: "Reason, and the findings covered", Omit: report.Workbook | report.HTML},
			column("Granted by"), unprinted(column("Source")),
		},
		Rows: report.Each(x.Audit.Waivers, func(w *rules.Waiver) report.Row {
			covers := make([]string, len(w.Findings))
			for i, f := range w.Findings {
				covers[i] = f.Message
			}
			together := report.Text{
				{Text: grounds(w)},
				{Text: prefixed("\n", strings.Join(covers, "\n")), Style: report.Muted},
			}
			return report.Cells(one(x.subject(w.Subject)), plain(string(w.Rule)), status(waiverTones[w.State], string(w.State)),
				plain(grounds(w)), plain(strings.Join(covers, "\n")), together, granted(w.Grant), place(w.Position))
		}),
	}
}

func (x *index) openPages() map[report.Anchor]bool {
	pages := map[report.Anchor]bool{}
	if x.Audit == nil {
		return pages
	}
	for _, f := range x.Audit.Findings {
		pages[x.subject(f.Subject).Link] = true
	}
	return pages
}

func (x *index) waivedPages() map[report.Anchor]bool {
	pages := map[report.Anchor]bool{}
	if x.Audit == nil {
		return pages
	}
	for _, w := range x.Audit.Waivers {
		for _, f := range w.Findings {
			pages[x.subject(f.Subject).Link] = true
		}
	}
	return pages
}

// A remark is an open finding or a waiver in force, for its subject's own page.
type remark struct {
	finding *rules.Finding
	waiver  *rules.Waiver
}

// remarks sorts the audit by the page that each finding and waiver belongs on.
func (x *index) remarks() map[report.Anchor][]remark {
	all := map[report.Anchor][]remark{}
	if x.Audit == nil {
		return all
	}
	for i, f := range x.Audit.Findings {
		page := x.subject(f.Subject).Link
		all[page] = append(all[page], remark{finding: &x.Audit.Findings[i]})
	}
	for _, w := range x.Audit.Waivers {
		if page := x.subject(w.Subject).Link; w.State == rules.InForce {
			all[page] = append(all[page], remark{waiver: w})
		}
	}
	return all
}

func (x *index) remarkBlocks(remarks []remark) []report.Block {
	if len(remarks) == 0 {
		return nil
	}
	return []report.Block{report.Heading{Text: "Findings"}, &report.Table{
		Columns: report.Columns("Rule", "State", "Finding"),
		Rows: report.Each(remarks, func(r remark) report.Row {
			if f := r.finding; f != nil {
				text := append(x.cause(f.Message), report.Span{Text: prefixed("\n", f.Remedy), Style: report.Muted})
				return report.Cells(plain(string(f.Rule)), severityStatus(f.Severity), text)
			}
			return report.Cells(plain(string(r.waiver.Rule)), status(report.Noted, "waived"), plain(grounds(r.waiver)+"\nGranted: "+r.waiver.Account()))
		}),
	}}
}
