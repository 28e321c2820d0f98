// Package opc signs workbooks as ECMA-376 part 2 lays down, and checks them.
//
// Readers disagree on zip files and XML signatures that are merely well formed:
// which of two entries of one name counts, whether a part must be signed. So the
// check writes the signed file again from its unsigned parts and demands the same
// bytes. That makes the layout written here part of the stored format, which
// must not change.
package opc

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/dossier/dossier/evidence/internal/keys"
	"github.com/dossier/dossier/internal/together"
)

const (
	typesPart    = "[Content_Types].xml"
	rootRelsPart = "_rels/.rels"
	originPart   = "_xmlsignatures/origin.sigs"
	originRels   = "_xmlsignatures/_rels/origin.sigs.rels"

	// maxExpanded bounds all parts together, and maxHeld those read into memory.
	maxExpanded = 16 << 30
	maxHeld     = 256 << 20
)

// A Workbook is a workbook whose signatures, if any, have been checked.
type Workbook struct {
	// parts are as they were before any signature, by name.
	parts      map[string]*part
	signatures [][]byte
	// size is that of the file that was opened.
	size int
}

type part struct {
	file   *zip.File
	digest [sha256.Size]byte
	// text is kept for the parts that signing reads.
	text []byte
}

func signaturePart(n int) string { return fmt.Sprintf("_xmlsignatures/sig%d.xml", n) }

// Open checks that data is a workbook with one valid signature over all its
// parts for each mark, and with nothing else.
func Open(data []byte, marks []keys.Mark) (*Workbook, error) {
	parts, err := readParts(data)
	if err != nil {
		return nil, err
	}
	w := &Workbook{parts: parts, size: len(data)}
	if len(marks) == 0 {
		return w, nil
	}
	for i := range marks {
		p := parts[signaturePart(i+1)]
		if p == nil {
			return nil, fmt.Errorf("signature %d is missing", i+1)
		}
		w.signatures = append(w.signatures, p.text)
		delete(parts, signaturePart(i+1))
	}
	delete(parts, originPart)
	delete(parts, originRels)
	for _, a := range additions(len(marks)) {
		p := parts[a.part]
		p.text = bytes.Replace(p.text, []byte(a.text+a.before), []byte(a.before), 1)
		p.digest = sha256.Sum256(p.text)
	}
	manifest, err := w.manifest()
	if err != nil {
		return nil, err
	}
	for i, mark := range marks {
		if err := newSignature(i+1, manifest, mark).check(w.signatures[i]); err != nil {
			return nil, fmt.Errorf("signature %d %w", i+1, err)
		}
	}
	again, err := w.Revision(len(marks))
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(again, data) {
		return nil, errors.New("the zip file holds something besides the signed parts and their signatures")
	}
	return w, nil
}

func readParts(data []byte) (map[string]*part, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("it is not a zip file, as a workbook is")
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	parts := map[string]*part{}
	seen := map[string]bool{}
	var expanded, held uint64
	for _, file := range archive.File {
		// Part names that differ only in letter case are one name.
		name := strings.ToLower(file.Name)
		if seen[name] {
			return nil, fmt.Errorf("it holds the part %s twice", file.Name)
		}
		seen[name] = true
		// The zip reader fails a part that is longer than it declares.
		size := min(file.UncompressedSize64, maxExpanded+1)
		expanded += size
		if isHeld(file) {
			held += size
		}
		if expanded > maxExpanded || held > maxHeld {
			return nil, errors.New("its parts expand to more than 16 GiB, or its relationships to more than 256 MiB")
		}
		parts[file.Name] = &part{file: file}
	}
	damaged := make([]bool, len(archive.File))
	together.Each(len(archive.File), func(i int) { damaged[i] = parts[archive.File[i].Name].read() != nil })
	first := slices.Index(damaged, true)
	if first >= 0 {
		return nil, fmt.Errorf("the part %s is damaged", archive.File[first].Name)
	}
	if parts[typesPart] == nil || parts[rootRelsPart] == nil {
		return nil, errors.New("it is not a workbook")
	}
	return parts, nil
}

