package target

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
)

// A checker is a tool that watches a program run, and reports in its output.
type checker struct {
	name string
	// clue is in every report, and far quicker to look for.
	clue string
	// report matches a line as the tool words it, and not the mere mention of its
	// words. Its group is what a reader is told.
	report *lazy.Pattern
}

const sanitizers = `(?:(?:HW)?Address|Leak|Memory|Thread|UndefinedBehavior|Type|Realtime)Sanitizer`

// undefined holds the openings of UndefinedBehaviorSanitizer's messages.
const undefined = `(?:(?:un)?signed integer overflow|negation of|division (?:by|of)|shift exponent|left shift of|` +
	`index -?\d+ out of|load of|store to|member (?:access|call)|reference binding|(?:down|up)?cast (?:of|to)|` +
	`null pointer|applying (?:non-)?zero|pointer index|(?:addition|subtraction) of unsigned|variable length array|` +
	`execution reached|implicit conversion|passing zero|call to function|assumption (?:of|is)|control flow integrity|` +
	`\S+ is outside the range)`

// valgrindErrors holds the openings of the errors of Memcheck, Helgrind and DRD.
const valgrindErrors = `(?:Invalid (?:read|write|free|alignment|size)|Mismatched |Conditional jump|Use of uninit|` +
	`Syscall param|Source and destination overlap|Argument '\w+' of function|Jump to the invalid|realloc\(\) with|` +
	`(?:Uninitialised|Unaddressable) byte|Process terminating|Possible data race|Conflicting (?:load|store)|` +
	`Thread #\d+:? (?:lock order|unlocked|Exiting thread)|[\d,]+ (?:\(.*\) )?bytes in .* (?:definitely|possibly) lost|` +
	` *definitely lost: [1-9]|ERROR SUMMARY: [1-9])`

// A report may follow half a line of the program's own, so most have no ^.
var checkers = []checker{
	{"UndefinedBehaviorSanitizer", "runtime error: ",
		lazy.Regexp(`(\S+\.[A-Za-z][\w+]*:\d+:\d+: runtime error: .+)`)},
	{"UndefinedBehaviorSanitizer", "runtime error: ",
		lazy.Regexp(`(\S*(?::\d+|<unknown>|\+0x[0-9a-f]+\)): runtime error: ` + undefined + `.*)`)},
	{"UndefinedBehaviorSanitizer", "ubsan: ", lazy.Regexp(`^ubsan: ([a-z]+(?:-[a-z]+)+)(?: by 0x[0-9a-f]+)?$`)},
	{"a sanitizer", "Sanitizer: ", lazy.Regexp(`==\d+== ?(?:ERROR|WARNING): (` + sanitizers + `: .+)`)},
	{"a sanitizer", "Sanitizer: ", lazy.Regexp(`WARNING: (ThreadSanitizer: .+) \(pid=\d+\)$`)},
	{"a sanitizer", "Sanitizer: ",
		lazy.Regexp(`^SUMMARY: (` + sanitizers + `: (?:[a-z]+(?:-[a-z]+)+ |data race |[1-9]\d* byte).*)`)},
	{"Valgrind", "== ", lazy.Regexp(`==(?:[\d:.]+ )?\d+== (` + valgrindErrors + `.*)`)},
	{"the race detector", "DATA RACE", lazy.Regexp(`^WARNING: (DATA RACE)$`)},
}

var (
	colour = lazy.Regexp("\x1b\\[[0-9;]*m")
	// Addresses, and counts of what came before, differ from run to run.
	address = lazy.Regexp(`0x[0-9a-f]{8,}`)
	details = lazy.Regexp(` (?:on (?:unknown )?address|at pc|in loss record) .*|^[\d,]+ .*bytes in [\d,]+ `)
)

// reportIn words the report that a line of a target's log is, or returns "".
func reportIn(line []byte) string {
	if bytes.IndexByte(line, '\x1b') >= 0 {
		line = colour.ReplaceAll(line, nil)
	}
	i := slices.IndexFunc(checkers, func(c checker) bool {
		return bytes.Contains(line, []byte(c.clue)) && c.report.Match(line)
	})
	if i < 0 {
		return ""
	}
	words := checkers[i].report.FindSubmatch(line)[1]
	words = address.ReplaceAll(details.ReplaceAll(words, nil), []byte("0x…"))
	return checkers[i].name + " reported: " + cut(bytes.TrimSpace(words), logWidth)
}

// reportsToLog returns the variables that bring a sanitizer's reports back to
// standard error, where the environment would send them to a file.
func reportsToLog(environment []string) (variables []string) {
	for _, variable := range environment {
		name, options, _ := strings.Cut(variable, "=")
		switch {
		case !strings.Contains(options, "log_path"):
		case strings.HasSuffix(name, "SAN_OPTIONS"), name == "GORACE":
			variables = append(variables, variable+" log_path=stderr")
		}
	}
	return variables
}

// ChecksLeaks reports whether the target runs under Valgrind, or its executable
// has a sanitizer that looks for leaks as it ends.
func (l Launch) ChecksLeaks() bool {
	if slices.ContainsFunc(l.Command, func(word string) bool { return filepath.Base(word) == "valgrind" }) {
		return true
	}
	// The runner has read the file before, for its digest.
	program, _ := os.ReadFile(l.Executable)
	return bytes.Contains(program, []byte("__asan_init")) || bytes.Contains(program, []byte("__lsan_init"))
}
