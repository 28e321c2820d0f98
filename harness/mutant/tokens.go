package mutant

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
)

const byteOrderMark = "\ufeff"

// The parts of C's lexical grammar. A backslash at the end of a line joins it to the next.
const (
	splice   = `\\\r?\n`
	comment  = `/\*(?s:.*?)\*/|//(?:` + splice + `|[^\n])*`
	quoted   = `"(?:` + splice + `|\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'`
	numeral  = `\.?\d(?:[eEpP][-+]|'\w|[\w.])*`
	word     = `[\pL_$][\pL\d_$]*`
	operator = `<<=|>>=|\.\.\.|->|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=`
)

var (
	lexeme = lazy.Regexp(strings.Join([]string{
		comment,
		`#(?:` + comment + `|` + quoted + `|` + splice + `|[^\n])*`,
		splice, byteOrderMark, `(?:u8|[LuU])?(?:` + quoted + `)`, numeral, word, operator, `\S`,
	}, "|"))
	wholeWord    = lazy.Regexp(`^` + word + `$`)
	wholeNumeral = lazy.Regexp(`^` + numeral + `$`)
)

// A token is a word, a literal, an operator, or a whole directive.
type token struct {
	text             string
	start, end, line int
	// stretch counts the directives before it.
	stretch int
}

func lex(text string) tokenList {
	var tokens tokenList
	line, counted, stretch := 1, 0, 0
	for _, at := range lexeme.FindAllStringIndex(text, -1) {
		found := text[at[0]:at[1]]
		isComment := strings.HasPrefix(found, "/*") || strings.HasPrefix(found, "//")
		if isComment || found[0] == '\\' || found == byteOrderMark {
			continue
		}
		line += strings.Count(text[counted:at[0]], "\n")
		counted = at[0]
		tokens = append(tokens, token{text: found, start: at[0], end: at[1], line: line, stretch: stretch})
		if found[0] == '#' {
			stretch++
		}
	}
	return tokens
}

// directive returns what follows the # of a directive, and nil for any other token.
func (t token) directive() tokenList {
	if t.text[0] != '#' {
		return nil
	}
	return append(tokenList{}, lex(t.text[1:])...)
}

type tokenList []token

// at is empty outside the list.
func (l tokenList) at(i int) string {
	if i < 0 || i >= len(l) {
		return ""
	}
	return l[i].text
}

func (l tokenList) is(i int, texts ...string) bool { return slices.Contains(texts, l.at(i)) }

// isName reports whether a token is a word that C does not reserve.
func (l tokenList) isName(i int) bool {
	text := l.at(i)
	return wholeWord.MatchString(text) && !typeWords[text] && !statementWords[text] && !opaqueWords[text]
}

// isLiteral reports whether a token is a number or a character.
func (l tokenList) isLiteral(i int) bool {
	return wholeNumeral.MatchString(l.at(i)) || strings.HasSuffix(l.at(i), "'")
}

// closing finds the bracket that matches the one at i, or else returns len(l).
func (l tokenList) closing(i int) int {
	for depth := 0; i < len(l); i++ {
		switch l[i].text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return i
		}
	}
	return len(l)
}

// next steps over a token, or over all that the bracket at i holds.
func (l tokenList) next(i int) int { return l.closing(i) + 1 }

// find returns the first of some texts outside brackets from i on, or else end.
func (l tokenList) find(i, end int, texts ...string) int {
	for i < end && !l.is(i, texts...) {
		i = l.next(i)
	}
	return min(i, end)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

var (
	typeWords = setOf(`void char short int long float double signed unsigned _Bool bool _Complex struct union enum
		const volatile restrict _Atomic static extern register auto typedef inline _Thread_local __int128`)
	statementWords = setOf(`if else while for do switch case default return break continue goto`)
	// opaqueWords take brackets whose content does not run, or is no behaviour that a requirement states.
	opaqueWords = setOf(`sizeof _Alignof alignof _Alignas offsetof typeof __typeof__ __attribute__ __declspec _Pragma
		asm __asm __asm__ assert static_assert _Static_assert`)
)
