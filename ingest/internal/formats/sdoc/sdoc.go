// Package sdoc reads StrictDoc's documents.
package sdoc

// @relation(TOR-READ-12, scope=file)

import (
	"bytes"
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

var (
	tagLine   = lazy.Regexp(`^\[\[?(/?)([A-Z][A-Z0-9_]*)\]\]?$`)
	fieldLine = lazy.Regexp(`^(- +| +)?([A-Za-z][\w-]*):(?:\s+(.*))?$`)
)

// A node is a tag such as [REQUIREMENT] and the fields under it.
type node struct {
	tag    string
	line   int
	fields []field
	// relations holds the items of RELATIONS, each a list of fields.
	relations [][]field
}

type field struct {
	name, value string
	line        int
}

func valueOf(fields []field, name string) string {
	for _, f := range fields {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

type reader struct {
	in       document.Input
	set      document.Set
	problems diag.List
	outline  document.Outline
	depth    int
}

// Read reads a document. It needs no grammar: a node of any tag with a UID is a
// requirement, unless its tag says that it is a section or a note.
func Read(in document.Input) (document.Set, error) {
	if nestsTooDeep(in.Data) {
		return document.Set{}, document.TooDeep(in.At(0))
	}
	text, err := in.Text()
	if err != nil {
		return document.Set{}, err
	}
	r := reader{in: in}
	lines := strings.Split(text, "\n")
	// until moves i to the line that ends a block of text, and returns the text.
	until := func(i *int, end string) string {
		start := *i + 1
		var quoted example
		for *i = start; *i < len(lines) && (quoted.holds(lines[*i]) || strings.TrimSpace(lines[*i]) != end); *i++ {
			if end == "<<<" && *i+1 < len(lines) && strings.HasSuffix(strings.TrimSpace(lines[*i]), ": >>>") && fieldLine.MatchString(lines[*i]) && lines[*i][0] != ' ' {
				break
			}
		}
		if *i == len(lines) || strings.TrimSpace(lines[*i]) != end {
			r.problems.Add(in.At(start), "this block of text is never closed", "end it with a line "+end)
		}
		return strings.Join(lines[start:*i], "\n")
	}
	var open node
	for i := 0; i < len(lines) && r.depth <= document.MaxSections; i++ {
		text, number := strings.TrimRight(lines[i], " \t"), i+1
		if text == "" {
			continue
		}
		if m := tagLine.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
			r.add(open)
			if open = (node{tag: m[1] + m[2], line: number}); open.tag == "FREETEXT" {
				open.fields = []field{{"STATEMENT", until(&i, "[/FREETEXT]"), number}}
			}
			continue
		}
		m := fieldLine.FindStringSubmatch(text)
		switch {
		case open.tag == "GRAMMAR" && (m != nil || text[0] == ' '), open.tag == "DOCUMENT" && text[0] == ' ':
		case m == nil || open.tag == "" || open.tag[0] == '/':
			r.problems.Add(in.At(number), document.Excerpt(text)+" is neither a tag nor a field of one", "write FIELD: value under a tag, and put text of several lines between >>> and <<<")
		case strings.HasPrefix(m[1], "-"):
			open.relations = append(open.relations, []field{{m[2], m[3], number}})
		case m[1] != "" && len(open.relations) > 0:
			last := &open.relations[len(open.relations)-1]
			*last = append(*last, field{m[2], m[3], number})
		case m[3] == ">>>":
			open.fields = append(open.fields, field{m[2], until(&i, "<<<"), number + 1})
		default:
			open.fields = append(open.fields, field{m[2], m[3], number})
		}
	}
	if r.depth <= document.MaxSections {
		r.add(open)
	}
	return r.set, r.problems.Err()
}

// An example counts the blocks of text that are open inside another, as in a manual that shows the notation.
type example int

// holds takes the next line, and reports whether it belongs to such a block. All its lines are indented.
func (e *example) holds(line string) bool {
	text := strings.TrimSpace(line)
	switch {
	case text == "" || strings.HasPrefix(line, text):
		return false
	case strings.HasSuffix(text, ">>>"):
		*e++
	case text == "<<<" && *e > 0:
		*e--
		return true
	}
	return *e > 0
}

// nestsTooDeep looks at the tags of sections alone, so that a long file is
// refused at once. Read still counts, for the encodings that hide them here.
func nestsTooDeep(data []byte) bool {
	depth := 0
	for before := range bytes.SplitSeq(data, []byte("SECTION]")) {
		if bytes.HasSuffix(before, []byte("[/")) {
			depth = max(depth-1, 0)
		} else if bytes.HasSuffix(before, []byte("\n[")) || bytes.HasSuffix(before, []byte("\n[[")) {
			if depth++; depth > document.MaxSections {
				return true
			}
		}
	}
	return false
}

func (r *reader) add(n node) {
	at, title := r.in.At(n.line), valueOf(n.fields, "TITLE")
	switch {
	case n.tag == "/SECTION":
		r.outline.Leave(max(r.depth, 1))
		r.depth = max(r.depth-1, 0)
	case n.tag == "" || n.tag[0] == '/':
	case n.tag == "DOCUMENT":
		r.outline.Enter(0, title)
	case n.tag == "SECTION":
		if r.depth++; r.depth > document.MaxSections {
			r.problems.Take(at, document.TooDeep(r.in.At(0)))
			return
		}
		r.outline.Enter(r.depth, title)
		r.set.Outside(at, valueOf(n.fields, "STATEMENT"))
	case n.tag == "GRAMMAR":
		r.set.Skip(at, "grammar", "it describes the fields")
	case n.tag == "DOCUMENT_FROM_FILE":
		r.set.Includes = append(r.set.Includes, document.Include{Path: path.Join(path.Dir(r.in.Path), valueOf(n.fields, "FILE")), Position: at})
	case document.KindOf(n.tag) != document.Requirement:
		r.set.Pass(at, "text", valueOf(n.fields, "STATEMENT"), "it is a ["+n.tag+"] node")
	default:
		r.requirement(n)
	}
}

func (r *reader) requirement(n node) {
	at := r.in.At(n.line)
	item := document.Item{Position: at, TextAt: at, Section: r.outline.Path()}
	names := make([]string, len(n.fields))
	for i, f := range n.fields {
		names[i] = f.name
	}
	for i, role := range document.Roles(names, r.in.Entry.Columns) {
		f := n.fields[i]
		if role == document.ID && item.ID != "" {
			r.problems.Add(r.in.At(f.line), item.ID+" has a second "+f.name, "put a tag such as [REQUIREMENT] before it")
		}
		item.SetField(role, f.name, f.value, r.in.At(f.line))
	}
	if item.ID == "" {
		what := document.Excerpt(cmp.Or(item.Title, item.Text))
		r.set.Skip(at, "["+n.tag+"] "+what, "it has no UID")
		r.set.Warn(document.MalformedID, "", at, "the ["+n.tag+"] "+what+" has no UID, and is not read", "give it a line UID: …")
		return
	}
	for _, relation := range n.relations {
		kind, at := valueOf(relation, "TYPE"), r.in.At(relation[0].line)
		switch value := cmp.Or(valueOf(relation, "VALUE"), valueOf(relation, "PATH")); {
		case kind == "" || value == "":
			r.problems.Add(at, "this relation lacks its TYPE or its VALUE", `write "- TYPE: Parent" and, indented under it, "VALUE: …"`)
		case strings.EqualFold(kind, "Parent"):
			item.SetField(document.Parents, "", value, at)
		case strings.EqualFold(kind, "Child"):
			r.set.Links = append(r.set.Links, document.Link{Child: value, Parent: item.ID, Key: document.ParentsKey, Position: at})
		case strings.EqualFold(kind, "File"):
			item.Files = append(item.Files, r.fileRelation(value, relation, at))
			item.SetField("", kind, value, at)
		default:
			item.SetField("", kind, value, at)
		}
	}
	r.set.Items = append(r.set.Items, item)
}

var lineRange = lazy.Regexp(`^(\d{1,9})(?:\s*[,-]\s*(\d{1,9}))?$`)

func (r *reader) fileRelation(file string, fields []field, at diag.Position) project.FileRelation {
	relation := project.FileRelation{
		Position: at, Path: strings.ReplaceAll(file, `\`, "/"), Role: valueOf(fields, "ROLE"),
		Function: valueOf(fields, "FUNCTION"), Class: valueOf(fields, "CLASS"),
	}
	if name := valueOf(fields, "ID"); strings.EqualFold(valueOf(fields, "ELEMENT"), "class") {
		relation.Class = name
	} else {
		relation.Function = cmp.Or(relation.Function, name)
	}
	lines := valueOf(fields, "LINE_RANGE")
	if lines == "" {
		return relation
	}
	if m := lineRange.FindStringSubmatch(lines); m != nil {
		relation.From, _ = strconv.Atoi(m[1])
		relation.To, _ = strconv.Atoi(cmp.Or(m[2], m[1]))
	}
	if relation.From < 1 || relation.To < relation.From {
		r.problems.Add(at, document.Excerpt(lines)+" is no range of lines", `write the first and the last, as in "2, 9"`)
	}
	return relation
}
