package history

// @relation(TOR-REC-1, TOR-REC-8, scope=file)

import (
	"context"
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline/internal/records"
)

// A Past is what history holds of a project's records.
type Past struct {
	Query
	book   *records.Book
	people directory
	// steps are the commits that touch a record or something that one may cover, the oldest first.
	steps []gitrepo.Step
	// lives holds each record that was ever committed, by ID, and order their IDs, the oldest first.
	lives map[string]*life
	order []string
	// passes holds the entries that are committed and unaltered.
	passes []pass
	// committed holds the paths of the commit.
	committed []string
	// gap says what this clone lacks, if it may have held a record.
	gap string
}

// A pass is an entry with those who answer for it: the maker of its record, and whoever committed the entry.
type pass struct {
	*project.Entry
	makers [2]*party
}

// A life is all the versions of one record. A nil party is one that a shallow clone cannot tell.
type life struct {
	maker    *party
	versions []recordVersion
}

type recordVersion struct {
	*project.Record
	by *party
}

// A statement is all that an entry says.
type statement struct{ head, subject, digest, code string }

func statementOf(head string, e *project.Entry) statement {
	return statement{head: head, subject: e.Subject, digest: e.Digest, code: e.Code}
}

// HadRecords reports whether a record was ever committed, as far as this clone can tell. It is much quicker than
// ReadPast, and with a cache it reads only the commits since the last that had none.
func (q Query) HadRecords(ctx context.Context) bool {
	var without string
	file := q.cachePath() + "-no-records"
	remembers := q.Cache && !q.Repo.Shallow()
	if remembers {
		readCache(file, &without)
	}
	search := gitrepo.Search{From: q.Commit, Folder: project.RecordsFolder, Picks: project.IsRecord, Lacking: without}
	had, err := gitrepo.EverHad(ctx, q.Repo, search)
	if remembers && !had && err == nil && without != q.Commit.Hash {
		writeCache(q.Repo, file, q.Commit.Hash)
	}
	return had
}

// ReadPast walks the history. With no q.Repo there is none.
func (q Query) ReadPast(ctx context.Context) (*Past, error) {
	p := &Past{Query: q, lives: map[string]*life{}}
	if q.Repo == nil {
		return p, nil
	}
	if err := p.walk(ctx); err != nil {
		return nil, fmt.Errorf("cannot tell who made the records: %w", err)
	}
	return p, nil
}

// Attribute tells who made each record of a book. It takes the credit from the passes that are not committed or not
// as their makers left them, and adds the failures that have been removed.
func (p *Past) Attribute(book *records.Book) error {
	p.book = book
	if err := p.readLives(); err != nil {
		return fmt.Errorf("cannot tell who made the records: %w", err)
	}
	for _, r := range book.Records {
		p.attribute(r)
	}
	p.restoreFailures()
	return nil
}

// Notes say what could not be checked.
func (p *Past) Notes() []string {
	if p.gap == "" {
		return nil
	}
	return []string{"Who made the older records, and whether one was altered or removed, is not known: " + p.gap + "."}
}

const shallow = `this clone is shallow; run "git fetch --unshallow"`

func (p *Past) walk(ctx context.Context) (err error) {
	p.people, err = p.directory()
	if err != nil {
		return err
	}
	tree, err := p.Repo.Tree(p.Commit)
	if err != nil {
		return err
	}
	p.committed = tree.Paths()
	for c, err := range p.Repo.History(ctx, gitrepo.Walk{From: p.Commit}) {
		if err != nil {
			return err
		}
		if len(c.Changes)+len(c.Merged)+len(c.Unseen) > 0 {
			p.steps = append(p.steps, c)
		}
	}
	slices.Reverse(p.steps)
	return nil
}

func (p *Past) readLives() error {
	// The version that the commit has of each file is the book's, and need not be read again.
	present := map[string]*project.Record{}
	for _, r := range p.book.Records {
		if !slices.Contains(p.Uncommitted, r.File) {
			present[r.File] = r
		}
	}
	versions := map[string]int{}
	for _, c := range p.steps {
		for _, change := range newRecords(c) {
			versions[change.Path]++
		}
	}
	for _, c := range p.steps {
		if c.Cut {
			p.gap = shallow
		}
		for _, change := range newRecords(c) {
			r := present[change.Path]
			if r == nil || versions[change.Path] > 1 {
				r = p.readVersion(change)
			}
			if err := p.enter(c, r); err != nil {
				return err
			}
		}
	}
	return nil
}

