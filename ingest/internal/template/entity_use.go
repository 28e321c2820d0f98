package template

// @relation(TOR-DOMAIN-4, scope=file)

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// declaredState completes "ENTITY is [not] STATE". It reports false for a subject that has no
// declared states, and so makes a phrase.
func (r *reading) declaredState(c *spec.Condition, subject words, negated bool, predicate words) (bool, error) {
	e := r.spec.Entity(subject.String())
	if e == nil || len(e.States) == 0 {
		whole := slices.Concat(subject, spelt("is", predicate), predicate)
		return false, cmp.Or(r.checkNoJoinedState(whole), r.checkSpelling(subject, predicate))
	}
	r.defined = true
	alternatives := predicate.skip("either").split("or", ",")
	if predicate.index("and") >= 0 || len(alternatives) > 1 && (negated || predicate.index("or") < 0) {
		remedy := `write a condition for each, as in "` + e.States[0].States[0].Name + ` and the ` + e.Name + ` …"`
		return true, r.errorf(predicate, remedy, "%q is not one state of the %s", predicate, e.Name)
	}
	if len(alternatives) < 2 {
		return true, r.inState(c, e, negated, predicate)
	}
	r.conditions-- // an alternative has no number
	c.ID, c.Relation = "", spec.AnyOf
	for _, state := range alternatives {
		member, err := r.newCondition(state, c.Clause)
		if err == nil {
			err = r.inState(member, e, false, state)
		}
		if err != nil {
			return true, err
		}
		member.Text = member.Subject.Name
		c.Members = append(c.Members, member)
	}
	return true, nil
}

func (r *reading) inState(c *spec.Condition, e *spec.Entity, negated bool, w words) error {
	v := stateNamed(e, w)
	if v == nil {
		return r.undeclaredState(e, bareState(w))
	}
	c.Subject, c.Relation, c.Operands = v, spec.Equal, []spec.Operand{{Value: expr.Bool(!negated)}}
	return nil
}

func stateNamed(e *spec.Entity, w words) *spec.Variable {
	if v := e.State(w.String()); v != nil {
		return v
	}
	return e.State(bareState(w).String())
}

// bareState takes the words off "in the open state" and "in state open".
func bareState(w words) words {
	name := w.skip("in the state", "in state")
	if last := len(name) - 1; last > 1 && name[0].is("in") && name[last].is("state") {
		return name[1:last].skip("the")
	}
	return name
}

// lastingState serves the other verbs of an EARS sentence: "the door remains open". It gives nil for
// words that say no such thing of an entity with states.
func (r *reading) lastingState(w words) words {
	subject, v, predicate := cutAtVerb(w)
	e := r.spec.Entity(subject.String())
	if v == nil || v.means != "" || v.moment || e == nil || len(e.States) == 0 {
		return nil
	}
	predicate, denied := predicate.cutPrefix("not")
	if denied != v.negated {
		return slices.Concat(subject, spelt("is not", predicate), predicate)
	}
	return slices.Concat(subject, spelt("is", predicate), predicate)
}

func cutAtVerb(w words) (subject words, v *verb, predicate words) {
	for i := 1; i < min(len(w), maxEntityWords+2); i++ {
		if v, rest := verbAt(w[i:]); v != nil {
			return w[:i], v, rest
		}
	}
	return w, nil, nil
}

// checkPhrase refuses an event or a fact in which a declared name is misspelt.
func (r *reading) checkPhrase(w words) error {
	if len(r.spec.Entities) == 0 {
		return nil
	}
	subject, _, predicate := cutAtVerb(w)
	err := r.checkNoJoinedState(w)
	if err != nil {
		return err
	}
	if err := r.checkAttributes(w); err != nil {
		return err
	}
	if before, _, denies := w.cut("isn’t"); denies && r.spec.Entity(before.String()) != nil {
		r.warnOfPhrase(w, "its apostrophe is a typographic one", `write "is not"`)
	}
	return r.checkSpelling(subject, predicate.skip("not"))
}

