package lspclient

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/internal/lazy"
)

// End stands for the end of a file, where words are asked for.
const End = "\x00"

// Type adds to the end of a file.
func (c *Client) Type(path, text string) error {
	end := c.At(path, End).Position
	return c.Edit(path, protocol.Range{Start: end, End: end}, text)
}

// Completions asks for those at some words, as At finds them.
func (c *Client) Completions(path, words string) ([]protocol.CompletionItem, error) {
	var list protocol.CompletionList
	params := &protocol.CompletionParams{TextDocumentPositionParams: c.At(path, words)}
	params.Context.TriggerKind = protocol.CompletionTriggerKindInvoked
	err := c.Call(protocol.MethodTextDocumentCompletion, params, &list)
	return list.Items, err
}

// Labels gives those of some completions.
func Labels(items []protocol.CompletionItem) (labels []string) {
	for _, item := range items {
		labels = append(labels, item.Label)
	}
	return labels
}

var snippetField = lazy.Regexp(`\$\{\d+:([^}]*)\}`)

// Inserted gives the text of a completion, with the fields of a snippet as they stand.
func Inserted(item protocol.CompletionItem) string {
	return snippetField.ReplaceAllString(item.TextEdit.(*protocol.TextEdit).NewText, "$1")
}

// Pick takes the completion with a label, at some words.
func (c *Client) Pick(path, words, label string) error {
	items, err := c.Completions(path, words)
	if err != nil {
		return err
	}
	i := slices.Index(Labels(items), label)
	if i < 0 {
		return fmt.Errorf("%q is not among %q in\n%s", label, Labels(items), c.Text(path))
	}
	return c.Edit(path, items[i].TextEdit.(*protocol.TextEdit).Range, Inserted(items[i]))
}

// Fixes asks for the quick fixes on the line of some words.
func (c *Client) Fixes(path, words string) (titles []string, actions []protocol.CodeAction, err error) {
	at := c.At(path, words)
	params := &protocol.CodeActionParams{TextDocument: at.TextDocument}
	params.Range = protocol.Range{Start: at.Position, End: at.Position}
	err = c.Call(protocol.MethodTextDocumentCodeAction, params, &actions)
	for _, action := range actions {
		titles = append(titles, action.Title)
	}
	return titles, actions, err
}

// Fix applies the one of them that has a title.
func (c *Client) Fix(path, words, title string) error {
	titles, actions, err := c.Fixes(path, words)
	if err != nil {
		return err
	}
	i := slices.Index(titles, title)
	if i < 0 {
		return fmt.Errorf("%q is not among %q in\n%s", title, titles, c.Text(path))
	}
	return c.Apply(actions[i].Edit)
}
