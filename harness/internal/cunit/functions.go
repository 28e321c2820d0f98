package cunit

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/dossier/dossier/internal/lazy"
)

// signature models a function, and lists what it had to ignore.
func (r *reader) signature(s *symbol) (*Function, []Omission) {
	t := s.declarator.Type().(*cc.FunctionType)
	f := &Function{Name: r.nameOf(s), C: s.name, Source: s.in.command.Source, Static: s.static,
		Variadic: t.IsVariadic(), NoReturn: s.noReturn, At: s.origin().Position}
	var omitted []Omission
	ignore := func(p *Parameter, err error) {
		if err != nil {
			p.Passing, p.Length = Ignored, nil
			omitted = append(omitted, Omission{Name: p.Name, Reason: err.Error(), At: f.At})
		}
	}
	declared := parametersOf(t)
	names := parameterNames(s)
	for i, p := range declared {
		f.Parameters = append(f.Parameters, &Parameter{Name: usable(names[i]), C: names[i], Spelling: spell(p.Type(), "")})
	}
	for i, p := range f.Parameters {
		if j := r.lengthOf(s.in, declared, names, i); j >= 0 {
			p.Length = f.Parameters[j]
		}
		ignore(p, r.pass(s.in, p, declared[i].Type(), f.Name+"_"+p.C))
	}
	if t.Result().Kind() != cc.Void {
		f.Result = &Parameter{Name: "RETURN", Spelling: spell(t.Result(), "")}
		ignore(f.Result, r.passBack(s.in, f.Result, t.Result(), f.Name+"_RETURN"))
	}
	if f.Variadic {
		omitted = append(omitted, Omission{Name: "the rest", Reason: "a variable list of arguments", At: f.At})
	}
	f.Prototype = spellFunction(t, s.name, names)
	for _, d := range s.statics {
		f.Statics = append(f.Statics, d.Name())
	}
	return f, omitted
}

// parameterNames prefers those of the header, which is what users read.
func parameterNames(s *symbol) []string {
	var names []string
	for _, p := range parametersOf(s.declarator.Type().(*cc.FunctionType)) {
		names = append(names, p.Name())
	}
	if offered := writtenNames(s.offered); len(offered) == len(names) && !slices.Contains(offered, "") {
		names = offered
	}
	for i := range names {
		names[i] = cmp.Or(names[i], fmt.Sprintf("arg%d", i+1))
	}
	return names
}

// writtenNames reads the text, since the front end gives a prototype the type of the definition.
func writtenNames(prototype *cc.Declarator) []string {
	var first *cc.ParameterList
	walk(prototype, func(n cc.Node) {
		if list, isList := n.(*cc.ParameterList); isList && first == nil {
			first = list
		}
	})
	var names []string
	for list := first; list != nil; list = list.ParameterList {
		names = append(names, list.ParameterDeclaration.Declarator.Name())
	}
	return names
}

var lengthName = lazy.Regexp(
	`(?i)^(n|nb|nr|nmemb|n_.*|num.*|.*(len|length|size|sz|count|cnt|bytes|capacity|elems|elements|items)(_.*)?)$`)

// lengthOf finds the parameter that gives the size of the i-th, or returns -1.
// It comes after the pointer, or after a row of them, or else just before.
func (r *reader) lengthOf(in *translation, list []*cc.Parameter, names []string, i int) int {
	isBuffer := func(j int) bool {
		pointer, isPointer := list[j].Type().(*cc.PointerType)
		return isPointer && r.mayBeBuffer(in, pointer)
	}
	isLength := func(j int) bool {
		t := list[j].Type()
		isNumber := cc.IsIntegerType(t) && t.Kind() != cc.Bool && t.Kind() != cc.Enum && t.Size() <= 8
		isNameless := strings.HasPrefix(names[j], "arg")
		return isNumber && (lengthName.MatchString(names[j]) || isNameless && unqualified(t) == "size_t")
	}
	if !isBuffer(i) {
		return -1
	}
	next := i + 1
	target := list[i].Type().(*cc.PointerType).Elem()
	isText := target.Kind() == cc.Char
	for !isText && next < len(list) && isBuffer(next) && sameElements(list[i].Type(), list[next].Type()) {
		next++
	}
	// In "size_t size, uint32_t *result" the pointer is seldom to several.
	mayFollow := !isText && (isConst(target) || target.Kind() == cc.Void || target.Size() == 1)
	switch {
	case next < len(list) && isLength(next):
		return next
	case mayFollow && i > 0 && isLength(i-1) && (i < 2 || !isBuffer(i-2)):
		return i - 1
	}
	return -1
}

