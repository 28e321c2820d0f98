package logs

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/dossier/dossier/execute/internal/monitor"
	"github.com/dossier/dossier/execute/internal/signal"
)

// A view may have this many samples, or this many for each row.
const (
	refinedSamples = 1 << 18
	cycleSamples   = 1 << 22
	samplesPerRow  = 4
)

// A view is a log as samples at one step.
type view struct {
	*log
	monitor.Run
	samples int
	// flaws says, for each column, why no requirement on it can pass.
	flaws []string
}

// view samples the log at each cycle, or else finely enough for every row. It says why if it cannot.
func (l *log) view(stepwise bool) (*view, string) {
	step, exact := l.finest(max(refinedSamples, samplesPerRow*len(l.times)))
	end := time.Duration(l.times[len(l.times)-1])
	if stepwise {
		fine := step
		step = l.cycle
		if step == 0 && l.regular {
			step = l.period
		}
		switch {
		case step == 0:
			return nil, `it counts cycles, and the rows have no steady rate; write step = "10 ms" or the like under [tests]`
		case l.sampled && l.period > step+step/2:
			return nil, fmt.Sprintf("rows every %s cannot show cycles of %s; record each cycle%s",
				show(l.period), show(step), l.unitHint())
		case l.sampled && !l.regular && l.period > step/2:
			return nil, fmt.Sprintf("the rows do not keep to the cycle of %s; record one row in each", show(step))
		case int(end/step) >= max(cycleSamples, samplesPerRow*len(l.times)):
			return nil, fmt.Sprintf("the log has more than %d cycles of %s; split it%s", cycleSamples, show(step), l.unitHint())
		}
		exact = exact && fine%step == 0
	}
	v := &view{log: l}
	v.Clock, v.Unobserved = signal.Clock(step), true
	v.EachCycle = l.hasRowEachCycle() && step == l.cycle
	v.samples = v.Clock.SampleOf(float64(end)) + 1
	v.Rest = func(i int) float64 { return l.columns[i].rest() }
	for i, c := range l.columns {
		v.add(i, c, stepwise)
	}
	for _, set := range l.stateSets {
		v.blankContradictions(set)
	}
	if !exact {
		v.Slack++
	}
	if l.jittery {
		longest := slices.Max(append(slices.Clip(l.limits), 0))
		v.Slack += v.Clock.AtLeast(l.period) + v.Clock.Within(time.Duration(maxDrift*float64(longest)))
	}
	return v, ""
}

func (v *view) add(index int, c *column, stepwise bool) {
	values := make([]float64, v.samples)
	// The last row needs a sample, though that may come after it.
	held := *c.Series
	held.Last = math.Inf(1)
	held.Resample(values, 0, v.Clock)
	v.Signals = append(v.Signals, &signal.Signal{Name: c.key, Type: c.Type, Values: values})
	var flaw string
	if !signal.Known(values[0]) {
		flaw = fmt.Sprintf("the log has no value of %s before %s; give it one in the first row",
			c.key, v.showTime(time.Duration(c.Times[0])))
	}
	if v.sampled {
		flaw = cmp.Or(flaw, v.blankGaps(c, values, stepwise))
		v.Slack = max(v.Slack, v.Clock.AtLeast(min(c.Blur(v.samples, v.Clock), 3*v.period)))
	}
	if count, first := c.Unseen(v.samples, v.Clock, c.Type, signal.Tolerance(c.Type)); count > 0 && flaw == "" {
		flaw = fmt.Sprintf("the log has a value of %s at %s that falls between two samples and is like neither "+
			"(%d in all); give each row a time of its own, and each cycle one row", c.key, v.showTime(first), count)
	}
	v.flaws = append(v.flaws, flaw)
	if c.answer {
		v.Answers = append(v.Answers, index)
	} else {
		v.Inputs = append(v.Inputs, index)
	}
	// Only an input of a log that starts at 0 s may be taken to have had its default value before.
	if c.answer || v.start != 0 || c.variable != nil && !c.variable.Default.Known() {
		v.Unprimed = append(v.Unprimed, index)
	}
}

// blankGaps makes unknown what lies in a gap, and describes the first. Held through a gap, a signal
// would meet demands that nobody saw it meet. Where cycles count, each one must have its value.
func (v *view) blankGaps(c *column, values []float64, stepwise bool) (flaw string) {
	rate := signal.Clock(cmp.Or(v.cycle, v.period, time.Duration(v.Clock)))
	longest := c.LongestSilence(rate)
	if stepwise && v.regular {
		longest = time.Duration(v.Clock) * 3 / 2
	}
	for from, to := range c.Silences(longest) {
		for k := v.Clock.SampleOf(float64(from)) + 1; k < min(v.Clock.SampleOf(float64(to)), len(values)); k++ {
			values[k] = signal.Unknown
		}
		if to > time.Duration(c.Times[len(c.Times)-1]) {
			values[len(values)-1] = signal.Unknown
		}
		switch {
		case flaw != "":
		case to-from <= v.period+v.period/2:
			flaw = fmt.Sprintf("the log has a row only every %s, too seldom for a step of %s; record more often%s",
				show(v.period), rate.Show(1), v.unitHint())
		default:
			flaw = fmt.Sprintf("the log has a gap in %s from %s to %s; record it again, with a value in each row",
				c.key, v.showTime(from), v.showTime(to))
		}
	}
	return flaw
}

// flaw says what the log holds of a requirement's signals, or lacks, that the view cannot show.
func (v *view) flaw(m *monitor.Monitor) string {
	var discrete []*signal.Series
	for _, i := range slices.Compact(slices.Sorted(maps.Values(m.Variables))) {
		if v.flaws[i] != "" {
			return v.flaws[i]
		}
		if !v.columns[i].Type.Numeric() {
			discrete = append(discrete, v.columns[i].Series)
		}
	}
	for _, i := range m.Results {
		if v.flaws[i] != "" {
			return v.flaws[i]
		}
	}
	// Between two cycles, changes may come in any order.
	at, crowded := signal.Crowded(discrete, v.samples, v.Clock)
	if crowded && !m.Stepwise() {
		return fmt.Sprintf("the log has changes in several rows at %s, whose times do not tell them apart; "+
			"give each row a time of its own", v.showTime(at))
	}
	return ""
}

// locate gives the time of a sample as the log has it, in seconds, and the line of the row that it shows.
func (v *view) locate(sample int) (seconds float64, line int) {
	at := float64(int64(sample) * int64(v.Clock))
	row := max(sort.Search(len(v.times), func(i int) bool { return v.Clock.SampleOf(v.times[i]) > sample })-1, 0)
	if v.sampled {
		at = v.rows.Times[row] - v.start
	}
	return math.Round(v.start+at) / 1e9, v.rows.Lines[row]
}
