// Package unit arranges a target's services in units and levels, and gives the
// units their verdicts from the bottom up, as in Definitions 1 and 5 of Núñez,
// Pelayo and Rodríguez, "A formal methodology to test complex embedded systems".
package unit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// A Unit is a group of services.
type Unit struct {
	project.Unit
	// Level is 1 for a unit that uses none, and else one above the highest used.
	Level int
	// Requirements are those that belong to the unit, in order of writing. An ID may repeat.
	Requirements []string
	// Operations are those that the scripts define for it.
	Operations []string

	used []*Unit
	// below holds every unit that this one stands on, at any depth.
	below map[*Unit]bool
}

// Reaches reports whether other is u or a unit below it.
func (u *Unit) Reaches(other *Unit) bool { return u == other || u.below[other] }

// A Graph is the units of a project.
type Graph struct {
	// Units are in the order of testing: by level, then by name. Top is the last.
	Units []*Unit
	// Top takes whatever belongs to no declared unit, and stands on them all. In
	// a project without [[units]] it is the only one.
	Top *Unit

	byName, byService, bySignal map[string]*Unit
	// byRequirement is indexed on first use where there is one unit, since a project in prose never asks.
	byRequirement func() map[string]*Unit
}

// Build makes the graph of a project whose settings have passed their check.
func Build(p *project.Project, problems *diag.List) *Graph {
	g := &Graph{byName: map[string]*Unit{}, byService: map[string]*Unit{}, bySignal: map[string]*Unit{}}
	top := project.Unit{Name: p.Settings.Project.Name}
	used := map[string]bool{}
	for _, declared := range p.Settings.Units {
		u := &Unit{Unit: declared}
		g.Units, g.byName[u.Name] = append(g.Units, u), u
		for _, name := range u.Services {
			g.byService[name] = u
		}
		for _, name := range slices.Concat(u.Outputs, u.Channels) {
			g.bySignal[name] = u
		}
		for _, name := range u.Uses {
			used[name] = true
		}
	}
	for _, u := range g.Units {
		if !used[u.Name] {
			top.Uses = append(top.Uses, u.Name)
		}
	}
	for _, s := range p.Spec.Services {
		if g.byService[s.Name] == nil {
			top.Services = append(top.Services, s.Name)
		}
	}
	for g.byName[top.Name] != nil {
		top.Name += " (whole)"
	}
	g.Top = &Unit{Unit: top}
	g.Units, g.byName[top.Name] = append(g.Units, g.Top), g.Top
	g.place(g.Top)
	slices.SortFunc(g.Units, func(a, b *Unit) int { return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Name, b.Name)) })
	if g.Declared() {
		g.assign(p, problems)
	} else {
		g.assignAllToTop(p)
	}
	return g
}

func (g *Graph) place(u *Unit) {
	if u.Level > 0 {
		return
	}
	u.Level, u.below = 1, map[*Unit]bool{}
	for _, name := range u.Uses {
		lower := g.byName[name]
		g.place(lower)
		u.Level, u.used, u.below[lower] = max(u.Level, lower.Level+1), append(u.used, lower), true
		maps.Copy(u.below, lower.below)
	}
}

// Declared reports whether the project has [[units]].
func (g *Graph) Declared() bool { return len(g.Units) > 1 }

func (g *Graph) assignAllToTop(p *project.Project) {
	g.Top.Requirements = make([]string, len(p.Requirements))
	for i, r := range p.Requirements {
		g.Top.Requirements[i] = r.ID
	}
	g.byRequirement = sync.OnceValue(func() map[string]*Unit {
		units := make(map[string]*Unit, len(g.Top.Requirements))
		for _, id := range g.Top.Requirements {
			units[id] = g.Top
		}
		return units
	})
}

