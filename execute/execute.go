// Package execute runs a project's test cases on its target, unit by unit from
// the bottom up, and writes a record of each.
//
// Call Load, give Procedures.Monitored to the case generator, and pass its
// design to Procedures.Plan. Neither starts anything. The Campaign then has Run
// to execute the cases, and Merge to gather runs made elsewhere.
package execute

// @relation(TOR-VERDICT-1, scope=file)

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/oracle"
	"github.com/dossier/dossier/execute/internal/script"
	"github.com/dossier/dossier/execute/internal/unit"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// Procedures are a project's units, scripts and testlets, read but not run.
type Procedures struct {
	sources   language.Sources
	scripts   *script.Library
	cases     []*planned
	monitored map[*spec.Behaviour]language.Drive
	notices   []project.Notice
}

// A planned case knows its unit.
type planned struct {
	language.Case
	unit *unit.Unit
}

// Load reads the scripts and the files of every other language of cases, and
// arranges the units. Its error is a diag.List of all that is wrong with them.
func Load(p *project.Project) (*Procedures, error) {
	var problems diag.List
	units := unit.Build(p, &problems)
	scripts := script.Load(p, units, builtins, &problems)
	ps := &Procedures{sources: language.Sources{Project: p, Units: units, Scripts: scripts}, scripts: scripts, monitored: map[*spec.Behaviour]language.Drive{}}
	ps.cases = place(units, scripts.Cases, &problems)
	for _, load := range languages {
		suite, err := load(ps.sources)
		problems.Take(diag.Position{}, err)
		ps.cases, ps.notices = append(ps.cases, place(units, suite.Cases, &problems)...), append(ps.notices, suite.Notices...)
		for _, b := range suite.Monitored {
			ps.monitored[b] = suite.Drives[b]
		}
	}
	sortCases(ps.cases, &problems)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return ps, nil
}

func place(units *unit.Graph, cases []language.Case, problems *diag.List) []*planned {
	placed := make([]*planned, len(cases))
	for i, c := range cases {
		u, err := units.OfCase(c.Unit, c.Requirements, c.Position)
		problems.Take(c.Position, err)
		u = cmp.Or(u, units.Top)
		if c.Unit = u.Name; c.Requirements == nil {
			c.Requirements = []string{}
		}
		placed[i] = &planned{c, u}
	}
	return placed
}

func sortCases(cases []*planned, problems *diag.List) {
	slices.SortFunc(cases, func(a, b *planned) int { return cmp.Or(cmp.Compare(a.ID, b.ID), a.Compare(b.Position)) })
	for i := 1; i < len(cases); i++ {
		if c, earlier := cases[i], cases[i-1]; c.ID == earlier.ID {
			problems.Add(c.Position, fmt.Sprintf("the case %s is already defined at %s", c.ID, earlier.Position), "give each case an ID of its own")
		}
	}
}

// Monitored reports whether a requirement is left to monitors, and so is to get
// no generated cases. That is one with a phrase that only testlets give a meaning.
//
// @implements TOR-MONITOR-11
func (ps *Procedures) Monitored(b *spec.Behaviour) bool {
	_, monitored := ps.monitored[b]
	return monitored && !oracle.Binds(ps.scripts, b)
}

// A Campaign is all the cases of a project, ready to run any number of times.
type Campaign struct {
	sources language.Sources
	// cases are sorted by ID.
	cases   []*planned
	unbound []Unbound
	notices []project.Notice
	inputs  []project.Input
	// replays is set for a campaign that Replaying has made.
	replays bool
}

