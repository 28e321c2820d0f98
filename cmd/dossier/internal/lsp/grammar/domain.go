package grammar

import (
	"slices"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

func (v *vocabulary) entities(scope) (words []word) {
	for _, e := range v.Project.Spec.Entities {
		if e.Requirement != v.Requirement {
			words = append(words, word{text: "the " + e.Name, kind: Entity, detail: e.Requirement})
		}
	}
	return words
}

func (v *vocabulary) statefulEntities(scope) (words []word) {
	for _, e := range v.Project.Spec.Entities {
		if len(e.States) > 0 {
			words = append(words, word{text: "the " + e.Name, kind: Entity, detail: e.Requirement})
		}
	}
	return words
}

func statesOf(e *spec.Entity) (words []word) {
	for _, set := range e.States {
		for _, state := range set.States {
			words = append(words, word{text: state.State, kind: State, detail: set.Requirement})
		}
	}
	return words
}

func (v *vocabulary) unitSymbols(scope) []word {
	return v.cached(cacheKey{list: "units"}, func() (words []word) {
		symbols := expr.UnitSymbols()
		for _, t := range v.Project.Spec.Types {
			// One with a scale, as in "units of 0.1 m/s", cannot follow a number.
			if _, length := expr.CutUnit(t.Unit.String()); length > 0 && t.Requirement != v.Requirement {
				symbols = append(symbols, t.Unit.String())
			}
		}
		for _, symbol := range symbols {
			unit, _ := expr.ParseUnit(symbol)
			words = append(words, word{text: symbol, kind: Unit, detail: unit.Quantity(), typ: &expr.Type{Unit: unit}})
		}
		return words
	})
}

// units gives those of the dimension that is due, and first the type's own.
func (v *vocabulary) units(s scope) []word {
	var own, others []word
	for _, w := range v.unitSymbols(s) {
		switch {
		case w.typ.Unit.Equal(s.typ.Unit):
			own = append(own, w)
		case w.typ.Unit.Measures(s.typ.Unit):
			others = append(others, w)
		}
	}
	return slices.Concat(own, others)
}

func aUnit(text string) []int {
	_, length := expr.CutUnit(text)
	if length == 0 || startsWithWord(text[length:]) {
		return nil
	}
	return []int{length}
}

// inLikeUnits offers only the parameters that measure what is due. A factor may well be another.
func inLikeUnits(all source) source {
	return func(v *vocabulary, s scope) []word {
		words := all(v, s)
		for i, w := range words {
			if s.typ != nil && !measureAlike(w.typ.Unit, s.typ.Unit) {
				words[i].quiet = true
			}
		}
		return words
	}
}

func measureAlike(a, b *expr.Unit) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Measures(b)
}
