// Package source is the view that every reader has of a project's files,
// whether they lie in a commit or in a folder.
//
// Call pipeline.Open for the Tree of either, or make one with Memory. Text decodes
// what a Tree reads.
package source

// @relation(TOR-READ-17, scope=file)

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dossier/dossier/model/diag"
)

// MaxFileSize is the size in bytes past which a Tree refuses to read a file.
const MaxFileSize = 128 << 20

// A Tree is a set of files under the folder that holds dossier.toml. It is
// safe for concurrent use.
type Tree interface {
	// Paths lists every file, sorted, slash-separated and relative.
	Paths() []string
	// Read returns a file's bytes. An absent file gives an error that is
	// fs.ErrNotExist; one that cannot serve gives a diag.Problem.
	Read(path string) ([]byte, error)
}

// Text is Decode for a file whose encoding nobody names.
func Text(path string, data []byte) (string, error) { return Decode(path, data, "") }

// Decode turns a file's bytes into text whose lines end in "\n". The file is
// UTF-8, or UTF-16 with a byte-order mark. One that is neither is in the named
// encoding, such as "windows-1252", if there is one. No encoding is guessed.
//
// With an error comes the text with its faulty bytes still in it, for callers
// that only count or compare lines.
func Decode(path string, data []byte, named string) (string, error) {
	isPlain := bytes.IndexByte(data, 0) < 0 && bytes.IndexByte(data, '\r') < 0 && utf8.Valid(data)
	if isPlain {
		return strings.TrimPrefix(string(data), "\ufeff"), nil
	}
	decoder, _ := htmlindex.Get(named)
	if decoder == nil || utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		decoder, named = encoding.Nop, ""
	} else {
		// This file is not UTF-8, whatever its mark says.
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	// These decoders never fail: they pass a faulty byte on, or write U+FFFD.
	text, _, _ := transform.String(unicode.BOMOverride(decoder.NewDecoder()), string(data))
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")

	fault := firstFault(text, named != "")
	if fault < 0 {
		return text, nil
	}
	problem := diag.Problem{
		Position: diag.Position{File: path, Line: 1 + strings.Count(text[:fault], "\n")},
		Message:  fmt.Sprintf("the text is not in the UTF-8 encoding: it has the byte 0x%02X", text[fault]),
		Remedy:   "save the file as UTF-8",
	}
	if named != "" {
		problem.Message = "the text is not in the encoding " + named
		problem.Remedy += ", or name the encoding that it has"
	} else if text[fault] == 0 {
		problem.Message += ", as binary files and UTF-16 without a byte-order mark do"
	}
	return text, problem
}

// firstFault is the offset of the first byte that is no text, or -1. In text
// that was converted, U+FFFD stands for such a byte.
func firstFault(text string, converted bool) int {
	if !converted && utf8.ValidString(text) {
		return strings.IndexByte(text, 0)
	}
	for i, r := range text {
		if r == 0 || r == utf8.RuneError && (converted || !strings.HasPrefix(text[i:], "\ufffd")) {
			return i
		}
	}
	return -1
}
