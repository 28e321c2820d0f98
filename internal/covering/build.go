package covering

import (
	"context"
	"slices"
)

// maxTries bounds the rows that are tried for a tuple before it gets a new
// one, so that time does not grow with the square of the rows.
const maxTries = 2000

// A builder makes a first suite one parameter at a time (Lei's IPOG). Its rows
// are always complete and valid; the values that are not yet kept may change.
type builder struct {
	*part
	*table
	rows    [][]int
	kept    [][]bool
	missing []bool
	random  random
}

// build returns rows that cover the table, the part's seeds first, and closes
// the tuples that the constraints rule out.
func (p *part) build(ctx context.Context, t *table) ([][]int, error) {
	b := &builder{part: p, table: t, missing: slices.Clone(t.open)}
	for _, s := range p.seeds {
		b.rows, b.kept = append(b.rows, s.row), append(b.kept, slices.Clone(s.kept))
	}
	for start, end := 0, 0; start < len(t.sets); start = end {
		for end < len(t.sets) && t.sets[end].last() == t.sets[start].last() {
			end++
		}
		for r := range b.rows {
			b.widen(r, t.sets[start:end])
			if r%64 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		for i := start; i < end; i++ {
			if err := b.lengthen(ctx, i); err != nil {
				return nil, err
			}
		}
	}
	return b.rows, firstError(ctx, p.solver)
}

// widen gives a row the value of the sets' last member that covers most.
func (b *builder) widen(r int, sets []set) {
	row, kept, p := b.rows[r], b.kept[r], sets[0].last()
	size := b.sizes[p]
	gains := make([]int, size)
	starts := make([]int32, 0, len(sets))
next:
	for i := range sets {
		s := &sets[i]
		n := 0
		for _, q := range s.members[:s.size-1] {
			if !kept[q] {
				continue next
			}
			n = n*b.sizes[q] + row[q]
		}
		n = int(s.first) + n*size
		starts = append(starts, int32(n))
		for v, missing := range b.missing[n : n+size] {
			if missing {
				gains[v]++
			}
		}
	}
	for !kept[p] {
		best, ties := 0, 0
		for v, gain := range gains {
			if gain > gains[best] {
				best, ties = v, 1
			} else if gain == gains[best] {
				if ties++; b.random.below(ties) == 0 {
					best = v
				}
			}
		}
		if gains[best] == 0 {
			return
		}
		gains[best] = 0
		kept[p] = b.solver.place(row, []choice{{p, best}}, kept)
	}
	for _, n := range starts {
		b.missing[int(n)+row[p]] = false
	}
}

// lengthen puts each missing tuple of a set into a row with room, or a new one.
func (b *builder) lengthen(ctx context.Context, i int) error {
	s := &b.sets[i]
	missing := b.missing[s.first:][:b.width(s)]
	if !slices.Contains(missing, true) {
		return nil
	}
	var roomy []int
	for r, row := range b.rows {
		if slices.ContainsFunc(s.parameters(), func(p uint16) bool { return !b.kept[r][p] }) {
			roomy = append(roomy, r)
		} else {
			b.missing[b.index(s, row)] = false
		}
	}
	var buffer [MaxStrength]choice
	for n := range missing {
		if !missing[n] {
			continue
		}
		if err := firstError(ctx, b.solver); err != nil {
			return err
		}
		tuple := b.choices(s, int(s.first)+n, &buffer)
		if !b.solver.possible(tuple) {
			b.open[int(s.first)+n] = false
			b.unfinished[i] = b.unfinished[i] ||
				!slices.ContainsFunc(tuple, func(c choice) bool { return b.model.isInvalid(c.parameter, c.value) })
			continue
		}
		r := len(b.rows)
		at := slices.IndexFunc(roomy[:min(len(roomy), maxTries)], func(r int) bool {
			return b.solver.place(b.rows[r], tuple, b.kept[r])
		})
		if at >= 0 {
			r, roomy[at] = roomy[at], roomy[0]
			roomy = roomy[1:]
		} else {
			b.rows, b.kept = append(b.rows, slices.Clone(b.solver.probe)), append(b.kept, make([]bool, len(b.sizes)))
		}
		for _, c := range tuple {
			b.kept[r][c.parameter] = true
		}
	}
	return nil
}
