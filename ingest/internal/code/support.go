package code

// @relation(TOR-TAG-9, scope=file)

import (
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
)

// A testbed is the functions of all files of tests.
type testbed struct {
	files  []*file
	all    []*candidate
	byName map[nameKey][]*candidate
}

// sortTests tells the tests from their support code. A framework's word decides. Where it has none, a tagged
// function stays a test, so that its missing result is noticed, unless other tests are seen to run it.
func sortTests(files []*file) {
	b := testbed{files: files}
	total := 0
	for _, f := range files {
		total += len(f.candidates)
	}
	b.all = make([]*candidate, 0, total)
	for _, f := range files {
		b.all = append(b.all, f.candidates...)
	}
	b.applyRegistrations()
	for _, f := range files {
		f.presumeTests()
	}
	if b.inDoubt() {
		b.linkCalls()
		b.findUnnamedTests()
		b.findHelpers()
	}
	for _, c := range b.all {
		if !c.isTest && c.tagged() {
			c.settleTags()
		}
	}
	b.findHeirs()
	for _, f := range files {
		f.listCandidates()
	}
}

// named finds what a file means by a name: its own functions of that name, or else those of the other files.
func (b *testbed) named(from *file, name nameKey) []*candidate {
	if b.byName == nil {
		b.byName = make(map[nameKey][]*candidate, len(b.all))
		for _, c := range b.all {
			b.byName[c.key] = append(b.byName[c.key], c)
		}
	}
	namesakes := b.byName[name]
	inFile := func(c *candidate, path string) int { return strings.Compare(c.File, path) }
	first, found := slices.BinarySearchFunc(namesakes, from.path, inFile)
	if !found && len(namesakes) > maxNamesakes {
		return nil
	}
	if !found {
		return namesakes
	}
	end := first
	for end < len(namesakes) && namesakes[end].file == from {
		end++
	}
	return namesakes[first:end]
}

// maxNamesakes is how many functions of other files a name may stand for.
const maxNamesakes = 64

func (b *testbed) applyRegistrations() {
	for _, f := range b.files {
		for _, r := range f.registered {
			for _, c := range b.registeredBy(f, &r) {
				c.declared, c.fixture = c.declared || !r.fixture, c.fixture || r.fixture
				if !r.fixture && r.label != "" && !slices.Contains(c.Labels, r.label) {
					c.Labels = append(c.Labels, r.label)
				}
			}
		}
	}
}

func (b *testbed) registeredBy(f *file, r *registration) []*candidate {
	lang := f.language
	for _, prefix := range []string{"Test_", "test_", "Test", "test"} {
		if !r.guessed {
			break
		}
		found := b.named(f, keyOf(lang, prefix+r.function))
		exact := b.named(f, keyOf(lang, r.function))
		if len(found) > 0 && found[0].file == f && (len(exact) == 0 || exact[0].file != f || !exact[0].bare) {
			r.label = r.function
			return found
		}
	}
	found := b.named(f, keyOf(lang, r.function))
	if r.guessed { // the macro may as well run a helper with some arguments
		return slices.DeleteFunc(slices.Clone(found), func(c *candidate) bool { return !c.bare })
	}
	return found
}

// presumeTests goes by marks, tags and names alone.
func (f *file) presumeTests() {
	for _, c := range f.candidates {
		f.declares = f.declares || c.declared
	}
	for _, c := range f.candidates {
		switch {
		case c.declared:
			c.isTest = true
		case c.fixture:
		case c.tagged():
			c.isTest = true
		case f.language.marksTests || c.registers || namedAsRunner(c.own):
		case strings.Contains(c.own, "("): // the macro of a framework that is not known
			macro, _, _ := strings.Cut(c.own, "(")
			c.isTest = namedAsTest(macro) || hasNameWord(macro, "scenario", "case")
		case f.usesMacros:
		case c.own != c.Name:
			c.isTest = c.bare && startsAsTest(c.own)
		case c.bare:
			c.isTest = startsAsTest(c.own) ||
				namedAsTest(c.own) && !hasNameWord(c.own, "setup", "teardown") && (!c.returns || c.asserts || !f.declares)
		default:
			c.isTest = !f.declares && startsAsTest(c.own)
		}
	}
}

