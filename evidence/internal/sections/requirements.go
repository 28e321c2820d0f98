package sections

// @relation(TOR-SHOWN-2, scope=file)

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

func (x *index) requirements() *report.Section {
	derived := where(x.Graph.Requirements, func(n *trace.Node) bool { return n.Derived })
	all := chapter("requirements", "Requirements",
		part("all-requirements", "All requirements", report.For(report.PDF, x.printedRequirements()...), report.For(report.Workbook|report.HTML, x.requirementTable())),
		part("derived", "Derived requirements", &report.Table{
			Sheet: "Derived requirements", Note: "These trace to no higher requirement, and go to the system safety assessment.", Empty: "No requirement is marked as derived.",
			Columns: []report.Column{column("Requirement"), filter("Level"), column("Text"), column("Rationale"), filter("Status")},
			Rows: report.Each(derived, func(n *trace.Node) report.Row {
				rationale := plain(n.Rationale)
				if n.Rationale == "" {
					rationale = status(report.Bad, "none given")
				}
				return report.Cells(one(x.node(n)), plain(n.Tier().String()), wording(n), rationale, x.status(n))
			}),
		}))
	return x.withChecked(all)
}

// wording returns a requirement's title above its text.
func wording(n *trace.Node) report.Text {
	if n.Title == "" || n.Text == "" {
		return report.Plain(n.Title + reflowed(n.Text))
	}
	return report.Text{{Text: n.Title, Style: report.Strong}, {Text: "\n" + strings.ReplaceAll(reflowed(n.Text), "\n\n", "\n")}}
}

// fullLine is the length from which a line of a document is taken to end at its editor's margin.
const fullLine = 60

// reflowed joins the lines that a margin broke in mid-sentence, which a narrower column would break once more.
func reflowed(text string) string {
	var joined strings.Builder
	broken := false
	for line := range strings.SplitSeq(text, "\n") {
		first, _ := utf8.DecodeRuneInString(line)
		word, _, _ := strings.Cut(line, " ")
		switch {
		case broken && unicode.IsLetter(first) && !isItemMark(word):
			joined.WriteByte(' ')
		case joined.Len() > 0:
			joined.WriteByte('\n')
		}
		joined.WriteString(line)
		broken = len(line) >= fullLine && !strings.ContainsAny(line[len(line)-1:], ".:;|")
	}
	return joined.String()
}

// isItemMark reports whether a word opens an item of a list, as "a)" and "iv." do.
func isItemMark(word string) bool {
	return len(word) <= 4 && (strings.HasSuffix(word, ")") || strings.HasSuffix(word, "."))
}

func attributes(n *trace.Node) string {
	lines := make([]string, len(n.Attributes))
	for i, a := range n.Attributes {
		lines[i] = a.Key + ": " + a.Value
	}
	return strings.Join(lines, "\n")
}

func (x *index) printedRequirements() []report.Block {
	var blocks []report.Block
	for _, tier := range x.Graph.Tiers {
		blocks = append(blocks, report.Heading{Text: capital(tier.Adjective()) + " requirements"}, &report.Table{
			Columns: report.Columns("ID", "Requirement", "Status"),
			Rows: report.Each(where(x.Graph.Requirements, func(n *trace.Node) bool { return n.Tier() == tier }), func(n *trace.Node) report.Row {
				text := slices.Concat(wording(n), report.Styled(report.Muted, prefixed("\nRationale: ", n.Rationale)+prefixed("\n", attributes(n))+"\n"), x.printedThread(n))
				return report.Row{Anchor: x.node(n).Link, Cells: []report.Cell{report.Styled(report.Strong, n.ID), text, x.status(n)}}
			}),
		})
	}
	return blocks
}

// printedThread lets a reader of the PDF go up and down from a requirement.
func (x *index) printedThread(n *trace.Node) report.Text {
	text := report.Styled(report.Muted, place(n.Position).Spans().String())
	add := func(relation string, list report.List) {
		if len(list) > 0 {
			text = slices.Concat(text, report.Styled(report.Muted, " · "+relation+" "), list.Spans())
		}
	}
	add("refines", listOf(n.Parents, x.requirement))
	add("refined by", listOf(n.Down, x.node))
	add("implemented by", listOf(n.Functions, func(f *project.Function) report.Span {
		return report.Span{Text: f.Name, Link: x.function(f.Subject()).Link}
	}))
	if len(n.Tests) > 0 {
		add("cases:", report.List{{Text: tallyOf(n.Tests).String(), Link: casesOf(n.ID)}})
	}
	add("support code, which verifies nothing:", supportOf(n))
	return text
}

func supportOf(n *trace.Node) report.List {
	return listOf(n.Support, func(f *project.Function) report.Span { return report.Span{Text: f.Name} })
}

