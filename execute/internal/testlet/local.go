package testlet

// @relation(TOR-MONITOR-14, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/record"
)

// answers reports whether the target decides the channel's value.
func (ch *channel) answers() bool { return ch.role == record.OutputCurve || ch.readsOutput }

// outputs lists those that decide the channel's value.
func (ch *channel) outputs() []*channel {
	if ch.role == record.OutputCurve {
		return []*channel{ch}
	}
	return ch.behind
}

// unheard reports whether the channel is a local that has nothing to do with what
// the target is given or gives back. The target cannot be expected to answer it.
func (ch *channel) unheard() bool { return ch.role == record.LocalCurve && !ch.linked }

func unheardLack(ch *channel) string {
	return ch.Text + " is a local, which the target never learns of; declare it as an input, or compute it from one"
}

// linkLocals marks the locals that are computed from an input or an output, and those
// from which an input is.
func (c *compiler) linkLocals() {
	sources := map[*channel][]*channel{}
	for _, from := range c.channels {
		for _, ch := range c.feeds[from] {
			sources[ch] = append(sources[ch], from)
		}
	}
	downstream, upstream := map[*channel]bool{}, map[*channel]bool{}
	for _, ch := range c.channels {
		if ch.role != record.LocalCurve {
			link(ch, c.feeds, downstream)
		}
		if ch.role == record.InputCurve {
			link(ch, sources, upstream)
		}
	}
	c.root.walk(c.linkMarkers)
	// A parameter that nothing sets has its default value in the target too.
	for _, ch := range c.channels {
		if ch.variable != nil && !ch.assigned {
			ch.linked = ch.linked || signal.Value(ch.typ, c.program.Registers[ch.register]) == ch.variable.Default
		}
	}
}

func link(ch *channel, next map[*channel][]*channel, seen map[*channel]bool) {
	if seen[ch] {
		return
	}
	seen[ch], ch.linked = true, true
	for _, other := range next[ch] {
		link(other, next, seen)
	}
}

// linkMarkers marks the locals that only tell where the case is: a transition sets
// them, or a state that also sets an input. A parameter of the requirements is no
// such marker.
func (c *compiler) linkMarkers(st *state) {
	var set []*channel
	for _, e := range st.equations {
		set = append(set, c.named[e.Name.Text])
	}
	isInput := func(ch *channel) bool { return ch != nil && ch.role == record.InputCurve }
	if st.permanent() || !slices.ContainsFunc(set, isInput) {
		set = nil
	}
	for _, g := range st.regions {
		for _, t := range g.transitions {
			for _, action := range t.Actions {
				set = append(set, c.named[action.Name.Text])
			}
		}
	}
	for _, ch := range set {
		if ch != nil && ch.variable == nil {
			ch.linked = true
		}
	}
}
