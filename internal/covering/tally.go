package covering

import "math"

// maxTallied is the most rows that a tally can count. A longer suite is left
// as it was built.
const maxTallied = math.MaxUint16 - 2

// A count says which rows hold a tuple: how many, and the exclusive or of
// their numbers, which names the row when there is just one. A tuple that
// needs no row starts from 2, so that no row ever seems to matter to it.
type count struct{ rows, which uint16 }

// A gap is a tuple that no row holds.
type gap struct {
	index, set int32
	values     [MaxStrength]uint16
}

// A tally follows what a suite covers while its values change.
type tally struct {
	*table
	rows   [][]int
	counts []count
	// weights grow for the tuples that prove hard to cover.
	weights []int32
	// stakes holds, by row and parameter, the weight of the tuples that would
	// be lost if that value changed.
	stakes [][]int64
	gaps   []gap
	// links holds, by parameter and size of set, a record for each set with
	// that parameter: the set's index, its first tuple, the parameter's stride,
	// then each other member and its stride.
	links [][MaxStrength + 1][]int32
	work  int64
}

func newTally(t *table, rows [][]int) *tally {
	y := &tally{table: t, rows: rows, counts: make([]count, len(t.open)), weights: make([]int32, len(t.open))}
	for i, open := range t.open {
		y.weights[i] = 1
		if !open {
			y.counts[i].rows = 2
		}
	}
	for range rows {
		y.stakes = append(y.stakes, make([]int64, len(t.sizes)))
	}
	for i := range t.sets {
		s := &t.sets[i]
		for r, row := range rows {
			c := &y.counts[t.index(s, row)]
			c.rows++
			c.which ^= uint16(r)
		}
		for _, c := range y.counts[s.first:][:t.width(s)] {
			if c.rows == 1 {
				y.stake(c.which, s, 1)
			}
		}
	}
	y.link()
	return y
}

func (y *tally) link() {
	y.links = make([][MaxStrength + 1][]int32, len(y.sizes))
	lengths := make([][MaxStrength + 1]int, len(y.sizes))
	for _, s := range y.sets {
		for _, p := range s.parameters() {
			lengths[p][s.size] += 1 + 2*int(s.size)
		}
	}
	for p := range lengths {
		for size, n := range lengths[p] {
			y.links[p][size] = make([]int32, 0, n)
		}
	}
	for i, s := range y.sets {
		var strides [MaxStrength]int32
		for j, stride := int(s.size)-1, 1; j >= 0; j-- {
			strides[j] = int32(stride)
			stride *= y.sizes[s.members[j]]
		}
		for j, p := range s.parameters() {
			links := append(y.links[p][s.size], int32(i), s.first, strides[j])
			for k, q := range s.parameters() {
				if k != j {
					links = append(links, int32(q), strides[k])
				}
			}
			y.links[p][s.size] = links
		}
	}
}

func (y *tally) stake(r uint16, s *set, weight int32) {
	stakes := y.stakes[r]
	for _, p := range s.parameters() {
		stakes[p] += int64(weight)
	}
}

// change gives a row another value. Nearly all the search's time is spent here.
func (y *tally) change(r, parameter, value int) {
	row, counts, id := y.rows[r], y.counts, uint16(r)
	old := row[parameter]
	for size, links := range &y.links[parameter] {
		length := 1 + 2*size
		y.work += int64(len(links) / length * size)
		for ; len(links) >= length; links = links[length:] {
			base := int(links[1])
			for i := 4; i < length; i += 2 {
				base += row[links[i-1]] * int(links[i])
			}
			from, to := base+old*int(links[2]), base+value*int(links[2])
			left, entered := &counts[from], &counts[to]
			left.rows--
			left.which ^= id
			if left.rows < 2 {
				y.left(r, links[0], from)
			}
			if entered.rows < 2 {
				y.entering(r, links[0], to)
			}
			entered.rows++
			entered.which ^= id
		}
	}
	row[parameter] = value
}

// left notes that a tuple has one row or none, now that r has left it.
func (y *tally) left(r int, set int32, index int) {
	s := &y.sets[set]
	y.work += 4
	if c := y.counts[index]; c.rows == 1 {
		y.stake(c.which, s, y.weights[index])
		return
	}
	y.stake(uint16(r), s, -y.weights[index])
	g := gap{index: int32(index), set: set}
	for i, p := range s.parameters() {
		g.values[i] = uint16(y.rows[r][p])
	}
	y.gaps = append(y.gaps, g)
}

// entering notes that r is about to hold a tuple that has one row or none.
func (y *tally) entering(r int, set int32, index int) {
	y.work += 4
	if c := y.counts[index]; c.rows == 1 {
		y.stake(c.which, &y.sets[set], -y.weights[index])
	} else {
		y.stake(uint16(r), &y.sets[set], y.weights[index])
	}
}

// sweep drops the gaps that have been filled. It must follow each change, so
// that a tuple that is filled and lost again is not listed twice.
func (y *tally) sweep() {
	y.work += int64(len(y.gaps))
	open := y.gaps[:0]
	for _, g := range y.gaps {
		if y.counts[g.index].rows == 0 {
			open = append(open, g)
		}
	}
	y.gaps = open
}

// remove takes a row out of the counts. Its number is not used again.
func (y *tally) remove(r int) {
	y.work += int64(4 * len(y.sets))
	for i := range y.sets {
		index := y.index(&y.sets[i], y.rows[r])
		c := &y.counts[index]
		c.rows--
		c.which ^= uint16(r)
		if c.rows < 2 {
			y.left(r, int32(i), index)
		}
	}
}
