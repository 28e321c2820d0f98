package template

import (
	"errors"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A use says whether a name is read before the call or set by it. A service's
// output has no value before the call, and its input none after it.
type use bool

const (
	read    use = false
	written use = true
)

// errNotFound says that words name no parameter.
var errNotFound = errors.New("no such parameter")

// A reference is a parameter, or a part of one.
type reference struct {
	typ *expr.Type
	// leaves read its simple parts. Each is a name or, under an index that is not
	// constant, a choice among several.
	leaves []*expr.Node
}

// variable gives the variable that a reference to a simple type names, or nil.
func (ref reference) variable() *spec.Variable {
	if !ref.typ.Simple() {
		return nil
	}
	return spec.VariableOf(ref.leaves[0])
}

// sizeOf counts the simple parts of a type.
func sizeOf(t *expr.Type) (n int) {
	if t.Kind == expr.Array {
		return len(t.Fields) * sizeOf(t.Fields[0].Type)
	}
	for _, f := range t.Fields {
		n += sizeOf(f.Type)
	}
	return max(n, 1)
}

func (ref reference) field(name string) (reference, error) {
	start := 0
	for _, f := range ref.typ.Fields {
		end := start + sizeOf(f.Type)
		if f.Name == name {
			return reference{f.Type, ref.leaves[start:end]}, nil
		}
		start = end
	}
	return reference{}, errNotFound
}

// lookup resolves "P", "P of ENTITY", "FIELD of P", "P.FIELD" and "P[i]".
func (r *reading) lookup(w words, u use) (ref reference, found bool) {
	ref, err := r.resolve(w, u)
	return ref, err == nil
}

// resolve is lookup with the reason for a failure, which is errNotFound unless an index is wrong.
func (r *reading) resolve(w words, u use) (reference, error) {
	name, owner := w, words(nil)
	of := w.indexOfOwner()
	if of >= 0 {
		name, owner = w[:of], w[of+1:]
	}
	if len(name) > 1 {
		name = name.skip("the")
	}
	if last := len(name) - 1; last > 0 && name[last].is("parameter") {
		name = name[:last]
	}
	var selectors words
	if open := name.index("["); open > 0 && name[open].before == glued {
		name, selectors = name[:open], name[open:]
	}
	if !name.isName() || of >= 0 && len(owner) == 0 || len(w) > 8*maxNesting {
		return reference{}, errNotFound
	}

	path := strings.Split(name.String(), ".")
	ref, err := reference{}, errNotFound
	if p := r.parameter(parameterKey{path[0], spec.PhraseKey(owner.String())}, u); p != nil {
		ref, err, path = r.whole(p), nil, path[1:]
	} else if of >= 0 {
		ref, err = r.resolve(owner, u)
	}
	if err == nil {
		ref, err = ref.fields(path)
	}
	if err == nil {
		ref, err = r.selectIn(ref, selectors, w)
	}
	r.defined = r.defined || err == nil
	if err == nil {
		ref.nameChoices(w)
	}
	return ref, err
}

// indexOfOwner finds the "of" after a name, which may itself be "of", or gives -1.
func (w words) indexOfOwner() int {
	for i := range w.outside() {
		if i > 0 && w[i].is("of") {
			return i
		}
	}
	return -1
}

func (p *parser) whole(parameter *spec.Parameter) reference {
	if p.leaves[parameter] == nil {
		for _, v := range parameter.Variables {
			p.leaves[parameter] = append(p.leaves[parameter], v.Node())
		}
	}
	return reference{parameter.Type, p.leaves[parameter]}
}

func (ref reference) fields(path []string) (reference, error) {
	var err error
	for i := 0; i < len(path) && err == nil; i++ {
		ref, err = ref.field(path[i])
	}
	return ref, err
}

// nameChoices words each choice as the whole reference is written.
func (ref reference) nameChoices(w words) {
	for _, leaf := range ref.leaves {
		if leaf.Op == expr.Select {
			leaf.Text = w.String()
		}
	}
}

// selectIn follows "[i]" and ".FIELD" from a reference.
func (r *reading) selectIn(ref reference, selectors, whole words) (reference, error) {
	var err error
	for len(selectors) > 0 && err == nil {
		end := selectors.closing()
		switch {
		case len(selectors) > 1 && selectors[0].is(".") && selectors[1].kind == word:
			ref, err = ref.fields(strings.Split(selectors[1].text, "."))
			selectors = selectors[2:]
		case selectors[0].is("[") && end > 1:
			ref, err = r.element(ref, selectors[1:end], whole)
			selectors = selectors[end+1:]
		default:
			err = errNotFound
		}
	}
	return ref, err
}

func (r *reading) element(array reference, w, whole words) (reference, error) {
	if array.typ.Kind != expr.Array {
		remedy := `define its type as "an array of N T"`
		return reference{}, r.errorf(whole, remedy, "%s takes an element of what is no array", whole)
	}
	index, err := r.checked(r.formula(w, cut))
	if err == nil {
		index, err = r.converted(index, spelt("an index", w), expr.AnyInteger, asValue)
	}
	if err != nil {
		return reference{}, err
	}
	if index.Type.Kind != expr.Integer {
		return reference{}, r.errorf(w, "use a value of an integer type", "the index %s is no integer", w)
	}
	length, element := len(array.typ.Fields), array.typ.Fields[0].Type
	size := sizeOf(element)
	if len(spec.VariablesOf(index)) == 0 {
		place, _ := index.Evaluate(nil, expr.Exact)
		i := int(min(place.Float64(), maxFields))
		if !place.Known() || i < 0 || i >= length {
			remedy := "count the elements from 0"
			return reference{}, r.errorf(w, remedy, "%s has no element %s: it has %d", array.typ.Name, w, length)
		}
		return reference{element, array.leaves[i*size : (i+1)*size]}, nil
	}
	chosen := reference{typ: element}
	for part := range size {
		args := []*expr.Node{index}
		for i := range length {
			args = append(args, array.leaves[i*size+part])
		}
		leaf := &expr.Node{Op: expr.Select, Args: args, Text: whole.String(), Type: args[1].Type, Range: r.rangeOf(whole)}
		chosen.leaves = append(chosen.leaves, leaf)
	}
	return chosen, nil
}

func (r *reading) parameter(key parameterKey, u use) *spec.Parameter {
	if r.service == nil || key.entity != "" {
		return r.globals[key]
	}
	i := slices.IndexFunc(r.service.Parameters, func(p *spec.Parameter) bool { return p.Name == key.name })
	if i < 0 {
		return r.globals[key]
	}
	if p := r.service.Parameters[i]; u == read && p.In || u == written && p.Out {
		return p
	}
	return nil
}

// simple gives the one leaf of a reference to a simple type.
func (r *reading) simple(w words, ref reference) (*expr.Node, error) {
	switch ref.typ.Kind {
	case expr.Composite:
		remedy := `name one field, as in "` + ref.typ.Fields[0].Name + " of " + w.String() + `"`
		return nil, r.errorf(w, remedy, "%s is of a composite type", w)
	case expr.Array:
		return nil, r.errorf(w, `name one element, as in "`+w.String()+`[0]"`, "%s is an array", w)
	}
	return ref.leaves[0], nil
}
