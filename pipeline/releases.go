package pipeline

// @relation(TOR-DIFF-1, scope=file)

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline/jsondoc"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// Diff compares two releases, each a revision or the folder of a package. It
// takes their stored packages if both have one, and else what both commits hold:
// a release that ran would show one that did not as all regressions.
//
// @implements TOR-DIFF-4
func Diff(ctx context.Context, dir, old, now string, o Options) (*coverage.Diff, error) {
	names := []string{old, now}
	packages := make([]*evidence.Package, 2)
	repo, noRepo := gitrepo.Open(dir)
	for i, name := range names {
		folder := name
		if !filepath.IsAbs(name) {
			folder = filepath.Join(dir, name)
		}
		_, err := os.Stat(filepath.Join(folder, evidence.ManifestFile))
		switch {
		case err == nil:
			packages[i], err = evidence.OpenFolder(folder)
		case noRepo != nil:
			err = fmt.Errorf("%s is not the folder of a package, and cannot be a revision: %w", name, noRepo)
		default:
			packages[i], err = evidence.Open(repo, name)
		}
		if err != nil && !errors.Is(err, evidence.ErrNoPackage) {
			return nil, err
		}
	}
	if !slices.Contains(packages, nil) {
		before, errBefore := storedRelease(old, packages[0])
		after, errAfter := storedRelease(now, packages[1])
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return nil, err
		}
		d := coverage.Compare(before, after)
		return d, addAffected(ctx, repo, d, nil, nil)
	}
	revs := slices.Clone(names)
	for i, p := range packages {
		if p != nil {
			revs[i] = p.Provenance.Commit
		}
	}
	newer, err := sourceAt(repo, revs[1])
	if err != nil {
		return nil, err
	}
	newer.borrowTodaysSettings(dir)
	return diffCommits(ctx, newer, names, revs, o)
}

// diffCommits reads two commits side by side. It audits them in turn, so that
// the second audit finds what the first has kept of the history.
// One that has no settings is read by those of the lender.
func diffCommits(ctx context.Context, lender *Source, names, revs []string, o Options) (*coverage.Diff, error) {
	repo := lender.Repo
	var (
		reading sync.WaitGroup
		old     *Analysis
		errOld  error
	)
	quiet := o
	quiet.Progress = nil // a terminal has one line for it
	reading.Go(func() { old, errOld = analyseCommit(ctx, repo, names[0], revs[0], lender, quiet) })
	now, errNow := analyseCommit(ctx, repo, names[1], revs[1], lender, o)
	reading.Wait()
	if err := cmp.Or(errOld, errNow); err != nil {
		return nil, err
	}
	before, err := old.auditedRelease(ctx, names[0])
	if err != nil {
		return nil, err
	}
	after, err := now.auditedRelease(ctx, names[1])
	if err != nil {
		return nil, err
	}
	d := coverage.Compare(before, after)
	return d, addAffected(ctx, repo, d, old, now)
}

// baseline reads a release for a build to compare itself with.
func baseline(ctx context.Context, built *Source, name, rev string) (*coverage.Release, error) {
	p, err := evidence.Open(built.Repo, rev)
	if errors.Is(err, evidence.ErrNoPackage) {
		return committedRelease(ctx, built, name, rev)
	}
	if err != nil {
		return nil, err
	}
	return storedRelease(name, p)
}

func committedRelease(ctx context.Context, built *Source, name, rev string) (*coverage.Release, error) {
	a, err := analyseCommit(ctx, built.Repo, name, rev, built, Options{})
	if err != nil {
		return nil, err
	}
	return a.auditedRelease(ctx, name)
}

// analyseCommit reads one side of a comparison. If it has no settings it takes those of the lender, which may be nil.
func analyseCommit(
	ctx context.Context, repo *gitrepo.Repo, name, rev string, lender *Source, o Options,
) (*Analysis, error) {
	s, err := sourceAt(repo, rev)
	if err != nil {
		return nil, err
	}
	s.compared = true
	s.borrowSettings(lender)
	a, err := Analyse(ctx, s, o)
	if err != nil {
		return nil, gitrepo.InRevision(name, err)
	}
	return a, nil
}

