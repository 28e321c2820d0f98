package coverage

// @relation(TOR-COV-6, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

// Code is the structural coverage that one tool measured, rolled up.
type Code struct {
	Tool     string                     `json:"tool"`
	Criteria map[project.Measure]string `json:"criteria"`
	Reports  []string                   `json:"reports"`
	// Imported is false for the coverage of dossier's own run.
	Imported bool            `json:"imported"`
	Total    project.Tallies `json:"total"`
	// Notes words, for each measure, what its total does not show. Whatever prints
	// a total prints its note beside it.
	Notes map[project.Measure]string `json:"notes,omitempty"`
	// Caveats are the lines behind the notes, Unmeasured counts the functions of the
	// sources that the tool did not measure, and Outdated lists those of its reports
	// that are older than the code or the tests.
	Caveats    []Caveat `json:"caveats,omitempty"`
	Unmeasured int      `json:"unmeasured,omitempty"`
	Outdated   []string `json:"outdated,omitempty"`
	// Functions has the functions of the sources that the tool measured, and an
	// entry "FILE:(file)" for the code of a file that lies in none of them.
	Functions []CodePart `json:"functions"`
	// Requirements adds up, for each requirement, the functions that implement it.
	Requirements []CodePart `json:"requirements"`
	// StimulusOnly says that only the stimuli of credited cases are counted. Reach then
	// has an entry for each requirement whose cases ran some of the functions.
	StimulusOnly bool    `json:"stimulus_only,omitempty"`
	Reach        []Reach `json:"reach,omitempty"`

	allFunctions int
}

// Figure words the total of a measure with its note, as in "5 of 5 (100%) by lcov;
// excluded: 4 lines". It is empty if the tool counted nothing of that measure.
func (c *Code) Figure(m project.Measure) string {
	total := c.Total.Of(m)
	if total.Total == 0 {
		return ""
	}
	figure := fmt.Sprintf("%s by %s", Figure{Covered: total.Covered, Total: total.Total}, c.Tool)
	if c.Notes[m] == "" {
		return figure
	}
	return figure + "; " + c.Notes[m]
}

// A CodePart is the coverage of a function or of a requirement's functions.
type CodePart struct {
	// Name is a function's subject or a requirement's ID.
	Name string `json:"name"`
	project.Tallies
	// Notes are as those of Code.
	Notes map[project.Measure]string `json:"notes,omitempty"`
	// Gaps are listed for functions only.
	Gaps []Gap `json:"gaps,omitempty"`
	// Unmeasured counts the requirement's functions that the tool did not measure.
	Unmeasured int `json:"unmeasured,omitempty"`

	// Function is nil for a requirement, and for code outside functions.
	Function *project.Function `json:"-"`
	// Lines are what the tool counted on each line of the function.
	Lines []project.MeasuredLine `json:"-"`
}

// A Gap is a line on which one measure falls short.
type Gap struct {
	File    string          `json:"file"`
	Line    int             `json:"line"`
	Measure project.Measure `json:"measure"`
	project.Tally
	Missing         []string `json:"missing,omitempty"`
	MissingBranches []int    `json:"missing_branches,omitempty"`
	project.Quotation
}

// AddCode rolls up what some tools measured. It keeps to the files that counts
// picks, since a harness or a test would flatter the totals.
func (r *Report) AddCode(g *trace.Graph, tools []*project.Structural, imported bool, counts func(path string) bool) {
	inFile := map[string][]*project.Function{}
	for _, f := range g.Functions {
		if !f.FileLevel {
			inFile[f.File] = append(inFile[f.File], f)
		}
	}
	for _, tool := range tools {
		c := &Code{
			Tool: tool.Tool, Criteria: tool.Criteria, Reports: tool.Reports, Imported: imported,
			Functions: []CodePart{}, Requirements: []CodePart{},
		}
		for _, file := range tool.Files {
			if counts(file.Path) {
				c.addFile(tool, file, inFile[file.Path])
			} else if file.Included {
				c.addHeader(file)
			}
		}
		c.addParts(g)
		c.MarkOutdated(tool.Outdated...)
		r.Code = append(r.Code, c)
	}
}

func (c *Code) addFile(tool *project.Structural, file *project.MeasuredFile, functions []*project.Function) {
	c.Total.Add(file.Total().Tallies)
	for _, f := range functions {
		if rollup, ok := tool.Function(f); ok {
			part := codePart(f.Subject(), f, rollup)
			part.Lines = within(file, f)
			c.Functions = append(c.Functions, part)
		}
	}
	if rest := outside(file, functions); len(rest.Lines) > 0 {
		c.Functions = append(c.Functions, codePart(file.Path+":"+project.FileLevelName, nil, rest.Total()))
	}
	c.addCaveats(file.Path, file.Caveats, functions)
}

// addParts adds up the functions of each requirement, and words the notes of both.
func (c *Code) addParts(g *trace.Graph) {
	caveats := map[*project.Function][]Caveat{}
	for _, caveat := range c.Caveats {
		caveats[caveat.Function] = append(caveats[caveat.Function], caveat)
	}
	measured := map[*project.Function]project.Tallies{}
	for i, part := range c.Functions {
		if part.Function != nil {
			measured[part.Function] = part.Tallies
			c.Functions[i].Notes = caveatNotes(caveats[part.Function])
		}
	}
	for _, f := range g.Functions {
		_, isMeasured := measured[f]
		if !f.FileLevel {
			c.allFunctions++
		}
		if !f.FileLevel && !isMeasured {
			c.Unmeasured++
		}
	}
	for _, n := range g.Requirements {
		part := CodePart{Name: n.ID}
		var own []Caveat
		for _, f := range n.Functions {
			tallies, isMeasured := measured[f]
			part.Add(tallies)
			own = append(own, caveats[f]...)
			if !isMeasured && !f.FileLevel {
				part.Unmeasured++
			}
		}
		if part.Statement.Total > 0 {
			part.Notes = caveatNotes(own)
			c.Requirements = append(c.Requirements, part)
		}
	}
}

func codePart(name string, f *project.Function, rollup project.Rollup) CodePart {
	part := CodePart{Name: name, Tallies: rollup.Tallies, Function: f}
	for _, gap := range rollup.Gaps {
		part.Gaps = append(part.Gaps, Gap{
			File: gap.File, Line: gap.Line, Measure: gap.Measure, Tally: gap.Tally, Missing: gap.Missing,
			MissingBranches: gap.MissingBranches, Quotation: gap.Quotation,
		})
	}
	return part
}

// within returns the measured lines of a function.
func within(file *project.MeasuredFile, f *project.Function) []project.MeasuredLine {
	byLine := func(l project.MeasuredLine, n int) int { return l.Line - n }
	from, _ := slices.BinarySearchFunc(file.Lines, f.Line, byLine)
	to, _ := slices.BinarySearchFunc(file.Lines, max(f.Line, f.EndLine)+1, byLine)
	return file.Lines[from:to]
}

// outside keeps the lines that lie in none of the functions, which are in order.
func outside(file *project.MeasuredFile, functions []*project.Function) *project.MeasuredFile {
	rest := &project.MeasuredFile{Path: file.Path}
	end := 0
	for _, line := range file.Lines {
		for len(functions) > 0 && functions[0].Line <= line.Line {
			end = max(end, functions[0].Line, functions[0].EndLine)
			functions = functions[1:]
		}
		if line.Line > end {
			rest.Lines = append(rest.Lines, line)
		}
	}
	return rest
}
