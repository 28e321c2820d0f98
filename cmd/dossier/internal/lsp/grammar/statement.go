package grammar

import (
	"strings"

	"github.com/dossier/dossier/internal/lazy"
)

var (
	dialogueHeader = lazy.Regexp(`(?im)^[ \t]*dialogue[ \t]+[^-=\s]`)
	// goesOn matches a line after which its statement has to.
	goesOn = lazy.Regexp(`(?:[-+*/%,=<>]|\b(?:and|or|implies))[ \t]*$`)
)

// Statement finds where the statement of a testlet starts that reaches an offset. It gives -1
// in a comment.
func Statement(text string, offset int) (notation Notation, start int) {
	notation = Testlet
	if dialogueHeader.MatchString(text) {
		notation = Dialogue
	}
	brackets, line := 0, 0
	quoted, comment := false, false
	for i := range offset {
		switch c := text[i]; {
		case c == '\n':
			// A bracket that is never closed shall not swallow the rest of the file.
			if comment || i == line || brackets <= 0 && !goesOn.MatchString(text[max(line, i-20):i]) {
				start, brackets = i+1, 0
			}
			line, quoted, comment = i+1, false, false
		case comment:
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '#':
			comment = true
		case c == '(':
			brackets++
		case c == ')':
			brackets--
		case strings.IndexByte("{};", c) >= 0:
			start, brackets = i+1, 0
		}
	}
	if comment {
		return notation, -1
	}
	return notation, start
}
