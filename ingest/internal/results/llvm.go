package results

// @relation(TOR-COV-6, scope=file)

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dossier/dossier/model/project"
)

type llvmExport struct {
	Files     []llvmFile     `json:"files"`
	Functions []llvmFunction `json:"functions"`
}

type llvmFile struct {
	Name string `json:"filename"`
	// Segments are line, column, count, has a count, starts a region, is a gap.
	Segments [][]scalar `json:"segments"`
	// Branches are line, column, end line, end column, times true, times false, ….
	Branches   [][]scalar      `json:"branches"`
	Expansions []llvmExpansion `json:"expansions"`
	// Decisions has those of a macro under the file that defines it.
	Decisions []llvmDecision `json:"mcdc_records"`
}

// An llvmExpansion is the use of a macro.
type llvmExpansion struct {
	Region   []scalar   `json:"source_region"`
	Branches [][]scalar `json:"branches"`
	// Files are those that the branches name by number.
	Files []string `json:"filenames"`
}

// A scalar is a number, or a boolean as 0 or 1.
type scalar float64

func (s *scalar) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "true":
		*s = 1
	case "false":
		*s = 0
	default:
		n, err := strconv.ParseFloat(string(text), 64)
		if *s = scalar(n); err != nil {
			return errRegion
		}
	}
	return nil
}

var errRegion = fmt.Errorf("a region is malformed, out of order or beyond line %d", maxLine)

func validRegion(fields []scalar, length int) bool {
	return len(fields) >= length && fields[0] >= 1 && fields[0] <= maxLine
}

func (r *report) readLLVM(document *jsonReport) error {
	r.tool = "llvm-cov"
	r.criteria = map[project.Measure]string{project.StatementCoverage: linesExecuted, project.DecisionCoverage: branchesTaken,
		project.MCDCCoverage: "clang's MC/DC, counting the conditions for which an independence pair ran, in decisions of two or more conditions"}
	r.traits = traits{ofCompiler: true, perCondition: 1}
	for _, export := range document.Data {
		byName := map[string]*measured{}
		for _, f := range export.Files {
			if f.Segments == nil {
				return errors.New("the export holds only a summary, as with -summary-only")
			}
			file := r.file(f.Name)
			byName[f.Name] = file
			if errors.Join(f.addLines(file.lines), f.addBranches(file.lines)) != nil {
				return fmt.Errorf("in %s, %w", f.Name, errRegion)
			}
		}
		for _, f := range export.Functions {
			if !f.valid() {
				return fmt.Errorf("in the function %s, %w", f.Name, errRegion)
			}
			if file := byName[f.file()]; file != nil {
				// The name of a static function has its file before it.
				start := int(f.Regions[0][0])
				file.starts[f.Name[strings.LastIndexAny(f.Name, ":;")+1:]] = start
				file.functions.add(f.Name, function{start, f.Regions[0][regionCount] > 0})
			}
		}
		export.addDecisions(byName)
	}
	return nil
}

// addLines derives lines from segments by llvm-cov's own rule: a line has the
// highest count of the region that runs into it and those that start on it.
func (f llvmFile) addLines(lines lines) error {
	const count, hasCount, isEntry, isGap = 2, 3, 4, 5
	for i, s := range f.Segments {
		if !validRegion(s, 5) || i > 0 && s[0] < f.Segments[i-1][0] {
			return errRegion
		}
	}
	var wrapped []scalar
	// unrunFrom is the line before, if a region that never ran goes on from its end.
	var unrunFrom *line
	for rest, number := f.Segments, 0; len(rest) > 0; number++ {
		if wrapped == nil || wrapped[hasCount] == 0 {
			number = int(rest[0][0])
		}
		n := 0
		for n < len(rest) && int(rest[n][0]) == number {
			n++
		}
		skipped := n > 0 && rest[0][hasCount] == 0 && rest[0][isEntry] == 1
		mapped := !skipped && wrapped != nil && wrapped[hasCount] == 1
		ran, partly := wrapped != nil && wrapped[count] > 0, false
		goesOn := false
		for _, s := range rest[:n] {
			partly, goesOn = partly || goesOn, false
			if s[hasCount] == 1 && s[isEntry] == 1 {
				mapped = true
				if len(s) <= isGap || s[isGap] == 0 {
					ran, goesOn = ran || s[count] > 0, s[count] == 0
				}
			}
			wrapped = s
		}
		rest = rest[n:]
		if !mapped {
			continue
		}
		// The brace of a block that never ran is no part of its line, if the next line shows the gap.
		if unrunFrom != nil && ran {
			unrunFrom.whole = false
		}
		unrunFrom = nil
		lines.at(number).executed(ran, partly)
		if goesOn {
			unrunFrom = lines[number]
		}
	}
	return nil
}

// addBranches counts a branch inside a macro on the line that uses the macro.
func (f llvmFile) addBranches(lines lines) error {
	seen := map[[2]scalar]int{}
	add := func(at, branch []scalar) error {
		if !validRegion(at, 2) || len(branch) < 6 {
			return errRegion
		}
		place := [2]scalar(at)
		for i, times := range branch[4:6] {
			lines.at(int(at[0])).record(outcome{measure: project.DecisionCoverage, decision: int(at[1]), index: 2*seen[place] + i}, times > 0)
		}
		seen[place]++
		return nil
	}
	for _, branch := range f.Branches {
		if err := add(branch, branch); err != nil {
			return err
		}
	}
	for _, macro := range f.Expansions {
		if !validRegion(macro.Region, 2) {
			return errRegion
		}
		for _, branch := range macro.Branches {
			if err := add(macro.Region, branch); err != nil {
				return err
			}
		}
	}
	return nil
}
