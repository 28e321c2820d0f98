// Package rebuild builds one target many times over, and compiles only the C files that have changed.
package rebuild

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/process"
	"github.com/dossier/dossier/internal/lazy"
)

// A Build is a list of commands that run in one folder.
type Build struct {
	dir   string
	steps []*step
}

type step struct {
	command []string
	// listing is where a compiler lists the files that it read, and inputs holds their digests as of then.
	// A step without a listing always runs.
	listing string
	inputs  map[string]digest
}

type digest = [sha256.Size]byte

// Plain runs the commands as they are.
func Plain(dir string, commands [][]string) *Build {
	b := &Build{dir: dir}
	for _, command := range commands {
		b.steps = append(b.steps, &step{command: command})
	}
	return b
}

// Quick takes commands of a compiler like gcc. It compiles each C file by itself into the folder out, with neither
// coverage nor warnings. It does not know every flag, so a caller whose first Run fails goes back to Plain.
func Quick(dir, out string, commands [][]string) *Build {
	b := &Build{dir: dir}
	for _, command := range commands {
		command = append(slices.DeleteFunc(slices.Clone(command), needless.MatchString), "-w")
		if slices.Contains(command, "-c") {
			b.compile(out, command)
			continue
		}
		flags := compilerFlags(command)
		for i, word := range command {
			if filepath.Ext(word) == ".c" && isInput(command, i) {
				command[i] = filepath.Join(out, fmt.Sprint(len(b.steps), ".o"))
				b.compile(out, slices.Concat(flags, []string{"-c", word, "-o", command[i]}))
			}
		}
		b.steps = append(b.steps, &step{command: command})
	}
	return b
}

var (
	needless = lazy.Regexp(`^(--coverage|-f(profile-arcs|profile-instr-generate|test-coverage|` +
		`condition-coverage|coverage-mapping|coverage-mcdc)|-Werror.*)$`)
	inputFile = lazy.Regexp(`^[^-].*\.(c|cc|cpp|cxx|s|S|o|a|so)$`)
)

func isInput(command []string, i int) bool {
	return i > 0 && inputFile.MatchString(command[i]) && !slices.Contains([]string{"-o", "-include"}, command[i-1])
}

// compilerFlags leaves out what a command reads and writes.
func compilerFlags(command []string) (flags []string) {
	for i, word := range command {
		isOutput := word == "-o" || i > 0 && command[i-1] == "-o"
		if !isOutput && !isInput(command, i) {
			flags = append(flags, word)
		}
	}
	return flags
}

func (b *Build) compile(out string, command []string) {
	listing := filepath.Join(out, fmt.Sprint(len(b.steps), ".d"))
	b.steps = append(b.steps, &step{command: append(command, "-MD", "-MF", listing), listing: listing})
}

// Run brings the target up to date. A command that fails gives a *process.Failure.
func (b *Build) Run(ctx context.Context) error {
	now := map[string]digest{}
	digestOf := func(name string) digest {
		if _, known := now[name]; !known {
			data, _ := os.ReadFile(name) // a file that is gone differs too
			now[name] = sha256.Sum256(data)
		}
		return now[name]
	}
	for _, s := range b.steps {
		if s.upToDate(digestOf) {
			continue
		}
		s.inputs = nil
		// With a fixed time, __TIME__ does not make each build another program.
		if err := process.Run(ctx, b.dir, s.command, nil, "SOURCE_DATE_EPOCH=86400"); err != nil {
			return err
		}
		s.inputs = map[string]digest{}
		for _, name := range b.filesIn(s.listing) {
			s.inputs[name] = digestOf(name)
		}
	}
	return nil
}

func (s *step) upToDate(digestOf func(string) digest) bool {
	for name, was := range s.inputs {
		if digestOf(name) != was {
			return false
		}
	}
	return len(s.inputs) > 0
}

var (
	listed   = lazy.Regexp(`(?:\\[ #]|\S)+`)
	unescape = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
)

// filesIn reads a rule for make, and keeps the files that lie in the folder.
func (b *Build) filesIn(listing string) (names []string) {
	rule, _ := os.ReadFile(listing) // with none, the step runs every time
	for _, word := range listed.FindAllString(string(rule), -1) {
		name := unescape.Replace(word)
		if !filepath.IsAbs(name) {
			name = filepath.Join(b.dir, name)
		}
		if word != `\` && !strings.HasSuffix(word, ":") && Inside(b.dir, name) {
			names = append(names, name)
		}
	}
	return names
}

// Inside reports whether an absolute path lies in a folder.
func Inside(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}
