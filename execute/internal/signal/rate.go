package signal

// @relation(TOR-MONITOR-16, TOR-MONITOR-17, scope=file)

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/model/expr"
)

const (
	// Rows are steady if they have so many intervals, and three in four of those are
	// near the median. A column is busy if it has more different numbers than that.
	steadyIntervals = 8
	// gapPeriods is how many periods may pass without a value.
	gapPeriods = 3
)

// OnChange reports whether the recorder wrote a row only when something changed, so
// that the time between rows is recorded too. Any other recording is a series of
// samples, and says nothing of what lies between them.
func (r *Recording) OnChange() bool {
	last := make([]string, len(r.header))
	numbers := make([]map[float64]bool, len(r.header))
	var times []float64
	repeated := false
	reader := r.reader(r.body)
	for row, err := reader.Read(); err == nil; row, err = reader.Read() {
		if len(row) <= r.time {
			continue
		}
		at, timed := r.sample(Real, row[r.time])
		if !timed {
			continue
		}
		// The last row may repeat, to mark the end, and so may the first of two rows
		// that a simulator writes for an event.
		if repeated && at != times[len(times)-1] {
			return false
		}
		times, repeated = append(times, at), true
		for i, cell := range row[:min(len(row), len(last))] {
			cell = strings.TrimSpace(cell)
			if i == r.time || cell == "" || cell == last[i] {
				continue
			}
			last[i], repeated = cell, false
			if number, ok := r.sample(Real, cell); ok {
				if numbers[i] == nil {
					numbers[i] = map[float64]bool{}
				}
				numbers[i][number] = true
			}
			if len(numbers[i]) > steadyIntervals {
				return false
			}
		}
	}
	return !steady(intervals(times))
}

// intervals lists the times between different times, sorted.
func intervals(times []float64) (all []float64) {
	for i := 1; i < len(times); i++ {
		if times[i] > times[i-1] {
			all = append(all, times[i]-times[i-1])
		}
	}
	slices.Sort(all)
	return all
}

func steady(intervals []float64) bool {
	if len(intervals) < steadyIntervals {
		return false
	}
	median := intervals[len(intervals)/2]
	low, _ := slices.BinarySearch(intervals, median/2)
	high, _ := slices.BinarySearch(intervals, median*2)
	return 4*(high-low) >= 3*len(intervals)
}

// A Gap is a stretch in which a column of samples has no value.
type Gap struct {
	// From is the time of the last value before it, and Period the time that three in
	// four of the column's intervals keep to, or 0 if it has none.
	From, To, Period time.Duration
	// Samples is how many samples come before it.
	Samples int
}

// usualInterval is the time that three in four of the column's intervals keep to, or 0.
func (s *Series) usualInterval() time.Duration {
	all := intervals(s.Times)
	if len(all) == 0 {
		return 0
	}
	return time.Duration(all[3*(len(all)-1)/4])
}

// period is the usual interval, or a step if that is shorter.
func (s *Series) period(c Clock) time.Duration {
	return min(time.Duration(c), cmp.Or(s.usualInterval(), time.Duration(c)))
}

// LongestSilence is the time that may pass without a value: a step, and three periods or three steps.
func (s *Series) LongestSilence(c Clock) time.Duration {
	return max(gapPeriods*s.period(c), time.Duration(c)) + time.Duration(c.hair())
}

// Silences yields the ends of each stretch without a value that is longer than some time.
func (s *Series) Silences(longest time.Duration) iter.Seq2[time.Duration, time.Duration] {
	return func(yield func(from, to time.Duration) bool) {
		for i, at := range s.Times {
			next := s.Last
			if i+1 < len(s.Times) {
				next = s.Times[i+1]
			}
			if next-at > float64(longest) && !yield(time.Duration(at), time.Duration(next)) {
				return
			}
		}
	}
}

// FirstGap finds the first silence that is too long, and ends after the first sample.
func (s *Series) FirstGap(c Clock) (Gap, bool) {
	g := Gap{Period: s.usualInterval()}
	for from, to := range s.Silences(s.LongestSilence(c)) {
		if float64(to) > c.hair() {
			g.From, g.To = from, to
			g.Samples = max(c.Within(g.From+s.period(c)/2)+1, 0)
			return g, true
		}
	}
	return g, false
}

