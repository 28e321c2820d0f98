package coverage

// @relation(TOR-DIFF-1, scope=file)

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/model/project"
)

// byID holds the first requirement of each ID, sorted.
type byID []*Traced

func newByID(requirements []Traced) byID {
	sorted := make(byID, len(requirements))
	for i := range requirements {
		sorted[i] = &requirements[i]
	}
	slices.SortStableFunc(sorted, func(a, b *Traced) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(sorted, func(a, b *Traced) bool { return a.ID == b.ID })
}

func (list byID) find(id string) *Traced {
	i, found := slices.BinarySearchFunc(list, id, func(r *Traced, id string) int { return strings.Compare(r.ID, id) })
	if found {
		return list[i]
	}
	return &Traced{}
}

// Compare finds what changed from one release to another.
func Compare(before, after *Release) *Diff {
	d := &Diff{
		Old: before.Origin, New: after.Origin,
		Added: []string{}, Removed: []string{}, Changed: []string{}, Regressed: []string{}, Improved: []string{},
		Rewordings: []Rewording{}, Attributes: []AttributeChange{}, Links: []LinkChange{},
		Moves: []Move{}, Impact: []Impact{},
	}
	d.Withdrawn = findWithdrawals(before, after)
	d.Notes = notesOn(before, after)
	barred := newBar(before, after, d.Withdrawn)
	was, is := newByID(before.Requirements), newByID(after.Requirements)
	for old, now := was, is; len(old)+len(now) > 0; {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].ID < now[0].ID:
			d.Removed = append(d.Removed, old[0].ID)
			old = old[1:]
		case len(old) == 0 || old[0].ID > now[0].ID:
			d.Added = append(d.Added, now[0].ID)
			now = now[1:]
		default:
			d.compareRequirement(old[0], now[0])
			d.compareSteps(before.Coverage.Requirement(old[0].ID), after.Coverage.Requirement(now[0].ID), barred)
			old, now = old[1:], now[1:]
		}
	}
	for _, id := range d.Changed {
		d.Impact = append(d.Impact, impact(id, is))
	}
	for _, id := range d.Removed {
		d.Impact = append(d.Impact, impact(id, was))
	}
	slices.SortFunc(d.Impact, func(a, b Impact) int { return cmp.Compare(a.ID, b.ID) })
	d.ConditionMoves = compareConditions(before.Coverage.Conditions, after.Coverage.Conditions, barred)
	d.Opened = findingsOnlyIn(after.Findings, before.Findings)
	gone := findingsOnlyIn(before.Findings, after.Findings)
	nameSettings(gone, d.Opened, before.Policy, after.Policy)
	d.ProblemChanges = compareProblems(before.Problems, after.Problems)
	d.ProblemChanges.nameRemovals(gone)
	d.Closed, d.Dropped = barred.partFindings(gone)
	a, b := before.Coverage.Summary, after.Coverage.Summary
	figure := func(name string, old, now Figure, flattered bool) FigureChange {
		return FigureChange{Name: name, Old: old.Tally(), New: now.Tally(), Flattered: flattered}
	}
	d.Figures = []FigureChange{
		figure("requirements with cases", a.Requirements.HasCases, b.Requirements.HasCases, barred.uncounted),
		figure("requirements verified", a.Requirements.Verified, b.Requirements.Verified, len(barred.requirements) > 0),
		figure("conditions shown", a.ConditionsShown, b.ConditionsShown, barred.modelled),
		figure("input combinations", a.Inputs, b.Inputs, barred.modelled),
	}
	d.compareCode(before.Coverage.Code, after.Coverage.Code)
	return d
}

// missingFrom lists the items of a sorted list that another sorted list lacks.
func missingFrom(list, items []string) []string {
	missing := []string{}
	for _, item := range items {
		if _, found := slices.BinarySearch(list, item); !found {
			missing = append(missing, item)
		}
	}
	return missing
}

