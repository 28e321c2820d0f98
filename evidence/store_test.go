package evidence

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/dossier/dossier/internal/gitrepo"
)

// A place is somewhere that keeps one package.
type place struct {
	write   func(files Files, replace bool) error
	canTake func(replace bool) error
	open    func() (*Package, error)
}

func taggedRepo(t *testing.T, tag string) (*gitrepo.Repo, Provenance) {
	dir := t.TempDir()
	repo, err := gitrepo.Init(dir)
	noError(t, err)
	t.Cleanup(repo.Close)
	noError(t, os.WriteFile(filepath.Join(dir, "a"), nil, 0o666))
	commit, err := repo.CommitAll(gitrepo.Release{Message: "First", Tag: tag})
	noError(t, err)
	return repo, Provenance{Project: "Sample", Commit: commit.Hash, Tags: []string{tag}}
}

func inEachPlace(t *testing.T, test func(t *testing.T, at place, build func(text string) Files)) {
	repo, p := taggedRepo(t, "v1")
	dir, author := filepath.Join(t.TempDir(), "out"), issue(t, "Author", nil).as("author")
	for name, at := range map[string]place{
		"branch": {
			func(files Files, replace bool) error {
				_, err := Store(t.Context(), repo, files, StoreOptions{Name: "v1", Replace: replace})
				return err
			},
			func(replace bool) error { return CanStore(repo, StoreOptions{Name: "v1", Replace: replace}) },
			func() (*Package, error) { return Open(repo, "HEAD") },
		},
		"folder": {
			func(files Files, replace bool) error {
				if replace {
					return ReplaceFolder(dir, files)
				}
				return WriteFolder(dir, files)
			},
			func(replace bool) error { return CanWriteFolder(dir, replace) },
			func() (*Package, error) { return OpenFolder(dir) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			test(t, at, func(text string) Files {
				files, err := Seal(t.Context(), Files{"data/" + text: []byte(text)}, p, author)
				noError(t, err)
				return files
			})
		})
	}
}

func (at place) holds(t *testing.T, files Files) {
	t.Helper()
	p, err := at.open()
	noError(t, err)
	if !reflect.DeepEqual(p.Files, files) {
		t.Fatal("another package is there")
	}
}

func TestSignOffLeavesTheFolderOfAnotherRelease(t *testing.T) {
	dir, author := filepath.Join(t.TempDir(), "out"), issue(t, "Author", nil).as("author")
	build := func(digit string) Files {
		files, err := Seal(t.Context(), Files{"data/a": nil}, Provenance{Project: "Sample", Commit: strings.Repeat(digit, 40)}, author)
		noError(t, err)
		return files
	}
	noError(t, WriteFolder(dir, build("2")))
	reviewed, err := SignOff(t.Context(), build("1"), issue(t, "Reviewer", nil).as("reviewer"), nil)
	noError(t, err)
	refused(t, CanWriteSignOff(dir, reviewed), "is of commit 222222222222")
}

func TestSignOffIsNeverLostSilently(t *testing.T) {
	inEachPlace(t, func(t *testing.T, at place, build func(string) Files) {
		signOff := func(files Files) Files {
			files, err := SignOff(t.Context(), files, issue(t, "Reviewer", nil).as("reviewer"), nil)
			noError(t, err)
			return files
		}
		first, second := build("one"), build("two")
		noError(t, at.canTake(false))
		noError(t, at.write(first, false))
		noError(t, at.write(second, false))
		refused(t, at.write(signOff(first), false), "came between")
		at.holds(t, second)

		reviewed := signOff(second)
		noError(t, at.write(reviewed, false))
		for _, err := range []error{at.canTake(false), at.write(first, false), at.write(second, false)} {
			if !errors.Is(err, ErrSignedOff) {
				t.Errorf("got %v, want a refusal", err)
			}
		}
		at.holds(t, reviewed)
		noError(t, at.canTake(true))
		noError(t, at.write(first, true))
		at.holds(t, first)
	})
}

