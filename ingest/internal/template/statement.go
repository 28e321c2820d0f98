package template

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// This file puts a comparison in plain words, such as "SPEED rises above 100", into the fixed
// wording "SPEED is greater than 100". The tables are all that it knows.

// A verb joins a subject to what is said of it.
type verb struct {
	wording string
	// means is put before the predicate.
	means   string
	negated bool
	// moment is set if the verb speaks of the moment at which its comparison becomes true.
	moment bool
}

// verbs has the longer wording first, where one starts another.
var verbs = []verb{
	{wording: "is no longer", negated: true, moment: true},
	{wording: "is set to", means: "equal to"},
	{wording: "is"}, {wording: "are"}, {wording: "has been"}, {wording: "have been"}, {wording: "reads"},
	{wording: "remains"}, {wording: "remain"}, {wording: "has remained"},
	{wording: "stays"}, {wording: "stay"}, {wording: "has stayed"},
	{wording: "has not been", negated: true}, {wording: "isn't", negated: true},
	{wording: "exceeds", means: "greater than"}, {wording: "exceed", means: "greater than"},
	{wording: "has exceeded", means: "greater than"},
	{wording: "does not exceed", means: "greater than", negated: true},
	{wording: "equals or exceeds", means: "greater than or equal to"},
	{wording: "reaches or exceeds", means: "greater than or equal to"},
	{wording: "equals", means: "equal to"}, {wording: "does not equal", means: "equal to", negated: true},
	{wording: "differs from", means: "different from"},
	{wording: "becomes", moment: true}, {wording: "become", moment: true}, {wording: "turns", moment: true},
	{wording: "goes to", moment: true}, {wording: "goes", moment: true}, {wording: "enters", moment: true},
	{wording: "changes to", moment: true}, {wording: "switches to", moment: true},
	{wording: "transitions to", moment: true},
	{wording: "leaves", negated: true, moment: true}, {wording: "exits", negated: true, moment: true},
	{wording: "rises to", means: "at least", moment: true}, {wording: "falls to", means: "at most", moment: true},
	{wording: "drops to", means: "at most", moment: true},
	{wording: "rises above", means: "above", moment: true}, {wording: "climbs above", means: "above", moment: true},
	{wording: "falls below", means: "below", moment: true}, {wording: "drops below", means: "below", moment: true},
	{wording: "reaches", moment: true},
	{wording: "> =", means: "at least"}, {wording: "≥", means: "at least"}, {wording: ">", means: "above"},
	{wording: "< =", means: "at most"}, {wording: "≤", means: "at most"}, {wording: "<", means: "below"},
	{wording: "! =", means: "different from"}, {wording: "≠", means: "different from"},
	{wording: "= =", means: "equal to"}, {wording: "=", means: "equal to"},
}

func verbAt(w words) (*verb, words) {
	for i := range verbs {
		if rest, found := w.cutPrefix(verbs[i].wording); found {
			return &verbs[i], rest
		}
	}
	return nil, w
}

// A synonym is plain words for a relation. They stand before the value, or after it.
type synonym struct {
	relation      spec.Relation
	before, after []string
}

var synonyms = []synonym{
	{
		relation: spec.GreaterOrEqual,
		before: []string{
			"at least", "at or above", "no less than", "no lower than", "equal to or greater than", "equal to or above",
			"greater or equal to", "above or equal to", "higher than or equal to", "more than or equal to",
		},
		after: []string{"or more", "or above", "or higher", "or greater"},
	},
	{
		relation: spec.LessOrEqual,
		before: []string{
			"at most", "at or below", "no more than", "no greater than", "no higher than", "equal to or less than",
			"equal to or below", "less or equal to", "below or equal to", "lower than or equal to",
		},
		after: []string{"or less", "or below", "or lower", "or fewer"},
	},
	{relation: spec.Greater, before: []string{"above", "over", "more than", "higher than", "larger than", "in excess of"}},
	{relation: spec.Less, before: []string{"below", "under", "lower than", "smaller than", "fewer than"}},
	{relation: spec.NotEqual, before: []string{"different from", "other than", "unequal to"}},
	{relation: spec.Within, before: []string{"between", "in the range of", "in the range", "in range", "inside"}},
	{relation: spec.Outside, before: []string{"outside the range of", "outside of", "outside"}},
	{relation: spec.Equal, before: []string{"exactly", "the same as", "set to", "at", "in"}},
}

