// Package pades signs PDF files by incremental updates, and checks them.
//
// An update can redraw any page, and the signature in it is valid all the same.
// So the check does not interpret updates: it writes each one again from the
// unsigned document and demands the same bytes. That makes the text of an
// update part of the stored format, which must not change.
package pades

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dossier/dossier/evidence/internal/keys"
	"github.com/dossier/dossier/evidence/internal/stamp"
)

// maxRoom bounds the bytes set aside for one signature.
const maxRoom = 256 << 10

// A Stamper returns an RFC 3161 token over a message.
type Stamper func(ctx context.Context, message []byte) ([]byte, error)

// A Document is a PDF whose signatures, if any, have been checked.
type Document struct {
	data []byte
	base *base
	// ends holds the file's length after each signature.
	ends []int
	// xref is the offset of the newest cross-reference table.
	xref int
	// signatures holds the number of each signature's object, and size the next free one.
	signatures []int
	size       int
}

// Open checks that data is an unsigned document of the given length, followed
// by one valid signature for each mark and by nothing else.
func Open(data []byte, unsigned int, marks []keys.Mark) (*Document, error) {
	if unsigned < 0 || unsigned > len(data) {
		return nil, errors.New("it is shorter than the document that was signed")
	}
	b, err := parseBase(data[:unsigned])
	if err != nil {
		return nil, err
	}
	d := &Document{data: data[:unsigned], base: b, xref: b.xref, size: b.size}
	for i, mark := range marks {
		start := len(d.data) + len(d.head(mark))
		width := bytes.IndexByte(data[min(start, len(data)):], '>')
		if width < 0 || width > 2*maxRoom {
			return nil, fmt.Errorf("signature %d is missing", i+1)
		}
		// Earlier releases signed in the earlier manners.
		shown := d.nextManner()
		head, tail, xref := d.update(mark, width, shown)
		for shown > invisible && !bytes.HasPrefix(data[start+width:], tail) {
			shown--
			head, tail, xref = d.update(mark, width, shown)
		}
		if !bytes.HasPrefix(data[len(d.data):], head) || !bytes.HasPrefix(data[start+width:], tail) {
			return nil, fmt.Errorf("the update that holds signature %d is not just that signature", i+1)
		}
		cms, err := hex.DecodeString(string(data[start : start+width]))
		if err != nil {
			return nil, fmt.Errorf("signature %d is damaged", i+1)
		}
		end := start + width + len(tail)
		if err := checkCMS(cms, slices.Concat(data[:start-1], data[start+width+1:end]), mark.Chain[0]); err != nil {
			return nil, fmt.Errorf("signature %d %w", i+1, err)
		}
		d.data, d.ends, d.xref = data[:end], append(d.ends, end), xref
		d.signatures, d.size = append(d.signatures, d.size), d.size+objects(shown)
	}
	if len(d.data) != len(data) {
		return nil, errors.New("something was appended after the last signature")
	}
	return d, nil
}

// nextManner says how the next signature is drawn. The builder's is printed already.
func (d *Document) nextManner() manner {
	if d.base.block.Rows > 0 && len(d.ends) > 0 {
		return addressed
	}
	return invisible
}

// objects is how many an update adds: the signature, its field and, if it is shown, its appearance.
func objects(shown manner) int {
	if shown != invisible {
		return 3
	}
	return 2
}

// Revision returns the file as it was after its first n signatures, for n from 1.
func (d *Document) Revision(n int) []byte { return d.data[:d.ends[n-1]] }

