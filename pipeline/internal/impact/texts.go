package impact

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// textChanges is what has changed in the requirements, and what rests on that.
type textChanges struct {
	changes []coverage.Change
	// reworded words the change of each requirement that has one.
	reworded map[string]string
	// resting says why a requirement is affected by a data requirement that it uses.
	resting map[string]string
	// services says why the cases of a service are judged otherwise. The key of the operational ones is empty.
	services map[string]string
	// data words the first change of a data requirement.
	data string
}

func compareTexts(old, now *project.Project) *textChanges {
	c := &textChanges{reworded: map[string]string{}, resting: map[string]string{}, services: map[string]string{}}
	was, is := meanings(old), meanings(now)
	all := slices.Concat(now.Requirements, old.Requirements)
	var queue []string
	for _, r := range all {
		if was[r.ID] == is[r.ID] || c.reworded[r.ID] != "" {
			continue
		}
		how := howOf(was[r.ID] != "", is[r.ID] != "")
		c.reworded[r.ID] = "the requirement " + r.ID + " " + string(how)
		if r.Template.IsData() {
			c.changes = append(c.changes, coverage.Change{Kind: "data requirement", Name: r.ID, File: r.File, How: how})
			c.data = cmp.Or(c.data, "the data "+c.reworded[r.ID][len("the "):])
			queue = append(queue, r.ID)
		}
	}
	if len(queue) > 0 {
		c.spread(queue, usersOfData(old, now))
	}
	for _, r := range all {
		why := c.reworded[r.ID]
		if why == "" && c.resting[r.ID] != "" {
			why = r.ID + " is affected: " + c.resting[r.ID]
		}
		if r.Template != project.FreeText && !r.Template.IsData() && why != "" {
			c.services[serviceOf(r.Behaviour)] = cmp.Or(c.services[serviceOf(r.Behaviour)], why)
		}
	}
	return c
}

func serviceOf(b *spec.Behaviour) string {
	if b == nil || b.Service == nil {
		return ""
	}
	return b.Service.Name
}

// meanings gives all that bears on the cases of each requirement.
func meanings(p *project.Project) map[string]string {
	all := make(map[string]string, len(p.Requirements))
	for _, r := range p.Requirements {
		all[r.ID] += project.Wording(r.Text) + "\n" + string(r.Template) + "\n" + string(r.Verification) + "\n" + r.Unit
		if r.Robustness {
			all[r.ID] += "\nrobustness"
		}
	}
	for _, s := range p.Spec.Services {
		if s.AnyOverlap {
			all[s.Requirement] += "\nany overlap"
		}
	}
	return all
}

func (c *textChanges) spread(queue []string, users map[string][]string) {
	origins := map[string]string{}
	for _, id := range queue {
		origins[id] = id
	}
	for ; len(queue) > 0; queue = queue[1:] {
		origin := origins[queue[0]]
		for _, user := range users[queue[0]] {
			if origins[user] != "" {
				continue
			}
			origins[user] = origin
			c.resting[user] = "it rests on " + origin + ", and " + c.reworded[origin]
			queue = append(queue, user)
		}
	}
}

var names = lazy.Regexp(`[\pL_][\pL\pN_]*`)

// usersOfData gives, for each data requirement, those that have one of its names in their text or in their meaning.
func usersOfData(states ...*project.Project) map[string][]string {
	users := map[string]map[string]bool{}
	use := func(data, user string) {
		if data != "" && users[data] == nil {
			users[data] = map[string]bool{}
		}
		if data != "" {
			users[data][user] = true
		}
	}
	for _, p := range states {
		defining := definingNames(p.Spec)
		for _, r := range p.Requirements {
			for _, word := range names.FindAllString(r.Text, -1) {
				for _, data := range defining[word] {
					use(data, r.ID)
				}
			}
		}
		usesByMeaning(p.Spec, use)
	}
	sorted := map[string][]string{}
	for data, ids := range users {
		sorted[data] = slices.Sorted(maps.Keys(ids))
	}
	return sorted
}

func definingNames(s *spec.Specification) map[string][]string {
	defining := map[string][]string{}
	for _, t := range s.Types {
		defining[t.Name] = append(defining[t.Name], t.Requirement)
	}
	for _, p := range s.Parameters {
		defining[p.Name] = append(defining[p.Name], p.Requirement)
	}
	for _, service := range slices.Concat(s.Services, s.Stubs) {
		defining[service.Name] = append(defining[service.Name], service.Requirement)
	}
	return defining
}

func usesByMeaning(s *spec.Specification, use func(data, user string)) {
	useType := func(t *expr.Type, user string) {
		if t != nil {
			use(t.Requirement, user)
		}
	}
	for _, t := range s.Types {
		for _, field := range t.Fields {
			useType(field.Type, t.Requirement)
		}
	}
	for _, p := range s.Parameters {
		useType(p.Type, p.Requirement)
	}
	for _, service := range slices.Concat(s.Services, s.Stubs) {
		for _, p := range service.Parameters {
			use(p.Requirement, service.Requirement)
			useType(p.Type, service.Requirement)
		}
	}
	// A data interaction narrows the cases of whatever speaks of its variables.
	narrowing := map[*spec.Variable][]string{}
	for _, c := range s.Constraints {
		for _, condition := range c.Numbered() {
			for _, v := range condition.Variables() {
				narrowing[v] = append(narrowing[v], c.Requirement)
			}
		}
	}
	for _, b := range slices.Concat(s.Behaviours, s.Temporal) {
		variables := b.Variables()
		if b.Service != nil {
			use(b.Service.Requirement, b.Requirement)
			for _, p := range b.Service.Parameters {
				variables = append(variables, p.Variables...)
			}
		}
		for _, a := range b.Actions {
			if a.Demanded.State != nil {
				variables = append(variables, a.Demanded.State)
			}
		}
		for _, v := range variables {
			useType(v.Type, b.Requirement)
			if v.Parameter != nil {
				use(v.Parameter.Requirement, b.Requirement)
			}
			for _, id := range narrowing[v] {
				use(id, b.Requirement)
			}
		}
	}
}
