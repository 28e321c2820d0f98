package grammar

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// Limits on following one text.
const (
	maxSteps = 20_000_000
	maxDepth = 200
	// maxReadings is how many are followed side by side.
	maxReadings = 500
	// maxDoubt is how far a reading may fall behind the best one at its place.
	maxDoubt = 2 * guess
)

// What adds to the doubt of a reading.
const (
	// rarity is a word that is not offered.
	rarity = 1
	// guess is a phrase or an unknown name.
	guess = 1000
)

// A scope is what the words so far have settled for those to come.
type scope struct {
	service, stub *spec.Service
	// typ is that of what is compared or set, or nil if that is not known.
	typ *expr.Type
	// object is the thing whose state is to follow.
	object string
	// said has a bit for each part that may stand only once.
	said uint8
	// computed is set once the subject of a comparison is more than a name.
	computed bool
	// hushed keeps the next word from being offered, where a comma would be better before it.
	hushed bool
}

// A state is one reading of the text up to an offset.
type state struct {
	at int
	scope
	// Only the readings with the least doubt make offers.
	doubt int
}

// past gives the state after a word.
func (s state) past(quiet bool) state {
	if quiet || s.hushed {
		s.doubt += rarity
	}
	s.hushed = false
	return s
}

type offer struct {
	Offer
	opensLine bool
}

// A matcher follows all the readings of a text side by side.
type matcher struct {
	text         string
	names        *vocabulary
	visited      map[visit][]state
	steps, depth int
	// least is the doubt of the readings that made the offers.
	least  int
	offers []offer
	// doubtOfWhole is that of the best reading for which the text could end here.
	doubtOfWhole int
}

// follow gives the states after a part of a rule.
func (m *matcher) follow(n *node, from []state, quiet bool) []state {
	m.steps += len(from) * (20 + len(from)/10)
	if len(from) == 0 || m.steps > maxSteps {
		return nil
	}
	var to []state
	switch n.form {
	case sequence:
		for _, part := range n.parts {
			from = m.follow(part, from, quiet)
		}
		return from
	case unoffered:
		return m.follow(n.parts[0], from, true)
	case named:
		return m.followName(n.text, from, quiet)
	case choice:
		for _, part := range n.parts {
			to = append(to, m.follow(part, from, quiet)...)
		}
	case optional:
		to = slices.Concat(from, m.follow(n.parts[0], from, quiet))
	case repeated:
		for len(from) > 0 {
			to = append(to, from...)
			from = m.follow(n.parts[0], from, quiet)
		}
	case fixed:
		for _, s := range from {
			to = append(to, m.take(s, word{text: n.text, kind: Fixed, quiet: quiet})...)
		}
	}
	return best(to)
}

func (m *matcher) followName(name string, from []state, quiet bool) (to []state) {
	rule, guard, list := rules()[name], guards[name], bullets[name]
	for _, s := range from {
		switch {
		case rule != nil:
			to = append(to, m.followRule(visit{rule, s, quiet})...)
		case list != nil:
			to = append(to, m.takeBullet(s, list, quiet)...)
		case guard == nil:
			to = append(to, m.fill(s, slots[name], quiet)...)
		case guard(&s.scope):
			to = append(to, s)
		}
	}
	return best(to)
}

// A visit is one try of a rule. Each is made once, or nested brackets would take exponential time.
type visit struct {
	rule  *node
	from  state
	quiet bool
}

func (m *matcher) followRule(v visit) []state {
	to, known := m.visited[v]
	if !known && m.depth < maxDepth {
		m.depth++
		to = m.follow(v.rule, []state{v.from}, v.quiet)
		m.depth--
		m.visited[v] = to
	}
	return to
}

// best keeps each reading once, and drops those that are far more doubtful than another at their place.
func best(states []state) []state {
	if len(states) < 2 {
		return states
	}
	slices.SortStableFunc(states, func(a, b state) int { return a.doubt - b.doubt })
	kept := states[:0]
	for _, s := range states {
		outdoes := func(k state) bool { return k.at == s.at && (k.scope == s.scope || s.doubt > k.doubt+maxDoubt) }
		if len(kept) < maxReadings && !slices.ContainsFunc(kept, outdoes) {
			kept = append(kept, s)
		}
	}
	return kept
}