// @implements TOR-DIFF-2
func (d *Diff) compareRequirement(old, now *Traced) {
	if old.Text != now.Text && project.Wording(old.Text) != project.Wording(now.Text) {
		d.Changed = append(d.Changed, now.ID)
		d.Rewordings = append(d.Rewordings, Rewording{now.ID, diffWords(old.Text, now.Text)})
	}
	for _, a := range []struct{ name, old, now string }{
		{"title", old.Title, now.Title},
		{"level", old.Tier().String(), now.Tier().String()},
		{"verification", old.MethodNames(), now.MethodNames()},
		{"derived", strconv.FormatBool(old.Derived), strconv.FormatBool(now.Derived)},
		{"rationale", old.Rationale, now.Rationale},
		{"robustness", strconv.FormatBool(old.Robustness), strconv.FormatBool(now.Robustness)},
		{"unit", old.Unit, now.Unit},
		{"other attributes", ownAttributes(old), ownAttributes(now)},
	} {
		if a.old != a.now && project.Wording(a.old) != project.Wording(a.now) {
			d.Attributes = append(d.Attributes, AttributeChange{now.ID, a.name, a.old, a.now})
		}
	}
	link := func(kind LinkKind, was, is []string) {
		if !slices.Equal(was, is) {
			d.Links = append(d.Links, LinkChange{now.ID, kind, missingFrom(was, is), missingFrom(is, was)})
		}
	}
	link(ToParent, old.Parents, now.Parents)
	link(ToFunction, old.Functions, now.Functions)
	link(ToProcedure, old.Procedures, now.Procedures)
}

// @implements TOR-DIFF-2
func ownAttributes(r *Traced) string {
	var all []string
	for _, a := range r.Attributes {
		all = append(all, a.Key+": "+a.Value)
	}
	slices.Sort(all)
	return strings.Join(all, "; ")
}

// @implements TOR-DIFF-3
func (d *Diff) compareSteps(old, now *Requirement, barred *bar) {
	if old == nil || now == nil {
		return
	}
	if old.Step == now.Step {
		d.compareMethods(old, now)
		return
	}
	m := Move{ID: now.ID, From: string(old.Step), To: string(now.Step), Lost: now.Step.Rank() < old.Step.Rank()}
	switch {
	case m.Lost:
		m.Why = cmp.Or(now.Reason, "it is now "+string(now.Status))
		d.Regressed = append(d.Regressed, now.ID)
	case barred.bars(now.ID):
		return
	default:
		m.Why = "before, " + cmp.Or(old.Reason, "it was "+string(old.Status))
		d.Improved = append(d.Improved, now.ID)
	}
	d.Moves = append(d.Moves, m)
}

// compareConditions matches conditions by their words, since putting one in
// renumbers those after it.
func compareConditions(before, after []*Condition, barred *bar) []Move {
	steps := []string{"modelled", "seen true and false", "effect shown"}
	rank := func(c *Condition) int {
		switch {
		case c.Shown():
			return 2
		case c.Seen():
			return 1
		}
		return 0
	}
	was := make(map[[2]string][]*Condition, len(before))
	for _, c := range before {
		key := [2]string{c.Requirement, c.Text}
		was[key] = append(was[key], c)
	}
	moves := []Move{}
	for _, c := range after {
		key := [2]string{c.Requirement, c.Text}
		if len(was[key]) == 0 {
			continue
		}
		old := was[key][0]
		was[key] = was[key][1:]
		move := Move{ID: c.ID, From: steps[rank(old)], To: steps[rank(c)]}
		if rank(c) < rank(old) {
			move.Lost, move.Why = true, c.Reason
			moves = append(moves, move)
		} else if rank(c) > rank(old) && !barred.bars(c.Requirement) {
			move.Why = "before, " + old.Reason
			moves = append(moves, move)
		}
	}
	slices.SortFunc(moves, func(a, b Move) int { return cmp.Compare(a.ID, b.ID) })
	return moves
}

// @implements TOR-DIFF-3
func findingsOnlyIn(these, others []Finding) []Finding {
	key := func(f Finding) Finding {
		return Finding{Rule: f.Rule, Severity: f.Severity, Subject: f.Subject, Related: f.Related}
	}
	known := make(map[Finding]int, len(others))
	for _, f := range others {
		known[key(f)]++
	}
	only := []Finding{}
	for _, f := range these {
		known[key(f)]--
		if known[key(f)] < 0 {
			only = append(only, f)
		}
	}
	return only
}

// @implements TOR-DIFF-8
func impact(id string, requirements byID) Impact {
	result := Impact{ID: id, Children: []string{}, Functions: []string{}, Procedures: []string{}}
	seen := map[string]bool{id: true}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		r := requirements.find(queue[0])
		result.Functions = append(result.Functions, r.Functions...)
		result.Procedures = append(result.Procedures, r.Procedures...)
		for _, child := range r.Children {
			if !seen[child] {
				seen[child] = true
				queue = append(queue, child)
				result.Children = append(result.Children, child)
			}
		}
	}
	for _, list := range []*[]string{&result.Children, &result.Functions, &result.Procedures} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return result
}
