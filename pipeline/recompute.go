package pipeline

// @relation(TOR-SIGN-10, scope=file)

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline/jsondoc"
)

// A Recomputation is what came of deriving a package's figures again.
type Recomputation struct {
	// Edition is that of the rules by which the package says it was judged.
	Edition coverage.Edition
	// Faults word what no release of dossier would have made of the commit.
	Faults []string
	// Obstacle says why this program cannot tell whether the figures follow, and
	// which release can. It is empty only if all of them were derived and compared.
	Obstacle string
	// Unexplained are the differences that a change of release may account for.
	Unexplained []string
}

// Recompute derives a package's figures and documents again from its source commit
// and its stored records, running nothing.
//
// Which release made a package is its builder's word. So a claim to be of another
// release can keep a difference from being a fault, but never makes it agreement.
func Recompute(ctx context.Context, repo *evidence.Repo, p *evidence.Package) (*Recomputation, error) {
	s, err := sourceOf(repo, p)
	if err != nil {
		return nil, err
	}
	edition, err := editionOf(p)
	if err != nil {
		return nil, err
	}
	r := &Recomputation{Edition: edition}
	r.Faults, err = s.plainFaults(ctx, p, edition)
	if err != nil {
		return nil, err
	}
	ours := p.Provenance.Version == Version()
	if edition != coverage.CurrentEdition {
		if ours && Version() != unversioned {
			r.Faults = append(r.Faults, fmt.Sprintf("dossier %s does not judge by %s", Version(), edition))
		}
		r.Obstacle = fmt.Sprintf("the package was judged by %s; recompute it with %s", edition, releaseFor(p, edition))
		return r, nil
	}
	differences, err := s.derivedDifferences(ctx, p)
	if err != nil {
		return nil, err
	}
	if ours || len(differences) == 0 {
		r.Faults = append(r.Faults, differences...)
		return r, nil
	}
	r.Unexplained = differences
	r.Obstacle = fmt.Sprintf("another release made the package, and dossier %s comes to other results; "+
		"recompute it with %s", Version(), releaseFor(p, edition))
	return r, nil
}

// plainFaults checks what holds under any rules: that the inputs are the commit's,
// and that the package does not contradict its own records.
func (s *Source) plainFaults(ctx context.Context, p *evidence.Package, edition coverage.Edition) ([]string, error) {
	faults, err := s.statedDifferences(p)
	if err != nil {
		return nil, err
	}
	read, stated := project.SplitInputs(p.Provenance.Inputs)
	ran := p.Files[runFile] != nil
	if len(stated) > 0 || ran && edition > coverage.FirstEdition {
		actual, err := s.restOfCommit(ctx, read)
		if err != nil {
			return nil, err
		}
		differences, err := restDifferences(stated, actual)
		if err != nil {
			return nil, err
		}
		faults = append(faults, differences...)
	}
	if !ran {
		return faults, nil
	}
	run, err := storedRun(p)
	if err != nil {
		return nil, err
	}
	measured, err := storedCoverage(p)
	if err != nil {
		return nil, err
	}
	return append(faults, contradictions(p.Provenance, run, measured)...), nil
}

// contradictions words where a package claims more than its own records say.
func contradictions(from evidence.Provenance, run *record.Run, measured *coverage.Report) (faults []string) {
	if from.Target != run.Target || from.Executable != run.Identity.SHA256 {
		faults = append(faults, "the manifest names another target or executable than the records do")
	}
	for _, r := range run.Records {
		if r.Verdict == record.Passed && !checksPass(r) {
			faults = append(faults, "the record "+r.ID+" is passed, but its checks do not say so")
		}
		if r.Verdict != record.Failed && r.Verdict != record.Error {
			continue
		}
		for _, id := range r.Requirements {
			if item := measured.Requirement(id); item != nil && item.Status == coverage.Verified {
				faults = append(faults, fmt.Sprintf("%s is verified, but the record %s says %s", id, r.ID, r.Verdict))
			}
		}
	}
	return faults
}

func checksPass(r *record.Record) bool {
	has := func(v record.Verdict) bool {
		return slices.ContainsFunc(r.Checks, func(c record.Check) bool { return c.Verdict == v })
	}
	return has(record.Passed) && (r.NoCredit != "" || !has(record.Failed))
}

// derivedDifferences words each way in which a package is not what this program makes.
func (s *Source) derivedDifferences(ctx context.Context, p *evidence.Package) (differences []string, err error) {
	a, err := restore(ctx, s, p, Options{})
	if err != nil {
		return nil, err
	}
	if err := a.Audit(ctx); err != nil {
		return nil, err
	}
	a.addCoupling()
	b := &Built{Analysis: a}
	if err := b.compareAsStored(ctx, p); err != nil {
		return nil, err
	}
	if err := b.qualifyAsStored(p); err != nil {
		return nil, err
	}
	if err := b.takeHistory(p); err != nil {
		return nil, err
	}
	derived, err := b.dataFiles()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(derived)) {
		if where := jsonDifference(p.Files[name], derived[name]); where != "" {
			differences = append(differences, name+": "+where)
		}
	}
	read, _ := project.SplitInputs(p.Provenance.Inputs)
	differences = slices.Concat(differences, a.readDifferences(read), a.recordDifferences())
	if len(differences) > 0 {
		return differences, nil
	}
	return b.redraw(ctx, p)
}

