package cunit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// addMacros takes the project's macros that the unit's own files define or use.
func (r *reader) addMacros(ctx context.Context, in *translation) {
	disputed := r.disputedMacros(ctx, in)
	byOrder := func(a, b macro) int { return cmp.Compare(a.order, b.order) }
	for _, m := range slices.SortedFunc(maps.Values(in.macros), byOrder) {
		if m.library || !in.words[m.name] || strings.TrimSpace(m.body) == "" {
			continue
		}
		parsed := in.ast.Macros[m.name]
		isOffered := r.options.lists(m.File) && m.File != in.source
		switch {
		case disputed[m.name]:
			r.omit(m.name, "its value depends on how the compiler lays types out", m.Position)
		case !m.takesArgs && parsed != nil && parsed.Value() != cc.Unknown:
			r.addMacro(in, m, parsed)
		case isOffered && m.takesArgs:
			r.omit(m.name, "it is a macro with arguments", m.Position)
		case isOffered:
			r.omit(m.name, "it is a macro that is neither a number nor a string", m.Position)
		}
	}
}

var failedAssertion = lazy.Regexp(`(?m)error: .*disputed (\w+)"?$`)

// disputedMacros has the compiler confirm each number that depends on a size.
// The front end knows the widths of types, but not all ways of packing them.
func (r *reader) disputedMacros(ctx context.Context, in *translation) map[string]bool {
	var assertions strings.Builder
	for _, name := range slices.Sorted(maps.Keys(in.words)) {
		parsed, m := in.ast.Macros[name], in.macros[name]
		if parsed == nil || m.library || integerOf(parsed.Value()) == nil {
			continue
		}
		if words := in.mentioned([]string{m.body}); slices.ContainsFunc(layoutWords, func(w string) bool { return words[w] }) {
			fmt.Fprintf(&assertions, "_Static_assert((%s) == %s, \"disputed %[1]s\");\n", name, integerOf(parsed.Value()))
		}
	}
	disputed := map[string]bool{}
	if assertions.Len() == 0 {
		return disputed
	}
	// It fails if any is disputed.
	complaints, _ := in.command.on(ctx, r.options.includes(in.files)+assertions.String(), "-fsyntax-only").CombinedOutput()
	for _, found := range failedAssertion.FindAllSubmatch(complaints, -1) {
		disputed[string(found[1])] = true
	}
	return disputed
}

var layoutWords = []string{"sizeof", "offsetof", "__builtin_offsetof", "_Alignof", "alignof", "__alignof__"}

func (r *reader) addMacro(in *translation, m macro, parsed *cc.Macro) {
	t, err := r.typeOf(in, parsed.Type(), m.name+"_type")
	if text, isText := parsed.Value().(cc.StringValue); isText {
		t, err = r.intern(&Type{Name: m.name + "_type", C: "char *", Kind: String, Length: len(text) - 1}), nil
	}
	switch enumeration := r.enumerationWith(strings.Trim(m.body, "() ")); {
	case r.enumerationWith(m.name) != nil: // "#define ON ON"
	case enumeration != nil:
		r.addConstant(m.name, parsed.Value(), enumeration, m.Position)
	case err != nil:
		r.omit(m.name, "it is "+err.Error(), m.Position)
	default:
		r.addConstant(m.name, parsed.Value(), t, m.Position)
	}
}

func (r *reader) addConstant(name string, v cc.Value, t *Type, at diag.Position) {
	value := scalarOf(v, t)
	if value == nil {
		r.omit(name, "a requirement cannot write its value", at)
		return
	}
	i := slices.IndexFunc(r.unit.Constants, func(c *Constant) bool { return c.C == name })
	switch {
	case r.ambiguous[name]:
	case i < 0:
		r.unit.Constants = append(r.unit.Constants, &Constant{Name: usable(name), C: name, Type: t, Value: *value, At: at})
	case r.unit.Constants[i].Value.Text != value.Text:
		r.ambiguous[name] = true
		r.unit.Constants = slices.Delete(r.unit.Constants, i, i+1)
		r.omit(name, "its value differs from one source to another", at)
	}
}

// addEnumerators takes those that the unit's own files define or use, and that
// are no literal of one of its types.
func (r *reader) addEnumerators(in *translation) {
	for list := in.ast.TranslationUnit; list != nil; list = list.TranslationUnit {
		var first string
		walk(list.ExternalDeclaration.Declaration, func(n cc.Node) {
			if specifier, opens := n.(*cc.EnumSpecifier); opens && specifier.EnumeratorList != nil {
				first = specifier.EnumeratorList.Enumerator.Token.SrcStr()
			}
			e, isEnumerator := n.(*cc.Enumerator)
			if !isEnumerator {
				return
			}
			name, at := e.Token.SrcStr(), in.originOf(e)
			if !in.words[name] || at.library || r.enumerationWith(name) != nil {
				return
			}
			t := r.enumerationWith(first)
			if t == nil {
				t, _ = r.typeOf(in, in.integerFor(e.Value()), "") // an integer is always modelled
			}
			r.addConstant(name, e.Value(), t, at.Position)
		})
	}
}

// enumerationWith is nil if no type that the unit needs has this literal.
func (r *reader) enumerationWith(literal string) *Type {
	for _, t := range r.unit.Types {
		if slices.ContainsFunc(t.Literals, func(l Literal) bool { return l.C == literal }) {
			return t
		}
	}
	return nil
}

// integerFor is int, as for any enumerator of standard C, if that holds the value.
func (t *translation) integerFor(v cc.Value) cc.Type {
	low, high := integerRange(int(t.ast.Int.Size())*8, true)
	switch number := integerOf(v); {
	case number == nil || number.Cmp(low) >= 0 && number.Cmp(high) <= 0:
		return t.ast.Int
	case number.IsInt64():
		return t.ast.LongLong
	}
	return t.ast.ULongLong
}
