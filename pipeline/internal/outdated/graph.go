package outdated

import (
	"maps"
	"slices"

	"github.com/dossier/dossier/model/project"
)

// A node is a part of a file or, with no file, a name that parts define. Names are
// nodes so that a name with many users and many definitions takes few edges.
type node struct{ file, name string }

func restOf(file string) node         { return node{file, project.FileLevelName} }
func nodeOf(f *project.Function) node { return node{f.File, f.Name} }

// declarationsOf stands for all that declares a name outside functions.
func declarationsOf(name string) node { return node{name: "declared " + name} }

// isRest reports whether it is what a file holds beside its functions.
func (n node) isRest() bool { return n.name == project.FileLevelName }

func (n node) String() string {
	if n.isRest() {
		return n.file
	}
	return n.name + " in " + n.file
}

// A number is the place of a node in its graph. Searches go by numbers, since they look at every edge.
type number int32

// A graph says what each part of the code may depend on. It goes by names, and so
// errs on the side of too much.
type graph struct {
	files map[string]project.FileParts
	// paths are those of the files, sorted, and parts the numbers of each one's parts.
	paths []string
	parts map[string][]number

	nodes []node
	// numbers is by file and then by name, so that the nodes of one file lie together in memory.
	numbers         map[string]map[string]number
	needs, neededBy [][]number
}

func newGraph(files map[string]project.FileParts) *graph {
	g := &graph{
		files: files, paths: slices.Sorted(maps.Keys(files)),
		parts: map[string][]number{}, numbers: map[string]map[string]number{},
	}
	parts, names := 0, 0
	for path, file := range files {
		g.numbers[path] = make(map[string]number, len(file.Parts))
		parts += len(file.Parts)
		for _, part := range file.Parts {
			names += len(part.Defines)
		}
	}
	g.numbers[""] = make(map[string]number, names)
	g.nodes = make([]node, 0, parts+names)
	g.needs = make([][]number, 0, parts+names)
	g.neededBy = make([][]number, 0, parts+names)
	for _, path := range g.paths {
		for _, part := range files[path].Parts {
			g.parts[path] = append(g.parts[path], g.add(node{path, part.Name}))
			for _, name := range part.Defines {
				g.add(node{name: name})
			}
		}
	}
	for _, path := range g.paths {
		rest := g.add(restOf(path))
		for _, header := range files[path].Includes {
			g.link(rest, g.add(restOf(header)))
		}
		for i, n := range g.parts[path] {
			g.link(n, rest)
			g.linkNames(n, &files[path].Parts[i])
		}
	}
	return g
}

func (g *graph) find(n node) (number, bool) {
	found, known := g.numbers[n.file][n.name]
	return found, known
}

// add numbers a node, unless it has a number.
func (g *graph) add(n node) number {
	found, known := g.find(n)
	if known {
		return found
	}
	if g.numbers[n.file] == nil {
		g.numbers[n.file] = map[string]number{}
	}
	added := number(len(g.nodes))
	g.numbers[n.file][n.name] = added
	g.nodes = append(g.nodes, n)
	g.needs = append(g.needs, nil)
	g.neededBy = append(g.neededBy, nil)
	return added
}

func (g *graph) addAll(nodes []node) []number {
	numbers := make([]number, len(nodes))
	for i, n := range nodes {
		numbers[i] = g.add(n)
	}
	return numbers
}

// linkNames ties a part to the names that it defines and uses. The head of a
// function is no use of its namesakes, and the declaration of a variable needs only
// its other declarations, not the functions that set it.
func (g *graph) linkNames(n number, part *project.Part) {
	isRest := g.nodes[n].isRest()
	for _, name := range part.Defines {
		g.link(g.add(node{name: name}), n)
		if isRest {
			declarations := g.add(declarationsOf(name))
			g.link(declarations, n)
			g.link(n, declarations)
		}
	}
	for _, name := range part.Uses {
		_, defines := slices.BinarySearch(part.Defines, name)
		if defines && (isRest || part.Name == name) {
			continue
		}
		used, isDefined := g.find(node{name: name})
		if isDefined {
			g.link(n, used)
		}
	}
}

// linkSetters makes whoever reads a variable depend on the functions of other files that set it, where they have it
// from a header. That is not for tests, which set variables for themselves alone.
func (g *graph) linkSetters() {
	for _, path := range g.paths {
		headers := g.headersOf(path)
		declares := func(rest number) bool { return headers[g.nodes[rest].file] }
		for i, part := range g.files[path].Parts {
			for _, name := range part.Sets {
				declarations, isDeclared := g.find(declarationsOf(name))
				if isDeclared && slices.ContainsFunc(g.needs[declarations], declares) {
					g.link(g.add(node{name: name}), g.parts[path][i])
				}
			}
		}
	}
}

// headersOf finds what a file includes, at any depth.
func (g *graph) headersOf(file string) map[string]bool {
	headers := map[string]bool{}
	for queue := slices.Clone(g.files[file].Includes); len(queue) > 0; queue = queue[1:] {
		if !headers[queue[0]] {
			headers[queue[0]] = true
			queue = append(queue, g.files[queue[0]].Includes...)
		}
	}
	return headers
}

func (g *graph) link(from, to number) {
	g.needs[from] = append(g.needs[from], to)
	g.neededBy[to] = append(g.neededBy[to], from)
}

// partsOf lists the parts of the files that a test picks.
func (g *graph) partsOf(picks func(file string) bool) (parts []number) {
	for _, path := range g.paths {
		if picks(path) {
			parts = append(parts, g.parts[path]...)
		}
	}
	return parts
}
