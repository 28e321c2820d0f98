// Package trlc reads the records of TRLC, in which LOBSTER's projects keep their requirements. It needs no model:
// the form of a value tells a reference from a text or a member of an enumeration.
package trlc

// @relation(TOR-READ-16, scope=file)

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/diag"
)

type reader struct {
	in      document.Input
	set     document.Set
	tokens  []token
	own     string
	imports []string
	// sections are the titles of those that are open.
	sections []string
}

type field struct {
	name  token
	value []token
}

// Read is a document.Reader. A record's ID is its package and name, as LOBSTER's tags have it.
func Read(in document.Input) (document.Set, error) {
	content, err := in.Text()
	if err != nil {
		return document.Set{}, err
	}
	r := reader{in: in, tokens: tokensOf(content)}
	if last := r.tokens[len(r.tokens)-1]; last.kind == unclosed {
		return r.set, r.problem(last, "this text or comment is never closed", "end it with the marks that open it")
	}
	for err == nil && r.peek(0).kind != end {
		err = r.entry()
	}
	if err == nil && len(r.sections) > 0 {
		err = r.problem(r.peek(0), "a section is never closed", "end it with }")
	}
	return r.set, err
}

func (r *reader) peek(ahead int) token { return r.tokens[min(ahead, len(r.tokens)-1)] }

func (r *reader) pass(n int) { r.tokens = r.tokens[n:] }

func (r *reader) problem(at token, message, remedy string) error {
	return diag.Problem{Position: r.in.At(at.line), Message: message, Remedy: remedy}
}

func (r *reader) entry() error {
	first, second, opens := r.peek(0), r.peek(1), r.peek(2).is("{")
	twoWords := first.kind == word && second.kind == word
	switch {
	case twoWords && first.value == "package" && r.own == "":
		r.own = second.value
		r.pass(2)
	case r.own == "":
		return r.problem(first, "the file does not start with its package", "write a line such as: package Pump")
	case twoWords && first.value == "import":
		r.imports = append(r.imports, second.value)
		r.pass(2)
	case first.value == "section" && second.kind == text && opens:
		if len(r.sections) == document.MaxSections {
			return document.TooDeep(r.in.At(first.line))
		}
		r.sections = append(r.sections, second.value)
		r.pass(3)
	case first.is("}") && len(r.sections) > 0:
		r.sections = r.sections[:len(r.sections)-1]
		r.pass(1)
	case twoWords && opens:
		r.pass(3)
		fields, err := r.fields()
		if err != nil {
			return err
		}
		r.add(first, second.value, fields)
	default:
		return r.problem(first, document.Excerpt(first.value)+" opens neither a record nor a section",
			`write TYPE NAME { field = "value" }`)
	}
	return nil
}

func (r *reader) atField() bool { return r.peek(0).kind == word && r.peek(1).is("=") }

// fields reads to the end of a record.
func (r *reader) fields() (fields []field, err error) {
	for !r.peek(0).is("}") {
		next := r.peek(0)
		switch {
		case r.atField():
			fields = append(fields, field{name: next})
			r.pass(2)
		case next.kind == end || next.is("{") || len(fields) == 0:
			return nil, r.problem(next, "a field or the end of the record is expected here", `write field = "value", or }`)
		default:
			last := &fields[len(fields)-1]
			last.value = append(last.value, next)
			r.pass(1)
		}
	}
	r.pass(1)
	return fields, nil
}

// reference gives the ID that a word names, or "" for a number, a truth value or a member of an enumeration.
func (r *reader) reference(t token) string {
	if t.kind != word || !unicode.IsLetter([]rune(t.value)[0]) {
		return ""
	}
	switch parts := strings.Split(t.value, "."); {
	case t.value == "true" || t.value == "false" || t.value == "null":
	case len(parts) == 1:
		return r.own + "." + t.value
	case len(parts) == 2 && (parts[0] == r.own || slices.Contains(r.imports, parts[0])):
		return t.value
	}
	return ""
}

// split gives the records that a field refers to, and its other content as text. In a tuple such as 12 rev 3 a word
// may be a separator, so only a word that opens an element can be a reference.
func (r *reader) split(f field) (references []string, words string) {
	var rest strings.Builder
	opening := true
	for _, t := range f.value {
		switch id := r.reference(t); {
		case opening && id != "":
			references = append(references, id)
		case t.is(",") && rest.Len() > 0:
			rest.WriteString("\n")
		case t.kind == word && strings.Contains(t.value, ".") && unicode.IsLetter([]rune(t.value)[0]):
			rest.WriteString(t.value[strings.LastIndexByte(t.value, '.')+1:])
		case !t.is("[") && !t.is("]") && !t.is(","):
			rest.WriteString(t.value)
		}
		opening = t.is("[") || t.is("(") || t.is(",")
	}
	return references, rest.String()
}

func (r *reader) add(typeName token, name string, fields []field) {
	at, id := r.in.At(typeName.line), r.own+"."+name
	kind := typeName.value[strings.LastIndexByte(typeName.value, '.')+1:]
	item := document.Item{
		ID: id, Position: at, TextAt: at, Section: slices.Clone(r.sections),
		Origin: &document.Origin{Handle: id, Part: kind},
	}
	item.SetField("", "Type", kind, at)
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name.value
	}
	for i, role := range document.Roles(names, r.in.Entry.Columns) {
		references, words := r.split(fields[i])
		if role == document.ID || role == document.Section || references != nil {
			role = ""
		}
		item.SetField(role, names[i], words, r.in.At(fields[i].name.line))
		r.link(&item, fields[i].name, references)
	}
	if document.KindOf(kind) != document.Requirement {
		r.set.Pass(at, "record "+id, item.Text, "its type "+kind+" is not one of requirements")
		return
	}
	item.Text = cmp.Or(item.Text, item.Title)
	r.set.Items = append(r.set.Items, item)
}

func (r *reader) link(item *document.Item, name token, references []string) {
	at := r.in.At(name.line)
	direction := r.in.Entry.DirectionOf(name.value, name.value)
	if name.value == "verifies" && !r.in.Entry.NamesRelations() {
		direction = document.ToParent // the record is a test's specification, and tests trace to it in turn
	}
	for _, target := range references {
		switch direction {
		case document.NoTrace:
			item.SetField("", "Relation "+name.value, target, at)
		case document.ToChild:
			child := document.Link{Child: target, Parent: item.ID, Key: document.ParentsKey, Position: at}
			r.set.Links = append(r.set.Links, child)
		default:
			item.SetField(document.Parents, "", target, at)
		}
	}
}
