//go:build unix

package qualify

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/record"
)

// standIn answers as a dossier might, whatever the project.
const standIn = `#!/bin/sh
case $1 in
version) echo "dossier 1" ;;
hang) sleep 600 ;;
panic) printf 'panic: oh\n\ngoroutine 1 [running]:\n' >&2; exit 2 ;;
flood) yes ;;
author) git config user.name; echo "[$GIT_DIR$SET_BY_CASE]" ;;
audit) echo '{"findings":[{"severity":"error","rule":"untested","subject":"R-2"}]}'; exit 1 ;;
build)
	mkdir -p "$4/data"
	echo '{"findings":[]}' > "$4/data/audit.json"
	echo '{"requirements":[{"id":"R-1","status":"unknown","reason":"no trigger"}]}' > "$4/data/coverage.json" ;;
*) exit "$1" ;;
esac
`

func benchFor(t *testing.T) *Bench {
	program := filepath.Join(t.TempDir(), "dossier")
	if err := os.WriteFile(program, []byte(standIn), 0o777); err != nil {
		t.Fatal(err)
	}
	machine, err := Survey(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	if missing := machine.Tool(kit.Git).Missing; missing != "" {
		t.Skip(missing)
	}
	return &Bench{Kit: fstest.MapFS{}, Machine: machine, Limit: time.Minute}
}

func caseOf(t *testing.T, needs, script string) Case {
	header := "# A title.\n# @verifies TOR-1\n# Kind: pass\n# Needs: " + needs + "\n\n"
	c, err := readCase("cases/area/name.txtar", []byte(header+script+"\n-- a.txt --\none two two\n"))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVerdictsOfCases(t *testing.T) {
	t.Setenv("CC", "true")
	t.Setenv("GIT_DIR", "/of/the/user")
	t.Setenv("HOME", t.TempDir())
	if err := os.WriteFile(os.Getenv("HOME")+"/.gitconfig", []byte("[user]\nname = User\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	bench := benchFor(t)
	for _, row := range []struct {
		needs, script string
		verdict       record.Verdict
		reason        string
	}{
		{"nothing", "dossier 0", record.Passed, ""},
		{"nothing", "dossier 1", record.Failed, "line 6 (dossier 1): dossier ended with status 1, not 0"},
		{"nothing", "exits 1,2 dossier 2", record.Passed, ""},
		{"nothing", "exits 1 dossier 2", record.Failed, "status 2, not 1"},
		{"nothing", "exits 2 dossier panic", record.Failed, "crashed"},
		{"nothing", "dossier flood", record.Failed, "more than 16 MiB"},
		{"nothing", "exists a.txt", record.Unknown, "never started the program"},
		{"nothing", "dossier 0\nmisspelt", record.Failed, "unknown command"},
		{"nothing", "dossier 0\ncommit", record.Failed, "git is not among the tools"},
		{"nothing", "dossier 0\nexits 0 sh", record.Failed, "sh is not among the tools"},
		{"nothing", "dossier 0\nuse absent", record.Failed, "fixtures/absent.txtar"},
		{"nothing", "env SET_BY_CASE=x\ndossier author\nstdout '\\A\\[x\\]'", record.Passed, ""},
		{"cc", "dossier 0", record.Unknown, "cannot build and run a trivial program"},
		{"coverage", "dossier 0", record.Unknown, "it needs cc"},

		{"nothing", "dossier 0\nreplace a.txt one 'a\\x21'\ngrep '^a! two' a.txt", record.Passed, ""},
		{"nothing", "dossier 0\nreplace a.txt two three", record.Failed, "2 times"},
		{"nothing", "dossier 0\nreplace a.txt zero three", record.Failed, "0 times"},

		{"git", "build\nstatus R-1 failed,unknown trigger\n! status R-1 verified\n! finding untested", record.Passed, ""},
		{"git", "build\nstatus R-1 verified", record.Failed, "R-1 is unknown"},
		{"git", "build\n! status R-1 unknown", record.Failed, "R-1 is unknown"},
		{"git", "build\nstatus R-1 unknown deadline", record.Failed, "the reason is"},
		{"git", "build\n! status R-9 verified", record.Failed, "gives R-9 no status"},
		{"git", "audit\nfinding untested * error\n! finding untested R-1", record.Passed, ""},
		{"git", "audit\nfinding untested R-2 warning", record.Failed, "no such finding"},
		{"git", "audit\n! finding untested", record.Failed, "there is such a finding"},
		{"git", "dossier 0\n! finding untested", record.Failed, "no build and no audit"},
		{"git", "audit\njson stdout findings[].rule into R\njson stdout findings[rule=$R] count 1", record.Passed, ""},
		{"git", "audit\njson stdout findings count 0", record.Failed, "found {"},
		{"git", "audit\n! json stdout findings count 0", record.Failed, "usage"},
	} {
		result, err := bench.Run(t.Context(), caseOf(t, row.needs, row.script))
		if err != nil || result.Verdict != row.verdict || !strings.Contains(result.Reason, row.reason) {
			t.Errorf("%q is %s (%s, %v), want %s (%s)", row.script, result.Verdict, result.Reason, err, row.verdict, row.reason)
		}
	}
}

func TestACaseThatHangsIsUnknownAndAnInterruptionIsNoResult(t *testing.T) {
	bench := benchFor(t)
	hangs := caseOf(t, "nothing", "exits -1 dossier hang")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := bench.RunAll(ctx, []Case{hangs, hangs}, 1, func(int, int) {}); !errors.Is(err, ctx.Err()) || err == nil {
		t.Errorf("an interrupted run gives %v", err)
	}
	bench.Limit = 100 * time.Millisecond
	result, err := bench.Run(t.Context(), hangs)
	if err != nil || result.Verdict != record.Unknown || !strings.Contains(result.Reason, "did not end") {
		t.Errorf("a case that hangs is %s (%s, %v)", result.Verdict, result.Reason, err)
	}
}

func TestAProgramThatChangesDuringTheRunGetsNoPackage(t *testing.T) {
	bench := benchFor(t)
	if err := os.WriteFile(bench.Machine.Program.Path, []byte(standIn+"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	_, err := Destination{Dir: t.TempDir()}.Deliver(t.Context(), bench, nil)
	if err == nil || !strings.Contains(err.Error(), "changed while it was being tested") {
		t.Errorf("got %v", err)
	}
}
