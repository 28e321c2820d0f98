package ism

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// Models returns the input space models of a project in order of writing: one
// for each service, and one for the operational requirements of each section.
func Models(p *project.Project) []*Model {
	models := outline(p)
	interactions := indexConstraints(p.Spec)
	_ = inParallel(len(models), func(i int) error {
		if models[i].isWide() {
			models[i].fillInParts(interactions)
		} else {
			models[i].fill(interactions)
		}
		return nil
	})
	return models
}

// outline groups the behaviours into named models.
func outline(p *project.Project) []*Model {
	var models []*Model
	byService, bySection := map[*spec.Service]*Model{}, map[string]*Model{}
	sectionOf := map[string][]string{}
	for _, r := range p.Requirements {
		if r.Template == project.ServiceInterface {
			sectionOf[r.ID] = r.Section
		}
		b := r.Behaviour
		if b == nil || b.Temporal() {
			continue
		}
		section := strings.Join(append([]string{r.File}, r.Section...), "\x00")
		m := byService[b.Service]
		if b.Service == nil {
			m = bySection[section]
		}
		if m == nil {
			m = &Model{Service: b.Service, Section: append([]string{}, r.Section...)}
			m.written = map[*spec.Behaviour]*project.Requirement{}
			models = append(models, m)
			if b.Service != nil {
				byService[b.Service] = m
			} else {
				bySection[section] = m
			}
		}
		m.Behaviours, m.written[b] = append(m.Behaviours, b), r
	}
	for _, s := range p.Spec.Services {
		if byService[s] == nil {
			models = append(models, &Model{Service: s, Section: append([]string{}, sectionOf[s.Requirement]...)})
		}
	}
	stubbed := slices.DeleteFunc(slices.Clone(p.Spec.Parameters), func(p *spec.Parameter) bool { return p.Stub == nil })
	for _, m := range byService {
		m.stubbed = stubbed
	}
	nameModels(models)
	return models
}

// nameModels calls each model by its service or its heading, with as much of
// the way to that heading as it takes to tell it from the others.
func nameModels(models []*Model) {
	for depth, clash := 1, models; len(clash) > 0; depth++ {
		for _, m := range clash {
			m.Name = m.label(depth)
		}
		uses := map[string]int{}
		for _, m := range models {
			uses[m.Name]++
		}
		clash = slices.DeleteFunc(slices.Clone(clash), func(m *Model) bool {
			return uses[m.Name] == 1 || m.Service != nil || depth > len(m.Section)+1
		})
	}
}

func (m *Model) label(depth int) string {
	if m.Service != nil {
		return m.Service.Name
	}
	file := m.Behaviours[0].Position.File
	if len(m.Section) == 0 && depth == 1 {
		return strings.TrimSuffix(path.Base(file), path.Ext(file))
	}
	way := append([]string{file}, m.Section...)
	return strings.Join(way[max(0, len(way)-depth):], " / ")
}

// A constraintIndex finds the data interactions that name a variable.
type constraintIndex struct {
	naming map[*spec.Variable][]*spec.Constraint
	// specific holds the requirements that a service reads in its own way.
	specific map[*spec.Service][]string
	// results finds the operational requirements that set a variable.
	results map[*spec.Variable][]*spec.Behaviour
}

func indexConstraints(s *spec.Specification) constraintIndex {
	x := constraintIndex{
		naming:   map[*spec.Variable][]*spec.Constraint{},
		specific: map[*spec.Service][]string{},
		results:  s.Driving(),
	}
	for _, b := range s.Operational() {
		for _, v := range variablesOf(b.Conditions) {
			if v.Entering != nil {
				x.naming[v] = []*spec.Constraint{v.Entering} // the state does not bring in the event
			}
		}
	}
	for _, c := range s.Constraints {
		for _, v := range variablesOf(c.Numbered()) {
			x.naming[v] = append(x.naming[v], c)
		}
		if c.Service != nil {
			x.specific[c.Service] = append(x.specific[c.Service], c.Requirement)
		}
	}
	return x
}

func variablesOf(conditions []*spec.Condition) []*spec.Variable {
	return (&spec.Condition{Relation: spec.AnyOf, Members: conditions}).Variables()
}