// checkNoJoinedState refuses a phrase of which one part speaks of a declared state. As a phrase of its own, it
// would exclude nothing.
func (r *reading) checkNoJoinedState(w words) error {
	if len(r.spec.Entities) == 0 {
		return nil
	}
	parts := w.pieces("and", "or", ",")
	if len(parts) < 2 {
		return nil
	}
	for _, part := range parts {
		subject, _, predicate := cutAtVerb(part.text)
		e := r.spec.Entity(subject.String())
		if e != nil && isSlipOf(bareState(predicate.skip("not")).String(), statesOf(e)) {
			r.defined = true
			const remedy = `give the state a "While" of its own, or write a requirement for each event`
			return r.errorf(part.text, remedy, "%q is a state of the %s, and here a part of one phrase", part.text, e.Name)
		}
	}
	return nil
}

// phraseAction notes the state that an action in words demands, and refuses one that is misspelt.
func (r *reading) phraseAction(a *spec.Action, w words) error {
	if len(r.spec.Entities) == 0 {
		return nil
	}
	subject, predicate, _ := w.cut("shall")
	predicate, negated := predicate.cutPrefix("not")
	state := predicate.skip("be", "remain", "stay", "become")
	if target, sets := w.cutPrefix("set"); sets {
		subject, state, _ = target.cut("to")
	} else if len(state) == len(predicate) {
		return r.checkAttributes(w)
	}
	state, denied := state.cutPrefix("not")
	if e := r.spec.Entity(subject.String()); e != nil && stateNamed(e, state) != nil {
		r.defined = true
		a.Demanded = spec.StateDemand{State: stateNamed(e, state), Denied: negated != denied}
		return nil
	}
	if err := r.checkAttributes(w); err != nil {
		return err
	}
	return r.checkSpelling(subject, state)
}

// checkSpelling looks at the two sides of what would be a phrase of its own.
func (r *reading) checkSpelling(subject, predicate words) error {
	if len(r.spec.Entities) == 0 || len(subject) == 0 {
		return nil
	}
	if err := r.checkAttributes(subject); err != nil {
		return err
	}
	if len(subject) > 1 {
		subject = subject.skip("any", "some", "every", "each", "no")
	}
	e := r.spec.Entity(subject.String())
	near := r.entityNear(subject)
	state := bareState(predicate)
	switch {
	case e != nil && stateNamed(e, predicate) == nil && isSlipOf(state.String(), statesOf(e)):
		return r.undeclaredState(e, state)
	case e == nil && near == nil:
		r.warnIfStateMeant(subject, predicate)
	case e != nil || len(near.States) == 0:
	case stateNamed(near, predicate) != nil || isSlipOf(state.String(), statesOf(near)):
		return r.undeclaredEntity(subject, near)
	default:
		r.warnOfPhrase(subject, "it is no declared entity", "did you mean "+near.Name+"? If not, "+declareEntity)
	}
	return nil
}

// warnIfStateMeant reports a declared state that is said of another name for its entity: "the state of the door",
// "the door's state", or "the gear" for the landing gear.
func (r *reading) warnIfStateMeant(subject, predicate words) {
	name := subject.skip("the").skip("state of", "status of").skip("the")
	if last := len(name) - 1; last > 0 && name[last].is("state", "status") {
		name = name[:last]
	}
	key := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name.String()), "'s"), "’s")
	for _, e := range r.spec.Entities {
		isMeant := strings.HasSuffix(" "+strings.ToLower(e.Name), " "+key)
		if isMeant && stateNamed(e, predicate) != nil {
			r.warnOfPhrase(subject, "it is no declared entity", `write "the `+e.Name+`" if that is meant, or `+declareEntity)
			return
		}
	}
}

