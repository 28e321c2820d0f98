package diag

import (
	"strings"
	"testing"

	"github.com/agnivade/levenshtein"
	"pgregory.net/rapid"
)

// If the bound were ever too high, Nearest would pass over the name that was meant.
func TestLeastEditsIsABound(t *testing.T) {
	names := rapid.StringOfN(rapid.RuneFrom([]rune("aAbk-19éÉßİ\u212a")), 0, 8, -1)
	rapid.Check(t, func(t *rapid.T) {
		name, candidate := strings.ToLower(names.Draw(t, "name")), names.Draw(t, "candidate")
		least := lettersOf(name).leastEdits(candidate)
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if least > distance {
			t.Fatalf("the bound is %d, and the distance %d", least, distance)
		}
	})
}
