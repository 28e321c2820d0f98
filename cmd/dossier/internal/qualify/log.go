package qualify

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A log holds so many lines of one command's output, and so many characters of a line. What a check found is
// logged apart.
const (
	linesIfPassed = 24
	linesIfNot    = 400
	keptWidth     = 1000
)

// tidy makes a log fit to keep: without the names of temporary folders, the environment, or pages of output.
func (s *session) tidy(script *scriptRun) string {
	keptLines := linesIfNot
	if script.ended {
		keptLines = linesIfPassed
	}
	log := script.log.String()
	header := strings.Index(log, "\n#")
	log = log[header+1:]
	log = strings.NewReplacer(
		s.scriptFile(), s.c.ScriptFile(),
		s.packageDir(), "$PACKAGE",
		s.out(), "$OUT",
		s.dir, "$WORK/..",
	).Replace(log)
	var tidied strings.Builder
	printed := 0
	for line := range strings.Lines(strings.TrimSpace(log) + "\n") {
		isOutput := !isOwnLine(line)
		if !isOutput && printed > keptLines {
			fmt.Fprintf(&tidied, "[%d more lines]\n", printed-keptLines)
		}
		printed++
		if !isOutput {
			printed = 0
		}
		if printed <= keptLines {
			tidied.WriteString(shortened(strings.TrimSuffix(line, "\n"), keptWidth) + "\n")
		}
	}
	return strings.ToValidUTF8(tidied.String(), "\uFFFD")
}

// isOwnLine tells the runner's lines from those of a program.
func isOwnLine(line string) bool {
	for _, start := range []string{"> ", "# ", "[stdout]", "[stderr]", "[exit ", "[found", "FAIL: ", "PASS\n"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}

// failureIn words the command at which a case failed.
func failureIn(log string, c Case) string {
	failure := regexp.MustCompile(`(?m)^FAIL: ` + regexp.QuoteMeta(c.ScriptFile()) + `:(\d+): (.*)`).FindStringSubmatch(log)
	if failure == nil {
		return "it did not reach its end; see its log"
	}
	lines := strings.Split(string(c.Script), "\n")
	number, _ := strconv.Atoi(failure[1])
	if number < 1 || number > len(lines) {
		return failure[2]
	}
	return fmt.Sprintf("line %d (%s): %s", number, strings.TrimSpace(lines[number-1]), failure[2])
}

func shortened(text string, width int) string {
	letters := []rune(text)
	if len(letters) <= width {
		return text
	}
	return string(letters[:width]) + "…"
}
