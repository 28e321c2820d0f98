package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/trace"
)

// A Standing is what a package has to say about an objective. None says "met":
// that is for people to judge.
type Standing string

// The standings.
const (
	HasEvidence  Standing = "evidence"
	OpenFindings Standing = "open findings"
	NoEvidence   Standing = "no evidence here"
)

// An Objective is an objective that the project's software level demands.
type Objective struct {
	ID          string   `json:"id"`
	Gist        string   `json:"gist"`
	Independent bool     `json:"independent"`
	Standing    Standing `json:"standing"`
	// Evidence words the figures that bear on it, and is empty if there are none.
	Evidence string `json:"evidence"`
	// Open counts its findings by rule, and Waived those that waivers cover.
	Open   map[project.Rule]int `json:"open"`
	Waived int                  `json:"waived"`
}

type objective struct {
	id, levels, independent, gist string
	// evidence is nil for an objective that needs a review or data we lack.
	evidence func(*auditor) string
}

// objectives is from secondary sources, not from the standard, and a project can
// replace any entry.
var objectives = []objective{
	{"A-3.6", "ABCD", "", "High-level requirements trace to system requirements", traced(project.High, project.System)},
	{"A-4.6", "ABC", "", "Low-level requirements trace to high-level ones", traced(project.Low, project.High)},
	{"A-5.5", "ABC", "", "Source code traces to low-level requirements", (*auditor).codeTraced},
	{"A-6.1", "ABCD", "", "The executable complies with high-level requirements", passedCases(project.High, false)},
	{"A-6.2", "ABCD", "", "The executable is robust with high-level requirements", passedCases(project.High, true)},
	{"A-6.3", "ABC", "AB", "The executable complies with low-level requirements", passedCases(project.Low, false)},
	{"A-6.4", "ABC", "A", "The executable is robust with low-level requirements", passedCases(project.Low, true)},
	{"A-7.1", "ABC", "A", "Test procedures are correct", nil},
	{"A-7.2", "ABC", "A", "Test results are correct and discrepancies explained", (*auditor).results},
	{"A-7.3", "ABCD", "A", "Test coverage of high-level requirements", verified(project.High)},
	{"A-7.4", "ABC", "A", "Test coverage of low-level requirements", verified(project.Low)},
	{"A-7.5", "A", "A", "MC/DC of the code", structural(project.MCDCCoverage)},
	{"A-7.6", "AB", "AB", "Decision coverage of the code", structural(project.DecisionCoverage)},
	{"A-7.7", "ABC", "AB", "Statement coverage of the code", structural(project.StatementCoverage)},
	{"A-7.8", "ABC", "AB", "Data coupling and control coupling", nil},
}

func objectivesOf(s *project.Settings, problems *diag.List) []objective {
	all := slices.Clone(objectives)
	for _, id := range slices.Sorted(maps.Keys(s.Audit.Objectives)) {
		o := s.Audit.Objectives[id]
		i := slices.IndexFunc(all, func(known objective) bool { return known.id == id })
		if i < 0 && (o.Gist == nil || o.Levels == nil) {
			problems.Add(s.At("audit.objectives."+id), "there is no objective "+id, "correct the ID, or give gist and levels to add it")
		}
		if i < 0 {
			i, all = len(all), append(all, objective{id: id})
		}
		e := &all[i]
		e.gist, e.levels, e.independent = *cmp.Or(o.Gist, &e.gist), *cmp.Or(o.Levels, &e.levels), *cmp.Or(o.Independent, &e.independent)
	}
	return all
}

func (a *auditor) atLevel(levels string) bool {
	return strings.Contains(levels, string(a.Project.Settings.Project.SoftwareLevel))
}

func (a *auditor) demands(id string) bool { return a.demanded[id] }

