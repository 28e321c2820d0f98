// Package needsjson reads the needs.json that sphinx-needs exports.
package needsjson

// @relation(TOR-READ-16, scope=file)

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

const remedy = `export it again with "sphinx-build -b needs"`

type export struct {
	Current  string             `json:"current_version"`
	Versions map[string]version `json:"versions"`
}

type version struct {
	Needs  map[string]need `json:"needs"`
	Schema struct {
		Properties map[string]struct {
			Kind string `json:"field_type"`
		} `json:"properties"`
	} `json:"needs_schema"`
}

// A need has the fields that its project defines.
type need map[string]json.RawMessage

// text gives a string, number or truth value as written, and a list with commas.
func (n need) text(field string) string {
	raw := n[field]
	var text string
	if json.Unmarshal(raw, &text) == nil || len(raw) == 0 || raw[0] == '{' {
		return text
	}
	if raw[0] == '[' {
		return strings.Join(n.list(field), ", ")
	}
	return string(raw)
}

func (n need) list(field string) (list []string) {
	if json.Unmarshal(n[field], &list) != nil {
		return nil
	}
	return list
}

// Is reports whether a file looks like an export.
func Is(data []byte) bool {
	// UTF-16 has a zero beside each of these letters.
	if len(data) > 2 && (data[0] == 0xff || data[0] == 0xfe) {
		data = bytes.ReplaceAll(data, []byte{0}, nil)
	}
	return bytes.Contains(data, []byte(`"versions"`)) && bytes.Contains(data, []byte(`"needs"`)) &&
		!bytes.Contains(data, []byte(`"reqid"`))
}

type reader struct {
	version
	in  document.Input
	set document.Set
	// links are the fields that hold outgoing links, and named the needs that some requirement links to.
	links, named map[string]bool
}

// Read is a document.Reader. It reads the export's current version.
func Read(in document.Input) (document.Set, error) {
	text, err := in.Text()
	if err != nil {
		return document.Set{}, err
	}
	var file export
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return document.Set{}, problemOf(in, text, err)
	}
	name := file.Current
	if _, found := file.Versions[name]; !found && name == "" && len(file.Versions) == 1 {
		name = slices.Collect(maps.Keys(file.Versions))[0]
	}
	current, found := file.Versions[name]
	if !found {
		return document.Set{}, in.Problem("current_version names none of the file's versions", remedy)
	}
	r := reader{version: current, in: in, links: map[string]bool{}, named: map[string]bool{}}
	for _, other := range slices.Sorted(maps.Keys(file.Versions)) {
		if other != name {
			r.set.Skip(in.At(0), "version "+other, "it is not the current version")
		}
	}
	r.findLinks()
	lines := linesOfNeeds(text, name)
	ids := slices.SortedFunc(maps.Keys(r.Needs), func(a, b string) int {
		return cmp.Or(cmp.Compare(lines[a], lines[b]), cmp.Compare(a, b))
	})
	for _, id := range ids {
		r.add(id, in.At(lines[id]))
	}
	return r.set, nil
}

func problemOf(in document.Input, text string, err error) error {
	var offset int64
	message := "the file is no export of sphinx-needs: "
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, message = syntax.Offset, message+syntax.Error()
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, message = wrong.Offset, message+"this "+wrong.Value+" is not expected here"
	}
	line := 1 + strings.Count(text[:min(int(offset), len(text))], "\n")
	return diag.Problem{Position: in.At(line), Message: message, Remedy: remedy}
}

// linesOfNeeds finds the line of each key of versions.NAME.needs in valid JSON.
func linesOfNeeds(text, version string) map[string]int {
	decoder := json.NewDecoder(strings.NewReader(text))
	lines, line, counted := map[string]int{}, 1, 0
	var enter func(path []string)
	enter = func(path []string) {
		if opening, _ := decoder.Token(); opening != json.Delim('{') {
			return
		}
		for decoder.More() {
			token, err := decoder.Token()
			if err != nil {
				return
			}
			key, _ := token.(string)
			if len(path) > 0 && key == path[0] {
				enter(path[1:])
				return
			}
			if len(path) == 0 {
				line += strings.Count(text[counted:decoder.InputOffset()], "\n")
				lines[key], counted = line, int(decoder.InputOffset())
			}
			_ = decoder.Decode(new(json.RawMessage))
		}
	}
	enter([]string{"versions", version, "needs"})
	return lines
}

