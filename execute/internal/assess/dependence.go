package assess

// @relation(TOR-MONITOR-9, scope=file)

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/signal"
)

// A formula is the logic of a boolean signal.
type formula = signal.Formula[*value]

// A dependence says what a computed signal has to do with the target.
type dependence struct {
	// answers are the signals, of those that it is computed from, that the target decides.
	answers []*signal.Signal
	// given is set if it is also computed from a signal that the case decides.
	given bool
	// moot is set if no value of theirs could have changed it.
	moot bool
	// timed is set if a sample of it comes from other samples of theirs.
	timed bool
	// local is the lack of a local in it that the target never learns of. gated is the
	// same, once & or | has made that local a trigger.
	local, gated string
	// logic is set for a signal that &, | or ~ has made.
	logic *formula
}

func (d dependence) live() bool { return len(d.answers) > 0 && !d.moot }

// unheard returns the lack of such a trigger, if the signal is one or has one. Beside
// an output, a local is only an expected value.
func (d dependence) unheard() string {
	if len(d.answers) == 0 {
		return cmp.Or(d.gated, d.local)
	}
	return d.gated
}

// dependenceOf is that of a signal computed from others.
func dependenceOf(operands ...*value) (d dependence) {
	live := false
	for _, v := range operands {
		for _, s := range v.answers {
			if !slices.Contains(d.answers, s) {
				d.answers = append(d.answers, s)
			}
		}
		live, d.timed, d.given = live || v.live(), d.timed || v.timed, d.given || v.given
		d.local, d.gated = cmp.Or(d.local, v.local), cmp.Or(d.gated, v.gated)
	}
	d.moot = !live
	return d
}

// constantly reports whether a signal has one value at every sample, whatever the
// target does.
func (v *value) constantly(sample float64) bool {
	return !v.live() && !slices.ContainsFunc(v.Values, func(x float64) bool { return x != sample })
}

// same reports whether two signals are one.
func same(x, y *value) bool { return &x.Values[0] == &y.Values[0] }

func (v *value) formula() *formula {
	if v.logic != nil {
		return v.logic
	}
	return v.part(signal.Atom)
}

func (v *value) part(connective signal.Connective, parts ...*formula) *formula {
	var names []string
	for _, s := range v.answers {
		names = append(names, s.Name)
	}
	slices.Sort(names)
	f := &formula{Connective: connective, Parts: parts, Truth: v, Text: v.Name, Topic: strings.Join(names, ", ")}
	if v.timed && f.Topic != "" {
		f.Topic = f.Text
	}
	if !slices.ContainsFunc(v.sources, func(name string) bool { return !v.run.Inputs[name] }) {
		f.Inputs = v.sources
	}
	return f
}

// equivalence gives the logic of v, which says that two signals are equal. It is nil
// where their values are no situations: for numbers, constants, locals and two plain outputs.
func (v *value) equivalence(x, y *value) *formula {
	for _, side := range []*value{x, y} {
		if side.Signal.Type.Kind != signal.Boolean.Kind || len(side.sources) == 0 || side.local != "" {
			return nil
		}
	}
	if x.logic == nil && y.logic == nil && len(x.answers) > 0 && len(y.answers) > 0 {
		return nil
	}
	return v.part(signal.Equivalence, x.formula(), y.formula())
}

// requireTriggers demands each situation in which a condition says something of the target.
//
// @implements TOR-MONITOR-8
func (c *call) requireTriggers(f *signal.Finding, condition *formula) {
	triggers := condition.Triggers()
	for _, t := range triggers {
		f.Require(t.Name(c.demandName(f), len(triggers) > 1), c.run.lackOf(t))
	}
	for _, t := range triggers {
		var answers []*signal.Signal
		for _, l := range t.Demanded {
			answers = append(answers, l.Truth.answers...)
		}
		c.run.RequireChange(f, answers)
	}
}

func (r *Run) lackOf(t signal.Trigger[*value]) string {
	for _, l := range slices.Concat(t.Unless, t.Demanded) {
		if lack := l.Truth.unheard(); lack != "" {
			return lack
		}
	}
	masked := false
	for k := range r.Samples {
		truth := func(v *value) float64 { return v.Values[k] }
		if !t.Arises(truth) {
			continue
		}
		if t.Masked(truth) {
			masked = true
			continue
		}
		if slices.ContainsFunc(t.Demanded, func(l signal.Literal[*value]) bool { return l.Truth.live() }) {
			return ""
		}
		return signal.MootLack
	}
	if masked {
		return t.MaskedLack()
	}
	return t.Lack()
}

// require demands a check that is due at every sample, if it reads the target.
func (c *call) require(f *signal.Finding, d dependence) {
	switch {
	case d.live():
		f.Require(c.demandName(f), d.gated)
		c.run.RequireChange(f, d.answers)
	case len(d.answers) > 0:
		f.Require(c.demandName(f), signal.MootLack)
	}
}

func (c *call) demandName(f *signal.Finding) string {
	return "the check of " + f.Subject + " (" + c.at + ")"
}

// answered reports whether the response was ever more than what was there already.
// A trigger that lasts, stands at the start or allows no time has no moment before
// it, so there it is enough that the outputs move at all.
func (r *Run) answered(trigger, response *value, immediate bool) bool {
	standing := immediate
	for k, fired := range trigger.Values {
		changes := func(s *signal.Signal) bool { return signal.Differ(s.Values[k], s.Values[k-1]) }
		switch {
		case fired != 1:
		case response.Values[k] == 0:
			return true
		case k == 0 || trigger.Values[k-1] == 1:
			standing = true
		case response.Values[k-1] == 0 || slices.ContainsFunc(response.answers, changes):
			return true
		}
	}
	return standing && slices.ContainsFunc(response.answers, r.Moves)
}
