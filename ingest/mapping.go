package ingest

// @relation(TOR-TAG-10, scope=file)

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// An entry links a function to requirements from outside the code.
type entry struct {
	diag.Position
	// file is empty where the name alone is to find the function.
	file, name string
	ids        []string
	// mayBeTest is set in a mapping file. An attribute says only what implements its requirement.
	mayBeTest bool
}

// newEntry reads "NAME" or "PATH:NAME". The colons of "Queue::push" part nothing.
func newEntry(at diag.Position, written string, ids []string) entry {
	written = strings.TrimSuffix(strings.Trim(written, " \t\u00a0`"), "()")
	e := entry{Position: at, name: written, ids: ids}
	file, name, found := strings.Cut(written, ":")
	if found && !strings.HasPrefix(name, ":") {
		e.file, e.name = cleanGlob(strings.TrimSpace(file)), strings.TrimSpace(name)
	}
	return e
}

// readMapping reads rows of a function and its requirements.
func readMapping(path, text string) (entries []entry, err error) {
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma, rows.Comment, rows.FieldsPerRecord = separatorOf(text), '#', -1
	rows.TrimLeadingSpace = rows.Comma != '\t'
	for first := true; ; {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return entries, nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return entries, diag.Problem{
				Position: diag.Position{File: path, Line: fault.StartLine},
				Message:  "the row cannot be read: " + fault.Err.Error(),
				Remedy:   "put quotes around a whole cell, or around none of it",
			}
		}
		line, _ := rows.FieldPos(0)
		e := newEntry(diag.Position{File: path, Line: line}, row[0], parents(strings.Join(row[1:], ",")))
		e.mayBeTest = true
		if e.name == "" && len(e.ids) == 0 {
			continue
		}
		if !first || !strings.EqualFold(e.name, "function") {
			entries = append(entries, e)
		}
		first = false
	}
}

// separatorOf takes the first in the first row, since spreadsheets write any of three.
func separatorOf(text string) rune {
	for line := range strings.Lines(text) {
		if i := strings.IndexAny(strings.TrimSpace(line), ",;\t"); i >= 0 && line[0] != '#' {
			return rune(strings.TrimSpace(line)[i])
		}
	}
	return ','
}

// attributeEntries reads the functions that an attribute names, if it is the one of [code].
func attributeEntries(settings project.CodeSettings, id string, a document.Attribute) (entries []entry) {
	if settings.Attribute == "" || !strings.EqualFold(a.Key, settings.Attribute) {
		return nil
	}
	for written := range strings.FieldsFuncSeq(a.Value, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		e := newEntry(a.Position, strings.TrimSuffix(strings.TrimSpace(written), "."), []string{id})
		if !isNothing(e.name) || e.file != "" {
			entries = append(entries, e)
		}
	}
	return entries
}

// EntriesIn reads another version of a mapping file or a document. It gives for the name of each function the
// requirements that the file links it to.
func EntriesIn(p *project.Project, path string, data []byte) map[string][]string {
	// What cannot be read holds no entries.
	var entries []entry
	if IsDocument(p, path) {
		requirements, _ := RequirementsIn(p, path, data)
		for _, r := range requirements {
			for _, a := range r.Attributes {
				attribute := document.Attribute{Key: a.Key, Value: a.Value}
				entries = append(entries, attributeEntries(p.Settings.Code, r.ID, attribute)...)
			}
			for _, relation := range r.Files {
				for _, f := range linkedBy(p, r.ID, relation) {
					entries = append(entries, entry{name: f.Name, ids: []string{r.ID}})
				}
			}
		}
	} else {
		text, _ := source.Text(path, data)
		entries, _ = readMapping(path, text)
	}
	linked := map[string][]string{}
	for _, e := range entries {
		linked[e.name] = append(linked[e.name], e.ids...)
	}
	return linked
}
