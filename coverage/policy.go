package coverage

// @relation(TOR-DIFF-7, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/project"
)

// A Policy is the settings that decide which findings an audit raises, and how much they weigh.
type Policy struct {
	// SoftwareLevel is empty for a package that does not state it.
	SoftwareLevel string
	Severity      map[project.Rule]project.Severity
	// Objectives are the IDs of those that are demanded.
	Objectives []string
	// In a project with components, Levels has the subjects that are not at SoftwareLevel, and DemandedAt the
	// levels at which each objective is demanded.
	Levels, DemandedAt map[string]string
	// RequiredReviews are the words of [reviews] required.
	RequiredReviews []string
}

// levelOf gives the software level of a finding's subject. A condition has that of its requirement.
func (p Policy) levelOf(f Finding) string {
	subject := f.Subject
	if i := strings.LastIndex(subject, ".C"); f.Rule == "uncovered-condition" && i > 0 {
		subject = subject[:i]
	}
	return cmp.Or(p.Levels[subject], p.SoftwareLevel)
}

// demands reports whether the objective of a finding is demanded of its subject.
func (p Policy) demands(f Finding) bool {
	levels := p.DemandedAt[f.Objective]
	return slices.Contains(p.Objectives, f.Objective) && (levels == "" || strings.Contains(levels, p.levelOf(f)))
}

// Account words a finding, with the setting that dropped it.
func (f Finding) Account() string {
	if f.DroppedBy == "" {
		return f.Message
	}
	return f.Message + "; dropped by " + f.DroppedBy
}

// onDemand reports whether a finding is raised only where its objective is demanded.
func (f Finding) onDemand() bool {
	return (f.Rule == "uncovered-code" || f.Rule == "unmeasured-code") && f.Related != string(project.StatementCoverage)
}

// relaxedSetting names the setting by which a finding of the older release is gone or,
// if it stays, is now only a warning. It is empty if no setting accounts for that.
func relaxedSetting(f Finding, stays bool, was, is Policy) string {
	severity := is.Severity[f.Rule]
	lowered := stays && f.Severity == project.Error
	released := was.demands(f) && !is.demands(f)
	lowerLevel := was.levelOf(f) < is.levelOf(f)
	switch {
	case severity == project.Off, lowered && severity == project.Warning:
		return fmt.Sprintf("%s = %q under [audit.severity]", f.Rule, severity)
	case lowered && was.Severity[f.Rule] == project.Error:
		return fmt.Sprintf("the removal of %s from [audit.severity]", f.Rule)
	case released && (lowered || f.onDemand()) && lowerLevel, lowered && lowerLevel && f.Rule == "uncovered-condition":
		return fmt.Sprintf("software_level = %q", is.levelOf(f))
	case released && (lowered || f.onDemand()):
		return fmt.Sprintf("the settings, which no longer demand objective %s", f.Objective)
	}
	return relaxedReviews(f, was, is)
}

// nameSettings marks the findings that are gone because the settings ask for less.
func nameSettings(gone, opened []Finding, was, is Policy) {
	key := func(f Finding) Finding { return Finding{Rule: f.Rule, Subject: f.Subject, Related: f.Related} }
	stays := make(map[Finding]bool, len(opened))
	for _, f := range opened {
		stays[key(f)] = true
	}
	for i, f := range gone {
		gone[i].DroppedBy = relaxedSetting(f, stays[key(f)], was, is)
	}
}
