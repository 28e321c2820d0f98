package testlet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/dossier/dossier/execute/internal/machine"
	"github.com/dossier/dossier/execute/internal/monitor"
	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
)

// maxEquations bounds those of a case, since ordering them compares each two.
const maxEquations = 5000

// A testCase is compiled and ready to run.
type testCase struct {
	record.Case
	model   *record.TestletModel
	program machine.Program
	// byteCode is the program's size, and digest stands for all that the case does.
	byteCode int
	digest   [sha256.Size]byte
	clock    signal.Clock
	// limit is the number of samples by which the case must have ended.
	limit    int
	channels []*channel
	machines []*region
	// reactive is set if the inputs, or the end, depend on the target's outputs.
	reactive bool
	// ownTime, unless 0, is the register that checks add to the time: a step on a model
	// that replies with its outputs at the end of the step, and otherwise nothing.
	ownTime  machine.Register
	probes   []*probe
	monitors []*monitor.Monitor
	// unheard has, for each requirement that would have a monitor but for a local, that local.
	unheard     map[string]*channel
	assessments []assessment
	// dormant are the demands of the checks in the testlet that none of its cases has.
	dormant  []record.Demand
	comments []string
	// choice is that of its variants, and ranges are those that it leaves open.
	choice choice
	ranges []Range
}

type assessment struct {
	name         string
	function     starlark.Callable
	requirements []string
}

// A compiler makes one case.
type compiler struct {
	*structure
	*testCase
	*machine.Builder
	unit      notation.Name
	seed      float64
	declared  map[string]diag.Position
	named     map[string]*channel
	constants map[string]*notation.Equation
	// values holds the constants that have been evaluated, or are being.
	values map[constantUse]constantValue
	// folded gives what fold has made of a tree.
	folded map[*expr.Node]*expr.Node
	// converted gives a formula in the physical unit of its place, and leaves tells of that of each const.
	converted map[*expr.Node]*expr.Node
	leaves    map[*notation.Equation]measure.Leaf
	// firstStepTests marks each t and time that a check compares with 0.
	firstStepTests map[*expr.Node]bool
	// memories and seeds keep a formula that is compiled twice the same.
	memories map[*expr.Node]memory
	seeds    map[*expr.Node]float64
	noises   map[string]int
	// feeds lists the channels whose equations or actions read a channel.
	feeds map[*channel][]*channel
	// remembered is the sum of the memories' lengths.
	remembered int

	code, observe []machine.Instruction
	// addresses holds where each label of code stands.
	addresses []int
	entries   map[*state]uint16
}

func (r *reader) newCompiler(t *testlet, p pick) *compiler {
	described := record.Case{
		ID: p.id, Kind: record.Testlet, Procedure: t.Name.Text, Position: p.at,
		Purpose: t.Title, Inputs: t.inputs(p.choice), Requirements: []string{},
	}
	if p.name != "" {
		described.Purpose = strings.TrimSuffix(p.name+": "+t.Title, ": ")
	}
	made := &testCase{Case: described, choice: p.choice}
	return &compiler{
		structure:      r.structure(t, p.choice),
		testCase:       made,
		Builder:        machine.NewBuilder(&made.program),
		declared:       map[string]diag.Position{},
		named:          map[string]*channel{},
		constants:      map[string]*notation.Equation{},
		values:         map[constantUse]constantValue{},
		folded:         map[*expr.Node]*expr.Node{},
		converted:      map[*expr.Node]*expr.Node{},
		leaves:         map[*notation.Equation]measure.Leaf{},
		firstStepTests: map[*expr.Node]bool{},
		memories:       map[*expr.Node]memory{},
		seeds:          map[*expr.Node]float64{},
		noises:         map[string]int{},
		entries:        map[*state]uint16{},
		feeds:          map[*channel][]*channel{},
	}
}

// compileCase returns nil for a case with a mistake.
func (r *reader) compileCase(t *testlet, p pick) *testCase {
	before := r.mistakes
	c := r.newCompiler(t, p)
	// A transition to nowhere would make all that follows from it look wrong too.
	linked := r.mistakes == before
	if linked {
		c.checkMachines()
	}
	c.declare()
	c.claim(p.verifies)
	for _, g := range c.regions {
		g.current, g.entered = c.Register(inactive), c.Register(0)
	}
	c.compileDrive(linked)
	c.compileControl()
	for _, ch := range c.channels {
		if ch.role == record.OutputCurve {
			c.markFed(ch, ch)
		}
	}
	c.linkLocals()
	c.root.walk(c.compileChecks)
	phrases := c.compilePhrases()
	c.assemble()

	slices.Sort(c.Requirements)
	c.Requirements = slices.Compact(c.Requirements)
	u, err := r.Units.OfCase(c.unit.Text, c.Requirements, c.unit.At)
	r.take(c.unit.At, err)
	if r.mistakes > before {
		return nil
	}
	c.Unit = u.Name
	c.findMonitors(phrases, u)
	c.machines = slices.DeleteFunc(c.regions, func(g *region) bool { return len(g.active()) < 2 })
	c.identify()
	return c.testCase
}

// identify digests what the case runs and checks.
func (c *compiler) identify() {
	code := c.program.Bytes()
	c.byteCode = len(code)
	for _, ch := range c.channels {
		code = fmt.Append(code, ch.Text, ch.role, ch.register)
	}
	for _, p := range c.probes {
		code = fmt.Append(code, p.Key, p.finding.Subject, p.value, p.guard, p.time)
	}
	for _, a := range c.assessments {
		code = fmt.Append(code, a.name)
	}
	c.digest = sha256.Sum256(code)
}

