package fretish

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// Limits, far above what a reviewable sentence holds.
const (
	maxTokens  = 4000
	maxNesting = 1000
	// maxNodes bounds a formula with its definitions put in.
	maxNodes      = 20_000
	maxConditions = 200
	maxTicks      = 1_000_000_000
)

type kind uint8

const (
	end kind = iota
	word
	// quoted is a name in quotation marks, which is never a keyword.
	quoted
	number
	sign
)

type token struct {
	kind kind
	text string
	at   diag.Position
	// from and to are its place in the text on one line.
	from, to int
	// unit is set for a word after a number that can be its physical unit.
	unit *expr.Unit
}

// is reports whether the token is one of some keywords, in any letter case, or signs.
func (t token) is(texts ...string) bool {
	for _, text := range texts {
		if (t.kind == word || t.kind == sign) && strings.EqualFold(t.text, text) {
			return true
		}
	}
	return false
}

var lexemes = []struct {
	kind    kind
	pattern *lazy.Pattern
}{
	{word, lazy.Regexp(`^[\pL_](?:[\pL\d_%]|\\_|\.[\pL\d_]|\[\d+\])*`)},
	{number, lazy.Regexp(`^\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`)},
	{quoted, lazy.Regexp(`^"[^"\n]+"`)},
	{sign, lazy.Regexp(`^(?:<->|<=>|->|=>|<=|>=|!=|<>|[-+*/^()<>=!~&|,.])`)},
}

// markup is what Markdown adds to a sentence: a fence, a backtick, bold type, or a backslash before a sign.
var markup = lazy.Regexp("^(?:```[a-z]*|`|\\*\\*|\\\\([-+*<>|!~&()]))")

// A text is a sentence or a definition, with its place.
type text struct {
	content string
	at      diag.Position
	// verbatim is set if it stands in its file as it is.
	verbatim bool
	// hasUnits is set if the project has physical units, so that a number may have one.
	hasUnits bool
}

// scan gives the tokens, the last of which is the end, and the text on one line.
func scan(t text) ([]token, string, error) {
	var tokens []token
	var line strings.Builder
	at, rest := t.at, t.content
	skip := func(n int) {
		for _, r := range rest[:n] {
			if t.verbatim && r == '\n' {
				at.Line, at.Column = at.Line+1, 1
			} else if t.verbatim {
				at.Column = max(at.Column, 1) + 1
			}
		}
		rest = rest[n:]
	}
	spaced := false
	for rest != "" {
		r, size := utf8.DecodeRuneInString(rest)
		if unicode.IsSpace(r) {
			spaced = line.Len() > 0
			skip(size)
			continue
		}
		if match := markup.FindStringSubmatch(rest); match != nil && !isPower(match[0], rest, tokens, spaced) {
			skip(len(match[0]) - len(match[1]))
			continue
		}
		next, length := lexeme(rest)
		if t.hasUnits && len(tokens) > 0 && tokens[len(tokens)-1].kind == number {
			next, length = unitOr(rest, next, length)
		}
		if length == 0 {
			return nil, "", diag.Problem{Position: at, Message: fmt.Sprintf("%q has no meaning in FRETish", r),
				Remedy: "use the signs ! & | => <=> = != < <= > >= + - * / ^"}
		}
		if len(tokens) == maxTokens {
			return nil, "", diag.Problem{Position: at, Remedy: "split it",
				Message: fmt.Sprintf("the text is longer than %d words and signs", maxTokens)}
		}
		if spaced {
			line.WriteByte(' ')
		}
		next.at, next.from, spaced = at, line.Len(), false
		line.WriteString(strings.ReplaceAll(rest[:length], `\_`, "_"))
		next.to = line.Len()
		tokens = append(tokens, next)
		skip(length)
	}
	if n := len(tokens); n > 0 && tokens[n-1].is(".") {
		tokens = tokens[:n-1]
	}
	return append(tokens, token{at: at, from: line.Len(), to: line.Len()}), line.String(), nil
}

// isPower reports whether two stars stand between operands, as in "x**2", and so are no markup.
func isPower(mark, rest string, before []token, spaced bool) bool {
	next, _ := utf8.DecodeRuneInString(rest[len(mark):])
	follows := len(before) > 0 && !spaced
	return mark == "**" && follows && (unicode.IsLetter(next) || unicode.IsDigit(next) || next == '(')
}

// unitOr makes one word of a physical unit, unless another token is as long.
func unitOr(rest string, other token, otherLength int) (token, int) {
	unit, length := expr.CutUnit(rest)
	if unit == nil || length < otherLength {
		return other, otherLength
	}
	return token{kind: word, text: rest[:length], unit: unit}, length
}

func lexeme(rest string) (token, int) {
	for _, l := range lexemes {
		found := l.pattern.FindString(rest)
		if found == "" {
			continue
		}
		t := token{kind: l.kind, text: strings.ReplaceAll(found, `\_`, "_")}
		if l.kind == quoted {
			t.text = found[1 : len(found)-1]
		}
		return t, len(found)
	}
	return token{}, 0
}
