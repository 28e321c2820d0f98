package ism

// @relation(TOR-DESIGN-1, scope=file)

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// The origins of values that no rule of the paper gives.
const (
	typeRule    = "type"
	witnessRule = "witness"
)

// boundaryRules is the paper's Table 2 for numbers, with the nearest falsifying
// values added. Each rule gives the values around the operands a and b.
var boundaryRules = map[spec.Relation]struct {
	name   string
	values func(t *expr.Type, a, b expr.Value) []expr.Value
}{
	spec.Within: {"R4", func(t *expr.Type, a, b expr.Value) []expr.Value {
		return slices.Concat(around(t, a), around(t, b))
	}},
	spec.Outside: {"R5", func(t *expr.Type, a, b expr.Value) []expr.Value {
		return []expr.Value{t.Below(a), a, b, t.Above(b)}
	}},
	spec.Equal: {"R8", func(t *expr.Type, a, _ expr.Value) []expr.Value { return around(t, a) }},
	spec.NotEqual: {"R11", func(t *expr.Type, a, _ expr.Value) []expr.Value {
		return slices.Concat(around(t, a), bottom(t), top(t))
	}},
	spec.Greater:        {"R12", upwards},
	spec.GreaterOrEqual: {"R12", upwards},
	spec.Less:           {"R13", downwards},
	spec.LessOrEqual:    {"R13", downwards},
}

func upwards(t *expr.Type, a, _ expr.Value) []expr.Value   { return append(around(t, a), top(t)...) }
func downwards(t *expr.Type, a, _ expr.Value) []expr.Value { return append(around(t, a), bottom(t)...) }

func around(t *expr.Type, v expr.Value) []expr.Value { return []expr.Value{t.Below(v), v, t.Above(v)} }

func bottom(t *expr.Type) []expr.Value {
	return []expr.Value{t.Min, slices.MinFunc([]expr.Value{t.Above(t.Min), t.Max}, expr.Value.Compare)}
}

func top(t *expr.Type) []expr.Value {
	return []expr.Value{slices.MaxFunc([]expr.Value{t.Below(t.Max), t.Min}, expr.Value.Compare), t.Max}
}

// newParameter applies the rules that name a parameter: R1 to R3, R14 and R15.
func newParameter(v *spec.Variable) *Parameter {
	p := &Parameter{Name: v.Name, Variable: v}
	switch v.Role {
	case spec.Event:
		p.Abstraction, p.Rules = Event, []string{"R14"}
	case spec.Data:
		p.Abstraction, p.DataType, p.Kind, p.Rules = DataInput, v.Type.Name, v.Type.Kind, []string{"R1", "R3"}
		p.Unit = v.Type.Unit.String()
		if strings.Contains(v.Name, ".") {
			p.Rules[0] = "R2"
		}
	default:
		// The key drops the article, and the words keep their letter case.
		words := strings.Fields(v.Subject)
		p.Name = strings.Join(words[len(words)-len(strings.Fields(spec.PhraseKey(v.Subject))):], " ")
		p.Abstraction, p.Rules = Object, []string{"R15"}
	}
	return p
}

// apply adds the test values for a condition on the parameter.
func (p *Parameter) apply(c *spec.Condition, source string) {
	if c.Formula != nil || c.Relation.Classifies() {
		return // no rule of the paper covers it
	}
	v := p.Variable
	rule := boundaryRules[c.Relation]
	origin := Origin{rule.name, source}
	switch {
	case v.Role != spec.Data:
		origin.Rule = p.Rules[0]
	case c.Relation == spec.NotEqual && !v.Type.Numeric():
		origin.Rule = "R10"
	}
	listed := listedValues(v)
	p.add(origin, listed...)
	if len(c.Operands) == 0 {
		p.addRangeEnds(origin)
		return
	}
	a, b := c.Operands[0].Value, c.Operands[len(c.Operands)-1].Value
	switch {
	case v.PointerTo != nil:
		p.add(origin, null)
	case v.Type.Kind == expr.Enumeration && v.Role == spec.Data:
		p.addUndefined(c, source)
	case listed != nil:
	case v.Type.Kind == expr.String && !c.OfLength:
		if a.Known() {
			p.add(origin, a, otherText(a, v.Type))
			p.add(origin, cutAndExtended(a, v.Type)...)
			p.addNumbers(origin, []expr.Value{v.Type.Min, v.Type.Max})
		}
	case a.Known() && b.Known():
		p.addNumbers(origin, sharpened(c, rule.values(v.Type, a, b)))
	case a.Known():
		p.addNumbers(origin, sharpened(c, around(v.Type, a)))
	case b.Known():
		p.addNumbers(origin, sharpened(c, around(v.Type, b)))
	}
}

// listedValues gives the whole normal range of a variable where that is a list.
//
// @implements TOR-DESIGN-2
func listedValues(v *spec.Variable) []expr.Value {
	switch {
	case v.Fixed.Known():
		return []expr.Value{v.Fixed}
	case len(v.Expected) > 0:
		return v.Expected
	case v.Type.Kind == expr.Boolean:
		return []expr.Value{expr.Bool(false), expr.Bool(true)}
	}
	var literals []expr.Value
	for _, name := range v.Type.Literals {
		literals = append(literals, expr.Text(name))
	}
	return literals
}

