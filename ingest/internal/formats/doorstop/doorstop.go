// Package doorstop reads Doorstop's items, each a file in YAML or in Markdown
// with a YAML header.
package doorstop

// @relation(TOR-READ-13, scope=file)

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// SettingsFile marks a folder as one of Doorstop's documents.
const SettingsFile = ".doorstop.yml"

// The limits of an item. The YAML parser's cost grows faster than its input.
const (
	MaxSize   = 256 << 10
	MaxTokens = 10_000
	MaxDepth  = 100
)

var markdownItem = lazy.Regexp(`\A---\n(?s:.*?)(?m:^links:(?s:.*?)^normative:(?s:.*?)^---)`)

// IsMarkdownItem reports whether a Markdown file has Doorstop's header.
func IsMarkdownItem(data []byte) bool {
	head, _ := source.Text("", data[:min(len(data), 8<<10)]) // the cut may split a character
	return strings.Contains(head, "\nnormative:") && markdownItem.MatchString(head)
}

// Read reads one item, whose ID is its file's name.
func Read(in document.Input) (set document.Set, err error) {
	base := path.Base(in.Path)
	if base == SettingsFile || base == "index.yml" {
		set.Skip(in.At(0), "file", "it holds Doorstop's settings or outline")
		return set, nil
	}
	if len(in.Data) > MaxSize {
		return set, in.Problem(fmt.Sprintf("the item is larger than the limit of %d KiB", MaxSize>>10), "split it, or narrow paths under [[documents]]")
	}
	text, err := in.Text()
	if err != nil {
		return set, err
	}
	item := document.Item{ID: strings.TrimSuffix(base, path.Ext(base)), Position: in.At(1), TextAt: in.At(1)}
	if IsMarkdownItem(in.Data) {
		header, body, _ := strings.Cut(text[len("---"):], "\n---")
		if body = strings.TrimSpace(body); strings.HasPrefix(body, "# ") {
			item.Title, body, _ = strings.Cut(body[len("# "):], "\n")
		}
		item.SetField(document.Text, "", body, in.At(strings.Count(text[:strings.LastIndex(text, body)], "\n")+1))
		text = header
	}
	fields, err := parse(in, text)
	if err != nil {
		return set, err
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = plain(f.Key)
	}
	roles := document.Roles(names, in.Entry.Columns)
	if item.Text == "" && !slices.Contains(roles, document.Text) && !slices.Contains(names, "normative") {
		return set, in.Problem("the file is not a Doorstop item: it has no text", "narrow paths under [[documents]]")
	}
	for i, f := range fields {
		name, value, at := names[i], plain(f.Value), in.At(f.Key.GetToken().Position.Line)
		no := document.Translate("Derived", value) == "no"
		switch {
		case name == "active" && no:
			set.Skip(item.Position, "item "+item.ID, "it is not active")
			return set, nil
		case name == "normative" && no:
			item.SetField("", document.NormativeKey, "no", at)
			item.SetField("template", "", "none", at)
		case name == "active", name == "normative", name == "reviewed", name == "derived" && no:
		case roles[i] == document.Parents:
			item.SetField(roles[i], name, links(f.Value), at)
		case (name == "ref" || name == "references") && !strings.EqualFold(in.Entry.Columns[string(roles[i])], name):
			item.Files = append(item.Files, references(in, f.Value)...)
			item.SetField("", name, value, at)
		case roles[i] == document.ID && in.Entry.Columns["id"] == "":
			item.SetField("", name, value, at)
		default:
			item.SetField(roles[i], name, value, at)
		}
	}
	if folder := path.Base(path.Dir(in.Path)); folder != "." && item.Section == nil {
		item.Section = []string{folder}
	}
	set.Items = append(set.Items, item)
	return set, nil
}

func parse(in document.Input, text string) ([]*ast.MappingValueNode, error) {
	tokens, depth := lexer.Tokenize(text), 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		if depth > MaxDepth || len(tokens) > MaxTokens || t.Type == token.SequenceEntryType && t.Position.Column > 4*MaxDepth {
			return nil, in.Problem(fmt.Sprintf("the YAML is past the limit of %d levels or %d keys, values and marks", MaxDepth, MaxTokens), "simplify the item")
		}
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			return nil, malformed(in, syntax.GetToken().Position.Line, syntax.GetMessage())
		}
		return nil, malformed(in, 0, err.Error())
	}
	docs := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	if len(docs) == 1 {
		if mapping, ok := docs[0].Body.(*ast.MappingNode); ok {
			return mapping.Values, nil
		}
	}
	return nil, in.Problem("the file is not a Doorstop item, which is one YAML mapping", "narrow paths under [[documents]]")
}

func malformed(in document.Input, line int, message string) error {
	return diag.Problem{Position: in.At(line), Message: "the YAML is not well-formed: " + message, Remedy: "correct it"}
}

// plain gives a value as it is written, so that 1.10 does not become 1.1.
func plain(n ast.Node) string {
	var parts []string
	switch n := n.(type) {
	case nil, *ast.NullNode:
		return ""
	case *ast.LiteralNode:
		return n.Value.Value
	case *ast.TagNode:
		if n.Start.Value == "!include" {
			return "!include " + plain(n.Value)
		}
		return plain(n.Value)
	case *ast.AnchorNode:
		return plain(n.Value)
	case *ast.AliasNode:
		return "*" + plain(n.Value)
	case *ast.SequenceNode:
		for _, value := range n.Values {
			parts = append(parts, plain(value))
		}
		return strings.Join(parts, "; ")
	case *ast.MappingNode:
		for _, pair := range n.Values {
			parts = append(parts, plain(pair.Key)+": "+plain(pair.Value))
		}
		return strings.Join(parts, ", ")
	}
	return n.GetToken().Value
}

// references reads the keyword of "ref", or the list of "references".
func references(in document.Input, n ast.Node) (list []project.FileRelation) {
	if plain(n) == "" {
		return nil
	}
	relation := project.FileRelation{Position: in.At(n.GetToken().Position.Line), Reference: true}
	switch n := n.(type) {
	case *ast.SequenceNode:
		for _, member := range n.Values {
			list = append(list, references(in, member)...)
		}
		return list
	case *ast.MappingNode:
		for _, pair := range n.Values {
			switch plain(pair.Key) {
			case "path":
				relation.Path = plain(pair.Value)
			case "keyword":
				relation.Keyword = strings.TrimSpace(plain(pair.Value))
			}
		}
	default:
		relation.Keyword = strings.TrimSpace(plain(n))
	}
	if relation.Path == "" && relation.Keyword == "" {
		return nil
	}
	return []project.FileRelation{relation}
}

// links gives the IDs of a list whose members may be "ID: stamp".
func links(n ast.Node) string {
	var ids []string
	switch n := n.(type) {
	case *ast.SequenceNode:
		for _, member := range n.Values {
			ids = append(ids, links(member))
		}
	case *ast.MappingNode:
		for _, pair := range n.Values {
			ids = append(ids, plain(pair.Key))
		}
	default:
		return plain(n)
	}
	return strings.Join(ids, ", ")
}
