package ingest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

const unmatchedRelation project.Rule = "unmatched-relation"

var (
	testRole = lazy.Regexp(`(?i)test|verif`)
	testPath = lazy.Regexp(`(?i)(^|[^a-z])[iu]?test|tests?([^a-z]|$)`)
)

// linkFiles gives each requirement the functions and tests that its File relations name.
func (l *loader) linkFiles() {
	settings := l.Settings.Code
	related := func(r *project.Requirement) bool { return len(r.Files) > 0 }
	if len(settings.Sources)+len(settings.Tests) == 0 || !slices.ContainsFunc(l.Requirements, related) {
		return
	}
	finder := referenceFinder{tree: l.Tree, code: &l.Code, texts: map[string]string{}}
	for _, r := range l.Requirements {
		for _, relation := range r.Files {
			find := l.related
			if relation.Reference {
				find = finder.find
			}
			found, problem := find(relation)
			tag(found, r.ID, relation.Position)
			if problem.Message != "" {
				problem.Position, problem.Message = relation.Position, r.ID+" names "+problem.Message
				l.Notices = append(l.Notices, project.Notice{Rule: unmatchedRelation, Subject: r.ID, Problem: problem})
			}
		}
	}
}

// related finds what a relation names, or says why it cannot. What holds no function is linked as its file.
func (l *loader) related(relation project.FileRelation) ([]*project.Function, diag.Problem) {
	file := cleanGlob(relation.Path)
	_, exists := slices.BinarySearch(l.Tree.Paths(), file)
	if !exists {
		return nil, missingFile(relation.Path)
	}
	found := functionsNamed(l.Code, relation)
	ofTests := testRole.MatchString(relation.Role) || testPath.MatchString(file) || len(inFile(l.Code.Tests, file)) > 0
	switch part := cmp.Or(relation.Function, relation.Class); {
	case len(found) > 0:
		return found, diag.Problem{}
	case part != "":
		return nil, diag.Problem{
			Message: fmt.Sprintf("%s in %s, where no single function or class of that name was read", part, file),
			Remedy:  `write the name as "dossier trace" shows it, and list the file under [code]`,
		}
	case ofTests:
		return nil, diag.Problem{
			Message: file + ", where no test that it could mean was read",
			Remedy:  "list the file under tests in [code], or verify the requirement with a record",
		}
	}
	return []*project.Function{l.fileEntry(file)}, diag.Problem{}
}

func missingFile(name string) diag.Problem {
	return diag.Problem{
		Message: "the file " + name + ", which does not exist",
		Remedy:  "write its path from the folder of dossier.toml",
	}
}

// fileEntry returns the entry for what a source holds beside its functions, and makes it if there is none.
func (l *loader) fileEntry(file string) *project.Function {
	for _, f := range inFile(l.Code.Functions, file) {
		if f.FileLevel {
			return f
		}
	}
	// The evidence now rests on the file, though [code] may not list it.
	_, err := l.files.as(project.SourceInput).Read(file)
	l.problems.Take(diag.Position{File: file}, err)
	entry := &project.Function{
		Name: project.FileLevelName, FileLevel: true, Position: diag.Position{File: file, Line: 1}, EndLine: 1,
	}
	l.Code.Functions = slices.Insert(l.Code.Functions, firstIn(l.Code.Functions, file), entry)
	return entry
}

func firstIn(functions []*project.Function, file string) int {
	i, _ := slices.BinarySearchFunc(functions, file, func(f *project.Function, file string) int {
		return cmp.Compare(f.File, file)
	})
	return i
}

func inFile(functions []*project.Function, file string) []*project.Function {
	return functions[firstIn(functions, file):firstIn(functions, file+"\x00")]
}

// functionsNamed looks among the sources, and then the tests. What is said of a whole file of code is not said of
// the tests in it, and a test implements nothing.
func functionsNamed(code project.Code, relation project.FileRelation) []*project.Function {
	file := cleanGlob(relation.Path)
	found := narrow(inFile(code.Functions, file), relation)
	tests := narrow(inFile(code.Tests, file), relation)
	switch {
	case testRole.MatchString(relation.Role):
		return tests
	case len(found) > 0 || strings.Contains(strings.ToLower(relation.Role), "implement"):
		return found
	}
	return tests
}

// scoped writes a name with a dot before each of its parts.
func scoped(name string) string { return "." + strings.ReplaceAll(name, "::", ".") }

func narrow(functions []*project.Function, relation project.FileRelation) []*project.Function {
	keep := func(wanted func(f *project.Function) bool) []*project.Function {
		unwanted := func(f *project.Function) bool { return f.FileLevel || !wanted(f) }
		return slices.DeleteFunc(slices.Clone(functions), unwanted)
	}
	name := relation.Function
	switch {
	case len(name) > 2 && strings.HasPrefix(name, "/") && strings.HasSuffix(name, "/"):
		pattern, err := regexp.Compile(name[1 : len(name)-1])
		return keep(func(f *project.Function) bool { return err == nil && pattern.MatchString(f.Name) })
	case name != "":
		name = fullName(functions, scoped(name))
		return keep(func(f *project.Function) bool { return scoped(f.Name) == name })
	case relation.Class != "":
		return keep(func(f *project.Function) bool { return strings.Contains(scoped(f.Name), scoped(relation.Class)+".") })
	case relation.To > 0:
		return keep(func(f *project.Function) bool { return f.Line <= relation.To && f.EndLine >= relation.From })
	}
	return keep(func(*project.Function) bool { return true })
}

// fullName completes a name that has more scopes than we write, or fewer, if only one function can be meant.
func fullName(functions []*project.Function, name string) string {
	var near []string
	for _, f := range functions {
		own := scoped(f.Name)
		if own == name {
			return name
		}
		if (strings.HasSuffix(own, name) || strings.HasSuffix(name, own)) && !slices.Contains(near, own) {
			near = append(near, own)
		}
	}
	if len(near) == 1 {
		return near[0]
	}
	return name
}
