package main

import (
	"github.com/spf13/cobra"

	"github.com/dossier/dossier/internal/pipeline"
	"github.com/dossier/dossier/internal/record"
)

func init() { commands = append(commands, runCommand) }

func runCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the test cases on the target and print their records",
		Args:  cobra.NoArgs,
	}
	from, form, o := revFlag(cmd, "").withResults(cmd), formatFlag(cmd), runFlags(cmd, t)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a, err := from.analyse(cmd.Context(), t)
		if err != nil {
			return err
		}
		if o.Time, err = pipeline.Now(); err != nil {
			return err
		}
		if err := a.Execute(cmd.Context(), *o); err != nil {
			return err
		}
		if form.name == "json" {
			err = t.json(pipeline.RunDocument{Schema: schema, Run: a.Run})
		} else {
			for _, r := range a.Run.Records {
				if r.Verdict != record.Passed {
					t.printf("%s %s %v: %s", r.Verdict, r.ID, r.Requirements, r.Reason)
				}
			}
			printSummary(t, a)
		}
		if err == nil && a.Failing() > 0 {
			return errFound
		}
		return err
	}
	return cmd
}
