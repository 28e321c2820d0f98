package covering

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func randomFormula(r *rand.Rand, sizes []int, depth int) Formula {
	if depth == 0 || r.IntN(4) == 0 {
		p := r.IntN(len(sizes))
		return Is(p, r.Perm(sizes[p])[:1+r.IntN(max(1, sizes[p]-1))]...)
	}
	operands := make([]Formula, 2+r.IntN(2))
	for i := range operands {
		operands[i] = randomFormula(r, sizes, depth-1)
	}
	return []Formula{Or(operands...), Or(operands...), Not(And(operands...)), And(operands...), Not(operands[0])}[r.IntN(5)]
}

func randomModel(r *rand.Rand) Model {
	m := Model{Strength: 1 + r.IntN(3)*r.IntN(3)}
	withInvalid := r.IntN(2) == 0
	for p := range 1 + r.IntN(7) {
		m.Sizes = append(m.Sizes, 1+r.IntN(4))
		m.Invalid = append(m.Invalid, nil)
		if withInvalid && r.IntN(3) == 0 {
			m.Invalid[p] = r.Perm(m.Sizes[p])[:1+r.IntN(max(1, m.Sizes[p]-1))]
		}
	}
	for range r.IntN(5) {
		m.Constraints = append(m.Constraints, randomFormula(r, m.Sizes, 3))
	}
	if r.IntN(4) == 0 {
		var allowed []Formula
		columns := r.Perm(len(m.Sizes))[:min(len(m.Sizes), 2+r.IntN(2))]
		for range 2 + r.IntN(8) {
			var terms []Formula
			for _, p := range columns {
				terms = append(terms, Is(p, r.IntN(m.Sizes[p])))
			}
			allowed = append(allowed, And(terms...))
		}
		m.Constraints = append(m.Constraints, Or(allowed...))
	}
	for range r.IntN(3) {
		m.Groups = append(m.Groups, Group{r.Perm(len(m.Sizes))[:1+r.IntN(len(m.Sizes))], 1 + r.IntN(6)})
	}
	if valid := validRows(m); len(valid) > 0 {
		for range r.IntN(4) {
			seed := slices.Clone(valid[r.IntN(len(valid))])
			for range r.IntN(2) * r.IntN(6) {
				seed[r.IntN(len(seed))] = Any
			}
			m.Seeds = append(m.Seeds, seed)
		}
	}
	return m
}

func invalidValues(m Model, row []int, among uint) (n int) {
	for p, values := range m.Invalid {
		if among>>p&1 == 1 && slices.Contains(values, row[p]) {
			n++
		}
	}
	return n
}

const everyParameter = ^uint(0)

func validRow(m Model, row []int) bool {
	return And(m.Constraints...).Holds(row) && invalidValues(m, row, everyParameter) <= 1
}

// validRows tries every row of a model.
func validRows(m Model) (rows [][]int) {
	for row := make([]int, len(m.Sizes)); ; {
		if validRow(m, row) {
			rows = append(rows, slices.Clone(row))
		}
		p := 0
		for ; p < len(row) && row[p] == m.Sizes[p]-1; p++ {
			row[p] = 0
		}
		if p == len(row) {
			return rows
		}
		row[p]++
	}
}

