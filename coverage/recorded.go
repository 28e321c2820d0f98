package coverage

// @relation(TOR-REC-8, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

// recordedFailure finds a person's record that the software fails a requirement, by whatever method.
//
// @implements TOR-REC-10
func recordedFailure(n *trace.Node) *project.Entry {
	if i := slices.IndexFunc(n.Recorded, (*project.Entry).Objects); i >= 0 {
		return n.Recorded[i]
	}
	return nil
}

// recordedPass reports whether a person's record verifies a requirement by a method.
func recordedPass(n *trace.Node, method project.Method) bool {
	return slices.ContainsFunc(n.Recorded, func(e *project.Entry) bool { return e.Credits() && e.Record.Method == method })
}

// firstUnrecorded gives the status of a requirement that waits for an analysis or a review, or else "".
//
// @implements TOR-REC-6, TOR-REC-7
func firstUnrecorded(n *trace.Node) Status {
	waits := func(method project.Method) bool {
		named := n.Verification == method || slices.Contains(n.AlsoBy, method)
		return named && !recordedPass(n, method)
	}
	switch {
	case waits(project.ByAnalysis):
		return ByAnalysis
	case waits(project.ByReview):
		return ByReview
	}
	return ""
}

// Records are the figures on what people have recorded.
type Records struct {
	// Verified counts the requirements that are to be verified by review or analysis, and have each such record.
	Verified Figure `json:"verified"`
	// Reviewed counts the subjects that must be reviewed. It says nothing of independence.
	Reviewed Figure `json:"reviewed"`
	// TestedByHand is how many of those verified by test have the record of a manual or rig test.
	TestedByHand int `json:"tested_by_hand"`
}

// AddRecords measures what people have recorded, in a project that has records or asks for them.
func (r *Report) AddRecords(g *trace.Graph, p *project.Project) {
	if len(p.Records)+len(p.Subjects) == 0 {
		return
	}
	figures := &Records{Verified: newFigure(), Reviewed: newFigure()}
	for i, n := range g.Requirements {
		item := r.Requirements[i]
		if n.Verification != project.ByTest || len(n.AlsoBy) > 0 {
			figures.Verified.count(n.ID, firstUnrecorded(n) == "" && recordedFailure(n) == nil)
		}
		if item.Counted && item.Step == StepVerified && recordedPass(n, project.ByTest) {
			figures.TestedByHand++
		}
	}
	for _, s := range p.Subjects {
		if s.Required {
			figures.Reviewed.count(s.Name, s.Reviewed())
		}
	}
	r.Summary.Records = figures
}

// compareMethods notes a requirement that has kept its tests, and lost the record of another method. The reverse
// shows as a closed finding.
func (d *Diff) compareMethods(old, now *Requirement) {
	if old.Status == Verified && now.Status != Verified {
		d.Regressed = append(d.Regressed, now.ID)
		d.Moves = append(d.Moves, Move{
			ID: now.ID, From: string(old.Status), To: string(now.Status), Lost: true, Why: now.Reason,
		})
	}
}

// relaxedReviews names the setting by which a finding on a review may be gone without any review.
func relaxedReviews(f Finding, was, is Policy) string {
	if f.Rule != "unreviewed" && f.Rule != "lapsed-review" && f.Rule != "not-independent" {
		return ""
	}
	if f.Rule == "not-independent" && was.levelOf(f) < is.levelOf(f) {
		return fmt.Sprintf("software_level = %q", is.levelOf(f))
	}
	for _, word := range was.RequiredReviews {
		if !slices.Contains(is.RequiredReviews, word) {
			return fmt.Sprintf("the removal of %q from [reviews] required", word)
		}
	}
	return ""
}
