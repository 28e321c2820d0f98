package code

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/model/source"
)

// A Library reads files of code in more detail than Read does, to hold other
// tools' reports against them. It is not for several goroutines at once.
type Library struct {
	tree    source.Tree
	byName  func() map[string][]string
	surveys map[string]*Survey
	macros  map[string]*macro
	// definitions are the texts of the macros, and functions the names that are surely none.
	definitions map[string]*macroText
	functions   map[string]bool
	// included holds the files that those taken apart so far include.
	included          map[string]bool
	outliner, scratch outliner
}

// NewLibrary reads nothing yet.
func NewLibrary(tree source.Tree) *Library {
	return &Library{
		tree: tree, surveys: map[string]*Survey{}, macros: map[string]*macro{},
		definitions: map[string]*macroText{}, functions: map[string]bool{}, included: map[string]bool{},
		byName: sync.OnceValue(func() map[string][]string { return byBaseName(tree.Paths()) }),
	}
}

// IsCode reports whether a path is in one of the languages that are read.
func IsCode(file string) bool { return languageOf(file) != nil }

// WithIncludes returns the files, and those of the tree that they include by any
// route, sorted. includes gives what one file includes.
func WithIncludes(files []string, includes func(file string) []string) []string {
	all, seen := []string{}, map[string]bool{}
	for queue := slices.Clone(files); len(queue) > 0; queue = queue[1:] {
		if file := queue[0]; !seen[file] {
			seen[file] = true
			all = append(all, file)
			queue = append(queue, includes(file)...)
		}
	}
	slices.Sort(all)
	return all
}

// includes lists the files of the tree that the file in hand includes. The include
// path is not known, so a name that is not beside the file stands for each file
// whose path ends so.
func (l *Library) includes(file string) (files []string) {
	for _, d := range l.outliner.directives {
		if d.name != "include" || len(d.operand) < 3 || d.operand[0] != '"' && d.operand[0] != '<' {
			continue
		}
		name := path.Clean(strings.ReplaceAll(strings.Trim(d.operand, `"<>`), `\`, "/"))
		namesakes := l.byName()[path.Base(name)]
		if beside := path.Join(path.Dir(file), name); slices.Contains(namesakes, beside) {
			files = append(files, beside)
			continue
		}
		for strings.HasPrefix(name, "../") {
			name = name[len("../"):]
		}
		for _, candidate := range namesakes {
			if candidate == name || strings.HasSuffix(candidate, "/"+name) {
				files = append(files, candidate)
			}
		}
	}
	return files
}

func byBaseName(files []string) map[string][]string {
	byName := map[string][]string{}
	for _, file := range files {
		byName[path.Base(file)] = append(byName[path.Base(file)], file)
	}
	return byName
}

// tokensOf lexes the text of a directive, without its comments.
func (o *outliner) tokensOf(d directive) *lexer {
	plain := o.dialect
	plain.preprocessor = false
	var l lexer
	l.scan(strings.ReplaceAll(o.text[d.start+1:d.end], "\\\n", " "), plain)
	return &l
}

// tokenRange returns the first and the last token of an item.
func (o *outliner) tokenRange(it *item) (first, last int) {
	byStart := func(t token, offset int32) int { return int(t.start - offset) }
	first, _ = slices.BinarySearchFunc(o.tokens, it.start, byStart)
	last, _ = slices.BinarySearchFunc(o.tokens, it.end, byStart)
	return first, last - 1
}

// outermostFunctions leaves out the functions that lie within another.
func (o *outliner) outermostFunctions() (functions []*item) {
	end := int32(0)
	for i := range o.items {
		if it := &o.items[i]; it.kind == function && it.start >= end {
			functions, end = append(functions, it), it.end
		}
	}
	return functions
}

// touches reports whether a token is followed by one of a kind with no space between.
func (l *lexer) touches(i int, kind byte) bool {
	return i >= 0 && l.kind(i+1) == kind && l.tokens[i].end == l.tokens[i+1].start
}

// isName reports whether a token is a word and no number.
func (l *lexer) isName(i int) bool { return l.kind(i) == word && !isDigit(l.text[l.tokens[i].start]) }