// assign gives each requirement its unit: by its service, by its attribute, or
// by the channels that it drives.
func (g *Graph) assign(p *project.Project, problems *diag.List) {
	interfaces := map[string]string{}
	for _, s := range p.Spec.Services {
		interfaces[s.Requirement] = s.Name
	}
	byRequirement := make(map[string]*Unit, len(p.Requirements))
	g.byRequirement = func() map[string]*Unit { return byRequirement }
	for _, r := range p.Requirements {
		service := interfaces[r.ID]
		if r.Behaviour != nil && r.Behaviour.Service != nil {
			service = r.Behaviour.Service.Name
		}
		u := g.byService[service]
		switch {
		case r.Unit != "":
			named, err := g.Named(r.Unit, r.Position)
			problems.Take(r.Position, err)
			if u != nil && named != nil && named != u {
				problems.Add(r.Position, fmt.Sprintf("%s says Unit: %s, but its service %s belongs to %s", r.ID, r.Unit, service, u.Name),
					"remove the attribute, or move the service")
			} else if u == nil && named != nil && named != g.Top && service != "" {
				problems.Add(r.Position, fmt.Sprintf("%s says Unit: %s, but its service %s belongs to no unit", r.ID, r.Unit, service),
					"add the service to that unit's services")
			}
			u = named
		case u == nil && service != "":
			u = g.Top
		case u == nil && r.Behaviour != nil:
			var driven []*Unit
			for _, v := range r.Behaviour.Results() {
				driven = append(driven, g.bySignal[v.Parameter.Name])
			}
			u = g.highest(driven)
		}
		if u != nil && byRequirement[r.ID] == nil {
			byRequirement[r.ID], u.Requirements = u, append(u.Requirements, r.ID)
		}
	}
}

// highest returns the one of the units that reaches all the others, or else Top.
func (g *Graph) highest(units []*Unit) *Unit {
	units = slices.DeleteFunc(units, func(u *Unit) bool { return u == nil })
	if len(units) == 0 {
		return g.Top
	}
	best := slices.MaxFunc(units, func(a, b *Unit) int { return cmp.Compare(a.Level, b.Level) })
	if slices.ContainsFunc(units, func(u *Unit) bool { return !best.Reaches(u) }) {
		return g.Top
	}
	return best
}

// Named returns the unit of a name that a user wrote at the given place.
func (g *Graph) Named(name string, at diag.Position) (*Unit, error) {
	if u := g.byName[name]; u != nil {
		return u, nil
	}
	return nil, diag.Problem{Position: at, Message: "there is no unit " + name,
		Remedy: diag.Suggest(name, maps.Keys(g.byName), "declare it under [[units]] in "+project.SettingsFile)}
}

// OfService returns the unit that lists an input service, or nil.
func (g *Graph) OfService(name string) *Unit { return g.byService[name] }

// OfSignal returns the unit that lists an output service or a channel, or nil.
func (g *Graph) OfSignal(name string) *Unit { return g.bySignal[name] }

// OfRequirement returns the unit that a requirement belongs to, or nil.
func (g *Graph) OfRequirement(id string) *Unit { return g.byRequirement()[id] }

// OfCase returns the unit of a case: the one named, if any, and else the
// highest among its requirements' units.
func (g *Graph) OfCase(named string, requirements []string, at diag.Position) (*Unit, error) {
	if named == "" {
		units := make([]*Unit, len(requirements))
		for i, id := range requirements {
			units[i] = g.byRequirement()[id]
		}
		return g.highest(units), nil
	}
	u, err := g.Named(named, at)
	if err != nil {
		return nil, err
	}
	for _, id := range requirements {
		if owner := g.byRequirement()[id]; owner != nil && owner != g.Top && !u.Reaches(owner) {
			return nil, diag.Problem{Position: at,
				Message: fmt.Sprintf("a test of unit %s verifies %s, which belongs to %s", u.Name, id, owner.Name),
				Remedy:  fmt.Sprintf("put the test in %s or in a unit above it", owner.Name)}
		}
	}
	return u, nil
}
