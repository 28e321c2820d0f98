package dossier_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/dossier/dossier/"

// layers is the order in which data flows. A package imports only from its own
// layer and those before it. What is not listed is in the first.
var layers = [][]string{
	{"internal"},
	{"ingest"}, {"ism"}, {"execute"}, {"trace"}, {"coverage"}, {"rules"}, {"evidence"},
	{"internal/pipeline", "internal/harness", "internal/demo", "internal/mutation", "internal/benchmark", "internal/release", "examples"},
	{"cmd"},
}

func layerOf(path string) (found int) {
	for i, folders := range layers {
		if slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }) {
			found = i
		}
	}
	return found
}

func TestImportsFollowTheFlowOfData(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			quoted, _ := strconv.Unquote(spec.Path.Value)
			if imported, ours := strings.CutPrefix(quoted, module); ours {
				if checked++; layerOf(imported) > layerOf(filepath.ToSlash(path)) {
					t.Errorf("%s imports %s, which comes after it", path, imported)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
