package assist

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/model/project"
)

// A draft is a new requirement. It names no parents, since only its author knows them.
type draft struct{ title, text string }

// isEditable reports whether a requirement is in Markdown that people write. What "dossier interface"
// drafts has to stay as the headers are.
func isEditable(s *workspace.Snapshot, r *project.Requirement) bool {
	isDrafted := len(s.Project.Settings.C.Headers) > 0 && path.Base(r.File) == "interface.md"
	return !isDrafted && s.Has(r.File) && s.Text(r.File).IsMarkdown()
}

// lastLike finds the last editable requirement of a sort in the file of another, or else in its tier.
func lastLike(
	s *workspace.Snapshot, user *project.Requirement, fits func(*project.Requirement) bool,
) *project.Requirement {
	for _, among := range [][]*project.Requirement{s.Requirements(user.File), s.Project.Requirements} {
		for _, r := range slices.Backward(among) {
			if fits(r) && r.Tier() == user.Tier() && isEditable(s, r) {
				return r
			}
		}
	}
	return nil
}

// render gives each draft a heading like that of a neighbour.
func render(s *workspace.Snapshot, neighbour *project.Requirement, drafts []draft) string {
	var ids, parts []string
	for _, d := range drafts {
		hashes, id := headingFor(s, neighbour.File, neighbour.Line, ids)
		ids = append(ids, id)
		parts = append(parts, hashes+" "+id+": "+d.title+"\n\n"+d.text)
	}
	return strings.Join(parts, "\n\n")
}

func insertBefore(s *workspace.Snapshot, r *project.Requirement, drafts ...draft) edit {
	at := s.Block(r).Start
	return edit{r.File, workspace.Span{Start: at, End: at}, render(s, r, drafts) + "\n\n"}
}

func insertAfter(s *workspace.Snapshot, r *project.Requirement, drafts ...draft) edit {
	t := s.Text(r.File)
	wording, found := s.Wording(r)
	if !found {
		return insertBefore(s, r, drafts...)
	}
	at := t.Line(t.LineOf(wording.End)).End
	// A comment that opens on the last line would swallow the drafts.
	if strings.Contains(t.Content[wording.End:at], "<!--") {
		return insertBefore(s, r, drafts...)
	}
	return edit{r.File, workspace.Span{Start: at, End: at}, "\n\n" + render(s, r, drafts)}
}
