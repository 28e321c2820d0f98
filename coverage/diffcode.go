package coverage

// @relation(TOR-DIFF-6, scope=file)

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
)

// compareCode adds the figures of every tool that either release has.
func (d *Diff) compareCode(before, after []*Code) {
	none := &Code{}
	partner := func(tools []*Code, tool *Code) *Code {
		i := slices.IndexFunc(tools, func(c *Code) bool { return c.Tool == tool.Tool && c.Imported == tool.Imported })
		if i < 0 {
			return none
		}
		return tools[i]
	}
	add := func(name string, old, now *Code) {
		for _, m := range project.Measures {
			if old.Criteria[m] == "" && now.Criteria[m] == "" {
				continue
			}
			d.Figures = append(d.Figures, FigureChange{
				Name: fmt.Sprintf("%s coverage (%s)", m, name),
				Old:  *old.Total.Of(m), OldNote: old.Notes[m],
				New: *now.Total.Of(m), NewNote: now.Notes[m],
				Flattered: slices.ContainsFunc(d.Withdrawn, func(w Withdrawal) bool { return w.measure == m }),
			})
		}
	}
	for _, now := range after {
		add(now.Tool, partner(before, now), now)
	}
	for _, old := range before {
		if partner(after, old) == none {
			add(old.Tool, old, none)
		}
	}
}

// A count is what one tool counted in a function. Overloads are added up.
type count struct {
	tool string
	project.Tally
}

func (c count) missed() int { return c.Total - c.Covered }

// bestCounts gives for each function the count of the tool that misses least of a
// measure, since any tool may show code to be covered.
func bestCounts(tools []*Code, m project.Measure) (names []string, best map[string]count) {
	best = map[string]count{}
	for _, tool := range tools {
		counts := map[string]count{}
		for _, part := range tool.Functions {
			sum, tally := counts[part.Name], part.Of(m)
			sum.tool = tool.Tool
			sum.Covered += tally.Covered
			sum.Total += tally.Total
			counts[part.Name] = sum
		}
		for _, part := range tool.Functions {
			c := counts[part.Name]
			known, seen := best[part.Name]
			if c.Total == 0 || seen && known.missed() <= c.missed() {
				continue
			}
			if !seen {
				names = append(names, part.Name)
			}
			best[part.Name] = c
		}
	}
	return names, best
}

// An extent is where the functions of one name lie, and how many lines they have.
type extent struct {
	file  string
	lines int
}

func extents(functions []*project.Function) map[string]extent {
	all := make(map[string]extent, len(functions))
	for _, f := range functions {
		if !f.FileLevel {
			all[f.Subject()] = extent{f.File, all[f.Subject()].lines + f.EndLine - f.Line + 1}
		}
	}
	return all
}

// ofCode looks for code that was not covered, and that the reports no longer count.
// That is a loss where the code is known to be there still.
func (c *comparison) ofCode() (all []Withdrawal) {
	was, is := extents(c.before.Functions), extents(c.after.Functions)
	for _, m := range project.Measures {
		names, before := bestCounts(c.before.Coverage.Code, m)
		_, after := bestCounts(c.after.Coverage.Code, m)
		measured := slices.ContainsFunc(c.after.Coverage.Code, func(tool *Code) bool { return tool.Criteria[m] != "" })
		for _, name := range names {
			old, now := before[name], after[name]
			shrunk := now.Total == 0 || now.tool == old.tool && now.Total < old.Total && now.missed() < old.missed()
			if old.missed() == 0 || !shrunk {
				continue
			}
			file, outside := strings.CutSuffix(name, ":"+project.FileLevelName)
			if !outside {
				file = was[name].file
			}
			_, listed := is[name]
			digest := c.before.Digest(file)
			unchanged := digest != "" && digest == c.after.Digest(file)
			unreported := now.Total == 0 && (m == project.StatementCoverage || !measured)

			w := Withdrawal{Subject: name, measure: m, Lost: unchanged || listed && unreported}
			w.What = fmt.Sprintf("its %s coverage was %d of %d, and ", m, old.Covered, old.Total)
			switch {
			case now.Total > 0:
				w.What += fmt.Sprintf("the report now counts only %d", now.Total)
			case listed || outside:
				w.What += "no report counts it now"
			default:
				w.What += "it is no longer among the sources"
			}
			if listed && !w.Lost && is[name].lines < was[name].lines {
				w.What += "; the function is shorter"
			}
			all = append(all, w)
		}
	}
	return all
}
