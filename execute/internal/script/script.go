// Package script loads a project's Starlark files: the bindings of phrases, the
// operations of units and the hand-written procedures. See docs/scripts.md.
package script

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/unit"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// maxSteps bounds the Starlark steps of one case, and of loading one file.
const maxSteps = 100_000_000

var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, Recursion: true}

// A Library is all the scripts of a project. Once loaded it never changes, so
// any number of cases can use it at once.
type Library struct {
	// Cases are the hand-written procedures.
	Cases []language.Case
	// Bindings are in the order declared.
	Bindings []*Binding

	bindings   map[bindingKey]*Binding
	operations map[string]*operation
	functions  map[string][]*starlark.Function
	// conditions holds the text of each check's condition, by the call's place.
	conditions map[diag.Position]string
}

// A loader is the state of Load.
type loader struct {
	*Library
	units       *unit.Graph
	problems    *diag.List
	predeclared starlark.StringDict
	texts       map[string]string
	// modules has nil for a file that is being loaded or that failed.
	modules map[string]starlark.StringDict
	loading []string
	// declared holds the functions that only a declaration may refer to.
	declared   []starlark.Value
	robustness map[string]bool
	parameters map[string]bool
	floats     bool
}

// Load runs the top level of each script, which can reach nothing outside
// itself. The scripts also see the given builtins. The library is usable, if
// incomplete, when problems were found.
func Load(p *project.Project, units *unit.Graph, builtins starlark.StringDict, problems *diag.List) *Library {
	l := &loader{
		Library: &Library{bindings: map[bindingKey]*Binding{}, operations: map[string]*operation{},
			functions: map[string][]*starlark.Function{}, conditions: map[diag.Position]string{}},
		units: units, problems: problems, texts: map[string]string{}, modules: map[string]starlark.StringDict{},
		robustness: map[string]bool{}, parameters: parameterKeys(p.Spec), floats: hasFloats(p.Spec),
	}
	l.predeclared = starlark.StringDict{
		"given": l.declaration("given", l.given), "when": l.declaration("when", l.when), "then": l.declaration("then", l.then),
		"test": l.declaration("test", l.test), "operation": l.declaration("operation", l.operation),
		"check": starlark.NewBuiltin("check", check), "unknown": starlark.NewBuiltin("unknown", unknown),
		compareName: starlark.NewBuiltin("compare", compare), orderedName: starlark.NewBuiltin("compare", ordered),
	}
	maps.Copy(l.predeclared, boundedBuiltins())
	maps.Copy(l.predeclared, builtins)
	for _, r := range p.Requirements {
		if r.Robustness {
			l.robustness[r.ID] = true
		}
	}
	for _, f := range p.Scripts {
		l.texts[f.Path] = f.Text
	}
	for _, f := range p.Scripts {
		l.module(f.Path)
	}
	l.bindOpposites(p.Spec.Entities)
	for _, f := range l.declared {
		f.Freeze()
	}
	return l.Library
}

// errReported ends a file whose trouble has been reported in another.
var errReported = errors.New("reported")

func (l *loader) module(file string) starlark.StringDict {
	if globals, seen := l.modules[file]; seen {
		return globals
	}
	l.modules[file], l.loading = nil, append(l.loading, file)
	globals, err := l.run(file)
	l.loading = l.loading[:len(l.loading)-1]
	if err != nil {
		l.report(file, err)
		return nil
	}
	globals.Freeze()
	for name, value := range globals {
		if f, ok := value.(*starlark.Function); ok && !slices.Contains(l.functions[name], f) {
			l.functions[name] = append(l.functions[name], f)
		}
	}
	l.modules[file] = globals
	return globals
}

func (l *loader) run(file string) (starlark.StringDict, error) {
	tree, err := dialect.Parse(file, l.texts[file], 0)
	if err != nil {
		return nil, err
	}
	if err := l.instrument(tree, l.texts[file]); err != nil {
		return nil, err
	}
	program, err := starlark.FileProgram(tree, l.predeclared.Has)
	if err != nil {
		return nil, err
	}
	thread := newThread(maxMemory)
	thread.Print = func(*starlark.Thread, string) {}
	thread.Load = func(_ *starlark.Thread, name string) (starlark.StringDict, error) { return l.load(file, name) }
	return program.Init(thread, l.predeclared)
}

// newThread returns a thread that is bounded in steps, and in bytes of memory.
func newThread(memory uint64) *starlark.Thread {
	thread := &starlark.Thread{OnMaxSteps: func(thread *starlark.Thread) {
		thread.Cancel(fmt.Sprintf("it took more than %d million steps", maxSteps/1_000_000))
	}}
	watchMemory(thread, memory)
	return thread
}

// load finds a script beside the one that asks, or from the project's root.
func (l *loader) load(from, name string) (starlark.StringDict, error) {
	for _, file := range []string{path.Join(path.Dir(from), name), path.Clean(name)} {
		if _, ok := l.texts[file]; !ok {
			continue
		}
		if start := slices.Index(l.loading, file); start >= 0 {
			return nil, fmt.Errorf("the scripts form a loop: %s -> %s", strings.Join(l.loading[start:], " -> "), file)
		}
		if globals := l.module(file); globals != nil {
			return globals, nil
		}
		return nil, errReported
	}
	return nil, errors.New("it is not among the scripts of [tests]")
}

func (l *loader) report(file string, err error) {
	const remedy = "correct the script"
	if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		for _, e := range list {
			l.problems.Add(position(e.Pos), e.Msg, remedy)
		}
	} else if e, ok := errors.AsType[syntax.Error](err); ok {
		l.problems.Add(position(e.Pos), e.Msg, remedy)
	} else if !errors.Is(err, errReported) {
		at, message := locate(err)
		if at.File == "" {
			at.File = file
		}
		l.problems.Add(at, message, remedy)
	}
}

func position(p syntax.Position) diag.Position {
	return diag.Position{File: p.Filename(), Line: int(p.Line), Column: int(p.Col)}
}

// locate finds the innermost place in a script at which an error arose.
func locate(err error) (diag.Position, string) {
	message := strings.Replace(err.Error(), "Starlark computation cancelled", "the script was stopped", 1)
	if e, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range slices.Backward(e.CallStack) {
			if frame.Pos.Line > 0 {
				return position(frame.Pos), message
			}
		}
	}
	return diag.Position{}, message
}

// Function finds the function that one script defines at its top level.
func (l *Library) Function(name string) (starlark.Callable, error) {
	switch found := l.functions[name]; len(found) {
	case 0:
		return nil, fmt.Errorf("no script defines a function %s", name)
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("the function %s is defined in both %s and %s", name, found[0].Position().Filename(), found[1].Position().Filename())
	}
}

// Functions lists the names that Function knows.
func (l *Library) Functions() iter.Seq[string] { return maps.Keys(l.functions) }
