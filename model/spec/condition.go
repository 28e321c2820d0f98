package spec

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// A Relation is what a condition says of its subject.
type Relation string

// The relations. Within and Outside have two operands, or none for the range
// of the subject's type. Those on NaN and on being finite have none. AnyOf has
// members in place of a subject.
const (
	Equal          Relation = "equal to"
	NotEqual       Relation = "not equal to"
	Less           Relation = "less than"
	LessOrEqual    Relation = "less than or equal to"
	Greater        Relation = "greater than"
	GreaterOrEqual Relation = "greater than or equal to"
	Within         Relation = "within"
	Outside        Relation = "out of"
	AnyOf          Relation = "any of"
	IsNaN          Relation = "NaN"
	NotNaN         Relation = "not NaN"
	IsFinite       Relation = "finite"
	NotFinite      Relation = "not finite"
)

// comparisons gives the operation of each relation that has one operand.
var comparisons = map[Relation]expr.Op{
	Equal: expr.Equal, NotEqual: expr.NotEqual, Less: expr.Less, LessOrEqual: expr.LessOrEqual,
	Greater: expr.Greater, GreaterOrEqual: expr.GreaterOrEqual,
}

// Classifies reports whether the relation speaks of NaN or of being finite.
func (r Relation) Classifies() bool {
	return r == IsNaN || r == NotNaN || r == IsFinite || r == NotFinite
}

// Between makes the unchecked formula which says that a subject stands in the relation to
// its operands.
func (r Relation) Between(subject *expr.Node, operands ...*expr.Node) *expr.Node {
	node := func(op expr.Op, args ...*expr.Node) *expr.Node { return &expr.Node{Op: op, Args: args} }
	switch r {
	case IsNaN:
		return node(expr.IsNaN, subject)
	case IsFinite:
		return node(expr.IsFinite, subject)
	case NotNaN:
		return node(expr.Not, IsNaN.Between(subject))
	case NotFinite:
		return node(expr.Not, IsFinite.Between(subject))
	case Within:
		return node(expr.And, node(expr.GreaterOrEqual, subject, operands[0]), node(expr.LessOrEqual, subject, operands[1]))
	case Outside:
		return node(expr.Not, Within.Between(subject, operands...))
	}
	return node(comparisons[r], subject, operands[0])
}

// A Clause is the part of a requirement in which a condition stands.
type Clause string

// The clauses. The conditions of a service and of a data interaction are If.
const (
	// When is an event, or a comparison at the moment that it becomes true.
	When Clause = "When"
	// While holds for the whole case.
	While Clause = "While"
	If    Clause = "If"
)

// An Operand is a variable or, if that is nil, a value.
type Operand struct {
	Variable *Variable
	Value    expr.Value
	// Written is a number as the requirement has it, if Value is converted from that unit.
	Written string
	// Margin is Known if no value of the subject's type equals that number. Right software may
	// round it by so much, and by 0 where the type is no float.
	Margin expr.Value
}

// Blurs reports whether the rounding of a converted number may put a value on either side of it.
func (o Operand) Blurs(value expr.Value) bool {
	if !o.Margin.Known() || !value.IsNumber() {
		return false
	}
	return o.Value.Sub(o.Margin).Compare(value) <= 0 && value.Compare(o.Value.Add(o.Margin)) <= 0
}

func (o Operand) value(values Lookup) expr.Value {
	if o.Variable != nil {
		return values(o.Variable)
	}
	return o.Value
}

func (o Operand) String() string {
	if o.Variable != nil {
		return o.Variable.Name
	}
	return cmp.Or(o.Written, o.Value.String())
}

// A Condition is one test on the inputs. Events and objects are comparisons
// too: their variable is Equal to true or to false.
type Condition struct {
	// ID is "HM-12.C2". An alternative has none.
	ID      string
	Text    string
	Clause  Clause
	Subject *Variable
	// OfLength compares the length of the subject, which is a string.
	OfLength bool
	Relation Relation
	Operands []Operand
	Members  []*Condition
	// Formula is the whole condition where a side is computed. Subject is then the first
	// variable that it reads, and there are no Operands.
	Formula  *expr.Node
	Position diag.Position
	// For is set for a condition that counts only once it has lasted so long. Holds ignores it.
	For Span
}