func (x *index) requirementTable() *report.Table {
	const details = "Details"
	supported := slices.ContainsFunc(x.Graph.Requirements, func(n *trace.Node) bool { return len(n.Support) > 0 })
	return &report.Table{
		Sheet: "Requirements", Apart: "Requirements", Note: "Every requirement, in order of writing.",
		Columns: []report.Column{
			column("ID"), filter("Level"), unless(x.oneUnit(), filter("Unit")), filter("Status"),
			{Title: "Title", Omit: report.Workbook}, sheetOnly("Title and text"), column("Parents"), column("Cases"),
			unless(!supported, sheetOnly("Support code")), sheetOnly("Method"),
			under(details, sheetOnly("Derived")), under(details, sheetOnly("Rationale")),
			under(details, sheetOnly("Template")), under(details, sheetOnly("Attributes")),
			under(details, sheetOnly("Section")), under(details, sheetOnly("Source")),
		},
		Rows: report.Each(x.Graph.Requirements, func(n *trace.Node) report.Row {
			var derived report.Cell
			if n.Derived {
				derived = plain("yes")
			}
			return report.Row{Anchor: x.node(n).Link, Cells: []report.Cell{
				one(x.node(n)), plain(n.Tier().String()), one(x.unit(x.covered[n].Unit)), x.status(n),
				plain(title(n)), wording(n), listOf(n.Parents, x.requirement), report.Count(len(n.Tests)),
				supportOf(n), plain(n.MethodNames()),
				derived, plain(n.Rationale), plain(string(n.Template)), plain(attributes(n)),
				plain(strings.Join(n.Section, " / ")), place(n.Position),
			}}
		}),
	}
}

// title returns the first words of a requirement that has no title.
func title(n *trace.Node) string {
	if n.Title != "" {
		return n.Title
	}
	return shortened(n.Text, 80)
}

func (x *index) requirementEntry(n *trace.Node) report.Entry {
	c := x.covered[n]
	blocks := []report.Block{prose(n.Text)}
	if c.Reason != "" {
		blocks = append(blocks, report.Paragraph{Text: x.cause(c.Reason), Tone: x.status(n).Tone})
	}
	if slices.ContainsFunc(n.Tests, x.Graph.OnStandIn) {
		blocks = append(blocks, report.Paragraph{Text: report.Plain(x.standInNote()), Tone: report.Doubtful})
	}
	var derived, model, combinations report.Cell
	if n.Derived {
		derived = plain("yes")
	}
	if m := x.modelOf[n.ID]; m != nil {
		model = one(x.model(m.Name))
	}
	if region := x.regions[n.ID]; region != nil {
		combinations = plain(fmt.Sprintf("%s executed, at strength %d", share(region.Figure).Ratio(), region.Strength))
	}
	about := facts(
		fact("Parents", listOf(n.Parents, x.requirement)), fact("Derived", derived), fact("Rationale", plain(n.Rationale)),
		fact("Verification", plain("by "+n.MethodNames())), fact("Cases", plain(tallyOf(n.Tests).String())),
		fact("Support code, which verifies nothing", plain(supportOf(n).Spans().String())),
		fact("Combinations", combinations), fact("Model", model), fact("Unit", x.unitCell(c.Unit)),
		fact("Section", plain(strings.Join(n.Section, " / "))), fact("Source", place(n.Position)),
	)
	for _, a := range n.Attributes {
		about = append(about, fact(a.Key, plain(a.Value)))
	}
	blocks = append(blocks, about)
	blocks = append(blocks, requirementChecked(n)...)
	blocks = append(blocks, x.requirementDemands(n)...)
	if conditions := x.conditions[n.ID]; len(conditions) > 0 && n.Twin == nil {
		blocks = append(blocks, report.Heading{Text: "Conditions"}, x.conditionFacts(conditions))
	}
	var aliases []string
	for _, condition := range x.conditions[n.ID] {
		aliases = append(aliases, condition.ID)
	}
	return report.Entry{
		Anchor: x.node(n).Link, Kind: capital(n.Tier().Adjective()) + " requirement", Name: n.ID, Title: title(n), Status: x.status(n), Unit: c.Unit,
		Up: anchors(listOf(n.Up, x.node)),
		Down: anchors(slices.Concat(listOf(n.Down, x.node),
			listOf(n.Functions, func(f *project.Function) report.Span { return x.function(f.Subject()) }),
			listOf(n.Tests, func(t *trace.Test) report.Span { return x.test(t.ID) }))),
		Aliases: aliases, Blocks: blocks,
		Details: slices.Concat(x.requirementCases(n), x.requirementValues(n), x.requirementListings(n)),
	}
}
