package covering

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func generate(t *testing.T, m Model, effort Effort) [][]int {
	t.Helper()
	suite, err := Generate(t.Context(), m, effort)
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func uniform(parameters, values, strength int) Model {
	return Model{Sizes: slices.Repeat([]int{values}, parameters), Strength: strength}
}

func ExampleGenerate() {
	const mode, handler = 0, 1
	suite, err := Generate(context.Background(), Model{
		Sizes:       []int{3, 2},
		Constraints: []Formula{Not(And(Is(mode, 2), Is(handler, 0)))},
		Strength:    2,
	}, Default)
	fmt.Println(suite, err)
	// Output: [[0 0] [0 1] [1 0] [1 1] [2 1]] <nil>
}

// The sizes are proven minima.
func TestKnownOptima(t *testing.T) {
	for _, c := range []struct{ parameters, values, strength, rows int }{
		{0, 1, 2, 1}, {3, 1, 2, 1}, {5, 7, 1, 7}, {2, 3, 6, 9}, {4, 3, 2, 9}, {5, 3, 2, 11}, {10, 2, 2, 6},
		{35, 2, 2, 8}, {4, 2, 3, 8}, {11, 2, 3, 12}, {5, 2, 4, 16}, {6, 2, 5, 32}, {7, 2, 6, 64},
	} {
		suite, err := Job{Effort: Low, Alone: true}.Generate(t.Context(), uniform(c.parameters, c.values, c.strength))
		if len(suite) != c.rows {
			t.Errorf("%+v: got %d rows (%v)", c, len(suite), err)
		}
	}
}

func TestStrengthOneKeepsToConstraints(t *testing.T) {
	m := uniform(4, 3, 1)
	for v := range 3 {
		m.Constraints = append(m.Constraints, Not(And(Is(0, v), Is(1, v))), Not(And(Is(1, v), Is(2, v), Is(3, v))))
	}
	suite := generate(t, m, Default)
	if err := bruteForce(m, suite); err != nil || len(suite) != 3 {
		t.Errorf("%v in %v", err, suite)
	}
}

func TestInvalidValuesUnderMixedStrength(t *testing.T) {
	m := uniform(5, 3, 1)
	m.Invalid = [][]int{{2}, nil, {0}, nil, {1, 2}}
	m.Groups = []Group{{[]int{0, 1, 2}, 3}, {[]int{2, 3}, 2}}
	suite := generate(t, m, Default)
	if err := bruteForce(m, suite); err != nil {
		t.Fatal(err)
	}
	// 2·3·2 valid triples, 3·2 for each invalid value in the first group, and one
	// row for each of the last parameter's.
	if len(suite) != 12+6+6+2 {
		t.Errorf("got %d rows", len(suite))
	}
}

func TestExtendingAddsOnlyWhatIsMissing(t *testing.T) {
	m := uniform(6, 3, 2)
	m.Seeds = generate(t, m, Default)
	m.Sizes[5]++
	suite := generate(t, m, Default)
	if !reflect.DeepEqual(suite[:len(m.Seeds)], m.Seeds) || len(suite) != len(m.Seeds)+3 {
		t.Errorf("a new value needs three rows after %v, but the suite is %v", m.Seeds, suite)
	}
}

// switched has parameters that take the value 0 just when parameter 0 does.
func switched(parameters int) Model {
	m := uniform(parameters, 4, 2)
	m.Sizes[0] = 2
	for p := 1; p < parameters; p++ {
		m.Constraints = append(m.Constraints, Or(And(Is(0, 0), Is(p, 0)), And(Is(0, 1), Not(Is(p, 0)))))
	}
	return m
}

// Listing the forbidden tuples of such a model takes exponential time.
func TestManyParametersThatDoNotApply(t *testing.T) {
	free, tied := generate(t, uniform(99, 3, 2), Low), generate(t, switched(100), Low)
	if len(tied) > len(free)+3 || slices.Max(tied[0]) != 0 || slices.Min(tied[1]) == 0 {
		t.Errorf("got %d rows, against %d without the switch; the first two are %v", len(tied), len(free), tied[:2])
	}
}

func TestRefusals(t *testing.T) {
	_, err := Generate(t.Context(), uniform(100, 10, 6), Default)
	if large, ok := errors.AsType[*TooLargeError](err); !ok || large.Tuples.String() != "1192052400000000" {
		t.Errorf("too many tuples: %v", err)
	}
	_, err = Generate(t.Context(), uniform(2, 5000, 2), Default)
	if _, ok := errors.AsType[*TooLargeError](err); !ok {
		t.Errorf("too many rows: %v", err)
	}
	m := uniform(3, 2, 2)
	m.Invalid, m.Constraints = [][]int{{1}, {1}}, []Formula{Or(Is(0, 1), Is(2, 0))}
	m.Seeds = [][]int{{0, 0, 0}, {1, 1, 0}, {Any, Any, 1}, {Any, 1, 1}}
	_, err = Generate(t.Context(), m, Default)
	if seeds, ok := errors.AsType[*SeedError](err); !ok || !slices.Equal(seeds.Seeds, []int{1, 3}) {
		t.Errorf("bad seeds: %#v", err)
	}
	for _, m := range []Model{
		uniform(2, 0, 2), uniform(2, 2, 0), uniform(8, 2, 7),
		{Constraints: []Formula{Or()}},
		{Sizes: []int{2}, Strength: 1, Constraints: []Formula{Not(Is(0, 2))}},
		{Sizes: []int{2}, Strength: 1, Seeds: [][]int{{0, 0}}},
		{Sizes: []int{2}, Strength: 1, Invalid: [][]int{{2}}},
		{Sizes: []int{2}, Strength: 1, Groups: []Group{{[]int{1}, 1}}},
	} {
		if _, err := Generate(t.Context(), m, Default); err == nil {
			t.Errorf("%+v was accepted", m)
		}
	}
}

// That n+1 parameters cannot all differ in n values has no short proof.
func TestHardConstraintsEndInAnError(t *testing.T) {
	m := uniform(15, 14, 2)
	for p := range m.Sizes {
		for q := range p {
			for v := range m.Sizes[p] {
				m.Constraints = append(m.Constraints, Not(And(Is(p, v), Is(q, v))))
			}
		}
	}
	if _, err := Generate(t.Context(), m, Default); !errors.Is(err, ErrTooHard) {
		t.Errorf("got %v", err)
	}
}

func TestCancellingStopsTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job := Job{Effort: Highest, Alone: true, Progress: func(int, int) { cancel() }}
	if _, err := job.Generate(ctx, uniform(30, 6, 2)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, c := range []struct {
		name   string
		model  Model
		effort Effort
	}{
		{"4x3", uniform(4, 3, 2), Default},
		{"6x6", uniform(6, 6, 2), Default},
		{"12x4", uniform(12, 4, 2), Default},
		{"12x20", uniform(12, 20, 2), Default},
		{"10x10 ascending", ascending(10, 10), Default},
		{"100x4", uniform(100, 4, 2), Low},
		{"100x4 behind a switch", switched(100), Low},
		{"40x4 at 3", uniform(40, 4, 3), Low},
		{"40x4 at 3 behind a switch", Model{Sizes: switched(40).Sizes, Constraints: switched(40).Constraints, Strength: 3}, Low},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Generate(b.Context(), c.model, c.effort); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkSmallRandomModels(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	models := make([]Model, 200)
	for i := range models {
		models[i] = randomModel(r)
	}
	for i := 0; b.Loop(); i++ {
		if _, err := Generate(b.Context(), models[i%len(models)], Default); err != nil && !errors.Is(err, ErrUnsatisfiable) {
			b.Fatal(err)
		}
	}
}

// ascending has parameters whose values never fall, written as the allowed pairs.
func ascending(parameters, values int) Model {
	m := uniform(parameters, values, 2)
	for p := 1; p < parameters; p++ {
		var pairs []Formula
		for low := range values {
			for high := low; high < values; high++ {
				pairs = append(pairs, And(Is(p-1, low), Is(p, high)))
			}
		}
		m.Constraints = append(m.Constraints, Or(pairs...))
	}
	return m
}
