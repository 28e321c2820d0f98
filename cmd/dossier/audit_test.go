package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dossier/dossier/rules"
)

func init() {
	// "sound" writes the sound project, and "edit FILE OLD NEW" changes a file.
	scriptCommands["sound"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(writeSoundProject(ts.Getenv("REPO")+"/cmd/dossier", ts.MkAbs(".")))
	}
	scriptCommands["edit"] = func(ts *testscript.TestScript, _ bool, args []string) {
		lines := strings.NewReplacer(`\n`, "\n")
		ts.Check(edit(ts.MkAbs(args[0]), lines.Replace(args[1]), lines.Replace(args[2])))
	}
	// "same-lines PATTERN A B" demands the same matches, and some, in two files.
	scriptCommands["same-lines"] = func(ts *testscript.TestScript, _ bool, args []string) {
		pattern := regexp.MustCompile("(?m)" + args[0])
		a, b := pattern.FindAllString(ts.ReadFile(args[1]), -1), pattern.FindAllString(ts.ReadFile(args[2]), -1)
		if len(a) == 0 || !slices.Equal(a, b) {
			ts.Fatalf("%v and %v differ, or are empty", a, b)
		}
	}
}

func writeSoundProject(from, dir string) error {
	archive, err := txtar.ParseFile(filepath.Join(from, "testdata/sound.txtar"))
	if err != nil {
		return err
	}
	return txtar.Write(archive, dir)
}

