package code

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
)

// A candidate is a function of a file of tests: a test, or code that supports them.
type candidate struct {
	*project.Function
	file *file
	// own is its name without class or suite, and key that name as calls has it.
	own string
	key nameKey
	// shared are its tags that are about a whole file, class or range, and sharedIDs how many IDs only they give it.
	shared    []tag
	sharedIDs int
	calls     []call

	// declared says that a framework marks or registers it as a test, and fixture as a set-up or a tear-down.
	declared, fixture bool
	// registers says that it hands tests to a framework.
	registers bool
	// bare says that it takes nothing and returns no pointer, as a test does that is found by its name.
	bare, asserts bool
	// returns says that it has a result, which a test seldom has.
	returns bool

	isTest  bool
	callees []*candidate
	callers []*candidate
}

// A nameKey stands for a name, so that no file's text need be kept.
type nameKey uint64

var nameSeed = maphash.MakeSeed()

func keyOf(lang *language, name string) nameKey {
	return nameKey(maphash.String(nameSeed, foldedFor(lang, name)))
}

type call struct {
	name nameKey
	// ofObject says that it is of a method of some object, whose class is not known.
	ofObject bool
	// byAddress says that the name is only passed on, as that of a hook or a task may be.
	byAddress bool
}

// tagged reports whether a tag is about this very function.
func (c *candidate) tagged() bool { return len(c.Tags) > c.sharedIDs }

func (s *scanner) newCandidate(it *item, f *project.Function) *candidate {
	if len(s.spare) == 0 {
		s.spare = make([]candidate, 256)
	}
	c := &s.spare[0]
	s.spare = s.spare[1:]
	*c = candidate{Function: f, file: s.file, own: f.Name, declared: it.test, fixture: it.fixture}
	isScoped := strings.IndexByte(f.Name, '.') >= 0 || strings.IndexByte(f.Name, ':') >= 0
	if isScoped && !strings.Contains(f.Name, "(") {
		c.own = ownName(f.Name)
	}
	c.key = keyOf(s.language, c.own)
	c.fixture = c.fixture || !it.test && namedAsFixture(c.own)
	s.usesMacros = s.usesMacros || it.test
	c.registers = holdsRegistration(s.registered, it)
	f.Titled = it.titled
	if it.label != "" {
		f.Labels = []string{strings.Clone(it.label)}
	}
	for _, t := range it.tags {
		if t.scope == shared {
			c.shared = append(c.shared, t)
		}
	}
	for i := 0; i < len(f.Tags) && c.shared != nil; i++ {
		isOwn := func(t tag) bool { return t.id == f.Tags[i].ID && t.scope != shared }
		if !slices.ContainsFunc(it.tags, isOwn) {
			c.sharedIDs++
		}
	}
	s.readBody(it, c)
	return c
}

// readBody notes the shape of a function and what it calls.
func (s *scanner) readBody(it *item, c *candidate) {
	first, last := s.tokenRange(it)
	named := first
	for named < last && (s.str(named) != c.own || s.tokens[named].line < it.line) {
		named++
	}
	if named == last { // a macro is its head
		named, c.bare = first, true
	} else {
		c.bare = s.isBare(first, named)
		c.returns = s.language == cFamily && named > first && !s.hasWord(first, named, "void")
	}
	mayNeedAssertion := !it.test && !s.language.marksTests && c.bare && !startsAsTest(c.own)
	calls := s.bodyCalls[:0]
	for i := named + 1; i < last; i++ {
		if s.kind(i) != word {
			continue
		}
		isCall := s.kind(i+1) == '(' || s.language == ada && s.kind(i+1) == ';' && !s.is(i-1, "end")
		if !isCall { // a name that is passed on matters only if it may be taken for a test's
			if !c.registers && strings.IndexByte(",);", s.kind(i+1)) >= 0 && strings.Contains(s.str(i), "est") {
				calls = append(calls, call{name: keyOf(s.language, s.str(i)), byAddress: true})
			}
			continue
		}
		object := s.str(i - 2)
		isMember := s.kind(i-1) == '.' && s.language != ada || s.kind(i-1) == '>' && s.kind(i-2) == '-'
		ofObject := isMember && object != "self" && object != "this" && object != "cls" && s.str(i-3) != "this"
		calls = append(calls, call{name: keyOf(s.language, s.str(i)), ofObject: ofObject})
		c.asserts = c.asserts || mayNeedAssertion && isAssertion(s.str(i))
	}
	c.calls, s.bodyCalls = slices.Clone(calls), calls
}

func (s *scanner) isBare(first, named int) bool {
	if s.language == ada { // AUnit hands each test its case
		return s.is(named-1, "procedure")
	}
	for i := first; i < named && s.language == cFamily; i++ {
		if s.kind(i) == '*' {
			return false
		}
	}
	only := s.str(named + 2)
	return s.kind(named+1) != '(' || only == ")" || (only == "void" || only == "self") && s.kind(named+3) == ')'
}
