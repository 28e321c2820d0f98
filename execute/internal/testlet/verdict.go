package testlet

// @relation(TOR-MONITOR-6, scope=file)

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/monitor"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
)

// maxViolations bounds the checks whose intervals a record keeps.
const maxViolations = 100

// A verdict is a trace being assessed.
type verdict struct {
	*language.Trial
	*trace
	stored *record.Signals
	// checked holds the requirements of which something was checked, and "" if a
	// check spoke of all that the case claims.
	checked map[string]bool
	// demands finds those that the record lists already.
	demands map[demandKey]int
	// rests holds the outputs' values at rest, once they have been asked for.
	rests map[*channel]float64
	// unfinished is set if the run broke off before the end of the case, or its end means nothing.
	unfinished bool
	// measured has the margins of the monitors and of the on-line checks.
	measured []Measured
}

// run is the language.Case's Run.
func (c *testCase) run(t *language.Trial) error { return c.judge(&verdict{Trial: t}) }

// judge runs the case, and fills in a verdict that has its trial.
func (c *testCase) judge(v *verdict) error {
	t := v.Trial
	for _, ch := range c.channels {
		if ch.role != record.OutputCurve {
			continue
		} else if err := t.Observe(ch.Text); err != nil {
			return err
		}
	}
	tr, err := c.runOn(t, t.Target, t.Session, t.RealTime)
	t.Record.Signals = &record.Signals{Step: tr.clock.Seconds(1), Samples: tr.samples, ByteCode: c.byteCode,
		Curves: []record.Curve{}, Comments: slices.Clone(c.comments), Timing: tr.timing, Model: c.model}
	if tr.steps() == 0 || t.Context.Err() != nil {
		return cmp.Or(err, t.Context.Err())
	}
	// A reply that came late may show a result that did.
	tr.Slack = max(tr.Slack, tr.clock.AtLeast(tr.overdue))
	v.trace, v.stored = tr, t.Record.Signals
	v.checked, v.demands = map[string]bool{}, map[demandKey]int{}
	v.describe()
	v.unfinished = v.unfinished || err != nil
	v.judgeMonitors()
	v.judgeProbes()
	v.judgeRanges()
	v.judgePace()
	v.judgeTransitions()
	// Scripts are written for whole runs, and would misjudge a part.
	if err == nil {
		err = v.assess()
	}
	if err == nil {
		v.judgeClaims()
	}
	if err == nil && t.Reference != nil {
		err = v.compare()
	}
	return err
}

