package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/antchfx/xmlquery"
)

func TestExtensionHoldsWhatRunsAndItsVersion(t *testing.T) {
	described, err := os.ReadFile("../../" + extensionFolder + "/package.json")
	if err != nil {
		t.Fatal(err)
	}
	tree := fstest.MapFS{"package.json": {Data: described}}
	for _, name := range strings.Fields(`extension.js README.md package-lock.json node_modules/.package-lock.json
		node_modules/a/package.json node_modules/a/LICENSE node_modules/a/main.js node_modules/a/main.d.ts`) {
		tree[name] = &fstest.MapFile{}
	}
	vsix, err := packExtension(tree, "v1.2.3-rc.1")
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(vsix), int64(len(vsix)))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, f := range archive.File {
		names = append(names, f.Name)
	}
	want := strings.Fields(`[Content_Types].xml extension.vsixmanifest extension/README.md extension/extension.js
		extension/node_modules/a/LICENSE extension/node_modules/a/main.js extension/node_modules/a/package.json
		extension/package.json`)
	if !slices.Equal(names, want) {
		t.Errorf("it holds %v", names)
	}
	for name, query := range map[string]string{
		"extension.vsixmanifest": `//Identity[@Id="dossier" and @Version="1.2.3-rc.1"]`,
		"[Content_Types].xml":    `//Override[@PartName="/extension/node_modules/a/LICENSE"]`,
	} {
		data, _ := fs.ReadFile(archive, name)
		root, err := xmlquery.Parse(bytes.NewReader(data))
		if err != nil || xmlquery.FindOne(root, query) == nil {
			t.Errorf("%s lacks %s: %v\n%s", name, query, err, data)
		}
	}
	if data, _ := fs.ReadFile(archive, "extension/package.json"); !bytes.Contains(data, []byte(`"1.2.3-rc.1"`)) {
		t.Errorf("package.json lacks the version:\n%s", data)
	}
}

func TestExtensionNeedsNpm(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")
	if err := os.MkdirAll("cmd/dossier", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := release(t.Context(), "v1.2.3", allSystems, "dist", true); !errors.Is(err, errNoNpm) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat("dist"); err == nil {
		t.Error("the folder is left")
	}
}

// The library needs VS Code to load, so Node.js is given a stand-in for that one module.
const loadExtension = `
const Module = require('module'), load = Module._load;
const vscode = new Proxy({}, { get: () => class {} });
Module._load = (name, ...rest) => name === 'vscode' ? vscode : load(name, ...rest);
console.log(Object.keys(require('./extension')).join());`

func TestExtensionIsReproducibleAndWhole(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil || os.Getenv("DOSSIER_SLOW") == "" {
		t.Skip("needs npm and its registry, and runs with DOSSIER_SLOW=1")
	}
	t.Chdir("../..")
	vsix, err := buildExtension(t.Context(), "v1.2.3")
	if err != nil {
		t.Fatal(err)
	}
	if again, err := buildExtension(t.Context(), "v1.2.3"); err != nil || !bytes.Equal(vsix, again) {
		t.Errorf("a second build differs: %v", err)
	}
	archive, err := zip.NewReader(bytes.NewReader(vsix), int64(len(vsix)))
	if err != nil {
		t.Fatal(err)
	}
	node := exec.Command("node", "-e", loadExtension)
	node.Dir = filepath.Join(t.TempDir(), "unpacked")
	if err := os.CopyFS(node.Dir, archive); err != nil {
		t.Fatal(err)
	}
	if output, err := node.CombinedOutput(); err != nil || string(output) != "activate,deactivate\n" {
		t.Errorf("%v: %s", err, output)
	}
}
