package sections

// @relation(TOR-SHOWN-7, scope=file)

import (
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

const numberFact = "Document number"

func (x *index) cover(title string) report.Cover {
	settings := x.Project.Settings
	r := settings.Report
	reference := r.DocumentNumber
	if r.Revision != "" {
		reference = strings.TrimPrefix(reference+", revision "+r.Revision, ", ")
	}
	source, commit := "Work tree", plain("none: made from the work tree")
	if x.Commit != "" {
		source, commit = "Commit "+x.Commit[:min(len(x.Commit), 12)], code(x.Commit)
	}
	cover := report.Cover{
		Title: title, Project: settings.Project.Name, Reference: reference, Source: source, Marking: r.Marking,
		Unsigned: x.Signer == nil, Tool: strings.TrimSpace("dossier " + x.Version), Time: x.Time,
		Builder: x.Signer, Logo: x.Look.logo, Fallback: x.Look.font,
		Notice: "This document is evidence for a review. It does not itself show compliance with DO-178C, which people judge. " +
			`The names printed here prove nothing: "dossier verify" checks the signatures, and lists those added since the build.`,
	}
	if r.Letter() {
		cover.Paper = report.Letter
	}
	signature := []report.Fact{fact("Signature", status(report.Bad, report.UnsignedMark+": built without a key"))}
	if s := x.Signer; s != nil {
		signature = []report.Fact{fact("Signed by", plain(s.Name+", as "+s.Role)), fact("Certificate SHA-256", code(s.Fingerprint))}
	}
	cover.Facts = facts(append([]report.Fact{
		fact(numberFact, plain(r.DocumentNumber)),
		fact("Revision", plain(r.Revision)),
		fact("Software level", plain(shortened("DO-178C "+rules.LevelWords(settings), 300))),
		fact("Release", plain(shortened(strings.Join(x.Tags, ", "), 300))),
		fact("Source commit", commit),
		fact("Built", moment(x.Time)),
		fact("Built with", plain(cover.Tool)),
	}, signature...)...)
	return cover
}

// ownCover returns the cover of a document that goes with the report. Its number
// is the report's, followed by the name of its file.
func ownCover(cover report.Cover, settings project.ReportSettings, name string) report.Cover {
	if settings.DocumentNumber == "" {
		return cover
	}
	number := ownNumber(settings, name)
	cover.Reference = number + strings.TrimPrefix(cover.Reference, settings.DocumentNumber)
	cover.Facts = slices.Clone(cover.Facts)
	for i, f := range cover.Facts {
		if f.Name == numberFact {
			cover.Facts[i].Value = plain(number)
		}
	}
	return cover
}

func ownNumber(settings project.ReportSettings, name string) string {
	return settings.DocumentNumber + "-" + strings.ToUpper(name)
}

func moment(t time.Time) report.Cell {
	if t.IsZero() {
		return nil
	}
	return plain(t.UTC().Format("2 January 2006, 15:04:05 UTC"))
}
