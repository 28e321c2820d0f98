package grammar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/spec"
)

// behaviours leaves out the one that is being written, whose half-typed words are no phrases to offer.
func (v *vocabulary) behaviours() []*spec.Behaviour {
	all := slices.Concat(v.Project.Spec.Behaviours, v.Project.Spec.Temporal)
	return slices.DeleteFunc(all, func(b *spec.Behaviour) bool { return b.Requirement == v.Requirement })
}

// gathered lists once each phrase that a function finds in the behaviours.
func (v *vocabulary) gathered(list string, find func(*spec.Behaviour) []string) []word {
	return v.cached(cacheKey{list: list}, func() (words []word) {
		seen := map[string]bool{"": true}
		for _, b := range v.behaviours() {
			for _, text := range find(b) {
				if !seen[text] {
					seen[text] = true
					words = append(words, word{text: text, kind: Phrase, detail: "as in " + b.Requirement})
				}
			}
		}
		return words
	})
}

// ofVariables is gathered for the events, objects and collections.
func (v *vocabulary) ofVariables(list string, text func(*spec.Variable) string) []word {
	return v.gathered(list, func(b *spec.Behaviour) (texts []string) {
		for _, c := range b.Numbered() {
			if c.Subject != nil && c.Subject.Role != spec.Data {
				texts = append(texts, text(c.Subject))
			}
		}
		return texts
	})
}

func (v *vocabulary) events(scope) []word {
	return v.ofVariables("events", func(p *spec.Variable) string {
		if p.Role != spec.Event {
			return ""
		}
		return p.Name
	})
}

func thing(p *spec.Variable) string {
	if p.Role == spec.Collection {
		return "any " + p.Subject
	}
	return p.Subject
}

func (v *vocabulary) objects(s scope) []word {
	return slices.Concat(v.statefulEntities(s), v.ofVariables("objects", thing))
}

// states gives those that an entity declares, and of another object those that are in use.
func (v *vocabulary) states(s scope) []word {
	if e := v.Project.Spec.Entity(s.object); e != nil && len(e.States) > 0 {
		return statesOf(e)
	}
	return v.ofVariables("states of "+s.object, func(p *spec.Variable) string {
		if spec.PhraseKey(thing(p)) != s.object {
			return ""
		}
		return p.State
	})
}

// actions gives the phrases of the behaviours of the same sort: of services, or operational.
func (v *vocabulary) actions(s scope) []word {
	ofServices, list := s.service != nil, "operational actions"
	if ofServices {
		list = "actions of services"
	}
	return v.gathered(list, func(b *spec.Behaviour) (texts []string) {
		for _, a := range b.Actions {
			if a.Target == nil && b.Pattern == nil && (b.Service != nil) == ofServices && !strings.Contains(a.Text, "shall") {
				texts = append(texts, a.Text)
			}
		}
		return texts
	})
}

// quotedPhrases gives those that a testlet may bind.
func (v *vocabulary) quotedPhrases(s scope) []word {
	words := slices.Concat(v.ofVariables("phrases", func(p *spec.Variable) string { return p.Name }), v.actions(s))
	for i := range words {
		words[i].text = `"` + words[i].text + `"`
	}
	return words
}

func (v *vocabulary) components(scope) []word {
	return v.gathered("components", func(b *spec.Behaviour) []string {
		if b.Pattern == nil {
			return nil
		}
		return []string{b.Pattern.Component}
	})
}

func (v *vocabulary) owners(s scope) []word {
	words := v.entities(s)
	for _, p := range v.Project.Spec.Parameters {
		if dot := strings.LastIndexByte(p.Name, '.'); dot > 0 && p.Stub == nil && p.Requirement != v.Requirement {
			words = append(words, word{text: "the " + p.Name[:dot], kind: Entity})
		}
	}
	return words
}

// DefaultActor is who acts in a document that has named nobody yet.
const DefaultActor = "the software"

var actorNamed = lazy.Regexp(
	`(?im)(?:^|, then |, |^then )(the )?((?:[\pL\pN-]+ ){1,3})shall (?:perform|set|keep|leave)`)

// ActorIn gives who acts in the first behaviour of a text, or "".
func ActorIn(text string) string {
	found := actorNamed.FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	return strings.ToLower(found[1]) + strings.TrimSpace(found[2])
}

func actor(breaks string) source {
	return func(v *vocabulary, _ scope) []word {
		return []word{{text: breaks + cmp.Or(v.Actor, DefaultActor) + " shall", kind: Fixed}}
	}
}

// anActor is a phrase with the "shall" after it.
func anActor(text string) []int {
	for _, end := range aPhrase(text) {
		if f := fit(text, end, "shall", true); f.end > 0 {
			return []int{f.end}
		}
	}
	return nil
}
