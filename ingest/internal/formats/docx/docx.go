// Package docx reads requirements from Word documents: from paragraphs that
// start with an ID, and from tables.
package docx

// @relation(TOR-READ-7, scope=file)

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/archive"
	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
)

type reader struct {
	in       document.Input
	set      document.Set
	problems diag.List
	outline  document.Outline
	// stems are those of the IDs that, somewhere, open a demand.
	stems map[string]bool
	open  *draft
	// outer holds the series of list items that began outside the wording of any requirement.
	outer map[int]bool
}

// Read reads a document.
func Read(in document.Input) (document.Set, error) {
	r := reader{in: in, stems: map[string]bool{}, outer: map[int]bool{}}
	body, err := r.flatten()
	if err != nil {
		return document.Set{}, err
	}
	r.learnStems(paragraphs(body, nil))
	r.flow(body, false)
	r.close()
	r.dropMentions()
	return r.set, r.problems.Err()
}

func (r *reader) flatten() ([]block, error) {
	a, err := archive.Open(r.in)
	if err != nil {
		return nil, err
	}
	main, related, err := a.Main("word")
	if err != nil {
		return nil, err
	}
	f := flattener{in: r.in, set: &r.set, sheet: newSheet()}
	seen := map[string]bool{}
	for _, part := range related {
		if !a.Has(part.Target) || seen[part.Target] {
			continue
		}
		seen[part.Target] = true
		switch part.Type {
		case "styles", "numbering":
			err = a.Each(part.Target, isDefinition, f.sheet.add)
		case "footnotes", "endnotes", "header", "footer", "comments":
			err = a.Each(part.Target, xmlscan.Named("p"), func(p *xmlscan.Node) {
				if text := boxed(p); part.Type == "comments" && strings.TrimSpace(text) != "" {
					r.set.Skip(a.At(part.Target), "comment "+document.Excerpt(text), "comments are not read")
				} else if strings.TrimSpace(text) != "" {
					r.set.Pass(a.At(part.Target), "text", text, "it is in the "+part.Type)
				}
			})
		}
		if err != nil {
			return nil, err
		}
	}
	var body flow
	err = a.Each(main, func(parent, _ string) bool { return parent == "body" }, func(n *xmlscan.Node) { f.add(&body, n) })
	f.endJoin(&body)
	return body.blocks, err
}

// paragraphs appends the paragraphs that have words, from inside tables too.
func paragraphs(blocks, list []block) []block {
	for _, b := range blocks {
		if strings.TrimSpace(b.whole) != "" {
			list = append(list, b)
		}
		for _, row := range b.rows {
			for _, c := range row {
				list = paragraphs(c.blocks, list)
			}
		}
	}
	return list
}

// dropMentions passes over an ID that is only listed, as in a trace matrix,
// where the document states the requirement elsewhere. The parents that such a
// matrix gives go to the requirement.
func (r *reader) dropMentions() {
	stated := map[string]bool{}
	for _, item := range r.set.Items {
		stated[item.ID] = stated[item.ID] || document.IndexShall(item.Text) >= 0
	}
	parents := map[string][]document.Attribute{}
	r.set.Items = slices.DeleteFunc(r.set.Items, func(item document.Item) bool {
		mention := stated[item.ID] && document.IndexShall(item.Text) < 0
		if mention {
			r.set.Pass(item.Position, "mention of "+item.ID, item.Text, `it has no "shall", and the document states this requirement elsewhere`)
			for _, a := range item.Attributes {
				if a.Key == document.ParentsKey {
					parents[item.ID] = append(parents[item.ID], a)
				}
			}
		}
		return mention
	})
	for i := range r.set.Items {
		item := &r.set.Items[i]
		item.Attributes = append(item.Attributes, parents[item.ID]...)
	}
}
