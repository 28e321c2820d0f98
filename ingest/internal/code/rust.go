package code

// @relation(TOR-TAG-2, scope=file)

import (
	"strings"
	"unicode/utf8"
)

func rustQuoted(text string, at int, prefix string) int {
	switch text[at] {
	case '"':
		bare := strings.TrimRight(text[:at], "#")
		if hashes := text[len(bare):at]; hashes != "" && strings.HasSuffix(bare, "r") || prefix == "r" || prefix == "br" || prefix == "cr" {
			return after(text, at+1, `"`+hashes)
		}
		return escapedEnd(text, at, `"`, true)
	case '\'':
		// Otherwise it starts a lifetime or a label.
		if r, size := utf8.DecodeRuneInString(text[at+1:]); r == '\\' || strings.HasPrefix(text[at+1+size:], "'") {
			return escapedEnd(text, at, "'", false)
		}
	}
	return 0
}

func outlineRust(o *outliner) { o.rustItems(0, len(o.tokens), "", false, 0) }

func (o *outliner) rustItems(first, end int, scope string, inTests bool, depth int) {
	for first < end {
		keyword, last, test, testOnly := -1, first, false, inTests
		for ; last < end-1 && o.kind(last) != ';' && o.kind(last) != '{'; last = min(o.skip(last)+1, end-1) {
			if o.kind(last) == '[' && o.kind(last-1) == '#' {
				marksTest, onlyForTests := o.rustAttribute(last)
				test, testOnly = test || marksTest, testOnly || marksTest || onlyForTests
			} else if keyword < 0 {
				switch o.str(last) {
				case "fn", "impl", "trait", "mod", "use", "crate", "struct", "enum", "type", "static", "=":
					keyword = last
				}
			}
		}
		open := last
		last = min(o.skip(last), end-1)
		enter := func(scope string) {
			if depth < maxNesting {
				o.rustItems(open+1, last, scope, testOnly, depth+1)
			} else {
				o.lose(open)
			}
		}
		switch what := o.str(keyword); {
		case what == "use", what == "crate", first == last:
		case what == "fn" && o.kind(keyword+1) == word:
			kind := function
			if o.kind(open) != '{' {
				kind = prototype
			}
			f := o.add(kind, scope+o.str(keyword+1), first, keyword+1, last)
			f.test, f.testOnly = test, testOnly
		case what == "mod" && o.kind(open) == '{':
			enter(scope + o.str(keyword+1) + "::")
		case (what == "impl" || what == "trait") && o.kind(open) == '{':
			o.add(class, "", first, keyword, last)
			enter(scope + o.rustSelf(keyword, open) + "::")
		default:
			o.add(declaration, "", first, first, last)
		}
		first = last + 1
	}
}

// rustAttribute reads #[test], #[tokio::test], #[rstest] and #[cfg(test)].
func (o *outliner) rustAttribute(open int) (marksTest, onlyForTests bool) {
	name := open + 1
	for o.kind(name+1) == ':' {
		name += 3
	}
	switch o.str(name) {
	case "test", "rstest", "test_case":
		return true, true
	case "cfg":
		return false, o.str(name+2) == "test" || o.str(name+2) == "all" && o.str(name+4) == "test"
	}
	return false, false
}

// rustSelf returns the type of `impl<T> Trait for path::Type<T> where …`, or a
// trait's name.
func (o *outliner) rustSelf(keyword, open int) (name string) {
	if o.str(keyword) == "trait" {
		return o.str(keyword + 1)
	}
	for i := keyword + 1; i < open && o.str(i) != "where"; i = o.skip(i) + 1 {
		if o.kind(i) == '<' {
			i = o.skipAngles(i)
		} else if o.kind(i) == word {
			name = o.str(i)
		}
	}
	return name
}
