package document

import (
	"slices"

	"github.com/dossier/dossier/internal/lazy"
)

// A Direction says what the target of a relation is to its source.
type Direction int

// The directions.
const (
	ToParent Direction = iota
	ToChild
	NoTrace
)

var (
	downward = lazy.Regexp(`(satisfied|refined|implemented|reali[sz]ed|fulfilled|covered|detailed|elaborated)by|` +
		`^(has)?child(ren)?$|parentof$|decompose[sd](in)?to`)
	sideways = lazy.Regexp(
		`relate[sd]|verif|validat|test|duplicat|conflict|contradict|depend|seealso|block|cop(y|ies)|branch|comment`)
)

// NamesRelations reports whether the settings decide which relations are traces.
func (e Entry) NamesRelations() bool { return e.ParentRelations != nil || e.ChildRelations != nil }

// DirectionOf goes by the settings, which know a relation by its name, or else by the words of its type.
func (e Entry) DirectionOf(name, words string) Direction {
	listed := func(list []string) bool {
		return slices.ContainsFunc(list, func(s string) bool { return Fold(s) == Fold(name) })
	}
	switch {
	case listed(e.ParentRelations):
		return ToParent
	case listed(e.ChildRelations):
		return ToChild
	case e.NamesRelations():
		return NoTrace
	case downward.MatchString(Fold(words)):
		return ToChild
	case sideways.MatchString(Fold(words)):
		return NoTrace
	}
	return ToParent
}
