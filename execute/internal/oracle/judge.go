package oracle

// @relation(TOR-VERDICT-1, scope=file)

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// A response is how the target met one requirement.
type response struct {
	*spec.Behaviour
	checks []record.Check
	// moved holds the actions that a target which did nothing would have failed.
	moved map[*spec.Action]bool
	// void says why the case tells nothing of the requirement.
	void string
	// undefined is set if the requirement itself has no result for the case.
	undefined bool
}

func (p response) held() bool {
	return !slices.ContainsFunc(p.checks, func(c record.Check) bool { return c.Verdict != record.Passed })
}

func (p response) failed() bool { return anyHas(p.checks, record.Failed) }

// judge compares what was read with what each requirement demands.
func (r *run) judge() error {
	responses := make([]response, len(r.Applies))
	for i, b := range r.Applies {
		responses[i] = r.response(b)
	}
	if r.Overlap {
		responses = r.best(responses)
	}
	responses, err := r.excuse(responses)
	for _, p := range responses {
		for _, c := range p.checks {
			r.trial.Check(c)
		}
	}
	if err == nil && r.thenError == nil && !r.Overlap {
		err = r.recordDemands(responses)
	}
	return cmp.Or(err, r.thenError)
}

// best picks the response that stands for a case whose order is left open: one that
// held in full, or else one that may have.
func (r *run) best(responses []response) []response {
	i := slices.IndexFunc(responses, response.held)
	if i >= 0 {
		r.thenError = nil
		return responses[i : i+1]
	}
	i = slices.IndexFunc(responses, func(p response) bool { return !p.failed() })
	if i >= 0 {
		return responses[i : i+1]
	}
	return responses
}

func first(checks []record.Check, verdict record.Verdict) (record.Check, bool) {
	i := slices.IndexFunc(checks, func(c record.Check) bool { return c.Verdict == verdict })
	if i >= 0 {
		return checks[i], true
	}
	return record.Check{}, false
}

// response checks one requirement.
func (r *run) response(b *spec.Behaviour) response {
	p := response{Behaviour: b, moved: map[*spec.Action]bool{}}
	if readsPrevious(b) && !r.steppedFirst() {
		p.checks = []record.Check{needsCycles(b)}
		return p
	}
	var due bool
	p.void, due = r.arose(b)
	if !due {
		return p
	}
	if pointer := r.conditionThroughNull(b); pointer != nil {
		p.checks = []record.Check{throughNull(b, pointer)}
		return p
	}
	lapsed := false
	for _, c := range lasting(r.Case, b) {
		check, broke := r.stillHolds(c)
		p.checks = append(p.checks, check)
		lapsed = lapsed || broke
	}
	for _, a := range b.Actions {
		open := record.Check{Subject: a.Text, Expected: wording(a, "True"), Verdict: record.Unknown}
		switch {
		case a.Timed() && (a.Target == nil || r.history == nil):
			open.Actual = "a generated case cannot check time here; drive it with a testlet"
			p.checks = append(p.checks, open)
		case r.actionThroughNull(a) != nil:
			p.checks = append(p.checks, throughNull(b, r.actionThroughNull(a)))
		case a.OnCalls():
			r.checkCalls(&p, a)
		case a.Target != nil && a.Target.PointerTo != nil:
			r.checkReturnedPointer(&p, a)
		case a.Target != nil:
			r.checkResult(&p, a)
		case r.then(a.Text) == nil:
			open.Actual = fmt.Sprintf("no script binds then(%q)", a.Text)
			p.checks = append(p.checks, open)
		default:
			p.checks = append(p.checks, r.judged[r.then(a.Text)]...)
		}
	}
	for i := range p.checks {
		p.checks[i].Requirement = b.Requirement
		// A requirement whose While lapsed demands nothing, so it cannot fail.
		if lapsed && p.checks[i].Verdict == record.Failed {
			p.checks[i].Verdict = record.Unknown
		}
	}
	return p
}

// arose says why the case cannot verify a requirement after all, if that is so. Due is set
// if the requirement's results are demanded, and so can fail.
func (r *run) arose(b *spec.Behaviour) (void string, due bool) {
	if r.hasRunUp() {
		void, due = r.afterRunUp(b)
		if !due {
			return void, false
		}
	}
	if r.steppedFirst() && !b.Applies(r.history.leaving(0, b)) {
		return "the cycle changed an output that its conditions speak of; drive it with a testlet", false
	}
	c := doubtful(b, r.Planned)
	if c != nil {
		return byRounding(c), false
	}
	return void, true
}

// steppedFirst reports whether the answer to the stimulus is that of a cycle.
func (r *run) steppedFirst() bool { return r.history != nil && !r.atOnce && len(r.history.cycles) > 0 }

