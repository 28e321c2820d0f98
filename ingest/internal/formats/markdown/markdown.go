// Package markdown reads and writes requirements in Markdown: our own form,
// and reqtraq's.
package markdown

// @relation(TOR-READ-1, scope=file)

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

type reader struct {
	in       document.Input
	text     string
	set      document.Set
	problems diag.List
	outline  document.Outline

	// Offsets in text: where the last comment ends, and the next "-->" and end of
	// a paragraph, which are kept so that no stretch is searched twice.
	commentEnd, nextClose, nextBreak int
	// hidden is the line of the last requirement heading seen inside a fence.
	hidden int
	// margin is the column at which the open fence or comment starts, and uneven
	// the first line that was not indented to fit one.
	margin, uneven int
	// doubtful holds headings that nearly open a requirement and have no other
	// sign of being one.
	doubtful []heading
	reqtraq  *reqtraqItem
	// open is the depth of the last requirement's heading, while only deeper
	// headings have followed it, and else 0.
	open int
}

// Read reads a Markdown file.
func Read(in document.Input) (document.Set, error) {
	text, err := in.Text()
	if err != nil {
		return document.Set{}, err
	}
	r := reader{in: in, text: text, nextBreak: -1}
	r.set.Items = make([]document.Item, 0, min(strings.Count(text, "\n#")+1, len(text)/32))
	r.conflictMarkers()
	r.scan()
	r.closeReqtraq()
	if len(r.doubtful) > 0 {
		stems := map[string]bool{}
		for _, item := range r.set.Items {
			stems[document.Stem(item.ID)] = true
		}
		for _, h := range r.doubtful {
			if stems[document.Stem(nearID(h.text))] {
				r.warnHeading(h)
			}
		}
	}
	return r.set, r.problems.Err()
}

// @implements TOR-READ-2
func (r *reader) conflictMarkers() {
	i := strings.Index(r.text, "<<<<<<< ")
	if i >= 0 && (i == 0 || r.text[i-1] == '\n') && strings.Contains(r.text[i:], "\n>>>>>>> ") {
		r.problems.Add(r.in.At(strings.Count(r.text[:i], "\n")+1), "the file holds an unresolved merge conflict", "resolve it")
	}
}

// opening splits a heading that opens a requirement; id is "" for any other.
func opening(text string) (id, title string) {
	if text != "" && strings.IndexByte("*_`", text[0]) >= 0 {
		mark := text[:len(text)-len(strings.TrimLeft(text, "*_`"))]
		if inside, after, closed := strings.Cut(text[len(mark):], mark); closed {
			text = inside + after
		}
	}
	id, rest := document.CutID(text)
	if strings.HasPrefix(rest, `\_`) || id == "" && strings.Contains(text, `\_`) {
		id, rest = document.CutID(strings.ReplaceAll(text, `\_`, "_"))
	}
	title, colon := strings.CutPrefix(strings.TrimSpace(rest), ":")
	if id == "" || !colon && title != "" {
		return "", ""
	}
	return id, strings.TrimSpace(title)
}

func (r *reader) opens(text string) bool {
	id, _ := opening(text)
	return id != "" && !r.in.Narrows(id)
}

// block reads a heading and the lines up to the next.
func (r *reader) block(h heading, body []line) {
	if r.reqtraqBlock(h, body) {
		return
	}
	id, title := opening(h.text)
	if id == "" || r.in.Narrows(id) {
		r.section(h, id, trim(body))
		return
	}
	r.outline.Leave(h.depth)
	r.open = h.depth
	item := document.Item{ID: id, Title: title, Position: r.at(h), Section: r.outline.Path()}
	item.Attributes, body = r.attributes(trim(body), false)
	r.wording(&item, body)
	r.set.Items = append(r.set.Items, item)
}

func (r *reader) at(h heading) diag.Position {
	return diag.Position{File: r.in.Path, Line: h.line, Column: h.column}
}

// wording sets an item's text, and warns of lines that were meant as more.
func (r *reader) wording(item *document.Item, lines []line) {
	item.TextAt, item.Verbatim = item.Position, true
	if len(lines) == 0 {
		return
	}
	item.TextAt = diag.Position{File: r.in.Path, Line: lines[0].number, Column: 1}
	last, intact := lines[len(lines)-1], true
	for i, l := range lines {
		intact = intact && strings.HasPrefix(r.text[l.offset:], l.text) && (i == 0 || lines[i-1].offset+len(lines[i-1].text)+1 == l.offset)
		if !l.code {
			r.checkLine(item.ID, l)
		}
	}
	if intact {
		item.Text = r.text[lines[0].offset : last.offset+len(last.text)]
	} else {
		parts := make([]string, len(lines))
		for i, l := range lines {
			parts[i] = l.text
		}
		item.Text = strings.Join(parts, "\n")
	}
	item.Text = strings.TrimRight(item.Text, " \t")
	if strings.Count(item.Text, "~~") > 1 && !slices.ContainsFunc(lines, func(l line) bool { return l.code }) {
		r.set.Warn(document.StruckOut, item.ID, item.TextAt, "the text of "+item.ID+" has struck-out words, which are still read", "delete them, or remove the ~~")
	}
}

