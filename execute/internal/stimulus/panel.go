package stimulus

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/execute/internal/monitor"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A panel is what the requirements of a unit, and of those below it, say of its signals. It
// does not change once it is made, and serves all the unit's cases.
type panel struct {
	step time.Duration
	// variables are in the order of the protocol. Their places index all that follows.
	variables []*spec.Variable
	place     map[*spec.Variable]int
	outputs   []bool
	domains   []*domain
	// kept holds the elements that no requirement names. They travel with the rest of their
	// array, and keep the values that they have after a reset.
	kept map[*spec.Variable]bool
	// setters has the effects on each variable.
	setters [][]*effect
	// unnamed are inputs that a testlet sends with each step, and no requirement speaks of.
	unnamed       []target.Channel
	unnamedValues target.Values

	monitors []*monitor.Monitor
	rules    []*rule
	// interactions must hold at every sample.
	interactions []*formula
	// fragile are false where a program's rounding would decide a comparison.
	fragile []*formula
	// previous holds the variables that earlier has made.
	previous map[*spec.Variable]*spec.Variable
}

func pathOf(v *spec.Variable) []string { return append([]string{v.Parameter.Name}, v.Fields...) }

func (s *Subject) newPanel(behaviours []*spec.Behaviour, step time.Duration) *panel {
	p := &panel{step: step, place: map[*spec.Variable]int{}, previous: map[*spec.Variable]*spec.Variable{}}
	var named []*spec.Variable
	for _, b := range behaviours {
		named = append(named, b.Variables()...)
	}
	interactions := s.interactionsOn(named)
	for _, c := range interactions {
		named = append(named, variablesOf(c.Numbered())...)
	}
	p.kept = s.restOfArrays(named)
	p.addVariables(slices.AppendSeq(named, maps.Keys(p.kept)), s.outputs)
	p.addUnnamed(s.testletInputs(behaviours))
	places := map[string]int{}
	for i, v := range p.variables {
		places[v.Name] = i
	}
	find := func(name string) (int, bool) {
		i, found := places[name]
		return i, found
	}
	for _, b := range behaviours {
		m, _ := monitor.Tie(b, find)
		p.monitors = append(p.monitors, m)
		p.rules = append(p.rules, p.rulesOf(b)...)
		p.noteAtoms(b.Formulas()...)
		p.noteMargins(b)
	}
	for _, r := range p.rules {
		for _, e := range r.effects {
			p.setters[p.place[e.target]] = append(p.setters[p.place[e.target]], e)
		}
	}
	for _, c := range interactions {
		p.interactions = append(p.interactions, anyOf(not(p.allHold(c.If)), p.allHold(c.Then)))
	}
	return p
}

func (s *Subject) restOfArrays(named []*spec.Variable) map[*spec.Variable]bool {
	rest, seen := map[*spec.Variable]bool{}, map[*spec.Parameter]bool{}
	isElement := func(key string) bool { return strings.HasPrefix(key, "[") }
	for _, v := range named {
		v, _ = origin(v)
		if s.outputs[v] || seen[v.Parameter] || !slices.ContainsFunc(v.Fields, isElement) {
			continue
		}
		seen[v.Parameter] = true
		for _, other := range v.Parameter.Variables {
			if !s.outputs[other] && s.areSignals([]*spec.Variable{other}) {
				rest[other] = true
			}
		}
	}
	for _, v := range named {
		v, _ = origin(v)
		delete(rest, v)
	}
	return rest
}

func (p *panel) allHold(conditions []*spec.Condition) *formula {
	f := allOf()
	for _, c := range conditions {
		f.parts = append(f.parts, p.formulaOf(c.Tree(), true))
	}
	return f
}

func variablesOf(conditions []*spec.Condition) []*spec.Variable {
	return (&spec.Condition{Relation: spec.AnyOf, Members: conditions}).Variables()
}