// targetOf takes the part and the condition off a link: "REQ_1.a[status == 'open']" leads to REQ_1.
func (r *reader) targetOf(link string) string {
	id, _, _ := strings.Cut(link, "[")
	if whole, _, _ := strings.Cut(id, "."); r.Needs[id] == nil && r.Needs[whole] != nil {
		return whole
	}
	return id
}

// findLinks goes by the schema. An old export has none, and there a list that names a need is one of links.
func (r *reader) findLinks() {
	namesNeed := func(link string) bool { return r.Needs[r.targetOf(link)] != nil }
	for _, n := range r.Needs {
		for field := range n {
			kind := r.Schema.Properties[field].Kind
			switch {
			case r.links[field] || field == "parent_needs":
			case kind != "":
				r.links[field] = kind == "links"
			case !isOwn(field) && field != "tags":
				r.links[field] = field == "links" || n[field+"_back"] != nil || slices.ContainsFunc(n.list(field), namesNeed)
			}
		}
	}
	for _, n := range r.Needs {
		for field := range n {
			if !r.links[field] || n.text("is_external") == "true" {
				continue
			}
			for _, link := range n.list(field) {
				r.named[r.targetOf(link)] = true
			}
		}
	}
}

// own matches the fields that sphinx-needs keeps for itself, or that have their own place in an item.
var own = lazy.Regexp(`_back$|^(is|has|external|constraints|pre|post|parent|id|type)_|^(` +
	`id|type|title|full_title|content|description|sections|section_name|signature|docname|doctype|lineno|` +
	`lineno_content|layout|style|template|jinja_content|modifications|collapse|hide|delete|constraints|arch|parts|` +
	`target_id|content_id|hidden|max_amount|max_content_lines)$`)

func isOwn(field string) bool { return own.MatchString(field) }

// evidence matches the types of need that stand for code or tests, which dossier reads for itself.
var evidence = lazy.Regexp(`^(impl|implementation|tc|(unit|integration|system)?test(case|suite|file|run)?s?)$`)

// passedOver says why a need is no requirement, if it is none. The setting sections can ask for any type.
func (r *reader) passedOver(id string) string {
	n := r.Needs[id]
	kind := n.text("type")
	asked := slices.ContainsFunc(r.in.Entries, func(e document.Entry) bool { return slices.Contains(e.Sections, kind) })
	switch {
	case n.text("is_external") == "true" && !r.named[id]:
		return "it belongs to another project, and nothing here links to it"
	case !asked && (evidence.MatchString(document.Fold(kind)) || document.KindOf(kind) != document.Requirement):
		return "its type " + kind + " is not one of requirements"
	}
	return ""
}

func (r *reader) add(id string, at diag.Position) {
	n := r.Needs[id]
	if why := r.passedOver(id); why != "" {
		r.set.Skip(at, "need "+id, why)
		return
	}
	item := document.Item{ID: id, Position: at, TextAt: at, Origin: &document.Origin{Handle: id, Part: n.text("type")}}
	item.Section = n.list("sections")
	slices.Reverse(item.Section)
	title := cmp.Or(n.text("full_title"), n.text("title"))
	item.SetField(document.Title, "", title, at)
	item.SetField(document.Text, "", cmp.Or(n.text("content"), n.text("description"), title), at)
	item.SetField("", "Type", n.text("type"), at)
	if n.text("is_external") == "true" {
		item.SetField("", "External", "yes", at)
	}
	fields := slices.Sorted(maps.Keys(n))
	for _, field := range fields {
		if r.links[field] {
			r.link(&item, field)
		}
	}
	fields = slices.DeleteFunc(fields, func(field string) bool { return r.links[field] || isOwn(field) })
	for i, role := range document.Roles(fields, r.in.Entry.Columns) {
		if role == document.ID || role == document.Text || role == document.Title || role == document.Section {
			role = ""
		}
		item.SetField(role, fields[i], n.text(fields[i]), at)
	}
	r.set.Items = append(r.set.Items, item)
}

func (r *reader) link(item *document.Item, field string) {
	direction := r.in.Entry.DirectionOf(field, field)
	for _, link := range r.Needs[item.ID].list(field) {
		target := r.targetOf(link)
		switch {
		case direction == document.NoTrace || r.Needs[target] != nil && r.passedOver(target) != "":
			item.SetField("", "Relation "+field, link, item.Position)
		case direction == document.ToChild:
			child := document.Link{Child: target, Parent: item.ID, Key: document.ParentsKey, Position: item.Position}
			r.set.Links = append(r.set.Links, child)
		default:
			item.SetField(document.Parents, "", target, item.Position)
		}
	}
}
