package signal

import (
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/source"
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
	// unit is that of the time column, in seconds. UnitStated is set if the file
	// names it, which is known once a Series has been read.
	unit       float64
	UnitStated bool
	// unitsAbove is a row of units in the title, if there is one, and unitsLine is its line in the file.
	unitsAbove []string
	unitsLine  int
}

// A Series is one column of a recording, without its empty cells.
type Series struct {
	// Times are in nanoseconds, and never fall. Of values with one time, the last holds.
	Times, Values []float64
	// Rows numbers the row of each value, alike for all the columns.
	Rows []int32
	// Last is the time of the recording's last row.
	Last float64
}

const (
	maxTitleLines = 100
	// unitSuffix is what may follow the name of a column.
	unitSuffix = `(\s*[\[(].*[\])])?$`
)

// grouped is a number that is another if its mark groups thousands.
var grouped = lazy.Regexp(`^[-+]?[1-9][0-9]{0,2},[0-9]{3}$`)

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
	r := &Recording{path: path, body: text, unit: 1}
	for line := range strings.Lines(text) {
		if r.takeHeader(line) {
			title := text[:len(text)-len(r.body)]
			r.findUnit(title)
			r.findUnitsAbove(title)
			return r, nil
		}
		r.body = r.body[len(line):]
		r.skipped++
		if r.skipped == maxTitleLines {
			break
		}
	}
	return nil, diag.Problem{
		Position: diag.Position{File: path, Line: 1},
		Message:  "no row names a column of time and a signal",
		Remedy:   `start with a header such as "time,SPEED" or "time [ms];SPEED"`,
	}
}

// takeHeader reports whether a line is the header, with one of the separators.
func (r *Recording) takeHeader(line string) bool {
	for _, separator := range ",;\t" {
		r.separator = separator
		r.header, _ = r.reader(line).Read()
		for i, cell := range r.header {
			r.header[i] = strings.Join(strings.Fields(cell), " ")
		}
		r.time = slices.IndexFunc(r.header, isTimeHeader)
		if r.time >= 0 && len(r.header) > 1 && !r.describesTime() {
			return true
		}
	}
	return false
}

func (r *Recording) reader(text string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = r.separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = r.separator != '\t'
	return reader
}

func (r *Recording) problem(line, column int, message, remedy string) error {
	at := diag.Position{File: r.path, Line: r.skipped + line, Column: column}
	return diag.Problem{Position: at, Message: message, Remedy: remedy}
}

// column finds a name as it is or, failing that, in any letter case and with a
// unit in brackets.
func (r *Recording) column(name string) (int, error) {
	exactly := func(cell string) bool { return cell == name }
	loosely := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(name) + unitSuffix).MatchString
	for _, matches := range []func(string) bool{exactly, loosely} {
		i := slices.IndexFunc(r.header, matches)
		if i < 0 {
			continue
		}
		if slices.ContainsFunc(r.header[i+1:], matches) {
			return 0, r.problem(1, 1, "two columns are named "+name, "rename one")
		}
		return i, nil
	}
	remedy := diag.Suggest(name, slices.Values(r.header), "add it to the recording")
	return 0, r.problem(1, 1, "there is no column "+name, remedy)
}

// Recorded gives the type in which to read a column that stands for values of some type.
// Any number will do for a number, and only a float may be NaN or infinite.
func Recorded(t *expr.Type) *expr.Type {
	switch {
	case t != nil && t.Bits == 0 && t.Unit != nil:
		measured := *Real
		measured.Unit = t.Unit
		return &measured
	case t == nil || t.Numeric() && t.Bits == 0:
		return Real
	}
	return t
}

// Series reads a column as values of a type.
func (r *Recording) Series(name string, t *expr.Type) (*Series, error) {
	all, _, err := r.read([]Column{{name, t}})
	switch {
	case err != nil:
		return nil, err
	case len(all[0].Times) == 0:
		return nil, r.problem(1, 1, "the column "+name+" has no value", "record it again")
	}
	return all[0], nil
}

func cellRemedy(t *expr.Type, refused float64) string {
	switch {
	case t.Numbers != nil:
		return "write " + strings.Join(t.Literals, " or ") + ", or the number that the type states for it"
	case !t.Numeric():
		return "write " + strings.Join(Literals(t), " or ")
	case t.Kind == expr.Integer && math.Abs(refused) >= MaxInteger:
		return GreatIntegerRemedy
	}
	return "write a plain " + string(t.Kind) + " number, with a point for decimals"
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (r *Recording) sample(t *expr.Type, cell string) (float64, bool) {
	cell = strings.TrimSpace(cell)
	if i := literalIn(cell, t); i >= 0 {
		return float64(i), true
	}
	if t.Bits > 0 && expr.Special(cell).Known() {
		return Sample(t, expr.Special(cell))
	}
	// Semicolons part the cells where the comma is the decimal mark.
	if r.separator == ';' || !grouped.MatchString(cell) {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	f, err := strconv.ParseFloat(cell, 64)
	number := expr.Float(f)
	if t.Kind != expr.Real && math.Abs(f) >= MaxInteger {
		number, _ = expr.ParseNumber(cell)
	}
	switch {
	case err != nil:
		return 0, false
	case t.Kind == expr.Boolean:
		return f, f == 0 || f == 1
	case t.Kind == expr.Enumeration:
		i := slices.Index(t.Numbers, number)
		return float64(i), i >= 0
	}
	return Sample(t, number)
}

// literalIn gives the place of the literal that a cell names, or -1.
func literalIn(cell string, t *expr.Type) int {
	if t.Numeric() {
		return -1
	}
	literals := Literals(t)
	if i := slices.Index(literals, cell); i >= 0 {
		return i
	}
	return slices.IndexFunc(literals, func(literal string) bool { return strings.EqualFold(literal, cell) })
}

// Resample fills samples, the first of which is number from, each with the
// value recorded last. One before the first value or past the last row is Unknown.
func (s *Series) Resample(samples []float64, from int, c Clock) {
	slack := c.hair()
	i, _ := slices.BinarySearch(s.Times, float64(int64(from)*int64(c)))
	for k := range samples {
		now := float64(int64(from+k) * int64(c))
		for i < len(s.Times) && s.Times[i] <= now+slack {
			i++
		}
		if i == 0 || now-slack > s.Last {
			samples[k] = Unknown
		} else {
			samples[k] = s.Values[i-1]
		}
	}
}

// hair is how late a time that is written in decimals may be.
func (c Clock) hair() float64 { return float64(c) / 1000 }

// SampleOf returns the first sample that can show what was recorded at a time.
func (c Clock) SampleOf(nanoseconds float64) int {
	return int(math.Ceil((nanoseconds - c.hair()) / float64(c)))
}

// Samples returns how many samples the recording reaches.
func (s *Series) Samples(c Clock) int { return c.Within(time.Duration(s.Last+c.hair())) + 1 }
