package monitor

import (
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/record"
)

// A course is what an action needs whose demands have a delay, a stop or a longest duration.
type course struct {
	// demands are judged once all are known, since a trigger may take over from the one before.
	demands []demand
	stop    truths
	// oldest is the first demand whose delay may still be running.
	oldest int
	// early holds the samples at which the result came before its delay was over.
	early []int
	// limited is set once the result was seen to end in time, and by the target's own doing.
	limited bool
}

func (a *action) hasCourse() bool { return a.After.Stated() || a.AtMost.Stated() || len(a.Until()) > 0 }

// delay is the number of samples from a trigger to its demand.
func (a *action) delay() int { return a.After.AtLeast(time.Duration(a.watch.Clock)) }

// mustCome reports whether the result is demanded, and not only limited.
func (a *action) mustCome() bool { return !a.AtMost.Stated() || a.Timed() || a.After.Stated() }

func (a *action) runCourse() {
	w := a.watch
	if len(a.Until()) > 0 {
		a.stop = w.stopOf(a.Action)
	}
	for i, d := range a.demands {
		// Where events overlap, software may count from either.
		d.next = d.until
		if w.edged {
			d.next = w.samples
		}
		if w.edged && i+1 < len(a.demands) {
			d.next = a.demands[i+1].from
		}
		if !d.expected.known() {
			a.leave(d.from, a.noResult(d.from))
			continue
		}
		d = a.stopped(d)
		if a.mustCome() {
			a.follow(d, i)
		}
		if a.AtMost.Stated() {
			a.limitStretches(d)
		}
	}
}

// stopped ends a demand at its stop.
func (a *action) stopped(d demand) demand {
	if len(a.Until()) == 0 {
		return d
	}
	stop := int(a.stop.mayBeTrue[d.from])
	if stop < d.lapse {
		d.lapse, d.open = stop, ""
		if a.stop.values[stop] != 1 {
			d.open = "a condition under \"until\" has no value at " + a.watch.Clock.Show(stop) + "; " + noResultRemedy
		}
	}
	return d
}

// follow waits out the delay of a demand, and then judges it as any other.
func (a *action) follow(d demand, index int) {
	w := a.watch
	a.expect(d.expected)
	if !a.After.Stated() {
		a.decide(d)
		return
	}
	due := d.from + a.delay()
	if !a.waits(d, index, min(due, d.lapse)) || w.edged && d.next <= a.deadline(due) && d.next < w.samples {
		return
	}
	if due >= d.lapse {
		a.cut(d)
		return
	}
	d.from = due
	a.decide(d)
}

// slack is by how many samples the measure of a time may be off.
func (a *action) slack(inCycles bool) int {
	if inCycles && a.watch.EachCycle {
		return 0
	}
	return a.watch.Slack
}

// mayBeLate reports whether a result that was seen in time may have come after its deadline.
func (a *action) mayBeLate(d demand, came int) bool {
	inCycles := a.WithinCycles && a.After.Time == 0
	return a.Within > 0 && came+a.slack(inCycles) > a.deadline(d.from)
}

// waits reports whether the result keeps from coming before a sample. It may come for
// another requirement, or for an earlier trigger; the demand is then void.
func (a *action) waits(d demand, index, due int) bool {
	w := a.watch
	early := a.arriving.Skip(d.from, due, func(k int) bool { return !a.comesAt(k) })
	switch {
	case early == due:
		return true
	case a.dueEarlier(index, early), w.calledBy((*action).exact, change{a.result, early}, d.from):
	case early+a.slack(a.After.Cycles > 0) >= d.from+a.delay():
		a.leave(d.from, signal.Unsure(w.Clock, w.Slack))
	default:
		a.early = append(a.early, early)
		a.wrong(d, early, early+1)
	}
	return false
}

