package covering

import (
	"context"
	"fmt"
	"slices"
)

// A checker verifies a finished suite. It uses nothing that the search has
// counted: it evaluates the formulas as they were given, recounts the tuples,
// and has new solvers prove that each absent one is impossible.
type checker struct {
	ctx   context.Context
	model *Model
	// columns holds the suite by parameter, and masked marks the rows with an
	// invalid value.
	columns [][]int32
	masked  []bool
	solvers map[int]*solver
	// codes holds, by depth of the walk, the number of each row's tuple.
	codes [MaxStrength + 1][]int32
	held  []holding
}

// holding says in what kind of row a tuple appears.
type holding uint8

const (
	inMaskedRow holding = 1 << iota
	inCleanRow
)

func (m *Model) check(ctx context.Context, suite [][]int) error {
	c := &checker{ctx: ctx, model: m, columns: make([][]int32, len(m.Sizes)), solvers: map[int]*solver{}}
	if len(suite) < max(1, len(m.Seeds)) {
		return defect("has only %d rows", len(suite))
	}
	for r, row := range suite {
		if err := c.row(r, row); err != nil {
			return err
		}
	}
	for depth := range c.codes {
		c.codes[depth] = make([]int32, len(suite))
	}
	for _, g := range m.groups() {
		if err := c.walk(nil, g.Parameters, g.Strength); err != nil {
			return err
		}
	}
	return nil
}

func defect(format string, args ...any) error {
	return fmt.Errorf("the generated suite "+format+"; this is a defect of dossier, please report it with the model", args...)
}

func (c *checker) row(r int, row []int) error {
	m := c.model
	invalid := 0
	for p, v := range row {
		if r < len(m.Seeds) && m.Seeds[r][p] != Any && m.Seeds[r][p] != v {
			return defect("changes seed row %d", r+1)
		}
		if m.isInvalid(p, v) {
			invalid++
		}
		c.columns[p] = append(c.columns[p], int32(v))
	}
	if invalid > 1 {
		return defect("has %d invalid values in row %d", invalid, r+1)
	}
	c.masked = append(c.masked, invalid > 0)
	for i, f := range m.Constraints {
		if !f.Holds(row) {
			return defect("breaks constraint %d in row %d", i+1, r+1)
		}
	}
	return c.ctx.Err()
}

// walk checks each way of adding parameters from rest to those chosen.
func (c *checker) walk(chosen []choice, rest []int, strength int) error {
	depth := len(chosen)
	if depth == strength {
		return c.tuples(chosen)
	}
	chosen = append(chosen, choice{})
	for i, p := range rest {
		chosen[depth].parameter = p
		size, codes := int32(c.model.Sizes[p]), c.codes[depth+1]
		for r, code := range c.codes[depth] {
			codes[r] = code*size + c.columns[p][r]
		}
		if err := c.walk(chosen, rest[i+1:], strength); err != nil {
			return err
		}
	}
	return c.ctx.Err()
}

func (c *checker) tuples(tuple []choice) error {
	sizes, width := c.model.Sizes, 1
	for _, t := range tuple {
		width *= sizes[t.parameter]
	}
	c.held = slices.Grow(c.held[:0], width)[:width]
	clear(c.held)
	for r, code := range c.codes[len(tuple)] {
		if c.masked[r] {
			c.held[code] |= inMaskedRow
		} else {
			c.held[code] |= inCleanRow
		}
	}
	for code, held := range c.held {
		if held&inCleanRow != 0 {
			continue
		}
		for i := len(tuple) - 1; i >= 0; i-- {
			tuple[i].value, code = code%sizes[tuple[i].parameter], code/sizes[tuple[i].parameter]
		}
		if err := c.excuse(tuple, held == inMaskedRow); err != nil {
			return err
		}
	}
	return nil
}

// excuse proves that a tuple can be in no row without an invalid value and,
// unless it is present beside one, in no row at all.
func (c *checker) excuse(tuple []choice, present bool) error {
	var places []int
	for _, t := range tuple {
		if c.model.isInvalid(t.parameter, t.value) {
			places = append(places, t.parameter)
		}
	}
	switch {
	case len(places) > 1 || len(places) == 1 && present:
		return nil
	case len(places) == 0:
		places = append(places, none)
		for p, values := range c.model.Invalid {
			if len(values) > 0 && !present {
				places = append(places, p)
			}
		}
	}
	for _, invalid := range places {
		s := c.solvers[invalid]
		if s == nil {
			s = c.model.solverFor(c.ctx, invalid)
			c.solvers[invalid] = s
		}
		if s.possible(tuple) {
			return defect("lacks the tuple %v", tuple)
		}
		if err := firstError(c.ctx, s); err != nil {
			return err
		}
	}
	return nil
}
