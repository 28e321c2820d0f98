package outdated

import "slices"

// A reach holds the nodes that some others lead to, each with the nearest of those.
type reach struct {
	graph   *graph
	nearest []number
	// all are in order of their distance.
	all []number
}

const unreached number = -1

// dependents finds what depends on some nodes, and dependencies what they depend on. Both include the nodes.
func (g *graph) dependents(of []number) reach   { return g.spread(of, g.neededBy) }
func (g *graph) dependencies(of []number) reach { return g.spread(of, g.needs) }

func (g *graph) spread(from []number, edges [][]number) reach {
	r := reach{graph: g, nearest: slices.Repeat([]number{unreached}, len(g.nodes)), all: slices.Clone(from)}
	for _, n := range from {
		r.nearest[n] = n
	}
	for i := 0; i < len(r.all); i++ {
		for _, next := range edges[r.all[i]] {
			if r.nearest[next] == unreached {
				r.nearest[next] = r.nearest[r.all[i]]
				r.all = append(r.all, next)
			}
		}
	}
	return r
}

// from gives the nearest start that leads to a node, if any does.
func (r reach) from(n node) (start node, isReached bool) {
	at, known := r.graph.find(n)
	if !known || int(at) >= len(r.nearest) || r.nearest[at] == unreached {
		return node{}, false
	}
	return r.graph.nodes[r.nearest[at]], true
}
