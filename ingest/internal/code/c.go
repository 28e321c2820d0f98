package code

// @relation(TOR-TAG-1, scope=file)

import (
	"cmp"
	"slices"
	"strings"
)

func cQuoted(text string, at int, prefix string) int {
	switch {
	case text[at] == '`', text[at] == '\'' && prefix != "" && prefix != "L" && prefix != "u" && prefix != "U" && prefix != "u8" && prefix != "case" && prefix != "return":
		return 0 // 1'000
	case text[at] == '"' && (prefix == "R" || prefix == "LR" || prefix == "uR" || prefix == "UR" || prefix == "u8R"):
		if n := strings.IndexByte(text[at:min(at+18, len(text))], '('); n > 0 {
			return after(text, at+n, ")"+text[at+1:at+n]+`"`)
		}
	}
	return escapedEnd(text, at, text[at:at+1], false)
}

// notCalled are the words before a parenthesis that name no function.
func notCalled(name string) bool {
	switch name {
	case "__attribute__", "__attribute", "__declspec", "__asm__", "__asm", "asm", "alignas", "_Alignas", "decltype", "typeof", "__typeof__",
		"noexcept", "throw", "requires", "explicit", "_Pragma", "__pragma", "_Atomic", "sizeof", "static_assert", "_Static_assert",
		"if", "for", "while", "switch", "catch", "return",
		"void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "const", "bool":
		return true
	}
	return false
}

func isMacroName(name string) bool {
	return strings.HasPrefix(name, "__") || !strings.ContainsFunc(name, func(r rune) bool { return 'a' <= r && r <= 'z' })
}

func outlineC(o *outliner) {
	o.cDeclarations(0, len(o.tokens), "", 0)
	if len(o.spares) > 0 {
		o.readSpareBranches()
	}
}

// A cHead is what has been seen of a declaration, before its body or semicolon.
type cHead struct {
	first int
	// name and params are the tokens of the likeliest name and its parenthesis.
	name, params int
	record       int // class, struct, union or enum
	assigned     bool
	macro        bool // the name is a macro with arguments of its own
	initialisers bool // after a constructor's colon
}

func newHead(first int) cHead { return cHead{first: first, name: -1, record: -1} }

// cDeclarations reads the declarations among the tokens from i up to end.
func (o *outliner) cDeclarations(i, end int, scope string, depth int) {
	for h := newHead(i); i < end; i++ {
		switch o.kind(i) {
		case word:
			i = o.cWord(&h, i)
		case '=':
			h.assigned = true
		case ':':
			if o.kind(i+1) == ':' {
				i++
			} else if label := o.str(i - 1); label == "public" || label == "private" || label == "protected" || label == "slots" {
				h = newHead(i + 1)
			} else if h.name >= 0 && h.name > h.record {
				h.initialisers = o.cClassName(h.record, i) < 0
			}
		case '(':
			o.cParenthesis(&h, i)
			i = o.skip(i)
		case '[':
			i = o.skip(i)
		case '}':
			h = newHead(i + 1)
		case ';':
			if body := o.oldStyleBody(h, i, end); body > 0 {
				i = body - 1
				h.record = -1
				continue
			}
			if h.name >= 0 && !h.assigned && o.str(h.first) != "typedef" {
				name, _ := o.cName(h)
				o.add(prototype, scope+name, h.first, h.name, i)
			} else if h.first < i && o.str(h.first) != "using" {
				o.add(declaration, "", h.first, h.first, i)
			}
			h = newHead(i + 1)
		case '{':
			var done bool
			if i, done = o.cBlock(h, i, scope, depth); done {
				h = newHead(i + 1)
			} else if !h.initialisers {
				h.name, h.record = -1, -1
			}
		}
	}
}

func (o *outliner) cWord(h *cHead, i int) int {
	switch o.str(i) {
	case "template":
		if o.kind(i+1) == '<' {
			return o.skipAngles(i + 1)
		}
	case "class", "struct", "union", "enum":
		if h.record < 0 {
			h.record = i
		}
	case "requires":
		// The braces of a constraint are no body.
		isOperand := o.str(i-1) == "requires" || o.kind(i-1) == '&' || o.kind(i-1) == '|'
		open := i + 1
		if o.kind(open) == '(' {
			open = o.skip(open) + 1
		}
		if isOperand && o.kind(open) == '{' {
			return o.skip(open)
		}
	case "END_TEST":
		*h = newHead(i + 1)
	case "operator":
		for j := i + 2; j < min(i+16, len(o.tokens)) && !h.assigned; j++ {
			if o.kind(j) == '(' {
				h.name, h.params = i, j
				return o.skip(j)
			}
		}
	default:
		if o.kind(i+1) == '<' && !h.assigned {
			end := o.skipAngles(i + 1)
			if o.kind(end+1) == '(' && end > i+1 && !h.initialisers && h.name < 0 {
				h.name, h.params = i, end+1
			}
			return end
		}
	}
	return i
}

