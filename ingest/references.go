package ingest

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A referenceFinder follows Doorstop's references into the code. Where Doorstop takes the first line that has a
// keyword, it links only a function that is alone in having it.
type referenceFinder struct {
	tree source.Tree
	code *project.Code
	// texts holds the files that were read so far.
	texts map[string]string
}

func (r *referenceFinder) find(relation project.FileRelation) ([]*project.Function, diag.Problem) {
	if relation.Path == "" {
		files := slices.DeleteFunc(slices.Clone(r.tree.Paths()), func(file string) bool { return !r.hasFunctions(file) })
		isOther := func(file string) bool { return path.Base(file) != relation.Keyword }
		named := slices.DeleteFunc(slices.Clone(files), isOther)
		if len(named) == 1 {
			return functionsNamed(*r.code, project.FileRelation{Path: named[0]}), diag.Problem{}
		}
		return r.withKeyword(files, relation)
	}
	file := cleanGlob(relation.Path)
	_, exists := slices.BinarySearch(r.tree.Paths(), file)
	switch {
	case !exists:
		return nil, missingFile(relation.Path)
	case !r.hasFunctions(file) && !code.Knows(file): // a data sheet implements nothing
		return nil, diag.Problem{}
	case !r.hasFunctions(file):
		return nil, diag.Problem{Message: file + ", where no function or test was read", Remedy: "list it under [code]"}
	case relation.Keyword == "":
		return functionsNamed(*r.code, relation), diag.Problem{}
	}
	return r.withKeyword([]string{file}, relation)
}

func (r *referenceFinder) functionsIn(file string) []*project.Function {
	all := slices.Concat(inFile(r.code.Functions, file), inFile(r.code.Tests, file))
	return slices.DeleteFunc(all, func(f *project.Function) bool { return f.FileLevel })
}

func (r *referenceFinder) hasFunctions(file string) bool { return len(r.functionsIn(file)) > 0 }

// linesWith gives the lines of a file, or none if a keyword is not in it.
func (r *referenceFinder) linesWith(file, keyword string) []string {
	text, known := r.texts[file]
	if !known {
		data, _ := r.tree.Read(file) // what cannot be read has no keyword
		text, _ = source.Text(file, data)
		r.texts[file] = text
	}
	if !strings.Contains(text, keyword) {
		return nil
	}
	return strings.Split(text, "\n")
}

// elsewhere names a file of code that has a keyword outside a function. A test that uses a constant or a library's
// function is not what a reference to that means.
func (r *referenceFinder) elsewhere(f *project.Function, keyword string, word *regexp.Regexp) string {
	for _, file := range r.tree.Paths() {
		if !code.Knows(file) {
			continue
		}
		lines := r.linesWith(file, keyword)
		if file == f.File {
			first, end := withComment(lines, f)
			lines = slices.Delete(lines, first, end)
		}
		if slices.ContainsFunc(lines, word.MatchString) {
			return file
		}
	}
	return ""
}

// withKeyword finds the function that a keyword is the name of, or else the one in or above which it stands.
func (r *referenceFinder) withKeyword(
	files []string, relation project.FileRelation,
) ([]*project.Function, diag.Problem) {
	word := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(relation.Keyword, "?")) + `($|\W)`)
	var named, holding []*project.Function
	for _, file := range files {
		lines := r.linesWith(file, relation.Keyword)
		if lines == nil {
			continue
		}
		for _, f := range r.functionsIn(file) {
			first, end := withComment(lines, f)
			switch {
			case strings.HasSuffix(scoped(f.Name), scoped(relation.Keyword)):
				named = append(named, f)
			case slices.ContainsFunc(lines[first:end], word.MatchString):
				holding = append(holding, f)
			}
		}
	}
	if named == nil && len(holding) == 1 && relation.Path == "" {
		other := r.elsewhere(holding[0], relation.Keyword, word)
		if other != "" {
			return nil, diag.Problem{
				Message: fmt.Sprintf("%q, which is in %s and elsewhere in %s", relation.Keyword, holding[0].Name, other),
				Remedy:  "name the file too, under references",
			}
		}
	}
	found := holding
	if named != nil {
		found = named
	}
	where := cmp.Or(relation.Path, "the files of [code]")
	switch len(found) {
	case 0:
		return nil, diag.Problem{
			Message: fmt.Sprintf("%q, which no function or test in %s has", relation.Keyword, where),
			Remedy:  "write it in the function, or in the comment right above",
		}
	case 1:
		return found, diag.Problem{}
	}
	return nil, diag.Problem{
		Message: fmt.Sprintf("%q, which both %s and %s have", relation.Keyword, found[0].Subject(), found[1].Subject()),
		Remedy:  "give each function a keyword and an entry of its own under references",
	}
}

var commentLine = lazy.Regexp(`^\s*(//|/\*|\*|# |--|@)`)

// withComment bounds the lines of a function, with the comments and annotations right above it.
func withComment(lines []string, f *project.Function) (first, end int) {
	end = min(f.EndLine, len(lines))
	first = min(max(f.Line-1, 0), end)
	for first > 0 && commentLine.MatchString(lines[first-1]) {
		first--
	}
	return first, end
}

// linkedBy gives the functions of today that a relation in another version of a requirement names.
func linkedBy(p *project.Project, id string, relation project.FileRelation) (found []*project.Function) {
	if !relation.Reference {
		return functionsNamed(p.Code, relation)
	}
	i := slices.IndexFunc(p.Requirements, func(r *project.Requirement) bool { return r.ID == id })
	if i < 0 {
		return nil
	}
	for _, today := range p.Requirements[i].Files {
		if today.Path != relation.Path || today.Keyword != relation.Keyword {
			continue
		}
		given := project.Tag{ID: id, File: today.File, Line: today.Line}
		for _, f := range slices.Concat(p.Code.Functions, p.Code.Tests) {
			if slices.Contains(f.Tags, given) {
				found = append(found, f)
			}
		}
	}
	return found
}