// shorthands gives predicates of one word, for a boolean and for a number.
var shorthands = map[expr.Kind]map[string]string{
	expr.Boolean: {
		"set": "true", "on": "true", "active": "true", "asserted": "true",
		"clear": "false", "cleared": "false", "off": "false", "inactive": "false", "deasserted": "false",
	},
	expr.Integer: signs,
	expr.Real:    signs,
}

var signs = map[string]string{"zero": "equal to 0", "positive": "greater than 0", "negative": "less than 0"}

// spelt makes tokens of fixed words, with the place of some others.
func spelt(text string, at words) words {
	var w words
	for name := range strings.FieldsSeq(text) {
		t, _ := next(name, false)
		t.before = space
		if len(at) > 0 {
			t.line, t.column = at[0].line, at[0].column
		}
		w = append(w, t)
	}
	return w
}

// fixedPredicate puts what is said of a subject of some type into the fixed wording. It gives
// nil if that is no comparison.
func (r *reading) fixedPredicate(t *expr.Type, w words) words {
	if len(w) == 0 || literal(w, t).Known() {
		return w
	}
	if _, isName := r.lookup(w, read); isName {
		return slices.Concat(spelt("equal to", w), w)
	}
	if short := shorthands[t.Kind][strings.ToLower(w[0].text)]; short != "" && len(w) == 1 {
		return spelt(short, w)
	}
	if relation, operands := r.plainRelation(t, w); relation != "" {
		return slices.Concat(spelt(string(relation), w), operands)
	}
	if claimOn(t, false, w).relation != "" {
		return w
	}
	if _, err := r.formula(w, cut); err == nil && t.Numeric() {
		return slices.Concat(spelt("equal to", w), w)
	}
	return nil
}

func (r *reading) plainRelation(t *expr.Type, w words) (spec.Relation, words) {
	for _, s := range synonyms {
		for _, wording := range s.after {
			value, rest, found := w.cut(wording)
			if found && len(rest) == 0 && len(value) > 0 {
				return s.relation, value.skip("equal to", "at least", "at most")
			}
		}
		value := w.skip(s.before...)
		switch {
		case len(value) == len(w):
		case isRange(s.relation):
			return asRange(s.relation, value)
		case s.relation != spec.Equal && len(value) > 0, literal(value, t).Known() || isQuantity(value):
			return s.relation, value
		case r.namesParameter(value):
			return s.relation, value
		}
	}
	return "", nil
}

// asRange puts "A and B" and "A to B" in brackets. Other words are no range: "outside the cabin".
func asRange(relation spec.Relation, w words) (spec.Relation, words) {
	w = w.skip("the range", "range").skip("from")
	i := w.indexOutside("and", "to")
	switch {
	case len(w) == 0 || isOwnRange(w):
		return relation, spelt("range", w)
	case w[0].is("["):
		return relation, w
	case i <= 0:
		return "", nil
	}
	high := w[i+1:]
	if last := len(high) - 1; last > 0 && high[last].is("inclusive") {
		high = high[:last].trim()
	}
	return relation, slices.Concat(spelt("[", w), w[:i], spelt(",", w), high, spelt("]", w))
}

