package testlet

// @relation(TOR-MONITOR-15, scope=file)

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/record"
)

// A playback gives the outputs that a recording holds.
type playback struct {
	*testCase
	path string
	file *signal.Recording
	// recorded lists the inputs and outputs, and series has the column of each.
	recorded, outputs []*channel
	series            map[*channel]*signal.Series
	// sampled is set unless the recorder wrote a row only at each change.
	sampled bool
	// samples is the length of the recording, and next the sample to give.
	samples, next int
	// end says why there are no more samples.
	end string
}

// play judges the case on a recording. The case first follows the recorded outputs
// at its own step, which settles its inputs and its length. The trace is then made
// from every row.
//
// @implements TOR-MONITOR-16
func (c *testCase) play(t *language.Trial, file string) (*trace, error) {
	p, err := c.openPlayback(t, file)
	if err != nil {
		return c.newTrace(1), err
	}
	t.Note("assess the recording " + file)
	steps, err := c.record(t.Context, p, false)
	lead, other := p.matchInputs(steps)
	if other != nil {
		// What follows from other inputs says nothing of this case, good or bad.
		return c.newTrace(1), other
	}
	if steps.samples == 0 {
		return steps, err
	}
	tr := p.replay(steps, lead)
	tr.closing = p.outputsAt(steps.samples)
	if err == nil {
		err = p.flaw(steps.samples, tr)
	}
	return tr, err
}

// outputsAt gives the outputs at a step, or none if the recording does not reach it.
func (p *playback) outputsAt(step int) map[*channel]float64 {
	outputs := map[*channel]float64{}
	for _, ch := range p.outputs {
		if step < p.samples {
			sample := []float64{0}
			p.series[ch].Resample(sample, step, p.clock)
			outputs[ch] = sample[0]
		}
	}
	return outputs
}

func (c *testCase) openPlayback(t *language.Trial, file string) (*playback, error) {
	r, err := signal.Open(t.Project.Tree, file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, language.Unknown("there is no recording " + file)
	} else if err != nil {
		return nil, err
	}
	p := &playback{testCase: c, path: file, file: r, series: map[*channel]*signal.Series{}, sampled: !r.OnChange()}
	p.outputs, _ = c.wire(record.OutputCurve, 0)
	for _, ch := range c.channels {
		if ch.role != record.InputCurve && ch.role != record.OutputCurve {
			continue
		}
		s, err := r.Series(ch.Text, ch.typ)
		if err != nil {
			return nil, err
		}
		first := []float64{0}
		s.Resample(first, 0, c.clock)
		if !signal.Known(first[0]) {
			return nil, language.Unknown(file + " has no value of " + ch.Text + " at 0 s, where the case starts")
		}
		if len(p.series) == 0 {
			p.samples, p.end = s.Samples(c.clock), file+" has no more rows"
		}
		p.recorded, p.series[ch] = append(p.recorded, ch), s
	}
	// Held through a gap, a signal would meet demands that nobody saw it meet.
	inputs, _ := c.wire(record.InputCurve, 0)
	for _, ch := range slices.Concat(p.outputs, inputs) {
		if gap, found := p.series[ch].FirstGap(c.clock); found && p.sampled && gap.Samples < p.samples {
			p.samples, p.end = gap.Samples, p.describeGap(ch, gap)
		}
	}
	return p, nil
}

func show(d time.Duration) string { return signal.Clock(d).Show(1) }

func (p *playback) describeGap(ch *channel, gap signal.Gap) string {
	text := fmt.Sprintf("%s has a gap in %s from %s to %s", p.path, ch.Text, show(gap.From), show(gap.To))
	switch {
	case gap.Period == 0:
		return text + "; give it a value in each row"
	case gap.To-gap.From > 2*gap.Period:
		return text + ", and elsewhere a value every " + show(gap.Period) + "; record it again"
	}
	text = fmt.Sprintf("%s has a value of %s only every %s, too seldom for a step of %s; record it more often",
		p.path, ch.Text, show(gap.Period), p.clock.Show(1))
	if !p.file.UnitStated {
		text += `, or name the unit of its times, as in "time [ms]"`
	}
	return text
}

func (p *playback) Steps(_ time.Duration, count int, _, out []target.Channel) (int, error) {
	done := min(count, p.samples-p.next)
	for i, ch := range p.outputs {
		p.series[ch].Resample(out[i].Samples[:done], p.next, p.clock)
	}
	p.next += done
	if done < count {
		return done, recordingEnd(p.end)
	}
	return done, nil
}

// A recordingEnd says why a recording cannot give the next sample.
type recordingEnd string

func (e recordingEnd) Error() string { return string(e) }

// matchInputs demands that the recorded inputs be the case's. It returns by how many
// steps one may be ahead of the case, within its tolerance of time.
func (p *playback) matchInputs(steps *trace) (lead int, err error) {
	for _, ch := range p.recorded {
		if ch.role != record.InputCurve {
			continue
		}
		s := steps.signals[ch.index]
		recorded := slices.Clone(s.Values)
		p.series[ch].Resample(recorded, 0, p.clock)
		if o := signal.Matches(s, recorded, ch.tolerance, ch.lag); len(o.Violated) > 0 {
			k := o.Violated[0].From
			return 0, language.Unknown(fmt.Sprintf("%s is not a recording of this case: "+
				"at %s it has %s = %s in place of %s; record it again, or declare a tolerance",
				p.path, p.clock.Show(k), ch.Text, signal.Show(ch.typ, recorded[k]), signal.Show(ch.typ, s.Values[k])))
		}
		if ch.lag > lead && len(signal.Matches(s, recorded, ch.tolerance, 0).Violated) > 0 {
			lead = ch.lag
		}
	}
	return lead, nil
}

// flaw reports what the recording holds and its trace cannot show.
func (p *playback) flaw(steps int, tr *trace) error {
	var discrete []*signal.Series
	for _, ch := range p.recorded {
		s := p.series[ch]
		if err := p.file.CheckUnit(s, steps, p.clock); err != nil {
			return language.Unknown(err.Error())
		}
		if count, first := s.Unseen(steps, p.clock, ch.typ, ch.tolerance); count > 0 {
			return p.describePulse(ch, count, first)
		}
		if !ch.typ.Numeric() {
			discrete = append(discrete, s)
		}
	}
	if at, found := signal.Crowded(discrete, tr.samples, tr.clock); found {
		return language.Unknown(fmt.Sprintf(
			"%s has changes in several rows at %s, whose times do not tell them apart; %s", p.path, show(at), moreDigits))
	}
	return nil
}

const moreDigits = "give each row a time of its own"

func (p *playback) describePulse(ch *channel, count int, first time.Duration) error {
	remedy := "shorten the step"
	times := p.series[ch].Times
	if i, _ := slices.BinarySearch(times, float64(first)); i+1 < len(times) && times[i+1] == times[i] {
		remedy = moreDigits
	}
	if ch.typ.Numeric() {
		remedy += ", or declare a tolerance"
	}
	return language.Unknown(fmt.Sprintf(
		"%s has a value of %s at %s that falls between two samples and is like neither (%d in all); %s",
		p.path, ch.Text, show(first), count, remedy))
}
