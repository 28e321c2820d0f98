// Package toolchain finds out how a C compiler measures structural coverage: with
// which flags, and which of its tools turn the counts into a report.
package toolchain

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
)

// A Toolchain is gcc with its gcov, or clang with its llvm-profdata and llvm-cov.
type Toolchain struct {
	// Flags instrument a program. They are for compiling and for linking.
	Flags []string
	// Defines make the harness report the counters.
	Defines []string
	// Gcov is empty for clang, and the other two for gcc.
	Gcov, Profdata, Cov string

	// namesNotes says that gcc can be told where its notes go.
	namesNotes bool
}

// Nowhere is the folder that a program believes its Placeless objects to be in.
const Nowhere = "/dossier-objects"

// Placeless gives the flags that keep the folder of an object out of the program, which
// is then the same wherever it is built. gcc's notes still go beside the object.
func (t *Toolchain) Placeless(object string) []string {
	if !t.namesNotes {
		return nil
	}
	stem := strings.TrimSuffix(object, ".o")
	return []string{"-dumpbase", Nowhere + "/" + filepath.Base(stem), "-fprofile-note=" + stem + ".gcno"}
}

// The first versions of gcc whose gcov writes JSON, and which name the counts after -dumpbase.
const firstJSONGcov, firstDumpbase = 9, 11

// The harness reports its counters under the first of these, and those of MC/DC too under the second.
const (
	counts     = "-DHARNESS_COUNTS"
	countsMCDC = "-DHARNESS_COUNTS_MCDC"
)

// Find asks a compiler what it is. The error names what is missing, and ends in the remedy.
func Find(ctx context.Context, compiler string) (*Toolchain, error) {
	macros, err := preprocess(ctx, compiler, "-dM")
	if err != nil {
		return nil, fmt.Errorf("%s does not take the arguments of gcc (%w); use gcc or clang", compiler, err)
	}
	if version := number(`#define __clang_major__ (\d+)`, macros); version > 0 {
		return findClang(ctx, compiler, version)
	}
	version := number(`#define __GNUC__ (\d+)`, macros)
	if version < firstJSONGcov {
		return nil, fmt.Errorf("%s is neither clang nor gcc %d or later; use one of those", compiler, firstJSONGcov)
	}
	return findGCC(ctx, compiler, version)
}

func findGCC(ctx context.Context, compiler string, version int) (*Toolchain, error) {
	// Without a seed, each build has a stamp of its own, and shards could not be merged.
	t := &Toolchain{Flags: []string{"--coverage", "-frandom-seed=dossier"}, Defines: []string{counts}}
	t.namesNotes = version >= firstDumpbase
	t.addMCDC(ctx, compiler, "-fcondition-coverage")
	for _, name := range gcovNames(compiler, version) {
		// Another version misreads the counts.
		said, _ := output(ctx, name, "--version")
		if number(`^gcov.*\) (\d+)\.`, said) == version {
			t.Gcov = name
			return t, nil
		}
	}
	return nil, fmt.Errorf("there is no gcov of version %d beside %s or on the PATH; install it", version, compiler)
}

var driver = lazy.Regexp(`(gcc|g\+\+|cc|c\+\+)((?:-[0-9.]+)?(?:\.exe)?)$`)

// gcovNames lists what the gcov of a compiler may be called, the likeliest first.
func gcovNames(compiler string, version int) (names []string) {
	found, _ := exec.LookPath(compiler)
	resolved, _ := filepath.EvalSymlinks(found)
	for _, path := range []string{resolved, found} {
		if driver.MatchString(path) {
			names = append(names, driver.ReplaceAllString(path, "gcov$2"))
		}
	}
	return append(names, "gcov-"+strconv.Itoa(version), "gcov")
}

func findClang(ctx context.Context, compiler string, version int) (t *Toolchain, err error) {
	t = &Toolchain{Flags: []string{"-fprofile-instr-generate", "-fcoverage-mapping"}, Defines: []string{counts}}
	t.addMCDC(ctx, compiler, "-fcoverage-mcdc")
	t.Profdata, err = llvmTool(ctx, compiler, "llvm-profdata", version)
	if err != nil {
		return nil, err
	}
	t.Cov, err = llvmTool(ctx, compiler, "llvm-cov", version)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func llvmTool(ctx context.Context, compiler, tool string, version int) (string, error) {
	// clang gives a full path for a tool that it has, and else only the name.
	own, _ := output(ctx, compiler, "-print-prog-name="+tool)
	for _, name := range []string{tool + "-" + strconv.Itoa(version), strings.TrimSpace(own)} {
		path, err := exec.LookPath(name)
		if err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no %s beside %s or on the PATH; install LLVM %d", tool, compiler, version)
}

// addMCDC adds the flag for MC/DC, if the compiler takes it.
func (t *Toolchain) addMCDC(ctx context.Context, compiler, flag string) {
	all := slices.Concat(t.Flags, []string{flag})
	_, err := preprocess(ctx, compiler, all...)
	if err == nil {
		t.Flags, t.Defines = all, append(t.Defines, countsMCDC)
	}
}

// preprocess gives the compiler an empty file.
func preprocess(ctx context.Context, compiler string, flags ...string) (string, error) {
	return output(ctx, compiler, slices.Concat(flags, []string{"-E", "-x", "c", "-"})...)
}

func output(ctx context.Context, program string, arguments ...string) (string, error) {
	text, err := exec.CommandContext(ctx, program, arguments...).Output()
	return string(text), err
}

// number gives what the group of a pattern matches in a text, or 0.
func number(pattern, text string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1])
	return n
}
