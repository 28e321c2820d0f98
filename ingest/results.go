package ingest

import (
	"bytes"
	"slices"

	"github.com/dossier/dossier/ingest/internal/results"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

func (l *loader) readResults(o Options) {
	if files := l.reports("results.junit", l.Settings.Results.JUnit, o.JUnit, project.ResultsInput); len(files) > 0 {
		ids, known := make([]string, len(l.Requirements)), make(map[string]bool, len(l.Requirements))
		for i, r := range l.Requirements {
			ids[i], known[r.ID] = r.ID, true
		}
		found, notices, err := results.JUnit(files, l.Code, ids)
		results.AddStrayIDs(found, known)
		l.Imported.Results, l.Notices = found, append(l.Notices, notices...)
		l.problems.Take(l.Settings.At("results.junit"), err)
	}
	if files := l.reports("results.coverage", l.Settings.Results.Coverage, o.Coverage, project.CoverageInput); len(files) > 0 {
		found, notices, err := results.Coverage(files, measuredProject(l.Project, l.files.inputs()))
		l.Imported.Structural, l.Notices = found, append(l.Notices, notices...)
		l.problems.Take(l.Settings.At("results.coverage"), err)
	}
}

// reports gathers the files that a setting names and those from outside. One
// that is both counts once.
func (l *loader) reports(key string, globs []string, outside []File, kind project.InputKind) []results.File {
	var files []results.File
	paths := l.glob(key, globs)
	contents, errs := make([][]byte, len(paths)), make([]error, len(paths))
	together.Each(len(paths), func(i int) { contents[i], errs[i] = l.files.as(kind).Read(paths[i]) })
	for i, path := range paths {
		l.problems.Take(diag.Position{File: path}, errs[i])
		if errs[i] == nil {
			files = append(files, results.File{Path: path, Data: contents[i]})
		}
	}
	own := len(files)
	for _, f := range outside {
		if i := slices.IndexFunc(files[:own], func(in results.File) bool { return in.Path == f.Path }); i >= 0 {
			if bytes.Equal(files[i].Data, f.Data) {
				continue
			}
			f.Path += " (not committed)"
		}
		l.files.note(f.Path, kind, f.Data)
		files = append(files, results.File(f))
	}
	return files
}

// Structural reads the coverage reports that a run of the project has made.
func Structural(p *project.Project, reports []File) ([]*project.Structural, []project.Notice, error) {
	files := make([]results.File, len(reports))
	for i, f := range reports {
		files[i] = results.File(f)
	}
	return results.Coverage(files, measuredProject(p, p.Inputs))
}

func measuredProject(p *project.Project, inputs []project.Input) results.Project {
	measured := results.Project{Tree: p.Tree, PathMap: p.Settings.Results.PathMap}
	for _, f := range p.Code.Functions {
		measured.Sources = append(measured.Sources, f.File) // though it may hold its tests too
	}
	for _, input := range inputs {
		switch input.Kind {
		case project.SourceInput:
			measured.Sources = append(measured.Sources, input.Path)
		case project.TestInput:
			measured.Tests = append(measured.Tests, input.Path)
		}
	}
	slices.Sort(measured.Sources)
	measured.Sources = slices.Compact(measured.Sources)
	return measured
}

// Inputs lists every file of a loaded project that has been read so far, by Load
// or through Project.Tree, with its digest.
func Inputs(p *project.Project) []project.Input {
	if tree, ok := p.Tree.(indexed); ok {
		return tree.inputs()
	}
	return p.Inputs
}
