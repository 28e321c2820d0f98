package sections

import (
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/evidence/internal/report"
)

func sectionsOf(document *report.Document) []*report.Section {
	var all []*report.Section
	for _, chapter := range document.Sections {
		all = append(append(all, chapter), chapter.Parts...)
	}
	return all
}

// holding says that a document has its sections, and every item of some kinds.
func holding(document *report.Document, kinds ...string) func(report.Anchor) bool {
	sections := map[report.Anchor]bool{}
	for _, section := range sectionsOf(document) {
		sections[section.Anchor] = true
	}
	return func(anchor report.Anchor) bool {
		kind, _, _ := strings.Cut(string(anchor), "/")
		return slices.Contains(kinds, kind) || sections[anchor]
	}
}

// holdingRows reads a document through for its anchors, when it is first asked.
// That suits one that is short, and has only some items of a kind.
func holdingRows(document *report.Document) func(report.Anchor) bool {
	anchors := sync.OnceValue(func() map[report.Anchor]bool {
		found := map[report.Anchor]bool{}
		for _, section := range sectionsOf(document) {
			found[section.Anchor] = true
			for block := range report.In(report.PDF, section.Blocks) {
				switch b := block.(type) {
				case report.Heading:
					found[b.Anchor] = true
				case *report.Table:
					for row := range b.Rows {
						found[row.Anchor] = true
					}
				}
			}
		}
		return found
	})
	return func(anchor report.Anchor) bool { return anchors()[anchor] }
}
