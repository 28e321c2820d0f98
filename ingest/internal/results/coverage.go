package results

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/source"
)

// The limits of a line's number, and of the outcomes that a report may claim
// for one line without listing them.
const (
	maxLine     = 2_000_000
	maxOutcomes = 10_000
)

// A report is what one run of a tool wrote, with its own paths.
type report struct {
	path, tool string
	// criteria words each measure that the format can hold.
	criteria map[project.Measure]string
	// apart says that the format does not tell whose MC/DC it carries, so that it
	// may not be combined with another report.
	apart   bool
	files   []*measured
	notices []project.Notice
}

// measured is one source file of a report.
type measured struct {
	// names are the ways to spell its path, the fullest first.
	names []string
	lines lines
}

type lines map[int]*line

type line struct {
	// code says that it is executable, ran that some of it did, and whole that in
	// some run all of it did.
	code, ran, whole bool
	// outcomes says of each whether it is covered. Reports are combined outcome
	// by outcome, never by adding their counts.
	outcomes map[outcome]bool
}

// An outcome is one branch, or one obligation of MC/DC, on a line.
type outcome struct {
	measure project.Measure
	// owner and decision tell apart the instances and decisions that share the line.
	owner           string
	decision, index int
	// label words an obligation of MC/DC.
	label string
}

func (r *report) file(names ...string) *measured {
	r.files = append(r.files, &measured{names, lines{}})
	return r.files[len(r.files)-1]
}

func (l lines) at(number int) *line {
	if l[number] == nil {
		l[number] = &line{}
	}
	return l[number]
}

func (l *line) executed(ran, partly bool) {
	l.code, l.ran, l.whole = true, l.ran || ran, l.whole || ran && !partly
}

func (l *line) record(o outcome, covered bool) {
	if l.outcomes == nil {
		l.outcomes = map[outcome]bool{}
	}
	l.outcomes[o] = l.outcomes[o] || covered
}

// count records outcomes of which only the number is known. Combining two such
// lines then gives the better of them, which is all that is certain.
func (l *line) count(o outcome, covered, total int) {
	for o.index = 0; o.index < total; o.index++ {
		l.record(o, o.index < covered)
	}
}

func (l lines) merge(other lines) {
	for number, from := range other {
		to := l[number]
		if to == nil {
			l[number] = from
			continue
		}
		to.code, to.ran, to.whole = to.code || from.code, to.ran || from.ran, to.whole || from.whole
		for o, covered := range from.outcomes {
			to.record(o, covered)
		}
	}
}

func (l lines) measure() []project.MeasuredLine {
	var all []project.MeasuredLine
	for _, number := range slices.Sorted(maps.Keys(l)) {
		line := l[number]
		m := project.MeasuredLine{Line: number, Partial: line.ran && !line.whole}
		add := func(t *project.Tally, covered bool) {
			if t.Total++; covered {
				t.Covered++
			}
		}
		if line.code {
			add(&m.Statement, line.ran)
		}
		for o, covered := range line.outcomes {
			if add(m.Of(o.measure), covered); !covered && o.label != "" {
				m.Missing = append(m.Missing, o.label)
			}
		}
		slices.Sort(m.Missing)
		m.Missing = slices.Compact(m.Missing)
		all = append(all, m)
	}
	return all
}

// Coverage reads reports of structural coverage, each by its content, and maps
// their paths to those of the tree. The reports of one tool are combined; those
// of two never are. A tool that measured no file of the project yields only a
// notice.
func Coverage(files []File, paths []string, settings project.ResultsSettings) ([]*project.Structural, []project.Notice, error) {
	var problems diag.List
	byTool := map[string][]*report{}
	for _, file := range files {
		reports, err := parse(file)
		problems.Take(diag.Position{File: file.Path}, err)
		for _, r := range reports {
			key := r.tool
			if r.apart {
				key += "\x00" + r.path
			}
			byTool[key] = append(byTool[key], r)
		}
	}
	if len(byTool) == 0 || len(problems) > 0 {
		return nil, nil, problems.Err()
	}
	tree := newMapper(paths, settings.PathMap)
	var all []*project.Structural
	var notices []project.Notice
	for _, key := range slices.Sorted(maps.Keys(byTool)) {
		structural, more := combine(byTool[key], tree)
		if notices = append(notices, more...); len(structural.Files) > 0 {
			all = append(all, structural)
		}
	}
	return all, notices, nil
}

