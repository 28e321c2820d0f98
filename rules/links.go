package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

// maxSuggestions is how many dangling links are compared with every ID. Past a
// handful the cause is not a slip of the hand.
const maxSuggestions = 20

// upwards is the objective for the trace from a level to the one above.
//
// @implements TOR-TRACE-9
func upwards(level project.Level) string {
	if level == project.Low {
		return "A-4.6"
	}
	return "A-3.6"
}

// @implements TOR-TRACE-4, TOR-TRACE-6
func (a *auditor) depth(n *trace.Node) int { return slices.Index(a.Graph.Tiers, n.Tier()) }

// @implements TOR-TRACE-4, TOR-TRACE-6
func (a *auditor) isLowest(n *trace.Node) bool { return a.depth(n) == len(a.Graph.Tiers)-1 }

// downwards is the objective for the trace from a requirement to the tier below.
//
// @implements TOR-TRACE-9
func (a *auditor) downwards(n *trace.Node) string {
	return upwards(a.Graph.Tiers[min(a.depth(n)+1, len(a.Graph.Tiers)-1)].Level)
}

// @implements TOR-TRACE-2
func (a *auditor) duplicateIDs() {
	for _, n := range a.Graph.Requirements {
		if n.Twin == nil {
			continue
		}
		if first := a.Graph.Requirement(n.ID); first != n {
			a.raiseOn(n, upwards(n.Level), "is also the ID of the requirement at %s", first.Position)
		}
	}
}

// @implements TOR-TRACE-3
func (a *auditor) danglingLinks() {
	ids := func(yield func(string) bool) {
		for _, n := range a.Graph.Requirements {
			yield(n.ID)
		}
	}
	files, functions := map[string]bool{}, map[string]bool{}
	for _, link := range a.Graph.Dangling {
		for i, c := range link.From {
			if c == ':' {
				files[link.From[:i]] = true
			}
		}
	}
	for _, f := range a.Graph.Functions {
		if files[f.File] {
			functions[f.Subject()] = true
		}
	}
	passedOver := a.passedOver()
	for _, link := range a.Graph.Dangling {
		f := Finding{Subject: link.To, Related: link.From, Position: link.Position, Objective: "A-7.3"}
		f.Message = fmt.Sprintf("%s names %s, which does not exist", link.From, link.To)
		if n := a.Graph.Requirement(link.From); n != nil {
			f.Objective = upwards(n.Level)
		} else if functions[link.From] {
			f.Objective = "A-5.5"
		}
		if why := passedOver[link.To]; why != "" {
			f.Message += " (" + why + ")"
		} else if len(a.Graph.Dangling) <= maxSuggestions {
			if near := diag.Nearest(link.To, ids); near != "" && near != link.From {
				f.Message += " (the nearest is " + near + ")"
			}
		}
		a.raise(f)
	}
}

// passedOver says of each requirement that a document holds and that is not read, why not.
//
// @implements TOR-TRACE-3
func (a *auditor) passedOver() map[string]string {
	reasons := map[string]string{}
	for _, s := range a.Project.Skipped {
		kind, id, _ := strings.Cut(s.What, " ")
		if kind == "requirement" || kind == "assumption" {
			reasons[id] = s.Why
		}
	}
	return reasons
}

// cycles finds each group of requirements that are each other's ancestors, by Kosaraju's two passes. Neither
// uses recursion, since a chain may be very long.
//
// @implements TOR-TRACE-4
func (a *auditor) cycles() {
	grouped := make([]bool, len(a.Graph.Requirements))
	var group []*trace.Node
	for _, root := range slices.Backward(parentsFirst(a.Graph.Requirements)) {
		if grouped[root.Index] {
			continue
		}
		grouped[root.Index] = true
		group = append(group[:0], root)
		for i := 0; i < len(group); i++ {
			for _, child := range group[i].Down {
				if !grouped[child.Index] {
					grouped[child.Index] = true
					group = append(group, child)
				}
			}
		}
		if len(group) > 1 || slices.Contains(root.Up, root) {
			slices.SortFunc(group, func(x, y *trace.Node) int { return x.Compare(y.Position) })
			a.raiseOn(group[0], upwards(group[0].Level), "is its own ancestor: the loop holds %s", listIDs(group))
		}
	}
}

// parentsFirst lists the requirements in the order in which a depth-first search along their parents leaves them.
//
// @implements TOR-TRACE-4
func parentsFirst(requirements []*trace.Node) []*trace.Node {
	type frame struct {
		node       *trace.Node
		nextParent int
	}
	var stack []frame
	seen := make([]bool, len(requirements))
	enter := func(n *trace.Node) {
		if !seen[n.Index] {
			seen[n.Index] = true
			stack = append(stack, frame{node: n})
		}
	}
	left := make([]*trace.Node, 0, len(requirements))
	for _, root := range requirements {
		enter(root)
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			if top.nextParent == len(top.node.Up) {
				left = append(left, top.node)
				stack = stack[:len(stack)-1]
				continue
			}
			parent := top.node.Up[top.nextParent]
			top.nextParent++
			enter(parent)
		}
	}
	return left
}

