package proposal

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/formats/doorstop"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/source"
)

// A peer is what the settings of another tool say of the project's files. A nil function says nothing.
type peer struct {
	isDocument, isCode, isTest     func(name string) bool
	excludesDocument, excludesCode func(name string) bool
	// doorstopPrefixes are those of the documents outside the tests.
	doorstopPrefixes []string
	remarks          []string
}

func readPeer(tree source.Tree) (p peer) {
	text := func(name string) string {
		data, _ := tree.Read(name)
		text, _ := source.Text(name, data)
		return text
	}
	for _, name := range tree.Paths() {
		switch {
		case name == "reqtraq_config.json":
			p.readReqtraq(name, text(name))
		case name == "strictdoc.toml" || name == "strictdoc_config.py":
			p.readStrictDoc(name, text(name))
		case path.Base(name) == doorstop.SettingsFile && testsAround(name) == "":
			p.doorstopPrefixes = append(p.doorstopPrefixes, doorstopSetting(text(name), "prefix"))
		}
	}
	return p
}

var doorstopKey = lazy.Regexp(`(?m)^\s+(prefix|parent):\s*['"]?([\w-]+)`)

func doorstopSetting(text, key string) string {
	for _, m := range doorstopKey.FindAllStringSubmatch(text, -1) {
		if m[1] == key {
			return m[2]
		}
	}
	return ""
}

// A reqtraqQuery picks files by their folder and by regular expressions.
type reqtraqQuery struct {
	Paths           []string
	MatchingPattern string
	IgnoredPatterns []string
}

func (q reqtraqQuery) compile() func(string) bool {
	// A pattern that does not compile would be refused by reqtraq, and picks or ignores nothing here.
	matching, ignoring := anyOf([]string{q.MatchingPattern}), anyOf(q.IgnoredPatterns)
	return func(name string) bool {
		within := slices.ContainsFunc(q.Paths, func(dir string) bool {
			dir = path.Clean(dir)
			return dir == "." || dir == name || strings.HasPrefix(name, dir+"/")
		})
		return within && matching(name) && !ignoring(name)
	}
}

type reqtraqImplementation struct{ Code, Tests reqtraqQuery }

func (p *peer) readReqtraq(name, text string) {
	var settings struct {
		Documents []struct {
			Path string
			// Implementation is one, or a list.
			Implementation json.RawMessage
		}
		ParentRepository struct{ RepoName string }
	}
	if err := json.Unmarshal([]byte(text), &settings); err != nil || len(settings.Documents) == 0 {
		p.remarks = append(p.remarks, name+" names no documents, or could not be read, so it was not followed.")
		return
	}
	documents := map[string]bool{}
	var code, tests []func(string) bool
	for _, d := range settings.Documents {
		documents[path.Clean(d.Path)] = true
		list := make([]reqtraqImplementation, 1)
		if json.Unmarshal(d.Implementation, &list[0]) != nil && json.Unmarshal(d.Implementation, &list) != nil {
			continue
		}
		for _, one := range list {
			code = append(code, one.Code.compile(), one.Tests.compile())
			tests = append(tests, one.Tests.compile())
		}
	}
	p.isDocument = func(name string) bool { return documents[name] }
	if code != nil {
		p.isCode, p.isTest = either(code), either(tests)
	}
	p.remarks = append(p.remarks, "The documents and the code are those that "+name+" names.")
	if parent := settings.ParentRepository.RepoName; parent != "" {
		p.remarks = append(p.remarks, "The parent repository "+parent+" is not read: add it as a submodule, "+
			"and its documents to [[documents]].")
	}
}

func either(tests []func(string) bool) func(string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(tests, func(picks func(string) bool) bool { return picks(name) })
	}
}

func anyOf(patterns []string) func(string) bool {
	var tests []func(string) bool
	for _, pattern := range patterns {
		if compiled, err := regexp.Compile(pattern); err == nil {
			tests = append(tests, compiled.MatchString)
		}
	}
	return either(tests)
}

var (
	hashComment = lazy.Regexp(`(?m)(^|\s)#.*$`)
	maskList    = lazy.Regexp(`\b((?:in|ex)clude_(?:doc|source)_paths)\s*=\s*\[([^\]]*)\]`)
	quotedMask  = lazy.Regexp(`"([^"]+)"|'([^']+)'`)
	sourceRoot  = lazy.Regexp(`\bsource_root_path\s*=\s*["']([^"']*)["']`)
)

// readStrictDoc takes the lists that are written out, which look the same in TOML and in Python. Nothing is run.
func (p *peer) readStrictDoc(name, text string) {
	text = hashComment.ReplaceAllString(text, "")
	patterns := map[string][]string{}
	for _, list := range maskList.FindAllStringSubmatch(text, -1) {
		for _, mask := range quotedMask.FindAllStringSubmatch(list[2], -1) {
			patterns[list[1]] = append(patterns[list[1]], maskPattern(mask[1]+mask[2]))
		}
	}
	filter := func(of, root string) func(string) bool {
		included, excluded := patterns["include_"+of+"_paths"], patterns["exclude_"+of+"_paths"]
		if included == nil {
			return nil // a tool that reads everything tells nothing, so what it excludes is weighed apart
		}
		includes, excludes := anyOf(included), anyOf(excluded)
		return func(name string) bool {
			name, within := strings.CutPrefix(name, root)
			return within && includes(name) && !excludes(name)
		}
	}
	root := ""
	if m := sourceRoot.FindStringSubmatch(text); m != nil && path.Clean(m[1]) != "." {
		root = path.Clean(m[1]) + "/"
	}
	p.isDocument = filter("doc", "")
	p.excludesDocument = anyOf(patterns["exclude_doc_paths"])
	if !strings.HasPrefix(root, "../") {
		p.isCode = filter("source", root)
		excludes := anyOf(patterns["exclude_source_paths"])
		p.excludesCode = func(name string) bool { return excludes(strings.TrimPrefix(name, root)) }
	}
	if len(patterns) > 0 {
		p.remarks = append(p.remarks, "The paths that "+name+" includes and excludes were followed.")
	}
}

// maskPattern turns a mask of StrictDoc into a regular expression. Its ** also stands for a part of a name.
func maskPattern(mask string) string {
	mask, anchored := strings.CutPrefix(strings.ReplaceAll(mask, `\`, "/"), "/")
	pattern := strings.NewReplacer(`\*\*`, `.*`, `\*`, `[^/]*`).Replace(regexp.QuoteMeta(mask))
	if !anchored {
		pattern = `(.*/)?` + pattern
	}
	switch {
	case strings.HasSuffix(mask, "/"):
		pattern += `.*`
	case !strings.HasSuffix(mask, "*"):
		pattern += `(/.*)?`
	}
	return "^" + pattern + "$"
}

// rejects reports whether the tool would not read a file, given what it takes and what it excludes.
func rejects(takes, excludes func(string) bool, name string) bool {
	return takes != nil && !takes(name) || excludes != nil && excludes(name)
}
