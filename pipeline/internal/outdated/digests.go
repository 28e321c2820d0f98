package outdated

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
)

// Digests identify functions together with all that they may depend on, whatever their comments and layout.
type Digests struct {
	graph *graph
	// own is that of each part alone, and whole that with all it needs.
	own, whole []string
	all        string
	// open holds the nodes whose circle is not yet complete, and place where each stands in it.
	open  []number
	place map[number]int
}

// NewDigests takes the sources, taken apart.
func NewDigests(files map[string]project.FileParts) *Digests {
	d := &Digests{graph: newGraph(files), place: map[number]int{}}
	d.graph.linkSetters()
	d.own = make([]string, len(d.graph.nodes))
	d.whole = make([]string, len(d.graph.nodes))
	var all []string
	for path, file := range files {
		for i, part := range file.Parts {
			d.own[d.graph.parts[path][i]] = part.Digest
			all = append(all, part.Digest)
		}
	}
	d.all = digestOfSet(all)
	return d
}

// OfAll identifies all the code.
func (d *Digests) OfAll() string { return d.all }

// Of identifies a function. One that is no part of its own stands for its whole file.
func (d *Digests) Of(f *project.Function) string {
	nodes := d.graph.parts[f.File]
	own, isPart := d.graph.find(nodeOf(f))
	if isPart && !f.FileLevel && d.own[own] != "" {
		nodes = []number{own}
	}
	var digests []string
	for _, n := range nodes {
		if d.whole[n] == "" {
			d.visit(n)
		}
		digests = append(digests, d.own[n], d.whole[n])
	}
	return digestOfSet(digests)
}

// visit is Tarjan's search for strongly connected components: nodes that need one another share a digest. It
// returns the earliest place in open that the node leads to.
func (d *Digests) visit(n number) int {
	start := len(d.open)
	d.place[n] = start
	d.open = append(d.open, n)
	earliest := start
	for _, next := range d.graph.needs[n] {
		place, seen := d.place[next]
		switch {
		case !seen:
			earliest = min(earliest, d.visit(next))
		case d.whole[next] == "":
			earliest = min(earliest, place)
		}
	}
	if earliest == start {
		d.close(d.open[start:])
		d.open = d.open[:start]
	}
	return earliest
}

func (d *Digests) close(circle []number) {
	var digests []string
	for _, member := range circle {
		digests = append(digests, d.own[member])
		for _, next := range d.graph.needs[member] {
			digests = append(digests, d.whole[next]) // empty within the circle
		}
	}
	whole := digestOfSet(digests)
	for _, member := range circle {
		d.whole[member] = whole
	}
}

func digestOfSet(digests []string) string {
	slices.Sort(digests)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(digests), "")))
	return string(sum[:])
}