func (a *Analysis) auditedRelease(ctx context.Context, name string) (*coverage.Release, error) {
	a.SkipCoupling = true
	if err := a.Audit(ctx); err != nil {
		return nil, gitrepo.InRevision(name, err)
	}
	return a.release(coverage.Origin{Name: name, Commit: a.Commit.Hash}), nil
}

func (a *Analysis) release(origin coverage.Origin) *coverage.Release {
	origin.Rules = coverage.CurrentEdition
	r := releaseOf(jsondoc.NewTrace(a.Graph.Requirements, a.Graph.Functions, a.Graph.Tests), origin)
	r.SettingsFrom = a.SettingsFrom
	r.Notes = a.SettingsNotes()
	r.Coverage = a.Coverage
	r.Findings = findingsOf(a.Findings)
	r.Policy = policyOf(a.Findings)
	r.Problems = problemsOf(a.Findings)
	digests := map[string]string{}
	r.Digest = func(path string) string {
		digest, known := digests[path]
		if known {
			return digest
		}
		data, err := a.Tree.Read(path)
		if err == nil {
			digest = sha256Hex(data)
		}
		digests[path] = digest
		return digest
	}
	return r
}

func releaseOf(d jsondoc.Trace, origin coverage.Origin) *coverage.Release {
	r := &coverage.Release{Origin: origin, Requirements: d.Requirements, Functions: d.Functions}
	for _, t := range d.Tests {
		r.Results = append(r.Results, coverage.Result{
			ID: t.ID, Kind: t.Kind, Procedure: t.Procedure, Requirements: t.Requirements, Parameter: t.Parameter,
			Standing: trace.Standing(&record.Case{Aside: t.Aside}, t.Verdict),
		})
	}
	return r
}

// storedRelease reads a package's own figures, so that it needs neither the
// source commit nor the release of dossier that made it.
//
// @implements TOR-DIFF-4
func storedRelease(name string, p *evidence.Package) (*coverage.Release, error) {
	traced, errTrace := readData[jsondoc.Trace](p.Files, traceFile)
	covered, errCoverage := storedCoverage(p)
	audited, errAudit := readData[rules.Report](p.Files, auditFile)
	edition, errEdition := editionOf(p)
	err := cmp.Or(errTrace, errCoverage, errAudit, errEdition)
	empty := func(r coverage.Traced) bool { return r.Requirement == nil }
	if slices.ContainsFunc(traced.Requirements, empty) || slices.Contains(traced.Functions, nil) {
		err = errEmptyEntry
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r := releaseOf(traced, coverage.Origin{Name: name, Commit: p.Provenance.Commit, Stored: true, Rules: edition})
	r.Coverage = covered
	r.Findings = findingsOf(&audited)
	r.Policy = policyOf(&audited)
	r.Problems = problemsOf(&audited)
	digests := digestsOf(p.Provenance.Inputs)
	r.Digest = func(path string) string { return digests[path] }
	return r, nil
}

func findingsOf(r *rules.Report) []coverage.Finding {
	all := make([]coverage.Finding, len(r.Findings))
	for i, f := range r.Findings {
		all[i] = coverage.Finding{
			Rule: f.Rule, Severity: f.Severity, Subject: f.Subject, Related: f.Related, Message: f.Message,
			Objective: f.Objective,
		}
	}
	return all
}

func problemsOf(r *rules.Report) (all []project.ProblemReport) {
	for _, p := range r.Problems {
		if p != nil {
			all = append(all, p.ProblemReport)
		}
	}
	return all
}

func policyOf(r *rules.Report) coverage.Policy {
	policy := coverage.Policy{SoftwareLevel: r.SoftwareLevel, Severity: r.Severity, Levels: r.Levels}
	policy.RequiredReviews = r.RequiredReviews
	policy.DemandedAt = map[string]string{}
	for _, o := range r.Objectives {
		policy.Objectives = append(policy.Objectives, o.ID)
		policy.DemandedAt[o.ID] = o.Levels
	}
	return policy
}
