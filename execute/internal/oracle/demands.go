package oracle

// @relation(TOR-VERDICT-10, scope=file)

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// keepingWords start a phrase that software obeys by doing nothing. To keep a record,
// or to leave a mode, is work.
var (
	keepingWords = lazy.Regexp(
		`(?i)^(keep|leave|not|never|do not|do nothing|ignore|remain|stay|retain|preserve|maintain)\b` +
			`|\bshall (not|never|remain|stay)\b`)
	workingWords = lazy.Regexp(
		`(?i)^(keep|leave|retain|preserve|maintain) (a|an|track|count)\b|^leave (the )?\S+ (mode|state)$`)
)

// recordDemands says of each action whether software that did nothing would have
// failed this case.
func (r *run) recordDemands(responses []response) error {
	passed := !slices.ContainsFunc(responses, func(p response) bool { return !p.held() })
	if !passed {
		return nil
	}
	idle, err := r.runControl(responses)
	for _, p := range responses {
		r.recordResponses(p.Behaviour, "")
		for i, a := range p.Actions {
			demand := record.Demand{Requirement: p.Requirement, Name: p.Demand(i)}
			demand.Lack = r.lack(p, a, idle)
			demand.Shown = demand.Lack == ""
			r.demand(demand)
			r.recordOperands(p.Behaviour, i, "")
		}
		r.recordMistakes(p, idle)
	}
	return err
}

func (r *run) demand(d record.Demand) { r.trial.Record.Demands = append(r.trial.Record.Demands, d) }

// recordLeftOut lists the actions of a requirement that a case goes on without. Were it
// left out of all its cases, it would otherwise seem to have none, and get no remedy.
func (r *run) recordLeftOut(b *spec.Behaviour, why string) {
	for i := range b.Actions {
		demand := record.Demand{Requirement: b.Requirement, Name: b.Demand(i), Lack: why}
		r.demand(demand)
	}
}

// lack says why a case that passed does not show an action, and is empty if it does.
func (r *run) lack(p response, a *spec.Action, idle map[*spec.Action]bool) string {
	switch {
	case a.For > 0 && !r.triedHold(p.Behaviour):
		return "its conditions held throughout, so a result that merely follows them would pass; " +
			"drive it with a testlet"
	case r.keeps(a):
		return ""
	case idle[a] && a.Target != nil:
		return a.Target.Name + " takes that value without the trigger too; drive it with a testlet in which it does not"
	case idle[a]:
		return fmt.Sprintf("its binding passes without the stimulus too; give then(%q, f) a before that undoes it, "+
			"or keeps = True if doing nothing is right", a.Text)
	case p.moved[a] && r.mayBeOverdue(a):
		return "a lead-in had not given the same result in time, so it may only have come late; " +
			r.howToMove(a.Target)
	case p.moved[a] && r.pendingFor(p.Behaviour, a) != "":
		return r.pendingFor(p.Behaviour, a) + " had the same result on its way from the set-up; drive it with a testlet"
	case a.Target == nil || p.moved[a]:
		return ""
	case a.OnCalls():
		return lackOfCall
	}
	return fmt.Sprintf("%s was not seen at another value first, so software that does nothing would pass; %s",
		a.Target.Name, r.howToMove(a.Target))
}

func (r *run) howToMove(v *spec.Variable) string {
	if r.Model.Service == nil {
		return fmt.Sprintf("let the target set it, bind it with given(%q, f), or drive it with a testlet", v.Name)
	}
	return fmt.Sprintf("let the target set it, or bind it with given(%q, f)", v.Name)
}

func (r *run) keeps(a *spec.Action) bool {
	if a.Target != nil {
		return r.keeping[a]
	}
	return r.then(a.Text).Keeps || keepingWords.MatchString(a.Text) && !workingWords.MatchString(a.Text)
}

// triedHold reports whether a hold time had to outlast what started it.
func (r *run) triedHold(b *spec.Behaviour) bool {
	has := func(clause spec.Clause) bool {
		return slices.ContainsFunc(b.Conditions, func(c *spec.Condition) bool { return c.Clause == clause })
	}
	if !has(spec.When) {
		return !has(spec.If)
	}
	afterwards := overlaid(r.Values, r.released)
	return !slices.ContainsFunc(rising(r.Case, []*spec.Behaviour{b}), func(c *spec.Condition) bool {
		if readsPrevious(b) {
			ended := func(state spec.Assignment) bool { return !c.Holds(state.Lookup) }
			return !slices.ContainsFunc(r.history.cycles, ended)
		}
		return c.Holds(afterwards.Lookup)
	})
}

