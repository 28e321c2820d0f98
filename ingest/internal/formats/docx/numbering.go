package docx

// @relation(TOR-READ-9, scope=file)

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/xmlscan"
)

// levels is the number of levels that a list in Word has.
const levels = 9

// A place is a level of a list, from 0. Lists that count together have one name. It is zero outside a list.
type place struct {
	list  string
	depth int
}

// A listing is what a paragraph has as an item of a list.
type listing struct {
	place
	// label is what Word shows, or "-" for any bullet.
	label string
	// series is the same for the items that are counted 1, 2, 3 together.
	series int
}

// A counter holds how many paragraphs a level has had since it started.
type counter struct{ count, series int }

func level(list *xmlscan.Node, element string, depth int) *xmlscan.Node {
	for _, l := range list.Elements() {
		if l.Name() == element && l.Attribute("ilvl") == strconv.Itoa(depth) {
			return l
		}
	}
	return nil
}

func (s *sheet) placeInList(p *xmlscan.Node) place {
	list := s.lists[s.property(p, "numPr", "numId").Attribute("val")]
	if list == nil {
		return place{}
	}
	name := list.Find("abstractNumId").Attribute("val")
	// A list may take its levels from a style, which names another list.
	if link := s.abstract[name].Find("numStyleLink"); link != nil {
		linked := s.lists[s.inherited(link.Attribute("val"), "pPr", "numPr", "numId").Attribute("val")]
		name = cmp.Or(linked.Find("abstractNumId").Attribute("val"), name)
	}
	if depth := s.property(p, "numPr", "ilvl"); depth != nil {
		return place{name, min(max(integer(depth), 0), levels-1)}
	}
	style := p.Find("pPr", "pStyle").Attribute("val")
	for depth := levels - 1; depth > 0 && style != ""; depth-- {
		if level(s.abstract[name], "lvl", depth).Find("pStyle").Attribute("val") == style {
			return place{name, depth}
		}
	}
	return place{name, 0}
}

// number counts a paragraph in its list, if it is in one.
func (s *sheet) number(p *xmlscan.Node) listing {
	id := s.property(p, "numPr", "numId").Attribute("val")
	list := s.lists[id]
	if list == nil {
		return listing{}
	}
	at := s.placeInList(p)
	var definitions [levels]*xmlscan.Node
	for depth := range definitions {
		definitions[depth] = cmp.Or(level(list, "lvlOverride", depth).Find("lvl"), level(s.abstract[at.list], "lvl", depth))
	}
	counters := s.count(at, &definitions)
	own := &counters[at.depth]
	key, start := fmt.Sprint(id, " ", at.depth), level(list, "lvlOverride", at.depth).Find("startOverride")
	if start != nil && !s.restarted[key] {
		s.restarted[key] = true
		*own = counter{count: integer(start) - integer(definitions[at.depth].Find("start")) + 1}
	}
	if own.series == 0 {
		s.series++
		own.series = s.series
	}
	return listing{place: at, label: labelOf(definitions[:at.depth+1], counters), series: own.series}
}

// count steps a level. A skipped level above it has thereby had its first item, and those below start again,
// but for one that lvlRestart ties to a higher level or to none.
func (s *sheet) count(at place, definitions *[levels]*xmlscan.Node) *[levels]counter {
	if s.counters[at.list] == nil {
		s.counters[at.list] = new([levels]counter)
	}
	counters := s.counters[at.list]
	for depth := range counters {
		restart := definitions[depth].Find("lvlRestart")
		switch {
		case depth < at.depth && counters[depth] == counter{}:
			counters[depth].count = 1
		case depth == at.depth:
			counters[depth].count++
		case depth > at.depth && (restart == nil || at.depth < integer(restart)):
			counters[depth] = counter{}
		}
	}
	return counters
}

// labelOf fills in the label of the last of some levels.
func labelOf(definitions []*xmlscan.Node, counters *[levels]counter) string {
	own := definitions[len(definitions)-1]
	if own.Find("numFmt").Attribute("val") == "bullet" {
		return "-"
	}
	label := own.Find("lvlText").Attribute("val")
	for i, d := range definitions {
		n := integer(d.Find("start")) + counters[i].count - 1
		text := numeral(d, n)
		if own.Find("isLgl") != nil && strings.Trim(text, "0123456789") != "" {
			text = strconv.Itoa(n)
		}
		label = strings.ReplaceAll(label, fmt.Sprintf("%%%d", i+1), text)
	}
	return strings.TrimSpace(label)
}

func numeral(definition *xmlscan.Node, n int) string {
	format := cmp.Or(definition.Find("numFmt"), definition.Find("AlternateContent", "Choice", "numFmt"))
	kind := format.Attribute("val")
	// Word starts again after 30 times the alphabet.
	const alphabet, mostLetters, mostRoman = 26, 780, 3999
	var word string
	switch {
	case kind == "none":
		return ""
	case kind == "decimalZero":
		return fmt.Sprintf("%02d", n)
	case kind == "custom" && strings.HasPrefix(format.Attribute("format"), "0"):
		sample, _, _ := strings.Cut(format.Attribute("format"), ",")
		return fmt.Sprintf("%0*d", min(len(sample), 9), n)
	case strings.HasSuffix(kind, "erLetter") && n >= 1 && n <= mostLetters:
		word = strings.Repeat(string(rune('a'+(n-1)%alphabet)), 1+(n-1)/alphabet)
	case strings.HasSuffix(kind, "erRoman") && n >= 1 && n <= mostRoman:
		word = roman(n)
	default:
		return strconv.Itoa(n)
	}
	if strings.HasPrefix(kind, "upper") {
		return strings.ToUpper(word)
	}
	return word
}

func roman(n int) (word string) {
	signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		word += strings.Repeat(signs[i], n/value)
		n %= value
	}
	return word
}
