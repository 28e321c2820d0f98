package workspace

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.lsp.dev/uri"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/trace"
)

// A Snapshot is one state of a project, with the unsaved texts of its editor. It never changes.
type Snapshot struct {
	// Root is the folder of dossier.toml.
	Root string
	// Project is never nil, nor are its Settings and Spec. A requirement that is Broken is in it as prose.
	Project *project.Project
	Broken  map[string]ingest.Fault
	// Unread lists the files of which a part, or all, is missing from the project.
	Unread []string

	// Design, Graph and Diagnostics are set in an audited snapshot, the first two only if its settings are sound.
	Design      *ism.Design
	Graph       *trace.Graph
	Diagnostics map[string][]Diagnostic

	inspection *pipeline.Inspection
	open       map[string]*Text
	// saved holds the other texts that were asked for.
	saved  sync.Map
	byFile map[string][]*project.Requirement
	byID   func() map[string]*project.Requirement
}

func newSnapshot(root string, read *ingest.Draft, open map[string]*Text) *Snapshot {
	s := &Snapshot{Root: root, Project: read.Project, Broken: read.Broken, Unread: read.Unread, open: open}
	s.byFile = map[string][]*project.Requirement{}
	for _, r := range s.Project.Requirements {
		s.byFile[r.File] = append(s.byFile[r.File], r)
	}
	for _, list := range s.byFile {
		slices.SortStableFunc(list, func(a, b *project.Requirement) int { return a.Line - b.Line })
	}
	s.byID = sync.OnceValue(func() map[string]*project.Requirement {
		byID := make(map[string]*project.Requirement, len(s.Project.Requirements))
		for _, r := range slices.Backward(s.Project.Requirements) {
			byID[r.ID] = r
		}
		return byID
	})
	return s
}

// inspect makes an audited snapshot, and calls read on the way.
func inspect(ctx context.Context, root string, open map[string]*Text, read func(*ingest.Draft)) (*Snapshot, error) {
	unsaved := map[string]string{}
	for path, t := range open {
		unsaved[path] = t.Content
	}
	in, err := pipeline.Inspect(ctx, root, unsaved, read)
	if err != nil {
		return nil, err
	}
	s := newSnapshot(root, in.Read, open)
	s.inspection, s.Design, s.Graph = in, in.Design, in.Graph
	s.Diagnostics = map[string][]Diagnostic{}
	for _, f := range asFindings(in.Problems, in.Findings) {
		path := f.File
		if !s.Has(path) {
			path = project.SettingsFile
		}
		s.Diagnostics[path] = append(s.Diagnostics[path], s.Text(path).diagnostic(f))
	}
	for _, list := range s.Diagnostics {
		sortDiagnostics(list)
	}
	return s, nil
}

// With audits the project as it would be with other texts for some files, by path. Nothing is published.
func (s *Snapshot) With(ctx context.Context, texts map[string]string) (*Snapshot, error) {
	open := map[string]*Text{}
	maps.Copy(open, s.open)
	for path, content := range texts {
		open[path] = textOf(path, content)
	}
	return inspect(ctx, s.Root, open, func(*ingest.Draft) {})
}

// Has reports whether a file exists, on disk or in the editor.
func (s *Snapshot) Has(path string) bool {
	_, found := slices.BinarySearch(s.Project.Tree.Paths(), path)
	return found
}

// IsOpen reports whether the editor holds a file.
func (s *Snapshot) IsOpen(path string) bool { return s.open[path] != nil }

// Text returns a file as it was analysed. One that is absent, or is no text, is empty.
func (s *Snapshot) Text(path string) *Text {
	if s.IsOpen(path) {
		return s.open[path]
	}
	known, found := s.saved.Load(path)
	if !found {
		known, _ = s.saved.LoadOrStore(path, s.decode(path))
	}
	return known.(*Text)
}

