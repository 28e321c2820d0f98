//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A trial is a command to be measured.
type trial struct {
	name, dir string
	command   []string
	// want is what the output holds if the work was done.
	want string
	// prepare, if not nil, is called before each repetition, off the clock.
	prepare func(context.Context) error

	costs []cost
}

// A cost is in seconds and MiB. It includes the programs that a command starts:
// the sum of their CPU times, and the largest of their peaks.
type cost struct{ wall, cpu, peak float64 }

// A watcher looks for a text in a stream, of which it keeps only the end.
type watcher struct {
	want, tail []byte
	seen       bool
}

func (w *watcher) Write(p []byte) (int, error) {
	const kept = 2000
	w.tail = append(w.tail, p...)
	w.seen = w.seen || bytes.Contains(w.tail, w.want)
	w.tail = slices.Delete(w.tail, 0, max(0, len(w.tail)-kept))
	return len(p), nil
}

func (t *trial) run(ctx context.Context) error {
	if t.prepare != nil {
		if err := t.prepare(ctx); err != nil {
			return err
		}
	}
	output := &watcher{want: []byte(t.want)}
	cmd := exec.CommandContext(ctx, t.command[0], t.command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.dir, output, output
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	// Status 1 is that of a tool that has found the project's defects.
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output.tail)
	}
	if !output.seen {
		return fmt.Errorf("%s did not print %q, so it has not done the work:\n%s", cmd, t.want, output.tail)
	}
	state := cmd.ProcessState
	t.costs = append(t.costs, cost{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024})
	return nil
}

// cost gives the times of the repetition of median wall time, and the highest peak.
func (t *trial) cost() cost {
	slices.SortFunc(t.costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	c := t.costs[len(t.costs)/2]
	for _, other := range t.costs {
		c.peak = max(c.peak, other.peak)
	}
	return c
}

// A ratio sets the cost of one trial over that of another.
type ratio struct{ over, under *trial }

func report(w io.Writer, trials []*trial, ratios []ratio) {
	fmt.Fprint(w, "| | wall s | CPU s | peak MiB |\n|---|---|---|---|\n")
	for _, t := range trials {
		c := t.cost()
		fmt.Fprintf(w, "| %s | %.2f | %.2f | %.0f |\n", t.name, c.wall, c.cpu, c.peak)
	}
	fmt.Fprint(w, "\n| ratio of | to | wall | CPU | peak |\n|---|---|---|---|---|\n")
	for _, r := range ratios {
		a, b := r.over.cost(), r.under.cost()
		fmt.Fprintf(w, "| %s | %s | %.2f | %.2f | %.1f |\n", r.over.name, r.under.name, a.wall/b.wall, a.cpu/b.cpu, a.peak/b.peak)
	}
}

// load is the machine's load average over the last minute.
func load() string {
	averages, _ := os.ReadFile("/proc/loadavg")
	minute, _, _ := strings.Cut(string(averages), " ")
	return minute
}
