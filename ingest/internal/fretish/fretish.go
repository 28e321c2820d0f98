// Package fretish reads the sentences of NASA's FRET into patterns. docs/fretish.md describes them.
//
// Read parses each sentence, puts in the definitions, infers the types of new names from all
// their uses, and has the expression core check the formulas.
package fretish

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/measure"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// The rules of the notices that this package raises.
const (
	undefinedFunction project.Rule = "undefined-function"
	nearlyTemplate    project.Rule = "nearly-template"
)

// A Source is a requirement whose text is to be FRETish.
type Source struct {
	Requirement *project.Requirement
	Item        *document.Item
	// Strict makes any other text an error. Otherwise that is prose, with a warning.
	Strict bool
}

// A reader holds the names that the sentences share.
type reader struct {
	spec      *spec.Specification
	variables map[string]*spec.Variable
	// arrays holds the types of the parameters with several parts, and literals those of the enumerations.
	arrays, literals map[string]*expr.Type
	definitions      map[definitionKey]definition
	// inferred and flows speak of the names that have no data definition. Progress is set when
	// one gets its type, and doubted marks those that stand where a literal should.
	inferred map[string]*expr.Type
	flows    map[string]spec.Flow
	doubted  map[string]bool
	progress bool
	hasUnits bool

	problems diag.List
	notices  []project.Notice
}

// A sentence is a source that has been parsed.
type sentence struct {
	Source
	pattern *spec.Pattern
	demand  string
}

func (s sentence) formulas() (all []**expr.Node) {
	p := s.pattern
	for _, formula := range []**expr.Node{&p.Mode, &p.Condition, &p.Stop, &p.Response} {
		if *formula != nil {
			all = append(all, formula)
		}
	}
	return all
}

// Read gives each requirement its Behaviour, and adds those and the new names to the specification.
// The variables are those of FRET's exports.
func Read(
	sources []Source, exported []document.Variable, settings *project.Settings, s *spec.Specification,
) ([]project.Notice, error) {
	r := newReader(s)
	for n, documents := range settings.Documents {
		for i, written := range documents.Definitions {
			r.define(written, settings.At(fmt.Sprintf("documents.%d.definitions.%d", n, i)))
		}
	}
	r.takeExported(exported)
	var sentences []sentence
	for _, source := range sources {
		if isFreeForm(source.Item.Text) {
			continue
		}
		parsed, err := r.parse(source)
		if err != nil {
			r.refuse(source, err)
		} else {
			sentences = append(sentences, parsed)
		}
	}
	for r.progress = true; r.progress; {
		r.progress = false
		for _, parsed := range sentences {
			for _, formula := range parsed.formulas() {
				r.infer(*formula, boolean)
			}
		}
	}
	var patterns []*spec.Pattern
	for _, parsed := range sentences {
		if err := r.check(parsed); err != nil {
			r.refuse(parsed.Source, err)
		} else {
			patterns = append(patterns, parsed.pattern)
		}
	}
	findResults(patterns)
	return r.notices, r.problems.Err()
}

// isFreeForm reports whether a text is in quotation marks, which is how FRET marks prose.
func isFreeForm(text string) bool {
	text = strings.TrimSuffix(strings.TrimSpace(text), ".")
	return strings.Count(text, `"`)-strings.Count(text, `\"`) == 2 && text[0] == '"' && text[len(text)-1] == '"'
}

func newReader(s *spec.Specification) *reader {
	r := &reader{
		spec: s, variables: map[string]*spec.Variable{}, definitions: map[definitionKey]definition{},
		arrays: map[string]*expr.Type{}, literals: map[string]*expr.Type{}, inferred: map[string]*expr.Type{},
		flows: map[string]spec.Flow{}, doubted: map[string]bool{}, hasUnits: s.HasUnits(),
	}
	for _, p := range s.Parameters {
		if !p.Type.Simple() {
			r.arrays[p.Name] = p.Type
		}
		for _, v := range p.Variables {
			r.variables[v.Name] = v
			for _, literal := range v.Type.Literals {
				r.literals[literal] = v.Type
			}
		}
	}
	return r
}

// define reads one of the setting definitions.
func (r *reader) define(written string, at diag.Position) {
	p := newParser(text{content: written, at: at, hasUnits: r.hasUnits})
	name, d := p.definition()
	_, twice := r.definitions[definitionKey{name: name}]
	switch {
	case p.problem != nil:
		r.problems = append(r.problems, about("the definition "+document.Excerpt(written), at, p.problem)...)
	case twice || r.variables[name] != nil || r.arrays[name] != nil:
		r.problems.Add(at, name+" is defined twice", "remove this definition, or the other")
	default:
		r.definitions[definitionKey{name: name}] = d
	}
}

