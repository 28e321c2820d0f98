// Package xmlscan is the one reader of XML. Decode a file first; then Walk tells
// of its tags, Each builds chosen elements one at a time, and Parse builds them
// all. Names lose their prefix, and a DTD's entities are never expanded.
//
// Trees are xmlquery's. Its parsers are not used, since one has no lines, and
// the other miscounts them after text or a comment of several lines.
package xmlscan

// @relation(TOR-INPUT-3, TOR-INPUT-4, scope=file)

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/antchfx/xmlquery"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/source"
)

var declaration = lazy.Regexp(`^\x{FEFF}?\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)`)

// Decode is source.Decode, where the encoding that a file declares outranks the
// named one. A declared UTF says nothing: tools leave it in files of any kind.
func Decode(path string, data []byte, named string) (string, error) {
	declared := declaration.FindSubmatch(data)
	if declared != nil && !strings.HasPrefix(strings.ToLower(string(declared[1])), "utf") {
		named = string(declared[1])
	}
	return source.Decode(path, data, named)
}

// @implements TOR-INPUT-5
func newDecoder(text string) *xml.Decoder {
	d := xml.NewDecoder(strings.NewReader(text))
	// The text has been decoded, whatever its declaration says.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return d
}

// Root returns the name of a file's first element, or "".
func Root[T string | []byte](data T) string {
	head, _ := source.Text("", []byte(data[:min(len(data), 1<<16)])) // the cut may split a character
	d := newDecoder(head)
	for {
		token, err := d.RawToken()
		if err != nil {
			return ""
		} else if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}

// A Visitor is told of a document's parts in order.
type Visitor interface {
	// Start gets an element without its children. A root has the depth 0.
	Start(element *Node, depth int) error
	// Characters must copy what it keeps.
	Characters(text []byte)
	End(name string)
}

const writeAgain = "have the tool write the file again and let it finish, or correct it"

// Walk reads a document to its end, and keeps nothing. There may be several
// roots, as cmocka writes them, but there must be one.
func Walk(at diag.Position, text string, v Visitor) error {
	elements, err := walk(at, newDecoder(text), v)
	if err == nil && elements == 0 {
		at.Line = 1
		return diag.Problem{Position: at, Message: "the file holds no XML element", Remedy: writeAgain}
	}
	return err
}

func walk(at diag.Position, d *xml.Decoder, v Visitor) (elements int, err error) {
	depth := 0
	for {
		at.Line, _ = d.InputPos()
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return elements, nil
		} else if err != nil {
			return elements, malformed(at, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth == MaxDepth {
				return elements, tooDeep(at)
			}
			elements++
			if err := v.Start(newElement(token, at.Line), depth); err != nil {
				return elements, err
			}
			depth++
		case xml.CharData:
			v.Characters(token)
		case xml.EndElement:
			depth--
			v.End(token.Name.Local)
		}
	}
}

func malformed(at diag.Position, err error) error {
	message := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		at.Line, message = syntax.Line, syntax.Msg
	}
	return diag.Problem{Position: at, Message: "the XML is not well-formed: " + message, Remedy: writeAgain}
}

// Each hands visit, whole and one at a time, the outermost elements for which
// wanted is true. It serves the exports of other tools, so it knows the
// entities of HTML, and takes an empty part for one with no such element.
func Each(at diag.Position, text string, wanted func(parent, name string) bool, visit func(*Node)) error {
	d := newDecoder(text)
	d.Entity = xml.HTMLEntity
	_, err := walk(at, d, &builder{wanted: wanted, visit: visit, around: []string{""}})
	return err
}

// Named is the test for Each that wants elements of one name.
func Named(name string) func(_, _ string) bool {
	return func(_, found string) bool { return found == name }
}

// Parse returns a whole document, whose children are its roots.
func Parse(at diag.Position, text string) (*xmlquery.Node, error) {
	document := &xmlquery.Node{Type: xmlquery.DocumentNode}
	return document, Walk(at, text, &builder{
		wanted: func(_, _ string) bool { return true },
		visit:  func(root *Node) { xmlquery.AddChild(document, (*xmlquery.Node)(root)) },
		around: []string{""},
	})
}

// Escape makes text safe between tags and in attributes. It keeps line breaks
// as they are, and replaces the characters that XML cannot hold.
func Escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text))
	return readable.Replace(b.String())
}

var readable = strings.NewReplacer("&#xA;", "\n", "&#39;", "'", "&#34;", "&quot;")
