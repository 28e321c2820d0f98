package pipeline

import (
	"context"
	"slices"

	"github.com/dossier/dossier/execute"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/pipeline/internal/sequel"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// An Inspection is the audit of a work tree that is being edited. No verdict may rest on one.
type Inspection struct {
	Read *ingest.Draft
	// Problems are the errors of the input, of every stage.
	Problems diag.List
	// Findings are those of an audit, without those that only follow from a problem.
	Findings []rules.Finding
	// Design and Graph are nil while the settings are faulty.
	Design *ism.Design
	Graph  *trace.Graph
}

// Inspect is Audit for an editor. It reads unsaved texts in place of their files, goes on past errors of the input,
// and neither runs nor writes anything. The texts are by path, and their lines end in "\n". Before the long work it
// hands what it has read to a function.
func Inspect(
	ctx context.Context, dir string, unsaved map[string]string, read func(*ingest.Draft),
) (*Inspection, error) {
	s, err := Open(dir, "")
	if err != nil {
		return nil, err
	}
	defer s.Close()
	tree, differing := gitrepo.Overlay(s.Tree, unsaved)
	first, err := ingest.LoadDraft(ctx, tree, ingest.Options{})
	if err != nil {
		return nil, err
	}
	read(first)
	if first.SettingsFaulty {
		return &Inspection{Read: first, Problems: first.Problems}, nil
	}
	s.Tree, s.inspector = tree, &inspector{unused: first}
	a, err := s.auditUnsaved(ctx, differing)
	if err == nil || ctx.Err() != nil {
		return s.inspector.inspection(a), ctx.Err()
	}
	// What is wrong with the repository or its package must not hide what is wrong with the files.
	s.Close()
	s.knownHead = &head{}
	a, errFiles := Audit(ctx, s, Options{})
	if errFiles != nil {
		return nil, errFiles
	}
	s.inspector.problems.Take(diag.Position{}, err)
	return s.inspector.inspection(a), nil
}

func (s *Source) auditUnsaved(ctx context.Context, differing []string) (*Analysis, error) {
	h, err := s.head()
	if err != nil {
		return nil, err
	}
	h.uncommitted = slices.Compact(slices.Sorted(slices.Values(slices.Concat(h.uncommitted, differing))))
	if h.repo != nil {
		gitrepo.LeaveCache(h.repo)
	}
	a, err := Recall(ctx, s, Options{Cache: true})
	if err != nil {
		return nil, err
	}
	a.SkipCoupling = true
	return a, a.Audit(ctx)
}

// An inspector is the reader of a source that may have errors. It keeps what an analysis had to pass over.
type inspector struct {
	// unused is a reading without imports that no analysis has taken yet.
	unused   *ingest.Draft
	read     *ingest.Draft
	problems diag.List
	losses   sequel.Losses
}

// load starts an analysis afresh.
func (in *inspector) load(ctx context.Context, tree source.Tree, imports ingest.Options) (*project.Project, error) {
	read := in.unused
	if read == nil || len(imports.JUnit)+len(imports.Coverage) > 0 {
		var err error
		read, err = ingest.LoadDraft(ctx, tree, imports)
		if err != nil {
			return nil, err
		}
	}
	*in = inspector{read: read, problems: slices.Clone(read.Problems), losses: sequel.Losses{Draft: read}}
	return read.Project, nil
}

func (in *inspector) passOver(err error, lost loss) error {
	if err == nil {
		return nil
	}
	in.problems.Take(diag.Position{}, err)
	in.losses.Records = in.losses.Records || lost == recordsLost
	in.losses.Cases = in.losses.Cases || lost == casesLost
	return nil
}

// loadProcedures leaves out the scripts and testlets that have errors, until the others load. It gives no procedures,
// and no error, if they never do.
func (in *inspector) loadProcedures(ctx context.Context, whole *project.Project) (*execute.Procedures, error) {
	p := *whole
	for attempt := 0; ; attempt++ {
		procedures, err := strictReader{}.loadProcedures(ctx, &p)
		if err == nil {
			return procedures, nil
		}
		if ctx.Err() != nil {
			break
		}
		var problems diag.List
		problems.Take(diag.Position{}, err)
		if attempt == 0 {
			in.problems = append(in.problems, in.losses.Problems(problems)...)
		}
		lost := len(in.losses.Procedures)
		isFaulty := func(f project.File) bool {
			faulty := slices.ContainsFunc(problems, func(problem diag.Problem) bool { return problem.File == f.Path })
			if faulty {
				in.losses.Procedures = append(in.losses.Procedures, f.Path)
			}
			return faulty
		}
		p.Scripts = slices.DeleteFunc(slices.Clone(p.Scripts), isFaulty)
		p.Testlets = slices.DeleteFunc(slices.Clone(p.Testlets), isFaulty)
		if len(in.losses.Procedures) == lost {
			break
		}
	}
	in.losses.Cases = true
	return nil, nil
}

// inspection takes nil for an analysis that was cut short.
func (in *inspector) inspection(a *Analysis) *Inspection {
	if a == nil || a.Findings == nil {
		return nil
	}
	d := &Inspection{Read: in.read, Design: a.Design, Graph: a.Graph}
	d.Problems.Take(diag.Position{}, in.problems.Err())
	d.Findings = in.losses.Findings(a.Findings.Findings, a.Design)
	return d
}
