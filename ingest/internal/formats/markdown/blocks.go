package markdown

// @relation(TOR-READ-1, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
)

// A line is one line of the file, without its end.
type line struct {
	text           string
	offset, number int
	// code marks a line of a fenced block, the fences included.
	code bool
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

// A heading opens a block. Its depth is 0 before the file's first one.
type heading struct {
	text         string
	depth        int
	line, column int
}

// scan cuts the file at its headings, and hands each with the lines under it
// to r.block. docs/performance.md says why it is written by hand.
func (r *reader) scan() {
	var (
		open    heading
		body    []line
		fence   string
		fenceAt int
		above   line
	)
	next := func(h heading) {
		r.block(open, body)
		open, body = h, body[:0]
	}
	offset, number := r.frontMatter()
	for offset < len(r.text) {
		text, _, _ := strings.Cut(r.text[offset:], "\n")
		number++
		l := line{text: text, offset: offset, number: number}
		offset += len(text) + 1
		if fence != "" || l.offset < r.commentEnd {
			r.checkHidden(above, l, fence)
		}
		previous := above
		above = l
		if fence == "" {
			l.text = r.withoutComments(l)
		}
		content := unindented(l.text)
		switch {
		case fence != "":
			l.code = true
			if closes(content, fence) {
				fence = ""
			} else if h, ok := atx(l); ok && r.opens(h.text) {
				r.set.Skip(r.in.At(number), "heading "+document.Excerpt(h.text), "it is inside a code fence")
				r.hidden = number
			}
		case content == "" || startsWithLetter(content): // it is no fence, heading or underline
		case openingFence(content) != "":
			fence, fenceAt, l.code = openingFence(content), number, true
			r.margin = column(l.text, strings.Index(l.text, fence))
			// Only a list that starts with 1 can interrupt a paragraph.
			if laterItem.MatchString(content) && !previous.blank() && !numbered.MatchString(previous.text) {
				r.uneven = cmp.Or(r.uneven, number)
			}
		default:
			if h, ok := atx(l); ok {
				next(h)
				continue
			}
			if h, ok := r.setext(body, l); ok {
				body = body[:len(body)-1]
				next(h)
				continue
			}
		}
		body = append(body, l)
	}
	next(heading{})
	if fence != "" && r.hidden > fenceAt {
		r.problems.Add(r.in.At(fenceAt), "this code fence is never closed, and hides the requirements after it",
			"close it with a line "+fence)
	}
}

func startsWithLetter(text string) bool { return 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z' }

// checkHidden looks at a line in a fence or a comment. Where such a block is
// not indented evenly, CommonMark may end it elsewhere than its author meant,
// and from there on a viewer may show a requirement that is not read.
//
// @implements TOR-READ-2
func (r *reader) checkHidden(above, l line, fence string) {
	content := unindented(l.text)
	depth := column(l.text, len(l.text)-len(content))
	deepCloser := fence != "" && closes(content, fence) && depth > max(r.margin, 3)
	if r.uneven == 0 && (content != "" && depth < r.margin || deepCloser) {
		r.uneven = l.number
	}
	h, isHeading := atx(l)
	if isUnderline(l.text) {
		h, isHeading = heading{text: strings.TrimSpace(above.text), line: above.number}, true
	}
	if r.uneven > 0 && isHeading && r.opens(h.text) {
		r.set.Warn(document.UnreadContent, nearID(h.text), r.at(h),
			"the heading "+document.Excerpt(h.text)+" is read as part of a code fence or a comment, but a viewer may show it",
			fmt.Sprintf("indent the fence or comment at line %d evenly, close it, and set it off with empty lines",
				r.uneven))
	}
}

// column counts the columns before an offset, with a tab stop at every fourth.
func column(text string, offset int) (width int) {
	for _, c := range text[:offset] {
		width++
		if c == '\t' {
			width = (width + 3) / 4 * 4
		}
	}
	return width
}

// frontMatter returns where the document starts after a YAML or TOML header.
func (r *reader) frontMatter() (offset, lines int) {
	first, _, _ := strings.Cut(r.text, "\n")
	mark := strings.TrimSpace(first)
	if mark != "---" && mark != "+++" {
		return 0, 0
	}
	for text := range strings.Lines(r.text) {
		offset, lines = offset+len(text), lines+1
		text = strings.TrimRight(text, " \t\n")
		if h, ok := atx(line{text: text}); ok && r.opens(h.text) || lines == 2 && !strings.ContainsAny(text,
			":=") && text != mark {
			break // The first line was a rule.
		}
		if lines > 1 && (text == mark || text == "...") {
			r.set.Skip(r.in.At(1), "front matter", "it describes the file")
			r.set.Outside(r.in.At(1), r.text[:offset])
			return offset, lines
		}
	}
	return 0, 0
}

var listMarks = lazy.Regexp(`^(([-*+•]|\d{1,9}[.)])[\s\pZ]+)*`)

// openingFence returns the run of backticks or tildes that opens a block.
//
// @implements TOR-READ-2
func openingFence(content string) string {
	if !strings.Contains(content, "```") && !strings.Contains(content, "~~~") {
		return ""
	}
	content = content[len(listMarks.FindString(content)):]
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return ""
	}
	info := strings.TrimLeft(content, content[:1])
	if content[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return content[:len(content)-len(info)]
}

func closes(content, fence string) bool {
	return strings.HasPrefix(content, fence) && strings.Trim(content, fence[:1]+" \t") == ""
}

// atx reads a heading that starts with number signs.
func atx(l line) (heading, bool) {
	signs := strings.TrimLeft(l.text, " ")
	if signs == "" || signs[0] != '#' || len(l.text)-len(signs) > 3 {
		return heading{}, false
	}
	after := strings.TrimLeft(signs, "#")
	text := strings.TrimLeft(after, " \t\u00a0")
	depth := len(signs) - len(after)
	if depth > 6 || text == after && after != "" {
		return heading{}, false
	}
	start := len(l.text) - len(text) + 1
	text = strings.TrimSpace(text)
	if open := strings.TrimRight(text, "#"); open == "" || strings.HasSuffix(open, " ") {
		text = strings.TrimSpace(open)
	}
	if strings.HasSuffix(text, "}") {
		if i := strings.LastIndex(text, " {#"); i >= 0 {
			text = strings.TrimSpace(text[:i])
		}
	}
	return heading{text, depth, l.number, start}, true
}

// setext reads a heading that is underlined. A sentence with a rule under it
// stays a sentence, where CommonMark would take the wording from a requirement.
func (r *reader) setext(body []line, under line) (heading, bool) {
	n := len(body)
	if n == 0 || !isUnderline(under.text) || body[n-1].code || body[n-1].blank() {
		return heading{}, false
	}
	text := strings.TrimSpace(body[n-1].text)
	if _, listed := bullet(text); listed || indent(body[n-1].text) > 3 || isUnderline(text) {
		return heading{}, false
	}
	if !r.opens(text) && (len(strings.TrimSpace(under.text)) == 1 || carriesOn(trim(body[:n-1]), text)) {
		return heading{}, false
	}
	if !r.opens(text) && (n > 1 && !body[n-2].blank() || strings.HasSuffix(text,
		".") || document.IndexShall(text) >= 0) {
		return heading{}, false
	}
	depth := 1
	if strings.Contains(under.text, "-") {
		depth = 2
	}
	return heading{text, depth, body[n-1].number, indent(body[n-1].text) + 1}, true
}

var (
	numbered  = lazy.Regexp(`^\s*(\d{1,3})[.)]\s`)
	laterItem = lazy.Regexp(`^([02-9]|\d\d)`)
	property  = lazy.Regexp(`^(It (is|denotes)|Its (default|value|expected)) `)
)

// carriesOn reports whether a line is the next item of the list before it, or a
// further sentence of a data definition.
func carriesOn(before []line, text string) bool {
	if len(before) == 0 {
		return false
	}
	item := numbered.FindStringSubmatch(text)
	if item == nil {
		return property.MatchString(text)
	}
	number, _ := strconv.Atoi(item[1])
	for _, l := range slices.Backward(before) {
		if earlier := numbered.FindStringSubmatch(l.text); earlier != nil {
			last, _ := strconv.Atoi(earlier[1])
			if number == last+1 || number == last {
				return true
			}
			break
		}
	}
	return strings.HasSuffix(strings.TrimSpace(before[len(before)-1].text), ":")
}

func isUnderline(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && (text[0] == '=' || text[0] == '-') && strings.Trim(text, text[:1]) == ""
}

func isRule(text string) bool {
	text = strings.TrimSpace(text)
	if len(text) < 3 || text[0] != text[len(text)-1] {
		return false
	}
	return strings.IndexByte("-*_=", text[0]) >= 0 && strings.Trim(text, text[:1]+" ") == ""
}

// bullet returns what follows the bullet of a list item.
func bullet(text string) (string, bool) {
	text = unindented(text)
	mark, size := utf8.DecodeRuneInString(text)
	if gap, _ := utf8.DecodeRuneInString(text[size:]); mark != '-' && mark != '*' && mark != '+' && mark != '•' || !unicode.IsSpace(gap) {
		return "", false
	}
	return strings.TrimSpace(text[size:]), true
}

// indent measures the white space that a line starts with.
func indent(text string) int {
	for i := range len(text) {
		if text[i] == '\t' {
			return i + 4
		} else if text[i] != ' ' {
			return i
		}
	}
	return len(text)
}

// unindented drops the spaces and tabs that a line starts with. It is faster at that than strings.TrimLeft.
func unindented(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// trim drops the empty lines and rules at both ends.
func trim(lines []line) []line {
	empty := func(l line) bool { return l.blank() || !l.code && isRule(l.text) }
	for len(lines) > 0 && empty(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && empty(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}
