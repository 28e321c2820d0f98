package testlet

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/internal/record"
)

// A platform answers inputs with outputs, as target.Session.Steps does.
type platform interface {
	Steps(dt time.Duration, count int, in, out []target.Channel) (int, error)
}

// runOn runs the case on a target of the project, live or recorded.
func (c *testCase) runOn(t *language.Trial, name string, session *target.Session, realTime bool) (*trace, error) {
	folder := t.Project.Settings.Targets[name].Recordings
	if folder == "" {
		return c.record(t.Context, session, realTime)
	}
	p, err := c.openPlayback(t, path.Join(folder, c.ID+".csv"))
	if err != nil {
		return &trace{testCase: c}, err
	}
	t.Note("assess the recording " + p.path)
	tr, err := c.record(t.Context, p, false)
	if other := p.adoptInputs(tr); other != nil {
		// What follows from other inputs says nothing of this case, good or bad.
		return &trace{testCase: c}, other
	}
	if err == nil {
		err = p.unseen(tr.samples)
	}
	return tr, err
}

// A playback gives the outputs that a recording holds.
type playback struct {
	path    string
	clock   signal.Clock
	series  map[*channel]*signal.Series
	outputs []*channel
	// samples is the length of the recording, and next the sample to give.
	samples, next int
	// end says why there are no more samples.
	end string
}

func (c *testCase) openPlayback(t *language.Trial, file string) (*playback, error) {
	r, err := signal.Open(t.Project.Tree, file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, language.Unknown("there is no recording " + file)
	} else if err != nil {
		return nil, err
	}
	p := &playback{path: file, clock: c.clock, series: map[*channel]*signal.Series{}}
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
		if s.Resample(first, 0, c.clock); math.IsNaN(first[0]) {
			return nil, language.Unknown(fmt.Sprintf("%s has no value of %s at 0 s, where the case starts", file, ch.Text))
		}
		if len(p.series) == 0 {
			p.samples, p.end = s.Samples(c.clock), file+" has no more rows"
		}
		p.series[ch] = s
		// Held through a gap, an output would meet demands that nobody saw it meet.
		if from, to, period := s.Gap(c.clock); from < to && ch.role == record.OutputCurve && c.clock.Within(from+period/2) < p.samples {
			p.samples, p.end = max(c.clock.Within(from+period/2)+1, 0), fmt.Sprintf("%s has a gap in %s from %s to %s, and elsewhere a value every %s; record it again",
				file, ch.Text, signal.Clock(from).Show(1), signal.Clock(to).Show(1), signal.Clock(period).Show(1))
		}
	}
	return p, nil
}

func (p *playback) Steps(_ time.Duration, count int, _, out []target.Channel) (int, error) {
	done := min(count, p.samples-p.next)
	for i, ch := range p.outputs {
		p.series[ch].Resample(out[i].Samples[:done], p.next, p.clock)
	}
	if p.next += done; done < count {
		return done, recordingEnd(p.end)
	}
	return done, nil
}

// A recordingEnd says why a recording cannot give the next sample.
type recordingEnd string

func (e recordingEnd) Error() string { return string(e) }

// unseen reports an output that has a pulse between two samples, which no check
// could notice.
func (p *playback) unseen(samples int) error {
	for _, ch := range p.outputs {
		if count, first := p.series[ch].Unseen(samples, p.clock, ch.typ, ch.tolerance); count > 0 {
			remedy := "shorten the step"
			if ch.typ.Numeric() {
				remedy += ", or declare a tolerance"
			}
			return language.Unknown(fmt.Sprintf("%s has a value of %s at %s that falls between two samples and is like neither (%d in all); %s",
				p.path, ch.Text, signal.Clock(first).Show(1), count, remedy))
		}
	}
	return nil
}

// adoptInputs puts the recorded inputs in the place of the case's own, since the
// outputs answer those. Its error says that they are not the case's.
func (p *playback) adoptInputs(tr *trace) error {
	for _, ch := range tr.channels {
		if ch.role != record.InputCurve {
			continue
		}
		s := tr.signals[ch.index]
		recorded := slices.Clone(s.Values)
		p.series[ch].Resample(recorded, 0, p.clock)
		if o := signal.Matches(s, recorded, ch.tolerance, ch.lag); len(o.Violated) > 0 {
			k := o.Violated[0].From
			return language.Unknown(fmt.Sprintf("%s is not a recording of this case: at %s it has %s = %s in place of %s; record it again, or declare a tolerance",
				p.path, p.clock.Show(k), ch.Text, signal.Show(ch.typ, recorded[k]), signal.Show(ch.typ, s.Values[k])))
		}
		s.Values = recorded
	}
	return nil
}

// compare runs the case on the second target too, and demands the same outputs.
func (v *verdict) compare() error {
	session, err := v.Reference()
	other := &trace{}
	if err == nil {
		other, err = v.runOn(v.Trial, v.Against, session, false)
	}
	samples := min(v.samples, other.samples)
	for _, ch := range v.channels {
		if ch.role != record.OutputCurve || samples == 0 {
			continue
		}
		mine, theirs := *v.signals[ch.index], *other.signals[ch.index]
		mine.Values, theirs.Name = mine.Values[:samples], ch.Text+" on "+v.Against
		f := signal.Finding{Outcome: signal.Matches(&mine, theirs.Values[:samples], ch.tolerance, ch.lag),
			Subject: ch.Text, Expected: "the same as on target " + v.Against, Curves: []string{ch.Text, theirs.Name}}
		if len(f.Violated) > 0 {
			k := f.Violated[0].From
			f.Seen = signal.Show(ch.typ, mine.Values[k]) + " against " + signal.Show(ch.typ, theirs.Values[k])
			v.stored.Curves = append(v.stored.Curves, theirs.Curve(record.DerivedCurve))
		}
		v.report(&f)
	}
	if err != nil {
		return fmt.Errorf("on target %s: %w", v.Against, err)
	}
	// A reactive case may end a little later where an output may come later.
	lag := 0
	for _, ch := range v.channels {
		lag = max(lag, ch.lag)
	}
	if max(v.samples, other.samples)-samples > lag {
		v.Check(record.Check{Subject: "the length of the case", Expected: v.clock.Show(other.samples) + " as on target " + v.Against,
			Actual: v.clock.Show(v.samples), Verdict: record.Failed})
	}
	return nil
}