// checkAttributes finds "P of ENTITY" in some words, with either name misspelt.
func (r *reading) checkAttributes(w words) error {
	if len(r.spec.Entities) == 0 {
		return nil
	}
	for i := 1; i < len(w)-1; i++ {
		if !w[i].is("of") || w[i-1].kind != word {
			continue
		}
		// Elsewhere in a phrase, a word in lower case is as likely to be just a word.
		leads := len(w[:i].skip("set").skip("the")) == 1
		if !leads && !isCode(w[i-1].text) {
			continue
		}
		if err := r.checkAttribute(w[i-1:i], w[i+1:].skip("the", "an", "a")); err != nil {
			return err
		}
	}
	return nil
}

// checkAttribute takes the words after "of", which start with the entity if they have one.
func (r *reading) checkAttribute(name, rest words) error {
	own, _, _ := strings.Cut(name.String(), ".")
	var found error
	for n := 1; n <= min(len(rest), maxEntityWords); n++ {
		owner := rest[:n]
		if _, defined := r.lookup(slices.Concat(name, spelt("of", name), owner), read); defined || r.broken[own] {
			return nil
		}
		e := r.spec.Entity(owner.String())
		near := r.entityNear(owner)
		switch {
		case e != nil && slices.Contains(attributesOf(e), own):
			return nil
		case e != nil && (isCode(own) && len(own) > 1 || isSlipOf(own, attributesOf(e))):
			r.defined = true
			define := `define it with "The ` + own + ` parameter of the ` + e.Name + ` shall be of type T"`
			remedy := diag.Suggest(own, slices.Values(attributesOf(e)), define)
			found = r.errorf(name, remedy, "the %s has no attribute %q", e.Name, own)
		case e == nil && near != nil && found == nil && isSlipOf(own, attributesOf(near)):
			found = r.undeclaredEntity(owner, near)
		}
	}
	return found
}

const declareEntity = `declare it with "The E entity shall …"`

func (r *reading) undeclaredEntity(w words, near *spec.Entity) error {
	r.defined = true
	if len(w) > 1 {
		w = w.skip("the", "an", "a")
	}
	return r.errorf(w, "did you mean "+near.Name+"? If not, "+declareEntity, "the entity %q is not declared", w)
}

func (r *reading) undeclaredState(e *spec.Entity, w words) error {
	r.defined = true
	states := statesOf(e)
	remedy := "write one of " + strings.Join(states, ", ") + "; or add it to " + e.States[0].Requirement +
		", or to a further set of states"
	return r.errorf(w, diag.Suggest(w.String(), slices.Values(states), remedy), "the %s has no state %q", e.Name, w)
}

func statesOf(e *spec.Entity) (all []string) {
	for _, set := range e.States {
		for _, v := range set.States {
			all = append(all, v.State)
		}
	}
	return all
}

func attributesOf(e *spec.Entity) (all []string) {
	for _, p := range e.Attributes {
		all = append(all, p.Name[strings.LastIndex(p.Name, ".")+1:])
	}
	return all
}

// entityNear finds an entity whose name some words have, but for a slip.
func (p *parser) entityNear(w words) *spec.Entity {
	if len(w) > maxEntityWords+1 {
		return nil
	}
	name := spec.PhraseKey(w.String())
	for _, e := range p.spec.Entities {
		if isSlipOf(name, []string{e.Name}) {
			return e
		}
	}
	return nil
}

// shortName is the length up to which a slip is one letter, and no more.
const shortName = 4

// isSlipOf reports whether a name is one of some others but for a letter or two. That is
// stricter than diag.Nearest, since here the name may be right as it is.
func isSlipOf(name string, known []string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(known, func(other string) bool {
		other = strings.ToLower(other)
		distance := levenshtein.ComputeDistance(name, other)
		switch length := utf8.RuneCountInString(other); {
		case length <= 2:
			return distance == 0
		case length <= shortName:
			return distance <= 1 || distance == 2 && sortedLetters(name) == sortedLetters(other)
		}
		return distance <= 2
	})
}

func sortedLetters(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }
