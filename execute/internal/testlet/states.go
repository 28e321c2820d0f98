package testlet

import (
	"slices"

	"github.com/dossier/dossier/execute/internal/machine"
	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// compileStates keeps the phrases of an entity's declared states to their declaration. The last
// state needs no phrase, and none has a value while they give the entity two states, or none.
func (c *compiler) compileStates(set *spec.StateSet, phrases map[string]*channel) {
	var given []*channel
	var missing []*spec.Variable
	for _, v := range set.States {
		if ch := phrases[spec.PhraseKey(v.Name)]; ch != nil {
			given = append(given, ch)
		} else {
			missing = append(missing, v)
		}
	}
	if len(given) == 0 {
		return
	}
	sc := &scope{compiler: c, code: &c.observe}
	count := realConstant(0)
	for _, ch := range given {
		holds := machine.Read(ch.register, signal.Boolean)
		count = apply(expr.Add, count, apply(expr.If, holds, realConstant(1), realConstant(0)))
	}
	// The count gets a register of its own, since the phrases are written anew.
	counted := c.Register(0)
	sc.store(counted, count)
	count = machine.Read(counted, signal.Real)

	sound := apply(expr.LessOrEqual, count, realConstant(1))
	if len(missing) == 0 {
		sound = apply(expr.Equal, count, realConstant(1))
	}
	noValue := machine.Read(c.Register(signal.Unknown), signal.Boolean)
	for _, ch := range given {
		sc.store(ch.register, apply(expr.If, sound, machine.Read(ch.register, signal.Boolean), noValue))
	}
	if len(missing) == 1 {
		last := c.lastState(missing[0], given)
		sc.store(last.register, apply(expr.If, sound, apply(expr.Equal, count, realConstant(0)), noValue))
		phrases[spec.PhraseKey(last.Text)] = last
	}
}

// lastState adds the channel of a state that rests on all that the others do.
func (c *compiler) lastState(v *spec.Variable, others []*channel) *channel {
	ch := &channel{Name: notation.Name{Text: v.Name, At: others[0].At}, role: record.DerivedCurve, typ: signal.Boolean}
	for _, other := range others {
		ch.readsOutput = ch.readsOutput || other.readsOutput
		for _, read := range other.reads {
			if !slices.Contains(ch.reads, read) {
				ch.reads = append(ch.reads, read)
			}
		}
	}
	c.addChannel(ch, 0)
	return ch
}
