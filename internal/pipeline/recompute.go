package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/record"
)

// Recompute derives a package's figures again from its source commit and its
// stored records, running nothing, and words each way in which they differ. If
// this release of dossier made the package, it draws its documents again too.
func Recompute(ctx context.Context, repo *gitrepo.Repo, p *evidence.Package) (differences []string, err error) {
	a, err := Restore(ctx, repo, p, Options{})
	if err == nil {
		err = a.Audit(ctx)
	}
	if err != nil {
		return nil, err
	}
	b := &Built{Analysis: a}
	if err := b.compareAsStored(ctx, p); err != nil {
		return nil, err
	}
	derived, err := b.dataFiles()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(derived)) {
		if stored := p.Files[name]; !bytes.Equal(stored, derived[name]) {
			if where := jsonDifference(stored, derived[name]); where != "" {
				differences = append(differences, name+": "+where)
			}
		}
	}
	differences = slices.Concat(differences, a.inputDifferences(p.Provenance.Inputs), a.recordDifferences())
	if len(differences) > 0 || p.Provenance.Version != Version() {
		return differences, nil
	}
	return b.redraw(ctx, p)
}

// redraw compares the documents that people read. The earlier releases in their
// history are taken from the package's word.
func (b *Built) redraw(ctx context.Context, p *evidence.Package) (differences []string, err error) {
	history, err := readData[HistoryDocument](p.Files, historyFile)
	if err != nil {
		return nil, err
	}
	if b.History = history.Releases; len(b.History) > 0 {
		last := &b.History[len(b.History)-1]
		*last = b.milestone(last.Name)
	}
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
		old, err = baseline(ctx, b.Repo, stored.Old.Name, stored.Old.Commit)
	} else {
		old, err = committedRelease(ctx, b.Repo, stored.Old.Name, stored.Old.Commit)
	}
	if err == nil && old.Stored != stored.Old.Stored {
		err = errors.New("fetch the evidence branch that holds it")
	}
	if err != nil {
		return fmt.Errorf("the package's baseline %s cannot be read: %w", stored.Old.Name, err)
	}
	b.Diff = coverage.Compare(old, b.release(stored.New))
	return nil
}

func (a *Analysis) inputDifferences(stated []project.Input) (differences []string) {
	for _, input := range stated {
		if input.Kind == project.DataInput {
			_, _ = a.Project.Tree.Read(input.Path) // one that is absent stays out of the index
		}
	}
	actual := map[string]string{}
	for _, input := range ingest.Inputs(a.Project) {
		actual[input.Path] = input.SHA256
	}
	for _, input := range stated {
		if actual[input.Path] != input.SHA256 {
			differences = append(differences, "the manifest's digest of "+input.Path+" is not that of the commit's file")
		}
		delete(actual, input.Path)
	}
	for _, path := range slices.Sorted(maps.Keys(actual)) {
		differences = append(differences, "the manifest does not list the input "+path)
	}
	return differences
}

// recordDifferences checks that each record is of a case that the commit yields,
// and that a pass rests on passed checks.
func (a *Analysis) recordDifferences() (differences []string) {
	if a.Run == nil {
		return nil
	}
	planned := map[string]record.Case{}
	for _, c := range a.Campaign.Cases() {
		planned[c.ID] = c
	}
	is := func(v record.Verdict) func(record.Check) bool {
		return func(c record.Check) bool { return c.Verdict == v }
	}
	for _, r := range a.Run.Records {
		c, known := planned[r.ID]
		switch {
		case !known || c.Kind != r.Kind:
			differences = append(differences, "the record "+r.ID+" is of no case of the commit")
		case !slices.Equal(c.Inputs, r.Inputs) || c.Kind != record.Testlet && !slices.Equal(c.Requirements, r.Requirements):
			differences = append(differences, "the record "+r.ID+" has other inputs or requirements than its case")
		case r.Verdict == record.Passed && (!slices.ContainsFunc(r.Checks, is(record.Passed)) || c.NoCredit == "" && slices.ContainsFunc(r.Checks, is(record.Failed))):
			differences = append(differences, "the record "+r.ID+" is passed, but its checks do not say so")
		}
	}
	return differences
}

// jsonDifference words the first place where stored data is not as derived.
func jsonDifference(stored, derived []byte) string {
	var was, is any
	for _, document := range []struct {
		text []byte
		into *any
	}{{stored, &was}, {derived, &is}} {
		decoder := json.NewDecoder(bytes.NewReader(document.text))
		if decoder.UseNumber(); decoder.Decode(document.into) != nil {
			return "it is not what the commit yields"
		}
	}
	return firstDifference("", was, is)
}

func firstDifference(path string, stored, derived any) string {
	switch was := stored.(type) {
	case map[string]any:
		if is, ok := derived.(map[string]any); ok {
			keys := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
			slices.Sort(keys)
			for _, key := range slices.Compact(keys) {
				if d := firstDifference(path+"."+key, was[key], is[key]); d != "" {
					return d
				}
			}
			return ""
		}
	case []any:
		if is, ok := derived.([]any); ok {
			if len(was) != len(is) {
				return fmt.Sprintf("%s has %d entries, but the commit and the records give %d", path, len(was), len(is))
			}
			for i := range was {
				if d := firstDifference(fmt.Sprintf("%s[%d]", path, i), was[i], is[i]); d != "" {
					return d
				}
			}
			return ""
		}
	default:
		if stored == derived {
			return ""
		}
	}
	return fmt.Sprintf("%s is %.80v, but the commit and the records give %.80v", path, stored, derived)
}
