package impact

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// A node is a definition in the code, with all that it defines and uses in either state.
type node struct {
	key
	// old and now are its digests, and empty where a state lacks it.
	old, now      string
	defines, uses []string
	isLocal       bool
}

type key struct {
	file, name string
	kind       project.DefinitionKind
}

func (n *node) change() (coverage.Change, bool) {
	change := coverage.Change{Kind: string(n.kind), Name: n.name, File: n.file, How: howOf(n.old != "", n.now != "")}
	if n.kind == project.RestOfFile {
		change.Kind, change.Name = "text outside the definitions of", ""
	}
	return change, n.old != n.now
}

// service gives the identifier of the service that a function of a harness calls.
func (n *node) service() (identifier string, isEntry bool) {
	identifier, isEntry = strings.CutPrefix(n.name, servicePrefix)
	return identifier, isEntry && n.kind == project.FunctionDefinition
}

// isStart reports whether a node is where a program, or the harness of a target, starts.
func (n *node) isStart() bool { return n.name == "main" || n.name == "harness_this_target" }

// runsUnasked recognises the attributes by which a function runs where nothing names it.
func (n *node) runsUnasked() bool {
	return slices.ContainsFunc(n.uses, func(name string) bool {
		return slices.Contains([]string{"constructor", "destructor", "section", "interrupt"}, strings.Trim(name, "_"))
	})
}

// A graph says what may depend on each definition.
type graph struct {
	nodes  []*node
	byKey  map[key]*node
	inFile map[string][]*node
	// users has the nodes that use a name, and pasting those that may make names with ##.
	users   map[string][]*node
	pasting []*node

	includes, includers map[string][]string
	fileChange          map[string]coverage.How
	isC, hasMoved       map[string]bool
	// isSoftware holds the sources and what they include, and isOfRunner the tests that no target is built from.
	isSoftware, isOfRunner map[string]bool
	isService              map[string]bool
}

func newGraph(old, now map[string]project.FileDefinitions) *graph {
	g := &graph{
		byKey: map[key]*node{}, inFile: map[string][]*node{}, users: map[string][]*node{},
		includes: map[string][]string{}, includers: map[string][]string{}, fileChange: map[string]coverage.How{},
		isC: map[string]bool{}, hasMoved: map[string]bool{},
	}
	files := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		before, was := old[file]
		after, is := now[file]
		g.fileChange[file] = howOf(was, is)
		g.isC[file] = (before.IsC || !was) && (after.IsC || !is)
		g.hasMoved[file] = before.Lines != after.Lines
		for _, d := range before.Definitions {
			g.add(file, d).old = d.Digest
		}
		for _, d := range after.Definitions {
			g.add(file, d).now = d.Digest
		}
		g.includes[file] = union(before.Includes, after.Includes)
		for _, header := range g.includes[file] {
			g.includers[header] = append(g.includers[header], file)
		}
	}
	for _, n := range g.nodes {
		for _, name := range n.uses {
			g.users[name] = append(g.users[name], n)
		}
	}
	g.findPasting()
	return g
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

func (g *graph) add(file string, d project.Definition) *node {
	k := key{file, d.Name, d.Kind}
	n := g.byKey[k]
	if n == nil {
		n = &node{key: k, defines: d.Defines, uses: d.Uses, isLocal: d.IsLocal}
		g.byKey[k], g.nodes, g.inFile[file] = n, append(g.nodes, n), append(g.inFile[file], n)
	} else if n.old != d.Digest {
		n.defines, n.uses, n.isLocal = union(n.defines, d.Defines), union(n.uses, d.Uses), n.isLocal && d.IsLocal
	}
	return n
}

func (g *graph) has(file string) bool { return g.inFile[file] != nil }

func (g *graph) find(file, name string, kind project.DefinitionKind) *node {
	return g.byKey[key{file, name, kind}]
}

// findPasting gives each user of a macro with ## the words of that macro too.
func (g *graph) findPasting() {
	seen := map[*node]bool{}
	for queue := slices.Clone(g.users[project.Pastes]); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		g.pasting = append(g.pasting, n)
		if n.kind != project.MacroDefinition {
			continue
		}
		for _, user := range g.users[n.name] {
			user.uses = union(user.uses, n.uses)
			queue = append(queue, user)
		}
	}
}

// mayPaste reports whether a name can be joined from words of the node, and numbers.
func (n *node) mayPaste(name string) bool {
	has := func(word string) bool {
		_, found := slices.BinarySearch(n.uses, word)
		return found || strings.Trim(word, "0123456789") == ""
	}
	// ends are the lengths of the beginnings of the name that can be joined so.
	ends := []int{0}
	for end := 1; end <= len(name); end++ {
		if slices.ContainsFunc(ends, func(start int) bool { return has(name[start:end]) }) {
			ends = append(ends, end)
		}
	}
	return len(ends) > 2 && ends[len(ends)-1] == len(name)
}

