package template

// @relation(TOR-VERDICT-5, scope=file)

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/lazy"
)

// A part is what one byte of a requirement's text is to Markdown.
type part uint8

const (
	// wording is read. It is all that is not shown to be something else.
	wording part = iota
	// verbatim is wording in code or after a backslash, which is never a bullet.
	verbatim
	// markup is left out, and joins what stands around it.
	markup
	// remark is a comment or a rule, and counts as white space.
	remark
)

// An opener is a run of stars or underscores that may yet be closed.
type opener struct{ start, length int }

// A marker finds the markup of a text. A character is markup only as one of a
// pair in one paragraph or item, so that a sign which stands alone is never lost.
type marker struct {
	text  string
	parts []part
	// names holds the defined names that start or end with an underscore.
	names map[string]bool

	// These are the ends of the present line, item and paragraph.
	lineEnd, blockEnd, paragraphEnd int

	openers map[byte][]opener
	// unclosed holds for each closing mark an offset before which none is left.
	unclosed map[string]int
}

// partsOf tells for each byte of a text what it is.
func partsOf(text string, names map[string]bool) []part {
	m := marker{text: text, parts: make([]part, len(text)), names: names}
	if !strings.ContainsAny(text, "*_`\\<") {
		return m.parts
	}
	m.openers, m.unclosed = map[byte][]opener{}, map[string]int{}
	for i := 0; i < len(text); {
		if i >= m.blockEnd {
			m.enterBlock(i)
		}
		i = m.read(i)
	}
	return m.parts
}

func (m *marker) enterBlock(start int) {
	clear(m.openers)
	m.blockEnd = m.lineWhere(start, func(line string) bool { return line == "" || bulletPattern.MatchString(line+" ") })
	if start >= m.paragraphEnd {
		m.paragraphEnd = m.lineWhere(start, func(line string) bool { return line == "" })
	}
}

// lineWhere finds the first line after that of start which, trimmed, is as wanted.
func (m *marker) lineWhere(start int, wanted func(line string) bool) int {
	offset := start
	for line := range strings.Lines(m.text[start:]) {
		if offset > start && wanted(strings.TrimSpace(line)) {
			break
		}
		offset += len(line)
	}
	return offset
}

func (m *marker) set(from, to int, p part) {
	for i := from; i < to; i++ {
		m.parts[i] = p
	}
}

// find gives the offset of a closing mark between two others, or -1. No stretch
// is searched twice in vain.
func (m *marker) find(closing string, from, to int, index func(text, closing string) int) int {
	if to <= m.unclosed[closing] || from > to {
		return -1
	}
	i := index(m.text[from:to], closing)
	if i < 0 {
		m.unclosed[closing] = to
		return -1
	}
	return from + i
}

// rule matches a line across the page.
var rule = lazy.Regexp(`^(\*{3,}|_{3,})[ \t]*(\n|$)`)

// read takes what starts at an offset, and returns the offset after it.
func (m *marker) read(i int) int {
	rest := m.text[i:]
	switch rest[0] {
	case '\\':
		return m.escape(i)
	case '`':
		return m.code(i)
	case '*', '_':
		if m.startsLine(i) && rule.MatchString(rest) {
			m.set(i, m.runEnd(i), remark)
			return m.runEnd(i)
		}
		return m.emphasis(i)
	}
	switch {
	case strings.HasPrefix(rest, "<!--"):
		return m.comment(i)
	case rest[0] == '"', strings.HasPrefix(rest, "“"):
		return m.quotation(i)
	}
	return i + 1
}

