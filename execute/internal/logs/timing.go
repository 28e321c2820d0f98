package logs

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dossier/dossier/execute/internal/signal"
)

const (
	// maxDrift is the share by which the recorder's clock may differ from the rate of its rows.
	maxDrift = 0.001
	// Jitter is told from another rate only with so many rows.
	minJitteryRows = 9
)

// A timing is what the rows of a log tell of time.
type timing struct {
	// start is the time of the first row, in nanoseconds.
	start float64
	// times has that of each row from there on, moved to its place if the rows are regular.
	times []float64
	// sampled is set unless the recorder wrote a row only at each change.
	sampled bool
	// period is the usual time between rows, or 0 for a log of one moment.
	period time.Duration
	// regular is set if each row has a place of its own at a multiple of the period, and
	// jittery if some were moved there.
	regular, jittery bool
}

// measure finds the rate of the rows, and counts all times from the first.
func (l *log) measure() {
	l.start = l.rows.Times[0]
	var intervals []float64
	for i, at := range l.rows.Times {
		l.times = append(l.times, at-l.start)
		if i > 0 && l.times[i] > l.times[i-1] {
			intervals = append(intervals, l.times[i]-l.times[i-1])
		}
	}
	l.sampled = !l.file.OnChange()
	if len(intervals) > 0 {
		slices.Sort(intervals)
		median := intervals[(len(intervals)-1)/2]
		l.period = time.Duration(median)
		l.regularise(median)
	}
	end := l.times[len(l.times)-1]
	for _, c := range l.columns {
		for i, row := range c.Rows {
			c.Times[i] = l.times[row]
		}
		c.Last = end
	}
}

// regularise moves the rows to the multiples of the plainest period that they keep to.
func (l *log) regularise(median float64) {
	places, periods := make([]float64, len(l.times)), 0.0
	for i := 1; i < len(l.times); i++ {
		passed := math.Round((l.times[i] - l.times[i-1]) / median)
		if passed == 0 {
			return
		}
		periods += passed
		places[i] = periods
	}
	mean := l.times[len(l.times)-1] / periods
	candidates := []float64{float64(l.cycle)}
	for digits := range 10 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(mean, 'e', digits, 64), 64)
		candidates = append(candidates, math.Round(rounded))
	}
	for _, jittery := range []bool{false, true} {
		for _, period := range candidates {
			if period > 0 && l.keepsTo(places, period, jittery) {
				l.period, l.regular, l.jittery = time.Duration(period), true, jittery
				for i := range l.times {
					l.times[i] = places[i] * period
				}
				return
			}
		}
	}
}

func (l *log) keepsTo(places []float64, period float64, jittery bool) bool {
	if jittery && (!l.sampled || len(places) < minJitteryRows) {
		return false
	}
	// A row may be off by less than half a period, as may the first, and by the drift since then.
	allowed := period / 1000
	if jittery {
		allowed = period
	}
	early, late := 0.0, 0.0
	for i, at := range l.times {
		drift := 0.0
		if jittery && i > 0 {
			drift = maxDrift * (at - l.times[i-1])
		}
		off := at - places[i]*period
		early, late = min(early+drift, off), max(late-drift, off)
		if off-early > allowed || late-off > allowed {
			return false
		}
	}
	return true
}

// finest gives the longest step on which each row falls, or else the shortest that the limit on
// samples allows. Where values hold from row to row, each time of a requirement falls on it too.
func (l *log) finest(most int) (step time.Duration, exact bool) {
	end := time.Duration(l.times[len(l.times)-1])
	for _, at := range l.times {
		step = greatestDivisor(step, time.Duration(at))
	}
	if !l.sampled || step == 0 {
		for _, limit := range append(slices.Clip(l.limits), l.cycle) {
			step = greatestDivisor(step, limit)
		}
	}
	switch {
	case step == 0:
		return time.Second, true
	case int(end/step) < most:
		return step, true
	}
	for step = time.Nanosecond; ; step *= 10 {
		for _, factor := range []time.Duration{1, 2, 5} {
			if int(end/(step*factor)) < most {
				return step * factor, false
			}
		}
	}
}

func greatestDivisor(a, b time.Duration) time.Duration {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (l *log) unitHint() string {
	if l.file.UnitStated {
		return ""
	}
	return `, or name the unit of its times, as in "time [ms]"`
}

// showTime words a time from the first row as the log has it.
func (l *log) showTime(d time.Duration) string { return show(time.Duration(l.start) + d) }

func show(d time.Duration) string { return signal.Clock(d).Show(1) }

// hasRowEachCycle reports whether the rows are the project's cycles, one each.
func (l *log) hasRowEachCycle() bool { return l.sampled && l.regular && l.period == l.cycle }