// addRangeEnds serves "P is out of range" and "P is within range".
//
// @implements TOR-DESIGN-5
func (p *Parameter) addRangeEnds(origin Origin) {
	t := p.Variable.Type
	if t.Kind == expr.Enumeration {
		p.add(origin, t.OutOfRange())
		return
	}
	p.addNumbers(origin, []expr.Value{t.Below(t.Min), t.Above(t.Max)})
	if listedValues(p.Variable) == nil {
		p.addNumbers(origin, append(bottom(t), top(t)...))
	}
}

// addUndefined applies R7 and R9 to a name outside the enumeration.
func (p *Parameter) addUndefined(c *spec.Condition, source string) {
	for _, o := range c.Operands {
		if o.Variable != nil || p.Variable.Allows(o.Value) {
			continue
		}
		p.add(Origin{"R7", source}, o.Value)
		if c.Relation != spec.Equal && len(c.Operands) == 1 && !p.Variable.Type.Contains(o.Value) {
			p.add(Origin{"R9", source}, spec.Partition(c.Relation, o.Value))
		}
	}
}

// addTypeValues serves a parameter that no condition gives a value.
func (p *Parameter) addTypeValues() {
	t := p.Variable.Type
	origin := Origin{typeRule, t.Requirement}
	if listed := listedValues(p.Variable); listed != nil {
		p.add(origin, listed...)
	} else {
		p.addNumbers(origin, append(bottom(t), top(t)...))
	}
}

// addNeighbours serves a comparison with another parameter: the subject gets
// the values at and next to each of the other's.
func (p *Parameter) addNeighbours(c *spec.Condition, parameters map[*spec.Variable]*Parameter) {
	origin := Origin{boundaryRules[c.Relation].name, c.ID}
	for _, o := range c.Operands {
		if o.Variable == nil || listedValues(p.Variable) != nil {
			continue
		}
		for _, other := range slices.Clone(parameters[o.Variable].tried) {
			values := []expr.Value{other.Value}
			if other.Value.IsNumber() {
				values = p.fromNumbers(around(p.Variable.Type, other.Value))
			}
			for _, value := range values {
				if !other.Invalid && (p.Variable.Allows(value) || c.Relation == spec.Outside) {
					p.add(origin, value)
				}
			}
		}
	}
}

func (p *Parameter) addNumbers(origin Origin, numbers []expr.Value) {
	p.add(origin, p.fromNumbers(numbers)...)
}

// fromNumbers keeps the numbers that lie in the type or one step past it. For a
// string they are lengths.
func (p *Parameter) fromNumbers(numbers []expr.Value) []expr.Value {
	t := p.Variable.Type
	under, over := t.Below(t.Min), t.Above(t.Max)
	var values []expr.Value
	for _, n := range numbers {
		switch {
		case t.Kind != expr.String && (t.Contains(n) || n == under || n == over):
			values = append(values, n)
		case t.Kind == expr.String && n.Float64() >= max(0, under.Float64()) && n.Compare(over) <= 0 && n.Rat().IsInt():
			values = append(values, sampleText(int(n.Float64()), 0))
		}
	}
	return values
}

func (p *Parameter) add(origin Origin, values ...expr.Value) {
	if p.index == nil {
		p.index = map[expr.Value]int{}
	}
	for _, value := range values {
		i, known := p.index[value]
		if !known {
			i = len(p.tried)
			p.index[value], p.tried = i, append(p.tried, p.testValue(value))
		}
		if origins := p.tried[i].Origins; len(origins) == 0 || origins[len(origins)-1] != origin {
			p.tried[i].Origins = append(origins, origin)
		}
		p.use(origin.Rule)
	}
}

func (p *Parameter) use(rule string) {
	if rule[0] == 'R' && !slices.Contains(p.Rules, rule) {
		p.Rules = append(p.Rules, rule)
	}
}

// testValue applies the rules that give a value its level: R6, R7, R14 and R15.
//
// @implements TOR-DESIGN-5
func (p *Parameter) testValue(value expr.Value) TestValue {
	v := p.Variable
	t := TestValue{Text: v.Show(value), Level: Concrete, Invalid: !v.Allows(value), Value: value}
	switch {
	case v.Role != spec.Data:
		t.Level = Characteristic
	case v.Type.Kind == expr.Enumeration && t.Invalid:
		t.Level = Partition
	case v.Type.Kind == expr.Enumeration:
		p.use("R6")
	}
	return t
}

// sortValues puts numbers by size, strings by length, and rules by number.
func (p *Parameter) sortValues() {
	if p.Variable.Type.Kind != expr.Enumeration {
		slices.SortFunc(p.tried, func(a, b TestValue) int {
			if a.Value.IsText() && len(a.Text) != len(b.Text) {
				return len(a.Text) - len(b.Text)
			}
			return a.Value.Compare(b.Value)
		})
	}
	for i, t := range p.tried {
		p.index[t.Value] = i
	}
	slices.SortFunc(p.Rules, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
}
