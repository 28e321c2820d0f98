package ingest

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/project"
)

// artifactOf reads what OpenFastTrace says of an item from its attributes, so that it survives a conversion.
// It returns nil unless the ID is type~name and the item has a revision.
func artifactOf(item *document.Item) *project.Artifact {
	kind, _, typed := strings.Cut(item.ID, "~")
	if !typed {
		return nil
	}
	artifact := &project.Artifact{Type: kind}
	revised := false
	for _, a := range item.Attributes {
		entries := strings.FieldsFunc(a.Value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		switch a.Key {
		case document.RevisionKey:
			artifact.Revision, _ = strconv.Atoi(a.Value)
			revised = true
		case document.NeedsKey:
			artifact.Needs = append(artifact.Needs, entries...)
		case document.CoversKey:
			for _, covered := range entries {
				id, revision := cutRevision(covered)
				artifact.Covers = append(artifact.Covers, project.Cover{ID: id, Revision: revision, Position: a.Position})
			}
		}
	}
	if !revised {
		return nil
	}
	return artifact
}

// cutRevision parts "dsn~name~1".
func cutRevision(written string) (id string, revision int) {
	i := strings.LastIndexByte(written, '~')
	revision, _ = strconv.Atoi(written[i+1:])
	return written[:max(i, 0)], revision
}

// A coverResolver tells what the tag "impl->dsn~name~1" names: the item dsn~name or, where the requirements are
// kept in another format, the one whose ID is the name alone.
type coverResolver struct {
	requirements []*project.Requirement
	// ids is made for the first such tag, and artifacts then says whether any requirement is an item.
	ids       map[string]bool
	artifacts bool
}

func resolveCovers(requirements []*project.Requirement, found project.Code) {
	r := coverResolver{requirements: requirements}
	isCover := func(t project.Tag) bool { return strings.Contains(t.ID, "~") && strings.Contains(t.ID, "->") }
	for _, f := range slices.Concat(found.Functions, found.Tests, found.Support) {
		if !slices.ContainsFunc(f.Tags, isCover) {
			continue
		}
		var tags []project.Tag
		for _, t := range f.Tags {
			if isCover(t) {
				t = r.resolve(t)
			}
			same := func(other project.Tag) bool {
				return other.ID == t.ID && other.As == t.As && other.Revision == t.Revision
			}
			if !slices.ContainsFunc(tags, same) {
				tags = append(tags, t)
			}
		}
		f.Tags = tags
	}
}

func (c *coverResolver) resolve(t project.Tag) project.Tag {
	if c.ids == nil {
		c.ids = make(map[string]bool, len(c.requirements))
		for _, r := range c.requirements {
			c.ids[r.ID] = true
			c.artifacts = c.artifacts || r.Artifact != nil
		}
	}
	as, covered, _ := strings.Cut(t.ID, "->")
	id, revision := cutRevision(covered)
	_, name, _ := strings.Cut(id, "~")
	if c.ids[id] || c.artifacts && !c.ids[name] {
		t.ID, t.As, t.Revision = id, as, revision
	} else {
		t.ID = name
	}
	return t
}
