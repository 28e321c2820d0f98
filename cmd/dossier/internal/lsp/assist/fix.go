package assist

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/grammar"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// maxDiagnostics bounds those of a selection that get fixes.
const maxDiagnostics = 20

// A fix is one way to be rid of a diagnostic.
type fix struct {
	title string
	edits []edit
}

type edit struct {
	path string
	workspace.Span
	text string
}

// namingRules are those that may be about an unknown name. An error of the input has none.
var namingRules = []project.Rule{"", "undefined-value", "nearly-template", "dangling-link", "misspelt-attribute"}

// Fix lists the quick fixes for the diagnostics on some lines.
func Fix(ctx context.Context, f *workspace.File, p *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	s, err := f.Audited(ctx)
	if err != nil {
		return nil, err
	}
	actions := []protocol.CodeAction{}
	t := s.Text(f.Path)
	if t.Content != f.Content { // the author has typed on, and edits would land in the wrong place
		return actions, nil
	}
	lines := workspace.Span{Start: t.Line(int(p.Range.Start.Line) + 1).Start, End: t.Line(int(p.Range.End.Line) + 1).End}
	near := slices.DeleteFunc(slices.Clone(s.Diagnostics[f.Path]), func(d workspace.Diagnostic) bool {
		return d.End < lines.Start || d.Start > lines.End
	})
	for _, d := range near[:min(len(near), maxDiagnostics)] {
		for _, one := range fixesFor(s, t, d) {
			actions = append(actions, one.action(s, d.Protocol(t)))
		}
	}
	return actions, nil
}

func fixesFor(s *workspace.Snapshot, t *workspace.Text, d workspace.Diagnostic) []fix {
	if d.Rule == "unspecified-input" {
		return draftFor(s, d.Subject)
	}
	var at place
	if slices.Contains(namingRules, d.Rule) {
		at = locate(s, t, d.Start)
	}
	offers := at.offers()
	return append(nearestNames(t, d, at, offers), definitions(s, t, d.Span, at, offers)...)
}

func (f fix) action(s *workspace.Snapshot, d protocol.Diagnostic) protocol.CodeAction {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, e := range f.edits {
		change := s.Text(e.path).Edit(e.Span, e.text)
		changes[s.URI(e.path)] = append(changes[s.URI(e.path)], change)
	}
	return protocol.CodeAction{
		Title:       f.title,
		Kind:        new(protocol.CodeActionKindQuickFix),
		Diagnostics: []protocol.Diagnostic{d},
		Edit:        &protocol.WorkspaceEdit{Changes: changes},
	}
}

// suggested matches what diag.Suggest writes.
var suggested = lazy.Regexp(`^did you mean (.+?)\? If not, `)

// nearestNames takes the nearest of the words that fit the place, and the one that the remedy names. That
// also serves the files which have no grammar here, such as the settings.
func nearestNames(t *workspace.Text, d workspace.Diagnostic, at place, offers []grammar.Offer) (fixes []fix) {
	add := func(wrong workspace.Span, known []string) {
		name := diag.Nearest(t.Of(wrong), slices.Values(known))
		title := "Write " + name
		isNew := !slices.ContainsFunc(fixes, func(f fix) bool { return f.title == title })
		if name != "" && isNew && !slices.Contains(known, t.Of(wrong)) {
			fixes = append(fixes, fix{title, []edit{{t.Path, wrong, name}}})
		}
	}
	var names, fixedWords []string
	for _, o := range offers {
		first, _, _ := strings.Cut(o.Text, " ")
		switch {
		case o.Blank:
		case at.notation == grammar.Attribute:
			names = append(names, strings.TrimSuffix(o.Text, ":"))
		case o.Kind != grammar.Fixed:
			names = append(names, o.Text)
		case len(first) > len("abs(") && !strings.HasSuffix(first, "("):
			fixedWords = append(fixedWords, first)
		}
	}
	add(d.Span, names)
	if found := suggested.FindStringSubmatch(d.Remedy); found != nil {
		add(d.Span, found[1:])
	}
	if first, _, _ := strings.Cut(t.Of(d.Span), " "); fixes == nil && first != strings.ToUpper(first) {
		add(workspace.Span{Start: d.Start, End: d.Start + len(first)}, fixedWords)
	}
	return fixes
}
