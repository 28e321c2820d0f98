package rules

// @relation(TOR-TRACE-19, scope=file)

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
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

// An Objective is an objective that the software level of the project, or of a component, demands.
type Objective struct {
	ID          string   `json:"id"`
	Gist        string   `json:"gist"`
	Independent bool     `json:"independent"`
	Standing    Standing `json:"standing"`
	// Evidence words the figures that bear on it, and is empty if there are none.
	Evidence string `json:"evidence"`
	// Limit says which results do not count as evidence for it, and why.
	Limit string `json:"limit,omitempty"`
	// Open counts its findings by rule, and Waived those that waivers cover.
	Open   map[project.Rule]int `json:"open"`
	Waived int                  `json:"waived"`
	// Levels are those of the project's levels that demand it, and are given only if it has components. For names
	// the components at those levels and IndependentFor those that need independence, unless that is all of them.
	Levels         string `json:"levels,omitempty"`
	For            string `json:"for,omitempty"`
	IndependentFor string `json:"independent_for,omitempty"`
}

type objective struct {
	id, gist string
	// levels are the software levels that demand it, and independent those that demand independence.
	levels, independent string
	// evidence is nil for an objective on which only records can bear.
	evidence func(*auditor) string
}

// ofExecutable are the objectives on which a run bears only if it is of the executable.
var ofExecutable = []string{"A-6.1", "A-6.2", "A-6.3", "A-6.4", "A-7.2", "A-7.3", "A-7.4", "A-7.5", "A-7.6", "A-7.7"}

// objectives is tables by secondary sources, not by the standard, and a project can replace any entry.
// Beside its own evidence, each has the records that bear on it.
var objectives = []objective{
	{id: "A-3.1", levels: "ABCD", independent: "AB", gist: "High-level requirements comply with system requirements"},
	{id: "A-3.2", levels: "ABCD", independent: "AB", gist: "High-level requirements are accurate and consistent"},
	{id: "A-3.3", levels: "AB", gist: "High-level requirements suit the target computer"},
	{id: "A-3.4", levels: "ABC", gist: "High-level requirements can be verified"},
	{id: "A-3.5", levels: "ABC", gist: "High-level requirements keep to the standards"},
	{
		id: "A-3.6", levels: "ABCD",
		gist:     "High-level requirements trace to system requirements",
		evidence: traced(project.High, project.System),
	},
	{id: "A-3.7", levels: "ABC", independent: "AB", gist: "The algorithms of high-level requirements are accurate"},
	{id: "A-4.1", levels: "ABC", independent: "AB", gist: "Low-level requirements comply with high-level ones"},
	{id: "A-4.2", levels: "ABC", independent: "AB", gist: "Low-level requirements are accurate and consistent"},
	{id: "A-4.3", levels: "AB", gist: "Low-level requirements suit the target computer"},
	{id: "A-4.4", levels: "AB", gist: "Low-level requirements can be verified"},
	{id: "A-4.5", levels: "ABC", gist: "Low-level requirements keep to the standards"},
	{
		id: "A-4.6", levels: "ABC",
		gist:     "Low-level requirements trace to high-level ones",
		evidence: traced(project.Low, project.High),
	},
	{id: "A-4.7", levels: "ABC", independent: "AB", gist: "The algorithms of the design are accurate"},
	{id: "A-4.8", levels: "ABC", independent: "A", gist: "The architecture agrees with high-level requirements"},
	{id: "A-4.9", levels: "ABC", independent: "A", gist: "The architecture is consistent"},
	{id: "A-4.10", levels: "AB", gist: "The architecture suits the target computer"},
	{id: "A-4.11", levels: "AB", gist: "The architecture can be verified"},
	{id: "A-4.12", levels: "ABC", gist: "The architecture keeps to the standards"},
	{id: "A-4.13", levels: "ABCD", independent: "A", gist: "Partitions are shown to hold"},
	{id: "A-5.1", levels: "ABC", independent: "AB", gist: "Source code complies with low-level requirements"},
	{id: "A-5.2", levels: "ABC", independent: "A", gist: "Source code complies with the architecture"},
	{id: "A-5.3", levels: "AB", gist: "Source code can be verified"},
	{id: "A-5.4", levels: "ABC", gist: "Source code keeps to the standards"},
	{
		id: "A-5.5", levels: "ABC",
		gist:     "Source code traces to low-level requirements",
		evidence: (*auditor).codeTraced,
	},
	{id: "A-5.6", levels: "ABC", independent: "A", gist: "Source code is accurate and consistent"},
	{id: "A-5.7", levels: "ABC", gist: "What integration yields is complete and correct"},
	{id: "A-5.8", levels: "ABCD", independent: "AB", gist: "Files of parameter data are correct and complete"},
	{id: "A-5.9", levels: "ABC", independent: "AB", gist: "Files of parameter data have been verified in full"},
	{
		id: "A-6.1", levels: "ABCD",
		gist:     "The executable complies with high-level requirements",
		evidence: passedCases(project.High, false),
	},
	{
		id: "A-6.2", levels: "ABCD",
		gist:     "The executable is robust with high-level requirements",
		evidence: passedCases(project.High, true),
	},
	{
		id: "A-6.3", levels: "ABC", independent: "AB",
		gist:     "The executable complies with low-level requirements",
		evidence: passedCases(project.Low, false),
	},
	{
		id: "A-6.4", levels: "ABC", independent: "A",
		gist:     "The executable is robust with low-level requirements",
		evidence: passedCases(project.Low, true),
	},
	{id: "A-6.5", levels: "ABCD", gist: "The executable suits the target computer"},
	{id: "A-7.1", levels: "ABC", independent: "A", gist: "Test procedures are correct"},
	{
		id: "A-7.2", levels: "ABC", independent: "A",
		gist:     "Test results are correct and discrepancies explained",
		evidence: (*auditor).results,
	},
	{
		id: "A-7.3", levels: "ABCD", independent: "A",
		gist:     "Test coverage of high-level requirements",
		evidence: verified(project.High),
	},
	{
		id: "A-7.4", levels: "ABC", independent: "A",
		gist:     "Test coverage of low-level requirements",
		evidence: verified(project.Low),
	},
	{
		id: "A-7.5", levels: "A", independent: "A",
		gist:     "MC/DC of the code",
		evidence: structural(project.MCDCCoverage),
	},
	{
		id: "A-7.6", levels: "AB", independent: "AB",
		gist:     "Decision coverage of the code",
		evidence: structural(project.DecisionCoverage),
	},
	{
		id: "A-7.7", levels: "ABC", independent: "AB",
		gist:     "Statement coverage of the code",
		evidence: structural(project.StatementCoverage),
	},
	{
		id: "A-7.8", levels: "ABC", independent: "AB",
		gist:     "Data coupling and control coupling",
		evidence: func(a *auditor) string { return a.Coverage.Coupling.Figure() },
	},
	{id: "A-7.9", levels: "A", independent: "A", gist: "Object code that does not trace to the source is verified"},
}

