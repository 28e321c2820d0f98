package testlet

// @relation(TOR-MONITOR-7, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/execute/internal/assess"
	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/record"
)

// assess calls the off-line assessments.
func (v *verdict) assess() error {
	for _, a := range v.assessments {
		if err := v.call(a); err != nil {
			return err
		}
	}
	return nil
}

func (a assessment) demand() string { return "the assessment " + a.name }

func (v *verdict) call(a assessment) error {
	run, speaks := v.assessed(nil), false
	run.Stored = v.stored
	run.Report = func(f *signal.Finding) {
		f.Requirements, speaks = a.requirements, speaks || len(f.Demands) > 0
		v.count(f)
	}
	before := len(v.Record.Checks)
	result, err := v.Scripts.Call(v.Trial, a.function, run)
	made := v.Record.Checks[before:]
	for i := range made {
		if made[i].Requirement == "" && len(a.requirements) > 0 {
			made[i].Requirement = a.requirements[0]
		}
	}
	switch {
	case err != nil:
		return err
	case result.Type() != "NoneType":
		// A returned False would otherwise be lost, and the case pass.
		return fmt.Errorf("the assessment %s returned %s, which is not looked at; pass a condition to check()",
			a.name, result)
	case speaks || len(made) == 0 || !run.Read:
		return nil
	}
	f := &signal.Finding{Requirements: a.requirements}
	if len(run.Measured) > 0 && v.dependsOnAnswers(a) {
		v.credit(a.requirements)
		f.Require(a.demand(), "")
		v.requireChange(f, run.Measured)
	} else if len(a.requirements) > 0 {
		f.Require(a.demand(), "it reads an output, but none of its checks depends on one; check the output")
	}
	v.require(f)
	return nil
}

// assessed gives the trace to an assessment. If alter is not nil, it first changes what
// the target has decided.
func (v *verdict) assessed(alter alteration) *assess.Run {
	run := &assess.Run{Case: v.Case, Clock: v.clock, Sampling: v.Sampling, Samples: v.samples, Stride: v.stride,
		Tree: v.Project.Tree, Answers: map[*signal.Signal]bool{}, Machines: map[string]func() *signal.Signal{}}
	run.Unheard, run.Inputs = map[*signal.Signal]string{}, map[string]bool{}
	offer := func(s *signal.Signal, answer bool) *signal.Signal {
		if answer && alter != nil {
			s = &signal.Signal{Name: s.Name, Type: s.Type, Values: alter(s)}
		}
		run.Answers[s] = answer
		return s
	}
	for _, ch := range v.channels {
		if ch.role != record.DerivedCurve {
			run.Signals = append(run.Signals, offer(v.signals[ch.index], ch.answers()))
		}
		run.Inputs[ch.Text] = ch.role == record.InputCurve
		if ch.unheard() {
			run.Unheard[v.signals[ch.index]] = unheardLack(ch)
		}
	}
	// The states of a reactive case say something of the target.
	for i, g := range v.machines {
		run.Machines[g.path] = func() *signal.Signal { return offer(v.states(i), v.reactive) }
	}
	run.Moves = func(s *signal.Signal) bool {
		i := slices.Index(v.signals, s)
		return varies(s.Values) || i >= 0 && v.moves(v.channels[i])
	}
	run.RequireChange = v.requireChange
	return run
}

// requireChange is assess.Run's RequireChange. Any output may be behind the states of a machine.
func (v *verdict) requireChange(f *signal.Finding, answers []*signal.Signal) {
	var outputs []*channel
	for _, s := range answers {
		i := slices.Index(v.signals, s)
		if i >= 0 {
			outputs = append(outputs, v.channels[i].outputs()...)
			continue
		}
		for _, ch := range v.channels {
			outputs = append(outputs, ch.outputs()...)
		}
	}
	f.RequireChange(namesOf(outputs), slices.ContainsFunc(outputs, v.moves))
}

// An alteration gives other values to a signal.
type alteration func(*signal.Signal) []float64

// alterations are what wrong software might have answered: far more, far less, the
// same throughout, and the same later.
var alterations = []alteration{
	func(s *signal.Signal) []float64 { return displace(s, 1) },
	func(s *signal.Signal) []float64 { return displace(s, -1) },
	func(s *signal.Signal) []float64 { return slices.Repeat(s.Values[:1], len(s.Values)) },
	func(s *signal.Signal) []float64 { return signal.Delay(s.Values, len(s.Values)/8+1) },
}

// displace moves numbers far in one direction, and literals to their neighbours.
func displace(s *signal.Signal, direction int) []float64 {
	literals := len(signal.Literals(s.Type))
	return signal.Map(s.Values, func(x float64) float64 {
		if literals > 0 {
			return float64((int(x) + literals + direction) % literals)
		}
		return 3*x + float64(direction)*1e9
	})
}

// dependsOnAnswers reports whether the check()s of an assessment would have seen other
// outputs. A plain value does not say where it came from, so the assessment is tried on some.
//
// @implements TOR-MONITOR-9
func (v *verdict) dependsOnAnswers(a assessment) bool {
	try := func(alter alteration) ([]record.Check, error) {
		trial := &language.Trial{Sources: v.Sources, Context: v.Context, Session: v.Session,
			Unit: v.Unit, Record: &record.Record{Case: v.Case}}
		run := v.assessed(alter)
		run.Stored, run.Report = &record.Signals{}, func(*signal.Finding) {}
		_, err := v.Scripts.Call(trial, a.function, run)
		return trial.Record.Checks, err
	}
	alike := func(x, y record.Check) bool {
		return x.Verdict == y.Verdict && x.Actual == y.Actual && x.Expected == y.Expected
	}
	made, _ := try(nil)
	return len(made) > 0 && slices.ContainsFunc(alterations, func(alter alteration) bool {
		others, err := try(alter)
		if err != nil {
			// What stopped it may be a table or a comment, so only the checks before count.
			return !slices.EqualFunc(made[:min(len(made), len(others))], others, alike)
		}
		return !slices.EqualFunc(made, others, alike)
	})
}
