package monitor

import (
	"math"
	"slices"

	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// Values gives the value of any part of a requirement's formulas at each sample of a run. The
// caller must not change them.
func Values(m *Monitor, run Run, formula *expr.Node) []float64 {
	r := newReader(m, run)
	if p := m.Behaviour.Pattern; p != nil {
		r.stretches = r.scope(p)
	}
	return r.values(formula)
}

// A reader works out formulas for all the samples of a run at once.
type reader struct {
	*Monitor
	Run
	samples int
	// stretches are those of the scope, past whose ends a Look does not see.
	stretches []stretch
	// blind hides what the target answers, so that all is unknown that it could have changed.
	blind bool
	// unbounded is set for a mode, in which FRET lets a window reach past the ends of the run.
	unbounded bool
	truths    map[*expr.Node][]float64
}

func newReader(m *Monitor, run Run) *reader {
	r := &reader{Monitor: m, Run: run, samples: len(run.Signals[m.Results[0]].Values)}
	r.stretches = []stretch{{to: r.samples, openEnd: run.Unfinished}}
	r.truths = map[*expr.Node][]float64{}
	return r
}

// A column is a formula's value at each sample.
type column struct {
	values []float64
	// rounding bounds how far each may be from the exact value. It is nil where nothing is computed.
	rounding []float64
}

func (c column) roundingAt(sample int) float64 {
	if c.rounding == nil {
		return 0
	}
	return c.rounding[sample]
}

func (r *reader) values(n *expr.Node) []float64 { return r.column(n).values }

func (r *reader) column(n *expr.Node) column {
	if n.Type.Kind != expr.Boolean {
		return r.compute(n)
	}
	if r.truths[n] == nil {
		r.truths[n] = r.compute(n).values
	}
	return column{values: r.truths[n]}
}

func (r *reader) compute(n *expr.Node) column {
	if look, looks := n.Symbol.(*spec.Look); looks {
		return r.look(look, n.Args)
	}
	_, missing := n.Symbol.(*spec.MissingFunction)
	switch {
	case missing:
		return r.constant(signal.Unknown)
	case n.Op == expr.Constant:
		return r.constant(sampleOf(n.Type, n.Value))
	case n.Op == expr.Name:
		return r.variable(spec.VariableOf(n))
	case n.Op == expr.If || n.Op == expr.Select:
		return r.choose(n)
	}
	x := r.column(n.Args[0])
	y := x
	if len(n.Args) > 1 {
		y = r.column(n.Args[1])
	}
	if n.Op.Compares() {
		return r.compare(n, x, y)
	}
	if n.Type.Kind == expr.Real {
		return r.calculate(n, x, y)
	}
	apply := connectives[n.Op]
	if apply == nil {
		apply = func(a, b float64) float64 { return byReference(n, a, b) }
	}
	result := make([]float64, r.samples)
	for k := range result {
		result[k] = apply(x.values[k], y.values[k])
	}
	return column{values: result}
}

var connectives = map[expr.Op]func(x, y float64) float64{
	expr.Not:     func(x, _ float64) float64 { return 1 - x },
	expr.And:     signal.And,
	expr.Or:      signal.Or,
	expr.Implies: func(x, y float64) float64 { return signal.Or(1-x, y) },
}

func (r *reader) constant(value float64) column {
	return column{values: slices.Repeat([]float64{value}, r.samples)}
}

// sampleOf is signal.Sample for a value that may be of no signal's type.
func sampleOf(t *expr.Type, value expr.Value) float64 {
	switch {
	case value == expr.NaN:
		return signal.NaN
	case value.IsFloat() || value.IsBool():
		return value.Float64()
	case value.IsText() && t.Kind == expr.Enumeration:
		return float64(slices.Index(t.Literals, value.String()))
	}
	return signal.Unknown
}

func (r *reader) variable(v *spec.Variable) column {
	i, tied := r.Variables[v]
	switch {
	case !tied:
		return r.constant(sampleOf(v.Type, v.Fixed))
	case r.blind && slices.Contains(r.Answers, i):
		return r.constant(signal.Unknown)
	case isPrevious(v):
		return column{values: delayed(sampleOf(v.Type, v.Default), r.Signals[i].Values)}
	}
	return column{values: r.Signals[i].Values}
}

// delayed gives at each sample the one before.
func delayed(first float64, x []float64) []float64 { return append([]float64{first}, x[:len(x)-1]...) }

func (r *reader) choose(n *expr.Node) column {
	by := r.values(n.Args[0])
	result := r.constant(signal.Unknown)
	result.rounding = make([]float64, r.samples)
	for i, arg := range n.Args[1:] {
		key := float64(i)
		if n.Op == expr.If {
			key = 1 - key
		}
		choice := r.column(arg)
		for k := range by {
			if by[k] == key {
				result.values[k], result.rounding[k] = choice.values[k], choice.roundingAt(k)
			}
		}
	}
	return result
}

// byReference leaves to the reference evaluator an operation that is rare, or on integers.
func byReference(n *expr.Node, x, y float64) float64 {
	if !signal.Known(x) || !signal.Known(y) || n.Op.Divides() && y == 0 {
		return signal.Unknown
	}
	switch n.Op {
	case expr.Add:
		return signal.WholeSum(x, y)
	case expr.Subtract:
		return signal.WholeSum(x, -y)
	case expr.Multiply:
		return signal.WholeProduct(x, y)
	}
	once := *n
	once.Args = nil
	for i, arg := range n.Args {
		value := signal.Value(arg.Type, []float64{x, y}[i])
		once.Args = append(once.Args, &expr.Node{Op: expr.Constant, Value: value, Type: arg.Type})
	}
	value, _ := once.Evaluate(nil, expr.Sampled)
	return sampleOf(n.Type, value)
}

// compare takes two sides for equal if they differ by no more than their rounding. A
// result with a resolution equals whatever lies within half of that. So near to a converted
// limit that software may round it either way, the comparison has no value. Nor has one of
// inputs that are as near to each other once they are converted.
func (r *reader) compare(n *expr.Node, x, y column) column {
	allowed := 0.0
	for _, side := range n.Args {
		i, tied := r.Variables[spec.VariableOf(side)]
		if tied && slices.Contains(r.Answers, i) && (n.Op == expr.Equal || n.Op == expr.NotEqual) {
			allowed = max(allowed, signal.Tolerance(side.Type)*(1+1e-9))
		}
	}
	limit, converted := measure.LimitOf(n)
	var floats []*expr.Type
	if !converted {
		floats = convertedFloats(n)
	}
	isOfInputs := len(floats) > 0 && !r.readsAnswer(n)
	result := make([]float64, r.samples)
	for k := range result {
		a, b := x.values[k], y.values[k]
		if converted && math.Abs(a-b) <= limit.Margin.Float64() {
			result[k] = signal.Unknown
			continue
		}
		rounding := allowed + x.roundingAt(k) + y.roundingAt(k) + conversionError(floats, b)
		isNear := math.Abs(a-b) <= rounding
		if isNear && isOfInputs && rounding > 0 {
			result[k] = signal.Unknown
			continue
		}
		if isNear {
			a = b
		}
		result[k] = signal.Decided(signal.Relates(a, n.Op, b), a, b)
	}
	return column{values: result}
}

// convertedFloats lists the types of the floats in a comparison that converts between physical units.
func convertedFloats(n *expr.Node) (types []*expr.Type) {
	if !n.ConvertsFloats() {
		return nil
	}
	for _, v := range spec.VariablesOf(n) {
		if v.Type.Bits > 0 {
			types = append(types, v.Type)
		}
	}
	return types
}

func conversionError(floats []*expr.Type, number float64) (greatest float64) {
	if !signal.Finite(number) {
		return 0
	}
	for _, t := range floats {
		greatest = max(greatest, t.ConversionError(number))
	}
	return greatest
}

func (r *reader) readsAnswer(n *expr.Node) bool {
	return slices.ContainsFunc(spec.VariablesOf(n), func(v *spec.Variable) bool {
		i, tied := r.Variables[v]
		return tied && slices.Contains(r.Answers, i)
	})
}

// calculate works out an operation on reals, and how far its result moves if each argument
// is off by its rounding.
func (r *reader) calculate(n *expr.Node, x, y column) column {
	apply := arithmetic(n)
	unit := 0x1p-52
	if n.Type.Bits == 32 {
		unit = 0x1p-23
	}
	if n.Op == expr.Negate || n.Op == expr.Abs || n.Op == expr.Min || n.Op == expr.Max {
		unit = 0
	}
	c := column{values: make([]float64, r.samples), rounding: make([]float64, r.samples)}
	for k := range c.values {
		a, b := x.values[k], y.values[k]
		if !signal.Known(a) || !signal.Known(b) || n.Op.Divides() && b == 0 {
			c.values[k] = signal.Unknown
			continue
		}
		result := apply(a, b)
		c.values[k] = signal.Result(result, a, b)
		offA, offB := x.roundingAt(k)+unit*math.Abs(a), y.roundingAt(k)+unit*math.Abs(b)
		rounding := math.Abs(apply(a+offA, b)-result) + math.Abs(apply(a, b+offB)-result) + unit*math.Abs(result)
		// A remainder jumps, so that the nudge says nothing of its rounding.
		if n.Op == expr.Modulo || n.Op == expr.Remainder {
			rounding = offA + offB
		}
		if signal.Finite(rounding) {
			c.rounding[k] = rounding
		}
	}
	return c
}

func arithmetic(n *expr.Node) func(x, y float64) float64 {
	if f, isFunction := n.Symbol.(expr.Function); isFunction {
		return f.Of
	}
	switch n.Op {
	case expr.Negate:
		return func(x, _ float64) float64 { return -x }
	case expr.Abs:
		return func(x, _ float64) float64 { return math.Abs(x) }
	case expr.Add:
		return func(x, y float64) float64 { return x + y }
	case expr.Subtract:
		return func(x, y float64) float64 { return x - y }
	case expr.Multiply:
		return func(x, y float64) float64 { return x * y }
	case expr.Divide:
		return func(x, y float64) float64 { return x / y }
	}
	return func(x, y float64) float64 { return byReference(n, asSample(x), asSample(y)) }
}

// asSample restores the NaN of signals, which arithmetic may have changed.
func asSample(x float64) float64 {
	if math.IsNaN(x) {
		return signal.NaN
	}
	return x
}
