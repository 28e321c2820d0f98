// Package code finds the functions of source and test files, and the tags in
// their comments that link them to requirements.
//
// It reads tokens and brackets, not grammars: it needs no compiler, include
// path or macro definition, and it runs nothing.
package code

// @relation(TOR-TAG-1, scope=file)

import (
	"cmp"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// The rules of this package's notices.
const (
	// malformedTag is something that looks like a tag and is not read as one.
	malformedTag project.Rule = "malformed-tag"
	// strayTag is a tag in a place where it links no function or test.
	strayTag project.Rule = "stray-tag"
	// unreadCode is a file whose functions could not be found, or not all.
	unreadCode project.Rule = "unread-code"
)

// A file is one path with the roles it was listed in, and what it yielded.
type file struct {
	path          string
	source, tests bool
	language      *language

	code       project.Code
	prototypes []declared
	// candidates are the functions that may be tests, and declares says that a framework takes some for tests.
	candidates []*candidate
	declares   bool
	// usesMacros says that a framework marks its tests where they are defined.
	usesMacros bool
	registered []registration
	lineages   []lineage
	// loose are the tags that belong to no function.
	loose   []tag
	notices []project.Notice
	err     error
}

// declared is a tagged prototype, whose tags go to the definition.
type declared struct {
	name string
	tags []tag
}

// Read scans the files, in parallel. A path may be in both lists. Every tag
// ends up on a function, on its file's file-level entry, or in a notice.
func Read(tree source.Tree, sources, tests []string) (project.Code, []project.Notice, error) {
	byPath := map[string]*file{}
	for i, name := range slices.Concat(sources, tests) {
		if byPath[name] == nil {
			byPath[name] = &file{path: name, language: taggedLanguageOf(name)}
		}
		f := byPath[name]
		f.source, f.tests = f.source || i < len(sources), f.tests || i >= len(sources)
	}
	files := slices.SortedFunc(maps.Values(byPath), func(a, b *file) int { return cmp.Compare(a.path, b.path) })

	var workers together.Group
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		workers.Go(func() {
			var s scanner
			for i := taken.Add(1); i <= int64(len(files)); i = taken.Add(1) {
				s.read(tree, files[i-1])
				// A document is read by one core from start to end, and so should not wait while code can fill any gap.
				runtime.Gosched()
			}
		})
	}
	workers.Wait()
	linkPrototypes(files)
	sortTests(files)
	settleWhole(files)

	var code project.Code
	var notices []project.Notice
	var problems diag.List
	functions, testFunctions := 0, 0
	for _, f := range files {
		f.addFileLevel()
		functions, testFunctions = functions+len(f.code.Functions), testFunctions+len(f.code.Tests)
	}
	code.Functions, code.Tests = slices.Grow(code.Functions, functions), slices.Grow(code.Tests, testFunctions)
	for _, f := range files {
		code.Functions = append(code.Functions, f.code.Functions...)
		code.Tests = append(code.Tests, f.code.Tests...)
		code.Support = append(code.Support, f.code.Support...)
		slices.SortFunc(f.notices, func(a, b project.Notice) int { return cmp.Or(a.Compare(b.Position), cmp.Compare(a.Message, b.Message)) })
		notices = append(notices, slices.Compact(f.notices)...)
		problems.Take(diag.Position{File: f.path}, f.err)
	}
	return code, notices, problems.Err()
}

func (f *file) notice(rule project.Rule, line int32, message, remedy string) {
	f.notices = append(f.notices, project.Notice{Rule: rule, Subject: f.path,
		Problem: diag.Problem{Position: diag.Position{File: f.path, Line: int(line)}, Message: message, Remedy: remedy}})
}

// A scanner reads one file after another.
type scanner struct {
	outliner
	*file
	// marked and named say that some function of the file is marked, or named, as a test.
	marked, named bool
	// spare is room for candidates, which is allocated for many at once.
	spare []candidate
	// firstTags holds the first tag of each item, and bodyCalls the calls of one function. The next overwrites them.
	firstTags []tag
	bodyCalls []call
}

