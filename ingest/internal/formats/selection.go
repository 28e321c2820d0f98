package formats

// @relation(TOR-READ-18, scope=file)

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// takes reports whether the settings ids and sections select an item.
func takes(e document.Entry, item *document.Item) bool {
	if e.Pattern != nil && !e.Pattern.MatchString(item.ID) {
		return false
	}
	named := func(heading string) bool { return hasFold(e.Sections, heading) }
	return len(e.Sections) == 0 || slices.ContainsFunc(item.Section, named) || item.Origin != nil && named(item.Origin.Part)
}

// excluded says why the setting exclude leaves an item out, if it does.
func excluded(e document.Entry, item *document.Item) string {
	if len(e.Exclude) == 0 {
		return ""
	}
	for _, key := range slices.Sorted(maps.Keys(e.Exclude)) {
		for _, a := range item.Attributes {
			if strings.EqualFold(a.Key, key) && hasFold(e.Exclude[key], a.Value) {
				return fmt.Sprintf("the setting exclude leaves out %s = %q", key, a.Value)
			}
		}
	}
	return ""
}

func hasFold(list []string, s string) bool {
	return slices.ContainsFunc(list, func(member string) bool { return strings.EqualFold(member, s) })
}

// selectItems gives each entry the items that it selects, and accounts for the rest.
func selectItems(files []*file, entries int) []document.Set {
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
			why := excluded(f.in.Entry, &item)
			if why != "" {
				f.Skip(item.Position, "requirement "+item.ID, why)
			}
			if len(f.in.Entries) > 1 {
				settled[identity{item.Position, item.ID}] = true
			}
			return why != ""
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
		if set.Columns == nil && set.Proposed == nil {
			set.Columns, set.Proposed = f.Columns, f.Proposed
		}
		slices.SortStableFunc(f.Skipped, func(a, b project.Skipped) int { return a.Compare(b.Position) })
		if len(f.in.Entries) > 1 {
			f.Skipped, f.Notices = unseen(f.Skipped, skipped), unseen(f.Notices, noticed)
		}
		set.Variables = append(set.Variables, f.Variables...)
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
