package assist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/grammar"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

var (
	// newName matches a name, with the entity that it may be of.
	newName      = lazy.Regexp(`^([\pL_][\pL\pN_]*)( of [\pL\pN_ -]+)?$`)
	noParameters = lazy.Regexp(`(?i)no\s+parameters\.?$`)
	lastItem     = lazy.Regexp(`\n([ \t]*[-*+] )[^\n]*$`)
)

// A definer adds the data requirements that one requirement lacks.
type definer struct {
	*workspace.Snapshot
	user *project.Requirement
	// name is what is not defined, and owner the " of ENTITY" after it, if any.
	name, owner string
}

// definitions goes by what the grammar would have at the place of an unknown name.
func definitions(
	s *workspace.Snapshot, t *workspace.Text, span workspace.Span, at place, offers []grammar.Offer,
) []fix {
	found := newName.FindStringSubmatch(strings.ReplaceAll(t.Of(span), `\_`, "_"))
	isKnown := slices.ContainsFunc(offers, func(o grammar.Offer) bool { return !o.Blank && o.Text == t.Of(span) })
	if found == nil || isKnown || at.notation != grammar.Template && at.notation != grammar.FRETish {
		return nil
	}
	d := definer{Snapshot: s, user: s.RequirementAt(t.Path, t.LineOf(span.Start)), name: found[1], owner: found[2]}
	if d.owner == "" {
		d.owner = entityAfter(s.Project.Spec, t.Content[span.End:])
	}
	blanks := map[grammar.Kind]*grammar.Offer{}
	for _, o := range slices.Backward(offers) {
		if o.Undefined {
			blanks[o.Kind] = &o
		}
	}
	isCalled := strings.HasPrefix(strings.TrimLeft(t.Content[span.End:], " *`_"), "service")
	switch {
	case blanks[grammar.Type] != nil:
		return d.types()
	case blanks[grammar.Service] != nil && isCalled:
		return d.operation("service")
	case blanks[grammar.Stub] != nil:
		return d.operation("stub")
	case blanks[grammar.Parameter] != nil && !d.isParameter(blanks[grammar.Parameter].Service):
		return d.parameter(*blanks[grammar.Parameter])
	}
	return nil
}

// entityAfter gives the " of the door" with which a text starts, if that is a declared entity.
func entityAfter(s *spec.Specification, text string) (owner string) {
	for _, e := range s.Entities {
		words := strings.ReplaceAll(regexp.QuoteMeta(e.Name), " ", `\s+`)
		starts := regexp.MustCompile("(?i)^[*_`]*" + `\s+of\s+(the\s+)?` + words + `\b`).MatchString(text)
		if own := " of the " + e.Name; starts && len(own) > len(owner) {
			owner = own
		}
	}
	return owner
}

// isParameter reports whether the name is defined, and merely does not fit its place.
func (d definer) isParameter(called *spec.Service) bool {
	named := func(p *spec.Parameter) bool { return p.Name == d.name && !p.Inferred }
	isOwn := called != nil && slices.ContainsFunc(called.Parameters, named)
	return d.owner == "" && (isOwn || slices.ContainsFunc(d.Project.Spec.Parameters, named))
}

// add puts drafts after the last requirement of the first of some templates that has one, or else before their user.
func (d definer) add(drafts []draft, templates ...project.Template) edit {
	for _, template := range templates {
		last := lastLike(d.Snapshot, d.user, func(r *project.Requirement) bool { return r.Template == template })
		if last != nil {
			return insertAfter(d.Snapshot, last, drafts...)
		}
	}
	return insertBefore(d.Snapshot, d.user, drafts...)
}

func (d definer) operation(kind string) []fix {
	text := fmt.Sprintf("The %s %s shall have no parameters.", d.name, kind)
	e := d.add([]draft{{d.name, text}}, project.ServiceInterface)
	return []fix{{fmt.Sprintf("Define the %s %s", kind, d.name), []edit{e}}}
}

func (d definer) types() (fixes []fix) {
	for _, g := range openGuesses {
		e := d.add(g.drafts(d.name), project.SimpleType)
		fixes = append(fixes, fix{fmt.Sprintf("Define the type %s as %s", d.name, g.wording), []edit{e}})
	}
	return fixes
}

func (d definer) parameter(blank grammar.Offer) (fixes []fix) {
	for _, g := range guessType(d.Project, d.name+d.owner, blank) {
		typeName, described := d.typeNameFor(g)
		types := g.drafts(typeName)
		if listed, direction := d.listed(blank, typeName); direction != "" {
			title := fmt.Sprintf("Add %s to %s as an %sput, %s", d.name, blank.Service.Name, direction, described)
			edits := []edit{listed}
			if types != nil {
				edits = append(edits, d.add(types, project.SimpleType))
			}
			fixes = append(fixes, fix{title, edits})
		}
		text := fmt.Sprintf("The %s parameter%s shall be of type %s.", d.name, d.owner, typeName)
		e := d.add(append(types, draft{d.name + d.owner, text}), project.DataDefinition, project.SimpleType)
		fixes = append(fixes, fix{fmt.Sprintf("Define the parameter %s, %s", d.name+d.owner, described), []edit{e}})
	}
	return fixes
}

func (d definer) typeNameFor(g guess) (name, described string) {
	if g.existing != nil {
		return g.existing.Name, "of type " + g.existing.Name
	}
	stem := d.name + "_TYPE"
	if d.name != strings.ToUpper(d.name) {
		stem = d.name + "_type"
	}
	name = stem
	for n := 2; slices.ContainsFunc(d.Project.Spec.Types, func(t *expr.Type) bool { return t.Name == name }); n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	return name, g.wording
}

// listed adds the name to the interface of the service that is called. The direction is empty if it cannot.
func (d definer) listed(blank grammar.Offer, typeName string) (e edit, direction string) {
	if blank.Service == nil || d.owner != "" {
		return e, ""
	}
	r := d.Requirement(blank.Service.Requirement)
	wording, found := d.Wording(r)
	if !found || !isEditable(d.Snapshot, r) {
		return e, ""
	}
	direction = "in"
	if blank.Written {
		direction = "out"
	}
	item := fmt.Sprintf("%s %s of type %s", direction, d.name, typeName)
	text := d.Text(r.File).Of(wording)
	if none := noParameters.FindString(text); none != "" {
		span := workspace.Span{Start: wording.End - len(none), End: wording.End}
		return edit{r.File, span, "the following parameters:\n- " + item}, direction
	}
	last := lastItem.FindStringSubmatch(text)
	if last == nil {
		return e, ""
	}
	return edit{r.File, workspace.Span{Start: wording.End, End: wording.End}, "\n" + last[1] + item}, direction
}
