package coverage

// @relation(TOR-COV-14, TOR-COV-15, scope=file)

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
)

// A Caveat is a line of which a tool's figures say less than they seem to.
type Caveat struct {
	File string `json:"file"`
	project.Caveat
	// Subject is that of its function, or "FILE:(file)".
	Subject string `json:"subject"`

	// Function is nil for a line outside the functions of the sources.
	Function *project.Function `json:"-"`
}

// addCaveats gives each caveat the outermost function around it. Both lists are in order.
func (c *Code) addCaveats(file string, caveats []project.Caveat, functions []*project.Function) {
	for _, caveat := range caveats {
		for len(functions) > 0 && max(functions[0].Line, functions[0].EndLine) < caveat.Line {
			functions = functions[1:]
		}
		placed := Caveat{File: file, Caveat: caveat, Subject: file + ":" + project.FileLevelName}
		for i := 0; i < len(functions) && functions[i].Line <= caveat.Line; i++ {
			// Of the functions on one line, it is the one that was never called.
			if i == 0 || isCallee(functions[i], caveat.Callee) {
				placed.Subject, placed.Function = functions[i].Subject(), functions[i]
			}
		}
		c.Caveats = append(c.Caveats, placed)
	}
}

// isCallee reports whether a tool's name, plain, with parameters or mangled, is that of a function.
func isCallee(f *project.Function, name string) bool {
	own := f.Name[strings.LastIndex(f.Name, ":")+1:]
	plain, _, _ := strings.Cut(name, "(")
	mangled := strings.HasPrefix(name, "_Z") && strings.Contains(name, fmt.Sprint(len(own))+own)
	return mangled || plain == own || strings.HasSuffix(plain, "::"+own)
}

// addHeader names what falls short in a header that is compiled into the sources,
// and is not listed among them.
func (c *Code) addHeader(file *project.MeasuredFile) {
	caveats := slices.Clone(file.Caveats)
	for _, line := range file.Lines {
		caveat := project.Caveat{Line: line.Line, Kind: project.Uncounted,
			Reason: "it is not covered, in a header that [code] sources does not list"}
		for _, m := range project.Measures {
			if tally := line.Of(m); tally.Covered < tally.Total {
				caveat.Measures = append(caveat.Measures, m)
			}
		}
		if len(caveat.Measures) > 0 {
			caveats = append(caveats, caveat)
		}
	}
	slices.SortStableFunc(caveats, func(a, b project.Caveat) int { return a.Line - b.Line })
	c.addCaveats(file.Path, caveats, nil)
}

// MarkOutdated notes which of some reports are the tool's, as older than the code or
// the tests.
func (c *Code) MarkOutdated(reports ...string) {
	for _, report := range reports {
		if slices.Contains(c.Reports, report) && !slices.Contains(c.Outdated, report) {
			c.Outdated = append(c.Outdated, report)
		}
	}
	slices.Sort(c.Outdated)
	ofLines := caveatNotes(c.Caveats)
	c.Notes = nil
	for m := range c.Criteria {
		var notes []string
		if c.Unmeasured > 0 {
			notes = append(notes, fmt.Sprintf("not measured: %d of %d functions", c.Unmeasured, c.allFunctions))
		}
		if ofLines[m] != "" {
			notes = append(notes, ofLines[m])
		}
		if len(c.Outdated) > 0 {
			notes = append(notes, "out of date: "+plural(len(c.Outdated), "report"))
		}
		c.Notes = withNote(c.Notes, m, notes)
	}
}

// caveatNotes words, for each measure, how many lines have a caveat of each kind.
func caveatNotes(caveats []Caveat) (all map[project.Measure]string) {
	for _, m := range project.Measures {
		var notes []string
		for _, kind := range project.CaveatKinds {
			lines := 0
			for _, caveat := range caveats {
				if caveat.Kind == kind && slices.Contains(caveat.Measures, m) {
					lines++
				}
			}
			if lines > 0 && kind == project.Uncalled {
				notes = append(notes, string(kind)+": "+plural(lines, "function"))
			} else if lines > 0 {
				notes = append(notes, string(kind)+": "+plural(lines, "line"))
			}
		}
		all = withNote(all, m, notes)
	}
	return all
}

func withNote(all map[project.Measure]string, m project.Measure, notes []string) map[project.Measure]string {
	if len(notes) == 0 {
		return all
	}
	if all == nil {
		all = map[project.Measure]string{}
	}
	all[m] = strings.Join(notes, "; ")
	return all
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
