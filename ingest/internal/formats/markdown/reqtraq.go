package markdown

// @relation(TOR-READ-14, scope=file)

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
)

// reqtraqID matches the IDs of reqtraq, which no colon follows: a requirement
// or an assumption, the project, the level and a number; or a number alone
// for one that is deleted.
var reqtraqID = lazy.Regexp(`^((?:REQ|ASM)-\w+-\w+-\d+|DELETED-\d+)(?:\s+([^:\s].*))?$`)

// A reqtraqItem is a requirement that is still open: unlike ours, it runs over
// deeper headings, the last of which lists its attributes.
type reqtraqItem struct {
	document.Item
	depth int
	lines []line
}

// reqtraqBlock reads a block if it is in reqtraq's form.
func (r *reader) reqtraqBlock(h heading, body []line) bool {
	var m []string
	if strings.HasPrefix(h.text, "REQ-") || strings.HasPrefix(h.text, "ASM-") || strings.HasPrefix(h.text, "DELETED-") {
		m = reqtraqID.FindStringSubmatch(h.text)
	}
	if open := r.reqtraq; open != nil && m == nil && h.depth > open.depth && !r.opens(h.text) {
		if strings.EqualFold(strings.TrimSuffix(h.text, ":"), "Attributes") {
			var list []document.Attribute
			list, body = r.attributes(trim(body), true)
			for _, a := range list {
				if a.Value = document.Translate(a.Key, a.Value); a.Value != "" {
					open.Attributes = append(open.Attributes, a)
				}
			}
		} else {
			open.lines = append(open.lines, line{text: "**" + h.text + "**", number: h.line})
		}
		open.lines = append(open.lines, body...)
		return true
	}
	r.closeReqtraq()
	if m == nil || m[2] == "" || r.in.Narrows(m[1]) {
		return false
	}
	r.outline.Leave(h.depth)
	item := document.Item{ID: m[1], Title: m[2], Position: r.at(h), Section: r.outline.Path()}
	item.Attributes, body = r.attributes(trim(body), false)
	r.reqtraq = &reqtraqItem{item, h.depth, slices.Clone(body)}
	return true
}

func (r *reader) closeReqtraq() {
	if open := r.reqtraq; open != nil {
		r.reqtraq = nil
		r.wording(&open.Item, trim(open.lines))
		r.addReqtraq(open.Item)
	}
}

func (r *reader) addReqtraq(item document.Item) {
	switch {
	case strings.HasPrefix(item.Title, "DELETED") || strings.HasPrefix(item.ID, "DELETED-"):
		r.set.Skip(item.Position, "requirement "+item.ID, "it is marked DELETED")
	case strings.HasPrefix(item.ID, "ASM-"):
		r.set.Skip(item.Position, "assumption "+item.ID, "an assumption is not a requirement")
	default:
		item.MayDerive = true
		r.set.Items = append(r.set.Items, item)
	}
}

// reqtraqTables reads the rows of reqtraq's tables, and returns the other lines.
func (r *reader) reqtraqTables(body []line) []line {
	var (
		names []string
		roles []document.Role
	)
	return trim(slices.DeleteFunc(body, func(l line) bool {
		row, ok := strings.CutPrefix(strings.TrimSpace(l.text), "|")
		if !ok || l.code {
			names = nil
			return false
		}
		cells := strings.Split(strings.ReplaceAll(strings.TrimSuffix(row, "|"), `\|`, "\x00"), "|")
		if names == nil {
			names, roles = cells, document.Roles(cells, r.in.Entry.Columns)
			return false
		}
		if id := strings.TrimSpace(cells[0]); roles[0] != document.ID || len(cells) > len(names) || !reqtraqID.MatchString(id) || r.in.Narrows(id) {
			return false
		}
		item := document.Item{Position: r.in.At(l.number), Section: r.outline.Path()}
		for i, cell := range cells {
			item.SetField(roles[i], names[i], strings.ReplaceAll(cell, "\x00", "|"), item.Position)
		}
		r.addReqtraq(item)
		return true
	}))
}