// Plan joins the generated cases of a design to the written ones.
func (ps *Procedures) Plan(d *ism.Design) (*Campaign, error) {
	var problems diag.List
	generated := oracle.Prepare(ps.sources.Project.Spec, d, ps.scripts, ps.monitored)
	c := &Campaign{sources: ps.sources, notices: slices.Clone(ps.notices), inputs: slices.Clone(ps.sources.Project.Inputs),
		cases: slices.Concat(ps.cases, place(ps.sources.Units, generated.Cases, &problems))}
	c.cases = append(c.cases, place(ps.sources.Units, ps.sequences(generated), &problems)...)
	sortCases(c.cases, &problems)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	purposes := map[script.Binder]string{script.Given: "establish", script.When: "raise", script.Then: "check"}
	for _, need := range generated.Unbound {
		u := Unbound{Binder: Binder(need.Binder), Phrase: need.Phrase, Requirements: slices.Sorted(maps.Keys(need.Places)), Position: need.First()}
		c.unbound = append(c.unbound, u)
		for _, id := range u.Requirements {
			c.notices = append(c.notices, project.Notice{Rule: "unbound-phrase", Subject: id, Problem: diag.Problem{Position: need.Places[id],
				Message: fmt.Sprintf("no script can %s %q, so cases of %s are unknown", purposes[need.Binder], u.Phrase, id),
				Remedy:  fmt.Sprintf("add %s(%q, f) to a script", u.Binder, u.Phrase)}})
		}
	}
	for _, b := range generated.Unused {
		c.notices = append(c.notices, project.Notice{Rule: "unused-binding", Subject: b.Position.File + ":" + b.Phrase, Problem: diag.Problem{Position: b.Position,
			Message: fmt.Sprintf("%s(%q) binds a phrase that no requirement has", b.Binder, b.Phrase),
			Remedy:  "word it as the requirement does, or remove it"}})
	}
	return c, nil
}

// Cases lists the cases of every language, sorted by ID.
func (c *Campaign) Cases() []record.Case {
	cases := make([]record.Case, len(c.cases))
	for i, p := range c.cases {
		cases[i] = p.Case.Case
	}
	return cases
}

// Units lists the units in the order of testing, without verdicts. What belongs
// to no declared unit forms one more, named after the project, above them all.
func (c *Campaign) Units() []record.Unit {
	var units []record.Unit
	for _, u := range c.units() {
		units = append(units, describe(u))
	}
	return units
}

func (c *Campaign) units() []*unit.Unit {
	g := c.sources.Units
	if g.Declared() && len(g.Top.Requirements) == 0 && !slices.ContainsFunc(c.cases, func(p *planned) bool { return p.unit == g.Top }) {
		return g.Units[:len(g.Units)-1]
	}
	return g.Units
}

func describe(u *unit.Unit) record.Unit {
	sorted := func(names []string) []string {
		names = append([]string{}, names...)
		// IDs come in a few long ascending runs, which the stable sort merges in half the time.
		slices.SortStableFunc(names, strings.Compare)
		return slices.Compact(names)
	}
	return record.Unit{Name: u.Name, Level: u.Level, Uses: sorted(u.Uses), Services: sorted(u.Services), Outputs: sorted(u.Outputs),
		Channels: sorted(u.Channels), Operations: sorted(u.Operations), Requirements: sorted(u.Requirements)}
}

// Notices lists what an audit should report: unbound-phrase, unused-binding and
// the doubts of the languages.
func (c *Campaign) Notices() []project.Notice { return c.notices }

// A Binder is the function of a script that binds a phrase.
type Binder string

// The binders: to establish a state, to raise an event, and to check a result.
const (
	Given Binder = "given"
	When  Binder = "when"
	Then  Binder = "then"
)

// An Unbound is a phrase that generated cases need and no script binds.
type Unbound struct {
	Binder Binder
	Phrase string
	// Requirements are those that have the phrase, sorted. Position is the first.
	Requirements []string
	diag.Position
}

// Unbound lists the missing bindings in order of position.
func (c *Campaign) Unbound() []Unbound { return c.unbound }

// Runnable is false for a project that has cases but no target to run them on.
// Run is then an error, and NotRun gives what can be said without it.
func (c *Campaign) Runnable() bool {
	return len(c.cases) == 0 || len(c.sources.Project.Settings.Targets) > 0
}

// NotRun returns a run with no records, whose units are judged by the imported
// results alone.
//
// @implements TOR-VERDICT-14
func (c *Campaign) NotRun() *record.Run {
	run := &record.Run{Records: []*record.Record{}}
	c.judgeUnits(run, c.unitResults(false), c.sources.Units.Top)
	return run
}

func (c *Campaign) unitResults(partial bool) *unit.Results {
	results := c.sources.Units.NewResults(partial)
	results.Import(c.sources.Project.Imported.Results)
	return results
}

// judgeUnits gives verdicts to the units that scope reaches.
func (c *Campaign) judgeUnits(run *record.Run, byUnit *unit.Results, scope *unit.Unit) {
	for _, u := range c.units() {
		described := describe(u)
		if described.Verdict, described.Reason = record.Unknown, "unit "+u.Name+" was not run"; scope.Reaches(u) {
			described.Verdict, described.Reason = byUnit.Verdict(u)
		}
		run.Units = append(run.Units, described)
	}
}
