package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/trace"
)

// recordMargin lines a record's details up with its ID.
const recordMargin = "         "

// printRun prints every record in full, or else what went wrong, each cause once.
func printRun(t *terminal, a *pipeline.Analysis, full bool) {
	type cause struct{ verdict, reason, requirements string }
	var causes []cause
	alike, verdicts := map[cause][]*record.Record{}, map[record.Verdict]int{}
	for _, r := range a.Run.Records {
		standing := standingOf(r)
		verdicts[standing]++
		c := cause{string(r.Verdict), r.Reason, strings.Join(r.Requirements, ", ")}
		switch {
		case full:
			printRecord(t, r)
		case standing == record.Passed || standing == trace.SetAside:
		case r.Verdict == record.Blocked && (r.Diagnosis == "" || r.Diagnosis == record.Passed):
			// The table of units tells of these.
		default:
			alike[c] = append(alike[c], r)
			if len(alike[c]) == 1 {
				causes = append(causes, c)
			}
		}
	}
	for _, c := range causes {
		printAlike(t, alike[c])
	}
	for _, result := range a.Project.Imported.Results {
		if result.Outcome == project.Failed || result.Outcome == project.Errored {
			t.printf("%-8s %s  (%s)", result.Outcome, result.Name, strings.Join(result.Requirements, ", "))
			t.printf("%simported from %s\n", recordMargin, result.Position)
		}
	}
	if !a.Run.Partial {
		printUnshown(t, a)
	}
	if len(a.Run.Units) > 1 && !full {
		printUnits(t, a.Run, a.Coverage)
	}
	// A part of the cases cannot tell what is verified.
	if a.Run.Partial {
		t.printf("%d of %s: %s", len(a.Run.Records), count(len(a.Campaign.Cases()), "case"),
			wordCounts(verdicts, trace.Standings))
	} else {
		printSummary(t, a)
	}
}

func standingOf(r *record.Record) record.Verdict { return trace.Standing(&r.Case, r.Verdict) }

// printUnshown tells of the requirements that are unknown although no case of theirs
// is: nothing else in the list would show them.
func printUnshown(t *terminal, a *pipeline.Analysis) {
	const listed = 20
	troubled := func(test *trace.Test) bool { return test.Verdict != record.Passed && !test.IsAside() }
	found := 0
	for i, n := range a.Graph.Requirements {
		item := a.Coverage.Requirements[i]
		if item.Status != coverage.Unknown || len(n.Tests) == 0 || slices.ContainsFunc(n.Tests, troubled) {
			continue
		}
		found++
		if found <= listed {
			t.printf("%-8s requirement %s\n%s%s\n", item.Status, n.ID, recordMargin, item.Reason)
		}
	}
	if found > listed {
		t.printf("%sand %d more such requirements; the package lists them\n", recordMargin, found-listed)
	}
}

// printUnits prints each unit's verdict, and what that word alone would hide.
func printUnits(t *terminal, run *record.Run, measured *coverage.Report) {
	verdicts, diagnoses := map[string]map[record.Verdict]int{}, map[string]map[record.Verdict]int{}
	for _, u := range run.Units {
		verdicts[u.Name], diagnoses[u.Name] = map[record.Verdict]int{}, map[record.Verdict]int{}
	}
	for _, r := range run.Records {
		if verdicts[r.Unit] == nil {
			continue // a records file may name any unit
		}
		verdicts[r.Unit][standingOf(r)]++
		if r.Diagnosis != "" {
			diagnoses[r.Unit][r.Diagnosis]++
		}
	}
	rows := [][]string{{"unit", "level", "verdict"}}
	for _, u := range run.Units {
		verdict, remark := string(u.Verdict), strings.TrimPrefix(u.Reason, "unit "+u.Name+" ")
		switch {
		case u.Verdict == record.Passed && verdicts[u.Name][record.Unknown] > 0:
			verdict, remark = "passed in part", "its cases: "+wordCounts(verdicts[u.Name], trace.Standings)
		case u.Verdict == record.Passed && measured.FirstUnknown(&u) != "":
			verdict, remark = "passed in part", measured.FirstUnknown(&u)+" is unknown"
		case len(diagnoses[u.Name]) > 0:
			remark += "; run for diagnosis: " + wordCounts(diagnoses[u.Name], trace.Standings)
		}
		rows = append(rows, []string{u.Name, strconv.Itoa(u.Level), verdict, remark})
	}
	t.table(rows)
	t.printf("")
}

