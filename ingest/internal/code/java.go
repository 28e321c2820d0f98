package code

// @relation(TOR-TAG-3, scope=file)

import (
	"cmp"
	"slices"
	"strings"
)

func javaQuoted(text string, at int, _ string) int {
	if strings.HasPrefix(text[at:], `"""`) {
		return escapedEnd(text, at, `"""`, true)
	}
	return escapedEnd(text, at, text[at:at+1], false)
}

// The annotations of JUnit, TestNG and jqwik.
var (
	javaTests    = wordSet("Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Property Example")
	javaFixtures = wordSet("Before After BeforeClass AfterClass BeforeEach AfterEach BeforeAll AfterAll " +
		"BeforeMethod AfterMethod BeforeSuite AfterSuite BeforeTest AfterTest")
)

// A javaScope is the type whose members are being read.
type javaScope struct {
	prefix string
	depth  int
	// byName says that its tests are the methods test…, as in JUnit 3, and allPublic that they are all the public
	// ones, as under TestNG's @Test for a class.
	byName, allPublic bool
}

// A javaHead is what stands before a member's body or semicolon.
type javaHead struct {
	first, end int
	// keyword is the token class, interface, enum or record, and name that of a method. Each may be -1.
	keyword, name          int
	assigned, public       bool
	test, fixture, inherit bool
	label                  string
	// sources are the methods that @MethodSource names. "" stands for that of the test's own name.
	sources []string
}

func outlineJava(o *outliner) { o.javaMembers(0, len(o.tokens), javaScope{}) }

func (o *outliner) javaMembers(first, end int, in javaScope) {
	for first < end {
		h := o.javaHead(first, end)
		last := min(o.skip(h.end), end-1)
		hasBody := o.kind(h.end) == '{'
		if h.name < 0 && o.kind(h.end-1) == word && strings.HasSuffix("."+in.prefix, "."+o.str(h.end-1)+".") {
			h.name = h.end - 1 // the compact constructor of a record
		}
		switch what := o.str(first); {
		case what == "package", what == "import", what == ";":
		case hasBody && h.keyword >= 0:
			o.javaType(h, last, in)
		case hasBody && h.name >= 0:
			name := o.str(h.name)
			f := o.add(function, in.prefix+name, first, h.name, last)
			unmarked := h.public && !h.fixture && o.str(h.name-1) == "void"
			f.test = h.test || unmarked && (in.allPublic || in.byName && strings.HasPrefix(name, "test"))
			for _, source := range h.sources {
				o.feeds = append(o.feeds, feed{test: f.start, source: in.prefix + cmp.Or(source, name)})
			}
			f.fixture, f.label, f.implicit = h.fixture, h.label, h.fixture || h.inherit
		default:
			o.add(declaration, "", first, first, last)
		}
		first = last + 1
	}
}

func (o *outliner) javaHead(first, end int) javaHead {
	h := javaHead{first: first, keyword: -1, name: -1}
	i := first
	for ; i < end-1 && o.kind(i) != ';' && (o.kind(i) != '{' || h.assigned); i = min(o.skip(i)+1, end-1) {
		switch text := o.str(i); {
		case h.assigned || h.keyword >= 0:
		case text == "@" && o.str(i+1) != "interface":
			i = o.javaAnnotation(&h, i)
		case text == "=", text == "default" && h.name >= 0:
			h.assigned = true
		case text == "public":
			h.public = true
		case text == "class", text == "interface", text == "enum",
			text == "record" && o.kind(i+1) == word && (o.kind(i+2) == '(' || o.kind(i+2) == '<'):
			h.keyword = i
		case h.name < 0 && o.kind(i) == word && o.kind(i+1) == '(':
			h.name = i
		}
	}
	h.end = i
	return h
}

// javaAnnotation returns the last token of the annotation's name, or the parenthesis after it.
func (o *outliner) javaAnnotation(h *javaHead, at int) int {
	i := at + 1
	for o.kind(i+1) == '.' {
		i += 2
	}
	name := o.str(i)
	// A project's own annotations, such as @SlowTest, are made of @Test.
	h.fixture = h.fixture || javaFixtures[name]
	h.test = h.test || javaTests[name] || strings.HasSuffix(name, "Test") && !javaFixtures[name] &&
		!hasNameWord(name, "for")
	h.inherit = h.inherit || name == "Override"
	if o.kind(i+1) != '(' {
		if name == "MethodSource" {
			h.sources = append(h.sources, "")
		}
		return i
	}
	for j := i + 2; name == "MethodSource" && j < o.skip(i+1); j++ {
		if o.kind(j) == literal {
			h.sources = append(h.sources, o.stringIn(tokenRange{j, j + 1}))
		}
	}
	if name == "DisplayName" {
		h.label = o.stringIn(tokenRange{i + 2, o.skip(i + 1)})
	}
	return i + 1
}

func (o *outliner) javaType(h javaHead, last int, outer javaScope) {
	o.add(class, "", h.first, h.keyword, last).opens = o.tokens[h.end].start
	if outer.depth >= maxNesting {
		o.lose(h.end)
		return
	}
	in := javaScope{prefix: outer.prefix + o.str(h.keyword+1) + ".", depth: outer.depth + 1}
	in.byName = o.hasWord(h.keyword, h.end, "extends") && strings.Contains(o.text, "junit.framework") ||
		strings.HasSuffix(o.str(h.end-1), "TestCase")
	in.allPublic = h.test && strings.Contains(o.text, "org.testng")
	if o.str(h.keyword) != "record" {
		o.inherit(o.str(h.keyword+1), h.keyword+2, h.end)
	}
	first := h.end + 1
	if o.str(h.keyword) == "enum" {
		first = o.javaConstants(first, last, in)
	}
	o.javaMembers(first, last, in)
}

// A feed is a method that lists the cases of the test which starts at an offset.
type feed struct {
	test   int32
	source string
}

// tagFedTests moves the tags of such methods to their tests, since what they list is run as those.
func (o *outliner) tagFedTests() {
	var fed []*item
	for _, f := range o.feeds {
		test := slices.IndexFunc(o.items, func(it item) bool { return it.start == f.test && it.test })
		source := slices.IndexFunc(o.items, func(it item) bool { return it.name == f.source && !it.test })
		if test >= 0 && source >= 0 {
			o.items[test].tags = append(o.items[test].tags, o.items[source].tags...)
			fed = append(fed, &o.items[source])
		}
	}
	for _, source := range fed {
		source.tags = nil
	}
}

// javaConstants reads the constants of an enum, and returns the token after them.
func (o *outliner) javaConstants(first, end int, in javaScope) int {
	i, name := first, ""
	for ; i <= end; i = o.skip(i) + 1 {
		switch kind := o.kind(i); {
		case kind == word:
			name = o.str(i)
		case kind == '{':
			o.add(class, "", first, first, o.skip(i)).opens = o.tokens[i].start
			o.javaMembers(i+1, o.skip(i), javaScope{prefix: in.prefix + name + ".", depth: in.depth + 1})
			first = o.skip(i) + 1
		case kind == ',' || kind == ';' || i == end:
			if first < i {
				o.add(declaration, "", first, first, i-1)
			}
			if kind != ',' {
				return i + 1
			}
			first = i + 1
		}
	}
	return i
}
