// Package rules audits a project: it finds the gaps and defects in its trace and
// coverage, applies its waivers, and sorts the outcome by DO-178C objective.
//
// Call Audit, or pipeline.Audit, which gathers the Input from a repository. It runs
// nothing and reads no history itself. The JSON form of a Report is stored in
// packages, so keys are added and never changed.
package rules

// @relation(TOR-TRACE-9, scope=file)

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

// An Input is what the earlier stages know of a project.
type Input struct {
	Project  *project.Project
	Design   *ism.Design
	Graph    *trace.Graph
	Coverage *coverage.Report
	Notices  []project.Notice
	// Notes are what the run had to say of itself.
	Notes []string

	// History is empty for a project without a commit. Suspect links and stale results are then not looked for.
	History History
	// Tolerant has Audit go on past the errors that CheckInput reports. It is for an editor, and for no verdict.
	Tolerant bool
	// SkipObjectives leaves Report.Objectives empty, for a caller that shows only the findings.
	SkipObjectives bool

	// Repo must be nil unless History is given: the rules do not read git.
	//
	// Deprecated: give History, or let package pipeline do so.
	Repo *gitrepo.Repo
	// Deprecated: these only ever steered the reading of Repo.
	Commit      *gitrepo.Commit
	Uncommitted []string
	Cache       bool
	Progress    func(done, total int)
}

// A Report is the outcome of an audit.
type Report struct {
	// Findings are those that no waiver covers: errors first, then by rule, file
	// and line.
	Findings []Finding `json:"findings"`
	// Waivers lists every waiver, in force or not, with what it covers.
	Waivers    []*Waiver   `json:"waivers"`
	Objectives []Objective `json:"objectives"`
	// Notes say what could not be checked, and which rules are off.
	Notes []string `json:"notes"`
	// SoftwareLevel and Severity are the settings by which the findings were weighed.
	SoftwareLevel string                            `json:"software_level,omitempty"`
	Severity      map[project.Rule]project.Severity `json:"severity,omitempty"`
	// RequiredReviews are the words of [reviews] required.
	RequiredReviews []string `json:"required_reviews,omitempty"`
	// Components are those of the settings. Levels has each subject whose software level is not the project's.
	Components []Component       `json:"components,omitempty"`
	Levels     map[string]string `json:"levels,omitempty"`

	// Baseline is nil unless the project has accepted findings.
	Baseline *Baseline `json:"baseline,omitempty"`
	// Problems has every problem report, open or closed.
	Problems      []*Problem      `json:"problems,omitempty"`
	Confirmations []*Confirmation `json:"confirmations,omitempty"`
	// Justifications are the coverage by analysis, and Analysed their sums.
	Justifications []*Justification `json:"justifications,omitempty"`
	Analysed       []Analysed       `json:"coverage_by_analysis,omitempty"`
}

// A Finding is one gap or defect.
type Finding struct {
	Rule     project.Rule     `json:"rule"`
	Severity project.Severity `json:"severity"`
	// Subject is an ID, or "file:function". Related tells apart the findings of
	// one rule on one subject: it is the other end of a link, or a measure.
	Subject string `json:"subject"`
	Related string `json:"related,omitempty"`
	diag.Position
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Objective is the DO-178C objective on which it bears, if any.
	Objective string `json:"objective,omitempty"`
	// ProblemReports lists, for a failure, the open reports against its requirement, cases or code.
	ProblemReports string `json:"problem_reports,omitempty"`
	// Accepted is set for a finding of the baseline. It is as open as any other.
	Accepted bool `json:"accepted,omitempty"`

	// extent has a line for each case or line of code that falls short, so that a
	// finding which has grown is not taken for the old one.
	extent string
}

// Count returns the number of findings of a severity.
func (r *Report) Count(severity project.Severity) (n int) {
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			n++
		}
	}
	return n
}

