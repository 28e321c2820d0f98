package records

// @relation(TOR-REC-4, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/model/project"
)

// Weigh sets the passes against the failures, and gives the project its records. It comes after history has told
// which entries are committed and unaltered.
func (b *Book) Weigh() {
	verifications := map[*subject][]*project.Entry{}
	for _, r := range b.Records {
		for _, e := range r.Entries {
			s := b.byName[e.Subject]
			switch {
			case e.State == project.Unused:
			case r.Kind == project.Review:
				s.Reviews = append(s.Reviews, e)
			default:
				verifications[s] = append(verifications[s], e)
			}
		}
	}
	b.project.Records = b.Records
	for _, s := range b.all {
		supersede(s.Reviews)
		supersede(verifications[s])
		for _, r := range s.requirements {
			r.Recorded = verifications[s]
		}
		if s.Required || s.Reviews != nil {
			b.project.Subjects = append(b.project.Subjects, &s.Subject)
		}
	}
}

// supersede weighs the entries of one kind about one subject. Neither clocks nor the order of commits decide: a pass
// counts only if it answers every failure that bears on it, and a failure counts until such a pass is in force.
func supersede(entries []*project.Entry) {
	var failures []*project.Entry
	for _, e := range entries {
		if e.Objects() {
			failures = append(failures, e)
		}
	}
	for _, failure := range failures {
		for _, pass := range entries {
			if pass.Credits() && bearsOn(failure, pass) && !slices.Contains(pass.Record.Answers, failure.Record.ID) {
				pass.State, pass.Reason = project.Superseded, "it does not answer "+failure.Record.File
			}
		}
	}
	for _, failure := range failures {
		for _, pass := range entries {
			if pass.Credits() && bearsOn(failure, pass) {
				failure.State, failure.Reason = project.Superseded, "it is answered by "+pass.Record.File
			}
		}
	}
}

// bearsOn reports whether a failure and a pass are about the same question.
func bearsOn(failure, pass *project.Entry) bool {
	checklist := failure.Record.Checklist
	return failure.Record.Method == pass.Record.Method && (checklist == "" || checklist == pass.Record.Checklist)
}
