package code

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// Parts takes some version of a file apart. One in another language is one part,
// of all its words.
func (l *Library) Parts(file string, data []byte) project.FileParts {
	text, _ := source.Text(file, data) // code in a legacy encoding has parts all the same
	lang, o := languageOf(file), &l.outliner
	// What C includes is C, but may be a piece of a table or a body, in which nothing is a prototype.
	isFragment := lang == nil && l.included[file]
	if isFragment {
		lang = cFamily
	}
	if lang == nil {
		return project.FileParts{Parts: []project.Part{{Name: project.FileLevelName, Digest: project.Digest(text)}}}
	}
	o.outline(text, lang)
	rest, functions := newGathering(), map[string]*gathering{}
	next := 0
	for _, it := range o.partItems() {
		if isFragment && it.kind == prototype {
			continue
		}
		first, last := o.tokenRange(it)
		o.gatherShared(rest, next, first-1, lang)
		next = last + 1
		if it.kind == prototype {
			continue
		}
		if functions[it.name] == nil {
			functions[it.name] = newGathering()
		}
		o.gather(functions[it.name], first, last, lang)
	}
	o.gatherShared(rest, next, len(o.tokens)-1, lang)
	variables := slices.Clone(rest.defines.sorted())
	o.gatherDirectives(rest, functions)

	parts := project.FileParts{Parts: []project.Part{rest.part(project.FileLevelName)}, Includes: l.includes(file),
		Lines: o.linesDigest()}
	for _, included := range parts.Includes {
		l.included[included] = true
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		g := functions[name]
		g.defines.add(foldedFor(lang, ownName(name)))
		// Whoever reads a variable of the file depends on the functions that set it.
		sets := g.assigns.sorted()
		for _, assigned := range sets {
			if _, isVariable := slices.BinarySearch(variables, assigned); isVariable {
				g.defines.add(assigned)
			}
		}
		part := g.part(name)
		part.Sets = sets
		parts.Parts = append(parts.Parts, part)
	}
	return parts
}

func ownName(name string) string { return name[strings.LastIndexAny(name, ":.~")+1:] }

func foldedFor(lang *language, word string) string {
	if lang.foldsCase {
		return strings.ToLower(word)
	}
	return word
}

// runsUnnamed reports whether a function may be called where its name is not written.
func runsUnnamed(it *item) bool {
	name := strings.ToLower(ownName(it.name))
	plain := strings.ReplaceAll(name, "_", "")
	return !it.test && (it.implicit || strings.Contains(it.name, "operator") || strings.HasPrefix(name, "__") ||
		strings.HasPrefix(plain, "setup") || strings.HasPrefix(plain, "teardown") || it.name == "TestMain" ||
		it.name == "drop")
}

// partItems lists the functions that are parts of their own, and the prototypes,
// which say nothing that their definitions do not.
func (o *outliner) partItems() (items []*item) {
	end := int32(0)
	for i := range o.items {
		it := &o.items[i]
		isPart := it.kind == function && !runsUnnamed(it)
		// A default value, or what a macro declares, is more than a prototype.
		isPrototype := it.kind == prototype && !strings.Contains(o.text[it.start:it.end], "=") && !o.isMacroCall(it)
		if it.start >= end && (isPart || isPrototype) {
			items, end = append(items, it), it.end
		}
	}
	return items
}

// isMacroCall recognises "REGISTER(x, 8);" and "Limit limit(8);", which look like prototypes.
func (o *outliner) isMacroCall(it *item) bool {
	first, last := o.tokenRange(it)
	for i := first; i <= last; i++ {
		if o.kind(i) == literal || o.kind(i) == word && !o.isName(i) {
			return true
		}
	}
	return o.kind(first+1) == '('
}

func (l *lexer) gather(g *gathering, first, last int, lang *language) {
	for i := first; i <= last; i++ {
		text := l.str(i)
		if lang == python && l.isDocstring(i) {
			continue
		}
		if l.isName(i) {
			text = foldedFor(lang, text)
			g.uses.add(text)
			if l.isAssigned(i) {
				g.assigns.add(text)
			}
		}
		g.write(text)
		g.write(endToken)
		if lang == python && l.startsLine(i+1) && l.str(i) != "\\" && strings.IndexByte(",([{", l.kind(i)) < 0 &&
			i < last {
			g.write(l.indentOf(i + 1))
		}
	}
}