// Blank makes unknown the samples from the first gap on that is long beside the
// column's own period.
func (s *Series) Blank(samples []float64, c Clock) {
	own := max(c, Clock(s.usualInterval()))
	if gap, found := s.FirstGap(own); found {
		for k := max(c.Within(gap.From)+1, 0); k < len(samples); k++ {
			samples[k] = Unknown
		}
	}
}

// Blur returns the longest time between a change, in so many samples, and the value
// before it. The change may have come at any moment of that time.
func (s *Series) Blur(samples int, c Clock) time.Duration {
	longest := 0.0
	for i := 1; i < len(s.Times) && c.SampleOf(s.Times[i-1]) < samples; i++ {
		if s.Times[i] > 0 && Differ(s.Values[i], s.Values[i-1]) {
			// Of rows with one time, each may have been taken at any moment since the last.
			earlier, _ := slices.BinarySearch(s.Times, s.Times[i])
			longest = max(longest, s.Times[i]-s.Times[max(earlier-1, 0)])
		}
	}
	return time.Duration(max(longest-c.hair(), 0))
}

// Fits reports whether every value before a time lies at a sample.
func (s *Series) Fits(c Clock, end time.Duration) bool {
	for _, at := range s.Times {
		if at > 0 && at < float64(end) && math.Abs(math.Remainder(at, float64(c))) > c.hair() {
			return false
		}
	}
	return true
}

// Unseen counts, before a sample, the values that no sample shows because
// another follows them too soon, and that lie outside the samples on both sides.
func (s *Series) Unseen(samples int, c Clock, t *expr.Type, tolerance float64) (count int, first time.Duration) {
	var around [2]float64
	for i, at := range s.Times {
		k := c.SampleOf(at)
		if k < 0 || k > samples || k == samples && at >= float64(int64(k)*int64(c))-c.hair() {
			continue
		}
		s.Resample(around[:], k-1, c)
		if !Known(around[0]) && at <= c.hair() {
			continue // what comes before the first sample is no part of the case
		}
		v := s.Values[i]
		outside := v < min(around[0], around[1])-tolerance || v > max(around[0], around[1])+tolerance
		unordered := !t.Numeric() || IsNaN(v) || IsNaN(around[0]) || IsNaN(around[1])
		unlike := Differ(v, around[0]) && Differ(v, around[1]) && Known(around[1])
		if outside || unordered && unlike {
			count++
			if count == 1 {
				first = time.Duration(at)
			}
		}
	}
	return count, first
}

// Crowded finds, before a sample, the first time at which a row shows one change and
// not yet another, and the same sample must stand for both. That row's state is lost.
func Crowded(columns []*Series, samples int, c Clock) (at time.Duration, found bool) {
	firstRow := map[int]int32{}
	for _, s := range columns {
		for i, k := range s.changes(samples, c) {
			if row, taken := firstRow[k]; !taken || s.Rows[i] < row {
				firstRow[k] = s.Rows[i]
			}
		}
	}
	for _, s := range columns {
		for i, k := range s.changes(samples, c) {
			if s.Rows[i-1] >= firstRow[k] && (!found || time.Duration(s.Times[i]) < at) {
				at, found = time.Duration(s.Times[i]), true
			}
		}
	}
	return at, found
}

// changes yields the index and the sample of each new value after the first sample.
func (s *Series) changes(samples int, c Clock) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := 1; i < len(s.Times) && c.SampleOf(s.Times[i]) < samples; i++ {
			k := c.SampleOf(s.Times[i])
			if k > 0 && Differ(s.Values[i], s.Values[i-1]) && !yield(i, k) {
				return
			}
		}
	}
}

// unlikelyLength is how many times as long as its case a recording must be before its
// times are taken for milliseconds that do not say so.
const unlikelyLength = 100

// CheckUnit refuses a file that names no unit, lasts far longer than a case of so many
// samples, and has no rows at about the case's rate.
func (r *Recording) CheckUnit(s *Series, samples int, c Clock) error {
	all := intervals(s.Times)
	dense := len(all) > 0 && all[len(all)/2] <= gapPeriods*float64(c)
	if r.UnitStated || dense || s.Last < unlikelyLength*float64(samples)*float64(c) {
		return nil
	}
	return fmt.Errorf(`%s lasts %s and the case %s; name the unit of its times, as in "time [ms]"`,
		r.path, Clock(s.Last).Show(1), c.Show(samples))
}
