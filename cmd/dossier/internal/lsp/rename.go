package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/renaming"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
)

// requestFailed is the protocol's code for a request that was understood and is refused.
const requestFailed jsonrpc2.Code = -32803

func refusal(word string, why error) error {
	return jsonrpc2.NewError(requestFailed, fmt.Sprintf("%s cannot be renamed: %s", word, why))
}

// planRename looks at the disk first, so that no edit is made for a text that has changed there.
func planRename(ctx context.Context, f *workspace.File, at protocol.Position) (cursor, *renaming.Plan, error) {
	f.Look()
	c, err := cursorAt(ctx, f, f.Audited, at)
	switch {
	case err != nil || len(c.symbols) == 0:
		return c, nil, err
	case len(c.symbols) > 1:
		why := errors.New("several things have this name; rename one where it is defined")
		return c, nil, refusal(c.symbols[0].Word, why)
	}
	plan, err := renaming.Prepare(c.Table, c.symbols[0])
	if err != nil {
		return c, nil, refusal(c.symbols[0].Word, err)
	}
	return c, plan, nil
}

func prepareRename(ctx context.Context, f *workspace.File, p *protocol.PrepareRenameParams) (any, error) {
	c, plan, err := planRename(ctx, f, p.Position)
	if plan == nil {
		return nil, err
	}
	return &protocol.PrepareRenamePlaceholder{Range: f.Range(c.word.Span), Placeholder: plan.Word}, nil
}

func rename(ctx context.Context, f *workspace.File, p *protocol.RenameParams) (any, error) {
	c, plan, err := planRename(ctx, f, p.Position)
	if plan == nil {
		return nil, cmp.Or(err, refusal("this", errors.New("it is no ID and no parameter")))
	}
	name := strings.TrimSpace(p.NewName)
	edit := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	if name == plan.Word {
		return edit, nil
	}
	notes, err := plan.Try(ctx, name)
	if ctx.Err() != nil {
		return nil, protocol.ErrRequestCancelled
	}
	if err != nil {
		return nil, refusal(plan.Word, err)
	}
	for _, m := range plan.Mentions {
		file := c.URI(m.Text.Path)
		change := m.Text.Edit(m.Span, renaming.Spelt(name, m))
		edit.Changes[file] = append(edit.Changes[file], change)
	}
	if len(notes) > 0 {
		f.Warn(strings.Join(notes, " "))
	}
	return edit, nil
}
