package cunit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// An origin is where a line of preprocessed text came from.
type origin struct {
	diag.Position
	library bool // in a header of the compiler or its C library
}

type macro struct {
	name       string
	definition string // the whole #define line
	body       string
	takesArgs  bool
	order      int
	origin
}

// A preprocessed file has been through the user's own compiler, so that every
// flag and every #if means what it does in their build.
type preprocessed struct {
	lines      []string
	origins    []origin // one for each line
	macros     map[string]macro
	predefined []string
	library    map[string]bool // by file, for all that were read
}

var (
	lineMarker    = lazy.Regexp(`^# (\d+) ("(?:[^"\\]|\\.)*")((?: \d)*)$`)
	definition    = lazy.Regexp(`^#define ([^\s(]+)(\([^)]*\))? ?(.*)$`)
	compilerError = lazy.Regexp(`(?m)^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)$`)
)

// on gives the compiler a text of C.
func (c Command) on(ctx context.Context, text string, flags ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Compiler, slices.Concat(c.Flags, flags, []string{"-w", "-x", "c", "-"})...)
	cmd.Dir = c.Dir
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	cmd.Stdin = strings.NewReader(text)
	return cmd
}

// run returns what the compiler prints, or its first complaint.
func (o Options) run(ctx context.Context, c Command, text string, flags ...string) (string, error) {
	cmd := c.on(ctx, text, flags...)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case err == nil || ctx.Err() != nil:
		return string(out), ctx.Err()
	case !errors.As(err, &exit):
		return "", diag.Problem{Message: "the C compiler cannot be started: " + err.Error(),
			Remedy: "install gcc or clang, or name one as compiler in [c]"}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(complaints.String()), "\n")
	problem := diag.Problem{Position: diag.Position{File: c.Source},
		Message: c.Compiler + " fails: " + cmp.Or(first, err.Error()),
		Remedy:  "correct the code, or give [c] the flags of your build, such as -I and -D"}
	if found := compilerError.FindStringSubmatch(complaints.String()); found != nil {
		problem.File = o.relative(within(c.Dir, found[1]))
		problem.Line, _ = strconv.Atoi(found[2])
		problem.Message = strings.TrimSpace(found[3])
	}
	return "", problem
}

// relative shortens a path within the project, and leaves any other.
func (o Options) relative(path string) string {
	short, err := filepath.Rel(o.path("."), path)
	if err != nil || !filepath.IsLocal(short) {
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(short)
}

func (o Options) includes(files []string) string {
	var text strings.Builder
	for _, file := range files {
		text.WriteString(`#include "` + filepath.ToSlash(o.path(file)) + "\"\n")
	}
	return text.String()
}

func (o Options) preprocess(ctx context.Context, c Command, files []string) (*preprocessed, error) {
	out, err := o.run(ctx, c, o.includes(files), "-E", "-dD")
	if err != nil {
		return nil, err
	}
	p := &preprocessed{macros: map[string]macro{}, library: map[string]bool{}}
	var at origin
	for i, line := range strings.Split(strings.ReplaceAll(out, "\r\n", "\n"), "\n") {
		if marker := lineMarker.FindStringSubmatch(line); marker != nil {
			at = o.follow(marker, c, p.library)
			continue
		}
		p.add(line, at, i)
		at.Line++
	}
	return p, nil
}

// follow reads a line marker. The first for a file says whose it is: later
// ones also flag what a macro of the library expands to.
func (o Options) follow(marker []string, c Command, library map[string]bool) origin {
	name, err := strconv.Unquote(marker[2])
	if err != nil {
		name = strings.Trim(marker[2], `"`)
	}
	line, _ := strconv.Atoi(marker[1])
	if strings.HasPrefix(name, "<") {
		return origin{diag.Position{File: name}, !strings.HasPrefix(name, "<command")}
	}
	path := within(c.Dir, name)
	file := o.relative(path)
	if _, seen := library[file]; !seen {
		vendors := slices.ContainsFunc(c.vendorFolders(), func(folder string) bool {
			return strings.HasPrefix(path, folder+string(filepath.Separator))
		})
		library[file] = strings.Contains(marker[3], "3") && !vendors
	}
	return origin{diag.Position{File: file, Line: line}, library[file]}
}

func (p *preprocessed) add(line string, at origin, order int) {
	if strings.TrimSpace(line) == "" {
		return
	}
	if !strings.HasPrefix(strings.TrimSpace(line), "#") || strings.HasPrefix(line, "#pragma pack") {
		p.lines = append(p.lines, line)
		p.origins = append(p.origins, at)
		return
	}
	if name, found := strings.CutPrefix(line, "#undef "); found {
		delete(p.macros, strings.TrimSpace(name))
	}
	if m := definition.FindStringSubmatch(line); m != nil {
		p.macros[m[1]] = macro{name: m[1], definition: line, body: m[3], takesArgs: m[2] != "", order: order, origin: at}
		if at.File == "<built-in>" && strings.HasPrefix(m[1], "__") {
			p.predefined = append(p.predefined, m[1])
		}
	}
}

var token = lazy.Regexp(`(?s)/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+`)

// mentioned returns the words of the texts, and those of each macro among them.
func (p *preprocessed) mentioned(texts []string) map[string]bool {
	words := map[string]bool{}
	for i := 0; i < len(texts); i++ {
		for _, word := range token.FindAllString(texts[i], -1) {
			if m, isMacro := p.macros[word]; isMacro && !words[word] {
				texts = append(texts, m.body)
			}
			words[word] = true
		}
	}
	return words
}
