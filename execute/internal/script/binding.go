package script

// @relation(TOR-VERDICT-9, TOR-DOMAIN-3, scope=file)

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// A Binder is the function that declares a binding.
type Binder string

// The binders: to establish, to raise and to check.
const (
	Given Binder = "given"
	When  Binder = "when"
	Then  Binder = "then"
)

// A Binding ties a phrase, or the name of a parameter, to a function.
type Binding struct {
	Binder   Binder
	Phrase   string
	Position diag.Position
	// OfParameter is set where Phrase names a parameter.
	OfParameter bool
	// Order is the binding's place among all that are declared.
	Order int
	// Holds, if not nil, tells whether the phrase of a Given is true.
	Holds *Binding
	// Before, if not nil, makes the phrase of a Then false during the set-up. Keeps
	// is set for a Then that software satisfies by doing nothing.
	Before *Binding
	Keeps  bool

	function *starlark.Function
}

type bindingKey struct {
	binder    Binder
	parameter bool
	key       string
}

func phraseKey(phrase string) string {
	key := spec.PhraseKey(phrase)
	if rest, ok := strings.CutPrefix(key, "any "); ok {
		return "some " + rest
	}
	return key
}

// parameterKey finds the parameter that a script names as "ENTITY.P.FIELD" or as
// "FIELD of P of the ENTITY". An entity may have an "of" of its own.
func (l *loader) parameterKey(name string) (key string, found bool) {
	for fields := ""; ; {
		if key = spec.PhraseKey(name) + fields; l.parameters[key] {
			return key, true
		}
		field, whole, ok := strings.Cut(name, " of ")
		if !ok {
			return "", false
		}
		name, fields = whole, "."+spec.PhraseKey(field)+fields
	}
}

func parameterKeys(s *spec.Specification) map[string]bool {
	keys := map[string]bool{}
	parameters := slices.Clone(s.Parameters)
	for _, service := range s.Services {
		parameters = append(parameters, service.Parameters...)
	}
	for _, p := range parameters {
		keys[spec.PhraseKey(p.Name)] = true
		for _, v := range p.Variables {
			keys[spec.PhraseKey(v.Name)] = true
		}
	}
	return keys
}

// Phrase finds the binding of a phrase, or returns nil.
func (l *Library) Phrase(binder Binder, phrase string) *Binding {
	return l.bindings[bindingKey{binder, false, phraseKey(phrase)}]
}

// Parameter finds the Given of a parameter or a field, or returns nil.
func (l *Library) Parameter(name string) *Binding {
	return l.bindings[bindingKey{Given, true, spec.PhraseKey(name)}]
}

func (l *loader) when(at diag.Position, args starlark.Tuple, kwargs []starlark.Tuple) error {
	b := &Binding{Binder: When, Position: at}
	if err := starlark.UnpackArgs("when", args, kwargs, "phrase", &b.Phrase, "run", &b.function); err != nil {
		return err
	}
	return l.bind(bindingKey{When, false, phraseKey(b.Phrase)}, b, "sut")
}

func (l *loader) then(at diag.Position, args starlark.Tuple, kwargs []starlark.Tuple) error {
	b := &Binding{Binder: Then, Position: at}
	var before *starlark.Function
	err := starlark.UnpackArgs("then", args, kwargs, "phrase", &b.Phrase, "run", &b.function, "before??", &before, "keeps?", &b.Keeps)
	if err != nil {
		return err
	}
	if before != nil {
		b.Before = &Binding{Binder: "before", Phrase: b.Phrase, Position: at, function: before}
		if err := l.keep(before, "sut"); err != nil {
			return err
		}
	}
	return l.bind(bindingKey{Then, false, phraseKey(b.Phrase)}, b, "sut")
}

func (l *loader) given(at diag.Position, args starlark.Tuple, kwargs []starlark.Tuple) error {
	b := &Binding{Binder: Given, Position: at}
	var holds *starlark.Function
	if err := starlark.UnpackArgs("given", args, kwargs, "phrase", &b.Phrase, "run", &b.function, "holds??", &holds); err != nil {
		return err
	}
	if key, ok := l.parameterKey(b.Phrase); ok {
		if holds != nil {
			return diag.Problem{Message: "holds is for phrases, and " + b.Phrase + " is a parameter", Remedy: "remove it: a parameter is read back with get"}
		}
		return l.bind(bindingKey{Given, true, key}, b, "sut", "value")
	}
	if holds != nil {
		b.Holds = &Binding{Binder: Then, Phrase: b.Phrase, Position: at, function: holds}
		if err := l.keep(holds, "sut"); err != nil {
			return err
		}
	}
	err := l.bind(bindingKey{Given, false, phraseKey(b.Phrase)}, b, "sut")
	if err != nil && l.keep(b.function, "sut", "value") == nil {
		return diag.Problem{Message: fmt.Sprintf("the function takes a value, but %q is not a parameter", b.Phrase),
			Remedy: "name a parameter as the requirements do, or let the function take only (sut)"}
	}
	return err
}

