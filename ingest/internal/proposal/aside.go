package proposal

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/ingest/internal/formats/doorstop"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// A reason says why files are left out. It follows the words "Left out".
type reason string

const (
	hidden      reason = "as hidden"
	built       reason = "as a review package"
	vendored    reason = "as another project's"
	fixture     reason = "as input of tests"
	ignored     reason = "since git ignores it"
	amongTests  reason = "as documents among the tests"
	example     reason = "as examples"
	generated   reason = "as generated code with no tag"
	peripheral  reason = "as scripts and tools with no tag"
	standIn     reason = "as stubs and mocks with no tag"
	borrowed    reason = "as libraries with no tag"
	guide       reason = "as a guide, to which no requirement is linked"
	unconfirmed reason = "as the settings of the project's own tool do"
	refused     reason = "until it is mended"
)

// An aside is a reason to leave a file out, with the folder or the file to which it applies. The zero value is none.
type aside struct {
	why   reason
	place string
}

// leave notes for the user that a file is left out.
func (s *Survey) leave(a aside) {
	if a.why != "" && a.why != hidden && a.why != built && a.why != refused {
		s.leftOut[a.why] = append(s.leftOut[a.why], a.place)
	}
}

// oneOf matches a whole name, whatever its letter case. Its words are regular expressions.
func oneOf(words string) *lazy.Pattern {
	return lazy.Regexp(`(?i)^(?:` + strings.Join(strings.Fields(words), "|") + `)$`)
}

var (
	vendoredFolder = oneOf(`node_modules vendor(ed)? (third|3rd)[-_]?party venv site-packages CMakeFiles _deps`)
	fixtureFolder  = oneOf(`test[-_]?(data|files|inputs?|resources|fixtures) _*fixtures_* __snapshots__`)
	// inputFolder holds fixtures where it lies among the tests.
	inputFolder = oneOf(`data resources files inputs? expected([-_].*)? golden samples? examples? assets projects corpus`)
	testFolder  = oneOf(`ut ut[-_](stubs|coverage) __tests__
		((unit|integration|system|functional|acceptance|regression|coverage|e2e)[-_]?)?test(s|ing|cases?|suites?)?
		unit[-_]?tests?[-_].* test[-_]?(utils?|support|helpers?)`)
	// testWord may also be in a name of the product, as in test_reports or self_test.
	testWord      = lazy.Regexp(`(?i:(^|[_.-])(unit_?)?test(s|ing|cases?)?([_.-]|$))|[a-z](Tests?|IT)\.|^Test[A-Z]`)
	exampleFolder = oneOf(`examples samples demos?`)
	projectFile   = oneOf(`.*\.(sdoc|reqifz?|trlc) \.doorstop\.yml reqtraq_config\.json strictdoc\.toml dossier\.toml`)
	submodulePath = lazy.Regexp(`(?m)^\s*path\s*=\s*(.*\S)`)
)

func (s *Survey) surveyFolders() {
	s.kept, s.projects, s.submodules = map[string]bool{".": true}, map[string]bool{}, map[string]bool{}
	s.parts = map[string]bool{}
	for _, name := range s.tree.Paths() {
		part := path.Base(path.Dir(name))
		if inputFolder.MatchString(part) && code.Knows(name) && testsAround(name) == "" && !s.ignored[name] {
			s.parts[part] = !exampleFolder.MatchString(part) && part != "resources"
		}
		for dir := path.Dir(name); !s.ignored[name] && !s.kept[dir]; dir = path.Dir(dir) {
			s.kept[dir] = true
		}
		if projectFile.MatchString(path.Base(name)) {
			s.projects[path.Dir(name)] = true
		}
	}
	for _, m := range submodulePath.FindAllStringSubmatch(s.head(".gitmodules"), -1) {
		s.submodules[m[1]] = true
	}
}

// folderWhere returns the outermost folder above a file that has a property, or "".
func folderWhere(name string, has func(dir string) bool) string {
	for i, c := range name {
		if c == '/' && has(name[:i]) {
			return name[:i]
		}
	}
	return ""
}

