package ingest

import (
	"slices"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/fretish"
	"github.com/dossier/dossier/ingest/internal/template"
	"github.com/dossier/dossier/ingest/internal/wording"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// understand turns the items of each entry of [[documents]] into requirements, and reads their templates.
func (l *loader) understand(sets []document.Set) {
	total := 0
	for _, set := range sets {
		total += len(set.Items)
	}
	sources := make([]template.Source, 0, total)
	var sentences []fretish.Source
	l.Requirements = slices.Grow(l.Requirements, total)
	for n, set := range sets {
		l.Skipped = append(l.Skipped, set.Skipped...)
		l.Notices = append(l.Notices, set.Notices...)
		readStretch := func(from, to int) *batch { return l.readBatch(set.Items[from:to], l.Settings.Documents[n]) }
		for _, b := range together.Stretches(len(set.Items), readStretch) {
			l.Requirements = append(l.Requirements, b.Requirements...)
			l.Notices = append(l.Notices, b.Notices...)
			l.problems = append(l.problems, b.problems...)
			l.entries = append(l.entries, b.entries...)
			sources = append(sources, b.sources...)
			sentences = append(sentences, b.sentences...)
		}
	}
	if len(l.Requirements) == 0 && len(l.problems) == 0 && !l.settingsAreLent() {
		l.problems.Add(l.Settings.At("documents.0.paths"), "the documents hold no requirements",
			`start each with a heading such as "### REQ-1: Title", and check paths and ids`)
	}
	specification, notices, err := template.Parse(sources)
	l.Spec, l.Notices = specification, slices.Concat(l.Notices, notices)
	l.problems.Take(diag.Position{}, err)
	l.readFRETish(sentences, sets)
	l.setTemporalApart()
	together.EachShort(len(l.Requirements), func(i int) { completeMethod(l.Requirements[i]) })
	l.Notices = append(l.Notices, wording.Check(l.Requirements)...)
}

// A batch is some items of one entry as requirements, with what reading them has found.
type batch struct {
	loader
	// sources may follow a template, and sentences are FRETish.
	sources   []template.Source
	sentences []fretish.Source
}

// readBatch changes nothing of the loader, so that several can be read at once.
func (l *loader) readBatch(items []document.Item, documents project.Documents) *batch {
	b := &batch{loader: loader{Project: &project.Project{Settings: l.Settings}}}
	b.Requirements = make([]*project.Requirement, len(items))
	b.sources = make([]template.Source, 0, len(items))
	cycle := l.Settings.Tests.Cycle()
	for i := range items {
		s, prose := b.requirement(&items[i], documents)
		s.Cycle = cycle
		s.Strict = s.Strict || documents.Notation == project.FRETish
		b.Requirements[i] = s.Requirement
		b.takeEntries(&items[i])
		switch {
		case prose:
		case isFRETish(s, documents):
			b.sentences = append(b.sentences, fretish.Source{Requirement: s.Requirement, Item: s.Item, Strict: s.Strict})
		default:
			b.sources = append(b.sources, s)
		}
	}
	return b
}

// completeMethod gives its method of verification to a requirement that states none.
func completeMethod(r *project.Requirement) {
	switch {
	case r.Verification != "":
	case r.Template.IsData():
		r.Verification = project.ByReview
	default:
		r.Verification = project.ByTest
	}
}
