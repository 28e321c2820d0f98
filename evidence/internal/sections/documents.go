package sections

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
)

// A Printed is a document that becomes a PDF. Name is its file's, without ".pdf".
type Printed struct {
	Name string
	*report.Document
}

// An annex is a document that takes some chapters off the report.
type annex struct {
	name, title, holds string
	chapters           []report.Anchor
	// kinds are those of the items that links within it can lead to.
	kinds []string
}

var annexes = []annex{
	{"cases", "Verification cases and procedures",
		"The procedures, and each case with its inputs, expected results and verdict.", []report.Anchor{"cases", "models"},
		[]string{"case", "procedure", "model"}},
	{"coverage", "Coverage analysis",
		"The coverage of each requirement, condition, demand and function.", []report.Anchor{"coverage"}, nil},
	{"requirements", "Requirements as verified",
		"The text and status of each requirement, and the derived ones apart.", []report.Anchor{"requirements"},
		[]string{"requirement"}},
	{"trace", "Trace data",
		"The traces between requirements, code, cases, procedures and results, both ways.", []report.Anchor{"trace"},
		[]string{"function", "cases-of"}},
	{"configuration", "Configuration index",
		"The files of the commit, with their digests.", []report.Anchor{"configuration"}, nil},
	{"environment", "Environment index",
		"The target, how it was built and reached, and the stubs.", []report.Anchor{"environment"}, nil},
}

// Print divides the whole account, which Report made, into the report that is
// read through and the documents in which things are looked up. Each section keeps its number.
func Print(source *Source, whole *report.Document) []Printed {
	revisions := revisionHistory(source.History)
	settings := source.Project.Settings.Report
	documents := documentList(settings, whole.Sections)
	results := &report.Document{Cover: whole.Cover}
	printed := []Printed{{"report", results}}
	moved := map[report.Anchor]bool{}
	for _, a := range annexes {
		about := part("about", "About this document",
			prose(a.holds+" It belongs with report.pdf of the same commit, which has the results and what is open."),
			report.Heading{Text: "Revision history"}, revisions,
			report.Heading{Text: "Where to look a name up"}, documents)
		document := &report.Document{Cover: ownCover(whole.Cover, settings, a.name), Sections: []*report.Section{about}}
		document.Title = a.title
		for _, anchor := range a.chapters {
			at := slices.IndexFunc(whole.Sections, func(s *report.Section) bool { return s.Anchor == anchor })
			document.Sections = append(document.Sections, whole.Sections[at])
			moved[anchor] = true
		}
		document.Holds = holding(document, a.kinds...)
		printed = append(printed, Printed{a.name, document})
	}
	for _, section := range whole.Sections {
		switch {
		case section.Anchor == "coverage":
			results.Sections = append(results.Sections, inBrief(section))
		case !moved[section.Anchor]:
			results.Sections = append(results.Sections, section)
		}
	}
	results.Holds = holdingRows(results)
	return printed
}

// copied returns a chapter whose blocks can be changed.
func copied(chapter *report.Section) *report.Section {
	own := *chapter
	own.Parts = nil
	for _, p := range chapter.Parts {
		own.Parts = append(own.Parts, copied(p))
	}
	return &own
}

// inBrief returns the chapter on coverage with only the open rows of its itemised tables.
func inBrief(chapter *report.Section) *report.Section {
	brief := copied(chapter)
	brief.Blocks = append([]report.Block{prose("These are the figures and the gaps. coverage.pdf also lists " +
		"each requirement, condition, demand, edge and function that is covered.")}, brief.Blocks...)
	for _, p := range brief.Parts {
		var kept []report.Block
		for block := range report.In(report.PDF, p.Blocks) {
			table, isTable := block.(*report.Table)
			if isTable && table.Brief != nil {
				kept = append(kept, table.Brief)
				continue
			}
			if !isTable || !table.Itemised || len(table.Sample()) == 0 {
				kept = append(kept, block)
				continue
			}
			if open := openRows(table); open != nil {
				kept = append(kept, open)
				continue
			}
			// A heading goes with the table that it opens.
			if last := len(kept) - 1; last >= 0 && isHeading(kept[last]) {
				kept = kept[:last]
			}
		}
		if len(kept) == 0 {
			kept = absent("None is open. coverage.pdf lists each.")
		}
		p.Blocks = kept
	}
	return brief
}

func isHeading(block report.Block) bool {
	_, is := block.(report.Heading)
	return is
}

// openRows returns nil for a table that has none.
func openRows(table *report.Table) *report.Table {
	var rows []report.Row
	for row := range table.Rows {
		if row.Open {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return &report.Table{Note: "Only the gaps are listed here.", Columns: table.Columns, Rows: slices.Values(rows)}
}

// documentList says which PDF has which of the numbered chapters.
func documentList(settings project.ReportSettings, chapters []*report.Section) *report.Table {
	var rows []report.Row
	add := func(name, number, title, sections, holds string) {
		rows = append(rows, report.Cells(plain(name+".pdf"), plain(number), plain(title), plain(sections), plain(holds)))
	}
	add("report", settings.DocumentNumber, reportTitle(settings), "1 to "+numbersOf(chapters, "reading"),
		"The results, and all that is open.")
	for _, a := range annexes {
		add(a.name, ownNumber(settings, a.name), a.title, numbersOf(chapters, a.chapters...), a.holds)
	}
	add("ism", ownNumber(settings, "ism"), "Input space models", "from "+modelsPrefix+"1",
		"The models from which cases were derived.")
	return &report.Table{
		Note: "These were made together from one commit, and the manifest holds the digest of each. " +
			"A section has the same number in them, in trace.xlsx and in index.html. " +
			"A name in blue is a link within one document.",
		Columns: []report.Column{
			column("File"), unless(settings.DocumentNumber == "", column("Number")), column("Document"),
			column("Sections"), column("Holds"),
		},
		Rows: slices.Values(rows),
	}
}

func numbersOf(chapters []*report.Section, anchors ...report.Anchor) string {
	var numbers []string
	for _, chapter := range chapters {
		if slices.Contains(anchors, chapter.Anchor) {
			numbers = append(numbers, chapter.Number)
		}
	}
	return strings.Join(numbers, ", ")
}

func reportTitle(settings project.ReportSettings) string {
	return cmp.Or(settings.Title, "Software verification report")
}

func revisionHistory(history []coverage.Milestone) *report.Table {
	return &report.Table{
		Note:    "The earlier releases that have a stored package, the oldest first, and then this one.",
		Empty:   "No earlier release is known to this package.",
		Columns: report.Columns("Release", "Date", "Source commit", "Requirements verified", "Error findings"),
		Rows: report.Each(history, func(m coverage.Milestone) report.Row {
			return report.Cells(plain(releaseName(m)+prefixed("\n", m.Caveat())), plain(m.Time.UTC().Format(time.DateOnly)),
				code(m.Commit[:min(len(m.Commit), 12)]), plain(tallyShare(m.Verified).Ratio()), report.Count(m.Errors))
		}),
	}
}