// inDoubt reports whether it matters what calls what.
func (b *testbed) inDoubt() bool {
	plain := func(c *candidate) bool {
		isObvious := c.tagged() && c.bare && !c.file.declares && startsAsTest(c.own)
		isFixture := c.fixture && !c.tagged()
		return c.declared || isObvious || isFixture || !c.tagged() && c.file.language.marksTests
	}
	return slices.ContainsFunc(b.all, func(c *candidate) bool { return !plain(c) })
}

func (b *testbed) linkCalls() {
	for _, caller := range b.all {
		for _, call := range caller.calls {
			for _, c := range b.named(caller.file, call.name) {
				// pump.stop() is no call of the test stop().
				unrelated := c == caller || c.declared || call.ofObject && c.bare ||
					call.byAddress && (c.file != caller.file || !c.file.declares || c.tagged())
				if !unrelated && (c.callers == nil || c.callers[len(c.callers)-1] != caller) {
					c.callers, caller.callees = append(c.callers, caller), append(caller.callees, c)
				}
			}
		}
	}
}

// findUnnamedTests finds the tests of a file that follows no framework and no rule for names: the functions that
// no test or helper calls, if they assert something or stand beside tagged ones.
func (b *testbed) findUnnamedTests() {
	for _, f := range b.files {
		named := func(c *candidate) bool { return c.isTest && namedAsTest(c.own) }
		if f.candidates == nil || f.declares || f.language.marksTests || slices.ContainsFunc(f.candidates, named) {
			continue
		}
		anyTag := slices.ContainsFunc(f.candidates, func(c *candidate) bool { return len(c.Tags) > 0 && !c.fixture })
		for _, c := range f.candidates {
			called := slices.ContainsFunc(c.callers, func(by *candidate) bool { return !namedAsRunner(by.own) })
			fits := c.bare && !called && !c.fixture && !c.registers && !namedAsRunner(c.own) &&
				!hasNameWord(c.own, "setup", "teardown", "stub", "mock", "fake")
			c.isTest = c.isTest || fits && (c.asserts || anyTag)
		}
	}
}

// findHelpers takes back the presumed tests that run as a part of others.
func (b *testbed) findHelpers() {
	byKnown := b.reachedFrom(func(c *candidate) bool { return c.declared || c.isTest && c.tagged() })
	byAny := b.reachedFrom(func(c *candidate) bool { return c.isTest || c.fixture })
	byFramework := b.reachedFrom(func(c *candidate) bool { return c.declared || c.fixture && c.file.declares })
	for _, c := range b.all {
		if !c.isTest || c.declared || c.callers == nil {
			continue
		}
		// Without a framework, one test may well call the others in order to run them.
		calledHere := slices.ContainsFunc(c.callers, func(by *candidate) bool { return by.file == c.file })
		foundByName := c.bare && namedAsTest(c.own) && !c.file.declares
		switch {
		case foundByName && (calledHere || c.tagged()):
		case foundByName:
			c.isTest = !byFramework[c]
		case c.tagged() && (c.bare || namedAsTest(c.own)):
			c.isTest = !byKnown[c]
		default:
			c.isTest = !byAny[c]
		}
	}
}

// reachedFrom finds what some functions call, also through others. What only calls itself is not among it.
func (b *testbed) reachedFrom(isRoot func(*candidate) bool) map[*candidate]bool {
	var open []*candidate
	for _, c := range b.all {
		if len(c.callees) > 0 && isRoot(c) && !c.isRecursive() {
			open = append(open, c)
		}
	}
	return closure(open, func(c *candidate) []*candidate { return c.callees })
}

func (c *candidate) isRecursive() bool {
	return len(c.callers) > 0 && closure([]*candidate{c}, func(c *candidate) []*candidate { return c.callees })[c]
}

