package monitor

// @relation(TOR-MONITOR-19, scope=file)

import (
	"time"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/spec"
)

// A duty is what each trigger of a pattern demands: a timing of the response, or of its negation.
type duty struct {
	timing  spec.Timing
	negated bool
}

// notJustAfter is the opposite of spec.AfterLimit. It forbids the first response to come
// one sample after the limit.
const notJustAfter spec.Timing = "not just after"

// opposites gives the duty outside a scope with "only", as FRET defines it.
var opposites = map[spec.Timing]duty{
	spec.Immediately: {spec.Immediately, true},
	spec.Next:        {spec.Next, true},
	spec.Finally:     {spec.Finally, true},
	spec.Always:      {spec.Eventually, true},
	spec.Never:       {spec.Eventually, false},
	spec.Eventually:  {spec.Always, true},
	spec.WithinLimit: {spec.ForLimit, true},
	spec.ForLimit:    {spec.WithinLimit, true},
	spec.AfterLimit:  {notJustAfter, true},
	spec.UntilStop:   {spec.BeforeStop, true},
	spec.BeforeStop:  {spec.UntilStop, true},
}

func dutyOf(p *spec.Pattern) duty {
	switch {
	case p.Scope.Only():
		return opposites[p.Timing]
	case p.Timing == spec.Never:
		return duty{spec.Always, true}
	}
	return duty{p.Timing, false}
}

// A hearing is one pass of a pattern over a run.
type hearing struct {
	*reader
	*spec.Pattern
	duty
	// limit is that of the timing, in samples.
	limit int
	// due is true where the response is as the duty wants it.
	due, stop truths
	finding   signal.Finding
	// marked is the sample up to which violations have been looked for.
	marked int
	// kept lists the demands that were met, in order.
	kept []kept
	// unstopped is set if the run ended before the stop of some demand.
	unstopped bool
}

// A kept demand arose at its trigger, and was met by the samples from from up to to.
type kept struct {
	trigger, from, to int
	// whole is false if the scope cut it short.
	whole bool
}

// A truths finds, from any sample on, the next at which a formula is of some kind.
type truths struct {
	values []float64
	// Each of these has, for a sample, the first from there on that is so, or the end of the run.
	isTrue, isFalse, mayBeTrue, mayBeFalse []int32
}

func newTruths(values []float64) truths {
	next := func(is func(float64) bool) []int32 {
		places := make([]int32, len(values)+1)
		places[len(values)] = int32(len(values))
		for k := len(values) - 1; k >= 0; k-- {
			places[k] = places[k+1]
			if is(values[k]) {
				places[k] = int32(k)
			}
		}
		return places
	}
	return truths{
		values: values,
		isTrue: next(func(v float64) bool { return v == 1 }), isFalse: next(func(v float64) bool { return v == 0 }),
		mayBeTrue: next(func(v float64) bool { return v != 0 }), mayBeFalse: next(func(v float64) bool { return v != 1 }),
	}
}

// hear judges every demand of a pattern, with a limit in samples.
func hear(m *Monitor, run Run, limit int) *hearing {
	p := m.Behaviour.Pattern
	h := &hearing{reader: newReader(m, run), Pattern: p, duty: dutyOf(p), limit: limit}
	h.stretches = h.scope(p)
	due := h.values(p.Response)
	if h.negated {
		due = signal.Not(due)
	}
	h.due = newTruths(due)
	if p.Stop != nil {
		h.stop = newTruths(h.values(p.Stop))
	}
	for k, inside := range h.inside(p) {
		if !signal.Known(inside) {
			h.leaveUndefined(k, k)
			break
		}
	}
	for _, s := range h.stretches {
		for k := s.from; k < s.to && (k == s.from || p.Trigger != spec.AtStart); k++ {
			if fired := h.fired(s, k); fired == 1 {
				h.decide(s, k)
			} else if fired != 0 {
				h.leaveUndefined(k, k)
			}
		}
	}
	return h
}

