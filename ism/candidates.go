package ism

import (
	"maps"
	"slices"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// candidates gives each variable a few values that stand for its whole normal
// range, so that a search over them is exact.
//
// Conditions only order variables among themselves and among constants. Take any
// solution, and lower each variable as far as it goes without changing that
// order: it ends on a constant, or just above a constant or another variable. So
// among k variables that are compared with each other, every value needed lies
// at most k steps above a constant or a bound of a type.
func candidates(variables []*spec.Variable, conditions []*spec.Condition) map[*spec.Variable][]expr.Value {
	groups := map[*spec.Variable]*group{}
	for _, v := range variables {
		groups[v] = &group{members: []*spec.Variable{v}}
	}
	for _, c := range conditions {
		g := groups[c.Subject]
		for _, o := range c.Operands {
			if hasMargin(o) {
				g.constants = append(g.constants, besideMargin(c.Subject.Type, o)...)
			} else if other := groups[o.Variable]; other == nil {
				g.constants = append(g.constants, o.Value)
			} else if other != g {
				g.members, g.constants = append(g.members, other.members...), append(g.constants, other.constants...)
				for _, v := range other.members {
					groups[v] = g
				}
			}
		}
	}
	values := map[*spec.Variable][]expr.Value{}
	for _, v := range variables {
		values[v] = listedValues(v)
		if values[v] == nil {
			values[v] = groups[v].valuesOf(v)
		}
	}
	return values
}

// A group is variables that are compared with each other, and their constants.
type group struct {
	members   []*spec.Variable
	constants []expr.Value
	points    []expr.Value
}

// measure places a value on the line of numbers, a string by its length.
func measure(v expr.Value) expr.Value {
	if v.IsText() {
		return expr.Length(v)
	}
	return v
}

func (g *group) findPoints() {
	var types []*expr.Type
	for _, v := range g.members {
		g.constants = append(g.constants, listedValues(v)...)
		if (v.Type.Step.Known() || v.Type.Bits > 0) && !slices.Contains(types, v.Type) {
			types = append(types, v.Type)
		}
	}
	seen := map[expr.Value]bool{}
	for _, c := range g.constants {
		seen[measure(c)] = true
	}
	for _, t := range types {
		// A step past the type is where a robustness value may lie.
		seen[t.Below(t.Min)], seen[t.Min], seen[t.Max], seen[t.Above(t.Max)] = true, true, true, true
	}
	maps.DeleteFunc(seen, func(point expr.Value, _ bool) bool { return point.IsFloat() && !point.IsNumber() })
	// The steps down, and the one more step up, give two expressions that differ
	// the room to show it.
	fresh := slices.Collect(maps.Keys(seen))
	for range len(g.members) + 1 {
		var next []expr.Value
		for _, point := range fresh {
			for _, t := range types {
				for _, n := range []expr.Value{t.Below(point), t.Above(point)} {
					if !seen[n] && t.Min.Compare(n) <= 0 && n.Compare(t.Max) <= 0 {
						seen[n], next = true, append(next, n)
					}
				}
			}
		}
		fresh = next
	}
	g.points = slices.SortedFunc(maps.Keys(seen), expr.Value.Compare)
}

func (g *group) valuesOf(v *spec.Variable) []expr.Value {
	if g.points == nil {
		g.findPoints()
	}
	t := v.Type
	var values []expr.Value
	if t.Kind != expr.String {
		for _, point := range g.points {
			if t.Contains(point) && (point == t.Max || t.Above(t.Below(point)) == point || slices.Contains(g.constants, point)) {
				values = append(values, point)
			}
		}
		return values
	}
	// Strings need, at each length, one of their own for each member.
	for _, point := range g.points {
		if point.Compare(t.Min) < 0 || point.Compare(t.Max) > 0 || !point.Rat().IsInt() {
			continue
		}
		for variant, found := 0, 0; found < len(g.members) && variant < 62; variant++ {
			if text := sampleText(int(point.Float64()), variant); !slices.Contains(g.constants, text) {
				values, found = append(values, text), found+1
			}
		}
	}
	for _, constant := range g.constants {
		if t.Contains(constant) {
			values = append(values, constant)
		}
	}
	return values
}