// @implements TOR-TAG-6, TOR-TAG-8
func (s *scanner) read(tree source.Tree, f *file) {
	s.file = f
	data, err := tree.Read(f.path)
	if err != nil {
		f.err = err
		return
	}
	if s.language == nil {
		f.readWhole(data)
		return
	}
	text, err := source.Text(f.path, data)
	if err != nil && strings.IndexByte(text, 0) >= 0 {
		f.err = err
		return
	}
	if err != nil { // a compiler takes any byte in a comment or a string
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	s.outline(text, s.language)
	for _, line := range s.unnamed {
		f.notice(unreadCode, line, "a function starts here whose name cannot be told, so it is not traced",
			"write its head as NAME(…) and apart from any #if, or trace it by review")
	}
	if f.tests {
		f.lineages = s.bases
	}
	if f.tests && !s.language.marksTests {
		f.registered = s.registrations()
	}
	if s.lostAt > 0 {
		f.notice(unreadCode, s.lostAt, "the blocks here do not balance, so functions may be missed or joined", "balance them within each macro and each branch of an #if")
	}
	s.marked = len(f.registered) > 0 || slices.ContainsFunc(s.items, func(it item) bool { return it.kind == function && it.test })
	s.named = f.tests && slices.ContainsFunc(s.items, func(it item) bool { return it.kind == function && mentionsTest(it.name) })
	s.attach()
	s.tagFedTests()
	s.collect()
}

func mentionsTest(name string) bool { return strings.Contains(strings.ToLower(name), "test") }

func hasRole(tags []tag, r role) bool {
	return slices.ContainsFunc(tags, func(t tag) bool { return t.role == r })
}

// collect sorts the functions into code and tests.
func (s *scanner) collect() {
	// A file in both lists is a file of tests that a wide glob caught, unless it
	// shows itself to be code with its tests inside.
	if s.source && s.tests && s.language != rust && !slices.ContainsFunc(s.items, func(it item) bool { return hasRole(it.tags, implements) }) &&
		(s.marked || s.named || mentionsTest(s.path) || slices.ContainsFunc(s.items, func(it item) bool { return hasRole(it.tags, verifies) })) {
		s.source = false
	}
	count := 0
	for i := range s.items {
		if s.items[i].kind == function {
			count++
		}
	}
	functions := make([]project.Function, 0, count)
	if s.source {
		s.code.Functions = make([]*project.Function, 0, count)
	} else {
		s.code.Tests, s.candidates = make([]*project.Function, 0, count), make([]*candidate, 0, count)
	}
	var withheld []tag
	for i := range s.items {
		it := &s.items[i]
		// What is said of a whole file of code is not said of the tests in it.
		withhold := func(unfit func(tag) bool) []tag {
			it.tags = slices.DeleteFunc(it.tags, func(t tag) bool {
				if t.scope != shared || !unfit(t) {
					return false
				}
				withheld = append(withheld, t)
				return true
			})
			return it.tags
		}
		if it.kind == prototype && len(it.tags) > 0 {
			s.prototypes = append(s.prototypes, declared{it.name, slices.Clone(it.tags)})
		}
		if it.kind != function {
			continue
		}
		isTest := !s.source || it.testOnly || s.tests && !hasRole(it.tags, implements) && (it.test || hasRole(it.tags, verifies))
		functions = functions[:len(functions)+1]
		f := &functions[len(functions)-1]
		f.Name, f.Aliases = strings.Clone(it.name), it.aliases
		f.File, f.Line, f.EndLine = s.path, int(it.line), int(it.endLine)
		switch {
		case !isTest:
			s.give(f, it.tags, implements)
			s.code.Functions = append(s.code.Functions, f)
		case s.tests:
			s.give(f, withhold(func(t tag) bool { return s.source && t.role != verifies }), verifies)
			s.code.Tests, s.candidates = append(s.code.Tests, f), append(s.candidates, s.newCandidate(it, f))
		default:
			s.give(f, withhold(func(tag) bool { return true }), either)
		}
	}
	s.noticeUnreached(withheld)
}

// noticeUnreached tells of the tags that were withheld from every function.
func (s *scanner) noticeUnreached(withheld []tag) {
	if len(withheld) == 0 {
		return
	}
	accounted := map[tag]bool{}
	for _, it := range s.items {
		for _, t := range it.tags {
			accounted[t] = true
		}
	}
	for _, t := range withheld {
		if !accounted[t] {
			accounted[t] = true
			s.notice(strayTag, t.line, "the tag for "+t.id+" is about code, and reaches only tests", "move it to the code, or write @verifies on the tests")
		}
	}
}

// give adds to a function the tags that suit it, each ID once. With the role
// either, none suits: the function is a test in a file of sources.
//
// @implements TOR-TAG-5
func (f *file) give(to *project.Function, tags []tag, want role) {
	seen := map[string]bool{}
	for _, t := range to.Tags {
		seen[t.ID] = true
	}
	for _, t := range tags {
		switch {
		case t.role == excludes:
			to.Excluded = t.id
		case want == either || want == implements && t.role == verifies:
			f.notice(strayTag, t.line, "the tag for "+t.id+" is a test's, and this is not read as a test", "add the file to tests in [code], or write @implements")
		case want == verifies && t.role == implements:
			f.notice(strayTag, t.line, "@implements "+t.id+" stands in a test, so it does not count", "write @verifies, or list the file under sources in [code]")
		case !seen[t.id]:
			seen[t.id] = true
			line := int(t.line)
			if to.File != f.path {
				line = to.Line
			}
			to.Tags = append(to.Tags, project.Tag{ID: t.id, Line: line})
		}
	}
}

// linkPrototypes moves the tags of each prototype to its definition: the one in
// the same file, else in the file of the same stem, else the only one of that
// name. Overloads cannot be told apart, so their tags stay with the file.
func linkPrototypes(files []*file) {
	if !slices.ContainsFunc(files, func(f *file) bool { return len(f.prototypes) > 0 }) {
		return
	}
	type key struct {
		name, place string
		test        bool
	}
	keys := func(f *file, name string, test bool) []key {
		if f.language.foldsCase {
			name = strings.ToLower(name)
		}
		stem := strings.TrimSuffix(f.path, path.Ext(f.path))
		return []key{{name, f.path, test}, {name, stem + ".", test}, {name, "/" + path.Base(stem), test}, {name, "", test}}
	}
	defined := map[key][]*project.Function{}
	for _, f := range files {
		for i, function := range slices.Concat(f.code.Functions, f.code.Tests) {
			for _, k := range keys(f, function.Name, i >= len(f.code.Functions)) {
				defined[k] = append(defined[k], function)
			}
			for _, alias := range function.Aliases {
				for _, k := range keys(f, alias, i >= len(f.code.Functions)) {
					defined[k] = append(defined[k], function)
				}
			}
		}
	}
	for _, f := range files {
		for _, p := range f.prototypes {
			var found []*project.Function
			for _, k := range keys(f, p.name, !f.source) {
				if len(found) == 0 {
					found = defined[k]
				}
			}
			switch {
			case len(found) == 1 && f.source:
				f.give(found[0], p.tags, implements)
			case len(found) == 1:
				f.give(found[0], p.tags, verifies)
			default:
				if p.tags[0].scope != shared {
					f.notice(strayTag, p.tags[0].line, "the tag is on a declaration of "+p.name+", which has no single definition in [code]", "move it to the definition")
				}
				f.loose = append(f.loose, p.tags...)
			}
		}
	}
}

func (f *file) addFileLevel() {
	if len(f.loose) == 0 {
		return
	}
	slices.SortFunc(f.loose, func(a, b tag) int { return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.id, b.id)) })
	entry := f.wholeEntry()
	list, want := &f.code.Functions, implements
	if !f.source {
		list, want = &f.code.Tests, verifies
	}
	if f.give(entry, f.loose, want); len(entry.Tags) == 0 {
		return
	}
	entry.Line, entry.EndLine = entry.Tags[0].Line, entry.Tags[len(entry.Tags)-1].Line
	about := map[string]*project.Spans{}
	for i, t := range entry.Tags {
		entry.Tags[i].On = new(project.Spans)
		about[t.ID] = entry.Tags[i].On
	}
	for _, t := range f.loose {
		if on := about[t.id]; on != nil {
			*on = append(*on, t.on)
		}
	}
	told := map[int]bool{}
	for _, n := range f.notices {
		told[n.Line] = true
	}
	for _, t := range entry.Tags {
		if !f.source && !told[t.Line] && f.language != nil {
			f.notice(strayTag, int32(t.Line), "the tag for "+t.ID+" belongs to no test function, so no result can reach it", "move it above the test")
		}
	}
	at, _ := slices.BinarySearchFunc(*list, entry.Line, func(f *project.Function, line int) int { return cmp.Compare(f.Line, line) })
	*list = slices.Insert(*list, at, entry)
}
