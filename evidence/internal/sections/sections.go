// Package sections says what the review package holds: it turns the results of
// the earlier stages into the one document that every medium renders.
//
// Each chapter is a file. To add one, write its function and put it in chapters.
package sections

import (
	"slices"
	"time"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// chapters is the table of contents of the report, with the sheet of the workbook
// that has each chapter's text and short tables. A chapter has one number in every
// form, so those of report.pdf come first, and those of each other PDF together.
var chapters = []struct {
	make  func(*index) *report.Section
	sheet string
}{
	{(*index).summary, "Summary"},
	{(*index).objectives, "Summary"},
	{(*index).findings, "Summary"},
	{(*index).changes, "Summary"},
	{(*index).coverage, "Coverage"},
	{(*index).units, "Coverage"},
	{(*index).results, "Verification"},
	{(*index).reviews, "Verification"},
	{(*index).reading, "Summary"},
	{(*index).requirements, "Verification"},
	{(*index).traces, "Verification"},
	{(*index).cases, "Verification"},
	{(*index).models, "Verification"},
	{(*index).configuration, "Configuration"},
	{(*index).environment, "Configuration"},
}

// A Source is what the documents are made from.
type Source struct {
	Build
	Project *project.Project
	Design  *ism.Design
	// Units are in the order of testing, and none if the settings declare none.
	Units []record.Unit
	// Run is nil if nothing was run.
	Run      *record.Run
	Graph    *trace.Graph
	Coverage *coverage.Report
	// Audit and Changes may be nil. History ends with this release.
	Audit   *rules.Report
	Changes *coverage.Diff
	History []coverage.Milestone
	// Kit is for KitReport, and Citation for Report, where it may be nil.
	Kit      *kit.Run
	Citation *kit.Citation
}

// A Build says what a package was made from, by what and for whom.
type Build struct {
	// Commit is empty for a work tree.
	Commit string
	Tags   []string
	// Inputs are the files that dossier read. Rest is all else that the commit
	// holds, if a target ran.
	Inputs, Rest []project.Input
	Version      string
	Time         time.Time
	// Signer is nil for an unsigned package.
	Signer *Signer
	Look   Look
}

// A Signer is the one who signs a package as it is built.
type Signer = report.Approval

// Report returns the whole account, which trace.xlsx and index.html hold and Print divides.
func Report(source *Source) *report.Document {
	x := newIndex(source)
	settings := x.Project.Settings.Report
	document := &report.Document{Cover: x.cover(reportTitle(settings)), Entries: x.entries}
	for _, chapter := range chapters {
		section := chapter.make(x)
		if section != nil {
			section.Sheet = chapter.sheet
			document.Sections = append(document.Sections, section)
		}
	}
	listed := part("documents", "The documents of this package")
	about := chapter("about", "Documents and revisions",
		listed, part("revisions", "Revision history", revisionHistory(x.History)))
	about.Sheet = "Summary"
	document.Sections = slices.Insert(document.Sections, 1, about)
	document.Number("")
	listed.Blocks = []report.Block{documentList(settings, document.Sections)}
	return document
}

// entries yields the items that have a page of their own.
func (x *index) entries(yieldEntry func(report.Entry) bool) {
	remarks, recorded := x.remarks(), x.recordsAbout()
	yield := func(entry report.Entry) bool {
		entry.Blocks = append(entry.Blocks, recordBlocks(recorded[entry.Anchor])...)
		entry.Blocks = append(entry.Blocks, unreviewed(entry.Anchor, recorded[entry.Anchor])...)
		entry.Blocks = append(entry.Blocks, x.remarkBlocks(remarks[entry.Anchor])...)
		return yieldEntry(entry)
	}
	sources := &sourceLines{tree: x.Project.Tree}
	function := func(subject string) report.Entry {
		entry := x.functionEntry(subject)
		entry.Details = x.listings(subject, sources)
		return entry
	}
	_ = each(x.Graph.Requirements, x.requirementEntry, yield) &&
		each(x.Graph.Tests, x.testEntry, yield) &&
		each(x.subjects, function, yield) &&
		each(x.procedures, x.procedureEntry, yield) &&
		each(x.Design.Models, x.modelEntry, yield) &&
		each(x.Units, x.unitEntry, yield)
}

// each yields something for each item, and reports whether to go on.
func each[T, U any](items []T, made func(T) U, yield func(U) bool) bool {
	for _, item := range items {
		if !yield(made(item)) {
			return false
		}
	}
	return true
}