// fill is Algorithm 1: it applies the mapping rules to each condition. It then
// adds what the paper leaves to the tester: the other inputs, and the parameters
// that data interactions tie to these.
func (m *Model) fill(interactions constraintIndex) {
	m.Requirements, m.Constraints, m.Parameters = []string{}, []string{}, []*Parameter{}
	m.byVariable = map[*spec.Variable]*Parameter{}
	for _, b := range m.Behaviours {
		m.Requirements = append(m.Requirements, b.Requirement)
		for _, c := range b.Numbered() {
			for _, v := range c.Variables() {
				p := m.parameter(v)
				p.Requirements, p.Conditions = append(p.Requirements, b.Requirement), append(p.Conditions, c.ID)
			}
			m.byVariable[c.Subject].apply(c, c.ID)
		}
	}
	for _, v := range m.otherInputs() {
		m.parameter(v)
	}
	m.constrain(interactions)
	for _, p := range m.Parameters {
		if len(p.preferred()) == 0 && p.Variable.Type.Bits > 0 || len(p.tried) == 0 {
			p.addTypeValues()
		}
	}
	for _, c := range m.conditions() {
		m.byVariable[c.Subject].addNeighbours(c, m.byVariable)
	}
	m.addNonNumbers()
	m.widen(func(*spec.Variable) bool { return true }, interactions.results)
	m.space = newSpace(m)
	m.addWitnesses()
	m.describe()
}

func (m *Model) parameter(v *spec.Variable) *Parameter {
	if m.byVariable[v] == nil {
		m.byVariable[v] = newParameter(v)
		m.Parameters = append(m.Parameters, m.byVariable[v])
	}
	return m.byVariable[v]
}

// conditions lists the numbered conditions of the model's requirements.
func (m *Model) conditions() []*spec.Condition {
	var all []*spec.Condition
	for _, b := range m.Behaviours {
		all = append(all, b.Numbered()...)
	}
	return all
}

// allConditions adds those of its data interactions.
func (m *Model) allConditions() []*spec.Condition {
	all := m.conditions()
	for _, c := range m.constraints {
		all = append(all, c.Numbered()...)
	}
	return all
}

func (m *Model) actions() []*spec.Action {
	var all []*spec.Action
	for _, b := range m.Behaviours {
		all = append(all, b.Actions...)
	}
	return all
}

func (m *Model) isTested(b *spec.Behaviour) bool { return m.written[b].Verification == project.ByTest }

// otherInputs lists the service's inputs, the outputs of its stubs, and the state that
// actions read where expected values say how to vary it. Other such state is varied by starts.
func (m *Model) otherInputs() []*spec.Variable {
	var all []*spec.Variable
	if m.Service != nil {
		for _, p := range m.Service.Parameters {
			if p.In {
				all = append(all, p.Variables...)
			}
		}
	}
	all = append(all, m.stubOutputs()...)
	return append(all, slices.DeleteFunc(m.operands(), func(v *spec.Variable) bool { return len(v.Expected) == 0 })...)
}

// operands lists what the actions' expressions read.
func (m *Model) operands() []*spec.Variable {
	var all []*spec.Variable
	for _, a := range m.actions() {
		all = append(all, a.Operands()...)
	}
	return all
}

// constrain takes in every data interaction that names a parameter of the
// model, with its other parameters, until no more do.
func (m *Model) constrain(interactions constraintIndex) {
	own := len(m.Parameters)
	for i := 0; i < len(m.Parameters); i++ {
		for _, c := range interactions.naming[m.Parameters[i].Variable] {
			replaced := c.Service == nil && slices.Contains(interactions.specific[m.Service], c.Requirement)
			if replaced || c.Service != nil && c.Service != m.Service || slices.Contains(m.constraints, c) {
				continue
			}
			m.constraints = append(m.constraints, c)
			for _, v := range variablesOf(c.Numbered()) {
				p := m.parameter(v)
				p.Requirements = append(p.Requirements, c.Requirement)
			}
		}
	}
	slices.SortStableFunc(m.constraints, func(a, b *spec.Constraint) int { return a.Position.Compare(b.Position) })
	for _, c := range m.constraints {
		for _, condition := range c.Numbered() {
			if p := m.byVariable[condition.Subject]; slices.Contains(m.Parameters[own:], p) {
				p.apply(condition, c.Requirement)
			}
		}
	}
}

