package document

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// The warnings that readers raise.
const (
	// StrayShall is a sentence with "shall" outside any requirement.
	StrayShall project.Rule = "stray-shall"
	// MalformedID is something that nearly opens a requirement.
	MalformedID project.Rule = "malformed-id"
	// MisplacedAttribute is an attribute that was read as wording.
	MisplacedAttribute project.Rule = "misplaced-attribute"
	// StruckOut is a requirement, or a part of one, that is crossed out.
	StruckOut project.Rule = "struck-out"
	// UnselectedRequirement is one that the settings of no entry take.
	UnselectedRequirement project.Rule = "unselected-requirement"
	// UnreadContent is a picture, object, sheet or file that may hold a demand.
	UnreadContent project.Rule = "unread-content"
	// UnresolvedRelation is a relation whose child is a heading or a note.
	UnresolvedRelation project.Rule = "unresolved-relation"
	// EmptyDocument is a file that yields no requirement.
	EmptyDocument project.Rule = "empty-document"
)

// DanglingLink is the audit's error for an ID that does not exist. A reader
// raises it for a relation's child, which no requirement is there to carry.
const DanglingLink project.Rule = "dangling-link"

// Skip accounts for something that is not read.
func (s *Set) Skip(at diag.Position, what, why string) {
	s.Skipped = append(s.Skipped, project.Skipped{Position: at, What: what, Why: why})
}

// Warn records a notice. Its subject is an ID, or the file if that is empty.
func (s *Set) Warn(rule project.Rule, subject string, at diag.Position, message, remedy string) {
	if subject == "" {
		subject = at.File
	}
	s.Notices = append(s.Notices, project.Notice{Rule: rule, Subject: subject,
		Problem: diag.Problem{Position: at, Message: message, Remedy: remedy}})
}

// Outside looks at text that belongs to no requirement, and warns if it
// demands something.
func (s *Set) Outside(at diag.Position, text string) {
	if i := IndexShall(text); i >= 0 {
		start := max(strings.LastIndex(text[:i], ". ")+1, strings.LastIndexByte(text[:i], '\n')+1)
		s.Warn(StrayShall, "", at, `"shall" stands outside any requirement: `+Excerpt(text[start:]),
			"give the sentence an ID, or word it without \"shall\"")
	}
}

// Pass accounts for a part of a document that has text and is no requirement.
func (s *Set) Pass(at diag.Position, kind, text, why string) {
	if strings.TrimSpace(text) != "" {
		kind += " " + Excerpt(text)
	}
	s.Skip(at, kind, why)
	s.Outside(at, text)
}

// PartlyStruck warns that words of a requirement were left out.
func (s *Set) PartlyStruck(id string, at diag.Position) {
	s.Warn(StruckOut, id, at, "a part of "+id+" is struck out, and is not read", "delete that part, or remove the line through it")
}

// Struck accounts for a requirement that is crossed out as a whole.
func (s *Set) Struck(id string, at diag.Position) {
	s.Skip(at, "requirement "+id, "it is struck out")
	s.Warn(StruckOut, id, at, id+" is struck out, and is not read", "delete it, or remove the line through it")
}

// Pictured warns that a requirement holds something other than text.
func (s *Set) Pictured(id string, at diag.Position) {
	s.Warn(UnreadContent, id, at, id+" holds a picture or an embedded object, which is not read", "make sure that its text says all that it demands")
}

// IndexShall finds the first word "shall" in any letter case, or returns -1.
// The word alone in quotation marks is spoken of, not used.
func IndexShall(text string) int {
	const shall, fiveBytes = 's'<<32 | 'h'<<24 | 'a'<<16 | 'l'<<8 | 'l', 1<<40 - 1
	var latest uint64 // the last bytes read, with letters in lower case
	for end := range len(text) {
		latest = latest<<8 | uint64(text[end]|0x20)
		if latest&fiveBytes != shall {
			continue
		}
		i := end - 4
		before, after := text[:i], text[i+5:]
		if i > 0 && isLetter(text[i-1]) || after != "" && isLetter(after[0]) {
			continue
		}
		const quotes = "\"'`“”‘’"
		if strings.HasSuffix(before, " ") || strings.TrimRight(before, quotes) == before || strings.TrimLeft(after, quotes) == after {
			return i
		}
	}
	return -1
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// Excerpt quotes the start of a text on one line.
func Excerpt(text string) string {
	const length = 60
	text = strings.TrimSpace(text)
	runes := []rune(strings.Join(strings.Fields(text[:min(len(text), 8*length)]), " "))
	if len(runes) > length {
		runes = append(runes[:length-1], '…')
	}
	return fmt.Sprintf("%q", string(runes))
}
