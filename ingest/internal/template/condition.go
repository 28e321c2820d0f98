package template

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

const conditionWordings = `a condition such as "P is equal to V", "P is within [a, b] range" or "OBJECT is STATE"`

// conditionList reads conditions that all hold: a list, or joined by "and".
func (r *reading) conditionList(w words, clause spec.Clause) ([]*spec.Condition, error) {
	lead, list := w.entries()
	lead = lead.trim()
	if isAlternative(lead) {
		list = []entry{{lead, w[len(w)-tail(w):]}}
	} else if len(lead) > 0 {
		list = append([]entry{{text: lead}}, list...)
	}
	if len(list) == 0 {
		return nil, r.expected(w, conditionWordings)
	}
	var all []*spec.Condition
	var f faults
	for _, item := range list {
		if r.plain && len(item.nested) == 0 && !isAlternative(item.text) {
			conditions, err := r.joined(item.text.trim().skip("and"), clause)
			all = append(all, conditions...)
			f.add(err)
			continue
		}
		parts := []words{item.text.trim()}
		if len(item.nested) == 0 {
			parts = conjuncts(parts[0].skip("and"))
		}
		for _, part := range parts {
			c, err := r.listed(entry{part, item.nested}, clause, 0)
			all = append(all, c)
			f.add(err)
		}
	}
	return all, f.err()
}

// tail counts the tokens from the first bullet on.
func tail(w words) int {
	lead, _ := w.entries()
	return len(w) - len(lead)
}

func isAlternative(w words) bool {
	rest, ok := w.cutPrefix("any of")
	return ok && len(rest.skip("the following conditions", "the following").trim()) == 0
}

// conjuncts splits at each "and" or comma that has a whole condition on either
// side, so that "the valve is open and locked" stays one.
func conjuncts(w words) []words {
	var parts []words
	start, depth, verb := 0, 0, false
	for i, t := range w {
		switch {
		case t.is("["):
			depth++
		case t.is("]"):
			depth--
		case t.is("is", "are"):
			verb = true
		case t.is("and", ",") && depth == 0 && verb && (t.is("and") || !w[:i].isOpen()):
			rest := w[i+1:].skip("and")
			if next := rest.indexOutside("is", "are", "and", ","); next > 0 && rest[next].is("is", "are") {
				parts, start, verb = append(parts, w[start:i].trim()), len(w)-len(rest), false
			}
		}
	}
	return append(parts, w[start:])
}

// listed reads one item of a list: a condition or an alternative.
func (r *reading) listed(item entry, clause spec.Clause, depth int) (*spec.Condition, error) {
	if !isAlternative(item.text) {
		if len(item.nested) > 0 {
			remedy := `line it up with the other conditions, or put it under "any of:"`
			return nil, r.errorf(item.nested, remedy, "this list is nested in a condition")
		}
		if r.plain {
			return r.member(item.text, clause)
		}
		return r.condition(item.text, clause)
	}
	_, members := item.nested.entries()
	if len(members) == 0 {
		return nil, r.errorf(item.text, "indent the alternatives under it as a list", `"any of" has no members`)
	}
	if depth >= maxNesting {
		return nil, r.errorf(item.text, "write them as one list", "alternatives are nested more than %d deep", maxNesting)
	}
	c := &spec.Condition{Relation: spec.AnyOf, Clause: clause, Position: r.at(item.text)}
	var f faults
	var texts []string
	for _, m := range members {
		if last := len(m.text) - 1; last > 0 && m.text[last].is("or") {
			m.text = m.text[:last]
		}
		member, err := r.listed(entry{m.text.trim().skip("or"), m.nested}, clause, depth+1)
		f.add(err)
		if err == nil {
			c.Members, texts = append(c.Members, member), append(texts, member.Text)
		}
	}
	c.Text = "any of: " + strings.Join(texts, "; ")
	return c, f.err()
}

func (r *reading) newCondition(w words, clause spec.Clause) (*spec.Condition, error) {
	r.conditions++
	if r.conditions > maxConditions {
		remedy := "split the requirement"
		return nil, r.errorf(r.all, remedy, "%s has more than %d conditions", r.Requirement.ID, maxConditions)
	}
	id := fmt.Sprintf("%s.C%d", r.Requirement.ID, r.conditions)
	return &spec.Condition{ID: id, Text: w.String(), Clause: clause, Position: r.at(w)}, nil
}

