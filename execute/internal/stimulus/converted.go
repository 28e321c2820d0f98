package stimulus

import (
	"slices"

	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// Right software rounds a number that it converts from another physical unit. So sequences
// keep a float input a little away from it, on either side.

// noteMargins serves the conditions of a template.
func (p *panel) noteMargins(b *spec.Behaviour) {
	conditions := b.Numbered()
	for _, a := range b.Actions {
		conditions = append(conditions, (&spec.Behaviour{Conditions: a.Until()}).Numbered()...)
	}
	for _, c := range conditions {
		if c.Formula != nil {
			p.keepClear(c.Formula)
		}
		for _, o := range c.Operands {
			if o.Margin.Known() {
				p.avoid(c.Subject, o)
			}
		}
	}
}

// noteConverted serves a comparison of FRETish, in which such a number is still to be worked out.
func (p *panel) noteConverted(atom *expr.Node) {
	limit, found := measure.LimitOf(atom)
	if !found {
		p.keepClear(atom)
		return
	}
	v := spec.VariableOf(atom.Args[limit.Side])
	if i := p.placeOf(v); i >= 0 {
		p.domains[i].mark(limit.Number.Float64())
		p.avoid(v, spec.Operand{Value: limit.Number, Margin: limit.Margin})
	}
}

// clearance is in errors of a conversion. A monitor adds the rounding of the formula's other steps to one of those.
const clearance = 4

// keepClear serves a comparison in which a computed side is converted, as that of two parameters in different units.
func (p *panel) keepClear(comparison *expr.Node) {
	reads := spec.VariablesOf(comparison)
	if !comparison.ConvertsFloats() || slices.ContainsFunc(reads, p.isOutput) {
		return
	}
	isClear := func(values spec.Lookup) bool { return !spec.Sways(comparison, values, clearance) }
	p.fragile = append(p.fragile, (&literal{reads: reads, holds: isClear}).formula())
}

func (p *panel) avoid(v *spec.Variable, o spec.Operand) {
	if v.Type.Bits == 0 || p.isOutput(v) {
		return
	}
	sharp := &literal{reads: []*spec.Variable{v}, holds: func(values spec.Lookup) bool { return !o.Blurs(values(v)) }}
	p.fragile = append(p.fragile, sharp.formula())
}
