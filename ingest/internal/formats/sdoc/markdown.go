package sdoc

import (
	"bytes"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
)

var (
	headingLine = lazy.Regexp(`^(#+)(?:\s+(.*))?$`)
	boldField   = lazy.Regexp(`^(- +| +)?\*\*([A-Za-z][\w -]*)\*\*:\s*(.*?)\s*\\?$`)
)

// IsMarkdown reports whether a Markdown file has nodes of StrictDoc: a heading with "**UID**: …" under it.
func IsMarkdown(data []byte) bool {
	if !bytes.Contains(data, []byte("**UID**:")) && !bytes.Contains(data, []byte("U\x00I\x00D\x00*")) {
		return false
	}
	for _, s := range sectionsOf(document.Glance(data)) {
		if s.depth > 1 && valueOf(s.node().fields, "UID") != "" {
			return true
		}
	}
	return false
}

// A section is a heading and the lines under it.
type section struct {
	depth, line int
	title       string
	lines       []string
	// fenced marks those of lines that stand in a block of code.
	fenced []bool
}

func sectionsOf(text string) []section {
	sections, fence, number := []section{{}}, "", 0
	for line := range strings.Lines(text) {
		line, number = strings.TrimRight(line, " \t\r\n"), number+1
		content, fenced := strings.TrimSpace(line), fence != ""
		switch {
		case fenced && strings.HasPrefix(content, fence):
			fence = ""
		case !fenced && (strings.HasPrefix(content, "```") || strings.HasPrefix(content, "~~~")):
			fence = content[:len(content)-len(strings.TrimLeft(content, content[:1]))]
		}
		if m := headingLine.FindStringSubmatch(line); m != nil && !fenced {
			sections = append(sections, section{depth: len(m[1]), line: number, title: m[2]})
			continue
		}
		last := &sections[len(sections)-1]
		last.lines, last.fenced = append(last.lines, line), append(last.fenced, fenced)
	}
	return sections
}

// node reads the block of fields under the heading, and then the content: the statement, unless it names another field.
func (s section) node() node {
	n := node{tag: "REQUIREMENT", line: s.line, fields: []field{{"TITLE", s.title, s.line}}}
	inContent := false
	for i, line := range s.lines {
		number := s.line + 1 + i
		m := boldField.FindStringSubmatch(line)
		last := &n.fields[len(n.fields)-1]
		switch {
		case line == "" && !inContent:
			if len(n.fields) > 1 {
				inContent, n.fields = true, append(n.fields, field{"STATEMENT", "", number + 1})
			}
		case m == nil && !inContent:
			inContent, n.fields = true, append(n.fields, field{"STATEMENT", line, number})
		case m == nil || s.fenced[i] || inContent && m[1] != "":
			last.value += "\n" + line
		case m[1] != "":
			n.relate(strings.HasPrefix(m[1], "-"), field{strings.ToUpper(m[2]), m[3], number})
		case strings.EqualFold(m[2], "Type") && !inContent:
			n.tag = strings.ToUpper(m[3])
			n.fields = append(n.fields, field{"TYPE", "", number})
		default:
			n.fields = append(n.fields, field{strings.ToUpper(m[2]), m[3], number})
		}
	}
	return n
}

func (n *node) relate(opens bool, f field) {
	if opens || len(n.relations) == 0 {
		n.relations = append(n.relations, nil)
	}
	last := &n.relations[len(n.relations)-1]
	switch {
	case f.name == "LINES":
		f.name = "LINE_RANGE"
	case f.name == "ID" && !strings.EqualFold(valueOf(*last, "TYPE"), "File"):
		f.name = "VALUE"
	}
	f.value = strings.Trim(f.value, "`")
	*last = append(*last, f)
}

// ReadMarkdown reads a document in StrictDoc's Markdown.
func ReadMarkdown(in document.Input) (document.Set, error) {
	text, err := in.Text()
	if err != nil {
		return document.Set{}, err
	}
	r := reader{in: in}
	for _, s := range sectionsOf(text) {
		if s.depth > document.MaxSections {
			return document.Set{}, document.TooDeep(in.At(s.line))
		}
		n := s.node()
		r.outline.Leave(s.depth)
		isNode := valueOf(n.fields, "UID") != "" || valueOf(n.fields, "MID") != "" && len(n.relations) > 0
		if s.depth > 1 && isNode && document.KindOf(n.tag) == document.Requirement {
			r.requirement(n)
			continue
		}
		if s.depth > 0 {
			r.outline.Enter(s.depth, s.title)
		}
		if body := strings.TrimSpace(strings.Join(s.lines, "\n")); body != "" {
			r.set.Pass(in.At(s.line+1), "text", body, "it belongs to no node with a UID")
		}
	}
	return r.set, r.problems.Err()
}
