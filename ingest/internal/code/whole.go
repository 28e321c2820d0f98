package code

import (
	"path"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// Knows reports whether a file is in a language whose functions Read finds.
func Knows(file string) bool { return taggedLanguageOf(file) != nil }

// commentLine matches a line that opens with the mark of a comment in some language.
var commentLine = lazy.Regexp(`(?m)^[ \t]*(#|//|/?\*|--|;|%|<!--|\{#|\(\*).*$`)

// readWhole gives the tags of a file in another language to that file. It takes only lines that are comments from
// their start, since it cannot tell where a string ends.
func (f *file) readWhole(data []byte) {
	text, err := source.Text(f.path, data)
	if err != nil && strings.IndexByte(text, 0) >= 0 {
		return
	}
	if f.isTestscript() {
		text = scriptOf(text)
	}
	reader := tagReader{malformed: func(line int32, message, remedy string) {
		f.notice(malformedTag, line, message, remedy)
	}}
	line, counted := 1, 0
	for _, at := range commentLine.FindAllStringIndex(text, -1) {
		line += strings.Count(text[counted:at[0]], "\n")
		counted = at[0]
		reader.read(text, comment{start: int32(at[0]), end: int32(at[1]), line: int32(line)})
	}
	f.loose = reader.tags
	f.source = f.source && (!f.tests || hasRole(f.loose, implements))
}

// isTestscript reports whether a file of tests is a txtar archive: a script, which is one test, and then its data.
func (f *file) isTestscript() bool { return f.tests && path.Ext(f.path) == ".txtar" }

// archivedFile matches the line that opens a file in a txtar archive.
var archivedFile = lazy.Regexp(`(?m)^-- .*\S.* --\r?$`)

// scriptOf leaves out the files of a txtar archive, whose tags are data.
func scriptOf(archive string) string {
	if at := archivedFile.FindStringIndex(archive); at != nil {
		return archive[:at[0]]
	}
	return archive
}

// wholeEntry stands for the file in the trace. A result reaches a testscript by the name FOLDER/NAME.
func (f *file) wholeEntry() *project.Function {
	entry := &project.Function{Name: project.FileLevelName, FileLevel: true, Position: diag.Position{File: f.path}}
	if f.isTestscript() {
		folder, name := path.Split(strings.TrimSuffix(f.path, ".txtar"))
		entry.Aliases = []string{path.Join(path.Base(folder), name)}
	}
	return entry
}

// settleWhole says what is not known of the files in other languages. A kind of file that the project tags as a
// whole, as it may its scripts of tests, needs no word: among tests, one without a tag is then an untraced test.
func settleWhole(files []*file) {
	type kind struct {
		extension string
		source    bool
	}
	asWholes := map[kind]bool{}
	for _, f := range files {
		if f.language == nil && f.isTaggedWhole() {
			asWholes[kind{path.Ext(f.path), f.source}] = true
		}
	}
	for _, f := range files {
		switch {
		case f.language != nil || f.err != nil || f.isTaggedWhole():
		case len(f.loose) == 0 && !f.source && asWholes[kind{path.Ext(f.path), false}]:
			whole := f.wholeEntry()
			whole.Line, whole.EndLine = 1, 1
			f.code.Tests = append(f.code.Tests, whole)
		default:
			f.notice(unreadCode, 1, "the file is in none of C, C++, Ada, Go, Rust, Python, Java and assembly, "+
				"so its functions are not read, and its tags count for it as a whole",
				"narrow the globs of [code], or trace its functions by review")
		}
	}
}

func (f *file) isTaggedWhole() bool {
	for _, t := range f.loose {
		if t.scope == "file" || f.isTestscript() {
			return true
		}
	}
	return false
}
