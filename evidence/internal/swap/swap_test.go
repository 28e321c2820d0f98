package swap

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func allowed(string) error { return nil }

// holds demands that dir has this one file, and that nothing lies beside dir.
func holds(t *testing.T, dir, name string) {
	t.Helper()
	inside, _ := os.ReadDir(dir)
	beside, _ := os.ReadDir(filepath.Dir(dir))
	if len(inside) != 1 || inside[0].Name() != name || len(beside) != 1 {
		t.Fatalf("the folder holds %v and its parent %v, want %s alone", inside, beside, name)
	}
}

func TestFolderIsOldOrNew(t *testing.T) {
	for name, exchange := range map[string]func(a, b string) error{
		"exchange":    exchange,
		"two renames": func(_, _ string) error { return errors.ErrUnsupported },
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "deep", "out")
			for _, file := range []string{"old", "new"} {
				if err := folder(dir, map[string][]byte{file: nil}, allowed, exchange); err != nil {
					t.Fatal(err)
				}
				holds(t, dir, file)
			}
			for _, files := range []map[string][]byte{{"a": nil, "../b": nil}, {"a": nil, "a/b": nil}} {
				if folder(dir, files, allowed, exchange) == nil {
					t.Errorf("wrote %v", files)
				}
				holds(t, dir, "new")
			}
		})
	}
}

func TestKillBetweenTwoRenamesIsUndone(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("leftovers are touched only under a lock, which this system lacks")
	}
	parent := t.TempDir()
	for left, file := range map[string]string{".out.dossier-old-A": "old", ".out.dossier-new-B": "half"} {
		if err := write(filepath.Join(parent, left), map[string][]byte{file: nil}); err != nil {
			t.Fatal(err)
		}
	}
	dir, refusal := filepath.Join(parent, "out"), errors.New("refused")
	if err := Folder(dir, map[string][]byte{"new": nil}, func(string) error { return refusal }); !errors.Is(err, refusal) {
		t.Fatal(err)
	}
	holds(t, dir, "old")
}
