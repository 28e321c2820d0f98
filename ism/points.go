package ism

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// expressionRule is the origin of a value at the boundary of a computed condition.
const expressionRule = "expression"

// maxVaried bounds the points that are repeated with each value outside a range.
const maxVaried = 24

// formulas lists the conditions that have a computed side, those of data interactions too.
func (m *Model) formulas() []*spec.Condition {
	return slices.DeleteFunc(m.allConditions(), func(c *spec.Condition) bool { return c.Formula == nil })
}

// A scout finds, with the exact solver, the points that the design of a model with
// computed conditions will need. No few values stand for a whole range there, so the
// space takes in the values of these points.
type scout struct {
	*Model
	space  *space
	points []spec.Assignment
}

func (m *Model) scout(s *space) []spec.Assignment {
	sc := &scout{Model: m, space: s}
	sc.note(s.search(nil).Find(m.canOccur()))
	for _, b := range m.Behaviours {
		point, _ := s.search(s.beyond[b]).Decide(m.verifies(b))
		sc.note(point)
		for _, c := range b.Numbered() {
			holding := sc.pair(b, c, point)
			if c.Formula != nil {
				sc.edges(b, c, holding)
			} else if s.groupOf(c.Subject) != nil {
				sc.plainEdges(b, c, holding)
			}
		}
	}
	if len(s.groups) > 0 {
		sc.overlaps()
		sc.outliers()
		sc.corners()
	}
	return sc.points
}

func (sc *scout) note(points ...spec.Assignment) {
	for _, point := range points {
		if point != nil {
			sc.points = append(sc.points, point)
		}
	}
}

// pair looks for two points that show a condition's effect, and returns the one where it holds.
func (sc *scout) pair(b *spec.Behaviour, c *spec.Condition, near spec.Assignment) spec.Assignment {
	s := sc.space
	holds := exact.And(decides(b, c), exact.Meets(c), sc.verifies(b))
	fails := exact.And(decides(b, c), exact.Not(exact.Meets(c)), sc.contrasts(b))
	holding := nearTo(s.search(s.beyond[b]), near).Find(holds)
	failing := sc.partner(b, c, holding, fails)
	sc.note(holding, failing)
	if failing == nil {
		failing = s.search(s.outside).Find(fails)
		sc.note(failing, sc.partner(b, c, failing, holds))
	}
	return holding
}

// partner finds a point that meets a goal, and differs from another in no further
// condition of the requirement. If it can, it changes only what the condition reads.
func (sc *scout) partner(b *spec.Behaviour, c *spec.Condition, other spec.Assignment, goal exact.Goal) spec.Assignment {
	if other == nil {
		return nil
	}
	alike := []exact.Goal{goal}
	for _, rest := range b.Numbered() {
		if rest != c && rest.Holds(other.Lookup) {
			alike = append(alike, exact.Meets(rest))
		} else if rest != c {
			alike = append(alike, exact.Not(exact.Meets(rest)))
		}
	}
	var pinned []exact.Goal
	own := c.Variables()
	for _, v := range variablesOf(sc.allConditions()) {
		if !slices.Contains(own, v) {
			pinned = append(pinned, exact.Has(v, other[v]))
		}
	}
	search := nearTo(sc.space.search(sc.space.outside), other)
	if point := search.Find(exact.And(slices.Concat(alike, pinned)...)); point != nil {
		return point
	}
	return search.Find(exact.And(alike...))
}

// edges finds where the sides of each comparison in a condition are equal, and where they
// are as near as they get on either side.
func (sc *scout) edges(b *spec.Behaviour, c *spec.Condition, near spec.Assignment) {
	search := nearTo(sc.space.search(sc.space.beyond[b]), near)
	context := sc.decidesTested(b, c)
	var found []spec.Assignment
	c.Formula.Walk(func(n *expr.Node) {
		if !n.Op.Compares() || !n.Args[0].Type.Numeric() {
			return
		}
		found = append(found, meetings(search, context, n.Args[0], n.Args[1])...)
	})
	found = append(found, straddles(c, context, found)...)
	found = append(found, sc.testedSlopeEnds(b, c, found)...)
	sc.space.edges[c] = found
	sc.note(found...)
	if len(c.Variables()) == 1 {
		for _, point := range found {
			sc.byVariable[c.Subject].add(Origin{expressionRule, c.ID}, point[c.Subject])
		}
	}
}

// meetings finds where one number is just less than another, equal to it, and just greater.
func meetings(search exact.Search, context exact.Goal, x, y *expr.Node) []spec.Assignment {
	equal := equalSides(search, context, x, y)
	return slices.DeleteFunc([]spec.Assignment{
		search.Least(exact.And(context, compared(expr.Less, x, y)), expr.Apply(expr.Subtract, y, x)),
		equal,
		search.Least(exact.And(context, compared(expr.Greater, x, y)), expr.Apply(expr.Subtract, x, y)),
	}, func(point spec.Assignment) bool { return point == nil })
}

