package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/symbol"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// A hover shows so many meanings of a word, and so many items of a list.
const (
	mostMeanings = 3
	mostItems    = 16
)

func hover(ctx context.Context, f *workspace.File, p *protocol.HoverParams) (any, error) {
	c, err := cursorAt(ctx, f, f.Loaded, p.Position)
	if len(c.symbols) == 0 || c.symbols[0].Kind != symbol.Requirement && isCode(c.Kind(f.Path)) {
		return nil, err
	}
	var parts []string
	for _, s := range c.symbols[:min(len(c.symbols), mostMeanings)] {
		var paragraphs []string
		if s.Kind == symbol.Requirement {
			paragraphs = append(c.aboutRequirement(s.Definition), storedStatus(c.Root, s.Definition))
		} else {
			paragraphs = append(aboutName(s), "Defined in "+titled(s.Definition)+".")
		}
		paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
		parts = append(parts, strings.Join(paragraphs, "\n\n"))
	}
	if len(c.symbols) > mostMeanings {
		parts = append(parts, fmt.Sprintf("And %d more of this name.", len(c.symbols)-mostMeanings))
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.Join(parts, "\n\n---\n\n")},
		Range:    new(f.Range(c.word.Span)),
	}, nil
}

func isCode(kind project.InputKind) bool {
	return kind == project.SourceInput || kind == project.TestInput
}

func titled(r *project.Requirement) string { return strings.TrimSuffix(r.ID+": "+r.Title, ": ") }

func some(items []string) string {
	if len(items) > mostItems {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:mostItems], ", "), len(items)-mostItems)
	}
	return strings.Join(items, ", ")
}

func (c cursor) aboutRequirement(r *project.Requirement) []string {
	paragraphs := []string{fmt.Sprintf("**%s** (%s, %s)", titled(r), r.Tier(), cmp.Or(r.Template, "prose"))}
	if c.Broken[r.ID] != "" {
		paragraphs[0] = fmt.Sprintf("**%s** (%s, with an error in its %s)", titled(r), r.Tier(), c.Broken[r.ID])
	}
	// On its own heading the text is in sight.
	if c.word.Text.Path != r.File || c.word.Text.LineOf(c.word.Start) != r.Line {
		paragraphs = append(paragraphs, "> "+strings.ReplaceAll(r.Text, "\n", "\n> "))
	}
	var parents []string
	for _, id := range r.Parents {
		parent := c.Requirement(id)
		if parent == nil {
			parents = append(parents, "- "+id+", which does not exist")
		} else {
			parents = append(parents, "- "+titled(parent))
		}
	}
	switch {
	case len(parents) > 0:
		paragraphs = append(paragraphs, "Parents:\n"+strings.Join(parents, "\n"))
	case r.Derived:
		paragraphs = append(paragraphs, strings.TrimSpace("It is derived. "+r.Rationale))
	}
	return append(paragraphs, testValues(c.Project, r))
}

// testValues makes the model of a requirement alone, so that it need not wait for the audit of all others.
func testValues(p *project.Project, r *project.Requirement) string {
	if r.Behaviour == nil || r.Behaviour.Temporal() {
		return ""
	}
	part := project.Project{Settings: p.Settings, Tree: p.Tree, Spec: new(*p.Spec)}
	part.Spec.Services = nil
	for _, other := range p.Requirements {
		b := other.Behaviour
		sharesModel := b != nil && b.Service == r.Behaviour.Service &&
			(b.Service != nil || other.File == r.File && slices.Equal(other.Section, r.Section))
		if sharesModel {
			part.Requirements = append(part.Requirements, other)
		}
	}
	var lines []string
	for _, parameter := range ism.Models(&part)[0].Parameters {
		if !slices.Contains(parameter.Requirements, r.ID) {
			continue
		}
		var values []string
		for _, v := range parameter.Tried() {
			values = append(values, v.Text)
		}
		lines = append(lines, fmt.Sprintf("- `%s`: %s", parameter.Name, some(values)))
	}
	if lines == nil {
		return ""
	}
	return "Test values:\n" + strings.Join(lines, "\n")
}