// wouldFailIdle reports whether a result was not there before the stimulus.
func (r *run) wouldFailIdle(a *spec.Action) bool {
	v := a.Target
	expected, err := r.result(a)
	differs := func(found expr.Value) bool { return found.Known() && !expected.Accepts(found) }
	switch {
	case err != nil:
		return false
	case v.IsInput() || r.Before[v].Known() && r.Values[v].Known():
		return differs(r.valueBefore(v))
	case v.IsOutput():
		return true // one that is not written fails
	case r.Model.Service != nil && r.before.at(v).Null():
		return true // only the call made it readable
	}
	return differs(r.before.at(v).Value) || differs(r.early.at(v).Value)
}

// recordOperands adds a demand for state that an action reads and no condition
// speaks of. Software that takes it for nothing must have been able to fail: an
// addition is not shown from a total of 0, nor is a 0 shown to be left alone. A case
// that is set aside gives a remedy of its own, and shows nothing.
func (r *run) recordOperands(b *spec.Behaviour, index int, remedy string) {
	a := b.Actions[index]
	if a.Target == nil || r.isMonitored(b) {
		return
	}
	operands := a.Operands()
	for i, v := range operands {
		// The sequences ask it of an output even where conditions speak of that.
		named := r.Values[v].Known()
		if !changeable(v) || named && (b.Service != nil || !r.driven(v)) || slices.Contains(operands[:i], v) {
			continue
		}
		demand := record.Demand{Requirement: b.Requirement, Name: operandName(b, index, v)}
		demand.Shown = remedy == "" && matters(a, v, r.valuesFor(b))
		if !demand.Shown {
			advice := cmp.Or(remedy, r.howToMove(v))
			demand.Lack = fmt.Sprintf("software that takes %s for %s would pass; %s", v.Name, blanksOf(a, v), advice)
		}
		if demand.Shown || !named && matters(a, v, r.Planned) {
			r.demand(demand)
		}
	}
}

// recordResponses adds a demand for each output of other requirements that has a
// boundary value of this one's conditions. The software decides whether such a value
// comes about, and the boundary must not go untried for that. Lack is empty if it did.
func (r *run) recordResponses(b *spec.Behaviour, lack string) {
	for _, v := range variablesOf(b.Conditions) {
		if r.Model.Service == nil && r.driven(present(v)) {
			r.recordResponse(b, v, lack)
		}
	}
}

func (r *run) recordResponse(b *spec.Behaviour, v *spec.Variable, lack string) {
	if !r.demandsResponse(b, v, r.Values) {
		return
	}
	name := responseName(v, r.Values[v])
	r.demand(record.Demand{Requirement: b.Requirement, Name: name, Shown: lack == "", Lack: lack})
}

func (p *Plan) demandsResponse(b *spec.Behaviour, v *spec.Variable, values spec.Assignment) bool {
	excused := p.isMonitored(b) || p.neverHas(present(v), values[v]) || v.Type.MayBeUnpassable(values[v])
	return !excused && atBoundary(b, v, values.Lookup)
}

// atBoundary reports whether a variable is no number, or lies next to a value at which
// one of a requirement's conditions changes.
func atBoundary(b *spec.Behaviour, v *spec.Variable, values spec.Lookup) bool {
	if !values(v).IsNumber() {
		return values(v).Known()
	}
	return slices.ContainsFunc(b.Numbered(), func(c *spec.Condition) bool {
		below := values.With(v, v.Type.Below(values(v)))
		above := values.With(v, v.Type.Above(values(v)))
		return c.Holds(values) != c.Holds(below) || c.Holds(values) != c.Holds(above)
	})
}

// neverHas reports whether the requirements give an output nothing but constants, and
// never this one.
func (p *Plan) neverHas(v *spec.Variable, value expr.Value) bool {
	for _, b := range p.driving[v] {
		for _, a := range b.Actions {
			if a.Target != v || p.keeping[a] {
				continue
			}
			if !a.Pins() || !a.Constant().Known() || v.Type.Nearest(a.Constant()) == value {
				return false
			}
		}
	}
	return len(p.driving[v]) > 0 && !p.setOverTime[v] && value != v.Default
}

// blankOf is what a variable holds when it has been cleared.
func blankOf(t *expr.Type) expr.Value {
	switch t.Kind {
	case expr.Boolean:
		return expr.Bool(false)
	case expr.Enumeration:
		return expr.Text(t.Literals[0])
	case expr.String:
		return expr.Text("")
	}
	return expr.Int(0)
}

// matters reports whether an action would have another result if an operand were blank,
// and, if it is a factor, also if it were 1.
func matters(a *spec.Action, operand *spec.Variable, values spec.Lookup) bool {
	if !tellsApart(a, values, values.With(operand, blankOf(operand.Type))) {
		return false
	}
	return !a.Value.Scales(operand) || tellsApart(a, values, values.With(operand, expr.Int(1)))
}
