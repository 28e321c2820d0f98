package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/rules"
)

// A revision is a state of a small project: items 0 to 2 are parents, 3 to 5
// their children, and 6 to 8 functions that implement those.
type revision struct {
	parents []*revision
	wording [9]int
	// file and wrapped say where and how an item is written, which is no change.
	file    [9]int
	wrapped [9]bool
}

func (r *revision) files() map[string]string {
	files := map[string]string{"dossier.toml": "[project]\nname='x'\nsoftware_level='A'\n[[documents]]\nlevel='high'\npaths=['*.md']\n[code]\nsources=['*.c']\n"}
	for i, wording := range r.wording {
		gap := map[bool]string{false: " ", true: "\n"}[r.wrapped[i]]
		switch {
		case i < 3:
			files[fmt.Sprint(r.file[i], ".md")] += fmt.Sprintf("# R%d\nIt shall do%s%d.\n", i, gap, wording)
		case i < 6:
			files[fmt.Sprint(r.file[i], ".md")] += fmt.Sprintf("# R%d\n- Parents: R%d\n\nIt shall do%s%d.\n", i, i-3, gap, wording)
		default:
			files[fmt.Sprint(r.file[i], ".c")] += fmt.Sprintf("/* @implements R%d */\nint R%d(void) {%sreturn %d; }\n", i-3, i, gap, wording)
		}
	}
	return files
}

// suspects reads the definition directly: follow a child back while some parent
// commit has it as it is, and compare its parent's wording there with the present.
func (r *revision) suspects() (names []string) {
	for child := 3; child < 9; child++ {
		born := r
		for {
			i := slices.IndexFunc(born.parents, func(p *revision) bool { return p.wording[child] == r.wording[child] })
			if i < 0 {
				break
			}
			born = born.parents[i]
		}
		if born.wording[child-3] != r.wording[child-3] {
			names = append(names, fmt.Sprint("R", child))
		}
	}
	return names
}

func nextRevision(random *rand.Rand, history []*revision) *revision {
	recent := func() *revision { return history[max(0, len(history)-1-random.IntN(3))] }
	first := recent()
	r := *first
	r.parents = []*revision{first}
	if other := recent(); other != first && random.IntN(2) == 0 {
		r.parents = append(r.parents, other)
		for i := range r.wording {
			r.wording[i] = r.parents[random.IntN(2)].wording[i]
		}
	}
	for range 2 {
		r.wording[random.IntN(9)], r.file[random.IntN(9)], r.wrapped[random.IntN(9)] = random.IntN(3), random.IntN(3), random.IntN(2) == 0
	}
	return &r
}

func TestSuspectLinksAgreeWithTheirDefinition(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, w := rand.New(rand.NewPCG(seed, 2)), newWorkspace(t)
			history := []*revision{{}}
			for len(history) < 16 {
				history = append(history, nextRevision(random, history))
			}
			w.run(fastImport(history), "git", "fast-import", "--quiet")
			check := func(r *revision, args ...string) {
				findings, _ := w.audit(args...)
				var got []string
				for _, f := range findings {
					if f.Rule == rules.SuspectLink {
						got = append(got, f.Subject[len(f.Subject)-2:])
					}
				}
				if slices.Sort(got); !slices.Equal(got, r.suspects()) {
					t.Errorf("audit %v finds %v, want %v", args, got, r.suspects())
				}
			}
			// The newest is read with no cache, and each of the others after its parents.
			check(history[15], "--rev", "c15")
			for i, r := range history {
				check(r, "--rev", fmt.Sprint("c", i))
			}
			for _, from := range []int{3, 15} {
				w.run("", "git", "checkout", "-qf", fmt.Sprint("c", from))
				w.run("", "git", "clean", "-qf")
				w.run("", "git", "rm", "-qr", ".")
				edited := nextRevision(random, history[from:from+1])
				for name, text := range edited.files() {
					if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o666); err != nil {
						t.Fatal(err)
					}
				}
				check(edited)
			}
		})
	}
}

func fastImport(history []*revision) string {
	var stream strings.Builder
	for i, r := range history {
		fmt.Fprintf(&stream, "commit refs/heads/c%d\nmark :%d\ncommitter Test <test@example.com> %d +0000\ndata 0\n", i, i+1, 1000-i)
		for n, parent := range r.parents {
			fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[n], slices.Index(history, parent)+1)
		}
		stream.WriteString("deleteall\n")
		for name, text := range r.files() {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(text), text)
		}
	}
	return stream.String()
}
