package template

// @relation(TOR-DOMAIN-1, TOR-DOMAIN-2, TOR-DOMAIN-4, scope=file)

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// This file reads the definitions of entities. entity_use.go reads what is said of them.

const (
	listsStates     = "be in exactly one of"
	listsAttributes = "have the following attributes"

	maxStates = 64
	// maxEntityWords bounds the name of an entity, and that of a state.
	maxEntityWords = 8
)

const entityWordings = `"The E entity shall be in exactly one of the states A, B and C", or ` +
	`"The E entity shall have the following attributes:" and a list of "P of type T"`

// statesOpening matches at least every text that starts as a definition of states.
var statesOpening = lazy.Regexp(`(?i)entity[\W_]+shall[\W_]+be[\W_]+in[\W_]+exactly`)

// mayDefineStates is quick for the texts that do not.
func mayDefineStates(start string) bool {
	return (strings.Contains(start, "ntity") || strings.Contains(start, "NTITY")) && statesOpening.MatchString(start)
}

// definesEntity tells the template from the words before and after "shall".
func definesEntity(subject, predicate words) bool {
	if len(subject) < 2 || !subject[len(subject)-1].is("entity") {
		return false
	}
	_, states := predicate.cutPrefix(listsStates)
	list, attributes := predicate.cutPrefix(listsAttributes)
	_, _, typed := list.cut("of type")
	return states || attributes && typed
}

// attributesIn gives the names that the definition of an entity lists as its attributes.
func attributesIn(w words) (all []string) {
	for i := 1; i < len(w); i++ {
		if _, typed := w[i:].cutPrefix("of type"); typed {
			all = append(all, w[i-1].text)
		}
	}
	return all
}

// entityDefinition looks at the other readings to learn whether the entity is a plural.
func (r *reading) entityDefinition(others []*reading) error {
	name, rest, _ := r.all.skip("the").cut("entity shall")
	if !isTerm(name) {
		return r.errorf(name, "name it with a few plain words", "%q is not the name of an entity", name)
	}
	e := r.spec.Entity(name.String())
	isNew := e == nil
	if isNew {
		e = &spec.Entity{Name: name.skip("an", "a").String(), Requirement: r.Requirement.ID, Position: r.Item.Position}
	}
	var err error
	if list, found := rest.cutPrefix(listsStates); found {
		err = r.states(e, verbOf(e, others), list)
	} else {
		err = r.attributes(e, rest.skip(listsAttributes))
	}
	if err == nil && isNew {
		r.spec.Entities = append(r.spec.Entities, e)
	}
	return err
}

// isTerm reports whether words can name an entity or a state.
func isTerm(w words) bool {
	isOdd := func(t token) bool {
		return t.kind != word && t.kind != number && !t.is("-") || t.is("is", "are", "not", "and", "or", "shall")
	}
	return len(w) > 0 && len(w) <= maxEntityWords && !slices.ContainsFunc(w, isOdd)
}

// verbOf gives "are" if some requirement says so of the entity, as of "the flaps". Bindings then do too.
func verbOf(e *spec.Entity, readings []*reading) string {
	plural := e.Name + " are"
	saysAre := func(r *reading) bool {
		_, _, found := r.all.cut(plural)
		return found
	}
	if strings.HasSuffix(strings.ToLower(e.Name), "s") && slices.ContainsFunc(readings, saysAre) {
		return "are"
	}
	return "is"
}

func (r *reading) states(e *spec.Entity, verb string, w words) error {
	list := w.skip("the following states", "the states")
	items := names(list)
	switch {
	case len(list) == len(w):
		return r.expected(w, entityWordings)
	case len(items) < 2:
		return r.errorf(list, "list every state that it can be in", "the entity %s needs at least two states", e.Name)
	case len(items) > maxStates:
		return r.errorf(list, "make it a parameter of an enumeration type", "%s has more than %d states", e.Name, maxStates)
	}
	set := &spec.StateSet{Entity: e, Requirement: r.Requirement.ID, Position: r.Item.Position}
	// The states join the entity only once they are all sound.
	trial := spec.Entity{States: append(slices.Clip(e.States), set)}
	for _, item := range items {
		item = item.trimData()
		if !isTerm(item) {
			remedy := `name each with a few plain words, and without "not"`
			return r.errorf(item, remedy, "%q is not the name of a state", item)
		}
		if first := trial.State(item.String()); first != nil {
			const format = "%s is already a state of the %s, by %s"
			return r.errorf(item, "rename or remove one", format, item, e.Name, first.Exclusive.Requirement)
		}
		v := &spec.Variable{
			Role: spec.Object, Type: truthType, Subject: "the " + e.Name, Verb: verb, State: item.String(), Exclusive: set,
		}
		set.States = append(set.States, v)
		v.Name = v.Subject + " " + verb + " " + v.State
	}
	e.States = trial.States
	for _, v := range set.States {
		r.phrases[phraseKey{spec.Object, spec.PhraseKey(v.Name)}] = v
	}
	r.spec.Constraints = append(r.spec.Constraints, exclusions(set)...)
	return nil
}

// exclusions says, as data interactions, that one state rules out those after it, and that the
// last holds where no other does.
func exclusions(set *spec.StateSet) []*spec.Constraint {
	are := func(truth bool, states ...*spec.Variable) (all []*spec.Condition) {
		value := expr.Bool(truth)
		for _, v := range states {
			all = append(all, &spec.Condition{
				Text: v.Phrase(value), Clause: spec.If, Position: set.Position,
				Subject: v, Relation: spec.Equal, Operands: []spec.Operand{{Value: value}},
			})
		}
		return all
	}
	var all []*spec.Constraint
	add := func(premises, conclusions []*spec.Condition) {
		c := &spec.Constraint{Requirement: set.Requirement, If: premises, Then: conclusions, Position: set.Position}
		all = append(all, c)
	}
	last := len(set.States) - 1
	for i, v := range set.States[:last] {
		add(are(true, v), are(false, set.States[i+1:]...))
	}
	add(are(false, set.States[:last]...), are(true, set.States[last]))
	return all
}

// attributes defines each item as "The P parameter of ENTITY shall be of type T" would.
func (r *reading) attributes(e *spec.Entity, list words) error {
	var f faults
	for _, item := range names(list) {
		f.add(r.attribute(e, item.trimData()))
	}
	return f.err()
}

func (r *reading) attribute(e *spec.Entity, item words) error {
	name, typeName, ok := item.cutAfterName("of type")
	if !ok || !name.isName() {
		return r.expected(item, `"P of type T"`)
	}
	key := parameterKey{name.String(), spec.PhraseKey(e.Name)}
	if known := r.globals[key]; known != nil {
		remedy := "rename or remove one of them"
		return r.errorf(name, remedy, "the parameter %s is already defined by %s", known.Name, known.Requirement)
	}
	t, err := r.typeNamed(typeName)
	if err != nil {
		r.broken[key.name] = true
		return err
	}
	p := r.newParameter(e.Name+"."+key.name, t)
	r.globals[key] = p
	r.spec.Parameters = append(r.spec.Parameters, p)
	e.Attributes = append(e.Attributes, p)
	return nil
}

// owner finds the entity of a data definition, which is nil if none of that name is declared.
func (r *reading) owner(name words) (*spec.Entity, error) {
	if len(name) == 0 {
		return nil, nil
	}
	e := r.spec.Entity(name.String())
	if near := r.entityNear(name); e == nil && near != nil {
		return nil, r.undeclaredEntity(name, near)
	}
	return e, nil
}
