package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/execute"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/clock"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/pipeline/jsondoc"
)

func init() { commands = append(commands, ismCommand) }

func ismCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ism [MODEL]",
		Short: "Print the input space models of the templated requirements",
		Long: `Print the input space models: one for each service, and one for the operational
requirements of each section, then the variation points of each testlet. MODEL
picks one by its name.`,
		Example: `  dossier ism
  dossier ism CREATE_BUFFER --format pict
  dossier ism --format pdf > ism.pdf`,
		Args: cobra.MaximumNArgs(1),
	}
	from, form := revFlag(cmd, ""), formatFlag(cmd, "xml", "pdf", "pict", "acts")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := from.open(t)
		if err != nil {
			return err
		}
		p, err := ingest.Load(cmd.Context(), s.Tree, ingest.Options{})
		if err != nil {
			return err
		}
		variations, err := execute.VariationModels(p)
		if err != nil {
			return err
		}
		models, err := pickModels(append(ism.Models(p), variations...), args)
		if err != nil {
			return err
		}
		if slices.Contains([]string{"pdf", "pict", "acts"}, form.name) && len(variations) > 0 {
			models = slices.DeleteFunc(models, func(m *ism.Model) bool { return slices.Contains(variations, m) })
			if len(models) == 0 {
				return errors.New("a testlet's model is printed as text, JSON or XML, and drawn in the package; choose one of those")
			}
		}
		for _, n := range p.Notices {
			if n.Rule == "undefined-value" || n.Rule == "nearly-template" {
				t.notef("%s: warning: %s; %s [%s]", n.Position, n.Message, n.Remedy, n.Rule)
			}
		}
		switch form.name {
		case "json":
			return t.json(jsondoc.NewModels(models))
		case "xml":
			return ism.WriteXML(t.out, models)
		case "pdf":
			return printModelsPDF(cmd.Context(), t, s, p, models)
		case "pict", "acts":
			if len(models) != 1 {
				return fmt.Errorf("a file in %s holds one model; name one of: %s", strings.ToUpper(form.name), strings.Join(modelNames(models), ", "))
			}
			export := map[string]func() string{"pict": models[0].PICT, "acts": models[0].ACTS}[form.name]
			_, err = t.out.WriteString(export())
			return err
		}
		printModels(t, models)
		return nil
	}
	return cmd
}

func printModelsPDF(ctx context.Context, t *terminal, s *pipeline.Source, p *project.Project, models []*ism.Model) error {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("a PDF is not for a terminal; add > ism.pdf")
	}
	now, err := clock.Now()
	if err != nil {
		return err
	}
	file, warnings, err := evidence.ModelsPDF(ctx, p, models, s.Provenance(p, now))
	if err != nil {
		return err
	}
	for _, w := range warnings {
		t.notef("warning: %s", w)
	}
	_, err = t.out.Write(file)
	return err
}

func modelNames(models []*ism.Model) []string {
	names := make([]string, len(models))
	for i, m := range models {
		names[i] = m.Name
	}
	return names
}

func pickModels(models []*ism.Model, args []string) ([]*ism.Model, error) {
	if len(args) == 0 {
		return models, nil
	}
	names := modelNames(models)
	i := slices.Index(names, args[0])
	if i < 0 {
		return nil, fmt.Errorf("there is no model %q; %s", args[0], diag.Suggest(args[0], slices.Values(names), `"dossier ism" lists them`))
	}
	return models[i : i+1], nil
}

func printModels(t *terminal, models []*ism.Model) {
	if len(models) == 0 {
		t.notef("No requirement follows a behaviour template that single cases can test, so there is no model.")
	}
	for i, m := range models {
		if i > 0 {
			t.printf("")
		}
		t.printf("%s\n  requirements: %s", m.Name, strings.Join(m.Requirements, ", "))
		for _, p := range m.Parameters {
			t.printf("\n  %s (%s)", p.Name, strings.TrimSuffix(string(p.Abstraction)+", "+p.TypeText(), ", "))
			rows := [][]string{{"    value", "level", "rule", "satisfies"}}
			for _, v := range p.Tried() {
				var rules []string
				for _, o := range v.Origins {
					rules = append(rules, o.Rule)
				}
				slices.Sort(rules)
				level := string(v.Level)
				if v.Invalid {
					level += ", invalid"
				}
				rows = append(rows, []string{"    " + shorten(v.Text, 48), level, strings.Join(slices.Compact(rules), " "), strings.Join(v.Satisfies, " ")})
			}
			t.table(rows)
		}
		for _, c := range m.Constraints {
			t.printf("\n  constraint: %s", c)
		}
	}
}

// shorten fits text into a column, and says how long it was.
func shorten(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return fmt.Sprintf("%s… (%d characters)", string(runes[:width/2]), len(runes))
	}
	return text
}
