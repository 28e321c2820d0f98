package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// programs are what the scripts can run besides those on the PATH, and
// scriptCommands their built-in commands. Other test files add to both.
var (
	programs       = map[string]func(){"dossier": main}
	scriptCommands = map[string]func(*testscript.TestScript, bool, []string){"exits": exits}
)

func TestMain(m *testing.M) { testscript.Main(m, programs) }

// TestScripts runs each folder of testdata/script. In a script, $REPO is the
// root of this repository, and $SHARED the reference material beside it, which
// the condition [shared] tests for. The condition [slow] holds with DOSSIER_SLOW=1,
// and [first-release] if the history reaches back to that.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	shared := filepath.Join(filepath.Dir(repo), "shared")
	topics, err := os.ReadDir("testdata/script")
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics {
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:  filepath.Join("testdata/script", topic.Name()),
				Cmds: scriptCommands,
				Setup: func(env *testscript.Env) error {
					env.Vars = append(env.Vars, "REPO="+repo, "SHARED="+shared, "HOME="+env.WorkDir,
						"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
						"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
					return nil
				},
				Condition: func(name string) (bool, error) {
					if name == "slow" {
						return os.Getenv("DOSSIER_SLOW") == "1", nil
					}
					if name == "first-release" {
						return hasFirstRelease(), nil
					}
					if name != "shared" {
						return false, errors.New("unknown condition " + name)
					}
					_, err := os.Stat(filepath.Join(shared, "design.md"))
					return err == nil, nil
				},
			})
		})
	}
}

// exits runs a program and demands an exact status: "exits 1 dossier audit".
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM [ARG...]")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