// fired says whether a demand arises at a sample of a stretch.
func (h *hearing) fired(s stretch, k int) float64 {
	holds := 1.0
	if h.Condition != nil {
		holds = h.values(h.Condition)[k]
	}
	switch {
	case h.Trigger == spec.Whenever || h.timing == spec.Always && k == s.from:
		return holds
	case k > s.from:
		return signal.And(holds, 1-h.values(h.Condition)[k-1])
	case s.unsureStart:
		return signal.And(holds, signal.Unknown)
	}
	return holds
}

// decide judges the demand that arises at a sample.
func (h *hearing) decide(s stretch, k int) {
	switch h.timing {
	case spec.Immediately:
		h.throughout(k, k, k+1, true)
	case spec.Next:
		h.at(s, k, k+1)
	case spec.Always:
		h.throughout(k, k, s.to, true)
	case spec.ForLimit:
		h.lasting(s, k)
	case spec.WithinLimit:
		h.sometime(s, k, k+h.limit)
	case spec.Eventually:
		h.eventually(s, k)
	case spec.Finally:
		h.finally(s, k)
	case spec.AfterLimit:
		h.after(s, k)
	case notJustAfter:
		h.notJustAfter(s, k)
	case spec.UntilStop:
		h.until(s, k)
	case spec.BeforeStop:
		h.before(s, k)
	}
}

// holds reports whether the response is as due at each sample from from up to to. If not, it
// marks the violations or leaves the demand open.
func (h *hearing) holds(trigger, from, to int) bool {
	doubtful := int(h.due.mayBeFalse[from])
	switch {
	case doubtful >= to:
		return true
	case int(h.due.isFalse[from]) >= to:
		h.leaveUndefined(trigger, doubtful)
	default:
		h.mark(h.due.isFalse, from, to)
	}
	return false
}

// mark notes as violated the samples of some kind, and looks at none twice.
func (h *hearing) mark(next []int32, from, to int) {
	for k := int(next[max(from, h.marked)]); k < to; k = int(next[k+1]) {
		h.finding.Violated.Add(k, k+1)
	}
	h.marked = max(h.marked, to)
}

func (h *hearing) throughout(trigger, from, to int, whole bool) {
	if h.holds(trigger, from, to) {
		h.kept = append(h.kept, kept{trigger: trigger, from: from, to: to, whole: whole})
	}
}

// at demands the response at one sample, if the stretch has it.
func (h *hearing) at(s stretch, trigger, sample int) {
	if sample < s.to {
		h.throughout(trigger, sample, sample+1, true)
	} else {
		h.cut(s, trigger)
	}
}

// cut ends a demand that its stretch does not decide. It is void if the scope has ended.
func (h *hearing) cut(s stretch, trigger int) {
	if s.to == h.samples {
		h.finding.Leave(trigger)
	} else if s.openEnd {
		h.leaveUndefined(trigger, s.to)
	}
}

func (h *hearing) lasting(s stretch, k int) {
	end := k + h.limit + 1
	if end <= s.to || s.to < h.samples && !s.openEnd {
		h.throughout(k, k, min(end, s.to), end <= s.to)
	} else if h.holds(k, k, s.to) {
		h.cut(s, k)
	}
}

// sometime demands the response by a deadline.
func (h *hearing) sometime(s stretch, k, deadline int) {
	came, doubtful := int(h.due.isTrue[k]), int(h.due.mayBeTrue[k])
	switch {
	case came <= deadline && came < s.to:
		h.kept = append(h.kept, kept{trigger: k, from: came, to: came + 1, whole: true})
	case deadline >= s.to:
		h.cut(s, k)
	case doubtful <= deadline:
		h.leaveUndefined(k, doubtful)
	default:
		h.finding.Violated.Add(deadline, min(doubtful, s.to))
	}
}

func (h *hearing) eventually(s stretch, k int) {
	if s.openEnd {
		h.sometime(s, k, s.to)
	} else {
		h.sometime(s, k, s.to-1)
	}
}

func (h *hearing) finally(s stretch, k int) {
	if s.openEnd && (s.to < h.samples || h.due.values[s.to-1] != 1) {
		h.cut(s, k)
	} else {
		h.at(s, k, s.to-1)
	}
}

