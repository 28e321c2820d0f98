package pipeline

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// builtPump commits a project with one failed requirement, and stores its package.
func builtPump(t *testing.T) (*Source, *evidence.Package) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"dossier.toml": "[project]\nname = 'Pump'\nsoftware_level = 'D'\n" +
			"[[documents]]\nlevel = 'high'\npaths = ['req.md']\n[results]\njunit = ['results.xml']\n",
		"req.md":      "### HLR-1\nThe pump shall stop.\n",
		"results.xml": `<testsuite><testcase name="HLR-1 stops"><failure message="it ran on"/></testcase></testsuite>`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	repo := must(gitrepo.Init(dir))
	must(repo.CommitAll(gitrepo.Release{Message: "Start"}))
	repo.Close()
	s := must(Open(dir, "HEAD"))
	t.Cleanup(s.Close)
	must(Build(t.Context(), s, BuildOptions{}))
	return s, must(evidence.Open(s.Repo, "HEAD"))
}

// No claim about the release that made a package turns a forgery into agreement.
func TestRecompute(t *testing.T) {
	type change func(*evidence.Package)
	replace := func(file, old, now string) change {
		return func(p *evidence.Package) { p.Files[file] = bytes.Replace(p.Files[file], []byte(old), []byte(now), 1) }
	}
	figure := replace(coverageFile, `"status":"failed"`, `"status":"verified"`)
	document := replace("junit.xml", "it ran on", "it ran well")
	later := replace(rulesFile, fmt.Sprintf(`"edition":%d`, coverage.CurrentEdition), `"edition":99`)
	earlier := func(p *evidence.Package) { delete(p.Files, rulesFile) }
	another := func(p *evidence.Package) { p.Provenance.Version = "v0.9.0" }
	digest := func(p *evidence.Package) { p.Provenance.Inputs[1].SHA256 = strings.Repeat("0", 64) }
	omitted := func(p *evidence.Package) { p.Provenance.Inputs = p.Provenance.Inputs[:2] }

	tests := []struct {
		name            string
		changes         []change
		ours            string
		fault, obstacle string
	}{
		{name: "as built"},
		{name: "a figure", changes: []change{figure},
			fault: "status is verified, but the commit and the records give failed"},
		{name: "its line of the history", changes: []change{replace(historyFile, `"covered":0`, `"covered":1`)},
			fault: historyFile},
		{name: "a document", changes: []change{document}, fault: "junit.xml does not show"},
		{name: "a digest", changes: []change{digest}, fault: "digest of req.md"},
		{name: "an input", changes: []change{omitted}, fault: "does not list the input results.xml"},
		{name: "read by a later release of the same rules", ours: "v9.0.0"},
		{name: "a figure, of another release", changes: []change{figure, another}, obstacle: "with dossier v0.9.0"},
		{name: "a document, of another release", changes: []change{document}, ours: "v9.0.0",
			obstacle: "states no version"},
		{name: "earlier rules", changes: []change{earlier}, obstacle: "at commit 1832c72"},
		{name: "later rules", changes: []change{later, another}, obstacle: "later rules (edition 99)"},
		{name: "a figure, of earlier rules", changes: []change{figure, earlier, another},
			obstacle: "with dossier v0.9.0"},
		{name: "a digest, of earlier rules", changes: []change{digest, earlier},
			fault: "digest of req.md", obstacle: "earlier rules"},
		{name: "earlier rules, of this release", changes: []change{earlier, another}, ours: "v0.9.0",
			fault: "dossier v0.9.0 does not judge by earlier rules", obstacle: "earlier rules"},
	}
	s, built := builtPump(t)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			version = test.ours
			defer func() { version = "" }()
			p := &evidence.Package{Provenance: built.Provenance, Files: maps.Clone(built.Files)}
			p.Provenance.Inputs = slices.Clone(p.Provenance.Inputs)
			for _, apply := range test.changes {
				apply(p)
			}
			delete(p.Files, evidence.ManifestFile)
			p.Files = must(evidence.Seal(t.Context(), p.Files, p.Provenance, nil))

			r := must(Recompute(t.Context(), s.Repo, p))
			says(t, strings.Join(r.Faults, "\n"), test.fault)
			says(t, r.Obstacle, test.obstacle)
		})
	}
}

// says demands a text that holds some words or, if they are none, an empty one.
func says(t *testing.T, text, words string) {
	t.Helper()
	if !strings.Contains(text, words) || words == "" && text != "" {
		t.Errorf("got %q, want %q", text, words)
	}
}

func TestRecallNeedsAnUnchangedWorkTree(t *testing.T) {
	s, _ := builtPump(t)
	for _, step := range []struct {
		file     string
		recalled bool
	}{{rules.WaiversFile, true}, {"limits.h", false}} {
		if err := os.WriteFile(filepath.Join(s.dir, step.file), nil, 0o666); err != nil {
			t.Fatal(err)
		}
		a := must(Recall(t.Context(), must(Open(s.dir, "")), Options{}))
		if (a.Recalled != "") != step.recalled || (a.PassedOver != "") == step.recalled {
			t.Errorf("with a new %s: recalled %q, passed over %q", step.file, a.Recalled, a.PassedOver)
		}
	}
}

