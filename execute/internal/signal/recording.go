package signal

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/source"
	"github.com/dossier/dossier/internal/spec"
)

// A Recording is a CSV file with a column of time and one for each signal.
type Recording struct {
	path string
	// body is the text from the header on, and skipped the lines before it.
	body      string
	skipped   int
	separator rune
	header    []string
	time      int
	// unit is that of the time column, in seconds.
	unit float64
}

// A Series is one column of a recording, without its empty cells.
type Series struct {
	// Times are in nanoseconds, and rise.
	Times, Values []float64
	// Last is the time of the recording's last row.
	Last float64
}

var (
	timeHeader = regexp.MustCompile(`(?i)^(?:t|time|timestamps?)(?:[\s_/]*[\[(]?(s|ms|us|µs)[\])]?)?$`)
	timeUnits  = map[string]float64{"": 1, "s": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6}
	unitSuffix = regexp.MustCompile(`\s*[\[(].*[\])]$`)
	// grouped is a number that is another if its mark groups thousands.
	grouped = regexp.MustCompile(`^[-+]?[1-9][0-9]{0,2},[0-9]{3}$`)
)

// Open reads a recording as far as its header: the first row with a cell that
// is "time" or "t".
func Open(tree source.Tree, path string) (*Recording, error) {
	data, err := tree.Read(path)
	if err != nil {
		return nil, err
	}
	text, err := source.Text(path, data)
	if err != nil {
		return nil, err
	}
	r := &Recording{path: path, body: text}
	for line := range strings.Lines(text) {
		for _, r.separator = range ",;\t" {
			r.header, _ = r.reader(line).Read()
			for i, cell := range r.header {
				r.header[i] = strings.Join(strings.Fields(cell), " ")
			}
			if r.time = slices.IndexFunc(r.header, timeHeader.MatchString); r.time >= 0 && len(r.header) > 1 {
				r.unit = timeUnits[strings.ToLower(timeHeader.FindStringSubmatch(r.header[r.time])[1])]
				return r, nil
			}
		}
		if r.body, r.skipped = r.body[len(line):], r.skipped+1; r.skipped == 100 {
			break
		}
	}
	return nil, diag.Problem{Position: diag.Position{File: path, Line: 1}, Message: "no row names a column of time and a signal",
		Remedy: `start with a header such as "time,SPEED" or "time [ms];SPEED"`}
}

func (r *Recording) reader(text string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = r.separator, -1, true
	reader.TrimLeadingSpace = r.separator != '\t'
	return reader
}

func (r *Recording) problem(line, column int, message, remedy string) error {
	return diag.Problem{Position: diag.Position{File: r.path, Line: r.skipped + line, Column: column}, Message: message, Remedy: remedy}
}

// column finds a name as it is or, failing that, in any letter case and with a
// unit in brackets.
func (r *Recording) column(name string) (int, error) {
	for _, matches := range []func(string) bool{
		func(cell string) bool { return cell == name },
		func(cell string) bool { return strings.EqualFold(unitSuffix.ReplaceAllString(cell, ""), name) },
	} {
		if i := slices.IndexFunc(r.header, matches); i >= 0 && slices.ContainsFunc(r.header[i+1:], matches) {
			return 0, r.problem(1, 1, "two columns are named "+name, "rename one")
		} else if i >= 0 {
			return i, nil
		}
	}
	return 0, r.problem(1, 1, "there is no column "+name, diag.Suggest(name, slices.Values(r.header), "add it to the recording"))
}

