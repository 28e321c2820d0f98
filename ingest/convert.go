package ingest

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats"
	"github.com/dossier/dossier/ingest/internal/formats/markdown"
	"github.com/dossier/dossier/ingest/internal/formats/reqif"
	"github.com/dossier/dossier/ingest/internal/formats/xmlform"
	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/source"
)

// Documents are a project's requirements as written, before their templates and
// attributes are understood, with the account of all else in their files.
type Documents struct {
	// Files are sorted by path.
	Files []Document

	name    string
	entries []formats.Entry
	sets    []document.Set
}

// A Document says what became of the content of one file.
type Document struct {
	Path, Format string
	// Requirements have their ID, level, title, text, parents, section, position
	// and all their attributes.
	Requirements []project.Requirement
	Skipped      []project.Skipped
	Notices      []project.Notice
}

// ReadDocuments reads the files of [[documents]] and nothing else. If paths are
// given, it reads those instead, without settings and without a level.
func ReadDocuments(tree source.Tree, paths ...string) (*Documents, error) {
	d := &Documents{name: "Requirements", entries: []formats.Entry{{Paths: paths}}}
	var l loader
	if len(paths) == 0 {
		settings, err := readSettings(tree)
		if settings == nil {
			return nil, err
		}
		l.Project = &project.Project{Settings: settings, Tree: tree}
		l.problems.Take(diag.Position{}, err)
		d.name, d.entries = settings.Project.Name, nil
		for i, documents := range settings.Documents {
			d.entries = append(d.entries, formats.Entry{Settings: documents, Paths: l.glob(documentsKey(i), documents.Paths)})
		}
	}
	var err error
	d.sets, err = formats.ReadAll(tree, d.entries)
	if l.problems.Take(diag.Position{}, err); len(l.problems) > 0 {
		return nil, l.problems.Err()
	}
	d.account()
	return d, nil
}

func (d *Documents) account() {
	var paths []string
	for _, e := range d.entries {
		paths = append(paths, e.Paths...)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	for _, path := range paths {
		format, _ := formats.Of(path)
		d.Files = append(d.Files, Document{Path: path, Format: format.Name})
	}
	file := func(at diag.Position) *Document {
		i, _ := slices.BinarySearch(paths, at.File)
		return &d.Files[i]
	}
	for n, set := range d.sets {
		for _, item := range set.Items {
			r := project.Requirement{ID: item.ID, Level: d.entries[n].Settings.Level, Title: item.Title, Text: item.Text,
				Parents: parentsOf(&item), Position: item.Position, Section: item.Section}
			for _, a := range item.Attributes {
				if a.Key != document.ParentsKey {
					r.Attributes = append(r.Attributes, project.Attribute{Key: a.Key, Value: a.Value})
				}
			}
			f := file(item.Position)
			f.Requirements = append(f.Requirements, r)
		}
		for _, s := range set.Skipped {
			f := file(s.Position)
			f.Skipped = append(f.Skipped, s)
		}
		for _, n := range set.Notices {
			f := file(n.Position)
			f.Notices = append(f.Notices, n)
		}
	}
	for _, f := range d.Files {
		slices.SortStableFunc(f.Requirements, func(a, b project.Requirement) int { return a.Compare(b.Position) })
		slices.SortStableFunc(f.Skipped, func(a, b project.Skipped) int { return a.Compare(b.Position) })
		slices.SortStableFunc(f.Notices, func(a, b project.Notice) int { return a.Compare(b.Position) })
	}
}

// parentsOf lists an item's parents, sorted, each once and never nil.
func parentsOf(item *document.Item) []string {
	ids := []string{}
	for _, a := range item.Attributes {
		if a.Key == document.ParentsKey {
			ids = append(ids, parents(a.Value)...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// A Conversion is a project's requirements in another format.
type Conversion struct {
	// Files have paths without a folder.
	Files   []File
	entries []project.Documents
}

// Settings gives the entries of [[documents]] that read the files from a folder.
func (c Conversion) Settings(folder string) string {
	var b strings.Builder
	for _, e := range c.entries {
		e.Paths = []string{path.Join(folder, e.Paths[0])}
		writeEntry(&b, e)
	}
	return b.String()
}

// names gives each entry the name of its level, numbered from the second on.
func (d *Documents) names() []string {
	var names []string
	seen := map[project.Level]int{}
	for _, e := range d.entries {
		name := string(e.Settings.Level)
		if seen[e.Settings.Level]++; name == "" {
			name = "requirements"
		} else if n := seen[e.Settings.Level]; n > 1 {
			name += fmt.Sprint("-", n)
		}
		names = append(names, name)
	}
	return names
}

func (d *Documents) entry(i int, path string) project.Documents {
	return project.Documents{Level: d.entries[i].Settings.Level, Templates: d.entries[i].Settings.Templates, Paths: []string{path}}
}

// Markdown writes a file for each entry of [[documents]]. It fails for an ID
// that cannot open a heading.
func (d *Documents) Markdown() (Conversion, error) {
	var (
		c        Conversion
		problems diag.List
	)
	for i, name := range d.names() {
		data, err := markdown.Write(d.sets[i].Items, parentsOf)
		problems.Take(diag.Position{}, err)
		c.Files, c.entries = append(c.Files, File{name + ".md", data}), append(c.entries, d.entry(i, name+".md"))
	}
	return c, problems.Err()
}

// XML writes a file for each entry of [[documents]].
func (d *Documents) XML() Conversion {
	var c Conversion
	for i, name := range d.names() {
		c.Files, c.entries = append(c.Files, File{name + ".xml", xmlform.Write(d.sets[i].Items, parentsOf)}), append(c.entries, d.entry(i, name+".xml"))
	}
	return c
}

// ReqIF writes one file, with a specification for each entry of [[documents]].
// status holds the verification status to state for each ID, and may be nil.
func (d *Documents) ReqIF(status map[string]string, now time.Time) Conversion {
	const path = "requirements.reqif"
	var c Conversion
	export := reqif.Export{Title: d.name, Time: now, Status: status, Parents: parentsOf}
	for i, name := range d.names() {
		name = fmt.Sprintf("%s (%s)", d.name, name)
		export.Specifications = append(export.Specifications, reqif.Specification{Name: name, Items: d.sets[i].Items})
		c.entries = append(c.entries, d.entry(i, path))
		c.entries[i].Sections = []string{name}
	}
	c.Files = []File{{path, reqif.Write(export)}}
	return c
}
