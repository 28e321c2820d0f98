package oracle

// @relation(TOR-VERDICT-10, scope=file)

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/spec"
)

// runControl finds the actions that seem to be carried out when nothing is done. It
// sets the case up once more, and leaves the stimulus out.
func (r *run) runControl(responses []response) (idle map[*spec.Action]bool, err error) {
	doubted := r.doubted(responses)
	if len(doubted) == 0 {
		return nil, nil
	}
	idle = map[*spec.Action]bool{}
	err = r.trial.Apart(func() {
		control := r.newRun(r.trial, r.Case)
		control.control, control.way = true, r.way
		control.scene.Out = r.checkedOutputs()
		setUp := control.carryOut() == nil
		for _, a := range doubted {
			idle[a] = !setUp || r.seenIn(control, a)
		}
	})
	for _, a := range doubted {
		outcome := "does not hold"
		if idle[a] {
			outcome = "holds too"
		}
		r.trial.Note(fmt.Sprintf("control: with the same set-up and no stimulus, %q %s", a.Text, outcome))
	}
	return idle, err
}

// checkedOutputs gives those outputs of the call that other actions demand. A phrase is
// not shown by needing them.
func (r *run) checkedOutputs() target.Values {
	out := target.Values{}
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			if a.Target != nil && a.Target.IsOutput() && !a.OnCalls() {
				out.Put(a.Target, r.scene.Out.At(a.Target))
			}
		}
	}
	return out
}

// doubted lists the actions that need a control: phrases, of which nothing tells what
// they were before, and what a cyclic target did after a trigger, since time alone
// may have brought that.
func (r *run) doubted(responses []response) (actions []*spec.Action) {
	for _, p := range responses {
		triggered := slices.ContainsFunc(p.Conditions, func(c *spec.Condition) bool { return c.Clause == spec.When })
		for _, a := range p.Actions {
			if !r.keeps(a) && (a.Target == nil || triggered && r.steppedFirst() && p.moved[a]) {
				actions = append(actions, a)
			}
		}
	}
	return actions
}

// seenIn reports whether a control would have passed an action of the case.
func (r *run) seenIn(control *run, a *spec.Action) bool {
	if a.Target == nil {
		return response{checks: control.judged[r.then(a.Text)]}.held()
	}
	expected, _ := r.result(a)
	cycles := control.history.cycles
	return slices.ContainsFunc(cycles[:min(len(cycles), r.pace().deadline(a)+1)], func(state spec.Assignment) bool {
		return expected.Accepts(state[a.Target])
	})
}

// idleCycles is a control's part after the set-up: it lets pass as many cycles as the
// actions allow.
func (r *run) idleCycles() error {
	r.history = &history{start: r.snapshot(r.stateBefore)}
	cycles := 0
	for _, b := range r.Applies {
		for _, a := range b.Actions {
			if a.Target != nil {
				cycles = max(cycles, r.pace().deadline(a)+1)
			}
		}
	}
	last := twoBefore
	for range cycles {
		if r.hasRunUp() {
			last = r.quietPhase(last)
			err := r.enter(last)
			if err != nil {
				return err
			}
		}
		err := r.observeCycle()
		if err != nil {
			return err
		}
	}
	return nil
}
