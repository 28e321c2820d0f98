package language

// @relation(TOR-VERDICT-1, scope=file)

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/execute/internal/unit"
	"github.com/dossier/dossier/model/record"
)

// A record keeps this many steps, this many checks of each verdict, and this
// many bytes of one step.
const (
	maxSteps  = 1000
	maxChecks = 1000
	maxText   = 2000
)

// A Trial is one run of one case. Its methods keep to the rule of units and
// write the record's steps; requests made on Session itself do neither.
type Trial struct {
	Sources
	Context context.Context
	Session *target.Session
	// Record starts as the case. A language may narrow its Requirements to those
	// that applied, and fill in Observations, Signals and NoCredit.
	Record *record.Record
	// Unit is the case's, or that of the operation which is running.
	Unit *unit.Unit

	// Target is the key under [targets] of the session's target.
	Target string
	// RealTime asks that simulated time keep pace with the clock.
	RealTime bool
	// Reference, if not nil, returns a session with a second target, just reset,
	// for the case to compare the first with. Against is its key under [targets].
	Reference func() (*target.Session, error)
	Against   string

	// Replay, if not nil, has the inputs that generated sequences are to give, in place of their own.
	Replay *record.Stimulus

	// Restart brings the target back to its first state in mid-case, and may replace Session.
	Restart func() error

	// Stepped counts the calls of Step.
	Stepped int
	// Called holds the calls of stubs that the last Call reached: for an operation, all that it made.
	Called target.CallLog

	// Script is the scripts' own state for this trial.
	Script any

	// Counts, if not nil, gets the code that the stimulus runs.
	Counts target.Counts
	// Services, if not nil, gets the name of each that the target is asked for.
	Services map[string]bool

	steps *[]record.Step
	// operations has the calls of stubs so far, of each operation that is under way.
	operations []target.CallLog
	noted      int
	checked    map[record.Verdict]int
}

// SettingUp sends the steps that follow to the record's set-up, or, with false,
// back to its steps. The code that a set-up runs earns no structural coverage.
func (t *Trial) SettingUp(yes bool) {
	if yes {
		t.steps = &t.Record.Setup
		t.countInto(nil)
		return
	}
	t.steps = &t.Record.Steps
	t.countInto(t.Counts)
}

// Observing keeps the requests that follow from earning structural coverage, until done is called.
func (t *Trial) Observing() (done func()) {
	counts, before := t.Counts, t.countInto(nil)
	t.Counts = nil
	return func() {
		t.Counts = counts
		t.countInto(before)
	}
}

func (t *Trial) countInto(counts target.Counts) (before target.Counts) {
	if t.Counts == nil && counts == nil {
		return nil // nothing is being counted
	}
	return t.Session.CountInto(counts)
}

// StartOver restarts the target and forgets the set-up so far, for the case to try another.
func (t *Trial) StartOver() error {
	t.Record.Setup, t.Record.Relied, t.Record.Demands = nil, nil, nil
	t.Script, t.noted = nil, 0
	clear(t.Counts)
	return t.Restart()
}

// Apart restarts the target for an experiment that is no part of the case, and that
// leaves nothing in the record. Its error is a target that broke.
func (t *Trial) Apart(experiment func()) error {
	if err := t.Restart(); err != nil {
		return err
	}
	defer t.Observing()()
	made, steps, noted := t.Record, t.steps, t.noted
	t.Record, t.steps, t.Script = &record.Record{Case: made.Case}, nil, nil
	experiment()
	t.Record, t.steps, t.noted = made, steps, noted
	return t.Session.Err()
}

// Note adds a step to the record.
func (t *Trial) Note(text string) { t.note(record.Step{Text: text}) }

func (t *Trial) note(step record.Step) {
	if t.steps == nil {
		t.SettingUp(false)
	}
	if t.noted++; t.noted <= maxSteps || len(step.Steps) > 0 {
		step.Text = Shorten(step.Text)
		*t.steps = append(*t.steps, step)
	}
}

// Shorten cuts a text to the length that a record keeps.
func Shorten(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}

// Expand adds a step whose own steps are those that do takes. The step's text
// is what do returns.
func (t *Trial) Expand(do func() string) {
	outer := t.steps
	var step record.Step
	t.steps = &step.Steps
	step.Text = do()
	t.steps = outer
	t.note(step)
}

// Check adds a comparison, whose verdict is Passed, Failed or Unknown.
func (t *Trial) Check(c record.Check) {
	if t.checked == nil {
		t.checked = map[record.Verdict]int{}
	}
	if t.checked[c.Verdict]++; t.checked[c.Verdict] <= maxChecks {
		c.Expected, c.Actual = Shorten(c.Expected), Shorten(c.Actual)
		t.Record.Checks = append(t.Record.Checks, c)
	}
}

// Call calls a service of the target, or an operation that a script defines.
func (t *Trial) Call(service string, in target.Values) (out target.Values, err error) {
	operation, owner := t.Scripts.Operation(service), t.Units.OfService(service)
	if operation != nil {
		owner = operation.Unit
	}
	if err := t.use(service, owner); err != nil {
		return nil, err
	}
	t.Expand(func() string {
		if operation == nil {
			if t.Services != nil {
				t.Services[service] = true
			}
			out, err = t.Session.Call(service, in)
			t.noteCalls(t.Session.Called)
			return "call " + service + "(" + in.String() + ")" + Outcome(out, err)
		}
		caller, before := t.Unit, t.Session.Requests()
		t.Unit = owner
		t.operations = append(t.operations, target.CallLog{})
		out, err = operation.Run(t, in)
		t.endOperation()
		t.Unit = caller
		if err == nil && t.Session.Requests() == before {
			err = Unknown("the operation " + service + " asked nothing of the target")
		}
		return "operation " + service + "(" + in.String() + ")" + Outcome(out, err)
	})
	return out, err
}