func folderNamed(name string, pattern *lazy.Pattern) string {
	return folderWhere(name, func(dir string) bool { return pattern.MatchString(path.Base(dir)) })
}

// testsAround returns the folder of tests in which a file lies, or "".
func testsAround(name string) string {
	return folderWhere(name, func(dir string) bool {
		atTop := !strings.Contains(dir, "/")
		return testFolder.MatchString(path.Base(dir)) || atTop && testWord.MatchString(dir)
	})
}

func isHidden(base string) bool { return strings.HasPrefix(base, ".") || strings.HasPrefix(base, "~$") }

// foreign says why a file is no part of the project, whatever it holds.
func (s *Survey) foreign(name string) aside {
	inFolder := s.foreignFolder(path.Dir(name))
	switch {
	case inFolder.why != "":
		return inFolder
	case isHidden(path.Base(name)):
		return aside{hidden, name}
	case s.isRefused(name):
		return aside{refused, name}
	}
	return aside{}
}

func (s *Survey) foreignFolder(dir string) aside {
	found, known := s.folders[dir]
	if known || dir == "." {
		return found
	}
	found = s.foreignFolder(path.Dir(dir))
	switch base := path.Base(dir); {
	case found.why != "":
	case isHidden(base):
		found = aside{hidden, dir}
	case s.has(dir + "/manifest.dsse.json"):
		found = aside{built, dir}
	case vendoredFolder.MatchString(base) || s.has(dir+"/pyvenv.cfg") || s.has(dir+"/"+project.SettingsFile):
		found = aside{vendored, dir}
	case fixtureFolder.MatchString(base) || s.holdsInputs(dir):
		found = aside{fixture, dir}
	}
	s.folders[dir] = found
	return found
}

// holdsInputs tells a folder of data among the tests from one with the tests of a part that has the same name.
func (s *Survey) holdsInputs(dir string) bool {
	base := path.Base(dir)
	return inputFolder.MatchString(base) && testsAround(dir) != "" && !s.parts[base] && !strings.Contains(dir, "/java/")
}

// uncommitted sets aside a file that no commit will hold.
func (s *Survey) uncommitted(name string) aside {
	if !s.ignored[name] {
		return aside{}
	}
	return aside{ignored, cmp.Or(folderWhere(name, func(dir string) bool { return !s.kept[dir] }), name)}
}

// inTrialProject sets aside a file in a folder below the tests that has requirements of its own.
func (s *Survey) inTrialProject(name string) aside {
	dir := folderWhere(name, func(dir string) bool { return s.projects[dir] && testsAround(dir) != "" })
	if dir == "" {
		return aside{}
	}
	return aside{fixture, dir}
}

// doubtfulDocument says why a file's requirements would be taken only if the project had no others.
func (s *Survey) doubtfulDocument(name string) aside {
	tests, examples := testsAround(name), folderNamed(name, exampleFolder)
	switch {
	case s.ignored[name]:
		return s.uncommitted(name)
	case s.peer.isDocument != nil && s.peer.isDocument(name):
		return aside{}
	case tests != "" && !s.extendsDoorstopTree(name):
		return aside{amongTests, tests}
	case examples != "":
		return aside{example, examples}
	case rejects(s.peer.isDocument, s.peer.excludesDocument, name) || s.doorstopSkips(name):
		return aside{unconfirmed, name}
	}
	return aside{}
}

func (s *Survey) beside(name, other string) bool { return s.has(path.Join(path.Dir(name), other)) }

func (s *Survey) doorstopSkips(name string) bool {
	all := folderWhere(name, func(dir string) bool { return s.has(dir + "/.doorstop.skip-all") })
	return all != "" || s.beside(name, ".doorstop.skip")
}

// extendsDoorstopTree reports whether Doorstop would take a file's folder for a document of the project.
func (s *Survey) extendsDoorstopTree(name string) bool {
	if !s.beside(name, doorstop.SettingsFile) || s.doorstopSkips(name) {
		return false
	}
	parent := doorstopSetting(s.head(path.Join(path.Dir(name), doorstop.SettingsFile)), "parent")
	return parent != "" && slices.Contains(s.peer.doorstopPrefixes, parent)
}
