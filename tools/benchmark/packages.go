//go:build linux

package main

import (
	"context"
	"fmt"
	"path/filepath"
)

// The project with many releases has this many requirements, and a package for each release but the last.
const (
	packagedSize   = 1000
	storedPackages = 50
)

// planPackages builds the same release with the packages of all earlier ones on the evidence branch, and with none.
func (b *benchmark) planPackages() error {
	p := newProgramme(dossierNotation, packagedSize)
	dir, err := b.project("packages", packagedSize, func(r *repository) { p.writeTagged(r, storedPackages+1) })
	if err != nil || b.repeat < 1 {
		return err
	}
	build, err := b.signedBuild()
	if err != nil {
		return err
	}
	for release := 1; release <= storedPackages; release++ {
		tag := fmt.Sprintf("v%d", release)
		earlier := trial{dir: dir, command: append(build, "--rev", tag), want: "evidence:" + tag}
		if err := earlier.run(context.Background()); err != nil {
			return err
		}
	}
	const branch, stored = "refs/heads/evidence", "refs/benchmark/stored"
	if err := git(dir, nil, "update-ref", stored, branch); err != nil {
		return err
	}
	want := fmt.Sprintf("evidence:v%d", storedPackages+1)
	none := b.add("build, no stored package", dir, want, build...)
	none.prepare = func(context.Context) error { return git(dir, nil, "update-ref", "-d", branch) }
	all := b.add(fmt.Sprintf("build, %d stored packages", storedPackages), dir, want, build...)
	all.prepare = func(context.Context) error { return git(dir, nil, "update-ref", branch, stored) }
	b.ratios = append(b.ratios, ratio{all, none})
	return nil
}

// signedBuild returns the command, and makes its key the first time.
func (b *benchmark) signedBuild() ([]string, error) {
	keys := filepath.Join(b.dir, "keys")
	key, cert := filepath.Join(keys, "key.pem"), filepath.Join(keys, "cert.pem")
	command := []string{b.dossier, "build", "--key", key, "--cert", cert}
	if b.hasKey || b.repeat < 1 {
		return command, nil
	}
	b.hasKey = true
	keygen := trial{command: []string{b.dossier, "keygen", keys}, want: "key.pem"}
	return command, keygen.run(context.Background())
}

// writeTagged tags releases from v1 on. Each rewords one requirement.
func (p *programme) writeTagged(r *repository, releases int) {
	p.results = true
	p.writeAll(r)
	r.tag("v1")
	for release := 2; release <= releases; release++ {
		reworded := item{low, release}
		p.rewordings[reworded]++
		r.commit("Reword " + p.id(low, release))
		p.writeDocument(r, reworded)
		r.tag(fmt.Sprintf("v%d", release))
	}
}
