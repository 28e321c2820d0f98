package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/pipeline"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/record"
)

// recordMargin lines a record's details up with its ID.
const recordMargin = "         "

// printRun prints every record in full, or else what went wrong, each cause once.
func printRun(t *terminal, a *pipeline.Analysis, full bool) {
	type cause struct{ verdict, reason, requirements string }
	var causes []cause
	alike, verdicts := map[cause][]*record.Record{}, map[record.Verdict]int{}
	for _, r := range a.Run.Records {
		verdicts[r.Verdict]++
		switch c := (cause{string(r.Verdict), r.Reason, strings.Join(r.Requirements, ", ")}); {
		case full:
			printRecord(t, r)
		case r.Verdict == record.Passed:
		case r.Verdict == record.Blocked && (r.Diagnosis == "" || r.Diagnosis == record.Passed):
			// The table of units tells of these.
		default:
			if alike[c] = append(alike[c], r); len(alike[c]) == 1 {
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
	if len(a.Run.Units) > 1 && !full {
		printUnits(t, a.Run)
	}
	// A part of the cases cannot tell what is verified.
	if a.Run.Partial {
		t.printf("%d of %s: %s", len(a.Run.Records), count(len(a.Campaign.Cases()), "case"),
			wordCounts(verdicts, []record.Verdict{record.Passed, record.Failed, record.Error, record.Blocked, record.Unknown}))
	} else {
		printSummary(t, a)
	}
}

// printUnits prints each unit's verdict, and what that word alone would hide.
func printUnits(t *terminal, run *record.Run) {
	verdicts, diagnoses := map[string]map[record.Verdict]int{}, map[string]map[record.Verdict]int{}
	for _, u := range run.Units {
		verdicts[u.Name], diagnoses[u.Name] = map[record.Verdict]int{}, map[record.Verdict]int{}
	}
	for _, r := range run.Records {
		if verdicts[r.Unit] == nil {
			continue // a records file may name any unit
		}
		if verdicts[r.Unit][r.Verdict]++; r.Diagnosis != "" {
			diagnoses[r.Unit][r.Diagnosis]++
		}
	}
	rows := [][]string{{"unit", "level", "verdict"}}
	for _, u := range run.Units {
		verdict, remark := string(u.Verdict), strings.TrimPrefix(u.Reason, "unit "+u.Name+" ")
		switch {
		case u.Verdict == record.Passed && verdicts[u.Name][record.Unknown] > 0:
			verdict, remark = "passed in part", "its cases: "+wordCounts(verdicts[u.Name], allVerdicts)
		case len(diagnoses[u.Name]) > 0:
			remark += "; run for diagnosis: " + wordCounts(diagnoses[u.Name], allVerdicts)
		}
		rows = append(rows, []string{u.Name, strconv.Itoa(u.Level), verdict, remark})
	}
	t.table(rows)
	t.printf("")
}

func printVerdict(t *terminal, r *record.Record) {
	t.printf("%-8s %s  (%s)", r.Verdict, r.ID, strings.Join(r.Requirements, ", "))
	if r.Reason != "" {
		t.printf("%s%s", recordMargin, r.Reason)
	}
	if len(r.Inputs) > 0 {
		inputs := make([]string, len(r.Inputs))
		for i, input := range r.Inputs {
			inputs[i] = fmt.Sprintf("%s: %s", input.Name, shortened(input.Value))
		}
		t.printf("%swith %s", recordMargin, strings.Join(inputs, ", "))
	}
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
	if printVerdict(t, r); r.Verdict == record.Error {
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
	if printVerdict(t, r); r.NoCredit != "" {
		t.printf("%sno credit: %s", recordMargin, r.NoCredit)
	}
	if len(r.Setup) > 0 {
		printSteps(t, []record.Step{{Text: "set-up", Steps: r.Setup}}, recordMargin)
	}
	printSteps(t, r.Steps, recordMargin)
	for _, c := range r.Checks {
		t.printf("%s%s: %s: expected %s, got %s", recordMargin, strings.TrimSpace(c.Requirement+" "+string(c.Verdict)), c.Subject, c.Expected, c.Actual)
	}
	if len(r.Relied) > 0 {
		t.printf("%srelied on %s", recordMargin, strings.Join(r.Relied, ", "))
	}
	printTargetLog(t, r.Log)
	t.printf("")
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
