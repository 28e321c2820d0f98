package signal

// @relation(TOR-DOMAIN-7, scope=file)

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dossier/dossier/model/expr"
)

// unitOfHeader gives the last brackets of a header such as "SPEED [kt]", unless they hold an index.
func unitOfHeader(cell string) string {
	open := strings.LastIndexAny(cell, "[(")
	if open < 0 || index.MatchString(cell) {
		return ""
	}
	return cell[open:]
}

// whyOtherUnit says why a cell does not name the physical unit of a type, or gives "". A word that dossier does not
// know may name any other. Only a blank or a dash says nothing.
func whyOtherUnit(cell string, t *expr.Type) string {
	written := strings.Trim(cell, " \t[]()")
	if t == nil || t.Unit == nil || written == "" || written == "-" {
		return ""
	}
	unit, known := expr.ParseUnit(cmp.Or(expr.UnitMeant(written), written))
	switch {
	case !known:
		return fmt.Sprintf("is in %q, which is not a physical unit", written)
	case !unit.Equal(t.Unit):
		return "is in " + unit.String()
	}
	return ""
}

// findUnitsAbove takes the last line of the title that has a cell for each column, and a unit for that of time.
func (r *Recording) findUnitsAbove(title string) {
	number := 0
	for line := range strings.Lines(title) {
		number++
		cells, _ := r.reader(line).Read()
		if len(cells) == len(r.header) && isUnitCell(cells[r.time]) {
			r.unitsAbove, r.unitsLine = cells, number
		}
	}
}

// checkHeaderUnits refuses a header, or a row of units above it, that gives a column another unit than its type has.
func (r *Recording) checkHeaderUnits(columns []Column, places []int) error {
	units := make([]string, len(r.header))
	for i, cell := range r.header {
		units[i] = unitOfHeader(cell)
	}
	err := r.checkUnits(units, 1, columns, places)
	if err != nil || r.unitsAbove == nil {
		return err
	}
	return r.checkUnits(r.unitsAbove, r.unitsLine-r.skipped, columns, places)
}

// checkUnits refuses a row of units that gives a column another one than its type has.
func (r *Recording) checkUnits(cells []string, line int, columns []Column, places []int) error {
	for i, c := range columns {
		why := whyOtherUnit(cells[places[i]], c.Type)
		if why != "" {
			due := c.Type.Unit.String()
			message := "the column " + c.Name + " " + why + ", and the requirements have it in " + due
			return r.problem(line, 1, message, "write "+due+" there if its values are in that unit, or convert the file")
		}
	}
	return nil
}
