// Package openfasttrace reads specifications in OpenFastTrace's Markdown, in which a line such as
// `dsn~name~1` opens an item. It goes line by line, as that tool does.
package openfasttrace

// @relation(TOR-READ-15, scope=file)

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// id has two groups: type~name, and the revision.
const id = `(\pL+~\pL[\pL\pN_-]*(?:\.[\pL\pN_-]+)*)~(\d+)`

var (
	opening   = lazy.Regexp("^`?" + id)
	reference = lazy.Regexp(id)
	forward   = lazy.Regexp(`([a-zA-Z]+)\s*-->\s*([a-zA-Z]+(?:,\s*[a-zA-Z]+)*)\s*:\s*` + id)
	keyword   = lazy.Regexp(`^(Description|Rationale|Comment|Covers|Depends|Needs|Tags|Status):\s*(.*)$`)
	bullet    = lazy.Regexp(`^\s{0,3}[-+*]\s*(.*)$`)
	heading   = lazy.Regexp(`^(#+)\s*(.*)$`)
	underline = lazy.Regexp(`^(={3,}|-{3,})$`)
	fence     = lazy.Regexp("^ *(`{3,}|~{3,})[^`]*$")
	onOrOff   = lazy.Regexp(`\boft:(on|off)\b`)
	word      = lazy.Regexp(`\w+`)
)

// Is reports whether a Markdown file opens or forwards an item.
func Is(data []byte) bool {
	if bytes.Count(data, []byte("~")) < 2 {
		return false
	}
	for _, l := range linesOf(document.Glance(data)) {
		if !l.off && !l.code && strings.Contains(l.text, "~") && (isID(l.text) || forward.MatchString(l.text)) {
			return true
		}
	}
	return false
}

// isID reports whether a line is an ID alone. Prose of another format may merely start with one.
func isID(text string) bool {
	found := opening.FindString(text)
	rest := strings.TrimLeft(text[len(found):], "` \t")
	return found != "" && (rest == "" || rest[0] == '<')
}

type line struct {
	text   string
	number int
	// code marks a line of a fenced block, and off one from "oft:off" to "oft:on".
	code, off bool
}

func linesOf(text string) (lines []line) {
	open, off := "", false
	for text := range strings.Lines(text) {
		l := line{text: strings.TrimRight(text, " \t\r\n"), number: len(lines) + 1, code: open != "", off: off}
		var mark []string
		if strings.Contains(text, "oft:") {
			mark = onOrOff.FindStringSubmatch(text)
		}
		switch {
		case mark != nil:
			l.off, off = true, mark[1] == "off"
		case off, !strings.Contains(text, "```") && !strings.Contains(text, "~~~"), !fence.MatchString(l.text):
		case open == "":
			l.code, open = true, fence.FindStringSubmatch(l.text)[1]
		case strings.HasPrefix(strings.TrimSpace(l.text), open):
			open = ""
		}
		lines = append(lines, l)
	}
	return lines
}

type reader struct {
	in      document.Input
	set     document.Set
	outline document.Outline
	// title is the last heading while only empty lines have followed it, and depth is its level.
	title string
	depth int
	open  *draft
	// passing is set inside a stretch of text that belongs to no item.
	passing bool
}

// A draft is an item that may take further lines.
type draft struct {
	document.Item
	revision string
	// part is the keyword under which the next line stands, and parts holds the lines or entries of each.
	part  string
	parts map[string][]string
	// covers holds the place of each entry of Covers.
	covers []diag.Position
}

// Read is a document.Reader.
func Read(in document.Input) (document.Set, error) {
	text, err := in.Text()
	if err != nil {
		return document.Set{}, err
	}
	r := reader{in: in}
	lines := linesOf(text)
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		underlined := i+1 < len(lines) && underline.MatchString(lines[i+1].text)
		switch {
		case l.off || l.code:
			r.literal(l)
		case opening.MatchString(l.text):
			r.begin(l)
		case heading.MatchString(l.text):
			m := heading.FindStringSubmatch(l.text)
			r.heading(len(m[1]), m[2], l)
		case underlined && l.text != "" && !bullet.MatchString(l.text) && !keyword.MatchString(l.text):
			i++
			r.heading(1+strings.IndexByte("=-", lines[i].text[0]), l.text, l)
		case forward.MatchString(l.text):
			r.forward(l)
		case r.open != nil:
			r.extend(l)
		default:
			r.pass(l)
		}
	}
	r.close()
	return r.set, nil
}

// literal takes a line that has no structure.
func (r *reader) literal(l line) {
	if m := opening.FindStringSubmatch(l.text); m != nil {
		r.set.Skip(r.in.At(l.number), "item "+m[1], "it is inside a code fence, or after oft:off")
	}
	if r.open != nil && !l.off {
		r.open.write(l.text)
	}
}

