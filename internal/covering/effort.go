package covering

import (
	"fmt"
	"slices"
	"strings"
)

// An Effort trades time for rows. It bounds the search by steps, never by
// seconds. A pointer to one serves as a command-line flag.
type Effort int

// The levels of effort. Default is the zero value.
const (
	Lowest Effort = iota - 2
	Low
	Default
	High
	Highest
)

var effortNames = []string{"lowest", "low", "default", "high", "highest"}

// EffortNames lists the words that Set accepts, from the least effort up.
func EffortNames() []string { return slices.Clone(effortNames) }

func (e Effort) level() int { return int(min(max(e, Lowest), Highest) - Lowest) }

func (e Effort) String() string { return effortNames[e.level()] }

// Type names the flag's value in help.
func (e *Effort) Type() string { return "LEVEL" }

// Set reads the name of a level.
func (e *Effort) Set(name string) error {
	i := slices.Index(effortNames, strings.ToLower(name))
	if i < 0 {
		return fmt.Errorf("choose one of %s", strings.Join(effortNames, ", "))
	}
	*e = Lowest + Effort(i)
	return nil
}

// budget returns the work that the search may spend on a table, counted in
// visits to a tuple, a row or a constraint. It grows with the table up to a
// ceiling, and the floor and ceiling are divided by share.
func (j Job) budget(t *table, share int) int64 {
	const floor, ceiling = 40_000_000, 1_000_000_000
	tuples := int64(len(t.open))
	work := 100 * (int64(len(t.sets))*int64(len(t.sizes)) + tuples)
	if j.Alone {
		work = max(work, floor/int64(share)+1500*tuples)
	}
	thousandths := [...]int64{4, 100, 1000, 10_000, 100_000}[j.Effort.level()]
	return min(work, ceiling/int64(share)) * thousandths / 1000
}
