package assist

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/grammar"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
)

// A guess is a type that exists, or the wording of a new one.
type guess struct {
	existing *expr.Type
	wording  string
	// open names what the uses cannot tell. The title then says so, and the audit asks for it.
	open string
}

var (
	boolean = guess{wording: "a boolean"}
	float   = guess{wording: "a 64-bit float", open: "range"}
	// openGuesses serve where the uses tell nothing.
	openGuesses = []guess{integer(0, 0), float, boolean}
)

// integer is as wide as the narrowest machine word that holds two numbers, and one more on the far side.
func integer(low, high float64) guess {
	bottom, top := "-9223372036854775808", "9223372036854775807"
	for _, bits := range []float64{32, 16, 8} {
		switch half := math.Exp2(bits - 1); {
		case low >= 0 && high < 2*half-1:
			bottom, top = "0", fmt.Sprintf("%.0f", 2*half-1)
		case low > -half && high < half-1:
			bottom, top = fmt.Sprintf("%.0f", -half), fmt.Sprintf("%.0f", half-1)
		}
	}
	return guess{wording: fmt.Sprintf("an integer within [%s, %s] range", bottom, top), open: "range"}
}

func (g guess) drafts(name string) []draft {
	if g.existing != nil {
		return nil
	}
	title := name
	if g.open != "" {
		title += " (" + g.open + " " + placeholder + ")"
	}
	return []draft{{title, fmt.Sprintf("The %s type shall be %s.", name, g.wording)}}
}

// guessType goes by the place of a name, and else by all that it is compared with or set to.
func guessType(p *project.Project, name string, blank grammar.Offer) []guess {
	if blank.Type != nil && blank.Type.Requirement != "" {
		return []guess{{existing: blank.Type}}
	}
	values, unit := valuesOf(p, name)
	if len(values) == 0 {
		return openGuesses
	}
	for _, value := range values {
		if t := typeOfParameter(p, value, blank); t != nil {
			return []guess{{existing: t}}
		}
	}
	_, isNumber := expr.ParseNumber(values[0])
	switch {
	case isNumber:
		g := numberType(values)
		if unit != nil {
			g.wording = float.wording + ", measured in " + unit.String()
		}
		return []guess{g}
	case values[0][0] == '"':
		longest := slices.MaxFunc(values, func(a, b string) int { return len(a) - len(b) })
		return []guess{{wording: fmt.Sprintf("a string of length within [0, %d] range", len(longest)), open: "length"}}
	case strings.EqualFold(values[0], "true") || strings.EqualFold(values[0], "false"):
		return []guess{existingOr(p, boolean, func(t *expr.Type) bool { return t.Kind == expr.Boolean })}
	}
	literals := slices.DeleteFunc(values, func(value string) bool { return !newName.MatchString(value) })
	hasAll := func(t *expr.Type) bool {
		return !slices.ContainsFunc(literals, func(l string) bool { return !slices.Contains(t.Literals, l) })
	}
	return []guess{existingOr(p, guess{wording: "an enumeration of " + inWords(literals), open: "literals"}, hasAll)}
}

func inWords(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

func existingOr(p *project.Project, otherwise guess, fits func(*expr.Type) bool) guess {
	if i := slices.IndexFunc(p.Spec.Types, fits); i >= 0 {
		return guess{existing: p.Spec.Types[i]}
	}
	return otherwise
}

func typeOfParameter(p *project.Project, name string, blank grammar.Offer) *expr.Type {
	known := p.Spec.Parameters
	if blank.Service != nil {
		known = slices.Concat(blank.Service.Parameters, known)
	}
	for _, parameter := range known {
		if parameter.Name == name && !parameter.Inferred {
			return parameter.Type
		}
	}
	return nil
}

func numberType(values []string) guess {
	var low, high float64
	for _, text := range values {
		n, isNumber := expr.ParseNumber(text)
		switch {
		case !isNumber:
		case !n.IsInteger() || strings.Contains(text, "."):
			return float
		default:
			low, high = min(low, n.Float64()), max(high, n.Float64())
		}
	}
	return integer(low, high)
}

const (
	// relation matches the words between a name and its value.
	relation = `(?i:(?:\s+(?:is|not|never|shall|be|to|equals?|less|greater|than|or|within|out|of|above|below|at|least|` +
		`most|exceeds?|does|between|becomes|rises|falls|remains?)\b)+\s*|\s*[<>=!]+\s*)`
	value = `(-?\d[\w.]*\b|"[^"\n]*"|[\pL_][\pL\pN_]*)`
)

var markup = lazy.Regexp("[`\\\\]|\\*\\*")

// valuesOf lists once each value that some requirement puts after a name, and gives the first unit behind one.
func valuesOf(p *project.Project, name string) (values []string, unit *expr.Unit) {
	use := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + relation +
		`(?:\[\s*` + value + `[^,\]]*,\s*` + value + `|(-?\d[\w.]*) and (-?\d[\w.]*\b)|` + value + `)(?: +([^\s,]*[^\s,.]))?`)
	first, _, _ := strings.Cut(name, "_")
	for _, r := range p.Requirements {
		if !strings.Contains(r.Text, first) {
			continue
		}
		for _, found := range use.FindAllStringSubmatch(markup.ReplaceAllString(r.Text, ""), -1) {
			last := len(found) - 1
			if own, isUnit := expr.ParseUnit(found[last]); isUnit && unit == nil {
				unit = own
			}
			for _, text := range found[1:last] {
				if isValue(text) && !slices.Contains(values, text) {
					values = append(values, text)
				}
			}
		}
	}
	return values, unit
}

// isValue tells a literal from a word of the sentence, such as "range".
func isValue(text string) bool {
	isWord := text == strings.ToLower(text) && !strings.ContainsAny(text, `_"0123456789`)
	return !isWord || text == "true" || text == "false"
}
