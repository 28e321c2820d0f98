package workspace

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/model/diag"
)

// A Span is some bytes of a Text, without that at End.
type Span struct{ Start, End int }

// Holds reports whether a cursor at an offset touches the span.
func (s Span) Holds(offset int) bool { return s.Start <= offset && offset <= s.End }

// A Text is one state of a file. It never changes.
type Text struct {
	// Path is slash-separated and relative to the project.
	Path string
	// Content is what dossier reads: it has no byte-order mark, and "\n" at the end of its lines.
	Content string
	// Version is the editor's, if it has the file open.
	Version int32

	// mark is 1 if the editor counts a byte-order mark in the first line.
	mark int
	// crlf is set if the editor's lines end in "\r\n".
	crlf   bool
	starts func() []int
}

// NewText takes a file as an editor holds it.
func NewText(path, content string) *Text {
	content, marked := strings.CutPrefix(content, "\ufeff")
	t := textOf(path, plainEnds(content))
	t.crlf = strings.Contains(content, "\r\n")
	if marked {
		t.mark = 1
	}
	return t
}

func textOf(path, content string) *Text {
	return &Text{Path: path, Content: content, starts: sync.OnceValue(func() []int {
		starts := make([]int, 1, strings.Count(content, "\n")+1)
		for offset := 0; ; {
			length := strings.IndexByte(content[offset:], '\n')
			if length < 0 {
				return starts
			}
			offset += length + 1
			starts = append(starts, offset)
		}
	})}
}

func plainEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Edited returns the text with a range replaced.
func (t *Text) Edited(r protocol.Range, with string) *Text {
	start, end := t.Offset(r.Start), t.Offset(r.End)
	start, end = min(start, end), max(start, end)
	content := t.Content[:start] + plainEnds(with) + t.Content[end:]
	keepsMark := t.mark == 1 && r.Start != protocol.Position{}
	var edited *Text
	switch {
	case keepsMark:
		edited = NewText(t.Path, "\ufeff"+content)
	case strings.HasPrefix(content, "\ufeff"):
		edited = NewText(t.Path, content)
	default:
		starts := t.startsAfter(Span{start, end}, plainEnds(with))
		edited = &Text{Path: t.Path, Content: content, starts: func() []int { return starts }}
	}
	edited.crlf = t.crlf || strings.Contains(with, "\r\n")
	return edited
}

// Edit words a replacement for the editor, with the line ends that it has.
func (t *Text) Edit(s Span, with string) protocol.TextEdit {
	if t.crlf {
		with = strings.ReplaceAll(with, "\n", "\r\n")
	}
	return protocol.TextEdit{Range: t.Range(s), NewText: with}
}

// startsAfter moves the starts of lines, which is much quicker than a search for them.
func (t *Text) startsAfter(replaced Span, with string) []int {
	old := t.starts()
	starts := make([]int, 0, len(old)+strings.Count(with, "\n"))
	starts = append(starts, old[:t.LineOf(replaced.Start)]...)
	for _, start := range textOf("", with).starts()[1:] {
		starts = append(starts, replaced.Start+start)
	}
	growth := len(with) - (replaced.End - replaced.Start)
	for _, start := range old[t.LineOf(replaced.End):] {
		starts = append(starts, start+growth)
	}
	return starts
}

// As returns the same text under a path and a version.
func (t *Text) As(path string, version int32) *Text {
	same := *t
	same.Path, same.Version = path, version
	return &same
}

// Line bounds a line, counted from 1, without its end. One past the last is empty.
func (t *Text) Line(n int) Span {
	starts := t.starts()
	n = max(n, 1)
	switch {
	case n > len(starts):
		return Span{len(t.Content), len(t.Content)}
	case n == len(starts):
		return Span{starts[n-1], len(t.Content)}
	}
	return Span{starts[n-1], starts[n] - 1}
}

// LineOf numbers the line of an offset from 1.
func (t *Text) LineOf(offset int) int {
	n, _ := slices.BinarySearch(t.starts(), offset+1)
	return n
}

// Of returns what a span holds.
func (t *Text) Of(s Span) string { return t.Content[s.Start:s.End] }

// Offset finds a position of the protocol, which counts UTF-16 units. One past its line is at the line's end.
func (t *Text) Offset(p protocol.Position) int {
	line, units := t.Line(int(p.Line)+1), int(p.Character)
	if p.Line == 0 {
		units -= t.mark
	}
	for i, r := range t.Of(line) {
		if units <= 0 {
			return line.Start + i
		}
		units -= utf16.RuneLen(r)
	}
	return line.End
}

// OffsetOf finds a position of dossier's, which counts characters.
func (t *Text) OffsetOf(at diag.Position) int {
	line, column := t.Line(at.Line), at.Column
	for i := range t.Of(line) {
		column--
		if column <= 0 {
			return line.Start + i
		}
	}
	return line.End
}

// Position is the inverse of Offset.
func (t *Text) Position(offset int) protocol.Position {
	offset = min(max(offset, 0), len(t.Content))
	line, units := t.LineOf(offset), 0
	if line == 1 {
		units = t.mark
	}
	for _, r := range t.Content[t.Line(line).Start:offset] {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(line - 1), Character: uint32(units)}
}

// Range gives a span as the protocol does.
func (t *Text) Range(s Span) protocol.Range {
	return protocol.Range{Start: t.Position(s.Start), End: t.Position(s.End)}
}
