package monitor

// @relation(TOR-MONITOR-3, scope=file)

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// An action is one demand of a requirement, on one run.
type action struct {
	*spec.Action
	watch  *watch
	name   string
	result int
	signal *signal.Signal
	// operands are what the action reads.
	operands []*spec.Variable
	// due holds the expectation at each sample, for an action that carry follows.
	due []expectation

	finding  signal.Finding
	violated []record.Interval
	// shown holds, in order, where the result was demanded and found.
	shown []shown
	proof proof

	// The scanners are good for as long as the expectation stays.
	expected                            expectation
	arriving, coming, lasting, dropping signal.Scanner
	// missing finds the samples that the result lacks.
	missing signal.Scanner
	course
}

type shown struct {
	record.Interval
	expected expectation
	// trigger is the sample at which the demand arose.
	trigger int
}

// A demand is one occasion on which an action is due.
type demand struct {
	expected expectation
	// It arises at from, and its conditions and its value stay up to until.
	from, until int
	// trigger is from, before any delay. next is where another demand takes over.
	trigger, next int
	// At lapse it becomes void or, if open is not empty, can no longer be decided.
	lapse int
	open  string
	// From withdrawal on, the target has ended the conditions for no known reason,
	// so that a wrong result may or may not be a fault.
	withdrawal int
}

// judge goes through the triggers. Without a When, a demand arises as the
// conditions come to hold, and again whenever the expected value changes.
func (a *action) judge() signal.Finding {
	w := a.watch
	var lapses, withdrawals search
	for i := 0; i < len(w.phases); i++ {
		p := w.phases[i]
		if p.undefined {
			a.leave(p.from, w.undefined(p.from))
		}
		if !p.applies {
			continue
		}
		first := i
		for i+1 < len(w.phases) && w.phases[i+1].applies {
			i++
		}
		lapse := lapses.next(w, first, func(s state) bool { return s.lapsed || s.lost })
		withdrawal := withdrawals.next(w, first, func(s state) bool { return s.withdrawn })
		from, to := a.skipStart(p.from, w.end(i))
		for from < to {
			d := demand{from: from, trigger: from, lapse: lapse, withdrawal: withdrawal}
			d.expected, d.until = a.expectedFrom(from, to)
			if a.hasCourse() {
				a.demands = append(a.demands, a.limit(d))
			} else {
				a.decide(a.limit(d))
			}
			from = d.until
		}
	}
	a.runCourse()
	return a.conclude()
}

func (a *action) conclude() signal.Finding {
	w, f := a.watch, &a.finding
	slices.SortStableFunc(a.violated, func(x, y record.Interval) int { return x.From - y.From })
	for _, in := range a.violated {
		f.Violated.Add(in.From, in.To)
	}
	slices.SortStableFunc(a.shown, func(x, y shown) int { return x.From - y.From })

	f.Requirements = []string{w.Behaviour.Requirement}
	f.Curves = []string{a.signal.Name}
	f.Subject = a.signal.Name
	f.Expected = a.wording()
	f.Resolve(w.Clock, a.Within)
	if len(a.violated) > 0 {
		f.Seen = signal.Show(a.signal.Type, a.signal.Values[a.violated[0].From])
		if slices.Contains(a.early, a.violated[0].From) {
			f.Seen += " too soon,"
		}
	}
	if f.Idle() && a.proof.unstopped {
		f.Undecided = "the run ends before its stop"
	}
	f.Require(a.name, a.lack())
	if a.AtMost.Stated() && a.mustCome() {
		f.Require(a.name+" for at most "+a.AtMost.String(), a.limitLack())
	}
	return *f
}

func (a *action) wording() string {
	text := strconv.FormatBool(!a.Negated)
	if a.Target != nil {
		text = a.Wording()
	}
	if a.After.Stated() {
		text += " after " + a.After.String()
	}
	if a.Within > 0 {
		text += " within " + signal.Clock(a.Within).Show(1)
	}
	if a.For > 0 {
		text += fmt.Sprintf(" for at least %s", signal.Clock(a.For).Show(1))
	}
	if a.AtMost.Stated() {
		text += " for at most " + a.AtMost.String()
	}
	for i, c := range a.Until() {
		text += []string{" until ", " and "}[min(i, 1)] + c.Text
	}
	return text
}

