package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/project"
)

// takes reports whether the settings ids and sections select an item.
func takes(e document.Entry, item *document.Item) bool {
	if e.Pattern != nil && !e.Pattern.MatchString(item.ID) {
		return false
	}
	return len(e.Sections) == 0 || slices.ContainsFunc(item.Section, func(heading string) bool {
		return slices.ContainsFunc(e.Sections, func(wanted string) bool { return strings.EqualFold(wanted, heading) })
	})
}

// deal gives each entry the items that it selects, and accounts for the rest.
func deal(files []*file, entries int) []document.Set {
	type identity struct {
		diag.Position
		id string
	}
	var (
		settled  = map[identity]bool{}
		declined = make([][]document.Item, len(files))
		counts   = make([]int, entries)
	)
	for i, f := range files {
		f.Items = slices.DeleteFunc(f.Items, func(item document.Item) bool {
			if !takes(f.in.Entry, &item) {
				declined[i] = append(declined[i], item)
				return true
			}
			if len(f.in.Entries) > 1 {
				settled[identity{item.Position, item.ID}] = true
			}
			return false
		})
		counts[f.entry] += len(f.Items)
	}
	var (
		sets    = make([]document.Set, entries)
		skipped = map[project.Skipped]bool{}
		noticed = map[project.Notice]bool{}
	)
	for i, f := range files {
		for _, item := range declined[i] {
			if id := (identity{item.Position, item.ID}); !settled[id] {
				settled[id] = true
				f.Skip(item.Position, "requirement "+item.ID, "the settings ids and sections of no entry select it")
				f.Warn(document.UnselectedRequirement, item.ID, item.Position, item.ID+" is not read, since no entry of [[documents]] selects it",
					"widen ids or sections, or add an entry for its level")
			}
		}
		set := &sets[f.entry]
		if len(f.Items) == counts[f.entry] {
			set.Items = f.Items
		} else if len(f.Items) > 0 {
			set.Items = append(slices.Grow(set.Items, counts[f.entry]-len(set.Items)), f.Items...)
		}
		f.Items = nil
		slices.SortStableFunc(f.Skipped, func(a, b project.Skipped) int { return a.Compare(b.Position) })
		if len(f.in.Entries) > 1 {
			f.Skipped, f.Notices = unseen(f.Skipped, skipped), unseen(f.Notices, noticed)
		}
		set.Skipped = append(set.Skipped, f.Skipped...)
		set.Notices = append(set.Notices, f.Notices...)
	}
	return sets
}

// unseen keeps what another reading of the same file has not yet reported.
func unseen[T comparable](list []T, seen map[T]bool) []T {
	list = slices.DeleteFunc(list, func(v T) bool { return seen[v] })
	for _, v := range list {
		seen[v] = true
	}
	return list
}

// resolveLinks turns relations into attributes of their children. An end that
// no file defines keeps its internal name, and so becomes a dangling link.
func resolveLinks(files []*file) {
	if !slices.ContainsFunc(files, func(f *file) bool { return len(f.Links) > 0 }) {
		return
	}
	handles := map[string]string{}
	items := map[string][]*document.Item{}
	for _, f := range files {
		for handle, id := range f.Handles {
			if _, defined := handles[handle]; !defined {
				handles[handle] = id
			}
		}
		for i := range f.Items {
			items[f.Items[i].ID] = append(items[f.Items[i].ID], &f.Items[i])
		}
	}
	done := map[document.Link]bool{}
	for _, f := range files {
		name := func(end string) string {
			if id, ok := f.Handles[end]; ok {
				return id
			} else if id, ok := handles[end]; ok {
				return id
			}
			return end
		}
		for _, link := range f.Links {
			child, parent := name(link.Child), name(link.Parent)
			if len(items[child]) == 0 {
				what := fmt.Sprintf("relation from %s to %s", child, parent)
				f.Skip(link.Position, what, child+" is not a requirement of this project")
				if link.Key == document.ParentsKey {
					f.Warn(document.UnresolvedRelation, child, link.Position, fmt.Sprintf("the %s is not read, since %s is not a requirement of this project", what, child),
						"add the file that holds it to [[documents]], or remove the relation")
				}
				continue
			}
			if once := (document.Link{Child: child, Parent: parent, Key: link.Key}); !done[once] {
				done[once] = true
				for _, item := range items[child] {
					item.Attributes = append(item.Attributes, document.Attribute{Key: link.Key, Value: parent, Position: link.Position})
				}
			}
		}
	}
}