func objectivesOf(s *project.Settings, problems *diag.List) []objective {
	all := slices.Clone(objectives)
	for _, id := range slices.Sorted(maps.Keys(s.Audit.Objectives)) {
		o := s.Audit.Objectives[id]
		i := slices.IndexFunc(all, func(known objective) bool { return known.id == id })
		if i < 0 && (o.Gist == nil || o.Levels == nil) {
			problems.Add(s.At("audit.objectives."+id), "there is no objective "+id,
				"correct the ID, or give gist and levels to add it")
		}
		if i < 0 {
			i = len(all)
			all = append(all, objective{id: id})
		}
		e := &all[i]
		e.gist = *cmp.Or(o.Gist, &e.gist)
		e.levels = *cmp.Or(o.Levels, &e.levels)
		e.independent = *cmp.Or(o.Independent, &e.independent)
	}
	return all
}

// A findingKind is what the findings that an objective counts together have in common.
type findingKind struct {
	objective string
	rule      project.Rule
	level     project.SoftwareLevel
}

func (a *auditor) kindOf(f *Finding) findingKind {
	return findingKind{objective: f.Objective, rule: f.Rule, level: a.levelOf(f.Subject, f.File)}
}

// bearsOn takes a failure to be also a discrepancy to explain.
func (k findingKind) bearsOn(objective string) bool {
	return k.objective == objective || objective == "A-7.2" && k.rule == failedTest
}

func (a *auditor) judgeObjectives() []Objective {
	open, waived := map[findingKind]int{}, map[findingKind]int{}
	for i := range a.report.Findings {
		open[a.kindOf(&a.report.Findings[i])]++
	}
	for _, w := range a.report.Waivers {
		for i := range w.Findings {
			waived[a.kindOf(&w.Findings[i])]++
		}
	}
	all, recorded := []Objective{}, a.recordedEvidence()
	for _, o := range a.objectives {
		if a.atLevel(o.levels) {
			all = append(all, a.judgeObjective(o, recorded[o.id], open, waived))
		}
	}
	return all
}

func (a *auditor) judgeObjective(o objective, recorded string, open, waived map[findingKind]int) Objective {
	result := Objective{ID: o.id, Gist: o.gist, Independent: a.atLevel(o.independent), Open: map[project.Rule]int{}}
	if o.evidence != nil {
		result.Evidence = o.evidence(a)
	}
	if result.Evidence != "" && recorded != "" {
		result.Evidence += "; "
	}
	result.Evidence += recorded
	if len(a.Project.Settings.Components) > 0 {
		result.Levels = inUse(a.Project.Settings, o.levels)
		result.For = a.partsAt(o.levels)
		result.IndependentFor = a.partsAt(o.independent)
	}
	if a.Graph.StandIn != "" && slices.Contains(ofExecutable, o.id) {
		result.Limit = fmt.Sprintf("the cases ran on %s, which is no evidence about the executable", a.Graph.StandIn)
	}
	for kind, n := range open {
		if kind.bearsOn(o.id) && a.demandsAt(o.id, kind.level) {
			result.Open[kind.rule] += n
		}
	}
	for kind, n := range waived {
		if kind.bearsOn(o.id) && a.demandsAt(o.id, kind.level) {
			result.Waived += n
		}
	}
	switch {
	case len(result.Open) > 0:
		result.Standing = OpenFindings
	case result.Evidence == "":
		result.Standing = NoEvidence
	default:
		result.Standing = HasEvidence
	}
	return result
}
