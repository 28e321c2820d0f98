package gitrepo

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

var rounds = flag.Int("rounds", 10, "how many kills and races to try; the long form is 200")

func update(folder string) Update {
	return Update{Branch: "evidence", Folder: folder, Message: "Add " + folder, Files: map[string][]byte{"data/x": []byte(folder), "data.txt": nil}}
}

func TestUpdateBranch(t *testing.T) {
	top := origin(t)
	dir := filepath.Join(top, "origin")
	const state = "cat .git/HEAD; cksum .git/index; ls -R"
	before, r := shell(t, dir, state), open(t, dir)
	must(r.UpdateBranch(t.Context(), update("rel/1")))
	shell(t, dir, "git pack-refs --all")
	second := must(r.UpdateBranch(t.Context(), update("rel/2")))
	equal(t, must(r.UpdateBranch(t.Context(), update("rel/2"))).Hash, second.Hash)
	u := update("rel/1")
	u.Files, u.Author = map[string][]byte{"only": nil}, Identity{"A <b>\n", "<c>"}
	tip := must(r.UpdateBranch(t.Context(), u))
	equal(t, shell(t, dir, "git fsck --strict; git ls-tree -r --name-only evidence; git rev-parse evidence@{1}"), "rel/1/only\nrel/2/data.txt\nrel/2/data/x\n"+second.Hash)
	equal(t, shell(t, dir, state), before)

	shell(t, top, "git clone -q origin clone")
	equal(t, must(open(t, filepath.Join(top, "clone")).UpdateBranch(t.Context(), update("v3"))).Parents[0], tip.Hash)

	for folder, want := range map[string]string{".git": "cannot store", "a/../b": "cannot store", "rel/1/only": "where a folder is needed"} {
		_, err := r.UpdateBranch(t.Context(), update(folder))
		refuses(t, err, want)
	}
	shell(t, dir, "git worktree add -q ../linked evidence")
	for branch, want := range map[string]string{"main": "checked out", "evidence": "linked", "main/x": "beside", "a..b": "cannot be the name"} {
		refuses(t, r.CanUpdate(branch), want)
	}
}

func TestCheckSeesTheWinnerOfARace(t *testing.T) {
	dir := filepath.Join(origin(t), "origin")
	u, veto := update("v1"), errors.New("signed off")
	u.Check = func(tip *Commit) error {
		if tip != nil {
			return veto
		}
		shell(t, dir, "git branch evidence v1")
		return nil
	}
	_, err := open(t, dir).UpdateBranch(t.Context(), u)
	refuses(t, err, "signed off")
	equal(t, shell(t, dir, "git log --format=%s evidence; ls .git/refs/heads"), "First\nevidence\nmain")
}

func TestLocks(t *testing.T) {
	dir := filepath.Join(origin(t), "origin")
	shell(t, dir, "touch .git/refs/heads/evidence.lock")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := open(t, dir).UpdateBranch(ctx, update("v1"))
	refuses(t, err, "deadline")
	shell(t, dir, "test -e .git/refs/heads/evidence.lock; touch -t 200001010000 .git/refs/heads/evidence.lock")
	_, err = open(t, dir).UpdateBranch(t.Context(), update("v1"))
	refuses(t, err, "evidence.lock; if no git or dossier is at work")
}

func TestGitAcceptsTheSignature(t *testing.T) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("ssh-keygen is not installed")
	}
	dir := origin(t)
	shell(t, dir, `ssh-keygen -q -t ed25519 -N '' -f key; echo "test@example.com $(cat key.pub)" >allowed`)
	u := update("v1")
	u.Sign = func(payload []byte) ([]byte, error) {
		err := os.WriteFile(filepath.Join(dir, "payload"), payload, 0o666)
		return []byte(shell(t, dir, "ssh-keygen -Y sign -n git -f key <payload")), err
	}
	must(open(t, filepath.Join(dir, "origin")).UpdateBranch(t.Context(), u))
	shell(t, dir, "cd origin; git fsck --strict; git -c gpg.ssh.allowedSignersFile=../allowed verify-commit evidence")
}

func assertKept(t *testing.T, dir string, acknowledged []string) {
	t.Helper()
	history := shell(t, dir, "git fsck --strict --no-dangling >&2; git rev-list evidence")
	for _, hash := range acknowledged {
		if !strings.Contains(history, hash) {
			t.Errorf("commit %s was acknowledged and is lost", hash)
		}
	}
}

func TestRacingGit(t *testing.T) {
	dir := filepath.Join(origin(t), "origin")
	must(open(t, dir).UpdateBranch(t.Context(), update("first")))
	var racers sync.WaitGroup
	won := make([][]string, 3)
	for racer := range 2 {
		racers.Go(func() {
			for n := range *rounds {
				won[racer] = append(won[racer], must(open(t, dir).UpdateBranch(t.Context(), update(fmt.Sprint(racer, "-", n)))).Hash)
				time.Sleep(rand.N(30 * time.Millisecond))
			}
		})
	}
	won[2] = strings.Fields(shell(t, dir, fmt.Sprintf(`n=0; while [ $n -lt %d ]; do
		old=$(git rev-parse evidence); new=$(git commit-tree -p $old -m $n $old^{tree})
		if git update-ref refs/heads/evidence $new $old; then echo $new; n=$((n+1)); fi
		[ $((n %% 5)) != 0 ] || git pack-refs --all || true; done`, *rounds)))
	racers.Wait()
	for _, hashes := range won {
		assertKept(t, dir, hashes)
	}
	equal(t, shell(t, dir, "git rev-list --count evidence"), fmt.Sprint(3**rounds+1))
}

func TestKills(t *testing.T) {
	const variable = "GITREPO_TEST_VICTIM"
	if dir := os.Getenv(variable); dir != "" {
		for n := range 1000 {
			fmt.Println(must(open(t, dir).UpdateBranch(t.Context(), update(fmt.Sprint(os.Getpid(), "/", n)))).Hash)
		}
		return
	}
	dir := filepath.Join(origin(t), "origin")
	random, locks := rand.New(rand.NewPCG(3, 4)), 0
	for range *rounds {
		victim := exec.Command(os.Args[0], "-test.run=^TestKills$")
		victim.Env = append(os.Environ(), variable+"="+dir)
		out := bufio.NewReader(must(victim.StdoutPipe()))
		must(0, victim.Start())
		first := must(out.ReadString('\n'))
		// One update is timed, so that the kill can fall anywhere in the next.
		start := time.Now()
		first += must(out.ReadString('\n'))
		time.Sleep(time.Duration(random.Float64() * 1.5 * float64(time.Since(start))))
		must(0, victim.Process.Kill())
		rest := must(io.ReadAll(out))
		_ = victim.Wait()
		assertKept(t, dir, strings.Fields(first+string(rest)))
		if os.Remove(filepath.Join(dir, ".git/refs/heads/evidence.lock")) == nil {
			locks++
		}
	}
	t.Logf("%d of %d kills left a lock", locks, *rounds)
}