func aboutName(s symbol.Symbol) []string {
	switch s.Kind {
	case symbol.Parameter:
		return aboutParameter(s)
	case symbol.Field:
		return []string{fmt.Sprintf("`%s`, a field of `%s`", s.Word, s.Owner), aboutType(s.Type)}
	case symbol.Literal:
		return []string{fmt.Sprintf("`%s`, a literal", s.Word), aboutType(s.Type)}
	case symbol.Entity:
		return aboutEntity(fmt.Sprintf("`%s`, an entity", s.Word), s.Entity)
	case symbol.State:
		return aboutEntity(fmt.Sprintf("`%s`, a state of the entity `%s`", s.Word, s.Entity.Name), s.Entity)
	case symbol.Service:
		lines := []string{fmt.Sprintf("`%s`, a service", s.Word)}
		for _, p := range s.Service.Parameters {
			lines = append(lines, fmt.Sprintf("- %s `%s` of type `%s`", direction(p), p.Name, p.Type.Name))
		}
		return []string{strings.Join(lines, "\n")}
	}
	return []string{aboutType(s.Type)}
}

func aboutEntity(head string, e *spec.Entity) []string {
	paragraphs := []string{head}
	for _, set := range e.States {
		var states []string
		for _, v := range set.States {
			states = append(states, v.State)
		}
		paragraphs = append(paragraphs, "The entity is in exactly one of the states "+some(states)+".")
	}
	var attributes []string
	for _, p := range e.Attributes {
		attributes = append(attributes, fmt.Sprintf("- `%s`: %s", p.Name, valuesOf(p.Type)))
	}
	return append(paragraphs, strings.Join(attributes, "\n"))
}

func direction(p *spec.Parameter) string {
	switch {
	case p.In && p.Out:
		return "in out"
	case p.Out:
		return "out"
	}
	return "in"
}

func aboutParameter(s symbol.Symbol) []string {
	p := s.Parameter
	head := fmt.Sprintf("`%s`, a parameter", p.Name)
	if s.Service != nil {
		head = fmt.Sprintf("`%s`, an %s parameter of `%s`", p.Name, direction(p), s.Service.Name)
	}
	var facts []string
	state := func(holds bool, format string, args ...any) {
		if holds {
			facts = append(facts, fmt.Sprintf(format, args...))
		}
	}
	state(p.Denotes != "", "It denotes %s.", strings.TrimSuffix(p.Denotes, "."))
	state(p.Inferred, "No data definition gives its type, which is inferred from its use.")
	state(p.Configuration, "It is a configuration parameter.")
	state(p.Nullable, "It may be NULL.")
	if p.Type.Simple() && len(p.Variables) == 1 {
		v := p.Variables[0]
		state(v.Fixed.Known(), "Its value is fixed to %s.", v.Fixed)
		state(v.Default.Known() && !v.Fixed.Known(), "Its default value is %s.", v.Default)
		var expected []string
		for _, value := range v.Expected {
			expected = append(expected, value.String())
		}
		state(expected != nil, "Its expected values are %s.", some(expected))
	}
	return []string{head, aboutType(p.Type), strings.Join(facts, " ")}
}

func aboutType(t *expr.Type) string {
	if t.Requirement == "" {
		return "Type: " + valuesOf(t) + "."
	}
	return fmt.Sprintf("Type `%s`: %s.", t.Name, valuesOf(t))
}

// valuesOf words a type as its template does.
func valuesOf(t *expr.Type) string {
	if t.Unit != nil {
		return fmt.Sprintf("%s, measured in %s", bareValuesOf(t), t.Unit)
	}
	return bareValuesOf(t)
}

func bareValuesOf(t *expr.Type) string {
	bounds := fmt.Sprintf(" within [%s, %s]", t.Min, t.Max)
	switch {
	case t.Kind == expr.Enumeration:
		literals := slices.Clone(t.Literals)
		for i, number := range t.Numbers {
			literals[i] += " = " + number.String()
		}
		return "an enumeration of " + some(literals)
	case t.Kind == expr.Integer:
		return "an integer" + bounds
	case t.Kind == expr.Real && t.Bits > 0:
		return fmt.Sprintf("a %d-bit float%s", t.Bits, bounds)
	case t.Kind == expr.Real:
		return fmt.Sprintf("a real%s with resolution %s", bounds, t.Step)
	case t.Kind == expr.String:
		return "a string of length" + bounds
	case t.Kind == expr.Array && len(t.Fields) > 0:
		return fmt.Sprintf("an array of %d, each %s", len(t.Fields), valuesOf(t.Fields[0].Type))
	case t.Kind == expr.Composite:
		var fields []string
		for _, field := range t.Fields {
			fields = append(fields, fmt.Sprintf("`%s` of type `%s`", field.Name, field.Type.Name))
		}
		return "composed of " + some(fields)
	}
	return "a " + string(t.Kind)
}
