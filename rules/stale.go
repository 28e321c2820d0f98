package rules

// @relation(TOR-RESULT-13, scope=file)

import (
	"fmt"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

func (a *auditor) staleResults() {
	a.report.Notes = append(a.report.Notes, a.History.ReportNotes...)
	for _, r := range a.History.OutdatedReports {
		f := Finding{
			Subject: r.Path, Position: diag.Position{File: r.Path, Line: 1}, extent: r.State,
			Objective: structuralObjectives[project.StatementCoverage],
			Message:   fmt.Sprintf("the coverage in %s is of commit %.12s, and %s since", r.Path, r.Commit, r.Change),
		}
		if n := r.Requirement; n != nil {
			f.Subject = n.ID
			f.Related = r.Path
			f.Position = n.Position
			f.Objective = testCoverage(n.Level)
			f.Message = fmt.Sprintf("%s passed in %s, which is of commit %.12s, and %s since",
				n.ID, r.Path, r.Commit, r.Change)
		}
		a.raise(f)
	}
}
