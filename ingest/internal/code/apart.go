package code

import (
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/project"
)

// AllParts gives the Parts of some files of the tree, and of those that they include by any route.
func (l *Library) AllParts(listed []string) map[string]project.FileParts {
	return takeApart(l, listed, (*Library).Parts, func(f project.FileParts) []string { return f.Includes })
}

// AllDefinitions is AllParts for Definitions.
func (l *Library) AllDefinitions(listed []string) map[string]project.FileDefinitions {
	return takeApart(l, listed, (*Library).Definitions, func(f project.FileDefinitions) []string { return f.Includes })
}

// takeApart reads the listed files of a known language side by side. How another file is read depends on whether
// something includes it, so those are read in turn.
func takeApart[T any](
	l *Library, listed []string, read func(*Library, string, []byte) T, includes func(T) []string,
) map[string]T {
	readWith := func(reader *Library, file string) T {
		data, _ := l.tree.Read(file) // a file that cannot be read has no code
		return read(reader, file, data)
	}
	known := slices.DeleteFunc(slices.Sorted(slices.Values(listed)), func(file string) bool { return !IsCode(file) })
	known = slices.Compact(known)
	ahead := make([]T, len(known))
	readers := sync.Pool{New: func() any {
		reader := NewLibrary(l.tree)
		reader.byName = l.byName
		return reader
	}}
	together.Each(len(known), func(i int) {
		reader := readers.Get().(*Library)
		defer readers.Put(reader)
		ahead[i] = readWith(reader, known[i])
	})
	files := make(map[string]T, len(listed))
	WithIncludes(listed, func(file string) []string {
		i, isRead := slices.BinarySearch(known, file)
		if isRead {
			files[file] = ahead[i]
		} else {
			files[file] = readWith(l, file)
		}
		for _, included := range includes(files[file]) {
			l.included[included] = true
		}
		return includes(files[file])
	})
	return files
}
