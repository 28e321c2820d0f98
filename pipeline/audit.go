package pipeline

// @relation(TOR-TRACE-9, scope=file)

import (
	"context"
	"fmt"
	"slices"

	"github.com/dossier/dossier/pipeline/internal/history"
	"github.com/dossier/dossier/pipeline/internal/outdated"
	"github.com/dossier/dossier/rules"
)

// Audit gives the findings and the coverage of a source, as "dossier audit" does. It is Recall, then Analysis.Audit.
//
// @implements TOR-INPUT-10
func Audit(ctx context.Context, s *Source, o Options) (*Analysis, error) {
	a, err := Recall(ctx, s, o)
	if err != nil {
		return nil, err
	}
	if err := a.Audit(ctx); err != nil {
		return nil, err
	}
	return a, nil
}

// Audit applies the rules to all that the stages saw, and keeps the outcome in a.Findings. Only history tells
// which imported coverage is out of date, so it also notes that in a.Coverage.
//
// @implements TOR-INPUT-10
func (a *Analysis) Audit(ctx context.Context) error {
	past, err := a.readHistory(ctx)
	if err != nil {
		return err
	}
	a.markOutdated(past.OutdatedReports)
	if len(a.Coverage.Code) > 0 && !a.SkipCoupling {
		a.addCoupling()
	}
	findings, err := rules.Audit(ctx, rules.Input{
		Project:  a.Project,
		Design:   a.Design,
		Graph:    a.Graph,
		Coverage: a.Coverage,
		Notices:  a.notices(),
		Notes:    slices.Concat(a.SettingsNotes(), a.Project.Notes, a.runNotes()),
		History:  past,
		Tolerant: a.inspector != nil,

		SkipObjectives: a.SkipObjectives,
	})
	if err != nil {
		return err
	}
	if a.ForeignRules != 0 {
		findings.Notes = append(findings.Notes, a.foreignNote())
	}
	a.Findings = findings
	return nil
}

func (a *Analysis) runNotes() (notes []string) {
	if a.Run != nil {
		for _, note := range a.Run.Notes {
			notes = append(notes, "Of the run: "+note+".")
		}
	}
	return notes
}

// readHistory finds nothing for a project without a commit.
func (a *Analysis) readHistory(ctx context.Context) (rules.History, error) {
	h, err := a.head()
	if err != nil || h.commit == nil {
		return rules.History{}, err
	}
	found, err := outdated.Find(ctx, outdated.Query{
		Project: a.Project, Graph: a.Graph, Repo: h.repo, Commit: *h.commit, Uncommitted: h.uncommitted,
	})
	if err != nil {
		return rules.History{}, fmt.Errorf("cannot tell whether the imported reports are up to date: %w", err)
	}
	links := history.Query{
		Project: a.Project, Graph: a.Graph, Repo: h.repo, Commit: *h.commit, Uncommitted: h.uncommitted,
		Cache: a.options.Cache, Progress: a.options.HistoryProgress,
	}
	return rules.History{
		RewordedLinks:   links.RewordedLinks,
		OutdatedReports: found.Reports,
		ReportNotes:     found.Notes,
		EntryAuthors:    links.EntryAuthors,
		FileAuthors:     links.FileAuthors,
	}, nil
}

// markOutdated notes in the coverage which of its imported reports are out of date.
func (a *Analysis) markOutdated(reports []rules.OutdatedReport) {
	var paths []string
	for _, r := range reports {
		if r.Requirement == nil {
			paths = append(paths, r.Path)
		}
	}
	for _, tool := range a.Coverage.Code {
		if tool.Imported {
			tool.MarkOutdated(paths...)
		}
	}
}
