package trace

import (
	"testing"

	"github.com/dossier/dossier/model/project"
)

// Wherever the link before led, a link leads to the first requirement of its ID.
func TestFollowAgreesWithTheIndex(t *testing.T) {
	p := &project.Project{}
	for _, id := range []string{"A", "B", "A", "C", "C", "D"} {
		p.Requirements = append(p.Requirements, &project.Requirement{ID: id, Level: project.High})
	}
	g := Build(p, nil, nil)
	for latest := range g.Requirements {
		for _, id := range []string{"A", "B", "C", "D", "E", ""} {
			g.latest = latest
			if got, want := g.follow(id), g.Requirement(id); got != want {
				t.Errorf("after requirement %d, %q leads to %v, not to %v", latest, id, got, want)
			}
		}
	}
}
