// Package modelfile reads and writes the models of other combinatorial tools:
// PICT's, and ACTS's as text or XML.
//
// Call Read, then Model.Generate for a suite. Model.PICT and
// Model.ACTS write a model.
package modelfile

import (
	"strings"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
)

// A Model is parameters with named values, and the constraints among them.
type Model struct {
	Name        string
	Parameters  []Parameter
	Constraints []Constraint
	// Strength is 0 where the file states none.
	Strength int
	Groups   []Group
	Seeds    []Seed
	// Notes tell of what the file holds that has no effect on the suite.
	Notes diag.List

	path string
}

// A Parameter is one column of a suite.
type Parameter struct {
	Name   string
	Values []Value

	position diag.Position
}

// A Value is what a parameter can be.
type Value struct {
	Text string
	// Aliases are other names of the same value, which take turns in a suite.
	Aliases []string
	Invalid bool
}

// A Constraint demands Then of the rows in which If holds. The zero If always
// does.
type Constraint struct {
	If, Then covering.Formula
	// Comment is written above the constraint.
	Comment  string
	Position diag.Position
}

// A Group is a PICT sub-model or an ACTS relation.
type Group struct {
	covering.Group
	Position diag.Position
}

// A Seed is a row that the suite must hold, with covering.Any for open values.
type Seed struct {
	Values   []int
	Position diag.Position

	// aliases holds, by parameter, the alias under which a value was given.
	aliases map[int]string
}

var actsSection = lazy.Regexp(`(?im)^[ \t]*\[[ \t]*(System|Parameters?)[ \t]*\][ \t]*(--.*)?$`)

// Read reads a model, telling its format from its content. The error is a
// diag.List of all that is wrong, or one diag.Problem.
func Read(path string, data []byte) (*Model, error) {
	text, err := xmlscan.Decode(path, data, "")
	if err != nil {
		return nil, err
	}
	r := newReader(path, &Model{path: path})
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "<?xml") || strings.HasPrefix(start, "<System") || strings.HasPrefix(start, "<!--"):
		r.actsXML(text)
	case actsSection.MatchString(text):
		r.acts(text)
	default:
		r.pict(text)
	}
	if len(r.problems) == 0 && len(r.model.Parameters) == 0 {
		r.problems.Add(diag.Position{File: path}, "the model has no parameter", `declare one on a line such as "Mode: COLD, WARM"`)
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	return r.model, nil
}

// Covering returns what a suite of the given strength has to cover.
func (m *Model) Covering(strength int) covering.Model {
	c := covering.Model{Sizes: m.sizes(), Strength: strength}
	for _, p := range m.Parameters {
		c.Invalid = append(c.Invalid, p.where(func(v Value) bool { return v.Invalid }))
	}
	for _, constraint := range m.Constraints {
		c.Constraints = append(c.Constraints, implies(constraint.If, constraint.Then))
	}
	for _, g := range m.Groups {
		c.Groups = append(c.Groups, g.Group)
	}
	for _, s := range m.Seeds {
		c.Seeds = append(c.Seeds, s.Values)
	}
	return c
}

func (m *Model) sizes() []int {
	sizes := make([]int, len(m.Parameters))
	for i, p := range m.Parameters {
		sizes[i] = len(p.Values)
	}
	return sizes
}

func (p Parameter) where(test func(Value) bool) []int {
	var values []int
	for i, v := range p.Values {
		if test(v) {
			values = append(values, i)
		}
	}
	return values
}

func implies(a, b covering.Formula) covering.Formula { return covering.Or(covering.Not(a), b) }

// Tabulate returns a formula for a test on a few distinct parameters, by
// trying every combination of their values, which test gets in the same order.
func (m *Model) Tabulate(parameters []int, test func(values []int) bool) covering.Formula {
	values := make([]int, len(parameters))
	var from func(i int) covering.Formula
	from = func(i int) covering.Formula {
		p := parameters[i]
		// One implication for each value lets the solver see further ahead than a
		// list of the allowed combinations would.
		var allowed []int
		var demands []covering.Formula
		for v := range m.Parameters[p].Values {
			if values[i] = v; i < len(parameters)-1 {
				demands = append(demands, implies(covering.Is(p, v), from(i+1)))
			} else if test(values) {
				allowed = append(allowed, v)
			}
		}
		if i < len(parameters)-1 {
			return covering.And(demands...)
		}
		return covering.Is(p, allowed...)
	}
	if len(parameters) > 0 {
		return from(0)
	}
	if test(nil) {
		return covering.And()
	}
	return covering.Or()
}
