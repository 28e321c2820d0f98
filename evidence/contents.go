package evidence

import (
	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/sections"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/rules"
	"github.com/dossier/dossier/trace"
)

// Contents is what a package reports.
type Contents struct {
	// Provenance is the same that Seal is given. Its Inputs are printed as the
	// configuration index, or the project's if it has none.
	Provenance Provenance
	// Signer is named on the covers. With none, every page is marked UNSIGNED.
	Signer  *Signer
	Project *project.Project
	Design  *ism.Design
	// Units are in the order of testing, with their verdicts if the cases have run.
	Units []record.Unit
	// Run is nil if no target was run.
	Run *record.Run
	// Graph holds the cases and their records, and Coverage is measured from it.
	Graph    *trace.Graph
	Coverage *coverage.Report
	// Audit holds the findings, waivers and objectives. If it is nil, their
	// sections say that no audit was made.
	Audit *rules.Report
	// Changes compares this release with its baseline, and is nil if it has none.
	Changes *coverage.Diff
	// History has the earlier releases, the oldest first, and ends with this one.
	History []coverage.Milestone
	// Kit makes the package that of a run of the qualification kit, and Citation cites one. Both may be nil.
	Kit      *kit.Run
	Citation *kit.Citation
}

// CheckLook reads the logo and the font that the settings name, and reports
// what is wrong with them. Render does too; calling this first saves a user from
// learning of a mistyped path after a long run.
func CheckLook(p *project.Project) error {
	_, err := sections.ReadLook(p)
	return err
}

func (c *Contents) source() (*sections.Source, error) {
	look, err := sections.ReadLook(c.Project)
	if err != nil {
		return nil, err
	}
	p := c.Provenance
	read, rest := project.SplitInputs(p.Inputs)
	source := &sections.Source{
		Build: sections.Build{
			Commit: p.Commit, Tags: p.Tags, Inputs: read, Rest: rest, Version: p.Version, Time: p.Time, Look: look,
		},
		Project: c.Project, Design: c.Design, Run: c.Run, Graph: c.Graph, Coverage: c.Coverage,
		Audit: c.Audit, Changes: c.Changes, History: c.History, Kit: c.Kit, Citation: c.Citation,
	}
	if len(p.Inputs) == 0 {
		source.Inputs = c.Project.Inputs
	}
	if len(c.Project.Settings.Units) > 0 {
		source.Units = c.Units
	}
	if s := c.Signer; s != nil {
		source.Signer = &sections.Signer{Name: s.Name(), Role: s.Role(), Fingerprint: s.Fingerprint()}
	}
	return source, nil
}
