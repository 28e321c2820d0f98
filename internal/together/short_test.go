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