// checkLine warns of a line that fails to be a heading or an attribute. The
// owner is the ID of the requirement around it, if there is one.
//
// @implements TOR-READ-3
func (r *reader) checkLine(owner string, l line) {
	content := strings.TrimLeft(l.text, " \t>")
	if item, ok := bullet(content); ok {
		content = item
	}
	if content == "" {
		return
	}
	at := diag.Position{File: r.in.Path, Line: l.number, Column: indent(l.text) + 1}
	if text := strings.TrimSpace(strings.TrimLeft(content, "#")); content[0] == '#' && r.opens(text) {
		r.set.Warn(document.MalformedID, nearID(text), at, document.Excerpt(content)+" is not a heading, so it opens no requirement",
			"start the line with one to six # and a space")
		return
	}
	if owner == "" || !strings.Contains(content[:min(len(content), maxKey)], ":") {
		return
	}
	if key, _, ok := keyValue(strings.TrimLeft(content, "-–—+0123456789.) ")); ok && document.KnownKey(key) != "" {
		r.set.Warn(document.MisplacedAttribute, owner, at, fmt.Sprintf("%s is read as part of the text of %s, not as an attribute", document.Excerpt(content), owner),
			fmt.Sprintf(`write "- %s: …" right under the heading`, key))
	} else if id, _ := opening(content); id != "" && len(document.Stem(id)) > 1 && document.Stem(id) == document.Stem(owner) {
		r.set.Warn(document.MalformedID, id, at, fmt.Sprintf("%s is not a heading, so it is read as part of %s", id, owner), "start the line with ### and a space")
	}
}

// section reads a heading that opens no requirement. narrowed is its ID, if
// only the setting ids keeps it from doing so.
func (r *reader) section(h heading, narrowed string, body []line) {
	if h.depth > 0 {
		r.outline.Enter(h.depth, h.text)
	}
	body = r.reqtraqTables(body)
	demands := document.IndexShall(h.text) >= 0
	if h.depth <= r.open {
		r.open = 0
	} else if r.open > 0 && len(body) > 0 && nearID(h.text) == "" {
		id := r.set.Items[len(r.set.Items)-1].ID
		r.set.Warn(document.UnreadContent, id, r.at(h), "the heading "+document.Excerpt(h.text)+" ends "+id+", so the text under it is no part of that requirement",
			"make it bold text instead of a heading, or give it an ID")
	}
	if len(body) > 0 {
		key, _, _ := attributeItem(body[0])
		if document.KnownKey(key) != "" {
			demands = true
			if nearID(h.text) == "" {
				r.set.Warn(document.MisplacedAttribute, "", r.in.At(body[0].number), "the attribute "+key+" belongs to no requirement, since a section's heading is above it",
					"move the list right under the heading with the ID")
			}
		}
		r.set.Skip(r.in.At(body[0].number), "text "+document.Excerpt(body[0].text), "it stands under no requirement heading")
	}
	r.set.Outside(r.at(h), h.text)
	for _, l := range body {
		if !l.code {
			r.checkLine("", l)
			r.set.Outside(r.in.At(l.number), l.text)
			demands = demands || document.IndexShall(l.text) >= 0
		}
	}
	switch {
	case narrowed != "":
		r.set.Skip(r.at(h), "heading "+document.Excerpt(h.text), "it does not match the setting ids, so it is a section")
	case strings.HasPrefix(h.text, "~~") && nearID(h.text) != "":
		r.set.Struck(nearID(h.text), r.at(h))
	case nearID(h.text) == "" || r.in.Narrows(nearID(h.text)):
	case demands:
		r.warnHeading(h)
	default:
		r.doubtful = append(r.doubtful, h)
	}
}

// almost finds an ID behind a section number or a bracket, or with a space or
// a typographic dash in it.
var almost = lazy.Regexp(`^(?:[\d.]+\s+)?[\[(*_~<` + "`" + `\p{Cf}]*(?:([A-Z]{2,})[ \p{Pd}]+(\d+)\s*(?::|$)|(\pL[\pL\d_.\p{Pd}]*))`)

// nearID returns the ID that a heading seems to be meant to start with.
//
// @implements TOR-READ-3
func nearID(text string) string {
	if !strings.ContainsAny(text, "0123456789") {
		return ""
	}
	m := almost.FindStringSubmatch(text)
	if m == nil {
		return ""
	} else if m[1] != "" {
		return m[1] + "-" + m[2]
	}
	id, _ := document.CutID(dashes.Replace(m[3]))
	return strings.TrimRight(id, ".-")
}

var dashes = strings.NewReplacer("‐", "-", "‑", "-", "–", "-", "—", "-")

// @implements TOR-READ-3
func (r *reader) warnHeading(h heading) {
	id := nearID(h.text)
	r.set.Warn(document.MalformedID, id, r.at(h), "the heading "+document.Excerpt(h.text)+" is read as a section, not as a requirement",
		fmt.Sprintf(`to open a requirement, write "%s: Title"`, id))
}
