package testlet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/execute/internal/machine"
	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

const (
	defaultStep  = 10 * time.Millisecond
	defaultLimit = time.Hour
	// maxValues bounds the samples of a case times its channels: 2 GiB.
	maxValues = 1 << 28
)

// A channel is a signal of the case.
type channel struct {
	notation.Name
	// role is that of an input, an output, a local or, for a phrase, derived.
	role record.Role
	typ  *expr.Type
	// variable is the channel's data requirement, if it has one.
	variable *spec.Variable
	index    int
	register machine.Register
	// keeps is set for a local with a first value, which needs no equation.
	keeps bool
	// Two recordings of the channel agree within tolerance and lag samples.
	tolerance float64
	lag       int
	// readsOutput is set for a phrase or a local that depends on the target.
	readsOutput bool
	// behind lists the outputs from which a local is computed.
	behind []*channel
	// linked is set for a local that has to do with an input or an output, and assigned
	// for a channel that an equation or an action sets.
	linked, assigned bool
	// reads lists the channels in the formula of a phrase.
	reads []*channel
}

// declare reads the statements that hold for the whole case. Constants come
// first and settings next, since the others may use them.
func (c *compiler) declare() {
	settings := map[string]*notation.Setting{}
	for _, s := range c.declarations {
		switch s := s.(type) {
		case *notation.Equation:
			if s.Key == "const" && c.free(s.Name) {
				c.constants[s.Name.Text] = s
			}
		case *notation.Setting:
			if earlier := settings[s.Key]; earlier != nil && s.Value != nil {
				c.problem(s.At, fmt.Sprintf("%s is already set at %s", s.Key, earlier.At), "keep one")
			}
			settings[s.Key] = s
		}
	}
	c.program.Step, c.clock = defaultStep, signal.Clock(defaultStep) // the step's own formula may ask for them
	if s := settings["step"]; s != nil {
		c.program.Step = cmp.Or(c.duration(s.Value, time.Microsecond), defaultStep)
	}
	c.clock = signal.Clock(c.program.Step)
	c.Robustness = settings["robustness"] != nil
	if s := settings["seed"]; s != nil {
		c.seed = c.constant(s.Value, signal.Integer)
	}
	for _, s := range c.declarations {
		switch s := s.(type) {
		case *notation.Channels:
			for _, name := range s.Names {
				for _, part := range c.partsOf(s, name) {
					c.declareChannel(s, part)
				}
			}
		case *notation.List:
			c.declareList(s)
		}
	}
	most := maxValues / max(len(c.channels), 1)
	c.limit = min(c.clock.AtLeast(defaultLimit), most)
	if s := settings["limit"]; s != nil {
		c.limit = c.clock.AtLeast(c.duration(s.Value, 1))
		if c.limit > most {
			message := fmt.Sprintf("%d samples of %d channels are more than the %d values that a case may record",
				c.limit, len(c.channels), maxValues)
			c.problem(s.At, message, "shorten the limit or lengthen the step")
		}
	}
}

// free reports whether a name can be declared.
func (c *compiler) free(name notation.Name) bool {
	earlier, taken := c.declared[name.Text]
	switch {
	case taken:
		c.problem(name.At, fmt.Sprintf("%s is already declared at %s", name.Text, earlier), "rename one")
	case slices.Contains(builtInNames, name.Text):
		c.problem(name.At, name.Text+" has a meaning in every formula", "choose another name")
	default:
		c.declared[name.Text] = name.At
		return true
	}
	return false
}

func (c *compiler) addChannel(ch *channel, first float64) {
	ch.index, ch.register = len(c.channels), c.Register(first)
	c.channels = append(c.channels, ch)
}

// partsOf lists the channels that a name declares: the simple parts of an array or of a
// composite, and else just that name.
func (c *compiler) partsOf(s *notation.Channels, name notation.Name) (parts []notation.Name) {
	if s.Type.Text == "" && s.Literals == nil {
		for _, v := range c.parts[name.Text] {
			parts = append(parts, notation.Name{Text: v.Name, At: name.At})
		}
	}
	if parts == nil {
		return []notation.Name{name}
	}
	return parts
}

// firstValue gives what a channel is before the first sample, unless its declaration says.
func (ch *channel) firstValue() float64 {
	t := ch.typ
	first := 0.0
	if t.Min.Known() {
		first = min(max(0, t.Min.Float64()), t.Max.Float64())
	}
	if ch.variable == nil || !ch.variable.Default.Known() {
		return first
	}
	if signal.TooGreat(t, ch.variable.Default) {
		return signal.Unknown
	}
	first, _ = signal.Sample(t, ch.variable.Default)
	return first
}

