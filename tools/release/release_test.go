package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	modzip "golang.org/x/mod/zip"
)

// "go install" builds from a zip that leaves some files out without a word, such
// as links and whatever lies under a go.mod or a vendor folder.
func TestModuleHoldsTheExamples(t *testing.T) {
	t.Chdir("../..")
	files, err := modzip.CheckDir(".")
	if err != nil {
		t.Fatal(err)
	}
	seen := 0
	err = filepath.WalkDir("examples", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if seen++; !slices.Contains(files.Valid, path) {
				t.Errorf("the module's zip would lack %s", path)
			}
		}
		return err
	})
	if err != nil || seen == 0 {
		t.Fatalf("%d files of examples: %v", seen, err)
	}
}

func TestArchivesOpenWithTheSystemsTools(t *testing.T) {
	for goos, unpack := range map[string][]string{"linux": {"tar", "-xzf"}, "windows": {"unzip", "-q"}} {
		t.Run(goos, func(t *testing.T) {
			if _, err := exec.LookPath(unpack[0]); err != nil {
				t.Skip(unpack[0], "is not installed")
			}
			t.Chdir(t.TempDir())
			files := []file{{"dossier", []byte("program"), true}, {"docs/install.md", []byte("page"), false}}
			name, archive, err := system{goos, "amd64"}.pack("top", files)
			if err != nil {
				t.Fatal(err)
			}
			slices.Reverse(files)
			if _, again, _ := (system{goos, "amd64"}).pack("top", files); !bytes.Equal(archive, again) {
				t.Error("the order of the files changes the archive")
			}
			if err := os.WriteFile(name, archive, 0o666); err != nil {
				t.Fatal(err)
			}
			if output, err := exec.Command(unpack[0], unpack[1], name).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			for _, f := range files {
				data, err := os.ReadFile("top/" + f.name)
				if err != nil || !bytes.Equal(data, f.data) {
					t.Fatalf("%s holds %q: %v", f.name, data, err)
				}
				if info, _ := os.Stat("top/" + f.name); info.Mode()&0o100 != 0 != f.program {
					t.Errorf("%s has the mode %v", f.name, info.Mode())
				}
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	t.Chdir("../..")
	taken := t.TempDir()
	for _, c := range []struct{ version, systems, out, want string }{
		{"1.2", allSystems, filepath.Join(taken, "new"), "is not a version"},
		{"v1.2.3", "linux/mips", filepath.Join(taken, "new"), `no release for "linux/mips"`},
		{"v1.2.3", allSystems, taken, "name a new folder"},
	} {
		if err := release(t.Context(), c.version, c.systems, c.out, true); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if entries, err := os.ReadDir(taken); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %v: %v", entries, err)
	}
}

func TestStrayFileIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	const script = `mkdir -p cmd/dossier docs; touch cmd/dossier/main.go; git init -q; git add .
		git -c user.name=Test -c user.email=test@example.com commit -qm First; touch docs/note.md`
	if output, err := exec.Command("sh", "-ec", script).CombinedOutput(); err != nil {
		t.Skipf("needs sh and git: %v: %s", err, output)
	}
	if err := release(t.Context(), "v1.2.3", allSystems, "dist", true); err == nil || !strings.Contains(err.Error(), "differs from its commit in docs/note.md") {
		t.Errorf("got %v", err)
	}
}