func printVerdict(t *terminal, r *record.Record) {
	t.printf("%-8s %s  (%s)", r.Verdict, r.ID, strings.Join(r.Requirements, ", "))
	if r.Reason != "" && r.Reason != r.Aside {
		t.printf("%s%s", recordMargin, r.Reason)
	}
	if r.Aside != "" {
		t.printf("%sset aside: %s", recordMargin, r.Aside)
	}
	if len(r.Inputs) > 0 {
		var inputs []string
		for _, input := range shownInputs(r.Inputs, shortened) {
			inputs = append(inputs, input.Name+": "+input.Shown())
		}
		t.printf("%swith %s", recordMargin, strings.Join(inputs, ", "))
	}
}

// shownInputs cuts each value, and then folds the arrays, so that no element is left out.
func shownInputs(inputs []record.Input, cut func(string) string) []record.Input {
	shown := make([]record.Input, len(inputs))
	for i, input := range inputs {
		shown[i] = record.Input{Name: input.Name, Value: cut(input.Value), Unit: input.Unit}
	}
	return record.FoldArrays(shown)
}

// shortened keeps a long string from filling the screen.
func shortened(value string) string {
	if runes := []rune(value); len(runes) > 40 {
		return fmt.Sprintf("%s… (%d characters)", string(runes[:24]), len(runes))
	}
	return value
}

// printAlike prints the first of some records that have one cause.
func printAlike(t *terminal, records []*record.Record) {
	const lastLines, named = 3, 4
	r := records[0]
	printVerdict(t, r)
	if r.Verdict == record.Error {
		printTargetLog(t, r.Log[max(0, len(r.Log)-lastLines):])
	}
	if others := records[1:]; len(others) > 0 {
		var ids []string
		for _, other := range others[:min(named, len(others))] {
			ids = append(ids, other.ID)
		}
		if len(others) > named {
			ids = append(ids, fmt.Sprintf("and %d more", len(others)-named))
		}
		t.printf("%slikewise %s", recordMargin, strings.Join(ids, ", "))
	}
	t.printf("")
}

func printRecord(t *terminal, r *record.Record) {
	printVerdict(t, r)
	if r.NoCredit != "" {
		t.printf("%sno credit: %s", recordMargin, r.NoCredit)
	}
	if len(r.Setup) > 0 {
		printSteps(t, []record.Step{{Text: "set-up", Steps: r.Setup}}, recordMargin)
	}
	printSteps(t, r.Steps, recordMargin)
	for _, c := range r.Checks {
		t.printf("%s%s: %s: expected %s, got %s", recordMargin, strings.TrimSpace(c.Requirement+" "+string(c.Verdict)), c.Subject, c.Expected, c.Actual)
	}
	for _, line := range demandLines(&trace.Test{Case: r.Case, Verdict: r.Verdict, Record: r}) {
		t.printf("%s%s", recordMargin, line)
	}
	for _, line := range edgeLines(r.Edges) {
		t.printf("%s%s", recordMargin, line)
	}
	if len(r.Relied) > 0 {
		t.printf("%srelied on %s", recordMargin, strings.Join(r.Relied, ", "))
	}
	printTargetLog(t, r.Log)
	t.printf("")
}

// demandLines says of each demand that a case's record lists whether the case shows it.
func demandLines(test *trace.Test) []string {
	return each(test.Record.Demands, func(d record.Demand) string {
		if test.Shows(d) {
			return fmt.Sprintf("%s shown: %s", d.Requirement, d.Name)
		}
		return fmt.Sprintf("%s not shown: %s: %s", d.Requirement, d.Name, test.WhyNotShown(d))
	})
}

func printSteps(t *terminal, steps []record.Step, margin string) {
	for _, step := range steps {
		t.printf("%s%s", margin, step.Text)
		printSteps(t, step.Steps, margin+"  ")
	}
}

func printTargetLog(t *terminal, lines []string) {
	for _, line := range lines {
		t.printf("%s| %s", recordMargin, line)
	}
}
