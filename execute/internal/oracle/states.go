package oracle

// @relation(TOR-DOMAIN-3, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// An entity is in one declared state of a set, so a case establishes that one alone.

// isOtherState reports whether a value says that an entity is not in some declared state.
func isOtherState(v *spec.Variable, value expr.Value) bool {
	return v.Exclusive != nil && value == expr.Bool(false)
}

func stateBinding(library *script.Library, state *spec.Variable) *script.Binding {
	return library.Phrase(script.Given, state.Name)
}

// canLeave reports whether a script establishes any other state of the set.
func canLeave(library *script.Library, state *spec.Variable) bool {
	return slices.ContainsFunc(state.Exclusive.States, func(other *spec.Variable) bool {
		return other != state && stateBinding(library, other) != nil
	})
}

// establishedFor gives the state that the set-up establishes in place of one that the case's event enters.
// For any other variable it gives that.
func establishedFor(c *ism.Case, v *spec.Variable) *spec.Variable {
	if v.Exclusive == nil {
		return v
	}
	left, entered := c.Transition()
	if v == entered {
		return left
	}
	return v
}

// needsEventFirst reports whether a comparison is to become true in a state that only the event brings about.
func (r *run) needsEventFirst() bool {
	_, entered := r.Transition()
	changes := func(v *spec.Variable) bool { return v.Exclusive == entered.Exclusive }
	return entered != nil && slices.ContainsFunc(r.Applies, func(b *spec.Behaviour) bool {
		return len(rising(r.Case, []*spec.Behaviour{b})) > 0 && slices.ContainsFunc(b.Variables(), changes)
	})
}

// A rival is a state that must not hold after the set-up, with the binding that tells.
type rival struct {
	state, wanted *spec.Variable
	holds         *script.Binding
}

// rivalsOf serves a state whose own binding cannot confirm it. Those of the others can refute it.
func (r *run) rivalsOf(wanted *spec.Variable) (all []rival) {
	for _, other := range wanted.Exclusive.States {
		b := stateBinding(r.library, other)
		if other != wanted && b != nil && b.Holds != nil {
			all = append(all, rival{state: other, wanted: wanted, holds: b.Holds})
		}
	}
	return all
}

// refute fails a set-up that has left the entity in another state. A binding that comes to no
// conclusion tells nothing here, since it is written for its own state.
func (r *run) refute(other rival) error {
	checks, err := r.library.Judge(r.trial, other.holds)
	if err == nil && !anyHas(checks, record.Failed) && !anyHas(checks, record.Unknown) {
		return fmt.Errorf("the set-up did not take: it should be so that %s, but %s", other.wanted.Name, other.state.Name)
	}
	return r.trial.Session.Err()
}

// lastingPhrase words what is checked of an object after the stimulus. For "is not open" with no
// binding of its own, that is the state in which the case began.
func (p *Plan) lastingPhrase(v *spec.Variable, values spec.Assignment) string {
	text := v.Phrase(values[v])
	if !isOtherState(v, values[v]) || p.checking(text) != nil {
		return text
	}
	if current := v.Exclusive.Current(values.Lookup); current != nil {
		return current.Name
	}
	return text
}

// checking finds the binding that tells whether a phrase holds.
func (p *Plan) checking(text string) *script.Binding {
	if b := p.library.Phrase(script.Then, text); b != nil {
		return b
	}
	if g := p.library.Phrase(script.Given, text); g != nil {
		return g.Holds
	}
	return nil
}