func (l *lexer) startsLine(i int) bool {
	return i < len(l.tokens) && (i == 0 || l.tokens[i].line > l.tokens[i-1].line) && l.alone(int(l.tokens[i].start))
}

// indentOf is the space before a token that starts its line.
func (l *lexer) indentOf(i int) string {
	before := l.text[:l.tokens[i].start]
	return before[len(strings.TrimRight(before, " \t")):] + "\n"
}

func (l *lexer) isDocstring(i int) bool {
	_, found := slices.BinarySearchFunc(l.comments, l.tokens[i].start, func(c comment, at int32) int {
		return int(c.start - at)
	})
	return found
}

// isAssigned reports whether a name, or an element or a field of it, is given a
// value or has its address taken.
func (l *lexer) isAssigned(i int) bool {
	const longestPath = 16 // tokens
	stepped := func(at int) bool { return (l.kind(at) == '+' || l.kind(at) == '-') && l.touches(at, l.kind(at)) }
	if stepped(i-2) || l.kind(i-1) == '&' && strings.IndexByte("(,=", l.kind(i-2)) >= 0 {
		return true
	}
	for at, depth := i+1, 0; at < i+longestPath; at++ {
		kind := l.kind(at)
		switch {
		case kind == '[':
			depth++
		case kind == ']':
			depth--
		case depth > 0:
		case kind == '.':
			at++
		case kind == '-' && l.touches(at, '>'):
			at += 2
		default:
			compound := strings.IndexByte("+-*/%&|^:", kind) >= 0 && l.touches(at, '=')
			return stepped(at) || compound || kind == '=' && !l.touches(at, '=')
		}
	}
	return false
}

// gatherShared reads what stands outside functions.
func (o *outliner) gatherShared(g *gathering, first, last int, lang *language) {
	for i := first; i <= last; {
		end := last
		if lang == python {
			end = min(o.logicalLineEnd(i), last)
		}
		// To import a name is not to depend on it, unless it is renamed.
		if lang == python && (o.str(i) == "import" || o.str(i) == "from") && !o.hasWord(i, end, "as") {
			imports := gathering{digest: g.digest, pending: g.pending}
			o.gather(&imports, i, end, lang)
			g.pending = imports.pending
		} else {
			o.gather(g, i, end, lang)
		}
		i = end + 1
	}
	for i := first; i <= last; i++ {
		if o.isName(i) && (strings.IndexByte("=;,[:{(", o.kind(i+1)) >= 0 || lang != cFamily) && o.declaresAt(i, lang) {
			g.defines.add(foldedFor(lang, o.str(i)))
		}
		if lang == cFamily {
			i = o.skip(i) // the names within reach other files by #include
		}
	}
}

func (l *lexer) hasWord(first, last int, text string) bool {
	for i := first; i <= last; i++ {
		if l.str(i) == text {
			return true
		}
	}
	return false
}

// declaresAt tells a name that is declared from one that is only used.
func (o *outliner) declaresAt(i int, lang *language) bool {
	switch before := o.str(i - 1); before {
	case "class", "type", "subtype", "struct", "enum", "const", "var", "static", "def", "fn", "func":
		return lang != cFamily || !notCalled(o.str(i))
	default:
		if lang == cFamily {
			return before != "=" && !notCalled(o.str(i))
		}
		return o.kind(i+1) == '=' || o.kind(i+1) == ':' || lang == golang && o.startsLine(i)
	}
}

// gatherDirectives gives the directives within a function to it, and the others to the rest.
func (o *outliner) gatherDirectives(rest *gathering, functions map[string]*gathering) {
	around := o.outermostFunctions()
	for _, d := range o.directives {
		for len(around) > 0 && around[0].end <= d.start {
			around = around[1:]
		}
		g := rest
		if len(around) > 0 && around[0].start <= d.start && functions[around[0].name] != nil && d.name != "define" {
			g = functions[around[0].name]
		}
		tokens := o.tokensOf(d)
		tokens.gather(g, 0, len(tokens.tokens)-1, cFamily)
	}
}

func (l *lexer) linesDigest() string {
	var starts []byte
	previous := int32(0)
	for i, t := range l.tokens {
		if t.line != previous {
			starts = binary.AppendVarint(starts, int64(i))
			starts = binary.AppendVarint(starts, int64(t.line))
		}
		previous = t.line
	}
	digest := sha256.Sum256(starts)
	return string(digest[:])
}
