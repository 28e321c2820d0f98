package rules

// @relation(TOR-COV-18, scope=file)

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// A justification is tied to its line by the code around it, never by a line's number. Why a line cannot run
// depends on what leads to it, so that code is the whole function, with the macros, types and variables that it uses.

// A scope is a function, or all that its file has outside functions.
type scope struct {
	subject, digest string
	// name is the function's, or project.FileLevelName.
	name  string
	lines []scopedLine
}

// A scopedLine is a line that has code.
type scopedLine struct {
	number int
	// code is without comments, and offset counts the scope's code before it.
	code   string
	offset int
}

func squeezed(code string) string { return strings.Join(strings.Fields(code), "") }

// codeFiles cuts the project's files into scopes, each once.
type codeFiles struct {
	project *project.Project
	scopes  map[string][]*scope
}

func newCodeFiles(p *project.Project) *codeFiles {
	return &codeFiles{project: p, scopes: map[string][]*scope{}}
}

// of gives no scopes for a file that cannot be read.
func (c *codeFiles) of(file string) []*scope {
	if scopes, known := c.scopes[file]; known {
		return scopes
	}
	c.scopes[file] = nil
	if _, exists := slices.BinarySearch(c.project.Tree.Paths(), file); !exists {
		return nil
	}
	data, err := c.project.Tree.Read(file)
	if err != nil {
		return nil
	}
	// The code of a file whose functions cannot be told lies outside them.
	functions, _ := ingest.FunctionsIn(c.project, file, data, false)
	lines, indented := ingest.CodeLines(file, data)
	c.scopes[file] = scopesOf(file, lines, indented, functions)
	used := newDefinitions(file, ingest.Definitions(c.project, []string{file}))
	for _, s := range c.scopes[file] {
		s.digest = project.Digest(s.digest + used.digestFor(s.name))
	}
	return c.scopes[file]
}

// scopesOf gives each line to the outermost function around it. indented says that indentation has a meaning.
func scopesOf(file string, lines []string, indented bool, functions []*project.Function) []*scope {
	scopes := []*scope{{subject: file + ":" + project.FileLevelName, name: project.FileLevelName}}
	owners := make([]int, len(lines))
	slices.SortStableFunc(functions, func(f, g *project.Function) int { return f.Line - g.Line })
	end := 0
	for _, f := range functions {
		last := min(max(f.Line, f.EndLine), len(lines))
		if f.FileLevel || last <= end {
			continue
		}
		for number := max(f.Line, end+1); number <= last; number++ {
			owners[number-1] = len(scopes)
		}
		scopes = append(scopes, &scope{subject: f.Subject(), name: f.Name})
		end = last
	}
	texts := make([]strings.Builder, len(scopes))
	for i, line := range lines {
		code := strings.TrimSpace(line)
		if code == "" {
			continue
		}
		s, text := scopes[owners[i]], &texts[owners[i]]
		s.lines = append(s.lines, scopedLine{number: i + 1, code: code, offset: text.Len()})
		if indented {
			text.WriteString(strings.Repeat("\x00", strings.Index(line, code)+1))
		}
		text.WriteString(squeezed(code))
	}
	for i, s := range scopes {
		s.digest = project.Digest(texts[i].String())
	}
	return scopes
}

// anchor ties a justification to a line, and reports whether that has code.
func (c *codeFiles) anchor(j *Justification, at diag.Position) bool {
	for _, s := range c.of(at.File) {
		for _, line := range s.lines {
			if line.number == at.Line {
				j.Subject = s.subject
				j.Digest = s.digest
				j.Code = project.Wording(line.code)
				j.Offset = line.offset
				return true
			}
		}
	}
	return false
}

// find gives the place that a justification's line has now, unless its code has changed.
func (c *codeFiles) find(j *Justification) (diag.Position, bool) {
	file, _, _ := strings.Cut(j.Subject, ":")
	for _, s := range c.of(file) {
		if s.subject != j.Subject || s.digest != j.Digest {
			continue
		}
		for _, line := range s.lines {
			if line.offset == j.Offset && squeezed(line.code) == squeezed(j.Code) {
				return diag.Position{File: file, Line: line.number}, true
			}
		}
	}
	return diag.Position{}, false
}

// isUnique reports whether no other line of its function reads like that of a justification.
func (c *codeFiles) isUnique(j *Justification) bool {
	alike := 0
	for _, s := range c.of(j.Source.File) {
		for _, line := range s.lines {
			if s.subject == j.Subject && squeezed(line.code) == squeezed(j.Code) {
				alike++
			}
		}
	}
	return alike == 1
}
