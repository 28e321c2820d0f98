package evidence

// @relation(TOR-SIGN-3, scope=file)

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/evidence/internal/keys"
	"github.com/dossier/dossier/evidence/internal/stamp"
)

const (
	payloadType   = "application/vnd.in-toto+json"
	statementType = "https://in-toto.io/Statement/v1"
	predicateType = "https://github.com/dossier/dossier/package/v1"
	// stampType keeps a signature over a time stamp apart from one over a statement.
	stampType = "application/timestamp-token"

	// maxSignatures bounds the signers of a package, and maxChain the
	// certificates of one.
	maxSignatures = 32
	maxChain      = 16
)

// earlierFile is where a sign-off puts the manifest of the nth signer before it.
func earlierFile(n int) string { return fmt.Sprintf("signatures/%d.dsse.json", n) }

// reservedName reports whether a name is kept for manifests.
func reservedName(name string) bool {
	return path.Base(name) == ManifestFile || strings.HasPrefix(name, "signatures/")
}

// An envelope is a DSSE envelope with no signature or one.
type envelope struct {
	PayloadType string              `json:"payloadType"`
	Payload     []byte              `json:"payload"`
	Signatures  []envelopeSignature `json:"signatures"`
}

type envelopeSignature struct {
	Sig []byte `json:"sig"`
	// Timestamp is an RFC 3161 token over Sig. Parts of a token are not under
	// its own signature, so the signer signs the whole of it in turn.
	Timestamp    []byte `json:"timestamp,omitempty"`
	TimestampSig []byte `json:"timestamp_sig,omitempty"`
}

// A statement is an in-toto statement on every other file of a package.
type statement struct {
	Type          string    `json:"_type"`
	Subject       []subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     predicate `json:"predicate"`
}

type subject struct {
	Name   string `json:"name"`
	Digest struct {
		SHA256 string `json:"sha256"`
	} `json:"digest"`
}

type predicate struct {
	Build Provenance `json:"build"`
	// Content is what signing leaves unchanged of each PDF and workbook.
	Content map[string]content `json:"content"`
	// Sequence counts the statements from 1, and Previous names the one before.
	Sequence int        `json:"sequence"`
	Previous *subject   `json:"previous,omitempty"`
	Signer   *signatory `json:"signer,omitempty"`
}

// content is a PDF's unsigned length and digest, or a workbook's parts.
type content struct {
	Length int               `json:"length,omitempty"`
	SHA256 string            `json:"sha256,omitempty"`
	Parts  map[string]string `json:"parts,omitempty"`
}

type signatory struct {
	Role         string    `json:"role"`
	Time         time.Time `json:"time"`
	Certificates [][]byte  `json:"certificates"`
	Timestamped  bool      `json:"timestamped"`
}

func sha256Hex(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
}

func subjectOf(name string, data []byte) subject {
	s := subject{Name: name}
	s.Digest.SHA256 = sha256Hex(data)
	return s
}

// preAuthentication is the encoding of a payload that DSSE signs.
func preAuthentication(kind string, payload []byte) []byte {
	return append(fmt.Appendf(nil, "DSSEv1 %d %s %d ", len(kind), kind, len(payload)), payload...)
}

func (e envelope) encode() []byte {
	data, _ := json.MarshalIndent(e, "", "  ")
	return append(data, '\n')
}

// writeManifest states the digests of files, under the signer's name if any.
//
// @implements TOR-SIGN-12
func writeManifest(ctx context.Context, files Files, p predicate, s *Signer) ([]byte, error) {
	st := statement{Type: statementType, PredicateType: predicateType, Predicate: p}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		st.Subject = append(st.Subject, subjectOf(name, files[name]))
	}
	payload, err := json.Marshal(st)
	if err != nil {
		return nil, err
	}
	e := envelope{payloadType, payload, []envelopeSignature{}}
	if s == nil {
		return e.encode(), nil
	}
	var signature envelopeSignature
	if signature.Sig, err = s.key.Sign(ctx, preAuthentication(payloadType, payload)); err != nil {
		return nil, err
	}
	if s.stamper != nil {
		if signature.Timestamp, err = s.stamper(ctx, signature.Sig); err != nil {
			return nil, err
		}
		if signature.TimestampSig, err = s.key.Sign(ctx, preAuthentication(stampType, signature.Timestamp)); err != nil {
			return nil, err
		}
	}
	e.Signatures = append(e.Signatures, signature)
	return e.encode(), nil
}

