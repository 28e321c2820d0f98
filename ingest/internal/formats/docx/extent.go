package docx

// @relation(TOR-READ-7, scope=file)

import (
	"strings"
	"unicode"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
)

// Word marks no end of a requirement. This file holds the signs of one.

var (
	listItem   = lazy.Regexp(`^\s*([-•*]|\(?\w{1,2}[.)])\s`)
	caption    = lazy.Regexp(`^\s*(?i:table)\b`)
	citesTable = lazy.Regexp(`(?i)\b(table|below|following)\b`)
	labelled   = lazy.Regexp(`^\s*(\[\S+\]|\S+:)\s`)
	weakDemand = lazy.Regexp(`\b(will|should|must)\b`)
)

// splitAtIDs makes a paragraph of each line that opens a requirement after a
// line break, which looks the same on the page.
func (r *reader) splitAtIDs(blocks []block) []block {
	list := make([]block, 0, len(blocks))
	for _, b := range blocks {
		if b.text == b.whole && strings.Contains(b.text, "\n") {
			text, start, end := b.text, 0, 0
			for line := range strings.Lines(text) {
				next := block{at: b.at, text: line, style: b.style, styleID: b.styleID, pictured: b.pictured}
				if id, rest := r.opening(next); end > 0 && id != "" && document.IndexShall(rest) >= 0 {
					b.text, b.whole = text[start:end], text[start:end]
					list, b, start = append(list, b), next, end
				}
				end += len(line)
			}
			b.text, b.whole = text[start:], text[start:]
		}
		list = append(list, b)
	}
	return list
}

// enclosed counts the blocks that belong to a requirement however its opening
// paragraph ends: a table that it cites, and all up to the last of its attributes.
func (r *reader) enclosed(opening string, after []block) (n int) {
	cites, demands := citesTable.MatchString(opening), document.IndexShall(opening) >= 0
	for i, b := range after {
		_, _, isField := r.field(b.text)
		switch id, _ := r.opening(b); {
		case id != "", b.heading > 0, b.rows != nil && r.hasKnownID(b):
			return n
		case b.rows != nil:
			if cites {
				n, cites = i+1, false
			}
		case strings.TrimSpace(b.whole) == "", b.label != "" && !isField:
		case r.traces(b):
			n = i + 1
		case document.IndexShall(b.text) >= 0 && !isField:
			// A second demand may be a requirement that lacks its ID.
			if demands {
				return n
			}
			cites, demands = citesTable.MatchString(b.text), true
		default:
			cites = cites && caption.MatchString(b.text)
		}
	}
	return n
}

// leavesList reports whether an item belongs to a list around the open requirement, and not to one inside it.
//
// @implements TOR-READ-10
func (r *reader) leavesList(b block) bool {
	d := r.open
	_, _, isField := r.field(b.text)
	switch {
	case b.label == "" || d.bounded || isField:
		return false
	case d.opener.label != "" && b.list == d.opener.list && b.depth < d.opener.depth:
		return true
	}
	// All bullets of a document may be one series, and so may numbers that nobody started again.
	return b.label != "-" && r.outer[b.series] && b.series != d.series && d.complete()
}

// traces reports whether a paragraph is an attribute that the audit rests on.
func (r *reader) traces(b block) bool {
	line, _, _ := strings.Cut(b.text, "\n")
	role, value, _ := r.field(line)
	switch value = strings.TrimSpace(value); role {
	case document.Parents:
		return strings.ContainsFunc(value, unicode.IsDigit) || document.Fold(value) == "derived"
	case "derived":
		value = document.Translate("Derived", value)
		return value == "yes" || value == "no"
	case "verification":
		value = document.Translate("Verification", value)
		return value == "test" || value == "analysis" || value == "review"
	}
	return false
}

// isWording reports whether a line that looks like an attribute is a part of the
// open requirement's demand, as "Unit: metres" is in a list of what to display.
func (r *reader) isWording(line string) bool {
	role, _, _ := r.field(line)
	switch d := r.open; {
	case role == "rationale" || r.traces(block{text: line}):
		return false
	case role == document.Title:
		return len(d.lines) > 0 && (d.listing || !strings.HasPrefix(document.Fold(line), "title"))
	default:
		return d.listing && (listItem.MatchString(line) || strings.HasSuffix(d.lines[len(d.lines)-1], ":"))
	}
}
