package history

// @relation(TOR-REC-3, scope=file)

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline/internal/records"
)

// authors holds, for each item, those of the records' makers who have ever changed it. A nil party stands for
// whoever did before the history that this clone has.
type authors map[records.Item][]*party

// JudgeIndependence tells of each pass in force whether its maker is among the authors of what it covers. The book
// must have been weighed.
func (p *Past) JudgeIndependence(ctx context.Context) error {
	passes := slices.DeleteFunc(p.passes, func(e pass) bool { return !e.Credits() })
	if len(passes) == 0 {
		return nil
	}
	e := newEditor(p.Query)
	covered := make([][]records.Item, len(passes))
	// asked reports whether a pass puts the question of the one before, as those do that stand for all the code.
	asked := func(i int) bool {
		long := i > 0 && len(covered[i]) > 1 && len(covered[i-1]) > 1
		return long && &covered[i][0] == &covered[i-1][0] && passes[i].makers == passes[i-1].makers
	}
	var makers []*party
	for i, entry := range passes {
		covered[i] = p.book.Covered(entry.Entry)
		if !asked(i) {
			e.want(covered[i])
		}
		for _, maker := range entry.makers {
			if maker != nil && !slices.Contains(makers, maker) {
				makers = append(makers, maker)
			}
		}
	}
	found, err := p.findAuthors(ctx, e, makers)
	if err != nil {
		return fmt.Errorf("cannot tell who wrote what the records cover: %w", err)
	}
	for i, entry := range passes {
		if asked(i) {
			entry.Independence, entry.Dependence = passes[i-1].Independence, passes[i-1].Dependence
		} else {
			entry.Independence, entry.Dependence = found.judge(entry.makers, covered[i], e)
		}
	}
	return nil
}

// findAuthors follows the items through history, from the first commit that may matter.
func (p *Past) findAuthors(ctx context.Context, e *editor, makers []*party) (authors, error) {
	found := authors{}
	e.openCache()
	defer e.saveCache()
	for i, c := range p.steps {
		e.unseen = append(e.unseen, c.Unseen...)
		var by *party
		matters := c.Cut
		if !c.Cut {
			var err error
			by, err = p.people.partyOf(c.Hash)
			if err != nil {
				return nil, err
			}
			matters = slices.ContainsFunc(makers, by.overlaps)
		}
		// Another's commit can only carry earlier authors to a new name.
		if matters || len(found) > 0 {
			found.apply(e.editsOf(c), by, matters)
		}
		if p.Progress != nil {
			p.Progress(i+1, len(p.steps))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (a authors) apply(made edits, by *party, matters bool) {
	// All moves of a commit happen at once, as when requirements are renumbered.
	inherited := make([][]*party, len(made.Moves))
	for i, m := range made.Moves {
		inherited[i] = a[m.From]
	}
	for i, m := range made.Moves {
		for _, author := range inherited[i] {
			a.add(m.To, author)
		}
	}
	if matters {
		for _, item := range made.Written {
			a.add(item, by)
		}
	}
}

func (a authors) add(item records.Item, author *party) {
	same := func(known *party) bool {
		return known == author || known != nil && author != nil && slices.Equal(known.aliases, author.aliases)
	}
	if !slices.ContainsFunc(a[item], same) {
		a[item] = append(a[item], author)
	}
}

// judge says Independent last, when all the authors are known and none of them is a maker.
func (a authors) judge(makers [2]*party, items []records.Item, e *editor) (project.Independence, string) {
	if makers[0] == nil || makers[1] == nil {
		return project.UnknownIndependence, shallow
	}
	if len(items) == 0 {
		return project.UnknownIndependence, "the settings name no code, so its authors are not known"
	}
	unknown := e.gap
	for _, item := range items {
		for _, author := range append(slices.Clip(a[item.Identity()]), a[records.AllOf(item.File)]...) {
			switch {
			case author == nil:
				unknown = shallow
			case author.overlaps(makers[0]), author.overlaps(makers[1]):
				return project.NotIndependent, authorship(makers[1], author, item)
			}
		}
		inSubmodule := func(folder string) bool { return strings.HasPrefix(item.File, folder+"/") }
		if slices.ContainsFunc(e.unseen, inSubmodule) {
			unknown = "this clone lacks some history of the submodule that holds " + item.File
		}
	}
	if unknown != "" {
		return project.UnknownIndependence, unknown
	}
	return project.Independent, ""
}

func authorship(maker, author *party, item records.Item) string {
	if maker.isLedBy(author) {
		return maker.Name + " made the record, and wrote " + item.String() + " in " + author.Commit[:12]
	}
	return fmt.Sprintf("the record's commit %.12s and %.12s, which wrote %s, have an author or a co-author in common",
		maker.Commit, author.Commit, item)
}
