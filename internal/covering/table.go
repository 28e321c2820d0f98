package covering

import (
	"cmp"
	"slices"
)

// A set is some parameters whose values are to be combined. Its tuples are
// numbered from first, with the last member's value as the lowest digit.
type set struct {
	first   int32
	size    uint8
	members [MaxStrength]uint16
}

func (s *set) parameters() []uint16 { return s.members[:s.size] }

func (s *set) last() int { return int(s.members[s.size-1]) }

func (s *set) has(parameter int) bool {
	return parameter != none && slices.Contains(s.parameters(), uint16(parameter))
}

// ledBy returns the set with a parameter, if it is a member, as the first.
func (s set) ledBy(parameter int) set {
	if s.has(parameter) {
		copy(s.members[1:], s.members[:slices.Index(s.parameters(), uint16(parameter))])
		s.members[0] = uint16(parameter)
	}
	return s
}

// compareRanks puts the widest parameters first.
func (m *Model) compareRanks(p, q int) int {
	return cmp.Or(cmp.Compare(m.Sizes[q], m.Sizes[p]), cmp.Compare(p, q))
}

// sets lists the model's sets. A set's members are in order of rank, and so are
// the sets' last members.
func (m *Model) sets() []set {
	groups := m.groups()
	if len(groups) == 0 {
		return nil
	}
	ranked := groups[0].Parameters
	slices.SortFunc(ranked, m.compareRanks)
	var sets []set
	var choose func(s set, missing int, from []uint16)
	choose = func(s set, missing int, from []uint16) {
		if missing == 0 {
			sets = append(sets, s)
			return
		}
		for i := missing - 1; i < len(from); i++ {
			s.members[missing-1] = from[i]
			choose(s, missing-1, from[:i])
		}
	}
	earlier := make([][]uint16, len(groups))
	for _, p := range ranked {
		for i, g := range groups {
			if i == 0 || slices.Contains(g.Parameters, p) {
				s := set{size: uint8(g.Strength)}
				s.members[g.Strength-1] = uint16(p)
				choose(s, g.Strength-1, earlier[i])
				earlier[i] = append(earlier[i], uint16(p))
			}
		}
	}
	return sets
}

// A table holds the tuples that one part of a suite is to cover.
type table struct {
	sizes []int
	sets  []set
	// origin gives each set's index among the model's.
	origin []int32
	// open marks the tuples to cover.
	open []bool
	// unfinished marks the sets with a tuple of valid values that the part's
	// constraints rule out.
	unfinished []bool
}

// width returns the number of tuples in a set.
func (t *table) width(s *set) int {
	n := 1
	for _, p := range s.parameters() {
		n *= t.sizes[p]
	}
	return n
}

// index returns the number of the tuple that a row has in a set.
func (t *table) index(s *set, row []int) int {
	n := 0
	for _, p := range s.parameters() {
		n = n*t.sizes[p] + row[p]
	}
	return int(s.first) + n
}

// choices decodes a tuple of a set into buffer.
func (t *table) choices(s *set, index int, buffer *[MaxStrength]choice) []choice {
	n := uint32(index) - uint32(s.first)
	for i := int(s.size) - 1; i >= 0; i-- {
		p := int(s.members[i])
		buffer[i] = choice{p, int(n % uint32(t.sizes[p]))}
		n /= uint32(t.sizes[p])
	}
	return buffer[:s.size]
}
