// Package xmlform reads and writes the XML form of a requirements document,
// which docs/requirements.xsd defines.
package xmlform

// @relation(TOR-READ-4, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/antchfx/xmlquery"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
)

// grammar gives the attributes and the child elements of each element. Those
// without children hold text.
var grammar = map[string]struct{ attributes, children []string }{
	"requirements": {[]string{"version"}, []string{"section", "requirement", "note"}},
	"section":      {[]string{"title"}, []string{"section", "requirement", "note"}},
	"requirement":  {[]string{"id", "title"}, []string{"parent", "attribute", "text"}},
	"attribute":    {attributes: []string{"name"}},
}

type reader struct {
	in       document.Input
	set      document.Set
	problems diag.List
}

// Read reads a document, and refuses whatever the schema does not know.
func Read(in document.Input) (document.Set, error) {
	text, err := in.XML()
	if err != nil {
		return document.Set{}, err
	}
	tree, err := xmlscan.Parse(in.At(0), text)
	if err != nil {
		return document.Set{}, err
	}
	r := reader{in: in}
	for _, root := range tree.ChildNodes() {
		version := root.SelectAttr("version")
		switch {
		case root.Data != "requirements":
			r.problems.Add(r.at(root), fmt.Sprintf("the root element is <%s>, not <requirements>", root.Data),
				"follow requirements.xsd, or narrow paths under [[documents]]")
		case version != "" && version != "1":
			r.problems.Add(r.at(root), fmt.Sprintf("version %q of the XML form is unknown", version), "use a newer dossier")
		default:
			r.section(root, nil)
		}
	}
	return r.set, r.problems.Err()
}

func (r *reader) at(n *xmlquery.Node) diag.Position { return r.in.At(n.LineNumber) }

// children checks an element against the grammar, and returns its elements.
func (r *reader) children(n *xmlquery.Node) (list []*xmlquery.Node) {
	rule := grammar[n.Data]
	for _, a := range n.Attr {
		if a.Name.Space == "" && a.Name.Local != "xmlns" && !slices.Contains(rule.attributes, a.Name.Local) {
			r.problems.Add(r.at(n), fmt.Sprintf("<%s> has no attribute %q", n.Data, a.Name.Local),
				diag.Suggest(a.Name.Local, slices.Values(rule.attributes), `write <parent> or <attribute name="…"> inside a requirement`))
		}
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == xmlquery.TextNode && rule.children != nil && strings.TrimSpace(child.Data) != "":
			r.problems.Add(r.at(n), fmt.Sprintf("the text %s stands directly in <%s>", document.Excerpt(child.Data), n.Data), "put it in <text>, or outside a requirement in <note>")
		case child.Type != xmlquery.ElementNode:
		case slices.Contains(rule.children, child.Data):
			list = append(list, child)
		case rule.children == nil:
			r.problems.Add(r.at(child), fmt.Sprintf("<%s> holds plain text, not <%s>", n.Data, child.Data), `write a list as lines that start with "- ", and < as &lt;`)
		default:
			r.problems.Add(r.at(child), fmt.Sprintf("<%s> cannot stand in <%s>", child.Data, n.Data),
				diag.Suggest(child.Data, slices.Values(rule.children), "use one of "+strings.Join(rule.children, ", ")))
		}
	}
	return list
}

func (r *reader) required(n *xmlquery.Node, attribute string) string {
	value := strings.TrimSpace(n.SelectAttr(attribute))
	if value == "" {
		r.problems.Add(r.at(n), fmt.Sprintf("<%s> has no %s", n.Data, attribute), fmt.Sprintf(`add %s="…"`, attribute))
	}
	return value
}

func (r *reader) section(n *xmlquery.Node, headings []string) {
	for _, child := range r.children(n) {
		switch child.Data {
		case "section":
			r.section(child, slices.Clip(append(headings, r.required(child, "title"))))
		case "note":
			r.set.Pass(r.at(child), "note", r.text(child), "a note is not a requirement")
		default:
			r.requirement(child, headings)
		}
	}
}

func (r *reader) requirement(n *xmlquery.Node, headings []string) {
	item := document.Item{ID: r.required(n, "id"), Title: strings.Join(strings.Fields(n.SelectAttr("title")), " "),
		Position: r.at(n), TextAt: r.at(n), Section: headings}
	texts := 0
	for _, child := range r.children(n) {
		switch value := r.text(child); child.Data {
		case "text":
			item.Text, item.TextAt = value, r.at(child)
			texts++
		case "parent":
			item.Attributes = append(item.Attributes, document.Attribute{Key: document.ParentsKey, Value: value, Position: r.at(child)})
		default:
			key := r.required(child, "name")
			item.Attributes = append(item.Attributes, document.Attribute{Key: cmp.Or(document.KnownKey(key), key), Value: value, Position: r.at(child)})
		}
	}
	if texts != 1 {
		r.problems.Add(item.Position, fmt.Sprintf("this requirement has %d <text> elements", texts), "give it exactly one")
	}
	if item.ID != "" {
		r.set.Items = append(r.set.Items, item)
	}
}

// text returns an element's text. If that starts on a new line, the indentation
// of that line is taken off all lines.
func (r *reader) text(n *xmlquery.Node) string {
	r.children(n)
	text := n.InnerText()
	lead := text[:len(text)-len(strings.TrimLeft(text, " \t\n"))]
	if i := strings.LastIndexByte(lead, '\n'); i >= 0 {
		text = strings.ReplaceAll(text, lead[i:], "\n")
	}
	return strings.TrimSpace(text)
}
