package symbol

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

// A Mention is a place at which a symbol is named.
type Mention struct {
	Text *workspace.Text
	workspace.Span
	// Doubtful is set where another symbol of that name may be meant.
	Doubtful bool
}

// reads reports whether a file is one in which people name requirements. Reports that tools have made are not.
func (t *Table) reads(file string) bool {
	switch t.Kind(file) {
	case project.ResultsInput, project.CoverageInput, project.DataInput:
		return false
	case "":
		return rules.IsDecision(file) || project.IsRecord(file)
	}
	return true
}

// Mentions lists the places that name a symbol, its definition too, by path and in order.
func (t *Table) Mentions(s Symbol) (all []Mention) {
	for _, file := range t.Project.Tree.Paths() {
		if !t.reads(file) {
			continue
		}
		text := t.Text(file)
		for _, span := range text.Find(s.Word, s.Lexeme(), workspace.Span{End: len(text.Content)}) {
			m := Mention{Text: text, Span: span}
			if s.Kind == Requirement && t.namesRequirement(m, s.Word) {
				all = append(all, m)
			} else if s.Kind != Requirement && t.namesData(m, s.Word) {
				meant := t.meanings(text, span)
				m.Doubtful = len(meant) > 1
				if slices.Contains(meant, s) {
					all = append(all, m)
				}
			}
		}
	}
	return all
}

// Defining finds where a symbol is defined. In a file that is no text that is its start.
func (t *Table) Defining(s Symbol) Mention {
	r := s.Definition
	m := Mention{Text: t.Text(r.File)}
	if r.Place != "" {
		return m
	}
	within, found := t.Wording(r)
	if s.Kind == Requirement || !found {
		within = t.Block(r)
	}
	m.Span, found = m.Text.First(s.Word, s.Lexeme(), within)
	if !found {
		m.Span = m.Text.Line(r.Line)
	}
	return m
}

// Head finds the name of a function where it is defined.
func (t *Table) Head(f *project.Function) Mention {
	m := Mention{Text: t.Text(f.File)}
	line := m.Text.Line(f.Line)
	span, found := m.Text.First(f.Name[strings.LastIndexAny(f.Name, ".:")+1:], workspace.Name, line)
	m.Span = line
	if found {
		m.Span = span
	}
	return m
}

func (m Mention) before() string {
	return m.Text.Content[m.Text.Line(m.Text.LineOf(m.Start)).Start:m.Start]
}

func (m Mention) after() string {
	return m.Text.Content[m.End:max(m.End, m.Text.Line(m.Text.LineOf(m.End)).End)]
}

// subjectKey matches what stands before the subject of a decision. Its reason is a person's own words.
var subjectKey = lazy.Regexp(`\b(subject|related|child|parent)\s*=\s*['"]$`)

// namesRequirement tells an ID from a word of a program that is spelt alike, such as the register R1.
func (t *Table) namesRequirement(m Mention, id string) bool {
	switch t.Kind(m.Text.Path) {
	case project.SourceInput, project.TestInput:
		return m.isInComment() || m.isQuoted() || t.isTagOutsideComments(m, id)
	case project.ScriptInput:
		return m.isQuoted() || strings.Contains(m.before(), "#")
	case "":
		return project.IsRecord(m.Text.Path) || subjectKey.MatchString(m.before())
	}
	return true
}

func (m Mention) isInComment() bool {
	earlier := m.Text.Content[:m.Start]
	marks := []string{"//"}
	switch strings.ToLower(path.Ext(m.Text.Path)) {
	case ".py", ".sh", ".cmake", ".txt":
		return strings.Contains(m.before(), "#")
	case ".adb", ".ads", ".ada", ".vhd", ".vhdl":
		return strings.Contains(m.before(), "--")
	case ".s", ".asm":
		marks = append(marks, ";", "@")
	}
	opened := strings.LastIndex(earlier, "/*")
	return opened >= 0 && !strings.Contains(earlier[opened:], "*/") ||
		slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(m.before(), mark) })
}