// bare takes off the words around a parameter's name that add nothing: "the value of the RESET input".
func (r *reading) bare(w words) words {
	if _, found := r.lookup(w, read); found {
		return w
	}
	name := w.skip("the value of")
	if last := len(name) - 1; last > 0 && name[last].is("signal", "flag", "input", "output") {
		name = name[:last]
	}
	if _, found := r.lookup(name, read); found {
		return name
	}
	return w
}

// A statement is a condition on a parameter or an expression.
type statement struct {
	subject words
	typ     *expr.Type
	verb    *verb
	// lead is the subject and the verb as they are written.
	lead words
	// fixed is the whole in the fixed wording.
	fixed words
	// changes is set for "P changes".
	changes bool
}

// statementIn reads words as a statement, if they are one.
func (r *reading) statementIn(w words) (statement, bool) {
	if len(w) > 2*maxExpression {
		return statement{}, false
	}
	for i := range w.outside() {
		v, rest := verbAt(w[i:])
		if i == 0 || v == nil && !w[i].is("changes") {
			continue
		}
		s := statement{subject: r.bare(w[:i]), verb: v, lead: w[:len(w)-len(rest)]}
		left, err := r.leftSide(s.subject, cut)
		if err != nil {
			continue
		}
		s.typ = left.Type
		s.fixed = r.restate(&s, rest)
		return s, s.fixed != nil
	}
	return r.truthIn(w)
}

// truthIn reads "RESET" and "not RESET" of a boolean.
func (r *reading) truthIn(w words) (statement, bool) {
	name := w.skip("not", "!")
	ref, found := r.lookup(r.bare(name), read)
	if !found || ref.typ.Kind != expr.Boolean {
		return statement{}, false
	}
	value := "is true"
	if len(name) < len(w) {
		value = "is false"
	}
	return statement{subject: name, typ: ref.typ, fixed: slices.Concat(r.bare(name), spelt(value, w))}, true
}

func (r *reading) restate(s *statement, predicate words) words {
	if s.verb == nil {
		if len(predicate) > 1 {
			return nil
		}
		previous := slices.Concat(spelt("previous (", predicate), s.subject, spelt(")", predicate))
		s.lead, s.changes = nil, true
		return slices.Concat(s.subject, spelt("is not equal to", predicate), previous)
	}
	predicate, denied := predicate.cutPrefix("not")
	if denied && s.verb.means != "" {
		return nil
	}
	subject := s.subject
	said := slices.Concat(spelt(s.verb.means, predicate), predicate)
	if other, gap, found := predicate.cut("by"); found && s.verb.wording == "differs from" {
		subject = slices.Concat(spelt("abs (", subject), subject, spelt("- (", other), other, spelt(") )", other))
		said = gap
	}
	fixed := r.fixedPredicate(s.typ, said)
	relation, _ := comparison(fixed)
	// A number reaches a value from below or from above, and may step over it.
	if len(fixed) == 0 || s.verb.wording == "reaches" && s.typ.Numeric() && (relation == "" || relation == spec.Equal) {
		return nil
	}
	fixed, unequal := fixed.cutPrefix("not")
	is := "is"
	if denied != s.verb.negated != unequal {
		is = "is not"
	}
	return slices.Concat(subject, spelt(is, predicate), fixed)
}

// plainCondition reads one condition of an EARS sentence.
func (r *reading) plainCondition(w words, kind spec.Clause) (*spec.Condition, error) {
	text, lasts := cutPersistence(w)
	s, isStatement := r.statementIn(text)
	if !isStatement {
		return r.phraseCondition(w, kind)
	}
	moment := s.changes || s.verb != nil && s.verb.moment
	switch {
	case moment && kind == spec.While:
		return nil, r.errorf(w, `write "When", or say "is"`, "%q is a moment, and does not last", w)
	case s.changes:
		kind = spec.If // it may be true in one cycle after another, and each is a trigger
	case moment && !r.inUntil:
		kind = spec.When
	}
	c, err := r.condition(s.fixed, kind)
	if err != nil {
		return nil, err
	}
	if moment {
		r.moments = append(r.moments, c)
	}
	c.Text = w.String()
	c.For, err = r.persistence(lasts)
	return c, err
}

