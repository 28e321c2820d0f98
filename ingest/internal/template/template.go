// Package template reads the controlled wordings of requirements and
// resolves their names into a specification.
package template

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// Limits, far above what a reviewable requirement holds.
const (
	maxTokens       = 100_000
	maxConditions   = 200
	maxNesting      = 16
	maxFields       = 4096
	maxStringLength = 65_536
)

// The rules of the notices that this package raises.
const (
	undefinedValue project.Rule = "undefined-value"
	nearlyTemplate project.Rule = "nearly-template"
)

// A Source is a requirement whose text may follow a template.
type Source struct {
	Requirement *project.Requirement
	Item        *document.Item
	// Strict makes a text that fits no template an error. Otherwise it is prose.
	Strict bool
	// Declared is the template that the requirement's attribute names, if any.
	Declared project.Template
	// AnyOverlap is where "Overlap: any" is written, if it is.
	AnyOverlap *diag.Position
	// Cycle is the project's step, or 0 if it states none.
	Cycle time.Duration
}

// errReported stands for the use of a name whose definition has an error of
// its own, which is enough to report.
var errReported = errors.New("already reported")

// A parser holds the names that the requirements define.
type parser struct {
	spec     spec.Specification
	types    map[string]*expr.Type
	globals  map[parameterKey]*spec.Parameter
	services map[string]*spec.Service
	stubs    map[string]*spec.Service
	// phrases holds the events, objects and collections by role and phrase.
	phrases map[phraseKey]*spec.Variable
	// leaves reads each parameter's variables, and earlier holds previous(P) for P.
	leaves  map[*spec.Parameter][]*expr.Node
	earlier map[*spec.Variable]*spec.Variable
	// callResults holds the targets of the actions on calls.
	callResults map[spec.CallResult]*spec.Variable
	// hasPointers is set if some parameter may be NULL.
	hasPointers bool
	// hasUnits is set if some type has a physical unit. Only then can a number have one.
	hasUnits       bool
	lowerCaseNames []string
	// broken holds the names whose definitions could not be read.
	broken   map[string]bool
	problems diag.List
	notices  []project.Notice
}

// A reading is the parsing of one requirement.
type reading struct {
	*parser
	Source
	all      words
	template project.Template
	// service is the scope in which names are looked up first.
	service    *spec.Service
	conditions int
	// results lists what an operational requirement sets.
	results []*spec.Variable
	// defined is set once the text has used a defined parameter.
	defined  bool
	warnings []project.Notice
	// mismatch is the first mistake in physical units.
	mismatch error
	// newPhrases, if not nil, holds back the phrases that an attempt is the first to use.
	newPhrases map[phraseKey]*spec.Variable
	// plain is set while the text is read as an EARS sentence.
	plain bool
	sentenceState
}

// A sentenceState is what the parts of an EARS sentence must know of each other.
type sentenceState struct {
	subject words
	// sharedTimes stand before the actions, and are of all of them.
	sharedTimes words
	// triggered is set if it has a "When", and hasEvent once a phrase has been read as an event.
	hasThen, triggered, hasEvent bool
	// fitsFixed is set if the sentence can also be read in the fixed wording.
	fitsFixed bool
	// moments holds the events, and the conditions whose verb speaks of a moment.
	moments []*spec.Condition
	// inList is set while a list of actions is read, and inUntil while what ends a demand is.
	inList, inUntil bool
}

// Parse sets the Template and Behaviour of each requirement that follows a
// template, and returns what they mean together.
func Parse(sources []Source) (*spec.Specification, []project.Notice, error) {
	p := &parser{
		types: map[string]*expr.Type{}, globals: map[parameterKey]*spec.Parameter{},
		services: map[string]*spec.Service{}, phrases: map[phraseKey]*spec.Variable{}, broken: map[string]bool{},
		leaves: map[*spec.Parameter][]*expr.Node{}, earlier: map[*spec.Variable]*spec.Variable{},
		stubs: map[string]*spec.Service{}, callResults: map[spec.CallResult]*spec.Variable{},
	}
	byTemplate := p.classify(sources)
	for _, r := range byTemplate[project.SimpleType] {
		r.finish(r.simpleType())
	}
	p.hasUnits = p.spec.HasUnits()
	p.compositeTypes(byTemplate[project.CompositeType])
	behaviours := slices.Concat(byTemplate[project.ServiceBehaviour], byTemplate[project.OperationalBehaviour])
	for _, r := range byTemplate[project.EntityDefinition] {
		r.finish(r.entityDefinition(behaviours))
	}
	for _, r := range byTemplate[project.DataDefinition] {
		r.finish(r.dataDefinition())
	}
	for _, r := range byTemplate[project.ServiceInterface] {
		r.finish(r.serviceInterface())
	}
	p.noteLowerCaseNames()
	names := p.parameterNames()
	for _, r := range behaviours {
		r.all.markSubtractions(names)
		if p.hasUnits {
			r.all.markUnits()
		}
	}
	for _, r := range byTemplate[project.ServiceBehaviour] {
		r.finish(r.serviceBehaviour())
	}
	p.operations(byTemplate[project.OperationalBehaviour])
	for _, s := range sources {
		if b := s.Requirement.Behaviour; b != nil {
			p.spec.Behaviours = append(p.spec.Behaviours, b)
		}
	}
	return &p.spec, p.notices, p.problems.Err()
}

