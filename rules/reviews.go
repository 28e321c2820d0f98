package rules

// @relation(TOR-REC-1, TOR-REC-6, scope=file)

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

// The rules on records that people make.
const (
	unrecorded     project.Rule = "unrecorded"
	unreviewed     project.Rule = "unreviewed"
	lapsedReview   project.Rule = "lapsed-review"
	notIndependent project.Rule = "not-independent"
	unusedRecord   project.Rule = "unused-record"
)

// checkChecklists reports the objectives that a checklist names and the catalogue lacks.
func (a *auditor) checkChecklists(problems *diag.List) {
	settings := a.Project.Settings
	for _, name := range slices.Sorted(maps.Keys(settings.Reviews.Checklists)) {
		for _, id := range settings.Reviews.Checklists[name].Objectives {
			if !slices.ContainsFunc(a.objectives, func(o objective) bool { return o.id == id }) {
				problems.Add(settings.At("reviews.checklists."+name+".objectives"), "there is no objective "+id,
					`write an ID such as "A-3.2", or add it under [audit.objectives]`)
			}
		}
	}
}

// records raises the findings of all the rules on records.
func (a *auditor) records() {
	a.report.Notes = append(a.report.Notes, a.Project.RecordNotes...)
	for _, s := range a.Project.Subjects {
		a.reviewsOf(s)
	}
	for _, n := range a.Graph.Requirements {
		if n.Recorded != nil || n.Verification != project.ByTest || n.AlsoBy != nil {
			a.verificationsOf(n)
		}
	}
	for _, r := range a.Project.Records {
		for _, e := range r.Entries {
			if e.State == project.Unused {
				a.raiseAs(unusedRecord, Finding{
					Subject: e.Subject, Position: e.Position(),
					Message: "the record names " + e.Subject + ", which the project does not have",
				})
			}
		}
	}
}

// reviewsOf raises errors only where the settings require the review.
func (a *auditor) reviewsOf(s *project.Subject) {
	f := Finding{Subject: s.Name, Position: s.Position}
	if !s.Required {
		f.Severity = project.Warning
	}
	if i := slices.IndexFunc(s.Reviews, (*project.Entry).Objects); i >= 0 {
		e := s.Reviews[i]
		f.Objective, f.Message = firstObjective(e.Objectives), s.Name+" was rejected "+account(e)
		f.Remedy = `answer the objection, then run "dossier review" on it again`
		a.raiseAs(unreviewed, f)
		return
	}
	for _, checklist := range s.Due() {
		f.Related = checklist
		entries := s.ReviewsAgainst(checklist)
		what := "review"
		if checklist != "" {
			what = "review (checklist " + checklist + ")"
		}
		f.Objective = firstObjective(a.Project.Settings.ReviewObjectives(checklist, s.Class))
		a.raiseShortfall(f, unreviewed, what, entries)
	}
}

// verificationsOf looks at each method of a requirement, and at any other by which it has failed.
//
// @implements TOR-REC-10
func (a *auditor) verificationsOf(n *trace.Node) {
	for _, method := range []project.Method{project.ByTest, project.ByAnalysis, project.ByReview} {
		entries := slices.DeleteFunc(slices.Clone(n.Recorded), func(e *project.Entry) bool {
			return e.Record.Method != method
		})
		f := Finding{
			Subject: n.ID, Related: string(method), Position: n.Position, Severity: project.Warning,
			Objective: project.Compliance(n.Level, n.Robustness),
			Remedy: fmt.Sprintf(`hold the software against it, then commit what "dossier record ID --method %s" writes`,
				method),
		}
		objection := slices.IndexFunc(entries, (*project.Entry).Objects)
		hasFailed := slices.ContainsFunc(entries, func(e *project.Entry) bool { return !e.Record.Passed })
		// Cases can stand in for a manual test, and the definition of data has no behaviour.
		needsRecord := method != project.ByTest && !n.Template.IsData()
		switch {
		case objection >= 0:
			f.Severity, f.Remedy = "", ""
			f.Message = fmt.Sprintf("%s failed its %s %s", n.ID, method, account(entries[objection]))
			a.raiseAs(failedTest, f)
		case hasFailed, slices.Contains(n.Methods(), method) && (needsRecord || len(entries) > 0):
			a.raiseShortfall(f, unrecorded, "record of "+string(method), entries)
		}
	}
}

// raiseShortfall raises a finding unless one of some entries is a pass in force, and as independent as it must be.
// It is of the rule given if none has lapsed.
//
// @implements TOR-REC-2, TOR-REC-9
func (a *auditor) raiseShortfall(f Finding, missing project.Rule, what string, entries []*project.Entry) {
	var dependent, lapsed, other *project.Entry
	for _, e := range entries {
		switch {
		case e.Credits() && (e.Independence == project.Independent || a.needsIndependence(e, f.File) == ""):
			return
		case e.Credits():
			dependent = e
		case e.State == project.Lapsed, e.State == project.Altered:
			lapsed = e
		case e.Record.Passed:
			other = e
		}
	}
	switch {
	case dependent != nil:
		f.Objective, f.Remedy = a.needsIndependence(dependent, f.File), ""
		standing := "is not independent"
		if dependent.Independence != project.NotIndependent {
			standing, f.Remedy = "is not known to be independent", "audit a whole clone, with the code named under [code]"
		}
		f.Message = "the " + what + " of " + f.Subject + " " + standing + ": " + dependent.Dependence
		a.raiseAs(notIndependent, f)
	case other != nil:
		f.Message = fmt.Sprintf("the %s of %s in %s does not count: %s", what, f.Subject, other.Record.File, other.Reason)
		a.raiseAs(missing, f)
	case lapsed != nil:
		f.Message = fmt.Sprintf("the %s of %s has lapsed: %s (%s)", what, f.Subject, lapsed.Reason, lapsed.Position())
		a.raiseAs(lapsedReview, f)
	default:
		f.Message = f.Subject + " has no " + what
		a.raiseAs(missing, f)
	}
}

// needsIndependence names an objective of an entry that the level of its subject demands with independence.
//
// @implements TOR-REC-3
func (a *auditor) needsIndependence(e *project.Entry, file string) string {
	for _, id := range e.Objectives {
		if a.independentAt(id, a.levelOf(e.Subject, file)) {
			return id
		}
	}
	return ""
}

func firstObjective(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	return ids[0]
}

// account words where an entry stands, who made it and what they said.
func account(e *project.Entry) string {
	r := e.Record
	words := "in " + r.File
	if r.Made != nil {
		words += ", by " + r.Made.Name
	}
	if r.Removed {
		words += ", which has been removed but not answered"
	}
	if r.Comment != "" {
		words += ": " + project.Wording(r.Comment)
	}
	return words
}
