package testlet

import (
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/execute/internal/machine"
	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
)

var builtInNames = []string{"t", "time", "dt", "pi", "true", "false"}

// specialNames mean these values, unless the testlet gives them another meaning.
var specialNames = map[string]expr.Value{"NaN": expr.NaN, "Infinity": expr.Infinity}

// A scope is where a formula stands. It is the expr.Scope of testlets.
type scope struct {
	*compiler
	// region is the machine whose time in its state is t. With none, t is time.
	region *region
	code   *[]machine.Instruction
	// stream tells this formula's noise from that of others.
	stream string
	// reads collects the channels of an equation, and is nil where the formula is
	// evaluated after them all. mentions collects those of a check.
	reads, mentions *[]*channel
	readsOutput     *bool
	// atOutputs is set in a check, where time is that of the outputs.
	atOutputs bool
}

// nowhere is the scope of a formula that gets no code.
func (c *compiler) nowhere() *scope { return &scope{compiler: c} }

// Resolve gives a name or a call its meaning.
func (sc *scope) Resolve(n *expr.Node, want *expr.Type) (*expr.Node, error) {
	if n.Op == expr.Call {
		return sc.writtenAs(n, sc.call(n, want)), nil
	}
	tree, err := sc.name(n, want)
	return sc.writtenAs(n, tree), err
}

// writtenAs folds a tree, and gives it the place and the text of what it stands for.
func (sc *scope) writtenAs(written, tree *expr.Node) *expr.Node {
	tree = sc.fold(tree, written)
	if tree == nil {
		return nil
	}
	placed := *tree
	placed.Range = written.Range
	sc.folded[&placed] = &placed
	return &placed
}

func (sc *scope) name(n *expr.Node, want *expr.Type) (*expr.Node, error) {
	ch := sc.named[n.Text]
	isLiteral := want != nil && slices.Contains(want.Literals, n.Text)
	switch {
	case isLiteral && (ch == nil || ch.typ == nil || !ch.typ.Suits(want)):
		return &expr.Node{Op: expr.Constant, Value: expr.Text(n.Text), Type: want}, nil
	case ch != nil:
		return sc.read(n, ch)
	case sc.constants[n.Text] != nil:
		return sc.valueOf(sc.constants[n.Text], want)
	case slices.Contains(builtInNames, n.Text):
		return sc.builtIn(n), nil
	}
	if v := sc.variables[n.Text]; v != nil && v.Fixed.Known() && v.Type.Kind != expr.String {
		return &expr.Node{Op: expr.Constant, Value: v.Fixed, Type: v.Type}, nil
	}
	if special, known := specialNames[n.Text]; known {
		return expr.Literal(special), nil
	}
	remedy := "declare it with input, output, local or const"
	if want != nil && want.Literals != nil {
		remedy = "write " + want.Describe()
	}
	return nil, diag.Problem{
		Position: n.At,
		Message:  "there is no channel, constant or literal " + n.Text,
		Remedy:   sc.suggest(n.Text, want, remedy),
	}
}

func (c *compiler) suggest(name string, want *expr.Type, remedy string) string {
	known := slices.Collect(maps.Keys(c.declared))
	if want != nil {
		known = append(known, signal.Literals(want)...)
	}
	return diag.Suggest(name, slices.Values(known), remedy)
}

func (sc *scope) builtIn(n *expr.Node) *expr.Node {
	clock := *sc
	clock.atOutputs = sc.atOutputs && !sc.firstStepTests[n]
	switch n.Text {
	case "t":
		return seconds(clock.elapsed())
	case "time":
		clock.region = nil
		return seconds(clock.elapsed())
	case "dt":
		return realConstant(sc.program.Step.Seconds())
	case "pi":
		return realConstant(math.Pi)
	}
	return expr.Literal(expr.Bool(n.Text == "true"))
}

// elapsed is the time in the state, in whole nanoseconds.
func (sc *scope) elapsed() *expr.Node {
	now := machine.Read(machine.Now, signal.Real)
	if sc.atOutputs {
		if sc.ownTime == 0 {
			sc.ownTime = sc.Register(0)
		}
		now = apply(expr.Add, now, machine.Read(sc.ownTime, signal.Real))
	}
	if sc.region == nil {
		return now
	}
	return apply(expr.Subtract, now, machine.Read(sc.region.entered, signal.Real))
}

func seconds(nanoseconds *expr.Node) *expr.Node {
	return apply(expr.Divide, nanoseconds, realConstant(1e9))
}

// noteFirstStepTest marks t or time where it is compared with 0. That singles out the first
// step of a state, on a model as on any other target.
func (c *compiler) noteFirstStepTest(n *expr.Node) {
	if !n.Op.Compares() {
		return
	}
	for i, side := range n.Args {
		isTime := notation.IsWord(side) && (side.Text == "t" || side.Text == "time")
		if isTime && n.Args[1-i].Value.IsZero() {
			c.firstStepTests[side] = true
		}
	}
}

func (sc *scope) read(n *expr.Node, ch *channel) (*expr.Node, error) {
	output := ch.role == record.OutputCurve
	if output && sc.reads != nil {
		return nil, diag.Problem{
			Position: n.At,
			Message: "an instantaneous loop through the target, which computes " + ch.Text +
				" from the inputs of this sample",
			Remedy: "write prev(" + n.Source + ")",
		}
	}
	if (output || ch.readsOutput) && sc.readsOutput != nil {
		*sc.readsOutput = true
	}
	for _, list := range []*[]*channel{sc.reads, sc.mentions} {
		if list != nil && !slices.Contains(*list, ch) {
			*list = append(*list, ch)
		}
	}
	if ch.typ == nil {
		return nil, nil
	}
	return machine.Read(ch.register, ch.typ), nil
}

// A constantUse is a const in a place that wants some enumeration, or none.
type constantUse struct {
	name string
	want *expr.Type
}

type constantValue struct {
	tree *expr.Node
	err  error
}

// valueOf gives the value of a const, which may be a literal of whatever enumeration is wanted.
func (c *compiler) valueOf(definition *notation.Equation, want *expr.Type) (*expr.Node, error) {
	use := constantUse{name: definition.Name.Text}
	if want != nil && want.Literals != nil {
		use.want = want
	}
	if known, begun := c.values[use]; begun {
		return known.tree, known.err
	}
	c.values[use] = constantValue{err: diag.Problem{
		Position: definition.At, Message: use.name + " is defined by itself", Remedy: "give it a value",
	}}

	tree, err := expr.Check(c.inUnits(definition.Value), use.want, c.nowhere())
	tree = c.fold(tree, definition.Value)
	if varying(tree) {
		tree, err = nil, notConstant(definition.Value)
	}
	c.values[use] = constantValue{tree: tree, err: err}
	return tree, err
}
