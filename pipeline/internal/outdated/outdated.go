// Package outdated finds the imported results and coverage that are older than the
// code or the tests that they are about.
//
// A committed report is taken to be of the commit that first said what it
// says, and another of the last commit up to a day after the time that it states.
// The code of that commit is compared with today's, function by function.
package outdated

// @relation(TOR-RESULT-13, scope=file)

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// A Query names a project and its place in history.
type Query struct {
	Project *project.Project
	Graph   *trace.Graph
	Repo    *gitrepo.Repo
	Commit  gitrepo.Commit
	// Uncommitted lists the files in which the project differs from the commit.
	Uncommitted []string
}

// A Report is a report that is out of date.
type Report = rules.OutdatedReport

// A Result holds the reports that are out of date, and says what was not checked.
type Result struct {
	Reports []Report
	Notes   []string
}

type search struct {
	Query
	code    *graph
	partsOf ingest.PartsReader
	// isTest holds the files of tests, and traced the functions that have a tag or a result.
	isTest map[string]bool
	traced map[number]bool
	// reachesSource holds the parts that depend on a function of the sources.
	reachesSource reach
	// tested holds the files with a function that some test depends on.
	tested map[string]bool
	// passes gives the passed cases of each report.
	passes map[string][]*trace.Test
}

// Find looks for the reports that are out of date.
func Find(ctx context.Context, q Query) (*Result, error) {
	imported := q.Project.Imported
	if len(imported.Results)+len(imported.Structural) == 0 || len(q.Commit.Parents)+len(q.Uncommitted) == 0 {
		return &Result{}, nil
	}
	origins, notes, err := q.origins(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Notes: notes}
	origins = slices.DeleteFunc(origins, func(o *origin) bool { return len(o.earlier) == 0 })
	if len(origins) == 0 {
		return result, nil
	}
	s := newSearch(q)
	for _, o := range origins {
		maps.DeleteFunc(o.earlier, func(path string, _ version) bool { return !s.isCode(path) })
		c := s.compare(o)
		affected := s.affectedBy(c)
		remeasured := s.measuredAnew(c, affected)
		for _, r := range o.reports {
			for _, stale := range append(s.staleResults(r.name, affected), s.staleCoverage(r.name, remeasured)...) {
				stale.Path = r.name
				stale.Commit = o.commit
				stale.State = c.state
				result.Reports = append(result.Reports, stale)
			}
		}
	}
	return result, ctx.Err()
}

func newSearch(q Query) *search {
	sources, tests := codeOf(q.Project)
	files, partsOf := ingest.Parts(q.Project, slices.Concat(sources, tests))
	s := &search{
		Query: q, code: newGraph(files), partsOf: partsOf,
		isTest: map[string]bool{}, traced: map[number]bool{}, passes: map[string][]*trace.Test{},
	}
	for _, path := range tests {
		s.isTest[path] = true
	}
	functions := s.code.partsOf(func(file string) bool { return !s.isTest[file] })
	functions = slices.DeleteFunc(functions, func(n number) bool { return s.code.nodes[n].isRest() })
	for _, f := range q.Project.Code.Functions {
		n := s.code.add(nodeOf(f))
		s.traced[n] = len(f.Tags) > 0 && !f.FileLevel
		if s.isTest[f.File] && !f.FileLevel {
			functions = append(functions, n) // its file holds its tests too
		}
	}
	s.reachesSource = s.code.dependents(functions)
	s.tested = map[string]bool{}
	for _, reached := range s.code.dependencies(s.partsOfTests()).all {
		n := s.code.nodes[reached]
		if !n.isRest() {
			s.tested[n.file] = true
		}
	}
	for _, t := range q.Graph.Tests {
		for _, f := range t.Functions {
			s.traced[s.code.add(nodeOf(f))] = !f.FileLevel && (t.Result != nil || len(f.Tags) > 0)
		}
		if t.Result != nil && t.Verdict == record.Passed {
			s.passes[t.Result.File] = append(s.passes[t.Result.File], t)
		}
	}
	return s
}

func (s *search) partsOfTests() []number {
	return s.code.partsOf(func(file string) bool { return s.isTest[file] })
}

// isCode knows code by its name, or by its being listed or included.
func (s *search) isCode(path string) bool {
	_, isRead := s.code.files[path]
	return isRead || ingest.IsCode(path)
}

// codeOf lists the files of [code]. Where that names no sources or no tests, all
// the project's code may be such, and a path with "test" in it is taken for a test's.
func codeOf(p *project.Project) (sources, tests []string) {
	listed := map[string]bool{}
	for _, input := range p.Inputs {
		switch input.Kind {
		case project.SourceInput:
			sources = append(sources, input.Path)
			listed[input.Path] = true
		case project.TestInput:
			tests = append(tests, input.Path)
			listed[input.Path] = true
		}
	}
	for _, path := range p.Tree.Paths() {
		isTest := strings.Contains(strings.ToLower(path), "test")
		switch {
		case listed[path] || !ingest.IsCode(path):
		case isTest && len(p.Settings.Code.Tests) == 0:
			tests = append(tests, path)
		case !isTest && len(p.Settings.Code.Sources) == 0:
			sources = append(sources, path)
		}
	}
	return sources, tests
}