// Since returns the findings that an earlier report does not have. One that has
// become an error, or has spread to further cases or lines, is new.
//
// @implements TOR-TRACE-17
func (r *Report) Since(earlier *Report) []Finding {
	parts := func(f Finding) (all []Finding) {
		for part := range strings.SplitSeq(f.extent, "\n") {
			all = append(all, Finding{
				Rule: f.Rule, Severity: f.Severity, Subject: f.Subject, Related: f.Related, extent: part,
			})
		}
		return all
	}
	known := make(map[Finding]int, len(earlier.Findings))
	for _, f := range earlier.Findings {
		for _, part := range parts(f) {
			known[part]++
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool {
		old := true
		for _, part := range parts(f) {
			known[part]--
			old = old && known[part] >= 0
		}
		return old
	})
}

// An auditor collects the findings of one audit.
type auditor struct {
	Input
	objectives     []objective
	objectiveNamed map[string]objective
	// levels holds the software level of requirements and functions, if the project has components.
	levels map[string]project.SoftwareLevel
	report *Report
	// raised holds the findings in short lists, so that none is copied as they grow.
	raised [][]Finding
	// rule is the entry of the catalogue whose check is running.
	rule     *rule
	subjects *subjects
	// confirmed holds the links that were reviewed, and against which wording.
	confirmed map[confirmation]bool
	accepted  []acceptance
	// problemNamed holds the problem reports by key, and openAgainst the open ones by item.
	problemNamed map[string]*Problem
	openAgainst  map[string][]*Problem
	openReports  []*Problem
	// analysed counts what the justifications account for of each gap.
	justifications []*Justification
	analysed       map[gapKey]int
	ctx            context.Context
	err            error
}

// CheckInput reports what is wrong with the project's waivers, confirmations and
// table [audit]. Audit does too; this is for a caller with long work before it.
func CheckInput(p *project.Project) error {
	_, err := newAuditor(Input{Project: p})
	return err
}

// @implements TOR-TRACE-10
func newAuditor(in Input) (*auditor, error) {
	a := &auditor{
		Input:    in,
		report:   &Report{Findings: []Finding{}, Notes: append([]string{}, in.Notes...)},
		subjects: newSubjects(in),
	}
	var problems diag.List
	settings := in.Project.Settings
	a.report.SoftwareLevel = string(settings.Project.SoftwareLevel)
	a.report.Severity = settings.Audit.Severity
	a.objectives = objectivesOf(settings, &problems)
	a.objectiveNamed = map[string]objective{}
	for _, o := range a.objectives {
		a.objectiveNamed[o.id] = o
	}
	a.report.RequiredReviews = settings.Reviews.Required
	a.checkChecklists(&problems)
	a.report.Waivers = readWaivers(in.Project.Tree, &problems)
	a.report.Confirmations = readConfirmations(in.Project.Tree, &problems)
	a.confirmed = confirmedLinks(a.report.Confirmations)
	a.accepted = readAccepted(in.Project.Tree, &problems)
	a.justifications = readJustifications(in.Project.Tree, &problems)
	a.report.Justifications = a.justifications
	for _, name := range slices.Sorted(maps.Keys(settings.Audit.Severity)) {
		checkRuleName(name, settings.At("audit.severity."+string(name)), &problems)
		if settings.Audit.Severity[name] == project.Off {
			a.notef("The rule %s is turned off in %s.", name, project.SettingsFile)
		}
	}
	return a, problems.Err()
}

// Audit applies every rule.
func Audit(ctx context.Context, in Input) (*Report, error) {
	if in.Repo != nil && in.History.RewordedLinks == nil {
		return nil, errNoHistory
	}
	a, err := newAuditor(in)
	if err != nil && !in.Tolerant {
		return nil, err
	}
	a.ctx = ctx
	if err := a.findGrants(); err != nil {
		return nil, fmt.Errorf("cannot tell who granted the waivers, confirmations and justifications: %w", err)
	}
	a.assignLevels()
	a.linkProblems()
	a.applyJustifications()
	a.check()
	a.pointToProblems()
	a.judgeConfirmations()
	if len(a.report.Waivers) > 0 {
		a.applyWaivers()
	}
	if len(a.raised) > 0 {
		a.report.Findings = sorted(slices.Insert(a.raised, 0, a.report.Findings)...)
	}
	a.markAccepted()
	if !in.SkipObjectives {
		a.report.Objectives = a.judgeObjectives()
	}
	return a.report, cmp.Or(a.err, ctx.Err())
}

// check runs the rules side by side, each with an auditor of its own, and gathers
// what they find in the order of the catalogue.
func (a *auditor) check() {
	var parts []*auditor
	var checking together.Group
	part := func(r *rule, check func(*auditor)) {
		own := *a
		own.rule = r
		own.report = &Report{}
		own.subjects = newSubjects(a.Input)
		parts = append(parts, &own)
		checking.Go(func() { check(&own) })
	}
	for i, r := range catalogue {
		if r.check != nil && a.Project.Settings.Audit.Severity[r.name] != project.Off {
			part(&catalogue[i], r.check)
		}
	}
	part(nil, (*auditor).records)
	part(nil, (*auditor).notices)
	checking.Wait()
	var found [][]Finding
	for _, p := range parts {
		found = append(found, p.raised...)
		a.report.Notes = append(a.report.Notes, p.report.Notes...)
		a.err = cmp.Or(a.err, p.err)
	}
	a.report.Findings = sorted(found...)
}

// notices raises what the other stages have found.
func (a *auditor) notices() {
	for _, n := range a.Notices {
		subject := cmp.Or(n.Subject, n.File)
		a.raiseAs(n.Rule, Finding{Subject: subject, Position: n.Position, Message: n.Message, Remedy: n.Remedy})
	}
}

// raiseAs raises a finding of a rule that has no check of its own.
func (a *auditor) raiseAs(name project.Rule, f Finding) {
	a.rule = ruleNamed(name)
	a.raise(f)
}

// raise completes a finding of the current rule. One that bears on an objective
// which the software level of its subject does not demand is at most a warning.
//
// @implements TOR-TRACE-10
func (a *auditor) raise(f Finding) {
	f.Rule = a.rule.name
	f.Remedy = cmp.Or(f.Remedy, a.rule.remedy)
	f.Severity = cmp.Or(f.Severity, a.rule.severity)
	if f.Objective != "" && a.rule.byLevel && !a.demandsAt(f.Objective, a.levelOf(f.Subject, f.File)) {
		f.Severity = project.Warning
	}
	f.Severity = cmp.Or(a.Project.Settings.Audit.Severity[f.Rule], f.Severity)
	if f.Severity == project.Off {
		return
	}
	const perList = 100
	if n := len(a.raised); n == 0 || len(a.raised[n-1]) == perList {
		a.raised = append(a.raised, make([]Finding, 0, perList))
	}
	last := &a.raised[len(a.raised)-1]
	*last = append(*last, f)
}

// raiseOn raises a finding about a requirement. The message follows its ID.
func (a *auditor) raiseOn(n *trace.Node, objective, format string, args ...any) {
	message := n.ID + " " + fmt.Sprintf(format, args...)
	a.raise(Finding{Subject: n.ID, Position: n.Position, Objective: objective, Message: message})
}

func (a *auditor) notef(format string, args ...any) {
	a.report.Notes = append(a.report.Notes, fmt.Sprintf(format, args...))
}

// sorted joins lists of findings in the order of a report. It sorts pointers,
// since a finding is large.
func sorted(lists ...[]Finding) []Finding {
	rank := map[project.Rule]int{}
	for i, r := range catalogue {
		rank[r.name] = i - len(catalogue)
	}
	total := 0
	for _, list := range lists {
		total += len(list)
	}
	order := make([]*Finding, 0, total)
	for _, list := range lists {
		for i := range list {
			order = append(order, &list[i])
		}
	}
	slices.SortStableFunc(order, func(f, g *Finding) int {
		if f.Severity != g.Severity || f.Rule != g.Rule {
			return cmp.Or(cmp.Compare(f.Severity, g.Severity), rank[f.Rule]-rank[g.Rule], cmp.Compare(f.Rule, g.Rule))
		}
		if byPlace := f.Compare(g.Position); byPlace != 0 {
			return byPlace
		}
		return cmp.Or(cmp.Compare(f.Subject, g.Subject), cmp.Compare(f.Related, g.Related))
	})
	all := make([]Finding, total)
	together.EachShort(total, func(i int) { all[i] = *order[i] })
	return all
}
