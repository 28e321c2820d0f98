package testlet

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/machine"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/internal/record"
)

// A case whose inputs do not depend on the target is sent in blocks of up to so
// many samples, and so many values.
const (
	blockSamples = 1000
	blockValues  = 100_000
)

// A trace is one run of a case on one platform.
type trace struct {
	*testCase
	samples int
	// signals has one for each channel, and entered the changes of state of each
	// machine.
	signals []*signal.Signal
	entered []record.Points
	tallies []tally
	timing  *record.Timing
	// overdue is the longest that a reply came after the next sample was due.
	overdue time.Duration
}

// record runs the case. The trace holds what there was before any error.
func (c *testCase) record(ctx context.Context, p platform, realTime bool) (*trace, error) {
	tr := &trace{testCase: c, entered: make([]record.Points, len(c.machines))}
	for _, ch := range c.channels {
		tr.signals = append(tr.signals, &signal.Signal{Name: ch.Text, Type: ch.typ})
	}
	for _, p := range c.probes {
		tr.tallies = append(tr.tallies, tally{probe: p})
	}
	// The scout computes the inputs of a block. The machine then follows with the
	// outputs in hand; with blocks of one sample they are the same machine.
	m := machine.New(&c.program)
	scout, block := m, 1
	if !c.reactive && !realTime {
		scout, block = machine.New(&c.program), max(min(blockSamples, blockValues/max(len(c.channels), 1)), 1)
	}
	inputs, in := c.wire(record.InputCurve, block)
	outputs, out := c.wire(record.OutputCurve, block)
	var pace *pacer
	if realTime {
		pace = &pacer{step: c.program.Step}
		defer func() { tr.timing, tr.overdue = pace.timing(), pace.overdue }()
	}
	for over := false; !over; {
		var stop error
		count := 0
		for ; count < block && stop == nil; count++ {
			if over = !scout.Drive(); over {
				break
			} else if stop = c.admit(scout, tr.samples+count); stop != nil {
				break
			}
			for i, ch := range inputs {
				in[i].Samples[count] = scout.Registers[ch.register]
			}
			if scout != m {
				scout.Observe()
			}
		}
		if count == 0 {
			return tr, stop
		}
		pace.await(ctx, tr.samples)
		done, err := p.Steps(c.program.Step, count, in, out)
		for k := range done {
			if scout != m {
				m.Drive()
			}
			for i, ch := range outputs {
				m.Registers[ch.register] = out[i].Samples[k]
			}
			m.Observe()
			tr.take(m.Registers)
		}
		pace.finish(tr.samples)
		_, ended := errors.AsType[*target.Ended](err)
		_, exhausted := errors.AsType[recordingEnd](err)
		switch {
		case ended && done == count && stop == nil && (over || !scout.Drive()):
			return tr, nil // the target and the case end together
		case ended || exhausted:
			return tr, language.Unknown(fmt.Sprintf("at %s, before the case's end, %v", c.clock.Show(tr.samples), err))
		case err != nil && done == 0 && count > 1:
			return tr, fmt.Errorf("between %s and %s, %w", c.clock.Show(tr.samples), c.clock.Show(tr.samples+count), err)
		case err != nil:
			return tr, fmt.Errorf("at %s, %w", c.clock.Show(tr.samples), err)
		case stop != nil:
			return tr, stop
		case ctx.Err() != nil:
			return tr, ctx.Err()
		}
	}
	return tr, nil
}

// wire lists the channels of a role as the protocol orders them, each with room
// for a block.
func (c *testCase) wire(role record.Role, block int) (channels []*channel, wired []target.Channel) {
	path := func(ch *channel) []string {
		if ch.variable == nil {
			return []string{ch.Text}
		}
		return append([]string{ch.variable.Parameter.Name}, ch.variable.Fields...)
	}
	channels = slices.DeleteFunc(slices.Clone(c.channels), func(ch *channel) bool { return ch.role != role })
	slices.SortFunc(channels, func(a, b *channel) int { return slices.Compare(path(a), path(b)) })
	for _, ch := range channels {
		wired = append(wired, target.Channel{Path: path(ch), Type: ch.typ, Samples: make([]float64, block)})
	}
	return channels, wired
}

// admit checks a sample before it goes to the target.
func (c *testCase) admit(m *machine.Machine, sample int) error {
	if sample == c.limit {
		return language.Unknown("the case did not reach its end within the limit of " + c.clock.Show(c.limit))
	}
	for _, ch := range c.channels {
		switch v := m.Registers[ch.register]; {
		case ch.role == record.OutputCurve || ch.role == record.DerivedCurve:
		case v-v != 0:
			return fmt.Errorf("%s: %s has no finite value at %s; look for a division by zero", ch.At, ch.Text, c.clock.Show(sample))
		case ch.role == record.InputCurve && !c.Robustness && !signal.InRange(ch.typ, v):
			return fmt.Errorf("%s: %s is %s at %s, outside its type %s; use clamp(), or mark the testlet with robustness",
				ch.At, ch.Text, signal.Show(ch.typ, v), c.clock.Show(sample), ch.typ.Name)
		}
	}
	return nil
}

// take adds a sample to the trace, and judges the on-line checks on it.
func (tr *trace) take(registers []float64) {
	for i, ch := range tr.channels {
		s := tr.signals[i]
		if len(s.Values) == cap(s.Values) {
			// Few and large steps leave little garbage, and untouched room costs nothing.
			s.Values = append(make([]float64, 0, min(max(4*len(s.Values), 4096), tr.limit)), s.Values...)
		}
		s.Values = append(s.Values, registers[ch.register])
	}
	for i, g := range tr.machines {
		if n := len(tr.entered[i]); n == 0 || tr.entered[i][n-1].Value != registers[g.current] {
			tr.entered[i] = append(tr.entered[i], record.Point{Sample: tr.samples, Value: registers[g.current]})
		}
	}
	for i := range tr.tallies {
		tr.tallies[i].take(tr.samples, registers)
	}
	// Left alone, the collector lets the protocol's garbage grow as large as the
	// trace before it runs. A collection is cheap, as samples hold no pointers.
	if tr.samples++; tr.samples%(1<<13) == 0 && tr.samples*len(tr.channels) > 1<<22 {
		runtime.GC()
	}
}

// A pacer holds samples to the clock. Each is due at a multiple of the step from
// the first, so that lateness does not add up. A nil pacer does nothing.
type pacer struct {
	step                time.Duration
	start               time.Time
	sum, worst, overdue time.Duration
	begun, overruns     int
}

// spin is the last part of a wait, for which timers are too coarse.
const spin = 1200 * time.Microsecond

func (p *pacer) await(ctx context.Context, sample int) {
	if p == nil {
		return
	}
	if sample == 0 {
		p.start = time.Now()
	}
	due := p.start.Add(time.Duration(sample) * p.step)
	if rest := time.Until(due) - spin; rest > 0 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
	for time.Now().Before(due) {
		runtime.Gosched()
	}
	late := time.Since(due)
	p.sum, p.worst, p.begun = p.sum+late, max(p.worst, late), p.begun+1
}

func (p *pacer) finish(next int) {
	if p == nil {
		return
	}
	if late := time.Since(p.start) - time.Duration(next)*p.step; late > 0 {
		p.overruns, p.overdue = p.overruns+1, max(p.overdue, late)
	}
}

func (p *pacer) timing() *record.Timing {
	return &record.Timing{MeanJitter: (p.sum / time.Duration(max(p.begun, 1))).Seconds(), MaxJitter: p.worst.Seconds(), Overruns: p.overruns}
}
