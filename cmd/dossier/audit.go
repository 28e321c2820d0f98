package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/pipeline/jsondoc"
	"github.com/dossier/dossier/rules"
)

func init() { commands = append(commands, auditCommand) }

// shownPerRule is how many findings of one rule the text shows without --all.
const shownPerRule = 20

func auditCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Find gaps and defects in requirements, trace and coverage",
		Long: `Find gaps and defects in the requirements, their trace and their coverage. The
audit runs nothing: it takes the stored records of the commit, if there are any,
and the results that you import. The exit status is 1 if there is an error that
"dossier accept" has not taken into the baseline.`,
		Example: `  dossier audit
  dossier audit --since origin/main --junit 'results/*.xml'
  dossier audit --rev v1.0 --objectives`,
		Args: cobra.NoArgs,
	}
	from, form := revFlag(cmd, "").withResults(cmd), formatFlag(cmd, "sarif")
	since := cmd.Flags().String("since", "", "show only the findings that `REV` does not have")
	all := cmd.Flags().Bool("all", false, "list every finding, accepted ones too, and the waivers, confirmations and justifications")
	objectives := cmd.Flags().Bool("objectives", false, "also list the DO-178C objectives of the software level")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		from.showsObjectives = *objectives || form.name == "json"
		a, err := from.audit(cmd.Context(), t)
		if err != nil {
			return err
		}
		report, known := *a.Findings, 0
		if cmd.Flags().Changed("since") {
			if report.Findings, err = findingsSince(cmd.Context(), t, a, *since); err != nil {
				return err
			}
			known = len(a.Findings.Findings) - len(report.Findings)
		}
		switch form.name {
		case "json":
			err = t.json(jsondoc.Audit{Schema: schema, Report: &report})
		case "sarif":
			err = t.json(newSARIF(t.dir, &report))
		default:
			shown := report.Findings
			if !*all {
				shown = unaccepted(shown)
			}
			printCauses(t, a, shown)
			printFindings(t, shown, *all)
			printOutcome(t, a, &report, *all, *objectives)
			printBaseline(t, &report, *all)
			if known > 0 {
				t.printf("Not shown: %s that %s has too.", count(known, "finding"), *since)
			}
		}
		fails := func(f rules.Finding) bool { return f.Severity == project.Error && !f.Accepted }
		if err == nil && slices.ContainsFunc(report.Findings, fails) {
			return errFound
		}
		return err
	}
	return cmd
}

func (f *sourceFlags) audit(ctx context.Context, t *terminal) (*pipeline.Analysis, error) {
	a, err := f.recall(ctx, t)
	if err != nil {
		return nil, err
	}
	a.SkipCoupling, a.SkipObjectives = !f.showsObjectives, !f.showsObjectives
	if err := a.Audit(ctx); err != nil {
		return nil, err
	}
	return a, nil
}

// findingsSince compares like with like: the earlier commit has its stored
// records only if the later one has too.
func findingsSince(ctx context.Context, t *terminal, a *pipeline.Analysis, rev string) ([]rules.Finding, error) {
	if rev == "" {
		return nil, fmt.Errorf("--since is empty; name a commit, or leave it out")
	}
	with := analyser(pipeline.Analyse)
	if a.Recalled != "" {
		with = pipeline.Recall
	}
	s, err := a.OpenBeside(rev)
	if err != nil {
		return nil, err
	}
	o, _ := (&sourceFlags{}).options(t) // it names no files
	earlier, err := with(ctx, s, o)
	if err == nil {
		earlier.SkipCoupling, earlier.SkipObjectives = true, true
		err = earlier.Audit(ctx)
	}
	if err != nil {
		return nil, gitrepo.InRevision(rev, err)
	}
	for _, note := range earlier.SettingsNotes() {
		t.notef("note: %s", note)
	}
	if earlier.ForeignRules != a.ForeignRules {
		t.notef("note: the two sets of records were made under different rules, which may account for a new finding")
	}
	return a.Findings.Since(earlier.Findings), nil
}