func (p *panel) addVariables(named []*spec.Variable, outputs map[*spec.Variable]bool) {
	for _, v := range named {
		v, _ = origin(v)
		if !v.Fixed.Known() {
			p.place[v] = 0
		}
	}
	byPath := func(a, b *spec.Variable) int { return slices.Compare(pathOf(a), pathOf(b)) }
	p.variables = slices.SortedFunc(maps.Keys(p.place), byPath)
	p.setters = make([][]*effect, len(p.variables))
	for i, v := range p.variables {
		p.place[v] = i
		p.outputs = append(p.outputs, outputs[v])
		p.domains = append(p.domains, domainOf(v))
	}
}

// addUnnamed keeps the values that a target may expect in each step.
func (p *panel) addUnnamed(inputs target.Values) {
	var add func(path []string, d target.Datum)
	add = func(path []string, d target.Datum) {
		for _, name := range d.Fields.Names() {
			add(append(slices.Clone(path), name), d.Fields[name])
		}
		for i, item := range d.Items {
			add(append(slices.Clone(path), "["+expr.Int(int64(i)).String()+"]"), item)
		}
		isNamed := func(v *spec.Variable) bool { return slices.Equal(pathOf(v), path) }
		if !d.Value.Known() || slices.ContainsFunc(p.variables, isNamed) {
			return
		}
		c := target.Channel{Path: path, Type: signal.Real, Samples: []float64{d.Value.Float64()}}
		if d.Value.IsBool() {
			c.Type = signal.Boolean
		} else if d.Value.IsText() {
			c.Type = &expr.Type{Kind: expr.Enumeration, Literals: []string{d.Value.String()}}
		}
		p.unnamed = append(p.unnamed, c)
	}
	add(nil, target.Datum{Fields: inputs})
	p.unnamedValues = inputs
}

// noteAtoms marks the numbers that variables are compared with, and finds the fragile comparisons.
func (p *panel) noteAtoms(trees ...*expr.Node) {
	for _, atom := range spec.Atoms(trees...) {
		if !comparesNumbers(atom) {
			continue
		}
		atom = p.withoutLooks(atom)
		p.noteConverted(atom)
		reads := spec.VariablesOf(atom)
		atom.Walk(func(n *expr.Node) {
			value := n.Value
			if v := spec.VariableOf(n); v != nil {
				value = v.Fixed
			}
			for _, v := range reads {
				if i := p.placeOf(v); i >= 0 && value.IsNumber() {
					p.domains[i].mark(value.Float64())
				}
			}
		})
		computesReal := func(n *expr.Node) bool { return len(n.Args) > 0 && n.Type.Kind == expr.Real }
		if atom.Contains(computesReal) && !slices.ContainsFunc(reads, p.isOutput) {
			p.fragile = append(p.fragile, sturdy(atom, reads).formula())
		}
	}
}

// sturdy holds where binary arithmetic gives a comparison its exact truth.
func sturdy(atom *expr.Node, reads []*spec.Variable) *literal {
	return &literal{reads: reads, holds: func(values spec.Lookup) bool {
		exact, err := atom.Evaluate(values.Symbols, expr.Exact)
		rounded, _ := atom.Evaluate(values.Symbols, expr.Sampled)
		return err != nil || exact == rounded
	}}
}

// placeOf gives the place of the variable behind any previous(), and -1 for a constant.
func (p *panel) placeOf(v *spec.Variable) int {
	v, _ = origin(v)
	i, found := p.place[v]
	if !found {
		return -1
	}
	return i
}

func (p *panel) isOutput(v *spec.Variable) bool {
	i := p.placeOf(v)
	return i >= 0 && p.outputs[i]
}

// cone lists the rules and the variables that bear on a requirement, the nearest first.
func (p *panel) cone(b *spec.Behaviour) (rules []*rule, places []int) {
	seenRule, seenPlace := map[*rule]bool{}, map[int]bool{-1: true}
	add := func(variables []*spec.Variable) {
		for _, v := range variables {
			i := p.placeOf(v)
			if !seenPlace[i] {
				seenPlace[i] = true
				places = append(places, i)
			}
		}
	}
	add(b.Variables())
	for next := 0; next < len(places); next++ {
		for _, e := range p.setters[places[next]] {
			if !seenRule[e.rule] {
				seenRule[e.rule] = true
				rules = append(rules, e.rule)
				add(e.rule.behaviour.Variables())
			}
		}
	}
	return rules, places
}
