package pipeline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline/internal/records"
	"github.com/dossier/dossier/pipeline/jsondoc"
)

// The stored form of a package's figures, which every later release must read.
// The first three cannot be derived from the commit; the others can.
const (
	runFile      = "data/run.json"
	measuredFile = "data/measured.json"
	importsFile  = "data/imports.json"
	modelsFile   = "data/ism.json"
	casesFile    = "data/cases.json"
	traceFile    = "data/trace.json"
	coverageFile = "data/coverage.json"
	auditFile    = "data/audit.json"
	// A package of the first edition of the rules lacks this one.
	rulesFile = "data/rules.json"
	// Only a project with stubs has this one.
	stubsFile = "data/stubs.json"
	// Only a project with records that people made has this one.
	recordsFile = "data/records.json"
	// These two also rest on other packages. Only a build with a baseline has a diff.
	diffFile    = "data/diff.json"
	historyFile = "data/history.json"
)

type measuredDocument struct {
	Schema int `json:"schema"`
	measured
}

// An importsDocument says where the package keeps the files that were given to
// the build from outside the commit.
type importsDocument struct {
	Schema   int            `json:"schema"`
	JUnit    []importedFile `json:"junit"`
	Coverage []importedFile `json:"coverage"`
}

type importedFile struct {
	Path   string `json:"path"`
	Stored string `json:"stored"`
}

// dataFiles returns the files of a package that are for programs to read.
func (b *Built) dataFiles() (evidence.Files, error) {
	files := evidence.Files{}
	documents := b.documents()
	junit := keepImported(files, b.options.Imports.JUnit)
	structural := keepImported(files, b.options.Imports.Coverage)
	documents[importsFile] = importsDocument{Schema: jsondoc.Schema, JUnit: junit, Coverage: structural}
	for name, document := range documents {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(document); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	if err := keepEvidence(files, b.Project); err != nil {
		return nil, err
	}
	if err := b.keepQualification(files); err != nil {
		return nil, err
	}
	var models bytes.Buffer
	err := ism.WriteXML(&models, b.Design.Models)
	files["ism.xml"] = models.Bytes()
	return files, err
}

// documents gives the JSON documents of the figures, by file.
func (b *Built) documents() map[string]any {
	const schema = jsondoc.Schema
	// An empty list is written as [], not as null.
	ownCoverage := measured{
		Structural: append([]*project.Structural{}, b.measured.Structural...),
		Notices:    append([]project.Notice{}, b.measured.Notices...),
	}
	documents := map[string]any{
		measuredFile: measuredDocument{Schema: schema, measured: ownCoverage},
		modelsFile:   jsondoc.NewModels(b.Design.Models),
		casesFile:    jsondoc.NewCases(b.Campaign.Cases(), b.Design.Effects),
		traceFile:    jsondoc.NewTrace(b.Graph.Requirements, b.Graph.Functions, b.Graph.Tests),
		coverageFile: jsondoc.Coverage{Schema: schema, Report: b.Coverage},
		rulesFile:    rulesDocument{Schema: schema, Edition: coverage.CurrentEdition},
		auditFile:    jsondoc.Audit{Schema: schema, Report: b.Findings},
	}
	if s := b.Project.Spec; len(s.Stubs) > 0 {
		stubs := jsondoc.Stubs{Schema: schema}
		for _, stub := range s.Stubs {
			stubs.Stubs = append(stubs.Stubs, s.UseOf(stub))
		}
		documents[stubsFile] = stubs
	}
	if len(b.Project.Records) > 0 {
		documents[recordsFile] = jsondoc.Records{Schema: schema, Records: b.Project.Records}
	}
	if b.Diff != nil {
		documents[diffFile] = jsondoc.Diff{Schema: schema, Diff: b.Diff}
	}
	if b.History != nil {
		documents[historyFile] = jsondoc.History{Schema: schema, Releases: b.History}
	}
	if b.Run != nil {
		documents[runFile] = jsondoc.Run{Schema: schema, Run: b.Run}
	}
	return documents
}

// keepImported adds to files a numbered copy of each that came from outside the commit.
func keepImported(files evidence.Files, imported []ingest.File) []importedFile {
	list := []importedFile{}
	for _, f := range imported {
		stored := fmt.Sprintf("imported/%d-%s", len(files)+1, records.Portable(path.Base(f.Path)))
		files[stored] = f.Data
		list = append(list, importedFile{Path: f.Path, Stored: stored})
	}
	return list
}

// readData decodes one of a package's data files.
func readData[T any](files evidence.Files, name string) (document T, err error) {
	var stated struct {
		Schema int `json:"schema"`
	}
	if files[name] == nil {
		return document, fmt.Errorf("the package has no %s; build it again", name)
	}
	if err := json.Unmarshal(files[name], &stated); err != nil {
		return document, fmt.Errorf("%s of the package cannot be read: %w", name, err)
	}
	if stated.Schema != jsondoc.Schema {
		return document, fmt.Errorf("%s of the package has format version %d; install a dossier that reads it",
			name, stated.Schema)
	}
	if err := json.Unmarshal(files[name], &document); err != nil {
		return document, fmt.Errorf("%s of the package cannot be read: %w", name, err)
	}
	return document, nil
}

func storedRun(p *evidence.Package) (*record.Run, error) {
	stored, err := readData[jsondoc.Run](p.Files, runFile)
	if err == nil && (stored.Run == nil || slices.Contains(stored.Records, nil)) {
		err = fmt.Errorf("%s of the package holds no run", runFile)
	}
	return stored.Run, err
}

var errEmptyEntry = errors.New("the package's data has an empty entry")

func storedCoverage(p *evidence.Package) (*coverage.Report, error) {
	r, err := readData[coverage.Report](p.Files, coverageFile)
	if slices.Contains(r.Requirements, nil) || slices.Contains(r.Conditions, nil) ||
		slices.Contains(r.Inputs, nil) || slices.Contains(r.Code, nil) {
		err = errEmptyEntry
	}
	return &r, err
}