func (m Mention) isQuoted() bool {
	return strings.Count(m.before(), `"`)%2 == 1 ||
		strings.HasSuffix(m.before(), "'") && strings.HasPrefix(m.after(), "'")
}

// isTagOutsideComments finds a tag in a docstring, or in a comment of a language that is not known here.
func (t *Table) isTagOutsideComments(m Mention, id string) bool {
	if !strings.ContainsAny(m.before(), "@:[") {
		return false
	}
	code, line := t.Project.Code, m.Text.LineOf(m.Start)
	return slices.ContainsFunc(slices.Concat(code.Functions, code.Tests, code.Support), func(f *project.Function) bool {
		return f.File == m.Text.Path && slices.ContainsFunc(f.Tags, func(tag project.Tag) bool {
			return tag.ID == id && tag.Line == line && tag.File == ""
		})
	})
}

// namesData tells a name from an ordinary word that is spelt alike. Code has names of its own.
func (t *Table) namesData(m Mention, word string) bool {
	isWhole := strings.HasSuffix(m.before(), `"`) && strings.HasPrefix(m.after(), `"`) ||
		strings.HasSuffix(m.before(), "'") && strings.HasPrefix(m.after(), "'")
	switch t.Kind(m.Text.Path) {
	case project.DocumentInput:
		return !t.isPartOfID(m) && (IsConspicuous(word) || t.isInTemplate(m))
	case project.TestletInput:
		return !t.isPartOfID(m) && (IsConspicuous(word) || !m.isQuoted() && !strings.Contains(m.before(), "#"))
	case project.ScriptInput:
		isKeyword := strings.HasPrefix(strings.TrimSpace(m.after()), "=") && strings.Contains(m.before(), "(")
		return !t.isPartOfID(m) && (IsConspicuous(word) || isWhole || isKeyword)
	case project.SettingsInput:
		isPath := strings.HasSuffix(m.before(), "/") || strings.HasPrefix(m.after(), "/")
		return !isPath && (IsConspicuous(word) || isWhole || strings.Contains(m.before(), "definitions"))
	}
	return false
}

func (t *Table) isPartOfID(m Mention) bool {
	span, r := t.idAt(m.Text, m.Start)
	return r != nil && span.End >= m.End && span != m.Span
}

// IsConspicuous reports whether a name is written as no word of a sentence is.
func IsConspicuous(word string) bool {
	_, first := utf8.DecodeRuneInString(word)
	return strings.Contains(word, "_") || strings.ContainsFunc(word[first:], unicode.IsUpper)
}

func (t *Table) isInTemplate(m Mention) bool {
	r := t.RequirementAt(m.Text.Path, m.Text.LineOf(m.Start))
	if r == nil || r.Template == project.FreeText && t.Broken[r.ID] == "" {
		return false
	}
	wording, found := t.Wording(r)
	if !found || m.Start < wording.Start || m.End > wording.End {
		return false
	}
	earlier := m.Text.Content[wording.Start:m.Start]
	return !strings.Contains(earlier[strings.LastIndex(earlier, ". ")+1:], "It denotes")
}

// TagOf returns the tag by which a function names a requirement, or nil.
func TagOf(f *project.Function, id string) *project.Tag {
	i := slices.IndexFunc(f.Tags, func(tag project.Tag) bool { return tag.ID == id })
	if i < 0 {
		return nil
	}
	return &f.Tags[i]
}

// TestsNamedAfter lists the tests whose only link to a requirement is its ID in their name, as in test_hm_12_rejects.
func (t *Table) TestsNamedAfter(id string) (tests []*project.Function) {
	hyphens := strings.NewReplacer("_", "-", ".", "-", " ", "-", ":", "-")
	spelt := func(name string) string { return "-" + strings.ToUpper(hyphens.Replace(name)) + "-" }
	wanted := spelt(id)
	for _, f := range t.Project.Code.Tests {
		if len(f.Name) >= len(id) && TagOf(f, id) == nil && strings.Contains(spelt(f.Name), wanted) {
			tests = append(tests, f)
		}
	}
	return tests
}
