package covering

import (
	"context"
	"math"
	"slices"
)

// One time in so many, the search takes a move that loses more than it gains,
// or changes several values where a constraint blocks the best single change.
const (
	uphillOdds = 12
	forceOdds  = 30
)

// A search shrinks a suite. It drops the row that matters least, then changes
// values until the tuples of that row are covered again. Tuples that stay
// uncovered gain weight, which leads the search out of local minima.
type search struct {
	*tally
	solver *solver
	// kept marks the values of the first rows, the seeds, that must not change.
	kept [][]bool
	// live lists the rows that are in the suite and can change.
	live []int
	// rested holds, by row and parameter, the step from which the value may
	// change again.
	rested [][]int64
	step   int64
	random random

	related          [MaxStrength][]*gap
	trial, bestTrial []int
	blocked          []int
}

// shrink returns a suite that covers the table with no more rows than given.
func (p *part) shrink(ctx context.Context, t *table, rows [][]int, budget int64, progress func(done, total int64)) ([][]int, error) {
	floor := p.floor(t)
	if len(rows) <= floor || len(rows) > maxTallied {
		return rows, nil
	}
	s := &search{tally: newTally(t, rows), solver: p.solver, kept: make([][]bool, len(rows))}
	for r := range rows {
		s.rested = append(s.rested, make([]int64, len(t.sizes)))
		if r < len(p.seeds) {
			s.kept[r] = p.seeds[r].kept
		}
		if r >= len(p.seeds) || !p.seeds[r].complete() {
			s.live = append(s.live, r)
		}
	}
	best := make([][]int, len(rows))
	start := p.solver.spent()
	for report := int64(0); ; s.step++ {
		spent := s.work + p.solver.spent() - start
		if len(s.gaps) == 0 {
			best = s.save(best, len(p.seeds))
			if len(best) <= floor || spent > budget {
				break
			}
			s.dropRow()
			continue
		}
		if spent > budget {
			break
		}
		if spent >= report {
			if err := firstError(ctx, p.solver); err != nil {
				return nil, err
			}
			progress(spent, budget+1)
			report = spent + 1<<20
		}
		s.fill(s.gaps[s.random.below(len(s.gaps))])
	}
	return best, firstError(ctx, p.solver)
}

// floor returns a number of rows that no suite can go below: each open tuple
// of a set needs a row of its own.
func (p *part) floor(t *table) int {
	most := 0
	for i := range t.sets {
		n := 0
		for _, open := range t.open[t.sets[i].first:][:t.width(&t.sets[i])] {
			if open {
				n++
			}
		}
		most = max(most, n)
	}
	for _, s := range p.seeds {
		if s.complete() {
			most++
		}
	}
	return max(most, len(p.seeds))
}

// save copies the suite over an earlier copy.
func (s *search) save(over [][]int, seeds int) [][]int {
	saved := over[:0]
	keep := func(r int) { saved = append(saved, append(over[len(saved)][:0], s.rows[r]...)) }
	for r := range seeds {
		keep(r)
	}
	for _, r := range s.live {
		if r >= seeds {
			keep(r)
		}
	}
	s.work += int64(len(saved) * len(s.sizes))
	return saved
}

func (s *search) dropRow() {
	at, least := none, int64(math.MaxInt64)
	for i, r := range s.live {
		var stake int64
		for _, n := range s.stakes[r] {
			stake += n
		}
		if s.kept[r] == nil && stake <= least {
			at, least = i, stake
		}
	}
	s.remove(s.live[at])
	s.live = slices.Delete(s.live, at, at+1)
}

