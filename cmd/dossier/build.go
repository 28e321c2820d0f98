package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/execute"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/trace"
)

func init() { commands = append(commands, buildCommand) }

// buildFlags are the flags of "dossier build".
type buildFlags struct {
	pipeline.BuildOptions
	from    *sourceFlags
	signing *signerFlags
	run     *execute.Options
	format  *format
}

func buildCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build",
		Short: "Build a commit's review package and commit it to the evidence branch",
		Long: `Read a commit, run its cases, and write its review package: report, workbook,
data and manifest. The package is committed to the branch "evidence". HEAD, the
index and the work tree stay as they are.

A failed test, an error finding or a regression is evidence too: the package is
made, and the exit status is 1.`,
		Example: `  dossier build --key key.pem --cert cert.pem --out package
  dossier build --rev v2.0 --junit 'results/*.xml'`,
	}
	f := &buildFlags{from: revFlag(cmd, "HEAD").withResults(cmd), signing: addSignerFlags(cmd), run: runFlags(cmd, t), format: formatFlag(cmd)}
	cmd.Flags().StringVar(&f.Out, "out", "", "also write the package to `DIR`")
	cmd.Flags().StringVar(&f.Baseline, "baseline", "", "show in the package what has changed since `REV`")
	cmd.Flags().BoolVar(&f.NoCommit, "no-commit", false, "leave the evidence branch alone")
	cmd.Flags().BoolVar(&f.Replace, "replace", false, "replace a package even though it has been signed off")
	cmd.Flags().StringArrayVar(&f.Records, "records", nil, "take the records in `FILES`, a path or a glob, instead of running; may be repeated")
	cmd.Flags().StringVar(&f.Qualification, "qualification", "", "cite the package that \"dossier qualify\" left in `DIR`")
	// A shell expands "--records shard-*.jsonl" into further arguments.
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(f.Records) == 0 {
			return cobra.NoArgs(cmd, args)
		}
		for _, name := range []string{"target", "jobs", "keep-going", "unit", "against", "real-time"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf(`with --records the cases have run already; give --%s to "dossier run"`, name)
			}
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("qualification") && f.Qualification == "" {
			return emptyFlag("qualification")
		}
		o, err := f.options(t, args)
		if err != nil {
			return err
		}
		s, err := pipeline.Open(t.dir, f.from.rev)
		if err != nil {
			return err
		}
		uncommitted := noteUncommitted(t, s, o.Records)
		spareMemory()
		b, err := pipeline.Build(cmd.Context(), s, o)
		if err != nil {
			return err
		}
		return f.report(t, b, uncommitted)
	}
	return cmd
}

func (f *buildFlags) options(t *terminal, moreRecords []string) (o pipeline.BuildOptions, err error) {
	if f.from.rev == "" {
		return o, errors.New("--rev is empty; name a commit, or leave it out to build HEAD")
	}
	f.Signer, err = f.signing.signer(t)
	if err != nil {
		return o, err
	}
	o = f.BuildOptions
	o.Run, o.Out = *f.run, t.path(f.Out)
	o.Qualification = t.path(f.Qualification)
	if o.Records, err = t.expand("--records", append(f.Records, moreRecords...)); err != nil {
		return o, err
	}
	o.Options, err = f.from.options(t)
	return o, err
}

// noteUncommitted says which edits the evidence does not hold. Files of records
// are none of those.
func noteUncommitted(t *terminal, s *pipeline.Source, records []string) []string {
	files, err := s.Repo.Uncommitted()
	if err != nil {
		t.notef("note: could not look for uncommitted changes: %s", err)
	}
	taken := map[string]bool{}
	for _, path := range records {
		path, _ = filepath.Abs(path)
		taken[path] = true
	}
	root, _ := filepath.Abs(t.dir)
	if files = slices.DeleteFunc(files, func(file string) bool { return taken[filepath.Join(root, file)] }); len(files) > 0 {
		shown := files
		if len(files) > 3 {
			shown = append(slices.Clone(files[:3]), "…")
		}
		t.notef("note: the package is of commit %.12s, and leaves out the uncommitted changes to %s: %s",
			s.Commit.Hash, count(len(files), "file"), strings.Join(shown, ", "))
	}
	return append([]string{}, files...)
}

