package docx

// @relation(TOR-READ-7, scope=file)

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
)

// A draft is a requirement that may take further paragraphs.
type draft struct {
	document.Item
	lines []string
	// bounded is set where a heading or the end of a cell closes the requirement,
	// so that everything before that belongs to it.
	bounded bool
	// held is set while the same is true because of what follows: see enclosed.
	held    bool
	demands bool
	// rationale is set while paragraphs continue the last attribute.
	rationale bool
	// listing is set from a line of wording that ends in a colon to the end of its list.
	listing          bool
	struck, pictured bool
	// void marks a requirement that is struck out, whose paragraphs go with it.
	void bool
	// opener is the place in a list of its first paragraph, and series that of the last item that it took.
	opener listing
	series int
}

var (
	// clause matches the numbers of appendices, such as A.3.1.
	clause    = lazy.Regexp(`^\pL\.[\d.]*$`)
	firstWord = lazy.Regexp(`^[^\s\x{a0}:\])]+`)
	hyphens   = strings.NewReplacer("\u2011", "-", "\u2010", "-", "\u00ad", "", "\u200b", "")
)

// leading splits off what may be an ID at the start of a paragraph, be it typed
// or made by a list. loose is set if the word may just start a sentence.
func (r *reader) leading(label, text string) (id, rest string, loose bool) {
	if id, _ := document.CutID(strings.TrimLeft(label, "[(")); id != "" && !clause.MatchString(id) {
		return strings.TrimRight(id, "."), strings.TrimSpace(text), false
	}
	text = strings.TrimSpace(hyphens.Replace(text))
	bare := strings.TrimLeft(text, "[(")
	if id, rest = document.CutID(bare); id == "" && r.in.Entry.Pattern != nil {
		id = firstWord.FindString(bare)
		rest = bare[len(id):]
	}
	if first, _ := utf8.DecodeRuneInString(rest); id == "" || rest != "" && !unicode.IsSpace(first) && !strings.ContainsRune(":])–—", first) {
		return "", "", false
	}
	words := strings.TrimLeft(rest, "]):\t \u00a0\n")
	for _, dash := range []string{"- ", "–", "—"} {
		words = strings.TrimPrefix(words, dash)
	}
	first, _ := utf8.DecodeRuneInString(words)
	return strings.TrimRight(id, "."), strings.TrimSpace(words), len(rest)-len(words) == 1 && rest[0] == ' ' && unicode.IsLower(first)
}

func (r *reader) styled(b block) bool {
	return slices.ContainsFunc(r.in.Entries, func(e document.Entry) bool {
		return slices.ContainsFunc(e.Styles, func(s string) bool { return strings.EqualFold(s, b.style) || s == b.styleID })
	})
}

// learnStems finds the families of IDs without the setting ids: those of which
// at least half open a paragraph that says "shall" or "must", or that one follows.
// Names such as RS232 and DO-178C start paragraphs too.
func (r *reader) learnStems(list []block) {
	type tally struct{ all, demanding map[string]bool }
	tallies := map[string]tally{}
	var pending string
	for _, b := range list {
		id, rest, loose := r.leading(b.label, b.whole)
		opens := id != "" && !loose && !clause.MatchString(id) && !isContents(b)
		if opens {
			if _, ok := tallies[document.Stem(id)]; !ok {
				tallies[document.Stem(id)] = tally{map[string]bool{}, map[string]bool{}}
			}
			tallies[document.Stem(id)].all[id], pending = true, id
		} else if b.heading > 0 {
			pending = ""
		}
		if pending != "" && (document.IndexShall(b.whole) >= 0 || strings.Contains(b.whole, " must ") || opens && document.Fold(b.style) == "requirement") {
			tallies[document.Stem(pending)].demanding[pending], pending = true, ""
		} else if opens && strings.HasSuffix(rest, ".") {
			pending = ""
		}
	}
	for stem, t := range tallies {
		r.stems[stem] = 2*len(t.demanding) >= len(t.all)
	}
}

func isContents(b block) bool {
	style := document.Fold(b.style)
	return strings.HasPrefix(style, "toc") || strings.HasPrefix(style, "contents") || style == "tableoffigures"
}

