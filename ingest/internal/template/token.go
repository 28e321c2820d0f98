package template

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/lazy"
)

type tokenKind uint8

const (
	word tokenKind = iota
	number
	quoted
	mark
	bullet
)

// A gap is what separates a token from the one before it.
type gap uint8

const (
	glued gap = iota
	space
	lineBreak
	blankLine
)

type token struct {
	kind   tokenKind
	text   string
	before gap
	// subtracts marks a hyphen between two operands, as in "alt-ref".
	subtracts bool
	// ofUnit marks a word or a sign of the physical unit after a number.
	ofUnit bool
	// line and column count from 0 within the requirement's text.
	line, column int
}

// words is a run of tokens.
type words []token

var (
	bulletPattern = lazy.Regexp(`^([-*+•–◦▪]|[0-9]{1,3}[.)]|[a-z]\))[\s\x{a0}]+`)
	numberPattern = lazy.Regexp(`^(0[xX][0-9a-fA-F]+|[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?)`)
	wordPattern   = lazy.Regexp(`^[_\pL\pN]([_\pL\pN\pM]|[.'’]\pL)*`)
	quotedPattern = lazy.Regexp(`^["“]([^"”]*)["”]`)
)

// A plainLine is a line without its markup.
type plainLine struct {
	text string
	// columns has the place in the original line of each byte of text.
	columns []int
	// verbatim is set if the line starts with code or an escape.
	verbatim bool
}

func withoutMarkup(line string, parts []part) plainLine {
	var text strings.Builder
	plain := plainLine{columns: make([]int, 0, len(line))}
	column, indenting := -1, true
	for i, r := range line {
		column++
		if parts[i] == markup {
			continue
		}
		if parts[i] == remark {
			r = ' '
		}
		text.WriteRune(r)
		for len(plain.columns) < text.Len() {
			plain.columns = append(plain.columns, column)
		}
		switch {
		case indenting && r == '\t':
			column += 3 // so that a tab nests a list as four spaces do
		case indenting && !unicode.IsSpace(r):
			indenting, plain.verbatim = false, parts[i] == verbatim
		}
	}
	plain.text = text.String()
	return plain
}

// scan splits Markdown into tokens. It leaves out white space, comments and the
// marks of emphasis and code, and nothing else. names are as for partsOf.
func scan(text string, names map[string]bool) words {
	parts := partsOf(text, names)
	var all words
	before, offset, numbered := blankLine, 0, false
	for n, line := range strings.Split(text, "\n") {
		plain := withoutMarkup(line, parts[offset:])
		offset += len(line) + 1
		if strings.TrimSpace(plain.text) == "" {
			before = blankLine
			continue
		}
		for i := 0; i < len(plain.text); {
			rest := plain.text[i:]
			if r, size := utf8.DecodeRuneInString(rest); unicode.IsSpace(r) {
				before = max(before, space)
				i += size
				continue
			}
			isDigit := '0' <= rest[0] && rest[0] <= '9'
			// In "1, 2 and\n3. It denotes" the 3 is a value.
			isValue := isDigit && !numbered && before == lineBreak && all.awaitsNumber()
			t, size := next(rest, before >= lineBreak && !plain.verbatim && !isValue)
			t.before, t.line, t.column = before, n, plain.columns[i]
			all = append(all, t)
			i += size
			before = glued
			if t.kind == bullet {
				before, numbered = space, numbered || isDigit
			}
		}
		before = lineBreak
	}
	return all
}

// awaitsNumber reports whether the words end in the midst of a row of numbers.
func (w words) awaitsNumber() bool {
	end := len(w)
	for end > 0 && w[end-1].is(",", "and") {
		end--
	}
	return end > 0 && end < len(w) && w[end-1].kind == number
}

// next reads one token.
func next(s string, mayBeBullet bool) (token, int) {
	if mayBeBullet {
		if m := bulletPattern.FindString(s); m != "" {
			return token{kind: bullet, text: "-"}, len(m)
		}
	}
	if m := numberPattern.FindString(s); m != "" {
		return token{kind: number, text: m}, len(m)
	}
	if m := wordPattern.FindString(s); m != "" {
		return token{kind: word, text: m}, len(m)
	}
	if m := quotedPattern.FindStringSubmatch(s); m != nil {
		return token{kind: quoted, text: m[1]}, len(m[0])
	}
	if strings.HasPrefix(s, "<<") || strings.HasPrefix(s, ">>") {
		return token{kind: mark, text: s[:2]}, 2
	}
	r, size := utf8.DecodeRuneInString(s)
	switch r {
	case '−':
		r = '-'
	case '×':
		r = '*'
	}
	return token{kind: mark, text: string(r)}, size
}

// is reports whether the token is one of the fixed words or marks.
func (t token) is(fixed ...string) bool {
	if t.kind != word && t.kind != mark {
		return false
	}
	return slices.ContainsFunc(fixed, func(f string) bool { return strings.EqualFold(f, t.text) })
}

// String gives the text on one line.
func (w words) String() string {
	var b strings.Builder
	for i, t := range w {
		if i > 0 && t.before != glued {
			b.WriteByte(' ')
		}
		if t.kind == quoted {
			b.WriteString(`"` + t.text + `"`)
		} else {
			b.WriteString(t.text)
		}
	}
	return b.String()
}

