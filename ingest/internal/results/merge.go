package results

// @relation(TOR-COV-10, scope=file)

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// An outcome has no name but the number that its compiler gave it: gcc lists the
// false outcome of "a || b" first, and clang the true one. So outcomes are added up
// only among reports that lay the code out alike. Of those that do not, one stands.

// A strand is the outcomes of one measure in one instance of a line.
type strand struct {
	line     int
	measure  project.Measure
	instance string
}

// A layout is a digest of how a report lays out the code around a strand.
type layout uint64

// A reading is the outcomes of a strand by all reports of one layout.
type reading struct {
	layout   layout
	report   string
	outcomes map[outcome]bool
}

func (r *reading) covered() (n int) {
	for _, covered := range r.outcomes {
		if covered {
			n++
		}
	}
	return n
}

var layoutSeed = maphash.MakeSeed()

// layouts gives the layout of each strand of a file. Where the compiler is known,
// the line's own outcomes make it; else the program that wrote the report, and all
// lines and outcomes of the function.
//
// @implements TOR-COV-11
func (a *account) layouts(file *measured) func(strand) layout {
	type placed struct {
		line int
		outcome
	}
	scope := func(s strand) strand {
		if a.numbered {
			s.line = a.survey.FunctionAt(s.line)
		}
		return s
	}
	sums := map[strand]layout{}
	for number, line := range file.lines {
		if a.numbered && line.code {
			sums[scope(strand{line: number})] += layout(maphash.Comparable(layoutSeed, number))
		}
		for o := range line.outcomes {
			s := scope(strand{number, o.measure, o.instance})
			sums[s] += layout(maphash.Comparable(layoutSeed, placed{number, o}))
		}
	}
	dialect := layout(maphash.String(layoutSeed, file.dialect))
	return func(s strand) layout { return dialect + sums[scope(s)] + sums[scope(strand{line: s.line})] }
}

// A passage is a decision in a run of its function, which is known by its layout
// and by the lines that ran.
type passage struct {
	line         int
	layout, runs layout
}

// contradicts reports whether a file numbers outcomes otherwise than an earlier one,
// though it lays them out alike: each took only one way of a decision whose block has
// lines of its own, they name different ways, and yet the same lines ran. ways holds
// what the earlier files took, and gains what this one did.
//
// @implements TOR-COV-11
func (a *account) contradicts(file *measured, ways map[passage]outcome) bool {
	runs := map[int]layout{}
	for number, line := range file.lines {
		if line.ran {
			runs[a.survey.FunctionAt(number)] += layout(maphash.Comparable(layoutSeed, number))
		}
	}
	layoutOf, own := a.layouts(file), map[passage]outcome{}
	for _, step := range a.survey.Steps {
		line := file.lines[step.Line]
		plain := step.Decides && !step.Selects && !step.Chooses && !a.survey.MayHoldSeveral(step.Line)
		if !plain || line.tally(project.DecisionCoverage) != (project.Tally{Covered: 1, Total: 2}) {
			continue
		}
		for o, taken := range line.outcomes {
			if !taken || o.measure != project.DecisionCoverage {
				continue
			}
			p := passage{step.Line, layoutOf(strand{step.Line, o.measure, o.instance}),
				runs[a.survey.FunctionAt(step.Line)]}
			if earlier, known := ways[p]; known && earlier != o {
				return true
			}
			own[p] = o
		}
	}
	maps.Copy(ways, own)
	return false
}

// merge fills an account with what the reports say of its file.
func (c *combiner) merge(a *account, files []*measured) {
	a.functions = functionsOf(files)
	if len(files) == 1 {
		a.lines = files[0].lines
		return
	}
	a.lines = lines{}
	readings := map[strand][]*reading{}
	inParts, ways := map[int]int{}, map[passage]outcome{}
	for _, file := range files {
		if a.numbered && a.contradicts(file, ways) {
			file.dialect += ", renumbered"
		}
		layoutOf := a.layouts(file)
		for number, from := range file.lines {
			a.lines.mergeStatement(number, from)
			if from.ran && from.tally(project.DecisionCoverage).Covered < from.tally(project.DecisionCoverage).Total {
				inParts[number]++
			}
			for o, covered := range from.outcomes {
				s := strand{number, o.measure, o.instance}
				laidOut := layoutOf(s)
				i := slices.IndexFunc(readings[s], func(r *reading) bool { return r.layout == laidOut })
				if i < 0 {
					i = len(readings[s])
					readings[s] = append(readings[s], &reading{laidOut, file.from.path, map[outcome]bool{}})
				}
				readings[s][i].outcomes[o] = readings[s][i].outcomes[o] || covered
			}
		}
	}
	apart := map[int][]*reading{}
	for s, all := range readings {
		// The one with the most outcomes stands, so that no gap leaves the denominator.
		best := slices.MaxFunc(all, func(a, b *reading) int {
			return cmp.Or(cmp.Compare(len(a.outcomes), len(b.outcomes)), cmp.Compare(a.covered(), b.covered()))
		})
		for o, covered := range best.outcomes {
			a.lines[s.line].record(o, covered)
		}
		if len(all) > 1 && best.covered() < len(best.outcomes) {
			apart[s.line] = append(apart[s.line], all...)
		}
	}
	// Runs that each took some of a line's branches, and together all, ran all of it.
	for number, runs := range inParts {
		line := a.lines[number]
		branches := line.tally(project.DecisionCoverage)
		line.whole = line.whole || runs > 1 && branches.Covered == branches.Total
	}
	if len(apart) > 0 && !a.counted && c.counts(a.path) {
		c.notices = append(c.notices, unmerged(a.path, apart))
	}
}

func (l lines) mergeStatement(number int, from *line) {
	to := l[number]
	if to == nil {
		to = l.at(number)
		to.excluded = slices.Clone(from.excluded)
	}
	to.code, to.ran, to.whole = to.code || from.code, to.ran || from.ran, to.whole || from.whole
	to.excluded = slices.DeleteFunc(to.excluded, func(m project.Measure) bool {
		return !slices.Contains(from.excluded, m)
	})
}

// @implements TOR-COV-11
func unmerged(path string, apart map[int][]*reading) project.Notice {
	first := slices.Min(slices.Collect(maps.Keys(apart)))
	var reports []string
	for _, r := range apart[first] {
		reports = append(reports, r.report)
	}
	slices.Sort(reports)
	reports = slices.Compact(reports)
	which := "two records of " + reports[0]
	if len(reports) > 1 {
		which = reports[0] + " and " + reports[1]
	}
	return notice(unmergedCoverage, diag.Position{File: path, Line: first},
		which+" lay out the branches of this file differently, "+
			"so they are not added up: the better count of a line stands",
		"make the reports with one compiler, one set of options and one tool")
}
