package qualify

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// shows looks for a pattern in the lines of a PDF or a workbook. A count is that of the different matches.
func shows(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 || len(args) > 3 || negated && len(args) > 2 {
		ts.Fatalf("usage: shows FILE PATTERN [COUNT], or ! shows FILE PATTERN")
	}
	pattern, err := regexp.Compile("(?m)" + args[1])
	ts.Check(err)
	read := pdfLines
	if path.Ext(args[0]) == ".xlsx" {
		read = workbookLines
	}
	lines, err := read([]byte(ts.ReadFile(args[0])))
	if err != nil {
		ts.Fatalf("cannot read %s: %s", args[0], err)
	}
	// Or a blank document would pass for one that shows no failure.
	if len(lines) == 0 {
		ts.Fatalf("%s has no text", args[0])
	}
	found := pattern.FindAllString(strings.Join(lines, "\n"), -1)
	ts.Logf("[found] %s", inBrief(found))
	if negated && len(found) > 0 {
		ts.Fatalf("it shows %s", inBrief(found))
	}
	if !negated && len(found) == 0 {
		ts.Fatalf("none of its %d lines shows that", len(lines))
	}
	different := len(slices.Compact(slices.Sorted(slices.Values(found))))
	if len(args) == 3 && strconv.Itoa(different) != args[2] {
		ts.Fatalf("it shows %d of those", different)
	}
}

// asLine puts one space between words, wherever they stood in a row.
func asLine(texts []string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}
