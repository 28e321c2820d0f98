package modelfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
)

// A writer holds a model's names as a format can spell them.
type writer struct {
	strings.Builder
	model   *Model
	comment string
	names   []string
	// values are spelt for declarations, and literals for constraints.
	values, literals [][]string
}

func (w *writer) linef(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) remark(text string) {
	if text != "" {
		w.linef("%s %s", w.comment, strings.Join(strings.Fields(text), " "))
	}
}

// distinct numbers the texts that repeat an earlier one, letter case aside.
func distinct(texts []string) []string {
	taken := map[string]int{}
	for i, text := range texts {
		base := strings.ToUpper(text)
		for taken[strings.ToUpper(texts[i])] > 0 {
			taken[base]++
			texts[i] = fmt.Sprintf("%s_%d", text, taken[base])
		}
		taken[strings.ToUpper(texts[i])] = 1
	}
	return texts
}

func (m *Model) newWriter(comment string, spell func(Parameter) string) *writer {
	w := &writer{model: m, comment: comment}
	for _, p := range m.Parameters {
		w.names = append(w.names, spell(p))
	}
	distinct(w.names)
	return w
}

// declare takes the spelling of the next parameter's values, and says in
// comments what had to change.
func (w *writer) declare(values []string, quote bool) {
	i := len(w.values)
	p, literals := w.model.Parameters[i], slices.Clone(values)
	if w.names[i] != p.Name {
		w.linef("%s %s stands for %q", w.comment, w.names[i], p.Name)
	}
	for v, text := range values {
		if text != p.Values[v].Text {
			w.linef("%s %s of %s stands for %q", w.comment, text, w.names[i], p.Values[v].Text)
		}
		if quote {
			literals[v] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
		}
	}
	w.values, w.literals = append(w.values, values), append(w.literals, literals)
}

// listed returns the shorter of the allowed literals and the others.
func (w *writer) listed(parameter int, allows []bool) (literals []string, allowed bool) {
	sides := map[bool][]string{}
	for v, literal := range w.literals[parameter] {
		sides[allows[v]] = append(sides[allows[v]], literal)
	}
	allowed = len(sides[true]) <= len(sides[false])
	return sides[allowed], allowed
}

// constraints writes each in one of two forms: with a condition and without.
func (w *writer) constraints(all []Constraint, n covering.Notation, conditional, plain, never string) {
	sizes := w.model.sizes()
	for _, c := range all {
		whole, always := n.Spell(implies(c.If, c.Then), sizes)
		condition, _ := n.Spell(c.If, sizes)
		demand, _ := n.Spell(c.Then, sizes)
		w.remark(c.Comment)
		switch {
		case whole == "" && always:
			w.remark("This constraint holds for all the values above.")
		case whole == "":
			w.linef(never, w.names[0], w.literals[0][0])
		case condition != "" && demand != "":
			w.linef(conditional, condition, demand)
		default:
			w.linef(plain, whole)
		}
	}
}

func (w *writer) members(g Group) string {
	var names []string
	for _, p := range g.Parameters {
		names = append(names, w.names[p])
	}
	return strings.Join(names, ", ")
}

// pictSafe replaces the characters that PICT would take for syntax.
func pictSafe(text, reserved string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(reserved, r) {
			return '_'
		}
		return r
	}, text))
}

