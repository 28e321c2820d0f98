// Package reqif reads and writes the Requirements Interchange Format.
package reqif

// @relation(TOR-READ-11, scope=file)

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/archive"
	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

type reader struct {
	content
	in       document.Input
	set      document.Set
	problems diag.List
	// byIdentifier holds the objects, and placed those that are dealt with.
	byIdentifier map[string]*object
	placed       map[*object]bool
	roles        map[string][]document.Role
}

func newReader(in document.Input) *reader {
	return &reader{in: in, content: content{names: map[string]string{}, definitions: map[string][]value{}},
		set: document.Set{Handles: map[string]string{}}, byIdentifier: map[string]*object{}, placed: map[*object]bool{}, roles: map[string][]document.Role{}}
}

// Read reads a .reqif file. Each of its objects becomes an item or is
// accounted for, once.
func Read(in document.Input) (document.Set, error) {
	text, err := in.XML()
	if err != nil {
		return document.Set{}, err
	}
	r := newReader(in)
	if err := r.add(in.At(0), text); err != nil {
		return document.Set{}, err
	}
	return r.interpret()
}

// ReadArchive reads the .reqif files in a .reqifz as one.
func ReadArchive(in document.Input) (document.Set, error) {
	a, err := archive.Open(in)
	if err != nil {
		return document.Set{}, err
	}
	r, files := newReader(in), 0
	for _, name := range slices.Sorted(slices.Values(a.Names)) {
		switch extension := strings.ToLower(path.Ext(name)); {
		case extension == ".reqifz":
			r.problems.Add(a.At(name), "the archive holds another archive", "unpack the outer one")
		case extension != ".reqif" || strings.HasPrefix(path.Base(name), "._"):
			r.set.Skip(a.At(name), "attachment", "only the .reqif members are read")
		default:
			files++
			text, err := a.XML(name)
			if err == nil {
				err = r.add(a.At(name), text)
			}
			r.problems.Take(a.At(name), err)
		}
	}
	if files == 0 {
		r.problems.Add(in.At(0), "the archive holds no .reqif file", "export it again")
	}
	return r.interpret()
}

// A setting is where an object stands.
type setting struct {
	specification, prefix string
	section               []string
}

func (r *reader) interpret() (document.Set, error) {
	var names []string
	for _, o := range r.objects {
		if first := r.byIdentifier[o.identifier]; first == nil {
			r.byIdentifier[o.identifier] = o
		} else if slices.EqualFunc(first.values, o.values, func(a, b value) bool { return a.text == b.text && slices.Equal(a.choices, b.choices) }) {
			r.placed[o] = true
			r.set.Skip(o.at, "object "+o.identifier, "it repeats an object with the same identifier and values")
		}
	}
	if len(r.objects) > 0 && len(r.in.Entry.Columns) > 0 {
		for _, list := range r.definitions {
			for _, d := range list {
				names = append(names, r.name(d.definition))
			}
		}
		for _, o := range r.objects {
			for _, v := range o.values {
				if _, defined := r.names[v.definition]; !defined {
					names = append(names, v.definition)
				}
			}
		}
		r.in.MissingColumns(names, r.in.At(0), &r.problems)
	}
	for _, s := range r.specifications {
		where := setting{specification: s.longName}
		for _, v := range r.values(s) {
			switch document.Fold(r.name(v.definition)) {
			case "reqifprefix", "prefix":
				where.prefix = strings.TrimSpace(v.text)
			case "reqifname":
				where.specification = cmp.Or(strings.TrimSpace(v.text), where.specification)
			}
		}
		r.walk(s.children, where)
	}
	for _, o := range r.objects {
		if !r.placed[o] {
			r.object(o, &branch{}, setting{})
		}
	}
	for _, relation := range r.relations {
		r.relate(relation)
	}
	return r.set, r.problems.Err()
}

func (r *reader) walk(branches []*branch, where setting) {
	for _, b := range branches {
		inner := where
		if o := r.byIdentifier[b.object]; o == nil {
			r.set.Warn(document.UnreadContent, "", b.at, fmt.Sprintf("the specification lists the object %q, which the file lacks", b.object),
				"export it again with all its objects, or add the file that holds it to [[documents]]")
		} else if !r.placed[o] {
			if heading := r.object(o, b, where); heading != "" {
				inner.section = slices.Clip(append(where.section, heading))
			}
		}
		r.walk(b.children, inner)
	}
}

// values returns an object's values in the order of its type, with the defaults.
func (r *reader) values(o *object) []value {
	list := slices.Clone(r.definitions[o.typeRef])
	index := make(map[string]int, len(list))
	for i, d := range list {
		index[d.definition] = i
	}
	for _, v := range o.values {
		if i, ok := index[v.definition]; ok {
			list[i] = v
			delete(index, v.definition)
		} else {
			list = append(list, v)
		}
	}
	for i, v := range list {
		if v.choices != nil {
			names := make([]string, len(v.choices))
			for j, choice := range v.choices {
				names[j] = r.name(choice)
			}
			list[i].text = strings.Join(names, ", ")
		}
	}
	return list
}

