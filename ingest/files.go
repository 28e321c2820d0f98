package ingest

// @relation(TOR-INPUT-2, scope=file)

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// An index notes the digest of each file as it is read, so that the
// configuration index holds the very bytes that the evidence rests on.
type index struct {
	tree source.Tree
	mu   sync.Mutex
	read map[string]project.Input
}

func newIndex(tree source.Tree) *index {
	return &index{tree: tree, read: map[string]project.Input{}}
}

// as gives a view of the tree whose reads are noted as inputs of one kind.
func (x *index) as(kind project.InputKind) source.Tree { return indexed{x, kind} }

func (x *index) note(path string, kind project.InputKind, data []byte) {
	sum := sha256.Sum256(data)
	x.mu.Lock()
	defer x.mu.Unlock()
	// Documents and code are read at once, and a file that is both is a document.
	if first, known := x.read[path]; !known || first.Kind == project.SourceInput && kind == project.DocumentInput {
		x.read[path] = project.Input{Path: path, Kind: kind, Size: len(data), SHA256: hex.EncodeToString(sum[:])}
	}
}

func (x *index) relabel(paths []string, kind project.InputKind) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, path := range paths {
		if input, read := x.read[path]; read {
			input.Kind = kind
			x.read[path] = input
		}
	}
}

func (x *index) inputs() []project.Input {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.SortedFunc(maps.Values(x.read), func(a, b project.Input) int { return cmp.Compare(a.Path, b.Path) })
}

type indexed struct {
	*index
	kind project.InputKind
}

func (t indexed) Paths() []string { return t.tree.Paths() }

func (t indexed) Read(path string) ([]byte, error) {
	data, err := t.tree.Read(path)
	if err == nil {
		t.note(path, t.kind, data)
	}
	return data, err
}

func documentsKey(i int) string { return fmt.Sprintf("documents.%d.paths", i) }

// glob expands the patterns of a setting into sorted paths, each once, without those that its table excludes.
func (l *loader) glob(key string, patterns []string) []string {
	return l.exclude(key, l.expand(key, patterns))
}

func (l *loader) expand(key string, patterns []string) []string {
	var matched []string
	for _, written := range patterns {
		pattern := cleanGlob(written)
		found := match(l.Tree.Paths(), pattern)
		matched = append(matched, found...)
		switch hidden := l.hidden(key, pattern); {
		case hidden != nil:
			l.problems.Take(l.Settings.At(key), hidden)
		case !doublestar.ValidatePattern(pattern):
			l.problems.Add(l.Settings.At(key), fmt.Sprintf("%q is not a valid pattern", written), "close its brackets and braces")
		case strings.HasPrefix(pattern, "../") || path.IsAbs(pattern):
			l.problems.Add(l.Settings.At(key), fmt.Sprintf("%q lies outside the project", written), "write a path relative to dossier.toml, or move that file up")
		case len(found) == 0 && len(match(l.Tree.Paths(), pattern+"/**")) > 0:
			l.problems.Add(l.Settings.At(key), fmt.Sprintf("%q is a folder", written), fmt.Sprintf("name its files, as in %q", pattern+"/**/*.md"))
		case len(found) == 0 && l.settingsAreLent():
			l.Unmatched = append(l.Unmatched, written)
		case len(found) == 0:
			remedy := "correct the pattern, or commit the files"
			if !strings.ContainsAny(pattern, "*?[{") {
				remedy = diag.Suggest(pattern, slices.Values(l.Tree.Paths()), remedy)
			}
			l.problems.Add(l.Settings.At(key), fmt.Sprintf("%q matches no file", written), remedy)
		}
	}
	slices.Sort(matched)
	return slices.Compact(matched)
}

// cleanGlob accepts "./" and the backslashes of Windows.
func cleanGlob(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

// match picks from sorted paths. A file's own name matches it even if it holds
// a bracket.
func match(paths []string, pattern string) []string {
	if _, exact := slices.BinarySearch(paths, pattern); exact {
		return []string{pattern}
	}
	prefix := pattern[:strings.IndexAny(pattern+"*", "*?[{")]
	first, _ := slices.BinarySearch(paths, prefix)
	var found []string
	for _, p := range paths[first:] {
		if !strings.HasPrefix(p, prefix) {
			break
		}
		if ok, _ := doublestar.Match(pattern, p); ok {
			found = append(found, p)
		}
	}
	return found
}