// Holds evaluates the condition. It is false if a value that it needs is not
// known, or if a side has no result.
func (c *Condition) Holds(values Lookup) bool {
	switch {
	case c.Relation == AnyOf:
		return slices.ContainsFunc(c.Members, func(m *Condition) bool { return m.Holds(values) })
	case c.Formula != nil:
		return c.holdsIn(expr.Exact, values)
	}
	subject := values(c.Subject)
	switch {
	case !subject.Known():
		return false
	case c.Relation == IsNaN || c.Relation == NotNaN:
		return (subject == expr.NaN) == (c.Relation == IsNaN)
	case c.Relation == IsFinite || c.Relation == NotFinite:
		return subject.IsNumber() == (c.Relation == IsFinite)
	case len(c.Operands) == 0:
		return c.Subject.Type.Contains(subject) == (c.Relation == Within)
	case c.OfLength:
		subject = expr.Length(subject)
	}
	first, last := c.Operands[0].value(values), c.Operands[len(c.Operands)-1].value(values)
	return first.Known() && last.Known() && relate(c.Subject.Type, subject, c.Relation, first, last)
}

func (c *Condition) holdsIn(arithmetic expr.Arithmetic, values Lookup) bool {
	truth, _ := c.Formula.Evaluate(values.Symbols, arithmetic)
	return truth == expr.Bool(true)
}

// Doubtful reports whether the rounding of floats decides the condition for some values.
// Right software may then take it either way.
func (c *Condition) Doubtful(values Lookup) bool {
	if c.Formula == nil {
		blurs := func(o Operand) bool { return o.Margin.Known() && o.Blurs(values(c.Subject)) }
		doubtful := func(m *Condition) bool { return m.Doubtful(values) }
		return slices.ContainsFunc(c.Operands, blurs) || slices.ContainsFunc(c.Members, doubtful)
	}
	if !c.Formula.Contains(func(n *expr.Node) bool { return n.Type.Bits > 0 }) {
		return false
	}
	if c.Formula.ConvertsFloats() && Sways(c.Formula, values, 1) {
		return true
	}
	exact := c.Holds(values)
	narrow := c.Formula.Contains(func(n *expr.Node) bool { return n.Type.Bits == 32 })
	if c.holdsIn(expr.Double, values) != exact || narrow && c.holdsIn(expr.Single, values) != exact {
		return true
	}
	return c.Formula.Contains(func(n *expr.Node) bool { return dependsOnOrder(n, values, narrow) })
}

// Sways reports whether a formula has another truth once one of its floats is off by some times the error of a
// conversion between physical units.
func Sways(formula *expr.Node, values Lookup, times float64) bool {
	truth, _ := formula.Evaluate(values.Symbols, expr.Exact)
	for _, v := range VariablesOf(formula) {
		value := values(v)
		if v.Type.Bits == 0 || !value.IsNumber() {
			continue
		}
		off := expr.Float(times * v.Type.ConversionError(value.Float64()))
		for _, moved := range []expr.Value{value.Sub(off), value.Add(off)} {
			other, _ := formula.Evaluate(values.With(v, moved).Symbols, expr.Exact)
			if other != truth {
				return true
			}
		}
	}
	return false
}

// relate applies a relation with one operand, first, or a range from first to last.
func relate(t *expr.Type, subject expr.Value, relation Relation, first, last expr.Value) bool {
	if relation == Within || relation == Outside {
		within := relate(t, subject, GreaterOrEqual, first, first) && relate(t, subject, LessOrEqual, last, last)
		return within == (relation == Within)
	}
	// A name outside the enumeration has no place: only the partition named after the
	// comparison, such as "less than W", satisfies it (rule R9).
	if subject.IsText() && relation != Equal && subject == Partition(relation, first) {
		return true
	}
	return t.Relates(subject, comparisons[relation], first)
}

// Partition names the values that stand in a relation to an undefined one.
func Partition(relation Relation, undefined expr.Value) expr.Value {
	return expr.Text(string(relation) + " " + undefined.String())
}

// Variables lists what the condition reads, each once, the subject first.
func (c *Condition) Variables() []*Variable {
	var all []*Variable
	add := func(v *Variable) {
		if v != nil && !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	for _, leaf := range numbered([]*Condition{c}) {
		add(leaf.Subject)
		for _, o := range leaf.Operands {
			add(o.Variable)
		}
		if leaf.Formula != nil {
			for _, v := range VariablesOf(leaf.Formula) {
				add(v)
			}
		}
	}
	return all
}

func allHold(conditions []*Condition, values Lookup) bool {
	for _, c := range conditions {
		if !c.Holds(values) {
			return false
		}
	}
	return true
}

func numbered(conditions []*Condition) []*Condition {
	var leaves []*Condition
	for _, c := range conditions {
		if c.Relation == AnyOf {
			leaves = append(leaves, numbered(c.Members)...)
		} else {
			leaves = append(leaves, c)
		}
	}
	return leaves
}
