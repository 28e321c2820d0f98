package trace

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/model/record"
)

// A Demand is one thing that a requirement asks of the software, with what the
// records show of it.
type Demand struct {
	Name string `json:"name"`
	// Cases counts the passed cases that show it and earn coverage. ShownBy is the first.
	Cases   int    `json:"cases"`
	ShownBy string `json:"shown_by,omitempty"`
	// Lack says why there is none.
	Lack string `json:"lack,omitempty"`
}

// Shows reports whether the test is evidence of a demand that its record lists.
func (t *Test) Shows(d record.Demand) bool {
	return d.Shown && t.Verdict == record.Passed && t.NoCredit == ""
}

// Demands lists those that the records of a requirement's cases speak of, in the
// order in which they first do.
func (n *Node) Demands() []Demand {
	if len(n.leftOutOf) == 0 && !slices.ContainsFunc(n.Tests, func(t *Test) bool { return t.Record != nil }) {
		return nil
	}
	var demands []Demand
	places := map[string]int{}
	asideLacks := map[string]string{}
	excused := map[string]bool{}
	for _, t := range slices.Concat(n.Tests, n.leftOutOf) {
		if t.Record == nil {
			continue
		}
		for _, listed := range t.Record.Demands {
			if listed.Requirement != n.ID {
				continue
			}
			if _, known := places[listed.Name]; !known {
				places[listed.Name] = len(demands)
				demands = append(demands, Demand{Name: listed.Name})
			}
			d := &demands[places[listed.Name]]
			switch {
			case t.Shows(listed) && slices.Contains(t.Requirements, n.ID):
				d.Cases++
				d.ShownBy = cmp.Or(d.ShownBy, t.ID)
			case listed.Excused && t.Record.Credited():
				excused[d.Name] = true
			case t.IsAside():
				asideLacks[d.Name] = cmp.Or(asideLacks[d.Name], listed.Lack)
			default:
				d.Lack = cmp.Or(d.Lack, listed.Lack)
			}
		}
	}
	for i := range demands {
		d := &demands[i]
		d.Lack = cmp.Or(d.Lack, asideLacks[d.Name], "no case that could show it has passed and earns coverage")
		if d.Cases > 0 {
			d.Lack = ""
		}
	}
	return slices.DeleteFunc(demands, func(d Demand) bool { return d.Cases == 0 && excused[d.Name] })
}

func (g *Graph) linkLeftOut(t *Test) {
	if t.Record == nil {
		return
	}
	for _, d := range t.Record.Demands {
		n := g.byID[d.Requirement]
		if n != nil && !d.Shown && !slices.Contains(t.Requirements, n.ID) {
			n.leftOutOf = append(n.leftOutOf, t)
		}
	}
}

// WhyNotShown says why the test is no evidence of a demand that its record lists.
func (t *Test) WhyNotShown(d record.Demand) string {
	switch {
	case t.Shows(d):
		return ""
	case d.Lack != "":
		return d.Lack
	case t.Verdict != record.Passed:
		return "the case did not pass"
	}
	return "the case earns no coverage"
}
