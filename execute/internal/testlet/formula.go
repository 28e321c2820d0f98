package testlet

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/dossier/dossier/execute/internal/machine"
	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// A formula is checked by package expr, has its constant parts evaluated there, and is
// compiled by package machine. On that way, a nil tree stands for a mistake that has
// been reported.

// check gives the tree of a formula that must suit a type. A nil type suits any.
func (sc *scope) check(written *expr.Node, want *expr.Type) *expr.Node {
	tree, err := expr.Check(sc.inUnits(written), want, sc)
	sc.take(written.At, err)
	return sc.fold(tree, written)
}

// checkPair gives the trees of two formulas of one type.
func (sc *scope) checkPair(a, b *expr.Node, want *expr.Type) (x, y *expr.Node) {
	trees, err := expr.CheckAlike(sc.inOneUnit(a, b), want, sc)
	sc.take(a.At, err)
	return sc.fold(trees[0], a), sc.fold(trees[1], b)
}

// fold evaluates the constant parts of a tree that was made of a written formula.
func (c *compiler) fold(tree, written *expr.Node) *expr.Node {
	if tree == nil {
		return nil
	}
	folded, known := c.folded[tree]
	if !known {
		if tree.Source != "" {
			written = tree
		}
		folded = c.foldNode(tree, written)
		c.folded[tree] = folded
		c.folded[folded] = folded
	}
	return folded
}

func (c *compiler) foldNode(tree, written *expr.Node) *expr.Node {
	if tree.Op == expr.Constant && !fitsSample(tree) {
		c.problem(written.At, written.Source+" is too great for a sample to hold exactly", roundingRemedy)
		return nil
	}
	if len(tree.Args) == 0 {
		return tree
	}
	n := *tree
	n.Args = make([]*expr.Node, len(tree.Args))
	for i, arg := range tree.Args {
		n.Args[i] = c.fold(arg, written)
	}
	_, pure := n.Symbol.(expr.Function)
	switch {
	case slices.Contains(n.Args, nil):
		return nil
	case n.Op == expr.If && isTrue(n.Args[0]):
		return n.Args[1]
	case n.Op == expr.If && !varying(n.Args[0]):
		return n.Args[2]
	case n.Op == expr.Call && !pure, slices.ContainsFunc(n.Args, varying):
		return &n
	}
	return c.evaluate(&n, written)
}

const roundingRemedy = "keep integers within 2^53, or write one with a point to let it be rounded"

// fitsSample reports whether a constant, if it is an integer, is a float too.
func fitsSample(constant *expr.Node) bool {
	if constant.Type.Kind != expr.Integer {
		return true
	}
	_, accuracy := new(big.Float).SetInt(constant.Value.BigInt()).Float64()
	return accuracy == big.Exact
}

// evaluate works out an operation on constants. It must be finite, unless one of them is not.
func (c *compiler) evaluate(n, written *expr.Node) *expr.Node {
	value, err := n.Evaluate(nil, expr.Sampled)
	special := func(constant *expr.Node) bool { return constant.Value.IsFloat() && !constant.Value.IsNumber() }
	result := &expr.Node{Op: expr.Constant, Value: value, Type: n.Type}
	switch {
	case errors.Is(err, expr.ErrRounded):
		c.problem(written.At, written.Source+" is too great for a sample to hold exactly", roundingRemedy)
	case err != nil, special(result) && !slices.ContainsFunc(n.Args, special):
		c.problem(written.At, written.Source+" has no finite value", "look for a division by zero")
	default:
		return result
	}
	return nil
}

func varying(tree *expr.Node) bool { return tree != nil && tree.Op != expr.Constant }

func isConstant(tree *expr.Node) bool { return tree != nil && tree.Op == expr.Constant }

func isTrue(tree *expr.Node) bool { return isConstant(tree) && tree.Value == expr.Bool(true) }

func realConstant(f float64) *expr.Node {
	return &expr.Node{Op: expr.Constant, Value: expr.IEEE(f), Type: signal.Real}
}

// apply is expr.Apply for arguments that may be nil.
func apply(op expr.Op, args ...*expr.Node) *expr.Node {
	if slices.Contains(args, nil) {
		return nil
	}
	return expr.Apply(op, args...)
}

// compile adds the code of a folded tree, and returns the register of its result.
func (sc *scope) compile(tree *expr.Node) machine.Register {
	if tree == nil {
		return 0 // the case is not going to run
	}
	return sc.Compile(sc.code, tree)
}

// store is compile for a result that goes to a given register.
func (sc *scope) store(to machine.Register, tree *expr.Node) {
	if tree != nil {
		sc.Assign(sc.code, to, tree)
	}
}

// nanoseconds gives the tree of a length of time.
func (sc *scope) nanoseconds(written *expr.Node) *expr.Node {
	if notation.IsNumber(written) && !written.Value.IsZero() {
		sc.problem(written.At, "the time "+written.Text+" has no unit", "add us, ms, s, min or h")
		return nil
	}
	converted := sc.inUnitOf(written, "a time", inSeconds(), sc.units().Into)
	scaled := apply(expr.Multiply, sc.check(converted, signal.Real), realConstant(1e9))
	tree := sc.fold(machine.Rounded.Call(scaled), written)
	if !isConstant(tree) {
		return tree
	}
	if n := machine.SampleOf(tree); !signal.Finite(n) || n < 0 || n > signal.MaxInteger {
		sc.problem(written.At, "the time "+written.Source+" is out of bounds", "keep it between 0 and 100 days")
		return nil
	}
	return tree
}

// fixed demands that the tree of a formula be a constant, and gives its sample.
func (c *compiler) fixed(written, tree *expr.Node) (float64, bool) {
	if varying(tree) {
		c.take(written.At, notConstant(written))
	}
	if !isConstant(tree) {
		return 0, false
	}
	return machine.SampleOf(tree), true
}

func notConstant(written *expr.Node) error {
	return diag.Problem{
		Position: written.At,
		Message:  written.Source + " changes with time, and a constant is needed",
		Remedy:   "use numbers and const",
	}
}

// constant evaluates a formula that must be one. After a mistake it gives 0.
func (c *compiler) constant(written *expr.Node, t *expr.Type) float64 {
	sample, _ := c.fixed(written, c.nowhere().check(written, t))
	return sample
}

// duration evaluates a constant length of time. After a mistake it gives least.
func (c *compiler) duration(written *expr.Node, least time.Duration) time.Duration {
	n, ok := c.fixed(written, c.nowhere().nanoseconds(written))
	if ok && time.Duration(n) < least {
		c.problem(written.At, "the time "+written.Source+" is too short", fmt.Sprintf("make it at least %s", least))
	}
	return max(time.Duration(n), least)
}
