// Package xlsx reads requirements from the sheets of a workbook.
package xlsx

// @relation(TOR-READ-6, scope=file)

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/ingest/internal/archive"
	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats/grid"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
)

type sheet struct {
	name, part string
	hidden     bool
	rows       []grid.Row
}

// Read reads the sheets that the entry names, or else every visible one that
// has a header.
func Read(in document.Input) (set document.Set, err error) {
	book, sheets, err := open(in)
	if err != nil {
		return set, err
	}
	defer book.file.Close()
	var (
		problems diag.List
		all      []string
		chosen   []sheet
	)
	for _, s := range sheets {
		all = append(all, s.name)
		mine := selects(in.Entry, s)
		if !mine && slices.ContainsFunc(in.Entries, func(e document.Entry) bool { return selects(e, s) }) {
			continue
		}
		if s.rows, err = book.rows(s); err != nil {
			return set, err
		}
		switch {
		case mine:
			chosen = append(chosen, s)
			problems.Take(in.At(0), book.passAnnexes(s, &set))
		case len(in.Entry.Sheets) > 0:
			pass(in, &set, s, "the setting sheets of no entry names it")
		default:
			pass(in, &set, s, "it is hidden")
		}
	}
	for _, name := range in.Entry.Sheets {
		if !slices.ContainsFunc(all, func(s string) bool { return sameName(s, name) }) {
			problems.Add(in.At(0), fmt.Sprintf("there is no sheet %q", name), diag.Suggest(name, slices.Values(all), "correct sheets under [[documents]]"))
		}
	}
	readSheets(in, chosen, &set, &problems)
	return set, problems.Err()
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

func selects(e document.Entry, s sheet) bool {
	if len(e.Sheets) == 0 {
		return !s.hidden
	}
	return slices.ContainsFunc(e.Sheets, func(name string) bool { return sameName(name, s.name) })
}

func readSheets(in document.Input, sheets []sheet, set *document.Set, problems *diag.List) {
	var (
		names   []string
		longest []grid.Row
		named   = len(in.Entry.Sheets) > 0
		demands = slices.ContainsFunc(sheets, func(s sheet) bool { return grid.Demands(s.rows) })
	)
	for _, s := range sheets {
		if len(s.rows) > len(longest) {
			longest = s.rows
		}
		table, ok := grid.Find(s.rows, in.Entry.Columns)
		switch {
		case !ok && named:
			problems.Take(in.At(0), grid.NoHeader(in, s.rows, set))
		case len(s.rows) == 0:
			pass(in, set, s, "it is empty")
		case !ok:
			pass(in, set, s, "no row names a column of IDs and one of text")
		case !named && demands && !grid.Demands(s.rows) && !table.HasIDs():
			pass(in, set, s, `it has neither "shall" nor IDs with letters, unlike another sheet`)
		default:
			first := len(set.Items)
			table.Read(in, nil, set, problems)
			section := []string{s.name}
			for i := first; i < len(set.Items); i++ {
				if set.Items[i].Section == nil {
					set.Items[i].Section = section
				}
			}
			names = append(names, table.Names...)
		}
	}
	if names != nil {
		in.MissingColumns(names, in.At(0), problems)
	} else if !named {
		problems.Take(in.At(0), grid.NoHeader(in, longest, set))
	}
}

// pass accounts for a sheet, with a warning if it seems to hold requirements.
func pass(in document.Input, set *document.Set, s sheet, why string) {
	at := diag.Position{File: in.Path, Place: fmt.Sprintf("sheet %q", s.name)}
	set.Skip(at, fmt.Sprintf("sheet %q", s.name), why)
	if _, ok := grid.Find(s.rows, in.Entry.Columns); ok {
		set.Warn(document.UnreadContent, "", at, fmt.Sprintf("the sheet %q has a header for requirements and is not read, since %s", s.name, why),
			"name it in sheets under [[documents]], or move it to another file")
		return
	}
	for _, row := range s.rows {
		set.Outside(row.At, row.Text())
	}
}

// passAnnexes accounts for the comments, text boxes and pictures on a sheet.
func (b *workbook) passAnnexes(s sheet, set *document.Set) error {
	related, err := b.archive.Relationships(s.part)
	at := diag.Position{File: b.in.Path, Place: fmt.Sprintf("sheet %q", s.name)}
	for _, r := range related {
		if err == nil && (r.Type == "comments" || r.Type == "drawing") && b.archive.Has(r.Target) {
			err = b.archive.Each(r.Target, func(_, name string) bool { return name == "comment" || name == "sp" || name == "pic" }, func(n *xmlscan.Node) {
				kind := "drawing"
				if n.Name() == "comment" {
					kind = "comment on " + n.Attribute("ref")
				}
				set.Pass(at, kind, n.Text(), "only cells are read")
			})
		}
	}
	return err
}

// @implements TOR-INPUT-3
func open(in document.Input) (book *workbook, sheets []sheet, err error) {
	defer damaged(in, &err)
	book = &workbook{in: in, fonts: map[string]font{}, struckStrings: map[string]runs{}}
	if book.archive, err = archive.Open(in); err != nil {
		return nil, nil, err
	}
	for _, name := range book.archive.Names {
		if err := book.checkLimits(name); err != nil {
			return nil, nil, err
		}
	}
	main, related, err := book.archive.Main("xl")
	if err != nil {
		return nil, nil, err
	}
	parts := map[string]string{}
	for _, r := range related {
		parts[r.ID] = r.Target
		if r.Type == "sharedStrings" && book.archive.Has(r.Target) {
			if err := book.readStrings(r.Target); err != nil {
				return nil, nil, err
			}
		}
	}
	err = book.archive.Each(main, xmlscan.Named("sheet"), func(n *xmlscan.Node) {
		sheets = append(sheets, sheet{name: n.Attribute("name"), part: parts[n.Attribute("id")], hidden: strings.HasSuffix(strings.ToLower(n.Attribute("state")), "hidden")})
	})
	if err != nil {
		return nil, nil, err
	}
	// With both limits equal, excelize writes no temporary files.
	limits := excelize.Options{UnzipSizeLimit: archive.MaxUnpacked, UnzipXMLSizeLimit: archive.MaxUnpacked}
	if book.file, err = excelize.OpenReader(bytes.NewReader(in.Data), limits); err != nil {
		return nil, nil, unreadable(in, err)
	}
	return book, sheets, nil
}

// checkLimits looks at a part before excelize does. The depth of sheets and of
// their strings, which are large, is checked when they are read.
func (b *workbook) checkLimits(part string) error {
	name := strings.ToLower(part)
	if path.Ext(name) != ".xml" && path.Ext(name) != ".rels" {
		return nil
	}
	err := b.archive.Check(part, &cellCounter{at: b.archive.At(part)})
	if err != nil || strings.HasPrefix(name, "xl/worksheets/") || name == "xl/sharedstrings.xml" {
		return err
	}
	text, _ := b.archive.XML(part) // a part that is no text may be one that nobody needs
	return xmlscan.CheckDepth(b.archive.At(part), text)
}

func unreadable(in document.Input, cause any) error {
	return in.Problem(fmt.Sprintf("the workbook is damaged: %v", cause), "open it in a spreadsheet program, and save it again")
}

// damaged turns a panic of excelize, which trusts the indexes in a file, into
// an error.
//
// @implements TOR-INPUT-3
func damaged(in document.Input, err *error) {
	if cause := recover(); cause != nil {
		*err = unreadable(in, cause)
	}
}