func (l *loader) bind(key bindingKey, b *Binding, arguments ...string) error {
	if err := l.keep(b.function, arguments...); err != nil {
		return err
	}
	if first := l.bindings[key]; first != nil {
		return diag.Problem{Message: fmt.Sprintf("%s(%q) is already bound at %s", b.Binder, b.Phrase, first.Position),
			Remedy: "keep one binding; it can tell services apart by sut.service"}
	}
	b.Order, b.OfParameter = len(l.Bindings), key.parameter
	l.bindings[key], l.Bindings = b, append(l.Bindings, b)
	return nil
}

// A Scene is what bindings may know of the generated case that they serve.
type Scene struct {
	Service string
	Values  spec.Assignment
	// In is what the service is called with, and Out what it returned.
	In, Out target.Values
	// Calls are those that the stimulus made of stubs.
	Calls target.CallLog
}

// Stage lets the trial's bindings see a scene, as it is whenever they look.
func (l *Library) Stage(t *language.Trial, scene *Scene) { l.state(t).scene = scene }

// Perform runs a Given or a When, with the value if it binds a parameter, and
// returns the function's result for such a one. A check that fails in it, or
// False from the binding of a phrase, is an error.
func (l *Library) Perform(t *language.Trial, b *Binding, value ...target.Datum) (result target.Datum, err error) {
	s := l.state(t)
	args := starlark.Tuple{s}
	heading := string(b.Binder) + " " + b.Phrase
	for _, d := range value {
		args, heading = append(args, starlarkOf(d)), heading+" = "+d.String()
	}
	var returned starlark.Value
	checks := s.collect(func() {
		t.Expand(func() string {
			returned, err = s.call(b.function, args, nil)
			return heading
		})
	})
	if returned == starlark.False && len(value) == 0 {
		checks = append(checks, s.returned("its result", false))
	}
	if i := slices.IndexFunc(checks, isFailed); i >= 0 && t.Session.Err() == nil {
		return result, fmt.Errorf("%s: %s failed: %s: expected %s, got %s", b.Position, heading, checks[i].Subject, checks[i].Expected, checks[i].Actual)
	}
	if err != nil || len(value) == 0 {
		return result, err
	}
	// Only an input's result is used; a set-up may end in any expression.
	if result, err = datumOf(returned); err != nil {
		err = &scriptError{b.Position, "the result of " + heading + " cannot be sent: " + err.Error(), nil}
	}
	return result, err
}

// Judge runs a Then and returns its checks: at least one, which is Unknown if
// the function came to no conclusion. They are not added to the record.
func (l *Library) Judge(t *language.Trial, b *Binding) (checks []record.Check, err error) {
	defer t.Observing()()
	s := l.state(t)
	var returned starlark.Value
	checks = s.collect(func() {
		t.Expand(func() string {
			returned, err = s.call(b.function, starlark.Tuple{s}, nil)
			return "then " + b.Phrase
		})
	})
	for i := range checks {
		checks[i].Subject = b.Phrase + ": " + checks[i].Subject
	}
	open := record.Check{Subject: b.Phrase, Expected: "True", Verdict: record.Unknown}
	switch truth, decided := returned.(starlark.Bool); {
	case err != nil:
		open.Actual = err.Error()
		if checks = append(checks, open); language.Inconclusive(err) {
			err = nil
		}
	case decided && (len(checks) == 0 || s.last.tail || !bool(truth) && checks[len(checks)-1].Verdict == record.Passed):
		checks = append(checks, s.returned(b.Phrase, bool(truth)))
	case len(checks) == 0:
		open.Actual = fmt.Sprintf("its binding at %s made no check and returned %s, not True or False", b.Position, returned)
		checks = append(checks, open)
	}
	return checks, err
}

// errOutsideCase is for a built-in that needs a case, called at the top level.
var errOutsideCase = errors.New("this can be called only while a case runs: put it in a function")