func (r *reading) condition(w words, clause spec.Clause) (*spec.Condition, error) {
	c, err := r.newCondition(w, clause)
	if err != nil {
		return nil, err
	}
	verb := w.index("is", "are")
	if verb <= 0 || verb == len(w)-1 {
		return nil, r.expected(w, conditionWordings)
	}
	predicate := w[verb+1:]
	second := predicate.index("is", "are")
	joined := second >= 0 && predicate[:second].index("or", "and", "unless") >= 0
	if joined || w[len(w)-1].is("or") || w[0].is("or", "either") {
		remedy := `write one condition an item, and alternatives as "any of:" with a nested list`
		return nil, r.errorf(w, remedy, "%q is not a single condition", w)
	}
	predicate, negated := predicate.cutPrefix("not")
	return c, r.predicate(c, w[:verb], strings.ToLower(w[verb].text), negated, predicate)
}

// predicate completes a condition from what it says of its subject.
func (r *reading) predicate(c *spec.Condition, w words, verb string, negated bool, predicate words) error {
	if r.asksNull(w, predicate) {
		return r.nullCondition(c, w, negated)
	}
	subject, err := r.leftSide(w, cut)
	if err == nil {
		claimed := claimOn(subject.Type, negated, predicate)
		if claimed.relation != "" {
			return r.compare(c, w, subject, claimed)
		}
		const relations = `"equal to", "less than", "greater than", "within" or "out of"`
		err = r.expected(predicate, relations+", since "+w.String()+" is a parameter")
	}
	relation, _ := comparison(predicate)
	switch {
	case relation != "" && errors.Is(err, errNotFound):
		return r.undefined(w)
	case relation != "" || r.namesParameter(w):
		return err
	case len(predicate) == 0:
		return r.expected(w, conditionWordings)
	}
	declared, slip := r.declaredState(c, w, negated, predicate)
	if declared || slip != nil {
		return slip
	}
	r.warnIfComputed(w, err)
	r.warnIfMisspelt(w, isValue(predicate))
	r.state(c, w, verb, negated, predicate)
	return nil
}

// namesParameter reports whether words are a parameter, or the length of one.
func (r *reading) namesParameter(w words) bool {
	_, found := r.lookup(w, read)
	text, ofLength := w.skip("the").cutPrefix("length of")
	if ofLength && !found {
		_, found = r.lookup(text, read)
	}
	return found
}

// state completes "OBJECT is [not] STATE", where the object may be "any",
// "every" or "no" member of a collection.
func (r *reading) state(c *spec.Condition, subject words, verb string, negated bool, state words) {
	v := spec.Variable{Role: spec.Object, Type: truthType, Subject: subject.String(), Verb: verb, State: state.String()}
	if subject[0].is("the", "a", "an") && len(subject) > 1 {
		v.Subject = strings.ToLower(subject[0].text) + " " + subject[1:].String()
	}
	v.Name = v.Subject + " " + verb + " " + v.State
	relation, value := spec.Equal, expr.Bool(!negated)
	if len(subject) > 1 && subject[0].is("any", "some", "every", "each", "no") {
		v.Role, v.Type, v.Subject = spec.Collection, shareType, subject[1:].String()
		v.Name = "any " + v.Subject + " " + verb + " " + v.State
		if subject[0].is("any", "some") {
			relation = spec.NotEqual
		}
		value = spec.None
		if subject[0].is("every", "each") != negated {
			value = spec.All
		}
	}
	c.Subject, c.Relation, c.Operands = r.phrase(v), relation, []spec.Operand{{Value: value}}
}

// event reads the phrase after "When". A comparison of a defined parameter
// stays a comparison, which a monitor takes at the moment that it becomes true.
func (r *reading) event(w words) ([]*spec.Condition, error) {
	if r.isComparison(w) {
		return r.conditionList(w, spec.When)
	}
	if len(w) == 0 || tail(w) > 0 {
		return nil, r.expected(w, `one event after "When", and further conditions after "If"`)
	}
	c, err := r.eventCondition(w)
	return []*spec.Condition{c}, err
}

func (r *reading) eventCondition(w words) (*spec.Condition, error) {
	c, err := r.newCondition(w, spec.When)
	if err != nil {
		return nil, err
	}
	if err := r.checkPhrase(w); err != nil {
		return nil, err
	}
	r.warnIfComputed(w, nil)
	event, err := r.eventPhrase(w)
	if err != nil {
		return nil, err
	}
	c.Subject = event
	c.Relation, c.Operands = spec.Equal, []spec.Operand{{Value: expr.Bool(true)}}
	return c, nil
}

func (r *reading) isComparison(event words) bool {
	verb := event.index("is", "are")
	if verb <= 0 {
		return false
	}
	w, predicate := event[:verb], event[verb+1:].skip("not")
	relation, _ := comparison(predicate)
	if ref, found := r.lookup(w, read); found {
		return claimOn(ref.typ, false, predicate).relation != ""
	}
	if subject, err := r.leftSide(w, cut); err == nil && looksComputed(w) {
		return claimOn(subject.Type, false, predicate).relation != ""
	}
	return relation != "" && w.isName()
}
