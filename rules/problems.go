package rules

// @relation(TOR-REC-11, scope=file)

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
)

// A Problem is a problem report, with what points to it.
type Problem struct {
	project.ProblemReport
	// Items are the subjects that the entries of Affects name, and Unknown the entries that name none.
	Items   []string `json:"items"`
	Unknown []string `json:"unknown,omitempty"`
	// Failures are the subjects of the failed tests that it explains, and Waivers those of the waivers that name it.
	Failures []string `json:"failures,omitempty"`
	Waivers  []string `json:"waivers,omitempty"`
}

// OpenProblems returns the problem reports that are not closed.
func (r *Report) OpenProblems() []*Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p *Problem) bool { return !p.Open })
}

// linkProblems finds the items of each problem report.
func (a *auditor) linkProblems() {
	if len(a.Project.ProblemReports) == 0 {
		return
	}
	a.problemNamed = map[string]*Problem{}
	a.openAgainst = map[string][]*Problem{}
	for _, written := range a.Project.ProblemReports {
		p := &Problem{ProblemReport: *written, Items: []string{}}
		listed := map[string]bool{}
		for _, name := range p.Affects {
			subject := a.subjects.named(name)
			if subject == "" {
				p.Unknown = append(p.Unknown, name)
			} else if !listed[subject] {
				listed[subject] = true
				p.Items = append(p.Items, subject)
			}
		}
		for _, item := range p.Items {
			if p.Open {
				a.openAgainst[item] = append(a.openAgainst[item], p)
			}
		}
		a.problemNamed[project.ProblemKey(p.ID)] = p
		a.report.Problems = append(a.report.Problems, p)
	}
	a.openReports = a.report.OpenProblems()
}

// openProblems raises each open report on each of its items, or on itself if it has none.
func (a *auditor) openProblems() {
	for _, p := range a.openReports {
		f := Finding{Subject: p.ID, Related: p.ID, Position: p.Position}
		about := p.State
		if p.Class != "" {
			about += ", " + p.Class
		}
		about = strings.TrimSuffix(fmt.Sprintf("(%s): %s", about, p.Title), ": ")
		if len(p.Items) == 0 {
			f.Message = fmt.Sprintf("%s is open against no known item %s", p.ID, about)
			f.Remedy = `name what it affects, as in "Affects: ID, FILE:FUNCTION", or close it`
			a.raise(f)
		}
		for _, item := range p.Items {
			f.Subject = item
			f.Message = fmt.Sprintf("%s is open against %s %s", p.ID, item, about)
			a.raise(f)
		}
	}
}

// unmatchedProblems leaves closed reports alone, whose items may be long gone.
func (a *auditor) unmatchedProblems() {
	// Each suggestion looks at every name, and an export may have thousands of strangers.
	suggestions := 20
	for _, p := range a.openReports {
		for _, name := range p.Unknown {
			remedy := "write an ID, FILE:FUNCTION, the name of a case or a path"
			if suggestions > 0 {
				suggestions--
				remedy = diag.Suggest(name, a.subjects.names(), remedy)
			}
			a.raise(Finding{
				Subject: p.ID, Related: name, Position: p.Position, Remedy: remedy,
				Message: fmt.Sprintf("%s affects %s, which names no single requirement, function, test or file", p.ID, name),
			})
		}
	}
}

// pointToProblems gives each failure the open reports against its requirement, or against a case that fails.
func (a *auditor) pointToProblems() {
	for i := range a.report.Findings {
		f := &a.report.Findings[i]
		if f.Rule != failedTest || len(a.openAgainst) == 0 {
			continue
		}
		var ids []string
		for _, item := range a.itemsOfFailure(f.Subject) {
			for _, p := range a.openAgainst[item] {
				p.Failures = withItem(p.Failures, f.Subject)
				ids = withItem(ids, p.ID)
			}
		}
		if ids != nil {
			f.ProblemReports = strings.Join(ids, ", ")
			f.Message += "; see " + f.ProblemReports
		}
	}
}

func withItem(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// itemsOfFailure lists what a report may name to be about a failure: its subject, the cases, and the code.
func (a *auditor) itemsOfFailure(subject string) []string {
	items := []string{subject}
	n := a.Graph.Requirement(subject)
	if n == nil {
		for _, t := range withVerdict(a.Graph.Tests, record.Failed, record.Error) {
			if own, _ := testSubject(t); own == subject {
				items = append(items, t.ID, t.Procedure)
			}
		}
		return items
	}
	for _, t := range casesOf(n, record.Failed, record.Error) {
		items = append(items, t.ID, t.Procedure)
	}
	for _, f := range n.Functions {
		items = append(items, f.Subject())
	}
	return items
}

// checkProblemOf raises a waiver whose problem report is unknown, and one of a failure that no open report explains.
//
// @implements TOR-REC-12, TOR-REC-13
func (a *auditor) checkProblemOf(w *Waiver) {
	named := strings.FieldsFunc(w.ProblemReport, func(c rune) bool { return c == ',' || c == ';' })
	explained := false
	var unknown, closed []string
	for _, id := range named {
		p := a.problemNamed[project.ProblemKey(id)]
		if p == nil {
			unknown = append(unknown, strings.TrimSpace(id))
			continue
		}
		p.Waivers = withItem(p.Waivers, w.Subject)
		if !p.Open {
			closed = append(closed, p.ID)
		} else if w.Rule == failedTest && w.State == InForce {
			p.Failures = withItem(p.Failures, w.Subject)
			explained = true
		}
	}
	if w.State != InForce {
		return
	}
	f := Finding{Subject: w.Subject, Related: string(w.Rule), Position: w.Position}
	if w.Rule == failedTest && !explained {
		f.Objective = "A-7.2"
		f.Message, f.Remedy = a.unexplained(w, unknown, closed)
		a.raiseAs(unexplainedFailure, f)
	} else if unknown != nil && len(a.Project.Settings.Problems.Paths) > 0 {
		f.Message = fmt.Sprintf("the waiver of %s on %s names %s, and there is no such problem report",
			w.Rule, w.Subject, strings.Join(unknown, ", "))
		f.Remedy = a.suggestProblem(unknown[0])
		a.raiseAs(unmatchedProblem, f)
	}
}

// @implements TOR-REC-12, TOR-REC-13
func (a *auditor) unexplained(w *Waiver, unknown, closed []string) (message, remedy string) {
	message = "the failure of " + w.Subject + " is waived, "
	switch {
	case closed != nil:
		return message + "but its problem report " + strings.Join(closed, ", ") + " is closed",
			"open the report again, or name another"
	case unknown != nil:
		return message + "but there is no problem report " + strings.Join(unknown, ", "), a.suggestProblem(unknown[0])
	}
	id := "ID"
	if len(w.Findings) > 0 && w.Findings[0].ProblemReports != "" {
		id, _, _ = strings.Cut(w.Findings[0].ProblemReports, ",")
	}
	return message + "and names no problem report",
		fmt.Sprintf(`name the report that explains it: "dossier waive failed-test %s --problem-report %s"`, w.Subject, id)
}

func (a *auditor) suggestProblem(id string) string {
	if len(a.Project.Settings.Problems.Paths) == 0 {
		return "name the files of the reports, or your tracker's export, as paths under [problems]"
	}
	var ids []string
	for _, p := range a.Project.ProblemReports {
		ids = append(ids, p.ID)
	}
	return diag.Suggest(id, slices.Values(ids), "correct the ID, write the report, or export the reports again")
}
