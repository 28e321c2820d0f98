package dossier_test

import (
	"go/ast"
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

// rows are the folders at the top, in the order in which data flows. A package
// imports only from its own row and those before it.
var rows = []string{
	"model", "internal",
	"ingest", "ism", "execute", "trace", "coverage", "rules", "evidence",
	"harness", "pipeline", "examples", "qualification", "cmd", "tools",
}

// rowOf is -1 for a path in no row.
func rowOf(path string) int {
	folder, _, _ := strings.Cut(path, "/")
	return slices.Index(rows, folder)
}

// eachSourceFile parses the files that are not tests.
func eachSourceFile(t *testing.T, mode parser.Mode, visit func(path string, file *ast.File)) {
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, mode)
		if err == nil {
			visit(filepath.ToSlash(path), file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsFollowTheFlowOfData(t *testing.T) {
	checked := 0
	eachSourceFile(t, parser.ImportsOnly, func(path string, file *ast.File) {
		for _, spec := range file.Imports {
			quoted, _ := strconv.Unquote(spec.Path.Value)
			imported, ours := strings.CutPrefix(quoted, module)
			if !ours {
				continue
			}
			checked++
			if rowOf(imported) < 0 || rowOf(imported) > rowOf(path) {
				t.Errorf("%s imports %s, which does not come before it", path, imported)
			}
		}
	})
	if checked == 0 {
		t.Fatal("no import was checked")
	}
}

// The collector belongs to the process, which may be a caller's.
func TestOnlyProgramsSetTheCollector(t *testing.T) {
	inPrograms := 0
	eachSourceFile(t, parser.SkipObjectResolution, func(path string, file *ast.File) {
		for node := range ast.Preorder(file) {
			name, isName := node.(*ast.Ident)
			if !isName || name.Name != "SetGCPercent" && name.Name != "SetMemoryLimit" {
				continue
			}
			if file.Name.Name == "main" || strings.HasPrefix(path, "cmd/dossier/internal/heap/") {
				inPrograms++
			} else {
				t.Errorf("%s calls %s", path, name)
			}
		}
	})
	if inPrograms == 0 {
		t.Fatal("the calls in cmd/dossier/heap.go were not seen")
	}
}
