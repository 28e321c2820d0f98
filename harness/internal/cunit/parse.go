package cunit

import (
	"context"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// A translation is a source with all that it includes, parsed and typed.
type translation struct {
	*preprocessed
	command  Command
	files    []string
	source   string // as positions name it; empty for headers alone
	ast      *cc.AST
	words    map[string]bool // that the unit's own files mention
	typedefs map[any]string  // by identity; see firstTypedef
}

// textName is what the front end calls the preprocessed text.
const textName = "<unit>"

func (o Options) translate(ctx context.Context, c Command, files []string) (*translation, error) {
	p, err := o.preprocess(ctx, c, files)
	if err != nil {
		return nil, err
	}
	var texts []string
	for file := range p.library {
		if o.lists(file) {
			text, err := os.ReadFile(o.path(file))
			if err != nil {
				return nil, err
			}
			texts = append(texts, string(text))
		}
	}
	t := &translation{preprocessed: p, command: c, files: files, words: p.mentioned(texts)}
	if c.Source != "" {
		t.source = o.relative(o.path(c.Source))
	}
	err = t.parse()
	if err == nil {
		return t, nil
	}
	// The compiler says best what is wrong, if anything is.
	if _, refusal := o.run(ctx, c, o.includes(files), "-fsyntax-only"); refusal != nil {
		return nil, refusal
	}
	return nil, t.explain(err)
}

// lists says whether a file is one of the headers or the sources.
func (o Options) lists(file string) bool {
	return slices.ContainsFunc(slices.Concat(o.Headers, o.Sources), func(listed string) bool {
		return o.relative(o.path(listed)) == file
	})
}

func (t *translation) parse() (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	abi, err := t.abi()
	if err != nil {
		return err
	}
	config := &cc.Config{ABI: abi, EvalAllMacros: true, IgnoreStaticAssert: true, ABILayout: true,
		IgnoreNegativeShiftAmounts: true, Predefined: t.definitions(t.predefined)}
	if err := config.ApplyOptions(t.command.Flags...); err != nil {
		return err
	}
	text := strings.Join(t.lines, "\n") + "\n"
	t.ast, err = cc.Translate(config, []cc.Source{
		{Name: "<predefined>", Value: config.Predefined},
		{Name: "<builtin>", Value: cc.Builtin + freedKeywords(text)},
		{Name: textName, Value: text},
		// The text is expanded already. These come last, only to be given values.
		{Name: "<macros>", Value: t.definitions(slices.Sorted(maps.Keys(t.words)))},
	})
	return err
}

var floatTypedef = lazy.Regexp(`(?m)^typedef [^;\n]* (_Float\d+x?)\b`)

// freedKeywords renames the keywords of gcc that the C library defines for clang.
func freedKeywords(text string) string {
	var definitions string
	for _, found := range floatTypedef.FindAllStringSubmatch(text, -1) {
		definitions += fmt.Sprintf("#define %s %[1]s_t\n", found[1])
	}
	return definitions
}

func (t *translation) definitions(names []string) string {
	var text strings.Builder
	for _, name := range names {
		m, defined := t.macros[name]
		if defined && m.library { // the front end may have its own
			text.WriteString("#undef " + name + "\n")
		}
		if defined {
			text.WriteString(m.definition + "\n")
		}
	}
	return text.String() + "\n"
}

// sizeMacros are the predefined macros that give the widths of types.
var sizeMacros = map[string][]cc.Kind{
	"__SIZEOF_SHORT__":       {cc.Short, cc.UShort},
	"__SIZEOF_INT__":         {cc.Int, cc.UInt, cc.Enum},
	"__SIZEOF_LONG__":        {cc.Long, cc.ULong},
	"__SIZEOF_LONG_LONG__":   {cc.LongLong, cc.ULongLong},
	"__SIZEOF_POINTER__":     {cc.Ptr, cc.Function},
	"__SIZEOF_FLOAT__":       {cc.Float},
	"__SIZEOF_DOUBLE__":      {cc.Double},
	"__SIZEOF_LONG_DOUBLE__": {cc.LongDouble},
}

// abi is the compiler's, whatever machine this is.
func (t *translation) abi() (*cc.ABI, error) {
	abi, err := cc.NewABI("linux", "amd64")
	if err != nil {
		return nil, err
	}
	for name, kinds := range sizeMacros {
		size, err := strconv.Atoi(t.macros[name].body)
		if err != nil {
			return nil, fmt.Errorf("the compiler does not define %s, as gcc and clang do", name)
		}
		for _, kind := range kinds {
			abi.Types[kind] = cc.AbiType{Size: int64(size), Align: size & -size, FieldAlign: size & -size}
		}
	}
	_, unsigned := t.macros["__CHAR_UNSIGNED__"]
	abi.SignedChar = !unsigned
	return abi, nil
}

var frontEndError = lazy.Regexp(textName + `:(\d+):\d+: (.*?)(?: \(\w+\.go:.*)?(?:\n|$)`)

// explain words the front end's refusal of code that the compiler accepts.
func (t *translation) explain(err error) error {
	at := diag.Position{File: t.files[0]}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	if found := frontEndError.FindStringSubmatch(err.Error()); found != nil {
		line, _ := strconv.Atoi(found[1])
		at = t.originOfLine(line).Position
		reason = found[2]
	}
	return diag.Problem{Position: at, Message: "dossier cannot read this C: " + reason,
		Remedy: "define the compiler's extension away with -D in the flags of [c], or write the adapter by hand"}
}

func (t *translation) originOfLine(line int) origin {
	if line < 1 || line > len(t.origins) {
		return origin{Position: diag.Position{File: t.files[0]}}
	}
	return t.origins[line-1]
}

func (t *translation) originOf(n cc.Node) origin {
	at := n.Position()
	if at.Filename != textName {
		return origin{library: true}
	}
	return t.originOfLine(at.Line)
}

// walk visits a node and all below it. The front end has no visitor.
func walk(n cc.Node, visit func(cc.Node)) {
	value := reflect.ValueOf(n)
	if value.Kind() != reflect.Pointer || value.IsNil() {
		return
	}
	visit(n)
	for field, member := range value.Elem().Fields() {
		if !field.IsExported() || member.Kind() == reflect.Struct {
			continue
		}
		if child, isNode := member.Interface().(cc.Node); isNode {
			walk(child, visit)
		}
	}
}
