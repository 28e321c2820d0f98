package ingest

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/model/spec"
)

// A Draft is as much of a project as can be read while it is being written. No verdict may rest on one.
type Draft struct {
	// Project is never nil, nor are its Settings and Spec. A requirement that does not fit its template is in it
	// as prose, so that links to it hold.
	Project *project.Project
	// Problems are those for which Load would refuse the project.
	Problems diag.List
	// Broken has the requirements that were not understood, by ID.
	Broken map[string]Fault
	// Unread lists the files of which a part, or all, is missing from the project.
	Unread []string
	// SettingsFaulty says that dossier.toml has a wrong key or value, so that later stages cannot go by it.
	SettingsFaulty bool

	// sets hold the item of each requirement, in the same order.
	sets []document.Set
	// places finds the index of the first requirement with an ID.
	places func() map[string]int
}

// A Fault says which part of a requirement was not understood.
type Fault string

// The faults. A requirement with both has the second.
const (
	InWording    Fault = "wording"
	InAttributes Fault = "attributes"
)

// LoadDraft is Load for an editor: errors of the input do not stop it. It fails only when ctx ends.
func LoadDraft(ctx context.Context, tree source.Tree, o Options) (*Draft, error) {
	files := newIndex(tree)
	settings, err := readSettings(files.as(project.SettingsInput))
	l := &loader{Project: &project.Project{Settings: settings, Tree: files.as(project.DataInput)}, files: files}
	l.problems.Take(diag.Position{File: project.SettingsFile}, err)
	if settings == nil {
		l.Settings, l.Spec = &project.Settings{}, &spec.Specification{}
	} else {
		l.readAll(o)
	}
	l.Inputs = files.inputs()
	d := l.draft()
	d.SettingsFaulty = err != nil
	return d, ctx.Err()
}

func (l *loader) draft() *Draft {
	d := &Draft{Project: l.Project, sets: l.sets, Broken: l.broken()}
	d.Problems.Take(diag.Position{}, l.problems.Err())
	misread := map[diag.Problem]bool{}
	for _, problem := range l.misread {
		misread[problem] = true
	}
	for _, problem := range d.Problems {
		if !misread[problem] && problem.File != project.SettingsFile {
			d.Unread = append(d.Unread, problem.File)
		}
	}
	d.Unread = slices.Compact(d.Unread)
	d.places = sync.OnceValue(func() map[string]int {
		places := make(map[string]int, len(l.Requirements))
		for i, r := range slices.Backward(l.Requirements) {
			places[r.ID] = i
		}
		return places
	})
	return d
}

// broken reads the attributes again, since a text that only uses a broken definition has no problem of its own.
func (l *loader) broken() map[string]Fault {
	broken := map[string]Fault{}
	if len(l.misread) == 0 {
		return broken
	}
	again := &loader{Project: &project.Project{Settings: l.Settings}}
	eachItem(l.sets, func(entry, index int, item *document.Item) {
		documents := l.Settings.Documents[entry]
		again.problems = nil
		s, prose := again.requirement(item, documents)
		// FRET marks prose with quotation marks.
		isSentence := documents.Notation == project.FRETish && !strings.HasPrefix(item.Text, `"`)
		switch {
		case len(again.problems) > 0:
			broken[item.ID] = InAttributes
		case !prose && (s.Strict || isSentence) && l.Requirements[index].Template == project.FreeText:
			broken[item.ID] = InWording
		}
	})
	return broken
}

// eachItem visits items with the index of their entry of [[documents]], and with that of their requirement.
func eachItem(sets []document.Set, visit func(entry, index int, item *document.Item)) {
	index := 0
	for entry, set := range sets {
		for i := range set.Items {
			visit(entry, index, &set.Items[i])
			index++
		}
	}
}
