package trace

// @relation(TOR-TRACE-1, scope=file)

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
)

func taggedIDs(f *project.Function) []string {
	ids := make([]string, len(f.Tags))
	for i, tag := range f.Tags {
		ids[i] = tag.ID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// addCases takes a record in place of its case, since only a run can tell to
// which requirements some cases apply.
func (g *Graph) addCases(cases []record.Case, run *record.Run) {
	recorded := map[string]bool{}
	if run != nil {
		for _, r := range run.Records {
			recorded[r.ID] = true
			g.Tests = append(g.Tests, &Test{Case: r.Case, Verdict: r.Verdict, Reason: r.Reason, Record: r})
		}
	}
	for _, c := range cases {
		inapplicable := run != nil && c.Procedure == record.Sequences && slices.Contains(run.Inapplicable, c.ID)
		if !recorded[c.ID] && !inapplicable {
			g.Tests = append(g.Tests, &Test{Case: c, Verdict: NotRun, Reason: "it has no record"})
		}
	}
	slices.SortFunc(g.Tests, func(a, b *Test) int { return cmp.Compare(a.ID, b.ID) })
}

var importedVerdicts = map[project.Outcome]record.Verdict{
	project.Passed:  record.Passed,
	project.Failed:  record.Failed,
	project.Errored: record.Error,
	project.NotRun:  NotRun,
}

// otherTests lists the imported results, and then the test functions of which no result is known.
func otherTests(p *project.Project) []Test {
	results := p.Imported.Results
	hasResult := make(map[*project.Function]bool, len(results))
	for _, r := range results {
		for _, f := range r.Tests {
			hasResult[f] = true
		}
	}
	unrun := slices.DeleteFunc(slices.Clone(p.Code.Tests), func(f *project.Function) bool { return hasResult[f] })
	tests := make([]Test, len(results)+len(unrun))
	together.EachShort(len(results), func(i int) { tests[i] = importedTest(results[i]) })
	together.EachShort(len(unrun), func(i int) { tests[len(results)+i] = unrunTest(unrun[i]) })
	return tests
}

func importedTest(r *project.Result) Test {
	t := Test{Verdict: importedVerdicts[r.Outcome], Result: r, Functions: r.Tests}
	t.Case = record.Case{ID: r.Name, Kind: Imported, Position: r.Position}
	t.Requirements = append([]string{}, r.Requirements...)
	if r.Suite != "" && r.Suite != r.Name {
		t.ID = r.Suite + "." + r.Name
	}
	t.Procedure = t.ID
	if r.Outcome != project.Passed {
		t.Reason = cmp.Or(r.Message, "the runner reports: "+string(r.Outcome))
	}
	if len(r.Tests) > 0 {
		t.Procedure = r.Tests[0].Subject()
	}
	return t
}

func unrunTest(f *project.Function) Test {
	c := record.Case{ID: f.Subject(), Kind: TestFunction, Position: f.Position, Requirements: taggedIDs(f)}
	c.Procedure = c.ID
	return Test{Case: c, Verdict: NotRun, Reason: "no imported result has its name", Functions: []*project.Function{f}}
}

// addTests numbers namesakes, so that one can never hide another.
func (g *Graph) addTests(tests []Test) {
	g.Tests = slices.Grow(g.Tests, len(tests))
	uses := make(map[string]int, len(g.Tests)+len(tests))
	for _, t := range g.Tests {
		uses[t.ID]++
	}
	for i := range tests {
		t := &tests[i]
		name := t.ID
		for uses[t.ID] > 0 {
			uses[name]++
			t.ID = fmt.Sprintf("%s #%d", name, uses[name])
		}
		uses[t.ID] = 1
		g.Tests = append(g.Tests, t)
	}
}

// blockImported does to an imported pass what would have happened to a case of
// dossier's own: if it is about a blocked unit, it counts for no unit.
func (g *Graph) blockImported(run *record.Run) {
	if run == nil {
		return
	}
	blocked := map[string]string{}
	for _, u := range run.Units {
		for _, id := range u.Requirements {
			if u.Verdict == record.Blocked {
				blocked[id] = u.Reason
			}
		}
	}
	for _, t := range g.Tests {
		for _, id := range t.Requirements {
			if reason, is := blocked[id]; is && t.Result != nil && t.Verdict == record.Passed {
				t.Verdict, t.Reason = record.Blocked, reason
			}
		}
	}
}

// @implements TOR-RESULT-4
func (g *Graph) linkTests() {
	reported := map[Link]bool{}
	for _, t := range g.Tests {
		for _, id := range t.Requirements {
			if n := g.follow(id); n != nil {
				n.Tests = append(n.Tests, t)
				t.Robustness = t.Robustness || n.Robustness
				continue
			}
			link := Link{From: t.Procedure, To: id, Position: t.Position}
			if !reported[link] && !t.hasTag(id) {
				reported[link] = true
				g.Dangling = append(g.Dangling, link)
			}
		}
		g.linkLeftOut(t)
	}
}

func (t *Test) hasTag(id string) bool {
	return slices.ContainsFunc(t.Functions, func(f *project.Function) bool {
		return slices.ContainsFunc(f.Tags, func(tag project.Tag) bool { return tag.ID == id })
	})
}
