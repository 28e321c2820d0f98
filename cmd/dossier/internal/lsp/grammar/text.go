package grammar

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/lazy"
)

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func endsInWord(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return isWordRune(r)
}

func startsWithWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return isWordRune(r)
}

// startsLine reports whether an offset has a line break and then only indentation before it.
func startsLine(text string, at int) bool {
	return strings.HasSuffix(strings.TrimRight(text[:at], " \t"), "\n")
}

// skipBlank passes over white space, comments, and the marks of code and of bold type.
func skipBlank(text string, at int) int {
	for at < len(text) {
		switch rest := text[at:]; {
		case strings.IndexByte(" \t\n`\\", rest[0]) >= 0:
			at++
		case strings.HasPrefix(rest, "**"):
			at += len("**")
		case strings.HasPrefix(rest, "<!--") && strings.Contains(rest, "-->"):
			at += strings.Index(rest, "-->") + len("-->")
		default:
			return at
		}
	}
	return at
}

var (
	bulletMark = lazy.Regexp(`^([-*+]|\d{1,3}[.)])[ \t]`)
	lastNumber = lazy.Regexp(`(?s).*\n[ \t]*(\d{1,3})[.)] `)
)

// bulletAt gives the mark of a list's item at an offset, or "".
func bulletAt(text string, at int) string {
	if at == len(text) || text[at] > '9' || !startsLine(text, at) {
		return ""
	}
	return bulletMark.FindString(text[at:])
}

// bullets gives the mark of the next item, for each kind of list.
var bullets = map[string]func(before string) string{
	"item":       func(string) string { return "-" },
	"nestedItem": func(string) string { return "  -" },
	"numberedItem": func(before string) string {
		n := 0
		if found := lastNumber.FindStringSubmatch(before); found != nil {
			n, _ = strconv.Atoi(found[1])
		}
		return strconv.Itoa(n+1) + "."
	},
}

// A fitting says how a wording fits a text.
type fitting struct {
	// end is the offset after the wording, or 0 if not all of it is there.
	end int
	// rest is set where the text ends within the wording. It is what is due from the offset from on.
	rest string
	from int
}

func fit(text string, at int, wording string, anyCase bool) fitting {
	for rest := wording; ; {
		at = skipBlank(text, at)
		part, after, more := strings.Cut(rest, " ")
		typed := text[at:]
		if len(typed) <= len(part) && strings.EqualFold(typed, part[:len(typed)]) {
			f := fitting{rest: rest, from: at}
			if !more && len(typed) == len(part) && (anyCase || typed == part) {
				f.end = len(text)
			}
			if more && len(typed) == len(part) && !endsInWord(part) {
				f = fitting{rest: after, from: len(text)}
			}
			return f
		}
		length := spelt(typed, part, anyCase)
		if length == 0 || endsInWord(part) && startsWithWord(typed[length:]) || bulletAt(text, at) != "" {
			return fitting{}
		}
		at, rest = at+length, after
		if !more {
			return fitting{end: at}
		}
	}
}

// spelt measures a word at the start of a text, or gives 0. Markdown's backslashes do not count,
// and any index stands for [0].
func spelt(text, word string, anyCase bool) (n int) {
	for i := 0; i < len(word); i++ {
		if strings.HasPrefix(text[n:], `\`) {
			n++
		}
		switch {
		case n == len(text):
			return 0
		case text[n] == '[' && strings.HasPrefix(word[i:], "[0]") && strings.Contains(text[n:], "]"):
			n += strings.IndexByte(text[n:], ']')
			i += len("[0")
		case text[n] == word[i]:
		case anyCase && text[n] < utf8.RuneSelf && unicode.ToLower(rune(text[n])) == unicode.ToLower(rune(word[i])):
		default:
			return 0
		}
		n++
	}
	return n
}

// A blank is what the author chooses freely.
type blank struct {
	label string
	kind  Kind
	// undefined is set where a defined name should stand.
	undefined bool
	// ends gives each length that it may have at the start of a text.
	ends func(text string) []int
}

func matching(pattern string) func(string) []int {
	compiled := lazy.Regexp(`^(?:` + pattern + `)`)
	return func(text string) []int {
		if n := len(compiled.FindString(text)); n > 0 {
			return []int{n}
		}
		return nil
	}
}

var (
	aName   = matching(`[\pL_](?:[\pL\pN_]|\\_|[-.][\pL\pN])*(?:\[[^\]\n]*\](?:\.\w+)*)*`)
	aLabel  = matching(`[\pL\pN_][-\pL\pN_.~]*|"[^"\n]*"`)
	aNumber = matching(`-?(?:0[xX][0-9a-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)`)
	aString = matching(`"[^"\n]*"`)
	aRemark = matching(`(?:[^.]|\.\S|\.[ \t]+[^I\s])+`)

	phraseWord = lazy.Regexp(`^(?:[^\s,:;.]|[.,:][^\s])+`)
	// phraseEnds are the words that no phrase runs past.
	phraseEnds = []string{"shall", "then", "is", "are"}
)

// aNewName is none of the words that may stand before it.
func aNewName(text string) []int {
	return slices.DeleteFunc(aName(text), func(end int) bool { return text[:end] == "and" || text[:end] == "out" })
}

// maxPhrase is the most words of a phrase.
const maxPhrase = 60

// aPhrase may end after any word, up to a mark, an item or an empty line.
func aPhrase(text string) (ends []int) { return phraseUpTo(text, phraseEnds) }

// anAction is a phrase that may have any word in it.
func anAction(text string) []int { return phraseUpTo(text, nil) }

func phraseUpTo(text string, stops []string) (ends []int) {
	for at := 0; len(ends) < maxPhrase; {
		next := phraseWord.FindString(text[at:])
		if next == "" || slices.Contains(stops, strings.ToLower(next)) || bulletAt(text, at) != "" {
			break
		}
		end := at + len(next)
		ends, at = append(ends, end), skipBlank(text, end)
		if strings.Count(text[end:at], "\n") > 1 {
			break
		}
	}
	return ends
}
