package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

// Recall is Analyse with the records of the source's stored package, if it has one. A work tree has that of HEAD
// only while no file differs that could change a result.
func Recall(ctx context.Context, s *Source, o Options) (*Analysis, error) {
	h, err := s.headCommit()
	if err != nil {
		return nil, err
	}
	if h.commit == nil {
		return Analyse(ctx, s, o)
	}
	p, err := evidence.Open(h.repo, h.commit.Hash)
	if errors.Is(err, evidence.ErrNoPackage) {
		return analyseWhileComparing(ctx, s, h, o)
	}
	if err := cmp.Or(h.compared(), err); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(h.uncommitted, bearsOnResults) {
		return restore(ctx, s, p, o)
	}
	a, err := Analyse(ctx, s, o)
	if err != nil {
		return nil, err
	}
	if a.onlyProblemReports(h.uncommitted) {
		return restore(ctx, s, p, o)
	}
	a.PassedOver = p.Name
	return a, nil
}

// analyseWhileComparing is Analyse for a source whose uncommitted files decide nothing before it is read.
func analyseWhileComparing(ctx context.Context, s *Source, h *head, o Options) (*Analysis, error) {
	var errCompare error
	var comparing together.Group
	comparing.Go(func() { errCompare = h.compared() })
	a, err := Analyse(ctx, s, o)
	comparing.Wait()
	if errCompare != nil {
		return nil, errCompare
	}
	return a, err
}

func bearsOnResults(path string) bool {
	return !rules.IsDecision(strings.TrimSuffix(path, gitrepo.LockSuffix)) && !project.IsRecord(path)
}

// onlyProblemReports reports whether, of some files, all that might bear on a result turn out to hold problem
// reports. The failure in a package is reported and waived before the next commit.
func (a *Analysis) onlyProblemReports(paths []string) bool {
	reports := map[string]bool{}
	for _, input := range a.Project.Inputs {
		reports[input.Path] = input.Kind == project.ProblemInput
	}
	return !slices.ContainsFunc(paths, func(path string) bool { return bearsOnResults(path) && !reports[path] })
}

// Restore is Recall for a package from anywhere, such as a folder. The repository must hold its source commit.
func Restore(ctx context.Context, repo *evidence.Repo, p *evidence.Package, o Options) (*Analysis, error) {
	s, err := sourceOf(repo, p)
	if err != nil {
		return nil, err
	}
	return restore(ctx, s, p, o)
}

func sourceOf(repo *evidence.Repo, p *evidence.Package) (*Source, error) {
	s, err := sourceAt(repo, p.Provenance.Commit)
	if err != nil {
		return nil, fmt.Errorf("the package's source commit is not in this repository: %w", err)
	}
	return s, nil
}

func restore(ctx context.Context, s *Source, p *evidence.Package, o Options) (*Analysis, error) {
	if err := o.checkForPackage(); err != nil {
		return nil, err
	}
	imports, err := readData[importsDocument](p.Files, importsFile)
	if err != nil {
		return nil, err
	}
	// Files given now take the place of those of their kind given then.
	if len(o.Imports.JUnit) == 0 {
		o.Imports.JUnit = storedImports(p, imports.JUnit)
	}
	if len(o.Imports.Coverage) == 0 {
		o.Imports.Coverage = storedImports(p, imports.Coverage)
	}
	a, err := Analyse(ctx, s, o)
	if err != nil {
		return nil, err
	}
	a.Recalled = p.Name
	if p.Files[runFile] == nil {
		return a, nil
	}
	run, errRun := storedRun(p)
	stored, errMeasured := readData[measuredDocument](p.Files, measuredFile)
	edition, errEdition := editionOf(p)
	if err := cmp.Or(errRun, errMeasured, errEdition); err != nil {
		return nil, err
	}
	a.measured = stored.measured
	if edition != coverage.CurrentEdition {
		return a, a.useForeign(p, run, edition)
	}
	a.use(run)
	return a, nil
}

func storedImports(p *evidence.Package, listed []importedFile) (files []ingest.File) {
	for _, f := range listed {
		files = append(files, ingest.File{Path: f.Path, Data: p.Files[f.Stored]})
	}
	return files
}
