package outdated

// @relation(TOR-RESULT-13, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/trace"
)

// affected gives, for each thing that some changes bear on, one of those changes.
type affected struct {
	parts reach
	// requirements are those with an affected function, of their own or below them.
	requirements map[*trace.Node]node
	// implemented tells, by their index, those with any function, of their own or below them.
	implemented []bool
	// anySource, untracedSource and untracedTest have no file if there is no such change.
	anySource, untracedSource, untracedTest node
}

func (s *search) affectedBy(c changes) affected {
	changed := s.code.addAll(c.changed)
	a := affected{
		parts: s.code.dependents(changed), requirements: map[*trace.Node]node{},
		implemented: make([]bool, len(s.Graph.Requirements)),
	}
	for i, n := range slices.Backward(c.changed) {
		traced := s.traced[changed[i]]
		switch {
		case s.isTest[n.file] && !traced:
			a.untracedTest = n
		case s.isTest[n.file]:
		case traced || n.isRest() && len(s.code.files[n.file].Parts) > 1:
			a.anySource = n
		default:
			a.anySource = n
			a.untracedSource = n
		}
	}
	var mark func(n *trace.Node, cause node, changed bool)
	mark = func(n *trace.Node, cause node, changed bool) {
		if _, known := a.requirements[n]; known || !changed && a.implemented[n.Index] {
			return
		}
		a.implemented[n.Index] = true
		if changed {
			a.requirements[n] = cause
		}
		for _, parent := range n.Up {
			mark(parent, cause, changed)
		}
	}
	for _, n := range s.Graph.Requirements {
		for _, f := range n.Functions {
			cause, changed := a.parts.from(nodeOf(f))
			mark(n, cause, changed)
		}
	}
	return a
}

// staleResults finds the requirements that have a pass in a report, and a change
// that bears on it.
func (s *search) staleResults(report string, a affected) (found []Report) {
	told := map[*trace.Node]bool{}
	for _, t := range s.passes[report] {
		for _, id := range t.Requirements {
			n := s.Graph.Requirement(id)
			if n == nil || told[n] {
				continue
			}
			if cause := s.cause(n, t, a); cause.file != "" {
				told[n] = true
				found = append(found, Report{Requirement: n, Change: cause.String() + " has changed"})
			}
		}
	}
	return found
}

// cause returns a change in the code of a requirement, in a test of it, or in what
// they depend on. Where it is not known which test ran or which code it reaches, each
// change counts that is not traced to something else.
func (s *search) cause(n *trace.Node, t *trace.Test, a affected) node {
	if cause, changed := a.requirements[n]; changed {
		return cause
	}
	reaches := false
	for _, f := range t.Functions {
		if cause, changed := a.parts.from(nodeOf(f)); changed {
			return cause
		}
		_, reached := s.reachesSource.from(nodeOf(f))
		reaches = reaches || reached
	}
	switch {
	case len(t.Functions) == 0 && a.untracedTest.file != "":
		return a.untracedTest
	case reaches:
		return node{}
	case a.implemented[n.Index]:
		return a.untracedSource
	}
	return a.anySource
}