// describe completes what the model shows: names, order, and for each value the
// conditions that it satisfies.
func (m *Model) describe() {
	for _, c := range m.constraints {
		set := stateSetOf(c)
		if isEntering(c) {
			m.Constraints = append(m.Constraints, fmt.Sprintf("after the event %q, %s", c.If[0].Text, c.Then[0].Text))
		} else if set == nil {
			m.Constraints = append(m.Constraints, formulate(c.If, " && ")+" => "+formulate(c.Then, " && "))
		} else if !slices.Contains(m.Constraints, set.String()) {
			m.Constraints = append(m.Constraints, set.String())
		}
	}
	uses := map[string]int{}
	for _, p := range m.Parameters {
		uses[strings.ToLower(p.Name)]++
		p.sortValues()
	}
	for _, c := range m.conditions() {
		for _, v := range c.Variables() {
			p := m.byVariable[v]
			for i := range p.tried {
				if m.satisfiable(c, spec.Assignment{v: p.tried[i].Value}) {
					p.tried[i].Satisfies = append(p.tried[i].Satisfies, c.ID)
				}
			}
		}
	}
	for _, p := range m.Parameters {
		if uses[strings.ToLower(p.Name)] > 1 && p.Abstraction == Object {
			p.Name = fmt.Sprintf("%s (%s)", p.Name, p.Variable.State)
		}
		p.Requirements, p.Conditions = sortedSet(p.Requirements), sortedSet(p.Conditions)
		for i := range p.tried {
			p.tried[i].Satisfies = sortedSet(p.tried[i].Satisfies)
			if p.tried[i].added {
				p.Added = append(p.Added, p.tried[i])
			} else {
				p.Values = append(p.Values, p.tried[i])
			}
		}
	}
	m.Requirements = sortedSet(m.Requirements)
}

// satisfiable reports whether test values of the condition's other parameters
// can make it hold.
func (m *Model) satisfiable(c *spec.Condition, values spec.Assignment) bool {
	variables := c.Variables()
	if c.Formula != nil && len(variables) > 2 {
		return slices.ContainsFunc(m.space.points, func(point spec.Assignment) bool {
			return c.Holds(func(v *spec.Variable) expr.Value { return cmp.Or(values[v], point[v]) })
		})
	}
	for _, v := range variables {
		if values[v].Known() {
			continue
		}
		defer delete(values, v)
		return slices.ContainsFunc(m.byVariable[v].tried, func(t TestValue) bool {
			values[v] = t.Value
			return !t.Invalid && m.satisfiable(c, values)
		})
	}
	return c.Holds(values.Lookup)
}

var symbols = map[spec.Relation]string{
	spec.Equal: "=", spec.NotEqual: "!=",
	spec.Less: "<", spec.LessOrEqual: "<=",
	spec.Greater: ">", spec.GreaterOrEqual: ">=",
}

// formulate writes conditions in the paper's notation for constraints.
func formulate(conditions []*spec.Condition, joint string) string {
	parts := make([]string, len(conditions))
	for i, c := range conditions {
		if c.Relation == spec.AnyOf {
			parts[i] = "(" + formulate(c.Members, " || ") + ")"
			continue
		}
		subject := c.Subject.Name
		if c.OfLength {
			subject = "length(" + subject + ")"
		}
		switch {
		case c.Subject.Role != spec.Data || c.Subject.PointerTo != nil || c.Relation.Classifies():
			parts[i] = c.Text
		case c.Formula != nil:
			parts[i] = c.Formula.String()
		case len(c.Operands) == 0:
			parts[i] = fmt.Sprintf("%s %s range", subject, c.Relation)
		case len(c.Operands) == 2:
			parts[i] = fmt.Sprintf("%s %s [%s, %s]", subject, c.Relation, c.Operands[0], c.Operands[1])
		default:
			parts[i] = fmt.Sprintf("%s %s %s", subject, symbols[c.Relation], c.Operands[0])
		}
	}
	return strings.Join(parts, joint)
}

// sortedSet sorts IDs, drops repeats and never gives nil.
func sortedSet(ids []string) []string {
	slices.Sort(ids)
	return append([]string{}, slices.Compact(ids)...)
}