// equalSides finds where two numbers are equal. If rounding blurs what the search meets, it tries products of 0.
func equalSides(search exact.Search, context exact.Goal, x, y *expr.Node) spec.Assignment {
	same := exact.And(context, compared(expr.Equal, x, y))
	if point := search.Find(same); point != nil {
		return point
	}
	zeros := zeroFactors(x, y)
	if len(zeros) == 0 {
		return nil
	}
	return search.Find(exact.And(same, exact.And(zeros...)))
}

// zeroFactors sets each float in a product to 0, where no way of working rounds it.
func zeroFactors(sides ...*expr.Node) (zeros []exact.Goal) {
	for _, side := range sides {
		side.Walk(func(n *expr.Node) {
			if n.Op != expr.Multiply {
				return
			}
			for _, v := range spec.VariablesOf(n) {
				if isFreeFloat(v) {
					zeros = append(zeros, exact.Has(v, expr.Int(0)))
				}
			}
		})
	}
	return zeros
}

// plainEdges serves a plain condition on a variable that varies only with its group.
func (sc *scout) plainEdges(b *spec.Behaviour, c *spec.Condition, near spec.Assignment) {
	search := nearTo(sc.space.search(sc.space.outside), near)
	context := sc.decidesTested(b, c)
	for _, t := range sc.byVariable[c.Subject].tried {
		point := with(search.Near, c.Subject, t.Value)
		if !context.Holds(point.Lookup) {
			point = search.Find(exact.And(context, exact.Has(c.Subject, t.Value)))
		}
		sc.note(point)
	}
}

func (sc *scout) overlaps() {
	for i, a := range sc.Behaviours {
		for _, b := range sc.Behaviours[:i] {
			if sc.overlapsFreely() {
				sc.note(sc.space.search(nil).Find(exact.And(applies(a), applies(b), sc.canOccur())))
			}
		}
	}
}

// outliers repeats points with each value outside a range, as the solver cannot reckon with NaN.
func (sc *scout) outliers() {
	bases := append([]spec.Assignment{sc.space.rest}, sc.points[:min(len(sc.points), maxVaried)]...)
	for _, v := range slices.Concat(sc.space.groups...) {
		for _, value := range distinct(sc.space.outside[v]) {
			for _, base := range bases {
				sc.note(with(base, v, value))
			}
		}
	}
}

// corners gives the variables of a group each of their test values, all the same and then all different.
func (sc *scout) corners() {
	grouped := slices.Concat(sc.space.groups...)
	most := 0
	for _, v := range grouped {
		most = max(most, len(sc.byVariable[v].preferred()))
	}
	for turn := range most {
		for stagger := range 3 {
			point := maps.Clone(sc.space.rest)
			for i, v := range grouped {
				values := sc.byVariable[v].preferred()
				point[v] = values[(turn+i*stagger)%len(values)]
			}
			sc.note(point)
		}
	}
}

// findGroups joins the variables of each condition that has too many for a table.
func (s *space) findGroups(formulas []*spec.Condition) {
	for _, c := range formulas {
		group := c.Variables()
		if len(group) <= 2 {
			continue
		}
		var apart [][]*spec.Variable
		for _, other := range s.groups {
			if slices.ContainsFunc(other, func(v *spec.Variable) bool { return slices.Contains(group, v) }) {
				group = distinct(slices.Concat(other, group))
			} else {
				apart = append(apart, other)
			}
		}
		s.groups = append(apart, group)
	}
}

func (s *space) groupOf(v *spec.Variable) []*spec.Variable {
	for _, group := range s.groups {
		if slices.Contains(group, v) {
			return group
		}
	}
	return nil
}

// atPoints holds where some variables are as at one of the points that pass a test.
func (s *space) atPoints(variables []*spec.Variable, test func(spec.Lookup) bool) *solver.Formula {
	var ways []*solver.Formula
	seen := map[string]bool{}
	for _, point := range s.points {
		var values []expr.Value
		for _, v := range variables {
			values = append(values, point[v])
		}
		key := fmt.Sprintf("%q", values)
		if seen[key] || !test(point.Lookup) {
			continue
		}
		seen[key] = true
		var settings []*solver.Formula
		for _, v := range variables {
			settings = append(settings, s.is(v, point[v]))
		}
		ways = append(ways, solver.And(settings...))
	}
	return solver.Or(ways...)
}

// distinct drops repeats, and keeps the order.
func distinct[T comparable](all []T) []T {
	seen := map[T]bool{}
	var once []T
	for _, each := range all {
		if !seen[each] {
			once = append(once, each)
		}
		seen[each] = true
	}
	return once
}
