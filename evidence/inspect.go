package evidence

// @relation(TOR-SIGN-2, scope=file)

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/dossier/dossier/evidence/internal/keys"
	"github.com/dossier/dossier/internal/gitrepo"
)

// A shelf is where a package lies: in a folder, in a commit or in memory.
type shelf struct {
	// names lists all that is there and is not a folder, sorted.
	names []string
	// read gives gitrepo.ErrNotPlain for a link or a device.
	read func(name string) ([]byte, error)
}

func filesShelf(files Files) shelf {
	return shelf{slices.Sorted(maps.Keys(files)), func(name string) ([]byte, error) { return files[name], nil }}
}

func (s shelf) has(name string) bool {
	_, found := slices.BinarySearch(s.names, name)
	return found
}

// manifest reads the newest manifest and nothing else.
func (s shelf) manifest() (*manifest, error) {
	if !s.has(ManifestFile) {
		return nil, errors.New("it is missing")
	}
	data, err := s.read(ManifestFile)
	if err != nil {
		return nil, err
	}
	return readManifest(data)
}

// An inspection finds whether a package is as its signers left it, whoever
// they may be.
type inspection struct {
	files Files
	// manifests are the oldest first. There are none unless all could be read.
	manifests []*manifest
	documents map[string]*signable
	faults    []Fault
}

func (in *inspection) fault(kind FaultKind, file, format string, args ...any) {
	in.faults = append(in.faults, Fault{kind, file, fmt.Sprintf(format, args...)})
}

func (in *inspection) newest() *manifest { return in.manifests[len(in.manifests)-1] }

func (in *inspection) marks() []keys.Mark {
	var marks []keys.Mark
	for _, m := range in.manifests {
		if m.mark != nil {
			marks = append(marks, *m.mark)
		}
	}
	return marks
}

// damage turns the faults into an error, for all callers but the verifier.
func (in *inspection) damage(what string) error {
	if len(in.faults) == 0 {
		return nil
	}
	return fmt.Errorf("%s is not as it was built (%s); run \"dossier verify\" on it, and take a fresh copy or build it again", what, in.faults[0])
}

// inspect holds the files against the newest manifest, and each manifest against
// the one before. An error means that it could not look.
func inspect(s shelf) (*inspection, error) {
	in := &inspection{files: Files{}}
	take := func(name string) (ok bool, err error) {
		if !s.has(name) {
			in.fault(MissingFile, name, "the file is missing")
			return false, nil
		}
		data, err := s.read(name)
		if errors.Is(err, gitrepo.ErrNotPlain) {
			in.fault(ChangedFile, name, "a link or a device stands in place of the file")
			return false, nil
		}
		in.files[name] = data
		return err == nil, err
	}
	if ok, err := take(ManifestFile); !ok {
		return in, err
	}
	newest, err := readManifest(in.files[ManifestFile])
	if errors.Is(err, errNewerFormat) {
		return nil, fmt.Errorf("cannot read %s: %w", ManifestFile, err)
	} else if err != nil {
		in.fault(BadSignature, ManifestFile, "%s", err)
		return in, nil
	}
	for _, name := range slices.Sorted(maps.Keys(newest.digests)) {
		if ok, err := take(name); err != nil {
			return nil, err
		} else if digest := newest.digests[name]; ok && sha256Hex(in.files[name]) != digest {
			in.fault(ChangedFile, name, "the file was changed%s", lineEndHint(in.files[name], digest))
		}
	}
	for _, name := range s.names {
		if _, listed := newest.digests[name]; !listed && name != ManifestFile {
			in.fault(AddedFile, name, "the file was added: the manifest does not list it")
		}
	}
	in.follow(newest)
	return in, nil
}

// follow walks from the newest manifest back to the builder's.
//
// @implements TOR-SIGN-6
func (in *inspection) follow(newest *manifest) {
	chain := []*manifest{newest}
	for later, laterFile := newest, ManifestFile; later.Sequence > 1; {
		name := earlierFile(later.Sequence - 1)
		data, present := in.files[name]
		if !present || later.Previous == nil || *later.Previous != subjectOf(name, data) || later.digests[name] != later.Previous.Digest.SHA256 {
			in.fault(BadSignature, laterFile, "the sign-off does not follow from %s", name)
			return
		}
		earlier, err := readManifest(data)
		if err != nil {
			in.fault(BadSignature, name, "%s", err)
			return
		}
		if !sameContent(earlier, later, name) {
			in.fault(BadSignature, laterFile, "the sign-off is on other content than %s", name)
			return
		}
		chain = append(chain, earlier)
		later, laterFile = earlier, name
	}
	slices.Reverse(chain)
	// Envelopes that are merely listed would look like signatures that were checked.
	if slices.ContainsFunc(slices.Collect(maps.Keys(chain[0].digests)), reservedName) {
		in.fault(BadSignature, ManifestFile, "the package holds envelopes that are not part of its chain of signatures")
		return
	}
	in.manifests = chain
}

// sameContent reports whether a sign-off changed no more than it may: the
// digests of the documents, and one more file, the manifest before it.
func sameContent(earlier, later *manifest, earlierName string) bool {
	if earlier.mark == nil || later.mark == nil || earlier.Sequence != later.Sequence-1 ||
		!reflect.DeepEqual(earlier.Build, later.Build) || !reflect.DeepEqual(earlier.Content, later.Content) {
		return false
	}
	expected := maps.Clone(earlier.digests)
	expected[earlierName] = later.digests[earlierName]
	for name := range later.Content {
		if _, listed := expected[name]; listed {
			expected[name] = later.digests[name]
		}
	}
	return maps.Equal(expected, later.digests)
}

// checkDocuments checks the signatures in every PDF and workbook, and that with
// the later ones taken off it is the very file that each signer stated.
func (in *inspection) checkDocuments() {
	if len(in.manifests) == 0 {
		return
	}
	in.documents = map[string]*signable{}
	newest, marks := in.newest(), in.marks()
	for _, name := range slices.Sorted(maps.Keys(newest.digests)) {
		data, present := in.files[name]
		if !present {
			continue
		}
		stated, isStated := newest.Content[name]
		d, err := openSignable(name, data, stated.Length, marks)
		switch {
		case err != nil:
			in.fault(BadSignature, name, "%s", err)
		case d == nil && !isStated:
		case d == nil || !reflect.DeepEqual(d.content, stated):
			in.fault(BadSignature, name, "its content is not what the manifest states")
		default:
			in.documents[name] = d
			for i, m := range in.manifests[:len(in.manifests)-1] {
				if then, err := d.revision(i + 1); err != nil || sha256Hex(then) != m.digests[name] {
					in.fault(BadSignature, name, "it is not the file that signer %d signed", i+1)
				}
			}
		}
	}
}

// openShelf reads a package and checks its digests.
func openShelf(name string, s shelf) (*Package, error) {
	in, err := inspect(s)
	if err != nil {
		return nil, err
	}
	if err := in.damage("the package " + name); err != nil {
		return nil, err
	}
	return &Package{name, in.newest().Build, in.files}, nil
}
