//go:build linux

// Command benchmark generates synthetic projects and measures dossier on them,
// beside the other tools whose programs it is given. It prints wall time, CPU
// time and peak memory, and their ratios, as Markdown.
//
//	go run ./tools/benchmark -dossier PROGRAM [flags]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A benchmark is the choices of one run, and the trials planned so far.
type benchmark struct {
	dossier, reqtraq, openFastTrace string
	dir                             string
	sizes                           []int
	parts                           []string
	services, commits, repeat       int

	hasKey bool
	trials []*trial
	ratios []ratio
	edits  []*edit
}

func main() {
	b := &benchmark{}
	flag.StringVar(&b.dossier, "dossier", "dossier", "the `program` to measure")
	flag.StringVar(&b.reqtraq, "reqtraq", "", "reqtraq's `program`, to measure as well")
	flag.StringVar(&b.openFastTrace, "openfasttrace", "", "OpenFastTrace's `jar` or program, to measure as well")
	flag.StringVar(&b.dir, "keep", "", "generate the projects in this new `folder`, and leave them there")
	flag.IntVar(&b.services, "services", 1000, "the services of the templated project")
	flag.IntVar(&b.commits, "commits", 5000, "the commits of the project with a history")
	flag.IntVar(&b.repeat, "repeat", 3, "how often each command runs; 0 only generates")
	sizes := flag.String("sizes", "10000,100000", "the `numbers` of requirements; the project with a history has the first")
	only := flag.String("only", "trace,releases,history,services,reviews,sections,packages,editor", "the `parts` to run")
	flag.Parse()
	b.parts = strings.Split(*only, ",")

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.setSizes(*sizes)
	if b.commits < 3 || b.services < 1 {
		err = errors.New("give -commits at least 3, and -services at least 1")
	}
	if err == nil {
		err = b.run(ctx, os.Stdout)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func (b *benchmark) setSizes(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(text)
		if err != nil || size < 100 || slices.Contains(b.sizes, size) {
			return fmt.Errorf("-sizes has %q; give different numbers of at least 100", text)
		}
		b.sizes = append(b.sizes, size)
	}
	return nil
}

func (b *benchmark) run(ctx context.Context, out io.Writer) (err error) {
	if b.dir != "" {
		err = os.Mkdir(b.dir, 0o777)
	} else if b.dir, err = os.MkdirTemp("", "dossier-benchmark-"); err == nil {
		defer os.RemoveAll(b.dir)
	}
	if err != nil {
		return err
	}
	if err := b.plan(ctx); err != nil || b.repeat < 1 {
		return err
	}
	before := load()
	// The commands take turns, so that a change in the machine's load falls on all.
	for round := range b.repeat {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, b.repeat)
		for _, t := range b.trials {
			if err := t.run(ctx); err != nil {
				return err
			}
		}
		for _, e := range b.edits {
			if err := e.run(ctx, b.dossier); err != nil {
				return err
			}
		}
	}
	report(out, b.trials, b.ratios)
	reportEdits(out, b.edits)
	fmt.Fprintf(out, "\nMedian of %d on %d cores; load average %s before and %s after.\n", b.repeat, runtime.NumCPU(), before, load())
	return nil
}

func (b *benchmark) plan(ctx context.Context) error {
	// Commands run in the projects' folders, so paths must hold from anywhere.
	for _, path := range []*string{&b.dir, &b.dossier, &b.reqtraq, &b.openFastTrace} {
		if path == &b.dir || strings.Contains(*path, "/") || strings.HasSuffix(*path, ".jar") {
			*path, _ = filepath.Abs(*path)
		}
	}
	if _, err := exec.LookPath(b.dossier); err != nil && b.repeat > 0 {
		return fmt.Errorf("%w; name dossier's program with -dossier", err)
	}
	parts := map[string]func() error{
		"trace": b.planTrace, "releases": b.planReleases, "history": b.planHistory, "services": b.planServices,
		"reviews": b.planReviews, "sections": b.planSections, "packages": b.planPackages, "editor": b.planEditor,
	}
	for _, name := range b.parts {
		if parts[name] == nil {
			return fmt.Errorf("-only has %q; choose from trace, releases, history, services, reviews, sections, packages and editor", name)
		}
		fmt.Fprintln(os.Stderr, "generating", name)
		if err := errors.Join(parts[name](), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