func (m *marker) startsLine(i int) bool {
	before := strings.TrimRight(m.text[:i], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

func (m *marker) runEnd(i int) int {
	return len(m.text) - len(strings.TrimLeft(m.text[i:], m.text[i:i+1]))
}

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// escape reads a backslash, which is markup before punctuation and at the end of a line.
func (m *marker) escape(i int) int {
	switch {
	case i+1 == len(m.text):
	case m.text[i+1] == '\n':
		m.parts[i] = markup
	case strings.IndexByte(punctuation, m.text[i+1]) >= 0:
		m.parts[i], m.parts[i+1] = markup, verbatim
		return i + 2
	}
	return i + 1
}

// quotation passes over a string, in which nothing is markup.
func (m *marker) quotation(i int) int {
	_, size := utf8.DecodeRuneInString(m.text[i:])
	if i >= m.lineEnd {
		m.lineEnd = m.lineWhere(i, func(string) bool { return true })
	}
	stop := m.find(`"”`, i+size, m.lineEnd, strings.IndexAny)
	if stop < 0 {
		return i + size
	}
	_, size = utf8.DecodeRuneInString(m.text[stop:])
	return stop + size
}

// comment reads an HTML comment. One that opens within a line ends within its
// paragraph, or is wording.
func (m *marker) comment(i int) int {
	limit := m.paragraphEnd
	if m.startsLine(i) {
		limit = len(m.text)
	}
	end := m.find("-->", i+len("<!"), limit, strings.Index)
	if end < 0 {
		return i + 1
	}
	end += len("-->")
	m.set(i, end, remark)
	return end
}

// code reads a span or a fenced block.
func (m *marker) code(i int) int {
	start := m.runEnd(i)
	ticks := m.text[i:start]
	fenced := len(ticks) >= 3 && m.startsLine(i) && strings.HasPrefix(m.text[start:], "\n")
	limit := m.blockEnd
	if fenced {
		limit = len(m.text)
	}
	end := m.find(ticks, start, limit, indexRun)
	if end < 0 {
		return start
	}
	m.set(i, end+len(ticks), markup)
	if fenced {
		m.set(start, end, wording)
		return end + len(ticks)
	}
	m.set(start, end, verbatim)
	// Editors escape the underscores of a name even here.
	hasString := strings.ContainsAny(m.text[start:end], `"“`)
	for j := start; j < end-1 && !hasString; j++ {
		if m.text[j:j+2] == `\_` {
			m.parts[j] = markup
		}
	}
	return end + len(ticks)
}

// indexRun finds a run of backticks that is exactly as long as ticks.
func indexRun(text, ticks string) int {
	for offset := 0; ; {
		i := strings.Index(text[offset:], ticks)
		if i < 0 {
			return -1
		}
		start := offset + i
		offset = len(text) - len(strings.TrimLeft(text[start:], "`"))
		if offset-start == len(ticks) {
			return start
		}
	}
}

// signed matches an operand with a sign, and any marks of its own.
var signed = lazy.Regexp("^[`_\\\\]*[-+−][^\\s*]")

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// emphasis reads a run of stars or underscores. Unlike Markdown, it takes none
// that has an operand on both sides, so A*B*C is a product.
func (m *marker) emphasis(i int) int {
	end := m.runEnd(i)
	sign := m.text[i]
	before, _ := utf8.DecodeLastRuneInString(m.text[:i])
	after, _ := utf8.DecodeRuneInString(m.text[end:])
	followsText := i > 0 && !unicode.IsSpace(before)
	leadsText := end < len(m.text) && !unicode.IsSpace(after)
	if sign == '*' {
		// An operand may have marks of its own.
		before, _ = utf8.DecodeLastRuneInString(strings.TrimRight(m.text[:i], "`_"))
		after, _ = utf8.DecodeRuneInString(strings.TrimLeft(m.text[end:], "`_\\"))
	}
	followsOperand := isWordly(before) || before == ')' || before == ']'
	leadsOperand := isWordly(after) || after == '('
	if followsOperand && leadsOperand || sign == '_' && m.names[m.nameAround(i, end)] {
		return end
	}
	start := i
	if followsText && !leadsOperand {
		start = m.close(sign, i, end)
	}
	multiplies := sign == '*' && signed.MatchString(m.text[end:]) && !m.awaitsValue(i, end-i > 1)
	if start == i && leadsText && !followsOperand && !multiplies {
		m.openers[sign] = append(m.openers[sign], opener{i, end - i})
	}
	return end
}

// close pairs a run with the openers before it, and returns where its rest starts.
func (m *marker) close(sign byte, start, end int) int {
	const boldItalic = 3
	for start < end && len(m.openers[sign]) > 0 {
		stack := m.openers[sign]
		top := &stack[len(stack)-1]
		// A lone star in bold text is not half of its end.
		if top.length > end-start && top.length != boldItalic {
			break
		}
		paired := min(top.length, end-start)
		top.length -= paired
		m.set(top.start+top.length, top.start+top.length+paired, markup)
		m.set(start, start+paired, markup)
		start += paired
		if top.length == 0 {
			m.openers[sign] = stack[:len(stack)-1]
		}
	}
	return start
}

// nameAround gives the word that a run of underscores starts or ends.
func (m *marker) nameAround(start, end int) string {
	if len(m.names) == 0 {
		return ""
	}
	const longest = 256
	inName := func(r rune) bool { return isWordly(r) || r == '_' }
	from, to := max(start-longest, 0), min(end+longest, len(m.text))
	from += len(strings.TrimRightFunc(m.text[from:start], inName))
	to -= len(strings.TrimLeftFunc(m.text[end:to], inName))
	return m.text[from:to]
}

// beforeValue holds the words of the templates after which a value starts.
var beforeValue = []string{"to", "than", "is", "are", "be", "not", "and", "or"}

// awaitsValue reports whether a value starts at an offset. There "*-2*" is
// emphasis, while after an operand its star multiplies. A word in lower case may
// end an operand, as in "P of the tank", but hardly before a bold value.
func (m *marker) awaitsValue(i int, bold bool) bool {
	before := strings.TrimRightFunc(strings.TrimRight(m.text[:i], "_"), unicode.IsSpace)
	last, _ := utf8.DecodeLastRuneInString(before)
	if before == "" || strings.ContainsRune("[(,:+-−/×", last) {
		return true
	}
	if last == '*' {
		return strings.HasSuffix(before, " *") || strings.HasSuffix(before, `\*`)
	}
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return isWordly(r) || r == '_' })):]
	return slices.Contains(beforeValue, word) || bold && !isCode(word)
}