// classify sorts the requirements by the template that they set out to follow.
// Data interactions count as operational until their names are known.
func (p *parser) classify(sources []Source) map[project.Template][]*reading {
	byTemplate := map[project.Template][]*reading{}
	// Without a type there can be no parameter, and so nothing but prose: a
	// large prose project is spared the scanning.
	typed := slices.ContainsFunc(sources, func(s Source) bool {
		start := s.Item.Text[:min(len(s.Item.Text), 200)]
		definesType := saysType(start) && typeOpening.MatchString(start) || mayDefineStates(start)
		return s.Strict || definesType || strings.Contains(start, "service shall "+listsNone)
	})
	var texts []words
	if typed {
		texts = scanAll(sources)
	}
	for i, s := range sources {
		if !typed && s.AnyOverlap == nil {
			continue
		}
		r := &reading{parser: p, Source: s}
		if typed {
			r.all = texts[i]
			r.template = opening(r.all)
		}
		if r.template == project.FreeText && mayBeEARS(r.all) && (s.Strict || len(r.all) <= maxTokens) {
			r.template = project.OperationalBehaviour
		}
		switch {
		case s.AnyOverlap != nil && r.template != project.ServiceInterface:
			p.problems.Add(*s.AnyOverlap, "Overlap belongs to a service's interface",
				"move it to the requirement that lists the service's parameters")
		case len(r.all) > maxTokens && r.template != project.FreeText:
			r.finish(r.errorf(nil, "split the requirement", "the text is longer than %d words", maxTokens))
		case r.template != project.FreeText:
			byTemplate[r.template] = append(byTemplate[r.template], r)
		case s.Strict:
			remedy := `reword it as one of the templates, or add the attribute "Template: none"`
			r.finish(r.errorf(r.all, remedy, "%s fits no template", s.Requirement.ID))
		}
	}
	return byTemplate
}

// scanAll gives the words of each text that sets out to be a template, or has to
// be one, or names a parameter. Where names are defined with an underscore at an end, it reads again,
// lest "_A + B_" be taken for emphasis.
func scanAll(sources []Source) []words {
	texts, names := make([]words, len(sources)), map[string]bool{}
	parameters := map[string]bool{}
	for i, s := range sources {
		all := scan(s.Item.Text, nil)
		template := opening(all)
		if s.Strict || template != project.FreeText {
			texts[i] = all
		}
		if template == project.DataDefinition {
			parameters[all.skip("the")[0].text] = true
		}
		if template == project.EntityDefinition {
			for _, name := range attributesIn(all) {
				parameters[name] = true
			}
		}
		if !template.IsData() {
			continue
		}
		for _, t := range all {
			if t.kind == word && strings.Trim(t.text, "_") != t.text {
				names[t.text] = true
			}
		}
	}
	for i, s := range sources {
		if len(names) > 0 && texts[i] != nil || texts[i] == nil && mentions(s.Item.Text, parameters) {
			texts[i] = scan(s.Item.Text, names)
		}
	}
	return texts
}

// saysType is far quicker than typeOpening, and true wherever that matches.
func saysType(text string) bool {
	for i := 0; i+len("type") <= len(text); i++ {
		if text[i+1]|0x20 == 'y' && strings.EqualFold(text[i:i+len("type")], "type") {
			return true
		}
	}
	return false
}

// DefinesData reports whether a text sets out to define a type, an entity, a parameter, a service or a stub.
func DefinesData(text string) bool { return opening(scan(text, nil)).IsData() }

