package evidence

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func editEnvelope(t testing.TB, files Files, edit func(*envelope)) Files {
	var e envelope
	noError(t, json.Unmarshal(files[ManifestFile], &e))
	edit(&e)
	files = maps.Clone(files)
	files[ManifestFile] = e.encode()
	return files
}

// rezip writes a workbook again, with parts changed, dropped (nil) or, after all
// the others, added. The untouched ones keep their very bytes.
func rezip(t testing.TB, book []byte, edit func(name string, data []byte) []byte, added ...string) []byte {
	in, err := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	noError(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	put := func(name string, data []byte) {
		entry, err := w.Create(name)
		noError(t, err)
		_, _ = entry.Write(data)
	}
	for _, f := range in.File {
		r, err := f.Open()
		noError(t, err)
		data, err := io.ReadAll(r)
		noError(t, err)
		if edited := edit(f.Name, data); edited != nil && bytes.Equal(edited, data) {
			noError(t, w.Copy(f))
		} else if edited != nil {
			put(f.Name, edited)
		}
	}
	for _, name := range added {
		put(name, []byte("<added/>"))
	}
	noError(t, w.Close())
	return out.Bytes()
}

func samePart(_ string, data []byte) []byte { return data }

func inPart(part, old, replacement string) func(string, []byte) []byte {
	return func(name string, data []byte) []byte {
		if name != part {
			return data
		}
		return bytes.Replace(data, []byte(old), []byte(replacement), 1)
	}
}

// Each tampering is tried twice: by an outsider, and by the last signer, who is
// trusted and signs a manifest that matches the tampered files.
func TestTamperingIsFound(t *testing.T) {
	author, reviewer, quality := issue(t, "Author", nil), issue(t, "Reviewer", nil), issue(t, "Quality", nil)
	signers := []*Signer{author.as("author"), reviewer.as("reviewer"), quality.as("quality")}
	policy := &Policy{Trust: certificatesOf(author, reviewer, quality)}
	draft := draftFiles(t, "failed")
	stages := signedBy(t, draft, signers...)
	good, other, again := stages[2], signedBy(t, draftFiles(t, "passed"), signers...)[2], signedBy(t, draft, signers...)[2]
	last, err := readManifest(good[ManifestFile])
	noError(t, err)
	restate := func(files Files, p predicate) Files {
		files = maps.Clone(files)
		delete(files, ManifestFile)
		files[ManifestFile], err = writeManifest(t.Context(), files, p, signers[2])
		noError(t, err)
		return files
	}
	for _, files := range append(stages, restate(good, last.predicate)) {
		wantFaults(t, verifyFiles(t, files, policy))
	}
	if !bytes.Equal(rezip(t, good["trace.xlsx"], samePart), good["trace.xlsx"]) {
		t.Fatal("rezip changes a workbook by itself, so the cases below would prove nothing")
	}

	book := func(edit func(string, []byte) []byte, added ...string) func(Files) {
		return func(f Files) { f["trace.xlsx"] = rezip(t, f["trace.xlsx"], edit, added...) }
	}
	without := func(part string) func(Files) {
		return book(func(name string, data []byte) []byte {
			if name == part {
				return nil
			}
			return data
		})
	}
	from := func(source Files, names ...string) func(Files) {
		return func(f Files) {
			for _, name := range names {
				f[name] = source[name]
			}
		}
	}
	first, second := earlierFile(1), earlierFile(2)
	for name, tamper := range map[string]func(Files){
		"a file changed":              func(f Files) { f["data/records.json"] = []byte("passed\n") },
		"a file removed":              func(f Files) { delete(f, "index.html") },
		"a PDF removed":               func(f Files) { delete(f, "ism.pdf") },
		"a file added":                func(f Files) { f["data/waiver.json"] = nil },
		"a signed PDF added":          func(f Files) { f["report-2.pdf"] = other["report.pdf"] },
		"a file renamed":              func(f Files) { f["Index.html"] = f["index.html"]; delete(f, "index.html") },
		"the two PDFs swapped":        func(f Files) { f["ism.pdf"], f["report.pdf"] = f["report.pdf"], f["ism.pdf"] },
		"another package's PDF":       from(other, "report.pdf"),
		"another package's workbook":  from(other, "trace.xlsx"),
		"another package's data":      from(other, "data/records.json"),
		"another package's envelopes": from(other, first, second),
		"another signing's PDF":       from(again, "report.pdf"),
		"another signing's workbook":  from(again, "trace.xlsx"),
		"the PDF before the sign-off": from(stages[1], "report.pdf"),
		"the workbook before it":      from(stages[1], "trace.xlsx"),
		"the unsigned PDF":            from(draft, "report.pdf"),
		"envelopes reordered":         func(f Files) { f[first], f[second] = f[second], f[first] },
		"an envelope repeated":        func(f Files) { f[second] = f[first] },
		"the middle envelope dropped": func(f Files) { delete(f, second) },
		"the first envelope dropped":  func(f Files) { delete(f, first) },
		"an edit appended to a PDF": func(f Files) {
			f["report.pdf"] = slices.Concat(f["report.pdf"], []byte("4 0 obj\n<</Length 0>>\nstream\n\nendstream\nendobj\n%%EOF\n"))
		},
		"a part added":              book(samePart, "xl/worksheets/sheet2.xml"),
		"a signature part added":    book(samePart, "_xmlsignatures/sig4.xml"),
		"a part twice":              book(samePart, "xl/worksheets/sheet1.xml"),
		"a part in other letters":   book(samePart, "XL/worksheets/sheet1.xml"),
		"a part removed":            without("xl/styles.xml"),
		"a signature part removed":  without("_xmlsignatures/sig2.xml"),
		"the origin removed":        without("_xmlsignatures/origin.sigs"),
		"a cell changed":            book(inPart("xl/sharedStrings.xml", "failed", "passed")),
		"a content type added":      book(inPart("[Content_Types].xml", "<Default", `<Default Extension="bin" ContentType="a/b"/><Default`)),
		"a relationship added":      book(inPart("_rels/.rels", "<Relationship ", `<Relationship Id="x" Type="y" Target="z"/><Relationship `)),
		"a signature unlinked":      book(inPart("_xmlsignatures/_rels/origin.sigs.rels", "sig1.xml", "sig3.xml")),
		"the origin filled":         book(inPart("_xmlsignatures/origin.sigs", "", "hidden")),
		"a signature object added":  book(inPart("_xmlsignatures/sig3.xml", "</Signature>", "<Object>hidden</Object></Signature>")),
		"a role changed in a part":  book(inPart("_xmlsignatures/sig3.xml", "as quality", "as manager")),
		"a zip before the workbook": func(f Files) { f["trace.xlsx"] = slices.Concat(other["trace.xlsx"], f["trace.xlsx"]) },
		"bytes after the workbook":  func(f Files) { f["trace.xlsx"] = slices.Concat(f["trace.xlsx"], []byte("hidden")) },
	} {
		t.Run(name, func(t *testing.T) {
			files := maps.Clone(good)
			tamper(files)
			if verifyFiles(t, files, policy).Intact {
				t.Error("an outsider got through")
			}
			if _, err := openShelf("test", filesShelf(files)); err == nil {
				t.Error("the package opens")
			}
			if verifyFiles(t, restate(files, last.predicate), policy).Intact {
				t.Error("the last signer got through")
			}
		})
	}

	for name, edit := range map[string]func(Files, *predicate){
		"another commit":    func(_ Files, p *predicate) { p.Build.Commit = strings.Repeat("2", 40) },
		"no predecessor":    func(_ Files, p *predicate) { p.Previous = nil },
		"a fresh start":     func(_ Files, p *predicate) { p.Previous, p.Sequence = nil, 1 },
		"a role of its own": func(_ Files, p *predicate) { p.Signer = new(*p.Signer); p.Signer.Role = "manager" },
		"others' envelopes as its own": func(f Files, p *predicate) {
			maps.DeleteFunc(f, func(name string, _ []byte) bool { return p.Content[name].SHA256 != "" || name == "trace.xlsx" })
			p.Previous, p.Sequence, p.Content = nil, 1, nil
		},
		"no content": func(_ Files, p *predicate) { p.Content = nil },
		"a way out":  func(f Files, _ *predicate) { f["../outside"] = nil },
		"a reviewer skipped": func(f Files, p *predicate) {
			delete(f, second)
			p.Sequence, p.Previous = 2, new(subjectOf(first, f[first]))
		},
	} {
		t.Run("the last signer states "+name, func(t *testing.T) {
			files, p := maps.Clone(good), last.predicate
			edit(files, &p)
			if verifyFiles(t, restate(files, p), policy).Intact {
				t.Error("it got through")
			}
		})
	}

	for name, files := range map[string]Files{
		"signature stripped": editEnvelope(t, good, func(e *envelope) { e.Signatures = []envelopeSignature{} }),
		"signature doubled":  editEnvelope(t, good, func(e *envelope) { e.Signatures = append(e.Signatures, e.Signatures[0]) }),
		"role edited":        editEnvelope(t, good, func(e *envelope) { e.Payload = bytes.Replace(e.Payload, []byte("quality"), []byte("manager"), 1) }),
	} {
		t.Run(name, func(t *testing.T) { wantFaults(t, verifyFiles(t, files, policy), BadSignature) })
	}

	t.Run("the last sign-off dropped", func(t *testing.T) {
		files := maps.Clone(good)
		files[ManifestFile] = files[second]
		delete(files, second)
		if verifyFiles(t, files, policy).Intact {
			t.Error("the documents still hold its signatures, and it got through")
		}
		// Undone in full, it is an earlier state, which only a policy tells from the last.
		needed := &Policy{Trust: policy.Trust, Roles: map[string]Role{"quality": {Certificates: quality.chain}}}
		wantFaults(t, verifyFiles(t, stages[1], needed), MissingRole)
		wantFaults(t, verifyFiles(t, good, needed))
	})

	t.Run("any one byte", func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, name := range slices.Sorted(maps.Keys(good)) {
			for i := range 25 {
				files := maps.Clone(good)
				files[name] = slices.Clone(good[name])
				at := (len(good[name]) - 1 + min(i, 1)*random.IntN(len(good[name]))) % len(good[name])
				files[name][at] ^= 1 << random.IntN(8)
				if verifyFiles(t, files, policy).Intact {
					t.Errorf("byte %d of %s got through", at, name)
				}
			}
		}
	})
}

