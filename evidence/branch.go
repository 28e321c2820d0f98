package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/source"
)

// ErrNoPackage is in the error for a revision that has no stored package.
var ErrNoPackage = errors.New("no package is stored")

// StoreOptions say where and how a package is committed.
type StoreOptions struct {
	// Name is the package's folder on the branch: see PackageName.
	Name string
	// Replace lets a new package take the place of a signed-off one, which stays
	// in the branch's history.
	Replace bool
	// Signer, if it has an SSH key, signs the commit.
	Signer *Signer
}

// A Receipt says what Store did.
type Receipt struct {
	// Name is the package's folder, and Commit the branch's new tip.
	Name, Commit string
	// Replaced says that the folder held another build, now only in the history.
	Replaced bool
}

// An Entry is a package on the evidence branch, as its manifest describes it.
type Entry struct {
	Name       string
	Provenance Provenance
	// Signatures counts the builder's and the sign-offs.
	Signatures int
	// Err says why the manifest cannot be read. Only Name is then set.
	Err error

	listing *listing
}

// PackageName returns the folder for the package of a commit that the user
// called rev: that tag, else the commit's first tag, else its hash. For a
// project below the top of its repository, the project's folder comes first.
func PackageName(repo *Repo, c Commit, rev string) string {
	name := c.Hash
	if tag := strings.TrimPrefix(strings.TrimPrefix(rev, "refs/"), "tags/"); slices.Contains(c.Tags, tag) {
		name = tag
	} else if len(c.Tags) > 0 {
		name = c.Tags[0]
	}
	return path.Join(repo.Prefix(), name)
}

// Store commits a sealed package to the evidence branch, and leaves HEAD, the
// index and the work tree alone. It refuses to lose a sign-off.
func Store(ctx context.Context, repo *Repo, files Files, o StoreOptions) (Receipt, error) {
	m, err := filesShelf(files).manifest()
	if err != nil {
		return Receipt{}, fmt.Errorf("the package is not sealed (%s: %w)", ManifestFile, err)
	}
	receipt := Receipt{Name: o.Name}
	subject := "Add the package " + o.Name
	if m.Sequence > 1 {
		subject = "Sign " + o.Name + " as " + m.mark.Role
	}
	tip, err := repo.UpdateBranch(ctx, gitrepo.Update{
		Branch: Branch, Folder: o.Name, Files: files, Sign: o.Signer.commitSigner(),
		Message: subject + "\n\nSource-Commit: " + m.Build.Commit, Trailer: treeTrailer,
		Check: func(tip *Commit) (err error) {
			receipt.Replaced, err = branchAdmits(repo, tip, files, o)
			return err
		},
	})
	receipt.Commit = tip.Hash
	return receipt, err
}

// CanStore reports why Store would refuse a newly built package.
func CanStore(repo *Repo, o StoreOptions) error {
	if err := repo.CanUpdate(Branch); err != nil {
		return err
	}
	tip, err := branchTip(repo)
	if err == nil {
		_, err = branchAdmits(repo, tip, nil, o)
	}
	return err
}

func branchAdmits(repo *Repo, tip *Commit, files Files, o StoreOptions) (replaces bool, err error) {
	b, err := readBranch(repo, tip)
	if err != nil {
		return false, err
	}
	if err := b.checkOwn(tip, o.Name); err != nil {
		return false, err
	}
	// Tags such as "v1" and "v1/fix" cannot coexist, but one can follow the other.
	for _, other := range b.packages {
		if strings.HasPrefix(other, o.Name+"/") || strings.HasPrefix(o.Name, other+"/") {
			return false, fmt.Errorf("the branch %s cannot hold a package %s beside the package %s; give the commit another tag", Branch, o.Name, other)
		}
	}
	s := b.shelf(o.Name)
	if len(s.names) == 0 {
		return false, nil
	}
	what := "the package " + o.Name + " on the branch " + Branch
	if old, unread := s.manifest(); unread != nil && !o.Replace {
		return false, fmt.Errorf("%s cannot be read (%s: %w); pass --replace to put a new one in its place", what, ManifestFile, unread)
	} else if !o.Replace {
		if err := mayFollow(what, s, old, files); err != nil {
			return false, err
		}
	}
	stored, _ := s.read(ManifestFile)
	return files[earlierFile(1)] == nil && !slices.Equal(stored, files[ManifestFile]), nil
}

// Open reads the stored package of a source revision, or the one of that name,
// and checks its digests and that it was built from that revision.
func Open(repo *Repo, rev string) (*Package, error) {
	found, err := locate(repo, rev)
	if err != nil {
		return nil, err
	}
	p, err := openShelf(found.name, found.shelf)
	if err != nil {
		return nil, err
	}
	if fault := found.misplaced(p.Provenance); fault != "" {
		return nil, fmt.Errorf("the package %s is not that of %s: %s; build %[2]s again", found.name, rev, fault)
	}
	return p, nil
}

