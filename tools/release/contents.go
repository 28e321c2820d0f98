package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A file is one member of an archive.
type file struct {
	name    string
	data    []byte
	program bool
}

var (
	programs = []string{"./cmd/dossier", "./cmd/dossier-fmu"}
	// completions have the names under which each shell looks for them.
	completions = map[string]string{"bash": "dossier.bash", "zsh": "_dossier", "fish": "dossier.fish", "powershell": "dossier.ps1"}
	licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)
)

// buildFlags leave out all that is particular to one checkout.
func buildFlags(version string) []string {
	return []string{"-trimpath", "-buildvcs=false", "-ldflags", "-s -w -X " + versionName + "=" + version}
}

// commonFiles are the manual and the completions, which are the same everywhere.
func commonFiles(ctx context.Context, version string) ([]file, error) {
	dossier := func(args ...string) ([]byte, error) {
		return system{}.goTool(ctx, slices.Concat([]string{"run"}, buildFlags(version), programs[:1], args)...)
	}
	// The linker says nothing if the variable that it is to set has gone.
	if stated, err := dossier("version"); err != nil {
		return nil, err
	} else if !strings.HasPrefix(string(stated), "dossier "+version+" ") {
		return nil, fmt.Errorf("the program calls itself %q; see that %s holds its version", stated, versionName)
	}
	var files []file
	for shell, name := range completions {
		script, err := dossier("completion", shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: "completions/" + name, data: script})
	}
	pages, err := manual()
	return append(files, pages...), err
}

// manual is the pages, and the texts of the qualification kit to which they link.
func manual() ([]file, error) {
	var files []file
	for _, pattern := range []string{
		"*.md", "LICEN[CS]E", "docs/*.*", "docs/*/*.*", "qualification/*.md", "qualification/requirements/*.md",
	} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: filepath.ToSlash(name), data: data})
		}
	}
	return files, nil
}

// files builds the programs, and gathers the licences of what is linked into them.
func (s system) files(ctx context.Context, version string) ([]file, error) {
	dir, err := os.MkdirTemp("", "dossier-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if _, err := s.goTool(ctx, slices.Concat([]string{"build", "-o", dir}, buildFlags(version), programs)...); err != nil {
		return nil, err
	}
	files, err := s.licences(ctx)
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		name := path.Base(program)
		if s.os == "windows" {
			name += ".exe"
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, data, true})
	}
	return files, nil
}

func (s system) licences(ctx context.Context) ([]file, error) {
	const origin = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{else}}{{if .Goroot}}go {{.Root}}{{end}}{{end}}`
	list, err := s.goTool(ctx, append([]string{"list", "-deps", "-f", origin}, programs...)...)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(list)))) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, _ := os.ReadDir(dir)
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !licenceName.MatchString(e.Name()) })
		if len(entries) == 0 {
			fmt.Fprintf(os.Stderr, "release: %s has no licence file; look for its terms before publishing\n", name)
		}
		for _, e := range entries {
			data, err := os.ReadFile(filepath.Join(dir, e.Name()))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: path.Join("licences", name, e.Name()), data: data})
		}
	}
	return files, nil
}
