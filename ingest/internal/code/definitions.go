package code

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A stretch is the text of one definition in a C file.
type stretch struct {
	start, end int32
	project.Definition
}

// Definitions takes some version of a file apart, and lists the files that it includes. In C each
// function, macro, type and variable is a definition. Any other language has those of Parts.
func (l *Library) Definitions(file string, data []byte) project.FileDefinitions {
	text, _ := source.Text(file, data) // code in a legacy encoding has definitions all the same
	o := &l.outliner
	if languageOf(file) == nil {
		l.included[file] = true // so that its names are read
	}
	if IsC(file) {
		o.outline(text, cFamily)
	}
	if !IsC(file) || o.lostAt > 0 || o.isCPlusPlus() {
		return coarse(l.Parts(file, data))
	}
	found := project.FileDefinitions{Includes: l.includes(file), IsC: true}
	found.Definitions, found.Lines = o.define(o.stretches())
	return found
}

func coarse(parts project.FileParts) project.FileDefinitions {
	found := project.FileDefinitions{Includes: parts.Includes, Lines: parts.Lines}
	for _, part := range parts.Parts {
		d := project.Definition{Part: part, Kind: project.FunctionDefinition}
		if part.Name == project.FileLevelName {
			d.Kind = project.RestOfFile
		}
		found.Definitions = append(found.Definitions, d)
	}
	return found
}

func (o *outliner) isCPlusPlus() bool {
	for i := range o.tokens {
		declares := o.str(i) == "class" || o.str(i) == "namespace"
		if declares && o.isName(i+1) || o.str(i) == "template" && o.kind(i+1) == '<' {
			return true
		}
	}
	return slices.ContainsFunc(o.items, func(it item) bool { return strings.Contains(it.name, "::") })
}

// stretches are in order of their start. That of a macro may lie within another.
func (o *outliner) stretches() (all []stretch) {
	add := func(start, end int32, kind project.DefinitionKind, isLocal bool, names ...string) {
		part := project.Part{Name: names[0], Defines: names}
		all = append(all, stretch{start, end, project.Definition{Part: part, Kind: kind, IsLocal: isLocal}})
	}
	for _, it := range o.outermostFunctions() {
		first, last := o.tokenRange(it)
		isStatic := o.hasWord(first, o.bodyStart(first, last), "static")
		add(it.start, it.end, project.FunctionDefinition, isStatic, it.name)
	}
	for _, d := range o.fileDeclarations() {
		kind, names := project.TypeDefinition, []string{}
		for _, n := range slices.Backward(d.declarators) {
			names = append(names, n.name)
			if !d.isType && n.isFunction && kind != project.VariableDefinition {
				kind = project.Prototype
			} else if !d.isType {
				kind = project.VariableDefinition
			}
		}
		names = append(names, d.others...)
		if !d.opaque && len(names) > 0 {
			add(o.tokens[d.first].start, o.tokens[d.last].end, kind, d.isStatic || kind == project.TypeDefinition, names...)
		}
	}
	for _, d := range o.directives {
		if d.name == "define" {
			add(d.start, d.end, project.MacroDefinition, true, o.tokensOf(d).str(1))
		}
	}
	slices.SortStableFunc(all, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	return all
}

// A definer gathers the definitions of a file. Namesakes of one kind are one definition.
type definer struct {
	gatherings  map[definitionKey]*gathering
	definitions map[definitionKey]project.Definition
	// conditions are the directives of each #if that is open, up to the present branch.
	conditions [][]*lexer
	// switches has a mark for each #pragma and #undef so far, since it matters on which side of one a definition is.
	switches strings.Builder
}

type definitionKey struct {
	kind project.DefinitionKind
	name string
}

// define reads every token, those of directives and of all branches of an #if too, so that no change is missed.
func (o *outliner) define(stretches []stretch) (all []project.Definition, lines string) {
	plain := cFamily.dialect
	plain.preprocessor = false
	var l lexer
	l.scan(o.text, plain)
	f := definer{gatherings: map[definitionKey]*gathering{}, definitions: map[definitionKey]project.Definition{}}
	rest := f.start(project.Definition{Part: project.Part{Name: project.FileLevelName}, Kind: project.RestOfFile})
	var open []stretch
	var into []*gathering
	directives, directiveEnd := o.directives, int32(0)
	for i, t := range l.tokens {
		for len(open) > 0 && open[len(open)-1].end <= t.start {
			open, into = open[:len(open)-1], into[:len(into)-1]
		}
		for len(stretches) > 0 && stretches[0].start <= t.start {
			open, into = append(open, stretches[0]), append(into, f.start(stretches[0].Definition))
			stretches = stretches[1:]
		}
		for len(directives) > 0 && directives[0].start <= t.start {
			f.condition(directives[0], o)
			// An #if between definitions is a part of each that it governs.
			if len(open) == 0 && isConditional(directives[0].name) {
				directiveEnd = directives[0].end
			} else if len(open) == 0 {
				f.addConditions(rest)
			}
			directives = directives[1:]
		}
		switch {
		case t.start < directiveEnd || t.kind == '\\':
		case len(open) > 0:
			l.add(into[len(into)-1], i)
		default:
			l.add(rest, i)
			// What could not be taken apart may define any name that it has.
			if l.isName(i) && o.isToken(t.start) && !notCalled(l.str(i)) && !qualifiers[l.str(i)] {
				rest.defines.add(l.str(i))
			}
		}
	}
	byName := func(a, b definitionKey) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind)) }
	for _, key := range slices.SortedFunc(maps.Keys(f.definitions), byName) {
		d := f.definitions[key]
		d.Part = f.gatherings[key].part(d.Name)
		all = append(all, d)
	}
	return all, l.linesDigest()
}