// A manifest is an envelope that has been read. Its signature matches its
// certificate, which nobody has vouched for yet.
type manifest struct {
	predicate
	// digests are the subjects' by name.
	digests map[string]string
	// mark is nil in an unsigned manifest, and stamp without a time stamp.
	mark  *keys.Mark
	stamp *stamp.Stamp
}

// errNewerFormat is no fault of the package, so it is never a finding.
var errNewerFormat = errors.New("it is in a format that this version of dossier does not know; use a later one")

func readManifest(data []byte) (*manifest, error) {
	var e envelope
	var st statement
	if json.Unmarshal(data, &e) != nil || e.PayloadType != payloadType || json.Unmarshal(e.Payload, &st) != nil || st.Type != statementType {
		return nil, errors.New("it is not an in-toto statement in a DSSE envelope")
	}
	m := &manifest{predicate: st.Predicate, digests: map[string]string{}}
	if err := m.checkSignature(e); err != nil {
		return nil, err
	}
	if st.PredicateType != predicateType {
		return nil, errNewerFormat
	}
	// The signature covers the payload only, so the rest has one spelling.
	if !bytes.Equal(e.encode(), data) {
		return nil, errors.New("the envelope around the statement was changed" + lineEndHint(data, sha256Hex(e.encode())))
	}
	for _, s := range st.Subject {
		if _, twice := m.digests[s.Name]; twice || !fs.ValidPath(s.Name) || s.Name == ManifestFile {
			return nil, fmt.Errorf("it lists %q, which is no proper name or stands twice", s.Name)
		}
		m.digests[s.Name] = s.Digest.SHA256
	}
	if m.Sequence < 1 || m.Sequence > maxSignatures {
		return nil, fmt.Errorf("its sequence number is not between 1 and %d", maxSignatures)
	}
	return m, nil
}

func (m *manifest) checkSignature(e envelope) error {
	s := m.Signer
	if s == nil && len(e.Signatures) == 0 {
		return nil
	}
	if s == nil || len(e.Signatures) != 1 || len(s.Certificates) == 0 || len(s.Certificates) > maxChain {
		return errors.New("a signature was removed or added")
	}
	chain, err := x509.ParseCertificates(slices.Concat(s.Certificates...))
	if err != nil || len(chain) != len(s.Certificates) {
		return errors.New("the signer's certificate is damaged")
	}
	signature := e.Signatures[0]
	if err := keys.Verify(chain[0], preAuthentication(payloadType, e.Payload), signature.Sig); err != nil {
		return err
	}
	if role, err := parseRole(s.Role); err != nil || role != s.Role {
		return fmt.Errorf("%q is no proper role", s.Role)
	}
	m.mark = &keys.Mark{Chain: chain, Role: s.Role, Time: s.Time.UTC()}
	if !s.Timestamped && len(signature.Timestamp)+len(signature.TimestampSig) == 0 {
		return nil
	}
	if !s.Timestamped || keys.Verify(chain[0], preAuthentication(stampType, signature.Timestamp), signature.TimestampSig) != nil {
		return errors.New("the time stamp was changed, removed or added")
	}
	m.stamp, err = stamp.Read(signature.Timestamp, signature.Sig)
	return err
}

// lineEndHint explains the one change that is usually nobody's doing.
func lineEndHint(data []byte, digest string) string {
	if sha256Hex(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) != digest {
		return ""
	}
	return ", in its line ends only: take it out of git with core.autocrlf=false"
}
