package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/clock"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline/internal/history"
	"github.com/dossier/dossier/pipeline/internal/records"
)

// readRecords gives a project its records, each entry in its present state.
func (s *Source) readRecords(ctx context.Context, p *project.Project, o Options) (*records.Book, *history.Past, error) {
	var book *records.Book
	var errBook error
	var reading together.Group
	reading.Go(func() { book, errBook = records.Read(p) })
	past, errPast := s.readPast(ctx, p, o)
	reading.Wait()
	if errBook != nil {
		return nil, nil, errBook
	}
	if errPast != nil {
		return nil, nil, errPast
	}
	if err := past.Attribute(book); err != nil {
		return nil, nil, err
	}
	book.Weigh()
	return book, past, nil
}

func (s *Source) readPast(ctx context.Context, p *project.Project, o Options) (*history.Past, error) {
	h, err := s.head()
	if err != nil {
		return nil, err
	}
	q := history.Query{Project: p, Cache: o.Cache, Progress: o.HistoryProgress}
	if h.commit != nil {
		q.Repo, q.Commit, q.Uncommitted = h.repo, *h.commit, h.uncommitted
	}
	return q.ReadPast(ctx)
}

// hadRecords keeps a failure in sight that was removed with all the other records.
func (s *Source) hadRecords(ctx context.Context, p *project.Project, o Options) bool {
	h, err := s.head()
	if err != nil || h.commit == nil {
		return false
	}
	return history.Query{Project: p, Cache: o.Cache, Repo: h.repo, Commit: *h.commit}.HadRecords(ctx)
}

// judgeRecords also tells which records are independent, and what history could not. A project that has never had
// a use for records is spared all of it.
func (s *Source) judgeRecords(ctx context.Context, p *project.Project, o Options) error {
	if !records.InUse(p) && !s.hadRecords(ctx, p, o) {
		return nil
	}
	_, past, err := s.readRecords(ctx, p, o)
	if err != nil {
		return err
	}
	p.RecordNotes = past.Notes()
	return past.JudgeIndependence(ctx)
}

// A Statement is what a person wants to put on record.
type Statement struct {
	Kind project.RecordKind
	// Subjects are IDs, functions, paths, patterns, or words such as "code". With none, they are all requirements
	// and all else that is required to be reviewed.
	Subjects []string
	// Pending leaves out the subjects that have a pass in force.
	Pending bool
	// Method is for a verification, and so is the need for evidence.
	Method    project.Method
	Passed    bool
	Checklist string
	Comment   string
	// Evidence holds files by their path in the project, and Outside others, which get a copy in it.
	Evidence, Outside []ingest.File
	// Seed, if set, takes the place of chance in the IDs of the records. It must not be used twice.
	Seed string
}

// A Draft is the records for a statement, not yet written.
type Draft struct {
	Records []*project.Record
	// Files are new to the project, and are to be written in this order and committed.
	Files []ingest.File
	// Notes are sentences for the user.
	Notes []string
}

// DraftRecords makes the records that "dossier review" and "dossier record" write.
func DraftRecords(ctx context.Context, s *Source, stated Statement) (*Draft, error) {
	now, err := clock.Now()
	if err != nil {
		return nil, err
	}
	p, err := ingest.Load(ctx, s.Tree, ingest.Options{})
	if err != nil {
		return nil, err
	}
	book, _, err := s.readRecords(ctx, p, Options{})
	if err != nil {
		return nil, err
	}
	request := records.Request{Words: stated.Subjects, Pending: stated.Pending, Time: now, Record: project.Record{
		ID: stated.Seed, Kind: stated.Kind, Method: stated.Method, Passed: stated.Passed,
		Checklist: stated.Checklist, Comment: stated.Comment,
	}}
	for i, f := range slices.Concat(stated.Evidence, stated.Outside) {
		file := records.Evidence{Path: f.Path, Data: f.Data, Outside: i >= len(stated.Evidence)}
		request.Evidence = append(request.Evidence, file)
	}
	made, err := book.Draft(request)
	if err != nil {
		return nil, err
	}
	draft := &Draft{Records: made.Records, Notes: made.Notes}
	// The names of records start with a digit, so that the copies of their evidence come before them here.
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(made.Files))) {
		draft.Files = append(draft.Files, ingest.File{Path: path, Data: made.Files[path]})
	}
	return draft, nil
}

// keepEvidence adds to the files of a package a copy of the evidence of each record.
func keepEvidence(files evidence.Files, p *project.Project) error {
	for _, r := range p.Records {
		for _, file := range r.Evidence {
			if file.Stored == "" || files[file.Stored] != nil {
				continue
			}
			data, err := p.Tree.Read(file.Path)
			if err != nil {
				return err
			}
			files[file.Stored] = data
		}
	}
	return nil
}