// A location is the place on the branch that a revision led to.
type location struct {
	name  string
	shelf shelf
	// commit is what the revision stands for, or "" where this clone has no such
	// revision, as one of the evidence branch alone.
	rev, commit, folder string
}

// misplaced says why a package cannot be the one asked for, if it cannot.
func (l location) misplaced(p Provenance) string {
	switch {
	case l.commit != "" && p.Commit != l.commit:
		return fmt.Sprintf("it was built from commit %.12s, but %s is commit %.12s", p.Commit, l.rev, l.commit)
	case l.commit != "" && p.Folder != l.folder:
		return fmt.Sprintf("it was built from the folder %q, not from %q", p.Folder, l.folder)
	case l.commit == "" && !slices.ContainsFunc(append([]string{p.Commit}, p.Tags...), func(n string) bool { return path.Join(p.Folder, n) == l.name }):
		return fmt.Sprintf("it was built from commit %.12s, which had no tag %s", p.Commit, l.rev)
	}
	return ""
}

func locate(repo *Repo, rev string) (location, error) {
	b, err := currentBranch(repo)
	if err != nil {
		return location{}, err
	}
	c, unresolved := repo.Resolve(rev)
	at := func(name string) location { return location{name, b.shelf(name), rev, c.Hash, repo.Prefix()} }
	if name := path.Join(repo.Prefix(), rev); slices.Contains(b.packages, name) {
		return at(name), nil
	} else if unresolved != nil {
		// Stored gives names from the top of the branch.
		if slices.Contains(b.packages, rev) {
			return at(rev), nil
		}
		return location{}, unresolved
	}
	// A commit may have been built under several names, some of tags long gone.
	// The usual one wins, unless another has more signatures.
	usual := PackageName(repo, c, rev)
	var best *Entry
	rank := func(e Entry) int {
		if e.Name == usual {
			return 2*e.Signatures + 1
		}
		return 2 * e.Signatures
	}
	candidates := slices.DeleteFunc(slices.Clone(b.packages), func(name string) bool {
		own := strings.TrimPrefix(strings.TrimPrefix(name, repo.Prefix()), "/")
		return own != c.Hash && !slices.Contains(c.Tags, own)
	})
	for _, names := range [][]string{candidates, b.packages} {
		for _, name := range names {
			e, _ := b.entry(name)
			if e.Provenance.Commit == c.Hash && e.Provenance.Folder == repo.Prefix() && (best == nil || cmp.Less(rank(*best), rank(e))) {
				best = &e
			}
		}
		if best != nil {
			return at(best.Name), nil
		}
	}
	// What lies in the usual place is damaged or another commit's.
	if found := at(usual); len(found.shelf.names) > 0 {
		return found, nil
	}
	return location{}, fmt.Errorf("%w for %s; run \"dossier build --rev %[2]s\", or fetch the branch %s", ErrNoPackage, rev, Branch)
}

// branchFiles is the evidence branch at one commit. The zero value has no packages.
type branchFiles struct {
	tree     source.Tree
	packages []string
}

func branchTip(repo *Repo) (*Commit, error) {
	tip, err := repo.Branch(Branch)
	if errors.Is(err, gitrepo.ErrUnknownRevision) {
		return nil, nil
	}
	return &tip, err
}

func currentBranch(repo *Repo) (branchFiles, error) {
	tip, err := branchTip(repo)
	if err != nil {
		return branchFiles{}, err
	}
	return readBranch(repo, tip)
}

func readBranch(repo *Repo, tip *Commit) (b branchFiles, err error) {
	if tip == nil {
		return b, nil
	}
	if b.tree, err = repo.Verbatim(*tip, maxFileSize); err != nil {
		return b, err
	}
	for _, name := range b.tree.Paths() {
		if folder, ok := strings.CutSuffix(name, "/"+ManifestFile); ok {
			b.packages = append(b.packages, folder)
		}
	}
	return b, nil
}

func (b branchFiles) shelf(folder string) shelf {
	s := shelf{read: func(name string) ([]byte, error) { return b.tree.Read(folder + "/" + name) }}
	if b.tree == nil {
		return s
	}
	paths := b.tree.Paths()
	from, _ := slices.BinarySearch(paths, folder+"/")
	for _, full := range paths[from:] {
		name, inside := strings.CutPrefix(full, folder+"/")
		if !inside {
			break
		}
		s.names = append(s.names, name)
	}
	return s
}
