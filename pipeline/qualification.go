package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline/jsondoc"
	"github.com/dossier/dossier/rules"
)

const (
	// Only the package of a run of the qualification kit has this one.
	kitFile = "data/qualification.json"
	// Only a package that cites such a run has this one.
	citationFile = "data/citation.json"
)

type kitDocument struct {
	Schema int `json:"schema"`
	*kit.Run
	Outcome kit.Outcome `json:"outcome"`
}

type citationDocument struct {
	Schema int `json:"schema"`
	*kit.Citation
}

// BuildKit is Build for the commit that "dossier qualify" makes of the kit and its results. The requirements are
// traced and judged as any others. The documents are about a tool, and name no objective for airborne software.
func BuildKit(ctx context.Context, s *Source, o BuildOptions) (*Built, error) {
	o.ofKit = true
	return Build(ctx, s, o)
}

// IsOfKit reports whether the package in a folder is one that BuildKit made. It checks nothing else.
func IsOfKit(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, kitFile))
	return err == nil
}

// addQualification makes the audited build that of a run of the kit, or one that cites a run, or neither.
func (b *Built) addQualification(ofKit bool, cited *kit.Citation) error {
	b.Citation = cited
	if !ofKit {
		return nil
	}
	b.Findings.Objectives = []rules.Objective{}
	b.Findings.SoftwareLevel = ""
	callUnknown(b.Coverage)
	run := &kit.Run{Files: map[string][]byte{}}
	for _, path := range b.Tree.Paths() {
		data, err := b.Tree.Read(path)
		if err != nil {
			return err
		}
		run.Files[path] = data
	}
	if err := json.Unmarshal(run.Files[kit.RunFile], run); err != nil {
		return fmt.Errorf("%s holds no run of the qualification kit: %w", kit.RunFile, err)
	}
	b.Kit = run
	return nil
}

// callUnknown gives one status to each requirement with a case that did not start or did not end. JUnit, by which
// the results came, can only call those skipped.
func callUnknown(measured *coverage.Report) {
	for _, r := range measured.Requirements {
		if r.Status == coverage.NotRun {
			r.Status = coverage.Unknown
			measured.Summary.Statuses[coverage.NotRun]--
			measured.Summary.Statuses[coverage.Unknown]++
		}
	}
}

// qualifyAsStored takes a package's word for what it is and what it cites, but not for the caveats that follow.
func (b *Built) qualifyAsStored(p *evidence.Package) error {
	ofKit := p.Files[kitFile] != nil
	if p.Files[citationFile] == nil {
		return b.addQualification(ofKit, nil)
	}
	stored, err := readData[citationDocument](p.Files, citationFile)
	if err != nil {
		return err
	}
	if stored.Citation != nil {
		stored.Caveats = caveats(stored.Citation)
	}
	return b.addQualification(ofKit, stored.Citation)
}

// keepQualification adds the data of a citation or a run and, for an auditor, the run's scripts and logs.
func (b *Built) keepQualification(files evidence.Files) (err error) {
	if b.Citation != nil {
		files[citationFile], err = json.Marshal(citationDocument{Schema: jsondoc.Schema, Citation: b.Citation})
	}
	if b.Kit == nil || err != nil {
		return err
	}
	kept := maps.Clone(b.Kit.Files)
	maps.DeleteFunc(kept, func(path string, _ []byte) bool {
		return path == project.SettingsFile || path == kit.RunFile || strings.HasSuffix(path, ".xml")
	})
	maps.Copy(files, kept)
	files[kitFile], err = json.Marshal(kitDocument{Schema: jsondoc.Schema, Run: b.Kit, Outcome: b.KitOutcome()})
	return err
}

// KitOutcome sorts the requirements of a run of the kit by their status.
func (b *Built) KitOutcome() kit.Outcome {
	outcome := kit.Outcome{Failed: []string{}, Unknown: []string{}}
	for _, r := range b.Coverage.Requirements {
		switch r.Status {
		case coverage.Verified:
			outcome.Verified++
		case coverage.Failed, coverage.Error:
			outcome.Failed = append(outcome.Failed, r.ID)
		default:
			outcome.Unknown = append(outcome.Unknown, r.ID)
		}
	}
	return outcome
}
