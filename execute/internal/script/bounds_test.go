package script

import (
	"runtime"
	"strings"
	"testing"

	"go.starlark.net/starlark"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

func loadText(text string) error {
	var problems diag.List
	p := &project.Project{Spec: &spec.Specification{}, Scripts: []project.File{{Path: "a.star", Text: text}}}
	Load(p, nil, nil, &problems)
	return problems.Err()
}

func TestNoOperationTakesTooManyItems(t *testing.T) {
	for _, text := range []string{
		"list(R)", "tuple(R)", "sorted(R)", "reversed(R)", "enumerate(R)", "set(R)", "zip(R, R)", "max(R)", "min(R)",
		"[].extend(R)", "set().union(R)", "x = []; x += R", "print(*R)", "[0] * N", "N * (0, 1)",
	} {
		err := loadText("R = range(1 << 27); N = 1 << 25\ndef f(): " + text + "\nf()")
		if err == nil || !strings.Contains(err.Error(), "a.star:2:") || !strings.Contains(err.Error(), "more than the limit") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestOperationsWithinBoundsKeepTheirMeaning(t *testing.T) {
	err := loadText(`
def f():
    r, x, d = range(1 << 40), [0] * 2, {}
    x += range(2)
    x.extend(2 * (7,))
    d.update([("a", 1)], b = 2)
    for first in r:
        break
    return [x, d, first, 5 in r, zip(r, [9]), max(*range(3)), sorted(r[:2], reverse = True), min(2, 1)]
if f() != [[0, 0, 0, 1, 7, 7], {"a": 1, "b": 2}, 0, True, [(0, 9)], 2, [1, 0], 1]:
    fail(f())
`)
	if err != nil {
		t.Error(err)
	}
}

func TestOnlyAThreadThatKeepsMemoryIsStopped(t *testing.T) {
	for text, stopped := range map[string]bool{
		"kept = ['x' * (1 << 20) for _ in range(128)]":               true,
		"for _ in range(99999): x = 'x'\nfor _ in range(28): x += x": true,
		"lengths = [len('x' * (1 << 20)) for _ in range(64)]":        false,
	} {
		runtime.GC()
		options := *dialect
		options.GlobalReassign = true
		_, err := starlark.ExecFileOptions(&options, newThread(8<<20), "a.star", text, nil)
		if (err != nil) != stopped || stopped && !strings.Contains(err.Error(), "more than 8 MiB of memory") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