// printFindings groups findings by cause, and gives a remedy once for all that
// share it.
func printFindings(t *terminal, findings []rules.Finding, all bool) {
	most := shownPerRule
	if all {
		most = len(findings)
	} else if len(findings) > manyFindings {
		most = shownOfMany
	}
	for _, group := range byCause(findings) {
		first, end := group[0], len(group)
		shown := group[:min(end, most)]
		t.printf("%s %s: %s (%d)", first.Severity, first.Rule, rules.Cause(first.Rule), end)
		shared := !slices.ContainsFunc(shown, func(f rules.Finding) bool { return f.Remedy != first.Remedy })
		for _, f := range shown {
			if f.Accepted {
				f.Message += " (accepted)"
			}
			t.printf("  %s: %s", f.Position, f.Message)
			if !shared && f.Remedy != "" {
				t.printf("    remedy: %s", f.Remedy)
			}
		}
		if len(shown) < end {
			t.printf("  … and %d more; --all lists them", end-len(shown))
		}
		if shared && first.Remedy != "" {
			t.printf("  remedy: %s", first.Remedy)
		}
		t.printf("")
	}
}

func findingCounts(r *rules.Report) map[project.Severity]int {
	return map[project.Severity]int{project.Error: r.Count(project.Error), project.Warning: r.Count(project.Warning)}
}

func findingsHeadline(findings []rules.Finding) string {
	counts := findingCounts(&rules.Report{Findings: findings})
	return count(counts[project.Error], "error") + ", " + count(counts[project.Warning], "warning")
}

func printOutcome(t *terminal, a *pipeline.Analysis, r *rules.Report, all, objectives bool) {
	waived := 0
	for _, w := range r.Waivers {
		if waived += len(w.Findings); all {
			t.printf("waiver of %s on %s (%s): %s", w.Rule, w.Subject, strings.TrimSuffix(string(w.State)+", "+w.ProblemReport, ", "), project.Wording(w.Reason))
			t.printf("  granted: %s", w.Account())
			for _, f := range w.Findings {
				t.printf("  %s: %s", f.Position, f.Message)
			}
		}
	}
	if all {
		printGranted(t, r)
	}
	if all && len(r.Waivers)+len(r.Confirmations)+len(r.Justifications) > 0 {
		t.printf("")
	}
	if objectives {
		printObjectives(t, r.Objectives)
	}
	for _, note := range r.Notes {
		t.printf("%s", note)
	}
	for _, analysed := range r.Analysed {
		t.printf("By analysis, in the %s: %s.", measureNames[analysed.Measure], analysedWords(analysed))
	}
	if phrases := unmeasured(a); len(phrases) > 0 {
		t.printf("Not measured: %s.", strings.Join(phrases, "; "))
	}
	for _, row := range recordRows(a.Coverage.Summary.Records) {
		t.printf("On record, %s: %s.", row[0], row[1])
	}
	t.printf("%s at %s; verified by test%s: %s.", count(len(a.Graph.Requirements), "requirement"),
		rules.LevelWords(a.Project.Settings), qualifier(a), a.Coverage.Summary.Requirements.Verified)
	t.printf("%s, %d waived.", findingsHeadline(r.Findings), waived)
}

func printObjectives(t *terminal, objectives []rules.Objective) {
	for _, o := range objectives {
		gist := o.Gist
		if o.Independent && (o.IndependentFor == "" || o.IndependentFor == o.For) {
			gist += " (with independence)"
		} else if o.Independent {
			gist += " (with independence for " + o.IndependentFor + ")"
		}
		t.printf("%-6s %s", o.ID, gist)
		if o.For != "" {
			t.printf("       demanded only of %s", o.For)
		}
		if o.Evidence == "" {
			o.Evidence = string(rules.NoEvidence)
		}
		t.printf("       %s", o.Evidence)
		if o.Limit != "" {
			t.printf("       %s", o.Limit)
		}
		var open []string
		for _, rule := range slices.Sorted(maps.Keys(o.Open)) {
			open = append(open, fmt.Sprintf("%d %s", o.Open[rule], rule))
		}
		if open != nil {
			t.printf("       open findings: %s", strings.Join(open, ", "))
		}
		if o.Waived > 0 {
			t.printf("       %s waived", count(o.Waived, "finding"))
		}
	}
	t.printf("")
}
