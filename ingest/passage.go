package ingest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A Passage is new text for some whole lines of a file. In a Markdown document it starts at the top or with the
// heading of a requirement. Of any other file it is the whole.
type Passage struct {
	Path string
	// Line is the first line, and Replaced the number of lines that the passage had in the draft.
	Line, Replaced int
	// Text has "\n" at the end of its lines.
	Text string
}

// Holds reports whether a position lies in the new text.
func (p Passage) Holds(at diag.Position) bool {
	return at.File == p.Path && at.Line >= p.Line && at.Line < p.Line+p.lines()
}

func (p Passage) lines() int { return strings.Count(strings.TrimSuffix(p.Text, "\n"), "\n") + 1 }

// Reread reads a passage of a document or a file of code, and no other file. The new draft is a small project: the
// passage, and as much of the old draft as gives it a meaning. So only what it says of the passage is true of the
// whole. The old draft does not change.
func (d *Draft) Reread(p Passage, kind project.InputKind) *Draft {
	old := d.Project
	l := &loader{
		Project: &project.Project{Settings: old.Settings, Tree: old.Tree, Skipped: slices.Clip(old.Skipped)},
		files:   newIndex(old.Tree),
	}
	c := setting{Draft: d, passage: p, wanted: make([]bool, len(old.Requirements))}
	sets := make([]document.Set, len(d.sets))
	if kind == project.DocumentInput {
		sets = c.readDocument(&l.problems)
		c.wantAround(sets)
	} else {
		c.readCode(l, kind)
	}
	c.wantEachTier()
	l.sets = c.join(sets)
	before := len(l.problems)
	l.understand(l.sets)
	l.misread = l.problems[before:]
	return l.draft()
}

// A setting picks the requirements of a draft that a passage depends on.
type setting struct {
	*Draft
	passage Passage
	// wanted is by index of requirement.
	wanted []bool
	// unknown counts the IDs that were named and do not exist.
	unknown int
}

func (c *setting) isReplaced(at diag.Position) bool {
	p := c.passage
	return at.Line >= p.Line && at.Line < p.Line+p.Replaced && at.File == p.Path
}

// readDocument reads the passage under the headings of its section, by which the settings may select it.
func (c *setting) readDocument(problems *diag.List) []document.Set {
	p := c.passage
	var headings strings.Builder
	for _, r := range c.Project.Requirements {
		if r.Line == p.Line && r.File == p.Path {
			for depth, name := range r.Section {
				headings.WriteString(strings.Repeat("#", depth+1) + " " + name + "\n")
			}
			break
		}
	}
	// A tree of this file alone shows which entries name it. That the other globs match nothing is no problem.
	matcher := &loader{Project: &project.Project{Settings: c.Project.Settings, Tree: source.Memory{p.Path: ""}}}
	matcher.files = newIndex(matcher.Tree)
	var entries []formats.Entry
	for i, documents := range c.Project.Settings.Documents {
		paths := matcher.glob(documentsKey(i), documents.Paths)
		entries = append(entries, formats.Entry{Settings: documents, Paths: paths})
	}
	sets, err := formats.ReadAll(source.Memory{p.Path: headings.String() + p.Text}, entries)
	problems.Take(diag.Position{File: p.Path}, err)

	by := p.Line - 1 - strings.Count(headings.String(), "\n")
	for i := range *problems {
		(*problems)[i].Position = moved((*problems)[i].Position, by)
	}
	for _, set := range sets {
		for i := range set.Items {
			set.Items[i] = movedItem(set.Items[i], by)
		}
		for i := range set.Notices {
			set.Notices[i].Position = moved(set.Notices[i].Position, by)
		}
	}
	return sets
}

func (c *setting) readCode(l *loader, kind project.InputKind) {
	sources, tests := []string{c.passage.Path}, []string(nil)
	if kind == project.TestInput {
		sources, tests = tests, sources
	}
	found, notices, err := code.Read(source.Memory{c.passage.Path: c.passage.Text}, sources, tests)
	l.Code, l.Notices = found, notices
	l.problems.Take(diag.Position{File: c.passage.Path}, err)
	resolveCovers(c.Project.Requirements, found)
	for _, f := range slices.Concat(found.Functions, found.Tests, found.Support) {
		for _, tag := range f.Tags {
			c.wantNamed(tag.ID)
		}
	}
}

