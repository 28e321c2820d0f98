package formats

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
)

// linkedColumn is Polarion's column "Linked Work Items", as Fold gives it.
const linkedColumn = "linkedworkitems"

var (
	// workItemLink matches "refines: PUMP-12" or "other/PUMP-12" at the start of an entry. A title may follow.
	workItemLink = lazy.Regexp(
		`(?:^|[,;\n])[ \t]*(?:(\pL[\pL _-]*?)(?:[ \t]*:[ \t]*|[ \t]+))?(?:[\w.-]+/)?(\pL[\w.]*(?:-[\w.]+)*-\d+)\b`)
	// refinement matches the roles that surely lead to a requirement. "has parent" may lead to a heading.
	refinement = lazy.Regexp(`^(refines?|implements?|satisf(ies|y)|(is)?derive[sd]from|tracesto|fulfill?s)$`)
	// derivation matches the way back from "is derived from".
	derivation = lazy.Regexp(`^(derives|isderived(by|into|to)|derivedby)$`)
)

// readLinkedWorkItems turns Polarion's list of links, which holds both directions and every role, into relations.
// The cell stays as an attribute.
func readLinkedWorkItems(in document.Input, set *document.Set) {
	column, named := in.Entry.Columns[string(document.Parents)]
	isParents := document.Fold(column) == linkedColumn
	if named && !isParents {
		return
	}
	for i := range set.Items {
		item := &set.Items[i]
		for j, a := range item.Attributes {
			switch {
			case isParents && a.Key == document.ParentsKey && hasRoles(a.Value):
				item.Attributes[j].Key = column
			case len(a.Key) < len(linkedColumn) || document.Fold(a.Key) != linkedColumn:
				continue
			}
			addWorkItemLinks(in, set, item, a)
		}
	}
}

func hasRoles(cell string) bool {
	return slices.ContainsFunc(workItemLink.FindAllStringSubmatch(cell, -1), func(m []string) bool {
		return m[1] != "" && m[1] != "and"
	})
}

func addWorkItemLinks(in document.Input, set *document.Set, item *document.Item, cell document.Attribute) {
	own := item.ID
	if item.Origin != nil {
		own = item.Origin.Handle
	}
	found := workItemLink.FindAllStringSubmatch(cell.Value, -1)
	if len(found) == 0 && document.Translate(document.ParentsKey, cell.Value) != "" || len(found) > 0 && found[0][1] == "" {
		set.Warn(document.UnresolvedRelation, item.ID, cell.Position,
			"the links "+document.Excerpt(cell.Value)+" of "+item.ID+" lack a role or an ID, so not all are read",
			`write each as "refines: ID", or set columns = { parents = "Linked Work Items" } if all are parents`)
	}
	role := ""
	for _, m := range found {
		// An ID without a role goes on with the list before it.
		if m[1] != "" {
			role = strings.TrimSpace(m[1])
		}
		direction := in.Entry.DirectionOf(role, role)
		if derivation.MatchString(document.Fold(role)) && !in.Entry.NamesRelations() {
			direction = document.ToChild
		}
		link := document.Link{Child: own, Parent: m[2], Key: document.ParentsKey, Position: cell.Position, Loose: true}
		switch {
		case role == "" || direction == document.NoTrace:
			continue
		case direction == document.ToChild:
			link.Child, link.Parent = link.Parent, link.Child
		case in.Entry.NamesRelations() || refinement.MatchString(document.Fold(role)):
			link.Loose = false
		case !strings.Contains(document.Fold(role), "parent"):
			continue
		}
		set.Links = append(set.Links, link)
	}
}
