package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
)

// A change is the one stretch in which two texts differ: old in the first and new in the second.
type change struct{ old, new Span }

func changeBetween(a, b string) change {
	const stride = 1024
	most := min(len(a), len(b))
	same := 0
	for same+stride <= most && a[same:same+stride] == b[same:same+stride] {
		same += stride
	}
	for same < most && a[same] == b[same] {
		same++
	}
	endA, endB := len(a), len(b)
	for min(endA, endB)-stride >= same && a[endA-stride:endA] == b[endB-stride:endB] {
		endA, endB = endA-stride, endB-stride
	}
	for min(endA, endB) > same && a[endA-1] == b[endB-1] {
		endA, endB = endA-1, endB-1
	}
	return change{old: Span{same, endA}, new: Span{same, endB}}
}

// follow finds a span of the old text in the new one, unless the change has cut into it.
func (c change) follow(s Span) (Span, bool) {
	growth := c.new.End - c.old.End
	switch {
	case s.End <= c.old.Start:
		return s, true
	case s.Start >= c.old.End:
		return Span{s.Start + growth, s.End + growth}, true
	}
	return Span{}, false
}

// revise gives the diagnostics of a file that was edited since an audited snapshot, without a new audit. It checks
// the requirements that the edit touches, and moves the other diagnostics with their words. It gives up, with
// false, where the edit may change how the rest of the file is read.
func (s *Snapshot) revise(ctx context.Context, t *Text) (*revised, bool) {
	kind, old := s.Kind(t.Path), s.Text(t.Path)
	isDocument := kind == project.DocumentInput && t.IsMarkdown()
	isListed := slices.ContainsFunc(s.Project.Testlets, func(f project.File) bool { return f.Path == t.Path })
	isWhole := kind == project.SourceInput || kind == project.TestInput || isListed
	if s.Graph == nil || !isDocument && !isWhole || isDocument && slices.Contains(s.Unread, t.Path) {
		return nil, false
	}
	c := changeBetween(old.Content, t.Content)
	e := excerpt{Span: Span{0, len(old.Content)}}
	if isDocument {
		e = s.excerptAround(old, c.old)
	}
	passage := ingest.Passage{Path: t.Path, Line: old.LineOf(e.Start)}
	passage.Replaced = strings.Count(strings.TrimSuffix(old.Of(e.Span), "\n"), "\n") + 1
	passage.Text = t.Content[e.Start : e.End+c.new.End-c.old.End]
	revision, err := s.inspection.Revise(ctx, passage, kind)
	if err != nil || !e.isReadAsBefore(revision, t.LineOf(len(t.Content))-old.LineOf(len(old.Content))) {
		return nil, false
	}

	isGone := func(id string) bool {
		isIt := func(r *project.Requirement) bool { return r.ID == id }
		return isDocument && s.Requirement(id) != nil && !slices.ContainsFunc(revision.Requirements, isIt)
	}
	var list []Diagnostic
	for _, d := range near(s.Diagnostics[t.Path], e.Span) {
		isInside := e.Start <= d.Start && d.Start < e.End || e.Start == 0 && d.Span == Span{}
		isChecked := isInside && (d.Rule == "" || revision.Decides(d.Rule, d.Subject) || isGone(d.Subject))
		moved, intact := c.follow(d.Span)
		if intact && !isChecked {
			d.Span = moved
			list = append(list, d)
		}
	}
	for _, f := range asFindings(revision.Problems, revision.Findings) {
		list = append(list, t.diagnostic(f))
	}
	sortDiagnostics(list)
	return &revised{Revision: revision, text: t, list: list}, true
}

// A revised is an edited file with its diagnostics.
type revised struct {
	*pipeline.Revision
	text *Text
	list []Diagnostic
}

// withModels adds the slower checks of the edited services and sections. It gives false if there are none.
func (r *revised) withModels(ctx context.Context) ([]Diagnostic, bool) {
	check, err := r.CheckModels(ctx)
	if check == nil || err != nil {
		return nil, false
	}
	list := slices.DeleteFunc(slices.Clone(r.list), func(d Diagnostic) bool { return check.Decides(d.Rule, d.Subject) })
	for _, f := range check.Findings {
		list = append(list, r.text.diagnostic(f))
	}
	sortDiagnostics(list)
	return list, true
}

// nearby is how many diagnostics a revision keeps on each side of its passage: more than a screen shows. The
// protocol has all of a file's sent each time, and thousands would take longer than the audit that brings them back.
const nearby = 100

func near(list []Diagnostic, passage Span) []Diagnostic {
	startsAt := func(d Diagnostic, offset int) int { return d.Start - offset }
	first, _ := slices.BinarySearchFunc(list, passage.Start, startsAt)
	end, _ := slices.BinarySearchFunc(list, passage.End, startsAt)
	return list[max(0, first-nearby):min(len(list), end+nearby)]
}

// An excerpt is whole requirements around a change. The first and the last have headings that the change has not
// touched, and are nil where the excerpt reaches an end of the file.
type excerpt struct {
	Span
	first, last *project.Requirement
}

func (s *Snapshot) excerptAround(old *Text, changed Span) excerpt {
	all := s.Requirements(old.Path)
	e := excerpt{Span: Span{0, len(old.Content)}}
	// A heading may be underlined, and so have two lines.
	above := s.countUpTo(old.Path, old.LineOf(changed.Start)-2)
	if above > 0 {
		e.first = all[above-1]
		e.Start = old.Line(e.first.Line).Start
	}
	below := all[s.countUpTo(old.Path, old.LineOf(changed.End)):]
	if len(below) > 0 {
		e.last = below[0]
		e.End = s.Block(e.last).End
	}
	return e
}

// isReadAsBefore shows that the passage is in the file's form of Markdown, and has left no fence or comment open.
func (e excerpt) isReadAsBefore(revision *pipeline.Revision, addedLines int) bool {
	has := func(old *project.Requirement, by int) bool {
		return old == nil || slices.ContainsFunc(revision.Requirements, func(r *project.Requirement) bool {
			return r.ID == old.ID && r.Line == old.Line+by
		})
	}
	return has(e.first, 0) && has(e.last, addedLines)
}
