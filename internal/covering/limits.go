package covering

import (
	"fmt"
	"math/big"
	"slices"
)

// The limits of a model. Within them a suite is made in about 1 GiB.
const (
	MaxStrength   = 6
	MaxParameters = 10_000
	MaxValues     = 10_000 // of one parameter
	MaxTuples     = 30_000_000

	// A few wide parameters force many rows, each of which has a cell for every
	// parameter and a tuple in every set.
	maxRows   = 1_000_000
	maxCells  = 20_000_000
	maxVisits = 4_000_000_000
)

// A TooLargeError refuses a model before any work is done on it.
type TooLargeError struct {
	// Tuples counts the combinations to cover, constraints aside.
	Tuples *big.Int
	// Reason names the limit that the model passes.
	Reason string
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the model is too large to cover: it has %s tuples, %s", e.Tuples, e.Reason)
}

// groups returns the whole model as a group, then the groups that ask for more.
// Parameters with one value are left out, since every row holds that value.
func (m *Model) groups() []Group {
	all := Group{Strength: m.Strength}
	for p := range m.Sizes {
		all.Parameters = append(all.Parameters, p)
	}
	var groups []Group
	for _, g := range append([]Group{all}, m.Groups...) {
		members := slices.Compact(slices.Sorted(slices.Values(g.Parameters)))
		members = slices.DeleteFunc(members, func(p int) bool { return m.Sizes[p] == 1 })
		strength := min(g.Strength, len(members))
		if strength > 0 && (len(groups) == 0 || strength > groups[0].Strength) {
			groups = append(groups, Group{members, strength})
		}
	}
	return groups
}

func (m *Model) withinLimits() error {
	tuples, sets, rows := new(big.Int), new(big.Int), 1.0
	for _, g := range m.groups() {
		if g.Strength > MaxStrength {
			return fmt.Errorf("strength %d is more than the limit of %d", g.Strength, MaxStrength)
		}
		// ways[n] counts the tuples of n values among the parameters so far.
		ways := make([]big.Int, g.Strength+1)
		ways[0].SetInt64(1)
		var sizes []int
		var term big.Int
		for _, p := range g.Parameters {
			sizes = append(sizes, m.Sizes[p])
			for n := g.Strength; n > 0; n-- {
				ways[n].Add(&ways[n], term.Mul(&ways[n-1], big.NewInt(int64(m.Sizes[p]))))
			}
		}
		tuples.Add(tuples, &ways[g.Strength])
		sets.Add(sets, term.Binomial(int64(len(sizes)), int64(g.Strength)))
		slices.Sort(sizes)
		widest := 1.0
		for _, size := range sizes[len(sizes)-g.Strength:] {
			widest *= float64(size)
		}
		rows = max(rows, widest)
	}
	var reason string
	switch {
	case tuples.Cmp(big.NewInt(MaxTuples)) > 0:
		reason = fmt.Sprintf("and the limit is %d", MaxTuples)
	case len(m.Sizes) > MaxParameters:
		reason = fmt.Sprintf("and more than %d parameters", MaxParameters)
	case slices.ContainsFunc(m.Sizes, func(n int) bool { return n > MaxValues }):
		reason = fmt.Sprintf("and a parameter with more than %d values", MaxValues)
	case rows > maxRows || rows*float64(len(m.Sizes)) > maxCells || rows*float64(sets.Int64()) > maxVisits:
		reason = fmt.Sprintf("and its widest parameters alone need %.0f rows", rows)
	default:
		return nil
	}
	return &TooLargeError{tuples, reason}
}
