package gitrepo

import (
	"fmt"
	"strings"
	"testing"
)

func TestLargeFilesInChainsOfDeltasAgreeWithGit(t *testing.T) {
	for _, byOffset := range []bool{true, false} {
		dir := t.TempDir()
		shell(t, dir, fmt.Sprintf(`git init -qb main; seq 300000 >large
			for n in 1 2 3 4 5; do sed "${n}0000,${n}2000s/$/ changed $n/" large >new; mv new large; git add large; git commit -qm $n; done
			git -c repack.useDeltaBaseOffset=%t repack -adfq`, byOffset))
		if packed := shell(t, dir, "git verify-pack -s .git/objects/pack/*.idx"); !strings.Contains(packed, "chain length = 2") {
			t.Fatalf("git made no chain:\n%s", packed)
		}
		r := open(t, dir)
		for _, back := range []int{4, 0, 1, 2, 3, 4, 2} {
			rev := fmt.Sprint("HEAD~", back)
			data := must(must(r.Tree(must(r.Resolve(rev)))).Read("large"))
			if string(data) != shell(t, dir, "git show "+rev+":large")+"\n" {
				t.Errorf("%s differs from git's", rev)
			}
			clear(data) // the bytes are the caller's own
		}
	}
}