// cParenthesis decides whether a parenthesis holds the function's parameters.
// Macros stand both before the name and after the parameters.
func (o *outliner) cParenthesis(h *cHead, i int) {
	if h.assigned || h.initialisers {
		return
	}
	if i > h.first && o.isMacroHead(i) {
		h.name, h.params, h.macro = i-1, o.skip(i)+1, true
		return
	}
	name, params := i-1, i
	if closer := o.skip(i); o.kind(closer+1) == '(' || o.kind(closer+1) == '[' {
		// int (name)(void), or void (*name(int))(int)
		for name = i + 1; name < i+16 && (o.kind(name) == '*' || o.kind(name) == '(' || o.str(name) == "const"); name++ {
		}
		if params = name + 1; params == closer && name == i+1 && o.kind(closer+1) == '(' {
			params++
		}
		if o.kind(params) != '(' {
			return
		}
	}
	if o.kind(name) != word || name < h.first || notCalled(o.str(name)) {
		return
	}
	if _, isTest := testMacros[bareMacro(o.str(name))]; h.name >= 0 && !isTest {
		if earlier := o.str(h.name); (!isMacroName(earlier) || earlier == "operator") && isMacroName(o.str(name)) && o.onlyQualifiers(o.skip(h.params)+1, name) {
			return
		}
	}
	h.name, h.params, h.macro = name, params, false
}

func (o *outliner) onlyQualifiers(from, to int) bool {
	for i := from; i < to; i = o.skip(i) + 1 {
		if s := o.str(i); i > from+16 || o.kind(i) == word && !isMacroName(s) && s != "const" && s != "override" && s != "final" && s != "noexcept" {
			return false
		}
	}
	return true
}

// oldStyleBody returns the brace of `f(a, b) int a; int b; {`, seen from its
// first semicolon, or 0.
func (o *outliner) oldStyleBody(h cHead, semicolon, end int) int {
	if h.name < 0 || h.assigned || o.kind(o.skip(h.params)+1) != word || o.kind(h.params+1) != word {
		return 0
	}
	for i := h.params + 1; i < o.skip(h.params); i += 2 {
		if o.kind(i) != word || o.kind(i+1) != ',' && o.kind(i+1) != ')' {
			return 0
		}
	}
	for i := semicolon + 1; i < min(end, semicolon+200); i++ {
		if o.kind(i) == '{' {
			if o.kind(i-1) == ';' {
				return i
			}
			break
		}
	}
	return 0
}

// cClassName returns the name in `class MACRO(x) Name final`, which ends at
// the given token or at a colon. It is -1 where the words make a return type,
// and the keyword itself for a class without a name.
func (o *outliner) cClassName(record, end int) int {
	name := record
	for i := record + 1; record >= 0 && i < end; i = o.skip(i) + 1 {
		switch o.kind(i) {
		case word:
			if o.kind(i+1) != '(' && o.str(i) != "final" {
				name = i
			}
		case '<':
			i = o.skipAngles(i)
		case ':':
			if o.kind(i+1) != ':' {
				return name
			}
			i++
		case '(':
			if !isMacroName(o.str(i-1)) && o.str(i-1) != "alignas" || name != record {
				return -1
			}
		case '*', '&':
			return -1
		}
	}
	return name
}

