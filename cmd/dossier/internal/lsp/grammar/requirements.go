package grammar

import (
	"slices"

	"github.com/dossier/dossier/model/project"
)

func (v *vocabulary) requirements(fits func(*project.Requirement) bool) (words []word) {
	for _, r := range v.Project.Requirements {
		if r.ID != v.Requirement && fits(r) {
			words = append(words, word{text: r.ID, kind: Requirement, detail: r.Title})
		}
	}
	return words
}

// parents gives the requirements of the tier above. The document's own tier may have none yet.
func (v *vocabulary) parents(scope) []word {
	own := &project.Requirement{Level: v.Tier.Level, TierName: v.Tier.Name}
	tiers := project.Tiers(append(slices.Clip(v.Project.Requirements), own))
	i := slices.Index(tiers, v.Tier)
	return v.requirements(func(r *project.Requirement) bool { return i > 0 && r.Tier() == tiers[i-1] })
}

// lowest gives the requirements to which code traces.
func (v *vocabulary) lowest(scope) []word {
	tiers := project.Tiers(v.Project.Requirements)
	return v.requirements(func(r *project.Requirement) bool { return r.Tier() == tiers[len(tiers)-1] })
}

func (v *vocabulary) verifiable(scope) []word {
	return v.requirements(func(r *project.Requirement) bool { return slices.Contains(r.Methods(), project.ByTest) })
}

func (v *vocabulary) softwareUnits(scope) (words []word) {
	for _, unit := range v.Project.Settings.Units {
		words = append(words, word{text: unit.Name, kind: Name})
	}
	return words
}
