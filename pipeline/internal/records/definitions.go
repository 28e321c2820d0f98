package records

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/model/project"
)

// demandOf identifies what a requirement demands: its words, and those of the data requirements that define them.
func (b *Book) demandOf(s *subject) string {
	texts := []string{s.Name}
	reached := []*subject{s}
	for i := 0; i < len(reached); i++ {
		for _, r := range reached[i].requirements {
			texts = append(texts, project.Wording(cmp.Or(r.Text, r.Title)))
			for _, definition := range b.definitionsIn(r.Text) {
				if !slices.Contains(reached, definition) {
					reached = append(reached, definition)
				}
			}
		}
	}
	return digest(texts...)
}

// definitionsIn lists the data requirements that define the names in a text.
func (b *Book) definitionsIn(text string) (found []*subject) {
	if b.definitions == nil {
		b.indexDefinitions()
	}
	if len(b.definitions) == 0 && len(b.project.Spec.Entities) == 0 {
		return nil
	}
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	for word := range strings.FieldsFuncSeq(text, apart) {
		found = append(found, b.definitions[word]...)
	}
	if len(b.project.Spec.Entities) > 0 {
		found = append(found, b.statesIn(strings.FieldsFunc(text, apart), apart)...)
	}
	return found
}

// statesIn lists the data requirements that declare the states of the entities which some words name.
func (b *Book) statesIn(words []string, apart func(rune) bool) (found []*subject) {
	spaced := func(words []string) string { return " " + strings.ToLower(strings.Join(words, " ")) + " " }
	text := spaced(words)
	for _, e := range b.project.Spec.Entities {
		if !strings.Contains(text, spaced(strings.FieldsFunc(e.Name, apart))) {
			continue
		}
		for _, set := range e.States {
			if s := b.byName[set.Requirement]; s != nil {
				found = append(found, s)
			}
		}
	}
	return found
}

func (b *Book) indexDefinitions() {
	b.definitions = map[string][]*subject{}
	define := func(name, id string) {
		name = name[strings.LastIndex(name, ".")+1:]
		s := b.byName[id]
		if s != nil && s.requirements != nil && s.requirements[0].Template.IsData() {
			b.definitions[name] = append(b.definitions[name], s)
		}
	}
	meaning := b.project.Spec
	for _, t := range meaning.Types {
		define(t.Name, t.Requirement)
	}
	for _, p := range meaning.Parameters {
		define(p.Name, p.Requirement)
	}
	for _, service := range slices.Concat(meaning.Services, meaning.Stubs) {
		define(service.Name, service.Requirement)
	}
}
