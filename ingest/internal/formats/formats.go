// Package formats reads requirements documents, whatever their format. Call
// ReadAll for a project, or Read for some files by themselves.
package formats

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats/csv"
	"github.com/dossier/dossier/ingest/internal/formats/docx"
	"github.com/dossier/dossier/ingest/internal/formats/doorstop"
	"github.com/dossier/dossier/ingest/internal/formats/fretjson"
	"github.com/dossier/dossier/ingest/internal/formats/needsjson"
	"github.com/dossier/dossier/ingest/internal/formats/reqif"
	"github.com/dossier/dossier/ingest/internal/formats/sdoc"
	"github.com/dossier/dossier/ingest/internal/formats/trlc"
	"github.com/dossier/dossier/ingest/internal/formats/xlsx"
	"github.com/dossier/dossier/ingest/internal/formats/xmlform"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A Format is a kind of file that holds requirements.
type Format struct {
	Name       string
	Extensions []string
	read       document.Reader
}

var table = []Format{
	{"Markdown", []string{".md", ".markdown"}, readMarkdown},
	{"XML", []string{".xml"}, readXML},
	{"ReqIF", []string{".reqif"}, reqif.Read},
	{"ReqIF archive", []string{".reqifz"}, reqif.ReadArchive},
	{"workbook", []string{".xlsx", ".xlsm"}, xlsx.Read},
	{"CSV", []string{".csv", ".tsv"}, csv.Read},
	{"Word", []string{".docx", ".docm"}, docx.Read},
	{"StrictDoc", []string{".sdoc", ".sgra"}, sdoc.Read},
	{"TRLC", []string{".trlc"}, trlc.Read},
	{"Doorstop", []string{".yml", ".yaml"}, doorstop.Read},
	{"FRET", []string{".json"}, readJSON},
}

// readJSON tells the export of sphinx-needs from that of FRET.
func readJSON(in document.Input) (document.Set, error) {
	if isOfNeeds(in.Path, in.Data) {
		return needsjson.Read(in)
	}
	return fretjson.Read(in)
}

// isOfNeeds goes by the name where the file is too damaged to tell.
func isOfNeeds(name string, data []byte) bool {
	return needsjson.Is(data) || strings.Contains(path.Base(name), "needs") && !fretjson.Is(data)
}

// NameOf names the format of a file, and looks into it where two share an extension.
func NameOf(tree source.Tree, name string) string {
	format, _ := Of(name)
	if format.Name == "FRET" {
		data, _ := tree.Read(name)
		if isOfNeeds(name, data) {
			return "sphinx-needs"
		}
	}
	return format.Name
}

// readXML tells our own form from ReqIF, which older tools save as .xml.
func readXML(in document.Input) (document.Set, error) {
	if xmlscan.Root(in.Data) == "REQ-IF" {
		return reqif.Read(in)
	}
	return xmlform.Read(in)
}

// Of returns the format of a file, which its extension picks.
func Of(name string) (Format, bool) {
	extension := strings.ToLower(path.Ext(name))
	i := slices.IndexFunc(table, func(f Format) bool { return slices.Contains(f.Extensions, extension) })
	if i < 0 {
		return Format{}, false
	}
	return table[i], true
}

// An Entry is an entry of [[documents]] and the files that its globs match,
// sorted.
type Entry struct {
	Settings project.Documents
	Paths    []string
}

// Read is ReadAll for one entry.
func Read(tree source.Tree, settings project.Documents, paths []string) (document.Set, error) {
	sets, err := ReadAll(tree, []Entry{{settings, paths}})
	return sets[0], err
}

// ReadAll returns a Set for each entry, with its items in order of path and
// then position. Relations are resolved across all entries, and what several
// entries pass over in one file is accounted for once, unless one takes it.
// The error is a diag.List, and comes with whatever could be read.
func ReadAll(tree source.Tree, entries []Entry) ([]document.Set, error) {
	var (
		files  []*file
		naming = map[string][]document.Entry{}
	)
	for i, e := range entries {
		// The check of the settings reports a pattern that does not compile.
		pattern, _ := e.Settings.IDPattern()
		entry := document.Entry{Documents: e.Settings, Pattern: pattern}
		for _, name := range e.Paths {
			naming[name] = append(naming[name], entry)
			files = append(files, &file{entry: i, in: document.Input{Path: name, Tree: tree, Entry: entry}})
		}
	}
	together.Each(len(files), func(i int) {
		f := files[i]
		f.in.Entries = naming[f.in.Path]
		f.Set, f.err = readFile(f.in)
	})

	var problems diag.List
	for _, f := range files {
		problems.Take(f.in.At(0), f.err)
		for _, include := range f.Includes {
			if naming[include.Path] == nil {
				f.Warn(document.UnreadContent, "", include.Position, "the document includes "+include.Path+", which is not read", "add it to paths under [[documents]]")
			}
		}
	}
	warnOfEmpty(files)
	resolveLinks(files)
	markDerived(files)
	return selectItems(files, len(entries)), problems.Err()
}

// A file is one reading of a file, for one entry.
type file struct {
	document.Set
	entry int
	in    document.Input
	err   error
}

func readFile(in document.Input) (set document.Set, err error) {
	if isLeftover(in.Path) {
		set.Skip(in.At(0), "file", "Office or macOS leaves such a file beside a document")
		return set, nil
	}
	format, ok := Of(in.Path)
	if !ok {
		var known []string
		for _, f := range table {
			known = append(known, f.Extensions...)
		}
		return set, in.Problem("no reader knows this kind of file",
			"narrow paths under [[documents]], or save the file as one of "+strings.Join(known, " "))
	}
	if in.Data, err = in.Tree.Read(in.Path); err != nil {
		return set, err
	}
	set, err = format.read(in)
	if format.Name != "Markdown" && format.Name != "XML" {
		readLinkedWorkItems(in, &set)
		settleAttributes(in, &set)
	}
	return set, err
}