func TestContradictions(t *testing.T) {
	type checks = []record.Check
	passed, failed := record.Check{Verdict: record.Passed}, record.Check{Verdict: record.Failed}
	tests := []struct {
		name       string
		record     record.Record
		status     coverage.Status
		executable string
		want       string
	}{
		{name: "a pass", record: record.Record{Verdict: record.Passed, Checks: checks{passed}},
			status: coverage.Verified},
		{name: "a failure", record: record.Record{Verdict: record.Failed}, status: coverage.Failed},
		{name: "no check", record: record.Record{Verdict: record.Passed}, want: "its checks do not say so"},
		{name: "a failed check", record: record.Record{Verdict: record.Passed, Checks: checks{passed, failed}},
			want: "its checks"},
		{name: "verified, and failed", record: record.Record{Verdict: record.Failed},
			status: coverage.Verified, want: "R is verified"},
		{name: "verified, and an error", record: record.Record{Verdict: record.Error},
			status: coverage.Verified, want: "says error"},
		{name: "another executable", executable: "ff", want: "another target or executable"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.record.Requirements = []string{"R"}
			run := &record.Run{Records: []*record.Record{&test.record}}
			measured := &coverage.Report{Requirements: []*coverage.Requirement{{ID: "R", Status: test.status}}}
			faults := contradictions(evidence.Provenance{Executable: test.executable}, run, measured)
			says(t, strings.Join(faults, "\n"), test.want)
		})
	}
}

func TestRecordKeepsToItsCase(t *testing.T) {
	tests := []struct {
		name                        string
		kind                        record.Kind
		value, requirements, failed string
		want                        bool
	}{
		{"as planned", record.Generated, "1", "R S", "S", true},
		{"another value", record.Generated, "2", "R S", "", false},
		{"another start", record.Generated, "2, in place of 1", "R S", "", true},
		{"another start of another plan", record.Generated, "2, in place of 3", "R S", "", false},
		{"one demanded nothing", record.Generated, "1", "R", "R", true},
		{"a failed one is left out", record.Generated, "1", "R", "S", false},
		{"all are left out", record.Generated, "1", "", "", false},
		{"one more", record.Generated, "1", "R S T", "", false},
		{"a script", record.Scripted, "1", "R S", "", true},
		{"a script leaves one out", record.Scripted, "1", "R", "", false},
		{"a testlet finds its own", record.Testlet, "1", "T", "", true},
	}
	for _, test := range tests {
		c := record.Case{Kind: test.kind, Requirements: []string{"R", "S"}}
		c.Inputs = []record.Input{{Name: "P", Value: "1"}}
		r := &record.Record{Checks: []record.Check{{Requirement: test.failed, Verdict: record.Failed}}}
		r.Requirements = strings.Fields(test.requirements)
		r.Inputs = []record.Input{{Name: "P", Value: test.value}}
		if got := keepsInputs(r, c) && keepsRequirements(r, c); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
}

func TestRestOfCommitIsCompared(t *testing.T) {
	type inputs = []project.Input
	file := func(path, digest string) project.Input {
		return project.Input{Path: path, Kind: project.OtherFile, SHA256: digest}
	}
	header, inModule := file("a.h", "1"), file("../lib/b.h", "2")
	absent := project.Input{Path: "../lib", Kind: project.AbsentSubmodule}
	tests := []struct {
		name           string
		stated, actual inputs
		fault, err     string
	}{
		{name: "the same", stated: inputs{absent, header}, actual: inputs{absent, header}},
		{name: "another digest", stated: inputs{file("a.h", "9")}, actual: inputs{header}, fault: "digest of a.h"},
		{name: "invented", stated: inputs{header}, fault: "digest of a.h"},
		{name: "omitted", actual: inputs{header}, fault: "does not list the input a.h"},
		{name: "the builder lacked a submodule", stated: inputs{absent}, actual: inputs{inModule}},
		{name: "the verifier lacks one", stated: inputs{inModule}, actual: inputs{absent},
			err: "does not hold ../lib/b.h"},
		{name: "the verifier lacks one that is omitted", actual: inputs{absent}, err: "does not hold ../lib"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			faults, err := restDifferences(test.stated, test.actual)
			says(t, strings.Join(faults, "\n"), test.fault)
			if (err != nil) != (test.err != "") || err != nil && !strings.Contains(err.Error(), test.err) {
				t.Errorf("the error is %v, want %q", err, test.err)
			}
		})
	}
}

func TestSound(t *testing.T) {
	tests := []struct {
		name     string
		verdict  record.Verdict
		severity project.Severity
		diff     *coverage.Diff
		want     bool
	}{
		{"passed", record.Passed, project.Warning, nil, true},
		{"failed", record.Failed, project.Warning, nil, false},
		{"an error", record.Error, project.Warning, nil, false},
		{"blocked", record.Blocked, project.Warning, nil, false},
		{"a finding", record.Passed, project.Error, nil, false},
		{"a regression", record.Passed, project.Warning, &coverage.Diff{Regressed: []string{"R"}}, false},
		{"a lost condition", record.Passed, project.Warning,
			&coverage.Diff{ConditionMoves: []coverage.Move{{Lost: true}}}, false},
		{"a hidden failure", record.Passed, project.Warning,
			&coverage.Diff{Withdrawn: []coverage.Withdrawal{{Lost: true}}}, false},
		{"another withdrawal", record.Passed, project.Warning,
			&coverage.Diff{Withdrawn: []coverage.Withdrawal{{}}}, true},
	}
	for _, test := range tests {
		b := Built{Diff: test.diff, Analysis: &Analysis{
			Graph:    &trace.Graph{Tests: []*trace.Test{{Verdict: test.verdict}}},
			Findings: &rules.Report{Findings: []rules.Finding{{Severity: test.severity}}},
		}}
		if b.Sound() != test.want {
			t.Errorf("%s: sound is not %t", test.name, test.want)
		}
	}
}
