package template

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A piece is the words between two of "and", "or" and the comma.
type piece struct {
	// joint is the word before it, in lower case. That of the first piece is empty.
	joint string
	text  words
	// start and end are its place in the whole.
	start, end int
	// formal is set if it speaks of parameters. shares is set if it has taken its subject
	// or its verb from the piece before, or has lent that piece its predicate.
	formal, shares bool
}

// pieces splits at each joint that is no part of a relation or of a time.
func (w words) pieces(joints ...string) []piece {
	var all []piece
	current, inRange := piece{}, false
	for i := range w.outside() {
		inRange = inRange || w[i].is("between")
		switch {
		case !w[i].is(joints...) || w[i].is("or") && joinsRelation(w, i):
			continue
		case w[i].is("and") && inRange:
			inRange = false
			continue
		case w[i].is(",") && i+1 < len(w) && w[i+1].before == glued && w[i+1].kind == number:
			continue // "1,000" is one mistake, and not two values
		}
		if i > current.start {
			current.text, current.end = w[current.start:i], i
			all = append(all, current)
		}
		current = piece{joint: strings.ToLower(w[i].text), start: i + 1}
	}
	current.text, current.end = w[current.start:], len(w)
	return append(all, current)
}

// joinsRelation reports whether an "or" is that of "at or above", "5 or more" and their like.
func joinsRelation(w words, i int) bool {
	if i == 0 || i+1 == len(w) {
		return false
	}
	ends := i+2 == len(w) || w[i+2].is("and", "or", ",", "for", "within", "until", "after")
	return w[i-1].is("at", "than", "equals", "reaches") || i > 1 && w[i-2].is("equal") && w[i-1].is("to") ||
		w[i+1].is("equal") && w[i-1].is("greater", "less", "above", "below", "inferior", "superior") ||
		ends && w[i+1].is("more", "above", "higher", "greater", "longer", "less", "below", "lower", "fewer")
}

// group gives what stands in the round brackets that are all of some words, but for a time.
func group(w words) (inner words, lasts timing, found bool) {
	w, lasts = cutPersistence(w)
	if len(w) < 3 || !w[0].is("(") || w.closing() != len(w)-1 {
		return nil, timing{}, false
	}
	return w[1 : len(w)-1], lasts, true
}

// spellOut words "P changes from A to B" as the two conditions that it is. It leaves any other words.
func (r *reading) spellOut(w words) words {
	before, values, _ := w.cut("from")
	from, to, _ := values.cut("to")
	last := len(before) - 1
	if last < 1 || len(from) == 0 || len(to) == 0 || !before[last].is("changes", "goes", "transitions", "switches") {
		return w
	}
	name := r.bare(before[:last])
	if _, lasts := cutPersistence(w); !r.namesParameter(name) || lasts.whole != nil {
		return w
	}
	return slices.Concat(spelt("(", w), name, spelt("becomes", to), to,
		spelt("and the previous value of", w), name, spelt("is", from), from, spelt(")", to))
}

func (r *reading) isStatement(w words) bool {
	w = r.spellOut(w)
	if inner, _, grouped := group(w); grouped {
		return len(w) <= maxExpression && r.hasStatement(inner)
	}
	text, _ := cutPersistence(w)
	_, found := r.statementIn(text)
	return found
}

// hasStatement reports whether any of some joined conditions is on a parameter.
func (r *reading) hasStatement(w words) bool {
	isStatement := func(p piece) bool { return r.isStatement(p.text.skip("either", "both")) }
	return slices.ContainsFunc(w.pieces("and", "or", ","), isStatement)
}

func (r *reading) startsWithStatement(w words) bool {
	w = w[:min(len(w), maxExpression)]
	first := w.pieces("and", "or", ",")[0].text
	if i := first.index("when", "while", "if"); i >= 0 {
		first = first[:i]
	}
	return r.isStatement(first.skip("either", "both"))
}

