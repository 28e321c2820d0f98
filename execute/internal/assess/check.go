package assess

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.starlark.net/starlark"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/internal/record"
)

// report hands on a check of a signal, and returns whether it passed.
func (c *call) report(o signal.Outcome, of *value, expected string, others ...*value) starlark.Value {
	return c.reportWithin(0, o, of, expected, others...)
}

// reportWithin is report for a check that has a deadline.
func (c *call) reportWithin(deadline time.Duration, o signal.Outcome, of *value, expected string, others ...*value) starlark.Value {
	f := &signal.Finding{Outcome: o, Subject: c.text("what", of.Name), Expected: expected, Curves: of.sources}
	if c.err != nil {
		return starlark.None
	}
	collect(c.run.Samples)
	for _, other := range others {
		f.Curves = union(f.Curves, other.sources)
	}
	if len(o.Violated) > 0 {
		f.Seen = signal.Show(of.Signal.Type, of.Values[o.Violated[0].From])
	}
	f.Resolve(c.run.Clock, deadline)
	c.run.Report(f)
	return starlark.Bool(f.Verdict() == record.Passed)
}

func seconds(c *call, name string) string { return signal.Clock(c.time(name)).Show(1) }

func always(c *call) starlark.Value {
	p := c.condition("condition")
	return c.report(signal.Always(p.Values), p, "always true")
}

func never(c *call) starlark.Value {
	p := c.condition("condition")
	return c.report(signal.Always(signal.Not(p.Values)), p, "never true")
}

func bounds(c *call) starlark.Value {
	x := c.convert(c.signal("signal", nil), signal.Real)
	low, high := c.signal("low", signal.Real), c.signal("high", signal.Real)
	return c.report(signal.Always(within(x, low, high)), x, fmt.Sprintf("within [%s, %s]", low.Name, high.Name))
}

func within(x, low, high *value) []float64 {
	atMost := signal.Compare(func(x, y float64) bool { return x <= y })
	result := make([]float64, len(x.Values))
	for k, v := range x.Values {
		result[k] = signal.And(atMost(low.Values[k], v), atMost(v, high.Values[k]))
	}
	return result
}

func responds(c *call) starlark.Value {
	trigger, response := c.condition("trigger"), c.condition("response")
	expected := "true within " + seconds(c, "within") + " of " + trigger.Name
	if c.time("hold") > 0 {
		expected += ", for at least " + seconds(c, "hold")
	}
	o := signal.Responds(trigger.Values, response.Values, c.run.Clock.Within(c.time("within")), c.run.Clock.AtLeast(c.time("hold")))
	return c.reportWithin(c.time("within"), o, response, expected)
}

// holdsFor counts a condition that is true from the start as beginning there.
func holdsFor(c *call) starlark.Value {
	p := c.condition("condition")
	begins := signal.Edges(p.Values, func(before, now float64) bool { return before < now })
	begins[0] = p.Values[0]
	o := signal.Responds(begins, p.Values, 0, c.run.Clock.AtLeast(c.time("at_least")))
	return c.report(o, p, "true for at least "+seconds(c, "at_least")+" at a time")
}

func sequence(c *call) starlark.Value {
	x := c.signal("signal", nil)
	var values []float64
	var names []string
	for _, v := range c.list(c.args["values"]) {
		values = append(values, c.sample(v, x.Signal.Type))
		names = append(names, signal.Show(x.Signal.Type, values[len(values)-1]))
	}
	if len(slices.Compact(slices.Clone(values))) < len(values) {
		return c.fail("a value follows itself, which a signal cannot show; list it once")
	}
	return c.report(signal.Sequence(x.Values, values), x, "the sequence "+strings.Join(names, ", "))
}

func matches(c *call) starlark.Value {
	x := c.signal("signal", nil)
	reference := c.signal("reference", x.Signal.Type)
	tolerance := c.amount("tolerance", signal.Tolerance(x.Signal.Type))
	if c.err != nil {
		return starlark.None
	}
	expected := "the same as " + reference.Name
	if tolerance > 0 {
		expected += " ± " + signal.Show(signal.Real, tolerance)
	}
	if c.time("within") > 0 {
		expected += " within " + seconds(c, "within")
	}
	o := signal.Matches(x.Signal, reference.Values, tolerance, c.run.Clock.Within(c.time("within")))
	if len(o.Violated) > 0 && len(c.run.Stored.Curves) < maxCurves {
		c.run.plot(reference, reference.Name)
	}
	return c.report(o, x, expected, reference)
}
