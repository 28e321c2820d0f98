package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/internal/together"
)

// treeTrailer opens the line of a commit's message that states the git hash of the package's folder.
const treeTrailer = "Package-Tree"

// A listing is what Stored has learnt of a package.
type listing struct {
	repo    *Repo
	shelf   shelf
	digests map[string]string
	// untouched names the packages whose folders are as Store wrote them.
	untouched func() map[string]bool
}

// Stored lists the project's packages at the tip of the evidence branch, the
// oldest build first. It reads only their manifests.
func Stored(repo *Repo) ([]Entry, error) {
	tip, err := branchTip(repo)
	if err != nil {
		return nil, err
	}
	b, err := readBranch(repo, tip)
	if err != nil {
		return nil, err
	}
	untouched := sync.OnceValue(func() map[string]bool { return gitrepo.Untouched(repo, *tip, treeTrailer, b.packages) })
	entries := make([]Entry, len(b.packages))
	together.Each(len(b.packages), func(i int) {
		name := b.packages[i]
		e, digests := b.entry(name)
		e.listing = &listing{repo: repo, shelf: b.shelf(name), digests: digests, untouched: untouched}
		entries[i] = e
	})
	ofAnotherProject := func(e Entry) bool { return e.Provenance.Folder != repo.Prefix() && e.Err == nil }
	entries = slices.DeleteFunc(entries, ofAnotherProject)
	if len(entries) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Provenance.Time.Compare(b.Provenance.Time) })
	return entries, nil
}

// entry also returns the digests that the manifest states.
func (b branchFiles) entry(name string) (Entry, map[string]string) {
	m, err := b.shelf(name).manifest()
	if err != nil {
		return Entry{Name: name, Err: fmt.Errorf("%s/%s: %w", name, ManifestFile, err)}, nil
	}
	e := Entry{Name: name, Provenance: m.Build}
	if m.mark != nil {
		e.Signatures = m.Sequence
	}
	return e, m.digests
}

// Open is the function Open for an entry from Stored, where only the files named are wanted. While the package's
// folder is as Store wrote it, it reads just those, and checks them against the manifest. Else it checks them all.
func (e Entry) Open(names ...string) (*Package, error) {
	if e.Err != nil || e.listing == nil {
		return nil, cmp.Or(e.Err, ErrNoPackage)
	}
	files, ok := e.readAlone(names)
	if !ok {
		return Open(e.listing.repo, e.Name)
	}
	return &Package{Name: e.Name, Provenance: e.Provenance, Files: files}, nil
}

// readAlone reports false if there is any doubt of the package.
func (e Entry) readAlone(names []string) (Files, bool) {
	l := e.listing
	// A name that is no revision leaves the commit empty, as in locate.
	c, _ := gitrepo.ResolveUntagged(l.repo, e.Name)
	at := location{name: e.Name, rev: e.Name, commit: c.Hash, folder: l.repo.Prefix()}
	if !l.untouched()[e.Name] || at.misplaced(e.Provenance) != "" {
		return nil, false
	}
	files := Files{}
	for _, name := range names {
		digest, listed := l.digests[name]
		if !listed {
			continue
		}
		data, err := l.shelf.read(name)
		if err != nil || sha256Hex(data) != digest {
			return nil, false
		}
		files[name] = data
	}
	return files, true
}
