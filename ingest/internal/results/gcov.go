package results

// @relation(TOR-COV-6, scope=file)

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
)

// jsonReport has the keys of all three JSON formats.
type jsonReport struct {
	GCC       string `json:"gcc_version"`
	Directory string `json:"current_working_directory"`
	Gcovr     string `json:"gcovr/format_version"`
	Files     []struct {
		File  string     `json:"file"`
		Lines []gcovLine `json:"lines"`
		// Functions have their line under one key in gcov, and under the other in gcovr.
		Functions []struct {
			Name       string   `json:"name"`
			StartLine  int      `json:"start_line"`
			LineNumber int      `json:"lineno"`
			Demangled  string   `json:"demangled_name"`
			Calls      *float64 `json:"execution_count"`
		} `json:"functions"`
	} `json:"files"`

	Type string       `json:"type"`
	Data []llvmExport `json:"data"`
}

// readJSON reads one document or, as `gcov --stdout` writes them, several.
func readJSON(path, text string) (reports []*report, err error) {
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	allowance := allowanceOf(text)
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var document jsonReport
		start := decoder.InputOffset()
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return reports, nil
		} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, problem(path, lineAt(syntax.Offset), "the JSON is malformed: "+syntax.Error(), writeAgain)
		} else if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, problem(path, lineAt(int64(len(text))), "the JSON breaks off", writeAgain)
		}
		if err == nil {
			err = allowance.spendOn(&document)
		}
		r := &report{path: path}
		switch mismatch, _ := errors.AsType[*json.UnmarshalTypeError](err); {
		case document.Type != "llvm.coverage.json.export" && document.GCC == "" && document.Gcovr == "":
			return nil, problem(path, lineAt(start), "this JSON is not a line-by-line coverage report of a known tool", formats)
		case mismatch != nil:
			return nil, problem(path, lineAt(start+mismatch.Offset), fmt.Sprintf("%s cannot be a %s", mismatch.Field, mismatch.Value), writeAgain)
		case err != nil:
		case document.GCC == "" && document.Gcovr == "":
			err = r.readLLVM(&document)
		default:
			err = r.readGcov(&document)
		}
		if err != nil {
			return nil, problem(path, lineAt(start), err.Error(), writeAgain)
		}
		reports = append(reports, r)
	}
}

type gcovLine struct {
	Number   int     `json:"line_number"`
	Function string  `json:"function_name"`
	Count    float64 `json:"count"`
	Partial  bool    `json:"unexecuted_block"`
	NoCode   bool    `json:"gcovr/noncode"`
	Excluded bool    `json:"gcovr/excluded"`
	Checksum string  `json:"gcovr/md5"`
	Branches []struct {
		Count        float64 `json:"count"`
		FallsThrough bool    `json:"fallthrough"`
		Throws       bool    `json:"throw"`
		Excluded     bool    `json:"gcovr/excluded"`
	} `json:"branches"`
	Conditions []struct {
		Count        int   `json:"count"`
		Covered      int   `json:"covered"`
		MissingTrue  []int `json:"not_covered_true"`
		MissingFalse []int `json:"not_covered_false"`
		Excluded     bool  `json:"gcovr/excluded"`
	} `json:"conditions"`
}

// readGcov reads gcov's JSON and gcovr's, which grew from it.
func (r *report) readGcov(document *jsonReport) error {
	r.tool = "gcov " + document.GCC
	r.traits = traits{ofCompiler: true, perCondition: 2}
	if document.Gcovr != "" {
		r.tool, r.traits = "gcovr", traits{numbered: true, perCondition: 2}
	}
	r.criteria = map[project.Measure]string{project.StatementCoverage: linesExecuted, project.DecisionCoverage: branchesTaken, project.MCDCCoverage: maskingMCDC}
	for _, f := range document.Files {
		file := r.file(within([]string{document.Directory}, f.File)...)
		for _, listed := range f.Functions {
			start := max(listed.StartLine, listed.LineNumber)
			file.starts[listed.Name] = start
			if listed.Calls != nil {
				file.functions.add(cmp.Or(listed.Demangled, listed.Name), function{start, *listed.Calls > 0})
			}
		}
		for _, l := range f.Lines {
			if l.Number < 0 || l.Number > maxLine {
				return fmt.Errorf("%s has a line %d, which is not between 1 and %d", f.File, l.Number, maxLine)
			} else if l.NoCode && !l.Excluded {
				continue
			}
			if l.Checksum != "" {
				file.checksums[l.Number] = l.Checksum
			}
			if err := l.addTo(file.lines.at(l.Number)); err != nil {
				return fmt.Errorf("line %d of %s %w", l.Number, f.File, err)
			}
		}
	}
	return nil
}

// @implements TOR-COV-7
func (l gcovLine) addTo(line *line) error {
	if !l.NoCode {
		line.executed(l.Count > 0, l.Partial)
	}
	line.exclude(project.StatementCoverage, l.Excluded)
	for i, branch := range l.Branches {
		o := outcome{measure: project.DecisionCoverage, instance: l.Function, index: i}
		if branch.FallsThrough {
			o.owner = "fallthrough"
		} else if branch.Throws {
			o.owner = "throw"
		}
		line.record(o, branch.Count > 0)
		line.exclude(project.DecisionCoverage, l.Excluded || branch.Excluded)
	}
	for i, c := range l.Conditions {
		line.exclude(project.MCDCCoverage, l.Excluded || c.Excluded)
		if c.Count > maxOutcomes || c.Count%2 != 0 {
			return fmt.Errorf("has %d outcomes of conditions, which is odd or above %d", c.Count, maxOutcomes)
		}
		covered := 0
		for index := range c.Count {
			sense, missing := true, c.MissingTrue
			if index%2 == 1 {
				sense, missing = false, c.MissingFalse
			}
			o := conditionOutcome(i, len(l.Conditions), index/2, sense)
			o.instance = l.Function
			shown := c.Covered > 0 && !slices.Contains(missing, index/2)
			if line.record(o, shown); shown {
				covered++
			}
		}
		// gcovr empties the lists of a decision that it excludes.
		if covered != c.Covered && !l.Excluded && !c.Excluded {
			return errors.New("has a count of covered conditions that its lists of missing ones contradict")
		}
	}
	return nil
}

func conditionLabel(decision, decisions, condition int) string {
	if decisions > 1 {
		return fmt.Sprintf("decision %d, condition %d", decision+1, condition+1)
	}
	return fmt.Sprintf("condition %d", condition+1)
}

func conditionOutcome(decision, decisions, condition int, sense bool) outcome {
	return outcome{measure: project.MCDCCoverage, decision: decision, index: condition,
		label: fmt.Sprintf("%s %t", conditionLabel(decision, decisions, condition), sense)}
}
