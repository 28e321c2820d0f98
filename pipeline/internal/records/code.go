package records

// @relation(TOR-REC-9, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline/internal/outdated"
)

// implementation knows the code behind each requirement.
type implementation struct {
	children  map[string][]string
	functions map[string][]*project.Function
	digests   *outdated.Digests
}

func (b *Book) implementation() *implementation {
	if b.code != nil {
		return b.code
	}
	b.code = &implementation{
		children:  map[string][]string{},
		functions: map[string][]*project.Function{},
		digests:   outdated.NewDigests(b.parts()),
	}
	for _, r := range b.project.Requirements {
		for _, parent := range r.Parents {
			b.code.children[parent] = append(b.code.children[parent], r.ID)
		}
	}
	for _, f := range b.project.Code.Functions {
		for _, tag := range f.Tags {
			b.code.functions[tag.ID] = append(b.code.functions[tag.ID], f)
		}
	}
	return b.code
}

// implementing lists the functions that are traced to a requirement, or to one below it.
func (b *Book) implementing(id string) (functions []*project.Function) {
	code := b.implementation()
	seen := map[string]bool{id: true}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		functions = append(functions, code.functions[queue[0]]...)
		for _, child := range code.children[queue[0]] {
			if !seen[child] {
				seen[child] = true
				queue = append(queue, child)
			}
		}
	}
	return functions
}

// codeOf identifies the code behind a requirement, with all that it uses. Where none is traced to it, any of the
// code may be.
func (b *Book) codeOf(id string) string {
	digests := b.implementation().digests
	var all []string
	for _, f := range b.implementing(id) {
		all = append(all, digests.Of(f))
	}
	if all == nil {
		return digest(digests.OfAll())
	}
	slices.Sort(all)
	return digest(slices.Compact(all)...)
}
