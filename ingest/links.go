package ingest

// @relation(TOR-TAG-10, scope=file)

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

const unmatchedEntry project.Rule = "unmatched-entry"

// maxSuggestedEntries bounds the search for near names, which is slow in a large project.
const maxSuggestedEntries = 100

// takeEntries keeps what the attributes of a requirement say of its functions.
func (l *loader) takeEntries(item *document.Item) {
	for _, a := range item.Attributes {
		l.entries = append(l.entries, attributeEntries(l.Settings.Code, item.ID, a)...)
	}
}

// linkCode gives functions the tags that are not written in the code: those of attributes, of mapping files, and of
// the services of a C unit.
func (l *loader) linkCode() {
	resolveCovers(l.Requirements, l.Code)
	l.linkFiles()
	settings := l.Settings.Code
	if settings.Attribute != "" && len(l.entries) == 0 && len(l.problems) == 0 && !l.settingsAreLent() {
		l.problems.Add(l.Settings.At("code.attribute"), "no requirement names a function in the attribute "+
			settings.Attribute, "spell it as the documents do, or remove the setting")
	}
	for _, f := range l.readTexts("code.mapping", settings.Mapping, project.MappingInput) {
		entries, err := readMapping(f.Path, f.Text)
		l.problems.Take(diag.Position{File: f.Path}, err)
		l.entries = append(l.entries, entries...)
	}
	if len(l.entries) == 0 && !l.Settings.C.Stated() {
		return
	}
	k := linker{loader: l, functions: byName(l.Code.Functions), tests: byName(slices.Concat(l.Code.Tests, l.Code.Support))}
	for _, e := range l.entries {
		k.link(e)
	}
	k.linkServices()
	l.takeMappedForTests()
}

// takeMappedForTests trusts an entry that names a function of the tests to name a test.
func (l *loader) takeMappedForTests() {
	before := len(l.Code.Tests)
	l.Code.Support = slices.DeleteFunc(l.Code.Support, func(f *project.Function) bool {
		mapped := slices.ContainsFunc(f.Tags, func(t project.Tag) bool { return t.File != "" })
		if mapped {
			l.Code.Tests = append(l.Code.Tests, f)
		}
		return mapped
	})
	if len(l.Code.Tests) > before {
		slices.SortStableFunc(l.Code.Tests, func(a, b *project.Function) int { return a.Compare(b.Position) })
	}
}

type linker struct {
	*loader
	functions, tests map[string][]*project.Function
	unmatched        int
}

func byName(functions []*project.Function) map[string][]*project.Function {
	named := make(map[string][]*project.Function, len(functions))
	for _, f := range functions {
		if !f.FileLevel {
			named[f.Name] = append(named[f.Name], f)
		}
		for _, alias := range f.Aliases {
			named[alias] = append(named[alias], f)
		}
	}
	return named
}

// link tags the functions of one name in one file, which are overloads or the sides of an #if.
func (k *linker) link(e entry) {
	namesakes := k.functions[e.name]
	if e.mayBeTest {
		namesakes = slices.Concat(namesakes, k.tests[e.name])
	}
	found := inFiles(namesakes, func(file string) bool { return e.file == "" || file == e.file })
	switch files := filesOf(found); {
	case e.name == "":
		k.notice(e, "the entry names no function", "write the function first, and then its requirements")
	case len(found) == 0 && len(namesakes) > 0:
		k.notice(e, e.file+" has no function "+e.name, "write "+namesakes[0].Subject())
	case len(found) == 0:
		k.notice(e, "the files of [code] have no function "+e.name, k.suggest(e.name))
	case len(files) > 1:
		k.notice(e, fmt.Sprintf("%s is a function of %s", e.name, strings.Join(files, " and of ")),
			"say which, as in "+found[0].Subject())
	case len(e.ids) == 0:
		k.notice(e, "the entry for "+e.name+" names no requirement", "add the IDs after a comma")
	default:
		for _, id := range e.ids {
			tag(found, id, e.Position)
		}
	}
}

// linkServices traces each behaviour of a C unit's service to the function of that name.
func (k *linker) linkServices() {
	inUnit := func(file string) bool {
		return slices.Contains(k.Settings.C.Sources, file) || slices.Contains(k.Settings.C.Headers, file)
	}
	for _, r := range k.Requirements {
		if r.Behaviour == nil || r.Behaviour.Service == nil {
			continue
		}
		if found := inFiles(k.functions[r.Behaviour.Service.Name], inUnit); len(filesOf(found)) == 1 {
			tag(found, r.ID, r.Position)
		}
	}
}

func inFiles(functions []*project.Function, wanted func(file string) bool) []*project.Function {
	return slices.DeleteFunc(slices.Clone(functions), func(f *project.Function) bool { return !wanted(f.File) })
}

func filesOf(functions []*project.Function) (files []string) {
	for _, f := range functions {
		files = append(files, f.File)
	}
	return slices.Compact(files)
}

func tag(functions []*project.Function, id string, at diag.Position) {
	for _, f := range functions {
		if !slices.ContainsFunc(f.Tags, func(t project.Tag) bool { return t.ID == id }) {
			f.Tags = append(f.Tags, project.Tag{ID: id, File: at.File, Line: at.Line})
		}
	}
}

func (k *linker) suggest(name string) string {
	const remedy = "correct the name, or add its file to [code]"
	if k.unmatched >= maxSuggestedEntries {
		return remedy
	}
	return diag.Suggest(name, slices.Values(slices.Sorted(maps.Keys(k.functions))), remedy)
}

func (k *linker) notice(e entry, message, remedy string) {
	k.unmatched++
	k.Notices = append(k.Notices, project.Notice{
		Rule: unmatchedEntry, Subject: cmp.Or(e.name, e.File),
		Problem: diag.Problem{Position: e.Position, Message: message, Remedy: remedy},
	})
}
