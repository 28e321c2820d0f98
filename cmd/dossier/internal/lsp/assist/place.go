package assist

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/grammar"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// A place is what an offset of a file lies in.
type place struct {
	// notation is that of text, which runs from start to the offset. It is empty where there is none.
	notation grammar.Notation
	start    int
	text     string
	context  grammar.Context
	// templates is set where the text cannot be prose.
	templates bool
	// heading and attribute are set where one may start on this line.
	heading, attribute bool
}

// offers gives offsets in the file.
func (p place) offers() []grammar.Offer {
	if p.notation == "" {
		return nil
	}
	offers := grammar.Next(p.notation, p.text, p.context)
	for i := range offers {
		offers[i].From += p.start
	}
	return offers
}

var (
	tagStart      = lazy.Regexp(`(?:^|[^\w.])(@\w*$|@implements\b|@verifies\b|@llr\b|@relation\(|lobster-trace:)`)
	included      = lazy.Regexp(`(?m)^[ \t]*include[ \t]+"([^"\n]+)"`)
	headingLine   = lazy.Regexp(`^ {0,3}#{1,6}(?:[ \t]|$)`)
	underline     = lazy.Regexp(`^ {0,3}(?:=+|-{3,})[ \t]*$`)
	itemStart     = lazy.Regexp(`^ {0,3}[-*+][ \t]+`)
	attributeLine = lazy.Regexp(`^ {0,3}[-*+][ \t]+[^:]{1,60}:`)
	optsOut       = lazy.Regexp(`(?i)template\W+none`)
)

func locate(s *workspace.Snapshot, t *workspace.Text, offset int) place {
	p := place{context: grammar.Context{Project: s.Project}, templates: true}
	switch s.Kind(t.Path) {
	case project.DocumentInput:
		if t.IsMarkdown() {
			p.inDocument(s, t, offset)
		}
	case project.TestletInput:
		if notation, start := grammar.Statement(t.Content, offset); start >= 0 {
			p.notation, p.start = notation, start
			p.context.Testlet = withIncluded(s, t, map[string]bool{})
		}
	case project.SourceInput, project.TestInput:
		line := t.Line(t.LineOf(offset)).Start
		if tags := tagStart.FindAllStringSubmatchIndex(t.Content[line:offset], -1); tags != nil {
			p.notation, p.start = grammar.Tag, line+tags[len(tags)-1][2]
		}
	}
	if p.notation != "" {
		p.text = t.Content[p.start:offset]
	}
	return p
}

func withIncluded(s *workspace.Snapshot, t *workspace.Text, seen map[string]bool) string {
	seen[t.Path] = true
	all := t.Content + "\n"
	for _, found := range included.FindAllStringSubmatch(t.Content, -1) {
		other := path.Join(path.Dir(t.Path), found[1])
		if !seen[other] && s.Has(other) {
			all += withIncluded(s, s.Text(other), seen)
		}
	}
	return all
}

func (p *place) inDocument(s *workspace.Snapshot, t *workspace.Text, offset int) {
	number := t.LineOf(offset)
	line := t.Line(number)
	typed := t.Content[line.Start:offset]
	isEmpty := strings.TrimSpace(t.Of(line)) == ""
	if headingLine.MatchString(t.Of(line)) {
		p.heading = strings.Trim(t.Of(line), "# ") == "" && typed != ""
		return
	}
	r := s.RequirementAt(t.Path, number)
	if r == nil || r.Line == number || endsBefore(t, r, number) {
		p.heading = isEmpty
		return
	}
	entry := entryOf(s, t.Path, r)
	p.context.Requirement, p.context.Tier, p.context.Actor = r.ID, r.Tier(), actorOf(s, r)
	wording, attribute := layout(t, r.Line, number)
	switch {
	case wording < number:
		p.heading = isEmpty && strings.TrimSpace(t.Of(t.Line(number-1))) == ""
	case itemStart.MatchString(typed):
		p.notation, p.start = grammar.Attribute, line.Start+len(itemStart.FindString(typed))
		return
	case attribute > 0 && strings.HasPrefix(typed, " "):
		first := t.Line(attribute)
		p.notation, p.start = grammar.Attribute, first.Start+len(itemStart.FindString(t.Of(first)))
		return
	default:
		p.attribute = isEmpty
	}
	p.start = t.Line(wording).Start
	if optsOut.MatchString(t.Content[t.Line(r.Line).End:p.start]) {
		return
	}
	p.notation, p.templates = grammar.Template, entry.Templates
	if entry.Notation == project.FRETish {
		p.notation, p.templates = grammar.FRETish, true
	}
}

// endsBefore reports whether another heading stands between a requirement's and a line.
func endsBefore(t *workspace.Text, r *project.Requirement, line int) bool {
	for n := r.Line + 1; n < line; n++ {
		if headingLine.MatchString(t.Of(t.Line(n))) {
			return true
		}
	}
	return false
}

// layout numbers the first line of the wording under a heading, and the last attribute's. It looks no
// further than to the line at, where it then takes the wording to start.
func layout(t *workspace.Text, heading, at int) (wording, attribute int) {
	for n := heading + 1; n < at; n++ {
		switch line := t.Of(t.Line(n)); {
		case attributeLine.MatchString(line):
			attribute = n
		case strings.TrimSpace(line) == "", strings.HasPrefix(line, "```"), n == heading+1 && underline.MatchString(line):
		case attribute > 0 && strings.HasPrefix(line, " "):
		default:
			return n, attribute
		}
	}
	return at, attribute
}

// entryOf finds the settings of a requirement, whose file may hold several tiers. r may be nil.
func entryOf(s *workspace.Snapshot, file string, r *project.Requirement) project.Documents {
	first, _ := s.Entry(file)
	if r == nil || r.Tier() == (project.Tier{Level: first.Level, Name: first.Tier}) {
		return first
	}
	for _, entry := range s.Project.Settings.Documents {
		if r.Tier() == (project.Tier{Level: entry.Level, Name: entry.Tier}) {
			return entry
		}
	}
	return first
}

// actorOf gives who acts in a requirement, or else in the nearest behaviour above it, or else below.
func actorOf(s *workspace.Snapshot, r *project.Requirement) string {
	all := s.Requirements(r.File)
	n := slices.Index(all, r) + 1
	nearest := slices.Clone(all)
	slices.Reverse(nearest[:n])
	for _, other := range nearest {
		if other.Behaviour == nil && other != r {
			continue
		}
		if actor := grammar.ActorIn(other.Text); actor != "" {
			return actor
		}
	}
	return grammar.DefaultActor
}
