// Package records reads and writes the records that people make, and tells which of their entries still cover
// what the project holds.
//
// Call Read, let package history say who made the records, and then call Book.Weigh. Book.Draft makes new ones.
package records

// @relation(TOR-REC-5, scope=file)

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// formatVersion is that of a record's file.
const formatVersion = 1

// written is a record as its file has it.
type written struct {
	Version         int                `toml:"version"`
	ID              string             `toml:"id"`
	Kind            project.RecordKind `toml:"kind"`
	Method          project.Method     `toml:"method,omitempty"`
	Result          string             `toml:"result"`
	Checklist       string             `toml:"checklist,omitempty"`
	ChecklistDigest string             `toml:"checklist_digest,omitempty"`
	Comment         string             `toml:"comment,omitempty"`
	Answers         []string           `toml:"answers,omitempty"`
	Seal            string             `toml:"seal"`
	Evidence        []writtenEvidence  `toml:"evidence,inline,multiline,omitempty"`
	Subjects        []writtenEntry     `toml:"subjects,inline,multiline"`
}

type writtenEvidence struct {
	Path   string `toml:"path"`
	SHA256 string `toml:"sha256"`
}

type writtenEntry struct {
	Name   string `toml:"name"`
	Digest string `toml:"digest"`
	Code   string `toml:"code,omitempty"`
}

// results holds the words for a pass and a failure, by the kind of record.
var results = map[project.RecordKind]struct{ passed, failed string }{
	project.Review:       {passed: "accepted", failed: "rejected"},
	project.Verification: {passed: "passed", failed: "failed"},
}

var methods = []project.Method{project.ByReview, project.ByAnalysis, project.ByTest}

const rewrite = `restore the file from git, or remove it and run "dossier review" or "dossier record" again`

// digest identifies some texts. Users' records hold it, so it must stay as it is.
func digest(texts ...string) string {
	joined := make([]byte, 0, 512)
	for _, text := range texts {
		joined = append(strconv.AppendInt(joined, int64(len(text)), 10), ':')
		joined = append(joined, text...)
	}
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:12])
}

// seal identifies what a record says of all its entries, but for the comment. It shows a slip of the hand where
// history cannot, and is no signature.
func seal(r *project.Record) string {
	texts := []string{
		r.ID, string(r.Kind), string(r.Method), r.Result(), r.Checklist, r.ChecklistDigest, strings.Join(r.Answers, " "),
	}
	for _, file := range r.Evidence {
		texts = append(texts, file.Path, file.SHA256)
	}
	return digest(texts...)
}

// Head identifies all that a record says beside its entries.
func Head(r *project.Record) string { return digest(seal(r), project.Wording(r.Comment)) }

// text gives a record's file.
func text(r *project.Record) ([]byte, error) {
	w := written{
		Version: formatVersion, ID: r.ID, Kind: r.Kind, Method: r.Method, Result: r.Result(), Checklist: r.Checklist,
		ChecklistDigest: r.ChecklistDigest, Comment: r.Comment, Answers: r.Answers, Seal: seal(r),
	}
	for _, file := range r.Evidence {
		w.Evidence = append(w.Evidence, writtenEvidence{Path: file.Path, SHA256: file.SHA256})
	}
	for _, e := range r.Entries {
		w.Subjects = append(w.Subjects, writtenEntry{Name: e.Subject, Digest: e.Digest, Code: e.Code})
	}
	body, err := toml.Marshal(w)
	const about = "# Whoever commits this record answers for it. To say something else, make a new one.\n"
	return append([]byte(about), body...), err
}