// known reports whether some entry takes a word for an ID.
func (r *reader) known(id string, b block) bool {
	return id != "" && slices.ContainsFunc(r.in.Entries, func(e document.Entry) bool {
		switch {
		case len(e.Styles) > 0:
			return r.styled(b)
		case e.Pattern != nil && e.Pattern.MatchString(id):
			return true
		}
		// What ids rules out is still read, to be reported as not selected.
		return r.stems[document.Stem(id)] && !clause.MatchString(id)
	})
}

// opening returns the ID with which a paragraph opens a requirement, and the rest.
func (r *reader) opening(b block) (id, rest string) {
	text := b.text
	if strings.TrimSpace(text) == "" {
		text = b.whole
	}
	id, rest, loose := r.leading(b.label, text)
	if isContents(b) || !r.known(id, b) || loose && !r.styled(b) {
		return "", ""
	}
	return id, rest
}

// flow reads the blocks of the body, or of a cell.
func (r *reader) flow(blocks []block, inCell bool) {
	blocks = r.splitAtIDs(blocks)
	// The blocks before reach belong to the open requirement.
	reach := 0
	for i, b := range blocks {
		text := strings.TrimSpace(b.text)
		id, rest := r.opening(b)
		if id != "" {
			reach = i + 1 + r.enclosed(rest, blocks[i+1:])
		} else if r.open != nil {
			r.open.held = i < reach
		}
		switch {
		case b.rows != nil:
			r.table(b)
		case id != "":
			r.begin(b, id, rest, inCell)
		case text == "" && strings.TrimSpace(b.whole) == "":
			if r.open != nil && b.pictured {
				r.open.pictured = r.open.pictured || r.open.unfinished()
			}
		case r.struckOpening(b):
		case b.heading > 0 && !inCell:
			r.close()
			r.outline.Enter(b.heading, strings.Join(strings.Fields(text), " "))
			r.set.Outside(b.at, text)
		case r.open != nil && !r.leavesList(b) && r.extend(b):
		default:
			r.outer[b.series] = true
			r.close()
			r.pass(b)
		}
	}
}

// struckOpening recognises a paragraph whose ID alone is crossed out.
func (r *reader) struckOpening(b block) bool {
	b.text = ""
	id, rest := r.opening(b)
	if id != "" {
		r.begin(b, id, rest, false)
	}
	return id != ""
}

func (r *reader) pass(b block) {
	switch {
	case strings.TrimSpace(b.text) == "":
		r.set.Skip(b.at, "paragraph "+document.Excerpt(b.whole), "it is struck out")
	case isContents(b):
		r.set.Skip(b.at, "paragraph "+document.Excerpt(b.text), "it is in a table of contents")
	default:
		r.set.Pass(b.at, "paragraph", b.text, "it starts with no ID, and continues no requirement")
		if r.styled(b) {
			r.set.Warn(document.MalformedID, "", b.at, "the paragraph "+document.Excerpt(b.text)+" has the style "+b.style+" and no ID, and is not read", "start it with an ID")
		} else if r.traces(b) {
			r.set.Warn(document.MisplacedAttribute, "", b.at, document.Excerpt(b.text)+" belongs to no requirement, and is not read", "move it directly under its requirement")
		} else if id, rest, loose := r.leading(b.label, b.text); id != "" && !loose && labelled.MatchString(b.text) && weakDemand.MatchString(rest) && document.IndexShall(rest) < 0 {
			r.set.Warn(document.MalformedID, id, b.at, document.Excerpt(b.text)+` is not read, since few IDs like `+id+` come with "shall"`,
				"if it is a requirement, name such IDs in ids under [[documents]]")
		}
	}
}

// opener matches the first words of the templates, which are never a title.
var opener = lazy.Regexp(`(?i)^(when|while|if|upon) `)

func (r *reader) begin(b block, id, rest string, inCell bool) {
	r.close()
	if b.heading > 0 && !inCell {
		r.outline.Leave(b.heading)
	}
	d := &draft{Item: document.Item{ID: id, Position: b.at, TextAt: b.at, Section: r.outline.Path()},
		bounded: inCell || b.heading > 0, void: strings.TrimSpace(b.text) == "" && strings.TrimSpace(b.whole) != "", struck: b.text != b.whole, pictured: b.pictured}
	first, more, _ := strings.Cut(rest, "\n")
	if document.IndexShall(first) < 0 && (b.heading > 0 || !opener.MatchString(first) && first == strings.TrimRight(first, ".:,;")) {
		d.Title, rest = strings.Join(strings.Fields(first), " "), more
	}
	r.open, d.opener, r.outer[b.series] = d, b.listing, true
	r.take(rest, b)
}