// leave counts a demand as not decided. An empty reason is that the run has ended.
//
// @implements TOR-MONITOR-5
func (a *action) leave(sample int, why string) {
	if a.finding.Open == 0 {
		a.finding.Undecided = why
	}
	a.finding.Leave(sample)
}

// skipStart moves a demand past a model's state before its first step, if it says
// what a step is to make of the result. It skips that step too where it is not
// known what the model remembers then.
func (a *action) skipStart(from, to int) (int, int) {
	w := a.watch
	lost := func(v *spec.Variable) bool { return w.unprimed(v) && !w.before(v, 0).Known() }
	if from == 0 && slices.ContainsFunc(a.operands, lost) {
		return 1, to
	}
	if w.Lag == 0 || from > w.Lag || a.Target == nil || w.samples <= w.Lag {
		return from, to
	}
	forgotten := func(v *spec.Variable) bool { return isPrevious(v) && !w.value(v, w.Lag).Known() }
	untouched := w.value(a.Target, 0) == a.Target.Default
	switch {
	case slices.ContainsFunc(a.operands, forgotten):
		return w.Lag + 1, to
	case w.readsResult(a.operands), slices.ContainsFunc(a.operands, isPrevious):
		return w.Lag, max(to, w.Lag+1)
	case untouched && w.readsResult(w.standing()):
		return w.Lag, max(to, w.Lag+1)
	}
	return from, to
}

func (a *action) expectedAt(sample int) expectation {
	if a.due != nil {
		return a.due[sample]
	}
	return a.evaluate(a.watch.beforeStep(sample))
}

// expectedFrom returns what is due at a sample, and the sample up to which it stays the same.
func (a *action) expectedFrom(from, to int) (expected expectation, until int) {
	w := a.watch
	expected = a.expectedAt(from)
	if len(a.operands) == 0 {
		return expected, to
	}
	moves := func(v *spec.Variable) bool { return w.before(v, until) != w.before(v, until-1) }
	for until = from + 1; until < to; until++ {
		mayChange := a.due != nil || slices.ContainsFunc(a.operands, moves)
		if mayChange && !a.expectedAt(until).same(expected) {
			break
		}
	}
	return expected, until
}

// noResult says why the action demands nothing at a sample.
func (a *action) noResult(sample int) string {
	when := a.watch.Clock.Show(sample)
	_, err := a.Result(a.watch.beforeStep(sample))
	if err == nil || a.watch.lacksValue(a.operands, sample) {
		return fmt.Sprintf("%s has no value at %s; give what it reads a default value", a.Wording(), when)
	}
	return fmt.Sprintf("the action has no result at %s: %v; %s", when, err, noResultRemedy)
}

// deadline returns the last sample at which the result of a demand is in time.
//
// @implements TOR-MONITOR-1, TOR-MONITOR-18
func (a *action) deadline(from int) int {
	w := a.watch
	if !w.stimulated && from > 0 {
		return from + w.Clock.Within(a.Within)
	}
	return max(from, w.Lag) + max(w.Clock.Within(a.Within)-w.Lag, 0)
}