// checkResult checks a "Set P to V" by the target's answer, and in the cycles that follow.
//
// @implements TOR-VERDICT-3
func (r *run) checkResult(p *response, a *spec.Action) {
	take := func(f finding) {
		if f.void != "" {
			p.void = f.void
			return
		}
		p.checks = append(p.checks, f.Check)
		p.moved[a] = p.moved[a] || f.moved
		p.undefined = p.undefined || f.undefined
	}
	p.checks = append(p.checks, r.checkInitial(p.Behaviour, a)...)
	if a.Timed() {
		take(r.history.overTime(p.Behaviour, a))
		return
	}
	// What compare cannot judge, the cycles cannot either.
	answer := r.compare(a)
	if !r.steppedFirst() || answer.Verdict == record.Unknown {
		answer.moved = r.wouldFailIdle(a)
		take(answer)
	}
	if r.history == nil || answer.Verdict == record.Unknown {
		return
	}
	f, found := r.history.eachCycle(p.Behaviour, a)
	if found && (r.steppedFirst() || f.Verdict != record.Passed) {
		take(f)
	}
}

// result works out what an action of the case demands of the answer to the stimulus.
func (r *run) result(a *spec.Action) (spec.Result, error) {
	i := slices.IndexFunc(r.Applies, func(b *spec.Behaviour) bool { return slices.Contains(b.Actions, a) })
	return a.Result(r.valuesFor(r.Applies[i]))
}

// compare checks the target's answer to the stimulus.
//
// @implements TOR-VERDICT-2
func (r *run) compare(a *spec.Action) finding {
	expected, err := r.result(a)
	if err == nil {
		err = r.soundOperands(a)
	}
	if err != nil {
		return unworkable(a, err)
	}
	unit := a.Target.Type.Unit
	c := record.Check{Subject: a.Target.Name, Expected: unit.Show(expected.Word(show)), Verdict: record.Unknown}
	actual := r.scene.Out.At(a.Target)
	if !a.Target.IsOutput() {
		got := r.after[a.Target.Parameter.Name]
		_, refused := errors.AsType[*target.Refused](got.err)
		if refused && r.thenError == nil {
			r.thenError = got.err
		}
		actual = got.values.At(a.Target)
		if actual.Null() {
			c.Actual = got.lack(a.Target)
			return finding{Check: c}
		}
	}
	c.Actual = unit.Show(actual.String())
	c.Verdict = record.Failed
	switch {
	case actual.Null():
		c.Actual = "nothing (the reply lacks it)"
	case expected.Accepts(actual.Value):
		c.Verdict = record.Passed
	case leavesType(a, expected):
		c.Expected += " (outside the type " + a.Target.Type.Name + ")"
	}
	return finding{Check: c}
}

// soundOperands refuses what the target gave for an operand if it is no value of
// that kind, such as "(not written)": the same nonsense afterwards would pass.
func (r *run) soundOperands(a *spec.Action) error {
	for _, v := range a.Operands() {
		got, t := r.before.at(v), v.Type
		if !ofKind(t, got.Value) && !got.Null() && !v.IsInput() && !r.Values[v].Known() {
			return fmt.Errorf("%s was %s beforehand, which is not of the type %s", v.Name, got, t.Name)
		}
	}
	return nil
}

// ofKind reports whether a program could hold a value in a type, within its range or not.
func ofKind(t *expr.Type, value expr.Value) bool {
	switch {
	case t.Bits > 0:
		return value.IsFloat()
	case t.Numeric():
		return value.IsNumber()
	case t.Kind == expr.String:
		return value.IsText()
	}
	return t.Contains(value)
}

// lack words why a reading has no value for a variable.
//
// @implements TOR-VERDICT-2
func (got reading) lack(v *spec.Variable) string {
	if got.err != nil {
		return got.err.Error()
	}
	return "the target gave no value for " + v.Name
}

// valueBefore gives an input as it was sent, which a binding may have translated,
// and starting state as it was found.
//
// @implements TOR-VERDICT-18
func (r *run) valueBefore(v *spec.Variable) expr.Value {
	if v.IsInput() {
		return cmp.Or(r.scene.In.At(v).Value, r.Values[v])
	}
	if v.PreviousOf != nil || r.recallsOutput(v) {
		return r.runUp.seen[oneBefore][present(v)]
	}
	if r.runUp.taken[v].Known() || r.bound(v) && r.runUp.inputs[atStimulus][v].Known() {
		return r.Planned(v)
	}
	var stepped expr.Value
	if r.Model.Service == nil && !r.atOnce && !r.driven(v) {
		stepped = r.sent.At(v).Value
	}
	return cmp.Or(r.Values[v], v.Fixed, stepped, r.before.at(v).Value, r.trusted(v))
}

// trusted gives an input of the start that the target has let be set, and cannot give back.
func (r *run) trusted(v *spec.Variable) expr.Value {
	if r.driven(v) || !slices.Contains(r.settable, v.Parameter.Name) {
		return expr.Value{}
	}
	return r.start[v]
}
