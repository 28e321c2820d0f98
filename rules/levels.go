package rules

// @relation(TOR-TRACE-11, scope=file)

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

// A Component is a part of the software with its level, and how much it holds.
type Component struct {
	Name          string `json:"name"`
	SoftwareLevel string `json:"software_level"`
	Requirements  int    `json:"requirements"`
	Functions     int    `json:"functions"`
}

// higher picks of two levels the one that demands more.
func higher(a, b project.SoftwareLevel) project.SoftwareLevel { return min(a, b) }

// assignLevels gives each requirement and function the level of its component, or else the project's. Where a
// tag links items of two components, both are held to the higher level.
func (a *auditor) assignLevels() {
	s := a.Project.Settings
	if len(s.Components) == 0 {
		return
	}
	a.levels = map[string]project.SoftwareLevel{}
	counts := map[*project.Component]*Component{}
	a.report.Components = make([]Component, len(s.Components))
	for i := range s.Components {
		c := &s.Components[i]
		a.report.Components[i] = Component{Name: c.Name, SoftwareLevel: string(s.LevelOf(c))}
		counts[c] = &a.report.Components[i]
	}
	hold := func(subject string, c *project.Component) {
		level, known := a.levels[subject]
		if !known {
			level = s.LevelOf(c)
		}
		a.levels[subject] = higher(level, s.LevelOf(c))
	}
	owners := map[*trace.Node]*project.Component{}
	for _, n := range a.Graph.Requirements {
		owners[n] = s.ComponentOfRequirement(n.Requirement)
		hold(n.ID, owners[n])
		if owners[n] != nil {
			counts[owners[n]].Requirements++
		}
	}
	for i, f := range slices.Concat(a.Project.Code.Functions, a.Project.Code.Tests) {
		c, isTest := s.ComponentOf(f.File), i >= len(a.Project.Code.Functions)
		hold(f.Subject(), c)
		if c != nil && !isTest && !f.FileLevel {
			counts[c].Functions++
		}
		for _, tag := range f.Tags {
			n := a.Graph.Requirement(tag.ID)
			if owners[n] != nil {
				hold(f.Subject(), owners[n])
			}
			if n != nil && c != nil && !isTest {
				hold(n.ID, c)
			}
		}
	}
	a.reportLevels()
}

// reportLevels keeps the levels that are not the project's, by which a comparison tells that one was lowered.
func (a *auditor) reportLevels() {
	for _, tool := range a.Coverage.Code {
		for _, part := range tool.Functions {
			a.levels[part.Name] = a.levelOf(part.Name, "")
		}
	}
	a.report.Levels = map[string]string{}
	for subject, level := range a.levels {
		if level != a.Project.Settings.Project.SoftwareLevel {
			a.report.Levels[subject] = string(level)
		}
	}
}

// levelOf gives the software level of a subject. One that is no requirement, condition or function has that of
// the file in which it stands.
func (a *auditor) levelOf(subject, file string) project.SoftwareLevel {
	s := a.Project.Settings
	if len(s.Components) == 0 {
		return s.Project.SoftwareLevel
	}
	if level, known := a.levels[subject]; known {
		return level
	}
	if i := strings.LastIndex(subject, ".C"); i > 0 && a.Graph.Requirement(subject[:i]) != nil {
		return a.levels[subject[:i]]
	}
	if file == "" {
		file, _, _ = strings.Cut(subject, ":")
	}
	return s.LevelOf(s.ComponentOf(file))
}

func (a *auditor) demandsAt(objective string, level project.SoftwareLevel) bool {
	return strings.Contains(a.objectiveNamed[objective].levels, string(level))
}

func (a *auditor) independentAt(objective string, level project.SoftwareLevel) bool {
	return a.demandsAt(objective, level) && strings.Contains(a.objectiveNamed[objective].independent, string(level))
}

// levelsInUse lists the project's level and those of its components, the highest first.
func levelsInUse(s *project.Settings) []project.SoftwareLevel {
	levels := []project.SoftwareLevel{s.Project.SoftwareLevel}
	for i := range s.Components {
		levels = append(levels, s.LevelOf(&s.Components[i]))
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

// inUse keeps of some levels, such as "ABC", those that the project has.
func inUse(s *project.Settings, levels string) (kept string) {
	for _, level := range levelsInUse(s) {
		if strings.Contains(levels, string(level)) {
			kept += string(level)
		}
	}
	return kept
}

// atLevel reports whether the project, or one of its components, is at one of some levels.
func (a *auditor) atLevel(levels string) bool { return inUse(a.Project.Settings, levels) != "" }

// partsAt names what is at some levels. It is empty if that is all of the software, or none of it.
func (a *auditor) partsAt(levels string) string {
	s := a.Project.Settings
	if len(inUse(s, levels)) == len(levelsInUse(s)) {
		return ""
	}
	var at, others []string
	for i := range s.Components {
		if c := &s.Components[i]; strings.Contains(levels, string(s.LevelOf(c))) {
			at = append(at, c.Name)
		} else {
			others = append(others, c.Name)
		}
	}
	if strings.Contains(levels, string(s.Project.SoftwareLevel)) {
		return "all but " + strings.Join(others, ", ")
	}
	return strings.Join(at, ", ")
}

// LevelWords words the software level, as in "level A", with the components that have another.
func LevelWords(s *project.Settings) string {
	var others []string
	for i := range s.Components {
		if c := &s.Components[i]; s.LevelOf(c) != s.Project.SoftwareLevel {
			others = append(others, fmt.Sprintf("%s at %s", c.Name, s.LevelOf(c)))
		}
	}
	if others == nil {
		return "level " + string(s.Project.SoftwareLevel)
	}
	return fmt.Sprintf("level %s (%s)", s.Project.SoftwareLevel, strings.Join(others, ", "))
}

// LevelAsking gives the highest level in use that asks for a measure of the code, or nothing.
func LevelAsking(s *project.Settings, m project.Measure) string {
	for _, o := range objectivesOf(s, new(diag.List)) {
		if levels := inUse(s, o.levels); o.id == structuralObjectives[m] && levels != "" {
			return levels[:1]
		}
	}
	return ""
}
