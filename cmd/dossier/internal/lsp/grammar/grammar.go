// Package grammar says what may come next in a text that is being written: a template, a FRETish
// sentence, a statement of a testlet, an attribute or a tag.
//
// Call Next. The real parsers look for their parts from both ends, and so cannot read half a
// sentence. Each notation is therefore a table of wordings here, and the tests hold the tables against
// those parsers both ways. A table decides nothing: what it lacks is only not offered.
package grammar

import (
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// A Notation names the rule with which a text starts.
type Notation string

// The notations.
const (
	Template  Notation = "template"
	FRETish   Notation = "fretish"
	Testlet   Notation = "testlet"
	Dialogue  Notation = "dialogue"
	Attribute Notation = "attribute"
	Tag       Notation = "tag"
)

// A Kind says what an offer is.
type Kind string

// The kinds of offer.
const (
	Fixed       Kind = "fixed words"
	Parameter   Kind = "parameter"
	Literal     Kind = "literal"
	Type        Kind = "type"
	Service     Kind = "service"
	Stub        Kind = "stub"
	Entity      Kind = "entity"
	State       Kind = "state"
	Unit        Kind = "unit"
	Requirement Kind = "requirement"
	Phrase      Kind = "phrase"
	Name        Kind = "name"
	Number      Kind = "number"
	Text        Kind = "text"
)

// A Context is what surrounds a text.
type Context struct {
	Project *project.Project
	// Requirement is the ID of the one that is being written, and Tier its place in the trace.
	Requirement string
	Tier        project.Tier
	// Actor is who the document says shall act, such as "the OS".
	Actor string
	// Testlet is the whole file of a statement, with those that it includes.
	Testlet string
}

// An Offer is one way to go on.
type Offer struct {
	// Lead and Text take the place of all from the offset From on. Lead is white space.
	From       int
	Lead, Text string
	Kind       Kind
	Detail     string
	// Blank is set where Text only stands for what the author has to choose. Undefined marks
	// the blank for a name that would have to be defined too.
	Blank, Undefined bool
	// Guessed is set where the text so far has a phrase or an unknown name, and so may be mere prose.
	Guessed bool
	// Type is the one that a blank must have, and Service the one that is called. Either may be nil.
	Type    *expr.Type
	Service *spec.Service
	// Written is set for the target of an action.
	Written bool
}

// Next lists what may follow a text, or complete its last word. It gives nothing for a text that
// it cannot follow within maxSteps.
func Next(notation Notation, text string, c Context) []Offer {
	m := read(notation, text, c)
	if m.steps > maxSteps {
		return nil
	}
	// On a line of its own, the author is starting a new part and not continuing the last.
	if slices.ContainsFunc(m.offers, func(o offer) bool { return o.opensLine }) && startsLine(text, len(text)) {
		m.offers = slices.DeleteFunc(m.offers, func(o offer) bool { return !o.opensLine })
	}
	type identity struct {
		from  int
		text  string
		blank bool
	}
	var offers []Offer
	seen := map[identity]bool{}
	for _, o := range m.offers {
		id := identity{o.From, o.Text, o.Blank}
		if !seen[id] {
			seen[id] = true
			offers = append(offers, o.Offer)
		}
	}
	return offers
}

func read(notation Notation, text string, c Context) *matcher {
	m := &matcher{text: text, names: &vocabulary{Context: c}, visited: map[visit][]state{}, least: math.MaxInt}
	m.doubtOfWhole = math.MaxInt
	for _, end := range m.follow(rules()[string(notation)], []state{{}}, false) {
		if strings.Trim(text[skipBlank(text, end.at):], ".") == "" {
			m.doubtOfWhole = min(m.doubtOfWhole, end.doubt)
			m.admit(end.doubt)
		}
	}
	return m
}