// conditionPieces splits joined conditions, and gives each the words that it shares with a neighbour.
func (r *reading) conditionPieces(w words) []piece {
	all := w.pieces("and", "or", ",")
	for i := range all {
		all[i].text = r.spellOut(all[i].text.skip("either", "both"))
		all[i].formal = r.isStatement(all[i].text)
	}
	for i := len(all) - 2; i >= 0; i-- {
		if all[i+1].joint == "," && i+2 < len(all) {
			all[i+1].joint = all[i+2].joint // as in "A, B or C"
		}
	}
	for i := 1; i < len(all); i++ {
		r.shareSubject(&all[i-1], &all[i])
	}
	for i := len(all) - 1; i > 0; i-- {
		r.sharePredicate(&all[i-1], &all[i])
	}
	// A time at the end is of all that share their words.
	for i := len(all) - 1; i > 0; i-- {
		_, own := cutPersistence(all[i-1].text)
		_, next := cutPersistence(all[i].text)
		if all[i].shares && own.whole == nil && all[i].joint != "or" {
			all[i-1].text = slices.Concat(all[i-1].text, next.whole)
		}
	}
	return joinPhrases(w, all)
}

// shareSubject completes the second piece of "P is above 1 and below 5" and of "P is A or B".
func (r *reading) shareSubject(before, p *piece) {
	text, _ := cutPersistence(before.text)
	s, found := r.statementIn(text)
	if !found || p.formal || s.lead == nil || len(p.text) == 0 {
		return
	}
	if p.text.index("is", "are") > 0 {
		return // "the door is open" has a subject of its own
	}
	said := text[len(s.lead):]
	candidates := []words{slices.Concat(s.subject, p.text), slices.Concat(s.lead, p.text)}
	isValue := literal(p.text[:1], s.typ).Known()
	relation, _ := comparison(said)
	switch {
	case isValue && (p.joint != "or" || s.verb.negated || said[0].is("not") || relation != "" && relation != spec.Equal):
		return // "not A or B" and "above 1 or 2" leave doubt
	case r.namesParameter(p.text):
		return
	}
	for _, candidate := range candidates {
		if r.isStatement(candidate) {
			p.text, p.formal, p.shares = candidate, true, true
			return
		}
	}
}

// sharePredicate completes the first piece of "A and B are false" and of "A or B exceeds 5".
func (r *reading) sharePredicate(p, after *piece) {
	text, _ := cutPersistence(after.text)
	s, isStatement := r.statementIn(text)
	ref, isName := r.lookup(p.text, read)
	if !isStatement || !isName || s.verb == nil || ref.typ.Kind != s.typ.Kind {
		return
	}
	verb := s.lead[len(s.lead)-len(strings.Fields(s.verb.wording)):]
	plural := verb[0].is("are", "have", "remain", "stay", "become", "exceed")
	if ref.typ.Kind == expr.Boolean && after.joint != "or" && !plural {
		return // "RUN and FAULT is false" has two conditions already
	}
	p.text, p.formal = slices.Concat(p.text, verb, text[len(s.lead):]), true
	after.shares = true
}

// joinPhrases puts together again the pieces of one phrase: "the valve is open and locked".
func joinPhrases(whole words, all []piece) []piece {
	var joined []piece
	for _, p := range all {
		last := len(joined) - 1
		if last < 0 || p.formal || joined[last].formal {
			joined = append(joined, p)
			continue
		}
		joined[last].end = p.end
		joined[last].text = whole[joined[last].start:p.end]
	}
	return joined
}

