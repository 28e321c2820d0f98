package notation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	endOfLine
	word
	numeral
	quoted
	// unclosed is a quotation that runs into the end of its line.
	unclosed
	// symbol is punctuation, or any character that the notation has no use for.
	symbol
)

type token struct {
	kind tokenKind
	// text is without the quotation marks.
	text string
	at   diag.Position
	// start and end are offsets in the file, and place is one in the text of onOneLine.
	start, end, place int
}

func (t token) String() string {
	switch t.kind {
	case endOfFile:
		return "the end of the file"
	case endOfLine:
		return "the end of the line"
	case unclosed:
		return "a quotation mark that is not closed"
	}
	return `"` + t.text + `"`
}

// is reports whether the token is a fixed word, in any letter case, or a symbol.
func (t token) is(text string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, text)
}

// wordPattern takes fields and constant elements for parts of a name: LOG[1].LEFT.
var wordPattern = lazy.Regexp(`^[\pL\pM0-9_.]+(\[[0-9]+\](\.[\pL\pM0-9_.]+)?)*`)

// lex cuts a file into tokens. It cannot fail: the parser knows better what to
// say of a stray character.
func lex(path, text string) []token {
	var tokens []token
	at := diag.Position{File: path, Line: 1, Column: 1}
	for start := 0; start < len(text); {
		rest := text[start:]
		r, size := utf8.DecodeRuneInString(rest)
		kind, skip := symbol, false
		switch {
		case r == '\n':
			kind = endOfLine
		case unicode.IsSpace(r):
			skip = true
		case r == '#':
			size, skip = span(rest, func(r rune) bool { return r != '\n' }), true
		case r == '"':
			kind, size = unclosed, 1+span(rest[1:], func(r rune) bool { return r != '"' && r != '\n' })
			if strings.HasPrefix(rest[size:], `"`) {
				kind, size = quoted, size+1
			}
		case isDigit(r) || r == '.' && len(rest) > 1 && isDigit(rune(rest[1])):
			kind, size = numeral, numeralLength(rest)
		case unicode.IsLetter(r) || r == '_':
			kind, size = word, len(wordPattern.FindString(rest))
		case len(rest) > 1 && (rest[:2] == "->" || rest[1] == '=' && strings.ContainsRune("=!<>", r)):
			size = 2
		}
		if !skip {
			t := token{kind: kind, text: rest[:size], at: at, start: start, end: start + size}
			if kind == quoted {
				t.text = rest[1 : size-1]
			}
			tokens = append(tokens, t)
		}
		start += size
		at.Column += utf8.RuneCountInString(rest[:size])
		if r == '\n' {
			at.Line, at.Column = at.Line+1, 1
		}
	}
	return append(tokens, token{kind: endOfFile, at: at, start: len(text), end: len(text)})
}

// onOneLine joins the tokens, with a space wherever the text has anything between two.
// It gives each its place.
func onOneLine(text string, tokens []token) string {
	var line strings.Builder
	end := 0
	for i, t := range tokens {
		if t.kind == endOfLine || t.kind == endOfFile {
			continue
		}
		if t.start > end {
			line.WriteByte(' ')
		}
		tokens[i].place = line.Len()
		line.WriteString(text[t.start:t.end])
		end = t.end
	}
	return line.String()
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// span returns the length of the prefix whose characters all belong.
func span(s string, belongs func(rune) bool) int {
	if i := strings.IndexFunc(s, func(r rune) bool { return !belongs(r) }); i >= 0 {
		return i
	}
	return len(s)
}

func numeralLength(s string) int {
	n := span(s, func(r rune) bool { return isDigit(r) || r == '.' || r == '_' })
	if n < len(s) && (s[n] == 'e' || s[n] == 'E') {
		digits := n + 1
		if digits < len(s) && (s[digits] == '+' || s[digits] == '-') {
			digits++
		}
		if more := span(s[digits:], isDigit); more > 0 {
			return digits + more
		}
	}
	return n
}
