package harness

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// reserved holds the keywords of C and the names of the headers that a harness
// includes which requirements are likely to use.
var reserved = func() scope {
	s := scope{}
	for word := range strings.FieldsSeq(`auto break case char const continue default do double else enum
		extern float for goto if inline int long register restrict return short signed sizeof static struct
		switch typedef union unsigned void volatile while bool true false main NULL size_t offsetof SIZE_MAX
		int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t ADAPTER_NAME ADAPTER_VERSION`) {
		s[word] = true
	}
	for _, bits := range []string{"8", "16", "32", "64"} {
		s["INT"+bits+"_MIN"], s["INT"+bits+"_MAX"], s["UINT"+bits+"_MAX"] = true, true, true
	}
	return s
}()

// A scope holds the C identifiers that are taken.
type scope map[string]bool

var foreign = lazy.Regexp(`[^A-Za-z0-9_]+`)

// declare returns a free identifier that is as near to name as C allows.
func (s scope) declare(name string) string {
	stem := foreign.ReplaceAllString(name, "_")
	if stem == "" || stem[0] <= '9' {
		stem = "_" + stem
	}
	id := stem
	for i := 2; s[id] || reserved[id]; i++ {
		id = stem + "_" + strconv.Itoa(i)
	}
	s[id] = true
	return id
}

// names gives the C identifier of everything in a specification.
type names struct {
	types    map[*expr.Type]string
	services map[*spec.Service]string
	// parts are the literals of an enumeration or the fields of a composite.
	parts map[*expr.Type][]string
	// states are the members of harness_value, and arguments the parameters of
	// each service.
	states    map[*spec.Parameter]string
	arguments map[*spec.Service][]string
}

func newNames(s *spec.Specification) *names {
	n := &names{
		types: map[*expr.Type]string{}, services: map[*spec.Service]string{}, parts: map[*expr.Type][]string{},
		states: map[*spec.Parameter]string{}, arguments: map[*spec.Service][]string{},
	}
	global, uses := scope{}, map[string]int{}
	for _, service := range s.Services {
		n.services[service] = global.declare(service.Name)
	}
	for _, t := range s.Types {
		n.types[t] = global.declare(t.Name)
		for _, literal := range t.Literals {
			uses[literal]++
		}
	}
	// A parameter named like a type would hide it from the parameters after it.
	typesAndServices := maps.Clone(global)
	for _, t := range s.Types {
		for _, literal := range t.Literals {
			// C has one scope for the literals of all enumerations.
			if uses[literal] > 1 || global[literal] || reserved[literal] {
				literal = t.Name + "_" + literal
			}
			n.parts[t] = append(n.parts[t], global.declare(literal))
		}
		if t.Kind == expr.Array {
			continue
		}
		fields := scope{}
		for _, field := range t.Fields {
			n.parts[t] = append(n.parts[t], fields.declare(field.Name))
		}
	}
	members := scope{}
	for _, p := range state(s) {
		// Its constant shares the scope of the types and literals.
		id := members.declare(p.Name)
		for global["STATE_"+id] {
			id = members.declare(p.Name)
		}
		n.states[p] = id
	}
	for _, service := range s.Services {
		arguments := scope{}
		for _, p := range service.Parameters {
			id := arguments.declare(p.Name)
			for typesAndServices[id] {
				id = arguments.declare(p.Name)
			}
			n.arguments[service] = append(n.arguments[service], id)
		}
	}
	return n
}

// declaration declares a variable of a type. It spells an array out, so that the user's
// header need name only the type of the elements.
func (n *names) declaration(t *expr.Type, variable string) string {
	if t.Kind == expr.Array {
		return n.declaration(t.Fields[0].Type, fmt.Sprintf("%s[%d]", variable, len(t.Fields)))
	}
	return n.types[t] + " " + variable
}

// constant writes a whole number as a C constant of a signed type.
func constant(v expr.Value) string {
	switch {
	case v == expr.Int(math.MinInt64):
		return "(-9223372036854775807 - 1)"
	case !v.BigInt().IsInt64():
		return "(long long)" + v.String() + "u"
	}
	return v.String()
}

// quote writes text as a C string literal.
func quote(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		// A question mark could start a trigraph.
		if c < ' ' || c > '~' || strings.IndexByte(`"\?`, c) >= 0 {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}

// comment writes text as a C comment on one line.
func comment(text string) string {
	text = strings.NewReplacer("*", "", "??", "?").Replace(text)
	return "/* " + strings.Join(strings.Fields(text), " ") + " */"
}
