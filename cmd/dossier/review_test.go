package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

func init() {
	scriptCommands["pump-to-review"] = pumpToReview
	scriptCommands["commit-as"] = commitAs
	scriptCommands["on-records"] = onRecords
	scriptCommands["record-file"] = recordFile
}

// pumpToReview makes a repository in which "author" has committed a small project, and enters it.
func pumpToReview(ts *testscript.TestScript, _ bool, _ []string) {
	archive, err := txtar.ParseFile(ts.Getenv("REPO") + "/qualification/fixtures/pump.txtar")
	ts.Check(err)
	ts.Check(txtar.Write(archive, ts.MkAbs("pump")))
	ts.Check(ts.Chdir("pump"))
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	commitAs(ts, false, []string{"author"})
}

// commitAs commits everything: "commit-as NAME [TRAILER]".
func commitAs(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	message := "Change\n\n" + strings.Join(args[1:], "\n")
	ts.Check(ts.Exec("git", "commit", "-qm", message, "--author", args[0]+" <"+args[0]+"@example.com>"))
}

// onRecords demands exactly some findings of the rules on records, each as "RULE SUBJECT". It leaves the audit's
// JSON as the output.
func onRecords(ts *testscript.TestScript, _ bool, want []string) {
	_ = ts.Exec("dossier", "audit", "--format", "json") // the findings say what the status would
	output := ts.ReadFile("stdout")
	var report rules.Report
	ts.Check(json.Unmarshal([]byte(output), &report))
	ours := []project.Rule{"unrecorded", "unreviewed", "lapsed-review", "not-independent", "unused-record", "failed-test"}
	var got []string
	for _, f := range report.Findings {
		if slices.Contains(ours, f.Rule) {
			got = append(got, string(f.Rule)+" "+f.Subject)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		ts.Fatalf("the findings are %q", got)
	}
	_, _ = ts.Stdout().Write([]byte(output))
}

// recordFile sets $RECORD to the one record that holds some text.
func recordFile(ts *testscript.TestScript, _ bool, args []string) {
	paths, err := filepath.Glob(ts.MkAbs("records/*" + project.RecordSuffix))
	ts.Check(err)
	paths = slices.DeleteFunc(paths, func(path string) bool { return !strings.Contains(ts.ReadFile(path), args[0]) })
	if len(paths) != 1 {
		ts.Fatalf("%d records hold %s", len(paths), args[0])
	}
	ts.Setenv("RECORD", paths[0])
}