// bruteForce compares a suite with all the valid rows of its model.
func bruteForce(m Model, suite [][]int) error {
	for i, row := range suite {
		if !validRow(m, row) {
			return fmt.Errorf("row %v is not valid", row)
		}
		for p, v := range row {
			if i < len(m.Seeds) && m.Seeds[i][p] != Any && m.Seeds[i][p] != v {
				return fmt.Errorf("seed %d was changed", i)
			}
		}
	}
	valid := validRows(m)
	for among := range uint(1) << len(m.Sizes) {
		wanted := bits.OnesCount(among) <= m.Strength
		for _, g := range m.Groups {
			outside := among
			for _, p := range g.Parameters {
				outside &^= 1 << p
			}
			wanted = wanted || outside == 0 && bits.OnesCount(among) <= g.Strength
		}
		if !wanted {
			continue
		}
		// best gives each tuple 2 in a row with no invalid value elsewhere, else 1.
		best := func(rows [][]int) map[int]int {
			ranks := map[int]int{}
			for _, row := range rows {
				code := 0
				for p, v := range row {
					code = code*m.Sizes[p] + v*int(among>>p&1)
				}
				ranks[code] = max(ranks[code], 2-invalidValues(m, row, ^among))
			}
			return ranks
		}
		if !reflect.DeepEqual(best(valid), best(suite)) {
			return fmt.Errorf("a tuple of parameters %b is missing or masked", among)
		}
	}
	return nil
}

func TestSuitesAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := randomModel(r)
		effort := Lowest + Effort(r.IntN(3))
		suite, err := Generate(t.Context(), m, effort)
		if len(validRows(m)) == 0 {
			if !errors.Is(err, ErrUnsatisfiable) {
				t.Fatalf("model %d has no valid row, but the error is %v", seed, err)
			}
			continue
		}
		if err == nil {
			err = bruteForce(m, suite)
		}
		if err != nil {
			t.Fatalf("model %d: %v\n%+v", seed, err, m)
		}
		if again, _ := Generate(t.Context(), m, effort); !reflect.DeepEqual(suite, again) {
			t.Fatalf("model %d gave two different suites", seed)
		}
		m.Seeds = slices.Clone(suite)
		slices.Reverse(m.Seeds)
		if extended, err := Generate(t.Context(), m, effort); !reflect.DeepEqual(extended, m.Seeds) {
			t.Fatalf("model %d: a complete suite grew from %d to %d rows (%v)", seed, len(suite), len(extended), err)
		}
	}
}

func TestCheckAgreesWithBruteForceOnDamagedSuites(t *testing.T) {
	refused := 0
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 2))
		m := randomModel(r)
		suite, err := Generate(t.Context(), m, Lowest)
		if err != nil {
			continue
		}
		p := r.IntN(len(m.Sizes))
		suite[r.IntN(len(suite))][p] = r.IntN(m.Sizes[p])
		got, want := m.check(t.Context(), suite), bruteForce(m, suite)
		if (got == nil) != (want == nil) {
			t.Fatalf("model %d: the check says %v, brute force says %v", seed, got, want)
		}
		if got != nil {
			refused++
		}
	}
	if refused < 100 {
		t.Errorf("only %d damaged suites were wrong", refused)
	}
}

// Short clauses near the threshold of satisfiability make the solver learn.
func TestSolverAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(80) {
		r := rand.New(rand.NewPCG(seed, 3))
		m := Model{Sizes: []int{2, 2, 2, 2, 2, 2, 3, 3, 4}}
		for range 40 + r.IntN(50) {
			var terms []Formula
			for _, p := range r.Perm(len(m.Sizes))[:3] {
				terms = append(terms, Not(Is(p, r.IntN(m.Sizes[p]))))
			}
			m.Constraints = append(m.Constraints, Or(terms...))
		}
		valid, s := validRows(m), newSolver(t.Context(), m.Sizes, m.Constraints)
		for query := range 60 {
			var tuple []choice
			for _, p := range r.Perm(len(m.Sizes))[:r.IntN(4)] {
				tuple = append(tuple, choice{p, r.IntN(m.Sizes[p])})
			}
			holds := func(row []int) bool {
				return !slices.ContainsFunc(tuple, func(c choice) bool { return row[c.parameter] != c.value })
			}
			want := slices.ContainsFunc(valid, holds)
			if s.possible(tuple) != want || want && (!holds(s.probe) || !validRow(m, s.probe)) {
				t.Fatalf("model %d: tuple %v: possible should be %v; the row is %v", seed, tuple, want, s.probe)
			}
			if query == 30 {
				s.clauses.forget()
			}
		}
	}
}
