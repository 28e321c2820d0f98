package ism

import (
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A space is a model as the solver sees it. Its variables are the model's
// parameters and then the state that only actions read. A row gives each the
// index of a value.
type space struct {
	variables []*spec.Variable
	column    map[*spec.Variable]int
	// values stand for each variable's whole range, the preferred ones first.
	values [][]expr.Value
	// normal holds the values within range, and whole those too that some
	// requirement asks for outside it.
	normal, whole []solver.Set
	// beyond holds the values outside the range that each requirement asks for, and
	// outside all of these.
	beyond  map[*spec.Behaviour]beyond
	outside beyond
	// candidates stand for each variable's whole range in the plain conditions, and rest
	// gives it an ordinary value.
	candidates map[*spec.Variable][]expr.Value
	rest       spec.Assignment
	// measured holds the strings whose length is reckoned with.
	measured map[*spec.Variable]bool

	// computed is set if a condition has a computed side. The values then include those of
	// points, and a search that finds nothing among them proves nothing.
	computed bool
	points   []spec.Assignment
	// edges holds the points at the boundaries of each such condition.
	edges map[*spec.Condition][]spec.Assignment
	// groups holds the variables of the conditions that read more than two. They vary
	// together, from one point to another.
	groups [][]*spec.Variable

	// blurred holds the conditions on a converted number that is no value of their subject.
	blurred []*spec.Condition

	conditions map[*spec.Condition]*solver.Formula
	// valid holds for the rows that can occur, and passable for those with no value
	// that a program may be unable to hold.
	valid, passable *solver.Formula
}

func newSpace(m *Model) *space {
	s := &space{
		column: map[*spec.Variable]int{}, conditions: map[*spec.Condition]*solver.Formula{},
		beyond: map[*spec.Behaviour]beyond{}, outside: beyond{}, rest: spec.Assignment{},
		measured: map[*spec.Variable]bool{}, edges: map[*spec.Condition][]spec.Assignment{},
	}
	for _, p := range m.Parameters {
		s.variables = append(s.variables, p.Variable)
	}
	s.variables = distinct(append(s.variables, m.operands()...))
	for _, b := range m.Behaviours {
		s.beyond[b] = m.asksFor(b)
		for v, values := range s.beyond[b] {
			s.outside[v] = append(s.outside[v], values...)
		}
	}
	// The checks know NULL even where no requirement asks for it.
	for _, v := range s.pointers() {
		s.outside[v] = []expr.Value{null}
	}
	s.candidates = candidates(s.variables, m.allConditions())
	for i, v := range s.variables {
		s.column[v] = i
		if m.classifying(v) != nil {
			s.outside[v] = append(s.outside[v], nonNumbers...)
		}
		s.rest[v] = ordinary(v, slices.Concat(m.byVariable[v].preferred(), s.candidates[v]))
	}
	s.findMeasured(m)
	formulas := m.formulas()
	s.computed = len(formulas) > 0
	if s.computed {
		s.findGroups(formulas)
		s.points = m.scout(s)
	}
	for _, v := range s.variables {
		s.addVariable(v, slices.Concat(m.byVariable[v].preferred(), s.candidates[v]))
	}
	s.blurred = slices.DeleteFunc(m.conditions(), func(c *spec.Condition) bool {
		return !slices.ContainsFunc(c.Operands, hasMargin)
	})
	s.valid = solver.And(s.occurring(m), s.judgeable(formulas), s.beyondMargins())
	var passable []*solver.Formula
	for i, v := range s.variables {
		if slices.ContainsFunc(s.outside[v], v.Type.MayBeUnpassable) {
			passable = append(passable, solver.Not(solver.In(i, s.where(v, v.Type.MayBeUnpassable))))
		}
	}
	s.passable = solver.And(passable...)
	return s
}

// ordinary picks 0 if the variable can have it, and else the first of some values.
func ordinary(v *spec.Variable, values []expr.Value) expr.Value {
	if v.Type.Numeric() && v.Allows(expr.Int(0)) {
		return expr.Int(0)
	}
	return values[0]
}

func (s *space) findMeasured(m *Model) {
	var trees []*expr.Node
	for _, c := range m.formulas() {
		trees = append(trees, c.Formula)
	}
	for _, a := range m.actions() {
		for _, e := range a.Expressions() {
			trees = append(trees, e.Tree)
		}
	}
	for _, tree := range trees {
		tree.Walk(func(n *expr.Node) {
			if n.Op != expr.LengthOf {
				return
			}
			for _, v := range spec.VariablesOf(n) {
				s.measured[v] = true
			}
		})
	}
}

// occurring holds for the rows that keep to the data interactions, and raise one event at most.
func (s *space) occurring(m *Model) *solver.Formula {
	var rules, events []*solver.Formula
	for _, c := range m.constraints {
		rules = append(rules, solver.Or(solver.Not(s.all(c.If, nil)), s.all(c.Then, nil)))
	}
	for _, v := range s.variables {
		if v.Role == spec.Event {
			events = append(events, s.is(v, expr.Bool(true)))
		}
	}
	return solver.And(append(rules, solver.AtMostOne(events...))...)
}

// judgeable holds for the rows at which the truth of each formula is tabulated, and does
// not hang on the rounding of floats.
func (s *space) judgeable(formulas []*spec.Condition) *solver.Formula {
	var parts []*solver.Formula
	for _, group := range s.groups {
		parts = append(parts, s.atPoints(group, func(spec.Lookup) bool { return true }))
	}
	for _, c := range formulas {
		variables := c.Variables()
		if slices.ContainsFunc(variables, func(v *spec.Variable) bool { return v.Type.Bits > 0 }) {
			parts = append(parts, solver.Not(s.tabulate(variables, c.Doubtful)))
		}
	}
	return solver.And(parts...)
}

// preferred lists a parameter's test values within range, the default first.
func (p *Parameter) preferred() []expr.Value {
	if p == nil {
		return nil
	}
	var values []expr.Value
	for _, t := range p.tried {
		if t.Value == p.Variable.Default {
			values = slices.Insert(values, 0, t.Value)
		} else if !t.Invalid {
			values = append(values, t.Value)
		}
	}
	return values
}

// asksFor finds the invalid test values that a requirement is about: those that
// satisfy its "out of", its undefined names or, if it is marked as a robustness
// requirement, any of its conditions.
func (m *Model) asksFor(b *spec.Behaviour) beyond {
	asked := m.nonNumbersFor(b)
	maps.DeleteFunc(asked, func(_ *spec.Variable, values []expr.Value) bool { return len(values) == 0 })
	for _, c := range b.Numbered() {
		v := c.Subject
		if v.PointerTo != nil && speaksOfNull(b, v) {
			asked[v] = []expr.Value{null}
			continue
		}
		undefined := v.Type.Kind == expr.Enumeration && c.Relation != spec.NotEqual
		if c.Formula != nil || v.Fixed.Known() || c.Relation != spec.Outside && !undefined && !m.written[b].Robustness {
			continue
		}
		for _, t := range m.byVariable[v].tried {
			if t.Invalid && t.comesFrom(c) && m.satisfiable(c, spec.Assignment{v: t.Value}) {
				asked[v] = append(asked[v], t.Value)
			}
		}
	}
	return asked
}

func (t TestValue) comesFrom(c *spec.Condition) bool {
	return slices.ContainsFunc(t.Origins, func(o Origin) bool { return o.Source == c.ID })
}

func (s *space) addVariable(v *spec.Variable, inside []expr.Value) {
	outside := s.outside[v]
	for _, point := range s.points {
		if !slices.Contains(outside, point[v]) {
			inside = append(inside, point[v])
		}
	}
	values := distinct(append(inside, outside...))
	s.values = append(s.values, values)
	s.normal = append(s.normal, s.where(v, func(value expr.Value) bool { return !slices.Contains(outside, value) }))
	s.whole = append(s.whole, s.where(v, func(expr.Value) bool { return true }))
}

// domains gives the values open to a requirement's own cases: those within
// range, and those outside that it asks for.
func (s *space) domains(b *spec.Behaviour) []solver.Set {
	domains := slices.Clone(s.normal)
	for v, asked := range s.beyond[b] {
		domains[s.column[v]] = s.where(v, func(value expr.Value) bool {
			return v.Allows(value) || slices.Contains(asked, value)
		})
	}
	return domains
}

// find returns a valid row for which the formula holds, from the first of the
// choices of domains that has one, or nil.
func (s *space) find(f *solver.Formula, choices ...[]solver.Set) (row []int, err error) {
	f = solver.And(f, s.valid)
	for i, domains := range choices {
		if i > 0 && slices.EqualFunc(domains, choices[i-1], slices.Equal) {
			continue
		}
		row, err = solver.Solve(f, domains)
		if row != nil || err != nil {
			break
		}
	}
	return row, err
}

// lookup reads a row. Where it holds two cases, columns says where one's values are.
func (s *space) lookup(row, columns []int) spec.Lookup {
	return func(v *spec.Variable) expr.Value {
		i := s.column[v]
		if columns != nil {
			return s.values[i][row[columns[i]]]
		}
		return s.values[i][row[i]]
	}
}

// show words the values of some variables.
func (s *space) show(values spec.Lookup, variables []*spec.Variable) string {
	var parts []string
	for _, v := range s.variables {
		value := values(v)
		switch {
		case v.Exclusive != nil && value == expr.Bool(true) && asksSet(variables, v.Exclusive):
			parts = append(parts, v.Name)
		case v.Exclusive != nil:
		case !slices.Contains(variables, v) || v.Role == spec.Event && value == expr.Bool(false):
		case v.Role == spec.Data:
			parts = append(parts, v.Name+" = "+v.Show(value))
		default:
			parts = append(parts, v.Phrase(value))
		}
	}
	if parts == nil {
		return "any input"
	}
	return strings.Join(parts, ", ")
}

// testValues narrows domains to the model's test values, and the state that
// only actions read to one value.
func (m *Model) testValues(domains []solver.Set) []solver.Set {
	narrowed := make([]solver.Set, len(domains))
	for i, v := range m.space.variables {
		p := m.byVariable[v]
		narrowed[i] = domains[i].Intersect(m.space.where(v, func(value expr.Value) bool {
			if p == nil {
				return value == m.space.values[i][0]
			}
			_, listed := p.index[value]
			return listed
		}))
	}
	return narrowed
}

// addWitnesses adds values where the rules' own leave a requirement without a
// row, as when parameters are compared in a chain.
func (m *Model) addWitnesses() {
	s := m.space
	for _, b := range m.Behaviours {
		// A search that is too hard adds nothing here, and Derive reports it.
		row, _ := s.find(m.region(b), m.testValues(s.domains(b)), s.domains(b))
		for i, p := range m.Parameters {
			if row == nil {
				break
			}
			if _, listed := p.index[s.values[i][row[i]]]; !listed {
				p.add(Origin{witnessRule, b.Requirement}, s.values[i][row[i]])
			}
		}
	}
}

// region holds where a case can verify the requirement. If the service leaves
// overlaps open, that is only where no other applies.
func (m *Model) region(b *spec.Behaviour) *solver.Formula {
	parts := []*solver.Formula{m.space.applies(b)}
	for _, other := range m.Behaviours {
		if m.overlapsFreely() && other != b {
			parts = append(parts, solver.Not(m.space.applies(other)))
		}
	}
	return solver.And(parts...)
}

func (m *Model) overlapsFreely() bool { return m.Service != nil && m.Service.AnyOverlap }