func combine(reports []*report, tree *mapper) (*project.Structural, []project.Notice) {
	s := &project.Structural{Tool: reports[0].tool, Criteria: map[project.Measure]string{}}
	var notices []project.Notice
	byPath := map[string]lines{}
	for _, r := range reports {
		s.Reports = append(s.Reports, r.path)
		notices = append(notices, r.notices...)
		if r.files = slices.DeleteFunc(r.files, func(f *measured) bool { return len(f.lines) == 0 }); len(r.files) == 0 {
			notices = append(notices, notice(incompleteReport, diag.Position{File: r.path, Line: 1},
				"the report covers no line", "check that the code was built for coverage and was run"))
		}
		var outside []string
		for i, path := range tree.place(r.files) {
			if path == "" {
				outside = append(outside, r.files[i].names[0])
			} else if byPath[path] == nil {
				byPath[path] = r.files[i].lines
			} else {
				byPath[path].merge(r.files[i].lines)
			}
		}
		notices = append(notices, r.unmapped(outside)...)
	}
	slices.Sort(s.Reports)
	s.Reports = slices.Compact(s.Reports)
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		s.Files = append(s.Files, &project.MeasuredFile{Path: path, Lines: byPath[path].measure()})
	}
	total := s.Total()
	for _, m := range project.Measures {
		if total.Of(m).Total > 0 {
			s.Criteria[m] = reports[0].criteria[m]
		}
	}
	return s, append(notices, withoutMCDC(s)...)
}

// withoutMCDC finds the files that gcc did not instrument for MC/DC while it did
// others, since they would else seem to have nothing left to cover.
func withoutMCDC(s *project.Structural) (notices []project.Notice) {
	if s.Criteria[project.MCDCCoverage] != maskingMCDC {
		return nil
	}
	for _, file := range s.Files {
		if total := file.Total(); total.Decision.Total > 0 && total.MCDC.Total == 0 {
			notices = append(notices, notice(incompleteReport, diag.Position{File: file.Path, Line: file.Lines[0].Line},
				s.Tool+" gives branches for this file but no MC/DC, as it does for others", "if it has conditions, compile it with -fcondition-coverage"))
		}
	}
	return notices
}

func (r *report) unmapped(names []string) []project.Notice {
	at := diag.Position{File: r.path, Line: 1}
	if len(names) < len(r.files) {
		names = slices.DeleteFunc(names, isSystemFile)
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) == 0 {
		return nil
	}
	list := strings.Join(names[:min(3, len(names))], ", ")
	if len(names) > 3 {
		list += fmt.Sprintf(" and %d more", len(names)-3)
	}
	return []project.Notice{notice(unmappedCoverage, at, "the coverage of "+list+" belongs to no single file of the project, and is left out",
		"set path_map under [results], or have the tool leave out what is not the project's")}
}

var lcovStart = regexp.MustCompile(`^(?:#.*\s+)*(?:TN|SF|KF):`)

func parse(file File) ([]*report, error) {
	data := file.Data
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(bytes.NewReader(data))
		var size int64
		if err == nil {
			// Counted first, so that refusing a huge file takes no memory.
			size, err = io.Copy(io.Discard, io.LimitReader(unpacked, source.MaxFileSize+1))
		}
		if err == nil && size > source.MaxFileSize {
			return nil, problem(file.Path, 0, fmt.Sprintf("the file unpacks to more than %d MiB", source.MaxFileSize>>20), "split the report")
		} else if err == nil {
			err = unpacked.Reset(bytes.NewReader(file.Data))
		}
		if data = make([]byte, size); err == nil {
			_, err = io.ReadFull(unpacked, data)
		}
		if err != nil {
			return nil, problem(file.Path, 0, "the file cannot be unpacked: "+err.Error(), writeAgain)
		}
	}
	text, err := source.Text(file.Path, data)
	if err != nil {
		return nil, problem(file.Path, 1, "this is not a coverage report in UTF-8 text", formats)
	}
	switch start := strings.TrimSpace(text); {
	case start == "":
		return nil, problem(file.Path, 1, "the file is empty", writeAgain)
	case start[0] == '<':
		return readCobertura(file.Path, text)
	case start[0] == '{':
		return readJSON(file.Path, text)
	case lcovStart.MatchString(start):
		return readLcov(file.Path, text)
	}
	return nil, problem(file.Path, 1, "this is not a coverage report of a known format", formats)
}

const formats = "give an lcov or Cobertura file, or the output of `gcov --json-format`, `gcovr --json` or `llvm-cov export`"

const (
	linesExecuted = "lines executed"
	branchesTaken = "branch outcomes taken, with each operand of && and || as a branch of its own"
	maskingMCDC   = "masking MC/DC, counting the true and the false outcome of each condition"
)
