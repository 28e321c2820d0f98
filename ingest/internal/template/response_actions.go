package template

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// responses splits actions that are joined by "and", and gives each the words that it shares
// with a neighbour.
func (r *reading) responses(w words) []words {
	all := w.pieces("and", ",", ";")
	isFormal := func(w words) bool { return r.responseIn(w).fixed != nil || r.startsWithStub(w) }
	// "set A and B to 0"
	for i := len(all) - 2; i >= 0; i-- {
		target, value, sets := r.cutAtTo(all[i+1].text)
		if sets && r.namesResult(target) && r.namesResult(all[i].text.skip("set")) {
			all[i].text = slices.Concat(all[i].text, spelt("to", value), value)
		}
	}
	var parts []piece
	for _, p := range all {
		p.formal = isFormal(p.text)
		last := len(parts) - 1
		if last < 0 {
			parts = append(parts, p)
			continue
		}
		before := r.responseIn(parts[last].text)
		shared := slices.Concat(before.text[:min(1, len(before.text))], p.text)
		switch {
		case p.formal && (before.until == nil || !r.isStatement(p.text)):
		case before.fixed != nil && before.until == nil && !before.negated && isFormal(shared):
			p.text, p.formal, p.shares = shared, true, true
		case !r.startsAction(before, p):
			parts[last].text = slices.Concat(parts[last].text, w[parts[last].end:p.end])
			parts[last].end = p.end
			continue
		}
		parts = append(parts, p)
	}
	return r.withSharedTimes(parts)
}

// startsAction reports whether a piece that is on no parameter is an action of its own, and not
// the rest of the one before.
func (r *reading) startsAction(before response, p piece) bool {
	if len(p.text) == 0 {
		return false
	}
	if p.text.index("shall") >= 0 {
		return !r.hasThen || before.fixed != nil
	}
	first := p.text[0]
	continues := first.kind != word || isCode(first.text) || first.is(qualifiers...) || first.is("the", "a", "an", "then")
	return before.fixed != nil && before.until == nil && p.joint == "and" && !continues && !r.namesParameter(p.text[:1])
}

// withSharedTimes gives the times of an action to those before it that share its verb.
func (r *reading) withSharedTimes(parts []piece) []words {
	texts := make([]words, len(parts))
	for i := len(parts) - 1; i >= 0; i-- {
		texts[i] = parts[i].text
		own := r.responseIn(texts[i])
		if i+1 < len(parts) && parts[i+1].shares && own.times == nil {
			next := r.responseIn(texts[i+1])
			texts[i] = slices.Concat(texts[i], texts[i+1][len(next.text):])
		}
	}
	return texts
}

// checkNegation refuses "shall not A and B", where B may be forbidden or demanded.
func (r *reading) checkNegation(parts []words) error {
	for i := 1; i < len(parts); i++ {
		if r.responseIn(parts[i-1]).negated && parts[i].index("shall") < 0 && !r.responseIn(parts[i]).negated {
			return r.errorf(parts[i], `repeat "shall" or "shall not"`, `it is not clear whether "not" is also of %q`, parts[i])
		}
	}
	return nil
}

// plainAction reads one action of an EARS sentence.
func (r *reading) plainAction(w words) ([]*spec.Action, error) {
	if subject, _, own := w.cut("shall"); own && len(subject) > 0 && !r.isSubject(subject) {
		return nil, r.expected(subject, `"SUBJECT shall ACTION"`)
	}
	p := r.responseIn(w)
	if len(p.text) == 0 {
		return nil, r.expected(w, "an action")
	}
	if p.never && r.triggered {
		return nil, r.errorf(w, `write "shall not", with "for at least TIME" or "until CONDITION"`,
			`"never" after a trigger does not say for how long`)
	}
	actions, err := r.onParameter(p)
	if err == nil && actions == nil {
		actions, err = r.inWords(&p, w)
	}
	if err != nil {
		return nil, err
	}
	for _, a := range actions {
		a.Position = r.at(w)
	}
	return actions, r.limitActions(actions, p)
}

