package signal

// @relation(TOR-DOMAIN-7, scope=file)

import (
	"strings"

	"github.com/dossier/dossier/model/expr"
)

// otherUnit gives the physical unit that a cell names, if it is not the one of a type. The cell
// is a header such as "SPEED [kt]", or one of a row of units. A word that is no unit says nothing.
func otherUnit(cell string, t *expr.Type, isHeader bool) *expr.Unit {
	open := strings.LastIndexAny(cell, "[(")
	if t == nil || t.Unit == nil || isHeader && open < 0 {
		return nil
	}
	unit, known := expr.ParseUnit(strings.Trim(cell[open+1:], " ])"))
	if !known || unit.Equal(t.Unit) {
		return nil
	}
	return unit
}

// checkUnits refuses a row of headers or of units that gives a column another unit than its type has.
func (r *Recording) checkUnits(cells []string, line int, columns []Column, places []int, isHeader bool) error {
	for i, c := range columns {
		if unit := otherUnit(cells[places[i]], c.Type, isHeader); unit != nil {
			message := "the column " + c.Name + " is in " + unit.String() + ", and the requirements have it in " +
				c.Type.Unit.String()
			return r.problem(line, 1, message, "record it in "+c.Type.Unit.String()+", or convert the file")
		}
	}
	return nil
}
