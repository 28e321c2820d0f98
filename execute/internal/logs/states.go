package logs

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/spec"
)

func stateSetsOf(s *spec.Specification) (all []*spec.StateSet) {
	for _, e := range s.Entities {
		all = append(all, e.States...)
	}
	return all
}

// blankContradictions makes the columns of some states unknown wherever they put the entity in two
// at once, or in none. That is a flaw of each of them.
func (v *view) blankContradictions(set *spec.StateSet) {
	var recorded []int
	for _, state := range set.States {
		i, found := v.find(spec.PhraseKey(state.Name))
		if found {
			recorded = append(recorded, i)
		}
	}
	var flaw string
	for k := range v.samples {
		holding, denied := v.statesAt(recorded, k)
		if len(holding) <= 1 && denied < len(set.States) {
			continue
		}
		if flaw == "" {
			flaw = v.contradiction(set, holding, k)
		}
		for _, i := range recorded {
			v.Signals[i].Values[k] = signal.Unknown
		}
	}
	for _, i := range recorded {
		v.flaws[i] = cmp.Or(v.flaws[i], flaw)
	}
}

// statesAt gives those of some columns that are true at a sample, and counts those that are false.
func (v *view) statesAt(columns []int, sample int) (holding []string, denied int) {
	for _, i := range columns {
		switch value := v.Signals[i].Values[sample]; {
		case !signal.Known(value):
		case value == 0:
			denied++
		default:
			holding = append(holding, "the "+v.columns[i].key)
		}
	}
	return holding, denied
}

func (v *view) contradiction(set *spec.StateSet, holding []string, sample int) string {
	said := "the " + set.Entity.Name + " is in no state"
	if len(holding) > 0 {
		said = strings.Join(holding, " and ")
	}
	_, line := v.locate(sample)
	return fmt.Sprintf("line %d of the log says that %s, against %s; record one state in each row",
		line, said, set.Requirement)
}
