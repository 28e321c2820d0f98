package ism

// @relation(TOR-DESIGN-13, scope=file)

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/dossier/dossier/ism/internal/exact"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

const outOfTypeRule project.Rule = "result-out-of-type"

// maxRounds bounds how often a climb tries every operand anew.
const maxRounds = 8

// A survey searches the inputs to which a requirement applies, for those at which
// one action's result is extreme. A point has values for the model's parameters
// and for the starts.
type survey struct {
	*designer
	behaviour *spec.Behaviour
	action    *spec.Action
	starts    *starts
	// seeds are the points from which a climb may set out.
	seeds []spec.Assignment
}

// A score says how good a point is, the greater the better. It is not Known for
// a point that is of no use.
type score func(point spec.Assignment) expr.Value

// coverResults looks at each action's own boundaries: its least and greatest
// result, a divisor of zero, and a state from which it changes anything. It adds
// cases there, and reports a result that the type cannot hold.
func (d *designer) coverResults(b *spec.Behaviour, cases []*Case) {
	s := &survey{designer: d, behaviour: b, starts: d.startsOf(b)}
	s.sow(cases)
	if len(s.seeds) == 0 {
		return
	}
	served := map[*expr.Node]bool{}
	for _, a := range b.Actions {
		if a.Target == nil {
			continue
		}
		s.action = a
		s.coverChange()
		// The elements among which an index chooses share one expression, so one serves for all.
		if tree := a.Value.Tree; tree.Op == expr.If {
			if served[tree.Args[1]] || slices.Contains(s.keeping, a) {
				continue
			}
			served[tree.Args[1]] = true
		}
		s.coverValue()
	}
}

func (s *survey) coverValue() {
	a := s.action
	if len(a.Operands()) == 0 {
		s.report(s.seeds[:1])
	} else if !s.report(s.coverExtremes()) {
		s.proveInType()
	}
	if a.Value.Operator != 0 && a.Bound == "" && slices.Contains(s.tested, s.behaviour) {
		s.coverExpression()
	}
}

func (s *survey) sow(cases []*Case) {
	var bases []spec.Assignment
	for _, c := range cases {
		if s.space.passable.Holds(c.row) {
			bases = append(bases, c.Values)
		}
	}
	if bases == nil {
		domains := s.space.domains(s.behaviour)
		if row := s.find(s.region(s.behaviour), s.testValues(domains), domains); row != nil {
			values := spec.Assignment{}
			for i, p := range s.Parameters {
				values[p.Variable] = s.space.values[i][row[i]]
			}
			bases = append(bases, values)
		}
	}
	if s.starts == nil || len(s.starts.rows) == 0 || bases == nil {
		s.seeds = bases
		return
	}
	for i := range max(len(bases), len(s.starts.rows)) {
		point := maps.Clone(bases[i%len(bases)])
		maps.Copy(point, s.starts.rows[i%len(s.starts.rows)])
		s.seeds = append(s.seeds, point)
	}
}

// coverChange sees to a case in which the result is not there already. If there
// can be none, the action only keeps what is there.
func (s *survey) coverChange() {
	target := s.action.Target
	if !s.seeds[0][target].Known() && !target.Fixed.Known() {
		return // an output, which the software must write
	}
	change := func(point spec.Assignment) expr.Value {
		due, err := s.action.Result(lookupIn(point))
		before := lookupIn(point)(target)
		switch {
		case err != nil || due.Accepts(before) && (due.Value == before || s.action.Bound != ""):
			return expr.Int(0)
		case due.Accepts(before):
			return expr.Int(1) // too small to be seen
		}
		return expr.Int(2)
	}
	best := s.climb(change, append(s.action.Operands(), target))
	if change(best) != expr.Int(2) && !s.action.Leaves() {
		point, answer := s.findChange()
		switch {
		case answer == exact.Possible && change(point).Compare(change(best)) > 0:
			best = point
		case answer == exact.Undecided && change(best) == expr.Int(0):
			return // no case is known to show it, so the requirement will stay unknown
		}
	}
	if change(best) == expr.Int(0) {
		s.keeping = append(s.keeping, s.action)
		return
	}
	s.addPoint(best, "a change of "+target.Name)
}

