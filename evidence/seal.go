package evidence

// @relation(TOR-SIGN-1, scope=file)

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/evidence/internal/keys"
	"github.com/dossier/dossier/evidence/internal/opc"
	"github.com/dossier/dossier/evidence/internal/pades"
	"github.com/dossier/dossier/model/project"
)

// maxFileSize bounds one file of a package, in bytes.
const maxFileSize = 1 << 30

// Seal returns the files with a signature in every PDF and workbook, and with
// the manifest. With no signer it adds an unsigned manifest, and the result
// depends on nothing but the files and their provenance.
func Seal(ctx context.Context, files Files, p Provenance, s *Signer) (Files, error) {
	p.Tags, p.Inputs, p.Time = append([]string{}, p.Tags...), append([]project.Input{}, p.Inputs...), p.Time.UTC()
	first := predicate{Build: p, Content: map[string]content{}, Sequence: 1}
	documents := map[string]*signable{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data := files[name]
		if !fs.ValidPath(name) || reservedName(name) {
			return nil, fmt.Errorf("a package cannot hold a file named %q", name)
		}
		if len(data) > maxFileSize {
			return nil, fmt.Errorf("%s is larger than 1 GiB, which is the limit for a file of a package; split the project", name)
		}
		d, err := openSignable(name, data, len(data), nil)
		if err != nil {
			return nil, fmt.Errorf("cannot seal %s: %w", name, err)
		} else if d != nil {
			documents[name], first.Content[name] = d, d.content
		}
	}
	return signAll(ctx, maps.Clone(files), documents, first, s)
}

// SignOff returns a signed package with one more signature on the manifest and
// in every PDF and workbook. The earlier signatures stay valid. It refuses a
// package that was changed after signing, and a signature that the policy, which
// may be nil, does not allow in its role: none can be taken back.
//
// @implements TOR-SIGN-5, TOR-SIGN-6
func SignOff(ctx context.Context, files Files, s *Signer, policy *Policy) (Files, error) {
	in, err := inspect(filesShelf(files))
	if err != nil {
		return nil, err
	}
	in.checkDocuments()
	if err := in.damage("the package"); err != nil {
		return nil, err
	}
	last := in.newest()
	switch {
	case last.mark == nil:
		return nil, errors.New("the package was built without a key, and says UNSIGNED on every page; build it again with --key, then sign it")
	case last.Sequence == maxSignatures:
		return nil, fmt.Errorf("the package has %d signatures, which is the limit", maxSignatures)
	}
	if err := policy.admit(in.marks(), s.mark(time.Now())); err != nil {
		return nil, err
	}
	next := last.predicate
	next.Sequence++
	next.Previous = new(subjectOf(earlierFile(last.Sequence), files[ManifestFile]))
	files = maps.Clone(files)
	files[next.Previous.Name] = files[ManifestFile]
	delete(files, ManifestFile)
	return signAll(ctx, files, in.documents, next, s)
}

// SignOffWarnings says what the approval blocks of a package cannot draw of a later signer's name and role.
func SignOffWarnings(files Files, s *Signer) []string {
	if !pades.HasBlock(files["report.pdf"]) {
		return nil
	}
	const warning = "the approval block of each PDF cannot draw %q, and prints it as %s; " +
		`"dossier verify" and a PDF reader's signature panel show it as it is`
	var warnings []string
	for _, text := range []string{s.Name(), s.Role()} {
		printed := pades.PrintedAs(text)
		if printed != text {
			warnings = append(warnings, fmt.Sprintf(warning, text, printed))
		}
	}
	return warnings
}

// signAll signs the documents among files, in place, and adds the manifest.
func signAll(ctx context.Context, files Files, documents map[string]*signable, p predicate, s *Signer) (Files, error) {
	var err error
	if s != nil {
		// SOURCE_DATE_EPOCH does not reach a signature: that would backdate it.
		mark := s.mark(time.Now())
		p.Signer = &signatory{Role: mark.Role, Time: mark.Time, Timestamped: s.stamper != nil}
		for _, c := range mark.Chain {
			p.Signer.Certificates = append(p.Signer.Certificates, c.Raw)
		}
		for _, name := range slices.Sorted(maps.Keys(documents)) {
			if files[name], err = documents[name].sign(ctx, mark, s); err != nil {
				return nil, fmt.Errorf("cannot sign %s: %w", name, err)
			}
		}
	}
	if files[ManifestFile], err = writeManifest(ctx, files, p, s); err != nil {
		return nil, fmt.Errorf("cannot sign %s: %w", ManifestFile, err)
	}
	return files, nil
}

// A signable is a file that carries its signatures, since it travels alone.
type signable struct {
	content content
	// revision returns the file as its nth signer left it, for n from 1.
	revision func(n int) ([]byte, error)
	sign     func(context.Context, keys.Mark, *Signer) ([]byte, error)
}

// openSignable checks a file's embedded signatures against their marks. It
// returns nil for a kind of file that has none.
func openSignable(name string, data []byte, unsignedLength int, marks []keys.Mark) (*signable, error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".pdf":
		d, err := pades.Open(data, unsignedLength, marks)
		if err != nil {
			return nil, err
		}
		return &signable{
			content:  content{Length: unsignedLength, SHA256: sha256Hex(data[:unsignedLength])},
			revision: func(n int) ([]byte, error) { return d.Revision(n), nil },
			sign: func(ctx context.Context, mark keys.Mark, s *Signer) ([]byte, error) {
				return d.Sign(ctx, mark, s.key, s.stamper)
			},
		}, nil
	case ".xlsx":
		w, err := opc.Open(data, marks)
		if err != nil {
			return nil, err
		}
		return &signable{
			content:  content{Parts: w.Parts()},
			revision: w.Revision,
			sign: func(ctx context.Context, mark keys.Mark, s *Signer) ([]byte, error) {
				return w.Sign(ctx, mark, s.key)
			},
		}, nil
	}
	return nil, nil
}
