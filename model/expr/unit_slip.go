package expr

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	unitWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`°?\pL+`) })
	// barePower matches the end of "m/s2".
	barePower = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\pL)([23])$`) })
)

// otherUnits are no slips. Each is a unit that the table lacks, and differs from one that it has in letter case alone.
var otherUnits = []string{"nm", "Mm", "Ms", "mHz", "mPa", "ML", "MA", "MV", "MW", "Kib"}

// UnitMeant gives the unit that a text is but for its letter case or the sign of a power, or "" if there is none.
// It takes no other slip, since a symbol that is a letter away has another size: kph is not mph.
func UnitMeant(text string) string {
	meant := unitWord().ReplaceAllStringFunc(text, recased)
	meant = barePower().ReplaceAllString(meant, "$1^$2")
	if _, known := ParseUnit(meant); !known {
		return ""
	}
	return meant
}

// recased spells a word as the table does, if that has it.
func recased(word string) string {
	if knownUnits()[word] != nil || slices.Contains(otherUnits, word) {
		return word
	}
	for _, row := range unitTable {
		for _, spelt := range unitWord().FindAllString(row.names, -1) {
			if strings.EqualFold(word, spelt) {
				return spelt
			}
		}
	}
	return word
}
