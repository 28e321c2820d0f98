package history

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/record"
	"github.com/dossier/dossier/internal/source"
	"github.com/dossier/dossier/trace"
)

// maxRemembered is how many items of parsed files are kept at once.
const maxRemembered = 300_000

// content is what one version of a file holds.
type content struct {
	versions map[version]bool
	// wordings are those of a document's requirements.
	wordings map[string]string
}

type contentKey struct {
	kind Kind
	// blob is a hash or, for a file of the project or its commit, a word.
	path, blob string
}

// A reader parses versions of the project's files.
type reader struct {
	Query
	commitTree source.Tree
	dirty      map[string]bool
	// atCommit holds the commit's wordings where the work tree's differ.
	atCommit   map[string]string
	documents  map[string]bool
	extensions map[string][]Kind
	unreadable map[string]bool
	// incomplete is set once an object turns out to be missing from the clone.
	incomplete bool

	// digests are by the index of the requirement, and empty until asked for.
	digests    []string
	contents   map[contentKey]*content
	remembered int
	earlierOf  map[*gitrepo.Change]map[string]string
}

func newReader(q Query) (r *reader, err error) {
	r = &reader{
		Query: q, dirty: map[string]bool{}, atCommit: map[string]string{}, documents: map[string]bool{}, extensions: map[string][]Kind{},
		unreadable: map[string]bool{}, contents: map[contentKey]*content{}, earlierOf: map[*gitrepo.Change]map[string]string{},
		digests: make([]string, len(q.Graph.Requirements)),
	}
	kinds := map[project.InputKind]Kind{project.SourceInput: Function, project.TestInput: TestFunction, project.ScriptInput: TestFile, project.TestletInput: TestFile}
	for _, input := range q.Project.Inputs {
		if kind, ok := kinds[input.Kind]; ok && !r.mayHold(input.Path, kind) {
			r.extensions[path.Ext(input.Path)] = append(r.extensions[path.Ext(input.Path)], kind)
		}
	}
	for _, file := range q.Uncommitted {
		if !r.matters(file) {
			continue
		}
		if r.dirty[file] = true; r.commitTree == nil {
			if r.commitTree, err = q.Repo.Tree(q.Commit); err != nil {
				return nil, err
			}
		}
		if r.isDocument(file) {
			for id, wording := range r.inCommit(file, Requirement).wordings {
				if n := q.Graph.Requirement(id); n == nil || r.digest(n) != wording {
					r.atCommit[id] = wording
				}
			}
		}
	}
	return r, nil
}

func (r *reader) mayHold(file string, kind Kind) bool {
	return kind == Requirement && r.isDocument(file) || slices.Contains(r.extensions[path.Ext(file)], kind)
}

func (r *reader) matters(file string) bool {
	return r.extensions[path.Ext(file)] != nil || r.isDocument(file)
}

// wording is the digest of a requirement in the commit.
func (r *reader) wording(id string) string {
	if wording, differs := r.atCommit[id]; differs {
		return wording
	}
	if n := r.Graph.Requirement(id); n != nil {
		return r.digest(n)
	}
	return ""
}

// digest is that of a requirement as the project words it.
func (r *reader) digest(n *trace.Node) string {
	if r.digests[n.Index] == "" {
		r.digests[n.Index] = project.Digest(n.Text)
	}
	return r.digests[n.Index]
}

func (r *reader) inProject(file string, kind Kind) *content {
	return r.parse(contentKey{kind, file, "project"}, func() ([]byte, error) { return r.Project.Tree.Read(file) })
}

func (r *reader) inCommit(file string, kind Kind) *content {
	if !r.dirty[file] {
		return r.inProject(file, kind)
	}
	if _, exists := slices.BinarySearch(r.commitTree.Paths(), file); !exists {
		return &content{}
	}
	return r.parse(contentKey{kind, file, "commit"}, func() ([]byte, error) { return r.commitTree.Read(file) })
}

func (r *reader) inBlob(file string, blob gitrepo.Blob, kind Kind) *content {
	if !blob.Exists() {
		return &content{}
	}
	return r.parse(contentKey{kind, file, blob.Hash()}, blob.Read)
}

func (r *reader) holds(file string, blob gitrepo.Blob, v version) bool {
	return r.inBlob(file, blob, v.Kind).has(v)
}

// has looks for a version. A file that is a child as a whole lists no parents,
// and a requirement's may stand in another file.
func (c *content) has(v version) bool {
	return c.versions[v] || c.versions[version{Kind: v.Kind, Name: v.Name, Digest: v.Digest}]
}

func (r *reader) parse(key contentKey, read func() ([]byte, error)) *content {
	if c := r.contents[key]; c != nil {
		return c
	}
	if r.remembered > maxRemembered {
		r.contents, r.remembered = map[contentKey]*content{}, 0
	}
	c := &content{map[version]bool{}, map[string]string{}}
	data, err := read()
	if r.incomplete = r.incomplete || err != nil; err == nil {
		err = r.fill(c, key, data)
	}
	if _, current := slices.BinarySearch(r.Project.Tree.Paths(), key.path); err != nil && (current || len(c.versions) > 0) {
		r.unreadable[key.path] = true
	}
	r.contents[key], r.remembered = c, r.remembered+len(c.versions)+1
	return c
}

