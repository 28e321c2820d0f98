package workspace

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// InName reports whether a character can be part of the name of a parameter.
func InName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// A Lexeme says what a word is, which decides where it ends.
type Lexeme int

const (
	// Name ends at any sign: "A-B" and "A.B" hold two.
	Name Lexeme = iota
	// ID goes on over a hyphen or a dot before a letter or digit. Only its conditions, as in "HM-12.C1",
	// are no part of it.
	ID
)

// Find lists the places within a span at which a word stands by itself. In Markdown its underscores may be
// escaped, and others may stand around it for emphasis.
func (t *Text) Find(word string, lexeme Lexeme, within Span) (found []Span) {
	t.scan(word, lexeme, within, func(s Span) bool {
		found = append(found, s)
		return true
	})
	return found
}

// First is Find for the first place alone.
func (t *Text) First(word string, lexeme Lexeme, within Span) (first Span, found bool) {
	t.scan(word, lexeme, within, func(s Span) bool {
		first, found = s, true
		return false
	})
	return first, found
}

func (t *Text) scan(word string, lexeme Lexeme, within Span, yield func(Span) bool) {
	if word == "" {
		return
	}
	// The search is for what no escape can interrupt.
	head := word[:max(strings.IndexAny(word+"_", "_ "), 1)]
	for from := within.Start; from < within.End; {
		i := strings.Index(t.Content[from:within.End], head)
		if i < 0 {
			return
		}
		start := from + i
		from = start + len(head)
		length, matches := matchEscaped(t.Content[start:within.End], word)
		if word[0] == '_' && strings.HasSuffix(t.Content[:start], `\`) {
			start, length = start-1, length+1
		}
		s := Span{start, start + length}
		if matches && t.standsAlone(s, lexeme) && !yield(s) {
			return
		}
	}
}

// matchEscaped measures a word at the start of a text. A space of the word may be the end of a line.
func matchEscaped(text, word string) (length int, matches bool) {
	for i := range len(word) {
		if word[i] == '_' && strings.HasPrefix(text[length:], `\_`) {
			length++
		}
		if length == len(text) || text[length] != word[i] && (word[i] != ' ' || text[length] != '\n') {
			return 0, false
		}
		length++
	}
	return length, true
}

func (t *Text) standsAlone(s Span, lexeme Lexeme) bool {
	before, after := t.Content[:s.Start], t.Content[s.End:]
	if t.IsMarkdown() {
		if strings.HasPrefix(after, `\_`) {
			return false
		}
		for strings.HasSuffix(before, "_") && strings.HasPrefix(after, "_") {
			before, after = before[:len(before)-1], after[1:]
		}
	}
	last, lastSize := utf8.DecodeLastRuneInString(before)
	next, nextSize := utf8.DecodeRuneInString(after)
	if InName(last) || InName(next) {
		return false
	}
	if lexeme == Name {
		return true
	}
	earlier, _ := utf8.DecodeLastRuneInString(before[:len(before)-lastSize])
	later, _ := utf8.DecodeRuneInString(after[nextSize:])
	isCondition := strings.HasPrefix(after, ".C") && len(after) > 2 && unicode.IsDigit(rune(after[2]))
	goesOn := strings.ContainsRune("-.", next) && InName(later) && !isCondition
	return !goesOn && (!strings.ContainsRune("-.", last) || !InName(earlier))
}

// IsMarkdown goes by the extension of the file.
func (t *Text) IsMarkdown() bool {
	name := strings.ToLower(t.Path)
	return strings.HasSuffix(name, ".md") || strings.HasSuffix(name, ".markdown")
}

// Around widens an offset to the run of characters of some kind that it touches. An escape counts with its
// underscore.
func (t *Text) Around(offset int, belongs func(rune) bool) Span {
	s := Span{offset, offset}
	for s.Start > 0 {
		r, size := utf8.DecodeLastRuneInString(t.Content[:s.Start])
		if !belongs(r) && !strings.HasPrefix(t.Content[s.Start-1:], `\_`) {
			break
		}
		s.Start -= size
	}
	for s.End < len(t.Content) {
		r, size := utf8.DecodeRuneInString(t.Content[s.End:])
		if !belongs(r) && !strings.HasPrefix(t.Content[s.End:], `\_`) {
			break
		}
		s.End += size
	}
	return s
}
