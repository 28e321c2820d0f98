package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// echoTarget answers each step with its inputs A to E as the outputs a to e.
const echoTarget = `#include <ctype.h>
#include <stdio.h>
#include <string.h>
int main(void) {
    char line[999], *in;
    while (fgets(line, sizeof line, stdin)) {
        if (!(in = strstr(line, "\"in\":")))
            fputs("{\"protocol\":1}\n", stdout);
        else {
            for (char *c = in; *c; c++) *c = tolower(*c);
            printf("{\"out\":%s", in + 5);
        }
        fflush(stdout);
    }
}`

// BenchmarkHour runs an hour at 1 kHz with ten noisy channels, a monitor, an
// on-line check and an off-line one, and gives the peak memory and the size of
// the results.
func BenchmarkHour(b *testing.B) {
	dir := b.TempDir()
	testlet := "testlet Hour\nstep 1 ms\ninput A, B, C, D, E: real\noutput a, b, c, d, e: real\n" +
		"state Run { always b == B }\nRun -> end after 1 h\nassess follows\n"
	for i, input := range "ABCDE" {
		testlet += fmt.Sprintf("%c = sine(40, %d s) + noise(5)\n", input, 100+i)
	}
	for name, text := range map[string]string{
		"hour.testlet": testlet, "echo.c": echoTarget,
		"hour.star": "def follows(run):\n    run.bounds(run[\"c\"], -45, 45)\n    run.matches(run[\"d\"], run[\"D\"], within = 0.1)\n",
		"reqs.md": "### D1\nThe V type shall be a real within [-50, 50] range with resolution 0.001.\n" +
			"### D2\nThe A parameter shall be of type V.\n### D3\nThe a parameter shall be of type V.\n" +
			"### R1\nWhen A is greater than 30 Then the echo shall set a to A within 10 ms.\n",
		"dossier.toml": "[project]\nname = 'Hour'\nsoftware_level = 'C'\n[[documents]]\nlevel = 'high'\npaths = ['reqs.md']\ntemplates = true\n" +
			"[tests]\ntestlets = ['*.testlet']\nscripts = ['*.star']\n[targets.host]\nbuild = ['cc', '-O2', '-o', 'sut', 'echo.c']\ncommand = ['./sut']\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		run := exec.Command("dossier", "-C", dir, "run", "--format", "json")
		results, err := run.CombinedOutput()
		if err != nil || !strings.Contains(string(results), `"samples": 3600000`) || strings.Contains(string(results), `"verdict": "unknown"`) {
			b.Fatalf("%v\n%.3000s", err, results)
		}
		b.ReportMetric(float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
		b.ReportMetric(float64(len(results))/1024, "results-KiB")
		b.ReportMetric((run.ProcessState.UserTime() + run.ProcessState.SystemTime()).Seconds(), "CPU-s")
	}
}
