package proposal

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// A family is the requirements of one file whose IDs differ only in their numbers,
// or those of one specification or sheet where the IDs do not tell these apart.
type family struct {
	file *candidate
	// pattern matches the IDs, and part names the specification or sheet. One is set.
	pattern, part string
	items         []*document.Item
	// above holds the families of the items' parents, and below the reverse.
	above, below []*family
	level        project.Level
	// tier counts from 1 where the low level has several, and is 0 elsewhere.
	tier int
	why  string
}

// levelWords are the words by which teams name each level, the more telling first.
var levelWords = []struct {
	level project.Level
	words string
}{
	{project.Low, "llr llrs low swl"},
	{project.High, "hlr hlrs high swh"},
	{project.System, "sys syrs system srats sss ord stakeholder feat"},
	{project.Low, "sdd dsn design"},
	{project.High, "srs srd swrs software"},
}

func hint(text string) (project.Level, string) {
	if strings.HasPrefix(text, "req~") {
		return project.High, "req" // between OpenFastTrace's feat and dsn
	}
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(text, `\d`, " ")), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, l := range levelWords {
		for word := range strings.FieldsSeq(l.words) {
			if slices.Contains(words, word) {
				return l.level, word
			}
		}
	}
	return "", ""
}

var numbers = lazy.Regexp(`\d[\d.]*`)

