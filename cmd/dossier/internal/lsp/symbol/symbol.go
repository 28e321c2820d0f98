// Package symbol says what a word in a project's files stands for, and finds the other places that mean the same.
//
// Call At, and then Mentions.
package symbol

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// A Kind is what a symbol is.
type Kind string

// The kinds of symbol.
const (
	Requirement Kind = "requirement"
	Parameter   Kind = "parameter"
	Field       Kind = "field"
	Type        Kind = "type"
	Literal     Kind = "literal"
	Service     Kind = "service"
	Entity      Kind = "entity"
	State       Kind = "state"
)

// A Symbol is something with a name. Symbols of one Table can be compared.
type Symbol struct {
	Kind Kind
	// Word is the name as it is written, without what it is "of".
	Word string
	// Definition is the requirement that defines it, or that it is.
	Definition *project.Requirement
	Parameter  *spec.Parameter
	// Type is that of a parameter, a field or a literal, or the type itself.
	Type *expr.Type
	// Service is the service or stub that it is, or whose parameter it is.
	Service *spec.Service
	// Entity is the entity that it is, or whose state it is.
	Entity *spec.Entity
	// Owner is the entity, stub or composite type that it is "of", if it is named so.
	Owner string
}

// Lexeme says where the symbol's word ends.
func (s Symbol) Lexeme() workspace.Lexeme {
	if s.Kind == Requirement {
		return workspace.ID
	}
	return workspace.Name
}

// A Table holds the symbols of a snapshot.
type Table struct {
	*workspace.Snapshot
	named map[string][]Symbol
	// interfaces finds a service or a stub by the ID of its interface.
	interfaces map[string]*spec.Service
}

// NewTable gathers the names that the requirements define.
func NewTable(s *workspace.Snapshot) *Table {
	t := &Table{Snapshot: s, named: map[string][]Symbol{}, interfaces: map[string]*spec.Service{}}
	specification := s.Project.Spec
	for _, p := range specification.Parameters {
		if p.Stub == nil {
			t.addParameter(p)
		}
	}
	for _, service := range slices.Concat(specification.Services, specification.Stubs) {
		t.interfaces[service.Requirement] = service
		t.add(Symbol{Kind: Service, Word: service.Name, Service: service}, service.Requirement)
		for _, p := range service.Parameters {
			own := Symbol{Kind: Parameter, Word: p.Name, Parameter: p, Type: p.Type, Service: service}
			t.add(own, service.Requirement)
		}
	}
	for _, defined := range specification.Types {
		t.add(Symbol{Kind: Type, Word: defined.Name, Type: defined}, defined.Requirement)
		for _, literal := range defined.Literals {
			t.add(Symbol{Kind: Literal, Word: literal, Type: defined}, defined.Requirement)
		}
		for _, field := range defined.Fields {
			t.add(Symbol{Kind: Field, Word: field.Name, Type: field.Type, Owner: defined.Name}, defined.Requirement)
		}
	}
	for _, e := range specification.Entities {
		t.add(Symbol{Kind: Entity, Word: e.Name, Entity: e}, e.Requirement)
		for _, set := range e.States {
			for _, v := range set.States {
				t.add(Symbol{Kind: State, Word: v.State, Entity: e}, set.Requirement)
			}
		}
	}
	return t
}

func (t *Table) addParameter(p *spec.Parameter) {
	s := Symbol{Kind: Parameter, Word: p.Name, Parameter: p, Type: p.Type}
	dot := strings.LastIndexByte(p.Name, '.')
	if dot > 0 && !p.Inferred {
		s.Owner, s.Word = p.Name[:dot], p.Name[dot+1:]
	}
	t.add(s, p.Requirement)
}

func (t *Table) add(s Symbol, definition string) {
	s.Definition = t.Requirement(definition)
	if s.Definition != nil {
		t.named[s.Word] = append(t.named[s.Word], s)
	}
}

// Named lists all symbols but requirements that have a name.
func (t *Table) Named(word string) []Symbol { return t.named[word] }