// cutPrefix removes a fixed phrase from the front.
func (w words) cutPrefix(phrase string) (words, bool) {
	rest := w
	for fixed := range strings.SplitSeq(phrase, " ") {
		if len(rest) == 0 || !rest[0].is(fixed) {
			return w, false
		}
		rest = rest[1:]
	}
	return rest, true
}

// skip removes the first of the phrases that stands at the front, if any does.
func (w words) skip(phrases ...string) words {
	for _, phrase := range phrases {
		if rest, ok := w.cutPrefix(phrase); ok {
			return rest
		}
	}
	return w
}

// cut splits around the first place where a fixed phrase stands.
func (w words) cut(phrase string) (before, after words, found bool) {
	for i := range w {
		if rest, ok := w[i:].cutPrefix(phrase); ok {
			return w[:i], rest, true
		}
	}
	return w, nil, false
}

// cutAfterName is cut for words that start with a name, which may be the phrase's own first word.
func (w words) cutAfterName(phrase string) (before, after words, found bool) {
	if len(w) == 0 {
		return w, nil, false
	}
	before, after, found = w[1:].cut(phrase)
	return w[:1+len(before)], after, found
}

// index finds the first of the fixed words, or gives -1.
func (w words) index(fixed ...string) int {
	return slices.IndexFunc(w, func(t token) bool { return t.is(fixed...) })
}

// outside gives the places of the tokens that stand in no bracket, and are none.
func (w words) outside() iter.Seq[int] {
	return func(yield func(int) bool) {
		depth := 0
		for i, t := range w {
			switch {
			case t.is("(", "["):
				depth++
			case t.is(")", "]"):
				depth--
			case depth <= 0 && !yield(i):
				return
			}
		}
	}
}

// indexOutside is index for the words that stand in no bracket.
func (w words) indexOutside(fixed ...string) int {
	for i := range w.outside() {
		if w[i].is(fixed...) {
			return i
		}
	}
	return -1
}

// lastOutside finds the last of the fixed words that stands in no bracket, or gives -1.
func (w words) lastOutside(fixed ...string) int {
	last := -1
	for i := range w.outside() {
		if w[i].is(fixed...) {
			last = i
		}
	}
	return last
}

// closing finds the bracket that closes the first token, or gives -1.
func (w words) closing() int {
	depth := 0
	for i, t := range w {
		if t.is("(", "[") {
			depth++
		} else if t.is(")", "]") {
			depth--
		}
		if depth == 0 && w[0].is("(") == t.is(")") && i > 0 {
			return i
		}
		if depth <= 0 {
			break
		}
	}
	return -1
}

// isOpen reports whether the words end inside round brackets.
func (w words) isOpen() bool {
	depth := 0
	for _, t := range w {
		if t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
	}
	return depth > 0
}

// trim removes the punctuation that may stand around a part of a sentence.
func (w words) trim() words {
	for len(w) > 0 && w[0].is(",", ":") {
		w = w[1:]
	}
	for len(w) > 0 && w[len(w)-1].is(",", ";", ".", "and") {
		w = w[:len(w)-1]
	}
	return w
}

// trimData is trim for a part of a data requirement, which may end in a name AND.
func (w words) trimData() words {
	for len(w) > 0 && w[0].is(",", ":") {
		w = w[1:]
	}
	for len(w) > 0 && (w[len(w)-1].is(",", ";", ".") || w[len(w)-1].kind == word && w[len(w)-1].text == "and") {
		w = w[:len(w)-1]
	}
	return w
}

// split cuts at each of the separators outside brackets, and drops empty parts.
func (w words) split(separators ...string) []words {
	var parts []words
	start, depth := 0, 0
	for i := 0; i <= len(w); i++ {
		switch {
		case i == len(w) || depth == 0 && (w[i].is(separators...) || w[i].kind == bullet):
			if i > start {
				parts = append(parts, w[start:i])
			}
			start = i + 1
		case w[i].is("[", "("):
			depth++
		case w[i].is("]", ")"):
			depth--
		}
	}
	return parts
}

// isName reports whether the tokens are written as one word.
func (w words) isName() bool {
	for i, t := range w {
		if i > 0 && t.before != glued || t.kind != word && t.kind != number && (i == 0 || !t.is("-")) {
			return false
		}
	}
	return len(w) > 0
}

// An entry is an item of a list, with the list nested in it.
type entry struct {
	text   words
	nested words
}

// entries splits a list into its outermost items. lead is what stands before
// the first bullet.
func (w words) entries() (lead words, list []entry) {
	isBullet := func(t token) bool { return t.kind == bullet }
	first := slices.IndexFunc(w, isBullet)
	if first < 0 {
		return w, nil
	}
	for rest := w[first:]; len(rest) > 0; {
		end := 1
		for end < len(rest) && (!isBullet(rest[end]) || rest[end].column > rest[0].column+1) {
			end++
		}
		item := entry{text: rest[1:end]}
		if inner := slices.IndexFunc(item.text, isBullet); inner >= 0 {
			item = entry{item.text[:inner], item.text[inner:]}
		}
		list, rest = append(list, item), rest[end:]
	}
	return w[:first], list
}

// secondSentence finds where a further sentence or paragraph starts, or gives -1.
func (w words) secondSentence() int {
	for i := 1; i < len(w); i++ {
		capital := unicode.IsUpper([]rune(w[i].text + " ")[0])
		if capital && w[i].before != glued && w[i-1].is(".") {
			return i
		}
	}
	return -1
}
