package covering

import (
	"context"
	"slices"
)

// A part is the rows of a suite in which one parameter has an invalid value,
// or those in which none has. No row can serve two parts, so each is built and
// shrunk by itself.
type part struct {
	model   *Model
	invalid int // the parameter, or none
	solver  *solver
	seeds   []seed
}

// A seed is a valid row in which the values that the user gave are kept.
type seed struct {
	index int
	row   []int
	kept  []bool
}

func (s seed) complete() bool { return !slices.Contains(s.kept, false) }

// solverFor returns a solver for the rows in which the given parameter, and no
// other, has an invalid value.
func (m *Model) solverFor(ctx context.Context, invalid int) *solver {
	constraints := slices.Clone(m.Constraints)
	for p, values := range m.Invalid {
		if p == invalid {
			constraints = append(constraints, Is(p, values...))
		} else if len(values) > 0 {
			constraints = append(constraints, Not(Is(p, values...)))
		}
	}
	return newSolver(ctx, m.Sizes, constraints)
}

// parts returns the parts that can have rows, the one with no invalid value
// first, and gives each seed to the first that can hold it.
func (m *Model) parts(ctx context.Context) ([]*part, error) {
	var parts []*part
	for p := none; p < len(m.Invalid); p++ {
		if p != none && len(m.Invalid[p]) == 0 {
			continue
		}
		s := m.solverFor(ctx, p)
		if err := firstError(ctx, s); err != nil {
			return nil, err
		}
		if s.example != nil {
			parts = append(parts, &part{model: m, invalid: p, solver: s})
		}
	}
	if len(parts) == 0 {
		return nil, ErrUnsatisfiable
	}
	var refused []int
	for i, values := range m.Seeds {
		if !slices.ContainsFunc(parts, func(p *part) bool { return p.adopt(i, values) }) {
			refused = append(refused, i)
		}
	}
	for _, p := range parts {
		if err := firstError(ctx, p.solver); err != nil {
			return nil, err
		}
	}
	if refused != nil {
		return nil, &SeedError{refused}
	}
	return parts, nil
}

func firstError(ctx context.Context, s *solver) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.err()
}

func (p *part) adopt(index int, values []int) bool {
	s := seed{index, slices.Clone(p.solver.example), make([]bool, len(values))}
	var choices []choice
	for parameter, v := range values {
		if v != Any {
			choices = append(choices, choice{parameter, v})
		}
		s.kept[parameter] = v != Any || p.model.Sizes[parameter] == 1
	}
	if !p.solver.place(s.row, choices, nil) {
		return false
	}
	p.seeds = append(p.seeds, s)
	return true
}

// tuples lists what the part has to cover: the tuples with its invalid values,
// and those of unfinished sets that neither a seed nor an earlier row holds.
func (p *part) tuples(sets []set, unfinished []bool, earlier [][]int) *table {
	m := p.model
	t := &table{sizes: m.Sizes}
	for i := range sets {
		if unfinished[i] || sets[i].has(p.invalid) {
			t.origin = append(t.origin, int32(i))
		}
	}
	// Rows are built best from the parameter that is in nearly all their sets.
	if p.invalid != none {
		slices.SortStableFunc(t.origin, func(i, j int32) int {
			a, b := sets[i].ledBy(p.invalid), sets[j].ledBy(p.invalid)
			return m.compareRanks(a.last(), b.last())
		})
	}
	t.sets = make([]set, len(t.origin))
	total := 0
	for i, origin := range t.origin {
		t.sets[i] = sets[origin].ledBy(p.invalid)
		t.sets[i].first = int32(total)
		total += t.width(&t.sets[i])
	}
	t.open, t.unfinished = slices.Repeat([]bool{true}, total), make([]bool, len(t.sets))
	var held [][]int
	for _, s := range p.seeds {
		if s.complete() {
			held = append(held, s.row)
		}
	}
	own := len(held)
	if p.invalid != none {
		for _, row := range slices.Concat(m.Seeds, earlier) {
			if row != nil && !slices.Contains(row, Any) {
				held = append(held, row)
			}
		}
	}
	for i := range t.sets {
		rows := held
		if t.sets[i].has(p.invalid) {
			rows = held[:own]
		}
		for _, row := range rows {
			t.open[t.index(&t.sets[i], row)] = false
		}
	}
	return t
}
