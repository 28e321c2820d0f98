package pipeline

// @relation(TOR-READ-20, TOR-INPUT-9, scope=file)

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/execute"
	"github.com/dossier/dossier/internal/clock"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/project"
)

// BuildOptions say how a package is made and where it goes. The zero value commits an unsigned package to the
// evidence branch.
type BuildOptions struct {
	Options
	// Run says where and how the cases run. Its Say is also told of the later stages.
	Run execute.Options
	// Records, if not empty, are the files of a run made elsewhere, which then
	// stand in for running the cases.
	Records []string
	// Baseline is a revision whose differences the package is to show.
	Baseline string
	// Signer is nil for an unsigned package.
	Signer *evidence.Signer
	// Out is a folder for the package, or empty for none.
	Out string
	// NoCommit leaves the evidence branch alone.
	NoCommit bool
	// Replace lets the package take the place of one that was signed off.
	Replace bool
	// Qualification is the folder of a package of "dossier qualify" that this one is to cite, or empty.
	Qualification string

	// ofKit is set by BuildKit.
	ofKit bool
}

// A Built is a finished package, with the audited analysis behind it.
type Built struct {
	*Analysis
	// Diff is nil without a baseline. History ends with this release.
	Diff    *coverage.Diff
	History []coverage.Milestone
	Files   evidence.Files
	// Receipt is nil if the package was not committed.
	Receipt *evidence.Receipt
	// Kit is nil but for BuildKit, and Citation unless the options name a qualification.
	Kit      *kit.Run
	Citation *kit.Citation
}

// Build takes a commit all the way to a sealed and stored package, as "dossier build" does. What it can foresee
// going wrong it reports before any case runs. A failed test is evidence too, and no error: see Built.Sound.
//
// The package states the time of the build, or SOURCE_DATE_EPOCH if that is set.
func Build(ctx context.Context, s *Source, o BuildOptions) (*Built, error) {
	if s.Commit == nil {
		return nil, errors.New(`a package is of a commit, not of a work tree; open a revision such as "HEAD"`)
	}
	if err := cmp.Or(s.checkOwnSettings(), o.checkForPackage()); err != nil {
		return nil, err
	}
	now, err := clock.Now()
	if err != nil {
		return nil, err
	}
	cited, err := o.cite()
	if err != nil {
		return nil, err
	}
	o.Cache = false
	o.Run.Time = now
	a, err := Analyse(ctx, s, o.Options)
	if err != nil {
		return nil, err
	}
	store := evidence.StoreOptions{
		Name:    evidence.PackageName(s.Repo, *s.Commit, s.rev),
		Replace: o.Replace,
		Signer:  o.Signer,
	}
	if err := cmp.Or(a.checkNames(), evidence.CheckLook(a.Project), o.checkDestinations(s, store)); err != nil {
		return nil, err
	}
	var old *coverage.Release
	if o.Baseline != "" {
		old, err = baseline(ctx, s, o.Baseline, o.Baseline)
		if err != nil {
			return nil, err
		}
	}
	b := &Built{Analysis: a}
	if err := b.obtainRecords(ctx, o); err != nil {
		return nil, err
	}
	if err := b.review(ctx, store.Name, old); err != nil {
		return nil, err
	}
	if err := b.addQualification(o.ofKit, cited); err != nil {
		return nil, err
	}
	if o.Run.Say != nil {
		o.Run.Say("writing the package")
	}
	if err := b.seal(ctx, o, now); err != nil {
		return nil, err
	}
	return b, b.deliver(ctx, o, store)
}

func (o BuildOptions) checkDestinations(s *Source, store evidence.StoreOptions) error {
	if o.NoCommit && o.Out == "" {
		return errors.New("with --no-commit the package would go nowhere; add --out DIR")
	}
	if o.Out != "" {
		if err := evidence.CanWriteFolder(o.Out, o.Replace); err != nil {
			return err
		}
	}
	if o.NoCommit {
		return nil
	}
	return evidence.CanStore(s.Repo, store)
}

