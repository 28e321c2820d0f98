// Package logs judges operational requirements on a recording that belongs to no testlet.
// docs/assess.md describes it.
package logs

// @relation(TOR-MONITOR-20, scope=file)

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/monitor"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/model/spec"
)

// maxListed bounds the violations that an assessment lists.
const maxListed = 100

// Assess gives a verdict for each operational requirement, in order. The error is about the file.
func Assess(ctx context.Context, p *project.Project, tree source.Tree, path string) ([]record.Assessment, error) {
	behaviours := p.Spec.Operational()
	l, err := open(tree, path, p.Spec, p.Settings.Tests.Cycle())
	if err != nil {
		return nil, err
	}
	l.findAnswers(p.Spec)
	all := make([]record.Assessment, len(behaviours))
	var monitors []*monitor.Monitor
	var assessments []*record.Assessment
	for i, b := range behaviours {
		all[i] = record.Assessment{File: path, Requirement: b.Requirement, Verdict: record.Unknown}
		m, missing := monitor.Tie(b, l.find)
		switch {
		case b.Pattern != nil && b.Pattern.MissingFunctions() != nil:
			all[i].Reason = monitor.UndefinedFunction(b.Pattern.MissingFunctions()[0])
		case m == nil:
			all[i].Reason = "the log does not record " + strings.Join(missing, ", ")
		default:
			monitors, assessments = append(monitors, m), append(assessments, &all[i])
		}
	}
	// A requirement that goes from step to step is judged at the cycles, and any other on every row.
	for _, stepwise := range []bool{false, true} {
		concerned := func(m *monitor.Monitor) bool { return m.Stepwise() == stepwise }
		if ctx.Err() != nil || !slices.ContainsFunc(monitors, concerned) {
			continue
		}
		v, why := l.view(stepwise)
		var findings []signal.Finding
		if why == "" {
			findings = v.check(monitors, concerned)
		}
		for i, m := range monitors {
			own := findings[:min(len(m.Results), len(findings))]
			findings = findings[len(own):]
			if concerned(m) && why != "" {
				assessments[i].Reason = why
			} else if concerned(m) {
				v.conclude(assessments[i], m, own)
			}
		}
	}
	return all, ctx.Err()
}

// check gives findings for all the monitors, so that each template sees what the others call for.
// A pattern needs no other, and is left out where it is not concerned.
func (v *view) check(monitors []*monitor.Monitor, concerned func(*monitor.Monitor) bool) (all []signal.Finding) {
	idle := func(m *monitor.Monitor) bool { return m.Behaviour.Pattern != nil && !concerned(m) }
	findings, _ := monitor.Check(slices.DeleteFunc(slices.Clone(monitors), idle), v.Run)
	for _, m := range monitors {
		if idle(m) {
			all = append(all, signal.Finding{})
		} else {
			all, findings = append(all, findings[:len(m.Results)]...), findings[len(m.Results):]
		}
	}
	return all
}

// conclude starts from unknown. It says passed last, when nothing speaks against that.
func (v *view) conclude(a *record.Assessment, m *monitor.Monitor, findings []signal.Finding) {
	a.Reason = v.tooCoarse(m.Behaviour)
	if a.Reason != "" {
		return
	}
	var undecided string
	for _, f := range findings {
		a.Met += f.Met
		a.Count += len(f.Violated)
		for _, in := range f.Violated[:min(len(f.Violated), maxListed)] {
			a.Violations = append(a.Violations, v.violation(m, &f, in))
		}
		if f.Verdict() == record.Unknown && undecided == "" {
			undecided = f.Actual(v.Clock)
			if f.Met > 0 {
				undecided += fmt.Sprintf(" (demands met: %d)", f.Met)
			}
			if strings.Contains(undecided, " at ") && v.start != 0 {
				undecided += " (times count from the first row)"
			}
		}
		for _, d := range f.Demands {
			if !d.Shown && f.Verdict() == record.Passed {
				a.Unshown = append(a.Unshown, d.Name+": "+d.Lack)
			}
		}
	}
	slices.SortStableFunc(a.Violations, func(x, y record.Breach) int { return cmp.Compare(x.From, y.From) })
	a.Violations = a.Violations[:min(len(a.Violations), maxListed)]
	if a.Count > 0 {
		first := a.Violations[0]
		a.Verdict, a.Unshown = record.Failed, nil
		a.Reason = fmt.Sprintf("%s, expected %s", first.Seen, first.Expected)
		return
	}
	a.Reason = cmp.Or(v.flaw(m), undecided)
	if a.Reason == "" {
		a.Verdict = record.Passed
	}
}

// tooCoarse says why the rows can neither break nor keep a time of the requirement.
func (v *view) tooCoarse(b *spec.Behaviour) string {
	for _, limit := range b.Limits() {
		if v.sampled && limit.Time > 0 && limit.Time < v.period {
			return fmt.Sprintf("rows every %s cannot show a time of %s; record more often%s",
				show(v.period), limit, v.unitHint())
		}
	}
	return ""
}

func (v *view) violation(m *monitor.Monitor, f *signal.Finding, in record.Interval) record.Breach {
	b := record.Breach{Expected: f.Expected, Seen: m.Seen(v.Run, f, in.From)}
	b.From, b.Line = v.locate(in.From)
	b.To, b.LastLine = v.locate(in.To - 1)
	if m.Behaviour.Pattern == nil {
		b.Expected = f.Subject + " " + b.Expected
	}
	return b
}
