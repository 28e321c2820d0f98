package template

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A parameterKey is a parameter's own name and the spec.PhraseKey of its entity.
type parameterKey struct{ name, entity string }

// newParameter makes a parameter with a variable for each simple part.
func (r *reading) newParameter(name string, t *expr.Type) *spec.Parameter {
	p := &spec.Parameter{Name: name, Type: t, Requirement: r.Requirement.ID}
	var flatten func(*expr.Type, []string)
	flatten = func(t *expr.Type, fields []string) {
		if t.Simple() {
			full := strings.ReplaceAll(strings.Join(append([]string{name}, fields...), "."), ".[", "[")
			p.Variables = append(p.Variables, &spec.Variable{Name: full, Type: t, Parameter: p, Fields: fields})
		}
		for _, f := range t.Fields {
			flatten(f.Type, append(slices.Clip(fields), f.Name))
		}
	}
	flatten(t, nil)
	return p
}

func (r *reading) dataDefinition() error {
	name, rest, _ := r.all.skip("the").cutAfterName("parameter")
	entity, rest, ok := rest.cut("shall be of type")
	entity, qualified := entity.cutPrefix("of")
	known := r.globals[parameterKey{name.String(), spec.PhraseKey(entity.String())}]
	r.broken[name.String()] = r.broken[name.String()] || known == nil
	sentences := sentences(rest)
	if !ok || qualified != (len(entity) > 0) || len(sentences) == 0 {
		return r.expected(r.all, `"The P parameter [of ENTITY] shall be of type T"`)
	}
	if known != nil {
		remedy := "rename or remove one of them"
		return r.errorf(name, remedy, "the parameter %s is already defined by %s", known.Name, known.Requirement)
	}
	t, err := r.typeNamed(sentences[0])
	if err != nil {
		return err
	}
	owner, err := r.owner(entity)
	if err != nil {
		return err
	}
	full := name.String()
	if qualified {
		full = entity.skip("the", "an", "a").String() + "." + full
	}
	p := r.newParameter(full, t)
	var f faults
	for _, sentence := range sentences[1:] {
		f.add(r.property(p, sentence))
	}
	if err := f.err(); err != nil {
		return err
	}
	if slices.ContainsFunc(p.Variables, func(v *spec.Variable) bool { return v.Default.Known() && !v.Allows(v.Default) }) {
		return r.errorf(rest, "make them agree", "the default value of %s is not among its fixed or expected values", p.Name)
	}
	delete(r.broken, name.String())
	r.globals[parameterKey{name.String(), spec.PhraseKey(entity.String())}] = p
	r.spec.Parameters = append(r.spec.Parameters, p)
	if owner != nil {
		owner.Attributes = append(owner.Attributes, p)
	}
	return nil
}

// sentences splits the rest of a data definition before each "It" or "Its"
// that starts a sentence or a line.
func sentences(w words) []words {
	var all []words
	start := 0
	for i := 1; i <= len(w); i++ {
		if i == len(w) || w[i].is("it", "its") && (w[i-1].is(".") || w[i-1].kind == bullet || w[i].before >= lineBreak) {
			part := w[start:i]
			if part[len(part)-1].kind == bullet {
				part = part[:len(part)-1]
			}
			all, start = append(all, part.trimData()), i
		}
	}
	return all
}

func (r *reading) property(p *spec.Parameter, sentence words) (err error) {
	if text, ok := sentence.cutPrefix("it denotes"); ok {
		p.Denotes = text.String()
	} else if rest, ok := sentence.cutPrefix("it is a configuration parameter"); ok && len(rest) == 0 {
		p.Configuration = true
	} else if flow := flowIn(sentence); flow != "" && (p.Flow == "" || p.Flow == flow) {
		p.Flow = flow
	} else if flow != "" {
		err = r.errorf(sentence, "keep one of the two sentences", "%s cannot be both an input and an output", p.Name)
	} else if value, ok := sentence.cutPrefix("its default value is"); ok {
		err = r.assign(p, value, func(v *spec.Variable, value expr.Value) { v.Default = value })
	} else if value, ok := sentence.cutPrefix("its value is fixed to"); ok {
		err = r.assign(p, value, func(v *spec.Variable, value expr.Value) { v.Fixed = value })
	} else if list, ok := sentence.cutPrefix("its expected values are"); ok && len(list) > 0 {
		for _, text := range names(list) {
			value, err := r.valueOf(p, text)
			if err != nil {
				return err
			}
			for _, v := range p.Variables {
				v.Expected = append(v.Expected, value)
			}
		}
	} else {
		err = r.expected(sentence, `"Its default value is V", "Its value is fixed to V", `+
			`"Its expected values are A, B", "It is an input", "It is an output", `+
			`"It is a configuration parameter" or "It denotes TEXT"`)
	}
	return err
}

// flowIn reads "It is an input" and "It is an output".
func flowIn(sentence words) spec.Flow {
	for _, flow := range []spec.Flow{spec.Input, spec.Output} {
		if rest, found := sentence.cutPrefix("it is an " + string(flow)); found && len(rest) == 0 {
			return flow
		}
	}
	return ""
}

// assign reads a parameter's value. An array has one for all its elements, or one for each.
func (r *reading) assign(p *spec.Parameter, w words, store func(*spec.Variable, expr.Value)) error {
	texts := []words{w}
	if p.Type.Kind == expr.Array && len(w) > 0 {
		if w[0].is("[") && w.closing() == len(w)-1 {
			w = w[1 : len(w)-1]
		}
		texts = names(w)
	}
	if len(texts) != 1 && len(texts) != len(p.Variables) {
		remedy := "write one value for all elements, or one for each"
		return r.errorf(w, remedy, "%s has %d elements, and %d values are given", p.Name, len(p.Variables), len(texts))
	}
	for i, v := range p.Variables {
		value, err := r.valueOf(p, texts[i%len(texts)])
		if err != nil {
			return err
		}
		store(v, value)
	}
	return nil
}

// valueOf reads a value that must belong to the parameter's type, or to that of its elements.
func (r *reading) valueOf(p *spec.Parameter, w words) (expr.Value, error) {
	t := p.Type
	for t.Kind == expr.Array {
		t = t.Fields[0].Type
	}
	if t.Kind == expr.Composite {
		remedy := "remove the sentence"
		return expr.Value{}, r.errorf(w, remedy, "%s is of a composite type, which has no single value", p.Name)
	}
	value := literal(w, t)
	if r.quantity(w) != nil {
		var err error
		value, err = r.declaredNumber(w, t, asValue)
		if err != nil {
			return value, err
		}
	}
	if !t.Contains(value) {
		remedy := "write a value of the type that " + t.Requirement + " defines"
		return value, r.errorf(w, remedy, "%s is not a value of the type %s", w, t.Name)
	}
	return value, nil
}