// wantAround takes the ancestors, children and namesakes of the new items, and what defines their names.
func (c *setting) wantAround(sets []document.Set) {
	own := map[string]bool{}
	eachItem(sets, func(_, _ int, item *document.Item) { own[item.ID] = true })
	eachItem(sets, func(_, _ int, item *document.Item) {
		for _, id := range parentsOf(item) {
			if !own[id] {
				c.wantNamed(id)
			}
		}
	})
	unescaped := strings.ReplaceAll(c.passage.Text, `\`, "")
	isOwn := func(id string) bool { return own[id] }
	for i, r := range c.Project.Requirements {
		givesMeaning := r.Template != project.FreeText
		if r.Template == project.ServiceBehaviour {
			// What a service does concerns only the texts that name it.
			givesMeaning = strings.Contains(unescaped, r.Behaviour.Service.Name)
		}
		if givesMeaning || c.Broken[r.ID] != "" || own[r.ID] || slices.ContainsFunc(r.Parents, isOwn) {
			c.wanted[i] = true
		}
	}
	for _, notice := range c.Project.Notices {
		if notice.Rule == "nearly-template" {
			c.wantNamed(notice.Subject)
		}
	}
}

// maxNearest bounds the search for the ID that was meant, which compares it with all others.
const maxNearest = 3

// wantNamed takes a requirement with its ancestors or, if there is none, the one that a finding would suggest.
func (c *setting) wantNamed(id string) {
	requirements, places := c.Project.Requirements, c.places()
	first, exists := places[id]
	if !exists || c.isReplaced(requirements[first].Position) {
		c.wantNearest(id)
		return
	}
	for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
		if c.wanted[queue[0]] {
			continue
		}
		c.wanted[queue[0]] = true
		for _, parent := range requirements[queue[0]].Parents {
			place, exists := places[parent]
			if exists {
				queue = append(queue, place)
			}
		}
	}
}

func (c *setting) wantNearest(id string) {
	c.unknown++
	if c.unknown > maxNearest {
		return
	}
	nearest := diag.Nearest(id, func(yield func(string) bool) {
		for _, r := range c.Project.Requirements {
			if !c.isReplaced(r.Position) && !yield(r.ID) {
				return
			}
		}
	})
	if nearest != "" {
		c.wanted[c.places()[nearest]] = true
	}
}

// wantEachTier takes one requirement of each entry, since a level that has none counts as skipped by the project.
func (c *setting) wantEachTier() {
	first := 0
	for _, set := range c.sets {
		for i := range set.Items {
			if !c.isReplaced(set.Items[i].Position) {
				c.wanted[first+i] = true
				break
			}
		}
		first += len(set.Items)
	}
}

// join adds the wanted items to those of the passage, in order of writing and at their present lines.
func (c *setting) join(sets []document.Set) []document.Set {
	p := c.passage
	growth := p.lines() - p.Replaced
	eachItem(c.sets, func(entry, index int, item *document.Item) {
		switch {
		case !c.wanted[index] || c.isReplaced(item.Position):
		case item.Position.File == p.Path && item.Position.Line > p.Line:
			sets[entry].Items = append(sets[entry].Items, movedItem(*item, growth))
		default:
			sets[entry].Items = append(sets[entry].Items, *item)
		}
	})
	for i := range sets {
		sets[i].Variables = c.sets[i].Variables
		slices.SortStableFunc(sets[i].Items, func(a, b document.Item) int {
			return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), a.Position.Line-b.Position.Line)
		})
	}
	return sets
}

func moved(at diag.Position, by int) diag.Position {
	if at.Line > 0 {
		at.Line += by
	}
	return at
}

func movedItem(item document.Item, by int) document.Item {
	item.Position, item.TextAt = moved(item.Position, by), moved(item.TextAt, by)
	item.Attributes = slices.Clone(item.Attributes)
	for i := range item.Attributes {
		item.Attributes[i].Position = moved(item.Attributes[i].Position, by)
	}
	return item
}
