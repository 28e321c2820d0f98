package main

import (
	"flag"
	"os"
	"os/exec"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dossier/dossier/cmd/dossier/internal/qualify"
	"github.com/dossier/dossier/model/record"
)

var (
	kitProgram = flag.String("program", "dossier", "run the kit's cases against this `program`")
	kitKeep    = flag.String("keep", "", "leave the files of the kit's cases in this new `folder`")
)

// kitOnDisk reads the kit from its folder, so that a case can be tried with no compiling.
func kitOnDisk(t *testing.T, program string) (*qualify.Bench, []qualify.Case) {
	files := os.DirFS("../../qualification")
	cases, err := qualify.ReadCases(files)
	if err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	machine, err := qualify.Survey(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	return &qualify.Bench{Kit: files, Machine: machine, Limit: 3 * time.Minute}, cases
}

// TestKit runs the cases of "dossier qualify", each as TestKit/AREA/NAME.
func TestKit(t *testing.T) {
	t.Parallel()
	bench, cases := kitOnDisk(t, *kitProgram)
	bench.Keep = *kitKeep
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			for _, tool := range bench.Machine.Tools {
				if tool.Missing != "" && slices.Contains(c.Needs, tool.Name) {
					t.Skip(tool.Missing)
				}
			}
			result, err := bench.Run(t.Context(), c)
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%s%s took %.2f s of CPU", result.Log, path.Base(c.Name), result.CPU.Seconds())
			if result.Verdict != record.Passed {
				t.Errorf("%s %s: %s", c.Name, result.Verdict, result.Reason)
			}
		})
	}
}

// A program that does nothing passes no case, whatever its exit status.
func TestNoCaseOfTheKitPassesByDefault(t *testing.T) {
	if os.Getenv("DOSSIER_SLOW") != "1" {
		t.Skip("runs with DOSSIER_SLOW=1")
	}
	t.Parallel()
	for _, program := range []string{"true", "false"} {
		bench, cases := kitOnDisk(t, program)
		results, err := bench.RunAll(t.Context(), cases, 2, func(int, int) {})
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range results {
			if result.Verdict == record.Passed {
				t.Errorf("%s passes %s", program, result.Name)
			}
		}
	}
}

const firstRelease = "1832c72"

func init() { scriptCommands["first-release"] = buildFirstRelease }

func hasFirstRelease() bool { return exec.Command("git", "cat-file", "-e", firstRelease).Run() == nil }

// buildFirstRelease is "first-release DIR": it builds DIR/dossier from the history of this repository.
func buildFirstRelease(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(args[0])
	ts.Check(os.Mkdir(dir, 0o777))
	for _, words := range [][]string{
		{"git", "-C", ts.Getenv("REPO"), "archive", "-o", dir + ".tar", firstRelease},
		{"tar", "-xf", dir + ".tar", "-C", dir},
		{"go", "-C", dir, "build", "-buildvcs=false", "./cmd/dossier"},
	} {
		output, err := exec.Command(words[0], words[1:]...).CombinedOutput()
		if err != nil {
			ts.Fatalf("%s: %v\n%s", words[0], err, output)
		}
	}
}
