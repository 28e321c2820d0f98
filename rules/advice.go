package rules

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

// Advice names one setting on which many findings turn. Only the project knows whether it is the right one.
type Advice struct {
	// Findings is how many of them the setting bears on.
	Findings int
	// Cause says what they have in common, and Remedy under which condition to change which setting.
	Cause, Remedy string
}

// manyFindings is how many findings must share a cause before that is likelier to lie in the settings.
const manyFindings = 25

// Advise looks for settings that would clear many of some findings, the most telling first.
func Advise(g *trace.Graph, code project.Code, findings []Finding) []Advice {
	byRule := map[project.Rule][]*Finding{}
	for i := range findings {
		byRule[findings[i].Rule] = append(byRule[findings[i].Rule], &findings[i])
	}
	all := slices.Concat(
		adviseOnSources(code.Functions, byRule["untraced-code"], byRule["unimplemented"]),
		adviseOnTests(code.Tests, byRule["untraced-test"], byRule["untested"]),
		adviseOnDangling(g, byRule["dangling-link"]),
		adviseOnOrphans(g, byRule["orphan"]),
		adviseOnLevels(g, byRule["childless"], byRule["code-level-skip"]),
		adviseOnResults(g, byRule["not-run"]),
		adviseOnWording(byRule),
		adviseOnNotes(g, findings),
	)
	all = slices.DeleteFunc(all, func(a Advice) bool { return a.Findings < manyFindings })
	slices.SortStableFunc(all, func(a, b Advice) int { return cmp.Compare(b.Findings, a.Findings) })
	return all
}

func isTagged(f *project.Function) bool { return len(f.Tags) > 0 }

func adviseOnSources(functions []*project.Function, untraced, unimplemented []*Finding) []Advice {
	if slices.ContainsFunc(functions, isTagged) {
		return adviseOnFolders(functions, untraced, "code", "are not part of the product")
	}
	return []Advice{{
		Findings: len(untraced) + len(unimplemented),
		Cause:    "no function names a requirement",
		Remedy:   "if a table or the requirements hold these links, name it with mapping or attribute under [code]",
	}}
}

func adviseOnTests(tests []*project.Function, untraced, untested []*Finding) []Advice {
	if slices.ContainsFunc(tests, isTagged) {
		return adviseOnFolders(tests, untraced, "tests", "are not meant to verify requirements")
	}
	if len(tests) == 0 {
		return []Advice{{
			Findings: len(untested),
			Cause:    "no test code was read",
			Remedy:   "if there is some, name it with tests under [code], or its results with junit under [results]",
		}}
	}
	return []Advice{{
		Findings: len(untraced) + len(untested),
		Cause:    "no test names a requirement",
		Remedy:   "if a table holds these links, name it with mapping under [code]",
	}}
}

// adviseOnFolders finds the widest folders in which nothing has a tag.
func adviseOnFolders(functions []*project.Function, untraced []*Finding, what, condition string) []Advice {
	if len(untraced) < manyFindings {
		return nil
	}
	tagged := map[string]bool{".": true}
	for _, f := range functions {
		for dir := path.Dir(f.File); isTagged(f) && !tagged[dir]; dir = path.Dir(dir) {
			tagged[dir] = true
		}
	}
	files, counts := map[string]bool{}, map[string]int{}
	for _, f := range functions {
		files[f.File] = true
	}
	for _, f := range untraced {
		widest := ""
		for dir := path.Dir(f.File); files[f.File] && !tagged[dir]; dir = path.Dir(dir) {
			widest = dir
		}
		counts[widest]++
	}
	var folders []string
	total := 0
	for _, dir := range commonestFirst(counts) {
		if dir != "" && counts[dir] >= manyFindings && len(folders) < 3 {
			folders = append(folders, fmt.Sprintf("%q", dir))
			total += counts[dir]
		}
	}
	if 3*total < len(untraced) {
		return nil // tags are missing all over, so these folders are nothing special
	}
	return []Advice{{
		Findings: total,
		Cause:    "whole folders of " + what + " have no tag",
		Remedy:   fmt.Sprintf("if they %s, add %s to exclude under [code]", condition, strings.Join(folders, ", ")),
	}}
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}

var afterSeries = lazy.Regexp(`[\d.]+$|(~).*`)