// newRecords picks the versions of records that no parent of a commit has.
func newRecords(c gitrepo.Step) (found []gitrepo.Change) {
	for _, change := range c.Changes {
		fresh := project.IsRecord(change.Path) && change.New.Exists()
		for _, others := range c.Merged {
			fresh = fresh && slices.ContainsFunc(others, func(other gitrepo.Change) bool { return other.Path == change.Path })
		}
		if fresh {
			found = append(found, change)
		}
	}
	return found
}

// readVersion gives nil for a version that is malformed, and so has said nothing.
func (p *Past) readVersion(change gitrepo.Change) *project.Record {
	data, err := change.New.Read()
	if err != nil {
		p.gap = err.Error()
		return nil
	}
	r, _ := records.Parse(change.Path, data)
	return r
}

func (p *Past) enter(c gitrepo.Step, r *project.Record) (err error) {
	if r == nil {
		return nil
	}
	var by *party
	if !c.Cut {
		by, err = p.people.partyOf(c.Hash)
	}
	if p.lives[r.ID] == nil {
		p.lives[r.ID] = &life{maker: by}
		p.order = append(p.order, r.ID)
	}
	p.lives[r.ID].versions = append(p.lives[r.ID].versions, recordVersion{Record: r, by: by})
	return err
}

// committers returns a function that gives the party that first committed what an entry of a record says.
func (l *life) committers(r *project.Record) func(*project.Entry) (by *party, committed bool) {
	if len(l.versions) == 1 && l.versions[0].Record == r {
		return func(*project.Entry) (*party, bool) { return l.maker, true }
	}
	stated := map[statement]*party{}
	for _, v := range slices.Backward(l.versions) {
		head := records.Head(v.Record)
		for _, e := range v.Entries {
			stated[statementOf(head, e)] = v.by
		}
	}
	head := records.Head(r)
	return func(e *project.Entry) (*party, bool) {
		by, committed := stated[statementOf(head, e)]
		return by, committed
	}
}

func (p *Past) attribute(r *project.Record) {
	l := p.lives[r.ID]
	if l == nil {
		l = &life{}
	}
	if l.maker != nil {
		r.Made = &l.maker.Authorship
	}
	committer, loose := l.committers(r), p.uncommittedEvidence(r)
	for _, e := range r.Entries {
		by, committed := committer(e)
		switch {
		case !e.Credits():
		case !committed:
			e.State, e.Reason = project.Uncommitted, "the record is not committed"
		case loose != "":
			e.State, e.Reason = project.Uncommitted, "its evidence "+loose+" is not committed"
		case by != l.maker && (by == nil || l.maker == nil || !by.isLedBy(l.maker)):
			e.State, e.Reason = project.Altered, alteration(by)
		default:
			// An entry that its maker changed later does not rest on the signature of the first commit.
			if by != l.maker {
				r.Made = &by.Authorship
			}
			p.passes = append(p.passes, pass{Entry: e, makers: [2]*party{l.maker, by}})
		}
	}
}

// uncommittedEvidence names a file of a record that the commit lacks, or has in another version.
func (p *Past) uncommittedEvidence(r *project.Record) string {
	for _, file := range r.Evidence {
		_, committed := slices.BinarySearch(p.committed, file.Path)
		if !committed || slices.Contains(p.Uncommitted, file.Path) {
			return file.Path
		}
	}
	return ""
}

// @implements TOR-REC-5
func alteration(by *party) string {
	if by == nil {
		return "the record was edited after it was made"
	}
	return fmt.Sprintf("%s edited the record after it was made, in %.12s", by.Name, by.Commit)
}

// restoreFailures adds to the book the failures that were committed and are no longer there, since it takes a pass
// to answer one.
//
// @implements TOR-REC-4
func (p *Past) restoreFailures() {
	kept := map[statement]bool{}
	keep := func(r *project.Record, e *project.Entry) (before bool) {
		s := statementOf(r.ID+"\n"+string(r.Kind)+string(r.Method)+r.Checklist, e)
		before, kept[s] = kept[s], true
		return before
	}
	for _, r := range p.book.Records {
		for _, e := range r.Entries {
			if !r.Passed {
				keep(r, e)
			}
		}
	}
	for _, id := range p.order {
		for _, v := range p.lives[id].versions {
			if v.Passed {
				continue
			}
			gone := slices.DeleteFunc(slices.Clone(v.Entries), func(e *project.Entry) bool { return keep(v.Record, e) })
			if len(gone) == 0 {
				continue
			}
			v.Entries, v.Removed = gone, true
			if v.by != nil {
				v.Made = &v.by.Authorship
			}
			p.book.Restore(v.Record)
		}
	}
}