// assign finds the role of each value. Tools differ in what they call the text,
// so where no name is a usual one, the likeliest value is taken.
func (r *reader) assign(values []value) []document.Role {
	names := make([]string, len(values))
	for i, v := range values {
		// An ID attribute that this object leaves empty makes way for the next.
		name := r.name(v.definition)
		if folded := document.Fold(name); v.text == "" && strings.HasSuffix(folded, "id") || folded == "requirement" && v.kind != "STRING" && v.kind != "XHTML" {
			continue
		}
		names[i] = name
	}
	key := strings.Join(names, "\x00")
	if r.roles[key] == nil {
		r.roles[key] = document.Roles(names, r.in.Entry.Columns)
	}
	roles := r.roles[key]
	if _, set := r.in.Entry.Columns["text"]; set || slices.Contains(roles, document.Text) {
		return roles
	}
	best, bestScore := -1, 0
	for i, v := range values {
		if roles[i] != "" || v.text == "" || v.kind != "STRING" && v.kind != "XHTML" || strings.HasPrefix(names[i], "ReqIF.") {
			continue
		}
		score, name := 1, document.Fold(names[i])
		if strings.HasSuffix(name, "txt") || strings.HasSuffix(name, "text") {
			score += 4
		}
		if document.IndexShall(v.text) >= 0 {
			score += 2
		}
		if v.kind == "XHTML" {
			score++
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	if roles = slices.Clone(roles); best >= 0 {
		roles[best] = document.Text
	}
	return roles
}

var number = lazy.Regexp(`^\d+$`)

// object makes an item of an object or accounts for it. It returns the heading
// that the object is, if it is one.
func (r *reader) object(o *object, b *branch, where setting) (heading string) {
	r.placed[o] = true
	item := document.Item{Position: o.at, TextAt: o.at, Section: where.section, Origin: &document.Origin{Handle: o.identifier, Part: where.specification}}
	var (
		values                    = r.values(o)
		kind                      = document.KindOf(r.names[o.typeRef])
		chapter                   string
		deleted, struck, pictured bool
		textStruck                bool
	)
	for i, role := range r.assign(values) {
		v, name := values[i], r.name(values[i].definition)
		struck, pictured = struck || v.struck, pictured || v.pictured && role == document.Text
		textStruck = textStruck || v.struck && role == document.Text
		switch folded := document.Fold(name); {
		case role == "" && folded == "reqifchaptername":
			chapter = strings.Join(strings.Fields(v.text), " ")
		case folded == "reqifforeigndeleted":
			deleted = v.text == "true" || v.text == "1"
		case name == statusName:
			// A status that an earlier export wrote says nothing of this commit.
		default:
			if role == "" {
				kind = max(kind, document.KindIn(name, v.text))
			}
			item.SetField(role, name, v.text, o.at)
		}
	}
	if id, rest := document.CutID(o.longName); item.ID == "" && id != "" && rest == "" {
		item.ID = id
	} else if number.MatchString(item.ID) {
		item.ID = where.prefix + item.ID
	}
	item.ID = cmp.Or(item.ID, o.identifier)
	if item.Title = cmp.Or(chapter, item.Title); item.Title == "" && o.longName != item.ID && !number.MatchString(o.longName) {
		item.Title = strings.Join(strings.Fields(o.longName), " ")
	}
	if item.Text == "" {
		item.SetField(document.Text, "", o.description, o.at)
	}
	r.set.Handles[o.identifier] = item.ID

	what := "object " + item.ID
	switch typed := strings.Contains(document.Fold(r.names[o.typeRef]), "requirement"); {
	case deleted:
		r.set.Skip(o.at, what, "it is marked as deleted")
	case item.Text == "" && textStruck:
		r.set.Struck(item.ID, o.at)
	case b.inTable:
		r.set.Pass(o.at, what, cmp.Or(item.Text, item.Title), "it is a part of a table")
	case kind == document.Note:
		r.set.Pass(o.at, what, item.Text, "its type marks it as a note")
	case kind == document.Heading, item.Text == "" && item.Title != "" && (chapter != "" || len(b.children) > 0 && !typed):
		heading = cmp.Or(item.Title, strings.Join(strings.Fields(item.Text), " "))
		r.set.Pass(o.at, what, strings.TrimSpace(item.Title+"\n"+item.Text), "it is a heading")
	case item.Text == "" && item.Title == "" && !typed:
		r.set.Skip(o.at, what, "it has neither text nor title")
	default:
		if item.Section == nil && where.specification != "" {
			item.Section = []string{where.specification}
		}
		if struck {
			r.set.PartlyStruck(item.ID, o.at)
		}
		if pictured {
			r.set.Pictured(item.ID, o.at)
		}
		r.set.Items = append(r.set.Items, item)
		return ""
	}
	for _, a := range item.Attributes {
		if !deleted && item.Text == "" {
			r.set.Outside(o.at, a.Value)
		}
	}
	return heading
}

// relate reads a relation as leading from child to parent, unless the settings
// or the name of its type say otherwise.
func (r *reader) relate(rel relation) {
	name := r.name(rel.typeRef)
	link := document.Link{Child: rel.source, Parent: rel.target, Key: document.ParentsKey, Position: rel.at}
	switch r.in.Entry.DirectionOf(name, r.names[rel.typeRef]) {
	case document.ToParent:
	case document.ToChild:
		link.Child, link.Parent = link.Parent, link.Child
	case document.NoTrace:
		link.Key = "Relation " + name
		r.set.Skip(rel.at, fmt.Sprintf("relation %q", name), "its type is not one between parent and child, so it is kept as an attribute")
	}
	link.Child, link.Parent = cmp.Or(link.Child, "(unnamed)"), cmp.Or(link.Parent, "(unnamed)")
	r.set.Links = append(r.set.Links, link)
}
