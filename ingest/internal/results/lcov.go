package results

// @relation(TOR-COV-6, scope=file)

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// maxProblems is how many bad lines of one report are shown.
const maxProblems = 20

// readLcov reads a tracefile. Its summary lines (LF, LH and so on) are not
// used: tools get them wrong, and the records themselves say it all.
func readLcov(path, text string) ([]*report, error) {
	r := &report{path: path, tool: "lcov", criteria: map[project.Measure]string{
		project.StatementCoverage: linesExecuted,
		project.DecisionCoverage:  "branch outcomes taken",
		project.MCDCCoverage:      "MC/DC of a form that the report does not name, counting the true and the false outcome of each condition",
	}}
	r.traits = traits{numbered: true, perCondition: 2}
	// lcov and gcovr name the test, which llvm-cov never does.
	dialect := "unnamed"
	var problems diag.List
	var record *lcovRecord
	at := diag.Position{File: path}
	for row := range strings.Lines(text) {
		at.Line++
		key, value, _ := strings.Cut(strings.TrimSpace(row), ":")
		switch key {
		case "SF", "KF":
			if record != nil {
				problems.Add(at, "the record before this one has no end_of_record", writeAgain)
			}
			record = &lcovRecord{measured: r.file(value), seen: map[string]int{}, leaders: map[string]int{}}
			record.dialect = dialect
		case "TN":
			dialect = "named"
		case "FN", "FNDA", "FNL", "FNA":
			if record != nil {
				record.addFunction(key, value)
			}
		case "end_of_record":
			record = nil
		case "DA", "BRDA", "MCDC":
			if record == nil {
				problems.Add(at, key+" stands outside any file's record", writeAgain)
			} else if !record.add(key, strings.Split(value, ",")) {
				problems.Add(at, fmt.Sprintf("the %s line is malformed, or its line number is above %d", key, maxLine), writeAgain)
			}
			r.apart = r.apart || key == "MCDC"
		}
		if len(problems) >= maxProblems {
			return nil, problems.Err()
		}
	}
	if record != nil {
		problems.Add(at, "the report ends inside a record", writeAgain)
	}
	return []*report{r}, problems.Err()
}

type lcovRecord struct {
	*measured
	// seen counts the outcomes of one name, which instances of a template repeat.
	seen map[string]int
	// leaders gives the line of each numbered group of functions.
	leaders map[string]int
}

// addFunction takes the place or the calls of a function, whose name may have commas.
func (r *lcovRecord) addFunction(key, value string) {
	first, rest, _ := strings.Cut(value, ",")
	second, afterSecond, _ := strings.Cut(rest, ",")
	switch key {
	case "FN": // line, in lcov 2 the last line, name
		if isNumber(second) {
			rest = afterSecond
		}
		r.starts[rest], _ = strconv.Atoi(first)
	case "FNDA": // calls, name
		r.addCalls(rest, r.starts[rest], first)
	case "FNL": // group, line, last line
		r.leaders[first], _ = strconv.Atoi(second)
	case "FNA": // group, calls, name
		r.addCalls(afterSecond, r.leaders[first], second)
	}
}

func (r *lcovRecord) addCalls(name string, line int, count string) {
	calls, err := strconv.ParseFloat(count, 64)
	if err == nil {
		r.functions.add(name, function{line, calls > 0})
	}
}

// @implements TOR-COV-7
func (r *lcovRecord) add(key string, fields []string) bool {
	number, err := strconv.Atoi(fields[0])
	if err != nil || number < 0 || number > maxLine {
		return false
	}
	var o outcome
	var count string
	switch {
	case key == "DA" && len(fields) >= 2:
		count = fields[1]
		if len(fields) > 2 {
			r.checksums[number] = fields[2]
		}
	case key == "BRDA" && len(fields) >= 4:
		// line, block, branch, count; the branch may be an expression with commas
		o, count = outcome{measure: project.DecisionCoverage, owner: strings.Join(fields[:len(fields)-1], ",")}, fields[len(fields)-1]
	case key == "MCDC" && len(fields) >= 5 && (fields[2] == "t" || fields[2] == "f"):
		// line, size of the group, sense, count, index, expression
		index, err := strconv.Atoi(fields[4])
		if err != nil {
			return false
		}
		o, count = conditionOutcome(0, 1, index, fields[2] == "t"), fields[3]
		o.owner = strings.Join(fields[:3], ",") + "," + fields[4]
	default:
		return false
	}
	times, err := strconv.ParseFloat(count, 64)
	if err != nil && count != "-" {
		return false
	}
	if key == "DA" {
		r.lines.at(number).executed(times > 0, false)
		return true
	}
	o.decision = r.seen[o.owner]
	r.seen[o.owner]++
	r.lines.at(number).record(o, times > 0)
	return true
}