func patternOf(id string) string {
	parts := numbers.Split(id, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return strings.Join(parts, `\d[\d.]*`)
}

var (
	wordEnd   = lazy.Regexp(`[-_. ]`)
	wordStart = lazy.Regexp(`([a-z])([A-Z])`)
	numbered  = lazy.Regexp(`\d[a-z]?$`)
)

// seriesOf returns what gives the pattern of each ID in a file. IDs that are names, or hashes, would each have their
// own, so those go by as many of their first words as still leave few series. OpenFastTrace's go by their type.
func seriesOf(items []document.Item) func(id string) string {
	few := func(pattern func(string) string) bool {
		series := map[string]bool{}
		for i := range items {
			series[pattern(items[i].ID)] = true
		}
		return 2*len(series) <= len(items)
	}
	byWords := func(n int) func(string) string {
		return func(id string) string {
			ends := wordEnd.FindAllStringIndex(id, n)
			if len(ends) < n {
				return regexp.QuoteMeta(id)
			}
			return regexp.QuoteMeta(id[:ends[n-1][1]]) + ".*"
		}
	}
	isName := func(item document.Item) bool { return !numbered.MatchString(item.ID) }
	switch {
	case strings.Contains(items[0].ID, "~"):
		return func(id string) string { return regexp.QuoteMeta(document.Stem(id)) + ".*" }
	case few(patternOf) || !slices.ContainsFunc(items, isName):
		return patternOf
	case few(byWords(2)):
		return byWords(2)
	}
	return byWords(1)
}

// kin is the same for the families that are taken to be on one level.
func (f *family) kin() string { return f.pattern + "\n" + f.part }

// partOf names the specification or the sheet that holds an item, if one does.
func partOf(item *document.Item) string {
	if item.Origin != nil {
		return item.Origin.Part
	}
	quoted, _ := strconv.QuotedPrefix(strings.TrimPrefix(item.Position.Place, "sheet "))
	name, _ := strconv.Unquote(quoted)
	return name
}

// sharesPatterns reports whether each part of a file has one series of IDs, and
// several have the same, as the documents of a Polarion project do.
func sharesPatterns(items []document.Item, patternOf func(string) string) bool {
	patterns, series := map[string]string{}, map[string]bool{}
	for i := range items {
		part := partOf(&items[i])
		if part == "" {
			return false
		}
		pattern := patternOf(items[i].ID)
		if first, known := patterns[part]; known && first != pattern {
			return false
		}
		patterns[part], series[pattern] = pattern, true
	}
	return len(series) < len(patterns)
}

// isTyped reports whether the types of a file's requirements tell them apart, and their IDs are mere names.
func (c *candidate) isTyped() bool { return strings.EqualFold(path.Ext(c.path), ".trlc") }

// families sorts the items of files into families, and gives each a level.
func families(files []*candidate, parents func(*document.Item) []string) (list []*family) {
	byID := map[string]*family{}
	for _, c := range files {
		patternOf := seriesOf(c.Items)
		byKin, parted := map[string]*family{}, c.isTyped() || sharesPatterns(c.Items, patternOf)
		for i, item := range c.Items {
			f := &family{file: c, pattern: patternOf(item.ID)}
			if parted {
				f.pattern, f.part = "", partOf(&item)
			}
			if byKin[f.kin()] == nil {
				byKin[f.kin()], list = f, append(list, f)
			}
			f = byKin[f.kin()]
			f.items, byID[item.ID] = append(f.items, &c.Items[i]), f
		}
	}
	linked := map[[2]*family]bool{}
	for _, f := range list {
		for _, item := range f.items {
			for _, id := range parents(item) {
				if p := byID[id]; p != nil && p != f && !linked[[2]*family{f, p}] {
					f.above, p.below, linked[[2]*family{f, p}] = append(f.above, p), append(p.below, f), true
				}
			}
		}
	}
	assignLevels(list)
	assignTiers(list, byID, parents)
	return list
}

// withTheirFile keeps a few stray IDs on the level that their document is named for.
func withTheirFile(f *family) (project.Level, string) {
	const fewest = 10
	level, word := hint(path.Base(f.file.path))
	if level == "" || fewest*len(f.items) > len(f.file.Items) {
		return "", ""
	}
	agreeing := 0
	for _, item := range f.file.Items {
		if own, _ := hint(document.Stem(item.ID)); own == level || own == "" {
			agreeing++
		}
	}
	if fewest*(len(f.file.Items)-agreeing) > len(f.file.Items) {
		return "", ""
	}
	return level, fmt.Sprintf("their file's name says %q", word)
}

// assignLevels goes by the words in IDs, then in names of files and folders,
// then by links.
func assignLevels(list []*family) {
	// settle gives the families that have no level the one that guess finds. IDs of
	// one pattern share what is found first.
	byKin := map[string]*family{}
	settle := func(guess func(*family) (project.Level, string)) {
		for _, f := range list {
			if f.level == "" {
				if f.level, f.why = guess(f); f.level != "" && byKin[f.kin()] == nil {
					byKin[f.kin()] = f
				}
			}
		}
	}
	alike := func(f *family) (project.Level, string) {
		if other := byKin[f.kin()]; other != nil {
			return other.level, other.why
		}
		return "", ""
	}
	byWords := func(what string, text func(*family) string) {
		settle(func(f *family) (project.Level, string) {
			level, word := hint(text(f))
			return level, fmt.Sprintf("%s %q", what, word)
		})
	}
	byLinks := func(f *family) (project.Level, string) {
		for _, p := range f.above {
			if p.level != "" && p.kin() != f.kin() {
				return project.Levels[min(slices.Index(project.Levels, p.level)+1, len(project.Levels)-1)], "their parents are at level " + string(p.level)
			}
		}
		for _, c := range f.below {
			if c.level != "" && c.kin() != f.kin() {
				return project.Levels[max(slices.Index(project.Levels, c.level)-1, 0)], "their children are at level " + string(c.level)
			}
		}
		return "", ""
	}
	spread := func() {
		for range project.Levels {
			settle(byLinks)
			settle(alike)
		}
	}
	settle(withTheirFile)
	byWords("their IDs say", func(f *family) string {
		if f.file.isTyped() {
			return ""
		}
		return cmp.Or(f.pattern, document.Stem(f.items[0].ID))
	})
	byWords("their type says", func(f *family) string {
		if !f.file.isTyped() {
			return ""
		}
		return wordStart.ReplaceAllString(f.part, "$1 $2")
	})
	isRequirement := func(f *family) bool { return f.file.isTyped() && strings.Contains(strings.ToLower(f.part), "req") }
	if slices.ContainsFunc(list, isRequirement) {
		settle(func(f *family) (project.Level, string) {
			if f.file.isTyped() && !isRequirement(f) {
				return project.System, "their type is not one that code implements"
			}
			return "", ""
		})
	}
	byWords("the name of their sheet or specification says", func(f *family) string { return f.part })
	byWords("their folder's name says", func(f *family) string { return path.Base(path.Dir(f.file.path)) })
	byWords("their file's name says", func(f *family) string { return path.Base(f.file.path) })
	byWords("their path says", func(f *family) string { return path.Dir(f.file.path) })
	spread()
	settle(func(f *family) (project.Level, string) {
		if len(f.above) == 0 && slices.ContainsFunc(f.below, func(c *family) bool { return c.kin() != f.kin() }) {
			return project.System, "others trace to them, and they to none"
		}
		return "", ""
	})
	spread()
	settle(func(*family) (project.Level, string) { return project.High, "nothing tells their level" })
}