// A signer's own update to a PDF is under their signature, so readers accept it
// whatever it redraws.
func TestSignerCannotRedrawThePDF(t *testing.T) {
	author, reviewer := issue(t, "Author", nil), issue(t, "Reviewer", nil)
	stages := signedBy(t, draftFiles(t, "failed"), author.as("author"), reviewer.as("reviewer"))
	in, err := inspect(filesShelf(stages[1]))
	noError(t, err)
	signed, update := stages[1]["report.pdf"], len(stages[0]["report.pdf"])
	redrawn := slices.Concat(signed[:update], bytes.Replace(signed[update:], []byte("/Contents 4 0 R"), []byte("/Contents 9 0 R"), 1))
	_, err = openSignable("report.pdf", redrawn, in.newest().Content["report.pdf"].Length, in.marks())
	refused(t, err, "is not just that signature")
}

// The signer chooses what the verifier parses, and anyone can be a signer.
func FuzzVerify(f *testing.F) {
	author := issue(f, "Author", nil)
	draft := draftFiles(f, "one")
	good := signedBy(f, draft, author.as("author"))[0]
	m, err := readManifest(good[ManifestFile])
	noError(f, err)
	var e envelope
	noError(f, json.Unmarshal(good[ManifestFile], &e))
	for _, seed := range [][]byte{good["report.pdf"], good["trace.xlsx"], draft["report.pdf"], e.Payload} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range []string{"report.pdf", "trace.xlsx"} {
			_, _ = openSignable(name, data, len(data), nil)
			_, _ = openSignable(name, data, m.Content[name].Length, (&inspection{manifests: []*manifest{m}}).marks())
		}
		files := editEnvelope(t, good, func(e *envelope) {
			e.Payload = data
			e.Signatures[0].Sig, _ = author.as("author").key.Sign(t.Context(), preAuthentication(payloadType, data))
		})
		v, err := verifyShelf("test", filesShelf(files), &Policy{Trust: issue(t, "Author", nil).chain}, time.Now())
		if !errors.Is(err, errNewerFormat) && len(v.Faults) == 0 {
			t.Error("a stranger's package verifies")
		}
	})
}