func closure[T comparable](open []T, next func(T) []T) map[T]bool {
	reached := map[T]bool{}
	for i := 0; i < len(open); i++ {
		for _, c := range next(open[i]) {
			if !reached[c] {
				reached[c], open = true, append(open, c)
			}
		}
	}
	return reached
}

// users lists the tests that run a support function. A fixture is run by all the tests of its file.
func (c *candidate) users() (tests []*candidate) {
	next := func(c *candidate) []*candidate {
		if !c.fixture || c.isTest {
			return c.callers
		}
		return slices.Concat(c.callers, slices.DeleteFunc(slices.Clone(c.file.candidates), isSupport))
	}
	for user := range closure([]*candidate{c}, next) {
		if user.isTest {
			tests = append(tests, user)
		}
	}
	slices.SortFunc(tests, func(a, b *candidate) int { return a.Compare(b.Position) })
	return tests
}

func isSupport(c *candidate) bool { return !c.isTest }

// settleTags has the failures of its users count against the tags of a support function, and tells of each tag that
// none of them repeats.
func (c *candidate) settleTags() {
	users := c.users()
	remedy := "move it above the test"
	if len(users) > 0 {
		remedy = "write it above the tests that verify it, such as " + users[0].Name
	}
	for _, user := range users {
		user.Helpers = append(user.Helpers, c.Function)
	}
	for _, t := range c.Tags {
		isShared := slices.ContainsFunc(c.shared, func(s tag) bool { return s.id == t.ID })
		repeats := func(user *candidate) bool {
			return slices.ContainsFunc(user.Tags, func(own project.Tag) bool { return own.ID == t.ID })
		}
		if !isShared && !slices.ContainsFunc(users, repeats) {
			c.file.notice(strayTag, int32(t.Line),
				"the tag for "+t.ID+" stands on "+c.Name+", which supports tests and is none, so it verifies nothing", remedy)
		}
	}
}

// findHeirs names for each test the classes that inherit it, since a runner reports it under theirs.
func (b *testbed) findHeirs() {
	derived := map[string][]string{}
	for _, f := range b.files {
		for _, l := range f.lineages {
			derived[l.base] = append(derived[l.base], l.class)
		}
	}
	if len(derived) == 0 {
		return
	}
	heirs := map[string][]string{}
	for _, c := range b.all {
		class := ownName(strings.TrimSuffix(c.Name, "."+c.own))
		if !c.isTest || derived[class] == nil {
			continue
		}
		if heirs[class] == nil {
			all := closure([]string{class}, func(base string) []string { return derived[base] })
			heirs[class] = slices.Sorted(maps.Keys(all))
		}
		c.Heirs = heirs[class]
	}
}

// A lineage is a class of tests with one of its bases.
type lineage struct{ class, base string }

// inherit notes as bases the names from first up to end, without their packages.
func (o *outliner) inherit(class string, first, end int) {
	for i := first; i < end; i++ {
		switch {
		case o.kind(i) == '<':
			i = o.skipAngles(i)
		case o.kind(i) == word && o.kind(i+1) != '.' && o.str(i) != "extends" && o.str(i) != "implements":
			o.bases = append(o.bases, lineage{strings.Clone(class), strings.Clone(o.str(i))})
		}
	}
}

// listCandidates also keeps for the file each shared tag that has reached only support code.
func (f *file) listCandidates() {
	f.code.Tests = f.code.Tests[:0]
	placed := map[tag]bool{}
	for _, c := range f.candidates {
		if !c.isTest {
			f.code.Support = append(f.code.Support, c.Function)
			continue
		}
		f.code.Tests = append(f.code.Tests, c.Function)
		for _, t := range c.shared {
			placed[t] = true
		}
	}
	for _, c := range f.candidates {
		for _, t := range c.shared {
			switch {
			case placed[t]:
			case f.source:
				f.notice(strayTag, t.line, "the tag for "+t.id+" reaches no test", "move it above the test")
			default:
				f.loose = append(f.loose, t)
			}
			placed[t] = true
		}
	}
}