func (r *reader) fill(c *content, key contentKey, data []byte) error {
	if key.kind == Requirement {
		requirements, err := ingest.RequirementsIn(r.Project, key.path, data)
		for _, q := range slices.Backward(requirements) {
			digest := project.Digest(q.Text)
			c.wordings[q.ID] = digest
			for _, parent := range q.Parents {
				c.versions[version{Requirement, q.ID, digest, parent}] = true
			}
			if len(q.Parents) == 0 && strings.HasPrefix(strings.ToLower(path.Ext(key.path)), ".reqif") {
				c.versions[version{Kind: Requirement, Name: q.ID, Digest: digest}] = true
			}
		}
		return err
	}
	text, err := source.Text(key.path, data)
	if err != nil {
		text = string(data) // code in a legacy encoding has lines all the same
	}
	if key.kind == TestFile {
		c.versions[version{Kind: TestFile, Digest: project.Digest(text)}] = true
		return nil
	}
	functions, err := ingest.FunctionsIn(r.Project, key.path, data, key.kind == TestFunction)
	lines := strings.Split(text, "\n")
	for _, f := range functions {
		digest := project.Digest(f.Body(lines))
		for _, tag := range f.Tags {
			c.versions[version{key.kind, f.Name, digest, tag.ID}] = true
		}
	}
	return err
}

// earlier gives the wordings before a commit, where it changed or removed them.
func (r *reader) earlier(changes []gitrepo.Change) map[string]string {
	if len(changes) == 0 {
		return nil
	}
	if known, ok := r.earlierOf[&changes[0]]; ok {
		return known
	}
	before := map[string]string{}
	documents := slices.DeleteFunc(slices.Clone(changes), func(c gitrepo.Change) bool { return !r.isDocument(c.Path) })
	for _, c := range documents {
		for id, wording := range r.inBlob(c.Path, c.Old, Requirement).wordings {
			before[id] = wording
		}
	}
	differing := map[string]string{}
	for _, c := range documents {
		for id, wording := range r.inBlob(c.Path, c.New, Requirement).wordings {
			if before[id] == wording {
				delete(before, id)
			}
		}
	}
	for id, wording := range before {
		differing[id] = wording // a copy, since a map does not shrink
	}
	r.earlierOf[&changes[0]] = differing
	return differing
}

// A link is a version that the project has now.
type link struct {
	version
	subject string
	diag.Position
}

// linksTo lists the project's links to some requirements.
func (r *reader) linksTo(parents map[string]bool) (links []link) {
	lines, whole := map[string][]string{}, map[string]string{}
	// seen holds the links to the parent in hand, and is emptied for the next.
	seen := map[link]bool{}
	add := func(kind Kind, name, digest, subject string, at diag.Position, parent *trace.Node) {
		l := link{version{kind, name, digest, parent.ID}, subject, diag.Position{}}
		if !seen[l] {
			seen[l], l.Position = true, at
			links = append(links, l)
		}
	}
	linesOf := func(file string) []string {
		if lines[file] == nil {
			data, _ := r.Project.Tree.Read(file) // it was read a moment ago
			text, err := source.Text(file, data)
			if err != nil {
				text = string(data)
			}
			lines[file] = strings.Split(text, "\n")
		}
		return lines[file]
	}
	for _, n := range r.Graph.Requirements {
		if !parents[n.ID] {
			continue
		}
		first := len(links)
		for _, child := range n.Down {
			add(Requirement, child.ID, r.digest(child), child.ID, child.Position, n)
		}
		for _, f := range n.Functions {
			add(Function, f.Name, project.Digest(f.Body(linesOf(f.File))), f.Subject(), f.Position, n)
		}
		for _, t := range n.Tests {
			for _, f := range t.Functions {
				add(TestFunction, f.Name, project.Digest(f.Body(linesOf(f.File))), f.Subject(), f.Position, n)
			}
			// Generated cases and monitors follow the wording by themselves.
			if t.Kind == record.Scripted || t.Kind == record.Dialogue || t.Kind == record.Testlet && n.Behaviour == nil {
				if whole[t.File] == "" {
					whole[t.File] = project.Digest(strings.Join(linesOf(t.File), "\n"))
				}
				add(TestFile, "", whole[t.File], t.File+":"+t.Procedure, t.Position, n)
			}
		}
		for _, l := range links[first:] {
			delete(seen, link{version: l.version, subject: l.subject})
		}
	}
	return links
}

// committed reports whether the commit has a link of the project, in any file.
func (r *reader) committed(l link) bool {
	if !r.dirty[l.File] {
		return true
	}
	for file := range r.dirty {
		if r.mayHold(file, l.Kind) && r.inCommit(file, l.Kind).has(l.version) {
			return true
		}
	}
	return false
}

// committedVersions lists, by file, the commit's links to some requirements.
func (r *reader) committedVersions(parents map[string]bool) map[string][]version {
	byFile := map[string][]version{}
	for _, l := range r.linksTo(parents) {
		if !r.dirty[l.File] {
			byFile[l.File] = append(byFile[l.File], l.version)
			continue
		}
		for file := range r.dirty {
			if r.mayHold(file, l.Kind) && r.inCommit(file, l.Kind).has(l.version) {
				byFile[file] = append(byFile[file], l.version)
			}
		}
	}
	return byFile
}