// At finds the word at a cursor, and what it stands for: several symbols where its place does not tell which.
func (t *Table) At(text *workspace.Text, offset int) (workspace.Span, []Symbol) {
	if !t.reads(text.Path) {
		return workspace.Span{}, nil
	}
	span, r := t.idAt(text, offset)
	if r != nil {
		return span, []Symbol{{Kind: Requirement, Word: r.ID, Definition: r}}
	}
	span, isPhrase := t.phraseAt(text, offset)
	if !isPhrase {
		span = text.Around(offset, workspace.InName)
	}
	for text.IsMarkdown() && t.named[plain(text.Of(span))] == nil && isEmphasised(text.Of(span)) {
		span = workspace.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return span, t.meanings(text, span)
}

// phraseAt finds the longest name of several words at a cursor, as an entity or a state may have.
func (t *Table) phraseAt(text *workspace.Text, offset int) (span workspace.Span, found bool) {
	line := text.Line(text.LineOf(offset))
	for name := range t.named {
		if !strings.Contains(name, " ") {
			continue
		}
		for _, s := range text.Find(name, workspace.Name, line) {
			if s.Holds(offset) && s.End-s.Start > span.End-span.Start {
				span, found = s, true
			}
		}
	}
	return span, found
}

func isEmphasised(word string) bool {
	return len(word) > 2 && word[0] == '_' && word[len(word)-1] == '_'
}

func plain(written string) string { return strings.ReplaceAll(written, `\_`, "_") }

// idAt takes the longest ID that stands at a cursor.
func (t *Table) idAt(text *workspace.Text, offset int) (span workspace.Span, found *project.Requirement) {
	const longest = 200
	run := text.Around(offset, func(r rune) bool { return workspace.InName(r) || strings.ContainsRune("-.~", r) })
	run.Start, run.End = max(run.Start, offset-longest), min(run.End, offset+longest)
	isEdge := func(i int) bool {
		return i == run.Start || i == run.End || strings.ContainsAny(text.Content[i-1:i+1], "-.~_")
	}
	for start := run.Start; start <= offset; start++ {
		for end := max(offset, start+span.End-span.Start+1); end <= run.End && isEdge(start); end++ {
			r := t.Requirement(plain(text.Content[start:end]))
			if r == nil {
				continue
			}
			exact, alone := text.First(r.ID, workspace.ID, workspace.Span{Start: start, End: end})
			if alone {
				span, found = exact, r
			}
		}
	}
	return span, found
}

// meanings resolves a name as the templates do: by what it is "of", then in the service, then in the project.
func (t *Table) meanings(text *workspace.Text, span workspace.Span) []Symbol {
	all := t.named[plain(text.Of(span))]
	if len(all) < 2 {
		return all
	}
	var r *project.Requirement
	if t.Kind(text.Path) == project.DocumentInput {
		r = t.RequirementAt(text.Path, text.LineOf(span.Start))
	}
	service := t.serviceOf(r)
	owner, isPart := ownerAt(text, span)
	line := wordsOf(text.Of(text.Line(text.LineOf(span.Start))))
	choices := []func(Symbol) bool{
		func(s Symbol) bool { return s.isOf(owner) },
		func(s Symbol) bool { return s.Kind == Field && isPart },
		func(s Symbol) bool { return s.Kind == State && hasState(r, s) },
		func(s Symbol) bool { return s.Definition == r && (s.Parameter == nil || !s.Parameter.Inferred) },
		// As in "Call F with A equal to V", and in a script's call of a service.
		func(s Symbol) bool {
			return s.Kind == Parameter && s.Service != nil && slices.Contains(line, s.Service.Name) &&
				(r == nil || slices.Contains(t.Project.Spec.Stubs, s.Service) && isArgument(text, span))
		},
		func(s Symbol) bool { return s.Kind == Parameter && service != nil && s.Service == service },
		func(s Symbol) bool { return s.Kind == Parameter && s.Service == nil && s.Owner == "" && r != nil },
		func(s Symbol) bool { return s.Kind == Literal && r != nil && hasType(r, s.Type) },
		func(s Symbol) bool { return s.Kind != Parameter && s.Kind != Field && service != nil },
	}
	for _, fits := range choices {
		chosen := slices.DeleteFunc(slices.Clone(all), func(s Symbol) bool { return !fits(s) })
		if len(chosen) > 0 {
			return chosen
		}
	}
	return all
}

func hasType(r *project.Requirement, wanted *expr.Type) bool {
	return r.Behaviour != nil && slices.ContainsFunc(r.Behaviour.Variables(), func(v *spec.Variable) bool {
		return v.Type == wanted
	})
}

func hasState(r *project.Requirement, state Symbol) bool {
	return r != nil && r.Behaviour != nil && slices.ContainsFunc(r.Behaviour.Variables(), func(v *spec.Variable) bool {
		return v.Exclusive != nil && v.Exclusive.Entity == state.Entity && v.State == state.Word
	})
}

// serviceOf finds the service in whose scope a requirement's names are.
func (t *Table) serviceOf(r *project.Requirement) *spec.Service {
	switch {
	case r == nil:
		return nil
	case r.Behaviour != nil:
		return r.Behaviour.Service
	case t.interfaces[r.ID] != nil:
		return t.interfaces[r.ID]
	}
	words := wordsOf(r.Text)
	i := slices.Index(words, "service")
	if i < 1 {
		return nil
	}
	for _, s := range t.named[words[i-1]] {
		if s.Kind == Service {
			return s.Service
		}
	}
	return nil
}

// reach is how far from a name the words are looked at that qualify it.
const reach = 120

// ownerAt gives the words that a name is "of", or the word before its dot.
func ownerAt(text *workspace.Text, span workspace.Span) (owner []string, isPart bool) {
	before := text.Content[max(0, span.Start-reach):span.Start]
	if strings.HasSuffix(before, ".") {
		earlier := wordsOf(before)
		return earlier[max(0, len(earlier)-1):], true
	}
	after := wordsOf(text.Content[span.End:min(len(text.Content), span.End+reach)])
	if len(after) > 0 && after[0] == "parameter" {
		after = after[1:]
	}
	if len(after) < 2 || after[0] != "of" || after[1] == "type" {
		return nil, false
	}
	if after[1] == "the" {
		return after[2:], true
	}
	return after[1:], true
}

func (s Symbol) isOf(words []string) bool {
	owner := wordsOf(s.Owner)
	if s.Service != nil {
		owner = []string{s.Service.Name}
	}
	return s.Kind == Parameter && len(owner) > 0 && len(words) >= len(owner) &&
		slices.EqualFunc(owner, words[:len(owner)], strings.EqualFold)
}

func isArgument(text *workspace.Text, span workspace.Span) bool {
	before := wordsOf(text.Content[max(0, span.Start-reach):span.Start])
	return len(before) > 0 && slices.Contains([]string{"with", "and"}, before[len(before)-1])
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(plain(text), func(r rune) bool { return !workspace.InName(r) })
}