func pictName(p Parameter) string {
	name := pictSafe(p.Name, `:,@[]{}\`)
	// PICT takes any line with IF at its start and a bracket or a call for a constraint.
	conditional := strings.HasPrefix(strings.ToUpper(name), "IF") &&
		slices.ContainsFunc(p.Values, func(v Value) bool { return strings.ContainsAny(name+v.Text, "[(") })
	if name == "" || strings.ContainsAny(name[:1], "#$(<") || conditional || pictConstraint.MatchString(name) {
		return "_" + name
	}
	return name
}

// pictValues spells a parameter's values. PICT compares numbers in floating
// point, so those that it could not tell apart are made text.
func pictValues(p Parameter) (texts []string, numeric bool) {
	numbers, near := 0, map[float64]bool{}
	for _, v := range p.Values {
		text := pictSafe(v.Text, ",|;")
		if text == "" || text[0] == '~' || text[0] == '<' || strings.HasSuffix(text, ")") {
			text = "'" + text + "'"
		}
		if n, ok := expr.ParseNumber(text); ok {
			numbers++
			near[n.Float64()] = true
		}
		texts = append(texts, text)
	}
	if numbers == len(texts) && len(near) < numbers {
		for i := range texts {
			texts[i] = "'" + texts[i] + "'"
		}
	}
	return distinct(texts), len(near) == len(texts)
}

// PICT writes the model's parameters, groups and constraints for PICT. A name
// that the format cannot hold is changed, with a comment that says so.
func (m *Model) PICT() string {
	w := m.newWriter("#", pictName)
	w.remark(m.Name)
	for i, p := range m.Parameters {
		texts, numeric := pictValues(p)
		w.declare(slices.Clone(texts), !numeric)
		for v := range texts {
			if p.Values[v].Invalid {
				texts[v] = "~" + texts[v]
			}
		}
		w.linef("%s: %s", w.names[i], strings.Join(texts, ", "))
	}
	for _, g := range m.Groups {
		w.linef("{ %s } @ %d", w.members(g), g.Strength)
	}
	if len(m.Constraints) == 0 || len(m.Parameters) == 0 {
		return w.String()
	}
	w.linef("")
	w.constraints(m.Constraints, covering.Notation{And: " AND ", Or: " OR ", Term: func(p int, allows []bool) string {
		literals, allowed := w.listed(p, allows)
		form := map[bool]string{true: "[%s] IN {%s}", false: "[%s] NOT IN {%s}"}
		if len(literals) == 1 {
			form = map[bool]string{true: "[%s] = %s", false: "[%s] <> %s"}
		}
		return fmt.Sprintf(form[allowed], w.names[p], strings.Join(literals, ", "))
	}}, "IF %s THEN %s;", "%s;", "[%[1]s] = %[2]s AND [%[1]s] <> %[2]s;")
	return w.String()
}

var notInIdentifier = lazy.Regexp(`[^A-Za-z0-9_]+`)

func actsIdentifier(text string) string {
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		text = "minus_" + rest
	}
	text = notInIdentifier.ReplaceAllString(text, "_")
	if text == "" || unicode.IsDigit(rune(text[0])) || isBoolean(text) {
		return "_" + text
	}
	return text
}

// actsDeclaration spells a parameter's values and picks its type. An int of
// ACTS is Java's, of 32 bits.
func actsDeclaration(p Parameter) (texts []string, kind string) {
	integers, booleans := 0, 0
	for _, v := range p.Values {
		if n, err := strconv.ParseInt(v.Text, 10, 32); err == nil && strconv.FormatInt(n, 10) == v.Text {
			integers++
		} else if isBoolean(v.Text) {
			booleans++
		}
		texts = append(texts, v.Text)
	}
	switch {
	case integers == len(texts) && len(slices.Compact(slices.Sorted(slices.Values(texts)))) == integers:
		return texts, "int"
	case booleans == 2 && len(texts) == 2 && !strings.EqualFold(texts[0], texts[1]):
		return []string{strings.ToLower(texts[0]), strings.ToLower(texts[1])}, "boolean"
	}
	for i := range texts {
		texts[i] = actsIdentifier(texts[i])
	}
	return distinct(texts), "enum"
}

// ACTS is PICT's counterpart for the text format of ACTS. There, constraints
// keep invalid values to one in a row.
func (m *Model) ACTS() string {
	w := m.newWriter("--", func(p Parameter) string { return actsIdentifier(p.Name) })
	w.linef("[System]\nName: %s\n\n[Parameter]", actsIdentifier(m.Name))
	for i, p := range m.Parameters {
		texts, kind := actsDeclaration(p)
		w.declare(texts, kind == "enum")
		w.linef("%s (%s) : %s", w.names[i], kind, strings.Join(texts, ", "))
	}
	if len(m.Groups) > 0 {
		w.linef("\n[Relation]")
	}
	for i, g := range m.Groups {
		w.linef("R%d : (%s, %d)", i+1, w.members(g), g.Strength)
	}
	constraints := append(slices.Clone(m.Constraints), m.oneInvalid()...)
	if len(constraints) == 0 || len(m.Parameters) == 0 {
		return w.String()
	}
	w.linef("\n[Constraint]")
	w.constraints(constraints, covering.Notation{And: " && ", Or: " || ", Term: func(p int, allows []bool) string {
		literals, allowed := w.listed(p, allows)
		relation, join := " = ", " || "
		if !allowed {
			relation, join = " != ", " && "
		}
		text := w.names[p] + relation + strings.Join(literals, join+w.names[p]+relation)
		if len(literals) > 1 {
			return "(" + text + ")"
		}
		return text
	}}, "(%s) => (%s)", "%s", "%[1]s = %[2]s && %[1]s != %[2]s")
	return w.String()
}

// oneInvalid returns constraints by which no row has two invalid values.
func (m *Model) oneInvalid() []Constraint {
	var constraints []Constraint
	var earlier []covering.Formula
	for i, p := range m.Parameters {
		invalid := p.where(func(v Value) bool { return v.Invalid })
		if invalid == nil {
			continue
		}
		if earlier != nil {
			constraints = append(constraints, Constraint{
				If: covering.Is(i, invalid...), Then: covering.Not(covering.Or(earlier...)),
				Comment: "An invalid value of " + p.Name + " is the only one in its row.",
			})
		}
		earlier = append(earlier, covering.Is(i, invalid...))
	}
	return constraints
}
