package code

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A linker finds what the names in C functions stand for.
type linker struct {
	*Library
	project.Linkage
	files     map[string]*cFile
	macros    map[string][]*cMacro
	functions map[string][]cFunction
	variables map[string][]variable
	// arrayMembers are the members that some structure declares as an array.
	arrayMembers map[string]bool
}

type cFile struct {
	includes     []string
	hasFunctions bool
	// hasTables says that a declaration has an initialiser, which may hold addresses.
	hasTables bool
}

type cFunction struct {
	*project.Function
	isStatic bool
}

type variable struct {
	file              string
	isStatic, isArray bool
}

// Linkage reads the C files among the sources, and the headers that they include. It runs no
// preprocessor: every branch of an #if is read, and the project's own macros are expanded.
func (l *Library) Linkage(sources, tests []string) *project.Linkage {
	k := &linker{
		Library: l, files: map[string]*cFile{}, macros: map[string][]*cMacro{}, functions: map[string][]cFunction{},
		variables: map[string][]variable{}, arrayMembers: map[string]bool{},
	}
	for _, file := range sources {
		if IsC(file) {
			k.Files = append(k.Files, file)
		} else {
			k.Unread = append(k.Unread, file)
		}
	}
	for _, file := range WithIncludes(k.Files, k.declare) {
		if k.files[file].hasFunctions || k.files[file].hasTables {
			k.follow(file)
		}
	}
	slices.Sort(k.Unread)
	k.Unread = slices.Compact(k.Unread)
	k.findStandIns(tests)
	return &k.Linkage
}

func (l *Library) outlineC(file string) *outliner {
	data, _ := l.tree.Read(file)       // a file that cannot be read has no code
	text, _ := source.Text(file, data) // and one in a legacy encoding has code all the same
	l.outliner.outline(text, cFamily)
	return &l.outliner
}

// declare notes what a file defines, and returns the files that it includes.
func (k *linker) declare(file string) []string {
	o := k.outlineC(file)
	// Tests may have headers of their own in place of the library's, which are no part of the software.
	f := &cFile{includes: slices.DeleteFunc(k.includes(file), func(header string) bool {
		return ofTests.MatchString(path.Dir(header)) && !ofTests.MatchString(path.Dir(file)) && !k.isNear(header)
	})}
	k.files[file] = f
	if o.lostAt > 0 {
		k.Unread = append(k.Unread, file)
	}
	for _, d := range o.directives {
		if d.name == "define" {
			name, m := readMacro(file, o.tokensOf(d))
			k.macros[name] = append(k.macros[name], m)
		}
	}
	for _, it := range o.outermostFunctions() {
		first, last := o.tokenRange(it)
		at := diag.Position{File: file, Line: int(it.line)}
		k.functions[it.name] = append(k.functions[it.name], cFunction{
			Function: &project.Function{Name: it.name, Position: at, EndLine: int(it.endLine)},
			isStatic: o.hasWord(first, o.bodyStart(first, last), "static"),
		})
		f.hasFunctions = true
	}
	for _, d := range o.fileDeclarations() {
		for _, n := range d.declarators {
			if !d.isType && !n.isFunction {
				k.variables[n.name] = append(k.variables[n.name], variable{file, d.isStatic, n.isArray})
			}
		}
		f.hasTables = f.hasTables || o.hasWord(d.first, d.last, "=")
		for i, inBody := d.first, false; i < d.last && o.kind(i) != '='; i++ {
			inBody = inBody || o.kind(i) == '{'
			if o.isName(i) && o.kind(i+1) == '[' && inBody {
				k.arrayMembers[o.str(i)] = true
			}
		}
	}
	return f.includes
}

// isNear reports whether a header is in the folder of a source, or in one beside that.
func (k *linker) isNear(header string) bool {
	return slices.ContainsFunc(k.Files, func(file string) bool {
		above := path.Dir(path.Dir(file))
		return path.Dir(file) == path.Dir(header) || ofTests.MatchString(above) && strings.HasPrefix(header, above+"/")
	})
}

// bodyStart finds the opening brace of the function whose tokens these are.
func (o *outliner) bodyStart(first, last int) int {
	i := first
	for i < last && (o.kind(i) != '{' || o.skip(i) != last) {
		i = o.skip(i) + 1
	}
	return min(i, last)
}

// A unit is a file with all that it includes.
type unit struct {
	*linker
	file string
	sees map[string]bool
}

