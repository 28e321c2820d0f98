package evidence

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jung-kurt/gofpdf"
	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/evidence/internal/keys"
)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want one that says %q", err, words)
	}
}

// draftFiles returns a small unsigned package, all of whose files hold the text.
func draftFiles(t testing.TB, text string) Files {
	files := Files{"index.html": []byte(text), "data/records.json": []byte(text + "\n")}
	for _, name := range []string{"report.pdf", "ism.pdf"} {
		pdf := gofpdf.New("P", "mm", "A4", "")
		pdf.SetFont("Helvetica", "", 12)
		pdf.AddPage()
		pdf.Text(20, 20, name+" "+text)
		// One first page has annotations already, and one has none.
		if name == "report.pdf" {
			pdf.LinkString(20, 20, 10, 10, "index.html")
		}
		var out bytes.Buffer
		noError(t, pdf.Output(&out))
		files[name] = out.Bytes()
	}
	book := excelize.NewFile()
	noError(t, book.SetCellValue("Sheet1", "A1", text))
	noError(t, book.SetCellHyperLink("Sheet1", "A1", "index.html", "External"))
	out, err := book.WriteToBuffer()
	noError(t, err)
	files["trace.xlsx"] = out.Bytes()
	return files
}

var draftProvenance = Provenance{Project: "Sample", Commit: strings.Repeat("1", 40), Tags: []string{"v1"}, Version: "test", Time: time.Unix(1e9, 0)}

// A holder has a P-256 key and a certificate.
type holder struct {
	key   *ecdsa.PrivateKey
	chain []*x509.Certificate
}

// issue makes a certificate that is valid for a day either side of now. A nil
// issuer makes it self-signed.
func issue(t testing.TB, name string, issuer *holder, edits ...func(*x509.Certificate)) *holder {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	noError(t, err)
	c := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-24 * time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		KeyUsage: x509.KeyUsageDigitalSignature, BasicConstraintsValid: true}
	for _, edit := range edits {
		edit(c)
	}
	h, parent, parentKey := &holder{key: key}, c, key
	if issuer != nil {
		h.chain, parent, parentKey = issuer.chain, issuer.chain[0], issuer.key
	}
	der, err := x509.CreateCertificate(rand.Reader, c, parent, key.Public(), parentKey)
	noError(t, err)
	c, err = x509.ParseCertificate(der)
	noError(t, err)
	h.chain = append([]*x509.Certificate{c}, h.chain...)
	return h
}

func asAuthority(c *x509.Certificate) { c.IsCA, c.KeyUsage = true, x509.KeyUsageCertSign }

func (h *holder) as(role string) *Signer {
	key, err := keys.InMemory(h.key, h.chain)
	if err != nil {
		panic(err)
	}
	return &Signer{key: key, role: role}
}

func certificatesOf(holders ...*holder) (certificates []*x509.Certificate) {
	for _, h := range holders {
		certificates = append(certificates, h.chain[0])
	}
	return certificates
}

// signedBy returns a package as each signer in turn left it.
func signedBy(t testing.TB, draft Files, signers ...*Signer) []Files {
	t.Helper()
	files, err := Seal(t.Context(), draft, draftProvenance, signers[0])
	noError(t, err)
	stages := []Files{files}
	for _, s := range signers[1:] {
		files, err = SignOff(t.Context(), files, s, nil)
		noError(t, err)
		stages = append(stages, files)
	}
	return stages
}

func verifyFiles(t testing.TB, files Files, policy *Policy) *Verification {
	t.Helper()
	v, err := verifyShelf("test", filesShelf(files), policy, time.Now())
	noError(t, err)
	return v
}

func wantFaults(t testing.TB, v *Verification, want ...FaultKind) {
	t.Helper()
	var got []FaultKind
	for _, f := range v.Faults {
		got = append(got, f.Kind)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the faults are %v %q, want %v", got, v.Faults, want)
	}
}

func TestUnsignedSealDependsOnItsInputAlone(t *testing.T) {
	draft := draftFiles(t, "one")
	first := signedBy(t, draft, nil)[0]
	elsewhere := draftProvenance
	elsewhere.Time = elsewhere.Time.In(time.FixedZone("", 9*3600))
	second, err := Seal(t.Context(), draft, elsewhere, nil)
	noError(t, err)
	if !reflect.DeepEqual(first, second) {
		t.Error("two unsigned seals differ")
	}
	v := verifyFiles(t, first, nil)
	if wantFaults(t, v, Unsigned); !v.Intact {
		t.Error("the unsigned package is not intact")
	}
	if delete(first, ManifestFile); !reflect.DeepEqual(first, draft) {
		t.Error("sealing without a key changed a file, or the caller's map")
	}
	_, err = SignOff(t.Context(), second, issue(t, "Late", nil).as("reviewer"), nil)
	refused(t, err, "UNSIGNED")
}

func TestEnvelopeIsSignedAsDSSEPrescribes(t *testing.T) {
	if got, want := preAuthentication(payloadType, []byte("é")), dsse.PAE(payloadType, []byte("é")); !bytes.Equal(got, want) {
		t.Errorf("signing %q, want %q", got, want)
	}
}

func TestSignOffRefuses(t *testing.T) {
	author, reviewer := issue(t, "Author", nil), issue(t, "Reviewer", nil)
	files := signedBy(t, draftFiles(t, "one"), author.as("author"))[0]
	policy := &Policy{Roles: map[string]Role{
		"author":   {Certificates: certificatesOf(author)},
		"reviewer": {Certificates: certificatesOf(author, reviewer), IndependentOf: []string{"author"}},
	}}
	for words, s := range map[string]*Signer{
		"already":             author.as("author"),
		"must be independent": author.as("reviewer"),
		"does not let":        reviewer.as("author"),
		"no role reveiwer":    reviewer.as("reveiwer"),
	} {
		_, err := SignOff(t.Context(), files, s, policy)
		refused(t, err, words)
	}
	changed := maps.Clone(files)
	changed["index.html"] = []byte("two")
	_, err := SignOff(t.Context(), changed, reviewer.as("reviewer"), policy)
	refused(t, err, "index.html: the file was changed")
}

// The scripts of cmd/dossier put a real package before all the outside tools.
// This adds a chain of certificates and a time stamp.
func TestPDFReadersAcceptChainsAndStamps(t *testing.T) {
	for _, tool := range []string{"pdfsig", "qpdf"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(tool + " is not installed")
		}
	}
	root := issue(t, "Root", nil, asAuthority)
	stamped := issue(t, "Prüfung (QA) 😀", issue(t, "Issuer", root, asAuthority)).as("quality")
	stamped.stamper = stamperAt(stampServer(t, issue(t, "Clock", root, forStamps), nil))
	files := signedBy(t, draftFiles(t, "one"), issue(t, "Author", nil).as("author"), stamped)[1]
	for _, name := range []string{"report.pdf", "ism.pdf"} {
		path := filepath.Join(t.TempDir(), name)
		noError(t, os.WriteFile(path, files[name], 0o666))
		out, _ := exec.Command("pdfsig", "-nocert", path).CombinedOutput()
		if bytes.Count(out, []byte("Signature is Valid")) != 2 || bytes.Count(out, []byte("- Total document signed")) != 1 {
			t.Errorf("pdfsig %s:\n%s", name, out)
		}
		if out, err := exec.Command("qpdf", "--check", path).CombinedOutput(); err != nil {
			t.Errorf("qpdf %s:\n%s", name, out)
		}
	}
}
