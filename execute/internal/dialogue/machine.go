package dialogue

import (
	"slices"

	"github.com/dossier/dossier/internal/diag"
)

// A machine numbers its states, inputs and outputs. It may leave out an input in
// a state, and may allow several outputs. But a state, an input and an output
// together name at most one transition, so a run always knows where it should be.
type machine struct {
	start       int
	transitions []*transition
	// leaving holds the transitions by state and input.
	leaving [][][]*transition
}

type transition struct {
	from, input, to int
	// Any of the outputs will do.
	outputs []int
	// verifies is sorted.
	verifies []string
	at       diag.Position
}

// taken returns the transition that an exchange amounts to, or nil.
func (m *machine) taken(state, input, output int) *transition {
	for _, t := range m.leaving[state][input] {
		if slices.Contains(t.outputs, output) {
			return t
		}
	}
	return nil
}

// routes gives, for each state, the last transition of a shortest way to it from
// the given one, or nil. Ways that leave the target no choice come first.
func (m *machine) routes(from int, avoid func(*transition) bool) []*transition {
	last := make([]*transition, len(m.leaving))
	queue := []int{from}
	for _, choices := range []bool{false, true} {
		for i := 0; i < len(queue); i++ {
			for _, alternatives := range m.leaving[queue[i]] {
				for _, t := range alternatives {
					if t.to != from && last[t.to] == nil && (choices || len(alternatives) == 1) && !avoid(t) {
						last[t.to], queue = t, append(queue, t.to)
					}
				}
			}
		}
	}
	return last
}

// route returns a way from the start that ends with the goal, or nil.
func (m *machine) route(goal *transition, avoid func(*transition) bool) []*transition {
	last := m.routes(m.start, avoid)
	way := []*transition{goal}
	for state := goal.from; state != m.start; state = last[state].from {
		if last[state] == nil {
			return nil
		}
		way = append(way, last[state])
	}
	slices.Reverse(way)
	return way
}