func (s *Snapshot) decode(path string) *Text {
	data, _ := s.Project.Tree.Read(path) // the analysis has reported what cannot be read
	documents, _ := s.Entry(path)
	content, _ := source.Decode(path, data, documents.Encoding)
	if strings.IndexByte(content, 0) >= 0 {
		content = ""
	}
	t := textOf(path, content)
	t.crlf = bytes.Contains(data, []byte("\r\n"))
	return t
}

// URI names a file to the editor.
func (s *Snapshot) URI(path string) uri.URI {
	return uri.File(filepath.Join(s.Root, filepath.FromSlash(path)))
}

// Kind says what a file is read as. It is empty for one that the settings do not name.
func (s *Snapshot) Kind(path string) project.InputKind {
	inputs := s.Project.Inputs
	i, found := slices.BinarySearchFunc(inputs, path, func(in project.Input, path string) int {
		return cmp.Compare(in.Path, path)
	})
	switch {
	case found:
		return inputs[i].Kind
	case strings.HasSuffix(path, ".testlet"): // others may include it
		return project.TestletInput
	}
	return ""
}

// Entry returns the first entry of [[documents]] that names a file.
func (s *Snapshot) Entry(file string) (project.Documents, bool) {
	if s.Kind(file) != project.DocumentInput {
		return project.Documents{}, false
	}
	for _, documents := range s.Project.Settings.Documents {
		for _, pattern := range documents.Paths {
			pattern = path.Clean(strings.ReplaceAll(pattern, `\`, "/"))
			if pattern == file || doublestar.MatchUnvalidated(pattern, file) {
				return documents, true
			}
		}
	}
	return project.Documents{}, false
}

// Requirement returns the first requirement with an ID, or nil.
func (s *Snapshot) Requirement(id string) *project.Requirement { return s.byID()[id] }

// Requirements lists those of a file in order of line.
func (s *Snapshot) Requirements(path string) []*project.Requirement { return s.byFile[path] }

// RequirementAt returns the last requirement of a file that starts at or above a line, or nil.
func (s *Snapshot) RequirementAt(path string, line int) *project.Requirement {
	n := s.countUpTo(path, line)
	if n == 0 {
		return nil
	}
	return s.byFile[path][n-1]
}

// countUpTo counts the requirements of a file that start at or above a line.
func (s *Snapshot) countUpTo(path string, line int) int {
	n, _ := slices.BinarySearchFunc(s.byFile[path], line+1, func(r *project.Requirement, line int) int {
		return r.Line - line
	})
	return n
}

// Block bounds a requirement from its first line up to the next requirement of its file.
func (s *Snapshot) Block(r *project.Requirement) Span {
	t := s.Text(r.File)
	block := Span{t.Line(r.Line).Start, len(t.Content)}
	later := s.byFile[r.File][s.countUpTo(r.File, r.Line):]
	if len(later) > 0 {
		block.End = t.Line(later[0].Line).Start
	}
	return block
}

// Wording finds the text of a requirement in its file, from its first line to its last.
func (s *Snapshot) Wording(r *project.Requirement) (Span, bool) {
	t, block := s.Text(r.File), s.Block(r)
	if r.Text == "" {
		return Span{}, false
	}
	start := strings.LastIndex(t.Of(block), r.Text)
	if start >= 0 {
		return Span{block.Start + start, block.Start + start + len(r.Text)}, true
	}
	// Comments were taken out of it.
	words := strings.Fields(r.Text)
	if !t.IsMarkdown() || len(words) == 0 {
		return Span{}, false
	}
	block.Start = min(t.Line(r.Line).End, block.End)
	body, _, _ := strings.Cut(t.Of(block), "\n#")
	start = strings.Index(body, "\n"+words[0]) + 1
	end := strings.LastIndex(body, words[len(words)-1])
	return Span{block.Start + start, block.Start + end + len(words[len(words)-1])}, start > 0 && end >= start
}