// complete reports whether the wording so far could be all of it.
func (d *draft) complete() bool {
	if len(d.lines) == 0 {
		return false
	}
	last := strings.TrimSpace(d.lines[len(d.lines)-1])
	return !strings.HasSuffix(last, ":") && !strings.HasSuffix(last, ",") && (d.demands || strings.HasSuffix(last, ".") && !opener.MatchString(d.lines[0]))
}

// unfinished reports whether whatever comes next belongs to the requirement.
func (d *draft) unfinished() bool { return d.bounded || d.held || !d.complete() }

// sequel matches a paragraph that carries on a sentence or a template.
var sequel = lazy.Regexp(`^(\p{Ll}|Its? |Then |[-•*] |\(?\w[.)]\s)`)

// extend gives the open requirement a paragraph, if it belongs to it.
func (r *reader) extend(b block) bool {
	d, text := r.open, strings.TrimSpace(b.text)
	_, _, isField := r.field(text)
	isField = isField && !r.isWording(b.line())
	if r.styled(b) && d.complete() && !isField && b.label == "" ||
		!d.unfinished() && !isField && b.label == "" && text != "" && !sequel.MatchString(text) {
		return false
	}
	if id, _, _ := r.leading(b.label, text); id != "" && document.Stem(id) == document.Stem(d.ID) && document.IndexShall(text) >= 0 && !isField {
		r.set.Warn(document.MalformedID, id, b.at, document.Excerpt(text)+" is read as part of "+d.ID, "put a colon after the ID, if it opens a requirement")
	}
	d.struck, d.pictured = d.struck || b.text != b.whole, d.pictured || b.pictured
	if isField {
		b.label = ""
	}
	b.text, d.series = text, cmp.Or(b.series, d.series)
	r.take(b.line(), b)
	return true
}

// field reads a line such as "Rationale: …" or "Traces to: …".
func (r *reader) field(line string) (role document.Role, value string, ok bool) {
	name, value, found := strings.Cut(strings.TrimLeft(line, "-•* \t"), ":")
	if !found || len(name) > 40 {
		return "", "", false
	}
	role = document.Roles([]string{name}, r.in.Entry.Columns)[0]
	return role, value, role != "" && role != document.ID && role != document.Text && role != document.Section
}

// take stores the lines of a paragraph as attributes or as wording.
func (r *reader) take(text string, b block) {
	d := r.open
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\n\u00a0")
		role, value, isField := r.field(line)
		switch {
		case strings.TrimSpace(line) == "":
		case isField && !r.isWording(line):
			d.listing = false
			before := len(d.Attributes)
			d.SetField(role, "", value, b.at)
			d.rationale = role == "rationale" && len(d.Attributes) > before && d.demands
		case d.rationale:
			d.Attributes[len(d.Attributes)-1].Value += "\n" + line
			r.set.Outside(b.at, line)
		default:
			if len(d.lines) == 0 {
				d.TextAt = b.at
			}
			d.lines, d.demands = append(d.lines, line), d.demands || document.IndexShall(line) >= 0
			d.listing = strings.HasSuffix(line, ":") || d.listing && listItem.MatchString(line)
		}
	}
}

func (r *reader) close() {
	d := r.open
	if r.open = nil; d == nil {
		return
	}
	if d.void || d.struck && len(d.lines) == 0 {
		r.set.Struck(d.ID, d.Position)
		return
	}
	if len(d.lines) == 0 {
		d.lines, d.Title = []string{d.Title}, ""
	}
	d.SetField(document.Text, "", strings.Join(d.lines, "\n"), d.TextAt)
	if d.struck {
		r.set.PartlyStruck(d.ID, d.Position)
	}
	if d.pictured {
		r.set.Pictured(d.ID, d.Position)
	}
	r.set.Items = append(r.set.Items, d.Item)
}