func (c *compiler) declareChannel(s *notation.Channels, name notation.Name) {
	if !c.free(name) {
		return
	}
	ch := &channel{Name: name, role: record.Role(s.Role), variable: c.variables[name.Text]}
	c.named[name.Text] = ch
	ch.typ = c.typeOf(s, ch)
	if ch.typ == nil {
		return
	}
	first := ch.firstValue()
	if s.Initial != nil {
		first = c.constant(c.inUnitOf(s.Initial, ch.Text, ch.typ, c.units().Into), ch.typ)
		ch.keeps = ch.role == record.LocalCurve
	}
	ch.tolerance = signal.Tolerance(ch.typ)
	if s.Tolerance != nil {
		ch.tolerance = c.constant(c.inUnitOf(s.Tolerance, ch.Text, ch.typ, c.units().Difference), signal.Real)
		if ch.tolerance < 0 || !signal.Finite(ch.tolerance) || !ch.typ.Numeric() {
			c.problem(s.Tolerance.At, "a tolerance is for numbers, and is not negative",
				"for a boolean or an enumeration, write only: within TIME")
		}
	}
	if s.Lag != nil {
		ch.lag = c.clock.Within(c.duration(s.Lag, 0))
	}
	c.addChannel(ch, first)
}

// typeOf takes a channel's type from its declaration or its data requirement.
func (c *compiler) typeOf(s *notation.Channels, ch *channel) *expr.Type {
	t := c.types[s.Type.Text]
	if s.Literals != nil {
		t = &expr.Type{Kind: expr.Enumeration}
		for _, literal := range s.Literals {
			if slices.Contains(t.Literals, literal.Text) {
				c.problem(literal.At, "the enumeration has "+literal.Text+" twice", "remove one")
			}
			t.Literals = append(t.Literals, literal.Text)
		}
		t.Name = "(" + strings.Join(t.Literals, ", ") + ")"
	}
	switch {
	case t == nil && s.Type.Text != "":
		const remedy = "write real, integer, boolean, (A, B) or a type of the requirements"
		c.problem(s.Type.At, "there is no type "+s.Type.Text, diag.Suggest(s.Type.Text, maps.Keys(c.types), remedy))
		return nil
	case t == nil && ch.variable == nil:
		c.problem(ch.At, "no data requirement defines "+ch.Text+" with a simple type",
			diag.Suggest(ch.Text, maps.Keys(c.variables), fmt.Sprintf("give it a type: %s %s: real", s.Role, ch.Text)))
		return nil
	case ch.variable != nil && t != nil && !restates(t, ch.variable.Type):
		v := ch.variable
		c.problem(ch.At, fmt.Sprintf("%s gives %s the type %s", v.Parameter.Requirement, ch.Text, v.Type.Name),
			"leave the type out here")
		return nil
	case ch.variable != nil:
		t = ch.variable.Type
	}
	if t.Kind == expr.String || !t.Simple() {
		c.problem(ch.At, fmt.Sprintf("a channel cannot be of the %s type %s", t.Kind, t.Name),
			"use numbers, booleans and enumerations; name a field as P.FIELD, and an element as P[2]")
		return nil
	}
	return t
}

// restates reports whether the type in a declaration agrees with that of a data requirement.
func restates(t, required *expr.Type) bool {
	return t.Kind == required.Kind && t.Suits(required) && (t.Unit == nil || t.Unit.Equal(required.Unit))
}

func (c *compiler) declareList(s *notation.List) {
	for _, name := range s.Names {
		switch s.Key {
		case "verifies":
			c.claim([]notation.Name{name})
		case "comment":
			c.comments = append(c.comments, name.Text)
		case "unit":
			if c.unit.Text != "" {
				c.problem(name.At, "the case is already in unit "+c.unit.Text, "keep one")
			}
			c.unit = name
		case "assess":
			f, err := c.Scripts.Function(name.Text)
			if err != nil {
				c.problem(name.At, err.Error(),
					diag.Suggest(name.Text, c.Scripts.Functions(), "define it once, in a script under [tests]"))
			}
			c.assessments = append(c.assessments, assessment{name.Text, f, c.claim(s.Verifies)})
		}
	}
}

// claim notes that the case says it verifies requirements, and returns them.
func (c *compiler) claim(names []notation.Name) (ids []string) {
	for _, name := range names {
		ids = append(ids, name.Text)
	}
	c.Requirements = append(c.Requirements, ids...)
	return ids
}
