package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// maxAttempts bounds the races that one update may lose.
const maxAttempts = 1000

// An Update replaces one folder of a branch.
type Update struct {
	// Branch is a short name, such as "evidence". It is made if need be: on top
	// of a remote's copy where one has been fetched, and else with no parent.
	Branch string
	// Folder is slash-separated, from the repository's top. Files, by their paths
	// within it, take the place of all that it held.
	Folder string
	Files  map[string][]byte

	Message string
	// Trailer, if set, is the key of a last line of the message, which states the hash of the folder. See Untouched.
	Trailer string
	// Author defaults to the user that git would name, and else to "dossier".
	Author Identity
	// Time defaults to now.
	Time time.Time

	// Check, if set, sees the tip that the commit will follow, or nil for a new
	// branch, and may refuse with an error. It runs again after each lost race.
	Check func(tip *Commit) error
	// Sign, if set, returns the armoured signature of a commit's bytes: for SSH,
	// one in the namespace "git".
	Sign func(payload []byte) ([]byte, error)
}

// An Identity is the author of a commit.
type Identity struct{ Name, Email string }

// UpdateBranch adds a commit to a branch that no work tree has checked out,
// and returns the new tip; if the folder holds those very files already, it
// adds none. Once it returns the commit is on disk, and at every moment before
// that the branch is whole. It takes the lock that git takes, so that neither
// loses a commit of the other's.
func (r *Repo) UpdateBranch(ctx context.Context, u Update) (Commit, error) {
	if err := r.CanUpdate(u.Branch); err != nil {
		return Commit{}, err
	}
	for name := range u.Files {
		if full := u.Folder + "/" + name; slices.ContainsFunc(strings.Split(full, "/"), unfitName) {
			return Commit{}, refusal("choose another name", "git cannot store a file as %q", full)
		}
	}
	if len(u.Files) == 0 {
		return Commit{}, errors.New("git cannot store an empty folder")
	}
	var folder plumbing.Hash
	for range maxAttempts {
		local, tip, err := r.tipToFollow(u)
		if err == nil && folder.IsZero() {
			folder, err = r.writeFolder(ctx, u.Files)
		}
		if err != nil {
			return Commit{}, err
		}
		next, err := r.writeCommit(u, tip, folder)
		if err != nil {
			return Commit{}, err
		}
		if won, err := r.swap(ctx, headsPrefix+u.Branch, local, next); err != nil {
			return Commit{}, err
		} else if won {
			return describe(next, nil), nil
		}
	}
	return Commit{}, refusal("try again when it is quieter", "other programs keep moving the branch %s", u.Branch)
}

// CanUpdate reports why UpdateBranch would refuse a branch, so that a caller
// can ask before long work.
func (r *Repo) CanUpdate(branch string) error {
	name := headsPrefix + branch
	if !validRef(name) || branch == "HEAD" {
		return refusal("choose another name", "%q cannot be the name of a branch", branch)
	}
	if strings.HasPrefix(firstLine(r.refPath(name)), symbolic) {
		return refusal("delete it with `git symbolic-ref --delete "+name+"`", "the branch %s is only another name for a branch", branch)
	}
	branches, err := r.refsUnder(headsPrefix)
	if err != nil {
		return err
	}
	for _, other := range slices.Sorted(maps.Keys(branches)) {
		if strings.HasPrefix(other, branch+"/") || strings.HasPrefix(branch, other+"/") {
			return refusal("rename that branch", "git cannot keep a branch %s beside the branch %s", branch, other)
		}
	}
	workTrees := map[string]string{}
	if !r.enabled("core", "bare") {
		workTrees[r.commonDir] = filepath.Dir(r.commonDir)
	}
	linked, _ := os.ReadDir(filepath.Join(r.commonDir, "worktrees"))
	for _, entry := range linked {
		gitDir := filepath.Join(r.commonDir, "worktrees", entry.Name())
		workTrees[gitDir] = filepath.Dir(firstLine(filepath.Join(gitDir, "gitdir")))
	}
	for _, gitDir := range slices.Sorted(maps.Keys(workTrees)) {
		// A rebase detaches HEAD, and will move the branch when it ends.
		for _, file := range []string{"HEAD", "rebase-merge/head-name", "rebase-apply/head-name"} {
			if strings.TrimPrefix(firstLine(filepath.Join(gitDir, file)), symbolic) == name {
				return refusal("switch to another branch there, or run `git switch --detach`", "the branch %s is checked out in %s", branch, workTrees[gitDir])
			}
		}
	}
	return nil
}

