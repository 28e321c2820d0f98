package oracle

// @relation(TOR-VERDICT-8, scope=file)

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// setAside ends a case that counts neither for its requirements nor against them.
// Each reason for that is in this file. None lets a requirement be verified by
// itself: other cases must still show each of its demands.
func (r *run) setAside(why string) error {
	r.trial.Record.Aside = language.Shorten(why)
	return language.Unknown(why)
}

// interrupted decides what becomes of a case that did not get to its checks.
func (r *run) interrupted(err error) error {
	_, unsupported := errors.AsType[*target.Unsupported](err)
	switch {
	case r.trial.Session.Err() != nil || r.trial.Context.Err() != nil || r.stepFailed:
		return err
	case r.trial.Record.Aside != "":
		return err
	case unsupported && r.unpassable() != nil:
		v := r.unpassable()
		return r.setAside(fmt.Sprintf("no caller can pass %s = %s: %v", v.Name, v.Show(r.Values[v]), err))
	case len(r.Start) > 0 && !r.stimulated:
		// The same case without the start tells whether the set-up works at all.
		return r.setAside("its set-up does not work from this starting state: " + err.Error())
	case !language.Inconclusive(err):
		return err
	}
	unmonitored := slices.DeleteFunc(slices.Clone(r.Applies), r.isMonitored)
	if len(unmonitored) == 0 {
		return r.setAside(leftToMonitors + err.Error())
	}
	r.trial.Record.Requirements = requirementsOf(unmonitored)
	return err
}

const leftToMonitors = "it is left to the testlets, since "

// doWithout goes on without an output that could not be given its value, for the
// sake of the requirements that do not read it.
func (r *run) doWithout(v *spec.Variable, why string) error {
	reads := func(b *spec.Behaviour) bool {
		readsIt := func(a *spec.Action) bool { return slices.Contains(a.Operands(), v) }
		return slices.Contains(variablesOf(b.Conditions), v) || slices.ContainsFunc(b.Actions, readsIt)
	}
	err := r.leaveOut(reads, v, why)
	if err != nil {
		return err
	}
	r.Values = maps.Clone(r.Values)
	delete(r.Values, v)
	inputs := slices.Clone(r.trial.Record.Inputs)
	r.trial.Record.Inputs = slices.DeleteFunc(inputs, func(in record.Input) bool { return in.Name == v.Name })
	return nil
}

// leaveOut takes requirements out of the case, for want of a variable's value. If that
// is a boundary of theirs, another case must show their response to it.
func (r *run) leaveOut(picks func(*spec.Behaviour) bool, v *spec.Variable, why string) error {
	narrowed := *r.Case
	narrowed.Applies = nil
	for _, b := range r.Applies {
		if !picks(b) {
			narrowed.Applies = append(narrowed.Applies, b)
			continue
		}
		r.trial.Note(b.Requirement + " is left out: " + why)
		r.recordResponse(b, v, why)
		r.recordLeftOut(b, why)
	}
	if len(narrowed.Applies) == 0 {
		return r.setAside(why)
	}
	r.Case = &narrowed
	r.trial.Record.Requirements = requirementsOf(r.Applies)
	return nil
}

func triggeredBy(b *spec.Behaviour, v *spec.Variable) bool {
	return slices.ContainsFunc(b.Numbered(), func(c *spec.Condition) bool {
		return c.Clause == spec.When && slices.Contains(c.Variables(), v)
	})
}

// unpassable finds a value of the case that a program may be unable to hold.
func (r *run) unpassable() *spec.Variable {
	for _, v := range byName(r.Values) {
		if v.Role == spec.Data && v.Type.MayBeUnpassable(r.Values[v]) {
			return v
		}
	}
	return nil
}

// excuse takes out the requirements of which the case tells nothing: those whose
// demand did not arise after all, and those that it cannot decide and a monitor can.
func (r *run) excuse(responses []response) ([]response, error) {
	if len(r.start) > 0 && slices.ContainsFunc(responses, response.failed) {
		object, state, err := r.objectRestingOnStart()
		if err != nil {
			return responses, err
		}
		if state != nil {
			why := fmt.Sprintf("the bindings of %q change %s, so another start may have made %q false; "+
				"give them a holds to try it",
				object.Name, state.Name, object.Phrase(r.Values[object]))
			for _, p := range responses {
				for i := range p.Actions {
					r.recordOperands(p.Behaviour, i, why)
				}
			}
			return nil, r.setAside(why)
		}
	}
	var standing []response
	var behaviours []*spec.Behaviour
	why := ""
	for _, p := range responses {
		open, isOpen := first(p.checks, record.Unknown)
		switch {
		case p.failed() || p.undefined:
		case p.void != "":
			why = p.Requirement + " demanded nothing: " + p.void
			r.recordResponses(p.Behaviour, p.void)
			r.recordLeftOut(p.Behaviour, p.void)
			r.trial.Note(why)
			continue
		case isOpen && r.isMonitored(p.Behaviour) && r.thenError == nil:
			why = leftToMonitors + "for " + p.Requirement + ": " + open.Actual
			r.recordLeftOut(p.Behaviour, open.Actual)
			r.trial.Note(why)
			continue
		}
		standing = append(standing, p)
		behaviours = append(behaviours, p.Behaviour)
	}
	switch {
	case len(standing) == 0:
		return nil, r.setAside(why)
	case len(standing) < len(responses):
		r.trial.Record.Requirements = requirementsOf(behaviours)
	}
	return standing, nil
}
