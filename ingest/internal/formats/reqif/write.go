package reqif

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/xmlscan"
)

// statusName is the attribute in which an export states how far a requirement
// is verified.
const statusName = "Dossier verification status"

// An Export is the content of a ReqIF file to write.
type Export struct {
	Title          string
	Time           time.Time
	Specifications []Specification
	// Status holds the verification status by ID, and Parents the IDs of each
	// item's parents.
	Status  map[string]string
	Parents func(*document.Item) []string
}

// A Specification is one document of an Export.
type Specification struct {
	Name  string
	Items []document.Item
}

type writer struct {
	Export
	// The parts of the file that grow as items are written.
	objects, relations, specifications bytes.Buffer
	// keys are the names of the attributes, in order of first use.
	keys  []string
	keyed map[string]bool
	// identifiers maps an ID to its object, and used holds those given out.
	identifiers map[string]string
	used        map[string]bool
	longest     int
}

// xmlName matches what ReqIF allows as an identifier.
var xmlName = lazy.Regexp(`^[A-Za-z_][\w.-]*$`)

// Write gives a ReqIF 1.0 file. An object that came from ReqIF keeps its
// identifier, and any other gets one that depends on its ID alone, so that an
// importing tool updates its objects instead of adding new ones.
func Write(e Export) []byte {
	w := writer{Export: e, keyed: map[string]bool{}, identifiers: map[string]string{}, used: map[string]bool{}, longest: 32000}
	own := make([][]string, len(e.Specifications))
	for i, s := range e.Specifications {
		for _, item := range s.Items {
			var identifier string
			if item.Origin != nil && xmlName.MatchString(item.Origin.Handle) && !w.used[item.Origin.Handle] {
				identifier, w.used[item.Origin.Handle] = item.Origin.Handle, true
			} else {
				identifier = w.fresh("requirement", item.ID)
			}
			if own[i] = append(own[i], identifier); w.identifiers[item.ID] == "" {
				w.identifiers[item.ID] = identifier
			}
		}
	}
	for i, s := range e.Specifications {
		w.specification(s, own[i])
	}
	return w.file()
}

func (w *writer) digest(parts ...string) string {
	return fmt.Sprintf("_%.16x", sha256.Sum256([]byte(w.Title+"\x00"+strings.Join(parts, "\x00"))))
}

// fresh derives an identifier that nothing else in the file has.
func (w *writer) fresh(parts ...string) string {
	identifier := w.digest(parts...)
	if w.used[identifier] {
		identifier = w.digest(append(parts, fmt.Sprint(len(w.used)))...)
	}
	w.used[identifier] = true
	return identifier
}

func (w *writer) identity(identifier, name string) string {
	s := fmt.Sprintf(`IDENTIFIER="%s" LAST-CHANGE="%s"`, identifier, w.Time.UTC().Format(time.RFC3339))
	if name != "" {
		s += ` LONG-NAME="` + quoted(name) + `"`
	}
	return s
}

func quoted(text string) string { return strings.ReplaceAll(xmlscan.Escape(text), "\n", "&#xA;") }

func (w *writer) specification(s Specification, identifiers []string) {
	out := &w.specifications
	fmt.Fprintf(out, "<SPECIFICATION %s>\n<TYPE><SPECIFICATION-TYPE-REF>dossier-specification</SPECIFICATION-TYPE-REF></TYPE>\n<CHILDREN>\n",
		w.identity(w.fresh("specification", s.Name), s.Name))
	node := func(object string) {
		fmt.Fprintf(out, "<SPEC-HIERARCHY %s><OBJECT><SPEC-OBJECT-REF>%s</SPEC-OBJECT-REF></OBJECT>", w.identity(w.fresh("node", object), ""), object)
	}
	enter := func(path []string) {
		heading := w.fresh(append([]string{"heading", s.Name}, path...)...)
		w.object(heading, "heading", xhtmlValue("dossier-chapter", path[len(path)-1]))
		node(heading)
		out.WriteString("<CHILDREN>\n")
	}
	leave := func(int) { out.WriteString("</CHILDREN></SPEC-HIERARCHY>\n") }
	document.Walk(s.Items, enter, leave, func(i int) {
		w.requirement(&s.Items[i], identifiers[i])
		node(identifiers[i])
		out.WriteString("</SPEC-HIERARCHY>\n")
	})
	out.WriteString("</CHILDREN>\n</SPECIFICATION>\n")
}

func (w *writer) object(identifier, kind, values string) {
	fmt.Fprintf(&w.objects, "<SPEC-OBJECT %s>\n<VALUES>\n%s</VALUES>\n<TYPE><SPEC-OBJECT-TYPE-REF>dossier-%s</SPEC-OBJECT-TYPE-REF></TYPE>\n</SPEC-OBJECT>\n",
		w.identity(identifier, ""), values, kind)
}

