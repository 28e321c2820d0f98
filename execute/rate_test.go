package execute_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/dossier/dossier/execute"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/record"
)

// BenchmarkRequestRate runs the cases of the C example, and compares that with a
// bare loop which makes the very same requests one at a time: it encodes each,
// waits for the reply and decodes it, and checks and records nothing.
func BenchmarkRequestRate(b *testing.B) {
	for _, tool := range []string{"cc", "sh", "tee"} {
		if _, err := exec.LookPath(tool); err != nil {
			b.Skip("needs " + tool)
		}
	}
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../examples/arinc653")); err != nil {
		b.Fatal(err)
	}
	p := load(b, dir)
	campaign := plan(b, p)
	timed := func(t project.Target, jobs int) time.Duration {
		p.Settings.Targets = map[string]project.Target{"host": t}
		start := time.Now()
		run, err := campaign.Run(b.Context(), execute.Options{Dir: dir, Jobs: jobs})
		if err != nil || run.Units[len(run.Units)-1].Verdict != record.Passed {
			b.Fatal("the example does not pass: ", err)
		}
		return time.Since(start)
	}
	timed(project.Target{Build: p.Settings.Targets["host"].Build, Command: []string{"sh", "-c", "tee requests | ./sut"}}, 1)
	captured, err := os.ReadFile(filepath.Join(dir, "requests"))
	if err != nil {
		b.Fatal(err)
	}
	requests := bytes.Split(bytes.TrimSpace(captured), []byte("\n"))

	var bare, one, two time.Duration
	for b.Loop() {
		bare += lockStep(b, dir, requests)
		one += timed(project.Target{Command: []string{"./sut"}}, 1)
		two += timed(project.Target{Command: []string{"./sut"}}, 2)
	}
	b.ReportMetric(float64(len(requests)), "requests")
	b.ReportMetric(float64(len(requests)*b.N)/bare.Seconds(), "bare-requests/s")
	b.ReportMetric(bare.Seconds()/one.Seconds(), "of-bare/1-job")
	b.ReportMetric(bare.Seconds()/two.Seconds(), "of-bare/2-jobs")
}

func lockStep(b *testing.B, dir string, lines [][]byte) time.Duration {
	requests := make([]map[string]any, len(lines))
	for i, line := range lines {
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		if err := decoder.Decode(&requests[i]); err != nil {
			b.Fatal(err)
		}
	}
	start := time.Now()
	sut := exec.Command("./sut")
	sut.Dir = dir
	in, _ := sut.StdinPipe()
	out, _ := sut.StdoutPipe()
	if err := sut.Start(); err != nil {
		b.Fatal(err)
	}
	encoder, replies := json.NewEncoder(in), bufio.NewReader(out)
	for _, request := range requests {
		var reply map[string]any
		err := encoder.Encode(request)
		for err == nil && reply == nil {
			var line []byte
			if line, err = replies.ReadBytes('\n'); err == nil && line[0] == '{' {
				err = json.Unmarshal(line, &reply)
			}
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	in.Close()
	if err := sut.Wait(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}
