package main

import (
	"github.com/spf13/cobra"
)

func init() { commands = append(commands, casesCommand) }

func casesCommand(t *terminal) *cobra.Command {
	var o caseOptions
	cmd := &cobra.Command{
		Use:   "cases MODEL",
		Short: "Print a suite for a PICT or ACTS model",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return modelCases(cmd.Context(), t, args[0], o)
		},
	}
	o.addFlags(cmd)
	return cmd
}
