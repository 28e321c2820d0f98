package code

// @relation(TOR-TAG-2, scope=file)

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func goQuoted(text string, at int, _ string) int {
	if text[at] == '`' {
		return after(text, at+1, "`")
	}
	return escapedEnd(text, at, text[at:at+1], false)
}

func outlineGo(o *outliner) {
	for first := 0; first < len(o.tokens); {
		// A declaration ends with the line on which its brackets are closed.
		last, body := first, -1
		for {
			if o.kind(last) == '{' && o.str(last-1) != "struct" && o.str(last-1) != "interface" {
				body = last
			}
			last = o.skip(last)
			if last+1 == len(o.tokens) || o.kind(last) == ';' || o.tokens[last+1].line > o.tokens[last].line && strings.IndexByte(`w")]}`, o.kind(last)) >= 0 {
				break
			}
			last++
		}
		switch o.str(first) {
		case "package", "import":
		case "func":
			o.goFunction(first, last, body >= 0)
		default:
			o.add(declaration, "", first, first, last)
		}
		first = last + 1
	}
}

func (o *outliner) goFunction(first, last int, hasBody bool) {
	named, receiver := first+1, ""
	if o.kind(named) == '(' {
		for i := named + 1; i < o.skip(named); i = o.skip(i) + 1 {
			if o.kind(i) == word {
				receiver = o.str(i) + "."
			}
		}
		named = o.skip(named) + 1
	}
	name, kind := o.str(named), function
	if !hasBody {
		kind = prototype
	}
	o.add(kind, receiver+name, first, named, last).test = name != "TestMain" &&
		(hasGoPrefix(name, "Test") || hasGoPrefix(name, "Fuzz"))
}

// hasGoPrefix is the rule of "go test", for which Testify is no test.
func hasGoPrefix(name, prefix string) bool {
	rest, has := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return has && !unicode.IsLower(next)
}