func (w *writer) requirement(item *document.Item, identifier string) {
	names := []string{"ReqIF.ForeignID", statusName}
	fields := map[string][]string{"ReqIF.ForeignID": {item.ID}, statusName: {w.Status[item.ID]}}
	add := func(name, value string) {
		if fields[name] = append(fields[name], value); len(fields[name]) == 1 {
			names = append(names, name)
		}
	}
	for _, a := range item.Attributes {
		if a.Key != document.ParentsKey && a.Key != statusName && a.Key != "ReqIF.ForeignID" {
			add(a.Key, a.Value)
		}
	}
	for _, parent := range w.Parents(item) {
		if w.identifiers[parent] == "" {
			// A relation must end at an object, so a dangling link stays text.
			add(document.ParentsKey, parent)
			continue
		}
		fmt.Fprintf(&w.relations, "<SPEC-RELATION %s>\n<SOURCE><SPEC-OBJECT-REF>%s</SPEC-OBJECT-REF></SOURCE>\n<TARGET><SPEC-OBJECT-REF>%s</SPEC-OBJECT-REF></TARGET>\n"+
			"<TYPE><SPEC-RELATION-TYPE-REF>dossier-refines</SPEC-RELATION-TYPE-REF></TYPE>\n</SPEC-RELATION>\n",
			w.identity(w.fresh("relation", identifier, parent), ""), identifier, w.identifiers[parent])
	}
	values := xhtmlValue("dossier-name", item.Title) + xhtmlValue("dossier-text", item.Text)
	for _, name := range names {
		value := strings.Join(fields[name], "\n")
		if value == "" {
			continue
		}
		if w.longest = max(w.longest, len(value)); !w.keyed[name] {
			w.keys, w.keyed[name] = append(w.keys, name), true
		}
		values += fmt.Sprintf(`<ATTRIBUTE-VALUE-STRING THE-VALUE="%s"><DEFINITION><ATTRIBUTE-DEFINITION-STRING-REF>%s</ATTRIBUTE-DEFINITION-STRING-REF></DEFINITION></ATTRIBUTE-VALUE-STRING>`+"\n",
			quoted(value), w.digest("attribute", name))
	}
	w.object(identifier, "requirement", values)
}

// layout keeps the line breaks and indentation that XHTML would collapse.
var layout = strings.NewReplacer("\n ", "<xhtml:br/>\u00a0", "\n", "<xhtml:br/>", "  ", "\u00a0\u00a0", "&#x9;", "\u00a0\u00a0\u00a0\u00a0")

func xhtmlValue(definition, text string) string {
	if text == "" {
		return ""
	}
	return "<ATTRIBUTE-VALUE-XHTML><DEFINITION><ATTRIBUTE-DEFINITION-XHTML-REF>" + definition + "</ATTRIBUTE-DEFINITION-XHTML-REF></DEFINITION>" +
		"<THE-VALUE><xhtml:div>" + layout.Replace(xmlscan.Escape(text)) + "</xhtml:div></THE-VALUE></ATTRIBUTE-VALUE-XHTML>\n"
}

func (w *writer) file() []byte {
	definition := func(kind, identifier, name string) string {
		return fmt.Sprintf("<ATTRIBUTE-DEFINITION-%[1]s %[2]s><TYPE><DATATYPE-DEFINITION-%[1]s-REF>dossier-%[3]s</DATATYPE-DEFINITION-%[1]s-REF></TYPE></ATTRIBUTE-DEFINITION-%[1]s>\n",
			kind, w.identity(identifier, name), strings.ToLower(kind))
	}
	attributes := definition("XHTML", "dossier-name", "ReqIF.Name") + definition("XHTML", "dossier-text", "ReqIF.Text")
	for _, name := range w.keys {
		attributes += definition("STRING", w.digest("attribute", name), name)
	}
	head := fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:xhtml="http://www.w3.org/1999/xhtml">
<THE-HEADER>
<REQ-IF-HEADER IDENTIFIER="%s">
<CREATION-TIME>%s</CREATION-TIME>
<REQ-IF-TOOL-ID>dossier</REQ-IF-TOOL-ID>
<REQ-IF-VERSION>1.0</REQ-IF-VERSION>
<SOURCE-TOOL-ID>dossier</SOURCE-TOOL-ID>
<TITLE>%s</TITLE>
</REQ-IF-HEADER>
</THE-HEADER>
<CORE-CONTENT>
<REQ-IF-CONTENT>
<DATATYPES>
<DATATYPE-DEFINITION-STRING %s MAX-LENGTH="%d"/>
<DATATYPE-DEFINITION-XHTML %s/>
</DATATYPES>
<SPEC-TYPES>
<SPEC-OBJECT-TYPE %s>
<SPEC-ATTRIBUTES>
%s</SPEC-ATTRIBUTES>
</SPEC-OBJECT-TYPE>
<SPEC-OBJECT-TYPE %s>
<SPEC-ATTRIBUTES>
%s</SPEC-ATTRIBUTES>
</SPEC-OBJECT-TYPE>
<SPEC-RELATION-TYPE %s/>
<SPECIFICATION-TYPE %s/>
</SPEC-TYPES>
<SPEC-OBJECTS>
`, w.digest("header"), w.Time.UTC().Format(time.RFC3339), xmlscan.Escape(w.Title),
		w.identity("dossier-string", "String"), w.longest, w.identity("dossier-xhtml", "XHTML"),
		w.identity("dossier-requirement", "Requirement"), attributes,
		w.identity("dossier-heading", "Heading"), definition("XHTML", "dossier-chapter", "ReqIF.ChapterName"),
		w.identity("dossier-refines", "Refines"), w.identity("dossier-specification", "Specification"))
	return slices.Concat([]byte(head), w.objects.Bytes(),
		[]byte("</SPEC-OBJECTS>\n<SPEC-RELATIONS>\n"), w.relations.Bytes(),
		[]byte("</SPEC-RELATIONS>\n<SPECIFICATIONS>\n"), w.specifications.Bytes(),
		[]byte("</SPECIFICATIONS>\n</REQ-IF-CONTENT>\n</CORE-CONTENT>\n</REQ-IF>\n"))
}
