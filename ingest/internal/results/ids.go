package results

// @relation(TOR-RESULT-2, scope=file)

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/model/project"
)

// An idIndex finds requirements by the ways in which a test's name may spell their IDs.
type idIndex struct {
	// bySpelling is keyed by identifier.
	bySpelling map[string][]string
	// Most words of a name do not even start as an ID does. That is quick to see, unlike a miss in a large map.
	starts map[idStart]bool
}

type idStart [3]byte

func startOf(id string) (start idStart) {
	for i := range min(len(id), len(start)) {
		start[i] = identifierByte(id[i])
	}
	return start
}

// identifierByte writes a byte as an identifier in capitals has to, but with hyphens, as most IDs have.
func identifierByte(c byte) byte {
	switch {
	case c == '_' || c == '.':
		return '-'
	case 'a' <= c && c <= 'z':
		return c - 'a' + 'A'
	}
	return c
}

func identifier(id string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '.' {
			return '-'
		}
		return unicode.ToUpper(r)
	}, id)
}

func indexIDs(ids []string) idIndex {
	index := idIndex{make(map[string][]string, len(ids)), map[idStart]bool{}}
	for i, id := range ids {
		key := identifier(id)
		if known := index.bySpelling[key]; known == nil {
			index.bySpelling[key] = ids[i : i+1 : i+1]
		} else if !slices.Contains(known, id) {
			index.bySpelling[key] = append(known, id)
		}
		index.starts[startOf(id)] = true
	}
	return index
}

// spelt returns the IDs that some words may stand for. In several words the case of letters does not matter, and an
// underscore may stand for a hyphen or a dot.
func (x idIndex) spelt(written string, compound bool) []string {
	if !x.starts[startOf(written)] {
		return nil
	}
	alike := x.bySpelling[identifier(written)]
	if slices.Contains(alike, written) {
		return []string{written}
	}
	if !compound {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(alike), func(id string) bool {
		for i := range min(len(id), len(written)) {
			if (written[i] == '.' || written[i] == '-') && id[i] != written[i] {
				return true
			}
		}
		return false
	})
}

type span struct{ start, end int }

func wordsOf(name string) (parts []span) {
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		if n := len(parts) - 1; n >= 0 && parts[n].end == i {
			parts[n].end += len(string(r))
		} else {
			parts = append(parts, span{i, i + len(string(r))})
		}
	}
	return parts
}

// in finds requirements' IDs in a case's name: test_hm_12_rejects names HM-12, and test_hm_1_2 names HM-1.2. It takes
// the longest, and never a part of a longer number: not HM-1 from HM-12 or HM-1.2. Each element holds the IDs that one
// place in the name may stand for.
func (x idIndex) in(name string) (found [][]string) {
	parts := wordsOf(name)
	const longestID = 8 // parts
	for first := 0; first < len(parts); first++ {
		if isNumber(name[parts[first].start:][:1]) {
			continue
		}
		for last := min(first+longestID, len(parts)) - 1; last >= first; last-- {
			written := name[parts[first].start:parts[last].end]
			if !strings.ContainsAny(written, digits+"-") {
				break
			}
			if last+1 < len(parts) {
				next := parts[last+1]
				if x.goesOn(written, name[parts[last].end:next.start], name[next.start:next.end]) {
					continue
				}
			}
			if ids := x.spelt(written, last > first); len(ids) > 0 {
				found, first = append(found, ids), last
				break
			}
		}
	}
	return found
}

// goesOn reports whether the next word is a further number of the ID before it.
func (x idIndex) goesOn(written, gap, next string) bool {
	number := next[:len(next)-len(strings.TrimLeft(next, digits))]
	if number != next {
		return number != "" && len(x.spelt(written+gap+number, true)) > 0
	}
	return gap == "." || gap == "-" || gap == "_" && strings.Contains(written, "_")
}

func isNumber(s string) bool { return strings.Trim(s, digits) == "" }

// link gives a case the requirements that its name holds. Where it may be one of several, a failure counts against
// them all and a pass for none.
func (x idIndex) link(c *testCase) (notices []project.Notice) {
	for _, ids := range x.in(c.Name) {
		if len(ids) == 1 || c.Outcome != project.Passed {
			c.Requirements = append(c.Requirements, ids...)
			continue
		}
		n := notice(ambiguousResult, c.Position,
			"the case "+c.Name+" could be of "+ids[0]+" or of "+ids[1]+", so its pass counts for neither",
			"tag the test with the one that it verifies")
		n.Subject = c.Name
		if !slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(c.Requirements, id) }) {
			notices = append(notices, n)
		}
	}
	return notices
}
