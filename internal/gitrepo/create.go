package gitrepo

import (
	"time"

	git "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
)

// Init makes a new repository in dir, on the branch main. It refuses a folder
// that is the top of one already.
func Init(dir string) (*Repo, error) {
	options := &git.PlainInitOptions{InitOptions: git.InitOptions{DefaultBranch: plumbing.Main}}
	if _, err := git.PlainInitWithOptions(dir, options); err != nil {
		return nil, refusal("choose a new folder", "cannot make a git repository in %s: %v", dir, err)
	}
	return Open(dir)
}

// A Release is a commit of a whole work tree. Author and Time have the
// defaults of an Update, and an empty Tag makes none.
type Release struct {
	Message string
	Tag     string
	Author  Identity
	Time    time.Time
}

// CommitAll does what `git add -A`, `git commit` and `git tag -a` do. It moves
// HEAD and the index without taking git's locks, so it is only for a
// repository that Init has just made.
func (r *Repo) CommitAll(release Release) (Commit, error) {
	repo, err := git.PlainOpen(r.workTree)
	if err != nil {
		return Commit{}, err
	}
	files, err := repo.Worktree()
	if err != nil {
		return Commit{}, err
	}
	if err := files.AddWithOptions(&git.AddOptions{All: true}); err != nil {
		return Commit{}, err
	}
	who := r.signature(release.Author, release.Time)
	id, err := files.Commit(release.Message+"\n", &git.CommitOptions{All: true, Author: &who, AllowEmptyCommits: true})
	if err == nil && release.Tag != "" {
		_, err = repo.CreateTag(release.Tag, id, &git.CreateTagOptions{Tagger: &who, Message: release.Message})
	}
	if err != nil {
		return Commit{}, err
	}
	return r.Resolve(id.String())
}

// IsAt reports whether a repository is as CommitAll left it: at that commit, and with no uncommitted change.
func IsAt(dir, hash string) bool {
	repo, err := Open(dir)
	if err != nil {
		return false
	}
	defer repo.Close()
	commit, err := repo.Resolve("HEAD")
	if err != nil || commit.Hash != hash {
		return false
	}
	uncommitted, err := repo.Uncommitted()
	return err == nil && len(uncommitted) == 0
}
