// Package assist helps an author to write: it completes what is being typed, and offers quick fixes.
//
// Complete and Fix answer the two requests. Package grammar knows the wordings; this one finds the
// sentence in its file, and makes the edits.
package assist

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/grammar"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
)

// maxItems bounds an answer. The editor asks again as more is typed.
const maxItems = 1000

// placeholder stands for what the author has yet to decide. The audit reports it until then.
const placeholder = "TBD"

// Triggers are the characters after which an editor is to ask by itself.
var Triggers = []string{" ", "@"}

var itemKinds = map[grammar.Kind]protocol.CompletionItemKind{
	grammar.Fixed:       protocol.CompletionItemKindKeyword,
	grammar.Parameter:   protocol.CompletionItemKindVariable,
	grammar.Literal:     protocol.CompletionItemKindEnumMember,
	grammar.Type:        protocol.CompletionItemKindStruct,
	grammar.Service:     protocol.CompletionItemKindFunction,
	grammar.Stub:        protocol.CompletionItemKindFunction,
	grammar.Entity:      protocol.CompletionItemKindClass,
	grammar.State:       protocol.CompletionItemKindEnumMember,
	grammar.Unit:        protocol.CompletionItemKindUnit,
	grammar.Requirement: protocol.CompletionItemKindReference,
	grammar.Phrase:      protocol.CompletionItemKindValue,
	grammar.Name:        protocol.CompletionItemKindValue,
}

// ranks puts the short lists before the long ones, which maxItems may cut.
var ranks = map[grammar.Kind]int{grammar.Literal: -2, grammar.State: -2, grammar.Unit: -2, grammar.Fixed: -1}

// A completion gathers the items for one place.
type completion struct {
	file   *workspace.File
	cursor int
	items  []protocol.CompletionItem
}

// Complete lists what may be written at the cursor.
func Complete(ctx context.Context, f *workspace.File, p *protocol.CompletionParams) (*protocol.CompletionList, error) {
	s, err := f.Loaded(ctx)
	if err != nil {
		return nil, err
	}
	c := &completion{file: f, cursor: f.Offset(p.Position), items: []protocol.CompletionItem{}}
	end := len(strings.TrimSuffix(f.Content[:c.cursor], placeholder))
	at := locate(s, f.Text, end)
	unasked := p.Context.TriggerKind == protocol.CompletionTriggerKindTriggerCharacter
	var blanks []grammar.Offer
	offers := at.offers()
	slices.SortStableFunc(offers, func(a, b grammar.Offer) int { return ranks[a.Kind] - ranks[b.Kind] })
	for _, o := range offers {
		switch {
		case unasked && o.Guessed && !at.templates:
			// In prose, a list after each space would be in the way.
		case o.Blank:
			blanks = append(blanks, o)
		default:
			c.add(o.From, o.Text, itemKinds[o.Kind], o.Detail, o.Lead+o.Text)
		}
	}
	c.addOpenings(s, at)
	for _, o := range blanks {
		// Taken by a slip of the Enter key, a lone blank would only have to be deleted.
		if c.takesSnippets() && !unasked {
			c.addSnippet(o.From, "‹"+o.Text+"›", "your own "+string(o.Kind), o.Lead+"${1:"+o.Text+"}")
		}
	}
	items := c.items[:min(len(c.items), maxItems)]
	return &protocol.CompletionList{IsIncomplete: len(items) < len(c.items), Items: items}, nil
}

// addOpenings offers what starts a requirement, its attributes or its text.
func (c *completion) addOpenings(s *workspace.Snapshot, at place) {
	line := c.file.Line(c.file.LineOf(c.cursor))
	typed := c.file.Content[line.Start:c.cursor]
	if at.heading {
		hashes, id := headingFor(s, c.file.Path, c.file.LineOf(c.cursor), nil)
		if own := strings.TrimSpace(typed); own != "" {
			hashes = own
		}
		c.addSnippet(line.Start, hashes+" "+id, "a new requirement", hashes+" "+id+": ${1:Title}")
	}
	if at.attribute {
		for _, o := range grammar.Next(grammar.Attribute, "", at.context) {
			c.add(line.Start, "- "+o.Text, protocol.CompletionItemKindProperty, "an attribute", "- "+o.Text)
		}
	}
	if at.notation == "" || strings.TrimSpace(c.file.Content[at.start:c.cursor]) != typed || strings.Contains(typed, " ") {
		return
	}
	for _, one := range snippetsFor(at) {
		c.addSnippet(line.Start, one.name, "a whole template", one.worded(at.context.Actor))
	}
}

func (c *completion) takesSnippets() bool {
	d := c.file.Client.TextDocument
	if d == nil || d.Completion == nil || d.Completion.CompletionItem == nil {
		return false
	}
	support := d.Completion.CompletionItem.SnippetSupport
	return support != nil && *support
}

func (c *completion) addSnippet(from int, label, detail, body string) {
	if !c.takesSnippets() {
		c.add(from, label, protocol.CompletionItemKindSnippet, detail, filledIn(body))
		return
	}
	c.add(from, label, protocol.CompletionItemKindSnippet, detail, body)
	c.items[len(c.items)-1].InsertTextFormat = protocol.InsertTextFormatSnippet
}

func (c *completion) add(from int, label string, kind protocol.CompletionItemKind, detail, text string) {
	replaced := workspace.Span{Start: from, End: c.cursor}
	item := protocol.CompletionItem{
		Label:          strings.TrimSpace(label),
		Kind:           kind,
		SortText:       protocol.NewOptional(fmt.Sprintf("%04d", len(c.items))),
		TextEdit:       new(c.file.Edit(workspace.Span{Start: from, End: c.endOf(from, text)}, text)),
		InsertTextMode: protocol.InsertTextModeAsIs,
	}
	if detail != "" {
		item.Detail.Set(detail)
	}
	// An editor hides an item that does not start as what it replaces does.
	if typed := c.file.Of(replaced); typed == placeholder || typed != "" && strings.TrimSpace(typed) == "" {
		item.FilterText.Set(typed + item.Label)
	}
	c.items = append(c.items, item)
}

// endOf takes in the words behind the cursor with which a text ends, lest they come twice: in "is eq| to", "to".
func (c *completion) endOf(from int, text string) int {
	if strings.TrimSpace(c.file.Content[from:c.cursor]) == "" {
		return c.cursor // they are the next words, and no rest of these
	}
	line := c.file.Line(c.file.LineOf(c.cursor))
	for end := min(line.End, c.cursor+len(text)); end > c.cursor; end-- {
		next, _ := utf8.DecodeRuneInString(c.file.Content[end:line.End])
		if !workspace.InName(next) && strings.HasSuffix(text, c.file.Content[c.cursor:end]) {
			return end
		}
	}
	return c.cursor
}
