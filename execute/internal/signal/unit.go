package signal

import (
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
)

// Each of these captures the word that may be a unit of time.
var (
	// titledUnit finds "Time unit: ms" and "times in ms", but not "Sample time: 10 ms".
	titledUnit = lazy.Regexp(`(?i)\b(?:times?|timestamps?|timebase)[ _]?(?:units?|base|scale|are|is)?` +
		`(?:\s+in)?[\s:=,;"\[(]+(\pL+)(?:$|[^\pL/'])`)
	unitCell = lazy.Regexp(`^[\s\[(]*(\pL+)[\s\])]*$`)
)

// headerUnit reports whether a cell heads a column of time, and gives the unit that it names, if any.
func headerUnit(cell string) (unit string, isTime bool) {
	for _, name := range []string{"timestamps", "timestamp", "time", "t"} {
		rest, named := strings.CutPrefix(strings.ToLower(cell), name)
		unit = strings.TrimLeft(rest, " _/")
		if named && (rest == "" || isUnitCell(unit)) {
			return unit, true
		}
	}
	return "", false
}

func isTimeHeader(cell string) bool {
	_, isTime := headerUnit(cell)
	return isTime
}

// unitIn gives the seconds of the unit of time that a cell names, or 0.
func unitIn(cell string) float64 {
	match := unitCell.FindStringSubmatch(cell)
	if match == nil {
		return 0
	}
	return expr.TimeUnit(match[1]).Seconds()
}

func isUnitCell(cell string) bool { return unitIn(cell) > 0 }

// takeUnit makes the unit that a cell names, if any, the file's.
func (r *Recording) takeUnit(cell string) {
	if isUnitCell(cell) {
		r.unit, r.UnitStated = unitIn(cell), true
	}
}

// describesTime reports whether the row in hand is "time,ms": a line of the title,
// unless the only signal is named like a unit.
func (r *Recording) describesTime() bool {
	return len(r.header) == 2 && r.time == 0 && len(r.header[1]) > 1 && isUnitCell(r.header[1])
}

// findUnit takes the unit of time from the header or, failing that, from the title:
// from its words, or from a row of units.
func (r *Recording) findUnit(title string) {
	unit, _ := headerUnit(r.header[r.time])
	r.takeUnit(unit)
	if r.UnitStated {
		return
	}
	for line := range strings.Lines(title) {
		cells, _ := r.reader(line).Read()
		if unit := unitInTitle(line); unit != "" {
			r.takeUnit(unit)
		} else if len(cells) == len(r.header) {
			r.takeUnit(cells[r.time])
		}
	}
}

// unitInTitle tries each mention of time, since the word after one may begin the next.
func unitInTitle(line string) string {
	for {
		match := titledUnit.FindStringSubmatchIndex(line)
		if match == nil {
			return ""
		}
		word := line[match[2]:match[3]]
		if isUnitCell(word) {
			return word
		}
		line = line[match[2]:]
	}
}
