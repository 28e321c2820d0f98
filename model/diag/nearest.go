package diag

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest words the remedy for an unknown name: the nearest known name, if there
// is one, before the general remedy.
func Suggest(name string, known iter.Seq[string], remedy string) string {
	if near := Nearest(name, known); near != "" {
		return "did you mean " + near + "? If not, " + remedy
	}
	return remedy
}

// Nearest returns the known name nearest to an unknown one, or "" if none is
// near enough to be a slip of the hand.
func Nearest(name string, known iter.Seq[string]) string {
	name = strings.ToLower(name)
	best, limit := "", min(max(2, len(name)/2), len(name)-1)
	letters := lettersOf(name)
	for candidate := range known {
		if len(candidate)-len(name) > limit || len(name)-len(candidate) > limit || letters.leastEdits(candidate) > limit {
			continue
		}
		d := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	return best
}

// letters counts the characters of a name, whatever their order. All that are not ASCII count as one and the same.
type letters struct {
	each  [utf8.RuneSelf + 1]int32
	total int
}

func lettersOf(name string) (l letters) {
	for _, c := range name {
		l.each[min(c, utf8.RuneSelf)]++
		l.total++
	}
	return l
}

// leastEdits is never more than the distance to a candidate in lower case, and is far quicker to find: each
// character that only one of the two has takes an edit.
func (l letters) leastEdits(candidate string) int {
	length, shared := 0, 0
	for _, c := range candidate {
		length++
		left := &l.each[min(unicode.ToLower(c), utf8.RuneSelf)]
		if *left > 0 {
			*left--
			shared++
		}
	}
	return max(l.total, length) - shared
}
