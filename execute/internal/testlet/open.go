package testlet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/execute/internal/signal"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
)

// A Range is a number that a testlet leaves open with between().
type Range struct {
	expr.Range
	Low, High float64
	// IsTime is set if its ends are times, in seconds.
	IsTime bool
	// Unit is the physical unit of its ends, if they have one.
	Unit *expr.Unit
}

// openRange is the middle of a range, for which a search puts in other values.
func (c call) openRange() *expr.Node {
	sc := c.sc
	before := sc.mistakes
	r := Range{Range: c.Range, IsTime: sc.isTime(c.Args[0]) || sc.isTime(c.Args[1])}
	if sc.hasUnits(c.Node) {
		r.Unit = sc.units().LeafOf(c.Node).Unit
	}
	count := len(sc.ranges)
	r.Low, r.High = sc.constant(c.Args[0], signal.Real), sc.constant(c.Args[1], signal.Real)
	switch {
	case sc.mistakes > before:
	case c.At.File != sc.testlet.At.File:
		sc.problem(c.At, "a range is left open in a file that is included", "move it to the testlet's own file")
	case len(sc.ranges) > count:
		sc.problem(c.At, "an end of the range is left open itself", "give it two fixed ends")
	case !(r.Low < r.High) || !signal.Finite(r.High-r.Low):
		sc.problem(c.At, c.Source+" is no range", "write the lower end first, and both as finite numbers")
	default:
		if !slices.ContainsFunc(sc.ranges, func(other Range) bool { return other.At == r.At }) {
			sc.ranges = append(sc.ranges, r)
		}
		return realConstant(r.Low/2 + r.High/2)
	}
	return nil
}

// isTime reports whether a formula has a unit of time, in itself or in a constant that it reads.
func (c *compiler) isTime(written *expr.Node) bool {
	seen := map[string]bool{}
	var hasUnit func(*expr.Node) bool
	hasUnit = func(n *expr.Node) bool {
		definition := c.constants[n.Text]
		if n.Op != expr.Name || definition == nil || seen[n.Text] {
			return n.Type == notation.Seconds || n.Op == expr.Name && n.Text == "dt"
		}
		seen[n.Text] = true
		return definition.Value.Contains(hasUnit)
	}
	return written.Contains(hasUnit)
}

// An Open is a case that leaves ranges open.
type Open struct {
	ID, Testlet string
	File        project.File
	Step        signal.Clock
	// Ranges are in order of writing.
	Ranges []Range
	// Goals are its monitors and the checks that read an output.
	Goals []Aim

	testlet *testlet
	choice  choice
}

// An Aim is a goal with its wording, and the requirements that it bears on.
type Aim struct {
	Goal
	Text         string
	Requirements []string
}

func (r *reader) open(t *testlet, c *testCase) *Open {
	o := &Open{ID: c.ID, Testlet: t.Name.Text, Step: c.clock, Ranges: c.ranges, testlet: t, choice: c.choice}
	slices.SortFunc(o.Ranges, func(a, b Range) int { return a.At.Compare(b.At) })
	own := slices.IndexFunc(r.Project.Testlets, func(f project.File) bool { return f.Path == t.At.File })
	o.File = r.Project.Testlets[own]
	for _, m := range c.monitors {
		id := m.Behaviour.Requirement
		o.Goals = append(o.Goals, Aim{Goal: Goal{Requirement: id}, Text: id, Requirements: []string{id}})
	}
	for i, p := range c.probes {
		aim := Aim{Goal: Goal{Check: i + 1}, Text: p.name, Requirements: p.finding.Requirements}
		if len(aim.Requirements) == 0 {
			aim.Requirements = c.Requirements
		}
		if p.subject() != nil {
			o.Goals = append(o.Goals, aim)
		}
	}
	return o
}

// An edit puts other text in the place of some.
type edit struct {
	from, to diag.Position
	text     string
}

// Fill gives the testlet's text with a value, as it is to be written, for each range.
func (o *Open) Fill(values []string) string { return edited(o.File.Text, o.fills(values)) }

func (o *Open) fills(values []string) (edits []edit) {
	for i, r := range o.Ranges {
		edits = append(edits, edit{r.At, r.End, values[i]})
	}
	return edits
}

// Alone is Fill for a testlet of another name, which has this case alone. It keeps all its cases
// if a variant has checks, since a check that no case runs leaves its requirement unverified.
func (o *Open) Alone(values []string, name string) string {
	t := o.testlet
	header := "testlet " + Label(name)
	if t.Title != "" {
		header += ` "` + t.Title + `"`
	}
	edits := append(o.fills(values), edit{t.At, t.End, header})
	if len(t.points) == 0 || variesChecks(t.body, false) {
		return edited(o.File.Text, edits)
	}
	own := "case found: " + strings.Join(o.picks(), ", ")
	for _, s := range t.body {
		picked, isCase := s.(*notation.Case)
		setting, isSetting := s.(*notation.Setting)
		if at := s.Where(); at.At.File == t.At.File && (isCase || isSetting && setting.Key == "cases") {
			edits = append(edits, edit{at.At, at.End, ""})
		}
		if isCase && slug(t.Name.Text)+"."+slug(picked.Name.Text) == o.ID && picked.Verifies != nil {
			own += " verifies " + labels(picked.Verifies)
		}
	}
	return strings.TrimRight(edited(o.File.Text, edits), " \t\r\n") + "\n\n" + own + "\n"
}

func labels(names []notation.Name) string {
	var texts []string
	for _, name := range names {
		texts = append(texts, Label(name.Text))
	}
	return strings.Join(texts, ", ")
}

func (o *Open) picks() (all []string) {
	for _, input := range o.testlet.inputs(o.choice) {
		all = append(all, fmt.Sprintf("%s = %s", Label(input.Name), Label(input.Value)))
	}
	return all
}

func variesChecks(body []notation.Statement, varied bool) bool {
	return slices.ContainsFunc(body, func(s notation.Statement) bool {
		switch s := s.(type) {
		case *notation.Block:
			return variesChecks(s.Body, varied)
		case *notation.Vary:
			return slices.ContainsFunc(s.Variants, func(v notation.Variant) bool { return variesChecks(v.Body, true) })
		case *notation.Check:
			return varied
		}
		return false
	})
}

// edited carries out edits that do not overlap.
func edited(text string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return b.from.Compare(a.from) })
	lines := strings.SplitAfter(text, "\n")
	offset := func(at diag.Position) int {
		before := len(strings.Join(lines[:at.Line-1], ""))
		return before + len(string([]rune(lines[at.Line-1])[:at.Column-1]))
	}
	for _, e := range edits {
		text = text[:offset(e.from)] + e.text + text[offset(e.to):]
	}
	return text
}
