package qualify

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// This file reads a workbook as ECMA-376 lays it out, and shares nothing with the code that writes it.

// A richText is a string of a workbook, in one piece or in several.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return t.Plain + strings.Join(t.Runs, "") }

type worksheet struct {
	Rows []struct {
		Hidden bool `xml:"hidden,attr"`
		Cells  []struct {
			Type   string   `xml:"t,attr"`
			Value  string   `xml:"v"`
			Inline richText `xml:"is"`
		} `xml:"c"`
	} `xml:"sheetData>row"`
}

// workbookLines returns a line for each row that is not hidden, after the name of its sheet and a colon.
func workbookLines(data []byte) ([]string, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var book struct {
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	parts, partsErr := workbookParts(archive)
	if err := cmp.Or(readPart(archive, "xl/workbook.xml", &book), partsErr); err != nil {
		return nil, err
	}
	var shared struct {
		Strings []richText `xml:"si"`
	}
	// A workbook need not have shared strings. A cell that names one which is missing is refused below.
	_ = readPart(archive, "xl/sharedStrings.xml", &shared)
	var lines []string
	for _, named := range book.Sheets {
		if cmp.Or(named.State, "visible") != "visible" {
			continue
		}
		var sheet worksheet
		readErr := readPart(archive, parts[named.ID], &sheet)
		rows, rowsErr := sheet.lines(shared.Strings)
		if err := cmp.Or(readErr, rowsErr); err != nil {
			return nil, fmt.Errorf("sheet %s: %w", named.Name, err)
		}
		for _, row := range rows {
			lines = append(lines, named.Name+": "+row)
		}
	}
	return lines, nil
}

// workbookParts holds the path of each part of a workbook, by its ID.
func workbookParts(archive fs.FS) (map[string]string, error) {
	var listed struct {
		Parts []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := readPart(archive, "xl/_rels/workbook.xml.rels", &listed)
	parts := map[string]string{}
	for _, part := range listed.Parts {
		parts[part.ID] = path.Join("xl", strings.TrimPrefix(part.Target, "/xl/"))
	}
	return parts, err
}

func readPart(archive fs.FS, name string, into any) error {
	data, err := fs.ReadFile(archive, name)
	if err != nil {
		return err
	}
	return xml.Unmarshal(data, into)
}

func (w worksheet) lines(shared []richText) (lines []string, _ error) {
	for _, row := range w.Rows {
		var texts []string
		for _, cell := range row.Cells {
			text := cell.Value + cell.Inline.String()
			if cell.Type == "s" {
				i, err := strconv.Atoi(cell.Value)
				if err != nil || i < 0 || i >= len(shared) {
					return nil, fmt.Errorf("there is no shared string %q", cell.Value)
				}
				text = shared[i].String()
			}
			texts = append(texts, text)
		}
		if line := asLine(texts); line != "" && !row.Hidden {
			lines = append(lines, line)
		}
	}
	return lines, nil
}
