package results

// @relation(TOR-RESULT-2, scope=file)

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/model/project"
)

// A testIndex finds test functions by their own names, without class or suite.
// Thousands of files may each have a test_init, so namesakes are also indexed
// by every word that could tell them apart.
type testIndex struct {
	byName map[string][]*project.Function
	byHint map[hint][]*project.Function
	// byLabel holds tests by the names under which they are registered, and byTitle those that a sentence names.
	byLabel, byTitle map[string][]*project.Function
	// inheritable holds by name the tests that other classes inherit.
	inheritable map[string][]*project.Function
	// support holds the tagged functions that are no tests.
	support map[string][]*project.Function
}

type hint struct{ name, word string }

// splitName parts "Suite.Name" or "module::name". A name with a space is a
// sentence, as in Catch2, and has no scope.
func splitName(name string) (scope, own string) {
	if strings.Contains(name, " ") {
		return "", name
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
	if len(parts) < 2 {
		return "", name
	}
	return parts[len(parts)-2], parts[len(parts)-1]
}

func stem(file string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

func isAda(file string) bool { return strings.HasPrefix(strings.ToLower(path.Ext(file)), ".ad") }

// adaKey keeps Ada's names, whose case does not matter, apart from the others.
func adaKey(name string) string { return "\x00" + strings.ToLower(name) }

// hintsOf returns the words by which a runner may point to a function.
func hintsOf(f *project.Function) (scope, file, folder string) {
	if !f.Titled {
		scope, _ = splitName(f.Name)
	}
	return strings.ToLower(scope), stem(f.File), strings.ToLower(path.Base(path.Dir(f.File)))
}

func indexTests(tests []*project.Function) testIndex {
	index := testIndex{
		byName: make(map[string][]*project.Function, len(tests)), byHint: map[hint][]*project.Function{},
		byLabel: map[string][]*project.Function{}, byTitle: map[string][]*project.Function{},
		inheritable: map[string][]*project.Function{},
	}
	for _, f := range tests {
		_, own := splitName(f.Name)
		if f.Titled {
			own = f.Name
		} else if isAda(f.File) {
			own = adaKey(own)
		}
		if !f.FileLevel {
			index.byName[own] = append(index.byName[own], f)
		}
		for _, alias := range f.Aliases {
			index.byName[alias] = append(index.byName[alias], f)
		}
		for _, label := range f.Labels {
			index.byLabel[label] = append(index.byLabel[label], f)
		}
		if f.Heirs != nil {
			index.inheritable[own] = append(index.inheritable[own], f)
		}
		if f.Titled {
			index.byTitle[f.Name] = append(index.byTitle[f.Name], f)
		}
	}
	for name, namesakes := range index.byName {
		for i := 0; len(namesakes) > fewNamesakes && i < len(namesakes); i++ {
			scope, file, _ := hintsOf(namesakes[i])
			index.byHint[hint{name, file}] = append(index.byHint[hint{name, file}], namesakes[i])
			if scope != "" && scope != file {
				index.byHint[hint{name, scope}] = append(index.byHint[hint{name, scope}], namesakes[i])
			}
		}
	}
	return index
}

const fewNamesakes = 16

func indexSupport(support []*project.Function) map[string][]*project.Function {
	byName := map[string][]*project.Function{}
	for _, f := range support {
		if len(f.Tags) > 0 {
			_, own := splitName(f.Name)
			byName[own] = append(byName[own], f)
		}
	}
	return byName
}

// spellings lists what a case's function may be called, the likeliest first.
// Runners add parameters, subtests and sections to it: test_f[2], TestF/empty,
// Prefix/Suite.Name/0, TEST(group, name).
func spellings(name string) []string {
	names := []string{name}
	if inner, ok := strings.CutPrefix(strings.TrimPrefix(name, "IGNORE_"), "TEST("); ok {
		name = strings.ReplaceAll(strings.TrimSuffix(inner, ")"), ", ", ".")
	}
	// A title may hold a slash itself.
	for i := strings.LastIndexByte(name, '/'); i > 0 && len(names) < maxSections; i = strings.LastIndexByte(name[:i], '/') {
		names = append(names, name[:i])
	}
	if i := strings.IndexByte(name, '/'); i > 0 {
		names = append(names, name[:i])
	}
	if i := strings.IndexAny(name, "[(<"); i > 0 {
		name = strings.TrimSpace(name[:i])
		names = append(names, name)
	}
	for i, part := range strings.SplitN(name, "/", 8) {
		// After a slash, a bare word is a subtest's name, not a function's.
		if scope, own := splitName(part); i == 0 || scope != "" {
			names = append(names, own)
		}
	}
	return slices.Compact(names)
}

// maxSections bounds how many of a name's slashes are tried as its end.
const maxSections = 16

// find returns the functions that a case may be a run of.
//
// @implements TOR-RESULT-11
func (index testIndex) find(c *testCase, words []string) []*project.Function {
	var best []*project.Function
	for _, name := range spellings(c.Name) {
		// What is registered under a name is reported under it, whichever function is called so.
		best = likeliest(c, words, index.byLabel[name])
		named := slices.Concat(index.candidates(name, words), index.candidates(adaKey(name), words))
		if len(best) > 0 {
			named = slices.DeleteFunc(named, func(f *project.Function) bool { return len(f.Labels) > 0 })
		}
		best = likeliest(c, words, append(best, named...))
		if len(best) > 0 {
			break
		}
	}
	if len(best) > 0 {
		if scope, _, _ := hintsOf(best[0]); scope != "" {
			return best
		}
	}
	// Catch 1 gives a section its test's title for a class. The section may be named as another test is.
	if sectioned := index.byTitle[c.class]; sectioned != nil {
		return likeliest(c, words, sectioned)
	}
	if len(best) == 0 {
		best = index.inherited(c)
	}
	if len(best) == 0 {
		// Catch names an instance of a template "title - type".
		title, _, _ := strings.Cut(c.Name, " - ")
		return likeliest(c, words, index.byTitle[title])
	}
	return best
}

// inherited finds the tests of its name that the case's class has from its bases.
func (index testIndex) inherited(c *testCase) (found []*project.Function) {
	for _, name := range spellings(c.Name) {
		for _, f := range index.inheritable[name] {
			if slices.Contains(f.Heirs, c.innermostClass()) && !slices.Contains(found, f) {
				found = append(found, f)
			}
		}
	}
	return found
}

func (c *testCase) innermostClass() string { return c.class[strings.LastIndexAny(c.class, ".$:/")+1:] }

// suiteMethod finds the method that testify runs as the subtest in TestSuite/TestMethod.
func (index testIndex) suiteMethod(c *testCase, parent *project.Function) (methods []*project.Function) {
	parts := strings.SplitN(c.Name, "/", 3)
	if len(parts) < 2 || path.Ext(parent.File) != ".go" {
		return nil
	}
	for _, f := range index.byName[parts[1]] {
		if f.File == parent.File && strings.Contains(f.Name, ".") {
			methods = append(methods, f)
		}
	}
	if len(methods) > 1 && c.Outcome == project.Passed {
		return nil
	}
	return methods
}

// blame holds a case that did not pass against the requirements of some support code.
func (c *testCase) blame(support []*project.Function) {
	for _, f := range support {
		for _, tag := range f.Tags {
			c.Requirements = append(c.Requirements, tag.ID)
		}
	}
}

// link ties a case to its function and that function's requirements. Where
// namesakes cannot be told apart, a failure counts against them all and a pass
// for none.
//
// @implements TOR-RESULT-5
func (index testIndex) link(c *testCase) []project.Notice {
	words := c.words()
	best := index.find(c, words)
	if len(best) == 0 && c.Outcome != project.Passed {
		for _, name := range spellings(c.Name) {
			c.blame(likeliest(c, words, index.support[name]))
		}
	}
	if i := slices.IndexFunc(best, func(f *project.Function) bool { return f.File != best[0].File || !sameTags(f, best[0]) }); i >= 0 && c.Outcome == project.Passed {
		if !slices.ContainsFunc(best, func(f *project.Function) bool { return len(f.Tags) > 0 }) {
			return nil
		}
		n := notice(ambiguousResult, c.Position, fmt.Sprintf("the case %s could be %s (line %d) or %s (line %d), so its pass counts for neither",
			c.Name, best[0].Subject(), best[0].Line, best[i].Subject(), best[i].Line), "rename one, or name the suite after the test's file")
		n.Subject = c.Name
		return []project.Notice{n}
	}
	if len(best) == 1 {
		best = append(index.suiteMethod(c, best[0]), best[0])
	}
	c.Tests = best
	for _, f := range best {
		if c.failed() {
			c.blame(f.Helpers)
		}
		for _, tag := range f.Tags {
			c.Requirements = append(c.Requirements, tag.ID)
		}
	}
	return nil
}

func sameTags(a, b *project.Function) bool {
	return slices.EqualFunc(a.Tags, b.Tags, func(a, b project.Tag) bool { return a.ID == b.ID })
}

func (index testIndex) candidates(name string, words []string) []*project.Function {
	all := index.byName[name]
	if len(all) <= fewNamesakes {
		return all
	}
	var hinted []*project.Function
	for _, word := range words {
		for _, f := range index.byHint[hint{name, word}] {
			// One that both its scope and its file point to is taken once.
			if scope, file, _ := hintsOf(f); word == file || word == scope && !slices.Contains(words, file) {
				hinted = append(hinted, f)
			}
		}
	}
	if len(hinted) == 0 {
		return all
	}
	return hinted
}

// words are the parts of all that the runner says of a case, in lower case.
func (c *testCase) words() []string {
	name, _, _ := strings.Cut(c.Name, "[")
	words := strings.FieldsFunc(strings.ToLower(strings.Join([]string{name, c.class, c.suite, c.sourceFile}, " ")),
		func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(words)
	return slices.Compact(words)
}

// likeliest drops the functions that the case cannot be a run of, and keeps
// those that its hints fit best.
//
// @implements TOR-RESULT-5
func likeliest(c *testCase, words []string, candidates []*project.Function) (best []*project.Function) {
	named := func(word string) bool { _, found := slices.BinarySearch(words, word); return found }
	sourceFile, top := slashed(c.sourceFile), 0
	for _, f := range candidates {
		scope, file, folder := hintsOf(f)
		score := 0
		if path.Ext(sourceFile) == path.Ext(f.File) {
			if score = 8 * commonEnding(sourceFile, f.File); score == 0 {
				continue
			}
		}
		if scope != "" && (!named(scope) || !c.isOfScope(scope)) || c.isOfOtherModule(f.File) {
			continue
		}
		// Of a class and one nested in it, the runner names the right one last.
		if scope != "" && strings.EqualFold(c.innermostClass(), scope) {
			score += 4
		}
		for rank, word := range [...]string{folder, file, scope} {
			if named(word) {
				score += 1 << rank
			}
		}
		if score > top {
			best, top = nil, score
		}
		if score == top && (len(best) > fewNamesakes || !slices.Contains(best, f)) {
			best = append(best, f)
		}
	}
	return best
}

// isOfScope tells a class or a suite that the case names from one that only its file is named after.
func (c *testCase) isOfScope(scope string) bool {
	if c.sourceFile == "" || strings.EqualFold(c.class, scope) {
		return true
	}
	withoutFile := testCase{Result: project.Result{Name: c.Name}, class: c.class, suite: c.suite}
	return slices.Contains(withoutFile.words(), scope)
}

// isOfOtherModule reports whether pytest says that a case is in a module, and that is not the file's.
func (c *testCase) isOfOtherModule(file string) bool {
	if path.Ext(file) != ".py" || c.sourceFile != "" {
		return false
	}
	parts := strings.FieldsFunc(strings.ToLower(c.class), func(r rune) bool { return r == '.' || r == '/' })
	isModule := func(part string) bool { return strings.HasPrefix(part, "test_") || strings.HasSuffix(part, "_test") }
	return slices.ContainsFunc(parts, isModule) && !slices.Contains(parts, stem(file))
}

// commonEnding counts the last parts in which two paths agree.
func commonEnding(a, b string) (n int) {
	for ; a != "." && a != "/" && b != "." && path.Base(a) == path.Base(b); n++ {
		a, b = path.Dir(a), path.Dir(b)
	}
	return n
}