// decide judges one demand.
//
// @implements TOR-MONITOR-1, TOR-MONITOR-18
func (a *action) decide(d demand) {
	w := a.watch
	if !d.expected.known() {
		a.leave(d.from, a.noResult(d.from))
		return
	}
	a.expect(d.expected)
	deadline := a.deadline(d.from)
	if d.from < w.Lag && a.Within == 0 && !a.right(d.from) {
		a.wrong(d, d.from, d.from+1)
	}
	came := a.coming.Skip(d.from, min(deadline+1, d.lapse), func(k int) bool { return !a.right(k) })
	switch {
	case came > deadline && a.lacksSample(d.from, deadline):
		a.leave(d.from, "")
	case came > deadline:
		a.wrong(d, deadline, deadline+1)
	case came == d.lapse:
		a.cut(d)
	case len(a.Until()) > 0:
		a.holdUntil(d, came)
	default:
		a.hold(d, came)
	}
	if a.AtMost.Stated() {
		return
	}
	// From the deadline on, the result is due for as long as the conditions hold.
	for k := deadline; k < min(d.until, d.lapse); k++ {
		if !a.right(k) {
			a.wrong(d, k, k+1)
		}
	}
}

// expect makes the scanners look for another result.
func (a *action) expect(e expectation) {
	if !e.same(a.expected) {
		a.expected = e
		a.arriving, a.coming = signal.Scanner{}, signal.Scanner{}
		a.lasting, a.dropping = signal.Scanner{}, signal.Scanner{}
	}
}

// lacksSample reports whether the result may have come at a sample that was not recorded.
func (a *action) lacksSample(from, to int) bool {
	known := func(k int) bool { return signal.Known(a.signal.Values[k]) }
	return a.watch.gapped && a.Target != nil && a.missing.Skip(from, to, known) < to
}

// hold judges a demand whose result has come in time.
//
// @implements TOR-MONITOR-2
func (a *action) hold(d demand, came int) {
	w := a.watch
	// The result must last up to enough. If it lasts up to sure, no error of sampling matters.
	enough := came + max(w.Clock.AtLeast(a.For), 1)
	sure := 0
	if a.For > 0 {
		sure = enough + a.slack(a.ForCycles) + w.Lag
	}
	ended := a.lasting.Skip(came, min(max(enough, sure, d.until), d.lapse), a.right)
	a.show(shown{Interval: record.Interval{From: came, To: ended}, expected: d.expected, trigger: d.trigger})
	late := a.mayBeLate(d, came)
	brief := ended < sure && ended < d.lapse
	switch {
	case ended >= enough && w.Slack > 0 && (late || brief):
		a.leave(d.from, signal.Unsure(w.Clock, w.Slack))
	case ended >= enough:
		a.finding.Met++
		a.prove(d, record.Interval{From: came, To: min(ended, max(enough, d.until))}, brief)
	case ended == d.lapse:
		a.cut(d)
	default:
		// Marking stops at the next demand, lest a long hold be read many times.
		to, marked := ended+1, 0
		if n := len(a.violated); n > 0 {
			marked = a.violated[n-1].To
		}
		for to < min(enough, d.lapse) && to >= marked && !a.right(to) {
			to++
		}
		a.wrong(d, ended, to)
	}
}

func (a *action) right(sample int) bool {
	return a.expected.accepts(a.signal.Type, a.signal.Values[sample])
}

// cut ends a demand at its lapse. One that its While outlives is void, and one
// that the run outlives is open.
//
// @implements TOR-MONITOR-5
func (a *action) cut(d demand) {
	if d.open != "" || d.lapse == a.watch.samples {
		a.leave(d.from, d.open)
	}
}

func (a *action) wrong(d demand, from, to int) {
	n := len(a.violated)
	switch {
	case !signal.Known(a.signal.Values[from]):
		a.leave(from, a.watch.phraseUndefined(from))
	case from >= d.withdrawal:
		a.leave(d.from, a.withdrawn(d))
	case n > 0 && a.violated[n-1].From <= from && from <= a.violated[n-1].To:
		a.violated[n-1].To = max(a.violated[n-1].To, to)
	default:
		a.violated = append(a.violated, record.Interval{From: from, To: to})
	}
}

// maxShown bounds what is kept for coverage, for a result that changes all the
// time. Less can only lower the figures.
const maxShown = 100_000

func (a *action) show(s shown) {
	if len(a.shown) < maxShown && !a.watch.Clock.TooCoarse(a.Within) {
		a.shown = append(a.shown, s)
	}
}
