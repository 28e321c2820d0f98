package code

// @relation(TOR-TAG-2, scope=file)

import (
	"cmp"
	"slices"
	"strings"
)

func pythonQuoted(text string, at int, _ string) int {
	if rest := text[at:]; strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		return escapedEnd(text, at, rest[:3], true)
	}
	return escapedEnd(text, at, text[at:at+1], false)
}

// A suite is the block of a def or a class that is still open.
type suite struct {
	item   int
	indent int32
	scope  string
	// mayHoldTests says that a class is named as one of tests, or has a base that may be.
	mayHoldTests bool
}

// outlinePython counts a nested def as part of the function around it.
func outlinePython(o *outliner) {
	var open []suite
	decorated, expectsDoc := -1, true
	for first, last := 0, 0; first < len(o.tokens); first = last + 1 {
		last = o.logicalLineEnd(first)
		indent := o.column(o.tokens[first].start)
		for len(open) > 0 && indent <= open[len(open)-1].indent {
			o.closeSuite(open[len(open)-1], first-1)
			open = open[:len(open)-1]
		}
		scope, inFunction := "", false
		if n := len(open) - 1; n >= 0 {
			scope, inFunction = open[n].scope, o.items[open[n].item].kind == function
		}
		keyword := first
		if o.str(keyword) == "async" {
			keyword++
		}
		what := o.str(keyword)
		isDoc := expectsDoc && o.kind(last) == literal && (last == first || last == first+1 && o.tokens[first].end == o.tokens[last].start)
		expectsDoc = what == "def" || what == "class"
		switch {
		case isDoc:
			t := o.tokens[last]
			o.comments = append(o.comments, comment{start: t.start, end: t.end, line: t.line})
		case inFunction, what == "import", what == "from":
		case what == "@":
			if decorated < 0 {
				decorated = first
			}
		case expectsDoc && len(open) < maxNesting:
			if decorated < 0 {
				decorated = first
			}
			name, kind := o.str(keyword+1), function
			if what == "class" {
				kind = class
			}
			it := o.add(kind, scope+name, decorated, keyword, last)
			isFixture := o.hasWord(decorated, keyword, "fixture")
			collected := len(open) == 0 || open[len(open)-1].mayHoldTests
			it.test = strings.HasPrefix(name, "test") && collected && !isFixture && !o.hasWord(decorated, keyword, "property")
			it.fixture = isFixture
			if kind == class && o.kind(keyword+2) == '(' {
				o.inherit(name, keyword+3, o.skip(keyword+2))
			}
			mayHoldTests := o.kind(keyword+2) == '(' || namedAsTest(name) || hasNameWord(name, "mixin", "base")
			open, decorated = append(open, suite{len(o.items) - 1, indent, scope + name + ".", mayHoldTests}), -1
		default:
			o.add(declaration, "", first, first, last)
		}
	}
	for _, s := range open {
		o.closeSuite(s, len(o.tokens)-1)
	}
	slices.SortFunc(o.comments, func(a, b comment) int { return cmp.Compare(a.start, b.start) })
}

func (o *outliner) endLine(i int) int32 {
	return o.tokens[i].line + int32(strings.Count(o.str(i), "\n"))
}

func (o *outliner) logicalLineEnd(i int) int {
	for i = o.skip(i); i+1 < len(o.tokens) && (o.kind(i) == '\\' || o.tokens[i+1].line == o.endLine(i)); {
		i = o.skip(i + 1)
	}
	return i
}

func (o *outliner) column(offset int32) int32 {
	return offset - int32(strings.LastIndexByte(o.text[:offset], '\n')) - 1
}

// closeSuite ends a block at a token, or at the indented comments after it.
func (o *outliner) closeSuite(s suite, last int) {
	it := &o.items[s.item]
	it.end, it.endLine = o.tokens[last].end, o.endLine(last)
	limit := int32(len(o.text))
	if last+1 < len(o.tokens) {
		limit = o.tokens[last+1].start
	}
	for at := int32(lineEnd(o.text, int(it.end))); at < limit; {
		end := int32(lineEnd(o.text, int(at)+1))
		if content := strings.TrimLeft(o.text[at+1:end], " \t"); content != "" {
			if end > limit || end-at-1-int32(len(content)) <= s.indent {
				break
			}
			it.end = end
		}
		at = end
	}
}