func (s *survey) coverExtremes() (extremes []spec.Assignment) {
	name := s.action.Target.Name
	operands := s.action.Operands()
	find := func(rate score, purpose string) {
		best := s.climb(rate, operands)
		extremes = append(extremes, best)
		if s.action.Value.Operator != 0 {
			s.addPoint(best, purpose)
		}
	}
	for _, divisor := range s.action.Value.Divisors() {
		part := &spec.Action{Target: s.action.Target, Value: divisor}
		s.seedZero(divisor.Tree)
		find(func(point spec.Assignment) expr.Value {
			value, err := part.Expected(lookupIn(point))
			if err != nil || !value.IsNumber() {
				return expr.Value{}
			}
			return negative(expr.Number(new(big.Rat).Abs(value.Rat())))
		}, "the divisor "+divisor.String()+" at its nearest to zero")
	}
	s.seedExtremes()
	find(s.size, "the greatest result for "+name)
	find(func(point spec.Assignment) expr.Value { return negative(s.size(point)) }, "the least result for "+name)
	return extremes
}

// size is the result at a point, a string's length, or 1 for a foreign literal.
func (s *survey) size(point spec.Assignment) expr.Value {
	t := s.action.Target.Type
	result, err := s.action.Expected(lookupIn(point))
	switch {
	case err != nil || t.Numeric() && !result.IsNumber():
		return expr.Value{}
	case t.Numeric() || t.Kind == expr.String:
		return measure(result)
	case t.Contains(result):
		return expr.Int(0)
	}
	return expr.Int(1)
}

func negative(v expr.Value) expr.Value {
	if !v.IsNumber() {
		return expr.Value{}
	}
	return expr.Number(new(big.Rat).Neg(v.Rat()))
}

func lookupIn(point spec.Assignment) spec.Lookup {
	return func(v *spec.Variable) expr.Value {
		if v.Fixed.Known() {
			return v.Fixed
		}
		return point[v]
	}
}

// climb sets out from the best seed, and changes one variable at a time for as
// long as that raises the score.
func (s *survey) climb(rate score, variables []*spec.Variable) spec.Assignment {
	point, best := s.seeds[0], rate(s.seeds[0])
	for _, seed := range s.seeds[1:] {
		if rating := rate(seed); rating.Compare(best) > 0 {
			point, best = seed, rating
		}
	}
	point = maps.Clone(point)
	for round, rose := 0, true; rose && round < maxRounds; round++ {
		rose = false
		for _, v := range variables {
			for _, value := range s.choicesFor(v, point) {
				former := point[v]
				point[v] = value
				if rating := rate(point); rating.Compare(best) > 0 && s.admits(point) {
					best, rose = rating, true
				} else {
					point[v] = former
				}
			}
		}
	}
	return point
}

// choicesFor lists the values that stand for a variable's range, and those at and
// next to where it makes a divisor zero.
func (s *survey) choicesFor(v *spec.Variable, point spec.Assignment) []expr.Value {
	if v.Fixed.Known() || !point[v].Known() {
		return nil
	}
	m := s.Model
	if m.byVariable[v] == nil {
		m = s.starts.Model
	}
	choices := slices.Clone(m.space.values[m.space.column[v]])
	for _, divisor := range s.action.Value.Divisors() {
		if root := divisor.Solve(v, expr.Int(0), lookupIn(point)); root.Known() {
			choices = append(choices, m.byVariable[v].fromNumbers(around(v.Type, root))...)
		}
	}
	return slices.DeleteFunc(choices, func(value expr.Value) bool {
		asked := slices.Contains(s.space.beyond[s.behaviour][v], value) && !v.Type.MayBeUnpassable(value)
		return !v.Allows(value) && !asked
	})
}

