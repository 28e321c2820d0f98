package markdown

// @relation(TOR-READ-1, scope=file)

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// maxKey bounds the length of a key, to tell it from a sentence with a colon.
const maxKey = 60

// keyValue reads "Key: value", where the key, or the whole, may be emphasised.
func keyValue(text string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(text, ":")
	if ok && key == document.ParentsKey {
		return document.ParentsKey, strings.TrimSpace(value), true
	}
	if !ok || len(key) > maxKey+4 {
		return "", "", false
	}
	if mark := key[:len(key)-len(strings.TrimLeft(key, "*_`"))]; mark != "" && !strings.HasSuffix(strings.TrimSpace(key), mark) {
		if value, ok = strings.CutPrefix(value, mark); !ok {
			value = strings.TrimSuffix(value, mark)
		}
	}
	key = strings.TrimFunc(key, func(r rune) bool { return unicode.IsSpace(r) || r == '*' || r == '_' || r == '`' })
	if known := document.KnownKey(key); known != "" {
		return known, strings.TrimSpace(value), true
	}
	if value != "" && value[0] != ' ' && value[0] != '\t' || !isKey(key) {
		return "", "", false
	}
	return key, strings.TrimSpace(value), true
}

// isKey tells a name from the start of a sentence or of a template's list.
func isKey(key string) bool {
	first, _ := utf8.DecodeRuneInString(key)
	if len(key) > maxKey || !unicode.IsLetter(first) || document.IndexShall(key) >= 0 || strings.ContainsAny(key, `,;"[]<>=\`) {
		return false
	}
	word, _, _ := strings.Cut(strings.ToLower(key), " ")
	switch word {
	case "when", "while", "if", "then", "any", "the":
		return false
	}
	return true
}

func attributeItem(l line) (key, value string, ok bool) {
	item, listed := bullet(l.text)
	if !listed || l.code {
		return "", "", false
	}
	return keyValue(item)
}

// attributes reads the list that lines start with, and returns what follows
// it. If wrapped is set, a value may go on in a line that is not indented.
func (r *reader) attributes(lines []line, wrapped bool) (list []document.Attribute, rest []line) {
	// From tail on, the list holds none of our keys, and may be the wording.
	tail, tailLines := 0, lines
	for len(lines) > 0 {
		key, value, ok := attributeItem(lines[0])
		if !ok {
			break
		}
		depth := indent(lines[0].text)
		at := diag.Position{File: r.in.Path, Line: lines[0].number, Column: depth + 3}
		end := valueEnd(lines, key, wrapped)
		if end > 1 {
			parts := []string{value}
			for _, l := range lines[1:end] {
				parts = append(parts, l.text[min(depth+2, len(l.text)-len(unindented(l.text))):])
			}
			value = strings.TrimSpace(strings.Join(parts, "\n"))
		}
		if key == document.ParentsKey {
			value = plainParents(value)
		}
		list = append(list, document.Attribute{Key: key, Value: value, Position: at})
		lines = trim(lines[end:])
		if document.KnownKey(key) != "" {
			tail, tailLines = len(list), lines
		}
	}
	if len(lines) == 0 && !wrapped {
		for _, a := range list[tail:] {
			if document.IndexShall(a.Value) >= 0 {
				return list[:tail], tailLines
			}
		}
	}
	return list, lines
}

// valueEnd counts the lines of the list item that lines start with.
func valueEnd(lines []line, key string, wrapped bool) int {
	depth, end := indent(lines[0].text), 1
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		if l.blank() {
			continue
		}
		_, listed := bullet(l.text)
		nested := indent(l.text) >= depth+2
		follows := i == end && !listed && !l.code
		switch {
		case key == document.ParentsKey && document.IndexShall(l.text) >= 0:
			return end
		case nested:
			if k, _, ok := attributeItem(l); ok && document.KnownKey(k) != "" {
				return end
			}
		case follows && (wrapped || continues(key, lines[i-1].text, l.text)):
		default:
			return end
		}
		end = i + 1
	}
	return end
}

// continues tells a wrapped value from wording that follows the list with no
// empty line between.
func continues(key, previous, text string) bool {
	if document.IndexShall(text) >= 0 {
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	return strings.HasSuffix(strings.TrimSpace(previous), ",") || key == "Rationale" && unicode.IsLower(first)
}

var link = lazy.Regexp(`\[([^\[\]]*)\](\([^()]*\))?`)

// plainParents takes the links, emphasis and bullets off a list of IDs.
func plainParents(value string) string {
	if !strings.ContainsAny(value, "[*`\\\n") {
		return value
	}
	lines := strings.Split(link.ReplaceAllString(value, "$1"), "\n")
	for i, l := range lines {
		if item, ok := bullet(l); ok {
			l = item
		}
		lines[i] = strings.TrimSpace(marks.Replace(l))
	}
	return strings.Join(lines, "\n")
}

var marks = strings.NewReplacer("*", "", "`", "", `\`, "")