func (k *linker) follow(file string) {
	u := unit{k, file, map[string]bool{}}
	for _, included := range WithIncludes([]string{file}, func(f string) []string { return k.files[f].includes }) {
		u.sees[included] = true
	}
	o := k.outlineC(file)
	var directives []int32
	for _, d := range o.directives {
		directives = append(directives, d.line)
	}
	for _, d := range o.fileDeclarations() {
		for i := d.first; i < d.last; i = o.skip(i) + 1 {
			if o.kind(i) == '=' {
				u.read(project.FileLevelName, nil, o.pieces(i, d.last), nil)
				break
			}
		}
	}
	for _, it := range o.outermostFunctions() {
		first, last := o.tokenRange(it)
		open := o.bodyStart(first, last)
		u.read(it.name, o.pieces(first, open-1), o.pieces(open, last), directives)
	}
}

func (u unit) read(function string, head, pieces []piece, directives []int32) {
	e := expander{lookup: u.macrosNamed, isFunction: func(name string) bool { return len(u.definitions(name)) > 0 }}
	pieces = e.expand(make([]piece, 0, len(pieces)), pieces)
	if e.exhausted() {
		u.Unread = append(u.Unread, u.file)
	}
	for i := range pieces {
		pieces[i].defined = pieces[i].isName() && u.functions[pieces[i].text] != nil
	}
	r := &uses{unit: u, body: newBody(pieces, directives), function: function, locals: map[string]int{}}
	r.addParameters(head)
	r.find()
}

func (u unit) macrosNamed(name string) (seen []*cMacro) {
	for _, m := range u.macros[name] {
		if u.sees[m.file] {
			seen = append(seen, m)
		}
	}
	return seen
}

// definitions gives the functions that a name can stand for: the unit's own, or else any that is not static.
func (u unit) definitions(name string) []*project.Function {
	var own, others []*project.Function
	for _, d := range u.functions[name] {
		if u.sees[d.File] {
			own = append(own, d.Function)
		} else if !d.isStatic {
			others = append(others, d.Function)
		}
	}
	if own != nil {
		return own
	}
	return others
}

// variable finds the one that a name stands for outside functions.
func (u unit) variable(name string) (v variable, found bool) {
	for _, candidate := range u.variables[name] {
		if u.sees[candidate.file] && candidate.isStatic {
			return candidate, true
		}
		if !candidate.isStatic {
			v, found = candidate, true
		}
	}
	return v, found
}

var (
	// ofTests matches the paths where test code is kept by custom.
	ofTests = lazy.Regexp(`(?i)test|stub|mock|fake`)
	// replacing matches the names by which linkers, CMock and fff replace a function.
	replacing = lazy.Regexp(`^__wrap_(\w+)$|^(\w+?)_(?:Expect|Ignore|Stub|AddCallback|fake$)`)
)

// findStandIns looks in test code for what may take the place of a function of the sources.
func (k *linker) findStandIns(tests []string) {
	k.StandIns = map[string]string{}
	for _, file := range k.tree.Paths() {
		_, listed := slices.BinarySearch(tests, file)
		if k.files[file] != nil || languageOf(file) != cFamily || !listed && !ofTests.MatchString(file) {
			continue
		}
		for _, name := range k.outlineC(file).replaced() {
			if k.functions[name] != nil && k.StandIns[name] == "" {
				k.StandIns[name] = file
			}
		}
	}
}

// replaced lists the names that a file of test code may give a meaning of its own.
func (o *outliner) replaced() (names []string) {
	for _, it := range o.outermostFunctions() {
		names = append(names, it.name)
	}
	for _, d := range o.directives {
		if d.name == "define" {
			names = append(names, o.tokensOf(d).str(1))
		}
	}
	for i := range o.tokens {
		text := o.str(i)
		if !o.isName(i) || !strings.Contains(text, "_") {
			continue
		}
		if strings.Contains(text, "FAKE_") && o.kind(i+1) == '(' {
			for j := i + 2; j < o.skip(i+1); j++ {
				names = append(names, o.str(j))
			}
		}
		if !mayReplace(text) {
			continue
		}
		if match := replacing.FindStringSubmatch(text); match != nil {
			names = append(names, match[1]+match[2])
		}
	}
	return names
}

// mayReplace spares most names the pattern.
func mayReplace(name string) bool {
	marks := []string{"__wrap_", "_Expect", "_Ignore", "_Stub", "_AddCallback", "_fake"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(name, mark) })
}