func (h *hearing) after(s stretch, k int) {
	due := k + h.limit + 1
	quiet := min(due, s.to)
	early, doubtful := int(h.due.isTrue[k]), int(h.due.mayBeTrue[k])
	switch {
	case early < quiet:
		h.mark(h.due.isTrue, k, quiet)
	case doubtful < quiet:
		h.leaveUndefined(k, doubtful)
	case due < s.to && h.due.values[due] == 0:
		h.finding.Violated.Add(due, due+1)
	default:
		h.at(s, k, due)
	}
}

func (h *hearing) notJustAfter(s stretch, k int) {
	due := k + h.limit + 1
	quiet := min(due, s.to)
	doubtful := int(h.due.mayBeFalse[k])
	switch {
	case int(h.due.isFalse[k]) < quiet:
		// The response has come before, and the demand is void.
	case doubtful < quiet:
		h.leaveUndefined(k, doubtful)
	default:
		h.at(s, k, due)
	}
}

func (h *hearing) until(s stretch, k int) {
	stop, doubtful := min(int(h.stop.isTrue[k]), s.to), min(int(h.stop.mayBeTrue[k]), s.to)
	switch {
	case !h.holds(k, k, doubtful):
	case doubtful < stop:
		h.leaveUndefined(k, doubtful)
	case stop == h.samples:
		h.unstopped = true
	case stop > k:
		h.kept = append(h.kept, kept{trigger: k, from: k, to: stop, whole: stop < s.to})
	}
}

func (h *hearing) before(s stretch, k int) {
	stop, mayStop := int(h.stop.isTrue[k]), int(h.stop.mayBeTrue[k])
	came, mayCome := int(h.due.isTrue[k]), int(h.due.mayBeTrue[k])
	switch {
	case came < min(mayStop, s.to):
		h.kept = append(h.kept, kept{trigger: k, from: came, to: came + 1, whole: stop < s.to})
	case mayStop >= s.to:
		h.unstopped = h.unstopped || s.to == h.samples
	case stop < s.to && stop <= mayCome:
		h.finding.Violated.Add(stop, stop+1)
	default:
		h.leaveUndefined(k, min(mayStop, mayCome))
	}
}

// leaveUndefined leaves a demand open because a formula has no value at a sample.
func (h *hearing) leaveUndefined(trigger, sample int) {
	if h.finding.Open == 0 {
		h.finding.Undecided = "a formula of the requirement has no value at " + h.Clock.Show(sample) +
			"; look for a sample that is missing, a division by zero or the root of a negative number"
		if looksAhead(h.Pattern) {
			h.finding.Undecided += ", or a look past the end of the run"
		}
	}
	h.finding.Leave(trigger)
}

// judgePattern gives the verdict of FRET's formula where that is false. What holds only because
// the run has ended, or only if the samples are taken for exact, stays open.
func judgePattern(m *Monitor, run Run) *hearing {
	p, closed := m.Behaviour.Pattern, run
	limit := p.Limit.AtMost(time.Duration(run.Clock))
	run.Unfinished = true
	h := hear(m, run, limit)
	if h.finding.Open > 0 && !closed.Unfinished {
		h.finding.Violated = hear(m, closed, limit).finding.Violated
	}
	if margin := run.Slack + run.Lag; margin > 0 && p.Limit.Time > 0 && h.finding.Open == 0 && len(h.kept) > 0 {
		h.demandMargin(margin)
	}
	return h
}

// demandMargin leaves the finding open unless a limit on the clock is kept with samples to spare.
func (h *hearing) demandMargin(margin int) {
	stricter := h.limit - margin
	if h.timing == spec.ForLimit {
		stricter = h.limit + h.Slack
	}
	if stricter < 0 || len(hear(h.Monitor, h.Run, stricter).finding.Violated) > 0 {
		h.finding.Leave(h.kept[0].trigger)
		h.finding.Undecided = signal.Unsure(h.Clock, margin)
	}
}