// cBlock takes a brace at the level of declarations. It returns the last token
// used, and whether the declaration ends there.
func (o *outliner) cBlock(h cHead, i int, scope string, depth int) (last int, done bool) {
	last = o.skip(i)
	enter := func(scope string) {
		if depth < maxNesting {
			o.cDeclarations(i+1, last, scope, depth+1)
		} else {
			o.lose(i)
		}
	}
	if o.kind(i-1) == literal && o.str(i-2) == "extern" || o.opensNamespace(h.first, i) || o.opensSuite(h) {
		enter(scope)
		return last, true
	}
	if h.assigned || h.initialisers && (o.kind(i-1) == word || o.kind(i-1) == '>') {
		return last, false
	}
	if name := o.cClassName(h.record, i); name >= 0 {
		if o.str(h.record) != "enum" {
			o.add(class, "", h.first, name, last)
			if name != h.record {
				scope += o.str(name) + "::"
			}
			enter(scope)
		}
		return last, false
	}
	if h.name < 0 {
		if o.isBody(h, i, last) {
			o.notePassedOver(o.tokens[h.first].line)
		}
		o.add(declaration, "", h.first, h.first, last)
		return last, true
	}
	for o.str(last+1) == "catch" && o.kind(o.skip(last+2)+1) == '{' {
		last = o.skip(o.skip(last+2) + 1)
	}
	name, test := o.cName(h)
	if test {
		scope = "" // a runner does not say in which class a macro stood
	}
	f := o.add(function, scope+name, h.first, h.name, last)
	f.test, f.titled = test, test && testMacros[bareMacro(o.str(h.name))].titled
	return last, true
}

// opensSuite recognises doctest's TEST_SUITE("name") { … }.
func (o *outliner) opensSuite(h cHead) bool {
	return h.name >= 0 && bareMacro(o.str(h.name)) == "TEST_SUITE" && o.kind(h.params+1) == literal
}

func (o *outliner) opensNamespace(first, brace int) bool {
	for i := brace - 1; i >= max(first, brace-32); i-- {
		if o.str(i) == "namespace" {
			return o.kind(i+1) == word || i+1 == brace
		}
	}
	return false
}

func (o *outliner) cName(h cHead) (name string, test bool) {
	name = o.str(h.name)
	if h.macro {
		return o.macroHead(h), false
	}
	if test := o.testName(h); test != "" {
		return test, true
	}
	if name == "operator" {
		return o.cQualifiers(h) + strings.Join(strings.Fields(o.text[o.tokens[h.name].start:o.tokens[h.params].start]), " "), false
	}
	if h.name == h.first && isMacroName(name) && o.kind(h.params+1) == word && o.kind(h.params+2) != word && o.kind(h.params+2) != '*' {
		// ISR(timer) and ISR(uart) are two functions.
		return name + "(" + strings.Join(o.arguments(h.params), ", ") + ")", false
	}
	if h.name == h.first && isMacroName(name) && o.kind(h.params+1) == literal {
		return o.macroHead(h), false
	}
	return o.cQualifiers(h) + name, false
}

// testName returns the name of a test that a framework's macro defines, or "".
func (o *outliner) testName(h cHead) string {
	macro := bareMacro(o.str(h.name))
	parts := testMacros[macro].parts
	// A function may be called Test too, but has a type before its name.
	if parts == nil || !isMacroName(macro) && h.name > h.first && o.kind(h.name-1) != ')' {
		return ""
	}
	var words []string
	for n, a := range o.argumentRanges(h.params) {
		if slices.Contains(parts, n) {
			words = append(words, cmp.Or(o.stringIn(a), o.str(a.first)))
		}
	}
	name := cmp.Or(strings.Join(words, "."), macro+"()")
	if strings.HasPrefix(macro, "SCENARIO") {
		return "Scenario: " + name
	}
	return name
}

// cQualifiers returns the `Outer::Inner::~` before a name.
func (o *outliner) cQualifiers(h cHead) (prefix string) {
	i := h.name
	if o.kind(i-1) == '~' {
		prefix = "~"
		i--
	}
	for n := 0; n < maxNesting && i-3 >= h.first && o.kind(i-1) == ':' && o.kind(i-2) == ':'; n++ {
		i -= 3
		for depth := 0; i > h.first && (depth > 0 || o.kind(i) == '>'); i-- {
			if o.kind(i) == '>' {
				depth++
			} else if o.kind(i) == '<' {
				depth--
			}
		}
		if o.kind(i) != word || notCalled(o.str(i)) {
			break
		}
		prefix = o.str(i) + "::" + prefix
	}
	return prefix
}

// arguments returns the first token of each argument, a string without its quotes.
func (o *outliner) arguments(open int) (words []string) {
	for i := open + 1; i < o.skip(open); i = o.skip(i) + 1 {
		if i == open+1 || o.kind(i-1) == ',' {
			words = append(words, strings.Trim(o.str(i), `"`))
		}
	}
	return words
}