// seriesOf gives what an ID shares with the others of its document.
func seriesOf(id string) string { return afterSeries.ReplaceAllString(id, "$1") }

func adviseOnDangling(g *trace.Graph, dangling []*Finding) (all []Advice) {
	if len(dangling) < manyFindings {
		return nil
	}
	counts := map[string]int{}
	for _, f := range dangling {
		counts[seriesOf(f.Subject)]++
	}
	for _, n := range g.Requirements {
		delete(counts, seriesOf(n.ID))
	}
	for _, series := range commonestFirst(counts) {
		all = append(all, Advice{
			Findings: counts[series],
			Cause:    fmt.Sprintf("links name IDs like %s…, and no document has any", series),
			Remedy:   "add their document as an entry of [[documents]]",
		})
	}
	return all
}

// adviseOnOrphans finds the documents in which no requirement has a parent.
func adviseOnOrphans(g *trace.Graph, orphans []*Finding) (all []Advice) {
	if len(orphans) < manyFindings {
		return nil
	}
	counts := map[string]int{}
	for _, f := range orphans {
		counts[f.File]++
	}
	for _, n := range g.Requirements {
		if len(n.Parents) > 0 {
			delete(counts, n.File)
		}
	}
	for _, file := range commonestFirst(counts) {
		all = append(all, Advice{
			Findings: counts[file],
			Cause:    "no requirement of " + file + " has a parent",
			Remedy: fmt.Sprintf(`if a column holds them, name it in columns = { parents = "…" }; `+
				"if nothing is above that document, give it level = %q", g.Levels[0]),
		})
	}
	return all
}

// adviseOnLevels sees when the code is written straight from the high level, though there is a low one.
func adviseOnLevels(g *trace.Graph, childless, skips []*Finding) []Advice {
	implemented := 0
	for _, f := range childless {
		n := g.Requirement(f.Subject)
		if n != nil && n.Level == project.High && len(n.Functions) > 0 {
			implemented++
		}
	}
	if implemented == 0 || !slices.Contains(g.Levels, project.Low) {
		return nil
	}
	return []Advice{{
		Findings: implemented + len(skips),
		Cause:    "code implements high-level requirements directly",
		Remedy:   `if your plans have one level of software requirements, give the low-level documents level = "high"`,
	}}
}

func adviseOnResults(g *trace.Graph, notRun []*Finding) []Advice {
	hasResult := func(t *trace.Test) bool { return t.Kind != trace.TestFunction }
	if slices.ContainsFunc(g.Tests, hasResult) {
		return nil
	}
	return []Advice{{
		Findings: len(notRun),
		Cause:    "no test has a result",
		Remedy:   "name your runner's JUnit files with junit under [results], or give them with --junit",
	}}
}

// adviseOnNotes counts the findings on what Doorstop calls not normative.
func adviseOnNotes(g *trace.Graph, findings []Finding) []Advice {
	advice := Advice{
		Cause:  "headings and notes are read as requirements",
		Remedy: `write exclude = { Normative = ["no"] } under [[documents]]`,
	}
	notes := map[string]bool{}
	for _, n := range g.Requirements {
		if slices.Contains(n.Attributes, project.Attribute{Key: "Normative", Value: "no"}) && g.Requirement(n.ID) == n {
			notes[n.ID] = true
		}
	}
	for i := range findings {
		if notes[findings[i].Subject] {
			advice.Findings++
		}
	}
	return []Advice{advice}
}

// houseStyles are the rules on which a project's own standard for requirements may differ, each with how.
var houseStyles = []struct {
	rule      project.Rule
	condition string
}{
	{"no-shall", `words demands without "shall"`},
	{"several-shall", "allows several demands in one requirement"},
	{"stray-shall", `allows "shall" outside requirements`},
	{"vague-word", "leaves such words to the reviewers"},
}

func adviseOnWording(byRule map[project.Rule][]*Finding) (all []Advice) {
	for _, style := range houseStyles {
		all = append(all, Advice{
			Findings: len(byRule[style.rule]),
			Cause:    Cause(style.rule),
			Remedy:   fmt.Sprintf(`if your standard %s, write %s = "off" under [audit.severity]`, style.condition, style.rule),
		})
	}
	return all
}
