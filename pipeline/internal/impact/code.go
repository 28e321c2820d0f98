package impact

// @relation(TOR-DIFF-9, scope=file)

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/project"
)

// servicePrefix opens the name of the function by which a harness calls a service.
const servicePrefix = "harness_call_"

var foreign = lazy.Regexp(`[^A-Za-z0-9_]+`)

// identifier is the name of a service as a harness spells it.
func identifier(service string) string { return foreign.ReplaceAllString(service, "_") }

// codeChanges is what has changed in the code, and what depends on that.
type codeChanges struct {
	*graph
	changes []coverage.Change
	reached map[*node]cause
	// services says why each service is affected, by its identifier.
	services map[string]string
	// isOwn says that this is by the software's code, and not only by the harness's.
	isOwn map[string]bool
	// everything says why a change may run in any case.
	everything string
}

// A cause is how a node came to be affected.
type cause struct {
	change *coverage.Change
	origin *node
	// through is the next node on the way to the change.
	through *node
	// datum is set where the way leads through a variable that the changed function writes.
	datum    string
	distance int
}

func compareCode(q Query) *codeChanges {
	c := &codeChanges{reached: map[*node]cause{}, services: map[string]string{}, isOwn: map[string]bool{}}
	withTarget := len(q.New.Cases) > 0
	c.graph = newGraph(ingest.Definitions(q.Old.Project, filesOf(q.Old.Project, withTarget)),
		ingest.Definitions(q.New.Project, filesOf(q.New.Project, withTarget)))
	c.classify(q.Old.Project, q.New.Project)
	var queue []*node
	for _, n := range c.nodes {
		// What git ignores is in a work tree only, and is no change unless the software has it.
		_, differs := slices.BinarySearch(q.Paths, n.file)
		if change, changed := n.change(); changed && (differs || c.isSoftware[n.file]) {
			c.reached[n] = cause{change: &change, origin: n}
			queue = append(queue, n)
		}
	}
	c.listChanges(queue)
	c.spread(slices.Concat(queue, c.shifted(q.Paths)))
	for _, n := range c.nodes {
		c.checkEntry(n)
	}
	c.spread(c.readers(q, queue))
	for _, n := range c.nodes {
		service, isEntry := n.service()
		why, isReached := c.reached[n]
		if !isEntry || !isReached {
			continue
		}
		if why.through != nil && why.through.name == service {
			why = c.reached[why.through]
		}
		c.services[service] = "the service " + service + why.tail()
		c.isOwn[service] = c.isSoftware[cmp.Or(c.reached[n].through, n).file]
	}
	return c
}

// isAssembly recognises assembly, which may name any function.
func isAssembly(name string) bool {
	return slices.Contains([]string{".s", ".asm"}, strings.ToLower(path.Ext(name)))
}

// filesOf lists the sources and the tests and, for a target, all else that it may be built from.
func filesOf(p *project.Project, withTarget bool) (files []string) {
	for _, input := range p.Inputs {
		if input.Kind == project.SourceInput || input.Kind == project.TestInput {
			files = append(files, input.Path)
		}
	}
	for _, name := range p.Tree.Paths() {
		if withTarget && (ingest.IsCode(name) || isAssembly(name)) {
			files = append(files, name)
		}
	}
	return files
}

// listChanges words a file that came or went as one change.
func (c *codeChanges) listChanges(changed []*node) {
	for _, n := range changed {
		change := *c.reached[n].change
		if how := c.fileChange[n.file]; how != coverage.HasChanged {
			change = coverage.Change{Kind: string(project.RestOfFile), File: n.file, How: how}
		}
		c.changes = append(c.changes, change)
	}
	c.changes = slices.Compact(c.changes)
}

func (c *codeChanges) spread(queue []*node) {
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if _, isEntry := n.service(); isEntry || n.isStart() {
			continue
		}
		for _, user := range c.usersOf(n) {
			if _, known := c.reached[user]; !known {
				next := c.reached[n]
				next.through = n
				next.distance++
				c.reached[user] = next
				queue = append(queue, user)
			}
		}
	}
}

// shifted finds the code that has the number of its line as a value, where the lines have moved.
func (c *codeChanges) shifted(paths []string) (moved []*node) {
	counting := map[*node]bool{}
	for queue := slices.Clone(c.users["__LINE__"]); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if !counting[n] && n.kind == project.MacroDefinition {
			queue = append(queue, c.usersOf(n)...)
		}
		counting[n] = true
	}
	for _, n := range c.nodes {
		_, differs := slices.BinarySearch(paths, n.file)
		_, known := c.reached[n]
		if differs && !known && counting[n] && n.kind != project.MacroDefinition && c.hasMoved[n.file] {
			change := coverage.Change{Kind: "value", Name: "of __LINE__", File: n.file, How: coverage.HasChanged}
			c.reached[n] = cause{change: &change, origin: n}
			moved = append(moved, n)
		}
	}
	return moved
}