// fill covers a gap, where it can by changing one value, or makes the gap
// heavier if that would lose more than it gains.
func (s *search) fill(g gap) {
	var buffer [MaxStrength]choice
	tuple := buffer[:s.sets[g.set].size]
	for i := range tuple {
		tuple[i] = choice{int(s.sets[g.set].members[i]), int(g.values[i])}
	}
	s.relate(tuple)
	s.work += int64(20 + 2*len(s.live))
	s.blocked = s.blocked[:0]
	bestRow, bestChoice, bestScore, ties := none, choice{}, int64(math.MinInt64), 0
	for _, r := range s.live {
		row := s.rows[r]
		i := onlyDifference(row, tuple)
		if i == none {
			continue
		}
		c := tuple[i]
		if s.rested[r][c.parameter] > s.step || s.kept[r] != nil && s.kept[r][c.parameter] {
			continue
		}
		old := row[c.parameter]
		row[c.parameter] = c.value
		score := s.gain(row, s.related[i]) - s.stakes[r][c.parameter]
		switch {
		case score < bestScore:
		case !s.solver.survives(row, c.parameter):
			s.blocked = append(s.blocked, r)
		case score > bestScore:
			bestRow, bestChoice, bestScore, ties = r, c, score, 1
		default:
			if ties++; s.random.below(ties) == 0 {
				bestRow, bestChoice = r, c
			}
		}
		row[c.parameter] = old
	}
	switch {
	case bestRow == none || len(s.blocked) > 0 && s.random.below(forceOdds) == 0:
		s.force(tuple)
	case bestScore >= 0 || s.random.below(uphillOdds) == 0:
		s.move(bestRow, bestChoice)
	default:
		s.weights[g.index] = min(s.weights[g.index]+1, 1<<30)
	}
}

// onlyDifference returns the index of the one choice that a row lacks, or none
// if it lacks more.
func onlyDifference(row []int, tuple []choice) int {
	at := none
	for i, c := range tuple {
		if row[c.parameter] != c.value {
			if at != none {
				return none
			}
			at = i
		}
	}
	return at
}

// relate lists, for each choice of a tuple, the gaps that share it.
func (s *search) relate(tuple []choice) {
	s.work += int64(len(s.gaps) * len(tuple))
	for i, c := range tuple {
		s.related[i] = s.related[i][:0]
		for j := range s.gaps {
			g := &s.gaps[j]
			if at := slices.Index(s.sets[g.set].parameters(), uint16(c.parameter)); at >= 0 && int(g.values[at]) == c.value {
				s.related[i] = append(s.related[i], g)
			}
		}
	}
}

// gain returns the weight of the gaps that a row would fill.
func (s *search) gain(row []int, gaps []*gap) (weight int64) {
	s.work += int64(4 + 2*len(gaps))
next:
	for _, g := range gaps {
		for i, p := range s.sets[g.set].parameters() {
			if row[p] != int(g.values[i]) {
				continue next
			}
		}
		weight += int64(s.weights[g.index])
	}
	return weight
}

// force covers a tuple by changing several values of a row, which constraints
// often demand. It takes the cheapest of a few rows.
func (s *search) force(tuple []choice) {
	const tries = 4
	bestRow, least := none, int64(math.MaxInt64)
	for range tries {
		r := s.live[s.random.below(len(s.live))]
		if n := len(s.blocked); n > 0 {
			i := s.random.below(n)
			r, s.blocked[i] = s.blocked[i], s.blocked[n-1]
			s.blocked = s.blocked[:n-1]
		}
		s.trial = append(s.trial[:0], s.rows[r]...)
		s.work += int64(len(s.trial))
		if !s.solver.place(s.trial, tuple, s.kept[r]) {
			continue
		}
		var cost int64
		for p, v := range s.trial {
			if v != s.rows[r][p] {
				cost += s.stakes[r][p]
			}
		}
		if cost < least {
			bestRow, least = r, cost
			s.trial, s.bestTrial = s.bestTrial, s.trial
		}
	}
	if bestRow == none {
		return
	}
	for p, v := range s.bestTrial {
		if v != s.rows[bestRow][p] {
			s.move(bestRow, choice{p, v})
		}
	}
}

func (s *search) move(r int, c choice) {
	s.change(r, c.parameter, c.value)
	s.sweep()
	s.rested[r][c.parameter] = s.step + 2 + int64(s.random.below(2))
}
