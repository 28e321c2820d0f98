package problems

import (
	"path"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
)

var (
	heading = lazy.Regexp(`^ {0,3}(#{1,6})[ \t]+(.*?)[ \t#]*$`)
	// fieldLine matches "State: open" as plain text, as an item of a list and with its name in bold, and
	// fieldRow the same as the row of a table.
	fieldLine = lazy.Regexp(`^ {0,3}(?:[-*+][ \t]+)?[*_]*(\pL[\pL\pN _/-]{0,40}?)[*_]*[ \t]*:[*_]*(.*)$`)
	fieldRow  = lazy.Regexp(`^\|[ \t*_]*(\pL[\pL\pN _/-]{0,40}?)[ \t*_:]*\|([^|]*)\|?[ \t]*$`)
	listItem  = lazy.Regexp(`^[ \t]*[-*+][ \t]+(.*)$`)
	// numbered matches the start of a heading that gives a tracker's number, as in "#12: Title".
	numbered = lazy.Regexp(`^#\d+`)
	comment  = lazy.Regexp(`(?s)<!--.*?-->`)
	// wideSpace matches the spaces that come with pasted text, such as the one that does not break.
	wideSpace = lazy.Regexp(`[^\P{Zs} ]`)
	link      = lazy.Regexp(`\[([^\]]*)\]\([^)]*\)`)
)

// A page is a Markdown file that is being read.
type page struct {
	*reader
	in document.Input
	// drafts starts with what stands before any heading with an ID. The last is being written.
	drafts []*draft
	// depth is that of the last draft's heading, or 0 if it has none.
	depth int
	// open is the field that the next lines may continue. If section is set, a heading named it.
	open    field
	section bool
}

func (r *reader) readMarkdown(in document.Input) error {
	text, err := r.decode(in)
	if err != nil {
		return err
	}
	text = comment.ReplaceAllStringFunc(text, func(c string) string { return strings.Repeat("\n", strings.Count(c, "\n")) })
	text = wideSpace.ReplaceAllString(text, " ")
	p := &page{reader: r, in: in, drafts: []*draft{newDraft(in.At(1))}}
	fence := ""
	for i, line := range strings.Split(text, "\n") {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence != "" && strings.HasPrefix(trimmed, fence):
			fence = ""
		case fence != "":
			p.last().add(descriptionField, line)
		case strings.HasPrefix(trimmed, "~~~") || strings.HasPrefix(trimmed, "```") && !strings.Contains(trimmed[3:], "`"):
			fence = trimmed[:3]
		default:
			p.readLine(line, i+1)
		}
	}
	if fence != "" {
		r.problems.Add(p.last().at, "a block of code is never closed, and may hide other reports", "close it with "+fence)
	}
	p.finish()
	return nil
}

func (p *page) last() *draft { return p.drafts[len(p.drafts)-1] }

func (p *page) readLine(line string, number int) {
	if m := heading.FindStringSubmatch(line); m != nil {
		p.readHeading(len(m[1]), m[2], number)
		return
	}
	m := fieldLine.FindStringSubmatch(line)
	if m == nil {
		m = fieldRow.FindStringSubmatch(line)
	}
	if m != nil && p.takes(p.fieldNamed(m[1])) {
		p.open, p.section = p.fieldNamed(m[1]), false
		p.add(p.open, m[2])
		return
	}
	item := listItem.FindStringSubmatch(line)
	trimmed := strings.TrimSpace(line)
	switch {
	case trimmed == "" || trimmed == "---":
		if !p.section && len(p.last().values[p.open]) > 0 {
			p.open = ""
		}
	case p.open == affectsField && item != nil && (m == nil || !strings.HasPrefix(m[2], " ")):
		p.add(affectsField, item[1])
	case p.open == justificationField && (p.section || m == nil):
		justification := p.last().text(justificationField) + " " + trimmed
		p.last().values[justificationField] = []string{justification}
	case p.section && (p.open == affectsField || len(p.last().values[p.open]) == 0):
		p.add(p.open, line)
	case p.open == affectsField && strings.HasSuffix(p.last().text(affectsField), ","):
		p.add(affectsField, line)
	default:
		p.open, p.section = "", false
		p.last().add(descriptionField, line)
	}
}

// takes reports whether a line with the name of a field gives that field. A heading's ID and title stand.
func (p *page) takes(f field) bool {
	return f != "" && (f != idField && f != titleField || len(p.last().values[f]) == 0)
}

func (p *page) add(f field, value string) {
	p.last().add(f, strings.Trim(link.ReplaceAllString(value, "$1"), " \t*`\"'\\"))
}

func (p *page) readHeading(depth int, text string, number int) {
	text = strings.Trim(link.ReplaceAllString(text, "$1"), "*`")
	id, title := document.CutID(strings.TrimPrefix(text, "["))
	if n := numbered.FindString(text); n != "" {
		id, title = n, text[len(n):]
	}
	title = strings.TrimLeft(title, " \t:.]*`-–—")
	p.open, p.section = "", false
	// Below a report's heading, one such as "ARINC429 details" is a part of it. Where nothing was stated yet, the
	// heading above was only the title of the file.
	within := p.depth > 0 && depth > p.depth && document.Stem(id) != document.Stem(p.last().text(idField))
	if id != "" && within && len(p.drafts) == 2 && p.last().bare() && p.drafts[0].bare() && !p.isItem(id) {
		p.drafts, within = p.drafts[:1], false
	}
	named := p.fieldNamed(text)
	switch {
	case id != "" && !within:
		d := newDraft(p.in.At(number))
		d.add(idField, strings.TrimRight(id, ".-"))
		d.add(titleField, title)
		p.drafts = append(p.drafts, d)
		p.depth = depth
	case named != "" && named != descriptionField && named != resolutionField && p.takes(named):
		p.open, p.section = named, true
	case len(p.drafts) == 1 && p.takes(titleField):
		p.last().add(titleField, text)
	default:
		p.last().add(descriptionField, text)
	}
}

// finish takes the reports. Fields before the first heading with an ID, as in front matter, are those of the file's
// only report; without such a heading its ID is in a field, or starts the name of the file.
func (p *page) finish() {
	front, headed := p.drafts[0], p.drafts[1:]
	stated := len(front.values[stateField]) > 0
	fromName := nameID.FindString(path.Base(p.in.Path))
	switch {
	case len(headed) == 1 && stated && len(headed[0].values[stateField]) == 0:
		for f, values := range front.values {
			if len(headed[0].values[f]) == 0 || f == idField {
				headed[0].values[f] = values
			}
		}
	case len(front.values[idField]) > 0 && (stated || len(headed) == 0):
		p.take(front)
	case len(headed) == 0 && (stated || fromName != ""):
		front.add(idField, fromName)
		p.take(front)
	case len(headed) == 0:
		p.passOver(front.at, "the file holds no problem report",
			`start each with a heading such as "# PR-1: Title", or narrow paths under [problems]`)
	case stated:
		p.passOver(front.at, "a state stands before the first problem report, and belongs to none",
			`if it is of a report, start that with a heading such as "# PR-1: Title"`)
	}
	for _, d := range headed {
		p.take(d)
	}
}

// nameID matches the ID with which the name of a file starts: "PR-12" of "PR-12-overflow.md".
var nameID = lazy.Regexp(`^[\pL_-]*\d+`)