// opening tells the template from the first words of a text.
func opening(w words) project.Template {
	// Markup that is not closed is an error in a template, and no sign of prose.
	isStray := func(t token) bool { return t.kind == mark && strings.Contains("*`\\", t.text) }
	if slices.ContainsFunc(w, isStray) {
		w = slices.DeleteFunc(slices.Clone(w), isStray)
	}
	if len(w) == 0 {
		return project.FreeText
	}
	if w[0].is("when", "while", "if", "then") {
		if before, _, ok := w.cut("service is called"); ok && w[0].is("when") && before[1:].skip("the").isName() {
			return project.ServiceBehaviour
		}
		return project.OperationalBehaviour
	}
	subject, predicate, ok := w.skip("the").cut("shall")
	if ok && definesEntity(subject, predicate) {
		return project.EntityDefinition
	}
	if ok && len(subject) == 2 && subject[:1].isName() {
		// These wordings leave no doubt, even where the name is "type" or "service".
		_, typed := predicate.cutPrefix("be of type")
		lists := len(predicate.skip(listsParameters, listsNone)) < len(predicate)
		switch {
		case typed && subject[1].is("parameter"):
			return project.DataDefinition
		case lists && subject[1].is("service", "stub"):
			return project.ServiceInterface
		}
	}
	kind := subject.index("type", "parameter", "service")
	if !ok || kind < 0 || !subject[:kind].isName() {
		return project.FreeText
	}
	_, composed := predicate.cutPrefix("be composed")
	_, array := predicate.skip("be").skip("an").cutPrefix("array of")
	_, is := predicate.cutPrefix("be")
	_, has := predicate.cutPrefix("have")
	switch {
	case subject[kind].is("type") && (composed || array):
		return project.CompositeType
	case subject[kind].is("type") && is:
		return project.SimpleType
	case subject[kind].is("parameter") && is:
		return project.DataDefinition
	case subject[kind].is("service") && has:
		return project.ServiceInterface
	}
	return project.FreeText
}

// finish takes the outcome of reading one requirement. Where prose is allowed,
// a text that does not fit stays prose, with a warning.
func (r *reading) finish(err error) {
	if err == nil && r.Declared != project.FreeText && r.Declared != r.template {
		remedy := "correct the attribute or the wording"
		err = r.errorf(r.all, remedy, "the attribute Template says %s, but the text is a %s", r.Declared, r.template)
	}
	switch {
	case err == nil:
		r.Requirement.Template = r.template
		r.notices = append(r.notices, r.warnings...)
	case r.Strict && !errors.Is(err, errReported):
		r.problems.Take(r.Item.Position, err)
	case r.Strict && len(r.problems) > 0:
	case r.Strict:
		r.problems.Add(r.Item.Position, r.Requirement.ID+" uses a name whose definition does not fit its template",
			"set templates = true for the document that defines it, to see why")
	case r.defined || r.template != project.OperationalBehaviour:
		var why diag.List
		why.Take(r.Item.Position, err)
		if errors.Is(err, errReported) {
			why[0].Message, why[0].Remedy = "it uses a name whose definition does not fit", "correct that definition"
		}
		why[0].Message = fmt.Sprintf("%s is read as prose, though it nearly fits the %s template: %s",
			r.Requirement.ID, r.template, why[0].Message)
		why[0].Remedy += `, or add the attribute "Template: none"`
		r.notices = append(r.notices, project.Notice{Rule: nearlyTemplate, Subject: r.Requirement.ID, Problem: why[0]})
	}
}

// at gives the place in the file of the first of the tokens, or of the text's
// last token where there are none.
func (r *reading) at(w words) diag.Position {
	at := r.Item.TextAt
	if len(r.all) == 0 || at.File == "" {
		return r.Item.Position
	}
	if !r.Item.Verbatim {
		return at
	}
	t := r.all[len(r.all)-1]
	if len(w) > 0 {
		t = w[0]
	}
	if t.line > 0 {
		at.Column = 1
	}
	at.Line, at.Column = at.Line+t.line, max(at.Column, 1)+t.column-tabPadding(r.Item.Text, t.line)
	return at
}

// tabPadding is what the tabs that indent a line add to the columns of its tokens.
func tabPadding(text string, number int) int {
	if !strings.Contains(text, "\t") {
		return 0
	}
	line := strings.Split(text, "\n")[number]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return 3 * strings.Count(indent, "\t")
}

func (r *reading) errorf(at words, remedy, format string, args ...any) error {
	return diag.Problem{Position: r.at(at), Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

// expected reports that the text departs from the template's wording.
func (r *reading) expected(at words, wording string) error {
	found := "nothing"
	if len(at) > 0 {
		found = `"` + strings.TrimSpace(at[:min(len(at), 8)].String()) + `"`
	}
	remedy := "write " + wording
	return r.errorf(at, remedy, "%s does not fit the %s template here: found %s", r.Requirement.ID, r.template, found)
}

// A faults gathers the errors of the parts of one requirement.
type faults struct {
	list   diag.List
	silent bool
}

func (f *faults) add(err error) {
	if errors.Is(err, errReported) {
		f.silent = true
	} else {
		f.list.Take(diag.Position{}, err)
	}
}

func (f *faults) err() error {
	if len(f.list) == 0 && f.silent {
		return errReported
	}
	return f.list.Err()
}
