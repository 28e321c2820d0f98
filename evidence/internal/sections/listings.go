package sections

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/trace"
)

const (
	// openListings is how many listings start open on the page of a requirement.
	openListings = 3
	// listedWidth is the number of characters past which a line of source is cut.
	listedWidth = 400
)

// sourceLines reads source files, and remembers the last.
type sourceLines struct {
	tree  source.Tree
	path  string
	lines []string
}

// of returns no line for a file that cannot be read.
func (s *sourceLines) of(path string) []string {
	if path == s.path || s.tree == nil {
		return s.lines
	}
	s.path, s.lines = path, nil
	data, err := s.tree.Read(path)
	if err == nil {
		text, _ := source.Text(path, data) // code in a legacy encoding has lines all the same
		s.lines = strings.Split(strings.ToValidUTF8(text, "\uFFFD"), "\n")
	}
	return s.lines
}

// measuredBy returns the tools that measured a function.
func (x *index) measuredBy(f *project.Function) []*coverage.Code {
	return where(x.Coverage.Code, func(tool *coverage.Code) bool { return x.measured[measuredFunction{tool, f}] != nil })
}

// listings shows the source of the functions of one name that a tool measured, line by line.
func (x *index) listings(subject string, sources *sourceLines) (blocks []report.Block) {
	omitted, title := x.Project.Settings.Report.OmitListings, "Source"
	if omitted {
		title = "Source (left out)"
	}
	for _, f := range x.functions[subject] {
		tools := x.measuredBy(f)
		if len(tools) == 0 {
			continue
		}
		columns := report.Columns("Line")
		var marks []map[int]report.Status
		for _, tool := range tools {
			columns = append(columns, column("All tests, by "+toolName(tool)))
			marks = append(marks, lineMarks(tool, x.measured[measuredFunction{tool, f}]))
		}
		lines := sources.of(f.File)
		var rows []report.Row
		for n := max(f.Line, 1); n <= min(max(f.Line, f.EndLine), len(lines)); n++ {
			cells := []report.Cell{report.Count(n)}
			for _, byLine := range marks {
				cells = append(cells, byLine[n])
			}
			text := listedLine(lines[n-1])
			if omitted {
				text = report.Plain("")
			}
			rows = append(rows, report.Cells(append(cells, text)...))
		}
		blocks = append(blocks, &report.Table{
			Listing: true, Empty: "The source could not be read.",
			Columns: append(columns, column(title)), Rows: slices.Values(rows),
		})
	}
	return blocks
}

func listedLine(line string) report.Cell {
	letters := []rune(strings.ReplaceAll(line, "\t", "    "))
	if len(letters) > listedWidth {
		letters = append(letters[:listedWidth], '…')
	}
	return code(string(letters))
}

// lineMarks says how far each line of a function is covered. Only one of which nothing is in doubt has a tick.
func lineMarks(tool *coverage.Code, part *coverage.CodePart) map[int]report.Status {
	marks := map[int]report.Status{}
	for _, line := range part.Lines {
		marks[line.Line] = lineMark(line, len(tool.Outdated) > 0)
	}
	for _, caveat := range tool.Caveats {
		mark := marks[caveat.Line]
		switch {
		case caveat.File != part.Function.File:
		case mark.Tone == report.Good || mark.Word == "":
			marks[caveat.Line] = status(report.Doubtful, string(caveat.Kind))
		case !strings.Contains(mark.Word, string(caveat.Kind)):
			marks[caveat.Line] = status(mark.Tone, mark.Word+", "+string(caveat.Kind))
		}
	}
	return marks
}

func lineMark(line project.MeasuredLine, outdated bool) report.Status {
	if line.Statement.Total > 0 && line.Statement.Covered == 0 {
		return status(report.Bad, "not run")
	}
	var doubts []string
	for _, m := range project.Measures {
		t := *line.Of(m)
		if t.Covered < t.Total {
			doubts = append(doubts, measureNames[m]+" "+tallyShare(t).Ratio())
		}
	}
	if line.Partial {
		doubts = append(doubts, string(project.PartlyRun))
	}
	switch {
	case len(doubts) > 0:
		return status(report.Doubtful, strings.Join(doubts, ", "))
	case line.Tallies == project.Tallies{}:
		return report.Status{}
	case outdated:
		return status(report.Doubtful, "out of date")
	}
	return status(report.Good, "covered")
}

// requirementListings shows the code that implements a requirement, and then the rest that its cases ran.
func (x *index) requirementListings(n *trace.Node) []report.Block {
	ran := map[string]coverage.ReachedFunction{}
	var subjects []string
	for _, f := range n.Functions {
		subjects = append(subjects, f.Subject())
	}
	implementing := len(subjects)
	for _, f := range x.reach[n.ID] {
		subjects = append(subjects, f.Name)
		both := ran[f.Name]
		both.Lines, both.Skipped = slices.Concat(both.Lines, f.Lines), slices.Concat(both.Skipped, f.Skipped)
		ran[f.Name] = both
	}
	if len(subjects) == 0 {
		return nil
	}
	blocks := []report.Block{report.Heading{Text: "Its code"}}
	if len(ran) > 0 {
		blocks = append(blocks, absent("Code that its passed cases ran is listed too. "+
			"That a line ran does not show that the requirement speaks of it.")...)
	}
	isMeasured := func(f *project.Function) bool { return len(x.measuredBy(f)) > 0 }
	for i, subject := range subjects {
		if slices.Index(subjects, subject) < i {
			continue
		}
		var notes []string
		if i < implementing {
			notes = append(notes, "implements it")
		}
		if !slices.ContainsFunc(x.functions[subject], isMeasured) {
			note := report.Span{Text: " implements it; no tool measured its coverage", Style: report.Muted}
			blocks = append(blocks, report.Paragraph{Text: report.Text{x.function(subject), note}})
			continue
		}
		f := ran[subject]
		if len(f.Lines) > 0 {
			share := report.Share{Part: len(f.Lines), Whole: len(f.Lines) + len(f.Skipped)}
			notes = append(notes, "its passed cases ran "+share.Ratio()+" lines: "+lineRanges(f))
		} else if len(ran) > 0 {
			notes = append(notes, "its passed cases ran none of it")
		}
		blocks = append(blocks, report.Excerpt{
			Of: x.function(subject), Note: strings.Join(notes, "; "), By: "Its passed cases",
			Ran: f.Lines, Skipped: f.Skipped,
			Open: i < min(implementing, openListings) || len(subjects) == 1,
		})
	}
	return blocks
}