// edit replaces the first place of some text or, if that is empty, appends.
func edit(path, old, replacement string) error {
	data, _ := os.ReadFile(path)
	text := string(data) + replacement
	if old != "" {
		if !strings.Contains(string(data), old) {
			return errors.New(path + " does not hold " + old)
		}
		text = strings.Replace(string(data), old, replacement, 1)
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

// A workspace is a folder in which a test runs programs.
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T) workspace {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	w := workspace{t, t.TempDir()}
	w.run("", "git", "init", "-q", "-b", "main")
	return w
}

// run returns the standard output of a program that exits 0 or 1.
func (w workspace) run(input string, args ...string) (output []byte, status int) {
	w.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdin = w.dir, strings.NewReader(input)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != 1 {
		w.Fatalf("%v: %v\n%s", args, err, exit.Stderr)
	} else if err != nil && !ok {
		w.Fatal(err)
	}
	return output, cmd.ProcessState.ExitCode()
}

func (w workspace) commit() {
	w.run("", "git", "add", "-A")
	w.run("", "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Change", "--allow-empty")
}

func (w workspace) audit(args ...string) (findings []rules.Finding, status int) {
	w.Helper()
	output, status := w.run("", append([]string{"dossier", "audit", "--format", "json"}, args...)...)
	var report rules.Report
	if err := json.Unmarshal(output, &report); err != nil {
		w.Fatal(err)
	}
	return report.Findings, status
}

const newLow = "\n## LLR-4\n- Verification: review\n"

// seededGaps has edits of the sound project (file, old, new) and every finding that they are to cause.
// A rule has its gap here or among the cases of the qualification kit.
var seededGaps = []struct {
	want  string
	edits []string
}{
	{"", nil},
	{"error dangling-link LLR-9", []string{"results.xml", `"test_open"/>`, `"test_open"><properties><property name="requirements" value="LLR-9"/></properties></testcase>`}},
	{"error dangling-link LLR-9", []string{"bindings.star", "", `test("TP-1", verifies = ["LLR-9"], run = lambda sut: check(sut.call("OPEN", ANGLE = 1) != None))`}},
	{"error dangling-link LLR-9", []string{"results.xml", "</testsuite>", `<testcase name="test_llr_1_and_llr_9"/></testsuite>`}},
	{"error dangling-link LLR-9", []string{"test/test_valve.c", "LLR-2", "LLR-2\n *   LLR-9"}},
	{"error untraced-test valve.test_shut, error not-run HLR-1, error not-run LLR-1, warning stray-tag test/test_valve.c, warning stray-tag test/test_valve.c",
		[]string{"test/test_valve.c", "void test_shut", "// void test_shut"}},
	{"error not-run HLR-1, error not-run LLR-1, warning stray-tag test/test_valve.c, warning stray-tag test/test_valve.c",
		[]string{"test/test_valve.c", "void test_shut(void) { shut(); }", "#if 0\nvoid test_shut(void)\n{\n}\n#endif", "results.xml", `<testcase name="test_shut"/>`, ""}},
	{"error incomplete-report host", []string{"dossier.toml", "", "coverage = { command = ['mock', 'absent'] }\n"}},
	{"error unmatched-entry close", []string{"dossier.toml", "[code]\n", "[code]\nmapping = ['map.csv']\n", "map.csv", "", "close,LLR-1\ntest_open,LLR-2\n",
		"test/test_valve.c", "@verifies LLR-2", ""}},
	{"warning childless HLR-3", []string{"low.md", "HLR-2, HLR-3", "HLR-2", "dossier.toml", "", "[audit.objectives.'A-4.6']\nlevels = 'BC'\n"}},
	{"error failed-test HLR-2", []string{"valve.mock", "<= 90", "< 90"}},
	{"warning no-robustness-case DAT-3", []string{"high.md", "[0, 90] range\n\nThe software", "[0, 89] range\n\nThe software", "high.md", "is out of range", "is equal to 90", "valve.mock", "<= 90", "< 90"}},
	{"warning uncovered-condition HLR-2.C1, warning uncovered-condition HLR-3.C1", []string{"high.md", "RESULT to REFUSED", "RESULT to DONE", "valve.mock", "REFUSED", "DONE"}},
	{"error uncovered-code src/valve.c:open_to", []string{"coverage.info", "BRDA:13,0,1,1", "BRDA:13,0,1,0"}},
	{"warning unmeasured-code src/valve.c:open_to", []string{"coverage.info", "DA:12,2\n", ""}},
	{"warning stale-result coverage.info, warning stale-result HLR-1, warning stale-result LLR-1, warning stale-result LLR-2",
		[]string{"src/valve.c", "drive = 0", "drive = 1"}},
	{"error uncovered-code src/valve.c:open_to, warning unmerged-coverage src/valve.c", []string{"coverage.info", "BRDA:13,0,1,1", "BRDA:13,0,1,0",
		"coverage.info", "", "SF:/ci/job/src/valve.c\nDA:13,1\nBRDA:13,0,0,0\nBRDA:13,0,1,1\nend_of_record\n"}},
	{"warning result-out-of-type HLR-2", []string{"high.md", "- out RESULT", "- out NEXT of type DEGREES\n- out RESULT",
		"high.md", "shall set RESULT to DONE.", "shall perform the following actions:\n1. Set RESULT to DONE\n2. Set NEXT to ANGLE + 1",
		"valve.mock", `{"RESULT"`, `{"NEXT": ANGLE + 1, "RESULT"`}},
	{"warning null-dereference HLR-2, warning null-dereference HLR-3",
		[]string{"high.md", "ANGLE of type DEGREES", "ANGLE of type DEGREES, which may be NULL"}},
	{"warning outdated-harness protocol.h", []string{"protocol.h", "", `/* Written by "dossier harness" */`}},
	{"warning suspect-link LLR-1, warning suspect-link test/test_valve.c:test_shut", []string{"high.md", "on command", "on a command"}},
	{"error failed-test HLR-3, error not-run HLR-2, error conflict HLR-2", []string{"high.md", "is out of range", "is out of [0, 89] range"}},
	{"warning unspecified-input DAT-3", []string{"high.md", "[0, 90] range\n\nThe software", "[0, 89] range\n\nThe software"}},
	{"error untested HLR-2, error unreachable-requirement HLR-2, warning unspecified-input DAT-3", []string{"high.md", "is within [0, 90] range\n\n", "is greater than 95\n\n"}},
	{"error failed-test HLR-3, warning undefined-value HLR-3", []string{"high.md", "RESULT to REFUSED", "RESULT to DENIED"}},
	{"error not-run HLR-3, warning unbound-phrase HLR-3", []string{"high.md", "set RESULT to REFUSED", "log a refusal"}},
	{"warning unused-waiver HLR-1", []string{"waivers.toml", "", "[[waiver]]\nrule = 'untested'\nsubject = 'HLR-1'\nreason = 'None'\n"}},
	{"error untested HLR-1, error lapsed-waiver HLR-1", []string{"test/test_valve.c", "HLR-1, ", "", "waivers.toml", "", "[[waiver]]\nrule = 'untested'\nsubject = 'HLR-1'\nreason = 'None'\ndigest = '0'\n"}},
	{"warning unused-binding bindings.star:the sky is blue", []string{"bindings.star", "", `given("the sky is blue", lambda sut: None)`}},
	{"error unimplemented LLR-4, warning unrecorded LLR-4, warning nearly-template LLR-4", []string{"low.md", "", newLow + "- Parents: HLR-1\n\nThe GAIN parameter shall be of type DEGREE.\n"}},
	{"error placeholder SYS-1", []string{"system.md", "fuel", "TBD", "dossier.toml", "", "[audit.severity]\nplaceholder = 'error'\n"}},
}

func TestEachSeededGapRaisesItsRule(t *testing.T) {
	for _, gap := range seededGaps {
		t.Run(gap.want, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			if err := writeSoundProject(".", w.dir); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(gap.want, "suspect-link") || strings.Contains(gap.want, "stale-result") {
				w.commit()
			}
			for e := range slices.Chunk(gap.edits, 3) {
				if err := edit(filepath.Join(w.dir, e[0]), e[1], e[2]); err != nil {
					t.Fatal(err)
				}
			}
			w.commit()
			_, built := w.run("", "dossier", "build")
			findings, status := w.audit()
			// A requirement that falls short takes its conditions with it. LLR-3 waits for its review throughout.
			findings = slices.DeleteFunc(findings, func(f rules.Finding) bool {
				waits := f.Rule == "unrecorded" && f.Subject == "LLR-3"
				return waits || f.Rule == "uncovered-condition" && !strings.Contains(gap.want, string(f.Rule))
			})
			got := strings.Join(each(findings, func(f rules.Finding) string { return string(f.Severity) + " " + string(f.Rule) + " " + f.Subject }), ", ")
			if wrong := strings.Contains(gap.want, "error"); got != gap.want || (status == 1) != wrong || built != status {
				t.Errorf("found %q; audit exits %d and build %d", got, status, built)
			}
		})
	}
}
