package coverage

import (
	"slices"

	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// A judgement is all that the figures need to know of one requirement. It is small, since each figure reads them all.
type judgement struct {
	id string
	// level is an index of Summary.Levels and unit one of Summary.Units. Either is -1 where there is none.
	level, unit int
	// isData and modelled are as its template has it.
	isData, modelled, counted bool
	all, normal, robustness   progress
}

// progress says which steps a requirement has reached, with all its cases or with those of one class.
type progress struct{ hasCases, executed, verified bool }

func progressOf(step Step) progress {
	rank := step.Rank()
	return progress{hasCases: rank >= HasCases.Rank(), executed: rank >= Executed.Rank(), verified: step == StepVerified}
}

// progress takes sound as judge gives it.
func (c Cases) progress(sound bool) progress {
	return progress{hasCases: c.Total > 0, executed: c.Executed > 0, verified: c.Total > 0 && c.Passed == c.Total && sound}
}

// A group is the requirements that some figures are about, in order of writing.
type group []*judgement

func (g group) where(wanted func(*judgement) bool) group {
	if !slices.ContainsFunc(g, func(j *judgement) bool { return !wanted(j) }) {
		return g
	}
	kept := make(group, 0, len(g))
	for _, j := range g {
		if wanted(j) {
			kept = append(kept, j)
		}
	}
	return kept
}

// figure counts before it lists, so that a long list is not copied as it grows.
func (g group) figure(covered func(*judgement) bool) Figure {
	f := Figure{Total: len(g)}
	for _, j := range g {
		if covered(j) {
			f.Covered++
		}
	}
	f.Missing = make([]string, 0, f.Total-f.Covered)
	for _, j := range g {
		if !covered(j) {
			f.Missing = append(f.Missing, j.id)
		}
	}
	return f
}

func (g group) modelled() Figure {
	behaviours := g.where(func(j *judgement) bool { return !j.isData })
	return behaviours.figure(func(j *judgement) bool { return j.modelled })
}

func (g group) counted() group { return g.where(func(j *judgement) bool { return j.counted }) }

func (g group) steps() Steps {
	return Steps{
		HasCases: g.figure(func(j *judgement) bool { return j.all.hasCases }),
		Executed: g.figure(func(j *judgement) bool { return j.all.executed }),
		Verified: g.figure(func(j *judgement) bool { return j.all.verified }),
	}
}

// classSteps measures the later steps against the requirements that have such
// cases: one about an error has no normal range, and most have no other.
func (g group) classSteps(class func(*judgement) progress) Steps {
	hasCases := func(j *judgement) bool { return class(j).hasCases }
	tested := g.where(hasCases)
	return Steps{
		HasCases: g.figure(hasCases),
		Executed: tested.figure(func(j *judgement) bool { return class(j).executed }),
		Verified: tested.figure(func(j *judgement) bool { return class(j).verified }),
	}
}

// parts has the figures of each name. partOf gives a requirement's index among them, or -1.
func (g group) parts(names []string, partOf func(*judgement) int) []Part {
	members := make([]group, len(names))
	for _, j := range g {
		if i := partOf(j); i >= 0 {
			members[i] = append(members[i], j)
		}
	}
	parts := make([]Part, len(names))
	for i, name := range names {
		parts[i] = Part{Name: name, Modelled: members[i].modelled(), Steps: members[i].counted().steps()}
	}
	return parts
}

// softwareLevels names the levels that tests are to verify.
func softwareLevels(g *trace.Graph) (names []string) {
	for _, level := range g.Levels {
		if isSoftware(g, level) {
			names = append(names, string(level))
		}
	}
	return names
}

// countRequirements works out the figures on the software requirements, side by side.
func (s *Summary) countRequirements(all []judgement, levels []string, units []record.Unit) {
	software := make(group, 0, len(all))
	for i := range all {
		if all[i].level >= 0 {
			software = append(software, &all[i])
		}
	}
	var unitNames []string
	for _, u := range units {
		unitNames = append(unitNames, u.Name)
	}
	var counting together.Group
	counting.Go(func() { s.Levels = software.parts(levels, func(j *judgement) int { return j.level }) })
	counting.Go(func() { s.Units = software.parts(unitNames, func(j *judgement) int { return j.unit }) })
	counted := software.counted()
	s.Modelled = software.modelled()
	s.Requirements = counted.steps()
	s.Normal = counted.classSteps(func(j *judgement) progress { return j.normal })
	s.Robustness = counted.classSteps(func(j *judgement) progress { return j.robustness })
	counting.Wait()
}
