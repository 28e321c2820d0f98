// Package problems reads problem reports from Markdown, and from what trackers export as CSV or as a workbook.
//
// Call Read. A state counts as open unless it is known to mean closed, so that no report is lost to a word.
package problems

// @relation(TOR-REC-11, scope=file)

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A draft is a report as it is written: the values of each field, in order.
type draft struct {
	at     diag.Position
	values map[field][]string
}

func newDraft(at diag.Position) *draft { return &draft{at: at, values: map[field][]string{}} }

func (d *draft) add(f field, value string) {
	if value = strings.TrimSpace(value); value != "" {
		d.values[f] = append(d.values[f], value)
	}
}

func (d *draft) text(f field) string { return project.Wording(strings.Join(d.values[f], ", ")) }

// bare reports whether a draft has nothing that only a report would have.
func (d *draft) bare() bool {
	return len(d.values[stateField])+len(d.values[classField])+len(d.values[affectsField]) == 0
}

// A reader gathers the reports of all files.
type reader struct {
	settings project.ProblemSettings
	// isItem reports whether a word is the ID of a requirement.
	isItem   func(word string) bool
	reports  []*project.ProblemReport
	byKey    map[string]*project.ProblemReport
	notices  []project.Notice
	problems diag.List
}

// Read returns the reports in the files, in order of writing. A report that has no field for the items that it
// affects is taken to affect the requirements whose IDs it mentions, which isItem tells.
func Read(tree source.Tree, paths []string, settings project.ProblemSettings, isItem func(string) bool) (
	[]*project.ProblemReport, []project.Notice, error,
) {
	r := &reader{settings: settings, isItem: isItem, byKey: map[string]*project.ProblemReport{}}
	for _, file := range paths {
		r.problems.Take(diag.Position{File: file}, r.readFile(tree, file))
	}
	return r.reports, r.notices, r.problems.Err()
}

func (r *reader) readFile(tree source.Tree, file string) error {
	if base := path.Base(file); strings.HasPrefix(base, "~$") || strings.HasPrefix(base, "._") {
		return nil // Office or macOS leaves such a file beside a document
	}
	data, err := tree.Read(file)
	if err != nil {
		return err
	}
	in := document.Input{Path: file, Data: data}
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".markdown":
		return r.readMarkdown(in)
	case ".csv", ".tsv":
		return r.readCSV(in)
	case ".xlsx", ".xlsm":
		return r.readWorkbook(in)
	}
	return in.Problem("no reader of problem reports knows this kind of file",
		"narrow paths under [problems], or save the file as .md, .csv, .tsv or .xlsx")
}

func (r *reader) decode(in document.Input) (string, error) {
	text, err := source.Decode(in.Path, in.Data, r.settings.Encoding)
	problem, failed := errors.AsType[diag.Problem](err)
	if failed && r.settings.Encoding == "" {
		problem.Remedy += `, or name its encoding under [problems], such as encoding = "windows-1252"`
		return "", problem
	}
	return text, err
}

func (r *reader) passOver(at diag.Position, message, remedy string) {
	r.notices = append(r.notices, project.Notice{
		Rule: document.UnreadContent, Problem: diag.Problem{Position: at, Message: message, Remedy: remedy},
	})
}

// take checks a draft, and adds its report.
//
// @implements TOR-INPUT-7
func (r *reader) take(d *draft) {
	report := &project.ProblemReport{
		ID: d.text(idField), Title: d.text(titleField), State: d.text(stateField), Position: d.at,
		Class: cmp.Or(d.text(classField), classAmong(d.values[labelsField])), Affects: r.affected(d),
		Justification: d.text(justificationField),
	}
	first := r.byKey[project.ProblemKey(report.ID)]
	switch {
	case report.ID == "":
		r.problems.Add(d.at, "this problem report has no ID", "give it one, or remove it")
	case first != nil:
		r.problems.Add(d.at, fmt.Sprintf("the problem report %s is already at %s", report.ID, first.Position),
			"give one of them a new ID, or keep only the latest export")
	case report.State == "":
		r.problems.Add(d.at, "the problem report "+report.ID+" has no state",
			`give it one, as in "State: open" or "State: closed"`)
	case len(d.values[stateField]) > 1:
		r.problems.Add(d.at, fmt.Sprintf("the problem report %s has several states: %s", report.ID, report.State),
			"keep the one that holds now")
	default:
		resolution := d.text(resolutionField)
		report.Open = r.isOpen(report.State, resolution)
		if telling(resolution, report.State) {
			report.State += " (" + resolution + ")"
		}
		r.byKey[project.ProblemKey(report.ID)] = report
		r.reports = append(r.reports, report)
	}
}

// affected lists the items of a report, each once.
func (r *reader) affected(d *draft) []string {
	items, seen := []string{}, map[string]bool{}
	add := func(item string) {
		if !seen[item] {
			seen[item] = true
			items = append(items, item)
		}
	}
	for _, value := range d.values[affectsField] {
		for _, item := range r.split(value) {
			add(item)
		}
	}
	if len(items) > 0 {
		return items
	}
	for _, text := range slices.Concat(d.values[titleField], d.values[labelsField], d.values[descriptionField]) {
		for _, word := range strings.FieldsFunc(text, outsideID) {
			if word = strings.Trim(word, "._-"); r.isItem(word) {
				add(word)
			}
		}
	}
	return items
}

func outsideID(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("._-", c)
}

// split cuts a list of items. Spaces separate only IDs, since the name of a test or a file may have some.
func (r *reader) split(list string) (items []string) {
	for _, item := range strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune(",;\n", c) }) {
		item = strings.TrimSuffix(strings.Trim(item, " \t`\"'[]"), ".")
		words := strings.Fields(item)
		switch {
		case slices.Contains([]string{"", "none", "na"}, document.Fold(item)):
		case !slices.ContainsFunc(words, func(word string) bool { return !r.isItem(word) }):
			items = append(items, words...)
		default:
			items = append(items, item)
		}
	}
	return items
}