func unfitName(name string) bool {
	return name == "" || name == "." || name == ".." || isDotGit(name) || strings.ContainsAny(name, "\x00\\")
}

// tipToFollow returns the value of the local branch, and the commit to build on.
func (r *Repo) tipToFollow(u Update) (local plumbing.Hash, tip *object.Commit, err error) {
	local, err = r.ref(headsPrefix + u.Branch)
	id := local
	if err == nil && id.IsZero() {
		id, err = r.fetchedBranch(u.Branch)
	}
	var shown *Commit
	if err == nil && !id.IsZero() {
		if tip, err = r.commit(id); err == nil {
			shown = new(describe(tip, nil))
		} else if errors.Is(err, errMissing) {
			err = r.missing("the tip of the branch " + u.Branch)
		}
	}
	if err == nil && u.Check != nil {
		err = u.Check(shown)
	}
	return local, tip, err
}

func (r *repository) writeTree(entries []entry) (plumbing.Hash, error) {
	slices.SortFunc(entries, compareEntries)
	var data []byte
	for _, e := range entries {
		data = fmt.Appendf(data, "%o %s\x00%s", uint32(e.mode), e.name, e.id[:])
	}
	id, err := r.objects.write(plumbing.TreeObject, data)
	return id, notStored(err)
}

// graft writes a copy of the folder n that has another folder at path.
func (r *repository) graft(n node, path string, folder plumbing.Hash) (plumbing.Hash, error) {
	if path == "" {
		return folder, nil
	}
	entries, err := n.entries()
	if err != nil {
		return plumbing.ZeroHash, err
	}
	name, rest, _ := strings.Cut(path, "/")
	var child node
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.name == name }); i >= 0 {
		if entries[i].mode != filemode.Dir {
			return plumbing.ZeroHash, refusal("remove or rename it there", "the branch holds a file %s where a folder is needed", join(n.path, name))
		}
		child = n.child(entries[i])
		entries = slices.Delete(entries, i, i+1)
	}
	id, err := r.graft(child, rest, folder)
	if err != nil {
		return id, err
	}
	return r.writeTree(append(entries, entry{name, filemode.Dir, id}))
}

func (r *repository) writeCommit(u Update, tip *object.Commit, folder plumbing.Hash) (*object.Commit, error) {
	who := r.signature(u.Author, u.Time)
	c := &object.Commit{Author: who, Committer: who, Message: strings.TrimSpace(strings.ReplaceAll(u.Message, "\x00", "")) + "\n"}
	if u.Trailer != "" {
		c.Message += trailerLine(u.Trailer, folder)
	}
	var top node
	if tip != nil {
		top, c.ParentHashes = node{mode: filemode.Dir, id: tip.TreeHash, repo: r}, []plumbing.Hash{tip.Hash}
	}
	var err error
	if c.TreeHash, err = r.graft(top, u.Folder, folder); err != nil || c.TreeHash == top.id {
		return tip, err
	}
	data, err := encode(c)
	if err == nil && u.Sign != nil {
		var signature []byte
		if signature, err = u.Sign(data); err == nil {
			c.PGPSignature = string(signature)
			data, err = encode(c)
		}
	}
	if err != nil {
		return nil, err
	}
	c.Hash, err = r.objects.write(plumbing.CommitObject, data)
	syncDir(r.objects.dirs[0])
	return c, notStored(err)
}

func encode(c *object.Commit) ([]byte, error) {
	encoded := &plumbing.MemoryObject{}
	if err := c.Encode(encoded); err != nil {
		return nil, err
	}
	return contentOf(encoded)
}

func (r *repository) signature(who Identity, when time.Time) object.Signature {
	if who == (Identity{}) {
		who.Name = cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), r.setting("user", "name"))
		who.Email = cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), r.setting("user", "email"))
	}
	if when.IsZero() {
		when = time.Now()
	}
	clean := func(s string) string {
		return strings.TrimSpace(strings.NewReplacer("<", "", ">", "", "\n", " ", "\x00", "").Replace(s))
	}
	return object.Signature{Name: cmp.Or(clean(who.Name), "dossier"), Email: clean(who.Email), When: when.UTC()}
}

func notStored(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to the repository: %w; the branch is unchanged: check the free space and the permissions", err)
}