// describe stores the curves, and the way through the states as steps.
func (v *verdict) describe() {
	type entry struct {
		sample int
		text   string
	}
	var entries []entry
	for i, g := range v.machines {
		v.stored.Curves = append(v.stored.Curves, v.asGiven(v.states(i)).Curve(record.StateCurve))
		for _, p := range v.entered[i][:min(len(v.entered[i]), maxEntries+1)] {
			if p.Value >= 0 {
				text := g.path + " enters " + g.states[int(p.Value)].Text
				entries = append(entries, entry{max(p.Sample-v.Lag, 0), text})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.sample - b.sample })
	for i, e := range entries {
		if i == maxEntries {
			v.Note("… the later changes of state are left out")
			break
		}
		v.Note("at " + v.clock.Show(e.sample) + ", " + e.text)
	}
	v.Note(fmt.Sprintf("at %s, the run ends after %d samples", v.clock.Show(v.samples-v.Lag), v.samples))
	if t := v.timing; t != nil {
		v.Note(fmt.Sprintf("in real time: jitter %.3f ms on average and %.3f ms at most, overruns %d",
			1e3*t.MeanJitter, 1e3*t.MaxJitter, t.Overruns))
	}
	for _, ch := range v.channels {
		s := v.signals[ch.index]
		if ch.role != record.OutputCurve {
			s = v.asGiven(s)
		}
		if ch.role != record.DerivedCurve {
			v.stored.Curves = append(v.stored.Curves, s.Curve(ch.role))
		}
	}
}

// maxEntries bounds the changes of state that a record lists.
const maxEntries = 100

// outside names the value of a machine that is not running.
const outside = "-"

// states returns the states of a machine as a signal.
func (tr *trace) states(machine int) *signal.Signal {
	g := tr.machines[machine]
	t := &expr.Type{Name: "state of " + g.path, Kind: expr.Enumeration}
	s := &signal.Signal{Name: g.path, Type: t, Values: make([]float64, tr.samples)}
	if g.parent.region != nil {
		s.Type.Literals = []string{outside}
	}
	place := map[float64]float64{}
	for _, st := range g.active() {
		place[float64(st.index)] = float64(len(t.Literals))
		t.Literals = append(t.Literals, st.Text)
	}
	end := tr.samples
	for _, p := range slices.Backward(tr.entered[machine]) {
		for k, value := p.Sample, place[p.Value]; k < end; k++ {
			s.Values[k] = value
		}
		end = p.Sample
	}
	return s
}

// checks words a finding, once for each of its requirements.
func (v *verdict) checks(f *signal.Finding) (all []record.Check) {
	c := record.Check{Subject: f.Subject, Expected: f.Expected, Actual: f.Actual(v.clock), Verdict: f.Verdict()}
	for _, c.Requirement = range f.Requirements {
		all = append(all, c)
	}
	if all == nil {
		return []record.Check{c}
	}
	return all
}

// report makes a finding count towards the verdict.
func (v *verdict) report(f *signal.Finding) {
	for _, c := range v.checks(f) {
		v.Check(c)
		if c.Verdict == record.Failed && len(v.stored.Violations) < maxViolations {
			v.stored.Violations = append(v.stored.Violations, record.Violation{
				Requirement: c.Requirement,
				Subject:     f.Subject + ": " + f.Expected,
				Curves:      append([]string{}, f.Curves...),
				Count:       len(f.Violated),
				Intervals:   f.Violated.Thin(v.samples),
			})
		}
	}
}

// judgeMonitors lists, beside the claimed requirements, those that triggered.
//
// @implements TOR-MONITOR-3
func (v *verdict) judgeMonitors() {
	run := v.monitored()
	findings := v.monitor(run)
	v.measureMonitors(run, findings)
	listed := map[string]bool{}
	for _, id := range v.Requirements {
		listed[id] = true
	}
	requirements := slices.Clone(v.Requirements)
	for _, f := range findings {
		if id := f.Requirements[0]; !f.Idle() && !listed[id] {
			listed[id], requirements = true, append(requirements, id)
		}
	}
	slices.Sort(requirements)
	v.Record.Requirements = requirements
	// The first failed check gives the record its reason, so the earliest leads.
	onset := func(f signal.Finding) int {
		if len(f.Violated) == 0 {
			return math.MaxInt
		}
		return f.Violated[0].From
	}
	slices.SortStableFunc(findings, func(a, b signal.Finding) int { return cmp.Compare(onset(a), onset(b)) })
	for _, f := range findings {
		if listed[f.Requirements[0]] {
			v.count(&f)
		} else {
			v.stored.Untriggered = append(v.stored.Untriggered, v.checks(&f)...)
		}
	}
}

// monitored gives the trace as the monitors see it.
func (v *verdict) monitored() monitor.Run {
	run := monitor.Run{Clock: v.clock, Sampling: v.Sampling, Signals: v.signals, Rest: v.restOfResult}
	run.Unfinished, run.Sparse = v.unfinished, v.Slack > v.stride
	for _, ch := range v.channels {
		if ch.role == record.InputCurve {
			run.Inputs = append(run.Inputs, ch.index)
		} else if ch.answers() {
			run.Answers = append(run.Answers, ch.index)
		}
	}
	return run
}

// monitor runs the monitors on every sample, or at the steps if they speak of those.
func (v *verdict) monitor(run monitor.Run) (findings []signal.Finding) {
	findings, v.Record.Observations = monitor.Check(v.monitors, run)
	if v.stride == 1 || !slices.ContainsFunc(v.monitors, (*monitor.Monitor).Stepwise) {
		return findings
	}
	run.Clock, run.Signals = v.testCase.clock, nil
	run.Slack = (v.Slack+v.stride-1)/v.stride + 1
	for _, s := range v.signals {
		run.Signals = append(run.Signals, v.atSteps(s))
	}
	stepwise, observations := monitor.Check(v.monitors, run)
	next := 0
	for _, m := range v.monitors {
		if m.LooksBack() || m.CountsCycles() {
			v.observeInstead(m.Behaviour.Requirement, observations)
		}
		for range m.Results {
			if m.Stepwise() {
				findings[next] = stepwise[next]
				v.spread(&findings[next].Outcome)
			}
			next++
		}
	}
	return findings
}

// observeInstead replaces the observations of one requirement.
func (v *verdict) observeInstead(requirement string, observations []record.Observation) {
	own := func(o record.Observation) bool { return o.Requirement == requirement }
	v.Record.Observations = slices.DeleteFunc(v.Record.Observations, own)
	for _, o := range observations {
		if own(o) {
			v.Record.Observations = append(v.Record.Observations, o)
		}
	}
}

// judgeProbes sets aside the checks of branches that the case did not take.
func (v *verdict) judgeProbes() {
	for i, t := range v.tallies {
		f := t.conclude(v.moves)
		v.measureProbe(i, f)
		if t.outcome.Idle() {
			v.stored.Untriggered = append(v.stored.Untriggered, v.checks(&f)...)
			v.require(&f)
		} else {
			v.count(&f)
		}
	}
}

// values words what the named channels were at a sample.
func (tr *trace) values(names []string, sample int) (text string) {
	for _, s := range tr.signals {
		if slices.Contains(names, s.Name) {
			text += ", " + s.Name + " = " + signal.Show(s.Type, s.Values[sample])
		}
	}
	return text[min(2, len(text)):]
}

// judgeRanges fails an output that leaves its type.
func (v *verdict) judgeRanges() {
	for _, ch := range v.channels {
		if ch.role != record.OutputCurve || !ch.typ.Min.Known() {
			continue
		}
		expected := fmt.Sprintf("a value of its type, within [%s, %s]", ch.typ.Min, ch.typ.Max)
		f := signal.Finding{Subject: ch.Text, Expected: expected, Curves: []string{ch.Text}}
		values, specials := v.signals[ch.index].Values, v.specialsOf(ch)
		for k, value := range values {
			allowed := signal.InRange(ch.typ, value) || slices.Contains(specials, signal.Value(ch.typ, value))
			f.Judge(k, signal.Truth(allowed))
		}
		v.excuseStart(&f)
		if len(f.Violated) > 0 {
			f.Seen = signal.Show(ch.typ, values[f.Violated[0].From])
			v.report(&f)
		}
	}
}

// specialsOf lists those of NaN and the infinities that an output may be: all if it is a float
// with no range, and else those to which a requirement sets it.
func (v *verdict) specialsOf(ch *channel) (specials []expr.Value) {
	if ch.typ.Unbounded() {
		return []expr.Value{expr.NaN, expr.Infinity, expr.NegativeInfinity}
	}
	if ch.typ.Bits == 0 || ch.variable == nil {
		return nil
	}
	for _, b := range v.Project.Spec.Driving()[ch.variable] {
		for _, a := range b.Actions {
			if set := a.Constant(); a.Target == ch.variable && set.IsFloat() && !set.IsNumber() {
				specials = append(specials, set)
			}
		}
	}
	return specials
}

// judgeTransitions keeps a case from passing that may have missed a state, and its checks.
//
// @implements TOR-MONITOR-13
func (v *verdict) judgeTransitions() {
	if v.undecided != "" {
		v.Check(record.Check{Subject: "a transition", Expected: "a condition that is true or false",
			Verdict: record.Unknown, Actual: "its condition has no value at " + v.undecided + "; " + signal.NoValueRemedy})
	}
}

// judgePace keeps a run that fell behind the clock from passing: on a rig, a
// sample that was read late may show a result that came after its deadline.
func (v *verdict) judgePace() {
	for _, ch := range v.channels {
		if ch.role == record.OutputCurve && v.overdue > time.Duration(ch.lag)*v.program.Step {
			v.Check(record.Check{
				Subject:  "real time",
				Expected: "each reply before the next sample is due",
				Verdict:  record.Unknown,
				Actual: fmt.Sprintf("%d of %d samples overran, by up to %.3f ms; "+
					"lengthen the step, or allow for it with: output %s within TIME",
					v.timing.Overruns, v.samples, 1e3*v.overdue.Seconds(), ch.Text),
			})
			return
		}
	}
}
