package results

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// slashed cleans a path that may have been written on Windows.
func slashed(name string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
}

func isAbsolute(name string) bool {
	return path.IsAbs(name) || len(name) > 1 && name[1] == ':'
}

// within spells a name from each of the folders, and then as it is.
func within(folders []string, name string) (names []string) {
	for _, folder := range folders {
		if !isAbsolute(slashed(name)) && strings.TrimSpace(folder) != "" {
			names = append(names, path.Join(slashed(folder), slashed(name)))
		}
	}
	return append(names, name)
}

// isSystemFile recognises the headers of a compiler or an operating system.
func isSystemFile(name string) bool {
	name = slashed(name)
	return slices.ContainsFunc([]string{"/usr/include/", "/usr/local/include/", "/usr/lib/", "/lib/gcc/", "/lib/clang/", "/include/c++/"},
		func(part string) bool { return isAbsolute(name) && strings.Contains(name, part) })
}

// A mapper finds the project's files under the paths of another machine.
type mapper struct {
	files map[string]bool
	// endingIn maps each proper ending of a path to its file, or to "" if several
	// end so.
	endingIn map[string]string
	// rules are the setting path_map, the longest start first.
	rules [][2]string
}

func newMapper(paths []string, pathMap map[string]string) *mapper {
	m := &mapper{files: map[string]bool{}, endingIn: map[string]string{}}
	for _, file := range paths {
		m.files[file] = true
		for _, ending, more := strings.Cut(file, "/"); more; _, ending, more = strings.Cut(ending, "/") {
			if _, taken := m.endingIn[ending]; taken {
				m.endingIn[ending] = ""
			} else {
				m.endingIn[ending] = file
			}
		}
	}
	for _, from := range slices.Sorted(maps.Keys(pathMap)) {
		start := strings.TrimSuffix(slashed(from), "/") + "/"
		if start == "./" {
			start = ""
		}
		m.rules = append(m.rules, [2]string{start, slashed(pathMap[from])})
	}
	slices.SortStableFunc(m.rules, func(a, b [2]string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	return m
}

// place returns each file's path in the project, or "".
//
// A report was made in one checkout, so it looks for the one folder under which
// most of the report's paths are the project's. Matching each path by its
// ending alone would credit lib/util.c with the coverage of vendor/lib/util.c.
func (m *mapper) place(files []*measured) []string {
	votes := map[string]int{}
	for _, file := range files {
		roots := map[string]bool{}
		for i, name := range file.names {
			if i == len(file.names)-1 && len(roots) > 0 {
				break // the fuller spellings are the more exact
			}
			name = slashed(name)
			for rest, more := name, !isSystemFile(name); more; _, rest, more = strings.Cut(rest, "/") {
				if m.files[rest] {
					roots[name[:len(name)-len(rest)]] = true
				}
			}
		}
		for root := range roots {
			votes[root]++
		}
	}
	var root string
	if len(votes) > 0 {
		root = slices.MinFunc(slices.Collect(maps.Keys(votes)), func(a, b string) int {
			return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		})
	}
	places := make([]string, len(files))
	for i, file := range files {
		places[i] = m.placeOne(file.names, root)
	}
	return places
}

func (m *mapper) placeOne(names []string, root string) string {
	var found []string
	ruled, under := false, false
	for _, name := range names {
		name = slashed(name)
		for _, rule := range m.rules {
			if rest, ok := strings.CutPrefix(name, rule[0]); ok && (rule[0] != "" || !isAbsolute(name)) {
				if ruled = true; m.files[path.Join(rule[1], rest)] {
					return path.Join(rule[1], rest)
				}
				break
			}
		}
		if rest, ok := strings.CutPrefix(name, root); ok && !isAbsolute(rest) {
			if under = under || root != ""; m.files[rest] && !slices.Contains(found, rest) {
				found = append(found, rest)
			}
		}
	}
	bare := slashed(names[len(names)-1])
	switch {
	case ruled || len(found) > 1:
		return ""
	case len(found) == 1:
		return found[0]
	case under || isAbsolute(bare):
		return ""
	case m.files[bare]:
		return bare
	}
	// The tool ran in a folder of the project, and wrote paths from there.
	for strings.HasPrefix(bare, "../") {
		bare = bare[3:]
	}
	return m.endingIn[bare]
}
