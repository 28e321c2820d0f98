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
// visits to a tuple, a row or a constraint. It grows faster than the table, so
// that the small models of a project take milliseconds, up to a ceiling.
func (e Effort) budget(t *table) int64 {
	const ceiling = 3_000_000_000
	work := min(int64(len(t.sets))*int64(len(t.sizes))*400+int64(len(t.open))*100, ceiling)
	return work * [...]int64{2, 100, 1000, 10_000, 100_000}[e.level()] / 1000
}