// Sign returns the document with one more signature. The stamper may be nil.
func (d *Document) Sign(ctx context.Context, mark keys.Mark, key *keys.Key, stamper Stamper) ([]byte, error) {
	room := 4096
	for _, c := range key.Chain {
		room += len(c.Raw)
	}
	if stamper != nil {
		room += stamp.MaxSize
	}
	head, tail, _ := d.update(mark, 2*room, d.nextManner())
	digest := sha256.New()
	digest.Write(d.data)
	digest.Write(head[:len(head)-1])
	digest.Write(tail[1:])
	cms, err := signCMS(ctx, digest.Sum(nil), key, stamper)
	if err != nil {
		return nil, err
	}
	if len(cms) > room || room > maxRoom {
		return nil, errors.New("the certificates are too large for a PDF signature; give only the signer's own chain")
	}
	padded := append(cms, make([]byte, room-len(cms))...)
	return slices.Concat(d.data, head, hex.AppendEncode(nil, padded), tail), nil
}

// head is the next update as far as the "<" that opens its signature.
func (d *Document) head(mark keys.Mark) []byte {
	return fmt.Appendf(nil, "\n%d 0 obj\n<</Type /Sig /Filter /Adobe.PPKLite /SubFilter /ETSI.CAdES.detached\n/Name %s\n/Reason %s\n/M (D:%s+00'00')\n/Contents <",
		d.size, text(keys.Name(mark.Chain[0])), text("Signed as "+mark.Role), mark.Time.UTC().Format("20060102150405"))
}

// update writes the next update around a signature of width hexadecimal digits.
// It adds its objects, and lists the field in the
// catalogue and on the first page.
func (d *Document) update(mark keys.Mark, width int, shown manner) (head, tail []byte, xref int) {
	b := d.base
	head = d.head(mark)
	start := len(d.data) + len(head)
	signature := d.size
	var fields strings.Builder
	for _, n := range append(slices.Clone(d.signatures), signature) {
		fmt.Fprintf(&fields, "%d 0 R ", n+1)
	}
	place := "[0 0 0 0]"
	if shown != invisible {
		place = fmt.Sprintf("%s /AP <</N %d 0 R>>", b.block.rectangle(len(d.ends)), signature+2)
	}
	page := b.page.with("/Annots [" + fields.String() + "]")
	if before, after, ok := strings.Cut(b.page.body, "/Annots ["); ok {
		page = before + "/Annots [" + fields.String() + after
	}

	// The length of the tail stands in the tail, in a field of fixed width.
	write := func(rest int) {
		tail = fmt.Appendf(nil, ">\n/ByteRange [0 %d %d %-10d]>>\nendobj\n", start-1, start+width+1, rest)
		offsets := map[int]int{signature: len(d.data) + 1}
		put := func(number int, body string) {
			offsets[number] = start + width + len(tail)
			tail = fmt.Appendf(tail, "%d 0 obj\n%s\nendobj\n", number, body)
		}
		put(signature+1, fmt.Sprintf("<</Type /Annot /Subtype /Widget /FT /Sig /T (Signature%d) /V %d 0 R /F 132 /Rect %s /P %d 0 R>>",
			len(d.ends)+1, signature, place, b.page.number))
		if shown != invisible {
			put(signature+2, b.block.appearance(len(d.ends), mark, shown))
		}
		put(b.page.number, page)
		put(b.catalog.number, b.catalog.with("/AcroForm <</Fields ["+fields.String()+"] /SigFlags 3>>"))
		xref = start + width + len(tail)
		tail = append(tail, "xref\n0 1\n0000000000 65535 f \n"...)
		for _, number := range slices.Sorted(maps.Keys(offsets)) {
			tail = fmt.Appendf(tail, "%d 1\n%010d 00000 n \n", number, offsets[number])
		}
		tail = fmt.Appendf(tail, "trailer\n<</Size %d /Root %d 0 R %s /Prev %d>>\nstartxref\n%d\n%%%%EOF\n",
			signature+objects(shown), b.catalog.number, b.info, d.xref, xref)
	}
	write(0)
	write(len(tail) - 1)
	return head, tail, xref
}

// text writes a PDF string in a form that needs no escapes.
func text(s string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		fmt.Fprintf(&b, "%04X", unit)
	}
	return "<FEFF" + b.String() + ">"
}
