package qualify

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dossier/dossier/model/kit"
)

// locate finds a program that a case may start: the one under test, a tool that it names, or one that it has built.
func (s *session) locate(ts *testscript.TestScript, name string) string {
	if name == "dossier" {
		s.startedProgram = true
		return s.bench.Machine.Program.Path
	}
	if strings.HasPrefix(name, "./") || filepath.IsAbs(name) && strings.HasPrefix(name, s.dir) {
		return ts.MkAbs(name)
	}
	if !s.c.needs(kit.ToolName(name)) {
		ts.Fatalf("%s is not among the tools that the case needs", name)
	}
	return s.bench.Machine.Tool(kit.ToolName(name)).Path
}

// execute runs a program, and demands one of some exit statuses. What it prints becomes stdout and stderr.
func (s *session) execute(ts *testscript.TestScript, statuses, name string, args ...string) ending {
	ended, err := start(s.ctx, ts.MkAbs("."), s.environment(ts), s.locate(ts, name), args...)
	s.cpu += ended.cpu
	s.stopped = err != nil && s.ctx.Err() != nil
	fmt.Fprint(ts.Stdout(), ended.stdout)
	fmt.Fprint(ts.Stderr(), ended.stderr)
	ts.Check(err)
	if name == "dossier" {
		ts.Logf("[exit %d] dossier %s", ended.status, strings.Join(args, " "))
	}
	// Go ends a program that panics with status 2, which is also that of a refusal.
	if strings.Contains(ended.stderr, "\ngoroutine ") {
		ts.Fatalf("%s crashed: %s", name, firstLine(ended.stderr))
	}
	if slices.Contains(strings.Split(statuses, ","), strconv.Itoa(ended.status)) {
		return ended
	}
	message := fmt.Sprintf("%s ended with status %d, not %s", name, ended.status, strings.ReplaceAll(statuses, ",", " or "))
	// What dossier says with another status is only its progress.
	said := strings.Split(strings.TrimSpace(ended.stderr), "\n")
	if ended.stderr != "" && (name != "dossier" || ended.status == 2) {
		message += ": " + said[len(said)-1]
	}
	ts.Fatalf("%s", message)
	return ended
}

func (s *session) exits(ts *testscript.TestScript, args []string) {
	s.execute(ts, args[0], args[1], args[2:]...)
}

// stage adds every file, to a new repository if this folder is in none.
func (s *session) stage(ts *testscript.TestScript) {
	inRepository := false
	for dir := ts.MkAbs("."); len(dir) > len(s.dir); dir = filepath.Dir(dir) {
		_, err := os.Stat(filepath.Join(dir, ".git"))
		inRepository = inRepository || err == nil
	}
	if !inRepository {
		s.execute(ts, "0", "git", "init", "-q", "-b", "main")
	}
	s.execute(ts, "0", "git", "add", "-A")
}

func (s *session) commit(ts *testscript.TestScript, args []string) {
	s.stage(ts)
	s.execute(ts, "0", "git", "commit", "-q", "--allow-empty", "-m", "Step")
	for _, tag := range args {
		s.execute(ts, "0", "git", "tag", tag)
	}
}

func (s *session) commitChanges(ts *testscript.TestScript) {
	s.stage(ts)
	changed := s.execute(ts, "0,1", "git", "diff", "--cached", "--quiet").status == 1
	if changed {
		s.execute(ts, "0", "git", "commit", "-q", "-m", "Step")
	}
}

func (s *session) build(ts *testscript.TestScript, flags []string) {
	s.commitChanges(ts)
	ts.Check(os.RemoveAll(s.packageDir()))
	s.execute(ts, "0,1", "dossier", slices.Concat([]string{"build", "--no-commit", "--out", s.packageDir()}, flags)...)
	var measured struct{ Requirements []requirementStatus }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(s.packageDir(), "data", "coverage.json"))), &measured))
	s.statuses = measured.Requirements
	s.readFindings(ts, ts.ReadFile(filepath.Join(s.packageDir(), "data", "audit.json")))
}

func (s *session) audit(ts *testscript.TestScript, flags []string) {
	s.commitChanges(ts)
	s.readFindings(ts, s.execute(ts, "0,1", "dossier", slices.Concat([]string{"audit", "--format", "json"}, flags)...).stdout)
}

func (s *session) readFindings(ts *testscript.TestScript, text string) {
	var audit struct{ Findings []finding }
	err := json.Unmarshal([]byte(text), &audit)
	if err != nil || audit.Findings == nil {
		ts.Fatalf("the audit has no list of findings")
	}
	s.findings = audit.Findings
}
