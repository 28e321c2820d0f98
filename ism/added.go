package ism

// @relation(TOR-DESIGN-6, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// The origins of a string that differs from another only slightly, and of a value
// that an operational requirement gives a parameter.
const (
	nearRule   = "near"
	resultRule = "result"
)

// widen adds the values that the mapping rules leave out. Those rules look only
// at the conditions, so one condition would narrow an input for every
// requirement of the model. The variables that closely picks also get the values
// next to the ends of their type.
func (m *Model) widen(closely func(*spec.Variable) bool, driving map[*spec.Variable][]*spec.Behaviour) {
	ruled := map[*Parameter]int{}
	for _, p := range m.Parameters {
		ruled[p] = len(p.tried)
		p.addTypeEnds(closely(p.Variable))
		p.addResults(driving[p.Variable])
	}
	for _, c := range m.constraints {
		for _, condition := range c.Numbered() {
			m.addAround(condition, c.Requirement)
		}
	}
	for _, c := range m.conditions() {
		m.addAround(c, c.ID)
		m.addNearOperand(c)
	}
	for _, p := range m.Parameters {
		if closely(p.Variable) {
			p.addSecondTexts()
		}
	}
	for _, p := range m.Parameters {
		for i := ruled[p]; i < len(p.tried); i++ {
			p.tried[i].added = true
		}
	}
}

// addTypeEnds adds the ends of the type, zero if it lies between them, and for a
// string a second text of the greatest length.
//
// @implements TOR-DESIGN-7
func (p *Parameter) addTypeEnds(closely bool) {
	t := p.Variable.Type
	origin := Origin{typeRule, t.Requirement}
	if listed := listedValues(p.Variable); listed != nil {
		p.supply(origin, listed...)
		return
	}
	numbers := []expr.Value{t.Min, t.Max, expr.Int(0)}
	if t.Bits > 0 {
		numbers = append(numbers, expr.NegativeZero)
	}
	if closely {
		numbers = slices.Concat(numbers, bottom(t), top(t))
	}
	p.supply(origin, p.fromNumbers(numbers)...)
	if t.Kind == expr.String {
		p.supply(origin, expr.Text(otherCase(sampleText(int(t.Max.Float64()), 0).String())))
	}
}

// addResults adds the constants to which requirements set the parameter. If it cannot
// be set from outside, they may be the only values that it ever has.
func (p *Parameter) addResults(behaviours []*spec.Behaviour) {
	for _, b := range behaviours {
		for _, a := range b.Actions {
			if value := a.Constant(); a.Target == p.Variable && value.Known() {
				p.supply(Origin{resultRule, b.Requirement}, nearestValue(a.Target.Type, value))
			}
		}
	}
}

// addAround gives a condition's subject the values at and next to what it is
// compared with.
//
// @implements TOR-DESIGN-8
func (m *Model) addAround(c *spec.Condition, source string) {
	p := m.byVariable[c.Subject]
	if listedValues(p.Variable) != nil {
		return
	}
	for _, o := range c.Operands {
		others := []expr.Value{o.Value}
		if o.Variable != nil {
			others = m.byVariable[o.Variable].preferred()
		}
		for _, other := range others {
			if other.IsNumber() {
				near := sharpened(c, around(p.Variable.Type, other))
				p.supply(Origin{boundaryRules[c.Relation].name, source}, p.fromNumbers(near)...)
			} else {
				p.supply(Origin{boundaryRules[c.Relation].name, source}, other)
			}
		}
		if p.Variable.Type.Kind == expr.String && !c.OfLength && len(others) > 0 {
			p.addNear(others, Origin{nearRule, source})
		}
	}
}

// addNearOperand serves a comparison of two strings where another condition ties one
// of them to a text: the other gets the strings near that text.
//
// @implements TOR-DESIGN-9
func (m *Model) addNearOperand(c *spec.Condition) {
	pair := c.Variables()
	if len(pair) != 2 || c.OfLength || c.Subject.Type.Kind != expr.String {
		return
	}
	for _, tie := range m.conditions() {
		i := slices.Index(pair, tie.Subject)
		if i >= 0 && len(tie.Operands) == 1 && tie.Operands[0].Value.IsText() {
			text := tie.Operands[0].Value
			m.byVariable[pair[1-i]].supply(Origin{nearRule, c.ID}, append(near(text), text)...)
		}
	}
}

// addSecondTexts gives a string of the state another content at each length that a
// condition asks for. The first may be what a reset leaves.
func (p *Parameter) addSecondTexts() {
	if p.Variable.Type.Kind != expr.String || p.Variable.IsInput() {
		return
	}
	for _, value := range p.preferred() {
		if value == sampleText(int(expr.Length(value).Float64()), 0) {
			p.supply(Origin{typeRule, p.Variable.Type.Requirement}, expr.Text(otherCase(value.String())))
		}
	}
}

// addNear adds the strings that are nearly one of the others. Of these it takes
// the two longest that the type holds, as one of them may have no room to grow.
//
// @implements TOR-DESIGN-9
func (p *Parameter) addNear(others []expr.Value, origin Origin) {
	others = slices.DeleteFunc(slices.Clone(others), func(v expr.Value) bool { return !p.Variable.Allows(v) })
	slices.SortStableFunc(others, func(a, b expr.Value) int { return expr.Length(b).Compare(expr.Length(a)) })
	others = slices.CompactFunc(others, func(a, b expr.Value) bool { return expr.Length(a) == expr.Length(b) })
	for _, other := range others[:min(2, len(others))] {
		p.supply(origin, near(other)...)
	}
}

// supply adds those of the values that are within range and not there yet.
func (p *Parameter) supply(origin Origin, values ...expr.Value) {
	for _, value := range values {
		_, known := p.index[value]
		if !known && p.Variable.Allows(value) {
			p.add(origin, value)
		}
	}
}
