package reqif

// @relation(TOR-READ-11, scope=file)

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
)

// content is what one or more ReqIF files define, with references not yet followed.
type content struct {
	// names holds the LONG-NAME of types, attribute definitions and enumeration values.
	names map[string]string
	// definitions lists the attributes of each type, with their default values.
	definitions    map[string][]value
	objects        []*object
	specifications []*object
	relations      []relation
}

// An object is a SPEC-OBJECT or a SPECIFICATION.
type object struct {
	identifier, longName, description, typeRef string
	values                                     []value
	children                                   []*branch
	at                                         diag.Position
}

// A branch is a SPEC-HIERARCHY.
type branch struct {
	object   string
	inTable  bool
	children []*branch
	at       diag.Position
}

type relation struct {
	source, target, typeRef string
	at                      diag.Position
}

type value struct {
	definition string
	// kind is STRING, XHTML, ENUMERATION and so on.
	kind    string
	choices []string
	rendering
}

// name gives the name of what has an identifier, which serves if it has none.
func (c *content) name(identifier string) string { return cmp.Or(c.names[identifier], identifier) }

// add takes in one file.
func (c *content) add(file diag.Position, text string) error {
	root := xmlscan.Root(text)
	if root != "REQ-IF" && root != "" {
		return diag.Problem{Position: file, Message: "the root element is <" + root + ">, not <REQ-IF>", Remedy: "export the file as ReqIF 1.0 or later"}
	}
	wanted := func(parent, _ string) bool {
		switch parent {
		case "DATATYPES", "SPEC-TYPES", "SPEC-OBJECTS", "SPEC-RELATIONS", "SPECIFICATIONS":
			return true
		}
		return false
	}
	err := xmlscan.Each(file, text, wanted, func(n *xmlscan.Node) {
		at := file
		at.Line = n.LineNumber
		switch n.Name() {
		case "SPEC-OBJECT":
			c.objects = append(c.objects, readObject(n, at))
		case "SPECIFICATION":
			c.specifications = append(c.specifications, readObject(n, at))
		case "SPEC-RELATION":
			c.relations = append(c.relations, relation{reference(n, "SOURCE"), reference(n, "TARGET"), reference(n, "TYPE"), at})
		default:
			c.define(n)
		}
	})
	if err == nil && root == "" {
		return diag.Problem{Position: file, Message: "the file holds no XML", Remedy: "export it again"}
	}
	return err
}

func (c *content) define(n *xmlscan.Node) {
	note := func(n *xmlscan.Node) string {
		c.names[n.Attribute("IDENTIFIER")] = strings.TrimSpace(n.Attribute("LONG-NAME"))
		return n.Attribute("IDENTIFIER")
	}
	for _, choice := range n.Find("SPECIFIED-VALUES").Elements() {
		note(choice)
	}
	var list []value
	for _, d := range n.Find("SPEC-ATTRIBUTES").Elements() {
		var v value
		if fallback := d.Find("DEFAULT-VALUE", "*"); fallback != nil {
			v = readValue(fallback)
		}
		v.definition, v.kind = note(d), strings.TrimPrefix(d.Name(), "ATTRIBUTE-DEFINITION-")
		list = append(list, v)
	}
	c.definitions[note(n)] = list
}

func reference(n *xmlscan.Node, name string) string {
	return strings.TrimSpace(n.Find(name, "*").Text())
}

func readObject(n *xmlscan.Node, at diag.Position) *object {
	o := &object{identifier: n.Attribute("IDENTIFIER"), longName: strings.TrimSpace(n.Attribute("LONG-NAME")), description: n.Attribute("DESC"),
		typeRef: reference(n, "TYPE"), children: readBranches(n, at), at: at}
	for _, v := range n.Find("VALUES").Elements() {
		o.values = append(o.values, readValue(v))
	}
	return o
}

func readBranches(n *xmlscan.Node, at diag.Position) (list []*branch) {
	for _, h := range n.Find("CHILDREN").Elements() {
		at.Line = h.LineNumber
		internal := h.Attribute("IS-TABLE-INTERNAL")
		list = append(list, &branch{reference(h, "OBJECT"), internal == "true" || internal == "1", readBranches(h, at), at})
	}
	return list
}

func readValue(n *xmlscan.Node) value {
	v := value{definition: reference(n, "DEFINITION"), kind: strings.TrimPrefix(n.Name(), "ATTRIBUTE-VALUE-")}
	if v.text = n.Attribute("THE-VALUE"); v.kind == "XHTML" {
		// A tool that simplifies a value keeps the original beside it.
		v.rendering = render(cmp.Or(n.Find("THE-VALUE"), n.Find("THE-ORIGINAL-VALUE")))
	}
	for _, choice := range n.Find("VALUES").Elements() {
		v.choices = append(v.choices, strings.TrimSpace(choice.Text()))
	}
	return v
}
