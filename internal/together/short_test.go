package together

import (
	"slices"
	"testing"
)

func TestEachShortVisitsEveryNumberOnce(t *testing.T) {
	for _, n := range []int{0, 1, stretch - 1, stretch, stretch + 1, 10*stretch + 7} {
		visits := make([]int, n)
		EachShort(n, func(i int) { visits[i]++ })
		if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("of %d numbers, the visits are %v", n, visits)
		}
	}
}

func TestStretchesYieldInOrder(t *testing.T) {
	for _, n := range []int{0, 1, stretch, 10*stretch + 7} {
		next := 0
		for _, ends := range Stretches(n, func(from, to int) [2]int { return [2]int{from, to} }) {
			if ends[0] != next {
				t.Fatalf("of %d numbers, a stretch starts at %d and not at %d", n, ends[0], next)
			}
			next = ends[1]
		}
		if next != n {
			t.Errorf("of %d numbers, the last stretch ends at %d", n, next)
		}
	}
}
