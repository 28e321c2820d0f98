package formats

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/ingest/internal/document"
)

// settleAttributes deals with two things that people write into the columns of
// other tools: "Derived" for a parent, and free text for a method.
func settleAttributes(in document.Input, set *document.Set) {
	const method, freeText = "Verification", "Verification (imported)"
	column, named := in.Entry.Columns["verification"]
	var (
		first  document.Attribute
		unread int
	)
	for i := range set.Items {
		item := &set.Items[i]
		for j, a := range item.Attributes {
			if a.Key == document.ParentsKey && len(a.Value) < 20 && document.Fold(a.Value) == "derived" {
				item.Attributes[j].Key, item.Attributes[j].Value = "Derived", "yes"
			}
		}
		find := func(key string) int {
			return slices.IndexFunc(item.Attributes, func(a document.Attribute) bool { return a.Key == key })
		}
		// A data requirement is reviewed by default, which the text may not mean.
		if j := find(freeText); j >= 0 && find(method) < 0 && (!named || column != "") {
			if unread++; unread == 1 {
				first = item.Attributes[j]
			}
			item.Attributes = append(item.Attributes, document.Attribute{Key: method, Value: "test", Position: item.Attributes[j].Position})
		}
	}
	if unread > 0 {
		message := document.Excerpt(first.Value) + " names no method of verification, so a test is demanded"
		if unread > 1 {
			message += fmt.Sprintf(" of this requirement and of %d more with such text", unread-1)
		}
		set.Warn(document.UnreadContent, "", first.Position, message,
			`write test, analysis or review, or set columns = { verification = "" } if the column holds no methods`)
	}
}