// takeHistory takes the earlier releases from the package's word, and derives the line of its own.
func (b *Built) takeHistory(p *evidence.Package) error {
	history, err := readData[jsondoc.History](p.Files, historyFile)
	if err != nil {
		return err
	}
	b.History = history.Releases
	if len(b.History) > 0 {
		last := &b.History[len(b.History)-1]
		*last = b.milestone(last.Name)
	}
	return nil
}

// redraw compares the documents that people read.
func (b *Built) redraw(ctx context.Context, p *evidence.Package) (differences []string, err error) {
	names, err := evidence.Redraw(ctx, p, b.contents())
	for _, name := range names {
		differences = append(differences, name+" does not show what the commit and the records give")
	}
	return differences, err
}

// compareAsStored compares with the baseline that a package names, if it does.
func (b *Built) compareAsStored(ctx context.Context, p *evidence.Package) error {
	if p.Files[diffFile] == nil {
		return nil
	}
	stored, err := readData[coverage.Diff](p.Files, diffFile)
	if err != nil {
		return err
	}
	var old *coverage.Release
	if stored.Old.Stored {
		old, err = baseline(ctx, b.Source, stored.Old.Name, stored.Old.Commit)
	} else {
		old, err = committedRelease(ctx, b.Source, stored.Old.Name, stored.Old.Commit)
	}
	if err == nil && old.Stored != stored.Old.Stored {
		err = errors.New("fetch the evidence branch that holds it")
	} else if err == nil && old.Rules != stored.Old.Rules {
		err = errors.New("it has since been built again under other rules; build this package again too")
	}
	if err != nil {
		return fmt.Errorf("the package's baseline %s cannot be read: %w", stored.Old.Name, err)
	}
	b.Diff = coverage.Compare(old, b.release(stored.New))
	return addAffected(ctx, b.Repo, b.Diff, nil, b.Analysis)
}

// recordDifferences checks that each record is of a case that the commit yields.
func (a *Analysis) recordDifferences() (differences []string) {
	if a.Run == nil {
		return nil
	}
	planned := map[string]record.Case{}
	for _, c := range a.Campaign.Cases() {
		planned[c.ID] = c
	}
	for _, r := range a.Run.Records {
		c, known := planned[r.ID]
		switch {
		case !known || c.Kind != r.Kind:
			differences = append(differences, "the record "+r.ID+" is of no case of the commit")
		case !keepsInputs(r, c) || !keepsRequirements(r, c):
			differences = append(differences, "the record "+r.ID+" has other inputs or requirements than its case")
		}
	}
	return differences
}

// keepsInputs reports whether a record has the inputs of its case. A generated one
// gives what the target had "in place of" the plan, and leaves out what it did without.
func keepsInputs(r *record.Record, c record.Case) bool {
	if c.Kind != record.Generated {
		return slices.Equal(r.Inputs, c.Inputs)
	}
	planned := c.Inputs
	for _, actual := range r.Inputs {
		i := slices.IndexFunc(planned, func(in record.Input) bool {
			corrected := strings.HasSuffix(actual.Value, ", in place of "+in.Value)
			return actual.Name == in.Name && (actual.Value == in.Value || corrected)
		})
		if i < 0 {
			return false
		}
		planned = planned[i+1:]
	}
	return true
}

// keepsRequirements reports whether a record has the requirements of its case. Only
// the run tells those of a testlet. A generated case may leave out one that demanded
// nothing of it, but none whose check failed.
func keepsRequirements(r *record.Record, c record.Case) bool {
	if c.Kind != record.Generated {
		return c.Kind == record.Testlet || slices.Equal(r.Requirements, c.Requirements)
	}
	unplanned := func(id string) bool {
		// Sequences are judged by all the monitors, and fail for any.
		violated := func(check record.Check) bool { return check.Requirement == id && check.Verdict == record.Failed }
		charged := c.Procedure == record.Sequences && slices.ContainsFunc(r.Checks, violated)
		return !slices.Contains(c.Requirements, id) && !charged
	}
	disowned := func(check record.Check) bool {
		id := check.Requirement
		return check.Verdict == record.Failed && !unplanned(id) && !slices.Contains(r.Requirements, id)
	}
	return len(r.Requirements) > 0 &&
		!slices.ContainsFunc(r.Requirements, unplanned) && !slices.ContainsFunc(r.Checks, disowned)
}