func TestOneOfSeveralSignOffsAtOnceWins(t *testing.T) {
	inEachPlace(t, func(t *testing.T, at place, build func(string) Files) {
		built := build("one")
		noError(t, at.write(built, false))
		won := make(chan Files, 8)
		var all sync.WaitGroup
		for range cap(won) {
			files, err := SignOff(t.Context(), built, issue(t, "Reviewer", nil).as("reviewer"), nil)
			noError(t, err)
			all.Go(func() {
				if at.write(files, false) == nil {
					won <- files
				}
			})
		}
		if all.Wait(); len(won) != 1 {
			t.Fatalf("%d sign-offs were acknowledged", len(won))
		}
		at.holds(t, <-won)
	})
}

func TestFindingAStoredPackage(t *testing.T) {
	repo, p := taggedRepo(t, "release/1")
	store := func(name string, p Provenance, signers ...*Signer) (Receipt, error) {
		files, err := Seal(t.Context(), Files{"a": []byte(name)}, p, signers[0])
		for _, s := range signers[1:] {
			files, err = SignOff(t.Context(), files, s, nil)
		}
		noError(t, err)
		return Store(t.Context(), repo, files, StoreOptions{Name: name})
	}
	finds := func(rev, name string) {
		t.Helper()
		found, err := Open(repo, rev)
		if noError(t, err); found.Name != name {
			t.Errorf("%s leads to %s, want %s", rev, found.Name, name)
		}
	}
	if _, err := Open(repo, "HEAD"); !errors.Is(err, ErrNoPackage) {
		t.Errorf("without a branch: %v", err)
	}
	author := issue(t, "Author", nil)

	// A package of another commit lies under the tag.
	receipt, err := store("release/1", draftProvenance, author.as("author"))
	noError(t, err)
	for _, rev := range []string{"release/1", "HEAD"} {
		_, err = Open(repo, rev)
		refused(t, err, "was built from commit 111111111111")
		v, err := Verify(repo, rev, &Policy{Trust: author.chain})
		noError(t, err)
		wantFaults(t, v, WrongCommit)
	}
	again, err := store("release/1", p, author.as("author"))
	if noError(t, err); receipt.Replaced || !again.Replaced {
		t.Errorf("the receipts are %v and %v", receipt, again)
	}
	finds(p.Commit[:8], "release/1")

	_, err = store(p.Commit, p, author.as("author"), author.as("reviewer"))
	noError(t, err)
	finds("HEAD", p.Commit)
	finds("release/1", "release/1")

	// Without the tag in this clone, the manifest must bear the name out.
	_, err = store("v9", p, nil)
	noError(t, err)
	_, err = Open(repo, "v9")
	refused(t, err, "had no tag v9")

	for _, name := range []string{"release", "release/1/data"} {
		_, err = store(name, p, nil)
		refused(t, err, "beside the package release/1")
	}
	entries, err := Stored(repo)
	noError(t, err)
	signatures := map[string]int{}
	for _, e := range entries {
		signatures[e.Name] = e.Signatures
	}
	if want := map[string]int{p.Commit: 2, "release/1": 1, "v9": 0}; !reflect.DeepEqual(signatures, want) {
		t.Errorf("stored: %v, want %v", signatures, want)
	}
}

func TestFolderKeepsWhatIsNotAPackage(t *testing.T) {
	files := signedBy(t, Files{"data/a": nil}, nil)[0]
	for words, prepare := range map[string]func(dir string){
		"neither empty nor a package": func(dir string) { noError(t, os.MkdirAll(filepath.Join(dir, "data"), 0o777)) },
		"holds data/notes":            func(dir string) { noError(t, WriteFolder(dir, files)) },
	} {
		dir := filepath.Join(t.TempDir(), "out")
		prepare(dir)
		notes := filepath.Join(dir, "data", "notes")
		noError(t, os.WriteFile(notes, nil, 0o666))
		refused(t, CanWriteFolder(dir, true), words)
		refused(t, ReplaceFolder(dir, files), words)
		refused(t, WriteFolder(notes, files), "cannot serve as a folder")
		_, err := os.Stat(notes)
		noError(t, err)
	}
}