// Set establishes state.
func (t *Trial) Set(values target.Values) error {
	err := t.Session.Set(values)
	t.Note("set " + values.String() + Outcome(nil, err))
	return err
}

// Get reads state. The target may leave names out.
func (t *Trial) Get(names ...string) (target.Values, error) {
	for _, name := range names {
		if err := t.Observe(name); err != nil {
			return nil, err
		}
	}
	values, err := t.Session.Get(names...)
	t.Note("get " + strings.Join(names, ", ") + Outcome(values, err))
	return values, err
}

// Step advances the target by dt seconds. It suits a few steps, each worth a
// line of the record.
func (t *Trial) Step(dt float64, in target.Values) (target.Values, error) {
	t.Stepped++
	t.addToOperations(target.CallLog{Lack: callsInSteps})
	out, err := t.Session.Step(dt, in)
	t.Note(fmt.Sprintf("step %v s (%s)%s", dt, in, Outcome(out, err)))
	return out, err
}

// Observe notes that the case depends on reading a name. That is an error if it
// is an output service or a channel of a unit out of the case's reach.
func (t *Trial) Observe(name string) error {
	if owner := t.Units.OfSignal(name); owner != nil {
		return t.use(name, owner)
	}
	return nil
}

func (t *Trial) use(service string, owner *unit.Unit) error {
	switch {
	case owner == nil && t.Unit == t.Units.Top:
	case owner == nil:
		return fmt.Errorf("unit %s uses %s, which belongs to no unit; add it to the services of %[1]s or of a unit below", t.Unit.Name, service)
	case !t.Unit.Reaches(owner):
		return fmt.Errorf("unit %s uses %s, which belongs to %s; a unit may use only its own services and those of the units below it", t.Unit.Name, service, owner.Name)
	case owner.Name != t.Record.Unit:
		if i, found := slices.BinarySearch(t.Record.Relied, service); !found {
			t.Record.Relied = slices.Insert(t.Record.Relied, i, service)
		}
	}
	return nil
}

// Outcome words a reply for the end of a step.
func Outcome(values target.Values, err error) string {
	if refused, ok := errors.AsType[*target.Refused](err); ok {
		return " → error: " + refused.Why
	}
	if unsupported, ok := errors.AsType[*target.Unsupported](err); ok {
		return " → unsupported: " + unsupported.Why
	}
	switch {
	case err != nil:
		return " → no result"
	case len(values) > 0:
		return " → " + values.String()
	}
	return ""
}

// Inconclusive reports whether an error makes a verdict unknown, not error.
//
// @implements TOR-VERDICT-8
func Inconclusive(err error) bool {
	_, unknown := errors.AsType[Unknown](err)
	_, unsupported := errors.AsType[*target.Unsupported](err)
	return unknown || unsupported
}

// Conclude gives the record its verdict, from its checks and from the error
// that ended the case. Only a broken target outweighs a failed check.
//
// @implements TOR-VERDICT-6, TOR-VERDICT-8
func (t *Trial) Conclude(err error) {
	r := t.Record
	if t.noted > maxSteps {
		r.Steps = append(r.Steps, record.Step{Text: fmt.Sprintf("… of %d steps, the later ones are left out", t.noted)})
	}
	if n := t.checked[record.Passed] + t.checked[record.Failed] + t.checked[record.Unknown]; n > len(r.Checks) {
		r.Steps = append(r.Steps, record.Step{Text: fmt.Sprintf("… of %d checks, %d are shown", n, len(r.Checks))})
	}
	failed := slices.IndexFunc(r.Checks, func(c record.Check) bool { return c.Verdict == record.Failed })
	open := slices.IndexFunc(r.Checks, func(c record.Check) bool { return c.Verdict != record.Passed })
	_, broken := errors.AsType[*target.Broken](err)
	switch {
	case failed >= 0 && !broken:
		c := r.Checks[failed]
		r.Verdict, r.Reason = record.Failed, fmt.Sprintf("%s: expected %s, got %s", subject(c), c.Expected, c.Actual)
		if err != nil {
			r.Reason += "; then " + err.Error()
		}
	case err != nil && !Inconclusive(err):
		r.Verdict, r.Reason = record.Error, err.Error()
	case err != nil:
		r.Verdict, r.Reason = record.Unknown, err.Error()
	case open >= 0:
		r.Verdict, r.Reason = record.Unknown, subject(r.Checks[open])+": "+r.Checks[open].Actual
	case len(r.Checks) == 0:
		r.Verdict, r.Reason = record.Unknown, "the case checked nothing"
	default:
		r.Verdict, r.Reason = record.Passed, ""
	}
	r.Reason = Shorten(r.Reason)
	if r.Verdict != record.Unknown {
		r.Aside = ""
	}
}

func subject(c record.Check) string {
	if c.Requirement == "" {
		return c.Subject
	}
	return c.Requirement + ": " + c.Subject
}