// @implements TOR-TRACE-4, TOR-TRACE-7
func listIDs(nodes []*trace.Node) string {
	var ids []string
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	return listSome(ids)
}

// listSome words a list, and cuts a long one short.
//
// @implements TOR-TRACE-4, TOR-TRACE-7
func listSome(items []string) string {
	const most = 8
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// @implements TOR-TRACE-4
func (a *auditor) levelSkips() {
	for _, n := range a.Graph.Requirements {
		for _, parent := range n.Up {
			gap := a.depth(n) - a.depth(parent)
			if gap != 0 && gap != 1 && (n.Artifact == nil || parent.Artifact == nil) {
				a.raise(Finding{
					Subject: n.ID, Related: parent.ID, Position: n.Position, Objective: upwards(n.Level),
					Message: fmt.Sprintf("%s is on the level %s, and its parent %s on the level %s",
						n.ID, n.Tier(), parent.ID, parent.Tier()),
				})
			}
		}
	}
}

// @implements TOR-TRACE-5
func (a *auditor) orphans() {
	for _, n := range a.Graph.Requirements {
		switch {
		case a.depth(n) == 0 || len(n.Parents) > 0 || n.Derived:
		case n.Artifact != nil:
			a.raiseUncovering(n)
		default:
			a.raiseOn(n, upwards(n.Level), "has no parent and is not derived")
		}
	}
}

// @implements TOR-TRACE-5
func (a *auditor) derivedWithoutRationale() {
	for _, n := range a.Graph.Requirements {
		if n.Derived && n.Rationale == "" {
			a.raiseOn(n, upwards(n.Level), "is derived and gives no reason")
		}
	}
}

// childless spares data requirements, which define names and have nothing to
// refine, and a requirement that is split up on its own level, whose parts are
// checked in its place.
//
// @implements TOR-TRACE-6
func (a *auditor) childless() {
	for _, n := range a.Graph.Requirements {
		refines := func(child *trace.Node) bool {
			gap := a.depth(child) - a.depth(n)
			return gap == 1 || gap == 0 && child != n
		}
		if n.Artifact != nil {
			a.raiseUnmet(n, trace.AllRequirements, a.downwards(n))
		} else if !a.isLowest(n) && !n.Template.IsData() && !slices.ContainsFunc(n.Down, refines) {
			next := a.Graph.Tiers[a.depth(n)+1]
			a.raiseOn(n, a.downwards(n), "is refined by no %s requirement", cmp.Or(next.Name, string(next.Level)+"-level"))
		}
	}
}

// @implements TOR-TRACE-6
func (a *auditor) unimplemented() {
	if len(a.Project.Settings.Code.Sources) == 0 {
		return
	}
	for _, n := range a.Graph.Requirements {
		if n.Artifact != nil {
			a.raiseUnmet(n, trace.SourceCode, "A-5.5")
		} else if a.isLowest(n) && !n.Template.IsData() && len(n.Functions) == 0 {
			a.raiseOn(n, "A-5.5", "is implemented by no function")
		}
	}
}

// @implements TOR-TRACE-7
func (a *auditor) untracedCode() {
	for _, f := range a.Graph.Functions {
		if len(f.Tags) == 0 && f.Excluded == "" {
			a.raise(Finding{
				Subject: f.Subject(), Position: f.Position, Objective: "A-5.5",
				Message: f.Name + " implements no requirement",
			})
		}
	}
}

// @implements TOR-TRACE-7
func (a *auditor) codeLevelSkips() {
	skipped := func(n *trace.Node) bool { return len(n.Functions) > 0 && !a.isLowest(n) }
	if !slices.ContainsFunc(a.Graph.Requirements, skipped) {
		return
	}
	for _, f := range a.Graph.Functions {
		var above []*trace.Node
		for _, tag := range f.Tags {
			n := a.Graph.Requirement(tag.ID)
			if n != nil && n.Artifact == nil && !a.isLowest(n) && !n.Template.IsData() {
				above = append(above, n)
			}
		}
		if len(above) > 0 && len(above) == len(f.Tags) {
			a.raise(Finding{
				Subject: f.Subject(), Position: f.Position, Objective: "A-5.5",
				Message: fmt.Sprintf("%s implements only %s, above the lowest level", f.Name, listIDs(above)),
			})
		}
	}
}
