// Package csv reads requirements from separated values.
package csv

// @relation(TOR-READ-5, scope=file)

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats/grid"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// hint is the first line by which a file tells Excel its separator.
var hint = lazy.Regexp(`^"?(?i:sep)=([^\w\n"])"?[,;\t]*\n`)

// Read reads a file whose separator is the one that reveals a header.
func Read(in document.Input) (set document.Set, err error) {
	if err := measure(in); err != nil {
		return set, err
	}
	text, err := in.Text()
	if err != nil {
		return set, err
	}
	separators, text := separatorsOf(text)
	var (
		best  parsed
		score = -1
	)
	for _, separator := range separators {
		p, s := parse(in, text, separator, grid.HeaderRows), 0
		if len(p.rows) > 0 {
			s = len(p.rows[0].Cells)
		}
		if t, ok := grid.Find(p.rows, in.Entry.Columns); ok {
			s = len(text) + len(t.Names)
		}
		if s > score {
			best, score = p, s
		}
	}
	// A file without a header may be a long log of data, and is not read to its end.
	p := best
	if _, ok := grid.Find(p.rows, in.Entry.Columns); ok {
		p = parse(in, text, best.separator, len(text))
	}
	table, ok := grid.Find(p.rows, in.Entry.Columns)
	if !ok {
		if len(p.problems) > 0 {
			return set, p.problems.Err()
		}
		err := grid.NoHeader(in, p.rows, &set)
		return set, err
	}
	in.MissingColumns(table.Names, p.rows[table.Header].At, &p.problems)
	p.checkWidths(table.Header)
	table.Read(in, nil, &set, &p.problems)
	return set, p.problems.Err()
}

// separatorsOf gives the separators to try, and the text without a line that names one.
func separatorsOf(text string) (separators, rest string) {
	if m := hint.FindStringSubmatch(text); m != nil {
		return m[1], text[len(m[0])-1:]
	}
	return ",;\t|", text
}

// checkWidths refuses the rows whose cells may have slipped to the right.
func (p *parsed) checkWidths(header int) {
	for _, row := range p.rows[header+1:] {
		if width := p.widths[header]; row.Cells[len(row.Cells)-1].Column >= width {
			p.problems.Add(row.At, fmt.Sprintf("the row has more cells than the %d of the header", width),
				fmt.Sprintf("put quotation marks around a cell that holds %q", p.separator))
		}
	}
}

// maxSeparators bounds a line, whose every cell the parser holds at once.
const maxSeparators = 100_000

// measure refuses a file past the limits before anything is built from it. It
// takes every character that may separate cells for one that does.
func measure(in document.Input) error {
	cells, lineStart := 0, 0
	for _, c := range in.Data {
		switch c {
		case '\n', '\r':
			lineStart = cells
		case ',', ';', '\t', '|':
		default:
			continue
		}
		if cells++; cells > grid.MaxCells {
			return in.Problem(fmt.Sprintf("the file has more separators and line ends than the limit of %d", grid.MaxCells), "split it")
		} else if cells-lineStart > maxSeparators {
			return in.Problem(fmt.Sprintf("a line has more separators than the limit of %d", maxSeparators), "remove the empty columns")
		}
	}
	return nil
}

// parsed holds the rows that have content, and the number of fields in each.
type parsed struct {
	separator rune
	rows      []grid.Row
	widths    []int
	problems  diag.List
}

// parse reads up to a number of rows. It is strict, since a lax reader lets an
// unclosed quotation mark swallow the rows after it, and lax only for a row
// with a mark in the middle of a cell, as in 5" display.
func parse(in document.Input, text string, separator rune, limit int) parsed {
	p := parsed{separator: separator}
	open := func(lax bool) *csv.Reader {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord = separator, -1, lax, true
		r.TrimLeadingSpace = separator != '\t' && separator != ' '
		return r
	}
	lines := 0
	r := open(false)
	restart := func(offset int64, lax bool) {
		lines, text = lines+strings.Count(text[:offset], "\n"), text[offset:]
		r = open(lax)
	}
	for len(p.rows)+len(p.problems) < limit {
		start := r.InputOffset()
		record, err := r.Read()
		if errors.Is(err, csv.ErrBareQuote) {
			restart(start, true)
			record, err = r.Read()
			if strings.Contains(strings.Trim(text[:r.InputOffset()], "\n"), "\n") && r.InputOffset() == int64(len(text)) && !strings.HasSuffix(strings.TrimSpace(text), `"`) {
				line, _ := r.FieldPos(0)
				err = &csv.ParseError{StartLine: line}
			}
		}
		if failure, ok := errors.AsType[*csv.ParseError](err); ok {
			p.problems.Add(in.At(lines+failure.StartLine), "a cell of this row opens with a quotation mark and does not close with one",
				`close it, and write each quotation mark inside the cell twice`)
			continue
		} else if err != nil {
			if !errors.Is(err, io.EOF) {
				p.problems.Add(in.At(1), fmt.Sprintf("%q cannot separate cells", separator), "use commas, semicolons or tabs")
			}
			break
		}
		line, _ := r.FieldPos(0)
		row := grid.Row{At: in.At(lines + line)}
		for i, field := range record {
			if strings.TrimSpace(field) != "" {
				row.Cells = append(row.Cells, grid.Cell{Column: i, Text: field})
			}
		}
		if len(row.Cells) > 0 {
			p.rows, p.widths = append(p.rows, row), append(p.widths, len(record))
		}
		if r.LazyQuotes {
			restart(r.InputOffset(), false)
		}
	}
	return p
}
