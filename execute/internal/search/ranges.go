package search

import (
	"math/rand/v2"
	"slices"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/testlet"
)

// A point has a value for each range of a case.
type point []float64

// ranges is the space of a case that leaves ranges open.
type ranges struct {
	*testlet.Open
	domains []domain
}

func newRanges(o *testlet.Open) *ranges {
	s := &ranges{Open: o}
	for _, r := range o.Ranges {
		d := domain{low: r.Low, high: r.High, step: fineStep(r.High - r.Low)}
		if r.IsTime {
			d.step = max(d.step, 1e-9)
		}
		d.rest = d.snap(r.Low/2 + r.High/2)
		s.domains = append(s.domains, d)
	}
	return s
}

func (s *ranges) Draw(r *rand.Rand) (p point) {
	for _, d := range s.domains {
		p = append(p, d.random(r))
	}
	return p
}

// Mutate moves one value, or all of them.
func (s *ranges) Mutate(r *rand.Rand, p point, _ int) point {
	p = slices.Clone(p)
	one, all := r.IntN(len(p)), r.IntN(2) == 0
	for i, d := range s.domains {
		if all || i == one {
			p[i] = d.near(r, p[i])
		}
	}
	return p
}

// Cross goes from b to a, and some way past it.
func (s *ranges) Cross(r *rand.Rand, a, b point) (p point) {
	share := 2*r.Float64() - 0.5
	for i, d := range s.domains {
		p = append(p, d.snap(a[i]+share*(a[i]-b[i])))
	}
	return p
}

// Simpler tries the middle of each range, and rounder values.
func (s *ranges) Simpler(p point) (all []point) {
	for i, d := range s.domains {
		if p[i] == d.rest {
			continue
		}
		for _, value := range append([]float64{d.rest}, d.rounder(p[i])...) {
			other := slices.Clone(p)
			other[i] = value
			all = append(all, other)
		}
	}
	return all
}

func (s *ranges) Allows(point) bool { return true }

func (s *ranges) values(p point) (texts []string) {
	for i, r := range s.Ranges {
		text := number(p[i])
		switch {
		case r.Unit != nil:
			text = testlet.Quantity(text, r.Unit)
		case r.IsTime:
			text += " s"
		}
		texts = append(texts, text)
	}
	return texts
}

func (s *ranges) Text(p point) string { return s.Fill(s.values(p)) }

func (s *ranges) Draft(sources language.Sources, text string) (*testlet.Draft, error) {
	return s.Compile(sources, text)
}

func (s *ranges) Written(p point, name string) string { return s.Alone(s.values(p), name) }
