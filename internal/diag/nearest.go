package diag

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest words the remedy for an unknown name. It offers the nearest known
// name, if one is near enough to be a slip of the hand, before the general
// remedy.
func Suggest(name string, known iter.Seq[string], remedy string) string {
	name = strings.ToLower(name)
	best, limit := "", min(max(2, len(name)/2), len(name)-1)
	for candidate := range known {
		if len(candidate)-len(name) > limit || len(name)-len(candidate) > limit {
			continue
		}
		d := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	if best == "" {
		return remedy
	}
	return "did you mean " + best + "? If not, " + remedy
}
