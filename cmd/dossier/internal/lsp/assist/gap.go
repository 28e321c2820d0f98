package assist

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// draftFor drafts the requirement for the input that the behaviours of an interface leave unspecified. It leaves
// the response open.
func draftFor(s *workspace.Snapshot, id string) []fix {
	if s.Design == nil {
		return nil
	}
	i := slices.IndexFunc(s.Design.Models, func(m *ism.Model) bool {
		return m.Unspecified != nil && m.Service.Requirement == id
	})
	if i < 0 {
		return nil
	}
	m := s.Design.Models[i]
	neighbour := neighbourIn(s, m)
	if neighbour == nil {
		return nil
	}
	conditions := gapAround(m.Behaviours, m.Unspecified.Lookup)
	text, title := "When the "+m.Service.Name+" service is called", "Draft the requirement for "+m.Service.Name
	if len(conditions) == 0 {
		text += ", " + actorOf(s, neighbour)
	} else {
		text += " with the following parameter conditions:\n- " + strings.Join(conditions, "\n- ")
		text += "\n\n" + capitalised(actorOf(s, neighbour))
		title += " where " + strings.Join(conditions, " and ")
	}
	text += " shall perform the following actions:\n1. " + placeholder
	return []fix{{title, []edit{insertAfter(s, neighbour, draft{m.Service.Name, text})}}}
}

// neighbourIn finds the requirement after which another behaviour of a service belongs.
func neighbourIn(s *workspace.Snapshot, m *ism.Model) *project.Requirement {
	for _, b := range slices.Backward(m.Behaviours) {
		if r := s.Requirement(b.Requirement); isEditable(s, r) {
			return r
		}
	}
	declaration := s.Requirement(m.Service.Requirement)
	if isEditable(s, declaration) {
		return declaration
	}
	return lastLike(s, declaration, func(*project.Requirement) bool { return true })
}

// gapAround words a region that holds the witness, and in which none of the behaviours applies. For each of
// those it denies one condition, and prefers one that many of them share.
func gapAround(behaviours []*spec.Behaviour, witness spec.Lookup) (conditions []string) {
	var open [][][]string // for each behaviour, the denial of each condition that fails
	for _, b := range behaviours {
		var denials [][]string
		for _, c := range b.Conditions {
			if !c.Holds(witness) {
				denials = append(denials, denial(c, witness))
			}
		}
		if denials != nil {
			open = append(open, denials)
		}
	}
	for len(open) > 0 {
		votes := map[string]int{}
		key := func(denial []string) string { return strings.Join(denial, "\n") }
		for _, denial := range slices.Concat(open...) {
			votes[key(denial)]++
		}
		chosen := slices.MaxFunc(open[0], func(a, b []string) int { return votes[key(a)] - votes[key(b)] })
		for _, text := range chosen {
			if !slices.Contains(conditions, text) {
				conditions = append(conditions, text)
			}
		}
		isSaid := func(denial []string) bool {
			return !slices.ContainsFunc(denial, func(text string) bool { return !slices.Contains(conditions, text) })
		}
		open = slices.DeleteFunc(open, func(denials [][]string) bool { return slices.ContainsFunc(denials, isSaid) })
	}
	return conditions
}

// denial words conditions that hold for the witness, and that together rule out one that does not.
func denial(c *spec.Condition, witness spec.Lookup) (texts []string) {
	if c.Relation == spec.AnyOf {
		for _, member := range c.Members {
			texts = append(texts, denial(member, witness)...)
		}
		return texts
	}
	if c.Subject.Role != spec.Data || c.Subject.PointerTo != nil {
		return exactly(c.Subject, witness(c.Subject))
	}
	for _, v := range c.Variables() {
		if witness(v) == expr.NaN && !c.Relation.Classifies() {
			return exactly(v, expr.NaN)
		}
		if v.Parameter == nil || v.Parameter.Pointer == nil || !witness(v.Parameter.Pointer).Known() {
			continue
		}
		pointer := exactly(v.Parameter.Pointer, witness(v.Parameter.Pointer))
		if witness(v.Parameter.Pointer) == expr.Bool(true) {
			return pointer
		}
		texts = append(texts, pointer...)
	}
	if oppositeHolds(c, witness) {
		return append(texts, opposite(c))
	}
	for _, v := range c.Variables() {
		texts = append(texts, exactly(v, witness(v))...)
	}
	return texts
}

var opposites = map[spec.Relation]spec.Relation{
	spec.Equal: spec.NotEqual, spec.NotEqual: spec.Equal, spec.Within: spec.Outside, spec.Outside: spec.Within,
	spec.Less: spec.GreaterOrEqual, spec.GreaterOrEqual: spec.Less,
	spec.Greater: spec.LessOrEqual, spec.LessOrEqual: spec.Greater,
	spec.IsNaN: spec.NotNaN, spec.NotNaN: spec.IsNaN, spec.IsFinite: spec.NotFinite, spec.NotFinite: spec.IsFinite,
}

// oppositeHolds is false where a side has no value, as with a division by zero.
func oppositeHolds(c *spec.Condition, witness spec.Lookup) bool {
	if c.Formula != nil {
		truth, _ := c.Formula.Evaluate(witness.Symbols, expr.Exact)
		return truth == expr.Bool(false)
	}
	other := *c
	other.Relation = opposites[c.Relation]
	return other.Holds(witness)
}

var verb = lazy.Regexp(`(?i) (?:is|are) `)

// opposite keeps the author's own words, with their constants and units.
func opposite(c *spec.Condition) string {
	end := verb.FindStringIndex(c.Text)[1]
	subject, predicate := c.Text[:end], c.Text[end:]
	if rest, denied := strings.CutPrefix(strings.ToLower(predicate), "not "); denied {
		return subject + predicate[len(predicate)-len(rest):]
	}
	if operands, plain := strings.CutPrefix(predicate, string(c.Relation)); plain {
		return subject + string(opposites[c.Relation]) + operands
	}
	if c.Subject.Type.Kind == expr.Boolean && (predicate == "true" || predicate == "false") {
		return subject + expr.Bool(predicate == "false").String()
	}
	return subject + "not " + predicate
}

// exactly words that a variable has one value.
func exactly(v *spec.Variable, value expr.Value) []string {
	is := v.Subject + " " + v.Verb + " "
	switch {
	case v.PointerTo != nil:
		return []string{v.PointerTo.Name + " is " + v.Show(value)}
	case v.Role == spec.Object && value == expr.Bool(true):
		return []string{is + v.State}
	case v.Role == spec.Object:
		return []string{is + "not " + v.State}
	case v.Role == spec.Collection && value == spec.Some:
		return []string{"any " + is + v.State, "any " + is + "not " + v.State}
	case v.Role == spec.Collection:
		return []string{v.Phrase(value)}
	case value == expr.NaN:
		return []string{nameOf(v) + " is NaN"}
	case v.Type.Kind == expr.Enumeration && !v.Type.Contains(value):
		return []string{nameOf(v) + " is out of range"}
	}
	return []string{nameOf(v) + " is equal to " + v.Show(value)}
}

// nameOf turns "ENTITY.P" into "P of ENTITY".
func nameOf(v *spec.Variable) string {
	if v.Parameter == nil || v.PreviousOf != nil {
		return v.Name
	}
	dot := strings.LastIndexByte(v.Parameter.Name, '.')
	if dot < 0 {
		return v.Name
	}
	return v.Name[dot+1:] + " of " + v.Name[:dot]
}
