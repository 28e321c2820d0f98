package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/pipeline/jsondoc"
)

func init() { commands = append(commands, casesCommand) }

func casesCommand(t *terminal) *cobra.Command {
	var o caseOptions
	cmd := &cobra.Command{
		Use:   "cases [MODEL]",
		Short: "Print the project's test cases, or a suite for a PICT or ACTS model",
		Long: `Print the project's test cases with their inputs, without running them.

Given the file MODEL, in the syntax of PICT or ACTS, print a covering array for
it instead, as tab-separated values. That needs no project.`,
		Example: `  dossier cases
  dossier cases model.pict --strength 3 > suite.tsv`,
		Args: cobra.MaximumNArgs(1),
	}
	o.addFlags(cmd)
	from := revFlag(cmd, "")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 1 && from.rev != "":
			return errors.New("--rev reads a project, and MODEL is a file on disk; give one of them")
		case len(args) == 1:
			return modelCases(cmd.Context(), t, args[0], o)
		case o.seedRows != "":
			return errors.New("--seed-rows extends the suite of a MODEL; name the model's file")
		}
		s, err := from.open(t)
		if err != nil {
			return err
		}
		a, err := pipeline.Analyse(cmd.Context(), s, pipeline.Options{Strength: o.strength, Effort: o.effort, Progress: t.progress("designing cases")})
		if err != nil {
			return err
		}
		if o.format.name == "json" {
			return t.json(jsondoc.NewCases(a.Campaign.Cases(), a.Design.Effects))
		}
		printCases(t, a.Campaign.Cases())
		return nil
	}
	return cmd
}

func printCases(t *terminal, cases []record.Case) {
	rows := [][]string{{"case", "class", "requirements", "inputs"}}
	for _, c := range cases {
		class := "normal"
		if c.Robustness {
			class = "robustness"
		}
		var inputs []string
		for _, in := range shownInputs(c.Inputs, func(value string) string { return shorten(value, 48) }) {
			inputs = append(inputs, in.Name+" = "+in.Shown())
		}
		rows = append(rows, []string{c.ID, class, strings.Join(c.Requirements, " "), strings.Join(inputs, ", ")})
	}
	if len(cases) > 0 {
		t.table(rows)
	}
	t.notef("%s", count(len(cases), "case"))
}