// onParameter gives nil for a response that stays a phrase.
func (r *reading) onParameter(p response) ([]*spec.Action, error) {
	if p.fixed == nil {
		return nil, nil
	}
	warnings := r.warnings
	actions, err := r.untimedAction(spec.Action{}, p.fixed)
	if err != nil || actions[0].Target != nil {
		return actions, err
	}
	r.warnings = warnings
	return nil, nil
}

// inWords reads a phrase. With "Then" it keeps all its words but for a deadline and a least
// time on the clock, since a script may bind it so.
func (r *reading) inWords(p *response, w words) ([]*spec.Action, error) {
	if r.hasThen {
		if !r.inList && w.index("shall") < 0 {
			w = r.withSubject(r.subject, w)
		}
		p.times, p.until = nil, nil
		r.warnIfNamesParameter(w)
		return r.action(w)
	}
	text := p.text
	ofSubject := text[0].is("be", "remain", "stay", "become", "equal", "exceed") && !r.inList
	if ofSubject || r.namesResult(p.subject) || !slices.Equal(p.subject, r.subject) {
		text = sentence(p.subject, text)
	}
	actions, err := r.untimedAction(spec.Action{}, text)
	if err != nil {
		return nil, err
	}
	if actions[0].Target != nil && p.negated {
		return nil, r.expected(w, `"shall not set P to V" or "P shall not be V"`)
	}
	if actions[0].Target == nil {
		actions[0].Negated = p.negated
		actions[0].Demanded.Denied = actions[0].Demanded.Denied != p.negated
		r.warnIfNamesParameter(text)
	}
	return actions, nil
}

// limitActions gives the actions of one response its times.
func (r *reading) limitActions(actions []*spec.Action, p response) error {
	limits := spec.Action{Within: actions[0].Within, For: actions[0].For}
	for rest := r.sharedTimes; len(rest) > 0; {
		t, _ := timingAt(rest)
		p.times, rest = append(p.times, t), rest[len(t.whole):]
	}
	for _, t := range p.times {
		if err := r.checkLimit(p, t); err != nil {
			return err
		}
		if err := r.limitAction(&limits, t); err != nil {
			return err
		}
	}
	until, err := r.untilConditions(p.until)
	for _, a := range actions {
		a.Within, a.For, a.After, a.AtMost = limits.Within, limits.For, limits.After, limits.AtMost
		a.WithinCycles = limits.WithinCycles
		a.ForCycles = limits.ForCycles
		a.Stop = spec.NewStop(until...)
	}
	return err
}

// checkLimit speaks up where a time has two readings.
func (r *reading) checkLimit(p response, t timing) error {
	if p.negated && t.limit != atLeast && t.limit != lasting {
		remedy := `write "shall not … for at least TIME", or say what is to be: "shall set P to V for at most TIME"`
		return r.errorf(t.whole, remedy, `"not" with %q can be read in two ways`, t.whole)
	}
	if t.limit == lasting && !p.negated && !p.holds {
		problem := diag.Problem{
			Position: r.at(t.whole),
			Message:  fmt.Sprintf(`%q is read as "for at least", so nothing checks that the result ends`, t.whole),
			Remedy:   `write "for at least" or "for exactly"`,
		}
		r.warnings = append(r.warnings, project.Notice{Rule: nearlyTemplate, Subject: r.Requirement.ID, Problem: problem})
	}
	return nil
}

// untilConditions reads what ends a demand. Such conditions have no numbers.
func (r *reading) untilConditions(w words) ([]*spec.Condition, error) {
	if w == nil {
		return nil, nil
	}
	if _, _, isTime := cutSpan(w); isTime {
		return nil, r.errorf(w, `write "for at least TIME"`, `"until" takes a condition, and not a time`)
	}
	numbered := r.conditions
	r.inUntil = true
	conditions, err := r.joined(w, spec.If)
	r.inUntil, r.conditions = false, numbered
	if err != nil {
		return nil, err
	}
	for _, c := range (&spec.Behaviour{Conditions: conditions}).Numbered() {
		c.ID = ""
	}
	return conditions, nil
}