// readers finds the functions that read a variable which a changed function writes, or wrote.
func (c *codeChanges) readers(q Query, changed []*node) (found []*node) {
	isFunction := func(n *node) bool { return n.kind == project.FunctionDefinition && c.isC[n.file] }
	if !slices.ContainsFunc(changed, isFunction) {
		return nil
	}
	var old *project.Linkage
	var linking together.Group
	linking.Go(func() { old = ingest.Linkage(q.Old.Project) })
	now := ingest.Linkage(q.New.Project)
	linking.Wait()
	writers := map[string]*node{}
	for _, a := range slices.Concat(old.Accesses, now.Accesses) {
		n := c.find(a.File, a.Function, project.FunctionDefinition)
		if a.Writes && n != nil && c.reached[n].origin == n && writers[a.Datum] == nil {
			writers[a.Datum] = n
		}
	}
	written := slices.Sorted(maps.Keys(writers))
	for _, a := range now.Accesses {
		n := c.find(a.File, a.Function, project.FunctionDefinition)
		if _, known := c.reached[n]; known || n == nil || a.Writes {
			continue
		}
		if i := slices.IndexFunc(written, func(datum string) bool { return project.Overlap(datum, a.Datum) }); i >= 0 {
			through := c.reached[writers[written[i]]]
			through.datum, through.distance = a.Datum, 1
			c.reached[n] = through
			found = append(found, n)
		}
	}
	return found
}

// checkEntry looks at an affected node for a way in that is not the call of a service.
func (c *codeChanges) checkEntry(n *node) {
	why, isReached := c.reached[n]
	if !isReached || c.everything != "" || c.isOfRunner[n.file] {
		return
	}
	service, isEntry := n.service()
	runs := n.kind == project.FunctionDefinition || n.kind == project.VariableDefinition
	switch {
	case why.origin == n && !c.isSoftware[n.file]:
		c.everything = why.change.String() + ", and it is outside the sources, as the harness is"
	case why.origin == n && n.kind == project.MacroDefinition && !c.isNamed(n):
		c.everything = why.change.String() + ", and only code outside the project can be using it"
	case isEntry && c.isService[service]:
	case isEntry, !c.isC[n.file], runs && (n.isStart() || n.runsUnasked() || !c.isNamed(n)):
		c.everything = why.change.String() + ", and it may run in any case"
		if way := c.wayIn(n); way != why.origin {
			c.everything += ", by way of " + way.name + " in " + way.file
		}
	}
}

// wayIn finds, on the way from a node to its change, the last that is outside the software.
func (c *codeChanges) wayIn(n *node) *node {
	for c.reached[n].through != nil && !c.isSoftware[c.reached[n].through.file] {
		n = c.reached[n].through
	}
	return n
}

// nearest says why the one of some functions is affected that is closest to a change, or nothing.
func (c *codeChanges) nearest(functions []*project.Function) string {
	var best *node
	for _, f := range functions {
		candidates := []*node{c.find(f.File, f.Name, project.FunctionDefinition)}
		// A tag outside functions is about a table or a macro, and some functions are a part of the rest.
		if candidates[0] == nil {
			candidates = slices.DeleteFunc(slices.Clone(c.inFile[f.File]), func(n *node) bool {
				return n.kind == project.FunctionDefinition || n.kind == project.Prototype
			})
		}
		for _, n := range candidates {
			why, isReached := c.reached[n]
			if isReached && (best == nil || why.distance < c.reached[best].distance) {
				best = n
			}
		}
	}
	if best == nil {
		return ""
	}
	why := c.reached[best]
	if why.origin == best {
		return why.change.String()
	}
	return best.file + ":" + best.name + why.tail()
}

// tail words a cause after the name of what it affects.
func (c cause) tail() string {
	what := c.change.What() + ", which " + string(c.change.How)
	var way []string
	if c.through != nil && c.through != c.origin && c.through.kind != project.Prototype {
		way = append(way, cmp.Or(strings.TrimPrefix(c.through.name, project.FileLevelName), c.through.file))
	}
	if c.datum != "" {
		way = append(way, "the variable "+c.datum)
	}
	if way == nil {
		return " depends on " + what
	}
	return " depends, through " + strings.Join(way, " and ") + ", on " + what
}
