package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const extensionFolder = "editors/vscode"

var errNoNpm = errors.New("npm is not on the PATH, and the VS Code extension needs it for its library; " +
	"install Node.js, or leave the extension out with -extension=false")

// A manifest is what the .vsix repeats of package.json.
type manifest struct {
	Name, DisplayName, Description, Publisher string
	Engines                                   struct{ VSCode string }
	Categories, ExtensionKind                 []string
}

// buildExtension makes the .vsix. npm works in a copy, and runs no script of any package.
func buildExtension(ctx context.Context, version string) ([]byte, error) {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return nil, errNoNpm
	}
	dir, err := os.MkdirTemp("", "dossier-extension-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for _, name := range []string{"package.json", "package-lock.json", "extension.js", "README.md"} {
		data, err := os.ReadFile(filepath.Join(extensionFolder, name))
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return nil, err
		}
	}
	install := exec.CommandContext(ctx, npm, "ci", "--ignore-scripts", "--no-bin-links", "--no-audit", "--no-fund")
	install.Dir = dir
	if output, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("npm ci: %w\n%s", err, output)
	}
	return packExtension(os.DirFS(dir), version)
}

// packExtension packs an extension whose libraries are installed.
func packExtension(tree fs.FS, version string) ([]byte, error) {
	version = strings.TrimPrefix(version, "v")
	described, m, err := describeExtension(tree, version)
	if err != nil {
		return nil, err
	}
	files := []file{{name: "extension/package.json", data: described}}
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isShipped(name) {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		files = append(files, file{name: "extension/" + name, data: data})
		return err
	})
	if err != nil {
		return nil, err
	}
	files = append(files, file{name: "extension.vsixmanifest", data: m.xml(version)})
	files = append(files, file{name: "[Content_Types].xml", data: contentTypes(files)})
	slices.SortFunc(files, func(a, b file) int { return cmp.Compare(a.name, b.name) })
	var out bytes.Buffer
	err = writeZip(&out, "", files)
	return out.Bytes(), err
}

// isShipped keeps what runs and its licences. npm's own records, which vary with its version, stay out.
func isShipped(name string) bool {
	if !strings.HasPrefix(name, "node_modules/") {
		return name == "extension.js" || name == "README.md"
	}
	base := path.Base(name)
	isTerms := licenceName.MatchString(base) || base == "thirdpartynotices.txt"
	return isTerms || base == "package.json" || path.Ext(base) == ".js" || path.Ext(base) == ".sh"
}

// describeExtension gives package.json with the release's version.
func describeExtension(tree fs.FS, version string) ([]byte, manifest, error) {
	var m manifest
	var keys map[string]json.RawMessage
	data, err := fs.ReadFile(tree, "package.json")
	if err != nil {
		return nil, m, err
	}
	if err := cmp.Or(json.Unmarshal(data, &m), json.Unmarshal(data, &keys)); err != nil {
		return nil, m, fmt.Errorf("%s/package.json: %w", extensionFolder, err)
	}
	keys["version"] = json.RawMessage(`"` + version + `"`)
	data, err = json.MarshalIndent(keys, "", "  ")
	return append(data, '\n'), m, err
}

const vsixManifest = `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="%s" Version="%s" Publisher="%s"/>
    <DisplayName>%s</DisplayName>
    <Description xml:space="preserve">%s</Description>
    <Categories>%s</Categories>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="%s"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="%s"/>
    </Properties>
  </Metadata>
  <Installation>
    <InstallationTarget Id="Microsoft.VisualStudio.Code"/>
  </Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true"/>
  </Assets>
</PackageManifest>
`

func (m manifest) xml(version string) []byte {
	quote := html.EscapeString
	return fmt.Appendf(nil, vsixManifest, quote(m.Name), version, quote(m.Publisher), quote(m.DisplayName),
		quote(m.Description), quote(strings.Join(m.Categories, ",")), quote(m.Engines.VSCode),
		quote(strings.Join(m.ExtensionKind, ",")))
}

var mediaTypes = map[string]string{
	".js": "application/javascript", ".json": "application/json", ".md": "text/markdown", ".vsixmanifest": "text/xml",
}

// contentTypes gives each part a type, as the Open Packaging Conventions demand.
func contentTypes(files []file) []byte {
	entries := map[string]bool{}
	for _, f := range files {
		extension := path.Ext(f.name)
		entry := fmt.Sprintf(`Default Extension="%s"`, extension)
		if extension == "" {
			entry = fmt.Sprintf(`Override PartName="/%s"`, f.name)
		}
		entries[fmt.Sprintf(`<%s ContentType="%s"/>`, entry, cmp.Or(mediaTypes[extension], "text/plain"))] = true
	}
	return []byte(`<?xml version="1.0" encoding="utf-8"?>` + "\n" +
		`<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		strings.Join(slices.Sorted(maps.Keys(entries)), "") + "</Types>\n")
}
