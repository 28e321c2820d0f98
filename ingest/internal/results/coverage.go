package results

// @relation(TOR-COV-6, scope=file)

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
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
	apart bool
	traits
	// made is when the report says that it was written, or zero.
	made    time.Time
	files   []*measured
	notices []project.Notice
}

// traits say what a format tells, and what it does not.
type traits struct {
	// ofCompiler says that the compiler's own tool wrote it. That knows no markers,
	// and marks a line that ran only in part.
	ofCompiler bool
	// numbered says that outcomes are known only by the numbers that some compiler gave them.
	numbered bool
	// counted says that of a line's outcomes only their number is known.
	counted bool
	// perCondition is how many obligations of MC/DC a condition has.
	perCondition int
}

// measured is one source file of a report.
type measured struct {
	// names are the ways to spell its path, the fullest first.
	names []string
	lines lines
	from  *report
	// dialect tells apart the programs that write one format.
	dialect string
	// starts gives the line on which each function starts, and checksums the MD5 of
	// each line's text, where the report has them.
	starts    map[string]int
	checksums map[int]string
	// functions has those whose calls the report counts.
	functions functions
}

func (r *report) file(names ...string) *measured {
	file := &measured{names: names, lines: lines{}, from: r, starts: map[string]int{}, checksums: map[int]string{}}
	file.functions = functions{}
	r.files = append(r.files, file)
	return file
}

// A Project is what reports of coverage are held against.
type Project struct {
	Tree source.Tree
	// Sources and Tests are the files of [code], sorted. With no sources, every file
	// but the tests counts as one.
	Sources, Tests []string
	PathMap        map[string]string
}

func (p Project) counts(path string) bool {
	_, isSource := slices.BinarySearch(p.Sources, path)
	_, isTest := slices.BinarySearch(p.Tests, path)
	return isSource || !isTest && len(p.Sources) == 0
}

// Coverage reads reports of structural coverage, each by its content, maps their
// paths to those of the tree, and holds them against the source. The reports of one
// tool are combined; those of two never are. A tool that measured no file of the
// project yields only a notice.
func Coverage(files []File, p Project) ([]*project.Structural, []project.Notice, error) {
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
	c := &combiner{Project: p, paths: newMapper(p.Tree.Paths(), p.PathMap), library: code.NewLibrary(p.Tree)}
	var all []*project.Structural
	for _, key := range slices.Sorted(maps.Keys(byTool)) {
		structural := c.combine(byTool[key])
		if len(structural.Files) > 0 {
			all = append(all, structural)
		}
	}
	return all, c.notices, nil
}

// A combiner makes one account of the reports of each tool.
type combiner struct {
	Project
	paths   *mapper
	library *code.Library
	notices []project.Notice
}

// @implements TOR-COV-10
func (c *combiner) combine(reports []*report) *project.Structural {
	first := reports[0]
	s := &project.Structural{
		Tool: first.tool, Criteria: map[project.Measure]string{},
		Measured: map[string][]string{}, Made: map[string]time.Time{},
	}
	byPath := map[string][]*measured{}
	for _, r := range reports {
		s.Reports, s.Made[r.path] = append(s.Reports, r.path), r.made
		c.place(r, byPath)
	}
	slices.Sort(s.Reports)
	s.Reports = slices.Compact(s.Reports)

	paths := slices.Sorted(maps.Keys(byPath))
	counted := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !c.counts(path) })
	// This also reads every macro, before any is needed.
	compiled := code.WithIncludes(counted, func(path string) []string { return c.library.Survey(path).Includes })
	var accounts []*account
	for _, path := range paths {
		a := &account{path: path, traits: first.traits, library: c.library, survey: &code.Survey{}}
		_, isCompiled := slices.BinarySearch(compiled, path)
		if isCompiled {
			a.survey = c.library.Survey(path)
		}
		for _, file := range byPath[path] {
			s.Measured[file.from.path] = append(s.Measured[file.from.path], path)
		}
		c.merge(a, c.fitting(a, byPath[path], s))
		for _, line := range a.lines {
			for _, m := range project.Measures {
				if line.has(m) {
					s.Criteria[m] = first.criteria[m]
				}
			}
		}
		_, isTest := slices.BinarySearch(c.Tests, path)
		a.included = isCompiled && !isTest && !c.counts(path)
		accounts = append(accounts, a)
	}
	for _, a := range accounts {
		a.criteria = s.Criteria
		c.checkMCDC(a, s.Tool)
		s.Files = append(s.Files, a.file())
	}
	return s
}

// place sorts the files of a report by their paths in the project.
func (c *combiner) place(r *report, byPath map[string][]*measured) {
	c.notices = append(c.notices, r.notices...)
	r.files = slices.DeleteFunc(r.files, func(f *measured) bool { return len(f.lines) == 0 })
	if len(r.files) == 0 {
		c.notices = append(c.notices, notice(incompleteReport, diag.Position{File: r.path, Line: 1},
			"the report covers no line", "check that the code was built for coverage and was run"))
	}
	var outside []string
	for i, path := range c.paths.place(r.files) {
		if path == "" {
			outside = append(outside, r.files[i].names[0])
		} else {
			byPath[path] = append(byPath[path], r.files[i])
		}
	}
	c.notices = append(c.notices, r.unmapped(outside)...)
}

// @implements TOR-COV-9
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

var lcovStart = lazy.Regexp(`^(?:#.*\s+)*(?:TN|SF|KF):`)

// @implements TOR-INPUT-4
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
	text, err := xmlscan.Decode(file.Path, data, "")
	if strings.Contains(text, "\x00") {
		return nil, problem(file.Path, 1, "this is not a coverage report in UTF-8 text", formats)
	} else if err != nil {
		return nil, err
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
