package script

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Starlark counts a call of a built-in as one step, and has no limit on memory. A range or a repetition, though,
// can stand for more items than any machine can hold or go through.
const (
	// maxItems bounds what one operation makes of a range or a repetition.
	maxItems = 1 << 24
	// maxMemory bounds what the heap grows by while a file is loaded, or a case runs.
	maxMemory = 1 << 30
)

// No script can spell these. $items(x) and $count(n, length) return their first argument if it is within bounds.
const (
	itemsName = "$items"
	countName = "$count"
)

var (
	// collectors keep each item of their arguments, and scanners only look at it.
	collectors = []string{"bytes", "dict", "enumerate", "list", "reversed", "set", "sorted", "tuple"}
	scanners   = []string{"all", "max", "min"}
	// collectingMethods are those of lists and sets.
	collectingMethods = []string{
		"difference", "extend", "intersection", "issubset", "issuperset", "symmetric_difference", "union", "update",
	}
)

// boundedBuiltins take the place of Starlark's own.
func boundedBuiltins() starlark.StringDict {
	builtins := starlark.StringDict{
		itemsName: starlark.NewBuiltin("range", boundItems),
		countName: starlark.NewBuiltin("repeat", boundCount),
		"zip":     bounded("zip", maxItems, shortestRange),
	}
	for _, name := range collectors {
		builtins[name] = bounded(name, maxItems, firstRange)
	}
	for _, name := range scanners {
		builtins[name] = bounded(name, maxSteps, firstRange)
	}
	return builtins
}

func bounded(name string, limit int, items func(starlark.Tuple) int) *starlark.Builtin {
	plain := starlark.Universe[name].(*starlark.Builtin)
	return starlark.NewBuiltin(name, func(
		thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple,
	) (starlark.Value, error) {
		if err := charge(thread, items(args), limit); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return plain.CallInternal(thread, args, kwargs)
	})
}

// charge counts each item as a step.
func charge(thread *starlark.Thread, items, limit int) error {
	if items > limit {
		return fmt.Errorf("%d items at once are more than the limit of %d", items, limit)
	}
	thread.Steps += uint64(items)
	return nil
}

func firstRange(args starlark.Tuple) int {
	if len(args) == 0 || args[0].Type() != "range" {
		return 0
	}
	return max(starlark.Len(args[0]), 0)
}

// shortestRange is 0 unless all the arguments are ranges, since zip ends with the shortest.
func shortestRange(args starlark.Tuple) int {
	shortest := firstRange(args)
	for i := range args {
		shortest = min(shortest, firstRange(args[i:]))
	}
	return shortest
}

func boundItems(
	thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple,
) (starlark.Value, error) {
	return args[0], charge(thread, firstRange(args), maxItems)
}

func boundCount(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	// Starlark itself refuses a count that is no such number.
	count, _ := starlark.AsInt32(args[0])
	length, _ := starlark.AsInt32(args[1])
	if count > maxItems/length {
		return nil, fmt.Errorf("%d times %d items at once are more than the limit of %d", count, length, maxItems)
	}
	return args[0], nil
}

// boundOperands guards the places where no built-in function stands between a range or a count and its items.
func boundOperands(n syntax.Node) {
	switch n := n.(type) {
	case *syntax.AssignStmt:
		_, constant := n.RHS.(*syntax.Literal)
		if n.Op == syntax.PLUS_EQ && !constant {
			n.RHS = guard(itemsName, n.OpPos, n.RHS)
		}
	case *syntax.BinaryExpr:
		if n.Op == syntax.STAR {
			n.X, n.Y = guardCount(n.X, n.Y, n.OpPos), guardCount(n.Y, n.X, n.OpPos)
		}
	case *syntax.CallExpr:
		method, isMethod := n.Fn.(*syntax.DotExpr)
		collects := isMethod && slices.Contains(collectingMethods, method.Name.Name)
		for i, arg := range n.Args {
			n.Args[i] = guardArgument(arg, collects, n.Lparen)
		}
	}
}

func guardArgument(arg syntax.Expr, collected bool, at syntax.Position) syntax.Expr {
	switch arg := arg.(type) {
	case *syntax.UnaryExpr:
		if arg.Op == syntax.STAR {
			arg.X = guard(itemsName, at, arg.X)
		}
		return arg
	case *syntax.BinaryExpr:
		if arg.Op == syntax.EQ {
			return arg
		}
	}
	if collected {
		return guard(itemsName, at, arg)
	}
	return arg
}

// guardCount guards a factor if the other is a list or a tuple that is written out.
func guardCount(count, repeated syntax.Expr, at syntax.Position) syntax.Expr {
	var items []syntax.Expr
	switch repeated := repeated.(type) {
	case *syntax.ParenExpr:
		return guardCount(count, repeated.X, at)
	case *syntax.ListExpr:
		items = repeated.List
	case *syntax.TupleExpr:
		items = repeated.List
	}
	if len(items) == 0 {
		return count
	}
	return guard(countName, at, count, &syntax.Literal{Token: syntax.INT, TokenPos: at, Value: int64(len(items))})
}

func guard(name string, at syntax.Position, args ...syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: at, Name: name}, Lparen: at, Rparen: at, Args: args}
}

// watchMemory stops a thread under which the heap grows by more than limit. Go cannot tell whose memory it is, so
// a thread that is at work beside the one at fault may be stopped too. A value can double in a few steps, so it
// looks often, though at the heap only once enough time has passed to fill some of it.
func watchMemory(thread *starlark.Thread, limit uint64) {
	const steps, pause = 8, time.Millisecond
	// The rest of the program may grow meanwhile, in proportion to its size.
	most := 2*heapSize() + limit
	looked := time.Now()
	onMaxSteps := thread.OnMaxSteps
	thread.OnMaxSteps = func(thread *starlark.Thread) {
		if thread.Steps >= maxSteps {
			onMaxSteps(thread)
			return
		}
		thread.SetMaxExecutionSteps(min(thread.Steps+steps, maxSteps))
		if time.Since(looked) < pause {
			return
		}
		if keepsMoreThan(most) {
			thread.Cancel(fmt.Sprintf("more than %d MiB of memory were taken while it ran", limit>>20))
		}
		looked = time.Now()
	}
	thread.SetMaxExecutionSteps(steps)
}

// keepsMoreThan does not count garbage.
func keepsMoreThan(size uint64) bool {
	if heapSize() <= size {
		return false
	}
	runtime.GC()
	return heapSize() > size
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
