// Package covering builds small covering arrays: suites of rows in which every
// combination of values of any few parameters appears, as far as the
// constraints allow. Parameters and values are numbers from 0.
//
// Call Generate. The same model and effort give the same rows on any machine.
package covering

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Any stands in a seed for a value that is left to the generator.
const Any = -1

// A Model says what a suite must cover.
type Model struct {
	// Sizes holds the number of values of each parameter.
	Sizes []int
	// Invalid lists each parameter's invalid values, and may be nil. A row holds
	// at most one. As it may hide the rest of its row, a tuple of valid values
	// is covered in a row with none, unless the constraints allow no such row.
	Invalid [][]int
	// Constraints all hold in every row.
	Constraints []Formula
	// Strength is the number of parameters whose values are combined. It is
	// capped at len(Sizes).
	Strength int
	// Groups raise the strength among some of the parameters.
	Groups []Group
	// Seeds are the first rows of the suite, in order, with each Any filled in.
	Seeds [][]int
}

// A Group is a set of parameters with a strength of their own.
type Group struct {
	Parameters []int
	Strength   int
}

// ErrUnsatisfiable reports a model with no valid row.
var ErrUnsatisfiable = errors.New("the constraints allow no row")

// ErrTooHard reports constraints on which the solver reached its limit of steps.
var ErrTooHard = errors.New("the constraints are too hard to solve")

// A SeedError lists, by index, the seeds that break a constraint however they
// are filled in, or that hold more than one invalid value.
type SeedError struct{ Seeds []int }

func (e *SeedError) Error() string {
	return fmt.Sprintf("seed row %d breaks a constraint or holds more than one invalid value", e.Seeds[0]+1)
}

// Generate returns a suite for the model, checked for validity and coverage.
// It has at least one row. The error may be ErrUnsatisfiable, ErrTooHard, a
// *TooLargeError, a *SeedError or the context's.
func Generate(ctx context.Context, m Model, effort Effort) ([][]int, error) {
	return Job{Effort: effort}.Generate(ctx, m)
}

// A Job says how to search for a suite.
type Job struct {
	Effort Effort
	// Alone is for a model that is not one of thousands. A small one then gets
	// tenths of a second at Default effort, not milliseconds.
	Alone bool
	// Progress, if not nil, is called now and then.
	Progress func(done, total int)
}

// Generate is the function of that name, with the job's options.
func (j Job) Generate(ctx context.Context, m Model) ([][]int, error) {
	progress := j.Progress
	if progress == nil {
		progress = func(int, int) {}
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	if err := m.withinLimits(); err != nil {
		return nil, err
	}
	parts, err := m.parts(ctx)
	if err != nil {
		return nil, err
	}
	suite := make([][]int, len(m.Seeds))
	sets := m.sets()
	// unfinished marks the sets with a tuple of valid values that no part has
	// been able to hold so far.
	unfinished := slices.Repeat([]bool{true}, len(sets))
	const scale = 100
	for i, part := range parts {
		t := part.tuples(sets, unfinished, suite)
		rows, err := part.build(ctx, t)
		if err != nil {
			return nil, err
		}
		for k, origin := range t.origin {
			unfinished[origin] = unfinished[origin] && (t.unfinished[k] || t.sets[k].has(part.invalid))
		}
		// The first part is the largest by far, and the rest share as much again.
		share := len(parts) - 1
		if i == 0 {
			share = 1
		}
		rows, err = part.shrink(ctx, t, rows, j.budget(t, share), func(done, total int64) {
			progress(i*scale+int(min(done*scale/total, scale-1)), len(parts)*scale)
		})
		if err != nil {
			return nil, err
		}
		for k, seed := range part.seeds {
			suite[seed.index] = rows[k]
		}
		suite = append(suite, rows[len(part.seeds):]...)
	}
	if len(suite) == 0 {
		// No parameter has a choice of values.
		suite = append(suite, parts[0].solver.example)
	}
	slices.SortFunc(suite[len(m.Seeds):], m.compareRows)
	if err := m.check(ctx, suite); err != nil {
		return nil, err
	}
	progress(len(parts)*scale, len(parts)*scale)
	return suite, nil
}

// compareRows puts the rows with an invalid value last.
func (m *Model) compareRows(a, b []int) int {
	if d := m.invalidParameter(a) - m.invalidParameter(b); d != 0 {
		return d
	}
	return slices.Compare(a, b)
}

func (m *Model) isInvalid(parameter, value int) bool {
	return parameter < len(m.Invalid) && slices.Contains(m.Invalid[parameter], value)
}

// invalidParameter returns the first parameter with an invalid value, or none.
func (m *Model) invalidParameter(row []int) int {
	for p := range m.Invalid {
		if m.isInvalid(p, row[p]) {
			return p
		}
	}
	return none
}

// validate catches callers' mistakes, which would otherwise be panics.
func (m *Model) validate() error {
	known := func(p int, values ...int) bool {
		return p >= 0 && p < len(m.Sizes) && !slices.ContainsFunc(values, func(v int) bool { return v < 0 || v >= m.Sizes[p] })
	}
	if p := slices.IndexFunc(m.Sizes, func(n int) bool { return n < 1 }); p >= 0 {
		return fmt.Errorf("parameter %d has no value", p)
	}
	for _, g := range append([]Group{{Strength: m.Strength}}, m.Groups...) {
		if g.Strength < 1 && len(m.Sizes) > 0 {
			return fmt.Errorf("strength %d is less than 1", g.Strength)
		}
		if slices.ContainsFunc(g.Parameters, func(p int) bool { return !known(p) }) {
			return errors.New("a group names a parameter outside the model")
		}
	}
	for p, values := range m.Invalid {
		if !known(p, values...) {
			return fmt.Errorf("an invalid value of parameter %d is outside the model", p)
		}
	}
	for i, seed := range m.Seeds {
		if len(seed) != len(m.Sizes) {
			return fmt.Errorf("seed row %d has %d values for %d parameters", i+1, len(seed), len(m.Sizes))
		}
		for p, v := range seed {
			if v != Any && !known(p, v) {
				return fmt.Errorf("seed row %d has a value outside the model", i+1)
			}
		}
	}
	if !And(m.Constraints...).everyTerm(known) {
		return errors.New("a constraint names a parameter or value outside the model")
	}
	return nil
}