// takeExported takes the types, the directions and the assignments of FRET's variables. A data
// definition overrides them. What one component gives out is an output of the whole.
func (r *reader) takeExported(exported []document.Variable) {
	for _, v := range exported {
		if declared := r.variables[v.Name]; declared != nil {
			declared.Parameter.Flow = cmp.Or(declared.Parameter.Flow, v.Flow)
			continue
		}
		if v.Assignment != "" && r.assign(v) {
			continue
		}
		if r.flows[v.Name] != spec.Output {
			r.flows[v.Name] = cmp.Or(v.Flow, r.flows[v.Name])
		}
		if t := exportedTypes[v.Type]; t != nil && (r.inferred[v.Name] == nil || t == double) {
			r.inferred[v.Name] = t
		}
	}
}

// assign makes a definition of an assignment, if it can.
func (r *reader) assign(v document.Variable) bool {
	p := newParser(text{content: strings.TrimSuffix(strings.TrimSpace(v.Assignment), ";"), at: v.Position})
	p.lustre = true
	body := p.formula()
	p.finish()
	recursive := body.Contains(func(n *expr.Node) bool { return n.Op == expr.Name && n.Text == v.Name })
	if p.problem == nil && !recursive {
		r.definitions[definitionKey{v.Component, v.Name}] = definition{body: body, at: v.Position}
		return true
	}
	r.notices = append(r.notices, project.Notice{Rule: document.UnreadContent, Subject: v.Name, Problem: diag.Problem{
		Position: v.Position,
		Message:  "the assignment of " + v.Name + " uses itself or is no plain formula, so the name is read as a signal",
		Remedy:   "record that signal, or add a formula for it to definitions under [[documents]]",
	}})
	return false
}

func (r *reader) parse(source Source) (sentence, error) {
	item := source.Item
	t := text{content: item.Text, at: item.Position, hasUnits: r.hasUnits}
	if item.TextAt.File != "" {
		t.at, t.verbatim = item.TextAt, item.Verbatim
	}
	p := newParser(t)
	s := sentence{Source: source}
	s.pattern, s.demand = p.sentence()
	if p.problem != nil {
		return s, p.problem
	}
	e := &expansion{reader: r, component: s.pattern.Component, budget: maxNodes}
	for _, formula := range s.formulas() {
		*formula = e.expand(*formula, nil)
	}
	return s, e.problem
}

// check types the formulas of a sentence, and makes it a behaviour.
func (r *reader) check(s sentence) error {
	id, p := s.Requirement.ID, s.pattern
	var problems diag.List
	for _, formula := range s.formulas() {
		var err error
		*formula, err = expr.Check(*formula, expr.Truth, &scope{reader: r, requirement: id})
		if err == nil && r.hasUnits {
			*formula, err = measure.Notation{Alike: alikeArguments}.Formula(*formula)
		}
		problems.Take(s.Item.Position, err)
	}
	if len(problems) > 0 {
		return problems.Err()
	}
	b := &spec.Behaviour{Requirement: id, Position: s.Item.Position, Pattern: p, Conditions: conditionsOf(id, p)}
	b.Actions = []*spec.Action{{Text: s.demand, Number: 1, Position: p.Response.At}}
	missing := p.MissingFunctions()
	varies := func(n *expr.Node) bool { return spec.VariableOf(n) != nil && !isFixed(spec.VariableOf(n)) }
	switch {
	case len(b.Conditions) > maxConditions:
		message := fmt.Sprintf("it has more than %d conditions", maxConditions)
		return diag.Problem{Position: b.Position, Message: message, Remedy: "split it"}
	case !p.Response.Contains(varies) && missing == nil:
		return diag.Problem{Position: p.Response.At, Message: "the response reads no signal", Remedy: "name an output in it"}
	}
	for _, name := range missing {
		r.notices = append(r.notices, project.Notice{Rule: undefinedFunction, Subject: id, Problem: diag.Problem{
			Position: b.Position, Message: id + " calls the function " + name + ", which is not defined, and cannot be judged",
			Remedy: fmt.Sprintf(`write definitions = ["%s(…) = FORMULA"] under [[documents]]`, name),
		}})
	}
	s.Requirement.Template, s.Requirement.Behaviour = project.OperationalBehaviour, b
	r.spec.Behaviours = append(r.spec.Behaviours, b)
	return nil
}

// alikeArguments lists those that have the physical unit of a call's result.
func alikeArguments(call *expr.Node) []*expr.Node {
	if look, looks := call.Symbol.(*spec.Look); looks && look.Kind == spec.Previous {
		return call.Args
	}
	return nil
}

// refuse reports a text that is no sentence.
func (r *reader) refuse(source Source, err error) {
	id := source.Requirement.ID
	if source.Strict {
		r.problems = append(r.problems, about(id, source.Item.Position, err)...)
		return
	}
	why := about(id+" is read as prose", source.Item.Position, err)[0]
	r.notices = append(r.notices, project.Notice{Rule: nearlyTemplate, Subject: id, Problem: why})
}

// about names the subject of some problems, which may lie in a definition.
func about(subject string, at diag.Position, err error) diag.List {
	var list diag.List
	list.Take(at, err)
	for i := range list {
		list[i].Message = subject + ": " + list[i].Message
	}
	return list
}
