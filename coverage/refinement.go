package coverage

// @relation(TOR-COV-2, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/trace"
)

// rollUp gives the system requirements that have no cases a status from those
// below them.
func rollUp(g *trace.Graph, items []*Requirement) {
	derived := make([]bool, len(items))
	derives := func(n *trace.Node) bool { return derived[n.Index] }
	cause := make([]*trace.Node, len(items))
	queue := make([]*trace.Node, 0, len(items))
	for _, n := range g.Requirements {
		item := items[n.Index]
		derived[n.Index] = !isSoftware(g, item.Level) && item.Status == Untested
		if item.Status.FallsShort() && (!derives(n) || len(n.Down) == 0 || lacksCover(n)) {
			cause[n.Index] = n
			queue = append(queue, n)
		}
	}
	// A system requirement is refined only by way of one that has a status of its own.
	grounded := make([]bool, len(items))
	var ground func(n *trace.Node)
	ground = func(n *trace.Node) {
		for _, parent := range n.Up {
			if derives(parent) && !grounded[parent.Index] {
				grounded[parent.Index] = true
				ground(parent)
			}
		}
	}
	for _, n := range g.Requirements {
		if !derives(n) {
			ground(n)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, parent := range queue[i].Up {
			if cause[parent.Index] == nil {
				cause[parent.Index] = cause[queue[i].Index]
				queue = append(queue, parent)
			}
		}
	}
	for _, n := range g.Requirements {
		item, c := items[n.Index], cause[n.Index]
		switch {
		case !derives(n):
		case !grounded[n.Index]:
			item.Status, item.Reason = Open, "no software requirement refines it"
		case lacksCover(n):
			item.Status, item.Reason = Open, "not all that it needs covers its revision"
		case c != nil:
			item.Status, item.Reason = Open, c.ID+" below it is not verified"
		default:
			item.Status, item.Reason = Refined, ""
		}
	}
}

// lacksCover reports whether a need is unmet, or a child was written for another revision.
func lacksCover(n *trace.Node) bool {
	unmet := slices.ContainsFunc(n.Needs, func(need trace.Need) bool { return !need.Met })
	return unmet || n.OutdatedCover(trace.AllRequirements) != nil
}
