package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/rules"
)

func init() { commands = append(commands, acceptCommand) }

func acceptCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept",
		Short: "Take today's findings as a baseline to work down",
		Long: `Write today's findings to ` + rules.AcceptedFile + `. From then on "dossier audit"
fails only for a finding that is new or has grown worse. The accepted ones stay
open: the package lists them, and "dossier build" exits 1 for their errors.`,
		Example: "  dossier accept\n  dossier accept --prune",
		Args:    cobra.NoArgs,
	}
	from := (&sourceFlags{}).withResults(cmd)
	prune := cmd.Flags().Bool("prune", false, "only drop what has been mended, and accept nothing new")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a, err := from.audit(cmd.Context(), t)
		if err != nil {
			return err
		}
		report := a.Findings
		if *prune && report.Baseline == nil {
			t.notef("There are no accepted findings, so there is nothing to prune.")
			return nil
		}
		text, err := rules.Accept(report)
		if *prune {
			text, err = rules.Prune(rules.Input{Project: a.Project}, report)
		}
		if err != nil {
			return err
		}
		write := func([]byte) ([]byte, error) { return []byte(text), nil }
		if err := gitrepo.Rewrite(cmd.Context(), t.path(rules.AcceptedFile), write); err != nil {
			return diag.Problem{Position: diag.Position{File: rules.AcceptedFile}, Message: err.Error()}
		}
		switch {
		case *prune:
			t.notef("Dropped %s from the baseline, and kept %d.", count(report.Baseline.Gone, "finding"), report.Baseline.Open)
		case report.Baseline != nil:
			t.notef("Accepted %s; new to the baseline: %s.",
				findingsHeadline(report.Findings), findingsHeadline(unaccepted(report.Findings)))
		default:
			t.notef("Accepted %s. They stay open in the package.", findingsHeadline(report.Findings))
		}
		t.notef("Commit %s to keep this.", rules.AcceptedFile)
		return nil
	}
	return cmd
}

// unaccepted returns the findings that are not in the baseline.
func unaccepted(findings []rules.Finding) []rules.Finding {
	isAccepted := func(f rules.Finding) bool { return f.Accepted }
	if !slices.ContainsFunc(findings, isAccepted) {
		return findings
	}
	return slices.DeleteFunc(slices.Clone(findings), isAccepted)
}
