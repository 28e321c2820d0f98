package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/internal/pipeline"
	"github.com/dossier/dossier/internal/project"
)

func init() { commands = append(commands, runCommand) }

func runCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [ID...]",
		Short: "Run the test cases on the target and print their records",
		Long: `Run builds the target, runs the cases on it from the lowest unit upwards, and
prints those that did not pass. Given the IDs of cases, procedures or
requirements, it runs only their cases and prints every step of each.`,
		Example: `  dossier run
  dossier run HM-12
  dossier run --shard 2/4 --records records/2.jsonl`,
	}
	from, form, o := revFlag(cmd, "").withResults(cmd), formatFlag(cmd), runFlags(cmd, t)
	cmd.Flags().Var(&o.Shard, "shard", "run only the I-th of N equal parts of the cases")
	cmd.Flags().StringVar(&o.Records, "records", "", "write the records to `FILE` for \"build --records\", or resume the run that it holds")
	cmd.RunE = func(cmd *cobra.Command, ids []string) (err error) {
		if o.Only, o.Records = ids, t.path(o.Records); o.Records != "" && from.rev == "" {
			from.rev = recordedRev(t)
		}
		if o.Time, err = pipeline.Now(); err != nil {
			return err
		}
		a, err := from.analyse(cmd.Context(), t)
		if err != nil {
			return err
		}
		if len(a.Graph.Tests) == 0 {
			return errors.New("the project has no cases to run; write requirements in templates, or name scripts or testlets under [tests]")
		}
		if err := a.Execute(cmd.Context(), *o); err != nil {
			return err
		}
		if form.name == "json" {
			err = t.json(pipeline.RunDocument{Schema: schema, Run: a.Run})
		} else {
			printRun(t, a, len(ids) > 0)
		}
		for _, note := range a.Run.Notes {
			t.notef("note: %s", note)
		}
		if err == nil && a.Failing() > 0 {
			return errFound
		}
		return err
	}
	return cmd
}

// recordedRev chooses what to run when records are kept and no commit is named.
// Only records made in an export can speak for a commit, so it is HEAD where
// the work tree has not departed from that.
func recordedRev(t *terminal) string {
	head, err := pipeline.Open(t.dir, "HEAD")
	if err != nil {
		return ""
	}
	committed := func(path string) bool { _, found := slices.BinarySearch(head.Tree.Paths(), path); return found }
	uncommitted, err := head.Repo.Uncommitted()
	if err != nil || !committed(project.SettingsFile) || slices.ContainsFunc(uncommitted, committed) {
		t.notef("running the work tree, which differs from HEAD; \"build\" will refuse these records, so commit first or add --rev")
		return ""
	}
	t.notef("running commit %.12s, so that \"build\" can take the records; files that are not committed play no part", head.Commit.Hash)
	return "HEAD"
}