func (b *Built) obtainRecords(ctx context.Context, o BuildOptions) error {
	switch {
	case len(o.Records) > 0:
		run, err := b.Campaign.Merge(b.Commit.Hash, o.Records)
		if err != nil {
			return err
		}
		b.use(run)
		return nil
	case len(b.Campaign.Cases()) == 0:
		return nil
	case !b.Campaign.Runnable() && o.Run.Target == "":
		b.Warnings = append(b.Warnings,
			"dossier.toml names no target, so its cases were not run; add a table [targets.NAME]")
		return nil
	}
	o.Run.Reach = true
	return b.Execute(ctx, o.Run)
}

// review audits the release, and sets it beside earlier ones.
func (b *Built) review(ctx context.Context, name string, old *coverage.Release) error {
	if err := b.Audit(ctx); err != nil {
		return err
	}
	b.addCoupling()
	if old != nil {
		b.Diff = coverage.Compare(old, b.release(coverage.Origin{Name: name, Commit: b.Commit.Hash, Stored: true}))
		if err := addAffected(ctx, b.Repo, b.Diff, nil, b.Analysis); err != nil {
			return err
		}
	}
	earlier, notes, err := historyBefore(b.Repo, *b.Commit)
	b.History = append(earlier, b.milestone(name))
	b.Warnings = append(b.Warnings, notes...)
	return err
}

func (b *Built) milestone(name string) coverage.Milestone {
	from := evidence.Provenance{Commit: b.Commit.Hash, Time: b.Commit.Time}
	return milestone(name, from, b.Coverage.Summary, b.Findings)
}

// Sound reports whether there is no failure, error finding or regression.
func (b *Built) Sound() bool {
	return b.Failing() == 0 && b.Findings.Count(project.Error) == 0 && (b.Diff == nil || !b.Diff.Regression())
}

func (b *Built) contents() evidence.Contents {
	return evidence.Contents{
		Project: b.Project, Design: b.Design, Units: b.Units, Run: b.Run, Graph: b.Graph, Coverage: b.Coverage,
		Audit: b.Findings, Changes: b.Diff, History: b.History, Kit: b.Kit, Citation: b.Citation,
	}
}

func (b *Built) seal(ctx context.Context, o BuildOptions, now time.Time) error {
	provenance := b.Provenance(b.Project, now)
	if b.Run != nil {
		provenance.Target = b.Run.Target
		provenance.Executable = b.Run.Identity.SHA256
		rest, err := b.restOfCommit(ctx, provenance.Inputs)
		if err != nil {
			return err
		}
		provenance.Inputs = slices.Concat(provenance.Inputs, rest)
		b.Warnings = append(b.Warnings, uncoveredInputs(rest)...)
	}
	contents := b.contents()
	contents.Provenance = provenance
	contents.Signer = o.Signer
	var (
		beside errgroup.Group
		files  evidence.Files
	)
	beside.Go(func() (err error) {
		files, err = b.dataFiles()
		return err
	})
	documents, warnings, err := evidence.Render(ctx, &contents)
	if err := cmp.Or(beside.Wait(), err); err != nil {
		return err
	}
	maps.Copy(files, documents)
	for _, w := range warnings {
		b.Warnings = append(b.Warnings, w.Error())
	}
	b.Files, err = evidence.Seal(ctx, files, provenance, o.Signer)
	return err
}

// deliver commits first: a commit can be refused after a race, and a folder
// written by then would belie the exit status.
func (b *Built) deliver(ctx context.Context, o BuildOptions, store evidence.StoreOptions) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !o.NoCommit {
		receipt, err := evidence.Store(ctx, b.Repo, b.Files, store)
		if err != nil {
			return err
		}
		b.Receipt = &receipt
	}
	write := evidence.WriteFolder
	if o.Replace {
		write = evidence.ReplaceFolder
	}
	if o.Out == "" {
		return nil
	}
	err := write(o.Out, b.Files)
	if err != nil && b.Receipt != nil {
		return fmt.Errorf("the package is committed as %s:%s, but was not written to the folder: %w",
			evidence.Branch, b.Receipt.Name, err)
	}
	return err
}