// admits reports whether a point can occur, and can verify the requirement.
func (s *survey) admits(point spec.Assignment) bool {
	values := lookupIn(point)
	constraints := s.constraints
	if s.starts != nil {
		constraints = slices.Concat(constraints, s.starts.constraints)
	}
	broken := func(c *spec.Constraint) bool { return !c.Holds(values) }
	overlaps := func(b *spec.Behaviour) bool { return s.overlapsFreely() && b != s.behaviour && b.Applies(values) }
	doubtful := func(c *spec.Condition) bool { return c.Doubtful(values) }
	if s.space.computed && slices.ContainsFunc(s.formulas(), doubtful) {
		return false
	}
	if slices.ContainsFunc(constraints, broken) || slices.ContainsFunc(s.Behaviours, overlaps) {
		return false
	}
	return s.behaviour.Applies(values)
}

// addPoint makes a case of a point, unless one of the requirement's cases agrees
// with it on all that the action touches.
func (s *survey) addPoint(point spec.Assignment, purpose string) {
	touched := append(s.action.Operands(), s.action.Target)
	agrees := func(c *Case) bool {
		differs := func(v *spec.Variable) bool { return c.Planned(v) != lookupIn(point)(v) }
		return !c.Overlap && slices.Contains(c.Applies, s.behaviour) && !slices.ContainsFunc(touched, differs)
	}
	known := slices.ContainsFunc(s.cases, agrees) || slices.ContainsFunc(s.further, agrees)
	if known || !slices.Contains(s.tested, s.behaviour) {
		return
	}
	values, start := spec.Assignment{}, spec.Assignment{}
	for v, value := range point {
		if s.byVariable[v] == nil {
			start[v] = value
		} else if !s.idle[v] {
			values[v] = value
		}
	}
	s.addFurther(values, start, purpose)
}

// report raises the first of the points at which the action has no result that its
// parameter can hold.
func (s *survey) report(points []spec.Assignment) (raised bool) {
	a, id := s.action, s.behaviour.Requirement
	for _, point := range points {
		var message string
		due, err := a.Result(lookupIn(point))
		switch {
		case expr.IsUndefined(err):
			message = fmt.Sprintf("%s has no result for %s: %v", id, a.Target.Name, err)
		case err == nil && !a.Pins() && a.Target.Type.Numeric() && due.Value.IsNumber() && !s.inType().Holds(lookupIn(point)):
			const format = "%s demands that %s be %s, which no value of its type %s is,"
			message = fmt.Sprintf(format, id, a.Target.Name, due.Word(a.Target.Show), a.Target.Type.Name)
		case err == nil && a.Pins() && s.leavesType(due.Value, point) && !undefinedName(a):
			const format = "%s sets %s to %s, which is outside its type %s,"
			message = fmt.Sprintf(format, id, a.Target.Name, due.Word(a.Target.Show), a.Target.Type.Name)
		default:
			continue
		}
		remedy := "add a condition that rules this out, and a requirement for the other side; or widen the type"
		if a.Target.Type.Kind == expr.Integer && due.Value.IsNumber() && !due.Value.IsInteger() {
			remedy = `say how it is rounded: "/ 1" cuts it towards zero, and "plus or minus 0.5" takes the nearest`
		}
		message += " for " + showOperands(a.Operands(), point)
		s.notices = append(s.notices, notice(outOfTypeRule, id, a.Position, message, remedy))
		return true
	}
	return false
}

// leavesType spares a value that was outside the type already and is to stay, and a
// real that would pass for an end of its type.
func (s *survey) leavesType(result expr.Value, point spec.Assignment) bool {
	t := s.action.Target.Type
	if t.Bits > 0 && !result.IsNumber() {
		return false // it is asked for, or comes from an operand that was
	}
	if t.Kind == expr.Real && (t.Accepts(result, t.Min) || t.Accepts(result, t.Max)) {
		return false
	}
	return !t.Contains(result) && result != point[s.action.Target]
}

// undefinedName spares what the rule undefined-value reports already.
func undefinedName(a *spec.Action) bool {
	return a.Target.Type.Kind == expr.Enumeration && len(a.Value.Variables()) == 0
}

func showOperands(variables []*spec.Variable, point spec.Assignment) string {
	var parts []string
	for i, v := range variables {
		if !slices.Contains(variables[:i], v) {
			parts = append(parts, v.Name+" = "+v.Show(lookupIn(point)(v)))
		}
	}
	if parts == nil {
		return "any input"
	}
	return strings.Join(parts, ", ")
}
