package grammar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A word is fixed words or a name, with what it stands for.
type word struct {
	text   string
	kind   Kind
	detail string
	// quiet is set for one that is understood, but not offered.
	quiet     bool
	typ       *expr.Type
	parameter *spec.Parameter
	constant  bool
	service   *spec.Service
}

// A vocabulary is the words of a project, gathered as one text asks for them.
type vocabulary struct {
	Context
	lists map[cacheKey][]word
}

type cacheKey struct {
	list    string
	service *spec.Service
}

func (v *vocabulary) cached(key cacheKey, gather func() []word) []word {
	if v.lists == nil {
		v.lists = map[cacheKey][]word{}
	}
	words, known := v.lists[key]
	if !known {
		words = gather()
		v.lists[key] = words
	}
	return words
}

func (v *vocabulary) types(scope) (words []word) {
	for _, t := range v.Project.Spec.Types {
		if t.Requirement != v.Requirement {
			words = append(words, word{text: t.Name, kind: Type, detail: string(t.Kind), typ: t})
		}
	}
	return words
}

// literals takes a parameter that is not defined yet for a boolean.
func (v *vocabulary) literals(s scope) (words []word) {
	t := cmp.Or(s.typ, expr.Truth)
	names := t.Literals
	if t.Kind == expr.Boolean {
		names = []string{"true", "false"}
	}
	for _, name := range names {
		words = append(words, word{text: name, kind: Literal, detail: t.Name})
	}
	return words
}

func operations(all []*spec.Service, kind Kind) (words []word) {
	for _, s := range all {
		words = append(words, word{text: s.Name, kind: kind, detail: s.Requirement, service: s})
	}
	return words
}

func (v *vocabulary) services(scope) []word { return operations(v.Project.Spec.Services, Service) }
func (v *vocabulary) stubs(scope) []word    { return operations(v.Project.Spec.Stubs, Stub) }

func parametersOf(s *spec.Service) []*spec.Parameter {
	if s == nil {
		return nil
	}
	return s.Parameters
}

// own words those parameters of a service or a stub that go in, or those that come out.
func own(s *spec.Service, in bool) (words []word) {
	for _, p := range parametersOf(s) {
		if in && p.In || !in && p.Out {
			words = append(words, wordings(p)...)
		}
	}
	return words
}

func (v *vocabulary) stubInputs(s scope) []word { return own(s.stub, true) }
func (v *vocabulary) callInputs(s scope) []word { return onWire(own(s.service, true)) }

func (v *vocabulary) callOutputs(scope) (words []word) {
	for _, s := range v.Project.Spec.Services {
		words = append(words, onWire(own(s, false))...)
	}
	return words
}

func onWire(words []word) []word {
	return slices.DeleteFunc(words, func(w word) bool { return strings.Contains(w.text, " ") || !w.typ.Simple() })
}

func (v *vocabulary) pointers(s scope) (words []word) {
	for _, p := range parametersOf(s.service) {
		if p.Pointer != nil && p.Pointer.IsInput() {
			words = append(words, word{text: p.Name, kind: Parameter, detail: p.Type.Name})
		}
	}
	return words
}

// state words the data definitions that a service's own parameters do not hide.
func (v *vocabulary) state(s *spec.Service, fits func(*spec.Parameter) bool) (words []word) {
	for _, p := range v.Project.Spec.Parameters {
		hides := func(q *spec.Parameter) bool { return q.Name == p.Name }
		if !p.Inferred && fits(p) && !slices.ContainsFunc(parametersOf(s), hides) {
			words = append(words, wordings(p)...)
		}
	}
	return words
}

func (v *vocabulary) readable(s scope) []word {
	return v.cached(cacheKey{"readable", s.service}, func() []word {
		fits := func(p *spec.Parameter) bool { return p.Stub == nil || s.service != nil }
		return append(own(s.service, true), v.state(s.service, fits)...)
	})
}

func (v *vocabulary) writable(s scope) []word {
	return v.cached(cacheKey{"writable", s.service}, func() []word {
		fits := func(p *spec.Parameter) bool { return p.Stub == nil && p.Flow != spec.Input && !isConstant(p) }
		return append(own(s.service, false), v.state(s.service, fits)...)
	})
}

func isConstant(p *spec.Parameter) bool { return len(p.Variables) > 0 && p.Variables[0].Fixed.Known() }

// wordings gives the ways in which a template names a parameter and its parts. Of an array it
// gives the first element alone.
func wordings(p *spec.Parameter) (words []word) {
	name, owner := p.Name, ""
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		name, owner = name[dot+1:], name[:dot]
	}
	add := func(text string, t *expr.Type) {
		w := word{text: text, kind: Parameter, typ: t, parameter: p, constant: isConstant(p), detail: t.Name}
		if p.Denotes != "" {
			w.detail += ": " + p.Denotes
		}
		if owner == "" {
			words = append(words, w)
			return
		}
		withArticle := w
		withArticle.text, withArticle.quiet = text+" of the "+owner, p.Stub != nil
		w.text, w.quiet = text+" of "+owner, p.Stub == nil
		words = append(words, withArticle, w)
	}
	if !p.Type.Simple() {
		add(name, p.Type)
	}
	for _, part := range p.Variables {
		if slices.ContainsFunc(part.Fields, func(f string) bool { return f[0] == '[' && f != "[0]" }) {
			continue
		}
		add(name+strings.TrimPrefix(part.Name, p.Name), part.Type)
		if len(part.Fields) == 1 && p.Type.Kind == expr.Composite {
			add(part.Fields[0]+" of "+name, part.Type)
		}
	}
	return words
}

// signals gives the simple parts of all data, named as FRETish and testlets name them.
func (v *vocabulary) signals(scope) []word {
	return v.cached(cacheKey{list: "signals"}, func() (words []word) {
		for _, p := range v.Project.Spec.Parameters {
			if p.Stub != nil || strings.Contains(p.Name, " ") {
				continue
			}
			for _, part := range p.Variables {
				w := word{text: part.Name, kind: Parameter, typ: part.Type, parameter: p, constant: isConstant(p)}
				w.detail = cmp.Or(p.Denotes, part.Type.Name)
				words = append(words, w)
			}
		}
		return words
	})
}

// flowing gives the signals that may go one way. One that a requirement sets is no input.
func flowing(flow spec.Flow) source {
	return func(v *vocabulary, s scope) []word {
		return v.cached(cacheKey{list: string(flow)}, func() []word {
			set := map[*spec.Parameter]spec.Flow{}
			for _, b := range v.behaviours() {
				for _, result := range b.Results() {
					set[result.Parameter] = spec.Output
				}
			}
			return signals.where(func(w word, _ scope) bool {
				return !w.constant && cmp.Or(w.parameter.Flow, set[w.parameter], flow) == flow
			})(v, s)
		})
	}
}
