package script

import (
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// bindOpposites lets "is not open" and "is closed" stand for each other, where an entity has
// just these two states and only one of the phrases is bound.
func (l *loader) bindOpposites(entities []*spec.Entity) {
	for _, e := range entities {
		for _, set := range e.States {
			for _, v := range set.States {
				if v.Opposite() != nil {
					l.bindAlike(v.Name, v.Opposite().Phrase(expr.Bool(false)))
				}
			}
		}
	}
}

func (l *loader) bindAlike(phrase, other string) {
	for _, binder := range []Binder{Given, Then} {
		x, y := bindingKey{binder, false, phraseKey(phrase)}, bindingKey{binder, false, phraseKey(other)}
		switch {
		case l.bindings[x] == nil:
			l.bindings[x] = l.bindings[y]
		case l.bindings[y] == nil:
			l.bindings[y] = l.bindings[x]
		}
	}
}
