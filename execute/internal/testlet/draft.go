package testlet

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// A Draft is the one case of a testlet that is not in the project.
type Draft struct {
	language.Case
	// Measured has the margins of its last run.
	Measured []Measured
	// Monitored lists the requirements that have a monitor in it.
	Monitored []string
}

// Compile reads a testlet with no variation points.
func Compile(s language.Sources, file project.File) (*Draft, error) { return draft(s, file, choice{}) }

// Compile reads the case from a text that Fill has made.
func (o *Open) Compile(s language.Sources, text string) (*Draft, error) {
	return draft(s, project.File{Path: o.File.Path, Text: text}, o.choice)
}

func draft(s language.Sources, file project.File, variants choice) (*Draft, error) {
	alone := *s.Project
	alone.Testlets = []project.File{file}
	s.Project = &alone
	r := newReader(s)
	var c *testCase
	for _, t := range r.testlets() {
		c = r.compileCase(t, pick{choice: variants, id: slug(t.Name.Text), at: t.At})
	}
	if len(r.problems) > 0 {
		return nil, errors.New(r.problems[0].Message)
	}
	if c == nil {
		return nil, diag.Problem{Position: diag.Position{File: file.Path}, Message: "the text is no testlet"}
	}
	d := &Draft{Case: language.Case{Case: c.Case}}
	for _, m := range c.monitors {
		d.Monitored = append(d.Monitored, m.Behaviour.Requirement)
	}
	d.Run = func(t *language.Trial) error {
		// A search could end any run too early for what must come eventually.
		v := &verdict{Trial: t, unfinished: true}
		err := c.judge(v)
		d.Measured = v.measured
		return err
	}
	return d, nil
}

// A Survey is what a search learns from the project's testlets.
type Survey struct {
	Open []*Open
	// Outputs holds the parameters that some testlet takes for outputs.
	Outputs map[*spec.Variable]bool
	// Steps has the step of the first case that monitors a requirement.
	Steps map[*spec.Behaviour]time.Duration
	// Phrases has, by its key, the first meaning of each phrase that reads only parameters.
	Phrases map[string]Phrase
}

// A Phrase is a statement that gives words a meaning.
type Phrase struct {
	Statement string
	Reads     []*spec.Variable
}

// Inspect surveys testlets that Read has found no fault with.
func Inspect(s language.Sources) Survey {
	survey := Survey{
		Outputs: map[*spec.Variable]bool{}, Steps: map[*spec.Behaviour]time.Duration{}, Phrases: map[string]Phrase{},
	}
	r := newReader(s)
	for _, t := range r.testlets() {
		for _, c := range r.cases(t) {
			if len(c.ranges) > 0 {
				survey.Open = append(survey.Open, r.open(t, c))
			}
			survey.learn(t, c)
		}
	}
	return survey
}

func (s *Survey) learn(t *testlet, c *testCase) {
	for _, m := range c.monitors {
		if s.Steps[m.Behaviour] == 0 {
			s.Steps[m.Behaviour] = c.program.Step
		}
	}
	for _, ch := range c.channels {
		if ch.role == record.OutputCurve && ch.variable != nil {
			s.Outputs[ch.variable] = true
		}
		key := spec.PhraseKey(ch.Text)
		if ch.role == record.DerivedCurve && s.Phrases[key].Statement == "" {
			s.Phrases[key] = t.phrase(ch)
		}
	}
}

// phrase gives the zero Phrase for one that would mean nothing in another testlet.
func (t *testlet) phrase(meaning *channel) (p Phrase) {
	for _, ch := range meaning.reads {
		if ch.variable == nil || ch.role == record.LocalCurve {
			return Phrase{}
		}
		p.Reads = append(p.Reads, ch.variable)
	}
	for _, s := range t.body {
		if e, ok := s.(*notation.Equation); ok && e.Name == meaning.Name {
			p.Statement = e.Source
		}
	}
	return p
}

var (
	plainName  = lazy.Regexp(`^[\pL_][\pL0-9_.]*(\[[0-9]+\](\.[\pL0-9_.]+)?)*$`)
	plainLabel = lazy.Regexp(`^\pL[\pL0-9_]*([-.][\pL0-9_]+)*$`)
	keywords   = []string{"if", "and", "or", "not", "implies", "then", "else", "after", "when", "do", "within", "verifies"}
)

// Quote writes the name of a channel or a literal.
func Quote(name string) string {
	isKeyword := func(word string) bool { return strings.EqualFold(word, name) }
	if plainName.MatchString(name) && !slices.ContainsFunc(keywords, isKeyword) {
		return name
	}
	return `"` + name + `"`
}

// Label writes the name of a testlet, a requirement or a variant.
func Label(name string) string {
	if plainLabel.MatchString(name) {
		return name
	}
	return `"` + name + `"`
}