// usersOf lists what directly depends on a node.
func (g *graph) usersOf(n *node) (users []*node) {
	for _, name := range n.defines {
		for _, user := range g.users[name] {
			if g.dependsOn(user, n, name) {
				users = append(users, user)
			}
		}
		// Only a macro can give the name of a member another meaning.
		for _, user := range g.users[project.Member+name] {
			if (n.kind == project.MacroDefinition || !g.isC[n.file]) && g.dependsOn(user, n, name) {
				users = append(users, user)
			}
		}
		for _, user := range g.pasting {
			if user.mayPaste(name) && g.dependsOn(user, n, name) {
				users = append(users, user)
			}
		}
	}
	rest := g.find(n.file, project.FileLevelName, project.RestOfFile)
	switch {
	case n == rest:
		users = append(users, g.inFile[n.file]...)
		for _, includer := range g.includers[n.file] {
			users = append(users, g.find(includer, project.FileLevelName, project.RestOfFile))
		}
	case n.kind == project.MacroDefinition && steersLibrary(n.name):
		users = append(users, rest)
	}
	return users
}

// dependsOn tells the use of a name from another definition of it.
func (g *graph) dependsOn(user, n *node, name string) bool {
	if user == n || !g.sees(user.file, n) {
		return false
	}
	_, redefines := slices.BinarySearch(user.defines, name)
	// What a function does is no matter for its prototype, nor for its namesakes.
	isNamesake := redefines && n.kind == project.FunctionDefinition && user.kind != project.RestOfFile &&
		user.kind != project.MacroDefinition && g.isC[user.file]
	return !isNamesake
}

// sees reports whether a file can name what a node defines. Any file may include a header.
func (g *graph) sees(file string, n *node) bool {
	isApart := path.Ext(file) == ".c" && path.Ext(n.file) == ".c" && file != n.file
	return !n.isLocal || !isApart || len(g.includers[file]) > 0 || len(g.includers[n.file]) > 0
}

// libraryMacro matches the macros that steer the headers of the C library.
var libraryMacro = lazy.Regexp(`^(NDEBUG|_.*_SOURCE|_FILE_OFFSET_BITS|_TIME_BITS|__STDC_.*)$`)

func steersLibrary(name string) bool { return libraryMacro.MatchString(name) }

// isNamed reports whether other code names a node, so that it need not be a way in.
func (g *graph) isNamed(n *node) bool {
	return slices.ContainsFunc(g.usersOf(n), func(user *node) bool {
		return !g.isOfRunner[user.file] && !slices.Equal(user.defines, n.defines)
	})
}

// classify tells the software from the tests that another runner carries out, and from the rest.
func (g *graph) classify(states ...*project.Project) {
	var sources, tests, built []string
	g.isService = map[string]bool{}
	knowsBuild := true
	for _, p := range states {
		for _, input := range p.Inputs {
			switch input.Kind {
			case project.SourceInput:
				sources = append(sources, input.Path)
			case project.TestInput:
				tests = append(tests, input.Path)
			}
		}
		for _, service := range p.Spec.Services {
			g.isService[identifier(service.Name)] = true
		}
		for _, t := range p.Settings.Targets {
			named := g.namedBy(t, p.Settings.C)
			knowsBuild = knowsBuild && len(named) > 0
			built = append(built, named...)
		}
	}
	g.isSoftware = g.withIncludes(sources)
	isBuilt := g.withIncludes(built)
	g.isOfRunner = map[string]bool{}
	for file := range g.withIncludes(tests) {
		g.isOfRunner[file] = knowsBuild && !isBuilt[file] && !g.isSoftware[file]
	}
}

// compiler matches a build that is one call of a C compiler.
var compiler = lazy.Regexp(`(^|[-/])(cc|gcc|clang)(-[0-9.]+)?(\.exe)?$`)

// namedBy lists the files of code that a target is built from, or none if that is not known.
func (g *graph) namedBy(t project.Target, c project.CSettings) (files []string) {
	if t.FromC {
		for file := range g.inFile {
			if path.Dir(file) == c.Harness {
				files = append(files, file)
			}
		}
		return append(files, g.among(c.Flags)...)
	}
	hasList := slices.ContainsFunc(t.Build, func(word string) bool { return strings.HasPrefix(word, "@") })
	if len(t.Build) == 0 || !compiler.MatchString(t.Build[0]) || hasList {
		return nil
	}
	return g.among(t.Build)
}

// among picks the words of a command that are files of code.
func (g *graph) among(words []string) (files []string) {
	for _, word := range words {
		if g.has(path.Clean(word)) {
			files = append(files, path.Clean(word))
		}
	}
	return files
}

func (g *graph) withIncludes(files []string) map[string]bool {
	all := map[string]bool{}
	for queue := slices.Clone(files); len(queue) > 0; queue = queue[1:] {
		if !all[queue[0]] {
			all[queue[0]] = true
			queue = append(queue, g.includes[queue[0]]...)
		}
	}
	return all
}
