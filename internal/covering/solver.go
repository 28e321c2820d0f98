package covering

import (
	"context"
	"slices"
)

// none stands for no parameter, row or clause.
const none = -1

// A choice gives a value to a parameter.
type choice struct{ parameter, value int }

// A solver keeps rows valid while their values change. Most changes need only
// an evaluation of a few constraints; the rest go to the clauses.
type solver struct {
	// example is a valid row, or nil if there is none.
	example []int
	// threatens lists, by parameter and value, the constraints that a valid row
	// can break by taking that value.
	threatens [][][]*node
	// tied lists, for a parameter in any constraint, those that constraints
	// connect it with, itself included.
	tied    [][]int
	clauses *clauses
	// consequences remembers what follows from choices that have been refused.
	// A switch that turns many parameters off makes many tuples impossible, and
	// this spares propagating it for each.
	consequences map[choice][]int8
	// work counts the constraints evaluated.
	work int64

	probe, before, free []int
	assumed             []choice
}

func newSolver(ctx context.Context, sizes []int, constraints []Formula) *solver {
	s := &solver{
		threatens: make([][][]*node, len(sizes)), tied: make([][]int, len(sizes)),
		clauses: newClauses(ctx, sizes), consequences: map[choice][]int8{},
	}
	root := normalise(And(constraints...), false, sizes)
	nodes := []node{root}
	if root.operator == and {
		nodes = root.operands
	}
	for i := range nodes {
		s.add(&nodes[i], sizes)
	}
	var constrained []int
	for p := range sizes {
		if s.tied[p] != nil {
			constrained = append(constrained, p)
			s.tied[p] = s.tied[s.tied[p][0]]
		}
	}
	if row := make([]int, len(sizes)); s.clauses.solve(nil, constrained, row) {
		s.example, s.probe = row, slices.Clone(row)
	}
	return s
}

// add takes in a constraint. Until all are in, only the first member of a
// list of tied parameters is sure to hold the whole list.
func (s *solver) add(n *node, sizes []int) {
	first := none
	n.eachTerm(func(term *node) {
		p := term.parameter
		if s.tied[p] == nil {
			s.tied[p], s.threatens[p] = []int{p}, make([][]*node, sizes[p])
			s.clauses.declare(p)
		}
		for v, allowed := range term.allows {
			if list := s.threatens[p][v]; !allowed && (len(list) == 0 || list[len(list)-1] != n) {
				s.threatens[p][v] = append(list, n)
			}
		}
		if first == none {
			first = p
		}
		if a, b := s.tied[first][0], s.tied[p][0]; a != b {
			if len(s.tied[a]) < len(s.tied[b]) {
				a, b = b, a
			}
			moved := s.tied[b]
			s.tied[a] = append(s.tied[a], moved...)
			for _, q := range moved {
				s.tied[q] = s.tied[a]
			}
		}
	})
	s.clauses.require(n)
}

// err reports why the solver gave up. From then on its refusals mean nothing.
func (s *solver) err() error { return s.clauses.err }

// spent returns the work done so far.
func (s *solver) spent() int64 { return s.work + s.clauses.work }

// excluded reports a value that is known, without search, to be in no row.
func (s *solver) excluded(parameter, value int) bool {
	return s.tied[parameter] != nil && s.clauses.truth[s.clauses.literal(parameter, value)] == isFalse
}

// survives reports whether a row that was valid still is, as far as its new
// value of the parameter is concerned.
func (s *solver) survives(row []int, parameter int) bool {
	if s.tied[parameter] == nil {
		return true
	}
	for _, n := range s.threatens[parameter][row[parameter]] {
		s.work += int64(1 + len(n.operands)/2)
		if !n.holds(row) {
			return false
		}
	}
	return true
}

// possible reports whether any valid row holds the choices.
func (s *solver) possible(choices []choice) bool {
	return s.example != nil && s.place(s.probe, choices, nil)
}

// place writes choices into a valid row, and changes few other values, and
// none that is kept, to leave it valid. If it cannot, the row stays as it was.
func (s *solver) place(row []int, choices []choice, kept []bool) bool {
	s.before = s.before[:0]
	for _, c := range choices {
		if kept != nil && kept[c.parameter] && row[c.parameter] != c.value || s.excluded(c.parameter, c.value) {
			return false
		}
		s.before = append(s.before, row[c.parameter])
	}
	for _, c := range choices {
		row[c.parameter] = c.value
	}
	if s.repair(row, choices, kept) {
		return true
	}
	for i, c := range choices {
		row[c.parameter] = s.before[i]
	}
	return false
}

// repair makes a row valid again after choices were written into it.
func (s *solver) repair(row []int, choices []choice, kept []bool) bool {
	if s.clash(choices, choices) {
		return false
	}
	s.free, s.assumed = s.free[:0], s.assumed[:0]
	for i, c := range choices {
		if s.before[i] != c.value && !s.survives(row, c.parameter) && !slices.Contains(s.free, c.parameter) {
			s.free = append(s.free, s.tied[c.parameter]...)
		}
	}
	if len(s.free) == 0 {
		return true
	}
	for _, c := range choices {
		if slices.Contains(s.free, c.parameter) {
			s.assumed = append(s.assumed, c)
		}
	}
	asked := len(s.assumed)
	for _, p := range s.free {
		if kept != nil && kept[p] {
			s.assumed = append(s.assumed, choice{p, row[p]})
		}
	}
	if s.clash(s.assumed[:asked], s.assumed[asked:]) {
		return false
	}
	if s.clauses.solve(s.assumed, s.free, row) {
		return true
	}
	for _, c := range s.assumed[:asked] {
		const maxBytes = 32 << 20
		if _, known := s.consequences[c]; !known && len(s.consequences)*len(s.clauses.truth) < maxBytes {
			s.consequences[c] = s.clauses.consequences(c)
		}
	}
	return false
}

// clash reports whether one of some choices is known to rule out one of others.
func (s *solver) clash(some, others []choice) bool {
	for _, c := range some {
		if s.tied[c.parameter] == nil {
			continue
		}
		if truth := s.consequences[c]; truth != nil && slices.ContainsFunc(others, func(o choice) bool {
			return s.tied[o.parameter] != nil && truth[s.clauses.literal(o.parameter, o.value)] == isFalse
		}) {
			return true
		}
	}
	return false
}
