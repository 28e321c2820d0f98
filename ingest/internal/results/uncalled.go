package results

// @relation(TOR-COV-15, scope=file)

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// A line counts as covered if any function on it ran. Only the counts of calls tell
// of the others, as of the second function that one macro defines.

// A function is what reports say of one function of a file.
type function struct {
	line   int
	called bool
}

type functions map[string]function

var (
	// filePrefix is what clang puts before the name of a static function.
	filePrefix = lazy.Regexp(`^[^(<]*\.\w+[:;]`)
	// structor matches the mark by which a mangled name tells apart the copies that a
	// compiler makes of one constructor or destructor.
	structor = lazy.Regexp(`^(_ZN.*[CD])[0-2]([EIB])`)
)

func (all functions) add(name string, f function) {
	name = structor.ReplaceAllString(filePrefix.ReplaceAllString(name, ""), "${1}1$2")
	known := all[name]
	all[name] = function{line: cmp.Or(known.line, f.line), called: known.called || f.called}
}

// functionsOf adds up what some reports say of one file.
func functionsOf(files []*measured) functions {
	all := functions{}
	for _, file := range files {
		for name, f := range file.functions {
			all.add(name, f)
		}
	}
	return all
}

// findUncalled names the functions that no run called, unless their lines say so already.
func (a *account) findUncalled() {
	all := maps.Clone(a.functions)
	maps.DeleteFunc(all, func(_ string, f function) bool { return f.called || f.line < 1 })
	for _, name := range slices.Sorted(maps.Keys(all)) {
		number := all[name].line
		isExcluded := func(c project.Caveat) bool {
			return c.Kind == project.Excluded && slices.Contains(c.Measures, project.StatementCoverage)
		}
		if a.startsWithGap(number) || slices.ContainsFunc(a.caveats[number], isExcluded) {
			continue
		}
		a.caveats[number] = append(a.caveats[number], project.Caveat{Line: number, Kind: project.Uncalled,
			Measures: statementOnly, Reason: name + " was never called", Callee: name})
	}
}

// startsWithGap reports whether the first line of code of a function never ran.
func (a *account) startsWithGap(start int) bool {
	end := start
	if i := a.survey.FunctionAt(start); i >= 0 {
		end = a.survey.Functions[i].EndLine
	}
	for number := start; number <= end; number++ {
		if line := a.lines[number]; line != nil && line.code {
			return !line.ran
		}
	}
	return false
}

// findSharingFunctions is for a report that counts no calls.
func (a *account) findSharingFunctions() {
	if len(a.functions) > 0 {
		return
	}
	for i, f := range a.survey.Functions {
		line := a.lines[f.EndLine]
		if i > 0 && a.survey.Functions[i-1].EndLine == f.EndLine && line != nil && line.ran {
			a.add(project.Caveat{Line: f.EndLine, Kind: project.SharedLine, Measures: statementOnly, Minor: true,
				Reason: "several functions share the line, and the report counts no calls"})
		}
	}
}