// joined reads conditions that are joined by "and" or by "or".
func (r *reading) joined(w words, kind spec.Clause) ([]*spec.Condition, error) {
	if !r.hasStatement(w) {
		return r.joinedPhrases(w, kind)
	}
	// Alternatives that share their words bind tightly: "P is A or B and Q is C".
	var terms [][]piece
	hasAnd, hasOr := false, false
	for _, p := range w.pieces("and", "or", ",") {
		t, isTime := timingAt(p.text)
		if isTime && p.joint == "or" && len(t.whole) == len(p.text) {
			return nil, r.errorf(p.text, "state the time in a requirement of its own",
				"%q is a time, and no condition that could be an alternative", p.text)
		}
	}
	for i, p := range r.conditionPieces(w) {
		if !p.formal && (len(p.text) < 2 || p.text[0].kind != word) {
			return nil, r.expected(p.text, conditionWordings) // a value that has lost its subject
		}
		if i > 0 && p.joint == "or" && p.shares {
			terms[len(terms)-1] = append(terms[len(terms)-1], p)
			continue
		}
		hasOr = hasOr || i > 0 && p.joint == "or"
		hasAnd = hasAnd || i > 0 && p.joint != "or"
		terms = append(terms, []piece{p})
	}
	if hasAnd && hasOr {
		return nil, r.errorf(w, "put the alternatives in round brackets", `%q has both "and" and "or"`, w)
	}
	if hasOr {
		terms = [][]piece{slices.Concat(terms...)}
	}
	var all []*spec.Condition
	var f faults
	for _, term := range terms {
		conditions, err := r.term(term, kind)
		all = append(all, conditions...)
		f.add(err)
	}
	return all, f.err()
}

// joinedPhrases reads conditions that are all put in words.
func (r *reading) joinedPhrases(w words, kind spec.Clause) ([]*spec.Condition, error) {
	alternatives := w.pieces("or")
	isNoState := func(p piece) bool { return p.text.index("is", "are") <= 0 || p.text.index("and", ",") >= 0 }
	if len(alternatives) > 1 && kind != spec.When && !slices.ContainsFunc(alternatives, isNoState) {
		alternatives[0].text = alternatives[0].text.skip("either")
		return r.term(alternatives, kind)
	}
	var all []*spec.Condition
	var f faults
	for _, part := range conjuncts(w) {
		c, err := r.phraseCondition(part, kind)
		all = append(all, c)
		f.add(err)
	}
	return all, f.err()
}

// term reads one piece, or several as alternatives.
func (r *reading) term(pieces []piece, kind spec.Clause) ([]*spec.Condition, error) {
	if len(pieces) == 1 {
		return r.piece(pieces[0], kind)
	}
	c := &spec.Condition{Relation: spec.AnyOf, Clause: kind, Position: r.at(pieces[0].text)}
	last := len(pieces) - 1
	sharing := !slices.ContainsFunc(pieces[1:], func(p piece) bool { return !p.shares })
	var lasts timing
	if _, first := cutPersistence(pieces[0].text); sharing && first.whole == nil {
		pieces[last].text, lasts = cutPersistence(pieces[last].text)
	}
	var texts []string
	for _, p := range pieces {
		member, err := r.member(p.text, kind)
		if err != nil {
			return nil, err
		}
		c.Members, texts = append(c.Members, member), append(texts, member.Text)
		if member.Clause == spec.When {
			c.Clause = spec.When
		}
	}
	setClause(c, c.Clause)
	c.Text = strings.TrimSpace("any of: " + strings.Join(texts, "; ") + " " + lasts.whole.String())
	var err error
	c.For, err = r.persistence(lasts)
	return []*spec.Condition{c}, err
}

// member reads one alternative.
func (r *reading) member(w words, kind spec.Clause) (*spec.Condition, error) {
	conditions, err := r.joined(w, kind)
	if err != nil {
		return nil, err
	}
	if len(conditions) > 1 {
		return nil, r.errorf(w, "write a requirement for each alternative", "%q is not a single condition", w)
	}
	return conditions[0], nil
}

func (r *reading) piece(p piece, kind spec.Clause) ([]*spec.Condition, error) {
	inner, lasts, grouped := group(p.text)
	switch {
	case !p.formal:
		return r.joinedPhrases(p.text, kind)
	case !grouped:
		c, err := r.plainCondition(p.text, kind)
		return []*spec.Condition{c}, err
	}
	conditions, err := r.joined(inner, kind)
	if err != nil || lasts.whole == nil {
		return conditions, err
	}
	span, err := r.persistence(lasts)
	for _, c := range conditions {
		if c.For.Stated() {
			return nil, r.errorf(lasts.whole, "keep one of them", "%q is given two times", c.Text)
		}
		c.For, c.Text = span, c.Text+" "+lasts.whole.String()
	}
	return conditions, err
}
