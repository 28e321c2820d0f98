package script

import (
	"context"
	"errors"

	"go.starlark.net/starlark"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/record"
)

// maxPrints bounds what print() adds to a record's log.
const maxPrints = 100

// A state is what the scripts have of one trial. It is also their value sut.
type state struct {
	library *Library
	trial   *language.Trial
	thread  *starlark.Thread
	// members holds those of sut that last for the whole case, once asked for.
	members starlark.StringDict
	scene   *Scene
	// collected takes the checks of a binding, which are not the case's as such.
	collected *[]record.Check
	operating []string
	requests  int
	last      comparison
	// depth is that of the call stack under the function that dossier called.
	depth int
}

const stateKey = "dossier"

// stateOf returns nil while the scripts are being loaded.
func stateOf(thread *starlark.Thread) *state {
	s, _ := thread.Local(stateKey).(*state)
	return s
}

func (l *Library) state(t *language.Trial) *state {
	if s, ok := t.Script.(*state); ok {
		return s
	}
	s := &state{library: l, trial: t, thread: newThread(maxMemory), members: starlark.StringDict{}}
	s.thread.SetLocal(stateKey, s)
	s.thread.Print = func(_ *starlark.Thread, text string) {
		if n := len(t.Record.Log); n < maxPrints {
			t.Record.Log = append(t.Record.Log, "print: "+language.Shorten(text))
		} else if n == maxPrints {
			t.Record.Log = append(t.Record.Log, "print: … later lines left out")
		}
	}
	t.Script = s
	return s
}

// SUT is the value that scripts know as sut.
func (l *Library) SUT(t *language.Trial) starlark.Value { return l.state(t) }

// Call runs a function for a trial, under the trial's step limit.
func (l *Library) Call(t *language.Trial, f starlark.Callable, args ...starlark.Value) (starlark.Value, error) {
	return l.state(t).call(f, args, nil)
}

func (s *state) call(f starlark.Callable, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	outer := s.depth
	if s.depth, s.last = s.thread.CallStackDepth(), (comparison{}); s.depth == 0 {
		defer context.AfterFunc(s.trial.Context, func() { s.thread.Cancel("it was interrupted") })()
	}
	result, err := starlark.Call(s.thread, f, args, kwargs)
	if s.depth > 0 {
		s.last = comparison{}
	}
	if s.depth = outer; err == nil {
		return result, nil
	}
	if inner, ok := errors.AsType[*scriptError](err); ok {
		return nil, inner
	}
	at, message := locate(err)
	if function, ok := f.(*starlark.Function); ok && at.File == "" {
		at = position(function.Position())
	}
	return nil, &scriptError{at, message, err}
}

// A scriptError is an error with the place in a script where it arose.
type scriptError struct {
	at      diag.Position
	message string
	cause   error
}

func (e *scriptError) Error() string { return diag.Problem{Position: e.at, Message: e.message}.Error() }
func (e *scriptError) Unwrap() error { return e.cause }

// maxCollected bounds the checks that one binding keeps, besides a first failure.
const maxCollected = 1000

func (s *state) report(c record.Check) {
	switch {
	case s.collected == nil:
		s.trial.Check(c)
	case len(*s.collected) < maxCollected || len(*s.collected) == maxCollected && c.Verdict == record.Failed:
		*s.collected = append(*s.collected, c)
	}
}

// collect returns the checks that do makes, and keeps them from the record.
func (s *state) collect(do func()) (checks []record.Check) {
	s.collected = &checks
	do()
	s.collected = nil
	return checks
}
