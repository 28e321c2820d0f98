//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func (b *benchmark) project(name string, size int, write func(*repository)) (string, error) {
	dir := filepath.Join(b.dir, fmt.Sprintf("%s-%d", name, size))
	return dir, create(dir, write)
}

func (b *benchmark) add(name, dir, want string, command ...string) *trial {
	t := &trial{name: name, dir: dir, want: want, command: command}
	b.trials = append(b.trials, t)
	return t
}

// grows compares each size's trial of one command with that of the size before.
func (b *benchmark) grows(trials []*trial) {
	for i := 1; i < len(trials); i++ {
		b.ratios = append(b.ratios, ratio{trials[i], trials[i-1]})
	}
}

// planTrace has each tool check the same project, of one commit and one document
// a level. It has no test results, which the other tools do not read.
func (b *benchmark) planTrace() error {
	openFastTrace := []string{b.openFastTrace}
	if strings.HasSuffix(b.openFastTrace, ".jar") {
		openFastTrace = []string{"java", "-jar", b.openFastTrace}
	}
	tools := []struct {
		name string
		notation
		command []string
	}{
		{"dossier", dossierNotation, []string{b.dossier, "audit"}},
		{"reqtraq", reqtraqNotation, []string{b.reqtraq, "validate"}},
		{"OpenFastTrace", openFastTraceNotation, append(openFastTrace, "trace", "requirements", "src", "test")},
	}
	var audits []*trial
	for _, size := range b.sizes {
		for i, tool := range tools {
			given := tool.command[0] != ""
			if !given && b.repeat > 0 {
				continue
			}
			dir, err := b.project(strings.ToLower(tool.name), size, newProgramme(tool.notation, size).writeAll)
			if err != nil {
				return err
			}
			t := b.add(fmt.Sprintf("%s, %d", tool.name, size), dir, strconv.Itoa(dangling), tool.command...)
			if i == 0 {
				audits = append(audits, t)
			} else {
				b.ratios = append(b.ratios, ratio{t, audits[len(audits)-1]})
			}
		}
	}
	b.grows(audits)
	return nil
}

// planReleases works on two releases with test results. Nothing is remembered
// from one command to the next.
func (b *benchmark) planReleases() error {
	build, err := b.signedBuild()
	if err != nil {
		return err
	}
	var audits, diffs, builds []*trial
	for _, size := range b.sizes {
		dir, err := b.project("releases", size, newProgramme(dossierNotation, size).writeReleases)
		if err != nil {
			return err
		}
		add := func(want string, args ...string) *trial {
			t := b.add(fmt.Sprintf("%s, %d", args[0], size), dir, want, append([]string{b.dossier}, args...)...)
			t.prepare = func(context.Context) error { return forget(dir) }
			return t
		}
		audits = append(audits, add("suspect-link", "audit"))
		diffs = append(diffs, add("LLR-2", "diff", "v1", "v2"))
		builds = append(builds, add("evidence:v2", build[1:]...))
	}
	b.grows(audits)
	b.grows(diffs)
	b.grows(builds)
	return nil
}

// forget removes what dossier has kept in a repository: its cache and its packages.
func forget(dir string) error {
	if err := os.RemoveAll(filepath.Join(dir, ".git", "dossier")); err != nil {
		return err
	}
	if err := git(dir, nil, "update-ref", "-d", "refs/heads/evidence"); err != nil {
		return err
	}
	return git(dir, nil, "prune")
}

// planHistory audits the same files with a long history and with none.
func (b *benchmark) planHistory() error {
	size := b.sizes[0]
	p := newProgramme(dossierNotation, size)
	p.perDocument = 100
	long, err := b.project("history", size, func(r *repository) { p.writeHistory(r, b.commits) })
	if err != nil {
		return err
	}
	flat, err := b.project("flat", size, p.writeAll)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("audit, %d commits, ", b.commits)
	alone := b.add("audit, 1 commit", flat, strconv.Itoa(dangling), b.dossier, "audit")
	first := b.add(name+"first", long, "suspect-link", b.dossier, "audit")
	first.prepare = func(context.Context) error { return forget(long) }
	repeated := b.add(name+"repeated", long, "suspect-link", b.dossier, "audit")
	// What CI meets when it keeps its clone: the last audit was of the commit before.
	next := b.add(name+"one of them new", long, "suspect-link", b.dossier, "audit")
	next.prepare = func(ctx context.Context) error {
		earlier := trial{dir: long, command: []string{b.dossier, "audit", "--rev", "HEAD~1"}, want: "suspect-link", prepare: first.prepare}
		return earlier.run(ctx)
	}
	b.ratios = append(b.ratios, ratio{first, alone}, ratio{repeated, alone}, ratio{next, alone})
	return nil
}

// planServices derives the models and cases of a templated project. It has no
// target, so nothing is run.
func (b *benchmark) planServices() error {
	dir, err := b.project("services", b.services, func(r *repository) { writeServices(r, b.services) })
	name := fmt.Sprintf("%d services", b.services)
	audit := b.add("audit, "+name, dir, fmt.Sprintf("%d requirements", serviceRequirements(b.services)), b.dossier, "audit")
	build := b.add("unsigned build, "+name, dir, "evidence:", b.dossier, "build")
	audit.prepare = func(context.Context) error { return forget(dir) }
	build.prepare = audit.prepare
	return err
}
