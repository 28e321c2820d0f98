package pipeline

import (
	"context"
	"slices"

	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
	"github.com/dossier/dossier/rules"
)

// A ModelCheck holds the requirements of some services and sections against each other.
type ModelCheck struct {
	// Findings are those in the file of the passage, of the kinds that the check Decides.
	Findings []rules.Finding

	// subjects has what the models are about: true for a service's, and false for a section's.
	subjects map[string]bool
}

var rulesOfModels = []project.Rule{
	"conflict", "unreachable-requirement", "unspecified-input", "result-out-of-type", "null-dereference",
}

// Decides reports whether the check has looked for a kind of finding. An operational requirement may conflict with
// one of any section, which only Inspect finds.
func (c *ModelCheck) Decides(rule project.Rule, subject string) bool {
	isOfService, checked := c.subjects[subject]
	return checked && slices.Contains(rulesOfModels, rule) && (isOfService || rule != "conflict")
}

// CheckModels checks the services and sections that the passage has behaviours of, and no others. It takes as long
// as the design of their cases. It returns nil if there are none.
func (r *Revision) CheckModels(ctx context.Context) (*ModelCheck, error) {
	part, hasModels := r.modelled()
	if !hasModels {
		return nil, nil
	}
	design, err := ism.Derive(ctx, part, ism.Options{})
	if err != nil {
		return nil, err
	}
	c := &ModelCheck{subjects: map[string]bool{}}
	for _, m := range design.Models {
		for _, id := range m.Requirements {
			c.subjects[id] = m.Service != nil
		}
		if m.Service != nil {
			c.subjects[m.Service.Name] = true
			c.subjects[m.Service.Requirement] = true
		}
	}
	findings, err := r.audit(ctx, nil, design.Notices, design)
	c.Findings = slices.DeleteFunc(findings, func(f rules.Finding) bool {
		return f.File != r.passage.Path || !c.Decides(f.Rule, f.Subject)
	})
	return c, err
}

// modelled gives the project without the behaviours of the models that the passage leaves alone.
func (r *Revision) modelled() (part *project.Project, hasModels bool) {
	own := slices.DeleteFunc(slices.Clone(r.Requirements), func(q *project.Requirement) bool {
		return q.Behaviour == nil
	})
	if len(own) == 0 {
		return nil, false
	}
	part = new(*r.read.Project)
	part.Code, part.Spec = r.of.Read.Project.Code, new(*part.Spec)
	part.Requirements = slices.DeleteFunc(slices.Clone(part.Requirements), func(q *project.Requirement) bool {
		isBeside := func(o *project.Requirement) bool { return shareModel(o, q) }
		return q.Behaviour != nil && !slices.ContainsFunc(own, isBeside)
	})
	part.Spec.Services = slices.DeleteFunc(slices.Clone(part.Spec.Services), func(s *spec.Service) bool {
		return !slices.ContainsFunc(own, func(o *project.Requirement) bool { return o.Behaviour.Service == s })
	})
	// What is said of a service depends on whether any prose may speak of it.
	for _, q := range r.of.Read.Project.Requirements {
		if q.Template == project.FreeText && q.Level != project.System && r.of.Read.Broken[q.ID] == "" {
			part.Requirements = append(part.Requirements, q)
			break
		}
	}
	return part, true
}

func shareModel(a, b *project.Requirement) bool {
	service := a.Behaviour.Service
	return service == b.Behaviour.Service && (service != nil || a.File == b.File && slices.Equal(a.Section, b.Section))
}
