package grammar

import (
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// A source lists the words that fit a place.
type source func(*vocabulary, scope) []word

// A slot is a place for one of the project's own words, or for a blank, or for either.
type slot struct {
	words source
	blank blank
	// bind notes what the word settles. It gets the zero word for a blank.
	bind func(*scope, word)
	// written marks the target of an action, and isValue what has to be of the scope's type.
	written, isValue bool
}

func undefined(kind Kind, label string) blank {
	return blank{label: label, kind: kind, undefined: true, ends: aName}
}

func phrase(label string) blank { return blank{label: label, kind: Phrase, ends: aPhrase} }

func bindType(s *scope, w word) { s.typ = w.typ }

func bindObject(s *scope, w word) { s.object = spec.PhraseKey(w.text) }

var (
	anyParameter = undefined(Parameter, "PARAMETER")
	anyID        = blank{label: "ID", kind: Requirement, undefined: true, ends: aLabel}
	anyState     = blank{label: "STATE", kind: State, undefined: true, ends: aLabel}

	readable source = (*vocabulary).readable
	writable source = (*vocabulary).writable
	signals  source = (*vocabulary).signals
	channels source = (*vocabulary).channels
	types    source = (*vocabulary).types
)

var slots = map[string]slot{
	"newName":     {blank: blank{label: "NAME", kind: Name, ends: aNewName}},
	"unknownName": {blank: undefined(Name, "NAME")},
	"label":       {blank: blank{label: "NAME", kind: Name, ends: aLabel}},
	"number":      {blank: blank{label: "NUMBER", kind: Number, ends: aNumber}},
	"string":      {blank: blank{label: `"TEXT"`, kind: Text, ends: aString}},
	"remark":      {blank: blank{label: "TEXT", kind: Text, ends: aRemark}},

	"typeName":       {words: types, blank: undefined(Type, "TYPE"), bind: bindType},
	"simpleTypeName": {words: types.where(isSimple), blank: undefined(Type, "TYPE"), bind: bindType},
	"entity":         {words: (*vocabulary).entities},
	"entityName":     {blank: phrase("ENTITY")},
	"statefulEntity": {words: (*vocabulary).statefulEntities, bind: bindObject},
	"unit":           {words: (*vocabulary).units},
	"unitSymbol":     {words: (*vocabulary).unitSymbols},
	"anyUnit":        {blank: blank{label: "UNIT", kind: Unit, ends: aUnit}},
	"owner":          {words: (*vocabulary).owners, blank: phrase("ENTITY")},
	"service": {
		words: (*vocabulary).services, blank: undefined(Service, "SERVICE"),
		bind: func(s *scope, w word) { s.service = w.service },
	},
	"stub": {
		words: (*vocabulary).stubs, blank: undefined(Stub, "STUB"),
		bind: func(s *scope, w word) { s.stub = w.service },
	},
	"stubInput": {words: (*vocabulary).stubInputs, blank: undefined(Name, "ARGUMENT"), bind: bindType},
	"pointer":   {words: (*vocabulary).pointers},

	"parameter":        {words: readable.where(isSimple).where(varies), blank: anyParameter, bind: bindType},
	"numericParameter": {words: readable.where(isNumeric).where(varies), blank: anyParameter, bind: bindType},
	"declaredInput":    {words: readable.where(isSimple).where(isInput), bind: bindType},
	"stringParameter":  {words: readable.where(ofKind(expr.String)), blank: anyParameter},
	"like":             {words: inLikeUnits(readable.where(suits)), blank: anyParameter, isValue: true},
	"literal":          {words: (*vocabulary).literals},
	"target":           {words: writable, blank: anyParameter, bind: bindType, written: true},
	"simpleTarget":     {words: writable.where(isSimple), blank: anyParameter, bind: bindType, written: true},
	"numericTarget":    {words: writable.where(isNumeric), blank: anyParameter, bind: bindType, written: true},
	"keptTarget":       {words: writable.where(hasValueBefore), blank: anyParameter, written: true},

	"actor":        {words: actor(""), blank: blank{label: "SUBJECT shall", kind: Phrase, ends: anActor}},
	"newActor":     {words: actor("\n\n"), blank: blank{label: "SUBJECT shall", kind: Phrase, ends: anActor}},
	"event":        {words: (*vocabulary).events, blank: phrase("EVENT")},
	"object":       {words: (*vocabulary).objects, blank: phrase("OBJECT"), bind: bindObject},
	"state":        {words: (*vocabulary).states, blank: phrase("STATE")},
	"actionPhrase": {words: (*vocabulary).actions, blank: blank{label: "ACTION", kind: Phrase, ends: anAction}},

	"parent":       {words: (*vocabulary).parents, blank: anyID},
	"implemented":  {words: (*vocabulary).lowest, blank: anyID},
	"verified":     {words: (*vocabulary).verifiable, blank: anyID},
	"softwareUnit": {words: (*vocabulary).softwareUnits, blank: undefined(Name, "UNIT")},

	"component":  {words: (*vocabulary).components, blank: blank{label: "COMPONENT", kind: Phrase, ends: aName}},
	"fretTruth":  {words: signals.where(ofKind(expr.Boolean)), blank: anyParameter},
	"fretNumber": {words: signals.where(isNumeric), blank: anyParameter, bind: bindType},
	"fretChoice": {words: signals.where(ofKind(expr.Enumeration)), bind: bindType},

	"inputs":         {words: flowing(spec.Input), blank: anyParameter, bind: bindType},
	"outputs":        {words: flowing(spec.Output), blank: anyParameter, bind: bindType},
	"driven":         {words: channels.where(hasRole("input", "local")), blank: anyParameter, bind: bindType},
	"likeChannel":    {words: channels.where(suits), blank: anyParameter},
	"numericChannel": {words: channels.where(mayBeNumeric), blank: anyParameter, bind: bindType},
	"choiceChannel":  {words: channels.where(ofKind(expr.Enumeration)), blank: anyParameter, bind: bindType},
	"machineState":   {words: declared(stateName, State), blank: anyState},
	"variant":        {words: declared(variantName, Literal), blank: anyState},
	"boundPhrase":    {words: (*vocabulary).quotedPhrases, blank: blank{label: `"PHRASE"`, kind: Phrase, ends: aString}},
	"stimulus":       {words: channels.where(hasRole("input")), blank: undefined(Name, "INPUT")},
	"answer":         {words: channels.where(hasRole("output")), blank: undefined(Name, "OUTPUT")},
	"callInput":      {words: (*vocabulary).callInputs, blank: anyParameter, bind: bindType},
	"callOutput":     {words: (*vocabulary).callOutputs, blank: anyParameter, bind: bindType},
}

func (all source) where(fits func(word, scope) bool) source {
	return func(v *vocabulary, s scope) (words []word) {
		for _, w := range all(v, s) {
			if fits(w, s) {
				words = append(words, w)
			}
		}
		return words
	}
}

func isSimple(w word, _ scope) bool       { return w.typ.Simple() }
func isNumeric(w word, _ scope) bool      { return w.typ.Numeric() }
func mayBeNumeric(w word, _ scope) bool   { return w.typ == nil || w.typ.Numeric() }
func isInput(w word, _ scope) bool        { return w.parameter.Flow == spec.Input }
func varies(w word, _ scope) bool         { return !w.constant }
func hasValueBefore(w word, _ scope) bool { return !w.parameter.Out || w.parameter.In }

func ofKind(kind expr.Kind) func(word, scope) bool {
	return func(w word, _ scope) bool { return w.typ != nil && w.typ.Kind == kind }
}

// suits reports whether a parameter can stand for a value of the type that is due.
func suits(w word, s scope) bool {
	switch {
	case s.typ == nil || w.typ == nil || w.typ == s.typ:
		return true
	case s.typ.Kind == expr.Real:
		return w.typ.Numeric()
	}
	return w.typ.Kind == s.typ.Kind && w.typ.Simple() && w.typ.Kind != expr.Enumeration
}
