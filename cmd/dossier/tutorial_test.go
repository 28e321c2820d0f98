package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["follow"] = follow }

// fencedBlock also takes the line before it, if that names a file.
var fencedBlock = regexp.MustCompile("(?ms)^(?:(Write|Add to) `([^`]+)`:\n\n)?```(\\w+)\n(.*?)^```$")

// follow is "follow PAGE". It does what a page of the manual says: it writes
// the files, runs the lines of each sh block, and demands that they print each
// line of a text block that comes next.
func follow(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: follow PAGE")
	}
	page := ts.ReadFile(filepath.Join(ts.Getenv("REPO"), "docs", args[0]))
	var printed string
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		verb, file, language, body := block[1], ts.MkAbs(block[2]), block[3], block[4]
		switch {
		case verb == "Write":
			ts.Check(os.MkdirAll(filepath.Dir(file), 0o777))
			ts.Check(os.WriteFile(file, []byte(body), 0o666))
		case verb == "Add to":
			ts.Check(edit(file, "", "\n"+body))
		case language == "sh":
			printed = runLines(ts, body)
		case language == "text":
			for line := range strings.Lines(body) {
				if !strings.Contains(printed, strings.TrimSpace(line)) {
					ts.Fatalf("the commands do not print %q", line)
				}
			}
		default:
			ts.Fatalf("the page does not say what to do with:\n%s", body)
		}
	}
}

// runLines demands exit status 0, unless a line ends in "# exits 1".
func runLines(ts *testscript.TestScript, commands string) (printed string) {
	for line := range strings.Lines(commands) {
		_, status, stated := strings.Cut(strings.TrimSpace(line), "# exits ")
		if !stated {
			status = "0"
		}
		exits(ts, false, []string{status, "sh", "-c", line})
		printed += ts.ReadFile("stdout")
	}
	return printed
}
