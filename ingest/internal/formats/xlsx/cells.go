package xlsx

// @relation(TOR-READ-6, scope=file)

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/ingest/internal/archive"
	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats/grid"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
)

// A cellCounter refuses a sheet past grid.MaxCells before it is parsed. It never
// counts too many, and what it misses is caught by the exact count in rows:
// each row up to its last cell with content, a merged cell once for each row.
type cellCounter struct {
	at    diag.Position
	cells int
}

func (c *cellCounter) Write(p []byte) (int, error) {
	const opening = `<c r="`
	for row, rest, whole := bytes.Cut(p, []byte("</row>")); whole; row, rest, whole = bytes.Cut(rest, []byte("</row>")) {
		row = row[:max(bytes.LastIndex(row, []byte("</v>")), 0)]
		if i := bytes.LastIndex(row, []byte(opening)); i >= 0 {
			column := 0
			for _, letter := range row[i+len(opening):] {
				if letter < 'A' || letter > 'Z' || column > excelize.MaxColumns {
					break
				}
				column = column*26 + int(letter-'A') + 1
			}
			c.cells += column
		}
	}
	if c.cells > grid.MaxCells {
		return 0, diag.Problem{Position: c.at, Message: fmt.Sprintf("the sheet has more cells than the limit of %d", grid.MaxCells), Remedy: "split it, or clear its stray cells"}
	}
	return len(p), nil
}

// A workbook takes values as displayed from excelize, and the rest from the
// XML: excelize's stream hides damage, fonts and merged cells, and its other
// calls search all merged cells each time.
type workbook struct {
	in            document.Input
	archive       *archive.Archive
	file          *excelize.File
	strings       int
	fonts         map[string]font
	struckStrings map[string]runs
}

// runs is text in several fonts. A run without a font has that of its cell.
type runs []struct {
	text, font              string
	ownFont, struck, raised bool
}

func readRuns(n *xmlscan.Node) (list runs) {
	for _, r := range n.Elements() {
		if r.Name() == "r" {
			strike := r.Find("rPr", "strike")
			list = append(list, runs{{strings.ReplaceAll(r.Find("t").Text(), "_x000D_", ""),
				r.Find("rPr", "rFont").Attribute("val"), r.Find("rPr") != nil,
				strike != nil && strike.Attribute("val") != "0" && strike.Attribute("val") != "false", r.Find("rPr", "vertAlign").Attribute("val") == "superscript"}}...)
		}
	}
	return list
}

func (b *workbook) readStrings(part string) error {
	return b.archive.Each(part, xmlscan.Named("si"), func(n *xmlscan.Node) {
		if list := readRuns(n); list != nil {
			b.struckStrings[strconv.Itoa(b.strings)] = list
		}
		b.strings++
	})
}

// A font is that of a cell. Its name is set only if it shows other signs than those typed.
type font struct {
	pictorial string
	struck    bool
}

func (b *workbook) font(style string) font {
	f, known := b.fonts[style]
	if known {
		return f
	}
	index, _ := strconv.Atoi(style)
	if s, err := b.file.GetStyle(index); err == nil && s.Font != nil {
		f.struck = s.Font.Strike
		if document.IsPictorial(s.Font.Family) {
			f.pictorial = s.Font.Family
		}
	}
	b.fonts[style] = f
	return f
}

type place struct{ row, column int }

// A mark is what the XML says of a cell beyond its value.
type mark struct {
	font
	runs   runs
	broken string
}

// A layout is what a pass over a sheet's XML finds.
type layout struct {
	marks  map[place]mark
	merged []string
	cells  int
}

func (b *workbook) layout(s sheet) (layout, error) {
	l, row := layout{marks: map[place]mark{}}, 0
	var disorder error
	err := b.archive.Each(s.part, func(_, name string) bool { return name == "row" || name == "mergeCell" }, func(n *xmlscan.Node) {
		if n.Name() == "mergeCell" {
			l.merged = append(l.merged, n.Attribute("ref"))
			return
		}
		number, _ := strconv.Atoi(n.Attribute("r"))
		if number != 0 && number <= row {
			disorder = unreadable(b.in, fmt.Sprintf("the rows of sheet %q are out of order", s.name))
		}
		row = cmp.Or(number, row+1)
		column, width := 0, 0
		for _, c := range n.Elements() {
			given, _, _ := excelize.CellNameToCoordinates(c.Attribute("r"))
			if column = max(given, column+1); c.Find("*") == nil {
				continue
			}
			width = column
			m, value := mark{font: b.font(c.Attribute("s")), runs: readRuns(c.Find("is"))}, strings.TrimSpace(c.Find("v").Text())
			switch kind := c.Attribute("t"); {
			case kind == "s" && value != "":
				if index, err := strconv.Atoi(value); err != nil || index < 0 || index >= b.strings {
					m.broken = "refers to text that the file lacks"
				}
				m.runs = b.struckStrings[value]
			case kind == "e":
				m.broken = "shows the error " + value
			case c.Find("f") != nil && value == "" && c.Find("is") == nil && (kind != "str" || c.Find("v") == nil):
				m.broken = "has a formula that was never calculated"
			}
			if m.font != (font{}) || m.runs != nil || m.broken != "" {
				l.marks[place{row, column - 1}] = m
			}
		}
		l.cells += width
	})
	return l, cmp.Or(err, disorder)
}

