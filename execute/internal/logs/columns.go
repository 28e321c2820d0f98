package logs

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/model/spec"
)

// maxTime, in nanoseconds, keeps the distance between any two times within an int64.
const maxTime = 4e18

// A log holds those columns of a recording that the requirements speak of.
type log struct {
	file    *signal.Recording
	rows    signal.Rows
	columns []*column
	named   map[string]int
	// stateSets are those of all entities.
	stateSets []*spec.StateSet
	// cycle is the project's step, or 0. limits are the times that the requirements state.
	cycle  time.Duration
	limits []time.Duration
	timing
}

// A column is a recorded variable or phrase. The times of its series count from the first row.
type column struct {
	signal.Column
	*signal.Series
	// key is the name by which monitors ask for it, and variable is nil for a phrase.
	key      string
	variable *spec.Variable
	answer   bool
}

func open(tree source.Tree, path string, s *spec.Specification, cycle time.Duration) (*log, error) {
	file, err := signal.Open(tree, path)
	if err != nil {
		return nil, err
	}
	behaviours := s.Operational()
	l := &log{file: file, cycle: cycle, named: map[string]int{}, stateSets: stateSetsOf(s)}
	columns := l.recorded(wanted(behaviours, l.stateSets))
	var requests []signal.Column
	for _, c := range columns {
		requests = append(requests, c.Column)
	}
	series, rows, err := file.Read(requests)
	if err != nil {
		return nil, err
	}
	for _, row := range []int{0, len(rows.Times) - 1} {
		if math.Abs(rows.Times[row]) >= maxTime {
			return nil, diag.Problem{Position: diag.Position{File: path, Line: rows.Lines[row]},
				Message: "the time lies more than a hundred years from 0", Remedy: `name its unit, as in "time [ms]"`}
		}
	}
	for i, c := range columns {
		if len(series[i].Times) > 0 {
			c.Series, l.named[c.key], l.columns = series[i], len(l.columns), append(l.columns, c)
		}
	}
	for _, b := range behaviours {
		for _, limit := range b.Limits() {
			l.limits = append(l.limits, limit.Time)
		}
	}
	l.rows = rows
	l.measure()
	return l, nil
}

// wanted lists, each once, what the requirements read and set, and the declared states.
func wanted(behaviours []*spec.Behaviour, sets []*spec.StateSet) (all []*column) {
	listed := map[string]bool{}
	add := func(key string, t *expr.Type, v *spec.Variable) {
		if !listed[key] {
			listed[key] = true
			all = append(all, &column{Column: signal.Column{Name: key, Type: t}, key: key, variable: v})
		}
	}
	for _, b := range behaviours {
		for _, v := range b.Variables() {
			v = cmp.Or(v.PreviousOf, v)
			switch {
			case v.Role != spec.Data:
				add(spec.PhraseKey(v.Name), signal.Boolean, nil)
			case !v.Fixed.Known() && v.Type.Kind != expr.String:
				add(v.Name, v.Type, v)
			}
		}
		for _, a := range b.Actions {
			if a.Target == nil && b.Pattern == nil {
				add(spec.PhraseKey(a.Text), signal.Boolean, nil)
			}
		}
	}
	for _, set := range sets {
		for _, state := range set.States {
			add(spec.PhraseKey(state.Name), signal.Boolean, nil)
		}
	}
	return all
}

// recorded keeps the columns that the file has. A header that is not written exactly as a name serves
// only if it fits no other: the column "state" must not stand in for "STATE" too.
func (l *log) recorded(columns []*column) []*column {
	headers, uses := map[*column]string{}, map[string]int{}
	for _, c := range columns {
		if c.variable == nil && l.file.Header(c.Name) == "" {
			c.Name = "the " + c.Name
		}
		headers[c] = l.file.Header(c.Name)
		uses[headers[c]]++
	}
	isOwn := func(c *column) bool {
		return headers[c] == c.Name || strings.HasPrefix(headers[c], c.Name+" ") || strings.HasPrefix(headers[c], c.Name+"[")
	}
	owned := map[string]bool{}
	for _, c := range columns {
		owned[headers[c]] = owned[headers[c]] || headers[c] == c.Name
	}
	return slices.DeleteFunc(columns, func(c *column) bool {
		header := headers[c]
		return header == "" || header != c.Name && uses[header] > 1 && (owned[header] || !isOwn(c))
	})
}

func (l *log) find(name string) (int, bool) {
	i, found := l.named[name]
	return i, found
}

// findAnswers marks what the software decides. A sentence about inputs alone is judged too.
func (l *log) findAnswers(s *spec.Specification) {
	outputs := s.Outputs()
	for _, b := range s.Operational() {
		results := b.Results()
		if b.Pattern != nil && !slices.ContainsFunc(results, func(v *spec.Variable) bool { return outputs[v] }) {
			for _, v := range results {
				outputs[v] = true
			}
		}
		for _, a := range b.Actions {
			if i, found := l.find(spec.PhraseKey(a.Text)); found && a.Target == nil {
				l.columns[i].answer = true
			}
		}
	}
	for _, c := range l.columns {
		c.answer = c.answer || outputs[c.variable]
	}
}

// rest is the value of a column before the software does anything: its default value, or else the first of its type.
func (c *column) rest() float64 {
	if c.variable == nil {
		return 0
	}
	sample, known := signal.Sample(c.Type, c.variable.Default)
	if !known {
		return 0
	}
	return sample
}