// Series reads a column as values of a type.
func (r *Recording) Series(name string, t *spec.Type) (*Series, error) {
	column, err := r.column(name)
	if err != nil {
		return nil, err
	}
	s := &Series{Last: math.Inf(-1)}
	reader := r.reader(r.body)
	_, _ = reader.Read()
	for {
		row, err := reader.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, r.problem(bad.Line, bad.Column, bad.Err.Error(), "save the file as CSV again")
		} else if errors.Is(err, io.EOF) {
			break
		}
		if !slices.ContainsFunc(row, filled) {
			continue
		}
		wrong := func(field int, message, remedy string) error {
			line, at := reader.FieldPos(min(field, len(row)-1))
			return r.problem(line, at, message, remedy)
		}
		if len(row) <= max(r.time, column) || len(row) > len(r.header) && slices.ContainsFunc(row[len(r.header):], filled) {
			return nil, wrong(0, fmt.Sprintf("the row has %d cells and the header %d", len(row), len(r.header)), "give each column one cell")
		}
		// Loggers often give the units a row of their own, below the header.
		if named, ok := timeUnits[strings.Trim(row[r.time], " []()")]; ok && filled(row[r.time]) && math.IsInf(s.Last, -1) {
			r.unit = named
			continue
		}
		seconds, ok := r.sample(Real, row[r.time])
		at := float64(Nanoseconds(seconds * r.unit))
		if !ok {
			return nil, wrong(r.time, fmt.Sprintf("%q is not a time", row[r.time]), "write a plain number such as 0.01")
		} else if at < s.Last {
			return nil, wrong(r.time, "the time goes backwards", "sort the rows by time")
		}
		if s.Last = at; !filled(row[column]) {
			continue
		}
		value, ok := r.sample(t, row[column])
		if !ok {
			return nil, wrong(column, fmt.Sprintf("%q is not a value of %s", row[column], name),
				"write "+cmp.Or(strings.Join(Literals(t), " or "), "a plain "+string(t.Kind)+" number, with a point for decimals"))
		}
		// Simulators log an event as two rows of one time, and the later one holds.
		if n := len(s.Times); n > 0 && s.Times[n-1] == at {
			s.Values[n-1] = value
		} else {
			s.Times, s.Values = append(s.Times, at), append(s.Values, value)
		}
	}
	if len(s.Times) == 0 {
		return nil, r.problem(1, 1, "the column "+name+" has no value", "record it again")
	}
	return s, nil
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (r *Recording) sample(t *spec.Type, cell string) (float64, bool) {
	cell = strings.TrimSpace(cell)
	if !t.Numeric() {
		i := slices.Index(Literals(t), cell)
		if i < 0 {
			i = slices.IndexFunc(Literals(t), func(literal string) bool { return strings.EqualFold(literal, cell) })
		}
		if i >= 0 || t.Kind == spec.Enumeration {
			return float64(i), i >= 0
		}
	}
	// Semicolons part the cells where the comma is the decimal mark.
	if r.separator == ';' || !grouped.MatchString(cell) {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	f, err := strconv.ParseFloat(cell, 64)
	if t.Kind == spec.Boolean {
		return f, err == nil && (f == 0 || f == 1)
	}
	f, ok := Sample(t, spec.Float(f))
	return f, ok && err == nil
}

// Resample fills samples, the first of which is number from, each with the
// value recorded last. One before the first value or past the last row is NaN.
func (s *Series) Resample(samples []float64, from int, c Clock) {
	// Times written in decimals may be a hair late.
	slack := float64(c) / 1000
	i, _ := slices.BinarySearch(s.Times, float64(int64(from)*int64(c)))
	for k := range samples {
		now := float64(int64(from+k) * int64(c))
		for i < len(s.Times) && s.Times[i] <= now+slack {
			i++
		}
		if i == 0 || now-slack > s.Last {
			samples[k] = math.NaN()
		} else {
			samples[k] = s.Values[i-1]
		}
	}
}

// A column is steady if it has so many intervals between values, and three in
// four of them are near the median. One of more than gapPeriods is then a gap.
const (
	steadyIntervals = 8
	gapPeriods      = 3
)

// Gap returns the first stretch in which a column that was recorded at a steady
// rate has no value, and that rate's period. The stretch starts at the last
// value before it, and is empty if there is none. A column that was recorded
// only at its changes has no gaps.
func (s *Series) Gap(c Clock) (from, to, period time.Duration) {
	if len(s.Times) <= steadyIntervals {
		return 0, 0, 0
	}
	intervals := make([]float64, len(s.Times)-1)
	for i := range intervals {
		intervals[i] = s.Times[i+1] - s.Times[i]
	}
	slices.Sort(intervals)
	median := intervals[len(intervals)/2]
	low, _ := slices.BinarySearch(intervals, median/2)
	high, _ := slices.BinarySearch(intervals, median*2)
	if 4*(high-low) < 3*len(intervals) {
		return 0, 0, 0
	}
	for i, at := range s.Times {
		next := s.Last
		if i+1 < len(s.Times) {
			next = s.Times[i+1]
		}
		// What lies before the case, or within one step, hides no sample.
		if next > 0 && next-at > max(gapPeriods*median, float64(c)) {
			return time.Duration(at), time.Duration(next), time.Duration(median)
		}
	}
	return 0, 0, 0
}

// Unseen counts, before a sample, the values that no sample shows because
// another follows them too soon, and that lie outside the samples on both sides.
func (s *Series) Unseen(samples int, c Clock, t *spec.Type, tolerance float64) (count int, first time.Duration) {
	var around [2]float64
	for i, at := range s.Times {
		k := c.Within(time.Duration(at))
		if at < 0 || k+1 >= samples {
			continue
		}
		s.Resample(around[:], k, c)
		v := s.Values[i]
		outside := v < min(around[0], around[1])-tolerance || v > max(around[0], around[1])+tolerance
		if outside || !t.Numeric() && v != around[0] && v != around[1] {
			if count++; count == 1 {
				first = time.Duration(at)
			}
		}
	}
	return count, first
}

// Samples returns how many samples the recording reaches.
func (s *Series) Samples(c Clock) int { return c.Within(time.Duration(s.Last+float64(c)/1000)) + 1 }
