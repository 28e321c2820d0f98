package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/gitrepo"
)

var storeRounds = flag.Int("store-rounds", 8, "how many builds to kill, and how many to race")

// A storeRig is a repository with a small project, and a folder for --out.
type storeRig struct {
	*testing.T
	dir, out string
}

func newStoreRig(t *testing.T) storeRig {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	r := storeRig{t, t.TempDir(), filepath.Join(t.TempDir(), "out")}
	for name, text := range map[string]string{
		"dossier.toml": "[project]\nname = \"Pump\"\nsoftware_level = \"D\"\n[[documents]]\nlevel = \"system\"\npaths = [\"system.md\"]\n",
		"system.md":    "## SYS-1: Stop\n- Verification: review\n\nThe pump shall stop on demand.\n",
	} {
		if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	r.git("init", "-q")
	r.git("add", ".")
	r.git("commit", "-qm", "Start")
	return r
}

func (r storeRig) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = r.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test",
		"GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com"}
	return cmd
}

func (r storeRig) git(args ...string) string {
	out, err := r.command("git", args...).CombinedOutput()
	if err != nil {
		r.Errorf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// build returns a build that its time tells from all others.
func (r storeRig) build(number int) *exec.Cmd {
	cmd := r.command("dossier", "build", "--out", r.out)
	cmd.Env = append(cmd.Env, fmt.Sprint("SOURCE_DATE_EPOCH=", 1_000_000_000+number))
	return cmd
}

func (r storeRig) finish(number int) {
	cmd := r.build(number)
	if out, err := cmd.CombinedOutput(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		r.Errorf("build %d: %v\n%s", number, err, out)
	}
}

// whole returns the numbers of the builds on the branch and in --out, and fails
// unless both are complete.
func (r storeRig) whole() (stored, written int) {
	repo, err := gitrepo.Open(r.dir)
	if err != nil {
		r.Fatal(err)
	}
	defer repo.Close()
	number := func(p *evidence.Package, err error) int {
		if err != nil {
			r.Fatal(err)
		}
		return int(p.Provenance.Time.Unix() - 1_000_000_000)
	}
	return number(evidence.Open(repo, "HEAD")), number(evidence.OpenFolder(r.out))
}

func (r storeRig) sound() {
	if out := r.git("fsck", "--strict", "--no-dangling", "--no-progress"); out != "" {
		r.Errorf("git fsck:\n%s", out)
	}
	if beside, _ := os.ReadDir(filepath.Dir(r.out)); len(beside) != 1 {
		r.Errorf("left beside --out: %v", beside)
	}
}

func TestKilledBuildsLoseNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a killed build cannot be told from a failed one here")
	}
	r := newStoreRig(t)
	start := time.Now()
	r.finish(0)
	took, random := time.Since(start), rand.New(rand.NewPCG(1, 2))
	outcomes := map[string]int{}
	n := 1
	for kills := 0; kills < *storeRounds; n++ {
		wasStored, wasWritten := r.whole()
		tip := r.git("rev-parse", evidence.Branch)
		// Writing is a short part of a build, so two kills in three wait for it.
		watched, delay := "", took
		if n%3 > 0 {
			watched, delay = []string{filepath.Join(r.dir, ".git", "objects"), filepath.Dir(r.out)}[n%3-1], 30*time.Millisecond
		}
		cmd := r.build(n)
		state := folderState(watched)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for begun := time.Now(); watched != "" && folderState(watched) == state && time.Since(begun) < 10*took; {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Duration(random.Int64N(int64(delay))))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()

		stored, written := r.whole()
		status := cmd.ProcessState.ExitCode()
		if stored != n && stored != wasStored || written != n && written != wasWritten || status >= 0 && (stored != n || written != n) {
			t.Fatalf("build %d ended with status %d, and left %d on the branch and %d in --out", n, status, stored, written)
		}
		r.git("merge-base", "--is-ancestor", tip, evidence.Branch)
		if status < 0 {
			kills++
		}
		outcomes[fmt.Sprintf("killed %t, branch new %t, --out new %t", status < 0, stored == n, written == n)]++
		if os.Remove(filepath.Join(r.dir, ".git", "refs", "heads", evidence.Branch+".lock")) == nil {
			outcomes["lock left"]++
		}
	}
	r.finish(n)
	r.sound()
	t.Log(outcomes)
}

// folderState changes when a file or a staged folder appears in dir or one below.
func folderState(dir string) string {
	if dir == "" {
		return ""
	}
	names, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	return strings.Join(names, "\n")
}

func TestBuildsRaceGit(t *testing.T) {
	r := newStoreRig(t)
	r.finish(0)
	done := make(chan struct{})
	var acknowledged []string
	var rival, builders sync.WaitGroup
	rival.Go(func() {
		for {
			tip := r.git("rev-parse", evidence.Branch)
			next := r.git("commit-tree", "-p", tip, "-m", "Rival", tip+"^{tree}")
			if r.command("git", "update-ref", "refs/heads/"+evidence.Branch, next, tip).Run() == nil {
				acknowledged = append(acknowledged, next)
			}
			select {
			case <-done:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	const atOnce = 4
	for first := 1; first <= atOnce; first++ {
		builders.Go(func() {
			for n := first; n <= *storeRounds; n += atOnce {
				r.finish(n)
			}
		})
	}
	builders.Wait()
	close(done)
	rival.Wait()

	history := r.git("log", "--format=%H %s", evidence.Branch)
	for _, commit := range acknowledged {
		if !strings.Contains(history, commit) {
			t.Errorf("git's commit %s is lost", commit)
		}
	}
	if builds := strings.Count(history, "Add the package"); builds != *storeRounds+1 || len(acknowledged) == 0 {
		t.Errorf("the branch holds %d builds of %d, beside %d commits of git's", builds, *storeRounds+1, len(acknowledged))
	}
	r.whole()
	r.sound()
	t.Logf("%d builds raced %d commits of git's", *storeRounds, len(acknowledged))
}
