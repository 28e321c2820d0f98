// Package pipeline chains the stages, from a commit to a stored package. It is where a Go program starts.
//
// Call Open first, to pick a commit or the work tree. Then call Audit for its findings and coverage, or Build for its
// signed package. These do what "dossier audit" and "dossier build" do.
//
// For less, Analyse derives the cases and the trace from the source alone, and Recall adds the records of its stored
// package. Only Build, Analysis.Execute and Analysis.Mutate start a program. An error in the project's files is a
// diag.List.
package pipeline

// @relation(TOR-READ-20, scope=file)

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A Source is one state of a project: a commit, or the files in a folder. It serves one goroutine at a time.
type Source struct {
	Tree source.Tree
	// Repo and Commit are nil for a folder.
	Repo   *evidence.Repo
	Commit *evidence.Commit
	// SettingsFrom is empty, unless the commit has no dossier.toml. It then says in words whose is read instead.
	SettingsFrom string

	// compared is set for a source that is read only to compare another with.
	compared bool
	// dir is the project's folder, and rev what the user called the commit.
	dir, rev string
	// knownHead is nil until it is asked for.
	knownHead *head
	// inspector is set for the source that Inspect makes for itself, whose errors do not end an analysis.
	inspector *inspector
}

// Open returns the project in dir as it is in a revision, such as "HEAD" or a tag. An empty revision stands for
// the files on disk. A commit that has no dossier.toml is read by today's, and cannot be built.
func Open(dir, rev string) (*Source, error) {
	if rev == "" {
		tree, err := gitrepo.Folder(dir)
		if err != nil {
			return nil, err
		}
		return &Source{Tree: tree, dir: dir}, nil
	}
	s, err := openRevision(dir, rev)
	if err != nil {
		return nil, err
	}
	s.borrowTodaysSettings(dir)
	return s, nil
}

func openRevision(dir, rev string) (*Source, error) {
	repo, err := gitrepo.Open(dir)
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil, fmt.Errorf("%w, so there is no commit %s to read; "+
			"run git init and commit the project, or name its folder with -C", err, rev)
	}
	if err != nil {
		return nil, err
	}
	s, err := sourceAt(repo, rev)
	if err != nil {
		repo.Close()
		return nil, err
	}
	s.dir = dir
	return s, nil
}

// sourceAt is Open for a repository that is open already.
func sourceAt(repo *gitrepo.Repo, rev string) (*Source, error) {
	commit, err := repo.Resolve(rev)
	if err != nil {
		return nil, err
	}
	tree, err := repo.Tree(commit)
	if err != nil {
		return nil, err
	}
	return &Source{Tree: tree, Repo: repo, Commit: &commit, rev: rev}, nil
}

// Close releases the repository's open files. What was derived from the source stays usable.
func (s *Source) Close() {
	if s.Repo != nil {
		s.Repo.Close()
	} else if s.knownHead != nil && s.knownHead.repo != nil {
		s.knownHead.repo.Close()
	}
}

// Provenance says where a project that was loaded from the source comes from.
func (s *Source) Provenance(p *project.Project, now time.Time) evidence.Provenance {
	from := evidence.Provenance{
		Project: p.Settings.Project.Name,
		Inputs:  ingest.Inputs(p),
		Version: Version(),
		Time:    now,
	}
	if s.Commit != nil {
		from.Commit = s.Commit.Hash
		from.Tags = s.Commit.Tags
		from.Folder = s.Repo.Prefix()
	}
	return from
}

// A head is the commit that a source is, or that its work tree started from.
type head struct {
	repo        *gitrepo.Repo
	commit      *gitrepo.Commit
	uncommitted []string
	// compare fills in uncommitted, once. It is nil where there is no work tree to compare.
	compare func() error
}

// compared waits until the uncommitted files are known.
func (h *head) compared() error {
	if h.compare == nil {
		return nil
	}
	return h.compare()
}

// head finds no commit for a plain folder, or in a repository that has none yet.
func (s *Source) head() (*head, error) {
	h, err := s.headCommit()
	if err != nil {
		return nil, err
	}
	if err := h.compared(); err != nil {
		return nil, err
	}
	return h, nil
}

// headCommit is head, but leaves the uncommitted files unknown.
func (s *Source) headCommit() (*head, error) {
	if s.Commit != nil {
		return &head{repo: s.Repo, commit: s.Commit}, nil
	}
	if s.knownHead != nil {
		return s.knownHead, nil
	}
	h, err := headOfWorkTree(s.dir)
	if err != nil {
		return nil, err
	}
	s.knownHead = h
	return h, nil
}

func headOfWorkTree(dir string) (*head, error) {
	repo, err := gitrepo.Open(dir)
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return &head{}, nil
	}
	if err != nil {
		return nil, err
	}
	commit, err := repo.Resolve("HEAD")
	if errors.Is(err, gitrepo.ErrUnknownRevision) {
		return &head{}, nil
	}
	if err != nil {
		return nil, err
	}
	h := &head{repo: repo, commit: &commit}
	h.compare = sync.OnceValue(func() (err error) {
		h.uncommitted, err = repo.Uncommitted()
		return err
	})
	return h, nil
}
