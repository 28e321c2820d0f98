package sections

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// notAQualification stands wherever a run of the kit might be taken for more than it is.
const notAQualification = "A run of the kit is data for a tool qualification, and does not qualify the tool: " +
	"the applicant and the certification authority decide that."

// KitReport returns the account of a run of the qualification kit.
func KitReport(source *Source) *report.Document {
	x := newIndex(source)
	document := &report.Document{
		Cover:   x.kitCover(),
		Entries: x.kitEntries,
		Sections: []*report.Section{
			x.kitSummary(),
			x.kitEnvironment(),
			textChapter("conditions", "Conditions of use", x.Kit.Files["conditions.md"]),
			textChapter("limits", "Known limits", x.Kit.Files["limits.md"]),
			x.kitRequirements(),
			x.kitCases(),
			textChapter("plan", "Qualification plan outline", x.Kit.Files["plan.md"]),
		},
	}
	document.Number("")
	return document
}

func (x *index) kitCover() report.Cover {
	cover := x.cover("Tool operational verification results")
	cover.Notice = notAQualification + ` The names printed here prove nothing: "dossier verify" checks the signatures.`
	cover.Source = fmt.Sprintf("Program %.12s", x.Kit.Program.SHA256)
	signature := slices.IndexFunc(cover.Facts, func(f report.Fact) bool { return f.Name == "Built with" }) + 1
	cover.Facts = append(facts(
		fact("Program under test", programVersion(x.Kit.Program)),
		fact("Its SHA-256", code(x.Kit.Program.SHA256)),
		fact("System", plain(x.Kit.System)),
		fact("Tested", moment(x.Time)),
		fact("Kit of", plain(cover.Tool)),
	), cover.Facts[signature:]...)
	return cover
}

func programVersion(program kit.Tool) report.Cell {
	if program.Version == "" {
		return status(report.Bad, "it does not name itself as dossier")
	}
	return plain(program.Version)
}

// A kitArea is the requirements under one heading.
type kitArea struct {
	title        string
	requirements []*trace.Node
}

func (x *index) kitAreas() []kitArea {
	var areas []kitArea
	for _, n := range x.Graph.Requirements {
		if len(areas) == 0 || areas[len(areas)-1].requirements[0].File != n.File {
			areas = append(areas, kitArea{title: slices.Concat(n.Section, []string{n.File})[0]})
		}
		last := &areas[len(areas)-1]
		last.requirements = append(last.requirements, n)
	}
	return areas
}

func (x *index) countWith(s coverage.Status, requirements []*trace.Node) int {
	return len(where(requirements, func(n *trace.Node) bool { return x.covered[n].Status == s }))
}

func (x *index) kitSummary() *report.Section {
	all := x.Graph.Requirements
	verified := x.countWith(coverage.Verified, all)
	failed := x.countWith(coverage.Failed, all)
	unknown := len(all) - verified - failed
	tone := report.Good
	if failed > 0 {
		tone = report.Bad
	} else if unknown > 0 {
		tone = report.Doubtful
	}
	lead := fmt.Sprintf("%d of %s %s verified on this machine.",
		verified, count(len(all), "tool operational requirement"), agree(verified, "is", "are"))
	seeded := where(x.Kit.Cases, isSeeded)
	tiles := report.Tiles{
		{Label: "Requirements", Count: len(all), Link: "requirements"},
		{Label: "Verified", Count: verified},
		{Label: "Failed", Count: failed, Tone: toneIf(failed, report.Bad)},
		{Label: "Unknown", Count: unknown, Tone: toneIf(unknown, report.Doubtful)},
		{Label: "Cases", Count: len(x.Kit.Cases), Link: "cases"},
		{Label: "Seeded defects", Count: len(seeded), Link: "cases"},
	}
	var figures report.Figures
	for _, area := range x.kitAreas() {
		share := report.Share{Part: x.countWith(coverage.Verified, area.requirements), Whole: len(area.requirements)}
		figures = append(figures, report.Figure{Label: shortened(area.title, 44), Share: share, Link: area.anchor()})
	}
	blocks := []report.Block{
		report.Paragraph{Tone: tone, Text: report.Text{{Text: lead, Style: report.Strong}, {Text: " " + notAQualification}}},
		tiles,
		report.Heading{Text: "Requirements verified, by function"},
		figures,
	}
	for _, tool := range where(x.Kit.Tools, func(t kit.Tool) bool { return t.Missing != "" && t.Name != kit.FMUHost }) {
		note := fmt.Sprintf("Missing: %s (%s).", tool.Name, tool.Missing)
		blocks = append(blocks, report.Paragraph{Text: report.Verbatim(note), Tone: report.Doubtful})
	}
	return part("summary", "Summary", append(blocks, report.Heading{Text: "Cases that did not pass"}, x.kitProblems())...)
}

func (a kitArea) anchor() report.Anchor { return report.Anchor("area-" + a.requirements[0].ID) }

func isSeeded(r kit.Result) bool { return r.Kind == kit.Defect }

func (x *index) kitProblems() *report.Table {
	with := func(v record.Verdict) []kit.Result {
		return where(x.Kit.Cases, func(r kit.Result) bool { return r.Verdict == v })
	}
	open := slices.Concat(with(record.Failed), with(record.Unknown))
	table := &report.Table{
		Empty:   "Every case passed.",
		Rest:    "More follow in the section on cases.",
		Columns: report.Columns("Case", "Verdict", "Why"),
		Rows: report.Each(open[:min(len(open), problemsListed)], func(r kit.Result) report.Row {
			return report.Cells(one(kitCase(r)), verdictStatus(r.Verdict), report.Verbatim(shortened(r.Reason, 110)))
		}),
	}
	if len(open) > problemsListed {
		table.Note = fmt.Sprintf("These are the first of %d. The section on cases lists them all.", len(open))
	}
	return table
}

func (x *index) kitEnvironment() *report.Section {
	run := x.Kit
	runner := "the program under test itself"
	if run.Runner.SHA256 != run.Program.SHA256 {
		runner = fmt.Sprintf("dossier %s, with the SHA-256 %s", x.Version, run.Runner.SHA256)
	}
	return chapter("environment", "Program and environment",
		part("program", "The program under test",
			prose("The results hold for the file with this digest, on this system and with the tools below."),
			facts(
				fact("Version", programVersion(run.Program)),
				fact("File", code(run.Program.Path)),
				fact("SHA-256", code(run.Program.SHA256)),
				fact("System", plain(run.System)),
				fact("Cases run and judged by", plain(runner)),
				fact("Commit of the kit and logs", code(x.Commit)),
			)),
		part("tools", "Tools", &report.Table{
			Sheet:   "Tools",
			Note:    "A case that needs a missing tool is not run, and its requirements are unknown.",
			Columns: report.Columns("Tool", "State", "Version, file and SHA-256"),
			Rows:    report.Each(run.Tools, toolRow),
		}))
}

func toolRow(tool kit.Tool) report.Row {
	name := plain(string(tool.Name))
	if tool.Missing != "" {
		return report.Cells(name, status(report.Doubtful, "missing"), report.Verbatim(tool.Missing))
	}
	about := report.Text{
		{Text: cmp.Or(tool.Version, "no version stated") + "\n" + tool.Path + "\n", Verbatim: true},
		{Text: tool.SHA256, Style: report.Code},
	}
	return report.Cells(name, plain("found"), about)
}