// label returns a name for an address, which mark fixes.
func (c *compiler) label() uint16 {
	c.addresses = append(c.addresses, 0)
	return uint16(len(c.addresses) - 1)
}

func (c *compiler) mark(label uint16) uint16 {
	c.addresses[label] = len(c.code)
	return uint16(len(c.code))
}

func (c *compiler) emit(op machine.Op, a, b, third uint16) {
	c.code = append(c.code, machine.Instruction{Op: op, A: a, B: b, C: third})
}

// assemble adds the last section, and turns labels into addresses.
func (c *compiler) assemble() {
	c.program.Observe = uint16(len(c.code))
	c.code = append(c.code, c.observe...)
	c.emit(machine.Return, 0, 0, 0)
	if max(len(c.code), len(c.program.Registers), len(c.addresses)) > machine.MaxSize {
		c.problem(c.testlet.At, fmt.Sprintf("a case needs more than %d instructions or values", machine.MaxSize),
			"split the testlet, or give long signals as tables")
		return
	}
	for i, in := range c.code {
		if slices.Contains([]machine.Op{machine.Jump, machine.JumpUnless, machine.JumpIfOther, machine.Call}, in.Op) {
			c.code[i].A = uint16(c.addresses[in.A])
		}
	}
	c.program.Code = c.code
}

// compileDrive emits the equations in causal order, each behind a test that its
// state is active.
func (c *compiler) compileDrive(linked bool) {
	var equations []*equation
	c.root.walk(func(st *state) {
		for _, written := range st.equations {
			e := &equation{Equation: written, state: st}
			sc := &scope{
				compiler: c, region: st.region, code: &e.code, stream: written.Name.Text,
				reads: &e.reads, readsOutput: &c.reactive,
			}
			e.channel = c.assign(sc, written)
			if e.channel != nil {
				equations = append(equations, e)
			}
		}
	})
	if len(equations) > maxEquations {
		c.problem(equations[maxEquations].At, fmt.Sprintf("a case has more than %d equations", maxEquations),
			"split the testlet, or give long signals as tables")
		return
	}
	for _, ch := range c.channels {
		if linked && ch.role != record.OutputCurve && !ch.keeps {
			c.checkDriven(ch)
		}
	}
	c.program.Drive = uint16(len(c.code))
	guarded, past := c.root, c.label()
	for _, e := range c.order(equations) {
		if e.state != guarded {
			c.mark(past)
			guarded, past = e.state, c.label()
			if !guarded.permanent() {
				c.unlessIn(guarded, past)
			}
		}
		c.code = append(c.code, e.code...)
	}
	c.mark(past)
	c.emit(machine.Return, 0, 0, 0)
}

// assign compiles an equation or an action, and returns its channel.
func (c *compiler) assign(sc *scope, e *notation.Equation) *channel {
	ch := c.named[e.Name.Text]
	switch {
	case ch == nil:
		c.problem(e.At, "there is no channel "+e.Name.Text,
			c.suggest(e.Name.Text, nil, "declare it with input or local"))
		return nil
	case ch.typ == nil:
		return nil
	case ch.role == record.OutputCurve:
		c.problem(e.At, ch.Text+" is an output, which the target drives", "to check it, write: always "+ch.Text+" == …")
		return nil
	}
	ch.assigned = true
	var read []*channel
	sc.mentions = &read
	tree := ch.quantise(sc.check(c.inUnitOf(e.Value, ch.Text, ch.typ, c.units().Into), ch.typ))
	sc.store(ch.register, c.fold(tree, e.Value))
	for _, from := range read {
		c.feeds[from] = append(c.feeds[from], ch)
	}
	return ch
}

// markFed marks the locals that are computed from an output by way of a channel, however
// indirectly.
func (c *compiler) markFed(output, from *channel) {
	for _, ch := range c.feeds[from] {
		if ch.role == record.LocalCurve && !slices.Contains(ch.behind, output) {
			ch.readsOutput, ch.behind = true, append(ch.behind, output)
			c.markFed(output, ch)
		}
	}
}

// quantise rounds an integer or a float, and brings a real input to its resolution, so
// that a target with shorter numbers sees the value that the monitors see.
func (ch *channel) quantise(tree *expr.Node) *expr.Node {
	step := ch.typ.Step.Float64()
	switch {
	case ch.typ.Kind == expr.Integer:
		return machine.Rounded.Call(tree)
	case ch.typ.Bits == 32:
		return machine.AsSingle.Call(tree)
	case step == 0 || ch.role != record.InputCurve:
		return tree
	}
	origin := realConstant(0)
	if steps := ch.typ.Min.Float64() / step; math.Abs(steps-math.Round(steps)) > 1e-6 {
		origin = realConstant(ch.typ.Min.Float64())
	}
	// Dividing by 10 gives the decimal that multiplying by 0.1 may miss.
	scale, unscale, factor := expr.Divide, expr.Multiply, realConstant(step)
	if inverse := math.Round(1 / step); 1/cmp.Or(inverse, 1) == step {
		scale, unscale, factor = expr.Multiply, expr.Divide, realConstant(inverse)
	}
	steps := machine.Rounded.Call(apply(scale, apply(expr.Subtract, tree, origin), factor))
	return apply(expr.Add, apply(unscale, steps, factor), origin)
}