func sameElements(a, b cc.Type) bool {
	return a.(*cc.PointerType).Elem().Kind() == b.(*cc.PointerType).Elem().Kind()
}

// mayBeBuffer leaves out "struct ring *self, size_t n", which is seldom n rings.
func (r *reader) mayBeBuffer(in *translation, t *cc.PointerType) bool {
	if array, wasArray := t.Undecay().(*cc.ArrayType); wasArray {
		return array.Len() <= 0
	}
	return !r.isOpaque(in, t) && cc.IsArithmeticType(t.Elem()) || t.Elem().Kind() == cc.Void && t.Typedef() == nil
}

// pass decides how an argument is passed.
func (r *reader) pass(in *translation, p *Parameter, t cc.Type, hint string) (err error) {
	pointer, isPointer := t.(*cc.PointerType)
	if unqualified(t) == "va_list" || unqualified(t) == "__builtin_va_list" {
		return errors.New("a variable list of arguments")
	}
	if !isPointer || pointer.Elem().Kind() == cc.Function {
		p.Type, err = r.typeOf(in, t, hint)
		return err
	}
	target := pointer.Elem()
	p.Const = isConst(target) || isConst(pointer.Undecay()) && pointer.Undecay().Kind() == cc.Array
	array, wasArray := pointer.Undecay().(*cc.ArrayType)
	switch {
	case wasArray && array.Len() > 0:
		p.Passing = AsBuffer
		p.Type, err = r.arrayOf(in, array, hint)
		if err == nil && p.Type.Kind == String {
			p.Passing = AsString
		}
	case target.Kind() == cc.Char:
		p.Passing = AsString
		p.Type = r.stringType(hint, p.Length != nil)
	case p.Length != nil || wasArray:
		p.Passing = AsBuffer
		p.Type, err = r.bufferOf(in, target, hint)
	case r.isOpaque(in, pointer):
		p.Passing = AsHandle
		p.Type = r.handleOf(in, pointer)
	default:
		p.Passing = ByPointer
		p.Type, err = r.targetOf(in, target, hint)
	}
	return err
}

func (r *reader) targetOf(in *translation, target cc.Type, hint string) (*Type, error) {
	if inner, isPointer := target.(*cc.PointerType); isPointer && r.isOpaque(in, inner) {
		return r.handleOf(in, inner), nil
	}
	t, err := r.typeOf(in, target, hint)
	if err != nil {
		return nil, fmt.Errorf("a pointer to %w", err)
	}
	return t, nil
}

// passBack decides how a result is passed. Any pointer but a string is a handle.
func (r *reader) passBack(in *translation, p *Parameter, t cc.Type, hint string) (err error) {
	pointer, isPointer := t.(*cc.PointerType)
	switch {
	case !isPointer || pointer.Elem().Kind() == cc.Function:
		p.Type, err = r.typeOf(in, t, hint)
	case pointer.Elem().Kind() == cc.Char:
		p.Passing = AsString
		p.Const = isConst(pointer.Elem())
		p.Type = r.stringType(hint, false)
	default:
		p.Passing = AsHandle
		p.Type = r.handleOf(in, pointer)
	}
	return err
}

func (r *reader) stringType(name string, sized bool) *Type {
	t := &Type{Name: name, C: "char *", Kind: String, Length: guessedString, Guessed: true}
	if sized {
		t.Length = guessedBuffer
	}
	return r.intern(t)
}

func (r *reader) bufferOf(in *translation, element cc.Type, name string) (*Type, error) {
	if element.Kind() == cc.Void {
		element = in.ast.UChar
	}
	t, err := r.typeOf(in, element, name+"_element")
	if err != nil {
		return nil, fmt.Errorf("an array, and each element is %w", err)
	}
	length := max(1, min(guessedBuffer, maxParts/(1+parts(t))))
	return r.intern(&Type{Name: name, C: t.C + " *", Kind: Array, Element: t, Length: length, Guessed: true}), nil
}

// boundLengths gives each length a type of its own, which ends with its buffer.
// A stub's keeps the type of C, since the unit chooses it.
func (r *reader) boundLengths(f *Function) {
	for _, p := range f.Parameters {
		if p.Length != nil && !p.Length.Type.Guessed {
			p.Length.Type = r.intern(&Type{Name: f.Name + "_" + p.Length.C, C: p.Length.Type.C,
				Min: new(big.Int), Max: big.NewInt(int64(p.Type.Length)), Guessed: true, Within: p.Length.Type})
		}
	}
}