// dueEarlier reports whether a demand before some other still stands at a sample, and is due there.
func (a *action) dueEarlier(index, sample int) bool {
	over := func(d demand) bool { return d.lapse <= sample || a.deadline(d.from+a.delay()) < sample }
	for a.oldest < index && over(a.demands[a.oldest]) {
		a.oldest++
	}
	return a.oldest < index && a.demands[a.oldest].from+a.delay() <= sample
}

// comesAt reports whether the result is there at a sample, and was not before.
func (a *action) comesAt(sample int) bool {
	if !a.right(sample) {
		return false
	}
	var before float64
	if sample > 0 {
		before = a.signal.Values[sample-1]
	} else if !slices.Contains(a.watch.Unprimed, a.result) {
		before = a.rest()
	} else {
		return false
	}
	return signal.Known(before) && !a.expected.accepts(a.signal.Type, before)
}

// holdUntil judges a demand with a stop, whose result has come in time.
func (a *action) holdUntil(d demand, came int) {
	w := a.watch
	ended := a.lasting.Skip(came, d.lapse, a.right)
	a.show(shown{Interval: record.Interval{From: came, To: ended}, expected: d.expected, trigger: d.trigger})
	switch {
	case ended < d.lapse:
		a.wrong(d, ended, max(ended+1, a.dropping.Skip(ended, d.lapse, func(k int) bool { return !a.right(k) })))
	case d.open != "":
		a.leave(d.from, d.open)
	case a.mayBeLate(d, came):
		a.leave(d.from, signal.Unsure(w.Clock, w.Slack))
	case d.lapse == w.samples:
		a.proof.unstopped = true
	default:
		a.finding.Met++
		// Only a result that has lasted up to its stop tells that from one that ends by itself.
		if ended > came+1 && a.stop.values[d.lapse] == 1 {
			a.prove(d, record.Interval{From: came, To: ended}, false)
		} else {
			a.proof.unstopped = true
		}
	}
}

// limitStretches demands that the result never last longer than it may, up to the next trigger.
func (a *action) limitStretches(d demand) {
	w := a.watch
	a.expect(d.expected)
	most, end := a.AtMost.AtMost(time.Duration(w.Clock)), min(d.next, d.lapse)
	for from := d.from; from < end; {
		to := from
		for to < end && a.right(to) {
			to++
		}
		if to > from && (from == d.from || !w.edged || !w.calledBy((*action).exact, change{a.result, from}, d.from)) {
			a.limitStretch(d, record.Interval{From: from, To: to}, most, end)
		}
		from = to + 1
	}
}

func (a *action) limitStretch(d demand, in record.Interval, most, end int) {
	w := a.watch
	length := in.To - in.From
	slack := w.Slack
	if a.AtMost.Time == 0 {
		slack = 0
	}
	switch {
	case length > most:
		a.wrong(d, in.From+most, in.To)
	case in.To == w.samples:
		a.leave(in.From, "")
	case in.To == end:
		// The conditions have ended, or another trigger has come.
	case !signal.Known(a.signal.Values[in.To]):
		a.leave(in.From, w.phraseUndefined(in.To))
	case length+slack > most:
		a.leave(in.From, signal.Unsure(w.Clock, slack))
	default:
		a.limited = a.limited || length == most || !w.inputChanges(max(in.To-1, in.From+1), in.To)
		if !a.mustCome() {
			a.finding.Met++
		}
	}
}

// inputChanges reports whether an input takes a new value at one of some samples, both included.
func (w *watch) inputChanges(first, last int) bool {
	for _, i := range w.Inputs {
		x := w.Signals[i].Values
		for k := first; k <= last; k++ {
			if signal.Differ(x[k], x[k-1]) {
				return true
			}
		}
	}
	return false
}

// limitLack says why the run does not show a longest duration, and is empty if it does.
func (a *action) limitLack() string {
	if a.limited {
		return ""
	}
	return a.signal.Name + " never ended by itself, so software without the limit would pass; " +
		"add a case that calls for it for longer than " + a.AtMost.String()
}
