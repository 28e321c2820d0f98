package signal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
)

// wholeCell is the element of a signal that has its column to itself.
const wholeCell = -1

const elementRemedy = "list all the elements in the cell with spaces between them; they count from 0"

var elementName = lazy.Regexp(`^([^\[]+)\[([0-9]{1,9})\]$`)

// place finds the column of a signal. That of P[2] may be one of the whole array P, as FMI tools write it.
func (r *Recording) place(name string) (column, element int, err error) {
	column, err = r.column(name)
	match := elementName.FindStringSubmatch(name)
	if err == nil || match == nil || !slices.Contains(r.header, match[1]) {
		return column, wholeCell, err
	}
	element, _ = strconv.Atoi(match[2])
	column, err = r.column(match[1])
	return column, element, err
}

func elementOf(cell string, element int) (string, bool) {
	if element == wholeCell {
		return cell, true
	}
	elements := strings.Fields(cell)
	if element >= len(elements) {
		return "", false
	}
	return elements[element], true
}
