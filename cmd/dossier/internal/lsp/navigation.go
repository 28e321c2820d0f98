package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/symbol"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/model/project"
)

// A cursor is the word that a request points at, with what it may stand for.
type cursor struct {
	*symbol.Table
	word    symbol.Mention
	symbols []symbol.Symbol
}

// A stage is File.Loaded or File.Audited.
type stage func(context.Context) (*workspace.Snapshot, error)

func cursorAt(ctx context.Context, f *workspace.File, after stage, at protocol.Position) (cursor, error) {
	s, err := after(ctx)
	if err != nil {
		return cursor{}, err
	}
	if s.IsOpen(f.Path) && s.Text(f.Path).Content != f.Content {
		return cursor{}, protocol.ErrContentModified
	}
	c := cursor{Table: symbol.NewTable(s), word: symbol.Mention{Text: f.Text}}
	c.word.Span, c.symbols = c.At(f.Text, f.Offset(at))
	return c, nil
}

func (c cursor) locations(mentions []symbol.Mention) []protocol.Location {
	all := []protocol.Location{}
	seen := map[protocol.Location]bool{}
	for _, m := range mentions {
		location := protocol.Location{URI: c.URI(m.Text.Path), Range: m.Text.Range(m.Span)}
		if !seen[location] {
			seen[location] = true
			all = append(all, location)
		}
	}
	return all
}

func definition(ctx context.Context, f *workspace.File, p *protocol.DefinitionParams) ([]protocol.Location, error) {
	c, err := cursorAt(ctx, f, f.Loaded, p.Position)
	var found []symbol.Mention
	for _, s := range c.symbols {
		found = append(found, c.Defining(s))
	}
	return c.locations(found), err
}

// implementation goes from a requirement to its functions.
func implementation(
	ctx context.Context, f *workspace.File, p *protocol.ImplementationParams,
) ([]protocol.Location, error) {
	c, err := cursorAt(ctx, f, f.Loaded, p.Position)
	var found []symbol.Mention
	for _, s := range c.symbols {
		for _, function := range c.Project.Code.Functions {
			if s.Kind == symbol.Requirement && symbol.TagOf(function, s.Word) != nil {
				found = append(found, c.Head(function))
			}
		}
	}
	return c.locations(found), err
}

func references(ctx context.Context, f *workspace.File, p *protocol.ReferenceParams) ([]protocol.Location, error) {
	c, err := cursorAt(ctx, f, f.Loaded, p.Position)
	var found []symbol.Mention
	for _, s := range c.symbols {
		defining := c.Defining(s)
		if p.Context.IncludeDeclaration {
			found = append(found, defining)
		}
		found = append(found, slices.DeleteFunc(c.Mentions(s), func(m symbol.Mention) bool {
			return m.Text == defining.Text && m.Span == defining.Span
		})...)
		if s.Kind == symbol.Requirement {
			for _, function := range c.linkedWithoutComment(s.Word) {
				found = append(found, c.Head(function))
			}
		}
	}
	return c.locations(found), err
}

// linkedWithoutComment lists the functions that a mapping file, a document or their own name links to a requirement.
func (c cursor) linkedWithoutComment(id string) (linked []*project.Function) {
	for _, f := range slices.Concat(c.Project.Code.Functions, c.Project.Code.Tests) {
		tag := symbol.TagOf(f, id)
		if tag != nil && tag.File != "" {
			linked = append(linked, f)
		}
	}
	return append(linked, c.TestsNamedAfter(id)...)
}

// documentSymbols lists the requirements of a file.
func documentSymbols(
	ctx context.Context, f *workspace.File, _ *protocol.DocumentSymbolParams,
) ([]protocol.DocumentSymbol, error) {
	c, err := cursorAt(ctx, f, f.Loaded, protocol.Position{})
	if err != nil {
		return nil, err
	}
	all := []protocol.DocumentSymbol{}
	for _, r := range c.Requirements(f.Path) {
		id := c.Defining(symbol.Symbol{Kind: symbol.Requirement, Word: r.ID, Definition: r})
		whole := c.Block(r)
		wording, found := c.Wording(r)
		if found {
			whole.End = wording.End
		}
		whole.Start, whole.End = min(whole.Start, id.Start), max(whole.End, id.End)
		all = append(all, protocol.DocumentSymbol{
			Name: r.ID, Detail: &r.Title, Kind: protocol.SymbolKindObject,
			Range: id.Text.Range(whole), SelectionRange: id.Text.Range(id.Span),
		})
	}
	return all, nil
}
