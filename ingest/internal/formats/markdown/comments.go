package markdown

// @relation(TOR-READ-2, scope=file)

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/ingest/internal/document"
)

// withoutComments blanks the HTML comments of a line, so that what is left
// keeps its columns.
func (r *reader) withoutComments(l line) string {
	if r.commentEnd <= l.offset && !strings.Contains(l.text, "<!--") {
		return l.text
	}
	var kept strings.Builder
	inCode, first := false, len(l.text)-len(unindented(l.text))
	quotes := quotations{line: l.text}
	for i, c := range l.text {
		if l.offset+i >= r.commentEnd && (inCode || !quotes.holds(i)) {
			// A run of backticks opens or closes code as one does.
			inCode = inCode != (c == '`' && !strings.HasSuffix(l.text[:i], "`"))
			if !inCode && strings.HasPrefix(l.text[i:], "<!--") && !strings.HasSuffix(l.text[:i], `\`) {
				r.comment(l, i, i == first)
			}
		}
		if l.offset+i < r.commentEnd {
			c = ' '
		}
		kept.WriteRune(c)
	}
	return strings.TrimRight(kept.String(), " \t")
}

// quotations finds the strings of a line. What is in one is a value, and no comment.
type quotations struct {
	line string
	// end is that of the last string, and exhausted is set when no more can be closed.
	end       int
	exhausted bool
}

// holds reports whether a string takes in an offset. Offsets come in order.
func (q *quotations) holds(i int) bool {
	if i < q.end || q.exhausted {
		return i < q.end
	}
	mark, size := utf8.DecodeRuneInString(q.line[i:])
	before, _ := utf8.DecodeLastRuneInString(q.line[:i])
	// After a digit the mark stands for inches.
	if mark != '"' && mark != '“' || unicode.IsDigit(before) {
		return false
	}
	length := strings.IndexAny(q.line[i+size:], `"”`)
	if length < 0 {
		q.exhausted = true
		return false
	}
	q.end = i + size + length + 1
	return true
}

// comment finds the end of the comment that opens at an offset. One that opens
// within a line ends within its paragraph, or is plain text.
func (r *reader) comment(l line, offset int, startsLine bool) {
	start := l.offset + offset
	if r.nextClose < start+2 {
		r.nextClose = len(r.text)
		if i := strings.Index(r.text[start+2:], "-->"); i >= 0 {
			r.nextClose = start + 2 + i
		}
	}
	if r.nextClose == len(r.text) {
		if startsLine {
			r.problems.Add(r.in.At(l.number), "this comment is never closed", "close it with -->")
		}
		return
	}
	inside := r.text[start:r.nextClose]
	if !startsLine {
		if r.nextBreak < start {
			r.nextBreak = paragraphEnd(r.text, start)
		}
		if r.nextBreak < r.nextClose {
			return
		}
	}
	r.commentEnd, r.margin = r.nextClose+len("-->"), 0
	if startsLine {
		r.margin = column(l.text, offset)
	}
	r.set.Skip(r.in.At(l.number), "comment "+document.Excerpt(strings.TrimLeft(inside, "<!-")), "comments are not read")
}

// paragraphEnd finds the next line after start that is empty, or of a heading or a fence.
func paragraphEnd(text string, start int) int {
	for l := range strings.Lines(text[start:]) {
		content := strings.TrimSpace(l)
		_, isHeading := atx(line{text: strings.TrimSuffix(l, "\n")})
		if content == "" || l[0] == '#' || isHeading || isUnderline(content) || openingFence(content) != "" {
			break
		}
		start += len(l)
	}
	return start
}
