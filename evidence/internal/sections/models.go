package sections

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

const noModels = "No requirement follows a behaviour template that single cases can test, " +
	"so there are no input space models."

// A group is the models under one heading of a document, and all the
// requirements under it.
type group struct {
	title        string
	models       []*ism.Model
	requirements []*trace.Node
}

// groups divides the models by the outermost heading that tells any apart.
func (x *index) groups() []*group {
	models := x.Design.Models
	depth := 0
	for len(models) > 0 && !slices.ContainsFunc(models, func(m *ism.Model) bool {
		return depth+1 >= len(m.Section) || m.Section[depth] != models[0].Section[depth]
	}) {
		depth++
	}
	type key struct {
		level    project.Level
		headings string
	}
	keyOf := func(level project.Level, section []string) key {
		return key{level, strings.Join(section[:min(depth+1, len(section))], "\x00")}
	}
	var groups []*group
	byKey, ofModel := map[key]*group{}, map[*ism.Model]*group{}
	for _, m := range models {
		var level project.Level
		if ids := x.specifiedBy(m); len(ids) > 0 {
			level = x.Graph.Requirement(ids[0]).Level
		}
		k := keyOf(level, m.Section)
		if byKey[k] == nil {
			byKey[k] = &group{title: "Under no heading"}
			if groups = append(groups, byKey[k]); len(m.Section) > 0 {
				byKey[k].title = m.Section[depth]
			}
		}
		byKey[k].models, ofModel[m] = append(byKey[k].models, m), byKey[k]
	}
	for _, n := range x.Graph.Requirements {
		if g := cmp.Or(ofModel[x.modelOf[n.ID]], byKey[keyOf(n.Level, n.Section)]); g != nil {
			g.requirements = append(g.requirements, n)
		}
	}
	return groups
}

// specifiedBy lists a model's requirements on behaviour, and then the interface
// of its service. The model of a testlet's variation points has neither.
func (x *index) specifiedBy(m *ism.Model) []string {
	var ids []string
	for _, b := range m.Behaviours {
		ids = append(ids, b.Requirement)
	}
	if m.Service != nil {
		ids = append(ids, m.Service.Requirement)
	}
	return ids
}

func (x *index) models() *report.Section {
	section := chapter("models", "Input space models")
	if len(x.Design.Models) == 0 {
		section.Blocks = absent(noModels)
		return section
	}
	cases := map[*ism.Model]int{}
	for _, c := range x.Design.Cases {
		cases[c.Model.Whole()]++
	}
	section.Parts = []*report.Section{
		part("model-statistics", "Statistics by section", x.statistics(true)),
		part("model-list", "Models", &report.Table{
			Sheet: "Models", Note: "One model for each service, and one for the operational requirements of each section. ism.pdf prints each after its requirements.",
			Columns: report.Columns("Model", "Requirements", "Parameters", "Test values", "Constraints", "Cases"),
			Rows: report.Each(x.Design.Models, func(m *ism.Model) report.Row {
				values := 0
				for _, p := range m.Parameters {
					values += len(p.Tried())
				}
				return report.Row{Anchor: x.model(m.Name).Link, Cells: []report.Cell{one(x.model(m.Name)), report.Count(len(m.Behaviours)),
					report.Count(len(m.Parameters)), report.Count(values), report.Count(len(m.Constraints)), report.Count(cases[m])}}
			}),
		}, report.For(report.Workbook, x.valueSheet())),
	}
	return section
}

// statistics counts the models of each section, as Table 3 of the paper on input
// space models does, and if executed is set gives what running their cases showed.
func (x *index) statistics(executed bool) *report.Table {
	prose := map[string]bool{}
	for _, id := range x.Coverage.Summary.Modelled.Missing {
		prose[id] = true
	}
	row := func(title string, groups ...*group) report.Row {
		var rc, cc, verified, shown report.Share
		add := func(s *report.Share, covered bool) {
			if s.Whole++; covered {
				s.Part++
			}
		}
		models, parameters := 0, map[ism.Abstraction]int{}
		for _, g := range groups {
			models += len(g.models)
			for _, m := range g.models {
				for _, p := range m.Parameters {
					parameters[p.Abstraction]++
				}
			}
			for _, n := range g.requirements {
				if n.Behaviour != nil || prose[n.ID] {
					add(&rc, n.Behaviour != nil)
				}
				if x.covered[n].Counted {
					add(&verified, x.covered[n].Step == coverage.StepVerified)
				}
				if x.Graph.Requirement(n.ID) == n {
					for _, c := range x.conditions[n.ID] {
						add(&cc, c.Model != "")
						add(&shown, c.Shown())
					}
				}
			}
		}
		return report.Cells(plain(title), report.Count(models), report.Count(parameters[ism.DataInput]), report.Count(parameters[ism.Object]),
			report.Count(parameters[ism.Event]), report.Ratio(rc), report.Ratio(cc), report.Ratio(verified), report.Ratio(shown))
	}
	groups := x.groups()
	var rows []report.Row
	for _, g := range groups {
		rows = append(rows, row(g.title, g))
	}
	total := row("Total", groups...)
	total.Total = true
	note := "The sections that have models. RC is the share of their requirements on behaviour that are in a model, and CC the share of their conditions. Neither says that anything was run"
	if executed {
		note += ": the last two columns do"
	}
	return &report.Table{
		Sheet: "Model statistics", Note: note + ".", Rows: slices.Values(append(rows, total)),
		Columns: append(report.Columns("Section", "Models", "Data inputs", "Objects", "Events", "RC", "CC"),
			unless(!executed, column("Requirements verified")), unless(!executed, column("Effects shown"))),
	}
}