// Parse reads some version of a record's file. Its entries are InForce, or Altered if it has passed and its seal
// does not fit.
func Parse(path string, data []byte) (*project.Record, error) {
	content, err := source.Text(path, data)
	if err != nil {
		return nil, err
	}
	var w written
	err = toml.NewDecoder(strings.NewReader(content)).DisallowUnknownFields().Decode(&w)
	f := file{path: path, lines: strings.Split(content, "\n")}
	if w.Version > formatVersion {
		f.problems.Add(f.at("version"), fmt.Sprintf("the record has format version %d", w.Version),
			"install a dossier that reads it")
		return nil, f.problems.Err()
	}
	if err != nil {
		f.explain(err)
		return nil, f.problems.Err()
	}
	f.check(&w)
	r := &project.Record{
		ID: w.ID, File: path, Kind: w.Kind, Method: w.Method, Passed: w.Result == results[w.Kind].passed,
		Checklist: w.Checklist, ChecklistDigest: w.ChecklistDigest, Comment: w.Comment, Answers: w.Answers,
	}
	for _, file := range w.Evidence {
		r.Evidence = append(r.Evidence, project.Evidence{Path: file.Path, SHA256: file.SHA256})
	}
	r.Entries = f.entries(r, w.Subjects)
	if len(f.problems) > 0 {
		return nil, f.problems.Err()
	}
	if r.Passed && w.Seal != seal(r) {
		for _, e := range r.Entries {
			e.State, e.Reason = project.Altered, "the record was edited by hand"
		}
	}
	return r, nil
}

// A file is a record's text, and what is wrong with it.
type file struct {
	path     string
	lines    []string
	problems diag.List
}

// at is where a key is written, or else the first line.
func (f *file) at(key string) diag.Position {
	line := slices.IndexFunc(f.lines, func(line string) bool {
		before, _, _ := strings.Cut(line, "=")
		return strings.TrimSpace(before) == key
	})
	return diag.Position{File: f.path, Line: max(line, 0) + 1}
}

func (f *file) explain(err error) {
	at := diag.Position{File: f.path, Line: 1}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			at.Line, at.Column = e.Position()
			f.problems.Add(at, "the key "+strings.Join(e.Key(), ".")+" is unknown", rewrite)
		}
		return
	}
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		at.Line, at.Column = e.Position()
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.HasPrefix(message, "cannot ") {
		message = "this key has the wrong kind of value"
	}
	f.problems.Add(at, message, rewrite)
}

// @implements TOR-INPUT-7
func (f *file) check(w *written) {
	words, known := results[w.Kind]
	verifies := w.Kind == project.Verification
	switch {
	case w.Version != formatVersion:
		f.problems.Add(f.at("version"), "the record lacks version = 1", rewrite)
	case w.ID == "":
		f.problems.Add(f.at("id"), "the record has no id", rewrite)
	case !known:
		f.problems.Add(f.at("kind"), fmt.Sprintf(`the kind is %q, not "review" or "verification"`, w.Kind), rewrite)
	case w.Result != words.passed && w.Result != words.failed:
		message := fmt.Sprintf("the result is %q, not %q or %q", w.Result, words.passed, words.failed)
		f.problems.Add(f.at("result"), message, rewrite)
	case verifies && !slices.Contains(methods, w.Method), !verifies && w.Method != "":
		f.problems.Add(f.at("method"), fmt.Sprintf("%q is not a method of a %s", w.Method, w.Kind), rewrite)
	case verifies && len(w.Evidence) == 0:
		f.problems.Add(f.at("evidence"), "the record names no evidence", rewrite)
	case len(w.Subjects) == 0:
		f.problems.Add(f.at("subjects"), "the record names no subject", "remove the file")
	}
}

var entryStart = lazy.Regexp(`^[\s{]*name\s*=`)

func (f *file) entries(r *project.Record, subjects []writtenEntry) []*project.Entry {
	var lines []int
	for i, line := range f.lines {
		if strings.HasPrefix(line, "  {name = ") || entryStart.MatchString(line) {
			lines = append(lines, i+1)
		}
	}
	if len(lines) != len(subjects) {
		lines = slices.Repeat([]int{f.at("subjects").Line}, len(subjects))
	}
	entries := make([]*project.Entry, len(subjects))
	for i, s := range subjects {
		entries[i] = &project.Entry{
			Record: r, Subject: s.Name, Line: lines[i], Digest: s.Digest, Code: s.Code, State: project.InForce,
		}
		if s.Name == "" || s.Digest == "" {
			f.problems.Add(entries[i].Position(), "the entry "+cmp.Or(s.Name, "here")+" lacks its name or digest", rewrite)
		}
	}
	return entries
}
