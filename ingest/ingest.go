// Package ingest reads a project from a commit or a work tree: its settings,
// requirements, scripts, code tags and outside results.
//
// Call Load. It starts no command, and reports every problem of the input in
// one error, each with its file, line, column and remedy.
package ingest

import (
	"context"
	"slices"

	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// Options adds to what the settings name.
type Options struct {
	// JUnit and Coverage are files from outside the tree, such as those that a
	// CI job has just made.
	JUnit, Coverage []File
}

// A File is a file from outside the tree, with the path to show for it.
type File struct {
	Path string
	Data []byte
}

// A loader gathers the project and the problems found on the way.
type loader struct {
	*project.Project
	files    *index
	problems diag.List
	// entries are the links to functions that are written outside the code.
	entries []entry
	// sets are the documents as they were read, and misread the problems of understanding them.
	sets    []document.Set
	misread diag.List
}

// Load reads the project whose dossier.toml stands at the top of the tree.
func Load(ctx context.Context, tree source.Tree, o Options) (*project.Project, error) {
	files := newIndex(tree)
	settings, err := readSettings(files.as(project.SettingsInput))
	if settings == nil {
		return nil, err
	}
	l := &loader{Project: &project.Project{Settings: settings, Tree: files.as(project.DataInput)}, files: files}
	l.problems.Take(diag.Position{}, err)
	l.readAll(o)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	l.Inputs = files.inputs()
	return l.Project, nil
}

// readAll reads what the settings name.
func (l *loader) readAll(o Options) {
	l.completeC()
	l.readDocumentsAndCode()
	l.linkCode()
	l.readResults(o)
	l.readProblemReports()
	l.checkComponents()
	l.Scripts = l.readTexts("tests.scripts", l.Settings.Tests.Scripts, project.ScriptInput)
	l.Testlets = l.readTexts("tests.testlets", l.Settings.Tests.Testlets, project.TestletInput)
}

// readDocumentsAndCode reads both at once, and reports as if one had followed
// the other.
func (l *loader) readDocumentsAndCode() {
	beside := &loader{Project: &project.Project{Settings: l.Settings, Tree: l.Tree}, files: l.files}
	var tests []string
	var reading together.Group
	reading.Go(func() { tests = beside.readCode() })
	l.readDocuments()
	reading.Wait()
	l.Code, l.Notices, l.problems = beside.Code, append(l.Notices, beside.Notices...), append(l.problems, beside.problems...)
	l.Notes, l.Unmatched = append(l.Notes, beside.Notes...), append(l.Unmatched, beside.Unmatched...)
	l.files.relabel(tests, project.TestInput)
}

func (l *loader) readDocuments() {
	var entries []formats.Entry
	for i, documents := range l.Settings.Documents {
		entries = append(entries, formats.Entry{Settings: documents, Paths: l.glob(documentsKey(i), documents.Paths)})
	}
	sets, err := formats.ReadAll(l.files.as(project.DocumentInput), entries)
	l.problems.Take(l.Settings.At("documents.0"), err)
	before := len(l.problems)
	l.understand(sets)
	l.sets, l.misread = sets, slices.Clone(l.problems[before:])
}

func (l *loader) readCode() (tests []string) {
	sources, tests := l.glob("code.sources", l.Settings.Code.Sources), l.glob("code.tests", l.Settings.Code.Tests)
	found, notices, err := code.Read(l.files.as(project.SourceInput), sources, tests)
	l.Code, l.Notices = found, append(l.Notices, notices...)
	l.problems.Take(l.Settings.At("code"), err)
	return tests
}

func (l *loader) readTexts(key string, globs []string, kind project.InputKind) []project.File {
	var files []project.File
	for _, path := range l.glob(key, globs) {
		text, err := readText(l.files.as(kind), path)
		l.problems.Take(diag.Position{File: path}, err)
		files = append(files, project.File{Path: path, Text: text})
	}
	return files
}

func readText(tree source.Tree, path string) (string, error) {
	data, err := tree.Read(path)
	if err != nil {
		return "", err
	}
	return source.Text(path, data)
}
