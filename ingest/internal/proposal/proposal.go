// Package proposal guesses a project's settings from its files. Call New and then Make, and again after Refuse.
package proposal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/source"
)

// A Proposal is the content of settings, with what they leave out.
type Proposal struct {
	Entries []Entry
	Tables  []Table
	// ToMend are sentences on the files that would belong, if they could be read. Remarks are all others.
	ToMend, Remarks []string
}

// A Survey is what is known of the files of a tree.
type Survey struct {
	tree source.Tree
	// parents lists the IDs of an item's parents.
	parents func(*document.Item) []string
	ignored map[string]bool
	// kept holds the folders with a file that git does not ignore.
	kept map[string]bool
	// projects holds the folders that have requirements or a tool's settings right in them.
	projects map[string]bool
	// parts holds those names of folders of code that folders of data may have too.
	parts      map[string]bool
	submodules map[string]bool
	folders    map[string]aside
	// loaded holds the scripts that others draw in. It is nil until it is needed.
	loaded map[string]bool
	peer   peer
	// refused holds the first problem of each file that cannot be read, and unused the roles that no column of a
	// file is to have.
	refused map[string]diag.Problem
	unused  map[string][]string

	// These are of the proposal that is being made.
	known   map[string]bool
	leftOut map[reason][]string
	remarks []string
}

// New surveys a tree, of which git ignores some files.
func New(tree source.Tree, ignored []string, parents func(*document.Item) []string) *Survey {
	s := &Survey{
		tree: tree, parents: parents, ignored: setOf(ignored), peer: readPeer(tree), folders: map[string]aside{},
		refused: map[string]diag.Problem{}, unused: map[string][]string{},
	}
	s.surveyFolders()
	return s
}

// Make proposes settings without the files that were refused.
func (s *Survey) Make() Proposal {
	s.known, s.leftOut, s.remarks = map[string]bool{}, map[reason][]string{}, slices.Clone(s.peer.remarks)
	p := Proposal{Entries: s.documents()}
	if len(p.Entries) > 0 {
		p.Tables = []Table{s.code(), s.results(), s.procedures()}
	}
	for _, name := range slices.Sorted(maps.Keys(s.refused)) {
		p.ToMend = append(p.ToMend, "Left out until it is mended: "+s.refused[name].Error()+".")
	}
	p.ToMend = cut(p.ToMend, 3)
	p.Remarks = cut(s.remarks, 12)
	for _, why := range slices.Sorted(maps.Keys(s.leftOut)) {
		names := slices.Compact(slices.Sorted(slices.Values(s.leftOut[why])))
		p.Remarks = append(p.Remarks, fmt.Sprintf("Left out %s: %s.", why, some(names)))
	}
	return p
}

var foreignValue = lazy.Regexp(`is not a value of the attribute (\w+)$`)

// Refuse takes note of the problems with which a proposal was loaded, and reports whether the next will differ.
// An attribute that has a meaning of the project's own is no longer understood. Any other problem costs its file.
func (s *Survey) Refuse(problems diag.List) (changed bool) {
	retried := map[string]bool{}
	for _, p := range problems {
		if m := foreignValue.FindStringSubmatch(p.Message); m != nil {
			role := strings.ToLower(m[1])
			if !slices.Contains(s.unused[p.File], role) {
				s.unused[p.File] = append(s.unused[p.File], role)
				retried[p.File], changed = true, true
			}
		}
	}
	for _, p := range problems {
		if !retried[p.File] && !s.isRefused(p.File) && s.has(p.File) {
			s.refused[p.File] = p
			changed = true
		}
	}
	return changed
}

func (s *Survey) isRefused(name string) bool {
	_, refused := s.refused[name]
	return refused
}

func (s *Survey) has(name string) bool {
	_, found := slices.BinarySearch(s.tree.Paths(), name)
	return found
}

// head is the start of a file, or nothing if that cannot be read.
func (s *Survey) head(name string) string {
	data, _ := s.tree.Read(name)
	text, _ := source.Text(name, data[:min(len(data), 1<<16)]) // the cut may split a character
	return text
}

func (s *Survey) remarkf(format string, args ...any) {
	s.remarks = append(s.remarks, fmt.Sprintf(format, args...))
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// cut shortens a list of sentences.
func cut(sentences []string, most int) []string {
	if len(sentences) <= most+1 {
		return sentences
	}
	return append(sentences[:most:most], fmt.Sprintf("There are %d more like these.", len(sentences)-most))
}

func plural(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

func some(names []string) string {
	if len(names) > 3 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:2], ", "), len(names)-2)
	}
	return strings.Join(names, ", ")
}
