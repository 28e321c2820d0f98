package harness

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/harness/internal/cunit"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// fitFile records what a harness was written for. It holds digests of the inputs and not of
// what this release would write, so that a harness of an earlier release still runs.
const fitFile = "fit.txt"

// facts map the words for something that a harness depends on to its digest. The words are
// the keys of the fitFile, so other words would refuse a harness that still fits.
type facts map[string]string

func (f facts) add(subject string, details ...any) {
	f[subject] = digest(fmt.Appendln(nil, details...))
}

// digest is the same whichever line ends a checkout has.
func digest(text []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	return fmt.Sprintf("%x", sum[:8])
}

// facts lists what the harness must have been written for. It may have been written for
// more: code that has lost a call must fail its requirement, and not be refused.
func (n *plan) facts() facts {
	f := facts{}
	f.add("the list of sources", n.project.Settings.C.Sources, n.project.Settings.C.Harness)
	for _, s := range n.project.Spec.Stubs {
		f.add("the requirement for the stub "+s.Name, describeService(s))
	}
	for _, service := range n.services {
		f.add("the service "+service.Name, describeService(service.Service), describeFunction(service), service.source)
	}
	for _, stub := range n.stubs {
		f.add("the stub "+stub.c.Name, describeFunction(stub))
	}
	for _, g := range n.globals {
		f.add("the parameter "+g.Name, describeType(g.Type), describeC(g.Type, g.c.Type), g.own)
	}
	for _, g := range n.unit.Globals {
		if g.Defined {
			f.add(fmt.Sprintf("the variable %s of %s", g.C, g.Source), g.Const)
		} else {
			f.add("the variable "+g.C, g.Const, n.mustDefine(g))
		}
	}
	for source, flags := range n.flags {
		f.add("the flags of "+source, flags)
	}
	for _, hook := range []string{ownReset, ownStep} {
		f.add("the function "+hook, n.ownFunction(hook) != nil)
	}
	if n.hiddenState() != "" {
		f.add("state that no reset can put back")
	}
	return f
}

func describeService(s *spec.Service) (words []any) {
	for _, p := range s.Parameters {
		words = append(words, p.Name, p.In, p.Out, p.Nullable, describeType(p.Type))
	}
	return words
}

// describeType leaves out the range of a number, which the harness does not know.
func describeType(t *expr.Type) []any {
	words := []any{t.Kind}
	switch t.Kind {
	case expr.Array:
		return append(words, len(t.Fields), describeType(t.Fields[0].Type))
	case expr.String:
		return append(words, room(t))
	case expr.Real:
		return append(words, t.Bits, t.Step.String())
	}
	words = append(words, t.Literals)
	for _, number := range t.Numbers {
		words = append(words, number.String())
	}
	for _, field := range t.Fields {
		words = append(words, field.Name, describeType(field.Type))
	}
	return words
}

func describeFunction(f *function) []any {
	words := []any{f.c.Prototype, f.own, f.c.NoReturn}
	for _, a := range f.stated() {
		words = append(words, a.isPointer(), a.isSized(), describeC(a.Type, a.c))
	}
	return words
}

// describeC gives the C of the parts that the requirements name.
func describeC(t *expr.Type, c *cunit.Type) []any {
	words := []any{c.C, kindWords[c.Kind]}
	if isArray(t) && !c.Guessed {
		words = append(words, lengthOf(c))
	}
	if t.Kind == expr.Array {
		return append(words, describeC(t.Fields[0].Type, elementOf(c)))
	}
	for _, field := range t.Fields {
		member, _ := fieldOf(c, field.Name)
		words = append(words, member.Bits > 0, describeC(field.Type, member.Type))
	}
	return words
}

const fileSubject = "the file "

// record gives the text of the fitFile.
func record(f facts, files []File) []byte {
	for _, file := range files {
		f[fileSubject+file.Name] = digest(file.Data)
	}
	var l listing
	l.line("%s\n *\n * What the harness was written for. A run holds the requirements and the C against it. */", notice)
	for _, subject := range slices.Sorted(maps.Keys(f)) {
		l.line("%s  %s", f[subject], subject)
	}
	return l.Bytes()
}

func readRecord(text []byte) facts {
	f := facts{}
	for line := range strings.Lines(string(text)) {
		sum, subject, found := strings.Cut(strings.TrimSpace(line), "  ")
		if found {
			f[subject] = sum
		}
	}
	return f
}

// onDisk adds the files that a record lists, and any other that includes a source.
func (f facts) onDisk(folder string, recorded facts) {
	subjects := slices.Collect(maps.Keys(recorded))
	for _, file := range cFiles(folder) {
		if strings.HasPrefix(file.Name, unitPrefix) && Replaceable(file.Data) {
			subjects = append(subjects, fileSubject+file.Name)
		}
	}
	for _, subject := range subjects {
		name, isFile := strings.CutPrefix(subject, fileSubject)
		if isFile {
			data, _ := os.ReadFile(filepath.Join(folder, filepath.Base(name))) // a missing file differs
			f[subject] = digest(data)
		}
	}
}

// differences lists what is not as recorded.
func (f facts) differences(recorded facts) []string {
	subjects := slices.Sorted(maps.Keys(f))
	return slices.DeleteFunc(subjects, func(subject string) bool { return f[subject] == recorded[subject] })
}
