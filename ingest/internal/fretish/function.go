package fretish

import (
	"fmt"
	"math"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// The calls that stand for operators. No name can be spelt like one.
const (
	equivalence = "<=>"
	difference  = " xor"
	power       = "^"
	earlier     = " pre"
)

// firstSample is FRET's name for the first time point.
const firstSample = "FTP"

// A function is one that needs no definition: an operation of the core, a look at other
// samples, or a function of mathematics.
type function struct {
	// parameters words the arguments. One in brackets may be left out.
	parameters string
	op         expr.Op
	look       spec.LookKind
	of         mathematical
	// logical is set if its arguments are boolean.
	logical bool
}

// functions is the catalogue of docs/fretish.md.
var functions = map[string]function{
	equivalence: {parameters: "A, B", op: expr.Equal, logical: true},
	difference:  {parameters: "A, B", op: expr.NotEqual, logical: true},
	power:       {parameters: "X, Y", of: math.Pow},
	earlier:     {parameters: "X", look: spec.Previous},

	"persisted": {parameters: "[NEAR], FAR, A", look: spec.Persisted, logical: true},
	"persists":  {parameters: "[NEAR], FAR, A", look: spec.Persists, logical: true},
	"occurred":  {parameters: "[NEAR], FAR, A", look: spec.Occurred, logical: true},
	"occurs":    {parameters: "[NEAR], FAR, A", look: spec.Occurs, logical: true},
	"prevOcc":   {parameters: "A, B", look: spec.PreviousOccurrence, logical: true},
	"nextOcc":   {parameters: "A, B", look: spec.NextOccurrence, logical: true},
	"preBool":   {parameters: "FIRST, A", look: spec.Previous, logical: true},
	"preInt":    {parameters: "FIRST, X", look: spec.Previous},
	"preReal":   {parameters: "FIRST, X", look: spec.Previous},

	"ite":     {parameters: "A, THEN, ELSE", op: expr.If},
	"abs":     {parameters: "X", op: expr.Abs},
	"absInt":  {parameters: "X", op: expr.Abs},
	"absReal": {parameters: "X", op: expr.Abs},
	"min":     {parameters: "X, Y", op: expr.Min},
	"minInt":  {parameters: "X, Y", op: expr.Min},
	"minReal": {parameters: "X, Y", op: expr.Min},
	"max":     {parameters: "X, Y", op: expr.Max},
	"maxInt":  {parameters: "X, Y", op: expr.Max},
	"maxReal": {parameters: "X, Y", op: expr.Max},

	"sqrt": unary(math.Sqrt), "exp": unary(math.Exp), "log": unary(math.Log),
	"sin": unary(math.Sin), "cos": unary(math.Cos), "tan": unary(math.Tan),
	"asin": unary(math.Asin), "acos": unary(math.Acos), "atan": unary(math.Atan),
	"atan2": {parameters: "Y, X", of: math.Atan2},
}

func unary(f func(float64) float64) function {
	return function{parameters: "X", of: func(x, _ float64) float64 { return f(x) }}
}

// A mathematical is an expr.Function.
type mathematical func(x, y float64) float64

func (f *mathematical) Declared() *expr.Type { return expr.AnyReal }

func (f *mathematical) Of(x, y float64) float64 { return (*f)(x, y) }

func (f function) hasWindow() bool { return strings.HasPrefix(f.parameters, "[") }

// builtIn checks the number of a call's arguments, and moves the ends of a window into its Symbol.
func (e *expansion) builtIn(call *expr.Node) *expr.Node {
	f := functions[call.Text]
	most := strings.Count(f.parameters, ",") + 1
	usage := "write " + call.Text + "(" + f.parameters + ")"
	if len(call.Args) > most || len(call.Args) < most-strings.Count(f.parameters, "[") {
		return e.fail(call, fmt.Sprintf("%s is given %d arguments", call.Text, len(call.Args)), usage)
	}
	switch {
	case f.op != expr.Constant && !f.logical:
		call.Op, call.Text = f.op, ""
	case f.hasWindow():
		last := len(call.Args) - 1
		var ends [2]int
		for i, arg := range call.Args[:last] {
			ticks := arg.Value.Float64()
			if arg.Op != expr.Constant || arg.Type != nil || !arg.Value.IsInteger() || ticks > maxTicks {
				return e.fail(arg, arg.Source+" is no whole number of ticks", usage)
			}
			ends[i+2-last] = int(ticks)
		}
		if ends[0] > ends[1] {
			return e.fail(call, "the window of "+call.Text+" is empty", usage+", with NEAR no greater than FAR")
		}
		near, far := spec.Span{Cycles: ends[0]}, spec.Span{Cycles: ends[1]}
		call.Args, call.Symbol = call.Args[last:], &spec.Look{Kind: f.look, Near: near, Far: far, Type: expr.Truth}
	}
	return call
}