func (a *auditor) judgeObjectives() []Objective {
	type kind struct {
		objective string
		rule      project.Rule
	}
	open := map[kind]int{}
	for i := range a.report.Findings {
		open[kind{a.report.Findings[i].Objective, a.report.Findings[i].Rule}]++
	}
	all := []Objective{}
	for _, o := range a.objectives {
		if !a.atLevel(o.levels) {
			continue
		}
		result := Objective{ID: o.id, Gist: o.gist, Independent: a.atLevel(o.independent), Standing: NoEvidence, Open: map[project.Rule]int{}}
		if o.evidence != nil {
			if result.Evidence = o.evidence(a); result.Evidence != "" {
				result.Standing = HasEvidence
			}
		}
		// A failure is also a discrepancy to explain.
		bears := func(f Finding) bool { return f.Objective == o.id || o.id == "A-7.2" && f.Rule == failedTest }
		for k, n := range open {
			if bears(Finding{Objective: k.objective, Rule: k.rule}) {
				result.Standing = OpenFindings
				result.Open[k.rule] += n
			}
		}
		for _, w := range a.report.Waivers {
			result.Waived += len(slices.DeleteFunc(slices.Clone(w.Findings), func(f Finding) bool { return !bears(f) }))
		}
		all = append(all, result)
	}
	return all
}

func traced(level, above project.Level) func(*auditor) string {
	return func(a *auditor) string {
		if a.depth(level) < 0 || a.depth(above) < 0 {
			return ""
		}
		var total, linked, derived int
		for _, n := range a.Graph.Requirements {
			if n.Level != level {
				continue
			}
			if total++; len(n.Up) > 0 {
				linked++
			} else if n.Derived {
				derived++
			}
		}
		return fmt.Sprintf("%d of %d have a parent; %d more are derived", linked, total, derived)
	}
}

func (a *auditor) codeTraced() string {
	if len(a.Graph.Functions) == 0 || a.depth(project.Low) < 0 {
		return ""
	}
	isLow := func(t project.Tag) bool { n := a.Graph.Requirement(t.ID); return n != nil && n.Level == project.Low }
	var total, linked int
	for _, f := range a.Graph.Functions {
		if f.FileLevel {
			continue
		}
		if total++; slices.ContainsFunc(f.Tags, isLow) {
			linked++
		}
	}
	return fmt.Sprintf("%d of %d functions implement a low-level requirement", linked, total)
}

func passedCases(level project.Level, robust bool) func(*auditor) string {
	return func(a *auditor) string {
		var total, executed, passed int
		for _, r := range a.Coverage.Requirements {
			cases := r.Normal
			if robust {
				cases = r.Robustness
			}
			if r.Level != level || cases.Total == 0 {
				continue
			}
			total, executed = total+1, executed+cases.Executed
			if cases.Passed == cases.Total && r.Status != coverage.Blocked {
				passed++
			}
		}
		if executed == 0 {
			return ""
		}
		class := map[bool]string{false: "normal-range", true: "robustness"}[robust]
		return fmt.Sprintf("%d of the %d requirements with %s cases pass them all", passed, total, class)
	}
}

func (a *auditor) results() string {
	missing := len(withVerdict(a.Graph.Tests, trace.NotRun))
	if missing == len(a.Graph.Tests) {
		return ""
	}
	return fmt.Sprintf("%d of %d cases passed; %d without a result. That the results are correct needs a review",
		len(withVerdict(a.Graph.Tests, record.Passed)), len(a.Graph.Tests), missing)
}

func verified(level project.Level) func(*auditor) string {
	return func(a *auditor) string {
		for _, part := range a.Coverage.Summary.Levels {
			if part.Name == string(level) && part.HasCases.Covered > 0 {
				return fmt.Sprintf("%s have cases; %s are verified", part.HasCases, part.Verified)
			}
		}
		return ""
	}
}

func structural(m project.Measure) func(*auditor) string {
	return func(a *auditor) string {
		var figures []string
		for _, tool := range a.Coverage.Code {
			if t := tool.Total.Of(m); t.Total > 0 {
				figures = append(figures, fmt.Sprintf("%s by %s", coverage.Figure{Covered: t.Covered, Total: t.Total}, tool.Tool))
			}
		}
		if figures == nil {
			return ""
		}
		if n := len(a.unmeasured()); n > 0 {
			figures = append(figures, fmt.Sprintf("not measured: %d of %d functions", n, len(a.Graph.Functions)))
		}
		return strings.Join(figures, "; ")
	}
}
