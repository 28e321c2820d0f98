package main

import (
	"github.com/spf13/cobra"

	"github.com/dossier/dossier/internal/pipeline"
)

func init() { commands = append(commands, traceCommand) }

func traceCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace",
		Short: "Print the trace",
		Args:  cobra.NoArgs,
	}
	from, form := revFlag(cmd, "").withResults(cmd), formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a, err := from.analyse(cmd.Context(), t)
		if err != nil {
			return err
		}
		g := a.Graph
		if form.name == "json" {
			return t.json(pipeline.NewTraceDocument(g.Requirements, g.Functions, g.Tests))
		}
		for _, m := range g.Matrices() {
			t.printf("%s to %s", m.From, m.To)
			for _, row := range m.Rows {
				t.printf("  %s: %v", row.Item, row.Linked)
			}
		}
		return nil
	}
	return cmd
}
