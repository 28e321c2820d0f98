package proposal

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/xmlscan"
)

// A Table is a table of dossier.toml whose keys are lists of globs.
type Table struct {
	Name    string
	Keys    []Key
	Exclude []string
}

// A Key is a list of globs for some files, with an example to show where it is empty.
type Key struct {
	Name, Example string
	Globs         []string
	Files         int
}

// Found says what the table holds, or is empty if no file was found for it.
func (t Table) Found() string {
	var found []string
	for _, key := range t.Keys {
		if key.Files > 0 {
			found = append(found, fmt.Sprintf("%s as %s (%s)", plural(key.Files, "file"), key.Name, some(key.Globs)))
		}
	}
	if found == nil {
		return ""
	}
	return fmt.Sprintf("Under [%s]: %s.", t.Name, strings.Join(found, "; "))
}

func (s *Survey) results() Table {
	junit, coverage := Key{Name: "junit", Example: "results/*.xml"}, Key{Name: "coverage", Example: "results/*.info"}
	return s.table("results", junit, coverage)
}

func (s *Survey) procedures() Table {
	return s.table("tests", Key{Name: "scripts"}, Key{Name: "testlets"})
}

// table fills in the keys whose files keyOf tells by their content.
func (s *Survey) table(name string, keys ...Key) Table {
	files := map[string][]string{}
	for _, file := range s.tree.Paths() {
		if !slices.Contains(tableExtensions[name], path.Ext(file)) || s.foreign(file).why != "" {
			continue
		}
		key := s.keyOf(file)
		found := cmp.Or(s.uncommitted(file), s.inTrialProject(file))
		if name == "results" {
			found = cmp.Or(found, deepAmongTests(file))
		}
		switch {
		case key == "":
		case found.why == ignored && name == "results":
			s.leave(aside{reason("since git ignores it (give it with --" + key + ")"), file})
		case found.why != "":
			s.leave(found)
		default:
			files[key] = append(files[key], file)
		}
	}
	t := Table{Name: name, Keys: keys}
	var all, globs []string
	for i, key := range keys {
		wanted := files[key.Name]
		keys[i].Files, keys[i].Globs = len(wanted), cover(wanted, s.without(wanted, nil), widestFirst)
		all, globs = append(all, wanted...), append(globs, keys[i].Globs...)
	}
	t.Exclude = s.exclusions(globs, all, nil)
	return t
}

// deepAmongTests sets aside a report that lies too far down among the tests to be their own.
func deepAmongTests(name string) aside {
	const deepest = 3
	if tests := testsAround(name); tests != "" && strings.Count(name[len(tests):], "/") > deepest {
		return aside{fixture, name}
	}
	return aside{}
}

var (
	tableExtensions = map[string][]string{"results": {".xml", ".info", ".lcov", ".json"}, "tests": {".star", ".testlet"}}
	load            = lazy.Regexp(`(?m)^load\(\s*["']([^"']+)`)
	binding         = lazy.Regexp(`(?m)^(given|when|then|test)\(`)
)

// isLoaded reports whether a script with bindings or procedures draws in a file.
func (s *Survey) isLoaded(name string) bool {
	if s.loaded == nil {
		s.loaded = map[string]bool{}
		for _, file := range s.tree.Paths() {
			if path.Ext(file) == ".star" && binding.MatchString(s.head(file)) {
				s.noteLoads(file)
			}
		}
	}
	return s.loaded[name]
}

func (s *Survey) noteLoads(script string) {
	for _, m := range load.FindAllStringSubmatch(s.head(script), -1) {
		for _, name := range []string{path.Join(path.Dir(script), m[1]), path.Clean(m[1])} {
			if s.has(name) && !s.loaded[name] {
				s.loaded[name] = true
				s.noteLoads(name)
			}
		}
	}
}

// keyOf gives the key under which a file belongs, or "".
func (s *Survey) keyOf(name string) string {
	text := s.head(name)
	switch path.Ext(name) {
	case ".testlet":
		return "testlets"
	case ".star":
		if binding.MatchString(text) || s.isLoaded(name) {
			return "scripts"
		}
	case ".info", ".lcov":
		if strings.Contains("\n"+text, "\nSF:") {
			return "coverage"
		}
	case ".json":
		if strings.Contains(text, `"gcovr/format_version"`) || strings.Contains(text, `"llvm.coverage.json.export"`) {
			return "coverage"
		}
	case ".xml":
		switch xmlscan.Root(text) {
		case "testsuite", "testsuites":
			return "junit"
		case "coverage":
			return "coverage"
		}
	}
	return ""
}