func (m mark) apply(c *grid.Cell) {
	var kept, struck strings.Builder
	changed := false
	if m.runs == nil {
		c.Text, _ = document.Shown(m.pictorial, c.Text)
	}
	for i, r := range m.runs {
		if !r.ownFont {
			r.font = m.pictorial
		}
		r.text, _ = document.Shown(r.font, r.text)
		changed = changed || document.IsPictorial(r.font)
		if r.struck || m.struck && !r.ownFont {
			struck.WriteString(r.text)
			continue
		}
		// Without its mark, a power of 10 would be read as 103.
		if r.raised && i > 0 && !m.runs[i-1].raised && strings.TrimSpace(r.text) != "" {
			kept.WriteByte('^')
			changed = true
		}
		kept.WriteString(r.text)
	}
	if c.Broken = m.broken; struck.Len() > 0 || changed {
		c.Text, c.Struck = kept.String(), struck.String()
	} else if m.struck && m.runs == nil {
		c.Text, c.Struck = "", c.Text
	}
}

// rows returns the rows of a sheet that have content.
func (b *workbook) rows(s sheet) (rows []grid.Row, err error) {
	defer damaged(b.in, &err)
	l, err := b.layout(s)
	if err != nil || l.cells == 0 {
		return nil, err
	}
	tooLarge := b.in.Problem(fmt.Sprintf("the sheet %q has more cells than the limit of %d", s.name, grid.MaxCells), "split it, or clear its stray cells")
	if l.cells > grid.MaxCells {
		return nil, tooLarge
	}
	stream, err := b.file.Rows(s.name)
	if err != nil {
		return nil, unreadable(b.in, err)
	}
	for number := 1; stream.Next(); number++ {
		values, err := stream.Columns()
		if err != nil {
			return nil, unreadable(b.in, err)
		}
		var cells []grid.Cell
		for column, value := range values {
			cell := grid.Cell{Column: column, Text: value}
			m := l.marks[place{number, column}]
			if m.apply(&cell); strings.TrimSpace(value) != "" || m.broken != "" {
				cells = append(cells, cell)
			}
		}
		if cells != nil {
			rows = append(rows, grid.Row{Cells: cells,
				At: diag.Position{File: b.in.Path, Line: number, Place: fmt.Sprintf("sheet %q, row %d", s.name, number)}})
		}
	}
	if err := stream.Close(); err != nil {
		return nil, unreadable(b.in, err)
	}
	if !merge(rows, l.merged, grid.MaxCells-l.cells) {
		return nil, tooLarge
	}
	return rows, nil
}

// merge copies each merged cell down the rows that it spans, and reports
// whether there was room for the copies.
func merge(rows []grid.Row, ranges []string, room int) bool {
	type span struct {
		cell       grid.Cell
		first, end int
	}
	var spans []span
	byLine := func(r grid.Row, line int) int { return r.At.Line - line }
	byColumn := func(c grid.Cell, column int) int { return c.Column - column }
	for _, ref := range ranges {
		from, to, _ := strings.Cut(ref, ":")
		left, top, _ := excelize.CellNameToCoordinates(from)
		right, bottom, _ := excelize.CellNameToCoordinates(to)
		i, found := slices.BinarySearchFunc(rows, top, byLine)
		if !found {
			continue
		}
		if j, found := slices.BinarySearchFunc(rows[i].Cells, left-1, byColumn); found {
			rows[i].Cells[j].Wide = right > left
			end, _ := slices.BinarySearchFunc(rows, max(top, bottom)+1, byLine)
			if room -= end - i - 1; room < 0 {
				return false
			}
			spans = append(spans, span{rows[i].Cells[j], i + 1, end})
		}
	}
	for _, s := range spans {
		s.cell.Continued = true
		for i := s.first; i < s.end; i++ {
			// A value under a merged cell is not displayed.
			if j, covered := slices.BinarySearchFunc(rows[i].Cells, s.cell.Column, byColumn); covered {
				rows[i].Cells[j] = s.cell
			} else {
				rows[i].Cells = slices.Insert(rows[i].Cells, j, s.cell)
			}
		}
	}
	return true
}