// isToken reports whether a token of the outline, and so of no directive, starts at an offset.
func (o *outliner) isToken(offset int32) bool {
	_, found := slices.BinarySearchFunc(o.tokens, offset, func(t token, at int32) int { return int(t.start - at) })
	return found
}

func isConditional(directive string) bool {
	return strings.HasPrefix(directive, "if") || strings.HasPrefix(directive, "el") || directive == "endif"
}

func (f *definer) start(d project.Definition) *gathering {
	key := definitionKey{d.Kind, d.Name}
	if f.gatherings[key] == nil {
		f.gatherings[key], f.definitions[key] = newGathering(), d
	}
	g := f.gatherings[key]
	for _, name := range d.Defines {
		g.defines.add(name)
	}
	f.addConditions(g)
	g.write(f.switches.String())
	return g
}

func (f *definer) addConditions(g *gathering) {
	for _, branches := range f.conditions {
		for _, l := range branches {
			for i := range l.tokens {
				l.add(g, i)
			}
		}
	}
}

func (f *definer) condition(d directive, o *outliner) {
	last := len(f.conditions) - 1
	switch {
	case d.name == "pragma" || d.name == "undef":
		f.switches.WriteByte('#')
	case strings.HasPrefix(d.name, "if"):
		f.conditions = append(f.conditions, []*lexer{o.tokensOf(d)})
	case last >= 0 && strings.HasPrefix(d.name, "el"):
		f.conditions[last] = append(f.conditions[last], o.tokensOf(d))
	case last >= 0 && d.name == "endif":
		f.conditions = f.conditions[:last]
	}
}

// add gathers a token, and whether it touches the next where that changes the meaning.
func (l *lexer) add(g *gathering, i int) {
	text := l.str(i)
	afterDot := l.kind(i-1) == '.' && l.kind(i-2) != '.'
	afterArrow := l.kind(i-1) == '>' && l.kind(i-2) == '-' && l.kind(i-3) != '-'
	if l.isName(i) && (afterDot || afterArrow) {
		g.uses.add(project.Member + text)
	} else if l.isName(i) {
		g.uses.add(text)
	}
	if text == "#" && l.touches(i, '#') {
		g.uses.add(project.Pastes)
	}
	joins := strings.Contains("+-&|", text) && l.touches(i, l.kind(i)) || l.str(i-1) == "define" && l.touches(i, '(')
	g.write(text)
	if !joins {
		g.write(endToken)
	}
}
