// Package renaming renames an ID or a parameter in all of a project, or says why that cannot be done.
//
// Call Prepare for the places, and Plan.Try with the new name before any is changed. A record is never among them,
// and no digest is rewritten: what people have signed for lapses as after any other edit.
package renaming

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/symbol"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// A Plan is a symbol with the places at which it is to be renamed.
type Plan struct {
	symbol.Symbol
	// Mentions are by path and in order.
	Mentions []symbol.Mention

	table *symbol.Table
}

// Prepare finds the places of a symbol in an audited snapshot. Its error says why no rename could be whole.
func Prepare(t *symbol.Table, s symbol.Symbol) (*Plan, error) {
	switch {
	case s.Kind != symbol.Requirement && s.Kind != symbol.Parameter:
		return nil, fmt.Errorf("only IDs and parameters are renamed, and no %s", s.Kind)
	case t.Graph == nil:
		return nil, fmt.Errorf("%s has errors; mend them first", project.SettingsFile)
	case len(t.Unread) > 0:
		return nil, fmt.Errorf("%s may name it, and cannot be read in full; mend that first", t.Unread[0])
	}
	p := &Plan{Symbol: s, table: t}
	p.Mentions = slices.DeleteFunc(t.Mentions(s), func(m symbol.Mention) bool { return project.IsRecord(m.Text.Path) })
	checks := []func() error{p.checkDocuments, p.checkParameter, p.checkScripts}
	if s.Kind == symbol.Requirement {
		checks = []func() error{p.checkDocuments, p.checkID}
	}
	for _, check := range checks {
		err := check()
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// checkDocuments looks into those that are no text.
func (p *Plan) checkDocuments() error {
	for _, r := range p.table.Project.Requirements {
		if p.table.Text(r.File).Content != "" {
			continue
		}
		parts := append([]string{r.ID, r.Title, r.Text, r.Rationale}, r.Parents...)
		for _, a := range r.Attributes {
			parts = append(parts, a.Value)
		}
		if holds(workspace.NewText("", strings.Join(parts, "\n")), p.Word, p.Lexeme()) {
			return fmt.Errorf("%s names it, and an editor of text cannot change that file", r.Position)
		}
	}
	return nil
}

func holds(t *workspace.Text, word string, lexeme workspace.Lexeme) bool {
	_, found := t.First(word, lexeme, workspace.Span{End: len(t.Content)})
	return found
}

func (p *Plan) checkID() error {
	twin := p.table.Graph.Requirement(p.Word).Twin
	if twin != nil {
		return fmt.Errorf("the requirement at %s has it too; change one heading by hand", twin.Position)
	}
	tests := p.table.TestsNamedAfter(p.Word)
	if len(tests) > 0 {
		return fmt.Errorf(`only its name links the test %s to it; give that a tag "@verifies %s" first`,
			tests[0].Subject(), p.Word)
	}
	for _, result := range p.table.Project.Imported.Results {
		isTagged := slices.ContainsFunc(result.Tests, func(f *project.Function) bool {
			return symbol.TagOf(f, p.Word) != nil
		})
		if !isTagged && slices.Contains(result.Requirements, p.Word) {
			return fmt.Errorf(`the result %s at %s names it, and a report is not edited; tag its test "@verifies %s"`,
				result.Name, result.Position, p.Word)
		}
	}
	return nil
}

func (p *Plan) checkParameter() error {
	if p.Word == "RETURN" && p.table.Project.Settings.C.Stated() {
		return errors.New(`with [c] it is the fixed name of what a function returns; describe it with "It denotes …"`)
	}
	for _, m := range p.Mentions {
		if m.Doubtful {
			return fmt.Errorf("%s:%d may mean it or another of that name; rename them by hand",
				m.Text.Path, m.Text.LineOf(m.Start))
		}
	}
	return nil
}

// piece matches a string from which a script may put a name together: "_ID", "GET_" or "GET_%s_ID".
var piece = lazy.Regexp(`["'](?:(_\w+)|(\w+_)|(\w*)(?:%s|%d|\{\})(\w*))["']`)

func (p *Plan) checkScripts() error {
	for _, script := range p.table.Project.Scripts {
		for _, match := range piece.FindAllStringSubmatch(script.Text, -1) {
			start, end := match[2]+match[3], match[1]+match[4]
			fits := strings.HasPrefix(p.Word, start) && strings.HasSuffix(p.Word, end)
			if fits && start+end != "" && start+end != p.Word {
				return fmt.Errorf("%s may put it together from %s; write it out there first", script.Path, match[0])
			}
		}
	}
	return nil
}

// Spelt writes a new name with escapes where the old one has them.
func Spelt(name string, m symbol.Mention) string {
	if strings.Contains(m.Text.Of(m.Span), `\_`) {
		return strings.ReplaceAll(name, "_", `\_`)
	}
	return name
}

// edited gives the new text of each file that changes.
func (p *Plan) edited(name string) map[string]string {
	texts := map[string]string{}
	var text strings.Builder
	done := 0
	for i, m := range p.Mentions {
		text.WriteString(m.Text.Content[done:m.Start] + Spelt(name, m))
		done = m.End
		if i+1 == len(p.Mentions) || p.Mentions[i+1].Text != m.Text {
			texts[m.Text.Path] = text.String() + m.Text.Content[done:]
			text.Reset()
			done = 0
		}
	}
	return texts
}