func (r *reader) heading(depth int, text string, l line) {
	r.close()
	r.outline.Enter(depth, text)
	r.title, r.depth, r.passing = text, depth, false
	r.set.Outside(r.in.At(l.number), text)
}

func (r *reader) pass(l line) {
	if l.text == "" {
		return
	}
	at := r.in.At(l.number)
	if !r.passing {
		r.set.Skip(at, "text "+document.Excerpt(l.text), "it stands under no item's ID")
	}
	r.title, r.passing = "", true
	r.set.Outside(at, l.text)
	if m := keyword.FindStringSubmatch(l.text); m != nil && (m[1] == "Needs" || m[1] == "Covers") {
		r.set.Warn(document.MisplacedAttribute, "", at, m[1]+" belongs to no item, and is not read",
			"put a line such as `req~name~1` under the heading")
	}
}

func (r *reader) begin(l line) {
	m := opening.FindStringSubmatch(l.text)
	r.start(m[1], m[2], l)
	if r.title != "" {
		r.outline.Leave(r.depth)
	}
	r.open.Title, r.open.Section = r.title, r.outline.Path()
	r.title = ""
}

func (r *reader) start(id, revision string, l line) {
	r.close()
	at := r.in.At(l.number)
	r.open = &draft{
		Item:     document.Item{ID: id, Position: at, TextAt: at, Section: r.outline.Path()},
		revision: revision, part: "Description", parts: map[string][]string{},
	}
}

// forward reads "arch --> dsn : req~name~1", which stands for an item of the skipped type.
func (r *reader) forward(l line) {
	m := forward.FindStringSubmatch(l.text)
	skipped, needs, original, revision := m[1], m[2], m[3], m[4]
	_, name, _ := strings.Cut(original, "~")
	r.start(skipped+"~"+name, revision, l)
	r.open.write(original + " is forwarded to " + needs + ".")
	r.list("Covers", original+"~"+revision, l)
	r.list("Needs", needs, l)
	r.close()
	r.title = ""
}

func isList(part string) bool {
	return slices.Contains([]string{"Covers", "Depends", "Needs", "Tags"}, part)
}

func (r *reader) extend(l line) {
	d := r.open
	key, entry := keyword.FindStringSubmatch(l.text), bullet.FindStringSubmatch(l.text)
	switch {
	case key != nil && key[1] == "Status":
		d.parts["Status"] = []string{key[2]}
	case key != nil && isList(key[1]):
		d.part = key[1]
		r.list(d.part, key[2], l)
	case key != nil:
		d.part = key[1]
		d.write(key[2])
	case isList(d.part) && entry != nil:
		r.list(d.part, entry[1], l)
	case isList(d.part) && l.text == "":
	default:
		d.write(l.text)
	}
}

// write adds a line of prose. After a list it goes on with the description.
func (d *draft) write(text string) {
	if isList(d.part) {
		d.part = "Description"
	}
	d.parts[d.part] = append(d.parts[d.part], text)
}

func (r *reader) list(part, text string, l line) {
	d, at := r.open, r.in.At(l.number)
	var entries []string
	switch part {
	case "Needs":
		entries = word.FindAllString(text, -1)
	case "Tags":
		entries = strings.Split(text, ",")
	default:
		entries = slices.Compact(reference.FindAllString(text, -1))
		if len(entries) == 0 && text != "" {
			r.set.Warn(document.MalformedID, d.ID, at, document.Excerpt(text)+" under "+part+" names no item",
				"write the ID as type~name~revision")
		}
	}
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if entry == "" || slices.Contains(d.parts[part], entry) {
			continue
		}
		d.parts[part] = append(d.parts[part], entry)
		if part == "Covers" {
			d.covers = append(d.covers, at)
		}
	}
}

func (r *reader) close() {
	d := r.open
	if d == nil {
		return
	}
	r.open, r.passing = nil, false
	prose := func(part string) string { return strings.TrimSpace(strings.Join(d.parts[part], "\n")) }
	if prose("Status") == "rejected" {
		r.set.Skip(d.Position, "requirement "+d.ID, "its status is rejected")
		return
	}
	add := func(key, value string, at diag.Position) {
		if value != "" {
			d.Attributes = append(d.Attributes, document.Attribute{Key: key, Value: value, Position: at})
		}
	}
	d.Text = prose("Description")
	add(document.RevisionKey, d.revision, d.Position)
	add(document.NeedsKey, strings.Join(d.parts["Needs"], ", "), d.Position)
	for i, covered := range d.parts["Covers"] {
		add(document.ParentsKey, covered[:strings.LastIndexByte(covered, '~')], d.covers[i])
		add(document.CoversKey, covered, d.covers[i])
	}
	for _, part := range []string{"Status", "Rationale", "Comment"} {
		add(part, prose(part), d.Position)
	}
	for _, part := range []string{"Depends", "Tags"} {
		add(part, strings.Join(d.parts[part], ", "), d.Position)
	}
	r.set.Items = append(r.set.Items, d.Item)
}
