package testlet

// @relation(TOR-MONITOR-8, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/execute/internal/monitor"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/record"
)

// count makes a finding count towards the verdict and, if it says something of the
// target, towards its requirements.
func (v *verdict) count(f *signal.Finding) {
	v.excuseStart(f)
	v.report(f)
	for i := range f.Demands {
		if len(f.Violated) > 0 {
			f.Demands[i].Shown, f.Demands[i].Lack = false, "the case failed its check; mend the software"
		}
	}
	if len(f.Demands) > 0 {
		v.credit(f.Requirements)
		v.require(f)
	}
}

// credit notes that something was checked of requirements, or of all claims.
func (v *verdict) credit(requirements []string) {
	for _, id := range requirements {
		v.checked[id] = true
	}
	v.checked[""] = v.checked[""] || len(requirements) == 0
}

// require lists a finding's demands in the record. A check that names no requirement
// serves the claims that have neither a check nor a monitor of their own.
func (v *verdict) require(f *signal.Finding) {
	requirements := f.Requirements
	if len(requirements) == 0 {
		requirements = slices.DeleteFunc(slices.Clone(v.Requirements), func(id string) bool {
			monitors := func(m *monitor.Monitor) bool { return m.Behaviour.Requirement == id }
			return v.hasOwnCheck(id) || slices.ContainsFunc(v.monitors, monitors)
		})
	}
	for _, id := range requirements {
		for _, demand := range f.Demands {
			demand.Requirement = id
			key := demandKey{id, demand.Name}
			i, listed := v.demands[key]
			switch {
			case !listed:
				v.demands[key] = len(v.Record.Demands)
				v.Record.Demands = append(v.Record.Demands, demand)
			case demand.Shown:
				v.Record.Demands[i] = demand
			}
		}
	}
}

type demandKey struct{ requirement, name string }

// namedChecks yields the name of each check and assessment, with the requirements that it names.
func (c *testCase) namedChecks(yield func(name string, requirements []string) bool) {
	for _, p := range c.probes {
		if !yield(p.name, p.finding.Requirements) {
			return
		}
	}
	for _, a := range c.assessments {
		if !yield(a.demand(), a.requirements) {
			return
		}
	}
}

// dormantChecks lists the checks that stand only in variants which no case picks.
func dormantChecks(picked, leftOut []*testCase) (dormant []record.Demand) {
	leftOut = slices.DeleteFunc(leftOut, func(c *testCase) bool { return c == nil })
	if len(leftOut) == 0 {
		return nil
	}
	listed := map[string]bool{}
	for _, c := range picked {
		for name := range c.namedChecks {
			listed[name] = true
		}
	}
	for _, c := range leftOut {
		for name, requirements := range c.namedChecks {
			if listed[name] {
				continue
			}
			listed[name] = true
			for _, id := range requirements {
				dormant = append(dormant, record.Demand{Requirement: id, Name: name,
					Lack: "no case of the testlet " + c.Procedure + " picks its variant; add one that does"})
			}
		}
	}
	return dormant
}

// hasOwnCheck reports whether a check names the requirement. Others cannot then stand in.
func (c *testCase) hasOwnCheck(id string) bool {
	for _, requirements := range c.namedChecks {
		if slices.Contains(requirements, id) {
			return true
		}
	}
	return false
}

// judgeClaims keeps a case from passing for a requirement of which it checked
// nothing.
//
// @implements TOR-MONITOR-4
func (v *verdict) judgeClaims() {
	for _, demand := range v.dormant {
		if slices.Contains(v.Record.Requirements, demand.Requirement) {
			v.Record.Demands = append(v.Record.Demands, demand)
		}
	}
	for _, id := range v.Requirements {
		own, local := v.checked[id], v.unheard[id]
		if own || local == nil && v.checked[""] && !v.hasOwnCheck(id) {
			continue
		}
		check := record.Check{Requirement: id, Subject: "the case claims to verify it", Verdict: record.Unknown,
			Expected: "a check of the target's outputs",
			Actual: "no check of an output was triggered; " +
				"make a check depend on an output, and bring its situation about"}
		if local != nil {
			check.Actual = unheardLack(local)
		}
		v.Check(check)
	}
}

// excuseStart takes back a violation at 0 s alone by a model whose outputs are still
// blank: it may not have been asked yet, or be wrong. That is no failure, but it keeps
// the requirements from being verified.
func (v *verdict) excuseStart(f *signal.Finding) {
	if v.Lag == 0 || len(f.Violated) != 1 || f.Violated[0].To > v.Lag {
		return
	}
	for _, ch := range v.outputsOf(f.Curves) {
		if start := v.signals[ch.index].Values[0]; start != 0 && start != v.program.Registers[ch.register] {
			return
		}
	}
	f.Violated = nil
	if len(f.Demands) > 0 {
		f.Require(f.Demands[0].Name+" at 0 s", "the model meets it only after its first step; compute the outputs "+
			"during initialisation, or start the case where nothing is demanded")
	}
}

// outputsOf lists the outputs behind some curves.
func (v *verdict) outputsOf(curves []string) (outputs []*channel) {
	indirect := slices.ContainsFunc(v.channels, func(ch *channel) bool {
		return ch.readsOutput && slices.Contains(curves, ch.Text)
	})
	for _, ch := range v.channels {
		if ch.role == record.OutputCurve && (indirect || slices.Contains(curves, ch.Text)) {
			outputs = append(outputs, ch)
		}
	}
	return outputs
}