// phraseCondition reads a condition that is put in words.
func (r *reading) phraseCondition(whole words, kind spec.Clause) (c *spec.Condition, err error) {
	w, lasts := whole, timing{}
	if !r.hasThen || r.lastingState(whole) != nil {
		w, lasts = cutPersistence(whole)
	}
	if err := r.checkNoComparison(w); err != nil {
		return nil, err
	}
	if lasting := r.lastingState(w); lasting != nil && (kind != spec.When || r.hasEvent || r.inUntil) {
		w = lasting
	}
	hasVerb := w.index("is", "are") > 0
	switch {
	case len(w) == 0:
		return nil, r.expected(w, conditionWordings)
	case kind == spec.When && r.isComparison(w):
		c, err = r.condition(w, kind)
	case !r.hasEvent && !r.inUntil && (kind == spec.When || kind == spec.If && !hasVerb && !r.triggered):
		c, err = r.eventCondition(w)
		r.hasEvent, r.moments = true, append(r.moments, c)
	case hasVerb && kind == spec.When:
		c, err = r.condition(w, spec.If)
	case hasVerb:
		c, err = r.condition(w, kind)
	default:
		c, err = r.fact(w, kind)
	}
	if err != nil {
		return nil, err
	}
	r.warnIfNamesParameter(w)
	c.Text = whole.String()
	c.For, err = r.persistence(lasts)
	return c, err
}

// checkNoComparison refuses a phrase that sets out to compare a parameter, or a misspelt one.
func (r *reading) checkNoComparison(w words) error {
	for i := 1; i < min(len(w), maxExpression); i++ {
		v, rest := verbAt(w[i:])
		if v == nil {
			continue
		}
		subject := r.bare(w[:i])
		said := slices.Concat(spelt(v.means, rest), rest.skip("not"))
		relation, _ := r.plainRelation(expr.AnyReal, said)
		fixed, _ := comparison(said)
		if v.wording == "reaches" && r.namesParameter(subject) {
			return r.errorf(w[i:], `write "rises to" or "falls to"`, "%q does not say from which side", w)
		}
		if subject.isName() && isCode(subject.String()) && !r.namesParameter(subject) && relation+fixed != "" {
			return r.undefined(subject)
		}
		break
	}
	return nil
}

// fact reads a state that is not worded with "is", such as "the car has a sunroof".
func (r *reading) fact(w words, kind spec.Clause) (*spec.Condition, error) {
	if kind == spec.When {
		kind = spec.If
	}
	c, err := r.newCondition(w, kind)
	if err != nil {
		return nil, err
	}
	if r.namesParameter(w) || r.namesParameter(w[:1]) {
		return nil, r.expected(w, conditionWordings)
	}
	if err := r.checkPhrase(w); err != nil {
		return nil, err
	}
	v := spec.Variable{Role: spec.Object, Type: truthType, Name: w.String(), Subject: w.String(), Verb: "is", State: "so"}
	c.Subject, c.Relation, c.Operands = r.phrase(v), spec.Equal, []spec.Operand{{Value: expr.Bool(true)}}
	return c, nil
}

// warnIfNamesParameter reports a phrase that has a parameter's name in it. Its writer may
// think that dossier checks it. In the fixed wording, the other warnings on phrases suffice.
func (r *reading) warnIfNamesParameter(w words) {
	i := slices.IndexFunc(w, func(t token) bool {
		return t.kind == word && isCode(t.text) && len(t.text) > 1 && r.globals[parameterKey{name: t.text}] != nil
	})
	if i >= 0 && !r.fitsFixed {
		const remedy = "word it as the manual's page on EARS shows, or leave out the name"
		r.warnOfPhrase(w, "it names the parameter "+w[i].text, remedy)
	}
}
