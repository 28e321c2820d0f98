package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/cmd/dossier/internal/qualify"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/qualification"
)

func init() { commands = append(commands, qualifyCommand) }

// qualifyFlags are the flags of "dossier qualify".
type qualifyFlags struct {
	qualify.Destination
	program string
	only    []string
	jobs    int
	limit   time.Duration
	signing *signerFlags
	format  *format
}

func qualifyCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "qualify DIR",
		Short: "Test this program against its operational requirements, for DO-330",
		Long: `Run the cases of the qualification kit against this program, with git and your
C compiler (CC, or cc), and write the results as a package to DIR/package.

The exit status is 0 only if every requirement is verified. It is 1 if one failed
or is unknown, as when a tool is missing, and 2 if no package was made.

The package is data for a tool qualification. Whether the tool is qualified is
for the applicant and the certification authority to decide.`,
		Example: `  dossier qualify ../tool --key key.pem --cert cert.pem
  dossier build --qualification ../tool/package`,
	}
	f := &qualifyFlags{signing: addSignerFlags(cmd), format: formatFlag(cmd)}
	flags := cmd.Flags()
	flags.StringVar(&f.program, "program", "", "test the dossier at `PATH` instead of this one")
	flags.StringSliceVar(&f.only, "only", nil, "run only the case or area `NAME`, and leave the rest unknown (repeatable)")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "run `N` cases at once (default: one a core, up to 8)")
	flags.DurationVar(&f.limit, "timeout", 2*time.Minute, "give up on a case after `TIME`")
	flags.BoolVar(&f.Replace, "replace", false, "replace an earlier run even if its evidence is lost")
	_ = flags.MarkHidden("ssh-key")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.settle(t, cmd, args); err != nil {
			return err
		}
		built, err := f.run(cmd.Context(), t)
		if err != nil {
			return err
		}
		return f.report(t, built)
	}
	return cmd
}

// settle checks the command line, and fills in what it leaves out.
func (f *qualifyFlags) settle(t *terminal, cmd *cobra.Command, args []string) (err error) {
	given := cmd.Flags().Changed
	switch {
	case len(args) != 1 || args[0] == "":
		return errors.New(`qualify takes one folder, for its package; see "dossier qualify --help"`)
	case given("program") && f.program == "":
		return emptyFlag("program")
	case given("ssh-key"):
		return errors.New("--ssh-key signs a commit on the evidence branch, and qualify makes none; leave it out")
	case f.jobs < 0 || f.limit <= 0:
		return errors.New("--jobs and --timeout take values above zero")
	}
	f.Dir = t.path(args[0])
	f.jobs = cmp.Or(f.jobs, min(runtime.GOMAXPROCS(0), 8))
	if f.program == "" {
		f.program, err = os.Executable()
	} else {
		f.program, err = filepath.Abs(t.path(f.program))
	}
	if err := cmp.Or(err, f.Check()); err != nil {
		return err
	}
	f.Signer, err = f.signing.signer(t)
	return err
}

func (f *qualifyFlags) run(ctx context.Context, t *terminal) (*pipeline.Built, error) {
	cases, err := qualify.ReadCases(qualification.Kit())
	if err != nil {
		return nil, err
	}
	for _, name := range f.only {
		if !slices.ContainsFunc(cases, func(c qualify.Case) bool { return c.IsAmong(name) }) {
			return nil, fmt.Errorf("the kit has no case or area %q; name one as its package does, such as %s", name, cases[0].Name)
		}
	}
	machine, err := qualify.Survey(ctx, f.program)
	if err != nil {
		return nil, err
	}
	bench := &qualify.Bench{Kit: qualification.Kit(), Machine: machine, Limit: f.limit, Only: f.only}
	if err := f.CheckPlan(bench, cases); err != nil {
		return nil, err
	}
	if earlier := f.Earlier(); earlier != "" {
		t.notef("note: this run is to replace %s", earlier)
	}
	t.notef("testing %s", machine.Program.Path)
	results, err := bench.RunAll(ctx, cases, f.jobs, t.progress("running cases"))
	if err != nil {
		return nil, err
	}
	t.notef("writing the package")
	return f.Deliver(ctx, bench, results)
}

// A qualifyDocument is the JSON of "dossier qualify".
type qualifyDocument struct {
	Schema int    `json:"schema"`
	Out    string `json:"out"`
	Signed bool   `json:"signed"`
	// Complete says that every requirement is verified.
	Complete bool        `json:"complete"`
	Outcome  kit.Outcome `json:"outcome"`
	*kit.Run
}

func (f *qualifyFlags) report(t *terminal, b *pipeline.Built) error {
	printWarnings(t, b.Analysis)
	outcome := b.KitOutcome()
	complete := outcome.Complete() && len(casesWith(record.Passed, b.Kit)) == len(b.Kit.Cases)
	var err error
	if f.format.name == "json" {
		err = t.json(qualifyDocument{
			Schema: schema, Out: f.Package(), Signed: f.Signer != nil, Complete: complete, Outcome: outcome, Run: b.Kit,
		})
	} else {
		f.print(t, b.Kit, outcome)
	}
	if err == nil && !complete {
		return errFound
	}
	return err
}

func casesWith(verdict record.Verdict, run *kit.Run) []kit.Result {
	return slices.DeleteFunc(slices.Clone(run.Cases), func(r kit.Result) bool { return r.Verdict != verdict })
}

func (f *qualifyFlags) print(t *terminal, run *kit.Run, outcome kit.Outcome) {
	failed := casesWith(record.Failed, run)
	unknown := casesWith(record.Unknown, run)
	for _, r := range failed {
		t.printf("failed %s (%s)\n  %s", r.Name, strings.Join(r.Requirements, ", "), r.Reason)
	}
	printUnknownCases(t, unknown)
	if len(failed)+len(unknown) > 0 {
		t.printf("")
	}
	rows := [][]string{
		{"program", cmp.Or(run.Program.Version, "does not name itself as dossier")},
		{"SHA-256", run.Program.SHA256},
		{"system", run.System},
	}
	for _, tool := range run.Tools {
		about := cmp.Or(tool.Version, tool.Path)
		if tool.Missing != "" {
			about = "missing"
		}
		rows = append(rows, []string{string(tool.Name), about})
	}
	passed := len(run.Cases) - len(failed) - len(unknown)
	t.table(append(rows,
		[]string{"cases", fmt.Sprintf("%d passed, %d failed, %d unknown", passed, len(failed), len(unknown))},
		[]string{"requirements", fmt.Sprintf("%d of %d verified, %d failed, %d unknown",
			outcome.Verified, outcome.Total(), len(outcome.Failed), len(outcome.Unknown))}))
	t.printf("\nThe package is %s.", signedBy(f.Signer))
	t.printf("It is written to %s: start with report.pdf or index.html.", f.Package())
	t.printf("It does not qualify the tool: the applicant and the certification authority decide that.")
}

// printUnknownCases gives each reason once, since one missing tool stops many cases.
func printUnknownCases(t *terminal, unknown []kit.Result) {
	names := map[string][]string{}
	var reasons []string
	for _, r := range unknown {
		if names[r.Reason] == nil {
			reasons = append(reasons, r.Reason)
		}
		names[r.Reason] = append(names[r.Reason], r.Name)
	}
	for _, reason := range reasons {
		which := names[reason][0]
		if others := len(names[reason]) - 1; others > 0 {
			which += fmt.Sprintf(" and %d more", others)
		}
		t.printf("unknown %s\n  %s", which, reason)
	}
}
