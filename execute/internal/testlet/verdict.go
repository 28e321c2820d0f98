package testlet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/assess"
	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/monitor"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/internal/spec"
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
}

// run is the language.Case's Run.
func (c *testCase) run(t *language.Trial) error {
	for _, ch := range c.channels {
		if ch.role != record.OutputCurve {
			continue
		} else if err := t.Observe(ch.Text); err != nil {
			return err
		}
	}
	tr, err := c.runOn(t, t.Target, t.Session, t.RealTime)
	v := &verdict{Trial: t, trace: tr, checked: map[string]bool{}, stored: &record.Signals{Step: c.clock.Seconds(1), Samples: tr.samples,
		ByteCode: c.byteCode, Curves: []record.Curve{}, Comments: slices.Clone(c.comments), Timing: tr.timing, Model: c.model}}
	if t.Record.Signals = v.stored; tr.samples == 0 || t.Context.Err() != nil {
		return cmp.Or(err, t.Context.Err())
	}
	v.describe()
	v.judgeMonitors()
	v.judgeProbes()
	v.judgeRanges()
	v.judgePace()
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
		v.stored.Curves = append(v.stored.Curves, v.states(i).Curve(record.StateCurve))
		for _, p := range v.entered[i][:min(len(v.entered[i]), maxEntries+1)] {
			if p.Value >= 0 {
				entries = append(entries, entry{p.Sample, g.path + " enters " + g.states[int(p.Value)].Text})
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
	v.Note(fmt.Sprintf("at %s, the run ends after %d samples", v.clock.Show(v.samples), v.samples))
	if t := v.timing; t != nil {
		v.Note(fmt.Sprintf("in real time: jitter %.3f ms on average and %.3f ms at most, overruns %d", 1e3*t.MeanJitter, 1e3*t.MaxJitter, t.Overruns))
	}
	for _, ch := range v.channels {
		if ch.role != record.DerivedCurve {
			v.stored.Curves = append(v.stored.Curves, v.signals[ch.index].Curve(ch.role))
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
	s := &signal.Signal{Name: g.path, Type: &spec.Type{Name: "state of " + g.path, Kind: spec.Enumeration}, Values: make([]float64, tr.samples)}
	if g.parent.region != nil {
		s.Type.Literals = []string{outside}
	}
	place := map[float64]float64{}
	for _, st := range g.active() {
		place[float64(st.index)], s.Type.Literals = float64(len(s.Type.Literals)), append(s.Type.Literals, st.Text)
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
		if v.Check(c); c.Verdict == record.Failed && len(v.stored.Violations) < maxViolations {
			v.stored.Violations = append(v.stored.Violations, record.Violation{Requirement: c.Requirement, Subject: f.Subject + ": " + f.Expected,
				Curves: append([]string{}, f.Curves...), Count: len(f.Violated), Intervals: f.Violated.Thin(v.samples)})
		}
	}
}

// credit notes that something was checked of requirements, or of all claims.
func (v *verdict) credit(requirements []string) {
	for _, id := range requirements {
		v.checked[id] = true
	}
	v.checked[""] = v.checked[""] || len(requirements) == 0
}

// judgeMonitors lists, beside the claimed requirements, those that triggered.
func (v *verdict) judgeMonitors() {
	var findings []signal.Finding
	findings, v.Record.Observations = monitor.Check(v.monitors, monitor.Run{Clock: v.clock, Signals: v.signals})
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
			v.report(&f)
			v.credit(f.Requirements)
		} else {
			v.stored.Untriggered = append(v.stored.Untriggered, v.checks(&f)...)
		}
	}
}

// judgeProbes sets aside the checks of branches that the case did not take.
func (v *verdict) judgeProbes() {
	for _, t := range v.tallies {
		t.close()
		f := t.finding
		if f.Outcome = t.outcome; f.Idle() {
			v.stored.Untriggered = append(v.stored.Untriggered, v.checks(&f)...)
			continue
		}
		if f.Resolve(v.clock, t.deadline); len(f.Violated) > 0 {
			f.Seen = v.values(f.Curves, f.Violated[0].From)
		}
		if v.report(&f); t.readsOutput {
			v.credit(f.Requirements)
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
		f := signal.Finding{Subject: ch.Text, Expected: fmt.Sprintf("a value of its type, within [%s, %s]", ch.typ.Min, ch.typ.Max), Curves: []string{ch.Text}}
		values := v.signals[ch.index].Values
		for k, value := range values {
			f.Judge(k, signal.Truth(signal.InRange(ch.typ, value)))
		}
		if len(f.Violated) > 0 {
			f.Seen = signal.Show(ch.typ, values[f.Violated[0].From])
			v.report(&f)
		}
	}
}

// judgePace keeps a run that fell behind the clock from passing: on a rig, a
// sample that was read late may show a result that came after its deadline.
func (v *verdict) judgePace() {
	for _, ch := range v.channels {
		if ch.role == record.OutputCurve && v.overdue > time.Duration(ch.lag)*v.program.Step {
			v.Check(record.Check{Subject: "real time", Expected: "each reply before the next sample is due", Verdict: record.Unknown,
				Actual: fmt.Sprintf("%d of %d samples overran, by up to %.3f ms; lengthen the step, or allow for it with: output %s within TIME",
					v.timing.Overruns, v.samples, 1e3*v.overdue.Seconds(), ch.Text)})
			return
		}
	}
}

// assess calls the off-line assessments.
func (v *verdict) assess() error {
	for _, a := range v.assessments {
		run := &assess.Run{Case: v.Case, Clock: v.clock, Samples: v.samples, Tree: v.Project.Tree, Stored: v.stored,
			Machines: map[string]func() *signal.Signal{},
			Report: func(f *signal.Finding) {
				f.Requirements = a.requirements
				v.report(f)
			}}
		for _, ch := range v.channels {
			if ch.role != record.DerivedCurve {
				run.Signals = append(run.Signals, v.signals[ch.index])
			}
		}
		// The states of a reactive case say something of the target.
		readsOutput := false
		for i, g := range v.machines {
			run.Machines[g.path] = func() *signal.Signal {
				readsOutput = readsOutput || v.reactive
				return v.states(i)
			}
		}
		before := len(v.Record.Checks)
		result, err := v.Scripts.Call(v.Trial, a.function, run)
		made := v.Record.Checks[before:]
		for i := range made {
			if made[i].Requirement == "" && len(a.requirements) > 0 {
				made[i].Requirement = a.requirements[0]
			}
		}
		for _, ch := range v.channels {
			if ch.role == record.OutputCurve || ch.readsOutput {
				readsOutput = readsOutput || slices.Contains(run.Read, v.signals[ch.index])
			}
		}
		if len(made) > 0 && readsOutput {
			v.credit(a.requirements)
		}
		if err != nil {
			return err
		} else if result.Type() != "NoneType" {
			// A returned False would otherwise be lost, and the case pass.
			return fmt.Errorf("the assessment %s returned %s, which is not looked at; pass a condition to check()", a.name, result)
		}
	}
	return nil
}

// judgeClaims keeps a case from passing for a requirement of which it checked
// nothing.
func (v *verdict) judgeClaims() {
	named := claimedByChecks(v.testCase)
	for _, id := range v.Requirements {
		if !v.checked[id] && (named[id] || !v.checked[""]) {
			v.Check(record.Check{Requirement: id, Subject: "the case says that it verifies this", Expected: "a check of the target's outputs",
				Actual: "none was triggered", Verdict: record.Unknown})
		}
	}
}

// claimedByChecks holds the requirements that have checks of their own, for
// which others cannot stand in.
func claimedByChecks(c *testCase) map[string]bool {
	named := map[string]bool{}
	for _, p := range c.probes {
		for _, id := range p.finding.Requirements {
			named[id] = true
		}
	}
	for _, a := range c.assessments {
		for _, id := range a.requirements {
			named[id] = true
		}
	}
	return named
}