// isHeld reports whether a part is one that signing reads.
func isHeld(file *zip.File) bool {
	name := strings.ToLower(file.Name)
	return file.Name == typesPart || strings.HasSuffix(name, ".rels") || strings.HasPrefix(name, "_xmlsignatures/")
}

func (p *part) read() error {
	r, err := p.file.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	digest := sha256.New()
	if isHeld(p.file) {
		p.text, err = io.ReadAll(io.TeeReader(r, digest))
	} else {
		_, err = io.Copy(digest, r)
	}
	digest.Sum(p.digest[:0])
	return err
}

// Parts returns the SHA-256 digest of each part as it was before any signature.
func (w *Workbook) Parts() map[string]string {
	digests := map[string]string{}
	for name, p := range w.parts {
		digests[name] = hex.EncodeToString(p.digest[:])
	}
	return digests
}

// Sign returns the workbook with one more signature.
func (w *Workbook) Sign(ctx context.Context, mark keys.Mark, key *keys.Key) ([]byte, error) {
	manifest, err := w.manifest()
	if err != nil {
		return nil, err
	}
	signature, err := newSignature(len(w.signatures)+1, manifest, mark).sign(ctx, key)
	if err != nil {
		return nil, err
	}
	signed := Workbook{w.parts, append(slices.Clip(w.signatures), signature), w.size}
	return signed.Revision(len(signed.signatures))
}

// An addition is text that signing puts before the closing tag of a part.
type addition struct{ part, text, before string }

func additions(signatures int) []addition {
	types := `<Default Extension="sigs" ContentType="application/vnd.openxmlformats-package.digital-signature-origin"/>`
	for n := 1; n <= signatures; n++ {
		types += `<Override PartName="/` + signaturePart(n) + `" ContentType="application/vnd.openxmlformats-package.digital-signature-xmlsignature+xml"/>`
	}
	return []addition{
		{typesPart, types, "</Types>"},
		{rootRelsPart, `<Relationship Id="rIdSignatures" Type="` + relationshipsNS + `/digital-signature/origin" Target="` + originPart + `"/>`, "</Relationships>"},
	}
}

// Revision returns the file as it was after its first n signatures, for n from 1.
func (w *Workbook) Revision(n int) ([]byte, error) {
	written := map[string][]byte{originPart: {}}
	for _, a := range additions(n) {
		text := w.parts[a.part].text
		if bytes.Count(text, []byte(a.before)) != 1 {
			return nil, fmt.Errorf("the part %s is not as dossier writes it", a.part)
		}
		written[a.part] = bytes.Replace(text, []byte(a.before), []byte(a.text+a.before), 1)
	}
	links := declaration + `<Relationships xmlns="` + relationshipsNS + `">`
	for i, signature := range w.signatures[:n] {
		written[signaturePart(i+1)] = signature
		links += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/digital-signature/signature" Target="sig%[1]d.xml"/>`, i+1, relationshipsNS)
	}
	written[originRels] = []byte(links + "</Relationships>")

	names := slices.AppendSeq(slices.Collect(maps.Keys(written)), maps.Keys(w.parts))
	slices.Sort(names)
	var out bytes.Buffer
	out.Grow(w.size + 2*len(w.signatures[n-1]))
	archive := zip.NewWriter(&out)
	for _, name := range slices.Compact(names) {
		// Nothing is compressed here, since compressors change between releases:
		// a part is copied as it came, or stored. The date is 1 January 1980.
		header := &zip.FileHeader{Name: name, CreatorVersion: 20, ReaderVersion: 20, ModifiedDate: 1<<5 | 1}
		var content io.Reader
		if text, ok := written[name]; ok {
			content = bytes.NewReader(text)
			header.CRC32, header.CompressedSize64, header.UncompressedSize64 = crc32.ChecksumIEEE(text), uint64(len(text)), uint64(len(text))
		} else {
			file := w.parts[name].file
			header.Method, header.CRC32, header.CompressedSize64, header.UncompressedSize64 = file.Method, file.CRC32, file.CompressedSize64, file.UncompressedSize64
			var err error
			if content, err = file.OpenRaw(); err != nil {
				return nil, err
			}
		}
		entry, err := archive.CreateRaw(header)
		if err != nil {
			return nil, err
		}
		if _, err := io.Copy(entry, content); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