var valueTitles = []string{"Value", "Level", "Satisfies", "Rules"}

func (x *index) valueCells(v ism.TestValue) []report.Cell {
	value := report.Plain(v.Text)
	if v.Invalid {
		value = append(value, report.Span{Text: " (outside the type)", Style: report.Muted})
	}
	var rules []string
	sources := map[string][]string{}
	for _, o := range v.Origins {
		if sources[o.Rule] == nil {
			rules = append(rules, o.Rule)
		}
		sources[o.Rule] = append(sources[o.Rule], o.Source)
	}
	for i, rule := range rules {
		rules[i] += ": " + strings.Join(sources[rule], ", ")
	}
	return []report.Cell{value, plain(string(v.Level)), orNone(listOf(v.Satisfies, x.condition), "none"), plain(strings.Join(rules, "\n"))}
}

// condition leads from "HM-12.C2" to HM-12.
func (x *index) condition(id string) report.Span {
	return report.Span{Text: id, Link: x.requirement(id[:max(strings.LastIndex(id, "."), 0)]).Link}
}

func (x *index) valueSheet() *report.Table {
	return &report.Table{
		Sheet: "Test values", Note: "Each test value, with the conditions that it satisfies and the mapping rules that gave it.", Empty: "No model has a parameter.",
		Columns: report.Columns(append([]string{"Model", "Parameter", "Abstraction", "Data type"}, valueTitles...)...),
		Rows: func(yield func(report.Row) bool) {
			for _, m := range x.Design.Models {
				for _, p := range m.Parameters {
					for _, v := range p.Tried() {
						if !yield(report.Cells(append([]report.Cell{one(x.model(m.Name)), plain(p.Name), plain(string(p.Abstraction)), plain(p.TypeText())}, x.valueCells(v)...)...)) {
							return
						}
					}
				}
			}
		},
	}
}

// modelBlocks shows a model: its parameters, their values, and its constraints.
func (x *index) modelBlocks(m *ism.Model) []report.Block {
	blocks := []report.Block{
		report.Heading{Text: "Parameters"},
		&report.Table{
			Empty: "The model has no parameters.", Columns: report.Columns("Parameter", "Abstraction", "Data type", "Conditions", "Rules"),
			Rows: report.Each(m.Parameters, func(p *ism.Parameter) report.Row {
				return report.Cells(report.Styled(report.Strong, p.Name), plain(string(p.Abstraction)), plain(p.TypeText()), orNone(listOf(p.Conditions, x.condition), "none"), joined(p.Rules))
			}),
		},
	}
	if len(m.Parameters) > 0 {
		blocks = append(blocks, report.Heading{Text: "Test values"}, &report.Table{
			Columns: report.Columns(append([]string{"Parameter"}, valueTitles...)...),
			Rows: func(yield func(report.Row) bool) {
				for _, p := range m.Parameters {
					name := report.Styled(report.Strong, p.Name)
					for _, v := range p.Tried() {
						if !yield(report.Cells(append([]report.Cell{name}, x.valueCells(v)...)...)) {
							return
						}
						name = report.Styled(report.Muted, p.Name)
					}
				}
			},
		})
	}
	if len(m.Constraints) > 0 {
		blocks = append(blocks, report.Heading{Text: "Constraints"}, &report.Table{
			Columns: report.Columns("Every case keeps to these"),
			Rows:    report.Each(m.Constraints, func(text string) report.Row { return report.Cells(plain(text)) }),
		})
	}
	return blocks
}

func (x *index) modelEntry(m *ism.Model) report.Entry {
	about := facts(fact("Section", plain(strings.Join(m.Section, " / "))), fact("Requirements", listOf(x.specifiedBy(m), x.requirement)))
	if x.procedureOf[m.Name] != nil {
		about = append(about, fact("Procedure", one(x.procedure(m.Name))))
	}
	return report.Entry{Anchor: x.model(m.Name).Link, Kind: "Input space model", Name: m.Name, Blocks: append([]report.Block{about}, x.modelBlocks(m)...)}
}