// fill reads one of a slot's words, or what the author has put in its blank.
func (m *matcher) fill(s state, place slot, quiet bool) (to []state) {
	bound := func(s state, w word) state {
		if place.bind != nil {
			place.bind(&s.scope, w)
		}
		return s
	}
	if place.words != nil {
		for _, w := range place.words(m.names, s.scope) {
			w.quiet = w.quiet || quiet
			for _, after := range m.take(s, w) {
				to = append(to, bound(after, w))
			}
		}
	}
	if place.blank.ends == nil {
		return to
	}
	b, start := place.blank, skipBlank(m.text, s.at)
	if start == len(m.text) && !quiet {
		o := Offer{From: start, Text: b.label, Kind: b.kind, Blank: true, Undefined: b.undefined, Written: place.written}
		if place.isValue {
			o.Type = s.typ
		}
		m.offer(s, o, "")
	}
	if bulletAt(m.text, start) != "" {
		return to
	}
	if b.undefined || b.kind == Phrase {
		s.doubt += guess
	}
	s = s.past(quiet)
	known := to
	for _, length := range b.ends(m.text[start:]) {
		s.at = start + length
		isKnown := slices.ContainsFunc(known, func(k state) bool { return k.at == s.at })
		if !isKnown {
			to = append(to, bound(s, word{}))
		}
	}
	return to
}

// take reads a word, or offers it where the text ends before it does.
func (m *matcher) take(s state, w word) []state {
	m.steps++
	wording := strings.TrimLeft(w.text, "\n")
	f := fit(m.text, s.at, wording, w.kind == Fixed || w.kind == Phrase || w.kind == Entity)
	if f.rest != "" && !w.quiet {
		breaks := ""
		if f.rest == wording {
			breaks = strings.TrimSuffix(w.text, wording)
		}
		m.offer(s, Offer{From: f.from, Text: f.rest, Kind: w.kind, Detail: w.detail}, breaks)
	}
	if f.end == 0 {
		return nil
	}
	s.at = f.end
	return []state{s.past(w.quiet)}
}

func (m *matcher) takeBullet(s state, next func(before string) string, quiet bool) []state {
	start := skipBlank(m.text, s.at)
	if start == len(m.text) && !quiet {
		mark := next(m.text)
		if startsLine(m.text, start) && !strings.HasSuffix(m.text, "\n") {
			mark = strings.TrimSpace(mark)
		}
		m.offer(s, Offer{From: start, Text: mark, Kind: Fixed, Detail: "the next item"}, "\n")
	}
	mark := bulletAt(m.text, start)
	if mark == "" {
		return nil
	}
	s.at = start + len(mark)
	isNested := strings.HasSuffix(m.text[:start], "  ") || m.text[start-1] == '\t'
	return []state{s.past(isNested != strings.HasPrefix(next(""), " "))}
}

// admit reports whether a reading may make offers, and drops those of worse ones.
func (m *matcher) admit(doubt int) bool {
	if doubt < m.least {
		m.least, m.offers = doubt, nil
	}
	return doubt == m.least
}

// offer notes a way to go on, with the white space that it needs. breaks are the line breaks before it.
func (m *matcher) offer(s state, o Offer, breaks string) {
	before := m.text[:o.From]
	if s.hushed || o.From == len(m.text) && endsInWord(before) || !m.admit(s.doubt) {
		return
	}
	o.Guessed, o.Service = s.doubt >= guess, s.service
	written := strings.TrimRight(before, " \t\n")
	if (o.Kind == Fixed || o.Kind == Entity) && m.names.Testlet == "" && (breaks == "\n\n" || opensSentence(written)) {
		o.Text = strings.ToUpper(o.Text[:1]) + o.Text[1:]
	}
	gap := before[len(written):]
	onLine := !strings.Contains(gap, "\n")
	switch {
	case breaks != "":
		o.Lead = breaks[min(len(breaks), strings.Count(gap, "\n")):]
		if onLine && o.From == len(m.text) {
			o.From = len(written)
		}
	case o.From < len(m.text):
	case strings.Contains(",.:;)]", o.Text[:1]):
		if onLine {
			o.From = len(written)
		}
	case gap == "" && written != "" && !strings.ContainsAny(written[len(written)-1:], "([!`*"):
		o.Lead = " "
	}
	m.offers = append(m.offers, offer{o, breaks != ""})
}

func opensSentence(before string) bool { return before == "" || strings.HasSuffix(before, ".") }
