package signal

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
)

// Header gives the cell that heads a signal's column, and is empty if there is none. An element
// in the column of its array has its own name.
func (r *Recording) Header(name string) string {
	loosely := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(name) + unitSuffix)
	found := ""
	for i, cell := range r.header {
		if cell == name {
			return cell
		} else if found == "" && i != r.time && loosely.MatchString(cell) && !isElement(cell, name) {
			found = cell
		}
	}
	if _, element, err := r.place(name); err == nil && element != wholeCell {
		return name
	}
	return found
}

// index is a suffix that names an element, and no unit.
var index = lazy.Regexp(`[\[(]\d+[\])]$`)

func isElement(cell, name string) bool { return index.MatchString(cell) && !index.MatchString(name) }

// A Column is one to be read, with the type of its values.
type Column struct {
	Name string
	Type *expr.Type
}

// Rows has the time of each row of a recording, in nanoseconds, and its line in the file.
type Rows struct {
	Times []float64
	Lines []int
}

// Read reads some columns in one pass. Any of them may be empty, but not the recording.
func (r *Recording) Read(columns []Column) ([]*Series, Rows, error) {
	all, rows, err := r.read(columns)
	if err == nil && len(rows.Times) == 0 {
		err = r.problem(1, 1, "no row follows the header", "record it again")
	}
	return all, rows, err
}

func (r *Recording) read(columns []Column) (all []*Series, rows Rows, err error) {
	places, elements, rightmost := make([]int, len(columns)), make([]int, len(columns)), r.time
	for i, c := range columns {
		places[i], elements[i], err = r.place(c.Name)
		if err != nil {
			return nil, rows, err
		}
		all, rightmost = append(all, &Series{}), max(rightmost, places[i])
	}
	if err := r.checkHeaderUnits(columns, places); err != nil {
		return nil, rows, err
	}
	last := math.Inf(-1)
	reader := r.reader(r.body)
	_, _ = reader.Read()
	for {
		row, err := reader.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, rows, r.problem(bad.Line, bad.Column, bad.Err.Error(), "save the file as CSV again")
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if !slices.ContainsFunc(row, filled) {
			continue
		}
		wrong := func(field int, message, remedy string) error {
			line, at := reader.FieldPos(min(field, len(row)-1))
			return r.problem(line, at, message, remedy)
		}
		surplus := row[min(len(r.header), len(row)):]
		if len(row) <= rightmost || slices.ContainsFunc(surplus, filled) {
			message := fmt.Sprintf("the row has %d cells and the header %d", len(row), len(r.header))
			return nil, rows, wrong(0, message, "give each column one cell")
		}
		// Loggers often give the units a row of their own, below the header.
		if math.IsInf(last, -1) && isUnitCell(row[r.time]) {
			r.takeUnit(row[r.time])
			line, _ := reader.FieldPos(0)
			if err := r.checkUnits(row, line, columns, places); err != nil {
				return nil, rows, err
			}
			continue
		}
		inUnits, ok := r.sample(Real, row[r.time])
		if !ok {
			return nil, rows, wrong(r.time, fmt.Sprintf("%q is not a time", row[r.time]), "write a plain number such as 0.01")
		}
		at := float64(Nanoseconds(inUnits * r.unit))
		if at < last {
			return nil, rows, wrong(r.time, "the time goes backwards", "sort the rows by time")
		}
		last = at
		for i, c := range columns {
			cell, s := row[places[i]], all[i]
			s.Last = at
			if !filled(cell) {
				continue
			}
			cell, ok := elementOf(cell, elements[i])
			if !ok {
				message := fmt.Sprintf("%q has no value of %s", row[places[i]], c.Name)
				return nil, rows, wrong(places[i], message, elementRemedy)
			}
			value, ok := r.sample(c.Type, cell)
			if !ok {
				message := fmt.Sprintf("%q is not a value of %s", cell, c.Name)
				return nil, rows, wrong(places[i], message, cellRemedy(c.Type, value))
			}
			s.Times = append(s.Times, at)
			s.Values = append(s.Values, value)
			s.Rows = append(s.Rows, int32(len(rows.Times)))
		}
		line, _ := reader.FieldPos(0)
		rows.Times, rows.Lines = append(rows.Times, at), append(rows.Lines, r.skipped+line)
	}
	return all, rows, nil
}