// A buildDocument is the JSON of "dossier build".
type buildDocument struct {
	Schema int    `json:"schema"`
	Commit string `json:"commit"`
	// Package is the folder on the evidence branch. It and EvidenceCommit are
	// empty with --no-commit.
	Package        string                 `json:"package"`
	EvidenceCommit string                 `json:"evidence_commit"`
	Out            string                 `json:"out"`
	Signed         bool                   `json:"signed"`
	Files          []string               `json:"files"`
	Uncommitted    []string               `json:"uncommitted"`
	Warnings       []string               `json:"warnings"`
	Verdicts       map[record.Verdict]int `json:"verdicts"`
	Coverage       coverage.Summary       `json:"coverage"`
	// Findings counts those of the audit by severity.
	Findings  map[project.Severity]int `json:"findings"`
	Regressed []string                 `json:"regressed"`
	Withdrawn []coverage.Withdrawal    `json:"withdrawn"`
	// SetAside counts those of the unknown cases that weigh nothing.
	SetAside    int      `json:"set_aside"`
	NotMeasured []string `json:"not_measured"`
	// Citation is there with --qualification.
	Citation *kit.Citation `json:"qualification,omitempty"`
}

func (f *buildFlags) report(t *terminal, b *pipeline.Built, uncommitted []string) error {
	printWarnings(t, b.Analysis)
	for _, note := range cmp.Or(b.Run, &record.Run{}).Notes {
		t.notef("note: %s", note)
	}
	receipt := cmp.Or(b.Receipt, &evidence.Receipt{})
	changes := cmp.Or(b.Diff, &coverage.Diff{Regressed: []string{}, Withdrawn: []coverage.Withdrawal{}})
	if f.format.name == "text" {
		f.printBuilt(t, b)
	} else if err := t.json(buildDocument{
		schema, b.Commit.Hash, receipt.Name, receipt.Commit, f.Out, f.Signer != nil, slices.Sorted(maps.Keys(b.Files)),
		uncommitted, append([]string{}, b.Warnings...), verdictCounts(b.Graph), b.Coverage.Summary,
		findingCounts(b.Findings), changes.Regressed, changes.Withdrawn,
		standingCounts(b.Graph)[trace.SetAside], unmeasured(b.Analysis), b.Citation,
	}); err != nil {
		return err
	}
	if !b.Sound() {
		return errFound
	}
	return nil
}

func (f *buildFlags) printBuilt(t *terminal, b *pipeline.Built) {
	printSummary(t, b.Analysis)
	if b.Diff != nil {
		t.printf("Since %s: %s.", b.Diff.Old.Name, diffHeadline(b.Diff))
		for _, note := range b.Diff.Notes {
			t.printf("%s", note)
		}
	}
	if c := b.Citation; c != nil {
		t.printf("The cited run of the qualification kit (manifest %.12s) verified %d of %s.",
			c.ManifestSHA256, c.Outcome.Verified, count(c.Outcome.Total(), "requirement"))
		for _, signer := range c.Signers {
			t.printf("  It is signed by %s.", signer)
		}
		for _, caveat := range c.Caveats {
			t.printf("  But %s.", caveat)
		}
	}
	t.printf("\nThe package of commit %.12s is %s.", b.Commit.Hash, signedBy(f.Signer))
	if r := b.Receipt; r != nil && r.Replaced {
		t.printf("It is committed as %s:%s/ in place of an earlier build, which stays in that branch's history.", evidence.Branch, r.Name)
	} else if r != nil {
		t.printf("It is committed as %s:%s/.", evidence.Branch, r.Name)
	}
	if f.Out != "" {
		t.printf("It is written to %s: start with report.pdf or index.html.", t.path(f.Out))
	}
}
